//! How two versions of a brain differ: in their curves, in their other settings, and in which node wins.

mod curves;
mod settings;
#[cfg(test)]
mod tests;
mod winners;

pub(crate) use self::{
    curves::{CurveChange, PlacedCurve},
    settings::SettingChange,
    winners::WinnerChange,
};
use crate::{brain::Brain, platform::block_on, text::tr};

pub(crate) struct BrainDiff {
    pub curves: Vec<CurveChange>,
    pub settings: Vec<SettingChange>,
    /// The most common first.
    pub winners: Vec<WinnerChange>,
    /// For how many combinations of inputs the two were compared.
    pub samples: usize,
}

impl BrainDiff {
    pub fn between(old: &Brain, new: &Brain) -> Self {
        block_on(Self::between_async(old, new))
    }

    pub async fn between_async(old: &Brain, new: &Brain) -> Self {
        let curves = curves::compare(old, new);
        let settings = settings::compare(old, new);
        let search = winners::compare(old, new).await;
        Self { curves, settings, winners: search.changes, samples: search.samples }
    }

    pub fn is_empty(&self) -> bool {
        self.curves.is_empty() && self.settings.is_empty() && self.winners.is_empty()
    }

    /// What to say when no other node was seen to win.
    pub fn no_winner_changes(&self) -> String {
        tr!(
            "A bot that decides afresh chooses the same node for all {count} inputs that were tried.",
            count = self.samples
        )
    }
}
