//! `hipdnn new`: a complete config from a schema, and a first schema where there is none.

mod args;
mod outline;
mod questions;
mod subject;

pub use self::args::Args;

use anyhow::{Result, ensure};
use rocsmith_base::diagnostic::{Diagnostics, Rule};
use rocsmith_base::files::Files;
use rocsmith_hipdnn::draft::{self, Cudnn, Draft, Known, Request};
use rocsmith_hipdnn::{self as hipdnn, Strategy, rules};
use rocsmith_system::Usage;
use serde_json::json;

use self::subject::Subject;
use super::input::{Surroundings, find_tree, locate};
use crate::context::{Context, Format};
use crate::output;
use crate::transaction::diff;

/// The warnings that a draft cannot mend. Its others are about what a person has yet to fill in.
const ON_THE_SCHEMA: [&Rule; 2] = [&rules::NO_CACHE_UID, &rules::NO_CPP_DEFAULT];

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let path = locate(context, &args.subject);
    let mut around = Surroundings::of(context, &path, args.schemas.as_deref())?;
    let tree = find_tree(context, args.tree.as_deref())?;
    let cudnn = args.cudnn.as_deref().map(|path| Cudnn::scan(&around.files, path)).transpose()?;
    let subject = Subject::resolve(&path, args, &mut around, tree.as_deref(), cudnn.as_ref())?;
    let table = subject.table(args.table.as_deref())?;
    let existing = subject.config.as_ref();
    if existing.is_some() && !args.follows.is_empty() {
        let cure = "the op has a config; write `follows` under its `infer_properties`";
        return Err(Usage(format!("`--follows` drafts a shape rule, but {cure}")).into());
    }

    let doubts =
        draft::check_tensor_marks(&subject.schemas, table, existing, &args.skip).into_result()?;
    // These come first, as they explain a tensor that a question or an error misses.
    if context.format != Format::Json {
        output::diagnostics(&doubts);
    }

    let mut ops = around.catalog().ops;
    ops.retain(|op| op.table.name != table.name);
    let known =
        Known { ops: ops.iter().chain(existing).cloned().collect(), tree: tree.map(Files::new) };
    let mut request = Request {
        schemas: &subject.schemas,
        outputs: questions::outputs(&subject, table, args)?,
        strategy: if existing.is_some() { Strategy::Stub } else { questions::strategy(args)? },
        follows: args.follows.clone(),
        flops: args.flops.clone(),
        no_flops: args.no_flops.clone(),
        skip: args.skip.clone(),
        cudnn: cudnn.as_ref(),
        cudnn_op: args.cudnn_op.clone(),
        counterparts: questions::counterparts(args, cudnn.as_ref())?,
        known: &known,
        table,
        existing,
    };
    let mut draft = draft::draft(&request, &around.files, &around.schemas)?;
    if questions::near_matches(&draft, args, &mut request.counterparts)? {
        draft = draft::draft(&request, &around.files, &around.schemas)?;
    }

    let own = existing.map(|op| op.source());
    let text = own.map_or_else(|| Ok(draft.text.clone()), |own| draft::extend(own, &draft.text))?;
    draft.decisions.retain(|decision| {
        own.is_none_or(|own| text != own.text() && !SETTLED.contains(&&*decision.subject))
    });
    let usual = around.configs.clone().unwrap_or_default().join(draft::file_name(table));
    let target = args.output.clone().or(own.map(|own| own.path().to_owned())).unwrap_or(usual);
    let old = around.files.read_optional(&target)?;
    around.files.write(&target, &*text);

    // The result goes through the same checks as any other config.
    let (written, mut found) = (around.files.read(&target)?, Diagnostics::default());
    hipdnn::load(&around.files, &written, &around.schemas, &ops, &mut found);
    found.retain(|finding| finding.is_error() || ON_THE_SCHEMA.contains(&finding.rule));
    draft.warnings.extend(found.into_result()?);
    if old.as_ref().is_some_and(|old| old.text() != text && Some(old) != own) && !args.force {
        for edit in around.files.edits()?.iter() {
            output::status(diff(edit));
        }
        ensure!(
            args.consent.dry_run,
            "{} exists; overwrite it with `--force`, or name another `--output`",
            target.display()
        );
    }

    let is_named = args.output.is_some() && subject.outline.is_none();
    if context.format != Format::Json {
        subject.show_outline();
        explain(&draft, args)?;
    }

    let consent = if is_named { args.consent.given() } else { args.consent };
    let outcome = around.commit(&target, consent, context.format)?;
    if context.format != Format::Json {
        outcome.report(context.format)?;
        if outcome.applied {
            output::status(NEXT);
        }
        return Ok(());
    }
    let mut report = json!(outcome);
    report["config"] = json!(written.path());
    report["names"] = json!(draft.decisions);
    report["reused"] = json!(draft.reused);
    if let Some(outline) = &subject.outline {
        (report["changed"], report["leftOut"]) = (json!(outline.changed), json!(outline.left_out));
    }
    draft.warnings.extend(doubts);
    report["diagnostics"] = json!(draft.warnings);
    Ok(output::json(&report)?)
}

const NEXT: &str = "Next, read the config. `rocsmith workflow` generates its C++, and \
                    `rocsmith hipdnn integrate` adds it to a tree.";

/// The names that an existing config has settled, whatever is added to it.
const SETTLED: [&str; 3] = ["descriptor", "operation", "compute"];

fn explain(draft: &Draft, args: &Args) -> Result<()> {
    output::diagnostics(&draft.warnings);
    if draft.decisions.is_empty() {
        return Ok(());
    }
    let columns = if args.cudnn.is_some() { 3 } else { 2 };
    let row = |decision: &draft::Decision| {
        let near = decision.near.iter().map(|(name, place)| format!("near {name} ({place})"));
        let reasons: Vec<String> = decision.evidence.iter().cloned().chain(near).collect();
        let reason = if reasons.is_empty() { "none".to_owned() } else { reasons.join("\n") };
        [decision.subject.clone(), decision.name.clone(), reason][..columns].to_vec()
    };
    let heading = &["For", "Constant", "In cuDNN"][..columns];
    output::print(output::table(heading, draft.decisions.iter().map(row)))?;
    if args.cudnn.is_none() {
        output::print(
            "Every new name takes _EXT, since there is no `--cudnn PATH` to compare with.",
        )?;
    } else if draft.decisions.iter().any(|decision| !decision.near.is_empty()) {
        output::print("To take a near match, add `--counterpart SUBJECT=CUDNN_CONSTANT`.")?;
    }
    Ok(draft.reused.iter().try_for_each(|line| output::print(format_args!("Reused: {line}.")))?)
}
