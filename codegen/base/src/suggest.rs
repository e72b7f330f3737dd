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
    let shared_start =
        |other: &str| other.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    candidates
        .into_iter()
        .filter(|candidate| fewest_edits(name, candidate) <= limit)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min_by_key(|&(distance, candidate)| {
            (distance, Reverse(shared_start(candidate)), candidate)
        })
        .map(|(_, candidate)| candidate)
}

/// A bound that is far cheaper than the distance: each letter that one lacks needs an edit.
fn fewest_edits(a: &str, b: &str) -> usize {
    let mut surplus = [0isize; 128];
    for (text, sign) in [(a, 1), (b, -1)] {
        for byte in text.bytes().filter(u8::is_ascii) {
            surplus[usize::from(byte.to_ascii_lowercase())] += sign;
        }
    }
    let side = |sign: isize| {
        surplus.iter().map(|count| (count * sign).max(0).unsigned_abs()).sum::<usize>()
    };
    side(1).max(side(-1))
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
