//! Valid YAML that the profiler's own reader, PyYAML in pure Python, refuses or reads otherwise.

use rocsmith_base::source::Span;
use rocsmith_base::yaml::{Node, Reader, SYNTAX, Scalar, Style, WRONG_TYPE};

/// Reports each such place in a file.
pub fn check(reader: &mut Reader, root: &Node) {
    let mut literal_spans = Vec::new();
    visit(reader, root, &mut literal_spans);
    if reader.source.text().contains('\t') {
        tabs(reader, literal_spans);
    }
}

/// Checks the plain scalars, and collects the spans of the others.
fn visit(reader: &mut Reader, node: &Node, literal_spans: &mut Vec<Span>) {
    match node.text() {
        Some(_) if node.style != Style::Plain => literal_spans.push(node.span),
        Some(text) if text == "=" || is_date(text) => {
            quote_it(reader, node, format!("PyYAML does not read `{text}` as text"));
        }
        _ => {}
    }
    for item in node.items() {
        visit(reader, item, literal_spans);
    }
    for entry in node.entries() {
        if matches!(entry.key.scalar(), Some(Scalar::Bool(_) | Scalar::Null)) {
            quote_it(
                reader,
                &entry.key,
                format!("PyYAML does not read the name `{}` as text", entry.name()),
            );
        }
        visit(reader, &entry.key, literal_spans);
        visit(reader, &entry.value, literal_spans);
    }
}

fn is_date(text: &str) -> bool {
    let fits =
        |(byte, pattern): (u8, u8)| byte == pattern || pattern == b'0' && byte.is_ascii_digit();
    text.len() == 10 && text.bytes().zip(*b"0000-00-00").all(fits)
}

fn quote_it(reader: &mut Reader, node: &Node, message: String) {
    let text = node.text().unwrap_or_default();
    let finding = WRONG_TYPE.at(reader.place(node), message).with_subject(text);
    reader.report(finding.with_help("put it in quotes").with_fix(format!("'{text}'")));
}

/// Reports the first tab that is neither in a quoted or block scalar nor in a comment.
fn tabs(reader: &mut Reader, literal_spans: Vec<Span>) {
    let mut text = reader.source.text().as_bytes().to_vec();
    for span in literal_spans {
        for byte in text[span.range()].iter_mut().filter(|byte| matches!(byte, b'\t' | b'#')) {
            *byte = b'x';
        }
    }
    let mut in_comment = false;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'\n' | b'\r' => in_comment = false,
            b'#' => {
                in_comment |= at <= reader.source.body_start() || text[at - 1].is_ascii_whitespace()
            }
            b'\t' if !in_comment => {
                let finding =
                    SYNTAX.at(reader.source.at(at..at + 1), "PyYAML does not allow a tab here");
                return reader.report(finding.with_subject("tab").with_help("use a space"));
            }
            _ => {}
        }
    }
}
