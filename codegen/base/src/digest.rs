//! Content hashes, as lower-case hexadecimal.

use sha2::Digest as _;

/// The SHA-256 of some bytes.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&sha2::Sha256::digest(bytes))
}

/// Only for upstream's hash database, whose format fixes the algorithm.
pub fn md5(bytes: impl AsRef<[u8]>) -> String {
    hex(&md5::Md5::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
