//! One seed of the arena, played once for each contender.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    Experiment,
    experiment::{Figure, Ground},
    row::Performance,
};
use crate::games::{
    arena::{self, ArenaLog, ArenaMap, ArenaRun, CombatStats, ReactionTimes},
    grid_game::{BotStats, Setup},
};

/// A contender's sums over a seed's runs.
#[derive(Clone, Default)]
struct Totals {
    counts: Vec<CombatStats>,
    switches: u32,
    seconds: f64,
    reactions: Vec<Duration>,
}

impl Totals {
    fn figures(&self) -> [Figure; 5] {
        let a_run = |count: fn(&CombatStats) -> f64| {
            Some(self.counts.iter().map(count).sum::<f64>() / self.counts.len() as f64)
        };
        let reaction = self.reactions.iter().sum::<Duration>().checked_div(self.reactions.len() as u32);
        [
            ("medkits", "a run", "uses more medkits", a_run(|counts| counts.medkits.into())),
            ("damage taken", "a run", "takes more damage", a_run(|counts| counts.damage.into())),
            ("deaths", "a run", "dies more often", a_run(|counts| counts.deaths.into())),
            (
                "switches",
                "a minute",
                "switches more often",
                Some(f64::from(self.switches) * 60.0 / self.seconds),
            ),
            ("reaction time", "s", "is slower to flee", reaction.map(|mean| mean.as_secs_f64())),
        ]
    }
}

pub fn ground(map: &ArenaMap) -> Ground {
    let rivals = map.rivals();
    let contender = |rival: &usize| {
        (map.bots[*rival].name.clone(), map.bots[*rival].brain.clone(), vec![map.bots[*rival].brain.clone()])
    };
    let modifiers = map.bots.iter().map(|role| format!("{:?}", role.modifiers));
    Ground {
        contenders: rivals.iter().map(contender).collect(),
        texts: modifiers.chain([map.file.source().text().to_owned()]).collect(),
        bystanders: map
            .bots
            .iter()
            .enumerate()
            .filter(|(index, _)| !rivals.contains(index))
            .map(|(_, role)| role.brain.clone())
            .collect(),
        grid: map.grid.clone(),
        figures: Totals::default().figures().into(),
    }
}

pub fn play_seed(world: &mut World, map: &ArenaMap, experiment: &Experiment, seed: u64) -> Vec<Performance> {
    let rivals = map.rivals();
    let blank = |rival: &usize| Performance {
        name: map.bots[*rival].name.clone(),
        visits: vec![0; experiment.patches()],
        ..default()
    };
    let mut results: Vec<Performance> = rivals.iter().map(blank).collect();
    let mut totals = vec![Totals::default(); rivals.len()];
    world.insert_resource(DecisionCosts::default());
    for rotation in 0..rivals.len() {
        arena::start_run(
            world,
            map.clone(),
            Setup { seed, bots: map.player.is_none().then_some(map.bots.len()), rotation },
        );
        let seat = |contender: usize| rivals[(contender + rivals.len() - rotation) % rivals.len()];
        let bots: Vec<Entity> =
            (0..rivals.len()).map(|contender| world.resource::<ArenaRun>().bots[seat(contender)]).collect();
        let seconds = run(world, experiment, &bots, &mut results, rotation == 0);

        let share = 1.0 / rivals.len() as f64;
        for ((bot, result), totals) in bots.iter().zip(&mut results).zip(&mut totals) {
            let Some(tally) = world.get::<BotStats>(*bot) else { continue };
            totals
                .counts
                .push(world.resource::<ArenaLog>().counts.get(&result.name).copied().unwrap_or_default());
            totals.switches = totals.switches + tally.switches;
            totals.seconds = totals.seconds + seconds;
            for (node, time) in &tally.time_in_nodes {
                *result.nodes.entry(node.clone()).or_default() +=
                    share * 100.0 * time.as_secs_f64() / seconds;
            }
            totals
                .reactions
                .extend(world.get::<ReactionTimes>(*bot).iter().flat_map(|reactions| &reactions.times));
        }
    }
    for ((rival, result), totals) in rivals.iter().zip(&mut results).zip(totals) {
        let cost = world.resource::<DecisionCosts>().mean(&world.resource::<ArenaRun>().brains[*rival]);
        result.decision_nanoseconds = cost.map(|cost| cost.as_nanos() as f64);
        result.figures =
            totals.figures().into_iter().map(|(name, .., value)| (name.to_owned(), value)).collect();
    }
    results
}

/// Runs to the end, noting where the bots go. Gives the seconds that it ran.
fn run(
    world: &mut World,
    experiment: &Experiment,
    bots: &[Entity],
    results: &mut [Performance],
    keeps_timeline: bool,
) -> f64 {
    let step = world.resource::<ArenaRun>().map.step;
    let steps = Duration::from_secs_f64(experiment.seconds).as_nanos() / step.as_nanos();
    for _ in 0..steps {
        arena::step(world);
        let now = world.resource::<ArenaRun>().clock.elapsed();
        for (bot, result) in bots.iter().zip(&mut *results) {
            result.note_visit(experiment, world, *bot, now);
            if keeps_timeline {
                result.note_activity(world, *bot, now - step);
            }
        }
    }
    world.resource::<ArenaRun>().clock.elapsed_secs_f64()
}
