//! A project as a whole: its settings, the one checker, and the plan of its workflow.
//!
//! This is the only place that knows all the jobs. Like them, it has no effects.

pub mod check;
pub mod project;
pub mod workflow;
