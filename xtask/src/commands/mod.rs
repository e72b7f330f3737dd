//! The commands, one file each.

#[cfg(feature = "kernels")]
pub mod bench;
pub mod check;
pub mod completions;
pub mod dev;
pub mod doctor;
pub mod explain;
pub mod hipdnn;
pub mod init;
#[cfg(feature = "kernels")]
pub mod inspect;
pub mod metrics;
pub mod schema;
pub mod workflow;
