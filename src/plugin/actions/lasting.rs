//! Lasting actions: components that are on a bot for as long as they run.

use std::{any::TypeId, marker::PhantomData, sync::Arc};

use bevy::{ecs::component::Mutable, prelude::*};

use super::{
    Action, ActionStart, ParameterEdit, SavedRun,
    channel::RunChannel,
    run::{Run, Ticket},
    saved_fields,
};
use crate::{
    controller::Outcome,
    plugin::{entity_map::EntityMap, target::ChosenTargets},
};

/// The lasting action whose component is `A`.
pub(crate) struct LastingAction<A> {
    channel: Arc<RunChannel>,
    component: PhantomData<fn(A)>,
}

impl<A> LastingAction<A> {
    pub fn new(channel: Arc<RunChannel>) -> Self {
        Self { channel, component: PhantomData }
    }
}

impl<A: Component<Mutability = Mutable> + Reflect + Default> Action for LastingAction<A> {
    fn default_parameters(&self) -> Box<dyn PartialReflect> {
        Box::new(A::default())
    }

    fn component(&self) -> Option<TypeId> {
        Some(TypeId::of::<A>())
    }

    fn start(&self, world: &mut World, start: ActionStart) -> Option<Outcome> {
        let action = match start.parameters.build_for::<A>(world, start.ticket.bot) {
            Some(action) => action,
            None if start.is_restored => start.parameters.build(),
            None => return Some(Outcome::Failure),
        };
        let mut bot = world.get_entity_mut(start.ticket.bot).ok()?;
        bot.insert((action, Run::<A>::new(start, self.channel.clone())));
        None
    }

    fn stop(&self, world: &mut World, bot: Entity) {
        if let Ok(mut bot) = world.get_entity_mut(bot) {
            bot.remove::<(A, Run<A>)>();
        }
    }

    fn save(&self, world: &World, bot: Entity) -> Option<SavedRun> {
        let action = world.get::<A>(bot)?;
        let run = world.get::<Run<A>>(bot)?;
        let types = world.resource::<AppTypeRegistry>().read();
        Some(SavedRun { seed: run.seed(), since: run.since, fields: saved_fields::write(action, &types) })
    }

    fn find_saved_run(&self, world: &World, bot: Entity, saved: &SavedRun) -> Option<Ticket> {
        let run = world.get::<Run<A>>(bot).filter(|_| world.get::<A>(bot).is_some())?;
        (run.seed() == saved.seed && run.since == saved.since).then(|| run.ticket())
    }

    fn resume(&self, world: &mut World, start: ActionStart) {
        if let Some(mut run) = world.get_mut::<Run<A>>(start.ticket.bot) {
            *run = Run::new(start, self.channel.clone());
        }
    }

    fn restore_fields(&self, world: &mut World, bot: Entity, saved: &SavedRun, entities: EntityMap) {
        let types = world.resource::<AppTypeRegistry>().clone();
        if let Some((mut action, saved)) = world.get_mut::<A>(bot).zip(saved.fields.as_ref()) {
            saved_fields::restore(&mut *action, saved, &types.read(), entities);
        }
    }

    fn refresh(&self, world: &mut World, bot: Entity, targets: &ChosenTargets, edit: Option<ParameterEdit>) {
        if let Some(mut run) = world.get_mut::<Run<A>>(bot) {
            run.targets = targets.clone();
        }
        if let Some((edit, mut action)) = edit.zip(world.get_mut::<A>(bot)) {
            edit.new.update_running(edit.old, &mut *action);
        }
    }
}
