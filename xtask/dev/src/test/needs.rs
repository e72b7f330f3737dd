//! What a test can declare that it needs, as in `#[ignore = "needs the corpus and clang"]`.

use anyhow::{Context as _, Result};
use rocsmith_base::text::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Upstream's real files.
    Corpus,
    /// hipBLASLt's kernels for gfx90a.
    Hipblaslt,
    /// A real TensileLite.
    Tensile,
    /// The time that only `--full` allows.
    Full,
    /// A machine on which the HIP runtime finds no GPU.
    NoGpu,
    /// The right to make a network namespace.
    Root,
    /// Programs, by the names that `doctor --all` gives them.
    Programs(&'static [&'static str]),
}

/// Each need, by the word that declares it.
const NEEDS: &[(&str, Need)] = &[
    ("the corpus", Need::Corpus),
    ("hipBLASLt", Need::Hipblaslt),
    ("TensileLite", Need::Tensile),
    ("--full", Need::Full),
    ("no GPU", Need::NoGpu),
    ("clang", Need::Programs(&["clang", "lld"])),
    ("LLVM", Need::Programs(&["llvm-objdump"])),
    (
        "LLVM 22",
        Need::Programs(&["clang 22", "lld 22", "llvm-objdump 22", "clang-offload-bundler"]),
    ),
    ("HIP", Need::Programs(&["HIP runtime"])),
    ("rocRAND", Need::Programs(&["rocRAND"])),
    ("g++", Need::Programs(&["g++"])),
    ("clang-tidy", Need::Programs(&["clang-tidy 22", "clang-format 22"])),
    ("Python", Need::Programs(&["Python"])),
    ("CMake", Need::Programs(&["CMake", "Ninja", "make"])),
    ("flatc", Need::Programs(&["flatc", "FlatBuffers headers", "nlohmann-json"])),
    ("GoogleTest", Need::Programs(&["GoogleTest"])),
    ("sqlite3", Need::Programs(&["sqlite3"])),
    ("git", Need::Programs(&["git"])),
    ("pre-commit", Need::Programs(&["pre-commit"])),
    ("script", Need::Programs(&["script"])),
    ("strace", Need::Programs(&["strace"])),
    ("jsonschema", Need::Programs(&["jsonschema"])),
    ("PyYAML", Need::Programs(&["PyYAML"])),
    ("Slurm", Need::Programs(&["Slurm", "ip"])),
    ("root", Need::Root),
    ("the linters", Need::Programs(&["shellcheck", "flake8", "mypy"])),
    ("Sphinx", Need::Programs(&["Sphinx"])),
];

/// The needs in the reason for ignoring a test, each with its word.
pub fn declared_by(reason: &str) -> Result<Vec<(&'static str, Need)>> {
    let words = reason.strip_prefix("needs ").context("write `#[ignore = \"needs …\"]`")?;
    let need = |word: &str| {
        NEEDS.iter().copied().find(|(known, _)| *known == word).with_context(|| {
            format!("`{word}` is no known need; use {}", listed(NEEDS.iter().map(|(word, _)| word)))
        })
    };
    words.replace(" and ", ", ").split(", ").map(need).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rocsmith_system::programs::{FOR_FULL_TESTS, FOR_JOBS, FOR_TESTS};

    #[test]
    fn every_word_must_be_known() {
        let needs = declared_by("needs the corpus, clang and no GPU").unwrap();
        assert_eq!([needs[0].1, needs[2].1], [Need::Corpus, Need::NoGpu]);
        assert!(declared_by("needs corpus").is_err() && declared_by("slow").is_err());
    }

    #[test]
    fn every_program_can_be_installed() {
        for (_, need) in NEEDS {
            let Need::Programs(names) = need else { continue };
            for name in *names {
                assert!(
                    FOR_JOBS
                        .iter()
                        .chain(FOR_TESTS)
                        .chain(FOR_FULL_TESTS)
                        .any(|program| program.name == *name),
                    "{name}"
                );
            }
        }
    }
}
