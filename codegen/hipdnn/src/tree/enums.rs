//! Enumerators, numbered from what the tree has.

use std::ops::Range;

use rocsmith_base::lex::integer;
use rocsmith_base::source::Place;

use super::outcome::{Outcome, Splice, at};
use super::scan::Code;
use super::sites::{Entry, Numbering};
use crate::rules::DIFFERING_ENTRY;

/// Where the attribute names that are not an op's begin.
const EXTENSIONS: i128 = 60_000;
const BLOCK: i128 = 100;

/// An enumerator that a tree has.
pub struct Enumerator<'a> {
    pub name: &'a str,
    pub value: i128,
    pub(super) range: Range<usize>,
}

/// The error is an enumerator whose value is neither a number nor an earlier name.
pub(crate) fn enumerators<'a>(
    code: &Code<'a>,
    body: Range<usize>,
) -> Result<Vec<Enumerator<'a>>, Place> {
    let mut all: Vec<Enumerator> = Vec::new();
    for range in code.elements(body) {
        let value = match range.clone().find(|&at| code.text(at) == "=") {
            None => Some(all.last().map_or(0, |last| last.value + 1)),
            Some(sign) => {
                let written = code.squeezed(sign + 1..range.end).replace('\'', "");
                let earlier =
                    all.iter().find(|other| other.name == written).map(|other| other.value);
                earlier.or(integer(written.trim_end_matches(['u', 'U', 'l', 'L'])))
            }
        };
        let value = value.ok_or_else(|| code.source.at(code.span(range.clone())))?;
        all.push(Enumerator { name: code.text(range.start), value, range });
    }
    Ok(all)
}

/// Those of the op's `entries` that the enum has already mark its block.
pub fn add(
    code: &Code<'_>,
    name: &str,
    numbering: &Numbering,
    entry: &Entry,
    entries: &[Entry],
) -> Option<Outcome> {
    let body = code.body("enum", name)?;
    let refuse = |place, message: &str, help| {
        Some(Outcome::Refuse(DIFFERING_ENTRY.at(place, message).with_help(help)))
    };
    let all = match enumerators(code, body.clone()) {
        Ok(all) => all,
        Err(place) => {
            return refuse(place, "cannot tell this enumerator's number", "write it as a number");
        }
    };
    if let Some(ours) = all.iter().find(|enumerator| enumerator.name == entry.key) {
        let is_alias = |other: &Enumerator| code.has(other.range.clone(), ours.name);
        let Some(rival) = all.iter().find(|other| other.value == ours.value && !is_alias(other))
        else {
            return Some(Outcome::Add(Vec::new()));
        };
        let message = format!("`{}` has the same number as `{}`", ours.name, rival.name);
        let place = code.source.at(code.span(ours.range.clone()));
        return refuse(
            place,
            &message,
            "remove the one that is not released yet, and run this again",
        );
    }
    let known =
        entries.iter().find_map(|entry| all.iter().find(|enumerator| enumerator.name == entry.key));
    let block = known.map(|enumerator| enumerator.value / BLOCK * BLOCK);
    let limit = match numbering {
        Numbering::Next => i128::MAX,
        Numbering::Below(limit) => *limit,
        Numbering::Block(_) => block.map_or(EXTENSIONS, |start| start + BLOCK),
    };
    let eligible = || all.iter().filter(|enumerator| enumerator.value < limit);
    let (highest, last) =
        (eligible().map(|enumerator| enumerator.value).max()?, eligible().next_back()?);
    let title = match numbering {
        Numbering::Block(title) if block.is_none() => Some(title),
        _ => None,
    };
    let value = if title.is_some() { (highest / BLOCK + 1) * BLOCK } else { highest + 1 };
    if value >= limit {
        let place = code.source.at(code.span(last.range.clone()));
        return refuse(
            place,
            "the range after this has no free number",
            "add the enumerator by hand",
        );
    }

    let (indent, has_comma) = (code.indent(last.range.start), code.text(last.range.end) == ",");
    let line = format!("{indent}{} = {value}{}", entry.key, if has_comma { "," } else { "" });
    let has_comment_above =
        code.above(last.range.start) < code.source.line_start(code.span(last.range.clone()).start);
    let text = match &*entry.text {
        "" => format!("{line}\n"),
        brief if has_comment_above || title.is_some() => {
            format!("\n{indent}/** @brief {brief} */\n{line}\n")
        }
        brief => format!("{line} ///< {brief}\n"),
    };
    let end = last.range.end - usize::from(!has_comma);
    let offset = code.below(end, code.tokens[body.end].conditions);
    let mut splices = match title {
        Some(title) => new_block(code, end, offset, title, value, &text),
        None => vec![at(offset, text)],
    };
    if !has_comma {
        splices.insert(0, at(code.tokens[end].span.end, ","));
    }
    Some(Outcome::Add(splices))
}

/// A Doxygen group after the one that ends at the token `end`, and its line in the list of ranges.
fn new_block(
    code: &Code<'_>,
    end: usize,
    offset: usize,
    title: &str,
    start: i128,
    text: &str,
) -> Vec<Splice> {
    let (source, range) = (code.source, format!("{start}-{}", start + BLOCK - 1));
    let gap = offset..code.tokens[end + 1].span.start;
    let closing = code
        .comments
        .iter()
        .find(|comment| gap.contains(&comment.span.start) && comment.text.contains("@}"));
    let offset = closing.map_or(offset, |comment| source.line_end(comment.span.end));
    let group = format!(
        "\n    /**\n     * @name {title} ({range})\n     * @{{\n     */\n{text}\n    /** @}} */\n"
    );
    let mut splices = vec![at(offset, group)];

    let extensions = format!("{EXTENSIONS}-");
    let listed = code
        .comments
        .iter()
        .find_map(|comment| Some(comment.span.start + comment.text.find(&extensions)?));
    if let Some(listed) = listed.filter(|&listed| listed < code.tokens[0].span.start) {
        let line = source.line_start(listed);
        splices.push(at(line, format!("{}{range}: {title}\n", &source.text()[line..listed])));
    }
    splices
}
