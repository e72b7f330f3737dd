//! The code names that stand for targets in upstream's logic files.

use rocsmith_base::gpu::Processor;

const CODE_NAMES: [(&str, &[&str]); 6] = [
    ("arcturus", &["gfx908"]),
    ("aldebaran", &["gfx90a"]),
    ("aquavanjaram", &["gfx940", "gfx941", "gfx942"]),
    ("navi31", &["gfx1100"]),
    ("navi32", &["gfx1101"]),
    ("navi33", &["gfx1102"]),
];

/// How the names of a target's logic files start, which is what pairs them in a merge.
pub(crate) fn schedule_name(target: &Processor) -> &'static str {
    let known = CODE_NAMES.iter().find(|(_, targets)| targets.contains(&target.name));
    known.map_or(target.name, |(name, _)| name)
}

/// Whether `word` names a target, and not this one.
pub(super) fn is_other_target(word: &str, target: &Processor) -> bool {
    match CODE_NAMES.iter().find(|(name, _)| *name == word) {
        Some((_, targets)) => !targets.contains(&target.name),
        None => Processor::named(word).is_ok_and(|named| named != target),
    }
}
