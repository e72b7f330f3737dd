//! Timing a kernel on a GPU as the config asks.

use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::device::Device;
use super::results::Row;
use super::schedule::Timing;
use super::workload::Binding;

/// How long one launch takes.
pub struct Time {
    /// The mean over all timed launches.
    pub microseconds: f64,
    /// From the fastest sync to the slowest, as a share of the mean. One sync has none.
    pub spread: Option<f64>,
}

impl Timing {
    /// A config may ask for no launches at all, but a result needs one.
    fn enqueues(&self, flops: f64) -> u32 {
        let for_flops = (self.min_flops as f64 / flops.max(1.0)).ceil() as u32;
        self.enqueues.max(for_flops).min(self.max_enqueues.unwrap_or(u32::MAX)).max(1)
    }

    /// How many copies of a problem's tensors to take in turn, so that none is still in a cache.
    pub fn copies(&self, bytes: u64, flops: f64) -> usize {
        let launches = u64::from(self.warmups)
            + u64::from(self.syncs.max(1)) * u64::from(self.enqueues(flops));
        self.rotating_bytes.div_ceil(bytes.max(1)).clamp(1, launches) as usize
    }

    /// `is_worth_timing` is given the microseconds of the warm-up, if there is one.
    pub fn measure(
        &self,
        device: &dyn Device,
        bindings: &[Binding],
        row: &Row,
        is_worth_timing: impl FnOnce(f64) -> bool,
    ) -> Result<Option<Time>> {
        let (flops, flushes) = (row.flops(), row.variant.cache_flush);
        let mut turns = bindings.iter().cycle();
        let timed = |work: &mut dyn FnMut() -> Result<()>| {
            device.time(work)?.context("this device gives no times")
        };
        let mut run = |count: u32| {
            timed(&mut || {
                turns.by_ref().take(count as usize).try_for_each(|binding| {
                    if flushes {
                        device.flush_instruction_cache()?;
                    }
                    binding.launch()
                })
            })
        };
        if self.warmups > 0 && !is_worth_timing(run(self.warmups)?) {
            return Ok(None);
        }
        let enqueues = self.enqueues(flops);
        let mut flush_all = || (0..enqueues).try_for_each(|_| device.flush_instruction_cache());
        let overhead = if flushes { timed(&mut flush_all)? } else { 0.0 };
        let mut samples = Vec::new();
        for _ in 0..self.syncs.max(1) {
            let total = run(enqueues)?;
            // Noise can put the flushes alone above the whole, and then they are left in.
            samples.push(
                if total > overhead { total - overhead } else { total } / f64::from(enqueues),
            );
            let rest = Duration::try_from_secs_f64(total * f64::from(self.sleep_percent) / 1e8);
            thread::sleep(rest.unwrap_or_default());
        }
        samples.sort_by(f64::total_cmp);
        let microseconds = samples.iter().sum::<f64>() / samples.len() as f64;
        let spread = if let [low, .., high] = samples[..] {
            Some((high - low) / microseconds)
        } else {
            None
        };
        Ok(Some(Time { microseconds, spread }))
    }
}
