//! The commands that span all jobs, one file each.

pub mod bench;
pub mod check;
pub mod completions;
pub mod doctor;
pub mod explain;
pub mod init;
pub mod schema;
pub mod test;
pub mod workflow;
