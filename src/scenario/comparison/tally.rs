//! From the rows of seeds to means and differences.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Comparison, ContenderResult, Difference, Experiment, MeasureResult, Seeds,
    experiment::MeasureInfo,
    shard::ShardRow,
    statistics::{estimate, holm_limit, mean},
    verdict::verdict,
};
use crate::{
    file::{Diagnostic, Diagnostics},
    scenario::measure::TIME_IN,
};

/// The rows so far. They may come in any order, and the conclusion is the same.
pub(super) struct Tally {
    experiment: Experiment,
    seeds: BTreeMap<u64, Vec<ContenderResult>>,
    visits: Vec<Vec<u64>>,
}

impl Tally {
    pub fn new(experiment: Experiment) -> Self {
        let visits = vec![vec![0; experiment.patch_count()]; experiment.contenders.len()];
        Self { experiment, seeds: BTreeMap::new(), visits }
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Keeps only a few numbers of the row, so that memory grows slowly with the seeds.
    pub fn add(&mut self, mut row: ShardRow) {
        // Each shard has had a trial run of its own, and one warning of a kind is enough.
        if self.experiment.warnings.is_empty() {
            self.experiment.warnings = row.experiment.warnings;
        }
        for (totals, result) in self.visits.iter_mut().zip(&mut row.results) {
            for (total, visits) in totals.iter_mut().zip(std::mem::take(&mut result.visits)) {
                *total += u64::from(visits);
            }
        }
        let lowest_so_far = self.seeds.keys().next().copied();
        self.seeds.insert(row.seed, row.results);

        // Only the lowest seed is shown in detail.
        let Some(lowest_so_far) = lowest_so_far else { return };
        for result in self.seeds.get_mut(&lowest_so_far.max(row.seed)).into_iter().flatten() {
            result.timeline = Vec::new();
            result.attachment = None;
        }
    }

    /// Gives nothing if no row was added.
    pub fn conclude(mut self) -> Option<Comparison> {
        let mut measures = self.judged_measures();
        mark_clear_differences(&mut measures);
        let seed_count = self.seeds.len();
        let verdict = (0..self.pairs().count()).map(|pair| verdict(&measures, pair, seed_count)).collect();

        let cost = plain_measure("cost of a decision".to_owned(), "ns", String::new());
        measures.push(MeasureResult {
            is_timed: true,
            ..self.measure(&cost, |result| result.decision_nanoseconds)
        });

        let warnings = self.warnings();
        let command = self.experiment.command(&self.seeds.keys().copied().collect::<Seeds>());
        let (sample_seed, sample_results) = self.seeds.pop_first()?;
        Some(Comparison {
            command,
            seeds: seed_count,
            verdict,
            measures,
            experiment: self.experiment,
            visits: self.visits,
            sample_seed,
            sample_results,
            section: None,
            warnings,
        })
    }

    fn warnings(&self) -> Diagnostics {
        let warning = |message: &str| Diagnostic::error(&self.experiment.map, message).into_warning();
        let mut warnings = Diagnostics::default();
        warnings.extend(self.experiment.warnings.iter().map(|message| warning(message)));
        if self.seeds.len() > 1 && self.are_all_seeds_alike() {
            let alike = warning("every seed gave the same results, so the intervals are those of one game");
            warnings
                .push(alike.with_help("make the runs longer, or draw the game's chance from `run.seed()`"));
        }
        warnings
    }

    fn are_all_seeds_alike(&self) -> bool {
        let is_alike = |(one, other): (&ContenderResult, &ContenderResult)| {
            one.figures == other.figures && one.nodes == other.nodes
        };
        let mut neighbours = self.seeds.values().zip(self.seeds.values().skip(1));
        neighbours.all(|(one, next)| one.iter().zip(next).all(is_alike))
    }

    /// The scenario's measures, and then the time in each node.
    fn judged_measures(&self) -> Vec<MeasureResult> {
        let mut measures = Vec::new();
        for info in &self.experiment.measures {
            measures.push(self.measure(info, |result| *result.figures.get(&info.name)?));
        }
        let nodes: BTreeSet<&String> =
            self.seeds.values().flatten().flat_map(|result| result.nodes.keys()).collect();
        for node in nodes {
            let info = plain_measure(format!("{TIME_IN}{node}"), "%", format!("spends more time in {node}"));
            measures.push(self.measure(&info, |result| Some(result.nodes.get(node).copied().unwrap_or(0.0))));
        }
        measures
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = self.experiment.contenders.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
    }

    fn measure(&self, info: &MeasureInfo, read: impl Fn(&ContenderResult) -> Option<f64>) -> MeasureResult {
        let contenders = &self.experiment.contenders;
        let mean_of = |contender: usize| {
            let values: Vec<f64> =
                self.seeds.values().filter_map(|results| read(&results[contender])).collect();
            mean(&values)
        };
        let difference_of = |(first, second): (usize, usize)| {
            let in_seed =
                |results: &Vec<ContenderResult>| Some(read(&results[first])? - read(&results[second])?);
            let differences: Vec<f64> = self.seeds.values().filter_map(in_seed).collect();
            Difference {
                first: contenders[first].name.clone(),
                second: contenders[second].name.clone(),
                seeds: differences.len(),
                estimate: estimate(&differences),
                is_clear: false,
            }
        };
        MeasureResult {
            name: info.name.clone(),
            unit: info.unit.clone(),
            better: info.better,
            is_timed: false,
            means: (0..contenders.len()).map(mean_of).collect(),
            differences: self.pairs().map(difference_of).collect(),
            phrase: info.phrase.clone(),
        }
    }
}

fn plain_measure(name: String, unit: &str, phrase: String) -> MeasureInfo {
    MeasureInfo { name, unit: unit.to_owned(), phrase, better: None }
}

fn mark_clear_differences(measures: &mut [MeasureResult]) {
    let differences = measures.iter().flat_map(|measure| &measure.differences);
    let p_values = differences.filter_map(|difference| Some(difference.estimate?.p)).collect();
    let Some(limit) = holm_limit(p_values) else { return };
    for difference in measures.iter_mut().flat_map(|measure| &mut measure.differences) {
        difference.is_clear = difference.estimate.is_some_and(|estimate| estimate.p <= limit);
    }
}
