//! A match at one moment, for the editor to go back to.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use ganas::{file::Diagnostics, prelude::*};

use super::{
    FootballRun, Match,
    agreement::Agreed,
    human::{self, HumanPlayer},
    update_lineup,
};

pub struct MatchSnapshot {
    clock: Time,
    game: Match,
    agreed: Agreed,
    human: Option<HumanPlayer>,
    staff: Vec<Entity>,
    bots: SavedBots,
}

impl MatchSnapshot {
    pub fn of(world: &mut World) -> Self {
        let bots = SavedBots::of(world);
        let run = world.resource::<FootballRun>();
        Self {
            clock: run.clock,
            game: world.resource::<Match>().clone(),
            agreed: world.resource::<Agreed>().clone(),
            human: world.get_resource::<HumanPlayer>().cloned(),
            staff: run.staff(),
            bots,
        }
    }

    /// Loads it into any match between the same teams.
    pub fn load(&self, world: &mut World) -> Result<(), Diagnostics> {
        let mut run = world.resource_mut::<FootballRun>();
        run.clock = self.clock;
        let mut new_entities: EntityHashMap<Entity> = self.staff.iter().copied().zip(run.staff()).collect();

        let mut game = self.game.clone();
        for (saved, present) in game.players.iter_mut().zip(&world.resource::<Match>().players) {
            new_entities.insert(saved.entity, present.entity);
            saved.entity = present.entity;
        }
        world.insert_resource(game);
        world.insert_resource(self.agreed.clone());
        update_lineup(world);
        human::give_back(world);
        if let Some(human) = &self.human {
            human.load(world);
        }
        self.bots.restore(world, |old| new_entities.get(&old).copied())
    }
}
