//! Many bots: threads, the decision budget, cadences, and memory.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};

use super::*;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// A bot's index in its crowd.
#[derive(Component)]
struct Number(usize);

/// A marker that moves a bot to another archetype and table.
#[derive(Component)]
struct Tagged;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Sparse(f32);

/// The numbers of the bots whose input `asked` was read in this tick.
#[derive(Resource, Default)]
struct Asked(std::sync::Mutex<Vec<usize>>);

/// A brain that reads the input `asked`, so that each of its decisions is recorded.
const WATCHED: &str = r#"inputs: {"a": (), "asked": ()}, nodes: [(id: "a", when: Above("asked", 0), score: Constant(1), then: Action("A"))]"#;

/// An app whose one schedule is run directly, so that nothing but Ganas runs.
struct Crowd {
    app: App,
    bots: Vec<Entity>,
}

impl Crowd {
    /// Bots take the brains in turn. A text that starts with `root:` is a tree.
    fn new(threads: usize, count: usize, scopes: &[&str]) -> Self {
        let mut app = App::new();
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(2).build());
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            GanasPlugin::new(Step).with_threads(threads),
        ))
        .edit_schedule(Step, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .init_resource::<Asked>()
        .add_input("a", |dials: &Dials| dials.a)
        .add_input("b", |dials: &Dials, _: &Number| dials.b)
        .add_input("sparse", |sparse: &Sparse| sparse.0)
        .add_input("asked", |In(bot): In<Entity>, numbers: Query<&Number>, asked: Res<Asked>| {
            asked.0.lock().unwrap().push(numbers.get(bot).unwrap().0);
            1.0
        })
        .add_input("worth", |food: &Food| food.0)
        .add_targets::<Food>("food")
        .add_action::<A>("A")
        .add_action::<B>("B");

        let mut brains = Vec::new();
        for (number, scope) in scopes.iter().enumerate() {
            let file = match scope.strip_prefix("root:") {
                Some(root) => {
                    BrainFile::from_text("a.tree.ron", &format!(r#"(inputs: {{"a": ()}}, root: {root})"#))
                }
                None => BrainFile::from_text(&format!("{number}.brain.ron"), &brain_text(scope)),
            };
            brains.push(app.world_mut().resource_mut::<Assets<BrainFile>>().add(file));
        }
        for _ in 0..3 {
            app.update();
        }
        for brain in &brains {
            assert_eq!(app.world().resource::<Brains>().state(brain), LinkState::Ready);
        }

        let bot = |number: usize| {
            (Bot::new(brains[number % brains.len()].clone()), Number(number), Dials { a: 0.5, b: 0.4 })
        };
        let bots = app.world_mut().spawn_batch((0..count).map(bot)).collect();
        Self { app, bots }
    }

    /// Runs one tick, and returns the numbers of the bots whose input `asked` was read.
    fn step(&mut self) -> Vec<usize> {
        let world = self.app.world_mut();
        world.resource_mut::<Time>().advance_by(STEP);
        world.run_schedule(Step);
        world.clear_trackers();
        let mut asked = std::mem::take(&mut *world.resource::<Asked>().0.lock().unwrap());
        asked.sort_unstable();
        asked
    }

    fn step_times(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step();
        }
    }

    fn bot(&mut self, number: usize) -> Mut<'_, Bot> {
        self.app.world_mut().get_mut(self.bots[number]).unwrap()
    }
}

#[derive(PartialEq)]
struct Choice {
    node: Option<String>,
    /// The seed of the action `A`, if that is running.
    run_seed: Option<u64>,
}

fn current_node(world: &World, bot: Entity) -> Option<String> {
    let node = world.get::<Bot>(bot).unwrap().node()?;
    Some(node.path().to_owned())
}

fn predicted_node(world: &mut World, bot: Entity) -> Option<String> {
    let inspection = inspect(world, bot).unwrap();
    let winner = inspection.explanation().winner()?;
    Some(winner.path().to_owned())
}

/// Runs bots of several archetypes on random inputs, and checks a sample of their choices against `inspect`.
fn choices_of_a_mixed_crowd(threads: usize, scopes: &[&str]) -> Vec<Choice> {
    let mut crowd = Crowd::new(threads, 9000, scopes);
    crowd.app.world_mut().spawn(Food(0.5));
    for (number, bot) in crowd.bots.iter().enumerate() {
        let mut bot = crowd.app.world_mut().entity_mut(*bot);
        match number % 7 {
            0 => _ = bot.insert(Tagged),
            1 => bot.get_mut::<Bot>().unwrap().personality_mut().set_modifier("a", 0.2),
            2 => _ = bot.remove::<Dials>(),
            _ => _ = bot.insert(Sparse(0.6)),
        }
    }
    crowd.step();

    let sample: Vec<Entity> = crowd.bots.iter().copied().step_by(5).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut choices = Vec::new();
    for _ in 0..4 {
        let world = crowd.app.world_mut();
        for bot in &crowd.bots {
            let random = Dials { a: rng.f32(), b: rng.f32() };
            if let Some(mut dials) = world.get_mut::<Dials>(*bot) {
                *dials = random;
            }
        }

        // The clock does not advance here, so each bot must do what `inspect` predicts.
        let predictions: Vec<_> = sample.iter().map(|bot| predicted_node(world, *bot)).collect();
        world.run_schedule(Step);
        for (bot, prediction) in sample.iter().zip(predictions) {
            assert_eq!(current_node(world, *bot), prediction);
        }

        for bot in &crowd.bots {
            let run_seed = world.get::<Run<A>>(*bot).map(Run::seed);
            choices.push(Choice { node: current_node(world, *bot), run_seed });
        }
        crowd.step();
    }
    choices
}

#[test]
fn a_mixed_crowd_decides_as_each_bot_would_alone_on_one_thread_and_on_two() {
    let scopes = [
        PAIR,
        &format!("pick: Weighted(within: 0.3), {PAIR}"),
        &format!(
            r#"momentum: 0.1, nodes: [(id: "in", score: <b>, cooldown: 0.2, then: Scope({PAIR})), (id: "eat", for_each: "food", score: <worth>, then: Action("B"))]"#
        ),
        r#"inputs: {"a": (), "sparse": ()}, nodes: [(id: "a", score: <a>, then: Action("A")), (id: "s", score: Curve(input: "sparse", shape: Linear()), then: Action("B"))]"#,
    ];
    for scopes in [&scopes[..], &[PAIR]] {
        // `assert_eq!` would print all 36,000 choices.
        assert!(choices_of_a_mixed_crowd(1, scopes) == choices_of_a_mixed_crowd(2, scopes));
    }
}

#[test]
fn a_budget_is_kept_and_starves_nobody_however_often_others_are_woken() {
    let mut crowd = Crowd::new(1, 100, &[WATCHED]);
    crowd.app.insert_resource(DecisionBudget::per_tick(7));
    crowd.bot(50).set_cadence(Cadence::OnChange);
    crowd.bot(51).set_cadence(Cadence::Every(STEP));
    let mut last_decision = [0; 100];
    for tick in 1..=90 {
        for number in 0..20 {
            crowd.bot(number).wake();
        }
        let asked = crowd.step();
        assert_eq!(asked.len(), 7);
        for number in asked {
            last_decision[number] = tick;
        }
        assert!(last_decision.iter().all(|last| tick - last <= 100 / 7 + 1), "{tick} {last_decision:?}");
    }
    crowd.app.world_mut().remove_resource::<DecisionBudget>();
    assert!(crowd.step().len() >= 99);
}

#[test]
fn a_budget_goes_by_seeds_and_not_by_the_order_of_entities() {
    let run = |is_shuffled: bool| {
        let mut crowd = Crowd::new(1, 30, &[WATCHED]);
        crowd.app.insert_resource(DecisionBudget::per_tick(4));
        for number in 0..30 {
            *crowd.bot(number) = crowd.bot(number).clone().with_seed(number as u64 * 7 % 31);
            if is_shuffled && number % 3 == 0 {
                crowd.app.world_mut().entity_mut(crowd.bots[number]).insert(Tagged);
            }
        }
        (0..20).map(|_| crowd.step()).collect::<Vec<_>>()
    };
    assert_eq!(run(false), run(true));
}

#[test]
fn an_interval_that_is_set_in_every_tick_neither_wakes_nor_starves_a_bot() {
    let mut crowd = Crowd::new(1, 2, &[WATCHED]);
    let mut decisions = [0; 2];
    for tick in 0..200 {
        crowd.bot(0).set_cadence(Cadence::Every(STEP * 10));
        crowd.bot(1).set_cadence(Cadence::Every(STEP * (9 + tick % 3)));
        for number in crowd.step() {
            decisions[number] += 1;
        }
    }
    assert!(decisions.iter().all(|count| (19..=23).contains(count)), "{decisions:?}");
    crowd.bot(0).set_cadence(Cadence::Every(STEP));
    assert!((0..2).any(|_| crowd.step().contains(&0)));
}

#[test]
fn a_steady_tick_of_brains_or_trees_allocates_nothing() {
    let scopes = [
        PAIR,
        &format!(r#"pick: Weighted(within: 0.3), nodes: [(id: "in", score: <a>, then: Scope({PAIR}))]"#),
        r#"nodes: [(id: "eat", for_each: "food", score: <worth>, then: Action("B"))]"#,
        r#"root: ReactiveSelector([Guard(when: Below("a", 0.1), child: Action("B")), Loop(Sequence([Action("A"), Wait(0.2)]))])"#,
    ];
    let mut crowd = Crowd::new(1, 1200, &scopes);
    crowd.app.world_mut().spawn(Food(0.5));
    let finish_runs = |mut runs: Query<&mut Run<A>>| {
        for mut run in &mut runs {
            if run.has_lasted(0.3) {
                run.succeed();
            }
        }
    };
    crowd.app.add_systems(Step, finish_runs.in_set(GanasSystems::Act));
    crowd.step_times(60);

    let allocations = allocation_counter::measure(|| crowd.step_times(30));
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_bot_is_one_entity_of_under_400_bytes() {
    let mut few = Crowd::new(1, 10, &[PAIR]);
    let mut many = Crowd::new(1, 1010, &[PAIR]);
    few.step();
    many.step();
    let world = many.app.world_mut();
    let extra_entities = world.entities().count_spawned() - few.app.world().entities().count_spawned();
    assert_eq!(extra_entities, 1000);

    let bot = world.entity_mut(many.bots[0]).take::<Bot>().unwrap();
    let on_the_heap = -allocation_counter::measure(|| drop(bot)).bytes_current as usize;
    // The bot, its action and its run are three components, each with two change ticks of four bytes.
    let change_ticks = 3 * 8;
    assert!(on_the_heap > 0);
    assert!(on_the_heap + size_of::<Bot>() + size_of::<Run<B>>() + change_ticks <= 400);
}

#[test]
fn a_bot_that_is_moved_to_another_entity_starts_its_action_there() {
    let mut game = Game::new();
    let first = game.bot(PAIR, 0.9, 0.1);
    assert_eq!(game.tick(3), "+A");
    let bot = game.world().entity_mut(first).take::<Bot>().unwrap();
    game.spawn(bot, 0.9, 0.1);
    assert_eq!(game.tick(2), "-A +A");
}
