//! `explain`: what a diagnostic's code means.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::diagnostic::Rule;
use rocsmith_project::check::all_rules;
use rocsmith_system::Usage;
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;

/// Explain a diagnostic's code, or list all codes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith explain R011")]
pub struct Args {
    /// Such as M016
    code: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let mut rules = all_rules();
    if let Some(code) = &args.code {
        rules.retain(|rule| rule.code.eq_ignore_ascii_case(code));
        if rules.is_empty() {
            return Err(Usage(format!(
                "no diagnostic has the code `{code}`; `rocsmith explain` lists them"
            ))
            .into());
        }
    }
    let explanation = |rule: &Rule| rule.lines().collect::<Vec<_>>().join("\n");
    match (format, &rules[..]) {
        (Format::Json, _) => {
            let record = |rule: &&Rule| json!({ "code": rule.code, "severity": rule.severity, "explanation": explanation(rule) });
            output::json(&json!({ "rules": rules.iter().map(record).collect::<Vec<_>>() }))?;
        }
        (_, [rule]) => {
            output::print(format_args!("{} ({}): {}", rule.code, rule.severity, explanation(rule)))?
        }
        _ => {
            let rows = rules
                .iter()
                .map(|rule| vec![rule.code.to_owned(), rule.severity.to_string(), rule.summary()]);
            output::print(output::table(["Code", "Severity", "Meaning"], rows))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
