//! Variables and counters must exist.

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::source::{Place, Span};
use rocsmith_base::suggest::{SUGGESTIONS, nearest};
use rocsmith_base::text::listed;

use super::setting::{Setting, fixable};
use crate::catalogue::Catalogue;
use crate::formula::{DISPATCH_COLUMNS, Kind, LEGACY_NAMES, Variable, variable_names};
use crate::model::Row;
use crate::rules::{FOREIGN_COUNTER, UNKNOWN_COUNTER, UNKNOWN_VARIABLE};

/// Each unknown variable is reported once per metric.
pub fn variables(row: Row, setting: &Setting, found: &mut Diagnostics) {
    let mut reported = Vec::new();
    for (_, cell, formula) in row.formulas() {
        formula.walk(&mut |node| {
            let Kind::Variable(name) = &node.kind else { return };
            let is_declared = setting.variables.iter().any(|known| known == &**name);
            let is_known = Variable::named(name).is_some() || is_declared || is_legacy(row, name);
            if !is_known && !reported.contains(&name) {
                reported.push(name);
                let (finding, fix) = unknown_variable(name, setting, row.place_in(cell, node.span));
                let finding = finding.with_subject(row.subject(name));
                found.push(fixable(finding, row, cell, node.span, fix));
            }
        });
    }
}

/// The finding, and the text that certainly belongs there.
fn unknown_variable(name: &str, setting: &Setting, place: Place) -> (Diagnostic, Option<String>) {
    let declared = setting.variables.iter().map(String::as_str);
    let near = nearest(name, declared.chain(variable_names().map(|name| name as &str)));
    let help = match near {
        _ if name == "normUnit" => {
            "`$normUnit` belongs in the unit; divide by `$denom` here".to_owned()
        }
        Some(near) => format!("did you mean `${near}`?"),
        None => "if your profiler defines it, list it in `variables` under `[metrics]` in \
                 rocsmith.toml"
            .to_owned(),
    };
    let finding = UNKNOWN_VARIABLE.at(place, format!("unknown variable `${name}`"));
    let fix = near.filter(|near| near.eq_ignore_ascii_case(name)).map(|near| format!("${near}"));
    (finding.with_help(help), fix)
}

/// Each counter is reported once per metric, though every cell is likely to use it.
pub fn counters(row: Row, setting: &Setting, found: &mut Diagnostics) {
    let Some(catalogue) = setting.catalogue else { return };
    let mut seen = Vec::new();
    for (_, cell, formula) in row.formulas() {
        formula.counters(&mut |name, node| {
            if seen.contains(&name) {
                return;
            }
            seen.push(name);
            if !catalogue.lacks(setting.arch, name) || is_legacy(row, name) {
                return;
            }
            let is_direct = matches!(node.kind, Kind::Counter(..));
            let span = if is_direct {
                Span::new(node.span.start, node.span.start + name.len())
            } else {
                node.span
            };
            let (finding, near) =
                missing(row, setting, catalogue, name, row.place_in(cell, span), found);
            found.push(if is_direct {
                fixable(
                    finding,
                    row,
                    cell,
                    span,
                    near.filter(|near| near.eq_ignore_ascii_case(name)),
                )
            } else {
                finding.with_note(format!("`{node}` is computed from it"))
            });
        });
    }
    if let Some((level, span)) = &row.metric.level
        && catalogue.lacks(setting.arch, level)
        && !seen.contains(&&**level)
    {
        let (finding, _) =
            missing(row, setting, catalogue, level, row.panel.source.at(*span), found);
        found.push(finding);
    }
}

/// The finding, and the nearest name that the architecture does have.
fn missing(
    row: Row,
    setting: &Setting,
    catalogue: &Catalogue,
    name: &str,
    place: Place,
    earlier: &Diagnostics,
) -> (Diagnostic, Option<String>) {
    let arch = setting.arch;
    let mut others: Vec<&str> = catalogue.chips_with(name).collect();
    let is_ours = |chip: &&str| setting.all_archs.iter().any(|arch| arch.serves(chip));
    if others.iter().any(is_ours) {
        others.retain(is_ours);
    }
    others.sort_unstable();
    let finding = match others[..] {
        [] => UNKNOWN_COUNTER.at(place, format!("unknown counter `{name}`")),
        _ => FOREIGN_COUNTER
            .at(place, format!("{arch} has no counter `{name}`"))
            .with_note(format!("it exists on {}", listed(others))),
    };
    let near = if earlier.len() < SUGGESTIONS {
        nearest(name, catalogue.names_on(arch).chain(DISPATCH_COLUMNS))
    } else {
        None
    };
    let help = match near {
        _ if Variable::named(name).is_some() => format!("did you mean the variable `${name}`?"),
        Some(near) => format!("the nearest name on {arch} is `{near}`"),
        None => "use a counter from the catalogue, or `None` for a cell with no value".to_owned(),
    };
    (finding.with_help(help).with_subject(row.subject(name)), near.map(str::to_owned))
}

fn is_legacy(row: Row, name: &str) -> bool {
    row.panel.is_legacy && LEGACY_NAMES.contains(&name)
}
