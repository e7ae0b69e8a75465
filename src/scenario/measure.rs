//! What is measured, and the values of one run.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::file::choices;

/// The measure of the time in a node is named by this and the node's label.
pub(super) const TIME_IN: &str = "time in ";

/// Something that is compared, such as kills. Declare it once, as a constant.
///
/// ```
/// # use ganas::scenario::Measure;
/// const DEATHS: Measure = Measure::less_is_better("deaths", "a run").with_phrase("dies more often");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    name: &'static str,
    unit: &'static str,
    better: Option<Better>,
    phrase: Option<&'static str>,
}

/// The direction in which a measure improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    /// A higher value is better.
    More,
    /// A lower value is better.
    Less,
}

impl Measure {
    /// How often a bot changes node. Ganas counts it; list it only to choose its place in reports.
    pub const SWITCHES: Self = Self::neutral("switches", "a minute").with_phrase("switches more often");

    /// A measure to raise.
    pub const fn more_is_better(name: &'static str, unit: &'static str) -> Self {
        Self { better: Some(Better::More), ..Self::neutral(name, unit) }
    }

    /// A measure to lower.
    pub const fn less_is_better(name: &'static str, unit: &'static str) -> Self {
        Self { better: Some(Better::Less), ..Self::neutral(name, unit) }
    }

    /// A measure that describes a style of play, in which neither direction is better.
    pub const fn neutral(name: &'static str, unit: &'static str) -> Self {
        Self { name, unit, better: None, phrase: None }
    }

    /// Sets what the verdict says of the contender with the higher value. The default is "has more NAME".
    #[must_use]
    pub const fn with_phrase(self, phrase: &'static str) -> Self {
        Self { phrase: Some(phrase), ..self }
    }

    /// The name in reports and on the command line.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The unit, such as "m" or "a run".
    pub const fn unit(&self) -> &'static str {
        self.unit
    }

    /// The direction in which it improves, if it has one.
    pub const fn better(&self) -> Option<Better> {
        self.better
    }

    pub(super) fn phrase(&self) -> String {
        self.phrase.map_or_else(|| format!("has more {}", self.name), str::to_owned)
    }
}

/// The values that have been recorded for each contender.
#[derive(Clone, Debug)]
pub struct Measures {
    pub(super) declared: Vec<Measure>,
    pub(super) contenders: Vec<ContenderValues>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ContenderValues {
    pub name: String,
    /// The means by the name of their measure.
    pub means: BTreeMap<&'static str, Mean>,
    /// The seconds that its bots spent in each node, by the node's label.
    pub node_seconds: BTreeMap<String, NodeSeconds>,
    /// The seconds for which the bots of each slot existed, summed over those bots.
    pub bot_seconds: BTreeMap<String, f64>,
    pub visits: Vec<Vec2>,
    pub attachment: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NodeSeconds {
    pub slot: String,
    pub seconds: f64,
}

/// A weighted mean that values can be added to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mean {
    total: f64,
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, total: f64, weight: f64) {
        self.total += total;
        self.weight += weight;
    }

    pub fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.total / self.weight)
    }
}

impl ContenderValues {
    /// The percentage of their time that its bots spent in each node.
    pub fn node_shares(&self) -> BTreeMap<String, f64> {
        let share = |node: &NodeSeconds| 100.0 * node.seconds / self.bot_seconds[&node.slot];
        self.node_seconds.iter().map(|(label, node)| (label.clone(), share(node))).collect()
    }

    pub fn mean(&self, measure: &str) -> Option<f64> {
        match self.means.get(measure) {
            Some(mean) => mean.value(),
            None => self.node_shares().get(measure.strip_prefix(TIME_IN)?).copied(),
        }
    }
}

impl Measures {
    pub(super) fn new<'a>(declared: &[Measure], contenders: impl Iterator<Item = &'a str>) -> Self {
        let blank = |name: &str| ContenderValues { name: name.to_owned(), ..Default::default() };
        Self { declared: declared.to_vec(), contenders: contenders.map(blank).collect() }
    }

    /// Records one value. If several are recorded, such as one for each bot, their mean counts.
    ///
    /// A value that is not finite, such as a ratio of nothing, is left out.
    ///
    /// # Panics
    /// If the scenario does not list the contender or the measure.
    #[track_caller]
    pub fn record(&mut self, contender: &str, measure: Measure, value: impl Into<f64>) {
        let is_declared = self.declared.contains(&measure);
        assert!(is_declared, "the measure {:?} is missing from `Scenario::measures`", measure.name);
        let values = self.values_of(contender);
        let value = value.into();
        if value.is_finite() {
            values.means.entry(measure.name).or_default().add(value, 1.0);
        }
    }

    /// Adds a point to a contender's heat map, for something other than its bots' `Transform`s.
    #[track_caller]
    pub fn record_visit(&mut self, contender: &str, point: Vec2) {
        self.values_of(contender).visits.push(point);
    }

    /// Keeps details of a seed's first run, for [`Scenario::page_section`](super::Scenario::page_section).
    #[track_caller]
    pub fn attach(&mut self, contender: &str, details: &impl Serialize) {
        let details =
            serde_json::to_value(details).expect("an attachment must be something that JSON can hold");
        self.values_of(contender).attachment.get_or_insert(details);
    }

    /// The mean that was recorded for a measure, such as `"kills"`, `"switches"` or `"time in flee"`.
    pub fn get(&self, contender: &str, measure: &str) -> Option<f64> {
        self.contenders.iter().find(|values| values.name == contender)?.mean(measure)
    }

    #[track_caller]
    fn values_of(&mut self, contender: &str) -> &mut ContenderValues {
        let Some(index) = self.contenders.iter().position(|values| values.name == contender) else {
            let names = self.contenders.iter().map(|values| values.name.as_str());
            panic!(
                "there is no contender {contender:?}: {}",
                choices("the contenders are", contender, names)
            );
        };
        &mut self.contenders[index]
    }
}
