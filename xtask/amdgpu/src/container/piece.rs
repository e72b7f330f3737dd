//! A part of a container, and what takes its code objects.

use anyhow::Result;

use super::compressed;
use super::no_code::NoCode;

/// A stretch of a file that can be unpacked on its own.
pub(super) struct Piece<'a> {
    pub(super) member: Option<String>,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Object(&'a [u8]),
    /// Found by its looks alone, so one that cannot be read does not fail the file.
    Embedded(&'a [u8]),
    Compressed(compressed::Bundle<'a>),
    /// One code object as a zstd frame.
    Frame {
        frame: &'a [u8],
        unpacked_bytes: u64,
    },
    NoCode(NoCode),
}

impl<'a> From<Content<'a>> for Piece<'a> {
    fn from(content: Content<'a>) -> Self {
        Self { member: None, content }
    }
}

/// Takes the code objects of a piece. It is asked first, so that little is unpacked in vain.
pub(super) trait Reader {
    fn wants_target(&mut self, target: String) -> bool;
    /// Decides by as much of the object as `front::length` asks for.
    fn wants_object(&mut self, front: &[u8]) -> bool;
    fn read(&mut self, object: &[u8]) -> Result<()>;
    fn no_code(&mut self, reason: NoCode);
}
