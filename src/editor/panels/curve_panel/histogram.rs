//! Where along a curve its input has really been, in the decisions that scored it.

use bevy::prelude::World;

use crate::{
    controller::Inspection,
    editor::panels::view::{Playback, View},
    score::{CurveTerm, VariableRange},
};

const BINS: usize = 40;
const SECONDS_BETWEEN_COUNTS: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Histogram {
    counted: Option<CountedInput>,
    counted_at: f64,
    pub counts: Vec<u32>,
}

#[derive(PartialEq)]
struct CountedInput {
    brain: String,
    node: String,
    part: usize,
    range: VariableRange,
}

impl Histogram {
    /// Counts a curve's input over the history of every watched bot with this brain, unless it has done so lately.
    ///
    /// Pinned inputs are not the game's, and do not count.
    pub fn count(
        &mut self,
        world: &World,
        playback: &Playback,
        view: &View,
        term: &CurveTerm,
        clock: f64,
    ) -> &[u32] {
        let brain = view.brain();
        let node = view.node();
        let counted = Some(CountedInput {
            brain: brain.path().to_owned(),
            node: node.path().to_owned(),
            part: view.part,
            range: term.range,
        });
        if counted == self.counted && clock - self.counted_at < SECONDS_BETWEEN_COUNTS {
            return &self.counts;
        }

        *self = Self { counted, counted_at: clock, counts: vec![0; BINS] };
        let tracks = playback.history(world).into_iter().flat_map(|history| &history.tracks);
        for moment in tracks.flat_map(|track| &track.moments) {
            let decision = &moment.inspection;
            if moment.is_pinned
                || decision.brain().path() != brain.path()
                || decision.explanation().value(node).is_none()
            {
                continue;
            }
            for x in positions_on(term, view, decision).into_iter().filter(|x| !x.is_nan()) {
                let bin = (x * BINS as f32) as usize;
                self.counts[bin.min(BINS - 1)] += 1;
            }
        }
        &self.counts
    }
}

/// Where a decision read a curve: once for the bot, or once for each candidate.
fn positions_on(term: &CurveTerm, view: &View, decision: &Inspection) -> Vec<f32> {
    // The decision may have been made with another version of the brain, so inputs are matched by name.
    let inputs = view.brain().inputs();
    let column = |input: usize| decision.inputs().column(inputs[input].name()).unwrap_or_default();
    let mut rows = 1;
    view.term().for_each_input(&mut |input| rows = rows.max(column(input).len()));
    let position = |row: usize| {
        term.x(&|input| {
            let row = if inputs[input].of().is_some() { row } else { 0 };
            column(input).get(row).copied().unwrap_or(f32::NAN)
        })
    };
    (0..rows).map(position).collect()
}
