//! From rows to measures, differences and a verdict.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{
    Experiment, Row, Seeds,
    experiment::MeasureKind,
    row::Performance,
    statistics::{Estimate, estimate, holm_limit, mean},
};

/// The rows so far. They may come in any order, and the conclusion is the same.
pub struct Tally {
    experiment: Experiment,
    seeds: BTreeMap<u64, Vec<Performance>>,
    visits: Vec<Vec<u64>>,
}

#[derive(Serialize)]
pub struct Conclusion {
    pub command: String,
    pub seeds: usize,
    /// A paragraph for each pair of contenders.
    pub verdict: Vec<String>,
    pub measures: Vec<Measure>,
    pub experiment: Experiment,
    #[serde(skip)]
    pub visits: Vec<Vec<u64>>,
    /// The lowest seed, with its results.
    #[serde(skip)]
    pub sample: Option<(u64, Vec<Performance>)>,
}

#[derive(Serialize)]
pub struct Measure {
    pub name: String,
    pub unit: String,
    /// By the wall clock, and so no part of the verdict, which must be the same on every machine.
    pub is_timed: bool,
    /// For each contender.
    pub means: Vec<Option<f64>>,
    /// For each pair.
    pub differences: Vec<Difference>,
    /// What the contender with more of it does, such as "dies more often".
    #[serde(skip)]
    more: String,
}

/// The first contender's measure less the second's.
#[derive(Serialize)]
pub struct Difference {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub estimate: Option<Estimate>,
    pub is_clear: bool,
}

impl Tally {
    pub fn new(experiment: Experiment) -> Self {
        Self {
            visits: vec![vec![0; experiment.patches()]; experiment.contenders.len()],
            experiment,
            seeds: BTreeMap::new(),
        }
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Keeps only a row's few numbers, so that memory grows slowly with seeds.
    pub fn add(&mut self, mut row: Row) {
        for (total, result) in self.visits.iter_mut().zip(&mut row.results) {
            total
                .iter_mut()
                .zip(std::mem::take(&mut result.visits))
                .for_each(|(total, visits)| *total += u64::from(visits));
        }
        let lowest = self.seeds.first_key_value().map_or(row.seed, |(seed, _)| *seed);
        self.seeds.insert(row.seed, row.results);
        if let Some(results) = self.seeds.get_mut(&lowest.max(row.seed)).filter(|_| lowest != row.seed) {
            results.iter_mut().for_each(|result| (result.timeline, result.report) = (Vec::new(), None));
        }
    }

    pub fn conclude(mut self) -> Conclusion {
        let of_figure = |kind: &MeasureKind| {
            self.measure(&kind.name, &kind.unit, &kind.more, |result| *result.figures.get(&kind.name)?)
        };
        let mut measures: Vec<Measure> = self.experiment.measures.iter().map(of_figure).collect();
        let nodes: BTreeSet<&String> =
            self.seeds.values().flatten().flat_map(|result| result.nodes.keys()).collect();
        for node in nodes {
            let share = |result: &Performance| Some(result.nodes.get(node).copied().unwrap_or(0.0));
            measures.push(self.measure(
                &format!("time in {node}"),
                "%",
                &format!("spends more time in {node}"),
                share,
            ));
        }
        let differences = measures.iter().flat_map(|measure| &measure.differences);
        let limit = holm_limit(differences.filter_map(|difference| Some(difference.estimate?.p)).collect());
        for difference in measures.iter_mut().flat_map(|measure| &mut measure.differences) {
            difference.is_clear =
                difference.estimate.zip(limit).is_some_and(|(estimate, limit)| estimate.p <= limit);
        }
        let verdict =
            (0..self.pairs().count()).map(|pair| verdict(&measures, pair, self.seeds.len())).collect();
        measures.push(Measure {
            is_timed: true,
            ..self.measure("cost of a decision", "ns", "", |result| result.decision_nanoseconds)
        });
        Conclusion {
            command: self.experiment.command(&Seeds::of_sorted(self.seeds.keys().copied())),
            seeds: self.seeds.len(),
            verdict,
            measures,
            sample: self.seeds.pop_first(),
            experiment: self.experiment,
            visits: self.visits,
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = self.experiment.contenders.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
    }

    fn measure(
        &self,
        name: &str,
        unit: &str,
        more: &str,
        read: impl Fn(&Performance) -> Option<f64>,
    ) -> Measure {
        let contenders = &self.experiment.contenders;
        let over_seeds = |value: &dyn Fn(&[Performance]) -> Option<f64>| {
            self.seeds.values().filter_map(|results| value(results)).collect::<Vec<_>>()
        };
        let difference = |(first, second): (usize, usize)| Difference {
            first: contenders[first].name.clone(),
            second: contenders[second].name.clone(),
            estimate: estimate(&over_seeds(&|results| {
                Some(read(&results[first])? - read(&results[second])?)
            })),
            is_clear: false,
        };
        Measure {
            name: name.to_owned(),
            unit: unit.to_owned(),
            is_timed: false,
            means: (0..contenders.len())
                .map(|contender| mean(&over_seeds(&|results| read(&results[contender]))))
                .collect(),
            differences: self.pairs().map(difference).collect(),
            more: more.to_owned(),
        }
    }
}

fn verdict(measures: &[Measure], pair: usize, seeds: usize) -> String {
    let Difference { first, second, .. } = &measures[0].differences[pair];
    let mut sentences = Vec::new();
    for (name, sign) in [(first, 1.0), (second, -1.0)] {
        let has_more = |measure: &&Measure| {
            let difference = &measure.differences[pair];
            difference.is_clear && difference.estimate.is_some_and(|estimate| estimate.mean * sign > 0.0)
        };
        let habits: Vec<&str> =
            measures.iter().filter(has_more).map(|measure| measure.more.as_str()).collect();
        sentences.extend((!habits.is_empty()).then(|| format!("{name} {}", listed(&habits, "and"))));
    }
    let unclear: Vec<&str> = measures
        .iter()
        .filter(|measure| !measure.differences[pair].is_clear)
        .map(|measure| measure.name.as_str())
        .collect();
    let finding = match (sentences.is_empty(), unclear.is_empty()) {
        _ if seeds < 2 => "no clear difference, as one seed cannot show any".to_owned(),
        (true, _) => "no clear difference in any measure".to_owned(),
        (false, true) => sentences.join("; "),
        (false, false) => {
            format!("{}. There is no clear difference in {}", sentences.join("; "), listed(&unclear, "or"))
        }
    };
    format!("{first} against {second}: {finding}.")
}

fn listed(items: &[&str], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
