//! Applies the corrections that diagnostics are certain of.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::files::Files;

/// Gives the number applied. Of two that overlap only one is, so a second pass may find more.
pub fn apply(files: &mut Files, found: &[Diagnostic]) -> usize {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in found {
        if let (Some(place), Some(fix)) = (&finding.place, &finding.fix) {
            by_file.entry(&finding.file).or_default().push((place, fix));
        }
    }
    let mut applied = 0;
    for (path, mut fixes) in by_file {
        fixes.sort_by_key(|(place, _)| place.span);
        let old = fixes[0].0.source.text();
        let (mut text, mut copied) = (String::new(), 0);
        for (place, fix) in fixes {
            if place.span.start >= copied {
                text.extend([&old[copied..place.span.start], fix]);
                copied = place.span.end;
                applied += 1;
            }
        }
        text += &old[copied..];
        files.write(path, text);
    }
    applied
}
