//! The arena at one moment, for the editor to go back to.

use std::collections::BTreeMap;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use ganas::{file::Diagnostics, prelude::*};

use super::{
    ArenaControls, ArenaLog, ArenaPlayer, ArenaRun, CombatStats, Dead, Health, Medkit, Script,
    journal::ReactionTimes,
};
use crate::games::grid_game::{BotStats, LastPosition};

pub struct ArenaSnapshot {
    /// The run's entities, in the order of [`entities_of`].
    entities: Vec<Entity>,
    clock: Time,
    script: Script,
    controls: ArenaControls,
    counts: BTreeMap<String, CombatStats>,
    player: (ArenaPlayer, Transform, LastPosition),
    medkits: Vec<Medkit>,
    bodies: Vec<SavedBody>,
    bots: SavedBots,
}

struct SavedBody {
    components: (Transform, LastPosition, BotStats, ReactionTimes),
    health: f32,
    /// It is `None` for the living.
    seconds_to_respawn: Option<f32>,
}

/// The order is the same in every run of a map.
fn entities_of(run: &ArenaRun) -> Vec<Entity> {
    [&[run.player], &run.medkits[..], &run.bots].concat()
}

fn copy<C: Component + Clone>(world: &World, entity: Entity) -> C {
    world.get::<C>(entity).expect("an entity of the arena keeps this component").clone()
}

impl ArenaSnapshot {
    pub fn of(world: &mut World) -> Self {
        let bots = SavedBots::of(world);
        let run = world.resource::<ArenaRun>();
        Self {
            entities: entities_of(run),
            clock: run.clock,
            script: world.resource::<Script>().clone(),
            controls: world.resource::<ArenaControls>().clone(),
            counts: world.resource::<ArenaLog>().counts.clone(),
            player: (copy(world, run.player), copy(world, run.player), copy(world, run.player)),
            medkits: run.medkits.iter().map(|medkit| copy(world, *medkit)).collect(),
            bodies: run.bots.iter().map(|bot| SavedBody::of(world, *bot)).collect(),
            bots,
        }
    }

    /// Loads it into any run of the same map.
    pub fn load(&self, world: &mut World) -> Result<(), Diagnostics> {
        let mut run = world.resource_mut::<ArenaRun>();
        run.clock = self.clock;
        let new_entities: EntityHashMap<Entity> =
            self.entities.iter().copied().zip(entities_of(&run)).collect();
        let find = |old: Entity| new_entities.get(&old).copied();

        let player = run.player;
        let medkits = run.medkits.clone();
        let bots = run.bots.clone();
        world.entity_mut(player).insert(self.player.clone());
        for (entity, medkit) in medkits.into_iter().zip(&self.medkits) {
            world.entity_mut(entity).insert(medkit.clone());
        }
        for (entity, body) in bots.into_iter().zip(&self.bodies) {
            body.load(world.entity_mut(entity));
        }

        let mut script = self.script.clone();
        script.subject = script.subject.and_then(find);
        world.insert_resource(script);
        world.insert_resource(self.controls.clone());
        world.insert_resource(ArenaLog { events: Vec::new(), counts: self.counts.clone() });
        self.bots.restore(world, find)
    }
}

impl SavedBody {
    fn of(world: &World, bot: Entity) -> Self {
        Self {
            components: (copy(world, bot), copy(world, bot), copy(world, bot), copy(world, bot)),
            health: world.get::<Health>(bot).map_or(0.0, |health| health.0),
            seconds_to_respawn: world.get::<Dead>(bot).map(|dead| dead.seconds_left),
        }
    }

    fn load(&self, mut entity: EntityWorldMut) {
        entity.insert((self.components.clone(), Health(self.health)));
        if let Some(dead) = entity.take::<Dead>() {
            entity.insert((dead.bot, GridWalker::default()));
        }
        if let Some(seconds_left) = self.seconds_to_respawn
            && let Some(bot) = entity.get::<Bot>().cloned()
        {
            entity.remove::<(Bot, GridWalker)>().insert(Dead { seconds_left, bot });
        }
    }
}
