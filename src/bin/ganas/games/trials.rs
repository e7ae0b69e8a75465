//! The trials: small maps that each ask one question about utility, trees and their hybrid.
//!
//! Each contender plays alone, in a field of its own. The window shows all their fields side by side.

mod actions;
mod chance;
mod field;
mod inputs;
mod map;
mod scenario;
#[cfg(test)]
mod tests;
#[cfg(feature = "playground")]
mod view;

use bevy::prelude::*;
use ganas::prelude::*;

pub use scenario::{KIND, questions};

use self::{field::Field, map::TrialMap};
use crate::stepping::{self, GameStep};

/// The distance from the left edge of one field to that of the next.
const FIELD_SPACING: f32 = field::SIZE + 1.0;

struct TrialsPlugin;

impl Plugin for TrialsPlugin {
    fn build(&self, app: &mut App) {
        stepping::add_ganas(app);
        inputs::register(app);
        actions::register(app);
        app.add_systems(GameStep, advance_fields.before(GanasSystems::Sense))
            .add_systems(GameStep, copy_positions.in_set(GanasSystems::Move));
    }
}

/// The run that is under way.
#[derive(Resource)]
struct TrialRun {
    map: TrialMap,
    seed: u64,
    clock: Time,
    /// Each has the name of its contender, and a [`Field`].
    bots: Vec<Entity>,
    brains: Vec<Handle<BrainFile>>,
}

/// Where a bot's field has its top left corner.
#[derive(Component, Clone, Copy)]
struct Corner(Vec2);

/// Clears away any earlier run, and gives each of these contenders a field with the same seed.
fn start_run(world: &mut World, map: &TrialMap, seed: u64, contenders: Vec<(String, Handle<BrainFile>)>) {
    despawn_run(world);
    let mut run = TrialRun { map: map.clone(), seed, clock: default(), bots: Vec::new(), brains: Vec::new() };
    for (index, (name, brain)) in contenders.into_iter().enumerate() {
        let corner = Corner(Vec2::X * FIELD_SPACING * index as f32);
        let field = Field::new(map.rules, seed);
        let transform = Transform::from_translation((corner.0 + field.at).extend(0.0));
        let bot = Bot::new(brain.clone()).with_seed(seed);
        run.bots.push(world.spawn((Name::new(name), bot, field, corner, transform)).id());
        run.brains.push(brain);
    }
    world.insert_resource(run);
}

fn despawn_run(world: &mut World) {
    let bots: Vec<Entity> = world.query_filtered::<Entity, With<Field>>().iter(world).collect();
    for bot in bots {
        world.despawn(bot);
    }
}

fn step(world: &mut World) {
    let mut run = world.resource_mut::<TrialRun>();
    run.clock.advance_by(field::STEP);
    let clock = run.clock;
    stepping::run_step(world, clock);
}

fn advance_fields(mut fields: Query<&mut Field>) {
    for mut field in &mut fields {
        field.advance();
    }
}

fn copy_positions(mut bots: Query<(&Field, &Corner, &mut Transform)>) {
    for (field, corner, mut transform) in &mut bots {
        transform.translation = (corner.0 + field.at).extend(0.0);
    }
}
