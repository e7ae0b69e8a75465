//! Objects that only so many bots can use at once.

mod snapshot;

use bevy::{
    ecs::{
        entity::EntityHashMap, entity_disabling::Disabled, lifecycle::HookContext, system::SystemParam,
        world::DeferredWorld,
    },
    prelude::*,
};

pub(crate) use snapshot::ReservationSnapshot;

use crate::plugin::{
    bot::{Bot, suspend::BotPaused},
    target::WorldPositions,
};

/// A thing that bots reserve and use, such as a chair. [`UseObject`](crate::plugin::UseObject) is the stock action
/// for it.
#[derive(Component, Reflect, Debug)]
#[component(on_insert = forget_users)]
#[reflect(Component, Debug)]
#[require(Transform)]
pub struct Usable {
    kind: String,
    capacity: usize,
    #[entities]
    room: Option<Entity>,
    is_in_order: bool,
    users: Vec<Entity>,
}

impl Usable {
    /// An object of this kind, for one user at a time.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), capacity: 1, room: None, is_in_order: true, users: Vec::new() }
    }

    /// Sets how many can use it at once.
    #[must_use]
    pub fn with_capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Puts it in a room, which is any entity with a `Transform`.
    #[must_use]
    pub fn in_room(self, room: Entity) -> Self {
        Self { room: Some(room), ..self }
    }

    /// Its kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// How many can use it at once.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The room that it is in.
    pub fn room(&self) -> Option<Entity> {
        self.room
    }

    /// The bots that have reserved it, be they there or on their way.
    pub fn users(&self) -> &[Entity] {
        &self.users
    }

    /// Whether it is in order, and has a place left.
    pub fn is_free(&self) -> bool {
        self.is_in_order && self.users.len() < self.capacity
    }

    /// Whether it can be used at all.
    pub fn is_in_order(&self) -> bool {
        self.is_in_order
    }

    /// Breaks or mends it. Out of order it cannot be reserved, and the stock action fails for those who had
    /// it.
    pub fn set_in_order(&mut self, is_in_order: bool) {
        self.is_in_order = is_in_order;
    }
}

/// An object that is copied from a scene has the users of its original, who hold no place at the copy.
fn forget_users(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut usable) = world.get_mut::<Usable>(context.entity) {
        usable.users.clear();
    }
}

pub(crate) fn release_when_suspended(added: On<Add, (Disabled, BotPaused)>, mut reservations: Reservations) {
    reservations.release(added.entity);
}

/// The object that each bot has reserved.
#[derive(Resource, Default)]
pub(crate) struct ReservedObjects(EntityHashMap<Entity>);

/// Reserves and releases [`Usable`]s, with effect at once. A bot has at most one, which it loses when it
/// despawns, is disabled or paused, or stops being a [`Bot`].
#[derive(SystemParam)]
pub struct Reservations<'w, 's> {
    held: ResMut<'w, ReservedObjects>,
    /// It includes disabled objects, so that a place at one can still be given up.
    objects: Query<'w, 's, (Entity, &'static mut Usable, Has<Disabled>)>,
    positions: WorldPositions<'w, 's>,
    bots: Query<'w, 's, (), With<Bot>>,
}

impl Reservations<'_, '_> {
    /// Takes a place at an object, giving up any other. Returns whether there was a place.
    pub fn reserve(&mut self, bot: Entity, object: Entity) -> bool {
        if self.held_by(bot) == Some(object) {
            return true;
        }
        let has_place = self.object(object).is_some_and(|(usable, _)| usable.is_free());
        if !has_place || !self.bots.contains(bot) {
            return false;
        }

        self.release(bot);
        if let Ok((_, mut usable, ..)) = self.objects.get_mut(object) {
            usable.users.push(bot);
        }
        self.held.0.insert(bot, object);
        true
    }

    /// Takes a place at the free object nearest to `from`, of those that `is_wanted` accepts with their
    /// positions.
    ///
    /// To ask for a room: `|usable, _| usable.room() == Some(room)`.
    pub fn reserve_nearest(
        &mut self,
        bot: Entity,
        from: Vec3,
        is_wanted: impl Fn(&Usable, Vec3) -> bool,
    ) -> Option<Entity> {
        let free = self.objects.iter().filter(|(_, usable, is_disabled)| !is_disabled && usable.is_free());
        let wanted = free.filter_map(|(object, usable, _)| {
            let at = self.positions.of(object)?;
            is_wanted(usable, at).then_some((object, at))
        });
        // Ties go by position, since the order of entities is not the same in every run.
        let (object, _) = wanted
            .min_by_key(|(_, at)| (at.distance_squared(from).to_bits(), at.to_array().map(f32::to_bits)))?;
        self.reserve(bot, object).then_some(object)
    }

    /// Gives up a bot's place, if it has one.
    pub fn release(&mut self, bot: Entity) {
        if let Some(object) = self.held.0.remove(&bot)
            && let Ok((_, mut usable, ..)) = self.objects.get_mut(object)
        {
            usable.users.retain(|user| *user != bot);
        }
    }

    /// The object that a bot has a place at.
    pub fn held_by(&self, bot: Entity) -> Option<Entity> {
        let object = *self.held.0.get(&bot)?;
        // The object may have despawned, or been given a new `Usable`.
        let (usable, _) = self.object(object)?;
        usable.users.contains(&bot).then_some(object)
    }

    /// An object, and where it is.
    pub fn object(&self, object: Entity) -> Option<(&Usable, Vec3)> {
        let (_, usable, _) = self.objects.get(object).ok()?;
        // A disabled object has no position.
        Some((usable, self.positions.of(object)?))
    }

    /// An observer that releases a bot's place when the action `A` stops, however it stops. Add it for each
    /// action of yours that reserves: `app.add_observer(Reservations::release_after::<Cook>)`.
    pub fn release_after<A: Component>(stop: On<Remove, A>, mut reservations: Reservations) {
        reservations.release(stop.entity);
    }
}
