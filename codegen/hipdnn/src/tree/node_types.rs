//! The tree's test that walks every node type, and states their number and their exceptions.

use std::ops::Range;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::Files;
use rocsmith_base::lex::integer;
use rocsmith_base::source::Span;

use super::outcome::{Splice, at};
use super::scan::Code;
use super::sites::{GRAPH_SCHEMA, WORK_MODEL_TESTS};
use super::splice::spliced;
use crate::model::Op;

const TEST: &str = "EveryNodeTypePublishesItsOperands";

/// Brings the test up to date, where the tree has it. Gives what could not be done as steps.
pub(super) fn update(files: &mut Files, op: &Op) -> Result<Vec<String>, Diagnostic> {
    let Some(source) = files.read_optional(WORK_MODEL_TESTS)? else { return Ok(Vec::new()) };
    let code = Code::new(&source);
    let Some(test) = code.test(TEST) else { return Ok(Vec::new()) };
    let schema = files.read(GRAPH_SCHEMA)?;
    let schema = Code::new(&schema);
    let types = schema.body("union", "NodeAttributes").map(|body| schema.elements(body).len());

    // The test leaves every list and optional out, so only the required tensors count.
    let required = || op.tensors.iter().filter(|tensor| tensor.required);
    let has_no_operands = required().next().is_none();
    // The tree's scripts go by the schema, whatever the config says.
    let is_routed = op.table.live_fields().any(|field| {
        field.attributes.has("work_data_dependent")
            && required().any(|tensor| tensor.fbs_field == field.name)
    });
    let table = &op.table.name;
    let routed = condition(&code, test.clone(), "routed=", "", ";");
    let bare =
        condition(&code, test.clone(), "if(", "type==NodeAttributes::CustomOpAttributes", ")");
    let edits = [
        (
            types.and_then(|types| count(&code, test, types)),
            format!("count {table} among the node types"),
        ),
        (
            exception(&code, routed, table, is_routed),
            format!(
                "expect the work of {table} {} depend on its data",
                if is_routed { "to" } else { "not to" }
            ),
        ),
        (
            exception(&code, bare, table, has_no_operands),
            format!("expect {} operands of {table}", if has_no_operands { "no" } else { "some" }),
        ),
    ];
    let (mut splices, mut steps) = (Vec::new(), Vec::new());
    for (edit, purpose) in edits {
        match edit {
            Some(edit) => splices.extend(edit),
            None => steps.push(format!("Make {TEST} in {WORK_MODEL_TESTS} {purpose}.")),
        }
    }
    files.write(WORK_MODEL_TESTS, spliced(&source, splices));
    Ok(steps)
}

fn count(code: &Code<'_>, test: Range<usize>, types: usize) -> Option<Vec<Splice>> {
    let literal = code.tokens.get(code.find(test, "EXPECT_EQ(visited,").next()?.end)?;
    let digits = literal.text.trim_end_matches(['u', 'U', 'l', 'L']);
    // A test that works the number out needs nothing.
    let splice = integer(digits)
        .map(|_| (literal.span, format!("{types}{}", &literal.text[digits.len()..])));
    Some(splice.into_iter().collect())
}

/// The condition between `before` and `after` whose code starts with `start`.
fn condition(
    code: &Code<'_>,
    test: Range<usize>,
    before: &str,
    start: &str,
    after: &str,
) -> Option<Range<usize>> {
    let opening = code.find(test.clone(), &format!("{before}{start}")).next()?;
    let first = code.find(opening, before).next()?.end;
    let end = code.top_level(first..test.end).find(|&at| code.text(at) == after)?;
    Some(first..end)
}

/// Makes the condition name the table if it is an exception, and otherwise not. `None` leaves
/// that to a person.
fn exception(
    code: &Code<'_>,
    condition: Option<Range<usize>>,
    table: &str,
    is_exception: bool,
) -> Option<Vec<Splice>> {
    let is_named = condition.clone().is_some_and(|condition| code.has(condition, table));
    if is_named == is_exception {
        return Some(Vec::new());
    }
    let condition = condition?;
    if is_named {
        return without_term(code, condition, table).map(|splice| vec![splice]);
    }
    let term = format!("\n{}    || type == NodeAttributes::{table}", code.indent(condition.start));
    Some(vec![at(code.tokens[condition.end - 1].span.end, term)])
}

/// Takes the table out of a chain of `||`.
fn without_term(code: &Code<'_>, condition: Range<usize>, table: &str) -> Option<Splice> {
    let term = code.find(condition.clone(), &format!("type==NodeAttributes::{table}")).next()?;
    let (is_first, is_last) = (term.start == condition.start, term.end == condition.end);
    if !is_first && code.text(term.start - 1) != "||" || !is_last && code.text(term.end) != "||" {
        return None;
    }
    if is_first && is_last {
        return Some((code.span(term), "false".to_owned()));
    }
    // The white space that joins the term to its neighbour goes with it, and a comment stays.
    let text = code.source.text();
    let gap_after = |index: usize| code.tokens[index].span.end..code.tokens[index + 1].span.start;
    let blank_after = |index: usize| {
        let gap = &text[gap_after(index)];
        if gap.trim().is_empty() { gap.len() } else { 0 }
    };
    let span = if is_first {
        let span = code.span(term.start..term.end + 1);
        Span::new(span.start, span.end + blank_after(term.end))
    } else {
        let span = code.span(term.start - 1..term.end);
        Span::new(span.start - blank_after(term.start - 2), span.end)
    };
    Some((span, String::new()))
}
