//! Shortening names so that they stay distinct.
//!
//! Template instances and Tensile's kernels share hundreds of characters, so what is kept of a name is
//! its start, after any namespaces, and the words at which it parts from the others.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use rocsmith_amdgpu::name::GAP;

/// The least that is kept of a name's start.
const HEAD: usize = 8;
/// The most that is kept on each side of a difference.
const CONTEXT: usize = 12;

/// A form of at most `width` characters for each name.
pub fn shorten<'a>(names: impl Iterator<Item = &'a str>, width: usize) -> HashMap<&'a str, String> {
    let names = Vec::from_iter(BTreeSet::from_iter(names));
    let letters: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let (mut taken, mut numbered) = (HashSet::new(), 1);
    let mut forms = HashMap::new();
    for ((name, letters), forks) in names.into_iter().zip(&letters).zip(forks(&letters)) {
        let mut form = cut(letters, &forks, width);
        // There is no room for every difference, so a number has to do.
        if !taken.insert(form.clone()) {
            numbered += 1;
            let number = format!(" #{numbered}");
            form = form
                .chars()
                .take(width.saturating_sub(number.len()))
                .chain(number.chars())
                .collect();
        }
        forms.insert(name, form);
    }
    forms
}

/// For each of some sorted names, the positions at which it parts from others.
fn forks(names: &[Vec<char>]) -> Vec<Vec<usize>> {
    let mut forks = vec![Vec::new(); names.len()];
    let mut groups = vec![(0, names)];
    while let Some((mut start, group)) = groups.pop() {
        let [first, .., last] = group else { continue };
        let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
        for list in &mut forks[start..start + group.len()] {
            list.push(shared);
        }
        for branch in group.chunk_by(|a, b| a.get(shared) == b.get(shared)) {
            groups.push((start, branch));
            start += branch.len();
        }
    }
    forks
}

fn cut(name: &[char], forks: &[usize], width: usize) -> String {
    if name.len() <= width {
        return name.iter().collect();
    }
    let mut kept = Kept { letters: vec![false; name.len()], room: width.saturating_sub(GAP.len()) };
    let start = after_scope(name);
    kept.keep_if_room(start..name.len().min(start + HEAD));
    // The last fork tells it from its nearest neighbour, so that one comes first.
    let (earlier, last) = forks.split_at(forks.len().saturating_sub(1));
    for &fork in last.iter().chain(earlier) {
        kept.keep_if_room(word_at(name, fork));
    }
    for end in start + HEAD..name.len() {
        if !kept.keep_if_room(end..end + 1) {
            break;
        }
    }
    let mut form = String::new();
    for (index, &letter) in name.iter().enumerate() {
        if kept.letters[index] {
            form.push(letter);
        } else if kept.starts_gap(index) {
            form += GAP;
        }
    }
    form
}

/// Where a C++ function's own name starts, which says more than its namespaces do.
fn after_scope(name: &[char]) -> usize {
    let end = name.iter().position(|letter| "<(".contains(*letter)).unwrap_or(name.len());
    name[..end].iter().rposition(|&letter| letter == ':').map_or(0, |colon| colon + 1)
}

/// Which letters of a name are kept, and how many more characters its form may have.
struct Kept {
    letters: Vec<bool>,
    room: usize,
}

impl Kept {
    fn keep_if_room(&mut self, range: Range<usize>) -> bool {
        // The letter after the range may come to start a gap.
        let affected = range.start..self.letters.len().min(range.end + 1);
        let width = |kept: &Self| affected.clone().map(|index| kept.width_at(index)).sum::<usize>();
        let (before, available) = (self.letters[range.clone()].to_vec(), self.room + width(self));
        self.letters[range.clone()].fill(true);
        let Some(room) = available.checked_sub(width(self)) else {
            self.letters[range].copy_from_slice(&before);
            return false;
        };
        self.room = room;
        true
    }

    fn starts_gap(&self, index: usize) -> bool {
        !self.letters[index] && (index == 0 || self.letters[index - 1])
    }

    fn width_at(&self, index: usize) -> usize {
        if self.starts_gap(index) { GAP.len() } else { self.letters[index].into() }
    }
}

/// The word around a position, or the mark that stands there.
fn word_at(name: &[char], at: usize) -> Range<usize> {
    let is_in_word = |letter: &&char| letter.is_alphanumeric();
    let before = name[..at].iter().rev().take(CONTEXT).take_while(is_in_word).count();
    let after = name[at..].iter().take(CONTEXT).take_while(is_in_word).count();
    at - before..(at + after.max(1)).min(name.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_that_differ_are_kept() {
        let names = ["MT128x64_GSU1", "MT128x64_GSU2", "MT64x64_GSU1"].map(|end| {
            format!(
                "Cijk_Ailk_Bljk_HHS_BH_Bias_UserArgs_{}_WS64",
                end.replace('_', "_MI16x16x1_SN_")
            )
        });
        let forms = shorten(names.iter().map(String::as_str), 32);
        assert_eq!(forms[&*names[1]], "Cijk_Ailk_B...MT128x64...GSU2...");
        assert_eq!(forms[&*names[2]], "Cijk_Ailk_Bljk_HHS_...MT64x64...");
    }

    #[test]
    fn names_stay_distinct_however_little_room_there_is() {
        let names: Vec<String> = (0..256)
            .map(|bits| format!("kernel_{bits:08b}").replace('0', "_zero_é").replace('1', "_one"))
            .collect();
        for width in [16, 24, 60] {
            let forms = shorten(names.iter().map(String::as_str), width);
            assert_eq!(forms.values().collect::<BTreeSet<_>>().len(), names.len());
            assert!(forms.values().all(|form| form.chars().count() <= width));
        }
    }
}
