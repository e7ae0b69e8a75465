//! Naming a game's inputs, actions and targets.

use std::sync::{Arc, Mutex};

use bevy::{
    ecs::{
        component::Mutable,
        system::{ReadOnlySystemParam, SystemState},
    },
    prelude::*,
    reflect::GetTypeRegistration,
};

use super::{
    actions::{
        Actions,
        instant::{Call, InstantAction},
        lasting::LastingAction,
    },
    inputs::{Readers, into_input::IntoInput},
    link::Brains,
    target::Target,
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
}

/// The resource to register something in. Loaded brains are linked again, since it may be what they lacked.
fn registry_mut<R: Resource<Mutability = Mutable> + Default>(app: &mut App) -> Mut<'_, R> {
    if let Some(mut brains) = app.world_mut().get_resource_mut::<Brains>() {
        brains.mark_stale();
    }
    app.world_mut().get_resource_or_init::<R>()
}

impl GanasApp for App {
    fn add_input<M>(&mut self, name: &str, input: impl IntoInput<M>) -> &mut Self {
        let reader = input.into_reader(self.world_mut());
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
            found.extend(query.iter(world).filter(|entity| *entity != bot).map(Target::Entity));
        };
        registry_mut::<Readers>(self).sets.add(name, Mutex::new(Box::new(finder)));
        self
    }

    fn add_target_finder<F, M>(&mut self, name: &str, mut finder: F) -> &mut Self
    where
        F: SystemParamFunction<M, In = In<Entity>, Param: ReadOnlySystemParam + 'static>,
        F::Out: IntoIterator<Item: Into<Target>>,
    {
        let mut state = SystemState::<F::Param>::new(self.world_mut());
        let finder = move |world: &World, bot: Entity, found: &mut Vec<Target>| {
            if let Ok(parameters) = state.get(world) {
                let offered = finder.run(bot, parameters).into_iter().map(Into::into);
                found.extend(offered.filter(|target: &Target| !target.is_gone(world)));
            }
        };
        registry_mut::<Readers>(self).sets.add(name, Mutex::new(Box::new(finder)));
        self
    }
}
