//! "Did you mean": the name that a misspelt one was meant to be.

use std::cmp::Reverse;

use crate::text::quoted;

/// How many findings of a kind get a suggestion, where the candidates grow with the input too.
/// Searching them for every finding would take quadratic time.
pub const SUGGESTIONS: usize = 100;

/// The candidate closest to `name`, if one is close enough to be a slip of the hand.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = name.to_lowercase();
    let limit = wanted.chars().count().div_ceil(3);
    let letters = letter_counts(name);
    let total = letters.iter().sum();
    let shared_start =
        |other: &str| other.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    candidates
        .into_iter()
        .filter(|candidate| fewest_edits(letters, total, candidate) <= limit)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min_by_key(|&(distance, candidate)| {
            (distance, Reverse(shared_start(candidate)), candidate)
        })
        .map(|(_, candidate)| candidate)
}

/// How often a text has each ASCII character, in either case.
fn letter_counts(text: &str) -> [usize; 128] {
    let mut counts = [0; 128];
    for byte in text.bytes().filter(u8::is_ascii) {
        counts[usize::from(byte.to_ascii_lowercase())] += 1;
    }
    counts
}

/// A bound that is far cheaper than the distance: each letter that one lacks needs an edit.
/// `letters` are the `total` letters of the other text.
fn fewest_edits(mut letters: [usize; 128], total: usize, text: &str) -> usize {
    let (mut shared, mut surplus) = (0, 0);
    for byte in text.bytes().filter(u8::is_ascii) {
        let left = &mut letters[usize::from(byte.to_ascii_lowercase())];
        if *left > 0 {
            *left -= 1;
            shared += 1;
        } else {
            surplus += 1;
        }
    }
    surplus.max(total - shared)
}

/// Help for an unknown name: the nearest candidate, or else the choices.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 24;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(name, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => "remove it; nothing is accepted here".to_owned(),
        None if candidates.len() > SHOWN => {
            format!(
                "use one of {} and {} more",
                quoted(&candidates[..SHOWN]),
                candidates.len() - SHOWN
            )
        }
        None => format!("use one of {}", quoted(&candidates)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_matched_and_strangers_are_not() {
        let keys = ["title", "header", "metric"];
        assert_eq!(nearest("haeder", keys), Some("header"));
        assert_eq!(nearest("TITLE", keys), Some("title"));
        assert_eq!(nearest("colour", keys), None);
    }
}
