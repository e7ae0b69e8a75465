//! Working out a proposal, on a thread of its own.

use std::thread::{self, JoinHandle};

use crate::{
    brain::Brain,
    controller::{Inspection, explain},
    file::Diagnostics,
    plugin::History,
    tune::{Example, Fit, Knobs, fit_sparing},
};

/// Of more recorded decisions than this an even sample is taken, since copying them holds up the frame.
const MOST_REVIEWED: usize = 3000;

pub(super) struct Proposal {
    pub fit: Fit,
    /// The new one last.
    examples: usize,
    /// Of the recorded decisions of bots with this brain.
    pub changed: usize,
    pub reviewed: usize,
}

impl Proposal {
    pub fn begin(
        (brain, others): (Brain, Vec<Brain>),
        examples: Vec<Example>,
        history: Option<&History>,
    ) -> JoinHandle<Result<Self, Diagnostics>> {
        let taught = examples.last().map(|example| example.inputs.fingerprint(0));
        let moments =
            history.into_iter().flat_map(|history| &history.tracks).flat_map(|track| &track.moments);
        let moments =
            moments.map(|moment| &moment.inspection).filter(|moment| moment.brain().path() == brain.path());
        let stride = moments.clone().count().div_ceil(MOST_REVIEWED).max(1);
        let moments: Vec<Inspection> = moments.step_by(stride).cloned().collect();
        thread::spawn(move || {
            let mut knobs = Knobs::of(&brain);
            others
                .iter()
                .filter(|other| other.path() != brain.path())
                .for_each(|other| knobs.lock_as_in(other));
            let as_it_was = |moment: &Inspection| Example::new(moment, moment.explanation().winner());
            let fit = fit_sparing(&knobs, &examples, &moments.iter().map(as_it_was).collect::<Vec<_>>())?;
            let winner = |moment: &Inspection, brain: &Brain| {
                explain(&moment.inputs().extract(0, brain), 0, &moment.state, moment.now)
                    .winner()
                    .map(|node| node.key)
            };
            let others = moments.iter().filter(|moment| Some(moment.inputs().fingerprint(0)) != taught);
            let changed = others
                .clone()
                .filter(|moment| winner(moment, &brain) != winner(moment, fit.revision().brain()))
                .count();
            Ok(Self { examples: examples.len(), changed, reviewed: others.count(), fit })
        })
    }

    pub fn teaches_the_last(&self) -> bool {
        self.fit.unmet().iter().all(|unmet| unmet.example() + 1 < self.examples)
    }

    /// A sentence for each of the last few examples that would not hold.
    pub fn objections(&self) -> Vec<String> {
        let name = |example: usize| {
            if example + 1 == self.examples {
                "this example".to_owned()
            } else {
                format!("example {}", example + 1)
            }
        };
        let unmet = self.fit.unmet().iter().rev().take(3).map(|unmet| {
            let conflicts: Vec<String> =
                unmet.conflicts().iter().map(|other| format!(" {}", name(*other))).collect();
            format!(
                "It cannot learn {}: {}{}.",
                name(unmet.example()),
                unmet.reason(),
                conflicts.join(" and")
            )
        });
        unmet.collect()
    }
}
