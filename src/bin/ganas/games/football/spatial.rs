//! What the library's places, measures and influence maps need: the ground, the players' positions, and anchors.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    actions::Shirt,
    pitch::{self, GOAL},
    player::side_of,
    state::Match,
};

/// The influence map that every player stamps.
pub const PRESSURE: &str = "pressure";
/// How far out from its line the anchor in front of each goal is.
const GOAL_MOUTH_METRES: f32 = 9.0;

/// The pitch as a terrain: flat and open, and with no places outside its lines.
#[derive(Resource)]
pub struct Pitch;

impl Terrain for Pitch {
    fn is_visible(&self, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3> {
        let point = threat.xy() + (from - threat).xy().try_normalize()? * distance;
        Some(pitch::keep_inside(point, 0.0).extend(0.0))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        let mut chance = fastrand::Rng::with_seed(seed);
        let offset = (Vec2::new(chance.f32(), chance.f32()) * 2.0 - 1.0).clamp_length_max(1.0) * radius;
        Some(pitch::keep_inside(from.xy() + offset, 0.0).extend(0.0))
    }

    fn is_reachable(&self, _from: Vec3, to: Vec3) -> bool {
        pitch::is_inside(to.xy())
    }

    fn ground(&self) -> Option<GroundShape> {
        Some(GroundShape::FlatXy)
    }
}

/// Returns blackboards on which each team has the anchors that its brains may lay places around.
pub fn blackboards(groups: &[Group; 2]) -> GroupBlackboards {
    let mut blackboards = GroupBlackboards::default();
    for (team, group) in groups.iter().enumerate() {
        let blackboard = blackboards.get_mut(group);
        let goal = GOAL * side_of(team);
        let goal_mouth = goal.move_towards(Vec2::ZERO, GOAL_MOUTH_METRES);
        blackboard.set("their_goal", goal.extend(0.0));
        blackboard.set("their_box", goal_mouth.extend(0.0));
        blackboard.set("own_goal", -goal.extend(0.0));
        blackboard.set("own_box", -goal_mouth.extend(0.0));
    }
    blackboards
}

pub fn copy_positions(game: Res<Match>, mut players: Query<(&Shirt, &mut Transform)>) {
    for (&Shirt(index), mut transform) in &mut players {
        transform.translation = game.players[index].at.extend(0.0);
    }
}
