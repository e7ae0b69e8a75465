//! 8×3 in Bevy: inputs gathered, decisions made, actions switched and run.

use std::{hint::black_box, thread, time::Duration};

use bevy::{
    app::TaskPoolThreadAssignmentPolicy,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use ganas::prelude::*;

use crate::{
    big_brain_bots::BigBrain,
    for_each_action,
    race::{Card, nanoseconds_each, race, time},
    workload::{self, Curve, Readings, exact_scores, expect_the_best, readings, variant},
};

const BOTS: usize = 10_000;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

#[derive(Component)]
struct Senses(Readings);

#[derive(Component)]
struct Number(u32);

#[derive(Component, Default)]
struct Counter(u32);

#[derive(Component, Reflect, Default)]
struct Doing<const ACTION: usize>;

/// The hand-written bot's action.
#[derive(Component, Default)]
struct Chosen(usize);

fn act<const ACTION: usize>(mut bots: Query<&mut Counter, With<Doing<ACTION>>>) {
    bots.iter_mut().for_each(|mut counter| counter.0 += 1);
}

/// It switches no components, which is the cheapest way to write it.
fn by_hand(mut bots: Query<(&Senses, &mut Chosen, &mut Counter)>) {
    for (senses, mut chosen, mut counter) in &mut bots {
        chosen.0 = workload::best(&senses.0);
        counter.0 += 1;
    }
}

pub fn new_app(threads: usize) -> App {
    let compute = TaskPoolThreadAssignmentPolicy {
        min_threads: 2,
        max_threads: 2,
        ..TaskPoolOptions::default().compute
    };
    let pools = TaskPoolPlugin { task_pool_options: TaskPoolOptions { compute, ..default() } };
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.set(pools),
        AssetPlugin::default(),
        GanasPlugin::new(Step).with_threads(threads),
    ));
    app.edit_schedule(Step, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    app
}

struct Game {
    app: App,
    bots: usize,
    brains: usize,
    tick: u32,
}

impl Game {
    /// With no brains, the bots are hand-written.
    fn new(bots: usize, brains: usize, threads: usize) -> Self {
        let mut app = new_app(threads);
        let body = |bot: usize| (Senses([0.0; 8]), Number(bot as u32), Counter::default());
        if brains == 0 {
            app.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
            app.add_systems(Update, by_hand);
            app.world_mut().spawn_batch((0..bots).map(|bot| (body(bot), Chosen::default())));
        } else {
            macro_rules! register {
                ($number:literal) => {
                    app.add_input(stringify!($number), |senses: &Senses| senses.0[$number])
                        .add_action::<Doing<$number>>(stringify!($number))
                        .add_systems(Step, act::<$number>.in_set(GanasSystems::Act))
                };
            }
            for_each_action!(register);
            let add = |number: usize| {
                let file = BrainFile::from_text(
                    &format!("{number}.brain.ron"),
                    &workload::brain(&variant(number), Curve::as_formula),
                );
                app.world_mut().resource_mut::<Assets<BrainFile>>().add(file)
            };
            let handles: Vec<Handle<BrainFile>> = (0..brains).map(add).collect();
            while handles
                .iter()
                .any(|brain| app.world().resource::<Brains>().state(brain) == LinkState::Loading)
            {
                app.update();
            }
            app.world_mut()
                .spawn_batch((0..bots).map(|bot| (body(bot), Bot::new(handles[bot % brains].clone()))));
        }
        let mut game = Self { app, bots, brains, tick: 0 };
        game.round(3);
        game
    }

    /// Moving the inputs on is the game's work, and is not timed.
    fn round(&mut self, ticks: usize) -> f64 {
        let world = self.app.world_mut();
        let mut senses = world.query::<(&Number, &mut Senses)>();
        let tick = |_| {
            self.tick += 1;
            senses.iter_mut(world).for_each(|(bot, mut senses)| senses.0 = readings(bot.0, self.tick));
            world.resource_mut::<Time>().advance_by(Duration::from_secs(1) / 60);
            time(|| if self.brains == 0 { world.run_schedule(Update) } else { world.run_schedule(Step) })
        };
        nanoseconds_each((0..ticks).map(tick).sum(), self.bots * ticks)
    }

    /// Each bot's action and count, in order of bot, after checking them against the exact formulas.
    fn check(&mut self) -> Vec<(Option<usize>, u32)> {
        let world = self.app.world_mut();
        let mut chosen = vec![(None, 0); self.bots];
        macro_rules! note {
            ($number:literal) => {
                for (bot, counter) in
                    world.query_filtered::<(&Number, &Counter), With<Doing<$number>>>().iter(world)
                {
                    assert!(
                        std::mem::replace(&mut chosen[bot.0 as usize], (Some($number), counter.0))
                            .0
                            .is_none()
                    );
                }
            };
        }
        for_each_action!(note);
        for (bot, action, counter) in world.query::<(&Number, &Chosen, &Counter)>().iter(world) {
            chosen[bot.0 as usize] = (Some(action.0), counter.0);
        }
        for (bot, (action, count)) in chosen.iter().enumerate() {
            expect_the_best(
                &exact_scores(&variant(bot % self.brains.max(1)), &readings(bot as u32, self.tick)),
                *action,
            );
            assert!(
                action.is_none() || count.abs_diff(self.tick) <= 1,
                "a bot acted in {count} ticks of {}",
                self.tick
            );
        }
        chosen
    }
}

pub fn against_peers(card: &mut Card) {
    const TICKS: usize = 20;
    let mut ganas = Game::new(BOTS, 1, 1);
    let mut hand = Game::new(BOTS, 0, 1);
    let mut own = BigBrain::new(BOTS, false);
    let mut fused = BigBrain::new(BOTS, true);
    let [with_scorers, with_fused, by_hand, ours] = race(
        8,
        "a bot",
        [
            ("big-brain, from its own scorers", &mut || own.round(TICKS)),
            ("big-brain, one hand-fused scorer an action", &mut || fused.round(TICKS)),
            ("one hand-written system", &mut || hand.round(TICKS)),
            ("Ganas", &mut || ganas.round(TICKS)),
        ],
    );
    [own, fused].iter_mut().for_each(BigBrain::check);
    [ganas, hand].iter_mut().for_each(|game| _ = game.check());
    card.at_least("times as fast as big-brain's own scorers", with_scorers / ours, 40.0);
    card.at_least("times as fast as big-brain, hand-fused", with_fused / ours, 8.0);
    card.at_least("times as fast as the hand-written system", by_hand / ours, 1.0);
}

pub fn at_other_sizes(card: &mut Card) {
    let mut games = [1000, BOTS, 100_000, 1_000_000].map(|bots| Game::new(bots, 1, 1));
    let [a, b, c, d] = &mut games;
    let [thousand, usual, many, million] = race(
        8,
        "a bot",
        [
            ("1,000 bots", &mut || a.round(200)),
            ("10,000 bots", &mut || b.round(50)),
            ("100,000 bots", &mut || c.round(10)),
            ("1,000,000 bots", &mut || d.round(3)),
        ],
    );
    games.iter_mut().for_each(|game| _ = game.check());
    for (name, cost) in [("1,000", thousand), ("100,000", many), ("1,000,000", million)] {
        card.at_most(&format!("cost of a bot at {name}, over that at 10,000"), cost / usual, 1.5);
    }
    card.at_most("milliseconds for a tick of 100,000", many / 10.0, 16.6);
}

pub fn on_two_threads(card: &mut Card) {
    let [mut one, mut two] = [1, 2].map(|threads| Game::new(100_000, 1, threads));
    let formulas = || (0..1_000_000).for_each(|bot| _ = black_box(workload::best(&readings(bot, 0))));
    let bare = |threads: usize| {
        let work = || thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(formulas)));
        nanoseconds_each(time(work), threads * 1_000_000)
    };
    let [alone, together, ..] = race(
        12,
        "a bot",
        [
            ("100,000 bots, one thread", &mut || one.round(15)),
            ("100,000 bots, two threads", &mut || two.round(15)),
            ("what the machine allows: bare formulas, one thread", &mut || bare(1)),
            ("what the machine allows: bare formulas, two threads", &mut || bare(2)),
        ],
    );
    assert!(one.check() == two.check(), "two threads decided otherwise");
    card.at_least("two threads, times as fast as one", alone / together, 1.6);
}

pub fn over_many_brains(card: &mut Card) {
    let [mut one, mut many] = [1, 100].map(|brains| Game::new(BOTS, brains, 1));
    let [shared, apart] = race(
        12,
        "a bot",
        [("one brain", &mut || one.round(30)), ("100 brains, mixed", &mut || many.round(30))],
    );
    [one, many].iter_mut().for_each(|game| _ = game.check());
    card.at_most("cost with 100 brains, over that with one", apart / shared, 2.0);
}

/// What 10,000 more bots add to the heap, spare capacity included.
pub fn memory(card: &mut Card) {
    let weigh = |bots: usize, brains: usize| {
        let mut kept = None;
        let heap = allocation_counter::measure(|| {
            let mut game = Game::new(bots, brains, 1);
            game.round(60);
            kept = Some(game);
        });
        (heap.bytes_current as f64, kept.map_or(0, |game| game.app.world().entities().count_spawned()) as f64)
    };
    let each = |brains: usize| {
        weigh(BOTS, brains);
        let few = weigh(BOTS, brains);
        let more = weigh(2 * BOTS, brains);
        ((more.0 - few.0) / BOTS as f64, (more.1 - few.1) / BOTS as f64)
    };
    let (bare, _) = each(0);
    let (whole, entities) = each(1);
    println!(
        "  {:<58}{bare:>12.0} bytes a bot\n  {:<58}{whole:>12.0} bytes a bot",
        "the hand-written game", "the game with Ganas"
    );
    let mut game = Game::new(BOTS, 1, 1);
    game.round(60);
    let steady =
        allocation_counter::measure(|| (0..10).for_each(|_| game.app.world_mut().run_schedule(Step)));
    let world = game.app.world_mut();
    let everyone: Vec<Entity> = world.query_filtered::<Entity, With<Bot>>().iter(world).collect();
    let mut taken: Vec<Bot> = Vec::with_capacity(BOTS);
    taken.extend(everyone.iter().filter_map(|bot| world.entity_mut(*bot).take()));
    let on_the_heap = -allocation_counter::measure(|| drop(taken)).bytes_current as f64 / BOTS as f64;
    // The list that was dropped held each `Bot` itself too. Each of three components has two ticks.
    let own = on_the_heap + (size_of::<Run<Doing<0>>>() + 3 * 8) as f64;
    card.at_most("bytes of a bot's own: components, change ticks and heap", own, 400.0);
    card.at_most("bytes with the spare capacity of Bevy's tables", whole - bare, 400.0);
    card.at_most("entities a bot", entities, 1.0);
    card.at_most("allocations in a steady tick", steady.count_total as f64 / 10.0, 0.0);
}
