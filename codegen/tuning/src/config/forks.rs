//! A group's solution parameters: constants, fork axes and `Groups`.

use std::collections::{BTreeMap, BTreeSet};

use rocsmith_base::yaml::Entry;
use serde_json::Value;

use super::cursor::{At, Cursor};
use crate::parameters::{PARAMETERS, Parameter, parameter};
use crate::setting::Domain;
use crate::{IGNORED, REPEATED_KEY, TOO_MANY};

/// The most combinations that a size group's `Groups` may make.
const MAX_COMBINATIONS: usize = 1 << 20;

/// Values for some of the parameters.
pub type Overrides = Vec<(Parameter, Value)>;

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
        let forked =
            self.axes.iter().flat_map(|(it, values)| values.iter().map(|value| (*it, value)));
        fixed.map(|(parameter, value)| (*parameter, value)).chain(forked)
    }
}

pub fn read(cursor: &mut Cursor<'_>, group: &At<'_>) -> Forks {
    let mut forks = Forks::default();
    let mut lists = BTreeMap::new();
    for section in ["BenchmarkCommonParameters", "ForkParameters"] {
        let Some(at) = group.get(section) else { continue };
        let mut seen = BTreeSet::new();
        for entry in cursor.listed_entries(&at) {
            let list = at.value(entry);
            if !seen.insert(entry.name()) {
                let message = "is given twice; the last list wins";
                cursor.report(&REPEATED_KEY, &at.key(entry), message, "merge the two lists");
            }
            if entry.name() == "Groups" && section == "ForkParameters" {
                forks.groups = groups(cursor, &list);
            } else if let Some(parameter) = named(cursor, &at, entry) {
                if list.node.is_null() || list.node.as_list() == Some(&[]) {
                    let message = "has no values, so its default is used";
                    cursor.report(&IGNORED, &at.key(entry), message, "list a value, or remove it");
                }
                let items = cursor.list(&list).into_iter().map(|item| list.within(item.node));
                let values = items.filter_map(|item| value(cursor, &item, parameter));
                lists.insert(parameter, values.collect::<Vec<_>>());
            }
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
    if group.node.get("ForkParameters").is_some_and(|node| node.is_null()) {
        forks.groups.push(Vec::new());
    }
    forks
}

fn named<'n>(cursor: &mut Cursor<'_>, at: &At<'n>, entry: &'n Entry) -> Option<Parameter> {
    let parameter = Parameter::named(entry.name());
    match parameter {
        None => cursor.unknown(at, entry, PARAMETERS.iter().map(|setting| setting.name)),
        Some(known) if known.setting().is_newer => cursor.newer(&at.key(entry), "this parameter"),
        Some(_) => {}
    }
    parameter
}

/// One value, with the checks that span a list's items.
pub fn value(cursor: &mut Cursor<'_>, at: &At<'_>, parameter: Parameter) -> Option<Value> {
    let value = cursor.value(at, parameter.setting().domain)?;
    let items: Vec<_> = value.as_array().into_iter().flatten().filter_map(Value::as_u64).collect();
    let is_instruction = parameter == parameter!("MatrixInstruction");
    let (expected, help) = match items[..] {
        [_, _, _, _] if is_instruction => (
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
    cursor.expected(at, expected, help);
    None
}

fn groups(cursor: &mut Cursor<'_>, at: &At<'_>) -> Vec<Vec<Overrides>> {
    let mut groups = Vec::new();
    let mut combinations = 1;
    for group in cursor.list(at) {
        let mut entries = Vec::new();
        for entry in cursor.list(&group) {
            let room = MAX_COMBINATIONS / combinations - entries.len();
            let Some(expanded) = expand(cursor, &entry, room) else {
                let message = format!("the groups make more than {MAX_COMBINATIONS} combinations");
                cursor.report(&TOO_MANY, at, message, "spread them over several size groups");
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
fn expand(cursor: &mut Cursor<'_>, at: &At<'_>, room: usize) -> Option<Vec<Overrides>> {
    let mut expanded = vec![Overrides::new()];
    for entry in cursor.entries(at).unwrap_or_default() {
        let Some(parameter) = named(cursor, at, entry) else { continue };
        let given = at.value(entry);
        let items = if depth(given.node) > nesting(parameter.setting().domain) {
            cursor.newer(&given, "a list of values inside a group");
            cursor.list(&given)
        } else {
            vec![given]
        };
        let values: Vec<_> = items.iter().filter_map(|at| value(cursor, at, parameter)).collect();
        if expanded.len() * values.len() > room {
            return None;
        }
        let with = |earlier: &Overrides, value: &Value| {
            earlier.iter().cloned().chain([(parameter, value.clone())]).collect()
        };
        if !values.is_empty() {
            let pairs =
                expanded.iter().flat_map(|earlier| values.iter().map(|it| with(earlier, it)));
            expanded = pairs.collect();
        }
    }
    (expanded.len() <= room).then_some(expanded)
}

fn depth(node: &rocsmith_base::yaml::Node) -> usize {
    node.as_list().map_or(0, |items| 1 + items.first().map_or(0, depth))
}

fn nesting(domain: Domain) -> usize {
    if let Domain::List(item, _) = domain { 1 + nesting(*item) } else { 0 }
}
