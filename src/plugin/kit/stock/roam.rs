//! The actions `move_to`, `patrol`, `wander` and `wait`.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::whereabouts::Whereabouts;
use crate::plugin::{
    actions::{
        parameters::{ActionProgress, LeftOut, NamesAThing},
        run::Run,
    },
    kit::{
        mover::{Approach, Mover},
        terrain::Terrain,
    },
    target::WorldPositions,
};

/// How near a point counts as being there, in metres, unless `with` says otherwise.
const NEAR_ENOUGH: f32 = 0.5;

/// Ends a run in success on arrival, and in failure if it has nowhere to go or no way there.
fn end_on_arrival<A: Component>(approach: Option<Approach>, run: &mut Run<A>) {
    match approach {
        Some(Approach::Moving) => {}
        Some(Approach::Arrived) => run.succeed(),
        Some(Approach::Unreachable) | None => run.fail(),
    }
}

/// The action `move_to`. It succeeds on arrival, and fails if there is no such place or no way.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover)]
#[non_exhaustive]
pub struct MoveTo {
    /// What to go to, as [`Whereabouts::find_for`] reads it. Left out, it is the node's target.
    #[reflect(@NamesAThing, @LeftOut("its target"))]
    pub to: String,
    /// How near is near enough, in metres. The default is 0.5.
    #[reflect(@0.0..)]
    pub within: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
}

impl Default for MoveTo {
    fn default() -> Self {
        Self { to: String::new(), within: NEAR_ENOUGH, speed: None }
    }
}

pub(super) fn move_to(
    whereabouts: Whereabouts,
    mut bots: Query<(Entity, &MoveTo, &mut Run<MoveTo>, &mut Mover)>,
) {
    for (bot, action, mut run, mut mover) in &mut bots {
        let Some(here) = whereabouts.position(bot) else { continue };
        let place = whereabouts.find_for(&run, &action.to);
        let approach = place.map(|(to, _)| mover.approach(here, to, action.within, action.speed));
        end_on_arrival(approach, &mut run);
    }
}

/// The points that a bot patrols. It keeps its place in them while the bot does other things.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone, Debug)]
pub struct PatrolRoute {
    points: Vec<Vec3>,
    next: usize,
}

impl PatrolRoute {
    /// A loop through these points, starting with the first.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self { points: points.into_iter().collect(), next: 0 }
    }

    /// The points, in order.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }
}

/// The action `patrol`. It goes round the bot's [`PatrolRoute`] for ever, skipping points that it
/// cannot reach, and fails if there is none that it can.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover, PatrolRoute)]
#[non_exhaustive]
pub struct Patrol {
    /// How near a point is near enough, in metres. The default is 0.5.
    #[reflect(@0.0..)]
    pub within: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
    #[reflect(@ActionProgress)]
    skipped_in_a_row: usize,
}

impl Default for Patrol {
    fn default() -> Self {
        Self { within: NEAR_ENOUGH, speed: None, skipped_in_a_row: 0 }
    }
}

pub(super) fn patrol(
    positions: WorldPositions,
    mut bots: Query<(Entity, &mut Patrol, &mut Run<Patrol>, &mut PatrolRoute, &mut Mover)>,
) {
    for (bot, mut action, mut run, mut route, mut mover) in &mut bots {
        let Some(here) = positions.of(bot) else { continue };
        // A second turn heads for the next point in the tick of arriving, so the bot never pauses.
        for _ in 0..2 {
            if action.skipped_in_a_row >= route.points.len() {
                run.fail();
                break;
            }
            // A scene or an inspector can set any number.
            route.next %= route.points.len();
            let point = route.points[route.next];
            match mover.approach(here, point, action.within, action.speed) {
                Approach::Moving => break,
                Approach::Arrived => action.skipped_in_a_row = 0,
                Approach::Unreachable => action.skipped_in_a_row += 1,
            }
            route.next = (route.next + 1) % route.points.len();
        }
    }
}

/// The action `wander`. It walks to a random place nearby, and succeeds there.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover)]
#[non_exhaustive]
pub struct Wander {
    /// How far the place may be, in metres. The default is 6.
    #[reflect(@0.0..)]
    pub radius: f32,
    /// How near is near enough, in metres. The default is 0.5.
    #[reflect(@0.0..)]
    pub within: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
    #[reflect(@ActionProgress)]
    place: Option<Vec3>,
}

impl Default for Wander {
    fn default() -> Self {
        Self { radius: 6.0, within: NEAR_ENOUGH, speed: None, place: None }
    }
}

pub(super) fn wander<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    positions: WorldPositions,
    mut bots: Query<(Entity, &mut Wander, &mut Run<Wander>, &mut Mover)>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    for (bot, mut action, mut run, mut mover) in &mut bots {
        let Some(here) = positions.of(bot) else { continue };
        action.place = action.place.or_else(|| terrain.point_near(here, action.radius, run.seed()));
        let approach = action.place.map(|to| mover.approach(here, to, action.within, action.speed));
        end_on_arrival(approach, &mut run);
    }
}

/// The action `wait`. It stands still, and then succeeds.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Wait {
    /// For how long. Left out, it waits until another node wins.
    #[reflect(@0.0..)]
    pub seconds: Option<f32>,
}

pub(super) fn wait(mut bots: Query<(&Wait, &mut Run<Wait>)>) {
    for (action, mut run) in &mut bots {
        if action.seconds.is_some_and(|seconds| run.has_lasted(seconds)) {
            run.succeed();
        }
    }
}
