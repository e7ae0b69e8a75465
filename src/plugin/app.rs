//! Naming a game's inputs, actions and targets.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use bevy::{
    ecs::{component::Mutable, system::ReadOnlySystemParam},
    prelude::*,
    reflect::GetTypeRegistration,
};

use super::{
    actions::{
        Actions,
        instant::{Call, InstantAction},
        lasting::LastingAction,
    },
    inputs::{
        Readers, TargetFinder,
        into_input::{IntoInput, target_distance_reader},
        system::SharedParameters,
    },
    link::Brains,
    target::{Target, target_distance},
};

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::app::App {}
}

/// Adds to `App` the methods that give brains their vocabulary.
///
/// A name that is registered twice means the later one, so a game can replace a stock action.
pub trait GanasApp: sealed::Sealed {
    /// Names an input. It is computed only for bots that are deciding, and whose brain declares it.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use ganas::prelude::*;
    /// # #[derive(Component)] struct Health(f32);
    /// # #[derive(Component)] struct Home(Vec3);
    /// # #[derive(Component)] struct Player;
    /// # #[derive(Resource)] struct Alarm(bool);
    /// App::new()
    ///     // From one, two or three of the bot's components:
    ///     .add_input("health", |health: &Health| health.0)
    ///     .add_input("home_distance", |at: &Transform, home: &Home| at.translation.distance(home.0))
    ///     // From the world, the same for every bot:
    ///     .add_input("alarm", |alarm: Res<Alarm>| alarm.0)
    ///     // From the world, for each bot:
    ///     .add_input("player_distance", player_distance);
    ///
    /// fn player_distance(
    ///     In(bot): In<Entity>,
    ///     player: Single<&Transform, With<Player>>,
    ///     transforms: Query<&Transform>,
    /// ) -> Option<f32> {
    ///     Some(transforms.get(bot).ok()?.translation.distance(player.translation))
    /// }
    /// ```
    ///
    /// Where a brain declares the input with `of`, components and `In<Entity>` are the candidate's.
    /// A system that takes `In<(Entity, Target)>` gets both the bot and the candidate.
    ///
    /// Such an input is computed only for the candidates on which a node can still win.
    ///
    /// A system may only read: one with `Commands` or a `MessageReader` is refused when a brain is linked.
    /// `Changed` and `Added` see what has changed since the bots' previous tick.
    ///
    /// A missing component or resource, and `None`, read as NaN: the nodes that read it cannot win.
    fn add_input<M>(&mut self, name: &str, input: impl IntoInput<M>) -> &mut Self;

    /// Names a lasting action: `A` and a [`Run<A>`](super::Run) are on the bot while it runs.
    ///
    /// Each run starts from `A::default()`, with the fields that the node's `with` names set.
    fn add_action<A>(&mut self, name: &str) -> &mut Self
    where
        A: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default;

    /// Names an instant action: a system that runs once, and says whether it succeeded.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use ganas::prelude::*;
    /// App::new().add_instant_action("shout", |In(call): In<Call>| {
    ///     println!("{} shouts", call.bot);
    ///     true
    /// });
    /// ```
    fn add_instant_action<P, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Call<P>>, bool, M> + 'static,
    ) -> &mut Self
    where
        P: Reflect + GetTypeRegistration + Default;

    /// Names a set of targets for `for_each`: every entity with `C`, but for the bot itself.
    fn add_targets<C: Component>(&mut self, name: &str) -> &mut Self;

    /// Names a set of targets that a system finds for each bot, as a list of entities or [`Target`]s.
    fn add_target_finder<F, M>(&mut self, name: &str, finder: F) -> &mut Self
    where
        F: SystemParamFunction<M, In = In<Entity>, Param: ReadOnlySystemParam + 'static>,
        F::Out: IntoIterator<Item: Into<Target>>;

    /// Lets only one bot at a time have each target of a set, such as a cover point.
    ///
    /// A bot keeps its target until it decides on something else, and it is not offered to others meanwhile.
    /// Of the bots that choose one target in the same tick, one gets it and the others choose again.
    /// A point must have the same key for every bot.
    fn reserve_targets(&mut self, name: &str) -> &mut Self;
}

/// The resource to register something in. Loaded brains are linked again, since it may be what they lacked.
fn registry_mut<R: Resource<Mutability = Mutable> + Default>(app: &mut App) -> Mut<'_, R> {
    if let Some(mut brains) = app.world_mut().get_resource_mut::<Brains>() {
        brains.mark_stale();
    }
    app.world_mut().get_resource_or_init::<R>()
}

fn type_id_of<T: Any>(_: &T) -> TypeId {
    TypeId::of::<T>()
}

impl GanasApp for App {
    fn add_input<M>(&mut self, name: &str, input: impl IntoInput<M>) -> &mut Self {
        let is_target_distance = type_id_of(&input) == type_id_of(&target_distance);
        let reader = if is_target_distance {
            target_distance_reader(self.world_mut())
        } else {
            input.into_reader(self.world_mut())
        };
        registry_mut::<Readers>(self).inputs.add(name, reader);
        self
    }

    fn add_action<A>(&mut self, name: &str) -> &mut Self
    where
        A: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default,
    {
        let mut actions = registry_mut::<Actions>(self);
        let action = LastingAction::<A>::new(actions.channel.clone());
        actions.registry.add(name, Arc::new(action));
        self.register_type::<A>()
    }

    fn add_instant_action<P, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Call<P>>, bool, M> + 'static,
    ) -> &mut Self
    where
        P: Reflect + GetTypeRegistration + Default,
    {
        let system = self.world_mut().register_system(system);
        registry_mut::<Actions>(self).registry.add(name, Arc::new(InstantAction(system)));
        self.register_type::<P>()
    }

    fn add_targets<C: Component>(&mut self, name: &str) -> &mut Self {
        let mut query = self.world_mut().query_filtered::<Entity, With<C>>();
        let finder = move |world: &World, bot: Entity, found: &mut Vec<Target>| {
            let first = found.len();
            found.extend(query.iter(world).filter(|entity| *entity != bot).map(Target::Entity));
            // A tie goes to the first candidate, and a query's order is not the same after a rollback.
            found[first..].sort_unstable_by_key(|target| target.entity().map(Entity::index_u32));
        };
        registry_mut::<Readers>(self).sets.add(name, TargetFinder::new(finder, None));
        self
    }

    fn add_target_finder<F, M>(&mut self, name: &str, mut finder: F) -> &mut Self
    where
        F: SystemParamFunction<M, In = In<Entity>, Param: ReadOnlySystemParam + 'static>,
        F::Out: IntoIterator<Item: Into<Target>>,
    {
        let mut parameters = SharedParameters::<F::Param>::new(self.world_mut());
        let refusal = parameters.refusal();
        let finder = move |world: &World, bot: Entity, found: &mut Vec<Target>| {
            if let Some(parameters) = parameters.get(world, world.resource()) {
                let offered = finder.run(bot, parameters).into_iter().map(Into::into);
                let first = found.len();
                found.extend(offered);
                if found[first..].iter().any(|target| target.is_gone(world)) {
                    found.extract_if(first.., |target| target.is_gone(world)).for_each(drop);
                }
            }
        };
        registry_mut::<Readers>(self).sets.add(name, TargetFinder::new(finder, refusal));
        self
    }

    fn reserve_targets(&mut self, name: &str) -> &mut Self {
        registry_mut::<Readers>(self).reserved_sets.insert(name.to_owned());
        self
    }
}
