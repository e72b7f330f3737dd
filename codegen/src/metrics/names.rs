//! Rust identifiers for names that people chose.

use std::collections::HashSet;

use syn::Ident;

/// The identifiers of one scope.
pub struct Names(HashSet<String>);

impl Default for Names {
    fn default() -> Self {
        Self(["arch", "formulas", "runtime", "workload", "gen"].map(str::to_owned).into())
    }
}

impl Names {
    pub fn snake_case(&mut self, name: &str, id: usize) -> Ident {
        let words: Vec<&str> = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        self.as_written(&words.join("_").to_lowercase(), id)
    }

    /// A keyword, or a name already taken, gains `id` as a suffix.
    pub fn as_written(&mut self, name: &str, id: usize) -> Ident {
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, 'n');
        }
        loop {
            match syn::parse_str(&name) {
                Ok(ident) if self.0.insert(name.clone()) => return ident,
                _ => name = format!("{name}_{id}"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_becomes_a_distinct_identifier() {
        let mut names = Names::default();
        let made = ["MFMA FLOPs (F8)", "type", "32B Reads", "→", "L2 → L1", "L2/L1"]
            .map(|name| names.snake_case(name, 7).to_string());
        assert_eq!(made, ["mfma_flops_f8", "type_7", "n32b_reads", "n", "l2_l1", "l2_l1_7"]);
    }
}
