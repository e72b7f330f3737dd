//! A page of the manual as text and fenced blocks.

use std::ops::Range;

/// A fenced block.
pub struct Block<'a> {
    pub language: &'a str,
    /// What follows the language, such as `save=a.yaml`.
    pub option: &'a str,
    pub text: &'a str,
    /// Where that text lies in the page.
    pub span: Range<usize>,
    /// Whether only blank lines lie between it and the block before.
    pub is_adjacent: bool,
}

pub fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut position) = (Vec::new(), 0);
    while let Some(offset) = page[position..].find("\n```") {
        let opening = position + offset + "\n```".len();
        let (info, rest) = page[opening..].split_once('\n').unwrap();
        let (language, option) = info.split_once(' ').unwrap_or((info, ""));
        let start = opening + info.len() + 1;
        let length = if rest.starts_with("```") { 0 } else { rest.find("\n```").unwrap() + 1 };
        blocks.push(Block {
            language,
            option,
            text: &rest[..length],
            span: start..start + length,
            is_adjacent: page[position..position + offset].trim().is_empty(),
        });
        position = start + length + "```".len();
    }
    blocks
}
