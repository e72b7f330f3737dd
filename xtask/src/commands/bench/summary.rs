//! What `bench run` prints at its end.

use rocsmith_base::text::counted;
use rocsmith_runner::client::{Gain, Origin, Verdicts};
use rocsmith_runner::run::Summary;
use rocsmith_runner::tune::Outcome;
use rocsmith_system::atomic::folder_of;

use crate::output;

/// `bench report` and the JSON have them all.
const GAINS_SHOWN: usize = 20;

pub fn describe(outcome: &Outcome) -> String {
    let heading = [
        "Group",
        "Solutions",
        "Rejected",
        "Compiled",
        "Cached",
        "Dropped",
        "Passed",
        "Unchecked",
        "Failed",
        "Not run",
    ];
    let mut lines = vec![output::table(heading, outcome.groups.iter().map(row))];
    for group in outcome.groups.iter().filter(|group| !group.gains.is_empty()) {
        lines.push(format!("\n{} against the baseline, in GFlops:", group.name));
        let shown = group.gains.iter().take(GAINS_SHOWN);
        lines.push(output::table(["Size", "Winner", "Baseline", "Gain"], shown.map(gain)));
        if group.gains.len() > GAINS_SHOWN {
            let more = counted(group.gains.len() - GAINS_SHOWN, "more problem");
            lines.push(format!("`rocsmith bench report` shows {more}."));
        }
    }
    let finished: Vec<_> = outcome.groups.iter().filter(|group| group.results.is_some()).collect();
    if let Some(results) = finished.iter().find_map(|group| group.results.as_deref()) {
        lines.push(format!("\nResults are in {}.", folder_of(results).display()));
    }
    let has_run = |group: &Summary| group.reused || group.verdicts.ran() > 0;
    let caption = |origin: Option<Origin>| {
        origin.map_or("rocsmith has no record of where these times are from.", Origin::caption)
    };
    if outcome.client.is_none() {
        for group in finished.into_iter().filter(|group| has_run(group)) {
            lines.push(format!("{}: {}", group.name, caption(group.client)));
        }
    } else if finished.into_iter().any(has_run) {
        lines.push(caption(outcome.client).to_owned());
    }
    lines.extend(outcome.logic.iter().map(|path| format!("Wrote {}", path.display())));
    lines.join("\n")
}

/// Why a run that did not succeed has exit status 1.
pub fn failure(outcome: &Outcome) -> String {
    let wrong: usize = outcome.groups.iter().map(|group| group.verdicts.failed).sum();
    let broken = outcome.groups.iter().filter(|group| group.error.is_some()).count();
    match (wrong, broken) {
        (0, 0) => "nothing ran".to_owned(),
        (0, _) => format!("{} did not finish", counted(broken, "group")),
        _ => format!("{} failed", counted(wrong, "solution")),
    }
}

fn row(group: &Summary) -> Vec<String> {
    let Summary { solutions, rejected, compiled, cached, dropped, .. } = group;
    let Verdicts { passed, unchecked, failed, not_run } = group.verdicts;
    let remark = match group.error {
        Some(_) => " (error)",
        None if group.reused => " (from an earlier run)",
        None => "",
    };
    let mut row =
        vec![format!("{}{remark}", group.name), solutions.to_string(), rejected.to_string()];
    row.extend(
        [*compiled, *cached, *dropped, passed, unchecked, failed, not_run]
            .map(|count| count.to_string()),
    );
    // A group that ended before it had solutions counted nothing.
    if group.error.is_some() && *solutions == 0 {
        row[1..].fill("-".to_owned());
    }
    row
}

fn gain(Gain { size, variant, gflops, baseline, percent }: &Gain) -> Vec<String> {
    vec![
        format!("{size:?}{}", variant.in_brackets()),
        format!("{gflops:.1}"),
        format!("{:.1}", baseline.gflops),
        format!("{percent:+.1}%"),
    ]
}
