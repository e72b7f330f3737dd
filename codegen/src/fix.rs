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
        fixes.sort_by_key(|(place, _)| std::cmp::Reverse(place.span));
        let mut text = fixes[0].0.source.text().to_owned();
        let mut untouched = text.len();
        for (place, fix) in fixes {
            if place.span.end <= untouched {
                text.replace_range(place.span.range(), fix);
                untouched = place.span.start;
                applied += 1;
            }
        }
        files.write(path, text);
    }
    applied
}
