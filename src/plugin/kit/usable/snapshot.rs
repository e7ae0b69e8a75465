//! Saving who has reserved each object.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use serde::{Deserialize, Serialize};

use super::{ReservedObjects, Usable};
use crate::plugin::{
    bot::{Bot, suspend::is_suspended},
    entity_map::EntityMap,
    snapshot::{SavedBots, SnapshotPart},
};

const RECORD: &str = "Reservations";

#[derive(Serialize, Deserialize)]
struct SavedObject {
    entity: u64,
    is_in_order: bool,
    users: Vec<u64>,
}

pub(crate) struct ReservationSnapshot;

impl SnapshotPart for ReservationSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        let save = |(entity, usable): (Entity, &Usable)| SavedObject {
            entity: entity.to_bits(),
            is_in_order: usable.is_in_order,
            users: usable.users.iter().map(|user| user.to_bits()).collect(),
        };
        let mut query = world.query_filtered::<(Entity, &Usable), Allow<Disabled>>();
        let mut objects: Vec<SavedObject> = query.iter(world).map(save).collect();
        objects.sort_by_key(|object| object.entity);
        saved.set_record(RECORD, objects);
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let Some(objects) = saved.record::<Vec<SavedObject>>(RECORD) else { return };
        for mut usable in world.query_filtered::<&mut Usable, Allow<Disabled>>().iter_mut(world) {
            usable.users.clear();
        }

        let mut held = ReservedObjects::default();
        for saved in objects {
            let Some(object) = entities.entity(saved.entity) else { continue };
            let can_hold = |user: &Entity| world.get::<Bot>(*user).is_some() && !is_suspended(world, *user);
            let users =
                saved.users.iter().filter_map(|user| entities.entity(*user)).filter(can_hold).collect();
            if let Some(mut usable) = world.get_mut::<Usable>(object) {
                usable.is_in_order = saved.is_in_order;
                usable.users = users;
                held.0.extend(usable.users.iter().map(|user| (*user, object)));
            }
        }
        world.insert_resource(held);
    }
}
