//! Mode rules, and the scenarios that test them.

use rocsmith_base::lex::Name;
use rocsmith_base::source::Place;
use rocsmith_base::yaml::{Entries, Located, Part};

use super::Binder;
use super::keys::*;
use crate::model::*;
use crate::rules::*;
use crate::samples::Sample;

impl<'a> Binder<'a> {
    pub(super) fn mode_rules(&mut self, op: &Op) -> Vec<ModeRule> {
        let mut rules = Vec::new();
        let entries = &self.config.mode_rules;
        for (entry, member) in self.one_per_member(op, entries, |entry| &entry.mode) {
            let optional = op.tensors.iter().enumerate().filter(|(_, tensor)| !tensor.required);
            let optional: Vec<_> = optional.map(|(index, tensor)| (index, &*tensor.name)).collect();
            let constraints = entry.scalar_constraints.iter();
            rules.push(ModeRule {
                member,
                tensors: self.each_once(
                    &entry.required_optional_tensors,
                    "an optional tensor",
                    &optional,
                ),
                scalars: self.each_once(&entry.serialized_scalars, "a scalar", &scalars(op)),
                constraints: constraints
                    .filter_map(|(name, given)| self.constraint(op, name, given))
                    .collect(),
            });
        }
        if rules.is_empty() {
            return rules;
        }
        let place = self.config.mode_rules.at();
        for (index, tensor) in op.tensors.iter().enumerate().filter(|(_, tensor)| !tensor.required)
        {
            if rules.iter().all(|rule| !rule.tensors.contains(&index)) {
                let message = format!("no mode allows the optional tensor `{}`", tensor.name);
                self.broken(
                    tensor.name.at(),
                    message,
                    "list it in a rule's `required_optional_tensors`",
                );
            }
        }
        if rules.iter().all(|rule| !rule.tensors.is_empty()) {
            let message = "every mode requires an optional tensor";
            self.broken(place, message.to_owned(), "one mode must require none");
        }
        if let Some(helper) = &op.helper {
            let message = "a helper packs every data field, so mode rules cannot choose among them";
            self.report(&CONTRADICTION, helper.pack.at(), message, "remove one of the two");
        }
        rules
    }

    fn constraint(
        &mut self,
        op: &Op,
        name: &Name,
        given: &Located<ScalarConstraint>,
    ) -> Option<Constraint> {
        let field = self.pick(name, "a scalar", scalars(op))?;
        if op.fields[field].optional || matches!(op.fields[field].ty, Type::Bool) {
            let message = format!("`{name}` cannot be constrained, as it is optional or a bool");
            self.broken(name.at(), message, "state the condition in `validation.checks`");
            return None;
        }
        let [equals, minimum] = [&given.equals, &given.minimum]
            .map(|bound| self.value(&op.fields[field], bound.as_ref()?));
        let maximum = given.maximum.as_ref().and_then(|bound| {
            let names = op.tensors.iter().map(|tensor| &*tensor.name).enumerate();
            let tensor = self.pick(&bound.tensor, "a tensor field", names)?;
            let dimension = usize::try_from(*bound.dimension).ok();
            if dimension.is_none() {
                let place = bound.dimension.at();
                self.broken(place, "a dimension cannot be negative".to_owned(), "count from 0");
            }
            Some((tensor, dimension?))
        });
        if equals.is_some() && (minimum.is_some() || maximum.is_some()) {
            self.broken(given.at(), "`equals` is combined with a bound".to_owned(), "keep one");
        }
        Some(Constraint { field, equals, minimum, maximum })
    }

    pub(super) fn scenarios(&mut self, op: &Op) -> Vec<Scenario> {
        let optional = op.frontend.parameters.iter().filter(|parameter| parameter.optional);
        let optional: Vec<_> = optional
            .map(|parameter| (parameter.tensor, &*op.tensors[parameter.tensor].port.name))
            .collect();
        let mut scenarios = Vec::new();
        let entries = &self.config.mode_integration_scenarios;
        for (entry, member) in self.one_per_member(op, entries, |entry| &entry.mode) {
            let what = "an optional parameter";
            let provided = self.each_once(&entry.provided_optional_inputs, what, &optional);
            let mut expected = self.each_once(&entry.expected_optional_inputs, what, &optional);
            let name = entry.name.clone();
            let scalars = self.scalar_values(op, &entry.scalar_overrides);
            let scalars = scalars.into_iter().map(|(field, value, _)| (field, value)).collect();
            let scenario = Scenario { name, member, provided, scalars };
            let lowered = Sample::of_scenario(op, &scenario).lowered(op);

            let rule = op.rules.iter().find(|rule| rule.member == member);
            let mut survivors = rule.map_or(&scenario.provided, |rule| &rule.tensors).clone();
            survivors.sort_unstable();
            expected.sort_unstable();
            let place = entry.expected_optional_inputs.at();
            if expected.iter().any(|tensor| !scenario.provided.contains(tensor)) {
                self.broken(place, "an expected input is not provided".to_owned(), "provide it");
            } else if expected != survivors {
                let names = rocsmith_base::text::listed(
                    survivors.iter().map(|&survivor| &op.tensors[survivor].name),
                );
                self.broken(place, format!("the packer keeps [{names}]"), "expect exactly those");
            }
            for (field, value, place) in self.scalar_values(op, &entry.expected_scalar_values) {
                if lowered.values[field].as_ref() != Some(&value) {
                    let message =
                        format!("lowering gives `{}` another value", op.fields[field].name);
                    let help =
                        "a scalar that the mode does not serialise takes the schema's default";
                    self.broken(place, message, help);
                }
            }
            scenarios.push(scenario);
        }
        scenarios
    }

    fn scalar_values(&mut self, op: &Op, entries: &Entries<Part>) -> Vec<(usize, Value, Place)> {
        let read = |(name, given): &(Name, Part)| {
            let field = self.pick(name, "a scalar", scalars(op))?;
            Some((field, self.value(&op.fields[field], given)?, given.site.at()))
        };
        entries.iter().filter_map(read).collect()
    }

    /// The entries of a list that must name each member of the op's mode once.
    fn one_per_member<T>(
        &mut self,
        op: &Op,
        entries: &'a Located<Vec<T>>,
        mode_of: fn(&T) -> &Name,
    ) -> Vec<(&'a T, usize)> {
        let (key, place) = (entries.site.key(), entries.at());
        if entries.is_empty() {
            return Vec::new();
        }
        let Some((_, mode)) = op.mode().filter(|(_, mode)| mode.is_complete) else {
            let message = format!("`{key}` needs exactly one mode field, with an `enum_def`");
            self.broken(place, message, "correct the fields, or remove the key");
            return Vec::new();
        };
        let known: Vec<_> =
            mode.members.iter().map(|member| &*member.frontend).enumerate().collect();
        let named: Vec<Name> = entries.iter().map(mode_of).cloned().collect();
        let members = self.each_once(&named, "a real member of the mode", &known);
        if members.len() != entries.len() {
            return Vec::new();
        }
        for (_, name) in known.iter().filter(|(index, _)| !members.contains(index)) {
            self.broken(place.clone(), format!("`{key}` has nothing for `{name}`"), "add an entry");
        }
        entries.iter().zip(members).collect()
    }

    fn each_once(&mut self, names: &[Name], what: &str, known: &[(usize, &str)]) -> Vec<usize> {
        let mut picked = Vec::new();
        for name in names {
            match self.pick(name, what, known.iter().copied()) {
                Some(index) if picked.contains(&index) => {
                    self.report(
                        &DUPLICATE,
                        name.at(),
                        format!("`{name}` is repeated"),
                        "remove one",
                    );
                }
                index => picked.extend(index),
            }
        }
        picked
    }

    fn broken(&mut self, place: Place, message: String, help: &str) {
        self.report(&BAD_MODE_RULE, place, message, help);
    }
}

fn scalars(op: &Op) -> Vec<(usize, &str)> {
    let scalars = op.fields.iter().enumerate().filter(|(_, field)| field.is_scalar());
    scalars.map(|(index, field)| (index, &*field.name)).collect()
}
