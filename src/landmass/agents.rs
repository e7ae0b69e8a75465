//! Bots that are landmass's own agents.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_landmass::{AgentSettings, AgentState, AgentTarget3d, TargetReachedCondition};

use super::{LandmassTerrain, NavmeshWalker, walker::PATIENCE_SECONDS};
use crate::plugin::{Mover, SetupMistake};

/// Landmass would stop an agent at its radius from the target, but the action says how near is near enough.
const REACHED_WITHIN: f32 = 0.05;
/// An agent's state is about the target of the tick before. It still holds for one this many metres from that.
const SAME_TARGET: f32 = 0.5;

const OFF_THE_NAVMESH: SetupMistake = SetupMistake {
    problem: "is an agent that landmass does not find on the navmesh",
    cure: "in the archipelago's `point_sample_distance`, set `distance_below` to more than the height of the \
           body's origin, and `horizontal_distance` to as far as the body can be pushed off the navmesh",
};

/// Gives each agent its mover's destination and speed, and tells the mover when there is no way.
pub(super) fn steer_agents(
    mut commands: Commands,
    time: Res<Time>,
    navmesh: LandmassTerrain,
    mut agents: Query<
        (Entity, &mut Mover, &mut AgentTarget3d, &mut AgentSettings, &AgentState),
        Without<NavmeshWalker>,
    >,
    conditions: Query<(), With<TargetReachedCondition>>,
    mut off_mesh_seconds: Local<EntityHashMap<f32>>,
) {
    let was_off_mesh = std::mem::take(&mut *off_mesh_seconds);
    for (agent, mut mover, mut target, mut settings, state) in &mut agents {
        if !conditions.contains(agent) {
            commands.entity(agent).try_insert(TargetReachedCondition::Distance(Some(REACHED_WITHIN)));
        }
        let Some(destination) = mover.destination() else {
            target.set_if_neq(AgentTarget3d::None);
            continue;
        };

        let goal = navmesh.ground_under(destination).unwrap_or(destination);
        let is_state_current =
            matches!(*target, AgentTarget3d::Point(old) if old.distance(goal) < SAME_TARGET);
        let can_get_no_nearer = match state {
            AgentState::NoPath | AgentState::TargetNotOnNavMesh => is_state_current,
            AgentState::ReachedTarget => *target == AgentTarget3d::Point(goal),
            AgentState::AgentNotOnNavMesh => {
                let seconds = was_off_mesh.get(&agent).unwrap_or(&0.0) + time.delta_secs();
                off_mesh_seconds.insert(agent, seconds);
                if seconds > PATIENCE_SECONDS {
                    commands.queue(OFF_THE_NAVMESH.on(agent));
                }
                seconds > PATIENCE_SECONDS
            }
            _ => false,
        };
        if can_get_no_nearer {
            mover.give_up();
            *target = AgentTarget3d::None;
        } else {
            target.set_if_neq(AgentTarget3d::Point(goal));
            settings.desired_speed = mover.speed().min(settings.max_speed);
        }
    }
}
