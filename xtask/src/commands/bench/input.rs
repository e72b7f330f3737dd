//! The flags that `plan` and `run` share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use rocsmith_base::gpu::Target;
use rocsmith_base::source::Source;
use rocsmith_runner::input::{Input, Request, Writer};
use rocsmith_system::Usage;
use rocsmith_system::tensile::Installation;
use rocsmith_tuning::config::Options;
use rocsmith_tuning::types::Dialect;

use crate::output;

#[derive(clap::Args)]
pub struct InputArgs {
    /// A TensileLite config
    pub config: PathBuf,
    /// Such as gfx942, or "gfx942;gfx950" [default: the config's ISA, or else the GPU's]
    #[arg(long, value_name = "GFX", value_parser = parse_targets)]
    gpu_targets: Option<Targets>,
    /// The version of Tensile that the config is written for [default: as it says, or else 5]
    #[arg(long, value_parser = ["4", "5"])]
    dialect: Option<String>,
    /// Values that replace the config's GlobalParameters
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    global_parameters: Vec<String>,
    /// The GPU to use [default: the config's Device]
    #[arg(short, long, value_name = "N")]
    pub device: Option<u32>,
    /// Library-logic files whose solutions replace the forks: a folder or a glob
    #[arg(long, value_name = "FILES")]
    solution_pool: Option<String>,
    /// Where the kernels of CustomKernels are [default: CustomKernels, beside the config or in Tensile]
    #[arg(long, value_name = "DIR")]
    custom_kernels: Option<PathBuf>,
    /// What writes the kernels
    #[arg(long, value_name = "NAME", default_value = "builtin")]
    generator: Generator,
    /// hipBLASLt's tensilelite folder, for `--generator tensile` [default: ROCSMITH_TENSILE]
    #[arg(long, value_name = "DIR")]
    tensile: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Generator {
    /// rocsmith's own, which needs only clang
    Builtin,
    /// Your TensileLite, whose winners can ship in hipBLASLt
    Tensile,
}

#[derive(Clone)]
struct Targets(Vec<Target>);

fn parse_targets(text: &str) -> Result<Targets, String> {
    let ids = text.trim_end_matches([';', ',']).split([';', ',']);
    ids.map(|id| id.trim().parse()).collect::<Result<_, _>>().map(Targets)
}

impl InputArgs {
    pub fn writer(&self) -> Result<Writer> {
        if self.generator == Generator::Tensile {
            let found = Installation::find(self.tensile.as_deref());
            return Ok(Writer::Tensile(Some(found.map_err(|why| Usage(format!("{why:#}")))?)));
        }
        if self.tensile.is_some() {
            bail!(Usage("`--tensile` goes with `--generator tensile`".to_owned()));
        }
        Ok(Writer::Builtin)
    }

    /// As [`Self::writer`], but a plan for Tensile can be made where there is none.
    pub fn writer_to_plan_for(&self) -> Result<Writer> {
        let may_lack = self.generator == Generator::Tensile && self.tensile.is_none();
        self.writer().or_else(|error| if may_lack { Ok(Writer::Tensile(None)) } else { Err(error) })
    }

    /// Reads the config, and prints its warnings.
    pub fn load(&self, writer: Writer) -> Result<Input> {
        let dialect = self
            .dialect
            .as_ref()
            .map(|dialect| if dialect == "4" { Dialect::V4 } else { Dialect::V5 });
        let request = Request {
            config: &self.config,
            options: Options {
                dialect,
                tensile: writer.tensile_dialect(),
                globals: Some(overrides(self)?),
            },
            targets: self.gpu_targets.as_ref().map_or(&[], |targets| &targets.0),
            solution_pool: self.solution_pool.as_deref(),
            custom_kernels: self.custom_kernels.as_deref(),
            writer,
        };
        Input::load(&request, |warnings| output::diagnostics(warnings))
    }
}

/// The flags that replace GlobalParameters, as a YAML mapping.
fn overrides(args: &InputArgs) -> Result<Source, Usage> {
    let mut text = String::new();
    for pair in &args.global_parameters {
        let wrong = || Usage(format!("--global-parameters takes KEY=VALUE, not `{pair}`"));
        let (key, value) = pair.split_once('=').ok_or_else(wrong)?;
        text += &format!("{}: {}\n", key.trim(), if value == "None" { "" } else { value });
    }
    text.extend(args.device.map(|device| format!("Device: {device}\n")));
    Ok(Source::new("--global-parameters", text))
}
