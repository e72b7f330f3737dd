//! The output that docs/inspect.md shows is real.

use rocsmith_tests::{Sandbox, checkout, shell};

#[test]
#[ignore = "needs rocRAND and LLVM 22"]
fn each_example_prints_what_follows_it() {
    let page = std::fs::read_to_string(checkout().join("docs/inspect.md")).unwrap();
    let (folder, mut printed, mut compared) = (Sandbox::empty(), String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => printed = shell(&folder, script).exits(0).stdout,
            (_, shown) => {
                assert_eq!(printed.trim_end(), shown.trim_end());
                compared += 1;
            }
        }
    }
    assert!(compared > 5);
}
