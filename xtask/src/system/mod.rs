//! Writing to the disk without losing anything.

pub mod atomic;
pub mod backup;
