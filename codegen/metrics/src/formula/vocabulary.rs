//! The names that formulas may use on one architecture, in one era.

use super::syntax::{Expr, Kind};
use super::variable::{self, DERIVED_NAMES, DISPATCH_COLUMNS, LEGACY_COLUMNS, UNIT_COLUMN};
use crate::ByName;
use crate::era::Era;

/// Where a `$variable` gets its value.
#[derive(Clone, Copy)]
pub enum Variable<'a> {
    /// One number, from sysinfo.csv or the roofline benchmark.
    System,
    /// A formula of the profiler's, or a collectable.
    Derived(&'a Expr),
    /// `$denom`, which depends on the chosen normalisation.
    Denominator,
}

/// The variables and columns of one architecture.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub era: Era,
    /// Variables that are one number.
    system: Vec<String>,
    /// None of these uses itself, directly or through others.
    derived: ByName<Expr>,
}

impl Vocabulary {
    /// What the era's profiler provides on `arch`, and the variables that a project `declared`.
    pub fn new(era: Era, arch: &str, declared: &[String]) -> Self {
        let mut system = variable::system(era, arch);
        system.extend_from_slice(declared);
        Self { era, system, derived: variable::derived(era, arch) }
    }

    /// Accepts a name whose formula is not known.
    pub(crate) fn declare(&mut self, name: &str) {
        self.system.push(name.to_owned());
    }

    /// A file that defines one of the profiler's own formulas has taken over all of them.
    pub(crate) fn define(&mut self, collectables: ByName<Expr>) {
        if collectables.keys().any(|name| DERIVED_NAMES.contains(&&**name)) {
            self.derived.clear();
        }
        // rocsmith.toml may declare a collectable too, but the profiler's own numbers stay.
        let is_profilers = |name: &String| variable::variable_names().any(|known| known == name);
        self.system.retain(|name| is_profilers(name) || !collectables.contains_key(name));
        self.derived.extend(collectables);
    }

    pub fn variable(&self, name: &str) -> Option<Variable<'_>> {
        if name == "denom" {
            Some(Variable::Denominator)
        } else if self.system.iter().any(|known| known == name) {
            Some(Variable::System)
        } else {
            self.derived.get(name).map(Variable::Derived)
        }
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.system.iter().chain(self.derived.keys()).map(String::as_str).chain(["denom"])
    }

    /// The formula of a variable that the tree defines, and the profiler never did.
    pub fn collectable(&self, name: &str) -> Option<&Expr> {
        match self.variable(name) {
            Some(Variable::Derived(formula)) if !DERIVED_NAMES.contains(&name) => Some(formula),
            _ => None,
        }
    }

    /// Whether every dispatch has this column, which is then in no catalogue.
    pub fn is_dispatch_column(&self, name: &str) -> bool {
        DISPATCH_COLUMNS.contains(&name)
            || self.era == Era::Of2024 && LEGACY_COLUMNS.contains(&name)
            || self.era >= Era::Mid2026 && name == UNIT_COLUMN
    }

    /// Visits each counter read, directly or through a variable, with the node that asks for it.
    pub fn counters<'a>(&'a self, formula: &'a Expr, visit: &mut dyn FnMut(&'a str, &'a Expr)) {
        formula.walk(&mut |node| match &node.kind {
            Kind::Counter(name, _) if !self.is_dispatch_column(name) => visit(name, node),
            Kind::Variable(name) => {
                if let Some(definition) = self.definition(name) {
                    self.counters(definition, &mut |name, _| visit(name, node));
                }
            }
            _ => {}
        });
    }

    /// Visits each variable used, directly or through another.
    pub fn variables<'a>(&'a self, formula: &'a Expr, visit: &mut dyn FnMut(&'a str)) {
        formula.walk(&mut |node| {
            let Kind::Variable(name) = &node.kind else { return };
            visit(name);
            if let Some(definition) = self.definition(name) {
                self.variables(definition, visit);
            }
        });
    }

    /// The formula of a derived variable.
    pub fn definition(&self, name: &str) -> Option<&Expr> {
        let formula = self.derived.get(name)?;
        matches!(self.variable(name), Some(Variable::Derived(_))).then_some(formula)
    }

    /// The formula with its collectables written out, if it has any. Each part of one has the span
    /// of its `$name`.
    pub(crate) fn expand(&self, formula: &Expr) -> Option<Expr> {
        let is_collectable = |node: &Expr| self.collectable_at(node).is_some();
        let has_any = self.derived.keys().any(|name| !DERIVED_NAMES.contains(&&**name));
        (has_any && formula.any(&is_collectable)).then(|| {
            let mut expanded = formula.clone();
            self.substitute(&mut expanded, false);
            expanded
        })
    }

    fn collectable_at(&self, node: &Expr) -> Option<&Expr> {
        let Kind::Variable(name) = &node.kind else { return None };
        self.collectable(name)
    }

    fn substitute(&self, node: &mut Expr, mut is_inside: bool) {
        while let Some(definition) = self.collectable_at(node) {
            node.kind = definition.kind.clone();
            is_inside = true;
        }
        let span = node.span;
        for operand in node.operands_mut() {
            if is_inside {
                operand.span = span;
            }
            self.substitute(operand, is_inside);
        }
    }
}
