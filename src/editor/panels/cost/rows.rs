//! The rows of the Cost tab: what was measured, with the cure for each kind of cost.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use bevy::prelude::World;

use crate::{
    brain::Node,
    editor::widgets::style::short_name,
    plugin::{BrainProfile, Profile},
    score::{Input, Origin},
    spatial::Measure,
    text::{t, tr},
};

pub(super) struct CostRow {
    pub name: String,
    /// The total over all the ticks that were measured, as `count` is.
    pub time: Duration,
    count: u64,
    counted: Counted,
    pub cure: &'static str,
}

/// What a row's count is of.
#[derive(Clone, Copy)]
enum Counted {
    Decisions,
    Starts,
    Values,
    Candidates,
    TreeTicks,
    /// The row is a node's scoring, which has no count.
    Nothing,
    /// The row is the time that no other row of its list has.
    Rest,
}

impl CostRow {
    /// Says how much was done in a tick.
    pub fn work(&self, ticks: u32) -> String {
        let mean = self.count as f64 / f64::from(ticks);
        let count = match mean {
            ..0.1 => format!("{mean:.2}"),
            ..10.0 => format!("{mean:.1}"),
            _ => format!("{mean:.0}"),
        };
        match self.counted {
            Counted::Decisions => tr!("{count} decisions a tick.", count),
            Counted::Starts => tr!("{count} actions start in a tick.", count),
            Counted::Values => tr!("{count} values are computed in a tick.", count),
            Counted::Candidates => tr!("{count} candidates are found in a tick.", count),
            Counted::TreeTicks => tr!("{count} ticks of its tree in each tick of the game.", count),
            Counted::Nothing => t("the time to score it, with the inputs of any candidates.").to_owned(),
            Counted::Rest => t("the time that no other row has.").to_owned(),
        }
    }
}

/// Adds up the rows that have the same name, as those of a brain with different options do, and sorts them.
fn most_expensive_first(rows: impl Iterator<Item = CostRow>) -> Vec<CostRow> {
    let mut by_name: BTreeMap<String, CostRow> = BTreeMap::new();
    for row in rows {
        if let Some(total) = by_name.get_mut(&row.name) {
            total.time += row.time;
            total.count += row.count;
        } else {
            by_name.insert(row.name.clone(), row);
        }
    }
    let mut rows: Vec<CostRow> = by_name.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.time));
    rows
}

pub(super) fn of_brains(profile: &Profile) -> Vec<CostRow> {
    let brains = profile.brains.iter().map(|measured| CostRow {
        name: short_name(measured.brain().path()).to_owned(),
        time: measured.decisions.time + measured.tree_ticks.iter().map(|cost| cost.time).sum(),
        count: measured.decisions.count,
        counted: Counted::Decisions,
        cure: t(
            "Bots that matter less can decide less often. In the game's code, give them a slower Cadence.",
        ),
    });
    let switching = CostRow {
        name: t("Switching actions").to_owned(),
        time: profile.switching.time,
        count: profile.switching.count,
        counted: Counted::Starts,
        cure: t(
            "More momentum makes bots switch less often. In the game's code, an action can be stored as a SparseSet.",
        ),
    };
    let mut rows = most_expensive_first(brains.chain([switching]));
    let rest = CostRow {
        name: t("The rest").to_owned(),
        time: profile.time.saturating_sub(rows.iter().map(|row| row.time).sum()),
        count: 0,
        counted: Counted::Rest,
        cure: t("Most of it is the editor's record of decisions, which goes when the editor closes."),
    };
    rows.push(rest);
    rows
}

pub(super) fn of_inputs<'a>(world: &World, versions: impl Iterator<Item = &'a BrainProfile>) -> Vec<CostRow> {
    let mut rows = Vec::new();
    for measured in versions {
        let brain = measured.brain();
        for (position, (input, cost)) in brain.inputs().iter().zip(&measured.inputs).enumerate() {
            if cost.count > 0 && input.clock().is_none() {
                rows.push(CostRow {
                    name: input.name().to_owned(),
                    time: cost.time,
                    count: cost.count,
                    counted: Counted::Values,
                    cure: cure_for_input(input, measured.is_system(world, position)),
                });
            }
        }
        for (set, cost) in brain.target_sets().zip(&measured.sets).filter(|(_, cost)| !cost.time.is_zero()) {
            rows.push(CostRow {
                name: tr!("finding {set}", set),
                time: cost.time,
                count: cost.count,
                counted: Counted::Candidates,
                cure: t("Offer fewer, or give their nodes a condition on the bot's own inputs. While that is false, none is looked for."),
            });
        }
    }
    most_expensive_first(rows.into_iter())
}

fn cure_for_input(input: &Input, is_system: bool) -> &'static str {
    match &input.origin {
        Origin::Measure { measure: Measure::PathLength { .. } | Measure::Visible { .. }, .. } => t(
            "Each value takes a raycast or a path search. Rule candidates out first, with a condition on a distance.",
        ),
        _ if input.of().is_some() => t(
            "It is computed for each candidate. Rule candidates out first, with a condition on a cheaper input.",
        ),
        _ if is_system => {
            t("It is a system, which runs once for each bot. A closure over components is faster.")
        }
        Origin::Game => {
            t("If it is slow, have the game compute it less often, and keep the result in a component.")
        }
        _ => t("It is looked up for each bot. An input that the game computes from a component is faster."),
    }
}

pub(super) fn of_nodes<'a>(versions: impl Iterator<Item = &'a BrainProfile>) -> Vec<CostRow> {
    let mut rows = Vec::new();
    let mut rest = Duration::ZERO;
    for measured in versions {
        rest += measured.decisions.time.saturating_sub(measured.scoring.iter().sum());
        for node in measured.brain().nodes() {
            rows.push(CostRow {
                name: node.path().to_owned(),
                time: measured.scoring[node.index],
                count: 0,
                counted: Counted::Nothing,
                cure: cure_for_scoring(node),
            });
            let ticks = measured.tree_ticks[node.index];
            rows.push(CostRow {
                name: tr!("tree of {node}", node = node.path()),
                time: ticks.time,
                count: ticks.count,
                counted: Counted::TreeTicks,
                cure: t("A tree that waits is not ticked. Utility nodes, checks and loops of instant actions keep it busy."),
            });
        }
    }
    let mut rows = most_expensive_first(rows.into_iter().filter(|row| !row.time.is_zero()));
    rows.extend((!rest.is_zero()).then(|| CostRow {
        name: t("The rest").to_owned(),
        time: rest,
        count: 0,
        counted: Counted::Rest,
        cure: t("This is reading inputs, choosing and keeping state. A bot that the editor shows has all its inputs read."),
    }));
    rows
}

fn cure_for_scoring(node: &Node) -> &'static str {
    if node.for_each.is_some() {
        t(
            "Give it a condition or a factor on the bot's own inputs, so that it skips its candidates while it cannot win.",
        )
    } else {
        t("Use fewer curves and keys, or give it a condition. A node is not scored while that is false.")
    }
}
