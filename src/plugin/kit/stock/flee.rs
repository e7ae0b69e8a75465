//! Running away.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::whereabouts::Whereabouts;
use crate::plugin::{
    actions::Run,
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
#[require(Mover)]
#[non_exhaustive]
pub struct RunAway {
    /// What to run from, as [`Whereabouts::find`] reads it. Left out, it is the node's target.
    pub from: String,
    /// How far is safe, in metres. The default is 10.
    #[reflect(@0.0..)]
    pub distance: f32,
    /// In metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0..)]
    pub speed: Option<f32>,
    /// Where it is heading, and when in the run to think again.
    #[reflect(ignore)]
    heading: Option<(Vec3, f32)>,
}

impl Default for RunAway {
    fn default() -> Self {
        Self { from: String::new(), distance: 10.0, speed: None, heading: None }
    }
}

pub(super) fn run_away<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    whereabouts: Whereabouts,
    mut bots: Query<(Entity, &mut RunAway, &mut Run<RunAway>, &Transform, &mut Mover)>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    for (bot, mut action, mut run, transform, mut mover) in &mut bots {
        let here = transform.translation;
        let threat = match whereabouts.find(bot, run.target(), &action.from) {
            Some((threat, _)) if here.distance(threat) < action.distance => threat,
            None if action.heading.is_none() => {
                run.fail();
                continue;
            }
            _ => {
                run.succeed();
                continue;
            }
        };
        let still_good =
            action.heading.filter(|(to, until)| !run.has_lasted(*until) && here.distance(*to) > 0.5);
        action.heading = still_good.or_else(|| {
            Some((
                terrain.point_away(here, threat, action.distance)?,
                run.elapsed().as_secs_f32() + RETHINK_SECONDS,
            ))
        });
        if action
            .heading
            .is_none_or(|(to, _)| mover.approach(here, to, 0.0, action.speed) == Approach::Unreachable)
        {
            run.fail();
        }
    }
}
