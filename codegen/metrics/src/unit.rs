//! Units, which are free text but for one form.

/// The `Word` of `(Word + $normUnit)`.
pub(crate) fn normalised_word(unit: &str) -> Option<&str> {
    let inside = unit.trim().strip_prefix('(')?.strip_suffix(')')?;
    match inside.split_whitespace().collect::<Vec<_>>()[..] {
        [word, "+", "$normUnit"] => Some(word),
        _ => None,
    }
}

/// The unit as shown when values are normalised `per` something, such as a wave.
pub fn shown(unit: &str, per: &str) -> String {
    normalised_word(unit).map_or_else(|| unit.to_owned(), |word| format!("{word} per {per}"))
}

/// The unit as documented, where no normalisation is chosen.
pub fn documented(unit: &str) -> String {
    shown(unit, "Normalization Unit")
}
