//! 8×3 in Bevy: inputs gathered, decisions made, actions switched and run.

use std::{hint::black_box, thread, time::Duration};

use bevy::{
    app::TaskPoolThreadAssignmentPolicy,
    ecs::{
        component::Mutable,
        schedule::{ScheduleLabel, SingleThreadedExecutor},
    },
    prelude::*,
    reflect::GetTypeRegistration,
};
use ganas::prelude::*;

use crate::{
    big_brain_bots::BigBrain,
    for_each_action,
    scorecard::Scorecard,
    squad::workload::{BOTS, Counter, Number, Senses},
    timing::{best_times, nanoseconds_each, time},
    workload::{self, Curve, assert_is_best, exact_scores, readings, variant},
};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

#[derive(Component, Reflect, Default)]
pub struct Doing<const ACTION: usize>;

/// The same actions, stored so that a switch moves no bot to another table.
#[derive(Component, Reflect, Default)]
#[component(storage = "SparseSet")]
struct DoingSparse<const ACTION: usize>;

/// How a game's actions are stored.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Table,
    SparseSet,
}

const STORAGES: [(Storage, &str); 2] =
    [(Storage::Table, "actions in tables"), (Storage::SparseSet, "sparse-set actions")];

/// The hand-written bot's action.
#[derive(Component, Default)]
struct Chosen(usize);

fn act<A: Component>(mut bots: Query<&mut Counter, With<A>>) {
    // This is timed, and Bevy's `for_each` can be faster than a `for` loop over a query.
    bots.iter_mut().for_each(|mut counter| counter.0 += 1);
}

pub fn add_action<A>(app: &mut App, name: &str)
where
    A: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default,
{
    app.add_action::<A>(name).add_systems(Step, act::<A>.in_set(GanasSystems::Act));
}

/// The hand-written bot. It adds and removes no components, which is the cheapest way to write it.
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

/// What one bot is doing.
#[derive(Clone, Copy, Default, PartialEq)]
struct Activity {
    action: Option<usize>,
    ticks_acted: u32,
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
        Self::with_storage(bots, brains, threads, Storage::Table)
    }

    fn with_storage(bots: usize, brains: usize, threads: usize, storage: Storage) -> Self {
        let mut app = new_app(threads);
        let body = |bot: usize| (Senses([0.0; 8]), Number(bot as u32), Counter::default());
        if brains == 0 {
            app.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
            app.add_systems(Update, by_hand);
            app.world_mut().spawn_batch((0..bots).map(|bot| (body(bot), Chosen::default())));
        } else {
            macro_rules! register {
                ($number:literal) => {
                    app.add_input(stringify!($number), |senses: &Senses| senses.0[$number]);
                    match storage {
                        Storage::Table => add_action::<Doing<$number>>(&mut app, stringify!($number)),
                        Storage::SparseSet => {
                            add_action::<DoingSparse<$number>>(&mut app, stringify!($number))
                        }
                    }
                };
            }
            for_each_action!(register);

            let mut handles: Vec<Handle<BrainFile>> = Vec::new();
            for number in 0..brains {
                let text = workload::brain(&variant(number), Curve::as_formula);
                let file = BrainFile::from_text(&format!("{number}.brain.ron"), &text);
                handles.push(app.world_mut().resource_mut::<Assets<BrainFile>>().add(file));
            }
            for brain in &handles {
                while app.world().resource::<Brains>().state(brain) == LinkState::Loading {
                    app.update();
                }
            }
            app.world_mut()
                .spawn_batch((0..bots).map(|bot| (body(bot), Bot::new(handles[bot % brains].clone()))));
        }
        let mut game = Self { app, bots, brains, tick: 0 };
        game.round(3);
        game
    }

    /// Returns the nanoseconds for each bot and tick. Updating the inputs is the game's work, and is not timed.
    fn round(&mut self, ticks: usize) -> f64 {
        let world = self.app.world_mut();
        let mut senses = world.query::<(&Number, &mut Senses)>();
        let mut total = Duration::ZERO;
        for _ in 0..ticks {
            self.tick += 1;
            for (bot, mut senses) in senses.iter_mut(world) {
                senses.0 = readings(bot.0, self.tick);
            }
            world.resource_mut::<Time>().advance_by(Duration::from_secs(1) / 60);
            total +=
                time(|| if self.brains == 0 { world.run_schedule(Update) } else { world.run_schedule(Step) });
        }
        nanoseconds_each(total, self.bots * ticks)
    }

    /// Checks each bot's action against the exact formulas, and returns the activities in order of bot.
    fn check(&mut self) -> Vec<Activity> {
        let world = self.app.world_mut();
        let mut activities = vec![Activity::default(); self.bots];
        macro_rules! collect {
            ($number:literal) => {
                let mut doing = world.query_filtered::<(&Number, &Counter), Or<(With<Doing<$number>>, With<DoingSparse<$number>>)>>();
                for (bot, counter) in doing.iter(world) {
                    let activity = &mut activities[bot.0 as usize];
                    assert!(activity.action.is_none(), "a bot has two actions");
                    *activity = Activity { action: Some($number), ticks_acted: counter.0 };
                }
            };
        }
        for_each_action!(collect);
        for (bot, chosen, counter) in world.query::<(&Number, &Chosen, &Counter)>().iter(world) {
            activities[bot.0 as usize] = Activity { action: Some(chosen.0), ticks_acted: counter.0 };
        }

        for (bot, activity) in activities.iter().enumerate() {
            let actions = variant(bot % self.brains.max(1));
            let scores = exact_scores(&actions, &readings(bot as u32, self.tick));
            assert_is_best(&scores, activity.action);
            if activity.action.is_some() {
                let acted = activity.ticks_acted;
                assert!(acted.abs_diff(self.tick) <= 1, "a bot acted in {acted} ticks of {}", self.tick);
            }
        }
        activities
    }
}

pub fn against_peers(scorecard: &mut Scorecard) {
    const TICKS: usize = 20;
    let mut ganas = Game::new(BOTS, 1, 1);
    let mut hand = Game::new(BOTS, 0, 1);
    let mut own = BigBrain::new(BOTS, false);
    let mut fused = BigBrain::new(BOTS, true);
    let [with_scorers, with_fused, by_hand, ours] = best_times(
        8,
        "a bot",
        [
            ("big-brain, from its own scorers", &mut || own.round(TICKS)),
            ("big-brain, one hand-fused scorer an action", &mut || fused.round(TICKS)),
            ("one hand-written system", &mut || hand.round(TICKS)),
            ("Ganas", &mut || ganas.round(TICKS)),
        ],
    );
    own.check();
    fused.check();
    ganas.check();
    hand.check();
    scorecard.at_least("times as fast as big-brain's own scorers", with_scorers / ours, 40.0);
    scorecard.at_least("times as fast as big-brain, hand-fused", with_fused / ours, 8.0);
    scorecard.at_least("times as fast as the hand-written system", by_hand / ours, 1.0);
}

/// Measures something with each way of storing actions.
fn with_each_storage(scorecard: &mut Scorecard, measure: fn(&mut Scorecard, Storage)) {
    for (storage, name) in STORAGES {
        println!("  With {name}:");
        measure(scorecard, storage);
    }
}

pub fn at_other_sizes(scorecard: &mut Scorecard) {
    with_each_storage(scorecard, measure_other_sizes);
}

fn measure_other_sizes(scorecard: &mut Scorecard, storage: Storage) {
    let mut games = [1000, BOTS, 100_000, 1_000_000].map(|bots| Game::with_storage(bots, 1, 1, storage));
    let [small, medium, large, huge] = &mut games;
    let [thousand, usual, many, million] = best_times(
        8,
        "a bot",
        [
            ("1,000 bots", &mut || small.round(200)),
            ("10,000 bots", &mut || medium.round(50)),
            ("100,000 bots", &mut || large.round(10)),
            ("1,000,000 bots", &mut || huge.round(3)),
        ],
    );
    for game in &mut games {
        game.check();
    }
    for (name, cost) in [("1,000", thousand), ("100,000", many), ("1,000,000", million)] {
        scorecard.at_most(&format!("cost of a bot at {name}, over that at 10,000"), cost / usual, 1.5);
    }
    scorecard.at_most("milliseconds for a tick of 100,000", many / 10.0, 16.6);
}

pub fn on_two_threads(scorecard: &mut Scorecard) {
    with_each_storage(scorecard, measure_two_threads);
}

fn measure_two_threads(scorecard: &mut Scorecard, storage: Storage) {
    let mut one = Game::with_storage(100_000, 1, 1, storage);
    let mut two = Game::with_storage(100_000, 1, 2, storage);
    let formulas = || {
        for bot in 0..1_000_000 {
            black_box(workload::best(&readings(bot, 0)));
        }
    };
    let bare = |threads: usize| {
        let work = || {
            thread::scope(|scope| {
                for _ in 0..threads {
                    scope.spawn(formulas);
                }
            })
        };
        nanoseconds_each(time(work), threads * 1_000_000)
    };
    let [alone, together, ..] = best_times(
        12,
        "a bot",
        [
            ("100,000 bots, one thread", &mut || one.round(15)),
            ("100,000 bots, two threads", &mut || two.round(15)),
            ("what the machine allows: bare formulas, one thread", &mut || bare(1)),
            ("what the machine allows: bare formulas, two threads", &mut || bare(2)),
        ],
    );
    assert!(one.check() == two.check(), "two threads decided differently");
    scorecard.at_least("two threads, times as fast as one", alone / together, 1.6);
}

/// One of the components that a game's character has beside its senses.
#[derive(Component, Default)]
struct Body<const PART: usize>(#[expect(dead_code, reason = "it is only moved")] [u64; 8]);

/// Bots with twenty more components of 64 bytes each, which a switch moves if actions are in tables.
pub fn with_large_bots(scorecard: &mut Scorecard) {
    type Bodies<const A: usize, const B: usize, const C: usize, const D: usize> =
        (Body<A>, Body<B>, Body<C>, Body<D>);
    type Large = (
        Bodies<0, 1, 2, 3>,
        Bodies<4, 5, 6, 7>,
        Bodies<8, 9, 10, 11>,
        Bodies<12, 13, 14, 15>,
        Bodies<16, 17, 18, 19>,
    );

    let [mut in_tables, mut sparse] = STORAGES.map(|(storage, _)| {
        let mut game = Game::with_storage(BOTS, 1, 1, storage);
        let world = game.app.world_mut();
        let bots: Vec<Entity> = world.query_filtered::<Entity, With<Bot>>().iter(world).collect();
        world.insert_batch(bots.into_iter().map(|bot| (bot, Large::default())));
        game
    });
    let [moved, in_place] = best_times(
        12,
        "a bot",
        [
            ("actions in tables", &mut || in_tables.round(30)),
            ("sparse-set actions", &mut || sparse.round(30)),
        ],
    );
    assert!(in_tables.check() == sparse.check(), "the two kinds of action decided differently");
    scorecard.at_least("sparse-set actions, times as fast as tables", moved / in_place, 1.0);
}

pub fn over_many_brains(scorecard: &mut Scorecard) {
    let mut one = Game::new(BOTS, 1, 1);
    let mut many = Game::new(BOTS, 100, 1);
    let [shared, apart] = best_times(
        12,
        "a bot",
        [("one brain", &mut || one.round(30)), ("100 brains, mixed", &mut || many.round(30))],
    );
    one.check();
    many.check();
    scorecard.at_most("cost with 100 brains, over that with one", apart / shared, 2.0);
}

struct Footprint {
    heap_bytes: f64,
    entities: f64,
}

fn footprint_of_game(bots: usize, brains: usize, storage: Storage) -> Footprint {
    // The game outlives the measurement, so that its memory is counted.
    let mut kept = None;
    let heap = allocation_counter::measure(|| {
        let mut game = Game::with_storage(bots, brains, 1, storage);
        game.round(60);
        kept = Some(game);
    });
    let entities = kept.map_or(0, |game| game.app.world().entities().count_spawned());
    Footprint { heap_bytes: heap.bytes_current as f64, entities: entities as f64 }
}

/// What each of 10,000 more bots adds, spare capacity included.
fn footprint_of_bot(brains: usize, storage: Storage) -> Footprint {
    // The first game also pays for what a process allocates only once.
    footprint_of_game(BOTS, brains, storage);
    let few = footprint_of_game(BOTS, brains, storage);
    let more = footprint_of_game(2 * BOTS, brains, storage);
    Footprint {
        heap_bytes: (more.heap_bytes - few.heap_bytes) / BOTS as f64,
        entities: (more.entities - few.entities) / BOTS as f64,
    }
}

pub fn memory(scorecard: &mut Scorecard) {
    with_each_storage(scorecard, measure_memory);
}

fn measure_memory(scorecard: &mut Scorecard, storage: Storage) {
    let hand_written = footprint_of_bot(0, storage);
    let with_ganas = footprint_of_bot(1, storage);
    println!("  {:<58}{:>12.0} bytes a bot", "the hand-written game", hand_written.heap_bytes);
    println!("  {:<58}{:>12.0} bytes a bot", "the game with Ganas", with_ganas.heap_bytes);

    let mut game = Game::with_storage(BOTS, 1, 1, storage);
    game.round(60);
    let steady = allocation_counter::measure(|| {
        for _ in 0..10 {
            game.app.world_mut().run_schedule(Step);
        }
    });

    let world = game.app.world_mut();
    let everyone: Vec<Entity> = world.query_filtered::<Entity, With<Bot>>().iter(world).collect();
    let mut taken: Vec<Bot> = Vec::with_capacity(BOTS);
    taken.extend(everyone.iter().filter_map(|bot| world.entity_mut(*bot).take()));
    let on_the_heap = -allocation_counter::measure(|| drop(taken)).bytes_current as f64 / BOTS as f64;
    // The list that was dropped held each `Bot` itself too. Each of three components has two change ticks.
    let own = on_the_heap + (size_of::<Run<Doing<0>>>() + 3 * 8) as f64;
    scorecard.at_most("bytes of a bot's own: components, change ticks and heap", own, 400.0);
    let added = with_ganas.heap_bytes - hand_written.heap_bytes;
    scorecard.at_most("bytes with the spare capacity of Bevy's tables", added, 400.0);
    scorecard.at_most("entities a bot", with_ganas.entities, 1.0);
    scorecard.at_most("allocations in a steady tick", steady.count_total as f64 / 10.0, 0.0);
}
