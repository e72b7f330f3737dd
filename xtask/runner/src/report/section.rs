//! An analysis as the rows of the page's tables.

use rocsmith_base::text::counted;
use rocsmith_tuning::parameters::Parameter;
use rocsmith_tuning::record::Record;
use serde_json::Value;

use super::analysis::{Analysis, Problem};
use super::chart::{Chart, figure};

/// Longer tables are cut to this many rows, and say so.
const ROWS: usize = 2000;
/// Derived values that are worth comparing by, beside the parameters.
const DERIVED: [&str; 4] = ["MacroTile0", "MacroTile1", "MIWaveTile", "MIWaveGroup"];
const UNKNOWN: &str = "–";

/// One section of the page.
pub struct Section {
    pub title: String,
    pub summary: String,
    pub origin: String,
    pub unit: String,
    pub has_losers: bool,
    pub has_baseline: bool,
    pub winners: Vec<Winner>,
    pub winners_left_out: usize,
    pub chart: Option<Chart>,
    pub effects: Vec<Effect>,
    pub solutions: Vec<Solution>,
    pub solutions_left_out: usize,
    pub rejections: Vec<(&'static str, String, u64)>,
}

/// A row of the table of winners.
pub struct Winner {
    pub size: String,
    pub remark: String,
    /// Its position and its label.
    pub solution: Option<(usize, String)>,
    pub speed: String,
    /// Over the runner-up.
    pub lead: String,
    /// Over the baseline.
    pub gain: String,
}

/// How one parameter's values compare.
pub struct Effect {
    pub parameter: String,
    pub levels: Vec<Level>,
    /// From the worst level's share to the best's.
    reach: f64,
}

/// One value of a parameter.
pub struct Level {
    pub value: String,
    pub solutions: usize,
    pub wins: usize,
    /// A share of the best speed or, without losers, of the wins.
    pub percent: f64,
}

/// A row of the table of solutions.
pub struct Solution {
    pub index: usize,
    pub label: String,
    pub name: String,
    pub settings: String,
    pub wins: usize,
    pub percent: f64,
    /// VGPRs, SGPRs, LDS and scratch.
    pub resources: [String; 4],
    pub spills: bool,
    pub occupancy: String,
}

/// How one solution did over all the problems.
#[derive(Clone, Copy, Default)]
struct Score {
    wins: usize,
    timed: usize,
    shares: f64,
}

impl Section {
    pub fn of(analysis: &Analysis) -> Self {
        let mut scores = vec![Score::default(); analysis.solutions.len()];
        for ranking in analysis.problems.iter().map(|problem| &problem.ranking) {
            for (place, &(solution, speed)) in ranking.iter().enumerate() {
                let score = &mut scores[solution];
                score.wins += usize::from(place == 0);
                score.timed += 1;
                score.shares += if ranking[0].1 > 0.0 { speed / ranking[0].1 } else { 1.0 };
            }
        }
        let effects = effects(analysis, &scores);
        let mut solutions: Vec<_> = (0..scores.len())
            .map(|index| solution(analysis, index, scores[index], &effects))
            .collect();
        solutions.sort_by(|a, b| b.wins.cmp(&a.wins).then(b.percent.total_cmp(&a.percent)));
        let counts =
            [counted(analysis.problems.len(), "problem"), counted(scores.len(), "solution")];
        Self {
            title: analysis.title.clone(),
            summary: format!("{}, {} on {}.", counts[0], counts[1], analysis.target),
            origin: analysis.origin.clone(),
            unit: analysis.unit.clone(),
            has_losers: analysis.has_losers,
            has_baseline: analysis.problems.iter().any(|problem| problem.gain.is_some()),
            winners: analysis
                .problems
                .iter()
                .take(ROWS)
                .map(|problem| winner(analysis, problem))
                .collect(),
            winners_left_out: analysis.problems.len().saturating_sub(ROWS),
            chart: Chart::of(&analysis.problems),
            effects,
            solutions_left_out: solutions.len().saturating_sub(ROWS),
            solutions: solutions.into_iter().take(ROWS).collect(),
            rejections: analysis.rejections.clone(),
        }
    }
}

impl Score {
    fn percent(self, analysis: &Analysis) -> f64 {
        let (part, whole) = if analysis.has_losers {
            (self.shares, self.timed)
        } else {
            (self.wins as f64, analysis.problems.len())
        };
        (100.0 * part / whole.max(1) as f64).round()
    }
}

fn shown(record: &Record, key: &str) -> String {
    match record.get(key) {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Bool(on)) => u8::from(*on).to_string(),
        Some(other) => other.to_string(),
        None => UNKNOWN.to_owned(),
    }
}

fn label(analysis: &Analysis, index: usize) -> String {
    let record = &analysis.solutions[index];
    match record.get("CustomKernelName").and_then(Value::as_str).filter(|name| !name.is_empty()) {
        Some(name) => format!("#{index} {name}"),
        None => format!(
            "#{index} {}",
            ["MacroTile0", "MacroTile1", "DepthU"].map(|key| shown(record, key)).join("×")
        ),
    }
}

fn winner(analysis: &Analysis, problem: &Problem) -> Winner {
    let best = problem.ranking.first();
    let lead = match problem.ranking[..] {
        [(_, first), (_, second), ..] if second > 0.0 => {
            format!("{:.1}%", 100.0 * (first / second - 1.0))
        }
        _ => UNKNOWN.to_owned(),
    };
    Winner {
        size: problem.size(),
        remark: problem.remark.clone(),
        solution: best.map(|&(index, _)| (index, label(analysis, index))),
        speed: best.map_or(UNKNOWN.to_owned(), |best| figure(best.1)),
        lead,
        gain: problem.gain.map_or(UNKNOWN.to_owned(), |percent| format!("{percent:+.1}%")),
    }
}

/// For each parameter that varies, how its values did. Those that matter most come first.
fn effects(analysis: &Analysis, scores: &[Score]) -> Vec<Effect> {
    let keys = DERIVED.into_iter().chain(Parameter::all().map(Parameter::name));
    let effect = |key: &str| {
        let mut levels: Vec<(String, usize, Score)> = Vec::new();
        for (record, score) in
            analysis.solutions.iter().zip(scores).filter(|(_, score)| score.timed > 0)
        {
            let value = shown(record, key);
            let at = levels.iter().position(|level| level.0 == value).unwrap_or_else(|| {
                levels.push((value, 0, Score::default()));
                levels.len() - 1
            });
            let (_, count, sum) = &mut levels[at];
            *count += 1;
            *sum = Score {
                wins: sum.wins + score.wins,
                timed: sum.timed + score.timed,
                shares: sum.shares + score.shares,
            };
        }
        let level = |(value, solutions, sum): (String, usize, Score)| Level {
            value,
            solutions,
            wins: sum.wins,
            percent: sum.percent(analysis),
        };
        let mut levels: Vec<_> = levels.into_iter().map(level).collect();
        levels.sort_by(|a, b| b.percent.total_cmp(&a.percent));
        let [best, .., worst] = &levels[..] else { return None };
        Some(Effect { parameter: key.to_owned(), reach: best.percent - worst.percent, levels })
    };
    let mut effects: Vec<_> =
        keys.filter(|&key| key != "CustomKernelName").filter_map(effect).collect();
    effects.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    effects
}

fn solution(analysis: &Analysis, index: usize, score: Score, effects: &[Effect]) -> Solution {
    let (record, used) = (&analysis.solutions[index], analysis.resources(index));
    let settings = effects
        .iter()
        .map(|effect| format!("{} {}", effect.parameter, shown(record, &effect.parameter)));
    let count = |count: Option<u32>| count.map_or(UNKNOWN.to_owned(), |count| count.to_string());
    Solution {
        index,
        label: label(analysis, index),
        name: shown(record, "SolutionNameMin"),
        settings: settings.collect::<Vec<_>>().join(", "),
        wins: score.wins,
        percent: score.percent(analysis),
        resources: [used.vgprs, used.sgprs, used.lds_bytes, used.scratch_bytes].map(count),
        spills: used.spills(),
        occupancy: used.occupancy.map_or(UNKNOWN.to_owned(), |occupancy| {
            format!("{} ({})", occupancy.waves, occupancy.limiter)
        }),
    }
}

impl Problem {
    pub fn size(&self) -> String {
        self.extents.iter().map(u32::to_string).collect::<Vec<_>>().join(" × ")
    }
}
