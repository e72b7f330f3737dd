//! A copy of the stand-in for hipDNN, and its CMake build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rocsmith_system::walk::copy;

const TEST_PROGRAMS: [&str; 4] = [
    "hipdnn_backend_tests",
    "hipdnn_frontend_tests",
    "hipdnn_public_frontend_tests",
    "hipdnn_plugin_sdk_tests",
];

/// Copies the stand-in to `tree`.
pub fn create(tree: &Path) {
    let checkout = crate::checkout();
    copy(&checkout.join("tests/hipdnn/stand_in"), tree).unwrap();
    for schema in ["data_types.fbs", "tensor_attributes.fbs"] {
        copy(
            &checkout.join("schemas").join(schema),
            &tree.join("flatbuffers_sdk/schemas").join(schema),
        )
        .unwrap();
    }
}

pub struct Build {
    pub folder: PathBuf,
}

impl Build {
    /// Each target is one translation unit unless `options` say otherwise, which saves minutes.
    pub fn configure(tree: &Path, folder: PathBuf, options: &[&str]) -> Self {
        let mut cmake = Command::new("cmake");
        cmake.args(["-GNinja", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]);
        let (passed, log) = run(cmake.args(options).arg("-S").arg(tree).arg("-B").arg(&folder));
        assert!(passed, "{log}");
        Self { folder }
    }

    /// Builds and runs every test program. Gives whether all passed, and what they printed.
    pub fn test(&self) -> (bool, String) {
        let (passed, log) = run(Command::new("ninja").arg("-C").arg(&self.folder));
        assert!(passed, "{log}");
        let graphs = self.folder.join("graphs");
        fs::create_dir_all(&graphs).unwrap();
        let programs = TEST_PROGRAMS.iter().map(|name| self.folder.join(name));
        let built = programs.filter(|path| path.exists() || !path.ends_with(TEST_PROGRAMS[3]));
        let results =
            built.map(|program| run(Command::new(program).env("STAND_IN_GRAPHS", &graphs)));
        results.fold((true, String::new()), |all, one| (all.0 && one.0, all.1 + &one.1))
    }

    /// Asserts that all tests pass, and that those of each op are among them.
    pub fn passes(&self, ops: &[&str]) {
        let (passed, log) = self.test();
        assert!(passed, "{log}");
        for op in ops {
            for test in [
                format!("[       OK ] Test{op}OperationDescriptor.StoresEachAttributeInItsField"),
                format!("[       OK ] TestGraphDescriptor{op}.SurvivesJson"),
                format!("Lowering.{op}LoweringRoundTrip ("),
                format!("Lifting.Basic{op}RoundTrip ("),
            ] {
                assert!(log.contains(&test), "no `{test}` in:\n{log}");
            }
        }
    }
}

fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}
