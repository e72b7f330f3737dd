//! The compiler for ROCm library configs and schemas: text in; models, diagnostics and text out.
//!
//! A build script needs only [`compile`]. The hidden modules serve the `rocsmith` program, which
//! is released in step with this crate, and are not a stable interface.

mod build;
mod damage;

pub use build::{Compiled, compile};

#[doc(hidden)]
pub mod baseline;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod digest;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod fix;
#[doc(hidden)]
pub mod gpu;
#[doc(hidden)]
pub mod hipdnn;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod lex;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod metrics;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod sheet;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod suggest;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tuning;
#[doc(hidden)]
pub mod version;
#[doc(hidden)]
pub mod workflow;
#[doc(hidden)]
pub mod yaml;
