//! A saved game: the game's own state, beside Ganas's `SavedBots`.

use std::collections::HashMap;

use avian3d::prelude::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use ganas::{file::Diagnostics, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    battle::Score,
    casualties::{Down, Pooled},
    crates::Crate,
    doors::Door,
    grenades::{Grenade, grenade},
    soldier::{Soldier, Supplies},
};

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    soldiers: Vec<SavedSoldier>,
    grenades: Vec<SavedGrenade>,
    doors: Vec<SavedDoor>,
    /// A soldier may be on its way to one of these.
    crates: Vec<SavedCrate>,
    score: Score,
    bots: SavedBots,
}

#[derive(Serialize, Deserialize)]
struct SavedSoldier {
    entity: Entity,
    soldier: Soldier,
    transform: Transform,
    supplies: Supplies,
    down: Option<Down>,
    pooled: Option<Pooled>,
}

#[derive(Serialize, Deserialize)]
struct SavedGrenade {
    entity: Entity,
    grenade: Grenade,
    at: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

#[derive(Serialize, Deserialize)]
struct SavedDoor {
    shut_at: Vec3,
    openness: f32,
}

#[derive(Serialize, Deserialize)]
struct SavedCrate {
    entity: Entity,
    at: Vec3,
}

fn find_crates(world: &mut World) -> Vec<SavedCrate> {
    let mut crates = world.query_filtered::<(Entity, &Transform), With<Crate>>();
    crates.iter(world).map(|(entity, transform)| SavedCrate { entity, at: transform.translation }).collect()
}

impl SavedGame {
    pub fn of(world: &mut World) -> Self {
        let mut soldiers = world
            .query_filtered::<(Entity, &Soldier, &Transform, &Supplies, Option<&Down>, Option<&Pooled>), Allow<Disabled>>();
        let soldiers =
            soldiers.iter(world).map(|(entity, soldier, transform, supplies, down, pooled)| SavedSoldier {
                entity,
                soldier: *soldier,
                transform: *transform,
                supplies: *supplies,
                down: down.copied(),
                pooled: pooled.copied(),
            });
        let soldiers = soldiers.collect();

        let mut grenades = world.query::<(Entity, &Grenade, &Transform, &LinearVelocity, &AngularVelocity)>();
        let grenades =
            grenades.iter(world).map(|(entity, grenade, transform, velocity, spin)| SavedGrenade {
                entity,
                grenade: *grenade,
                at: transform.translation,
                velocity: velocity.0,
                spin: spin.0,
            });
        let grenades = grenades.collect();

        let mut doors = world.query::<&Door>();
        let doors =
            doors.iter(world).map(|door| SavedDoor { shut_at: door.shut_at(), openness: door.openness });
        Self {
            soldiers,
            grenades,
            doors: doors.collect(),
            crates: find_crates(world),
            score: world.resource::<Score>().clone(),
            bots: SavedBots::of(world),
        }
    }

    /// Puts the battle back as it was. The world may be of another run of the game, with other entities.
    pub fn load(&self, world: &mut World) -> Result<(), Diagnostics> {
        let mut new_entities = HashMap::new();
        for saved in &self.soldiers {
            new_entities.extend(saved.load(world).map(|entity| (saved.entity, entity)));
        }

        let old_grenades: Vec<Entity> = world.query_filtered::<Entity, With<Grenade>>().iter(world).collect();
        for entity in old_grenades {
            world.despawn(entity);
        }
        for saved in &self.grenades {
            let bundle = (grenade(saved.grenade, saved.at, saved.velocity), AngularVelocity(saved.spin));
            new_entities.insert(saved.entity, world.spawn(bundle).id());
        }

        for (mut door, mut transform) in world.query::<(&mut Door, &mut Transform)>().iter_mut(world) {
            let saved = self.doors.iter().find(|saved| saved.shut_at == door.shut_at());
            door.openness = saved.map_or(0.0, |saved| saved.openness);
            transform.translation = door.position();
        }
        for now in find_crates(world) {
            let saved = self.crates.iter().find(|saved| saved.at == now.at);
            new_entities.extend(saved.map(|saved| (saved.entity, now.entity)));
        }
        world.insert_resource(self.score.clone());
        self.bots.restore(world, |old| new_entities.get(&old).copied())
    }
}

impl SavedSoldier {
    /// Gives its state to the soldier who has its place in its squad.
    fn load(&self, world: &mut World) -> Option<Entity> {
        let place = |soldier: &Soldier| (soldier.yard, soldier.side, soldier.number);
        let mut soldiers = world.query_filtered::<(Entity, &Soldier), Allow<Disabled>>();
        let (entity, _) = soldiers.iter(world).find(|(_, soldier)| place(soldier) == place(&self.soldier))?;

        let mut soldier = world.entity_mut(entity);
        soldier.remove::<(Down, Pooled)>().remove_recursive::<Children, Disabled>();
        soldier.insert((self.soldier, self.transform, self.supplies));
        if let Some(down) = self.down {
            soldier.insert(down);
        }
        if let Some(pooled) = self.pooled {
            soldier.insert(pooled).insert_recursive::<Children>(Disabled);
        }
        Some(entity)
    }
}
