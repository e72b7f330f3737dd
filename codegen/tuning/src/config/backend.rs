//! `Backend`: whether to try every permutation, or to search.

use std::collections::BTreeMap;

use rocsmith_base::suggest::did_you_mean;
use serde_json::{Map, Value, json};

use super::Group;
use super::cursor::{At, Cursor, Unknown, defaults};
use crate::search::Tactics;
use crate::setting::Domain::{self, *};
use crate::setting::{Setting, honoured};
use crate::space::Space;
use crate::{CONFLICT, IGNORED, UNKNOWN_NAME};

pub const BACKENDS: &[&str] = &["tensile", "ductile"];

const SHARE: Domain = Number(0.0, 1.0);
const POSITIVE: Domain = Number(0.0, f64::MAX);
const SELECTIONS: &[&str] =
    &["tournament", "beta", "rank", "random", "roulette_wheel", "truncation", "ranked_round_robin"];
const CROSSOVERS: &[&str] = &["ux", "hux", "spx", "tpx"];

pub const DUCTILE: &[Setting] = &[
    honoured("pop_size", Range(3, 1 << 20), "512"),
    honoured("n_gen", Range(1, 1 << 20), "30"),
    honoured("seed", Range(0, i64::MAX), "0"),
    honoured("soo", Bool, "false"),
    honoured("period", Range(0, 1 << 20), "5"),
    honoured("tol", POSITIVE, "0.0008"),
    honoured("div_thr", SHARE, "0.5"),
    honoured("max_iters", Range(1, 1 << 20), "250"),
    honoured("weights", Any, "null"),
    honoured("weight_beta", POSITIVE, "0.25"),
    honoured("n_elements_to_validate", Range(-1, i64::MAX), "0"),
    honoured("selection", Any, "null"),
    honoured("crossover", Any, "null"),
    honoured("mutation", Any, "null"),
    honoured("survival", Any, "null"),
];

/// The nested mappings of the Config, by their paths.
const SECTIONS: &[(&[&str], &[Setting])] = &[
    (&["selection"], &[honoured("name", Word(SELECTIONS), r#""tournament""#)]),
    (&["selection", "tournament"], &[honoured("k", Range(1, 1 << 20), "2")]),
    (
        &["selection", "beta"],
        &[honoured("a", Number(0.01, 100.0), "1.0"), honoured("b", Number(0.01, 100.0), "2.5")],
    ),
    (
        &["selection", "common"],
        &[
            honoured("ratio", SHARE, "0.5"),
            honoured("elitism", SHARE, "0.05"),
            honoured("replacement", Bool, "true"),
        ],
    ),
    (&["crossover"], &[honoured("name", Word(CROSSOVERS), r#""ux""#)]),
    (
        &["crossover", "common"],
        &[
            honoured("prob", SHARE, "0.9"),
            honoured("mode", Word(&["random", "diverse", "fitness", "rank"]), r#""random""#),
        ],
    ),
    (&["mutation"], &[honoured("prob", SHARE, "null")]),
    (&["survival"], &[honoured("name", Word(&["fitness", "current"]), r#""fitness""#)]),
];

/// The search's settings, or `None` for the `tensile` backend.
pub fn read(cursor: &mut Cursor<'_>, at: &At<'_>, groups: &[Group]) -> Option<Tactics> {
    cursor.keys(at, &["Name", "Config"])?;
    let name = cursor.required(at, "Name")?;
    let name = cursor.value(&name, Word(BACKENDS))?;
    let config = at.get("Config");
    if let Some(config) = &config {
        cursor.entries(config)?;
    }
    if name != "ductile" {
        if let Some(config) = config.filter(|config| !config.node.entries().is_empty()) {
            cursor.report(&IGNORED, &config, "only the `ductile` backend reads this", "remove it");
        }
        return None;
    }
    let mut values = defaults(DUCTILE);
    if let Some(config) = &config {
        cursor.overlay(config, DUCTILE, Unknown::Error, &mut values);
    }
    for &(path, settings) in SECTIONS {
        let mut section = defaults(settings);
        if let Some(at) = path.iter().fold(config.clone(), |at, key| at?.get(key)) {
            let nested: &[&str] = match path {
                ["selection"] => &[SELECTIONS, &["common"]].concat(),
                ["crossover"] => &[CROSSOVERS, &["common"]].concat(),
                ["mutation"] => &["weights"],
                ["survival"] => &["fitness", "current"],
                _ => &[],
            };
            let own: Vec<_> = settings.iter().map(|setting| setting.name).collect();
            if cursor.keys(&at, &[&own, nested].concat()).is_some() {
                cursor.overlay(&at, settings, Unknown::Skip, &mut section);
            }
            let has_settings =
                |key: &str| key == "weights" || SECTIONS.iter().any(|it| it.0 == [path[0], key]);
            for plain in
                nested.iter().filter(|key| !has_settings(key)).filter_map(|key| at.get(key))
            {
                cursor.keys(&plain, &[]);
            }
        }
        let named = section.into_iter().map(|(key, value)| (format!("{}_{key}", path[0]), value));
        values.extend(named);
    }

    let mut genes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for gene in groups.iter().flat_map(|group| Space::new(&group.forks, cursor.dialect).genes()) {
        genes.entry(gene.name).or_default().push(gene.values);
    }
    let costs = config.as_ref().and_then(|config| config.get("weights"));
    let costs =
        costs.map(|at| by_gene(cursor, &at, List(&Number(f64::MIN, f64::MAX), &[]), &genes));
    let factors = config.and_then(|config| config.get("mutation")?.get("weights"));
    let factors = factors.map(|at| by_gene(cursor, &at, POSITIVE, &genes));
    values["weights"] = json!(costs.unwrap_or_default());
    values.insert("mutation_weights".to_owned(), json!(factors.unwrap_or_default()));
    cursor.typed(at, &json!(values))
}

/// A mapping from genes, or a list of such mappings. `genes` has each one's numbers of values.
fn by_gene(
    cursor: &mut Cursor<'_>,
    at: &At<'_>,
    domain: Domain,
    genes: &BTreeMap<String, Vec<usize>>,
) -> Map<String, Value> {
    let entries =
        at.node.as_map().map_or_else(|| cursor.listed_entries(at), |it| it.iter().collect());
    let mut values = Map::new();
    for entry in entries {
        let Some(value) = cursor.value(&at.value(entry), domain) else { continue };
        match (genes.get(entry.name()), value.as_array().map(Vec::len)) {
            // With no genes at all, the groups have mistakes of their own.
            (None, _) if genes.is_empty() => {}
            (None, _) => {
                let help = did_you_mean(entry.name(), genes.keys().map(String::as_str));
                cursor.report(&UNKNOWN_NAME, &at.key(entry), "no group forks this", help);
            }
            (Some(counts), Some(given)) if counts.iter().any(|&count| count != given) => {
                let message = format!("there are {given} weights for {counts:?} values");
                cursor.report(&CONFLICT, &at.value(entry), message, "give one for each value");
            }
            _ => drop(values.insert(entry.name().to_owned(), value)),
        }
    }
    values
}
