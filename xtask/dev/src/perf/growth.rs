//! Inputs that are large in one way only. Ten times as much may cost at most twelve times as much.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::figure::Figure;
use super::workbench::Workbench;
use super::{Cost, measure, measure_ending_with};

const PANEL: &str = "1700_l2_cache.yaml";

struct Case {
    what: &'static str,
    /// The smaller size, which is large enough that starting up counts for little.
    size: usize,
    /// Grows the starter project.
    grow: fn(&Path, usize) -> Result<()>,
    command: &'static str,
    status: i32,
}

const CASES: &[Case] = &[
    Case {
        what: "findings",
        size: 2000,
        grow: findings,
        command: "check --format json",
        status: 1,
    },
    Case { what: "metrics", size: 2000, grow: metrics, command: "workflow --dry-run", status: 0 },
    Case {
        what: "differing metrics",
        size: 2000,
        grow: differences,
        command: "metrics diff gfx942 gfx950",
        status: 0,
    },
    Case { what: "schema tables", size: 4000, grow: tables, command: "check", status: 0 },
    Case { what: "chained includes", size: 500, grow: includes, command: "check", status: 0 },
    Case { what: "groups of 900,000 sizes", size: 100, grow: groups, command: "check", status: 0 },
];

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for case in CASES {
        let what =
            format!("`{}`, from {} {} to ten times as many", case.command, case.size, case.what);
        figures.extend(Figure::growth(
            &what,
            cost(workbench, case, case.size)?,
            cost(workbench, case, 10 * case.size)?,
        ));
    }
    Ok(figures)
}

fn cost(workbench: &Workbench, case: &Case, size: usize) -> Result<Cost> {
    let root = workbench.scratch.join(format!("{}{size}", case.what));
    measure(workbench.rocsmith().arg("init").arg(&root), 1)?;
    (case.grow)(&root, size)?;
    measure_ending_with(
        workbench.rocsmith().current_dir(root).args(case.command.split(' ')),
        5,
        case.status,
    )
}

/// Adds described metrics to a table. In `formula`, `@` stands for each one's number.
fn add_metrics(root: &Path, arch: &str, count: usize, formula: &str) -> Result<()> {
    const FOLLOWING: &str = "        Misses:";
    let path = root.join("configs/analysis").join(arch).join(PANEL);
    let (mut rows, mut descriptions) = (String::new(), String::new());
    for number in 0..count {
        let formula = formula.replace('@', &number.to_string());
        rows += &format!(
            "        {arch} {number}: {{avg: AVG({formula}), min: None, max: None, unit: x}}\n"
        );
        descriptions += &format!("    {arch} {number}: Metric {number}.\n");
    }
    let text = fs::read_to_string(&path)?.replacen(FOLLOWING, &(rows + FOLLOWING), 1);
    Ok(fs::write(path, text + &descriptions)?)
}

fn findings(root: &Path, count: usize) -> Result<()> {
    add_metrics(root, "gfx950", count, "UNKNOWN_@")
}

fn metrics(root: &Path, count: usize) -> Result<()> {
    add_metrics(root, "gfx950", count, "TCC_MISS_sum")
}

fn differences(root: &Path, count: usize) -> Result<()> {
    add_metrics(root, "gfx942", count, "TCC_HIT_sum * @")?;
    add_metrics(root, "gfx950", count, "TCC_MISS_sum * @")
}

fn tables(root: &Path, count: usize) -> Result<()> {
    let table = |number: usize| format!("table T{number} {{ half: T{}; }}\n", number / 2);
    Ok(fs::write(root.join("schemas/many.fbs"), (0..count).map(table).collect::<String>())?)
}

fn includes(root: &Path, count: usize) -> Result<()> {
    for number in 0..count {
        let (previous, half) = (number.saturating_sub(1), number / 2);
        let text = format!("include \"t{previous}.fbs\";\ntable T{number} {{ half: T{half}; }}\n");
        fs::write(root.join(format!("schemas/t{number}.fbs")), text)?;
    }
    Ok(())
}

fn groups(root: &Path, count: usize) -> Result<()> {
    let start = "GlobalParameters: {ISA: [[9, 4, 2]]}\nBenchmarkProblems:\n- - {DataType: S}\n";
    let group =
        "  - BenchmarkFinalParameters: [ProblemSizes: [Range: [[1, 1, 900], [1, 1, 1000], [8]]]]\n";
    Ok(fs::write(root.join("configs/tuning/many.yaml"), start.to_owned() + &group.repeat(count))?)
}
