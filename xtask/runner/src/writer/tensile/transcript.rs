//! What Tensile's printed output says about a batch.

use std::collections::HashMap;

use rocsmith_base::source::Source;
use rocsmith_base::yaml;
use serde_json::Value;

/// How Tensile 4 and Tensile 5 print the tag of a rejected solution.
const TAGS: [&str; 2] = ["_WGMXCCG", "'WorkGroupMappingXCCGroup': "];

/// Between an exception and its place, Python prints a line of code and marks under it.
const TRACEBACK_LINES: usize = 3;

/// All that Tensile printed.
pub struct Transcript<'a>(pub &'a str);

/// A parameter, or one of its values, that ends Tensile's run before it looks at any solution.
#[derive(Clone)]
pub struct Refusal {
    pub parameter: String,
    /// `None` if Tensile has no such parameter.
    pub value: Option<Value>,
    pub reason: String,
}

impl Refusal {
    pub fn is_of(&self, parameter: &str, value: &Value) -> bool {
        self.parameter == parameter && self.value.as_ref().is_none_or(|refused| refused == value)
    }
}

impl<'a> Transcript<'a> {
    pub fn has_reached_solutions(&self) -> bool {
        self.0.contains("# Enumerating Solutions")
    }

    pub fn refusal(&self) -> Option<Refusal> {
        let line =
            self.0.lines().find_map(|line| Some(&line[line.find("Invalid parameter ")?..]))?;
        let (_, subject) = line.split_once(": ")?;
        let (parameter, value) =
            subject.split_once(" = ").map_or((subject, None), |(name, value)| (name, Some(value)));
        // Python prints lists, numbers and booleans as YAML reads them.
        let value =
            value.map(|text| yaml::deserialize(&Source::new("value", text))).transpose().ok()?;
        Some(Refusal { parameter: parameter.to_owned(), value, reason: line.to_owned() })
    }

    /// The reason for each solution that broke one of Tensile's rules, by its tag.
    pub fn rejections(&self) -> HashMap<usize, String> {
        let (mut rejections, mut first_reason) = (HashMap::new(), None);
        for line in self.0.lines() {
            if let Some(reason) = line.strip_prefix("reject: ") {
                first_reason.get_or_insert(reason);
            } else if line.starts_with("rejecting solution ") {
                let reason = first_reason.take().unwrap_or("Tensile gives no reason");
                rejections.extend(tag(line).map(|tag| (tag, reason.trim().to_owned())));
            } else if line.starts_with("Error processing permutation ") {
                let reason = line.rsplit_once("}: ").map_or(line, |(_, reason)| reason);
                rejections.extend(tag(line).map(|tag| (tag, reason.to_owned())));
            }
        }
        rejections
    }

    /// Why the kernel writer gave up, once for each kernel and in their order. It names none.
    pub fn writer_errors(&self) -> Vec<String> {
        let error = |line: &str| {
            let overflow = line.find("overflowed resources");
            let start = overflow.or(line.find("Generating asm kernel error"))?;
            Some(line[start..].split_whitespace().collect::<Vec<_>>().join(" "))
        };
        self.0.lines().filter_map(error).collect()
    }

    /// Tensile takes a processor that it does not know for version 0.
    pub fn lacks_target(&self) -> bool {
        self.0.contains("isa (0, 0, 0)")
    }

    /// The message that ended the run: Tensile's own, or the end of a traceback with its place.
    pub fn last_words(&self) -> String {
        let mut lines = self.0.lines().rev().map(str::trim);
        if let Some((_, message)) =
            lines.clone().find_map(|line| line.split_once("Tensile::FATAL: "))
        {
            return message.to_owned();
        }
        // A progress spinner has no letters.
        let last = lines.find(|line| line.contains(char::is_alphabetic));
        let place = lines.take(TRACEBACK_LINES).find_map(|line| line.strip_prefix("File "));
        let place = place.map(|place| format!(", at {place}")).unwrap_or_default();
        format!("{}{place}", last.unwrap_or("it printed nothing"))
    }
}

fn tag(line: &str) -> Option<usize> {
    let (_, rest) = TAGS.iter().find_map(|tag| line.split_once(tag))?;
    rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_versions_name_the_rejected_solution() {
        let text = "reject: too wide\nreject: and so too large\nrejecting solution C_WGMXCC1_WGMXCCG7_WGR0\n\
                    reject: too deep\nrejecting solution {'WorkGroupMappingXCCGroup': 12, 'X': 1}\n\
                    Error processing permutation {'WorkGroupMappingXCCGroup': 3}: division by zero\n";
        let expected = [(7, "too wide"), (12, "too deep"), (3, "division by zero")];
        assert_eq!(
            Transcript(text).rejections(),
            expected.map(|(tag, why)| (tag, why.to_owned())).into()
        );
    }

    #[test]
    fn a_refused_value_is_read_back() {
        let refusal =
            Transcript("Tensile::FATAL: Invalid parameter value: WorkGroup = [3, 5, 1]\nValid")
                .refusal()
                .unwrap();
        assert_eq!(
            (&*refusal.parameter, refusal.value),
            ("WorkGroup", Some(serde_json::json!([3, 5, 1])))
        );
    }
}
