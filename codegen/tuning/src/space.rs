//! A group's permutations, numbered in Tensile's order. Any one can be had without the others.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use serde_json::Value;

use crate::config::forks::{Forks, Overrides};
use crate::parameters::{PARAMETERS, Parameter, parameter};
use crate::types::Dialect;

/// A value for every parameter.
pub struct Choice<'a> {
    values: Values<'a>,
    /// Which parameters have been asked for, and so may have had a part in a result.
    read: [Cell<bool>; PARAMETERS.len()],
}

type Values<'a> = [&'a Value; PARAMETERS.len()];

impl<'a> Choice<'a> {
    pub fn new(overrides: &'a Overrides, dialect: Dialect) -> Self {
        let mut choice = Self::of(std::array::from_fn(|index| Parameter(index).default(dialect)));
        choice.apply(overrides);
        choice
    }

    fn of(values: Values<'a>) -> Self {
        Self { values, read: [const { Cell::new(false) }; _] }
    }

    pub(super) fn was_read(&self, parameter: Parameter) -> bool {
        self.read[parameter.0].get()
    }

    fn apply(&mut self, overrides: &'a Overrides) {
        for (parameter, value) in overrides {
            self.values[parameter.0] = value;
        }
    }

    pub fn get(&self, parameter: Parameter) -> &'a Value {
        self.read[parameter.0].set(true);
        self.values[parameter.0]
    }

    /// The values that the config gives, even where one equals the default.
    pub fn written(&self, dialect: Dialect) -> Overrides {
        let all = Parameter::all().map(|parameter| (parameter, self.values[parameter.0]));
        all.filter(|(parameter, value)| !std::ptr::eq(*value, parameter.default(dialect)))
            .map(|(parameter, value)| (parameter, value.clone()))
            .collect()
    }

    pub fn int(&self, parameter: Parameter) -> i32 {
        self.get(parameter).as_i64().unwrap_or(-1) as i32
    }

    /// `None` for a negative value, which leaves the choice to the generator.
    pub fn given(&self, parameter: Parameter) -> Option<u32> {
        u32::try_from(self.int(parameter)).ok()
    }

    /// For what cannot be 0: `None` leaves the choice to the generator.
    pub fn positive(&self, parameter: Parameter) -> Option<u32> {
        self.given(parameter).filter(|&value| value > 0)
    }

    /// What M, N and K are promised to be multiples of.
    pub fn multiples(&self) -> [u32; 3] {
        let asserts = [
            parameter!("AssertFree0ElementMultiple"),
            parameter!("AssertFree1ElementMultiple"),
            parameter!("AssertSummationElementMultiple"),
        ];
        asserts.map(|parameter| self.positive(parameter).unwrap_or(1))
    }

    pub(crate) fn is_on(&self, parameter: Parameter) -> bool {
        self.get(parameter) == true
    }

    /// `None` unless the list has `N` items.
    pub fn list<const N: usize>(&self, parameter: Parameter) -> Option<[u32; N]> {
        let items: &[Value; N] = self.get(parameter).as_array()?.as_slice().try_into().ok()?;
        Some(items.each_ref().map(|item| item.as_u64().unwrap_or(1) as u32))
    }
}

/// The permutations of one group.
pub struct Space<'a> {
    pub forks: &'a Forks,
    base: Values<'a>,
    blocks: Vec<Block<'a>>,
    count: u128,
    varying: OnceLock<Vec<Parameter>>,
}

/// The permutations that share an entry of each group.
struct Block<'a> {
    first: u128,
    entries: Vec<&'a Overrides>,
    axes: Vec<&'a (Parameter, Vec<Value>)>,
}

/// One axis, as a search sees it.
pub struct Gene {
    pub name: String,
    pub values: usize,
    /// The parameters that it sets.
    pub parameters: Vec<Parameter>,
}

impl<'a> Space<'a> {
    pub fn new(forks: &'a Forks, dialect: Dialect) -> Self {
        let mut fastest_first: Vec<_> = forks.groups.iter().enumerate().collect();
        if dialect == Dialect::V5 {
            fastest_first.reverse();
        }
        let (mut blocks, mut count) = (Vec::new(), 0u128);
        for mut combination in 0..forks.groups.iter().map(Vec::len).product() {
            let mut entries = vec![&forks.constants; forks.groups.len()];
            for &(position, group) in &fastest_first {
                entries[position] = &group[combination % group.len()];
                combination /= group.len();
            }
            // Dialect 4 repeats a permutation for each value of an axis that an entry overrides.
            let is_overridden = |axis: Parameter| {
                dialect == Dialect::V5
                    && entries.iter().copied().flatten().any(|entry| entry.0 == axis)
            };
            let axes: Vec<_> = forks.axes.iter().filter(|axis| !is_overridden(axis.0)).collect();
            let size = axes
                .iter()
                .fold(1u128, |size, axis_values| size.saturating_mul(axis_values.1.len() as u128));
            blocks.push(Block { first: count, entries, axes });
            count = count.saturating_add(size);
        }
        Self {
            forks,
            base: Choice::new(&forks.constants, dialect).values,
            blocks,
            count,
            varying: OnceLock::new(),
        }
    }

    pub fn count(&self) -> u128 {
        self.count
    }

    /// Permutation `index`, which is below [`Self::count`].
    pub fn choice(&self, index: u128) -> Choice<'a> {
        let block = &self.blocks[self.blocks.partition_point(|block| block.first <= index) - 1];
        let mut choice = Choice::of(self.base);
        let mut rest = index - block.first;
        for (parameter, values) in &block.axes {
            choice.values[parameter.0] = &values[(rest % values.len() as u128) as usize];
            rest /= values.len() as u128;
        }
        for entry in block.entries.iter() {
            choice.apply(entry);
        }
        choice
    }

    /// Every index once, in an order whose first few spread over the whole space.
    pub fn shuffled(&self, seed: u64) -> impl Iterator<Item = u128> + use<> {
        let count = self.count.min(u128::MAX / 2);
        let mut random = fastrand::Rng::with_seed(seed);
        // Steps of a size that shares no factor with the count reach every index.
        let mut steps = std::iter::repeat_with(|| random.u128(count / 4..=count).max(1));
        let step = steps.find(|&step| gcd(step, count) == 1).unwrap_or(1);
        let mut index = random.u128(0..=count);
        (0..count).map(move |_| {
            index = (index + step) % count;
            index
        })
    }

    /// The parameters that differ within the space, in order.
    pub fn varying(&self) -> &[Parameter] {
        self.varying.get_or_init(|| self.find_varying())
    }

    fn find_varying(&self) -> Vec<Parameter> {
        let mut varying: Vec<_> = self.forks.axes.iter().map(|axis| axis.0).collect();
        for group in &self.forks.groups {
            let is_shared =
                |pair: &&(Parameter, Value)| group.iter().all(|entry| entry.contains(pair));
            let shared: Vec<_> =
                group.iter().take(1).flatten().filter(is_shared).map(|pair| pair.0).collect();
            varying.extend(
                group
                    .iter()
                    .flatten()
                    .map(|pair| pair.0)
                    .filter(|parameter| !shared.contains(parameter)),
            );
        }
        varying.sort();
        varying.dedup();
        varying
    }

    /// The axes, and then the groups.
    pub fn genes(&self) -> Vec<Gene> {
        let mut genes = Vec::new();
        for (parameter, values) in &self.forks.axes {
            let name = parameter.name().to_owned();
            genes.push(Gene { name, values: values.len(), parameters: vec![*parameter] });
        }
        for (index, entries) in self.forks.groups.iter().enumerate() {
            let parameters: BTreeSet<_> =
                entries.iter().flatten().map(|(parameter, _)| *parameter).collect();
            let (name, values) = (format!("group_{index}"), entries.len());
            genes.push(Gene { name, values, parameters: parameters.into_iter().collect() });
        }
        genes
    }

    /// The permutation with value `genome[i]` of gene `i`.
    pub fn express(&self, genome: &[usize]) -> Choice<'a> {
        let mut choice = Choice::of(self.base);
        let (of_axes, of_groups) = genome.split_at(self.forks.axes.len());
        for ((parameter, values), &value) in self.forks.axes.iter().zip(of_axes) {
            choice.values[parameter.0] = &values[value];
        }
        for (group, &entry) in self.forks.groups.iter().zip(of_groups) {
            choice.apply(&group[entry]);
        }
        choice
    }
}

/// The greatest common divisor.
pub fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::tests::{SGEMM, loaded};

    #[test]
    fn the_dialects_order_and_count_groups_differently() {
        let groups = "    - Groups: [[{DepthU: 8}, {StaggerU: 0}], [{LdsPadA: [1, 2]}]]\n    Bench";
        let config = loaded(&SGEMM.replace("    Bench", groups)).unwrap();
        let listed = |dialect| {
            let space = Space::new(&config.groups[0].forks, dialect);
            let mut shuffled: Vec<_> = space.shuffled(3).collect();
            shuffled.sort_unstable();
            assert!(shuffled.into_iter().eq(0..space.count()));
            let choices = (0..space.count()).map(|index| space.choice(index));
            let pairs = choices.map(|choice| {
                (choice.int(parameter!("DepthU")), choice.int(parameter!("LdsPadA")))
            });
            pairs.collect::<Vec<_>>()
        };
        let older = [(8, 1), (8, 1), (16, 1), (32, 1), (8, 2), (8, 2), (16, 2), (32, 2)];
        assert_eq!(listed(Dialect::V4), older);
        assert_eq!(listed(Dialect::V5), [(8, 1), (8, 2), (16, 1), (32, 1), (16, 2), (32, 2)]);
    }
}
