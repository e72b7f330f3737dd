//! The manual's commands work, and print what it shows.

pub mod page;
mod reader;

use std::path::Path;

use rocsmith_tests::{Sandbox, checkout, files_under, shell, stand_in};

macro_rules! pages {
    ($($test:ident: $path:literal $(, $needs:literal)?;)*) => {
        const FOLLOWED: &[&str] = &[$($path),*];
        $(
            #[test]
            $(#[ignore = $needs])?
            fn $test() {
                let path = checkout().join($path);
                reader::follow(&path, &project_for(&path));
            }
        )*
    };
}

pages! {
    readme: "README.md", "needs LLVM 22, rocRAND and git";
    tutorial: "docs/tutorial.md", "needs LLVM 22 and git";
    projects: "docs/projects.md";
    metrics: "docs/metrics.md";
    metrics_meaning: "docs/metrics-meaning.md";
    metrics_tools: "docs/metrics-tools.md", "needs git";
    hipdnn: "docs/hipdnn.md", "needs CMake";
    hipdnn_new: "docs/hipdnn-new.md";
    hipdnn_config: "docs/hipdnn-config.md";
    hipdnn_shapes: "docs/hipdnn-shapes.md";
    hipdnn_json: "docs/hipdnn-json.md", "needs flatc and g++";
    hipdnn_integrate: "docs/hipdnn-integrate.md", "needs CMake, g++, flatc, GoogleTest and Python";
    bench: "docs/bench.md", "needs LLVM 22";
    bench_config: "docs/bench-config.md", "needs LLVM 22";
    bench_kernels: "docs/bench-kernels.md", "needs LLVM 22";
    bench_clients: "docs/bench-clients.md", "needs LLVM 22";
    bench_logic: "docs/bench-logic.md", "needs git";
    bench_tensile: "docs/bench-tensile.md", "needs TensileLite and LLVM 22";
    bench_verify: "docs/bench-verify.md", "needs hipBLASLt and LLVM 22";
    emulator: "docs/emulator.md", "needs LLVM 22";
    inspect: "docs/inspect.md", "needs LLVM 22 and rocRAND";
}

/// The starter project, and what `setup/PAGE.sh` gives a reader of this page to have of their own.
fn project_for(page: &Path) -> Sandbox {
    let (project, name) = (Sandbox::starter(), page.file_stem().unwrap().to_str().unwrap());
    if name == "hipdnn" {
        // That page has its reader make the tree, which the others then use.
        project.copy_in(&checkout().join(stand_in::FOLDER), stand_in::FOLDER);
    } else if name.starts_with("hipdnn") {
        stand_in::create(&project.path("projects/hipdnn"));
    }
    let setup = checkout().join(format!("tests/project/manual/setup/{name}.sh"));
    if setup.exists() {
        shell(&project, &format!("sh -e '{}' '{}'", setup.display(), checkout().display()))
            .exits(0);
    }
    project
}

fn all_pages() -> impl Iterator<Item = std::path::PathBuf> {
    let pages = files_under(&checkout().join("docs")).into_iter();
    pages
        .filter(|page| page.extension() == Some("md".as_ref()))
        .chain([checkout().join("README.md")])
}

#[test]
fn no_page_has_a_command_that_nothing_runs() {
    for path in all_pages() {
        let text = std::fs::read_to_string(&path).unwrap();
        let is_followed = FOLLOWED.iter().any(|page| checkout().join(page) == path);
        for block in page::blocks(&text) {
            let is_command = block.language == "sh" && block.option != "no-run";
            assert!(is_followed || !is_command, "{}: {}", path.display(), block.text);
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for path in all_pages() {
        let text = std::fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in
            links.filter(|link| !link.contains("://") && !link.contains(char::is_whitespace))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            assert!(
                anchor.is_empty() || has_heading(&target, anchor),
                "{}: {link}",
                path.display()
            );
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let mut name = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        name == anchor
    })
}
