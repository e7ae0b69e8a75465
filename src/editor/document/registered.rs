//! The inputs, actions and sets of targets that the game has registered, and the range of each input so far.

use std::collections::BTreeMap;

use bevy::prelude::{Entity, World};

use crate::{
    brain::Brain,
    plugin::{
        Blackboard, Group, GroupBlackboards, Memory, Noticeable, Recollection,
        registered::{
            Probe, RegisteredAction, RegisteredInput, registered_actions, registered_input_names,
            registered_inputs, registered_target_sets,
        },
    },
    score::{Bounds, Input, Origin, Range, WrittenOperand, WrittenRange, rounded},
    text::{t, tr},
};

const SECONDS_BETWEEN_READINGS: f64 = 0.1;
/// A crowd has few kinds of thing, so not all of it is read.
const MAX_THINGS_READ: usize = 2000;

#[derive(Default)]
pub(crate) struct Registered {
    pub inputs: Vec<RegisteredInput>,
    /// The name of every input, also of those that the selected bot has no value for now.
    input_names: Vec<String>,
    pub actions: Vec<RegisteredAction>,
    /// The names of the sets of targets.
    pub sets: Vec<String>,
    /// The names that an action may be aimed at, each with what it is. They stay once they have been seen.
    pub things: BTreeMap<String, &'static str>,
    /// Each input's lowest and highest value, over all the bots that have been selected.
    seen: BTreeMap<String, Bounds>,
    probe: Probe,
    read_at: Option<f64>,
}

/// An input as a file declares it.
pub(crate) struct Declaration {
    pub range: WrittenRange,
    /// That range in numbers, for a typical bot.
    pub typical: Range,
    pub unit: String,
    pub of: Option<String>,
    /// The fields that say where its value comes from, unless the game registers it.
    pub origin: Option<String>,
}

impl Declaration {
    pub fn of(input: &Input) -> Self {
        Self {
            range: input.written_range.clone(),
            typical: input.range.typical,
            unit: input.unit.clone(),
            of: input.of.clone(),
            origin: input.origin.to_text(),
        }
    }

    pub fn text(&self) -> String {
        let [start, end] = self.range.0.each_ref().map(WrittenOperand::to_text);
        let mut fields = vec![format!("range: ({start}, {end})")];
        if !self.unit.is_empty() {
            fields.push(format!("unit: {:?}", self.unit));
        }
        fields.extend(self.of.iter().map(|set| format!("of: {set:?}")));
        fields.extend(self.origin.clone());
        format!("({})", fields.join(", "))
    }
}

impl Registered {
    /// Whether the game has every action and every input that a brain or a tree needs from it.
    pub fn has_all_for(&self, brain: &Brain) -> bool {
        let has_action = |name: &str| self.actions.iter().any(|action| action.name == name);
        let has_input = |name: &str| self.input_names.iter().any(|known| known == name);
        let mut calls = brain.nodes().iter().flat_map(|node| node.calls());
        let mut from_game = brain.inputs().iter().filter(|input| matches!(input.origin, Origin::Game));
        calls.all(|call| has_action(call.name())) && from_game.all(|input| has_input(input.name()))
    }

    pub fn refresh(&mut self, world: &mut World, bot: Entity, clock: f64) {
        if self.read_at.is_some_and(|then| clock - then < SECONDS_BETWEEN_READINGS) {
            return;
        }
        self.actions = registered_actions(world);
        self.input_names = registered_input_names(world);
        self.sets = registered_target_sets(world);
        self.read_at = Some(clock);
        self.note_things(world, bot);
        self.inputs = registered_inputs(world, bot, &mut self.probe);

        for input in &self.inputs {
            for &value in input.values.iter().filter(|value| value.is_finite()) {
                let seen = self.seen.entry(input.name.clone()).or_insert(Bounds::exactly(value));
                *seen = Bounds::around([seen.low, seen.high, value]);
            }
        }
    }

    fn note_things(&mut self, world: &mut World, bot: Entity) {
        let mut noticeable = world.query::<&Noticeable>();
        let in_world = noticeable.iter(world).take(MAX_THINGS_READ).map(Noticeable::kind);
        let remembered =
            world.get::<Memory>(bot).into_iter().flat_map(Memory::things).map(Recollection::kind);
        let kinds = in_world.chain(remembered).map(|kind| (kind, t("as it remembers one")));

        let shared =
            world.get::<Group>(bot).and_then(|group| world.resource::<GroupBlackboards>().get(group));
        let facts = world.get::<Blackboard>(bot).into_iter().chain(shared).flat_map(Blackboard::facts);
        let places =
            facts.filter(|(_, fact)| fact.as_number().is_none()).map(|(name, _)| (name, t("a fact")));
        // A fact comes last, since an action prefers it to a memory of the same name.
        for (name, meaning) in kinds.chain(places) {
            if self.things.get(name) != Some(&meaning) {
                self.things.insert(name.to_owned(), meaning);
            }
        }
    }

    /// An action for a new node to start with: one that does no harm, if the game has it.
    pub fn default_action(&self) -> &str {
        let names = || self.actions.iter().map(|action| action.name.as_str());
        let harmless = names().find(|name| ["wait", "idle"].contains(name));
        harmless.or(names().next()).unwrap_or("wait")
    }

    /// The registered input that a brain reads under `name`. A brain may have its own name for a component's field.
    pub fn find_input(&self, name: &str, brain: &Brain) -> Option<&RegisteredInput> {
        match input_named(brain, name).map(|input| &input.origin) {
            Some(Origin::Field(path)) => {
                self.inputs.iter().find(|input| input.field.as_deref() == path.text().ok())
            }
            Some(Origin::Game) | None => self.inputs.iter().find(|input| input.name == name),
            Some(_) => None,
        }
    }

    /// Describes an input's values, as in "now 75, seen 25 to 100".
    pub fn summary(&self, input: &RegisteredInput) -> String {
        let now = match input.values.first() {
            Some(value) => tr!("now {value}", value = rounded(*value)),
            None => t("no value now").to_owned(),
        };
        match self.seen.get(&input.name) {
            Some(seen) => {
                tr!("{now}, seen {low} to {high}", now, low = rounded(seen.low), high = rounded(seen.high))
            }
            None => now,
        }
    }

    /// How to declare an input: as its own brain does, or as most of the others do, or else around what has been seen.
    pub fn declaration(&self, name: &str, own: &Brain, others: &[Brain]) -> Option<Declaration> {
        if let Some(input) = input_named(own, name) {
            return Some(Declaration::of(input));
        }

        // Another brain's clock times a node of that brain.
        let in_others = others.iter().filter_map(|brain| input_named(brain, name));
        let declared: Vec<&Input> = in_others.filter(|input| input.clock().is_none()).collect();
        let votes = |input: &&Input| {
            declared.iter().filter(|other| other.range.typical == input.range.typical).count()
        };
        // Reversed, so that the first brain wins a tie.
        if let Some(commonest) = declared.iter().copied().rev().max_by_key(votes) {
            return Some(Declaration::of(commonest));
        }

        let input = self.inputs.iter().find(|input| input.name == name)?;
        let seen = self.seen.get(name).copied().unwrap_or(Bounds::exactly(0.0));
        let low = if seen.low < 0.0 { -round_up(-seen.low) } else { 0.0 };
        let typical = Range { start: low, end: round_up(seen.high) };
        Some(Declaration {
            range: WrittenRange([typical.start, typical.end].map(WrittenOperand::Number)),
            typical,
            unit: String::new(),
            of: input.of.clone(),
            origin: input.field.as_ref().map(|path| format!("field: {path:?}")),
        })
    }
}

fn input_named<'a>(brain: &'a Brain, name: &str) -> Option<&'a Input> {
    brain.inputs().iter().find(|input| input.name == name)
}

/// Rounds up to the next of 1, 2, 5, 10, 20 and so on.
fn round_up(number: f32) -> f32 {
    let mut steps = (0..10).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f32.powi(power)));
    steps.find(|step| *step >= number).unwrap_or(1e10)
}
