//! Choosing what runs the kernels.

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::gpu::processor_name;
use rocsmith_base::text::{counted, listed};
use rocsmith_tuning::config::globals::Globals;

use super::Origin;
use super::emulator;
use super::hip::{self, Hip};

/// The device that was chosen for a run.
pub struct Client {
    pub origin: Origin,
    /// Such as `AMD Instinct MI300X, gfx942, 304 CUs`.
    pub device: String,
    pub(super) compute_units: u32,
    /// The GPUs that share the solutions, which are all of one kind.
    pub(super) gpus: Vec<u32>,
}

/// What a run asks of its client.
pub struct Wish<'a> {
    pub origin: Option<Origin>,
    pub devices: Devices,
    pub target: &'a str,
    /// Whether the kernels are HIP C++, which the host can run.
    pub has_source: bool,
}

/// Which GPUs to use.
pub enum Devices {
    Listed(Vec<u32>),
    /// The first so many, or all that there are.
    AtMost(u32),
}

impl Devices {
    /// Those of the flag, or else those that the config asks for.
    pub fn of(flag: &[u32], globals: &Globals) -> Self {
        match globals.client["ParallelGpuExecution"].as_u64().unwrap_or(1) as u32 {
            _ if !flag.is_empty() => Self::Listed(flag.to_vec()),
            0 => Self::AtMost(u32::MAX),
            1 => Self::Listed(vec![globals.device]),
            count => Self::AtMost(count),
        }
    }

    pub fn first(&self) -> u32 {
        match self {
            Self::Listed(devices) => devices.first().copied().unwrap_or(0),
            Self::AtMost(_) => 0,
        }
    }
}

impl Client {
    pub fn synthetic() -> Self {
        log::info!("--cpu-only: the kernels are compiled, and the results are synthetic");
        Self::without_gpu(Origin::Synthetic, "none")
    }

    fn without_gpu(origin: Origin, device: &str) -> Self {
        Self { origin, device: device.to_owned(), compute_units: 1, gpus: Vec::new() }
    }

    pub fn choose(wish: &Wish) -> Result<Self> {
        let host = Self::without_gpu(Origin::Host, "the CPU");
        let emulated = Self::without_gpu(Origin::Emulator, "the emulator");
        match wish.origin {
            Some(Origin::Host) => return Ok(host),
            Some(Origin::Emulator) => {
                // Kernels that nothing else here can run are still built, and each is then NOT_RUN.
                if let Some(obstacle) = emulator::obstacle(wish.target) {
                    ensure!(!wish.has_source, "{obstacle}; use `--client host`");
                }
                return Ok(emulated);
            }
            _ => {}
        }
        match Hip::open(wish.devices.first()) {
            Err(error) if wish.origin.is_none() && error.is::<hip::Absent>() => {
                if wish.has_source {
                    log::info!(
                        "Using the host client, which runs kernels on the CPU, since {error}"
                    );
                    return Ok(host);
                }
                log::info!(
                    "Using the emulator, which checks kernels and gives no times, since {error}"
                );
                Ok(emulated)
            }
            gpu => {
                let cure = if wish.has_source { "host" } else { "emulator" };
                let gpu = gpu.with_context(|| {
                    format!("the hip client cannot start; `--client {cure}` needs no GPU")
                })?;
                Self::on_gpus(&gpu, wish)
            }
        }
    }

    fn on_gpus(first: &Hip, Wish { devices, target, .. }: &Wish) -> Result<Self> {
        let processor = processor_name(&first.identity.target);
        ensure!(
            processor == *target || target.ends_with("generic"),
            "the kernels are for {target}, and GPU {} is a {processor}; \
             use `--gpu-targets {processor}`, another `--device`, or `--client host`",
            devices.first()
        );
        let mut gpus = match *devices {
            Devices::Listed(ref listed) => listed.clone(),
            Devices::AtMost(count) => {
                if count != u32::MAX && count > first.device_count {
                    let found = counted(first.device_count as usize, "GPU");
                    log::warn!("ParallelGpuExecution is {count}, and the machine has {found}");
                }
                (0..count.min(first.device_count)).collect()
            }
        };
        gpus.sort_unstable();
        gpus.dedup();
        let device = first.identity.to_string();
        for &gpu in gpus.iter().filter(|&&gpu| gpu != devices.first()) {
            let other = Hip::open(gpu)?.identity.to_string();
            ensure!(
                other == device,
                "GPU {} is {device}, and GPU {gpu} is {other}, so their times cannot be compared; \
                 name GPUs of one kind with `--devices`",
                devices.first()
            );
        }
        let noun = if gpus.len() == 1 { "GPU" } else { "GPUs" };
        log::info!(
            "Using {noun} {} ({device}) through {}",
            listed(&gpus),
            first.library().display()
        );
        Ok(Self { origin: Origin::Hip, device, compute_units: first.identity.compute_units, gpus })
    }
}
