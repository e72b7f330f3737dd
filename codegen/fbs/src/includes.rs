//! Which files each file can see through its includes, which may form long chains and cycles.

use fixedbitset::FixedBitSet;

/// For each file, itself and all that it includes, or `None` if one of those could not be read.
/// `included` gives each file's own includes, with `None` for one that could not be read.
pub(crate) fn visible_from_each(included: &[Vec<Option<usize>>]) -> Vec<Option<FixedBitSet>> {
    // One more position stands for every file that could not be read.
    let unread = included.len();
    let mut visible = vec![FixedBitSet::with_capacity(unread + 1); included.len()];
    let order = includes_first(included);
    // Without a cycle, the first round settles everything.
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for &file in &order {
            let mut seen = visible[file].clone();
            seen.insert(file);
            for include in &included[file] {
                match *include {
                    Some(other) => seen.union_with(&visible[other]),
                    None => seen.insert(unread),
                }
            }
            has_grown |= seen != visible[file];
            visible[file] = seen;
        }
    }
    visible.into_iter().map(|seen| (!seen.contains(unread)).then_some(seen)).collect()
}

/// The files in an order where each comes after those that it includes, cycles apart.
fn includes_first(included: &[Vec<Option<usize>>]) -> Vec<usize> {
    let mut unvisited: Vec<_> = included.iter().map(|all| all.iter().flatten()).collect();
    let mut is_reached = vec![false; included.len()];
    let mut order = Vec::new();
    for root in 0..included.len() {
        if std::mem::replace(&mut is_reached[root], true) {
            continue;
        }
        let mut path = vec![root];
        while let Some(&file) = path.last() {
            match unvisited[file].find(|&&other| !is_reached[other]) {
                Some(&other) => {
                    is_reached[other] = true;
                    path.push(other);
                }
                None => order.extend(path.pop()),
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cycle_shares_all_and_an_unread_file_spoils_those_above_it() {
        let included = [vec![Some(1)], vec![Some(0), Some(2)], vec![], vec![Some(4)], vec![None]];
        let visible = super::visible_from_each(&included).into_iter();
        let listed: Vec<_> = visible.map(|seen| Some(Vec::from_iter(seen?.ones()))).collect();
        assert_eq!(listed, [Some(vec![0, 1, 2]), Some(vec![0, 1, 2]), Some(vec![2]), None, None]);
    }
}
