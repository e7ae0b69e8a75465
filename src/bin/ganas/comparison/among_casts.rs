//! One seed of a venue, played once by each cast.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{Experiment, experiment::Ground, row::Performance, statistics::mean};
use crate::games::{
    arena::Setup,
    roster::{self, Person, Totals, Troupe, Venue},
};

pub fn ground(venue: &Venue) -> Ground {
    let contenders = venue.casts.iter().map(|cast| {
        let brains: Vec<String> = cast.brains.values().cloned().collect();
        (cast.name.clone(), brains.join(", "), brains)
    });
    Ground {
        contenders: contenders.collect(),
        texts: vec![venue.file.source().text().to_owned()],
        bystanders: venue.game.own_brain().map(|(_, brain)| brain).into_iter().collect(),
        grid: venue.grid.clone(),
        figures: roster::figures(&venue.game, None),
    }
}

pub fn play_seed(world: &mut World, venue: &Venue, experiment: &Experiment, seed: u64) -> Vec<Performance> {
    let play = |playing: usize| {
        world.insert_resource(DecisionCosts::default());
        roster::set_stage(world, Venue { playing, ..venue.clone() }, Setup { seed, ..default() });
        run(world, experiment)
    };
    (0..venue.casts.len()).map(play).collect()
}

fn run(world: &mut World, experiment: &Experiment) -> Performance {
    let Venue { step, .. } = world.resource::<Troupe>().venue;
    let mut result = Performance { visits: vec![0; experiment.patches()], ..default() };
    let first = world.resource::<Troupe>().people[0];
    for _ in 0..Duration::from_secs_f64(experiment.seconds).as_nanos() / step.as_nanos() {
        roster::step(world);
        let troupe = world.resource::<Troupe>();
        let is_cast = |person: &&Entity| {
            world.get::<Person>(**person).is_some_and(|person| troupe.is_cast(person.role))
        };
        for person in troupe.people.iter().filter(is_cast) {
            result.note_visit(experiment, world, *person, troupe.clock.elapsed());
        }
        result.note_activity(world, first, troupe.clock.elapsed() - step);
    }
    let troupe = world.resource::<Troupe>();
    for (role, totals) in Totals::by_role(world).into_iter().filter(|(role, _)| troupe.is_cast(role)) {
        // By the last part of a path, since casts group the same things differently.
        for (node, seconds) in &totals.nodes {
            let name = format!("{role}'s {}", node.rsplit('/').next().unwrap_or_default());
            *result.nodes.entry(name).or_default() += 100.0 * seconds / totals.seconds();
        }
    }
    let brains = troupe.brains.iter().filter(|(role, _)| troupe.is_cast(role));
    let costs = brains
        .filter_map(|(_, brain)| Some(world.resource::<DecisionCosts>().mean(brain)?.as_nanos() as f64));
    let figures = roster::figures(&troupe.venue.game, Some(world));
    Performance {
        name: troupe.venue.cast().name.clone(),
        figures: figures.into_iter().map(|(name, .., value)| (name.to_owned(), value)).collect(),
        decision_nanoseconds: mean(&costs.collect::<Vec<_>>()),
        ..result
    }
}
