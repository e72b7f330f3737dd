//! A solution that is yet to be compiled, whoever wrote its kernel.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rocsmith_base::digest::sha256;
use rocsmith_base::source::Source;
use rocsmith_tuning::arguments::Launch;
use rocsmith_tuning::custom::CustomKernel;
use rocsmith_tuning::kernel::{Generator, Kernel};
use rocsmith_tuning::parameters::Parameter;
use rocsmith_tuning::record::{self, Record};
use rocsmith_tuning::setting::Effect;
use rocsmith_tuning::source;
use rocsmith_tuning::space::Choice;
use serde_json::Value;

use crate::disk;
use crate::tensile::record::Entry;

/// A solution, with the source of its kernel.
pub struct Candidate {
    pub launch: Launch,
    pub wave_size: u32,
    pub parameters: Record,
    pub launch_record: Option<Entry>,
    text: Text,
}

enum Text {
    Generated(Kernel),
    Hip(Source),
    Assembly(Source),
    /// Assembly that Tensile wrote, in the kernel cache.
    Cached(PathBuf),
}

impl Candidate {
    pub fn generated(generator: &Generator, choice: &Choice<'_>, kernel: Kernel) -> Self {
        let mut parameters = record::chosen(choice, generator.dialect);
        // The record says what the kernel is, and not what was asked of it in vain.
        let is_idle = |parameter: Parameter| parameter.setting().effect == Effect::None;
        parameters.retain(|name, _| !Parameter::named(name).is_some_and(is_idle));
        parameters.extend(kernel.record(&generator.problem));
        Self {
            launch: Launch::of(&kernel, &kernel.name(generator)),
            wave_size: kernel.geometry.wave_size,
            parameters,
            launch_record: None,
            text: Text::Generated(kernel),
        }
    }

    pub fn custom(kernel: CustomKernel, source: Source) -> Self {
        let is_assembly = source.path().extension() == Some("s".as_ref());
        let CustomKernel { launch, wave_size, record } = kernel;
        let text = if is_assembly { Text::Assembly(source) } else { Text::Hip(source) };
        Self { launch, wave_size, parameters: record, launch_record: None, text }
    }

    pub fn of_tensile(record: Record, launch: Entry, assembly: PathBuf) -> Result<Self> {
        let wave_size = record.get("WavefrontSize").and_then(Value::as_u64);
        Ok(Self {
            launch: launch
                .launch()
                .with_context(|| format!("in Tensile's record of {}", launch.name()))?,
            wave_size: if wave_size == Some(32) { 32 } else { 64 },
            parameters: record,
            launch_record: Some(launch),
            text: Text::Cached(assembly),
        })
    }

    /// The solution's name. Only Tensile's solutions share kernels, and so have names of their own.
    pub fn name(&self) -> &str {
        self.launch_record.as_ref().map_or(&self.launch.entry, Entry::name)
    }

    pub fn is_hip(&self) -> bool {
        matches!(self.text, Text::Generated(_) | Text::Hip(_))
    }

    /// The version that Tensile wrote the kernel's metadata for. Its default is 4.
    pub fn code_object_version(&self) -> Option<u8> {
        self.launch_record.as_ref()?;
        let written = self.parameters.get("CodeObjectVersion").map(Value::to_string);
        Some(written.and_then(|text| text.trim_matches(['"', 'V']).parse().ok()).unwrap_or(4))
    }

    pub fn text(&self, generator: &Generator) -> Result<String> {
        Ok(match &self.text {
            Text::Generated(kernel) => source::render(generator, kernel, &self.launch),
            Text::Hip(source) | Text::Assembly(source) => source.body().to_owned(),
            Text::Cached(path) => disk::read_text(path)?.body().to_owned(),
        })
    }

    /// The name of a file of its kernel. Like Tensile, it cuts a long one to 48 characters and a hash.
    pub fn file(&self, extension: &str) -> PathBuf {
        let name = &self.launch.entry;
        if name.len() <= 64 {
            return format!("{name}.{extension}").into();
        }
        format!("{}_{}.{extension}", &name[..name.floor_char_boundary(48)], &sha256(name)[..15])
            .into()
    }

    /// Writes the kernel's source into a folder, and gives its name there.
    pub fn write_source(&self, text: &str, folder: &Path) -> Result<PathBuf> {
        let file = self.file(if self.is_hip() { "hip" } else { "s" });
        disk::write(&folder.join(&file), text)?;
        Ok(file)
    }
}
