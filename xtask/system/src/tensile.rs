//! A user's TensileLite: where it is, which version, and what it needs in order to run.

use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result, bail, ensure};

/// The variable that names a tensilelite folder.
pub const VARIABLE: &str = "ROCSMITH_TENSILE";
/// What every version imports, and Debian's package for each.
const MODULES: [(&str, &str); 4] = [
    ("yaml", "python3-yaml"),
    ("msgpack", "python3-msgpack"),
    ("joblib", "python3-joblib"),
    ("packaging", "python3-packaging"),
];

/// A tensilelite folder.
#[derive(Clone)]
pub struct Installation {
    pub folder: PathBuf,
    /// The Python package in it.
    pub package: PathBuf,
    /// Such as `4.33.0`.
    pub version: String,
}

impl Installation {
    /// The one in the named folder, or else in that of the variable.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let from_variable = env::var_os(VARIABLE).filter(|path| !path.is_empty());
        let Some(folder) = named.map(Path::to_owned).or(from_variable.map(PathBuf::from)) else {
            bail!("name hipBLASLt's tensilelite folder with `--tensile DIR`, or set {VARIABLE}");
        };
        let folder = std::path::absolute(folder)?;
        let package = folder.join("Tensile");
        let init = package.join("__init__.py");
        let text = fs::read_to_string(&init).with_context(|| {
            let (folder, init) = (folder.display(), init.display());
            format!("{folder} is no tensilelite folder; name the one that holds Tensile/. Cannot read {init}")
        })?;
        let line = text.lines().find(|line| line.starts_with("__version__"));
        let version = line.and_then(|line| line.split(['"', '\'']).nth(1));
        let version =
            version.with_context(|| format!("{} sets no `__version__`", init.display()))?;
        Ok(Self { version: version.to_owned(), folder, package })
    }

    /// Whether it is from before `--build-only`, and so needs a stand-in for ROCm and for its client.
    pub fn is_version_4(&self) -> bool {
        self.version.starts_with("4.")
    }

    /// Starts it, to see that Python can load all of it.
    pub fn try_out(&self) -> Result<()> {
        let output = Command::new(python()?).arg(self.program()).arg("--help").output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let mut end: Vec<_> = complaint.lines().rev().take(4).collect();
        end.reverse();
        ensure!(output.status.success(), "{} fails:\n{}", self.program().display(), end.join("\n"));
        Ok(())
    }

    pub fn program(&self) -> PathBuf {
        self.package.join("bin/Tensile")
    }
}

/// Answers for the ROCm programs that Tensile 4 runs, so that it needs only clang.
pub struct RocmStandIn<'a> {
    /// The processor that Tensile is told it has.
    pub target: &'a str,
    pub clang: &'a Path,
    /// A folder that keeps which instructions the assembler takes.
    pub answers: &'a Path,
}

impl RocmStandIn<'_> {
    pub const SCRIPT: &'static str = include_str!("rocm_stand_in.sh");
    /// Below its folder: a client that runs nothing, for `--prebuilt-client`.
    pub const CLIENT: &'static str = "bin/client";

    /// Installs it in a new folder, and has a command find it there.
    pub fn serve(&self, command: &mut Command, folder: &Path) -> Result<()> {
        let script = folder.join("stand_in.sh");
        fs::create_dir_all(folder.join("llvm/bin"))?;
        fs::create_dir_all(folder.join("bin"))?;
        fs::write(&script, Self::SCRIPT)?;
        fs::set_permissions(&script, Permissions::from_mode(0o755))?;
        for name in ["llvm/bin/amdgpu-arch", "bin/hipcc", "bin/assembler", Self::CLIENT] {
            symlink(&script, folder.join(name))?;
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [folder.join("bin")].into_iter().chain(env::split_paths(&path));
        command
            .env("PATH", env::join_paths(folders)?)
            .env("ROCM_PATH", folder)
            .env_remove("TENSILE_ROCM_PATH")
            .env("TENSILE_ROCM_ASSEMBLER_PATH", folder.join("bin/assembler"))
            .env("ROCSMITH_TARGET", self.target)
            .env("ROCSMITH_CLANG", self.clang)
            .env("ROCSMITH_ANSWERS", self.answers);
        Ok(())
    }
}

/// The `python3` on PATH if it has Tensile's modules, or else the system's.
pub fn python() -> Result<PathBuf> {
    let pythons = ["python3", "/usr/bin/python3"].map(|name| which::which(name).ok());
    let mut lacking = Vec::new();
    for python in pythons.iter().flatten() {
        lacking = missing_modules(python)?;
        if lacking.is_empty() {
            return Ok(python.clone());
        }
    }
    let Some(python) = pythons.iter().flatten().last() else {
        bail!("Tensile needs python3, which is missing; on Debian: apt-get install python3");
    };
    let (modules, packages): (Vec<_>, Vec<_>) = lacking.into_iter().unzip();
    bail!(
        "Tensile needs {}, which {} lacks; on Debian: apt-get install {}",
        modules.join(", "),
        python.display(),
        packages.join(" ")
    )
}

fn missing_modules(python: &Path) -> Result<Vec<(&'static str, &'static str)>> {
    // Finding a module is far quicker than importing it.
    let script =
        "import sys, importlib.util as u; print(*(m for m in sys.argv[1:] if not u.find_spec(m)))";
    let output = Command::new(python)
        .args(["-c", script])
        .args(MODULES.map(|(module, _)| module))
        .output()
        .with_context(|| format!("cannot run {}", python.display()))?;
    let missing = String::from_utf8_lossy(&output.stdout);
    let is_missing = |module: &str| !output.status.success() || missing.contains(module);
    Ok(MODULES.into_iter().filter(|(module, _)| is_missing(module)).collect())
}
