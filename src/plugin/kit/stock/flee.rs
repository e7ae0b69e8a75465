//! Running away.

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
};

/// The threat moves, so the way out is chosen anew this often.
const RETHINK_SECONDS: f32 = 0.4;

/// The action `run_away`. It succeeds once it is far enough, or has lost track of the threat, and
/// fails if it is cornered or never knew where the threat was.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover)]
#[non_exhaustive]
pub struct RunAway {
    /// What to run from, as [`Whereabouts::find_for`] reads it. Left out, it is the node's target.
    #[reflect(@NamesAThing, @LeftOut("its target"))]
    pub from: String,
    /// How far is safe, in metres. The default is 10.
    #[reflect(@0.0..)]
    pub distance: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
    /// Where it is heading now.
    #[reflect(@ActionProgress)]
    heading: Option<Heading>,
}

#[derive(Reflect, Clone, Copy, Debug)]
struct Heading {
    to: Vec3,
    /// When to choose again, in seconds from the start of the run.
    until: f32,
}

impl Default for RunAway {
    fn default() -> Self {
        Self { from: String::new(), distance: 10.0, speed: None, heading: None }
    }
}

pub(super) fn run_away<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    whereabouts: Whereabouts,
    mut bots: Query<(Entity, &mut RunAway, &mut Run<RunAway>, &mut Mover)>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    for (bot, mut action, mut run, mut mover) in &mut bots {
        let Some(here) = whereabouts.position(bot) else { continue };
        let threat = match whereabouts.find_for(&run, &action.from) {
            Some((threat, _)) if mover.distance(here, threat) < action.distance => threat,
            None if action.heading.is_none() => {
                run.fail();
                continue;
            }
            _ => {
                run.succeed();
                continue;
            }
        };
        let is_still_good =
            |heading: Heading| !run.has_lasted(heading.until) && mover.distance(here, heading.to) > 0.5;
        if !action.heading.is_some_and(is_still_good) {
            let until = run.elapsed().as_secs_f32() + RETHINK_SECONDS;
            action.heading =
                terrain.point_away(here, threat, action.distance).map(|to| Heading { to, until });
        }

        let approach = action.heading.map(|heading| mover.approach(here, heading.to, 0.0, action.speed));
        if matches!(approach, None | Some(Approach::Unreachable)) {
            run.fail();
        }
    }
}
