//! The counter catalogue: which counters exist on which architectures.

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{List, Text};
use rocsmith_base::yaml::{Conventions, Lenient, Others, Reader};

use crate::ByName;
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
        /// How it is derived from other counters, if it is.
        expression: Lenient<Option<String>> = Text;
    }
}

/// The counters of counter_defs.yaml.
#[derive(Debug, Default)]
pub struct Catalogue {
    counters: ByName<Counter>,
    /// Every architecture named, so that a counter need hold only indices.
    chips: Vec<String>,
}

#[derive(Debug, Default)]
struct Counter {
    description: String,
    chips: Vec<usize>,
    /// The expression of each definition that has one, and its chips.
    derivations: Vec<(String, Vec<usize>)>,
}

/// Why a chip cannot count a counter.
pub(crate) struct Gap<'a> {
    pub chip: &'a str,
    /// The counter itself, or one that it is derived from.
    pub counter: &'a str,
}

/// Deeper derivations than this are taken to be circular, and are not followed.
const MAX_DERIVATIONS: usize = 4;

impl Catalogue {
    pub fn read(source: &Source, found: &mut Diagnostics) -> Option<Self> {
        let reader = &mut Reader::with(&Conventions::ONE_RULE, source, found);
        let root = reader.document()?;
        let file: CatalogueFile = reader.read(&root, CatalogueFile::SHAPE)?;
        let mut catalogue = Self::default();
        for entry in file.sdk.counters.into_iter().filter_map(|entry| entry.0) {
            let (mut all, mut derivations) = (Vec::new(), Vec::new());
            for Definition { architectures, expression } in entry.definitions {
                let names = architectures.iter().filter_map(|chip| chip.0.as_ref());
                let chips: Vec<_> = names.map(|chip| catalogue.intern(chip)).collect();
                all.extend_from_slice(&chips);
                derivations.extend(expression.0.flatten().map(|text| (text, chips)));
            }
            let counter = catalogue.counters.entry(entry.name).or_default();
            counter.chips.extend(all);
            counter.derivations.extend(derivations);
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

    /// `L_ACCUM` exists wherever the level counter `L` does.
    fn counter(&self, name: &str) -> Option<&Counter> {
        let level = || name.strip_suffix("_ACCUM").filter(|level| level.contains("LEVEL"));
        self.counters.get(name).or_else(|| self.counters.get(level()?))
    }

    /// The chips that the catalogue lists for a counter.
    pub fn chips_with(&self, name: &str) -> impl Iterator<Item = &str> {
        let chips = self.counter(name).into_iter().flat_map(|counter| &counter.chips);
        chips.map(|&index| &*self.chips[index])
    }

    /// Of an architecture that the catalogue does not cover, only a counter that no chip has is
    /// known to be lacking.
    pub fn lacks(&self, arch: &Arch, name: &str) -> bool {
        self.counter(name).is_none() || self.gap(arch, name).is_some()
    }

    /// The first chip of `arch` that lacks the counter, or one of its parts.
    pub(crate) fn gap<'a>(&'a self, arch: &Arch, name: &'a str) -> Option<Gap<'a>> {
        let mut served = self.chips.iter().enumerate().filter(|(_, chip)| arch.serves(chip));
        served.find_map(|(index, chip)| Some(Gap { chip, counter: self.absent(index, name, 0)? }))
    }

    fn absent<'a>(&'a self, chip: usize, name: &'a str, depth: usize) -> Option<&'a str> {
        let Some(counter) = self.counter(name).filter(|counter| counter.chips.contains(&chip))
        else {
            return Some(name);
        };
        let (expression, _) =
            counter.derivations.iter().find(|(_, chips)| chips.contains(&chip))?;
        // Other words are functions and constants, such as `reduce` and `CU_NUM`.
        let is_part = |word: &&str| {
            let is_stem = name.strip_prefix(word).is_some_and(|end| end.starts_with('_'));
            *word != name && (is_stem || self.counters.contains_key(*word))
        };
        let words = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut parts = words.filter(|_| depth < MAX_DERIVATIONS).filter(is_part);
        parts.find_map(|part| self.absent(chip, part, depth + 1))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.counters.keys().map(String::as_str)
    }

    pub fn names_on(&self, arch: &Arch) -> impl Iterator<Item = &str> {
        let served: Vec<bool> = self.chips.iter().map(|chip| arch.serves(chip)).collect();
        let is_listed = move |counter: &Counter| counter.chips.iter().any(|&chip| served[chip]);
        self.counters.iter().filter(move |(_, counter)| is_listed(counter)).map(|(name, _)| &**name)
    }

    pub fn description(&self, name: &str) -> Option<&str> {
        self.counters
            .get(name)
            .map(|counter| counter.description.trim())
            .filter(|text| !text.is_empty())
    }
}
