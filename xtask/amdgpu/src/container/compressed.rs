//! Compressed bundles (`CCOB`), unpacked one code object at a time.

use std::io::{self, Read};

use anyhow::{Context as _, Result, bail, ensure};
use md5::{Digest as _, Md5};

use super::front;
use super::no_code::NoCode;
use super::piece::Reader;
use super::table::{Entry, MAX_CONTAINER_BYTES, Table};
use crate::code_object::MAX_BYTES;

pub(crate) const MAGIC: &[u8; 4] = b"CCOB";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const ZLIB_MAGIC: &[u8] = b"\x78";
const DAMAGED: &str = "the compressed bundle is truncated or damaged";
/// Code for many targets shrinks by a factor of hundreds at most; only filler shrinks more.
const MAX_RATIO: u64 = 1000;
const ALWAYS_ALLOWED_BYTES: u64 = 16 << 20;
/// How a linker aligns the bundles of one section.
const ALIGNMENT: usize = 4096;

/// A compressed bundle that is yet to be unpacked.
pub struct Bundle<'a> {
    pub states_length: bool,
    is_zstd: bool,
    unpacked_bytes: u64,
    /// The start of the MD5 of the unpacked bundle.
    hash: &'a [u8],
    payload: &'a [u8],
}

impl<'a> Bundle<'a> {
    /// The bundle that `bytes` begin with, and its length.
    pub fn parse(bytes: &'a [u8]) -> Result<(Self, usize)> {
        let number = |at: usize, width: usize| {
            let field = bytes.get(at..at + width).context(DAMAGED)?;
            anyhow::Ok(field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let (length, unpacked_bytes, header) = match number(4, 2)? {
            // Version 1 does not say where it ends, so it runs to where another could begin.
            1 => {
                let next = (ALIGNMENT..bytes.len())
                    .step_by(ALIGNMENT)
                    .find(|&at| bytes[at..].starts_with(MAGIC));
                (next.unwrap_or(bytes.len()) as u64, number(8, 4)?, 20)
            }
            2 => (number(8, 4)?, number(12, 4)?, 24),
            3 => (number(8, 8)?, number(16, 8)?, 32),
            other => {
                bail!("it is a compressed bundle of version {other}, and rocsmith reads 1 to 3")
            }
        };
        let payload = bytes.get(header..length as usize).context(DAMAGED)?;
        let method = number(6, 2)?;
        ensure!(method <= 1, "its compression method is {method}, which is neither zlib nor zstd");
        let limit =
            (payload.len() as u64 * MAX_RATIO).clamp(ALWAYS_ALLOWED_BYTES, MAX_CONTAINER_BYTES);
        ensure!(
            unpacked_bytes <= limit,
            "it claims to unpack from {} to {unpacked_bytes} bytes, and the limit for it is {limit}",
            payload.len()
        );
        Ok((
            Self {
                states_length: number(4, 2)? > 1,
                is_zstd: method == 1,
                unpacked_bytes,
                hash: &bytes[header - 8..header],
                payload,
            },
            length as usize,
        ))
    }

    /// The bundle that `bytes` begin with, if they are more than the magic word in some text.
    pub fn parse_in_data(bytes: &'a [u8]) -> Option<(Self, usize)> {
        let (bundle, length) = Self::parse(bytes).ok()?;
        let start = if bundle.is_zstd { ZSTD_MAGIC } else { ZLIB_MAGIC };
        bundle.payload.starts_with(start).then_some((bundle, length))
    }

    /// Unpacks no further than the last entry that `reader` wants.
    pub fn unpack(&self, reader: &mut dyn Reader) -> Result<()> {
        let decoder: Box<dyn Read> = match self.is_zstd {
            true => Box::new(zstd_frame(self.payload).context(DAMAGED)?),
            false => Box::new(flate2::read::ZlibDecoder::new(self.payload)),
        };
        let source = decoder.take(self.unpacked_bytes);
        let mut stream = Hashed { source, md5: Md5::new(), unhashed: Vec::new() };
        let table = Table::read(&mut stream)?;
        ensure!(table.end <= self.unpacked_bytes, DAMAGED);
        if table.has_spirv {
            reader.no_code(NoCode::Spirv);
        }
        let mut was_read = false;
        for Entry { range, target } in table.devices {
            if target.is_some_and(|target| !reader.wants_target(target)) {
                continue;
            }
            let position = self.unpacked_bytes - stream.source.limit();
            let gap = range.start.checked_sub(position).context(DAMAGED)?;
            io::copy(&mut stream.by_ref().take(gap), &mut io::sink()).context(DAMAGED)?;
            stream.catch_up();
            let size = range.end - range.start;
            was_read |= unpack_object(&mut stream.source, size, &mut stream.unhashed, reader)?;
        }
        if was_read {
            io::copy(&mut stream, &mut io::sink()).context(DAMAGED)?;
            ensure!(
                stream.md5.finalize().starts_with(self.hash),
                "{DAMAGED}: its content does not match its hash"
            );
        }
        Ok(())
    }
}

pub fn zstd_frame(frame: &[u8]) -> io::Result<impl Read> {
    let mut decoder = zstd::Decoder::with_buffer(frame)?.single_frame();
    decoder.window_log_max(MAX_BYTES.ilog2())?;
    Ok(decoder)
}

/// Gives `reader` the next `size` bytes, unless the kernels that they begin by naming are not wanted.
/// Tells whether it did. The bytes that were taken from `stream` go into `object`, which starts empty.
pub fn unpack_object(
    stream: &mut impl Read,
    size: u64,
    object: &mut Vec<u8>,
    reader: &mut dyn Reader,
) -> Result<bool> {
    ensure!(size <= MAX_BYTES as u64, "a code object may have {} MiB at most", MAX_BYTES >> 20);
    let mut fill = |object: &mut Vec<u8>, length: u64| {
        let missing = length.min(size).saturating_sub(object.len() as u64);
        let read = stream.by_ref().take(missing).read_to_end(object).context(DAMAGED)?;
        ensure!(read as u64 == missing, DAMAGED);
        Ok(())
    };
    fill(object, front::HEADER_BYTES)?;
    let names_end = front::length(object).unwrap_or(0);
    fill(object, names_end)?;
    if !reader.wants_object(object) {
        return Ok(false);
    }
    fill(object, size)?;
    reader.read(object)?;
    Ok(true)
}

/// A stream, and the MD5 of what has been read from it.
struct Hashed<R> {
    source: R,
    md5: Md5,
    /// What was read straight from `source`. Hashing is slower than unpacking, and is wasted on a
    /// bundle that has nothing wanted, so it waits for the next read.
    unhashed: Vec<u8>,
}

impl<R> Hashed<R> {
    fn catch_up(&mut self) {
        self.md5.update(&self.unhashed);
        self.unhashed.clear();
    }
}

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.catch_up();
        let length = self.source.read(buffer)?;
        self.md5.update(&buffer[..length]);
        Ok(length)
    }
}
