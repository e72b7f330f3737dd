//! Rewrites a file to hold new data, leaving the bytes of everything unchanged as they are.

use std::collections::{HashMap, HashSet};

use super::emit::{Layout, inline};
use super::rules::CANNOT_EDIT;
use super::{Entry, Node, Style, Value, parse};
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

/// The text of `source`, whose tree is `old`, edited so that its tree is `new`.
pub fn splice(source: &Source, old: &Node, new: &Node) -> Result<String, Diagnostic> {
    splice_nodes(source, old, new, Nodes::Made)
}

/// Like [`splice`], for a tree that is put together from copies of parsed nodes. A list item
/// continues the one that it is a copy of, and a collection from another file keeps its brackets.
pub fn splice_copies(source: &Source, old: &Node, new: &Node) -> Result<String, Diagnostic> {
    splice_nodes(source, old, new, Nodes::Copied)
}

/// Where the nodes of a new tree come from.
#[derive(Clone, Copy, PartialEq)]
enum Nodes {
    Made,
    Copied,
}

fn splice_nodes(
    source: &Source,
    old: &Node,
    new: &Node,
    nodes: Nodes,
) -> Result<String, Diagnostic> {
    let text = source.text();
    if old == new {
        return Ok(text.to_owned());
    }
    let (step, brackets) = (indentation(source, old), nodes == Nodes::Copied);
    let layout = Layout { step, newline: source.newline(), literals: false, brackets };
    let (span, replacement) =
        Splicer { source, layout, nodes }.within(old, new).unwrap_or_else(|| {
            // A root is replaced whole only from or to nothing, since it may hold comments.
            let is_empty = [old, new].iter().any(|root| children(root).is_empty());
            (old.span, if is_empty { layout.document(new) } else { String::new() })
        });
    let edited =
        Source::new(source.path(), [&text[..span.start], &replacement, &text[span.end..]].concat());
    // A copy that is left as it was may repeat a key, as it did before.
    let allows_repeats = nodes == Nodes::Copied;
    match parse(&edited) {
        Ok(read) if read.root == *new && (allows_repeats || read.duplicates.is_empty()) => {
            Ok(edited.text().to_owned())
        }
        _ => Err(CANNOT_EDIT
            .in_file(
                source.path(),
                "this change cannot be made without disturbing other parts of the file",
            )
            .with_help(
                "write out the anchors and aliases that it touches, or make the change by hand",
            )),
    }
}

fn indentation(source: &Source, root: &Node) -> usize {
    let column = |node: &Node| node.span.start - source.line_start(node.span.start);
    let step = |entry: &Entry| {
        let inner = entry.value.entries().first().filter(|_| entry.value.style == Style::Block)?;
        column(&inner.key).checked_sub(column(&entry.key))
    };
    root.entries().iter().find_map(step).filter(|step| (1..=8).contains(step)).unwrap_or(2)
}

struct Splicer<'a> {
    source: &'a Source,
    layout: Layout,
    nodes: Nodes,
}

/// A list item or a mapping entry.
#[derive(Clone, Copy)]
struct Child<'a> {
    key: Option<&'a Node>,
    value: &'a Node,
}

fn children(node: &Node) -> Vec<Child<'_>> {
    let items = node.items().iter().map(|value| Child { key: None, value });
    items
        .chain(
            node.entries().iter().map(|entry| Child { key: Some(&entry.key), value: &entry.value }),
        )
        .collect()
}

impl Splicer<'_> {
    fn text(&self, start: usize, end: usize) -> &str {
        &self.source.text()[start..end]
    }

    /// An edit inside a collection, or `None` if it has to be replaced whole.
    fn within(&self, old: &Node, new: &Node) -> Option<(Span, String)> {
        let (before, after) = (children(old), children(new));
        let same_kind = std::mem::discriminant(&old.value) == std::mem::discriminant(&new.value);
        if !same_kind || before.is_empty() || after.is_empty() || !is_written_out(old, &before) {
            return None;
        }
        let origins = origins(&before, &after, self.nodes);
        if old.style == Style::Flow {
            self.flow(&before, &after, &origins)
        } else {
            self.block(old, &before, &after, &origins)
        }
    }

    fn block(
        &self,
        old: &Node,
        before: &[Child],
        after: &[Child],
        origins: &[Option<usize>],
    ) -> Option<(Span, String)> {
        let newline = self.layout.newline;
        let starts = self.starts(old, before)?;
        let column = starts[0] - self.source.line_start(starts[0]);
        let line_end = |index: usize| self.source.line_end(before[index].value.span.end);
        let content_end =
            |index: usize| self.text(0, line_end(index)).trim_end_matches(['\r', '\n']).len();
        // The comments and blank lines above a child travel with it.
        let above = |index: usize| {
            if index == 0 {
                ""
            } else {
                self.text(line_end(index - 1), self.source.line_start(starts[index]))
            }
        };
        let kept: HashSet<usize> = origins.iter().flatten().copied().collect();
        let orphans = |from: usize| {
            let removed = (from..before.len()).take_while(|index| !kept.contains(index));
            removed.map(above).filter(|lines| !lines.trim().is_empty()).collect::<String>()
        };

        let mut lines = orphans(0);
        for (child, &origin) in after.iter().zip(origins) {
            let Some(index) = origin else {
                lines += &format!("{:column$}{}{newline}", "", self.fresh(*child, column));
                continue;
            };
            let rest_of_line =
                |end: usize| self.text(end.min(content_end(index)), content_end(index));
            let (body, end) = self.kept(before[index], *child, starts[index], column);
            let ending = self.text(content_end(index), line_end(index));
            let ending = if ending.is_empty() { newline } else { ending };
            lines += &format!(
                "{}{:column$}{body}{}{ending}{}",
                above(index),
                "",
                rest_of_line(end),
                orphans(index + 1)
            );
        }
        let lines = lines.trim_start_matches([' ', '\r', '\n']).trim_end_matches(['\r', '\n']);
        Some((Span::new(starts[0], content_end(before.len() - 1)), lines.to_owned()))
    }

    /// Where each child's key or dash is, if each has a line of its own.
    fn starts(&self, old: &Node, before: &[Child]) -> Option<Vec<usize>> {
        let mut from = old.span.start;
        let mut starts = Vec::new();
        for child in before {
            let mut line = from;
            starts.push(match child.key {
                Some(key) => Some(key.span.start).filter(|&start| start >= from)?,
                None => loop {
                    let rest = self.text(line, self.source.line_end(line));
                    if rest.trim_start().starts_with('-') {
                        break line + rest.len() - rest.trim_start().len();
                    }
                    line = Some(line + rest.len())
                        .filter(|&next| next > line && next <= child.value.span.start)?;
                },
            });
            from = self.source.line_end(child.value.span.end);
        }
        Some(starts)
    }

    fn fresh(&self, child: Child, column: usize) -> String {
        match child.key {
            Some(key) => inline(key, false) + &self.layout.after_key(child.value, column),
            None => self.layout.item(child.value, column),
        }
    }

    /// The new text of a child that stays, and the offset up to which that text stands in.
    fn kept(&self, old: Child, new: Child, start: usize, column: usize) -> (String, usize) {
        let key_end = old.key.map_or(start, |key| key.span.end);
        let key = match new.key {
            Some(key) if old.key != new.key => inline(key, false),
            _ => self.text(start, key_end).to_owned(),
        };
        let span = old.value.span;
        let is_scalar = |node: &Node| matches!(node.value, Value::Scalar(_));
        let edit = if old.value == new.value {
            Some((Span::new(span.end, span.end), String::new()))
        } else if is_scalar(old.value) && is_scalar(new.value) && span.start < span.end {
            Some((span, inline(new.value, false)))
        } else {
            self.within(old.value, new.value)
        };
        match edit {
            Some((span, replacement)) => {
                (key + self.text(key_end, span.start) + &replacement, span.end)
            }
            None if new.key.is_some() => {
                (key + &self.layout.after_key(new.value, column), span.end)
            }
            None => (self.layout.item(new.value, column), span.end),
        }
    }

    fn flow(
        &self,
        before: &[Child],
        after: &[Child],
        origins: &[Option<usize>],
    ) -> Option<(Span, String)> {
        let span = |child: Child| child.key.unwrap_or(child.value).span.to(child.value.span);
        let separator = |index: usize| match index {
            0 => ", ",
            _ => self.text(span(before[index - 1]).end, span(before[index]).start),
        };
        let mut text = String::new();
        for (position, (new, &origin)) in after.iter().zip(origins).enumerate() {
            text += if position == 0 { "" } else { separator(origin.unwrap_or(0)) };
            let old = origin
                .map(|index| before[index])
                .filter(|old| old.key == new.key && !old.value.span.range().is_empty());
            let Some(old) = old else {
                text.extend(new.key.map(|key| inline(key, true) + ": "));
                text += &inline(new.value, true);
                continue;
            };
            let unchanged = (old.value == new.value)
                .then(|| (Span::new(span(old).end, span(old).end), String::new()));
            let edit = unchanged.or_else(|| self.within(old.value, new.value));
            let (inner, replacement) =
                edit.unwrap_or_else(|| (old.value.span, inline(new.value, true)));
            text += &[
                self.text(span(old).start, inner.start),
                &replacement,
                self.text(inner.end, span(old).end),
            ]
            .concat();
        }
        Some((span(*before.first()?).to(span(*before.last()?)), text))
    }
}

/// False for an alias or a merge, whose children are written somewhere else.
fn is_written_out(parent: &Node, children: &[Child]) -> bool {
    let mut from = parent.span.start;
    children.iter().all(|child| {
        let in_order = from <= child.key.unwrap_or(child.value).span.start;
        from = child.value.span.end;
        in_order && from <= parent.span.end
    })
}

/// For each new child, the old child that it continues.
fn origins(before: &[Child], after: &[Child], nodes: Nodes) -> Vec<Option<usize>> {
    fn id(node: &Node) -> Option<&Node> {
        node.get("id").or_else(|| node.entries().first()?.value.get("id"))
    }
    // Children that have the same mark are paired, by the first kind of mark that pairs them.
    let marks: [fn(Child, usize) -> Option<String>; 4] = [
        |child, _| Some(child.key?.text()?.to_owned()),
        // An unchanged list item, or a renamed key.
        |child, _| Some(inline(child.value, true)),
        |child, _| id(child.value).filter(|_| child.key.is_none()).map(|id| inline(id, true)),
        |child, position| child.key.is_none().then(|| position.to_string()),
    ];
    let mut origins = vec![None; after.len()];
    let mut is_taken = vec![false; before.len()];
    let place: fn(Child, usize) -> Option<String> = |child, _| {
        let span = child.value.span;
        (child.key.is_none() && span.start < span.end).then(|| format!("{span:?}"))
    };
    let by_place = (nodes == Nodes::Copied).then_some(place);
    for mark in by_place.into_iter().chain(marks) {
        let mut free: HashMap<String, Vec<usize>> = HashMap::new();
        for index in (0..before.len()).rev().filter(|&index| !is_taken[index]) {
            if let Some(mark) = mark(before[index], index) {
                free.entry(mark).or_default().push(index);
            }
        }
        for (position, origin) in origins.iter_mut().enumerate() {
            if origin.is_none()
                && let Some(mark) = mark(after[position], position)
                && let Some(index) = free.get_mut(&mark).and_then(Vec::pop)
            {
                *origin = Some(index);
                is_taken[index] = true;
            }
        }
    }
    origins
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::yaml::emit;

    fn root(text: &str) -> Node {
        parse(&Source::new("a.yaml", text)).unwrap().root
    }

    fn spliced(text: &str, wanted: &str) -> String {
        splice(&Source::new("a.yaml", text), &root(text), &root(wanted)).unwrap()
    }

    #[test]
    fn comments_and_layout_survive() {
        let text =
            "# top\nm:\n    a: 1 # one\n\n    # about b\n    b: {x: 1,  y: 2}\n    c: 'q'\n# end";
        let cases = [
            ("m: {a: 5, b: {x: 1, y: 2}, c: q}", text.replace("a: 1", "a: 5")),
            ("m: {a: 1, b: {x: 1, y: 'a, b'}, c: q}", text.replace("y: 2", "y: 'a, b'")),
            ("m: {a: 1, c: q}", text.replace("    b: {x: 1,  y: 2}\n", "")),
            ("m: {a: 1, z: {x: 1, y: 2}, c: q}", text.replace("b: {", "z: {")),
            (
                "m: {a: 1, b: {x: 1, y: 2}, c: q, d: {e: 1}}",
                text.replace("# end", "    d:\n        e: 1\n# end"),
            ),
            (
                "m: {c: q, a: 1, b: {x: 1, y: 2}}",
                text.replace("    c: 'q'\n", "").replace("m:\n", "m:\n    c: 'q'\n"),
            ),
        ];
        for (wanted, expected) in cases {
            assert_eq!(spliced(text, wanted), expected);
            let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
            assert_eq!(spliced(&windows(text), wanted), windows(&expected));
        }
    }

    #[test]
    fn list_items_are_followed_by_id() {
        let text = "l:\n- t: {id: 1, v: a}\n# two\n- t:\n    id: 2 # keep\n    v: b\n";
        assert_eq!(
            spliced(text, "l: [t: {id: 2, v: c}]"),
            "l:\n# two\n- t:\n    id: 2 # keep\n    v: c\n"
        );
    }

    #[test]
    fn an_edit_that_would_leak_through_an_alias_is_refused() {
        let text = "a: &x {v: 1}\nb: *x\n";
        let refused =
            splice(&Source::new("a.yaml", text), &root(text), &root("{a: {v: 2}, b: {v: 1}}"));
        assert_eq!(refused.unwrap_err().rule, &CANNOT_EDIT);
        assert_eq!(spliced(text, "{a: {v: 1}, b: {v: 2}}"), "a: &x {v: 1}\nb:\n  v: 2\n");
    }

    fn tree() -> impl Strategy<Value = Node> {
        let leaf = prop_oneof![
            "[-ab1:#'\" \n→\\[,]{0,5}".prop_map(Node::string),
            (0..3).prop_map(Node::plain),
            Just(Node::null())
        ];
        let map = |inner| {
            proptest::collection::btree_map("[a-d]", inner, 0..4)
                .prop_map(|map| map.into_iter().collect::<Vec<_>>())
                .prop_shuffle()
                .prop_map(Node::map)
        };
        map(leaf
            .prop_recursive(3, 16, 3, move |inner| {
                prop_oneof![
                    proptest::collection::vec(inner.clone(), 0..3).prop_map(Node::list),
                    map(inner)
                ]
            })
            .boxed())
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(1000))]

        #[test]
        fn any_tree_splices_into_any_other(old in tree(), new in tree(), flow: bool) {
            let text = if flow { inline(&old, false) } else { emit(&old) };
            prop_assert_eq!(&root(&text), &old);
            let edited = splice(&Source::new("a.yaml", &text), &root(&text), &new);
            prop_assert!(edited.is_ok(), "{text}\nto\n{}", emit(&new));
        }
    }
}
