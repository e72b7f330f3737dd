//! The machine that rocsmith runs on: its disk and its programs. It knows no file's format.

pub mod atomic;
pub mod backup;
pub mod hip;
pub mod llvm;
pub mod lock;
pub mod programs;
mod progress;
pub mod tensile;
mod usage;
pub mod walk;

pub use self::progress::Progress;
pub use self::usage::Usage;
