//! The instant actions with which a brain writes and tests its own blackboard.

use bevy::{prelude::*, reflect::GetTypeRegistration};

use crate::plugin::{
    actions::{Actions, instant::Call, parameters::Required},
    app::GanasApp,
    blackboard::{Blackboard, Fact, find_fact},
    target::{Target, world_position},
};

#[derive(Reflect, Default)]
struct OfFact {
    #[reflect(@Required)]
    fact: String,
}

#[derive(Reflect)]
struct WithNumber {
    #[reflect(@Required)]
    fact: String,
    number: f32,
}

impl Default for WithNumber {
    fn default() -> Self {
        Self { fact: String::new(), number: 1.0 }
    }
}

/// A game's own action of the same name is kept, even if it was registered first.
pub(super) fn register(app: &mut App) {
    add_default(app, "set_fact", set_fact);
    add_default(app, "add_to_fact", add_to_fact);
    add_default(app, "store_target", store_target);
    add_default(app, "store_position", store_position);
    add_default(app, "clear_fact", clear_fact);
    add_default(app, "has_fact", has_fact);
}

fn add_default<P, M>(app: &mut App, name: &str, system: impl IntoSystem<In<Call<P>>, bool, M> + 'static)
where
    P: Reflect + GetTypeRegistration + Default,
{
    if app.world().resource::<Actions>().registry.position(name).is_none() {
        app.add_instant_action(name, system);
    }
}

/// Gives the bot a blackboard if it has none. Returns whether there was a fact to write.
fn write(world: &mut World, bot: Entity, name: &str, fact: Option<Fact>) -> bool {
    let (Some(fact), Ok(mut bot)) = (fact, world.get_entity_mut(bot)) else { return false };
    bot.entry::<Blackboard>().or_default().get_mut().set(name, fact);
    true
}

fn set_fact(In(call): In<Call<WithNumber>>, world: &mut World) -> bool {
    write(world, call.bot, &call.parameters.fact, Some(call.parameters.number.into()))
}

fn add_to_fact(In(call): In<Call<WithNumber>>, world: &mut World) -> bool {
    let WithNumber { fact, number } = &call.parameters;
    let before = find_fact(world, call.bot, fact).map_or(Some(0.0), Fact::as_number);
    write(world, call.bot, fact, before.map(|before| (before + number).into()))
}

fn store_target(In(call): In<Call<OfFact>>, world: &mut World) -> bool {
    let fact = call.target.map(|target| match target {
        Target::Entity(entity) => entity.into(),
        Target::Point { at, .. } => at.into(),
    });
    write(world, call.bot, &call.parameters.fact, fact)
}

fn store_position(In(call): In<Call<OfFact>>, world: &mut World) -> bool {
    let here = world_position(world, call.bot);
    write(world, call.bot, &call.parameters.fact, here.map(Fact::Point))
}

fn clear_fact(In(call): In<Call<OfFact>>, mut blackboards: Query<&mut Blackboard>) -> bool {
    if let Ok(mut blackboard) = blackboards.get_mut(call.bot) {
        blackboard.remove(&call.parameters.fact);
    }
    true
}

fn has_fact(In(call): In<Call<OfFact>>, world: &World) -> bool {
    find_fact(world, call.bot, &call.parameters.fact).is_some()
}
