//! Warnings of senses that are set up so that they cannot work.

use bevy::prelude::*;

use super::{Facing, Hearing, Noises, Noticeable, Sight, sight::Viewpoints};
use crate::plugin::link::setup::SetupMistake;

/// How long a sight must look away from all that is near it before it counts as blind.
const BLIND_SECONDS: f32 = 1.0;
/// A thing is beside a sight if the cosine of its angle from the way ahead is less than this.
const BESIDE_COSINE: f32 = 0.2;

const NO_STOCK_PLUGIN: SetupMistake = SetupMistake {
    problem: "has `Sight` or `Hearing`, but no plugin runs the senses",
    cure: "add `StockPlugin` or `GridPlugin` to the app",
};

const NO_FACING: SetupMistake = SetupMistake {
    problem: "has `Sight` but no `Facing`, so it looks along −Z, where a 2D game has nothing to see",
    cure: "add `Facing(Dir3::X)` to it and turn that as it moves, or give it a cone of 360 degrees",
};

pub(super) const SILENT_NOISE: SetupMistake = SetupMistake {
    problem: "made a `Noise` that nobody can hear, as it is not `Noticeable`",
    cure: "add `Noticeable::new(kind)` to it, or give the noise a kind with `Noise::heard_as`",
};

pub(crate) fn warn_without_stock_plugin(
    added: On<Add, (Sight, Hearing)>,
    noises: Option<Res<Noises>>,
    mut commands: Commands,
) {
    if noises.is_none() {
        commands.queue(NO_STOCK_PLUGIN.on(added.entity));
    }
}

/// What [`warn_without_facing`] has seen so far.
#[derive(Default)]
pub(crate) struct FacingCheck {
    is_over: bool,
    blind_seconds: f32,
}

/// Watches a sight that has no `Facing`, until the game is shown to be 3D or the sight to be blind.
pub(crate) fn warn_without_facing(
    mut commands: Commands,
    time: Res<Time>,
    viewpoints: Viewpoints,
    unfaced: Query<Entity, (With<Sight>, Without<Facing>)>,
    things: Query<Entity, With<Noticeable>>,
    mut check: Local<FacingCheck>,
) {
    if check.is_over {
        return;
    }
    let mut candidates = unfaced.iter().filter_map(|entity| viewpoints.get(entity));
    let Some(viewpoint) = candidates.find(|view| !view.has_facing && view.sight.cone_degrees < 360.0) else {
        return;
    };

    let others = things.iter().filter(|thing| viewpoints.owners.of(*thing) != Some(viewpoint.owner));
    let offsets = others.filter_map(|thing| Some(viewpoints.positions.of(thing)? - viewpoint.at));
    let mut has_things_beside = false;
    let mut has_depth = !viewpoint.forward.abs_diff_eq(Vec3::NEG_Z, 1e-3);
    for offset in offsets {
        has_depth |= viewpoint.covers(viewpoint.at + offset);
        has_things_beside |=
            offset.length() <= viewpoint.sight.range && offset.z.abs() < BESIDE_COSINE * offset.length();
    }
    if has_things_beside {
        check.blind_seconds += time.delta_secs();
    }
    check.is_over = has_depth || check.blind_seconds > BLIND_SECONDS;
    if check.is_over && !has_depth {
        commands.queue(NO_FACING.on(viewpoint.owner));
    }
}
