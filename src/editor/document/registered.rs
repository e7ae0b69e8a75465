//! What the game offers a brain, with the range in which each input has been seen.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::{Entity, World};

use crate::{
    brain::Brain,
    editor::widgets::style::rounded,
    plugin::registered::{
        RegisteredAction, RegisteredInput, registered_actions, registered_inputs, registered_target_sets,
    },
    score::{Bounds, Input, Range},
};

const SECONDS_BETWEEN_READINGS: f64 = 0.1;

#[derive(Default)]
pub(crate) struct Offers {
    pub inputs: Vec<RegisteredInput>,
    pub actions: Vec<RegisteredAction>,
    pub sets: Vec<String>,
    /// By name, over all the bots that have been selected.
    seen: BTreeMap<String, Bounds>,
    touchy: BTreeSet<String>,
    read_at: Option<f64>,
}

/// An input as a file declares it.
pub(crate) struct Declaration {
    pub range: Range,
    pub unit: String,
    pub of: Option<String>,
    pub field: Option<String>,
    pub tactic: Option<String>,
    pub message: Option<String>,
}

impl Declaration {
    pub fn of(input: &Input) -> Self {
        let field = input.field.as_ref().and_then(|field| field.text().ok()).map(str::to_owned);
        Self {
            range: input.range,
            unit: input.unit.clone(),
            of: input.of.clone(),
            field,
            tactic: input.tactic.clone(),
            message: input.message.clone(),
        }
    }

    pub fn text(&self) -> String {
        let quoted = [
            ("unit", Some(&self.unit).filter(|unit| !unit.is_empty())),
            ("of", self.of.as_ref()),
            ("field", self.field.as_ref()),
            ("tactic", self.tactic.as_ref()),
            ("message", self.message.as_ref()),
        ];
        let others: String =
            quoted.iter().filter_map(|(name, text)| Some(format!(", {name}: {:?}", (*text)?))).collect();
        format!("(range: ({}, {}){others})", self.range.low, self.range.high)
    }
}

impl Offers {
    pub fn refresh(&mut self, world: &mut World, bot: Entity, clock: f64) {
        if self.read_at.is_some_and(|then| clock - then < SECONDS_BETWEEN_READINGS) {
            return;
        }
        self.actions = registered_actions(world);
        self.sets = registered_target_sets(world);
        self.read_at = Some(clock);
        self.inputs = registered_inputs(world, bot, &mut self.touchy);
        for (offer, value) in
            self.inputs.iter().flat_map(|offer| offer.values.iter().map(move |value| (offer, *value)))
        {
            if value.is_finite() {
                let seen = self.seen.entry(offer.name.clone()).or_insert(Bounds::exactly(value));
                *seen = Bounds::around([seen.low, seen.high, value]);
            }
        }
    }

    /// The offer behind an input of a brain, which may have its own name for a component's field.
    pub fn behind(&self, name: &str, brain: &Brain) -> Option<&RegisteredInput> {
        let field = brain
            .inputs()
            .iter()
            .find(|input| input.name == name)
            .and_then(|input| Declaration::of(input).field);
        self.inputs
            .iter()
            .find(|offer| if field.is_some() { offer.field == field } else { offer.name == name })
    }

    /// Such as "now 75, seen 25 to 100".
    pub fn summary(&self, offer: &RegisteredInput) -> String {
        let now = offer
            .values
            .first()
            .map_or("no value now".to_owned(), |value| format!("now {}", rounded(*value)));
        let seen = self
            .seen
            .get(&offer.name)
            .map(|seen| format!(", seen {} to {}", rounded(seen.low), rounded(seen.high)));
        format!("{now}{}", seen.unwrap_or_default())
    }

    /// How to declare an input: as its own brain does, or as most of the others do, or else around what has been seen.
    pub fn declaration<'a>(
        &self,
        name: &str,
        own: &'a Brain,
        others: impl IntoIterator<Item = &'a Brain>,
    ) -> Option<Declaration> {
        let of = |brain: &'a Brain| brain.inputs().iter().find(|input| input.name == name);
        let others: Vec<&Input> = others.into_iter().filter_map(of).collect();
        let votes = |input: &&Input| others.iter().filter(|other| other.range == input.range).count();
        let known = of(own).or_else(|| others.iter().copied().rev().max_by_key(votes));
        known.map(Declaration::of).or_else(|| {
            let offer = self.inputs.iter().find(|offer| offer.name == name)?;
            let seen = self.seen.get(name).copied().unwrap_or(Bounds::exactly(0.0));
            let range = Range {
                low: if seen.low < 0.0 { -round_up(-seen.low) } else { 0.0 },
                high: round_up(seen.high),
            };
            Some(Declaration {
                range,
                unit: String::new(),
                of: offer.of.clone(),
                field: offer.field.clone(),
                tactic: None,
                message: None,
            })
        })
    }
}

/// 1, 2, 5, 10, 20 and so on.
fn round_up(number: f32) -> f32 {
    let steps = (0..10).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f32.powi(power)));
    steps.into_iter().find(|step| *step >= number).unwrap_or(1e10)
}
