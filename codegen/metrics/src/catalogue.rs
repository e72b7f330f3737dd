//! The counter catalogue: which counters exist on which architectures.

use indexmap::IndexMap;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::{Node, Reader};

use crate::model::Arch;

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
        let reader = &mut Reader::new(source, found);
        let root = reader.document()?;
        let list = root.get("rocprofiler-sdk").and_then(|sdk| sdk.get("counters"));
        let list = reader.expect(
            &root,
            "a counter catalogue, with `counters` under `rocprofiler-sdk`",
            list,
        )?;
        let mut catalogue = Self::default();
        for item in reader.list(list)? {
            let Some(name) = reader.expect(
                item,
                "a counter with a `name`",
                item.get("name").and_then(Node::text),
            ) else {
                continue;
            };
            let mut chips = Vec::new();
            for definition in
                item.get("definitions").and_then(|node| reader.list(node)).unwrap_or_default()
            {
                let names = definition
                    .get("architectures")
                    .and_then(|node| reader.list(node))
                    .unwrap_or_default();
                chips.extend(
                    names
                        .iter()
                        .filter_map(|node| reader.text(node))
                        .map(|chip| catalogue.intern(chip)),
                );
            }
            let counter = catalogue.counters.entry(name.to_owned()).or_default();
            counter.chips.extend(chips);
            counter.description =
                item.get("description").and_then(Node::text).unwrap_or_default().to_owned();
        }
        Some(catalogue)
    }

    fn intern(&mut self, chip: &str) -> usize {
        self.chips.iter().position(|known| known == chip).unwrap_or_else(|| {
            self.chips.push(chip.to_owned());
            self.chips.len() - 1
        })
    }

    pub fn covers(&self, arch: &Arch) -> bool {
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
