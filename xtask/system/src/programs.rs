//! The outside programs that some jobs and tests use, and where each comes from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::llvm::{self, Tool};

/// An outside program or library.
pub struct Program {
    pub name: &'static str,
    pub probe: Probe,
    pub debian_package: &'static str,
    /// What cannot be done without it.
    pub needed_for: &'static str,
}

/// How to look for a program.
pub enum Probe {
    /// Wherever the jobs look for it.
    Llvm(Tool),
    /// Wherever `bench` looks for the HIP runtime.
    Hip,
    /// The first of these that is on PATH, or at its absolute path.
    Executable(&'static [&'static str]),
    /// The first of these files that exists.
    File(&'static [&'static str]),
    /// The system's Python can import this module.
    PythonModule(&'static str),
}

pub const ROCRAND: &[&str] = &["/usr/lib/x86_64-linux-gnu/librocrand.so.1"];

pub const FOR_JOBS: &[Program] = &[
    Program {
        name: "pre-commit",
        probe: Probe::Executable(&["pre-commit"]),
        debian_package: "pre-commit",
        needed_for: "the pre-commit hook",
    },
    Program {
        name: "clang",
        probe: Probe::Llvm(Tool::Clang),
        debian_package: "clang-22",
        needed_for: "`bench run`",
    },
    Program {
        name: "lld",
        probe: Probe::Llvm(Tool::Lld),
        debian_package: "lld-22",
        needed_for: "`bench run`",
    },
    Program {
        name: "llvm-objdump",
        probe: Probe::Llvm(Tool::Objdump),
        debian_package: "llvm-22",
        needed_for: "`inspect isa` and `find` on processors other than gfx90a, gfx942 and gfx950",
    },
    Program {
        name: "HIP runtime",
        probe: Probe::Hip,
        debian_package: "libamdhip64-5",
        needed_for: "`bench run --client hip`",
    },
    Program {
        name: "sqlite3",
        probe: Probe::Executable(&["sqlite3"]),
        debian_package: "sqlite3",
        needed_for: "`metrics eval` on rocpd databases",
    },
    Program {
        name: "git",
        probe: Probe::Executable(&["git"]),
        debian_package: "git",
        needed_for: "`metrics diff --rev`",
    },
];

/// What contributors need as well.
pub const FOR_TESTS: &[Program] = &[
    Program {
        name: "clang 22",
        probe: Probe::Executable(&["clang-22"]),
        debian_package: "clang-22",
        needed_for: "tests of `inspect` and `bench`",
    },
    Program {
        name: "lld 22",
        probe: Probe::Executable(&["ld.lld-22"]),
        debian_package: "lld-22",
        needed_for: "tests of `inspect` and `bench`",
    },
    Program {
        name: "llvm-objdump 22",
        probe: Probe::Executable(&["llvm-objdump-22"]),
        debian_package: "llvm-22",
        needed_for: "tests of `inspect` and `bench`",
    },
    Program {
        name: "clang-offload-bundler",
        probe: Probe::Executable(&["clang-offload-bundler-22"]),
        debian_package: "clang-tools-22",
        needed_for: "tests of `inspect`",
    },
    Program {
        name: "script",
        probe: Probe::Executable(&["script"]),
        debian_package: "bsdutils",
        needed_for: "tests of the prompts",
    },
    Program {
        name: "strace",
        probe: Probe::Executable(&["strace"]),
        debian_package: "strace",
        needed_for: "tests of interrupted writes",
    },
    Program {
        name: "jsonschema",
        probe: Probe::PythonModule("jsonschema"),
        debian_package: "python3-jsonschema",
        needed_for: "tests of `schema` and `inspect`",
    },
    Program {
        name: "rocRAND",
        probe: Probe::File(ROCRAND),
        debian_package: "librocrand1",
        needed_for: "`perf`, and tests of `inspect`",
    },
    Program {
        name: "g++",
        probe: Probe::Executable(&["g++"]),
        debian_package: "g++",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "clang-tidy 22",
        probe: Probe::Executable(&["clang-tidy-22"]),
        debian_package: "clang-tidy-22",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "clang-format 22",
        probe: Probe::Executable(&["clang-format-22"]),
        debian_package: "clang-format-22",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "Python",
        probe: Probe::Executable(&["python3"]),
        debian_package: "python3",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "CMake",
        probe: Probe::Executable(&["cmake"]),
        debian_package: "cmake",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "Ninja",
        probe: Probe::Executable(&["ninja"]),
        debian_package: "ninja-build",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "make",
        probe: Probe::Executable(&["make"]),
        debian_package: "make",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "flatc",
        probe: Probe::Executable(&["flatc"]),
        debian_package: "flatbuffers-compiler",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "FlatBuffers headers",
        probe: Probe::File(&["/usr/include/flatbuffers/flatbuffers.h"]),
        debian_package: "libflatbuffers-dev",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "nlohmann-json",
        probe: Probe::File(&["/usr/include/nlohmann/json.hpp"]),
        debian_package: "nlohmann-json3-dev",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "Jinja2",
        probe: Probe::PythonModule("jinja2"),
        debian_package: "python3-jinja2",
        needed_for: "`perf`",
    },
    Program {
        name: "GoogleTest",
        probe: Probe::File(&["/usr/include/gtest/gtest.h"]),
        debian_package: "libgtest-dev",
        needed_for: "tests of the generated hipDNN code",
    },
    Program {
        name: "Sphinx",
        probe: Probe::PythonModule("sphinx"),
        debian_package: "python3-sphinx",
        needed_for: "tests of the reStructuredText reference",
    },
    Program {
        name: "shellcheck",
        probe: Probe::Executable(&["shellcheck"]),
        debian_package: "shellcheck",
        needed_for: "linting the scripts",
    },
    Program {
        name: "flake8",
        probe: Probe::Executable(&["flake8"]),
        debian_package: "flake8",
        needed_for: "linting the scripts",
    },
    Program {
        name: "mypy",
        probe: Probe::Executable(&["mypy"]),
        debian_package: "mypy",
        needed_for: "linting the scripts",
    },
    Program {
        name: "PyYAML",
        probe: Probe::PythonModule("yaml"),
        debian_package: "python3-yaml",
        needed_for: "`perf`, and tests that compare with upstream's YAML reader",
    },
];

/// What only `cargo xtask test --full` needs.
pub const FOR_FULL_TESTS: &[Program] = &[
    Program {
        name: "Slurm",
        probe: Probe::File(&["/usr/sbin/slurmctld"]),
        debian_package: "slurm-wlm",
        needed_for: "the test of a job array",
    },
    Program {
        name: "ip",
        probe: Probe::Executable(&["ip"]),
        debian_package: "iproute2",
        needed_for: "the test of a job array",
    },
];

impl Program {
    pub fn find(&self) -> Option<PathBuf> {
        match self.probe {
            Probe::Llvm(tool) => llvm::find(tool, None).ok().map(|found| found.path),
            Probe::Hip => crate::hip::runtime_path(),
            Probe::Executable(names) => names.iter().find_map(|name| which::which(name).ok()),
            Probe::File(paths) => {
                paths.iter().map(Path::new).find(|path| path.exists()).map(Path::to_owned)
            }
            Probe::PythonModule(module) => python_with(module),
        }
    }
}

/// The Debian packages that give these programs, each once.
pub fn packages_for<'a>(missing: impl Iterator<Item = &'a Program>) -> Vec<&'static str> {
    Vec::from_iter(missing.map(|program| program.debian_package).collect::<BTreeSet<_>>())
}

/// The system's Python, if it can import `modules`. Debian's packages serve only that one, and
/// modules that are spread over several Pythons cannot be used together.
pub fn python_with(modules: &str) -> Option<PathBuf> {
    let python = which::which("/usr/bin/python3").or_else(|_| which::which("python3")).ok()?;
    let output = Command::new(&python).args(["-c", &format!("import {modules}")]).output().ok()?;
    output.status.success().then_some(python)
}
