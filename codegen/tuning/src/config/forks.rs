//! A group's solution parameters: constants, fork axes and `Groups`.

use std::collections::{BTreeMap, BTreeSet};

use rocsmith_base::yaml::Shape::{self, Either, List, Listed};
use rocsmith_base::yaml::{Entries, Key, Lenient, Located, Others, Part, Record, Site};
use serde_json::Value;

use super::reading::Reading;
use crate::parameters::{PARAMETERS, Parameter, parameter};
use crate::rules::{BAD_VALUE, IGNORED, REPEATED_KEY, TOO_MANY};

/// The most combinations that a size group's `Groups` may make.
const MAX_COMBINATIONS: usize = 1 << 20;

/// Values for some of the parameters.
pub type Overrides = Vec<(Parameter, Value)>;

/// The values that a group gives its solution parameters.
#[derive(Clone, Debug, Default)]
pub struct Forks {
    pub constants: Overrides,
    /// In the order of the parameters, each with at least two values.
    pub axes: Vec<(Parameter, Vec<Value>)>,
    /// Each is one more axis, whose entries set several parameters together.
    pub groups: Vec<Vec<Overrides>>,
}

impl Forks {
    /// Exactly these permutations.
    pub fn listing(entries: Vec<Overrides>) -> Self {
        Self { groups: vec![entries], ..Self::default() }
    }

    /// Every value that the config gives.
    pub fn given(&self) -> impl Iterator<Item = (Parameter, &Value)> {
        let fixed = self.constants.iter().chain(self.groups.iter().flatten().flatten());
        let forked = self
            .axes
            .iter()
            .flat_map(|(parameter, values)| values.iter().map(|value| (*parameter, value)));
        fixed.map(|(parameter, value)| (*parameter, value)).chain(forked)
    }
}

const COUNT: usize = PARAMETERS.len();

/// Each parameter with a list of values, and last `Groups`.
static LISTS: [Key; COUNT + 1] = {
    let doc = "Each is one more axis, whose entries set several parameters together.";
    let mut keys = [Key::new("Groups", List(&List(&GROUP_ENTRY)), doc); COUNT + 1];
    let mut index = 0;
    while index < COUNT {
        let Key { name, doc, .. } = PARAMETERS[index].key();
        keys[index] = Key::new(name, List(&PARAMETERS[index].shape), doc);
        index += 1;
    }
    keys
};

/// In a group, a parameter has one value or a list of them.
const GROUP_ENTRY: Shape = {
    static SEVERAL: [Shape; COUNT] = {
        let mut shapes = [Shape::Any; COUNT];
        let mut index = 0;
        while index < COUNT {
            shapes[index] = List(&PARAMETERS[index].shape);
            index += 1;
        }
        shapes
    };
    static KEYS: [Key; COUNT] = {
        let mut keys = [Key::new("", Shape::Any, ""); COUNT];
        let mut index = 0;
        while index < COUNT {
            let Key { name, doc, .. } = PARAMETERS[index].key();
            keys[index] = Key::new(name, Either(&PARAMETERS[index].shape, &SEVERAL[index]), doc);
            index += 1;
        }
        keys
    };
    Shape::Record(&Record { what: "an entry of a group", keys: &KEYS, others: Others::Refused })
};

pub(super) const COMMON: Shape = Listed(&Record {
    what: "BenchmarkCommonParameters",
    keys: LISTS.split_at(COUNT).0,
    others: Others::Refused,
});
pub(super) const FORKED: Shape =
    Listed(&Record { what: "ForkParameters", keys: &LISTS, others: Others::Refused });

/// A section of the shape [`COMMON`] or [`FORKED`].
pub(super) type Section = Located<Lenient<Entries<Part>>>;

pub(super) fn read(reading: &mut Reading<'_>, common: &Section, forked: &Section) -> Forks {
    let mut forks = Forks::default();
    let mut lists = BTreeMap::new();
    for section in [common, forked].into_iter().filter_map(|section| section.0.as_ref()) {
        let mut seen = BTreeSet::new();
        for (name, list) in section.iter() {
            if !seen.insert(&name.text) {
                let message = "is given twice; the last list wins";
                reading.report_key(&REPEATED_KEY, &list.site, message, "merge the two lists");
            }
            let Some(parameter) = Parameter::named(name) else {
                forks.groups = groups(reading, list);
                continue;
            };
            check_dialect(reading, parameter, &list.site);
            if list.site.is_empty || list.node.as_list() == Some(&[]) {
                let message = "has no values, so its default is used";
                reading.report_key(&IGNORED, &list.site, message, "list a value, or remove it");
            }
            lists.insert(parameter, values(reading, parameter, list));
        }
    }
    for (parameter, mut values) in lists {
        match values.len() {
            0 => {}
            1 => forks.constants.push((parameter, values.remove(0))),
            _ => forks.axes.push((parameter, values)),
        }
    }
    // A null ForkParameters means no generated kernels, and goes with CustomKernels.
    if forked.site.is_written && forked.site.is_empty {
        forks.groups.push(Vec::new());
    }
    forks
}

fn check_dialect(reading: &mut Reading<'_>, parameter: Parameter, site: &Site) {
    if parameter.setting().is_newer {
        reading.newer(site.at_key(), &site.path, "this parameter");
    }
}

/// The sound values of a list.
fn values(reading: &mut Reading<'_>, parameter: Parameter, list: &Part) -> Vec<Value> {
    let items: Vec<Lenient<Located<Value>>> = reading.reader.part(list).unwrap_or_default();
    items.into_iter().filter_map(|item| checked(reading, parameter, item.0?)).collect()
}

/// A value that has its parameter's shape, once it passes the checks that span a list's items.
pub(crate) fn checked(
    reading: &mut Reading<'_>,
    parameter: Parameter,
    given: Located<Value>,
) -> Option<Value> {
    let Located { value, site } = given;
    let items: Vec<_> = value.as_array().into_iter().flatten().filter_map(Value::as_u64).collect();
    let is_instruction = parameter == parameter!("MatrixInstruction");
    let (expected, help) = match items[..] {
        [_, _, _, _] if is_instruction && !reading.is_for_tensile => (
            "nine items",
            "write `[M, N, K, B, blocks in M, wave tile M, wave tile N, waves in M, waves in N]`",
        ),
        [m, n, ..] if is_instruction && [m, n].iter().any(|side| ![4, 16, 32].contains(side)) => {
            ("an instruction whose M and N are 4, 16 or 32", "start the list with `16, 16`")
        }
        [x, y, z]
            if parameter == parameter!("WorkGroup") && (x * y * z % 32 > 0 || x * y * z > 1024) =>
        {
            ("a work-group of 32 to 1024 threads, in steps of 32", "write `[16, 16, 1]`, say")
        }
        _ if parameter == parameter!("DepthU") && (value == 0 || value == 1) => {
            ("a whole number from 2 to 1024, or -1", "did you mean `2`?")
        }
        _ => return Some(value),
    };
    reading.report(&BAD_VALUE, &site, format!("expected {expected}, found `{value}`"), help);
    None
}

fn groups(reading: &mut Reading<'_>, part: &Part) -> Vec<Vec<Overrides>> {
    let given: Vec<Vec<Part>> = reading.reader.part(part).unwrap_or_default();
    let mut groups = Vec::new();
    let mut combinations = 1;
    for group in &given {
        let mut entries = Vec::new();
        for entry in group {
            let room = MAX_COMBINATIONS / combinations - entries.len();
            let Some(expanded) = expand(reading, entry, room) else {
                let message = format!("the groups make more than {MAX_COMBINATIONS} combinations");
                reading.report(
                    &TOO_MANY,
                    &part.site,
                    message,
                    "spread them over several size groups",
                );
                return Vec::new();
            };
            entries.extend(expanded);
        }
        if !entries.is_empty() {
            combinations *= entries.len();
            groups.push(entries);
        }
    }
    groups
}

/// An entry of a group stands for several where it lists values. `None` is more than `room`.
fn expand(reading: &mut Reading<'_>, entry: &Part, room: usize) -> Option<Vec<Overrides>> {
    let mut expanded = vec![Overrides::new()];
    let given: Entries<Part> = reading.reader.part(entry).unwrap_or(Entries(Vec::new()));
    for (name, part) in given.iter() {
        let Some(parameter) = Parameter::named(name) else { continue };
        check_dialect(reading, parameter, &part.site);
        let values = if part.is_list() {
            reading.newer(part.site.at(), &part.site.path, "a list of values inside a group");
            values(reading, parameter, part)
        } else {
            Vec::from_iter(
                reading.reader.part(part).and_then(|value| checked(reading, parameter, value)),
            )
        };
        if expanded.len() * values.len() > room {
            return None;
        }
        let with = |earlier: &Overrides, value: &Value| {
            earlier.iter().cloned().chain([(parameter, value.clone())]).collect()
        };
        if !values.is_empty() {
            expanded = expanded
                .iter()
                .flat_map(|earlier| values.iter().map(|value| with(earlier, value)))
                .collect();
        }
    }
    (expanded.len() <= room).then_some(expanded)
}
