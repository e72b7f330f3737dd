//! `Backend`: whether to try every permutation, or to search.

use std::collections::BTreeMap;

use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::yaml::Shape::{
    self, Array, Bool, Deferred, Either, Listed, Named, Number, Range, Word,
};
use rocsmith_base::yaml::{Entries, Located, Others, Part, Record, Site, Unused};
use rocsmith_base::{record, words};

use super::group::Group;
use super::reading::Reading;
use crate::rules::{CONFLICT, IGNORED, UNKNOWN_NAME};
use crate::search::{Crossover, Pairing, SearchConfig, Selection, Survival};
use crate::space::Space;

const SHARE: Shape = Number(0.0, 1.0);
const POSITIVE: Shape = Number(0.0, f64::MAX);
const COUNT: Shape = Range(1, 1 << 20);
const COSTS: Shape = Array(&Shape::FLOAT, &[]);
/// The section of an operator that has no settings.
const EMPTY: Shape =
    Shape::Record(&Record { what: "an operator's section", keys: &[], others: Others::Refused });

/// A mapping from genes to values of one shape, or a list of such mappings.
macro_rules! by_gene {
    ($shape:expr) => {
        Either(
            &Named(&$shape),
            &Listed(&Record { what: "weights", keys: &[], others: Others::Each(&$shape) }),
        )
    };
}

words! {
    pub enum BackendName {
        Tensile = "tensile",
        Ductile = "ductile",
    }
}

record! {
    pub struct Backend as "Backend" => {
        /// `tensile` tries every permutation, and `ductile` searches.
        "Name" => name: BackendName = BackendName::SHAPE, required;
        /// The settings of the search.
        "Config" => config: Part = Deferred(&Ductile::SHAPE);
    }

    struct Ductile as "the search's Config" => {
        /// The size of a generation.
        pop_size: usize = Range(3, 1 << 20), default("512");
        /// The most generations to run.
        n_gen: usize = COUNT, default("30");
        /// It decides every random choice.
        seed: u64 = Range(0, i64::MAX), default("0");
        /// One kernel for all sizes, rather than one for each.
        soo: bool = Bool, default("false");
        /// The number of generations over which progress is judged.
        period: usize = Range(0, 1 << 20), default("5");
        /// The gain below which the search has settled.
        tol: f64 = POSITIVE, default("0.0008");
        /// The diversity below which generations shrink.
        div_thr: f64 = SHARE, default("0.5");
        /// The most draws for one new, valid kernel.
        max_iters: usize = COUNT, default("250");
        /// For a parameter, the cost of each of its values. Cheap values are drawn more often.
        weights: Entries<Located<Vec<f64>>> = by_gene!(COSTS);
        /// How much the costs count.
        weight_beta: f64 = POSITIVE, default("0.25");
        /// NumElementsToValidate while searching.
        n_elements_to_validate: i64 = Range(-1, i64::MAX), default("0");
        /// How parents are chosen.
        selection: SelectionSection = SelectionSection::SHAPE;
        /// How two parents are crossed.
        crossover: CrossoverSection = CrossoverSection::SHAPE;
        /// How a child mutates.
        mutation: MutationSection = MutationSection::SHAPE;
        /// Who makes up the next generation.
        survival: SurvivalSection = SurvivalSection::SHAPE;
    }

    struct SelectionSection as "`selection`" => {
        /// The operator.
        name: Selection =
            Word(&["tournament", "beta", "rank", "random", "roulette_wheel", "truncation", "ranked_round_robin"]),
            default("tournament");
        /// The settings of `tournament`.
        tournament: Tournament = Tournament::SHAPE;
        /// The settings of `beta`.
        beta: Beta = Beta::SHAPE;
        /// The settings of every operator.
        common: SelectionCommon = SelectionCommon::SHAPE;
        /// It has no settings.
        rank: Unused = EMPTY;
        /// It has no settings.
        random: Unused = EMPTY;
        /// It has no settings.
        roulette_wheel: Unused = EMPTY;
        /// It has no settings.
        truncation: Unused = EMPTY;
        /// It has no settings.
        ranked_round_robin: Unused = EMPTY;
    }

    struct Tournament as "`tournament`" => {
        /// How many compete.
        k: usize = COUNT, default("2");
    }

    struct Beta as "`beta`" => {
        /// The distribution's first parameter.
        a: f64 = Number(0.01, 100.0), default("1.0");
        /// The distribution's second parameter.
        b: f64 = Number(0.01, 100.0), default("2.5");
    }

    struct SelectionCommon as "`common`" => {
        /// The share of the population that become parents.
        ratio: f64 = SHARE, default("0.5");
        /// The share of the parents that are simply the best.
        elitism: f64 = SHARE, default("0.05");
        /// Whether one can be chosen twice.
        replacement: bool = Bool, default("true");
    }

    struct CrossoverSection as "`crossover`" => {
        /// The operator.
        name: Crossover = Word(&["ux", "hux", "spx", "tpx"]), default("ux");
        /// The settings of every operator.
        common: CrossoverCommon = CrossoverCommon::SHAPE;
        /// It has no settings.
        ux: Unused = EMPTY;
        /// It has no settings.
        hux: Unused = EMPTY;
        /// It has no settings.
        spx: Unused = EMPTY;
        /// It has no settings.
        tpx: Unused = EMPTY;
    }

    struct CrossoverCommon as "`common`" => {
        /// The chance that a pair is crossed.
        prob: f64 = SHARE, default("0.9");
        /// How a mate is chosen.
        mode: Pairing = Word(&["random", "diverse", "fitness", "rank"]), default("random");
    }

    struct MutationSection as "`mutation`" => {
        /// The chance that a gene mutates. By default one gene does, on average.
        prob: Option<f64> = SHARE;
        /// For a parameter, a factor on that chance.
        weights: Entries<Located<f64>> = by_gene!(POSITIVE);
    }

    struct SurvivalSection as "`survival`" => {
        /// The operator.
        name: Survival = Word(&["fitness", "current"]), default("fitness");
        /// It has no settings.
        fitness: Unused = EMPTY;
        /// It has no settings.
        current: Unused = EMPTY;
    }
}

impl Backend {
    /// The search's settings, or `None` for the `tensile` backend.
    pub fn search_config(
        &self,
        reading: &mut Reading<'_>,
        groups: &[Group],
    ) -> Option<SearchConfig> {
        if self.name == BackendName::Tensile {
            if self
                .config
                .node
                .as_map()
                .map_or(!self.config.site.is_empty, |entries| !entries.is_empty())
            {
                reading.report(
                    &IGNORED,
                    &self.config.site,
                    "only the `ductile` backend reads this",
                    "remove it",
                );
            }
            return None;
        }
        let given: Ductile = reading.reader.part(&self.config)?;
        let genes = Genes::of(groups, reading);
        for (name, costs) in given.weights.iter() {
            genes.check(reading, name, &costs.site, Some(costs.len()));
        }
        for (name, factor) in given.mutation.weights.iter() {
            genes.check(reading, name, &factor.site, None);
        }
        let Ductile { selection, crossover, mutation, .. } = given;
        Some(SearchConfig {
            pop_size: given.pop_size,
            n_gen: given.n_gen,
            seed: given.seed,
            soo: given.soo,
            n_elements_to_validate: given.n_elements_to_validate,
            period: given.period,
            tol: given.tol,
            div_thr: given.div_thr,
            max_iters: given.max_iters,
            weights: by_name(given.weights),
            weight_beta: given.weight_beta,
            selection_name: selection.name,
            selection_k: selection.tournament.k,
            selection_a: selection.beta.a,
            selection_b: selection.beta.b,
            selection_ratio: selection.common.ratio,
            selection_elitism: selection.common.elitism,
            selection_replacement: selection.common.replacement,
            crossover_name: crossover.name,
            crossover_prob: crossover.common.prob,
            crossover_mode: crossover.common.mode,
            mutation_prob: mutation.prob,
            mutation_weights: by_name(mutation.weights),
            survival_name: given.survival.name,
        })
    }
}

fn by_name<T>(entries: Entries<Located<T>>) -> BTreeMap<String, T> {
    entries.0.into_iter().map(|(name, given)| (name.text, given.value)).collect()
}

/// Each gene's number of values, in every group that forks it.
struct Genes(BTreeMap<String, Vec<usize>>);

impl Genes {
    fn of(groups: &[Group], reading: &Reading<'_>) -> Self {
        let mut genes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for gene in
            groups.iter().flat_map(|group| Space::new(&group.forks, reading.dialect).genes())
        {
            genes.entry(gene.name).or_default().push(gene.values);
        }
        Self(genes)
    }

    /// Checks that a gene exists, and that it has as many values as it is given `weights`.
    fn check(&self, reading: &mut Reading<'_>, name: &str, site: &Site, weights: Option<usize>) {
        match (self.0.get(name), weights) {
            // With no genes at all, the groups have mistakes of their own.
            (None, _) if self.0.is_empty() => {}
            (None, _) => {
                let help = did_you_mean(name, self.0.keys().map(String::as_str));
                reading.report_key(&UNKNOWN_NAME, site, "no group forks this", help);
            }
            (Some(counts), Some(given)) if counts.iter().any(|&count| count != given) => {
                let message = format!("there are {given} weights for {counts:?} values");
                reading.report(&CONFLICT, site, message, "give one for each value");
            }
            _ => {}
        }
    }
}
