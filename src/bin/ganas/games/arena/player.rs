//! The player, who walks, shoots and changes size, controlled by a human or by the script.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    ArenaRun, health,
    journal::{ArenaLog, Event},
};
use crate::games::{grid_game::steer, ordering::least_by};

/// The player's kind in a bot's memory, and its name on the blackboard.
pub const PLAYER: &str = "player";
const SCRIPTED_SPEED: f32 = 3.6;
const STEERED_SPEED: f32 = 5.0;
const RADIUS_AT_SIZE_1: f32 = 0.35;
const SHOT_DAMAGE: f32 = 25.0;
const SHOT_RANGE: f32 = 60.0;
/// A shot hits a bot that it passes this near, which is a little more than a bot's body.
const SHOT_WIDTH: f32 = 0.5;
const SHOT_LOUDNESS: f32 = 3.0;
const FOOTSTEP_LOUDNESS: f32 = 1.0;

#[derive(Component, Clone)]
pub struct ArenaPlayer {
    pub size: f32,
    pub last_shot: Option<Tracer>,
}

/// The line of a shot, and when it was fired.
#[derive(Clone, Copy)]
pub struct Tracer {
    pub from: Vec2,
    pub to: Vec2,
    pub time: f32,
    pub has_missed: bool,
}

/// What the player is to do in the next step.
#[derive(Resource, Clone, Default)]
pub struct ArenaControls {
    pub walk: Vec2,
    pub shoot_at: Option<Vec2>,
    pub size: Option<f32>,
}

impl ArenaPlayer {
    pub fn bundle() -> impl Bundle {
        let body = (GridWalker::new(RADIUS_AT_SIZE_1), Mover::new(SCRIPTED_SPEED), Noticeable::new(PLAYER));
        (Self { size: 1.0, last_shot: None }, body, Influence::new("danger", 1.0))
    }
}

/// The input `player_distance`, which is measured in a straight line, even through walls.
pub fn player_distance(
    In(bot): In<Entity>,
    arena: Res<ArenaRun>,
    transforms: Query<&Transform>,
) -> Option<f32> {
    let [bot, player] = transforms.get_many([bot, arena.player]).ok()?;
    Some(bot.translation.distance(player.translation))
}

pub struct LineOfFire {
    pub end: Vec2,
    pub hit: Option<Entity>,
}

/// Casts a shot from `from` through `aim`, as far as the first bot or wall.
pub fn line_of_fire(
    grid: &Grid,
    from: Vec2,
    aim: Vec2,
    bots: impl Iterator<Item = (Entity, Vec2)>,
) -> LineOfFire {
    let direction = (aim - from).normalize_or(Vec2::X);
    let reach = grid.first_wall(from.into(), (from + direction * SHOT_RANGE).into()).unwrap_or(SHOT_RANGE);
    let in_line = bots.filter_map(|(bot, at)| {
        let along = direction.dot(at - from);
        let sideways = direction.perp_dot(at - from).abs();
        (sideways <= SHOT_WIDTH && (0.0..=reach).contains(&along)).then_some((bot, along))
    });
    match least_by(in_line, |(_, along)| *along) {
        Some((bot, along)) => LineOfFire { end: from + direction * along, hit: Some(bot) },
        None => LineOfFire { end: from + direction * reach, hit: None },
    }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters are its access to the world")]
pub fn obey_controls(
    mut commands: Commands,
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut controls: ResMut<ArenaControls>,
    mut journal: ResMut<ArenaLog>,
    mut noises: ResMut<Noises>,
    player: Single<(Entity, &mut ArenaPlayer, &mut Transform, &mut GridWalker, &mut Facing)>,
    bots: Query<(Entity, &Transform), (With<Bot>, Without<ArenaPlayer>)>,
) {
    let (entity, mut player, mut transform, mut walker, mut facing) = player.into_inner();
    if let Some(size) = controls.size.take() {
        player.size = size;
        walker.set_radius(RADIUS_AT_SIZE_1 * size);
        journal.note(Event::Resize { size });
    }

    let stride = controls.walk.normalize_or_zero() * STEERED_SPEED * time.delta_secs();
    steer(terrain.grid(), stride, &mut transform, &walker, &mut facing);

    if let Some(aim) = controls.shoot_at.take() {
        let from = transform.translation.xy();
        let everyone = bots.iter().map(|(bot, transform)| (bot, transform.translation.xy()));
        let shot = line_of_fire(terrain.grid(), from, aim, everyone);
        facing.0 = Dir3::new((aim - from).extend(0.0)).unwrap_or(facing.0);
        player.last_shot =
            Some(Tracer { from, to: shot.end, time: time.elapsed_secs(), has_missed: shot.hit.is_none() });
        noises.make(Noise::new(entity, transform.translation, SHOT_LOUDNESS));
        journal.note(Event::Shot);
        if let Some(bot) = shot.hit {
            commands.queue(move |world: &mut World| health::apply_damage(world, bot, SHOT_DAMAGE));
        }
    }
}

/// Footsteps keep a bot that has turned its back aware of a player that follows it.
pub fn make_footsteps(
    controls: Res<ArenaControls>,
    mut noises: ResMut<Noises>,
    player: Single<(Entity, &Transform, &Mover), With<ArenaPlayer>>,
) {
    let (entity, transform, mover) = *player;
    if controls.walk != Vec2::ZERO || mover.destination().is_some() {
        noises.make(Noise::new(entity, transform.translation, FOOTSTEP_LOUDNESS));
    }
}
