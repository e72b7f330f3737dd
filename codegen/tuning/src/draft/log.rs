//! Finding the calls in a log: `hipblaslt-bench` command lines, and the YAML profile's entries.

use std::collections::{BTreeMap, HashMap};

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::{Source, Span};
use rocsmith_base::yaml::{self, Node};

use crate::rules::DAMAGED;

const PROGRAM: &str = "hipblaslt-bench";
/// The flags that the profile has under another name.
const ALIASES: [(&str, &str); 7] = [
    ("m", "M"),
    ("n", "N"),
    ("k", "K"),
    ("sizem", "M"),
    ("sizen", "N"),
    ("sizek", "K"),
    ("r", "precision"),
];

/// Calls that were logged with the same text.
pub(super) struct Call {
    /// Where the first of them is.
    pub span: Span,
    pub count: u64,
    /// M, N and K.
    pub extents: [u64; 3],
    /// By the profile's names. A flag with no value is `true`.
    arguments: Arguments,
}

type Arguments = BTreeMap<String, String>;

impl Call {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.arguments.get(name).map(String::as_str)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value != "0" && !value.eq_ignore_ascii_case("false"))
    }
}

/// A stretch of the log that may be a call.
enum Record {
    /// A command line, and how often it was logged.
    Command(Span, u64),
    Profile(Span),
}

/// The distinct calls, in the order of the log.
pub(super) fn calls(log: &Source) -> Result<Vec<Call>, Diagnostic> {
    let mut calls: Vec<Call> = Vec::new();
    // A long run logs the same few lines millions of times.
    let mut known: HashMap<&str, Option<(usize, u64)>> = HashMap::new();
    for record in (Records { text: log.text(), at: log.body_start() }) {
        let (Record::Command(span, _) | Record::Profile(span)) = record;
        let text = log.text()[span.range()].trim_end();
        // The library ends each line, and the activation is the last option that a draft needs.
        let is_open = !log.text()[span.start..].contains('\n');
        if is_open && text.contains("--api_method") && !text.contains("--activation_type") {
            return Err(damaged(log, span, "it has no line ending, and no --activation_type"));
        }
        if !known.contains_key(text) {
            let call = read(&record, text, span).map_err(|what| damaged(log, span, &what))?;
            known.insert(text, call.as_ref().map(|call| (calls.len(), call.count)));
            calls.extend(call.map(|call| Call { count: 0, ..call }));
        }
        if let Some((position, count)) = known[text] {
            let repeats = if let Record::Command(_, repeats) = record { repeats } else { count };
            calls[position].count = calls[position].count.saturating_add(repeats);
        }
    }
    calls.retain(|call| call.count > 0);
    Ok(calls)
}

fn damaged(log: &Source, span: Span, what: &str) -> Diagnostic {
    DAMAGED.at(log.first_line_of(span), format!("this call is damaged: {what}")).with_help(
        "remove the line; the log was cut short here, or two programs wrote to it at once",
    )
}

/// The records of a log. A launcher may put a rank or a time ahead of each line.
struct Records<'a> {
    text: &'a str,
    /// Where the unread text begins.
    at: usize,
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        while self.at < self.text.len() {
            let line = self.take_line();
            let text = &self.text[line.range()];
            let record = match text.find(PROGRAM) {
                _ if text.trim_start().starts_with('#') => None,
                Some(offset) => Some(self.command(line, line.start + offset)),
                None => self.profile(line),
            };
            if record.is_some() {
                return record;
            }
        }
        None
    }
}

impl Records<'_> {
    fn peek_line(&self) -> &str {
        let rest = &self.text[self.at..];
        // A progress bar ends its lines with a carriage return alone.
        &rest[..rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())]
    }

    fn take_line(&mut self) -> Span {
        let line = Span::new(self.at, self.at + self.peek_line().len());
        let ending = if self.text[line.end..].starts_with("\r\n") { 2 } else { 1 };
        self.at = self.text.len().min(line.end + ending);
        line
    }

    /// `start` is where the program's name is.
    fn command(&mut self, line: Span, start: usize) -> Record {
        let mut span = Span::new(start, line.end);
        while self.text[span.range()].trim_end().ends_with('\\') && self.at < self.text.len() {
            span.end = self.take_line().end;
        }
        // Two processes may have written to one line.
        let arguments = start + PROGRAM.len();
        if let Some(offset) = self.text[arguments..span.end].find(PROGRAM) {
            span.end = arguments + offset;
            self.at = span.end;
        }
        // `sort | uniq -c` puts a count ahead of the line.
        Record::Command(span, self.text[line.start..start].trim().parse().unwrap_or(1))
    }

    fn profile(&mut self, line: Span) -> Option<Record> {
        let text = &self.text[line.range()];
        let dash = text.find("- {").or(text.starts_with("- ").then_some(0))?;
        let mut span = Span::new(line.start + dash, line.end);
        let is_continued = |next: &str| next.starts_with("  ") && !next.contains(PROGRAM);
        while !self.text[span.range()].trim_end().ends_with('}') && is_continued(self.peek_line()) {
            span.end = self.take_line().end;
        }
        let mut words = self.text[span.range()].split([' ', '{', ',']);
        words.any(|word| word == "function:").then_some(Record::Profile(span))
    }
}

/// `None` for text that only looks like a call.
fn read(record: &Record, text: &str, span: Span) -> Result<Option<Call>, String> {
    let arguments = match record {
        Record::Command(..) => command(&text[PROGRAM.len()..])?,
        Record::Profile(_) => profile(text)?,
    };
    let Some(arguments) = arguments else { return Ok(None) };
    let number = |name: &str| {
        let value = arguments.get(name).ok_or_else(|| format!("it has no {name}"))?;
        value.parse::<u64>().map_err(|_| format!("its {name} is `{value}`, and no count"))
    };
    for name in ["batch_count", "lda", "ldb", "ldc", "ldd"] {
        if arguments.contains_key(name) {
            number(name)?;
        }
    }
    let count = if arguments.contains_key("call_count") { number("call_count")? } else { 1 };
    Ok(Some(Call { span, count, extents: [number("M")?, number("N")?, number("K")?], arguments }))
}

fn command(text: &str) -> Result<Option<Arguments>, String> {
    let is_flag = |word: &str| {
        word.strip_prefix('-')
            .is_some_and(|name| !name.starts_with(|first: char| first.is_ascii_digit()))
    };
    let mut words = text.split_whitespace().filter(|&word| word != "\\").peekable();
    let mut arguments = Arguments::new();
    while let Some(word) = words.next() {
        let Some(flag) = is_flag(word).then(|| word.trim_start_matches('-')) else { continue };
        let (name, value) = flag
            .split_once('=')
            .unwrap_or_else(|| (flag, words.next_if(|next| !is_flag(next)).unwrap_or("true")));
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name);
        arguments.insert(name.to_owned(), value.trim_matches(['"', '\'']).to_owned());
    }
    // The library starts its lines so, and has the compute type after all the other types.
    let has = |name| arguments.contains_key(name);
    let is_typed_by_hand = (has("a_type") || has("precision")) && !has("stride_a");
    let is_logged = text.trim_start().starts_with("--api_method") && !is_typed_by_hand;
    if is_logged && !arguments.get("compute_type").is_some_and(|name| name.ends_with("_r")) {
        return Err("it ends before its --compute_type".to_owned());
    }
    Ok(["M", "N", "K"].iter().any(|&name| arguments.contains_key(name)).then_some(arguments))
}

fn profile(text: &str) -> Result<Option<Arguments>, String> {
    let is_cut_short = text.starts_with("- {") && !text.contains('}');
    if !text.contains("matmul") && !is_cut_short {
        return Ok(None);
    }
    let document =
        yaml::parse(&Source::new("", text)).map_err(|_| "it is no whole YAML mapping")?;
    let mut arguments = Arguments::new();
    for entry in document.root.items().first().map_or(&[][..], Node::entries) {
        let value = entry.value.items().first().unwrap_or(&entry.value);
        arguments.insert(entry.name().to_owned(), value.text().unwrap_or_default().to_owned());
    }
    Ok(Some(arguments))
}
