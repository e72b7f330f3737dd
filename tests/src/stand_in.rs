//! A copy of the stand-in for hipDNN, and its CMake build.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rocsmith_system::walk::copy;

pub const FOLDER: &str = "tests/hipdnn/stand_in";
const TEST_PROGRAMS: [&str; 3] =
    ["hipdnn_backend_tests", "hipdnn_frontend_tests", "hipdnn_public_frontend_tests"];
/// A tree may lack the second, and a build may leave out the first.
const SDK_TEST_PROGRAMS: [&str; 2] = ["hipdnn_flatbuffers_sdk_tests", "hipdnn_plugin_sdk_tests"];

/// Copies the stand-in to `tree`.
pub fn create(tree: &Path) {
    let checkout = crate::checkout();
    copy(&checkout.join(FOLDER), tree).unwrap();
    let tensors = "schemas/tensor_attributes.fbs";
    copy(&checkout.join(tensors), &tree.join("flatbuffers_sdk").join(tensors)).unwrap();
}

/// Each target that compiles something of an op.
pub const TARGETS: [&str; 6] = [
    "hipdnn_backend_private",
    TEST_PROGRAMS[0],
    TEST_PROGRAMS[1],
    TEST_PROGRAMS[2],
    SDK_TEST_PROGRAMS[0],
    SDK_TEST_PROGRAMS[1],
];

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
        let of_sdks = SDK_TEST_PROGRAMS.map(|name| self.folder.join(name));
        let built = TEST_PROGRAMS.map(|name| self.folder.join(name)).into_iter();
        let built = built.chain(of_sdks.into_iter().filter(|path| path.exists()));
        let results =
            built.map(|program| run(Command::new(program).env("STAND_IN_GRAPHS", &graphs)));
        results.fold((true, String::new()), |all, one| (all.0 && one.0, all.1 + &one.1))
    }

    /// Runs clang-tidy with the tree's config. Gives whether it found nothing, and what it printed.
    pub fn lint(&self, tree: &Path, targets: &[&str]) -> (bool, String) {
        let database = fs::read_to_string(self.folder.join("compile_commands.json")).unwrap();
        let database: Vec<serde_json::Value> = serde_json::from_str(&database).unwrap();
        let mut units: Vec<&str> =
            database.iter().map(|unit| unit["file"].as_str().unwrap()).collect();
        units.retain(|unit| targets.iter().any(|target| unit.contains(&format!("{target}.dir"))));
        assert_eq!(units.len(), targets.len(), "{units:?}");
        let mut tidy = Command::new("clang-tidy-22");
        // A unity build includes the sources, which these two take for headers.
        tidy.args([
            "--quiet",
            "--checks=-bugprone-suspicious-include,-google-global-names-in-headers",
        ]);
        tidy.arg("--config-file").arg(tree.join(".clang-tidy"));
        run(tidy.arg("-p").arg(&self.folder).args(units))
    }

    /// Asserts that all tests pass, and that those of each op are among them.
    pub fn passes(&self, ops: &[&str]) {
        let (passed, log) = self.test();
        assert!(passed && !log.contains("SKIPPED"), "{log}");
        let has_sdk_tests = self.folder.join(SDK_TEST_PROGRAMS[0]).exists();
        for op in ops {
            let keyed = format!("[       OK ] TestGraphContentKey.KeysOnEachFieldOf{op} (");
            assert!(!has_sdk_tests || log.contains(&keyed), "no `{keyed}` in:\n{log}");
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

/// Runs clang-format on every C++ file of the tree.
pub fn format(tree: &Path) {
    let mut files = crate::files_under(tree);
    files.retain(|file| {
        file.extension().is_some_and(|ending| ["h", "hpp", "cpp"].map(OsStr::new).contains(&ending))
    });
    files.retain(|file| !file.starts_with(tree.join(".backups")));
    let (passed, log) = run(Command::new("clang-format-22").arg("-i").args(files));
    assert!(passed, "{log}");
}

fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}
