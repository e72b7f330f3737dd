//! A run's findings in each format: for people, programs, GitHub and code-scanning tools.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Rule, Severity};
use rocsmith_system::Usage;
use serde_json::{Value, json};

use crate::context::{Context, Format};
use crate::output;

/// The findings that the baseline records.
pub enum Waived<'a> {
    Counted(usize),
    Shown(&'a Diagnostics),
}

/// What a run looked at.
#[derive(Default)]
pub struct Scope {
    /// How many files of each kind, if all could be read.
    pub checked: Option<String>,
    /// The era of the metric configs.
    pub era: Option<&'static str>,
}

/// The way around [`has_unusable_op`].
pub const EXCLUDE_OP: &str =
    "set a hipDNN config aside with `exclude` under `[hipdnn]` in rocsmith.toml";

/// Whether an op's config has an error that no baseline can hold.
pub fn has_unusable_op(found: &[Diagnostic]) -> bool {
    let is_of_op = |error: &Diagnostic| error.rule.code.starts_with('H');
    found.iter().any(|one| one.is_error() && one.subject().is_none() && is_of_op(one))
}

pub fn report(found: &[Diagnostic], waived: Waived, root: &Path, format: Format) -> io::Result<()> {
    report_on(&Scope::default(), found, waived, root, format)
}

/// As [`report`], with the scope in the summary.
pub fn report_on(
    scope: &Scope,
    found: &[Diagnostic],
    waived: Waived,
    root: &Path,
    format: Format,
) -> io::Result<()> {
    let (waived, shown) = match waived {
        Waived::Counted(count) => (count, &[][..]),
        Waived::Shown(all) => (0, &all[..]),
    };
    let marked = shown.iter().map(|finding| finding.clone().waived());
    let found: &Diagnostics = &found.iter().cloned().chain(marked).collect();
    match format {
        Format::Json => {
            let mut report = json!({ "diagnostics": found, "waived": waived });
            if let Some(era) = scope.era {
                report["era"] = era.into();
            }
            output::json(&report)
        }
        Format::Github => {
            found.iter().try_for_each(|finding| output::print(annotation(finding, root)))
        }
        Format::Sarif => output::json(&sarif(found, root)),
        _ => {
            if shown.is_empty() {
                output::diagnostics(found);
            } else {
                output::diagnostics_in_full(found);
            }
            let counts = [Severity::Error, Severity::Warning, Severity::Note]
                .map(|severity| found.counted(severity));
            let known =
                if waived > 0 { format!("; {waived} more in the baseline") } else { String::new() };
            let scope = match (&scope.checked, scope.era) {
                (Some(checked), _) => format!(" (checked {checked})"),
                (None, Some(era)) => format!(" (panels of era {era})"),
                (None, None) => String::new(),
            };
            output::print(format_args!("{}{known}{scope}", counts.join(", ")))
        }
    }
}

/// Reports the error that ended a command.
pub fn failure(error: &anyhow::Error, context: &Context) -> ExitCode {
    let written = match (output::findings_in(error), context.format) {
        (Some(found), Format::Json) => output::json(&json!({ "diagnostics": found })),
        (Some(found), format @ (Format::Github | Format::Sarif)) => {
            let root = context.project_root().unwrap_or_else(|_| ".".into());
            report(found, Waived::Counted(0), &root, format)
        }
        _ => {
            output::error(error);
            Ok(())
        }
    };
    written.unwrap_or_else(output::status);
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// GitHub and SARIF viewers resolve paths from the repository, in which a project may be a folder.
fn from_repository(file: &Path, root: &Path) -> PathBuf {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&root);
    root.join(file).strip_prefix(repository).map_or_else(|_| file.to_owned(), Path::to_owned)
}

fn full_message(finding: &Diagnostic) -> String {
    let lines = [&finding.message].into_iter().chain(&finding.notes).chain(&finding.help);
    lines.map(String::as_str).collect::<Vec<_>>().join("\n")
}

/// A workflow command of GitHub Actions.
fn annotation(finding: &Diagnostic, root: &Path) -> String {
    let level = if finding.severity == Severity::Note || finding.is_waived() {
        "notice".to_owned()
    } else {
        finding.severity.to_string()
    };
    let file = percent_encoded(&from_repository(&finding.file, root).to_string_lossy(), |c| {
        "%\r\n:,".contains(c)
    });
    let message = percent_encoded(&full_message(finding), |c| "%\r\n".contains(c));
    let (line, column) = finding.line_column();
    format!("::{level} file={file},line={line},col={column},title={}::{message}", finding.rule.code)
}

fn sarif(found: &Diagnostics, root: &Path) -> Value {
    let mut rules: Vec<_> = found.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.code);
    rules.dedup();
    let rules: Vec<_> = rules.into_iter().map(sarif_rule).collect();
    let results = found.iter().map(|finding| sarif_result(finding, root));
    let driver =
        json!({ "name": "rocsmith", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn sarif_rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.lines().collect::<Vec<_>>().join("\n") },
    })
}

fn sarif_result(finding: &Diagnostic, root: &Path) -> Value {
    let (line, column) = finding.line_column();
    let is_special = |c: char| !c.is_ascii_alphanumeric() && !"/._-".contains(c);
    let uri = percent_encoded(&from_repository(&finding.file, root).to_string_lossy(), is_special);
    json!({
        "suppressions": if finding.is_waived() { json!([{ "kind": "external" }]) } else { json!([]) },
        "ruleId": finding.rule.code,
        "level": finding.severity,
        "message": { "text": full_message(finding) },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": { "uri": uri },
                "region": { "startLine": line, "startColumn": column },
            },
        }],
    })
}

fn percent_encoded(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let encode = |c: char| {
        if is_special(c) {
            c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
        } else {
            c.to_string()
        }
    };
    text.chars().map(encode).collect()
}
