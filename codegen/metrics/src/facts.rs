//! What the rules on meaning know: facts.yaml, and before it the file that a project names.

use std::path::{Path, PathBuf};

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{self, Bool, List, Named, Number, Range, Text};
use rocsmith_base::yaml::{self, Custom, Entries, Node};
use serde::{Deserialize, Deserializer};

use crate::era::Era;
use crate::model::Arch;

const POSITIVE: Shape = Number(f64::MIN_POSITIVE, f64::MAX);
const PATTERNS: Shape = List(&Shape::Custom(&Custom {
    what: "a name, which may have `*`, `?` and `[ab]`",
    cure: |node: &Node| match node.text().map(glob::Pattern::new) {
        Some(Ok(_)) => None,
        _ => Some("write it in quotes, as in 'TCC_*'".to_owned()),
    },
    rule: None,
    schema: || serde_json::json!({ "type": "string" }),
}));

rocsmith_base::words! {
    /// What a unit measures.
    pub enum Quantity {
        Percent = "percent",
        Bytes = "bytes",
        Bits = "bits",
        Operations = "operations",
        Events = "events",
        Time = "time",
    }
}

rocsmith_base::record! {
    #[derive(Debug)]
    pub struct Facts as "a file of facts" => {
        /// The units that are checked against their formulas.
        units: Vec<UnitFact> = List(&UnitFact::SHAPE);
        /// The unit of a metric that has none, by a pattern for its name.
        implied_units: ByPattern<String> = Named(&Text);
        /// Counters that count bytes. The others count events.
        byte_counters: Patterns = PATTERNS;
        /// The bytes or operations that one event of a counter stands for.
        sizes: Vec<PerCounter> = List(&PerCounter::SHAPE);
        /// The published peak of what a counter counts, in operations or bytes per CU and clock.
        peaks: Vec<PerCounter> = List(&PerCounter::SHAPE);
        /// Architectures that may have several XCDs.
        chiplet_archs: Patterns = PATTERNS;
        /// Counters of cycles that the profiler adds up over the XCDs.
        summed_clocks: Patterns = PATTERNS;
        /// Counters of blocks that each XCD has one of.
        once_per_chiplet: Patterns = PATTERNS;
        /// Counters that are added up over many instances of a block.
        instances: Vec<InstanceFact> = List(&InstanceFact::SHAPE);
        /// Counters whose subtraction needs no clamp.
        small_parts: Patterns = PATTERNS;
        /// The most that a percentage can be, where that is not 100, by a pattern for its name.
        ceilings: ByPattern<f64> = Named(&POSITIVE);
        /// How many counters each block can count in one pass.
        slots: Vec<SlotFact> = List(&SlotFact::SHAPE);
        /// Metrics that code looks up by name.
        lookups: Vec<Lookup> = List(&Lookup::SHAPE);
    }

    #[derive(Debug)]
    pub struct UnitFact as "a unit" => {
        /// Its spellings, whose case does not count.
        names: Vec<String> = List(&Text), required;
        /// What it measures.
        measures: Quantity = Quantity::SHAPE, required;
        /// How many bytes, operations, events or nanoseconds it is.
        size: f64 = POSITIVE, default("1");
        /// Whether it is a rate even with no `/s`.
        per_second: bool = Bool;
    }

    #[derive(Debug)]
    pub struct PerCounter as "a list of numbers by counter" => {
        /// The architectures that have them.
        archs: Patterns = PATTERNS, required;
        /// Each number, by a pattern for its counter.
        counters: ByPattern<f64> = Named(&POSITIVE), required;
    }

    #[derive(Debug)]
    pub struct InstanceFact as "a list of a block's counters" => {
        /// The counters.
        counters: Patterns = PATTERNS, required;
        /// The variables that count the block's instances, with no `$`. The first is the usual one.
        variables: Vec<String> = List(&Text), required;
    }

    #[derive(Debug)]
    pub struct SlotFact as "a list of slots" => {
        /// The architectures that have them.
        archs: Patterns = PATTERNS, required;
        /// The counters of one pass, by block.
        blocks: Entries<usize> = Named(&Range(0, 1024)), required;
    }

    #[derive(Debug)]
    pub struct Lookup as "a list of names that code looks up" => {
        /// The code. If it has `metric_dict` lookups, they replace `required`.
        file: PathBuf = Text, required;
        /// The architectures that it serves.
        archs: Patterns = PATTERNS, required;
        /// The panel or table that it reads, as 3 or 4.2. The default is any.
        block: Option<String> = Text;
        /// The first era that has these names.
        from: Option<Era> = Era::SHAPE;
        /// The last era that has them.
        until: Option<Era> = Era::SHAPE;
        /// Names that each architecture with the block must have.
        required: Vec<String> = List(&Text);
        /// Names that an architecture may lack, but should not lose.
        optional: Vec<String> = List(&Text);
    }
}

/// Names that may have wildcards.
#[derive(Debug)]
pub struct Patterns(Vec<Pattern>);

/// Values by a pattern for their name. The first that matches counts.
#[derive(Debug)]
pub struct ByPattern<T>(Vec<(Pattern, T)>);

#[derive(Debug)]
struct Pattern {
    glob: glob::Pattern,
    /// Text that every match holds. Looking for it is far quicker than failing to match.
    required: String,
}

/// A key that is no pattern, such as a metric's name with an open bracket, stands for itself.
fn pattern(text: &str) -> Pattern {
    let literal = |_| glob::Pattern::new(&glob::Pattern::escape(text));
    let before_classes = text.split('[').next().unwrap_or_default();
    let runs = before_classes.split(['*', '?', '/']);
    Pattern {
        glob: glob::Pattern::new(text).or_else(literal).unwrap_or_default(),
        required: runs.max_by_key(|run| run.len()).unwrap_or_default().to_owned(),
    }
}

impl Pattern {
    fn matches(&self, name: &str) -> bool {
        name.contains(&self.required) && self.glob.matches(name)
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(Vec::<String>::deserialize(from)?.iter().map(|text| pattern(text)).collect()))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByPattern<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let entries = Entries::deserialize(from)?.0.into_iter();
        Ok(Self(entries.map(|(name, value)| (pattern(&name.text), value)).collect()))
    }
}

impl Patterns {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }
}

impl<T> ByPattern<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|(pattern, _)| pattern.matches(name)).map(|(_, value)| value)
    }
}

impl Facts {
    /// The facts of the project's file, if it names one, and then rocsmith's own.
    pub fn read(files: &Files, path: Option<&Path>, found: &mut Diagnostics) -> Self {
        let parse = |source: Source| yaml::deserialize_as::<Self>(&source, Self::SHAPE);
        let built_in = parse(Source::new("facts.yaml", include_str!("facts.yaml")))
            .expect("rocsmith's own facts have their shape");
        let read = |path| -> Result<Self, Diagnostic> { parse(files.read(path)?) };
        match path.and_then(|path| found.keep(read(path))) {
            Some(own) => own.followed_by(built_in),
            None => built_in,
        }
    }

    fn followed_by(mut self, more: Self) -> Self {
        self.units.extend(more.units);
        self.implied_units.0.extend(more.implied_units.0);
        self.byte_counters.0.extend(more.byte_counters.0);
        self.sizes.extend(more.sizes);
        self.peaks.extend(more.peaks);
        self.chiplet_archs.0.extend(more.chiplet_archs.0);
        self.summed_clocks.0.extend(more.summed_clocks.0);
        self.once_per_chiplet.0.extend(more.once_per_chiplet.0);
        self.instances.extend(more.instances);
        self.small_parts.0.extend(more.small_parts.0);
        self.ceilings.0.extend(more.ceilings.0);
        self.slots.extend(more.slots);
        self.lookups.extend(more.lookups);
        self
    }

    pub(crate) fn unit(&self, name: &str) -> Option<&UnitFact> {
        let is_it = |known: &String| known.eq_ignore_ascii_case(name);
        self.units.iter().find(|unit| unit.names.iter().any(is_it))
    }

    /// The published rate per CU and clock of what `counter` counts.
    pub(crate) fn peak(&self, arch: &Arch, counter: &str) -> Option<f64> {
        PerCounter::find(&self.peaks, arch, counter)
    }

    /// The bytes or operations that one event of `counter` stands for.
    pub(crate) fn size(&self, arch: &Arch, counter: &str) -> Option<f64> {
        PerCounter::find(&self.sizes, arch, counter)
    }
}

impl PerCounter {
    fn find(lists: &[Self], arch: &Arch, counter: &str) -> Option<f64> {
        let mut own = lists.iter().filter(|list| list.archs.has(&arch.0));
        own.find_map(|list| list.counters.get(counter)).copied()
    }
}
