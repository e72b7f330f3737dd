//! The number of instructions in each category.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::category::Category;
use super::instruction::{Instruction, Kind};

/// A count of instructions, in all and by category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub total: u32,
    /// False if some words could not be decoded, which can also misalign those after them.
    pub exact: bool,
    #[serde(serialize_with = "by_name", deserialize_with = "from_names")]
    #[schemars(with = "BTreeMap<String, u32>")]
    pub(super) categories: [u32; 10],
}

pub(super) fn by_name<S: Serializer>(counts: &[u32; 10], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Category::ALL.iter().zip(counts))
}

fn from_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[u32; 10], D::Error> {
    let counts = BTreeMap::<Category, u32>::deserialize(deserializer)?;
    Ok(Category::ALL.map(|category| counts.get(&category).copied().unwrap_or(0)))
}

impl Counts {
    pub fn of(instructions: impl IntoIterator<Item = Instruction>) -> Self {
        let mut counts = Self { total: 0, exact: true, categories: [0; 10] };
        for Instruction { kind, .. } in instructions {
            counts.total += 1;
            counts.exact &= kind != Kind::Undecodable;
            counts.categories[kind.category() as usize] += 1;
        }
        counts
    }

    pub fn get(&self, category: Category) -> u32 {
        self.categories[category as usize]
    }
}

/// Such as `12 matrix, 40 valu`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = Category::ALL.iter().filter(|&&category| self.get(category) > 0);
        f.write_str(&rocsmith_base::text::listed(
            present.map(|&category| format!("{} {category}", self.get(category))),
        ))
    }
}
