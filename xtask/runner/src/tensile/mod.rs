//! Launching TensileLite's kernels, on any device: their launch records, and their calling convention.

mod arguments;
mod custom;
mod grouped;
mod helpers;
pub(crate) mod kernels;
mod launcher;
pub(crate) mod predicates;
mod problem_type;
pub(crate) mod record;
mod stream_k;
#[cfg(test)]
mod tests;
pub(crate) mod trials;

pub(crate) use self::arguments::is_tensile_kernel;
pub(crate) use self::custom::record_of_custom;
pub(crate) use self::grouped::GroupSource;
pub(crate) use self::helpers::Helpers;
pub(crate) use self::launcher::Tensile;
