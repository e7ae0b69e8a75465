//! Where along a curve its input has really been, in the decisions that scored it.

use bevy::prelude::World;

use crate::{
    editor::panels::view::{View, playback::Playback},
    score::CurveTerm,
};

pub(crate) const BINS: usize = 40;
const SECONDS_BETWEEN_COUNTS: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Histogram {
    /// The brain, node and input that were counted, with the range's ends.
    subject: (String, String, String, [f32; 2]),
    counted_at: f64,
    pub counts: Vec<u32>,
}

impl Histogram {
    /// Over the history of every watched bot with this brain. Pinned inputs are not the game's, and do not count.
    pub fn of(
        &mut self,
        world: &World,
        playback: &Playback,
        view: &View,
        term: &CurveTerm,
        clock: f64,
    ) -> &[u32] {
        let brain = view.brain();
        let node = view.node();
        let input = view.brain().inputs()[term.input].name();
        let subject = (
            brain.path().to_owned(),
            node.path().to_owned(),
            input.to_owned(),
            [term.range.low, term.range.high],
        );
        if subject == self.subject && clock - self.counted_at < SECONDS_BETWEEN_COUNTS {
            return &self.counts;
        }
        *self = Self { subject, counted_at: clock, counts: vec![0; BINS] };
        let moments = playback
            .history(world)
            .into_iter()
            .flat_map(|history| &history.tracks)
            .flat_map(|track| &track.moments);
        for decision in moments.filter(|moment| !moment.is_pinned).map(|moment| &moment.inspection) {
            if decision.brain().path() == brain.path() && decision.explanation().value(node).is_some() {
                for value in
                    decision.inputs().column(input).unwrap_or_default().iter().filter(|value| !value.is_nan())
                {
                    self.counts[((term.range.normalise(*value) * BINS as f32) as usize).min(BINS - 1)] += 1;
                }
            }
        }
        &self.counts
    }
}
