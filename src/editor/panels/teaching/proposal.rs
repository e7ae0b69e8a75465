//! Working out a proposal, in the background.

use crate::{
    brain::Brain,
    controller::{Inspection, explain},
    editor::document::rewrite::FileChange,
    file::Diagnostics,
    platform::{Task, yield_now},
    plugin::History,
    text::{t, tr},
    tune::{Example, Fit, Knobs, fit_preserving},
};

/// A longer history is sampled evenly, since copying its decisions holds up the frame.
const MAX_REVIEWED: usize = 3000;
const MAX_OBJECTIONS: usize = 3;

pub(super) struct Proposal {
    pub fit: Fit,
    /// The index of the new example, which comes after the earlier ones.
    new_example: usize,
    /// How many of the `reviewed` decisions would go differently.
    pub changed: usize,
    /// How many recorded decisions of bots with this brain were tried, other than the one being taught.
    pub reviewed: usize,
}

impl Proposal {
    /// Starts fitting `brain` to `examples`, of which the new one is last. What `others` have locked stays as it is.
    pub fn spawn(
        brain: Brain,
        others: Vec<Brain>,
        examples: Vec<Example>,
        history: Option<&History>,
    ) -> Task<Result<Self, Diagnostics>> {
        let tracks = history.into_iter().flat_map(|history| &history.tracks);
        let decisions = tracks
            .flat_map(|track| &track.moments)
            .map(|moment| &moment.inspection)
            .filter(|decision| decision.brain().path() == brain.path());
        let stride = decisions.clone().count().div_ceil(MAX_REVIEWED).max(1);
        let decisions: Vec<Inspection> = decisions.step_by(stride).cloned().collect();
        Task::spawn(async move || Self::compute(&brain, &others, &examples, &decisions).await)
    }

    async fn compute(
        brain: &Brain,
        others: &[Brain],
        examples: &[Example],
        decisions: &[Inspection],
    ) -> Result<Self, Diagnostics> {
        let mut knobs = Knobs::of(brain);
        for other in others.iter().filter(|other| other.path() != brain.path()) {
            knobs.lock_as_in(other);
        }
        let mut as_they_were = Vec::new();
        for decision in decisions {
            yield_now().await;
            let explanation = decision.explanation();
            as_they_were.push(Example::new(decision, explanation.winner()));
            let in_later_layers = decision.brain().layers().filter_map(|layer| explanation.winner_in(layer));
            as_they_were.extend(in_later_layers.map(|winner| Example::new(decision, Some(winner))));
        }
        let fit = fit_preserving(&knobs, examples, &as_they_were).await?;

        let winner = |decision: &Inspection, brain: &Brain| {
            let inputs = decision.inputs().extract(0, brain);
            explain(&inputs, 0, &decision.state, decision.now)
                .winners()
                .map(|node| node.key)
                .collect::<Vec<_>>()
        };
        let taught = examples.last().map(|example| example.inputs.fingerprint(0));
        let mut reviewed = 0;
        let mut changed = 0;
        for decision in decisions.iter().filter(|decision| Some(decision.inputs().fingerprint(0)) != taught) {
            yield_now().await;
            reviewed += 1;
            if winner(decision, brain) != winner(decision, fit.revision().brain()) {
                changed += 1;
            }
        }
        Ok(Self { fit, new_example: examples.len() - 1, changed, reviewed })
    }

    pub fn satisfies_new_example(&self) -> bool {
        self.fit.unmet().iter().all(|unmet| unmet.example() != self.new_example)
    }

    /// The changes to the files of the brain that was fitted.
    pub fn file_changes(&self, brain: &Brain) -> Vec<FileChange> {
        let pairs = brain.files().iter().zip(self.fit.revision().brain().files());
        pairs
            .filter(|(before, after)| before != after)
            .map(|(before, after)| FileChange { before: before.clone(), after: after.clone() })
            .collect()
    }

    /// A sentence for each of the last few examples that would not hold.
    pub fn objections(&self) -> Vec<String> {
        let name = |example: usize| {
            if example == self.new_example {
                t("this example").to_owned()
            } else {
                tr!("example {number}", number = example + 1)
            }
        };
        let mut objections = Vec::new();
        for unmet in self.fit.unmet().iter().rev().take(MAX_OBJECTIONS) {
            let conflicts: Vec<String> =
                unmet.conflicts().iter().map(|other| format!(" {}", name(*other))).collect();
            let example = name(unmet.example());
            objections.push(tr!(
                "It cannot learn {example}: {reason}{conflicts}.",
                example,
                reason = unmet.reason(),
                conflicts = conflicts.join(&format!(" {}", t("and")))
            ));
        }
        objections
    }
}
