//! One seed of a venue, played once by each cast.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{Experiment, experiment::Ground, row::Performance, statistics::mean};
use crate::games::{
    grid_game::Setup,
    roster::{self, Person, RoleTotals, Roster, RosterMap},
};

pub fn ground(map: &RosterMap) -> Ground {
    let contenders = map.casts.iter().map(|cast| {
        let brains: Vec<String> = cast.brains.values().cloned().collect();
        (cast.name.clone(), brains.join(", "), brains)
    });
    Ground {
        contenders: contenders.collect(),
        texts: vec![map.file.source().text().to_owned()],
        bystanders: map.game.own_brain().map(|(_, brain)| brain).into_iter().collect(),
        grid: map.grid.clone(),
        figures: roster::figures(&map.game, None),
    }
}

pub fn play_seed(world: &mut World, map: &RosterMap, experiment: &Experiment, seed: u64) -> Vec<Performance> {
    let play = |playing: usize| {
        world.insert_resource(DecisionCosts::default());
        roster::start_run(world, RosterMap { playing, ..map.clone() }, Setup { seed, ..default() });
        run(world, experiment)
    };
    (0..map.casts.len()).map(play).collect()
}

fn run(world: &mut World, experiment: &Experiment) -> Performance {
    let RosterMap { step, .. } = world.resource::<Roster>().map;
    let mut result = Performance { visits: vec![0; experiment.patches()], ..default() };
    let first = world.resource::<Roster>().people[0];
    for _ in 0..Duration::from_secs_f64(experiment.seconds).as_nanos() / step.as_nanos() {
        roster::step(world);
        let roster = world.resource::<Roster>();
        let is_cast = |person: &&Entity| {
            world.get::<Person>(**person).is_some_and(|person| roster.is_cast(person.role))
        };
        for person in roster.people.iter().filter(is_cast) {
            result.note_visit(experiment, world, *person, roster.clock.elapsed());
        }
        result.note_activity(world, first, roster.clock.elapsed() - step);
    }
    let roster = world.resource::<Roster>();
    for (role, totals) in RoleTotals::by_role(world).into_iter().filter(|(role, _)| roster.is_cast(role)) {
        // By the last part of a path, since casts group the same things differently.
        for (node, seconds) in &totals.nodes {
            let name = format!("{role}'s {}", node.rsplit('/').next().unwrap_or_default());
            *result.nodes.entry(name).or_default() += 100.0 * seconds / totals.seconds();
        }
    }
    let brains = roster.brains.iter().filter(|(role, _)| roster.is_cast(role));
    let costs = brains
        .filter_map(|(_, brain)| Some(world.resource::<DecisionCosts>().mean(brain)?.as_nanos() as f64));
    let figures = roster::figures(&roster.map.game, Some(world));
    Performance {
        name: roster.map.cast().name.clone(),
        figures: figures.into_iter().map(|(name, .., value)| (name.to_owned(), value)).collect(),
        decision_nanoseconds: mean(&costs.collect::<Vec<_>>()),
        ..result
    }
}
