//! A results CSV, as a client wrote it or as a spreadsheet saved it again.

use std::collections::{HashMap, HashSet};

use csv::StringRecord;
use rocsmith_codegen::diagnostic::Diagnostic;
use rocsmith_codegen::source::Source;

use super::damaged;

const UNITS: [&str; 2] = ["GFlops", "GFlopsPerCU"];
const LEADING: [&str; 4] = ["ldd", "ldc", "lda", "ldb"];

#[derive(Debug, PartialEq)]
pub struct Table {
    /// GFlops, or GFlopsPerCU.
    pub unit: String,
    pub(super) is_synthetic: bool,
    /// Whether the heading has the solutions' names. If not, the columns were taken in order.
    pub(super) is_named: bool,
    pub rows: Vec<Row>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    /// From the first column, which a synthetic table fills with its target.
    pub(super) problem: Option<usize>,
    /// The extents, and then the leading dimensions.
    pub size: Vec<u32>,
    /// For each solution. `None` is a cell of -1.
    pub speeds: Vec<Option<f64>>,
}

impl Row {
    /// The first of the fastest.
    pub fn winner(&self) -> Option<(usize, f64)> {
        let timed =
            self.speeds.iter().enumerate().filter_map(|(column, speed)| Some((column, (*speed)?)));
        timed.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Where a heading has each thing.
struct Columns {
    problem: usize,
    unit: &'static str,
    sizes: Vec<usize>,
    solutions: Vec<usize>,
    is_named: bool,
}

impl Columns {
    fn of(heading: &StringRecord, solutions: &[&str]) -> Result<Self, String> {
        let names: Vec<_> = heading.iter().map(str::to_lowercase).collect();
        let places: HashMap<_, _> = names.iter().zip(0..).collect();
        let find = |name: &str| places.get(&name.to_lowercase()).copied();
        let (problem, unit) = UNITS
            .into_iter()
            .find_map(|unit| Some((find(unit)?, unit)))
            .ok_or("the heading has no column `GFlops`")?;
        let is_extent = |name: &str| name.len() == "SizeI".len() && name.starts_with("size");
        let mut sizes: Vec<_> = (0..names.len()).filter(|&it| is_extent(&names[it])).collect();
        if sizes.len() < 3 {
            return Err("the heading lacks one of `SizeI`, `SizeJ` and `SizeK`".to_owned());
        }
        sizes.sort_by_key(|&column| &names[column]);
        sizes.extend(LEADING.into_iter().filter_map(find));

        let mut named: Vec<usize> = solutions.iter().filter_map(|name| find(name)).collect();
        let distinct: HashSet<_> = named.iter().collect();
        let is_named = distinct.len() == solutions.len();
        if !is_named {
            // A comma at the end of each line makes one more column, with no name.
            let is_other = |name: &str| {
                name.starts_with("winner")
                    || ["", "totalflops", "tilespercu", "totalgranularity"].contains(&name)
            };
            named = (0..names.len())
                .filter(|it| *it != problem && !sizes.contains(it) && !is_other(&names[*it]))
                .collect();
        }
        if named.len() != solutions.len() {
            let (found, expected) = (named.len(), solutions.len());
            return Err(format!(
                "the file has {found} solutions, and its YAML file has {expected}"
            ));
        }
        Ok(Self { problem, unit, sizes, solutions: named, is_named })
    }
}

/// The heading's offset, past any titles, and the separator that it uses.
fn find_heading(source: &Source) -> Option<(usize, u8)> {
    let mut start = source.body_start();
    for line in source.body().split_inclusive(['\n', '\r']) {
        let lower = line.to_lowercase();
        if lower.contains("gflops") && (lower.contains("sizej") || lower.contains("size1")) {
            let count = |separator: &u8| line.bytes().filter(|byte| byte == separator).count();
            return Some((start, [b'\t', b';', b','].into_iter().max_by_key(count)?));
        }
        start += line.len();
    }
    None
}

impl Table {
    /// `solutions` are the names in the YAML file, in its order.
    pub(super) fn parse(source: &Source, solutions: &[&str]) -> Result<Self, Diagnostic> {
        let (top, separator) = find_heading(source).ok_or_else(|| {
            damaged(source, 0, "no line is a heading like `GFlops, SizeI, SizeJ`".to_owned())
        })?;
        let mut reader = csv::ReaderBuilder::new();
        let reader =
            reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut reader = reader.from_reader(&source.text().as_bytes()[top..]);
        let mut lines = Vec::new();
        for record in reader.records() {
            let record = record.map_err(|error| damaged(source, top, error.to_string()))?;
            let before = top + record.position().map_or(0, |it| it.byte() as usize);
            // A record's position is ahead of the line endings that the reader skipped.
            let start = source.text().len() - source.text()[before..].trim_start().len();
            lines.extend(record.iter().any(|cell| !cell.is_empty()).then_some((start, record)));
        }
        let Some(((_, heading), rows)) = lines.split_first().filter(|(_, rows)| !rows.is_empty())
        else {
            let end = source.text().trim_end().len();
            return Err(damaged(source, end, "the file has no rows".to_owned()));
        };
        let columns = Columns::of(heading, solutions).map_err(|why| damaged(source, top, why))?;
        let row = |record: &StringRecord| {
            let (found, expected) = (record.len(), heading.len());
            if found != expected {
                return Err(format!("this row has {found} cells, and the heading has {expected}"));
            }
            let wrong = |column: usize| {
                format!("`{}` in column {} is not a number", &record[column], column + 1)
            };
            let number = |column: usize| {
                // Where commas do not part the cells, one is a decimal point.
                let text = record[column].replacen(',', ".", usize::from(separator != b','));
                text.parse::<f64>().map_err(|_| wrong(column))
            };
            // A spreadsheet may write 8 as `8.00` or `8E+00`.
            let whole = |&column: &usize| {
                let number = number(column)?;
                Some(number as u32).filter(|&it| f64::from(it) == number).ok_or_else(|| {
                    format!("`{}` in column {} is not a size", &record[column], column + 1)
                })
            };
            let speed = |&column: &usize| {
                Ok(Some(number(column)?).filter(|it| it.is_finite() && *it >= 0.0))
            };
            Ok(Row {
                problem: whole(&columns.problem).ok().map(|it| it as usize),
                size: columns.sizes.iter().map(whole).collect::<Result<_, _>>()?,
                speeds: columns.solutions.iter().map(speed).collect::<Result<_, String>>()?,
            })
        };
        let rows = rows
            .iter()
            .map(|(start, record)| row(record).map_err(|why| damaged(source, *start, why)));
        Ok(Self {
            unit: columns.unit.to_owned(),
            is_synthetic: heading[columns.sizes[0]].eq_ignore_ascii_case("Size0"),
            is_named: columns.is_named,
            rows: rows.collect::<Result<_, _>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSV: &str = "\
GFlops, SizeI, SizeJ, SizeK, LDD, LDC, LDA, LDB, TotalFlops, WinnerIdx, WinnerName, One, Two
0, 8, 9, 4, 8, 8, 8, 4, 576, 0, One, 2.5e+02, 250
1, 8, 9, 5, 8, 8, 8, 5, 720, -1, , -1, -nan
";

    fn parse(text: &str) -> Result<Table, String> {
        Table::parse(&Source::new("r.csv", text), &["One", "Two"])
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_first_of_the_fastest_wins_and_a_cut_row_is_named() {
        let table = parse(CSV).unwrap();
        assert_eq!(
            table.rows.iter().map(Row::winner).collect::<Vec<_>>(),
            [Some((0, 250.0)), None]
        );
        assert_eq!(table.rows[1].size, [8, 9, 5, 8, 8, 8, 5]);
        let windows = format!("\u{feff}{}", CSV.replace('\n', "\r\n"));
        assert_eq!(parse(&windows), Ok(table));
        assert!(parse(&windows[..windows.len() - 12]).unwrap_err().contains("r.csv:3"));
    }

    #[test]
    fn it_reads_the_same_after_a_spreadsheet() {
        let clean = CSV.replace(", 250", ", 7.5");
        let european = clean.replace(", ", ";").replace('.', ",");
        let reversed = |line: &str| line.rsplit(", ").collect::<Vec<_>>().join(",") + "\n";
        for text in [
            format!("sep=;\r\n{european}"),
            european,
            clean.replace(", ", "\t"),
            clean.to_uppercase(),
            clean.replace("\n1, 8,", "\n1.00, 8E+00,"),
            format!("Speeds, by size\n\n{clean}"),
            clean.replace('\n', ", note\n"),
            clean.lines().map(reversed).collect(),
        ] {
            let table = parse(&text).unwrap();
            assert_eq!(table.rows[0].speeds, [Some(250.0), Some(7.5)], "{text}");
            assert_eq!(Ok(table), parse(&clean), "{text}");
        }
        assert!(parse(&CSV.replace(", 250", ",\"1,250\"")).unwrap_err().contains("not a number"));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]
        #[test]
        fn a_damaged_table_is_read_or_named(at in 0..CSV.len(), patch in "[-0-9,;\"é\r\n]{0,6}", cut: bool) {
            let text = format!("{}{patch}{}", &CSV[..at], if cut { "" } else { &CSV[at..] });
            proptest::prop_assert!(parse(&text).err().is_none_or(|message| message.contains("r.csv")));
        }
    }
}
