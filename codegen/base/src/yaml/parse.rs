//! Builds the tree from libyaml's events, within limits on depth and alias expansion.

use std::collections::HashMap;
use std::io::{BufReader, Read as _};
use std::panic::{AssertUnwindSafe, catch_unwind};

use libyaml_safer::{Encoding, Event, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};

use super::rules::{DUPLICATE_KEY, SYNTAX};
use super::scan::scan;
use super::{Entry, Map, Node, Style, Value};
use crate::damage::cause_of;
use crate::diagnostic::Diagnostic;
use crate::limits::TOO_LARGE;
use crate::source::{Source, Span};

pub(super) const MAX_DEPTH: usize = 64;
/// What anchors and aliases may add to a file, counted as the memory of the copies.
const MAX_ALIAS_BYTES: usize = 16 << 20;

/// Drops from a mapping the entries that a reader will not need.
pub type Prune = fn(&mut Vec<Entry>);

/// A parsed file.
#[derive(Debug)]
pub struct Document {
    pub root: Node,
    /// One error per repeated key. The tree holds the last value at the first key's position.
    pub duplicates: Vec<Diagnostic>,
}

/// Parses a file of one document. An empty file is null.
pub fn parse(source: &Source) -> Result<Document, Diagnostic> {
    parse_pruned(source, |_| {})
}

/// Like [`parse`], but `prune` sees each mapping as it ends, and can drop the entries that a
/// reader will not need. The tree of a large file then never exists whole.
pub fn parse_pruned(source: &Source, prune: Prune) -> Result<Document, Diagnostic> {
    require_allowed_characters(source)?;
    match scan(source, prune) {
        Some(root) => Ok(Document { root, duplicates: Vec::new() }),
        None => parse_events(source, prune),
    }
}

/// Reads any YAML, and says what is wrong with the rest.
pub(super) fn parse_events(source: &Source, prune: Prune) -> Result<Document, Diagnostic> {
    let mut documents = documents(source, prune)?.into_iter();
    let first = documents.next();
    if let Some(second) = documents.find(|document| !document.root.is_null()) {
        let start = second.root.span.start;
        let found = SYNTAX
            .at(source.at(start..source.line_end(start)), "the file holds a second YAML document");
        return Err(found.with_help(
            "remove the `---` above this line, or move what follows to a file of its own",
        ));
    }
    Ok(first.unwrap_or_else(|| {
        let span = Span::new(source.body_start(), source.body_start());
        Document {
            root: Node {
                value: Value::Scalar(String::new()),
                span,
                style: Style::Plain,
                is_anchored: false,
            },
            duplicates: Vec::new(),
        }
    }))
}

fn require_allowed_characters(source: &Source) -> Result<(), Diagnostic> {
    if let Some((at, character)) = first_forbidden(source.body()) {
        let at = source.body_start() + at;
        let found = SYNTAX.at(
            source.at(at..at),
            format!("YAML does not allow the character U+{:04X}", character as u32),
        );
        return Err(found.with_help("remove it; if the file is not text, it is the wrong file"));
    }
    Ok(())
}

fn documents(source: &Source, prune: Prune) -> Result<Vec<Document>, Diagnostic> {
    // libyaml-safer panics on a tag that a comma follows directly. With a space between the two,
    // such a tag is found and refused.
    if let Some(spaced) = with_tags_apart(source.text()) {
        read_documents(&Source::new(source.path(), spaced), prune)?;
    }
    read_documents(source, prune)
}

/// The text with a space before each comma that ends what may be a tag, if there is any.
fn with_tags_apart(text: &str) -> Option<String> {
    let (mut spaced, mut copied, mut scanned) = (String::new(), 0, 0);
    while let Some(start) = text[scanned..].find('!').map(|at| scanned + at) {
        scanned = text[start..].find([',', ' ', '\n']).map_or(text.len(), |at| start + at);
        let is_verbatim = text[start..scanned].contains("!<");
        if is_verbatim && let Some(end) = text[start..].find(['>', ' ', '\n']) {
            scanned = scanned.max(start + end + 1);
        }
        if text[scanned..].starts_with(',') {
            spaced.extend([&text[copied..scanned], " "]);
            copied = scanned;
        }
    }
    (copied > 0).then(|| spaced + &text[copied..])
}

fn read_documents(source: &Source, prune: Prune) -> Result<Vec<Document>, Diagnostic> {
    // libyaml-safer panics on some tokens that end the input, so the input always ends a line.
    let line_end: &[u8] = if source.text().ends_with('\n') { b"" } else { b"\n" };
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    // The parser decodes all that its input offers at once, at four bytes a character.
    parser.set_input(BufReader::new(source.body().as_bytes().chain(line_end)));
    let mut builder = Builder {
        source,
        events: &mut parser,
        prune,
        anchors: HashMap::new(),
        alias_bytes: 0,
        duplicates: Vec::new(),
    };
    catch_unwind(AssertUnwindSafe(|| builder.documents())).unwrap_or_else(|_| {
        Err(SYNTAX
            .in_file(source.path(), "the YAML parser cannot read this file")
            .with_help("check its tags and `%` directives"))
    })
}

fn first_forbidden(text: &str) -> Option<(usize, char)> {
    // Nearly every file is plain ASCII, which a loop with no early exit confirms far faster.
    let is_plain = text
        .bytes()
        .fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~' | b'\n' | b'\r'));
    if is_plain {
        None
    } else {
        text.char_indices().find(|&(_, character)| is_forbidden(character))
    }
}

fn is_forbidden(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

struct Builder<'a> {
    source: &'a Source,
    events: &'a mut dyn Iterator<Item = libyaml_safer::Result<Event>>,
    prune: Prune,
    anchors: HashMap<String, Node>,
    alias_bytes: usize,
    duplicates: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn documents(&mut self) -> Result<Vec<Document>, Diagnostic> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                (EventData::StreamEnd, _) => return Ok(documents),
                (EventData::DocumentStart { .. }, _) => {
                    let (event, span) = self.next()?;
                    let root = self.node(event, span, 0)?;
                    documents
                        .push(Document { root, duplicates: std::mem::take(&mut self.duplicates) });
                }
                _ => {}
            }
        }
    }

    fn offset(&self, mark: libyaml_safer::Mark) -> usize {
        self.source.text().floor_char_boundary(self.source.body_start() + mark.index as usize)
    }

    fn next(&mut self) -> Result<(EventData, Span), Diagnostic> {
        match self.events.next() {
            Some(Ok(event)) => Ok((
                event.data,
                Span::new(self.offset(event.start_mark), self.offset(event.end_mark)),
            )),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Ok((EventData::StreamEnd, Span::default())),
        }
    }

    fn node(&mut self, event: EventData, mut span: Span, depth: usize) -> Result<Node, Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(self.too_deep(span));
        }
        let tag = self.tag_of(&event, span)?;
        let (anchor, value, style) = match event {
            EventData::Alias { anchor } => return self.alias(&anchor, span, depth),
            EventData::Scalar { anchor, mut value, style, .. } => {
                let style = match style {
                    ScalarStyle::Literal | ScalarStyle::Folded => Style::Block,
                    ScalarStyle::Plain if tag != Some("str") => Style::Plain,
                    _ if matches!(tag, Some("int" | "float" | "bool" | "null")) => Style::Plain,
                    _ => Style::Quoted,
                };
                if style == Style::Block {
                    let text = self.source.text();
                    if span.end == text.len()
                        && !text.trim_end_matches(' ').ends_with('\n')
                        && value.ends_with('\n')
                    {
                        value.pop();
                    }
                    span.end = span.start + text[span.range()].trim_end().len();
                }
                (anchor, Value::Scalar(value), style)
            }
            EventData::SequenceStart { anchor, style, .. } => {
                let style = if style == SequenceStyle::Flow { Style::Flow } else { Style::Block };
                (anchor, Value::List(self.children(&mut span, style, depth)?), style)
            }
            EventData::MappingStart { anchor, style, .. } => {
                let style = if style == MappingStyle::Flow { Style::Flow } else { Style::Block };
                let children = self.children(&mut span, style, depth)?;
                let mut entries = self.entries(children)?;
                (self.prune)(entries.entries_mut());
                (anchor, Value::Map(entries), style)
            }
            _ => return Err(SYNTAX.at(self.source.at(span), "expected a value")),
        };
        let node = Node { value, span, style, is_anchored: anchor.is_some() };
        if let Some(anchor) = anchor {
            self.charge(weight(&node), span)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// The name of a value's tag, which must be one of YAML's own, as for PyYAML's `safe_load`.
    fn tag_of(&self, event: &EventData, span: Span) -> Result<Option<&'static str>, Diagnostic> {
        const KNOWN: [&str; 7] = ["str", "int", "float", "bool", "null", "seq", "map"];
        let (EventData::Scalar { tag: Some(tag), .. }
        | EventData::SequenceStart { tag: Some(tag), .. }
        | EventData::MappingStart { tag: Some(tag), .. }) = event
        else {
            return Ok(None);
        };
        let known =
            KNOWN.into_iter().find(|&known| tag.strip_prefix("tag:yaml.org,2002:") == Some(known));
        let is_bare = matches!(event, EventData::Scalar { value, style: ScalarStyle::Plain, .. } if value.is_empty())
            && self.source.text()[span.end..].trim_start().starts_with(',');
        if known.is_some() && !is_bare {
            return Ok(known);
        }
        let message = if is_bare { "this tag has no value" } else { "this tag means nothing here" };
        let help = "remove it, or put text that starts with `!` in quotes";
        Err(SYNTAX.at(self.source.first_line_of(span), message).with_help(help))
    }

    /// Reads to the end of a collection, and stretches `span` over it.
    fn children(
        &mut self,
        span: &mut Span,
        style: Style,
        depth: usize,
    ) -> Result<Vec<Node>, Diagnostic> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (EventData::SequenceEnd | EventData::MappingEnd, end) => {
                    // `[a: 1]` holds a mapping with no bracket of its own.
                    let bracketed = style == Style::Flow && end.start < end.end;
                    span.end = if bracketed {
                        end.end
                    } else {
                        children.last().map_or(span.end, |last: &Node| last.span.end)
                    };
                    children.shrink_to_fit();
                    return Ok(children);
                }
                (event, span) => children.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn entries(&mut self, children: Vec<Node>) -> Result<Map, Diagnostic> {
        let mut entries = Map::from(Vec::with_capacity(children.len() / 2));
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let Some(name) = key.text() else {
                let found = SYNTAX.at(
                    self.source.at(key.span),
                    format!("a key must be text, not {}", key.describe()),
                );
                return Err(found.with_help("put it in quotes"));
            };
            if name == "<<" && key.style == Style::Plain {
                let maps = value.as_list().unwrap_or(std::slice::from_ref(&value));
                if let Some(other) = maps.iter().find(|map| map.as_map().is_none()) {
                    let message = format!("`<<` merges mappings, not {}", other.describe());
                    return Err(SYNTAX
                        .at(self.source.first_line_of(other.span), message)
                        .with_help("write `<<: *anchor`"));
                }
                merged.extend(maps.iter().flat_map(Node::entries).cloned());
            } else if let Some(first) = entries.position(name) {
                self.duplicates.push(
                    DUPLICATE_KEY
                        .at(self.source.at(key.span), format!("duplicate key `{name}`"))
                        .with_related(self.source.at(entries[first].key.span), "first given here")
                        .with_help("remove or rename one of them"),
                );
                entries.entry_mut(first).value = value;
            } else {
                entries.push(Entry { key, value });
            }
        }
        if merged.is_empty() {
            return Ok(entries);
        }
        // As in PyYAML, merged keys come first, and a mapping's own values win.
        let mut all = Map::default();
        let inherited = merged.len();
        for (position, entry) in
            merged.into_iter().chain(entries.entries_mut().drain(..)).enumerate()
        {
            match all.position(entry.name()) {
                Some(known) if position >= inherited => *all.entry_mut(known) = entry,
                Some(_) => {}
                None => all.push(entry),
            }
        }
        Ok(all)
    }

    fn alias(&mut self, anchor: &str, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let Some(node) = self.anchors.get(anchor).cloned() else {
            let found = SYNTAX
                .at(self.source.at(span), format!("no anchor `&{anchor}` comes before this alias"));
            return Err(
                found.with_help("define the anchor, or put text that starts with `*` in quotes")
            );
        };
        if depth + height(&node) > MAX_DEPTH {
            return Err(self.too_deep(span));
        }
        self.charge(weight(&node), span)?;
        Ok(Node { span, is_anchored: false, ..node })
    }

    fn charge(&mut self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        self.alias_bytes += bytes;
        if self.alias_bytes <= MAX_ALIAS_BYTES {
            return Ok(());
        }
        let message =
            format!("aliases expand this file by more than {} MiB", MAX_ALIAS_BYTES >> 20);
        Err(TOO_LARGE
            .at(self.source.at(span.start..span.start), message)
            .with_help("do not nest aliases within aliased values"))
    }

    fn too_deep(&self, span: Span) -> Diagnostic {
        TOO_LARGE
            .at(self.source.at(span), format!("values nest more than {MAX_DEPTH} deep"))
            .with_help("look for unclosed brackets above this point")
    }

    fn syntax_error(&self, error: &libyaml_safer::Error) -> Diagnostic {
        let last = self.source.text().trim_end().len();
        let at = error.problem_mark().map_or(0, |mark| self.offset(mark)).min(last);
        let text = self.source.text();
        let line = &text[self.source.line_start(at)..self.source.line_end(at)];
        let help = if line.trim_start_matches(' ').starts_with('\t') {
            "indent with spaces, not tabs"
        } else if text.contains(":\u{a0}") {
            "a colon in this file is followed by a no-break space; type a plain one"
        } else if error.problem().starts_with("mapping values") {
            "check this line's indentation, and quote any text that holds `: `"
        } else {
            "check the indentation, brackets and quotes here"
        };
        let found = SYNTAX
            .at(self.source.at(at..at), format!("invalid YAML: {}", error.problem()))
            .with_help(help);
        cause_of(match (error.context(), error.context_mark().map(|mark| self.offset(mark))) {
            (Some(context), Some(start)) if start < at && !context.is_empty() => {
                found.with_related(self.source.at(start..start), context)
            }
            _ => found,
        })
    }
}

fn descendants(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]))
}

fn weight(node: &Node) -> usize {
    size_of::<Node>()
        + node.text().map_or(0, str::len)
        + descendants(node).map(weight).sum::<usize>()
}

fn height(node: &Node) -> usize {
    descendants(node).map(|child| height(child) + 1).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::Scalar;

    fn root(text: &str) -> Node {
        parse(&Source::new("a.yaml", text)).unwrap().root
    }

    fn error(text: &str) -> Diagnostic {
        parse(&Source::new("a.yaml", text)).unwrap_err()
    }

    #[test]
    fn spans_are_byte_offsets_whatever_the_line_endings() {
        let text = "\u{feff}→: [1, two] # note\r\nb:\r\n  c: |\r\n    x\r\n\r\n# end\r\n";
        let tree = root(text);
        assert_eq!(&text[tree.get("→").unwrap().span.range()], "[1, two]");
        assert_eq!(&text[tree.get("b").unwrap().span.range()], "c: |\r\n    x");
        assert_eq!(tree, root("{→: [1, 'two'], b: {c: \"x\\n\"}}"));
    }

    #[test]
    fn characters_survive_the_ends_of_the_input_buffer() {
        for shift in 0..9 {
            let value = "x".repeat(shift) + &"é→𝄞".repeat(3000);
            let text = format!("a: {value}\nb: 1\n");
            let tree = root(&text);
            assert_eq!(tree.get("a").unwrap().text(), Some(&*value));
            assert_eq!(&text[tree.get("b").unwrap().span.range()], "1");
        }
    }

    #[test]
    fn scalars_mean_what_they_do_to_pyyaml() {
        use Scalar::*;
        let list = root("[0x10, -1_000, 010, 1.5, off, ~, None, '1', 1e9, 1.2.3]");
        let found: Vec<_> = list.items().iter().filter_map(Node::scalar).collect();
        let texts = ["None", "1", "1e9", "1.2.3"].map(Text);
        assert_eq!(found[..6], [Int(16), Int(-1000), Int(8), Float(1.5), Bool(false), Null]);
        assert_eq!(found[6..], texts);
        assert_eq!(root("a: |\n  x").get("a").unwrap().text(), Some("x"));
    }

    #[test]
    fn the_last_duplicate_wins_and_is_reported() {
        let document = parse(&Source::new("a.yaml", "a: 1\nb: 2\na: 3\n")).unwrap();
        assert_eq!(document.root, root("{a: 3, b: 2}"));
        assert_eq!(document.duplicates[0].line_column(), (3, 1));
    }

    #[test]
    fn aliases_and_merges_expand() {
        let tree = root("base: &b {x: 1, y: 2}\nuse: {y: 3, <<: *b}");
        assert_eq!(tree.get("use").unwrap(), &root("{x: 1, y: 3}"));
    }

    #[test]
    fn tags_are_yaml_s_own_and_have_a_value() {
        for text in ["a: [!x,]", "a: [!!str, b]", "{a: b!,c: !<d,e>,}", "[!,]", "a: !x 1"] {
            assert!(error(text).message.starts_with("this tag"), "{text}");
        }
        assert_eq!(root("[!!int '1', !!str 2, a!,'b!,']"), root("[1, '2', 'a!', 'b!,']"));
    }

    #[test]
    fn bombs_are_refused() {
        let mut laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n".to_owned();
        for level in 1..20 {
            laughs += &format!(
                "a{level}: &a{level} [{}]\n",
                vec![format!("*a{}", level - 1); 8].join(", ")
            );
        }
        assert_eq!(error(&laughs).rule, &TOO_LARGE);
        assert_eq!(error(&"[".repeat(100_000)).rule, &TOO_LARGE);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(1000))]

        #[test]
        fn any_text_parses_or_renders_an_error(text in "[-:\\[\\]{},#&*!|>'\"%?\\\\ a1→\t\r\n]{0,40}") {
            if let Err(found) = parse(&Source::new("a.yaml", text)) {
                proptest::prop_assert!(found.place.is_some() && found.to_string().contains("a.yaml"), "{found}");
            }
        }
    }
}
