//! Validates and times a built step, on a GPU or on the CPU.
//!
//! A [`Session`] deals the solutions to worker processes, so a kernel that faults or hangs costs
//! one solution. Each worker drives a [`device::Device`].

pub(crate) mod builtin;
mod choice;
mod dealer;
pub(crate) mod device;
pub(crate) mod emulator;
pub(crate) mod hip;
mod host;
pub(crate) mod ini;
pub(crate) mod launcher;
mod measure;
mod process;
pub(crate) mod protocol;
mod remarks;
mod results;
mod rounds;
pub(crate) mod schedule;
mod session;
mod specs;
mod table;
pub(crate) mod timing;
mod worker;
pub(crate) mod workload;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::choice::{Client, Devices, Wish};
pub use self::emulator::STEP_LIMIT;
pub use self::results::{Gain, Measured, Results, Verdict, Verdicts};
pub use self::session::Session;
pub use self::worker::serve;
use rocsmith_system::Progress;

/// How kernels are run.
pub struct Options {
    /// With none, a GPU if there is one, and else the CPU.
    pub origin: Option<Origin>,
    /// The GPUs to use, in place of those that the config asks for.
    pub devices: Vec<u32>,
    /// The limit on one launch of a kernel, or on the timing of one size.
    pub timeout: Duration,
    /// The clang to use, in place of the one that would be found.
    pub compiler: Option<PathBuf>,
    pub progress: Progress,
}

/// Where times come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// An AMD GPU, through the HIP runtime
    Hip,
    /// The CPU, running a kernel's source
    Host,
    /// The CPU, running a kernel's machine code. It gives no times
    Emulator,
    /// Nothing: the times are made up
    Synthetic,
}

impl Origin {
    pub fn caption(self) -> &'static str {
        match self {
            Self::Hip => "The times were measured on a GPU.",
            Self::Host => {
                "These are host times, from emulating the kernels on the CPU. They say nothing of speed on a GPU."
            }
            Self::Emulator => {
                "The emulator checked the machine code. It gives no times, and so no winners."
            }
            Self::Synthetic => {
                "These times are synthetic. Nothing was run, and every cell is 1000."
            }
        }
    }

    /// Whether it runs a kernel's code object, and not its source.
    pub(crate) fn runs_code_objects(self) -> bool {
        matches!(self, Self::Hip | Self::Emulator)
    }

    /// Whether the CPU runs the kernels: many at once, at sizes that it can afford, and on a probe.
    fn is_on_cpu(self) -> bool {
        matches!(self, Self::Host | Self::Emulator)
    }

    /// Its name after `--client`.
    fn name(self) -> &'static str {
        match self {
            Self::Hip => "hip",
            Self::Emulator => "emulator",
            Self::Host | Self::Synthetic => "host",
        }
    }
}
