//! How often a kernel is run to be timed.

/// The config's settings for timing.
#[derive(Debug)]
pub struct Timing {
    pub warmups: u32,
    pub syncs: u32,
    pub enqueues: u32,
    pub max_enqueues: Option<u32>,
    pub min_flops: u64,
    pub sleep_percent: u32,
    pub rotating_bytes: u64,
}
