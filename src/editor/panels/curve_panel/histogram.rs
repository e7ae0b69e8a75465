//! Where along a curve its input has really been, in the decisions that scored it.

use bevy::prelude::World;

use crate::{
    editor::panels::view::{Playback, View},
    score::{CurveTerm, Range},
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
    input: String,
    range: Range,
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
        let input = brain.inputs()[term.input].name();
        let counted = Some(CountedInput {
            brain: brain.path().to_owned(),
            node: node.path().to_owned(),
            input: input.to_owned(),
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
            let values = decision.inputs().column(input).unwrap_or_default();
            for value in values.iter().filter(|value| !value.is_nan()) {
                let bin = (term.range.normalise(*value) * BINS as f32) as usize;
                self.counts[bin.min(BINS - 1)] += 1;
            }
        }
        &self.counts
    }
}
