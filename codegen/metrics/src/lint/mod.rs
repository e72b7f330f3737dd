//! Checks on panels that have been read. One rule is one function.

mod drift;
mod names;
mod setting;
mod shape;
mod slips;

pub use self::setting::Setting;
pub use drift::drift;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::suggest::{SUGGESTIONS, nearest};
use rocsmith_base::text::{counted, quoted};

use crate::model::{Panel, Row};
use crate::rules::{NO_DESCRIPTION, UNUSED_DESCRIPTION};

/// Runs every lint on one panel.
pub fn panel(panel: &Panel, setting: &Setting) -> Diagnostics {
    let mut found = Diagnostics::default();
    for row in panel.rows() {
        names::variables(row, setting, &mut found);
        names::counters(row, setting, &mut found);
        shape::check(row, &mut found);
        slips::check(row, &mut found);
    }
    descriptions(panel, &mut found);
    found
}

fn descriptions(panel: &Panel, found: &mut Diagnostics) {
    let names: std::collections::HashSet<&str> =
        panel.rows().map(|row| &*row.metric.name).collect();
    let unused: Vec<_> = panel
        .descriptions
        .values()
        .filter(|description| !names.contains(&*description.metric))
        .collect();
    let unused_names = || unused.iter().map(|description| &*description.metric);
    let lacks_one = |row: &Row| row.table.channels.is_none() && row.description().is_none();
    for (count, row) in panel.rows().filter(lacks_one).enumerate() {
        let name = &row.metric.name;
        let help = match (count < SUGGESTIONS).then(|| nearest(name, unused_names())).flatten() {
            Some(near) => {
                format!("add it to `metrics_description`, where `{near}` describes no metric")
            }
            None => "add it to `metrics_description`".to_owned(),
        };
        found.push(
            NO_DESCRIPTION
                .at(row.place(), format!("`{name}` has no description"))
                .with_help(help)
                .with_subject(row.subject(""))
                .advisory(),
        );
    }
    if let Some(first) = unused.first() {
        let message = format!(
            "no metric for {}: {}",
            counted(unused.len(), "description"),
            quoted(unused_names())
        );
        found.push(UNUSED_DESCRIPTION.at(panel.source.at(first.span), message));
    }
}
