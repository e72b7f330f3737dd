//! The changes as text for a terminal, or as Markdown for a pull request.

use rocsmith_base::text::{counted, listed, one_line};
use rocsmith_tuning::logic::diff::{Changes, Repointed, Setting, Size, Winner};
use serde_json::Value;

use super::{FileChanges, Status};
use crate::output;

/// The tables of more files than this would fill many screens.
const MOST_WITH_TABLES: usize = 5;

struct Page {
    paragraphs: Vec<String>,
    max_rows: usize,
    is_markdown: bool,
}

pub fn report(files: &[FileChanges], max_rows: usize, is_markdown: bool) -> String {
    if files.is_empty() {
        return "No size, winner or speed differs.".to_owned();
    }
    if files.len() > MOST_WITH_TABLES && !is_markdown && !output::is_verbose() {
        return overview(files);
    }
    let mut page = Page { paragraphs: Vec::new(), max_rows, is_markdown };
    for file in files {
        page.file(file);
    }
    page.paragraphs.join("\n\n")
}

/// A row for each file.
fn overview(files: &[FileChanges]) -> String {
    let row = |FileChanges { file, status, mean_gain, changes }: &FileChanges| {
        vec![
            changes.added.len().to_string(),
            changes.removed.len().to_string(),
            changes.repointed.len().to_string(),
            percent(*mean_gain),
            one_line(&file.display().to_string()) + remark(*status),
        ]
    };
    let heading = ["Sizes added", "Removed", "Re-pointed", "Gain", "File"];
    let mut lines = vec![output::table(heading, files.iter().map(row))];
    if files.iter().any(|file| file.changes.has_made_up_times) {
        lines.push("No GPU measured some of these speeds.".to_owned());
    }
    lines.push(format!("{} files differ. `--verbose` shows their sizes and winners.", files.len()));
    lines.join("\n")
}

fn remark(status: Status) -> &'static str {
    match status {
        Status::Added => " (new file)",
        Status::Removed => " (removed)",
        Status::Changed => "",
    }
}

fn percent(gain: Option<f64>) -> String {
    gain.map_or("-".to_owned(), |gain| format!("{gain:+.1}%"))
}

impl Page {
    fn file(&mut self, FileChanges { file, status, changes, .. }: &FileChanges) {
        let (name, remark) = (one_line(&file.display().to_string()), remark(*status));
        self.paragraphs.push(if self.is_markdown {
            format!("### {}{remark}\n\n{}", escaped(&name), summary(changes))
        } else {
            format!("{name}{remark}\n{}", summary(changes))
        });
        let setting = |setting: &Setting| {
            vec![setting.name.clone(), shown(&setting.before), shown(&setting.after)]
        };
        self.table(&["Header", "Before", "After"], &changes.header, setting);
        let repointed =
            |size: &Repointed| [speeds(size), vec![parameters(&size.parameters)]].concat();
        self.table(
            &["Re-pointed size", "Before", "After", "Gain", "Parameters"],
            &changes.repointed,
            repointed,
        );
        self.table(&["Re-timed size", "Before", "After", "Gain"], &changes.retimed, speeds);
        let size =
            |Size { size, winner }: &Size| vec![listed(size), winner.kernel.clone(), speed(winner)];
        self.table(&["Added size", "Winner", "Speed"], &changes.added, size);
        self.table(&["Removed size", "Winner", "Speed"], &changes.removed, size);
    }

    fn table<T>(&mut self, heading: &[&str], items: &[T], cells: impl Fn(&T) -> Vec<String>) {
        if items.is_empty() {
            return;
        }
        let rows = items.iter().take(self.max_rows).map(cells);
        self.paragraphs.push(if self.is_markdown {
            let line = |cells: Vec<String>| {
                let cells: Vec<String> = cells.iter().map(|cell| escaped(cell)).collect();
                format!("\n| {} |", cells.join(" | "))
            };
            let rule = "---|".repeat(heading.len());
            format!("| {} |\n|{rule}{}", heading.join(" | "), rows.map(line).collect::<String>())
        } else {
            output::table(heading, rows)
        });
        if items.len() > self.max_rows {
            let more = items.len() - self.max_rows;
            self.paragraphs.push(format!("The table has {more} more, which `--max-rows` shows."));
        }
    }
}

fn summary(changes: &Changes) -> String {
    let Changes { removed, repointed, solutions_removed, .. } = changes;
    let mut text = format!(
        "{} added, {} removed, {} re-pointed; {} added, {solutions_removed} removed.",
        counted(changes.added.len(), "size"),
        removed.len(),
        repointed.len(),
        counted(changes.solutions_added, "solution"),
    );
    match changes.mean_gain() {
        Some((gain, count)) => {
            let slower =
                repointed.iter().filter(|size| size.gain.is_some_and(|gain| gain < 0.0)).count();
            text += &format!(
                "\nThe recorded gain is {gain:+.1}%, as the geometric mean of {} with {slower} slower.",
                counted(count, "re-pointed size")
            );
        }
        None if !repointed.is_empty() => {
            text += "\nNo gain is recorded, as a speed is stored as 0."
        }
        None => {}
    }
    if changes.has_made_up_times {
        text += "\nNo GPU measured these speeds.";
    }
    text
}

fn speeds(size: &Repointed) -> Vec<String> {
    vec![listed(&size.size), speed(&size.before), speed(&size.after), percent(size.gain)]
}

fn speed(winner: &Winner) -> String {
    winner.speed.to_string()
}

/// Derived values follow from the parameters, so they are shown only where nothing else differs.
fn parameters(settings: &[Setting]) -> String {
    let are_all_derived = settings.iter().all(|setting| setting.derived);
    let telling = settings.iter().filter(|setting| are_all_derived || !setting.derived);
    let change = |setting: &Setting| {
        format!("{} {} -> {}", setting.name, shown(&setting.before), shown(&setting.after))
    };
    listed(telling.map(change))
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "unset".to_owned(),
        Value::String(text) if !text.is_empty() => one_line(text),
        other => other.to_string(),
    }
}

/// An underscore within a word is no emphasis, and Tensile's names have many.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        let starts_word = character == '_' && !escaped.ends_with(char::is_alphanumeric);
        if starts_word
            || "\\|`*<&".contains(character)
            || character == '(' && escaped.ends_with(']')
        {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
