//! The shapes of names that land in C++ as they are.

use rocsmith_base::lex::is_identifier;
use rocsmith_base::yaml::{Custom, Node, Shape};
use serde_json::{Value, json};

use crate::names::is_keyword;
use crate::rules::BAD_NAME;

const NAME: &str = "[A-Za-z_][A-Za-z0-9_]*";

pub(crate) const IDENTIFIER: Shape = Shape::Custom(&Custom {
    what: "a C++ identifier",
    cure: |node| identifier(text(node)),
    rule: Some(&BAD_NAME),
    schema: || matching(NAME),
});

/// The tail of a name, or a name in a schema.
pub(crate) const WORD: Shape = Shape::Custom(&Custom {
    what: "a word",
    cure: |node| (!is_word(text(node))).then(|| "use letters, digits and `_`".to_owned()),
    rule: Some(&BAD_NAME),
    schema: || matching("[A-Za-z0-9_]+"),
});

pub(crate) const QUALIFIED: Shape = Shape::Custom(&Custom {
    what: "C++ identifiers joined by `::`",
    cure: |node| text(node).split("::").find_map(identifier),
    rule: Some(&BAD_NAME),
    schema: || matching(&format!("{NAME}(::{NAME})*")),
});

pub(crate) const ACCESSOR: Shape = Shape::Custom(&Custom {
    what: "a member such as `x`, or a method such as `get_x()`",
    cure: |node| identifier(text(node).strip_suffix("()").unwrap_or(text(node))),
    rule: Some(&BAD_NAME),
    schema: || matching(&format!(r"{NAME}(\(\))?")),
});

pub const HEADER: Shape = Shape::Custom(&Custom {
    what: "a header's name",
    cure: |node| {
        let is_header = text(node).strip_suffix(".h").is_some_and(is_word);
        (!is_header).then(|| "give a name ending in `.h`, with no folder".to_owned())
    },
    rule: Some(&BAD_NAME),
    schema: || matching(r"[A-Za-z0-9_]+\.h"),
});

fn text(node: &Node) -> &str {
    node.text().unwrap_or_default()
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && is_identifier(&format!("_{text}"))
}

/// How to correct `text`, if it cannot name something in C++.
fn identifier(text: &str) -> Option<String> {
    if !is_identifier(text) {
        Some("use letters, digits and `_`, starting with a letter".to_owned())
    } else if is_keyword(text) {
        Some(format!("`{text}` is a C++ keyword or standard macro; choose another name"))
    } else {
        None
    }
}

fn matching(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": format!("^({pattern})$") })
}
