//! The counter catalogue: which counters exist on which architectures.

use indexmap::IndexMap;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{List, Text};
use rocsmith_base::yaml::{Conventions, Lenient, Others, Reader};

use crate::model::Arch;

rocsmith_base::record! {
    struct CatalogueFile as "a counter catalogue", others Others::Ignored => {
        /// It holds `counters`.
        "rocprofiler-sdk" => sdk: Sdk = Sdk::SHAPE, required;
    }

    struct Sdk as "`rocprofiler-sdk`", others Others::Ignored => {
        /// Every counter.
        counters: Vec<Lenient<CounterEntry>> = List(&CounterEntry::SHAPE), required;
    }

    struct CounterEntry as "a counter", others Others::Ignored => {
        /// The name by which formulas read it.
        name: String = Text, required;
        /// What it counts.
        description: Option<String> = Text;
        /// One for each way in which it is counted.
        definitions: Vec<Definition> = List(&Definition::SHAPE);
    }

    struct Definition as "a counter's definition", others Others::Ignored => {
        /// The chips that count it this way.
        architectures: Vec<Lenient<String>> = List(&Text);
    }
}

/// The counters of counter_defs.yaml.
#[derive(Debug, Default)]
pub struct Catalogue {
    counters: IndexMap<String, Counter>,
    /// Every architecture named, so that a counter need hold only indices.
    chips: Vec<String>,
}

#[derive(Debug, Default)]
struct Counter {
    description: String,
    chips: Vec<usize>,
}

impl Catalogue {
    pub fn read(source: &Source, found: &mut Diagnostics) -> Option<Self> {
        let reader = &mut Reader::with(&Conventions::ONE_RULE, source, found);
        let root = reader.document()?;
        let file: CatalogueFile = reader.read(&root, CatalogueFile::SHAPE)?;
        let mut catalogue = Self::default();
        for entry in file.sdk.counters.into_iter().filter_map(|entry| entry.0) {
            let names = entry.definitions.iter().flat_map(|definition| &definition.architectures);
            let chips: Vec<_> =
                names.filter_map(|chip| Some(catalogue.intern(chip.0.as_ref()?))).collect();
            let counter = catalogue.counters.entry(entry.name).or_default();
            counter.chips.extend(chips);
            counter.description = entry.description.unwrap_or_default();
        }
        Some(catalogue)
    }

    fn intern(&mut self, chip: &str) -> usize {
        self.chips.iter().position(|known| known == chip).unwrap_or_else(|| {
            self.chips.push(chip.to_owned());
            self.chips.len() - 1
        })
    }

    pub(crate) fn covers(&self, arch: &Arch) -> bool {
        self.chips.iter().any(|chip| arch.serves(chip))
    }

    /// The chips that have a counter. `L_ACCUM` exists wherever the level counter `L` does.
    pub fn chips_with(&self, name: &str) -> impl Iterator<Item = &str> {
        let counter =
            self.counters.get(name).or_else(|| self.counters.get(name.strip_suffix("_ACCUM")?));
        counter.into_iter().flat_map(|counter| &counter.chips).map(|&index| &*self.chips[index])
    }

    /// False too for an architecture that the catalogue does not cover, where nothing is known.
    pub fn lacks(&self, arch: &Arch, name: &str) -> bool {
        !self.chips_with(name).any(|chip| arch.serves(chip)) && self.covers(arch)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.counters.keys().map(String::as_str)
    }

    pub fn names_on(&self, arch: &Arch) -> impl Iterator<Item = &str> {
        self.names().filter(|name| self.chips_with(name).any(|chip| arch.serves(chip)))
    }

    pub fn description(&self, name: &str) -> Option<&str> {
        self.counters
            .get(name)
            .map(|counter| counter.description.trim())
            .filter(|text| !text.is_empty())
    }
}
