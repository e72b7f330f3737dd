//! Finding every test with what it declares, and running each in a process of its own.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use cargo_metadata::Message;

use super::needs::{Need, declared_by};
use crate::checkout::{CORPUS, TENSILE};
use crate::hipblaslt;

pub struct Test {
    /// The test binary's name, and the test's path in it.
    pub title: String,
    pub needs: Vec<(&'static str, Need)>,
    name: String,
    binary: PathBuf,
    package: PathBuf,
}

/// Builds the workspace's test binaries, and asks each for its tests.
pub fn discover(checkout: &Path) -> Result<Vec<Test>> {
    let build = Command::new("cargo")
        .current_dir(checkout)
        .args(["test", "--workspace", "--no-run", "--message-format", "json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(build.status.success(), "the tests do not build");
    let mut tests = Vec::new();
    for message in Message::parse_stream(BufReader::new(&build.stdout[..])) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let Some(binary) = artifact.executable.filter(|_| artifact.profile.test) else { continue };
        for (name, reason) in list(binary.as_ref())? {
            let title = format!("{} {name}", artifact.target.name);
            let needs = reason.as_deref().map(declared_by).transpose();
            tests.push(Test {
                needs: needs.with_context(|| format!("in {title}"))?.unwrap_or_default(),
                title,
                name,
                binary: binary.clone().into(),
                package: artifact.manifest_path.with_file_name("").into(),
            });
        }
    }
    Ok(tests)
}

/// Each test's name, with the reason if it is ignored.
fn list(binary: &Path) -> Result<Vec<(String, Option<String>)>> {
    let ask = |arguments: &[&str]| -> Result<String> {
        let output = Command::new(binary).args(arguments).output()?;
        ensure!(output.status.success(), "{} does not list its tests", binary.display());
        Ok(String::from_utf8(output.stdout)?)
    };
    fn names(listing: &str) -> impl Iterator<Item = &str> {
        listing.lines().filter_map(|line| line.strip_suffix(": test"))
    }
    let (all, ignored) = (ask(&["--list"])?, ask(&["--list", "--ignored"])?);
    let ignored: Vec<_> = names(&ignored).collect();
    // A listing has no reasons, but a run of only ignored tests prints them and runs nothing.
    let report = if ignored.is_empty() {
        String::new()
    } else {
        ask(&[&["--color", "never", "--exact"], &ignored[..]].concat())?
    };
    let reason = |name: &str| {
        let start = format!("test {name} ... ignored, ");
        report.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default().to_owned()
    };
    Ok(names(&all)
        .map(|name| (name.to_owned(), ignored.contains(&name).then(|| reason(name))))
        .collect())
}

/// What the tests are run with.
pub struct Conditions<'a> {
    pub corpus: Option<&'a Path>,
    pub hipblaslt: Option<&'a Path>,
    pub tensile: Option<&'a Path>,
    pub is_full: bool,
}

/// Runs as many at a time as there are cores, and gives the titles of those that fail.
pub fn run(mut tests: Vec<Test>, conditions: &Conditions) -> Vec<String> {
    // Those that need most take longest, and start first so that the run ends on short ones.
    tests.sort_by_key(|test| test.needs.len());
    let (queue, failed) = (Mutex::new(tests), Mutex::new(Vec::new()));
    let next = || queue.lock().ok()?.pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(test) = next() {
                    if !test.passes(conditions) {
                        failed.lock().expect("pushing does not panic").push(test.title);
                    }
                }
            });
        }
    });
    failed.into_inner().expect("pushing does not panic")
}

impl Test {
    fn passes(&self, conditions: &Conditions) -> bool {
        let start = Instant::now();
        let result = self.command(conditions).output();
        let seconds = start.elapsed().as_secs_f64();
        let log = match result {
            Ok(output) if output.status.success() => {
                eprintln!("pass {seconds:6.1} s  {}", self.title);
                return true;
            }
            Ok(output) => String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
            Err(error) => error.to_string(),
        };
        eprintln!("FAIL {seconds:6.1} s  {}\n{log}", self.title);
        false
    }

    fn command(&self, conditions: &Conditions) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(["--include-ignored", "--exact", &self.name]).stdin(Stdio::null());
        command.current_dir(&self.package).env("CARGO_MANIFEST_DIR", &self.package);
        // A test that reads these without saying so then fails on every machine.
        for (need, variable, folder) in [
            (Need::Corpus, CORPUS, conditions.corpus),
            (Need::Hipblaslt, hipblaslt::VARIABLE, conditions.hipblaslt),
            (Need::Tensile, TENSILE, conditions.tensile),
        ] {
            match folder.filter(|_| self.needs.iter().any(|(_, declared)| *declared == need)) {
                Some(folder) => command.env(variable, folder),
                None => command.env_remove(variable),
            };
        }
        if conditions.is_full {
            command.env("ROCSMITH_FULL", "1");
        }
        command
    }
}
