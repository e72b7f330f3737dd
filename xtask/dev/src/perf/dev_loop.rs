//! What a contributor waits for, in a fresh clone whose crates are already downloaded.

use std::process::Command;

use anyhow::Result;

use super::figure::Figure;
use super::workbench::Workbench;
use super::{Cost, measure};

const CONFIG: &str = "configs/analysis/gfx950/1700_l2_cache.yaml";

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let clone = workbench.scratch.join("clone");
    measure(Command::new("git").arg("clone").args([&workbench.checkout, &clone]), 1)?;
    let cargo = |arguments: &[&str], runs| {
        measure(
            Command::new("cargo")
                .current_dir(&clone)
                .env_remove("CARGO_TARGET_DIR")
                .args(arguments),
            runs,
        )
    };
    let (first, warm) = (cargo(&["xtask", "workflow"], 1)?, cargo(&["xtask", "check"], 5)?);
    cargo(&["build"], 1)?;
    let config = clone.join(CONFIG);
    std::fs::write(
        &config,
        std::fs::read_to_string(&config)?.replace("100 * TCC_HIT_sum", "99 * TCC_HIT_sum"),
    )?;
    Ok(vec![
        within("the first `cargo xtask workflow`", first, 180.0),
        within("a warm `cargo xtask check`", warm, 1.0),
        within("`cargo build` after editing one config", cargo(&["build"], 1)?, 5.0),
    ])
}

fn within(what: &str, cost: Cost, seconds: f64) -> Figure {
    let measured = format!("{:.1?} ({:.1?} of CPU)", cost.wall, cost.cpu);
    Figure {
        what: what.to_owned(),
        measured,
        target: format!("within {seconds} s"),
        met: cost.wall.as_secs_f64() <= seconds,
    }
}
