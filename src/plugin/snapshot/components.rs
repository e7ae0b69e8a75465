//! Saving the kit's components and resources by reflection.
//!
//! Their names here, and the names of their fields, are part of the format of a saved game.

use std::{collections::BTreeMap, marker::PhantomData};

use bevy::{
    ecs::{component::Mutable, entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{SavedBots, SnapshotPart};
use crate::plugin::{actions::saved_fields, bot::Bot, entity_map::EntityMap};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedKit {
    components: BTreeMap<String, Vec<SavedComponent>>,
    resources: BTreeMap<String, Value>,
}

impl SavedBots {
    /// Stores a part's own record under a name.
    pub(crate) fn set_record(&mut self, name: &str, record: impl Serialize) {
        let value = serde_json::to_value(record).expect("a record has no map whose keys are not text");
        self.kit.get_or_insert_default().resources.insert(name.to_owned(), value);
    }

    pub(crate) fn record<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let value = self.kit.as_ref()?.resources.get(name)?;
        T::deserialize(value).inspect_err(|error| warn!("{name} is not restored: {error}")).ok()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedComponent {
    entity: u64,
    /// Where the entity is, if it is part of a bot. A game then need not map it.
    inside: Option<PlaceInBot>,
    fields: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PlaceInBot {
    bot: u64,
    /// The position of each entity among its parent's children, from the bot down.
    children: Vec<usize>,
}

impl PlaceInBot {
    fn of(world: &World, mut entity: Entity) -> Option<Self> {
        let mut children = Vec::new();
        while world.get::<Bot>(entity).is_none() {
            let parent = world.get::<ChildOf>(entity)?.parent();
            children.push(world.get::<Children>(parent)?.iter().position(|child| child == entity)?);
            entity = parent;
        }
        children.reverse();
        (!children.is_empty()).then(|| Self { bot: entity.to_bits(), children })
    }

    fn find(&self, world: &World, entities: EntityMap) -> Option<Entity> {
        let child = |parent: Entity, position: &usize| world.get::<Children>(parent)?.get(*position).copied();
        self.children.iter().try_fold(entities.entity(self.bot)?, child)
    }
}

/// Saves a component wherever it is.
pub(crate) struct ComponentPart<C> {
    name: &'static str,
    create: Option<fn() -> C>,
    clear: fn(&mut C),
}

impl<C> ComponentPart<C> {
    /// Restores the component only where the game has put it.
    pub fn new(name: &'static str) -> Self {
        Self { name, create: None, clear: |_| {} }
    }

    /// Also gives it to a bot that was saved with it and lacks it.
    pub fn made_by(self, create: fn() -> C) -> Self {
        Self { create: Some(create), ..self }
    }

    /// Also empties it on a bot that was saved without it.
    pub fn cleared_by(self, clear: fn(&mut C)) -> Self {
        Self { clear, ..self }
    }
}

impl<C: Component<Mutability = Mutable> + Reflect> SnapshotPart for ComponentPart<C> {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        let mut components = world.query_filtered::<(Entity, &C), Allow<Disabled>>();
        let types = world.resource::<AppTypeRegistry>().read();
        let save = |(entity, component): (Entity, &C)| {
            let fields = saved_fields::write(component, &types)?;
            Some(SavedComponent { entity: entity.to_bits(), inside: PlaceInBot::of(world, entity), fields })
        };
        let mut list: Vec<SavedComponent> = components.iter(world).filter_map(save).collect();
        list.sort_by_key(|component| component.entity);
        if !list.is_empty() {
            saved.kit.get_or_insert_default().components.insert(self.name.to_owned(), list);
        }
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let Some(kit) = &saved.kit else { return };
        let types = world.resource::<AppTypeRegistry>().clone();
        let mut restored = EntityHashSet::new();
        for component in kit.components.get(self.name).into_iter().flatten() {
            let by_place = || component.inside.as_ref()?.find(world, entities);
            let Some(entity) = entities.entity(component.entity).or_else(by_place) else { continue };
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            if let Some(create) = self.create.filter(|_| entity.contains::<Bot>() && !entity.contains::<C>())
            {
                entity.insert(create());
            }
            if let Some(mut own) = entity.get_mut::<C>() {
                saved_fields::restore(&mut *own, &component.fields, &types.read(), entities);
            }
            restored.insert(entity.id());
        }
        for (bot, _) in saved.found_bots(entities).filter(|(bot, _)| !restored.contains(bot)) {
            if let Some(mut own) = world.get_mut::<C>(bot) {
                (self.clear)(&mut own);
            }
        }
    }
}

/// Saves a resource.
pub(crate) struct ResourcePart<R> {
    name: &'static str,
    resource: PhantomData<R>,
}

impl<R> ResourcePart<R> {
    pub fn new(name: &'static str) -> Self {
        Self { name, resource: PhantomData }
    }
}

impl<R: Resource<Mutability = Mutable> + Reflect> SnapshotPart for ResourcePart<R> {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        let types = world.resource::<AppTypeRegistry>().read();
        if let Some(fields) = world.get_resource::<R>().and_then(|own| saved_fields::write(own, &types)) {
            saved.kit.get_or_insert_default().resources.insert(self.name.to_owned(), fields);
        }
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let types = world.resource::<AppTypeRegistry>().clone();
        let fields = saved.kit.as_ref().and_then(|kit| kit.resources.get(self.name));
        if let Some((mut own, fields)) = world.get_resource_mut::<R>().zip(fields) {
            saved_fields::restore(&mut *own, fields, &types.read(), entities);
        }
    }
}
