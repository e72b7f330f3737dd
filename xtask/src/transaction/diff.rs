//! An edit as a unified diff.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use rocsmith_base::files::Edit;
use rocsmith_base::text::inert;

pub fn plain(edit: &Edit) -> String {
    let name = |side: &str, text: &Option<String>| match text {
        Some(_) => format!("{side}/{}", edit.path.display()),
        None => "/dev/null".to_owned(),
    };
    // Past the timeout the diff is still right, only longer than it need be.
    similar::TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(
            edit.before.as_deref().unwrap_or_default(),
            edit.after.as_deref().unwrap_or_default(),
        )
        .unified_diff()
        .header(&name("a", &edit.before), &name("b", &edit.after))
        .to_string()
}

/// In colour, which `output` drops where it is not wanted.
pub fn diff(edit: &Edit) -> String {
    let coloured = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let text = line.trim_end_matches('\r');
        format!("{style}{}{style:#}{}\n", inert(text), &line[text.len()..])
    };
    plain(edit).split_terminator('\n').map(coloured).collect()
}
