//! Whatever the quick reader accepts, libyaml reads as the same tree.

use proptest::prelude::*;

use super::scan;
use crate::source::Source;
use crate::yaml::parse::parse_events;

const EVERYDAY: &str = r#"# top
---
- {Version: 4.33.0, Names: [Device 0049, Device
    0050], 'q': "", e: []}
- - - [1, -2, 1.0e-05]  # size
    - [0, 0.0]
  -
  - a: b:c#d
    # between
    long: one
      two

      three
    list:
    - x
    -
      y
    empty:
    ::_1: :a
    "quoted": 'it''s
      folded '
    escapes: "\u00e9\xe9 → \"a\"\n\
      \ b"
    literal: |
      one
        two

      # three
    folded: >-
      one
      two

        three
      four
- null
...
"#;

/// Whether the quick reader took the text.
fn agrees(text: &str) -> bool {
    let source = Source::new("a.yaml", text);
    let Some(quick) = scan(&source, |_| {}) else { return false };
    let document = parse_events(&source, |_| {}).unwrap_or_else(|error| panic!("{error}"));
    assert!(document.duplicates.is_empty());
    // Equality leaves out spans and styles.
    assert_eq!(format!("{quick:?}"), format!("{:?}", document.root), "{text:?}");
    true
}

#[test]
fn everyday_yaml_is_taken_however_it_is_saved() {
    assert!(agrees(EVERYDAY));
    assert!(agrees(&format!("\u{feff}{}", EVERYDAY.replace('\n', "\r\n"))));
    assert!(agrees("a: 1") && agrees("{\n  \"a\": [\n    1\n  ]\n}"));
}

#[test]
fn rarities_and_mistakes_are_left_to_libyaml() {
    for text in ["a: &x 1", "a: 1\na: 2", "<<: {}", "a:\t1", "a: b: c", "a: 1\n---\nb: 2", "[a: 1]"]
    {
        assert!(!agrees(text), "{text}");
    }
}

const PIECES: &[&str] = &[
    "", " ", "  ", "\n", "\n  ", "\n    ", "\r\n", "- ", "-", ": ", ":", "a", "b: ", " #", "#",
    ",", "[", "]", "{", "}", "'", "\"", "\\", "|", ">", "?", "\n---", "\n...", "→", "\u{a0}",
];

proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(1500))]

    #[test]
    fn an_edited_file_is_read_alike_or_not_at_all(
        edits in prop::collection::vec((0..EVERYDAY.len(), 0..3usize, prop::sample::select(PIECES)), 1..3)
    ) {
        let mut text = EVERYDAY.to_owned();
        for (at, length, piece) in edits {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), piece);
        }
        agrees(&text);
    }

    #[test]
    fn any_pieces_are_read_alike_or_not_at_all(
        start in prop::sample::select(&["- ", "a: ", "a:\n  b: ", "[", "{a: "][..]),
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..8)
    ) {
        agrees(&(start.to_owned() + &pieces.concat()));
    }
}
