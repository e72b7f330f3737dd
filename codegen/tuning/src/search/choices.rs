//! The operators that a config can choose.

use serde::{Deserialize, Serialize};

/// How parents are chosen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Tournament,
    /// By a beta distribution over the ranks.
    Beta,
    Rank,
    Random,
    RouletteWheel,
    Truncation,
    /// Down the ranks in turn.
    RankedRoundRobin,
}

/// How two parents' genes are mixed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Crossover {
    /// Each gene from either parent.
    Ux,
    /// Half of the differing genes from each.
    Hux,
    /// Cut at one point.
    Spx,
    /// Cut at two.
    Tpx,
}

/// How a parent's mate is chosen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pairing {
    Random,
    Diverse,
    Fitness,
    Rank,
}
