//! Going down, the action `revive`, and the pool from which a lost soldier comes back.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use ganas::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    battle::Score,
    soldier::{Soldier, Supplies},
};

const BLEED_OUT_SECONDS: f32 = 10.0;
const SECONDS_IN_POOL: f32 = 3.0;
const HEALTH_AFTER_REVIVAL: f32 = 55.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_instant_action("revive", revive);
}

/// On a soldier who has no health left, and can still be revived.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Down {
    pub seconds_left: f32,
}

/// On a disabled soldier who waits to enter again.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    seconds_left: f32,
}

pub(crate) fn fall(
    mut commands: Commands,
    mut standing: Query<(Entity, &Soldier, &Supplies, &mut Bot), Without<Down>>,
    mut score: ResMut<Score>,
) {
    for (entity, soldier, supplies, mut bot) in &mut standing {
        if supplies.health <= 0.0 {
            commands.entity(entity).insert(Down { seconds_left: BLEED_OUT_SECONDS });
            score.of_mut(soldier.side.enemy()).takedowns += 1;
            bot.release();
            bot.wake();
        }
    }
}

fn revive(
    In(call): In<Call>,
    mut commands: Commands,
    mut fallen: Query<(&Soldier, &mut Supplies), With<Down>>,
    mut score: ResMut<Score>,
) -> bool {
    let Some(friend) = call.target.and_then(Target::entity) else { return false };
    let Ok((soldier, mut supplies)) = fallen.get_mut(friend) else { return false };
    supplies.health = HEALTH_AFTER_REVIVAL;
    commands.entity(friend).remove::<Down>();
    score.of_mut(soldier.side).revivals += 1;
    true
}

pub(crate) fn bleed_out(mut commands: Commands, time: Res<Time>, mut fallen: Query<(Entity, &mut Down)>) {
    for (entity, mut down) in &mut fallen {
        down.seconds_left -= time.delta_secs();
        if down.seconds_left <= 0.0 {
            let pooled = Pooled { seconds_left: SECONDS_IN_POOL };
            commands.entity(entity).remove::<Down>().insert(pooled).insert_recursive::<Children>(Disabled);
        }
    }
}

pub(crate) fn reinforce(
    mut commands: Commands,
    time: Res<Time>,
    mut pool: Query<(Entity, &Soldier, &mut Pooled), With<Disabled>>,
) {
    for (entity, soldier, mut pooled) in &mut pool {
        pooled.seconds_left -= time.delta_secs();
        if pooled.seconds_left <= 0.0 {
            commands
                .entity(entity)
                .remove::<Pooled>()
                .remove_recursive::<Children, Disabled>()
                .insert((soldier.entrance(), Supplies::FULL))
                .queue(reset_bot);
        }
    }
}

/// A soldier who is down is no support to its squad.
pub(crate) fn update_presence(mut soldiers: Query<(&Supplies, &mut Influence)>) {
    for (supplies, mut influence) in &mut soldiers {
        influence.set("presence", if supplies.health > 0.0 { 1.0 } else { 0.0 });
    }
}
