//! The bounds that keep a damaged file from exhausting time or memory.

crate::rules! {
    /// Input exceeds a limit on size, nesting or alias expansion.
    ///
    /// The limits are far above what real files need, and keep a damaged file from exhausting
    /// time or memory. docs/limits.md lists them.
    TOO_LARGE = Error "R003";
}

/// The largest config, schema or other text file of a project.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
