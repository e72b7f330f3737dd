//! The marks by which a logic file of rocsmith's says whose kernels it has, and who timed them.

use std::fmt;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::Source;
use rocsmith_base::version::require_version;
use rocsmith_base::yaml::Node;

/// The key that marks a logic file or a solution as rocsmith's.
pub const MARK: &str = "Rocsmith";
/// The version of what a logic file of ours adds to Tensile's format.
pub const FORMAT: u32 = 1;
/// How the comment at the top of a logic file of ours begins.
pub const BANNER: &str = "# Written by rocsmith.";
const SAYS_TENSILE_KERNELS: &str = "These are Tensile's kernels.";
const SAYS_GPU_TIMES: &str = "The times were measured on a GPU";

/// What a logic file's solutions and speeds stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub kernels: Kernels,
    pub times: Times,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    Tensile,
    BuiltIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Times {
    Gpu,
    /// From the host, the emulator or a formula, or of unknown origin.
    MadeUp,
}

impl Origin {
    /// That of a file with no marks.
    pub const TENSILE: Self = Self { kernels: Kernels::Tensile, times: Times::Gpu };

    /// The list form has only the comment, and a file that went through PyYAML has only the key.
    /// Each mark that is there must vouch for the kernels and the times.
    pub(super) fn of(source: &Source, root: &Node) -> Self {
        let comment = source.text()[..root.span.start].split_once(BANNER).map(|(_, rest)| rest);
        let vouches = |sentence: &str, key: &str, word: &str| {
            comment.is_none_or(|comment| comment.contains(sentence))
                && root
                    .get(MARK)
                    .is_none_or(|mark| mark.get(key).and_then(Node::text) == Some(word))
        };
        let is_tensile = vouches(SAYS_TENSILE_KERNELS, "Kernels", "Tensile");
        let is_gpu = vouches(SAYS_GPU_TIMES, "Times", "gpu");
        Self {
            kernels: if is_tensile { Kernels::Tensile } else { Kernels::BuiltIn },
            times: if is_gpu { Times::Gpu } else { Times::MadeUp },
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kernels = match self.kernels {
            Kernels::Tensile => "Tensile's kernels",
            Kernels::BuiltIn => "rocsmith's built-in kernels",
        };
        let times = match self.times {
            Times::Gpu => "a GPU's times",
            Times::MadeUp => "made-up times",
        };
        write!(f, "{kernels} with {times}")
    }
}

/// Fails for a file that a newer rocsmith wrote.
pub fn require_known_format(source: &Source, root: &Node) -> Result<(), Diagnostic> {
    let version = root.get(MARK).and_then(|mark| mark.get("Format")?.as_int()?.try_into().ok());
    require_version(source.path(), version.unwrap_or(FORMAT), FORMAT)
}
