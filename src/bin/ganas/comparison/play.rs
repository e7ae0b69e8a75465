//! Playing seeds, on several threads.

use std::{
    collections::BTreeMap,
    sync::{Mutex, mpsc},
    thread,
};

use bevy::prelude::World;

use super::{Experiment, Row, Seeds, among_casts, in_the_arena, on_the_pitch, row::Performance};
use crate::{failure::Failure, games::grid_game::Setup, maps::Level};

/// Hands each seed's row to `take`, in order of seed, as soon as it and those before it are done.
pub fn play(
    level: &Level,
    experiment: &Experiment,
    seeds: &Seeds,
    threads: usize,
    mut take: impl FnMut(Row) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let queue = Mutex::new(seeds.iter().enumerate());
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for _ in 0..seeds.count().min(threads as u64) {
            let sender = sender.clone();
            let queue = &queue;
            scope.spawn(move || {
                let mut app = match level.clone().headless(Setup::default()) {
                    Ok(game) => game.app,
                    Err(faults) => return drop(sender.send(Err(faults))),
                };
                while let Some((position, seed)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                    let results = play_seed(app.world_mut(), level, experiment, seed);
                    if sender.send(Ok((position, Row::new(seed, results, experiment)))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut next = 0;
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

/// `world` is that of the level, [with no window](Level::headless).
pub fn play_seed(world: &mut World, level: &Level, experiment: &Experiment, seed: u64) -> Vec<Performance> {
    match level {
        Level::Arena(map) => in_the_arena::play_seed(world, map, experiment, seed),
        Level::Roster(map) => among_casts::play_seed(world, map, experiment, seed),
        Level::Football(map) => on_the_pitch::play_seed(world, map, experiment, seed),
    }
}
