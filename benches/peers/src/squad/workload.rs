//! What each feature adds to 8×3. Ganas and its rivals all take their numbers from here.

use std::time::Duration;

use bevy::prelude::*;

use crate::workload::{ACTIONS, Curve, Readings, readings};

pub const BOTS: usize = 10_000;
pub const STEP: Duration = Duration::from_nanos(16_666_667);
/// Enough ticks for the first cooldowns and timeouts to have run out.
pub const WARM_UP_TICKS: usize = 400;

pub const COOLDOWN_SECONDS: f32 = 1.0;
/// A weighted pick draws among the nodes that are this near to the best.
pub const WITHIN: f32 = 0.05;
/// An action's guard holds while its [input](guard_input) is below this.
pub const GUARD_LIMIT: f32 = 0.95;
pub const TIMEOUT_SECONDS: f32 = 5.0;
/// How long a node rests after its guard or its timeout has failed it.
pub const RETRY_SECONDS: f32 = 1.0;

/// The action that chooses among the points.
pub const TARGETED_ACTION: usize = 7;
pub const FIELD_SIZE: f32 = 100.0;
/// A fourth factor of that action's score, on the distance as a fraction of [`FIELD_SIZE`].
pub const DISTANCE_CURVE: Curve = Curve::Linear { from: 1.0, to: 0.0 };

#[derive(Clone, Copy, Default)]
pub struct Features {
    pub modifiers: bool,
    pub cooldowns: bool,
    pub weighted_pick: bool,
    /// Inputs 6 and 7 are systems.
    pub system_inputs: bool,
    pub guarded_trees: bool,
    pub targets: bool,
    /// The targeted action has no factor but the distance, so that only a candidate can tell whether it wins.
    pub by_distance_alone: bool,
    /// The last four actions are a second layer. Each layer has a clock, and a range that ends at an input.
    pub layers: bool,
}

impl Features {
    pub const SQUAD: Self = Self {
        modifiers: true,
        cooldowns: true,
        weighted_pick: true,
        system_inputs: true,
        guarded_trees: true,
        targets: true,
        by_distance_alone: false,
        layers: false,
    };
}

#[derive(Component)]
pub struct Senses(pub Readings);

#[derive(Component)]
pub struct Number(pub u32);

/// How many ticks a bot has acted in.
#[derive(Component, Default)]
pub struct Counter(pub u32);

/// What one bot adds to the value of one action.
pub struct Modifier {
    pub action: usize,
    pub amount: f32,
}

pub fn modifier_of(bot: u32) -> Modifier {
    Modifier { action: bot as usize % 8, amount: (bot % 101) as f32 / 1000.0 - 0.05 }
}

pub const fn guard_input(action: usize) -> usize {
    (action + 5) % 8
}

/// One of sixteen points, which are in a square grid.
pub fn point(index: usize) -> Vec3 {
    Vec3::new((index % 4) as f32 + 0.5, (index / 4) as f32 + 0.5, 0.0) * FIELD_SIZE / 4.0
}

/// A bot crosses the field with its two slowest inputs.
pub fn position(readings: &Readings) -> Vec3 {
    Vec3::new(readings[6], readings[7], 0.0) * FIELD_SIZE
}

/// Sets each bot's inputs, and its position if it has one.
pub struct InputMover {
    senses: QueryState<(&'static Number, &'static mut Senses)>,
    positions: QueryState<(&'static Senses, &'static mut Transform)>,
}

impl InputMover {
    pub fn new(world: &mut World) -> Self {
        Self { senses: world.query(), positions: world.query() }
    }

    pub fn move_to_tick(&mut self, world: &mut World, tick: u32) {
        self.senses.iter_mut(world).for_each(|(bot, mut senses)| senses.0 = readings(bot.0, tick));
        self.positions.iter_mut(world).for_each(|(senses, mut at)| at.translation = position(&senses.0));
    }
}

/// The path and the text of each file of a brain. The brain itself is the first.
pub fn brain_files(features: Features) -> Vec<(String, String)> {
    let mut inputs: String = (0..8).map(|input| format!("\"{input}\": (),")).collect();
    if features.targets {
        inputs += &format!("\"distance\": (of: \"points\", range: (0, {FIELD_SIZE})),");
    }
    let nodes: Vec<String> = (0..8).map(|action| node(action, features)).collect();
    let nodes = if features.layers {
        inputs += r#""limit": (), "rested": (since: "0", range: (0, 5)),"#;
        inputs += r#""busy": (running: "upper/4", range: (0, 10)),"#;
        format!(
            "{}(id: \"upper\", layer: true, then: Scope(nodes: [{}]))",
            nodes[..4].concat(),
            nodes[4..].concat()
        )
    } else {
        nodes.concat()
    };
    let pick = if features.weighted_pick { format!("Weighted(within: {WITHIN})") } else { "Best".to_owned() };

    let brain = format!("(inputs: {{{inputs}}}, pick: {pick}, nodes: [{nodes}])");
    let trees = (0..8).map(|action| (format!("{action}.tree.ron"), tree(action)));
    [("squad.brain.ron".to_owned(), brain)].into_iter().chain(trees).collect()
}

fn node(action: usize, features: Features) -> String {
    let term =
        |input: &str, curve: Curve| format!("Curve(input: \"{input}\", shape: {})", curve.as_formula());
    let mut factors = Vec::from(ACTIONS[action].map(|(input, curve)| term(&input.to_string(), curve)));
    let mut fields = format!("id: \"{action}\",");

    if features.targets && action == TARGETED_ACTION {
        fields += "for_each: \"points\",";
        if features.by_distance_alone {
            // This is 1 on a point, and falls fast enough for the action to win about as often as another.
            let bell = "Bell(centre: 0, width: 0.08)";
            factors = vec![format!("Curve(input: \"distance\", shape: {bell})")];
        } else {
            factors.push(term("distance", DISTANCE_CURVE));
        }
    }
    if features.layers {
        match action {
            0 => factors.push(term("rested", Curve::Linear { from: 0.9, to: 1.0 })),
            4 => factors.push(term("busy", Curve::Linear { from: 1.0, to: 0.5 })),
            1 | 5 => factors[0] = factors[0].replace("shape", "range: (0, \"limit\"), shape"),
            _ => {}
        }
    }
    if features.cooldowns {
        fields += &format!("cooldown: {COOLDOWN_SECONDS},");
    }
    if features.guarded_trees {
        fields += &format!("retry: {RETRY_SECONDS}, then: Tree(\"{action}.tree.ron\"),");
    } else {
        fields += &format!("then: Action(\"{action}\"),");
    }
    format!("({fields} score: Product([{}])),", factors.join(", "))
}

fn tree(action: usize) -> String {
    let input = guard_input(action);
    let timeout = format!("Timeout(seconds: {TIMEOUT_SECONDS}, child: Action(\"{action}\"))");
    format!(
        "(inputs: {{\"{input}\": ()}}, root: Guard(when: Below(\"{input}\", {GUARD_LIMIT}), child: {timeout}))"
    )
}
