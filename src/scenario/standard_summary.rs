//! What `sim` prints for a scenario that has no summary of its own.

use std::{collections::BTreeMap, fmt, time::Duration};

use serde::Serialize;

use super::{Measure, Measures, RunSetup, measure::TIME_IN};

#[derive(Serialize)]
pub(super) struct StandardSummary {
    scenario: String,
    seed: u64,
    seconds: f64,
    contenders: Vec<ContenderSummary>,
    #[serde(skip)]
    measures: Vec<Measure>,
}

#[derive(Serialize)]
struct ContenderSummary {
    name: String,
    figures: BTreeMap<&'static str, Option<f64>>,
    /// The percentage of the time in each node.
    nodes: BTreeMap<String, f64>,
}

impl StandardSummary {
    pub fn new(scenario: String, run: &RunSetup, elapsed: Duration, measures: &Measures) -> Self {
        let playing = measures.contenders.iter().filter(|values| run.playing.contains(&values.name));
        let contenders = playing.map(|values| ContenderSummary {
            name: values.name.clone(),
            figures: measures
                .declared
                .iter()
                .map(|measure| (measure.name(), values.mean(measure.name())))
                .collect(),
            nodes: values.node_shares(),
        });
        Self {
            scenario,
            seed: run.seed,
            seconds: elapsed.as_secs_f64(),
            contenders: contenders.collect(),
            measures: measures.declared.clone(),
        }
    }
}

impl fmt::Display for StandardSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, seed {}, {} s", self.scenario, self.seed, self.seconds)?;
        for contender in &self.contenders {
            write!(f, "\n\n{}", contender.name)?;
            for measure in &self.measures {
                let value =
                    contender.figures[measure.name()].map_or("–".to_owned(), |value| format!("{value:.2}"));
                write!(f, "\n  {:<26}{value:>9} {}", measure.name(), measure.unit())?;
            }
            for (node, share) in &contender.nodes {
                write!(f, "\n  {:<26}{share:>9.2} %", format!("{TIME_IN}{node}"))?;
            }
        }
        Ok(())
    }
}
