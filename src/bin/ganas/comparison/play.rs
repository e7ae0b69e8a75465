//! Playing seeds, on several threads.

use std::{
    collections::BTreeMap,
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use bevy::prelude::*;
use ganas::prelude::*;

use super::{Experiment, Row, Seeds, row::Performance};
use crate::{
    arena::{self, Journal, Map, Setup, Stage, TRACE_INTERVAL, Tally},
    failure::Failure,
};

/// Hands each seed's row to `take`, in order of seed, as soon as it and those before it are done.
pub fn play(
    map: &Map,
    experiment: &Experiment,
    seeds: &Seeds,
    threads: usize,
    mut take: impl FnMut(Row) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let queue = Mutex::new(seeds.iter().enumerate());
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for _ in 0..seeds.count().min(threads as u64) {
            let (sender, queue) = (sender.clone(), &queue);
            scope.spawn(move || {
                let mut app = match arena::headless(map.clone(), Setup::default()) {
                    Ok(app) => app,
                    Err(faults) => return drop(sender.send(Err(faults))),
                };
                while let Some((position, seed)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                    if sender.send(Ok((position, play_seed(app.world_mut(), map, experiment, seed)))).is_err()
                    {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for message in finished {
            early.extend([message?]);
            while let Some(row) = early.remove(&next) {
                take(row)?;
                next += 1;
            }
        }
        Ok(())
    })
}

fn play_seed(world: &mut World, map: &Map, experiment: &Experiment, seed: u64) -> Row {
    let rivals = map.rivals();
    let blank = |rival: &usize| Performance {
        name: map.bots[*rival].name.clone(),
        visits: vec![0; experiment.patches()],
        ..default()
    };
    let mut results: Vec<Performance> = rivals.iter().map(blank).collect();
    let mut reactions: Vec<Vec<Duration>> = vec![Vec::new(); rivals.len()];
    world.insert_resource(DecisionCosts::default());
    for rotation in 0..rivals.len() {
        arena::set_stage(
            world,
            map.clone(),
            Setup { seed, bots: map.player.is_none().then_some(map.bots.len()), rotation },
        );
        let seat = |contender: usize| rivals[(contender + rivals.len() - rotation) % rivals.len()];
        let bots: Vec<Entity> =
            (0..rivals.len()).map(|contender| world.resource::<Stage>().bots[seat(contender)]).collect();
        let seconds = run(world, experiment, &bots, &mut results, rotation == 0);

        let share = 1.0 / rivals.len() as f64;
        for ((bot, result), reactions) in bots.iter().zip(&mut results).zip(&mut reactions) {
            let Some(tally) = world.get::<Tally>(*bot) else { continue };
            let counts = world.resource::<Journal>().counts.get(&result.name).copied().unwrap_or_default();
            result.medkits += share * f64::from(counts.medkits);
            result.damage += share * f64::from(counts.damage);
            result.deaths += share * f64::from(counts.deaths);
            result.switches_a_minute += share * f64::from(tally.switches) * 60.0 / seconds;
            for (node, time) in &tally.time_in_nodes {
                *result.nodes.entry(node.clone()).or_default() +=
                    share * 100.0 * time.as_secs_f64() / seconds;
            }
            reactions.extend(&tally.reactions);
        }
    }
    for ((rival, result), reactions) in rivals.iter().zip(&mut results).zip(reactions) {
        let cost = world.resource::<DecisionCosts>().mean(&world.resource::<Stage>().brains[*rival]);
        result.decision_nanoseconds = cost.map(|cost| cost.as_nanos() as f64);
        result.reaction_seconds = reactions
            .iter()
            .sum::<Duration>()
            .checked_div(reactions.len() as u32)
            .map(|mean| mean.as_secs_f64());
    }
    Row::new(seed, results, experiment)
}

/// Runs to the end, noting where the bots go. Gives the seconds that it ran.
fn run(
    world: &mut World,
    experiment: &Experiment,
    bots: &[Entity],
    results: &mut [Performance],
    keeps_timeline: bool,
) -> f64 {
    let step = world.resource::<Stage>().map.step;
    let steps = Duration::from_secs_f64(experiment.seconds).as_nanos() / step.as_nanos();
    for _ in 0..steps {
        arena::step(world);
        let now = world.resource::<Stage>().clock.elapsed();
        for (bot, result) in bots.iter().zip(&mut *results) {
            let activity = world.get::<Bot>(*bot).and_then(Bot::activity);
            if keeps_timeline && result.timeline.last().is_none_or(|(_, last)| last.as_deref() != activity) {
                result.timeline.push(((now - step).as_secs_f64(), activity.map(str::to_owned)));
            }
            if let Some(at) = world
                .get::<Transform>(*bot)
                .filter(|_| now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos()))
            {
                result.visits[experiment.patch_at(at.translation.xy())] += 1;
            }
        }
    }
    world.resource::<Stage>().clock.elapsed_secs_f64()
}
