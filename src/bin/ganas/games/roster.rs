//! What the stealth lab and the campus share: a building, played by one of several casts, which give each role a brain.

mod map;
mod rules;
mod scenario;
mod summary;
mod trace;
#[cfg(feature = "playground")]
pub mod view;

use std::{collections::BTreeMap, path::PathBuf};

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

pub use map::{RosterMap, missing_file};
pub use rules::{RosterFigure, RosterRules, RulesReader};
pub use summary::{RoleTotals, RosterSummary};

use crate::{
    games::grid_game::{self, BotStats, Point, Setup, placed},
    stepping::{self, GameStep},
};

/// Anything that a restart clears away.
#[derive(Component, Default)]
pub struct RunEntity;

/// Someone whom a brain plays.
#[derive(Component)]
#[require(RunEntity, BotStats, GridWalker)]
pub struct Person {
    pub role: &'static str,
}

/// The run that is under way.
#[derive(Resource)]
pub struct Roster {
    pub map: RosterMap,
    pub setup: Setup,
    pub clock: Time,
    /// The people are in order of arrival, which unlike the order of a query is the same in every run.
    pub people: Vec<Entity>,
    /// The brain of each role.
    pub brains: BTreeMap<String, Handle<BrainFile>>,
    pub chance: Rng,
    /// The totals of those who have left, by role.
    departed: BTreeMap<&'static str, RoleTotals>,
    /// How often each kind of event has happened.
    counts: BTreeMap<&'static str, u32>,
    /// The events since the trace's last line.
    events: Vec<trace::Event>,
}

impl Roster {
    /// Counts something that has happened, and puts it in the trace.
    pub fn note(&mut self, kind: &'static str, bot: &Name) {
        *self.counts.entry(kind).or_default() += 1;
        self.events.push(trace::Event { kind, bot: bot.to_string() });
    }

    pub fn count(&self, kind: &str) -> u32 {
        self.counts.get(kind).copied().unwrap_or(0)
    }

    pub fn bot_for(&mut self, role: &str) -> Bot {
        Bot::new(self.brains.get(role).cloned().unwrap_or_default()).with_seed(self.chance.u64(..))
    }

    /// Picks a random point that can be walked to, or gives up and returns the starting point.
    pub fn some_floor(&mut self, reachable_from: Point) -> Point {
        let grid = &self.map.grid;
        let anchor = Grid::cell_at(reachable_from);
        let tries = (0..1000).map(|_| [self.chance.i32(0..grid.width()), self.chance.i32(0..grid.height())]);
        tries.into_iter().find(|cell| grid.connects(anchor, *cell)).map_or(reachable_from, Grid::centre)
    }
}

/// How often something has happened in the run, as the value of a measure.
pub fn event_count(world: &World, kind: &str) -> Option<f64> {
    Some(world.resource::<Roster>().count(kind).into())
}

/// Spawns a person with the brain of a role, and with the components in `rest`.
pub fn enter(world: &mut World, role: &'static str, name: String, at: Point, rest: impl Bundle) -> Entity {
    let bot = world.resource_mut::<Roster>().bot_for(role);
    let person = world.spawn((Person { role }, Name::new(name), bot, placed(at), rest)).id();
    world.resource_mut::<Roster>().people.push(person);
    person
}

/// Despawns a person, and keeps their figures for the summary.
pub fn leave(world: &mut World, entity: Entity) {
    let Ok(mut components) = world.get_entity_mut(entity) else { return };
    let Some((person, stats)) = components.take::<(Person, BotStats)>() else { return };
    let mut roster = world.resource_mut::<Roster>();
    roster.people.retain(|other| *other != entity);
    roster.departed.entry(person.role).or_default().add(&stats);
    world.despawn(entity);
}

/// The systems of a game that come between one step's moves and the next one's senses.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleSystems;

pub fn add_game(app: &mut App, rules: &dyn RosterRules) {
    stepping::add_ganas(app);
    let records = (note_decisions, trace::write_line);
    app.add_plugins(GridPlugin::default())
        .configure_sets(GameStep, RuleSystems.after(grid_game::note_positions).before(GanasSystems::Sense))
        .add_systems(GameStep, grid_game::note_positions)
        .add_systems(GameStep, records.chain().after(GanasSystems::Decide).before(GanasSystems::Act))
        .add_systems(GameStep, grid_game::note_movement.after(GanasSystems::Move));
    rules.build(app);
}

fn note_decisions(time: Res<Time>, mut people: Query<(Option<&Bot>, &mut BotStats)>) {
    for (bot, mut stats) in &mut people {
        stats.note_node(bot.and_then(Bot::activity), &time);
    }
}

/// Clears away any earlier run, and starts a new one.
pub fn start_run(world: &mut World, map: RosterMap, setup: Setup) {
    // The brains are loaded before the old handles drop, so that a restart does not read the files again.
    let load =
        |(role, path): (String, String)| (role, world.resource::<AssetServer>().load(PathBuf::from(path)));
    let brains = map.cast().brains.clone().into_iter().chain(map.rules.own_brain()).map(load).collect();
    start_run_with_brains(world, map, setup, brains);
}

/// Like [`start_run`], with a brain for each role.
fn start_run_with_brains(
    world: &mut World,
    map: RosterMap,
    setup: Setup,
    brains: BTreeMap<String, Handle<BrainFile>>,
) {
    for old in world.query_filtered::<Entity, With<RunEntity>>().iter(world).collect::<Vec<_>>() {
        world.despawn(old);
    }
    world.insert_resource(GridTerrain::on_xy((*map.grid).clone()));
    let mut paths = PathRequests::default();
    if let Some(steps) = map.search_steps {
        paths.set_budget(steps.get());
    }
    world.insert_resource(paths);
    world.insert_resource(Noises::default());
    world.insert_resource(Outbox::default());
    world.insert_resource(Lessons::default());
    let rules = map.rules.clone();
    world.insert_resource(Roster {
        map,
        setup,
        brains,
        chance: Rng::with_seed(setup.seed),
        clock: default(),
        people: default(),
        departed: default(),
        counts: default(),
        events: default(),
    });
    rules.start(world);
}

#[cfg(test)]
fn link_state(world: &World) -> LinkState {
    stepping::link_state(world, world.resource::<Roster>().brains.values())
}

pub fn step(world: &mut World) {
    let mut roster = world.resource_mut::<Roster>();
    let length = roster.map.step;
    roster.clock.advance_by(length);
    let clock = roster.clock;
    stepping::run_step(world, clock);
}

/// The game with no window, linked and ready for [`step`].
#[cfg(test)]
pub fn headless(map: RosterMap, setup: Setup) -> App {
    let rules = map.rules.clone();
    let plugin = move |app: &mut App| add_game(app, &*rules);
    let app = stepping::headless(plugin, |world| start_run(world, map, setup), link_state);
    assert_eq!(link_state(app.world()), LinkState::Ready);
    app
}

#[cfg(test)]
pub mod tests;
