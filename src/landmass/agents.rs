//! Bots that are landmass's own agents.

use bevy::prelude::*;
use bevy_landmass::{AgentSettings, AgentState, AgentTarget3d, TargetReachedCondition};

use super::{LandmassTerrain, NavmeshWalker};
use crate::plugin::Mover;

/// Landmass would stop an agent at its radius from the target, but the action says how near is near enough.
const REACHED_WITHIN: f32 = 0.05;
/// An agent's state is about the target of the tick before. It still holds for one this many metres from that.
const SAME_TARGET: f32 = 0.5;

/// Gives each agent its mover's destination and speed, and tells the mover when there is no way.
pub(super) fn steer_agents(
    mut commands: Commands,
    navmesh: LandmassTerrain,
    mut agents: Query<
        (Entity, &mut Mover, &mut AgentTarget3d, &mut AgentSettings, &AgentState),
        Without<NavmeshWalker>,
    >,
    conditions: Query<(), With<TargetReachedCondition>>,
) {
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
