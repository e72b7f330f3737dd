//! Text from a config, made safe for each markup language. Every result is one line.

use rocsmith_base::text::one_line;

use crate::rst::{Piece, pieces};

/// How one language writes the parts of a reference.
pub struct Markup {
    pub text: fn(&str) -> String,
    pub code: fn(&str) -> String,
    emphasis: [&'static str; 2],
    strong: [&'static str; 2],
    link: fn(&str, &str) -> String,
}

pub const MARKDOWN: Markup = Markup {
    text: markdown,
    code: |code| format!("`{}`", one_line(code).replace('`', "'").replace('|', "\\|")),
    emphasis: ["*", "*"],
    strong: ["**", "**"],
    link: |text, url| format!("[{text}](<{}>)", address(url)),
};

pub const RST: Markup = Markup {
    text: |text| backslashed(text, "\\*`|_"),
    code: |code| format!("``{}``", one_line(code).trim().replace('`', "'")),
    emphasis: ["*", "*"],
    strong: ["**", "**"],
    link: |text, url| format!("`{} <{}>`__", text.replace('<', "\\<"), address(url)),
};

pub(crate) const HTML: Markup = Markup {
    text: html,
    code: |code| format!("<code>{}</code>", html(code)),
    emphasis: ["<em>", "</em>"],
    strong: ["<strong>", "</strong>"],
    link: |text, url| format!("<a href=\"{}\">{text}</a>", html(&address(url))),
};

impl Markup {
    /// A description, whose inline RST becomes this language's markup.
    pub fn prose(&self, rst: &str) -> String {
        let wrapped =
            |[open, close]: [&str; 2], text: &str| format!("{open}{}{close}", (self.text)(text));
        let piece = |piece| match piece {
            Piece::Text(text) => (self.text)(text),
            Piece::Emphasis(text) => wrapped(self.emphasis, text),
            Piece::Strong(text) => wrapped(self.strong, text),
            Piece::Code(code) => (self.code)(code),
            Piece::Link { text, url } => (self.link)(&(self.text)(text), url),
        };
        pieces(rst.trim()).into_iter().map(piece).collect()
    }
}

/// Text for Markdown.
pub fn markdown(text: &str) -> String {
    backslashed(text, "\\`*_[]<>|#$&~")
}

fn html(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn backslashed(text: &str, special: &str) -> String {
    one_line(text)
        .chars()
        .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

fn address(url: &str) -> String {
    url.replace(|c: char| c.is_whitespace() || "<>`".contains(c), "")
}
