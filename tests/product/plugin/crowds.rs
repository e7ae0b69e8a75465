//! Many bots: threads, the budget, slower thinking, and memory.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

use super::*;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

#[derive(Component)]
struct Number(usize);

/// Makes a table of its own.
#[derive(Component)]
struct Tagged;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Sparse(f32);

/// Each bot whose inputs were read in this tick.
#[derive(Resource, Default)]
struct Asked(std::sync::Mutex<Vec<usize>>);

const WATCHED: &str = r#"inputs: {"a": (), "asked": ()}, nodes: [(id: "a", when: Above("asked", 0), score: Constant(1), then: Action("A"))]"#;

/// Stepped directly, so that nothing but Ganas runs.
struct Crowd {
    app: App,
    bots: Vec<Entity>,
}

impl Crowd {
    fn new(threads: usize, count: usize, scopes: &[&str]) -> Self {
        let mut app = App::new();
        bevy::tasks::ComputeTaskPool::get_or_init(|| {
            bevy::tasks::TaskPoolBuilder::new().num_threads(2).build()
        });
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
        let add = |(number, scope): (usize, &&str)| {
            let file = match scope.strip_prefix("root:") {
                Some(root) => {
                    BrainFile::from_text("a.tree.ron", &format!(r#"(inputs: {{"a": ()}}, root: {root})"#))
                }
                None => BrainFile::from_text(&format!("{number}.brain.ron"), &brain_text(scope)),
            };
            app.world_mut().resource_mut::<Assets<BrainFile>>().add(file)
        };
        let brains: Vec<_> = scopes.iter().enumerate().map(add).collect();
        (0..3).for_each(|_| app.update());
        assert!(brains.iter().all(|brain| app.world().resource::<Brains>().state(brain) == LinkState::Ready));
        let bot = |number: usize| {
            (Bot::new(brains[number % brains.len()].clone()), Number(number), Dials { a: 0.5, b: 0.4 })
        };
        let bots = app.world_mut().spawn_batch((0..count).map(bot)).collect();
        Self { app, bots }
    }

    /// Gives the bots that were asked.
    fn step(&mut self) -> Vec<usize> {
        let world = self.app.world_mut();
        world.resource_mut::<Time>().advance_by(STEP);
        world.run_schedule(Step);
        world.clear_trackers();
        let mut asked = std::mem::take(&mut *world.resource::<Asked>().0.lock().unwrap());
        asked.sort_unstable();
        asked
    }

    fn bot(&mut self, number: usize) -> Mut<'_, Bot> {
        self.app.world_mut().get_mut(self.bots[number]).unwrap()
    }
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
    let run = |threads: usize, scopes: &[&str]| {
        let mut crowd = Crowd::new(threads, 9000, scopes);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut seen = Vec::new();
        crowd.app.world_mut().spawn(Food(0.5));
        for (number, bot) in crowd.bots.clone().into_iter().enumerate() {
            let mut bot = crowd.app.world_mut().entity_mut(bot);
            match number % 7 {
                0 => _ = bot.insert(Tagged),
                1 => bot.get_mut::<Bot>().unwrap().personality_mut().set_modifier("a", 0.2),
                2 => _ = bot.remove::<Dials>(),
                _ => _ = bot.insert(Sparse(0.6)),
            }
        }
        crowd.step();
        for _ in 0..4 {
            let world = crowd.app.world_mut();
            for bot in &crowd.bots {
                let dials = Dials { a: rng.f32(), b: rng.f32() };
                world.get_mut::<Dials>(*bot).into_iter().for_each(|mut own| *own = dials.clone());
            }
            // With the clock held, what a bot would decide is what it then does.
            let wanted: Vec<_> = (crowd.bots.iter().step_by(5))
                .map(|bot| {
                    inspect(world, *bot).unwrap().explanation().winner().map(|node| node.path().to_owned())
                })
                .collect();
            world.run_schedule(Step);
            let chosen =
                |bot: &Entity| world.get::<Bot>(*bot).unwrap().node().map(|node| node.path().to_owned());
            assert!(crowd.bots.iter().step_by(5).map(chosen).eq(wanted));
            seen.extend(crowd.bots.iter().map(|bot| (chosen(bot), world.get::<Run<A>>(*bot).map(Run::seed))));
            crowd.step();
        }
        seen
    };
    assert!(run(1, &scopes) == run(2, &scopes));
    assert!(run(1, &[PAIR]) == run(2, &[PAIR]));
}

#[test]
fn a_budget_is_kept_and_starves_nobody_however_often_others_are_woken() {
    let mut crowd = Crowd::new(1, 100, &[WATCHED]);
    crowd.app.insert_resource(DecisionBudget::per_tick(7));
    crowd.bot(50).set_cadence(Cadence::OnChange);
    crowd.bot(51).set_cadence(Cadence::Every(STEP));
    let mut last_turn = [0; 100];
    for tick in 1..=90 {
        (0..20).for_each(|number| crowd.bot(number).wake());
        let asked = crowd.step();
        assert_eq!(asked.len(), 7);
        asked.into_iter().for_each(|number| last_turn[number] = tick);
        assert!(last_turn.iter().all(|last| tick - last <= 100 / 7 + 1), "{tick} {last_turn:?}");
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
        crowd.step().into_iter().for_each(|number| decisions[number] += 1);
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
    crowd.app.add_systems(
        Step,
        (|mut runs: Query<&mut Run<A>>| {
            runs.iter_mut().filter(|run| run.has_lasted(0.3)).for_each(|mut run| run.succeed())
        })
        .in_set(GanasSystems::Act),
    );
    (0..60).for_each(|_| _ = crowd.step());
    assert_eq!(allocation_counter::measure(|| (0..30).for_each(|_| _ = crowd.step())).count_total, 0);
}

#[test]
fn a_bot_is_one_entity_of_under_400_bytes() {
    let mut few = Crowd::new(1, 10, &[PAIR]);
    let mut many = Crowd::new(1, 1010, &[PAIR]);
    let [few, _] =
        [&mut few, &mut many].map(|crowd| (crowd.step(), crowd.app.world().entities().count_spawned()).1);
    let world = many.app.world_mut();
    assert_eq!(world.entities().count_spawned() - few, 1000);
    let bot = world.entity_mut(many.bots[0]).take::<Bot>().unwrap();
    let on_the_heap = -allocation_counter::measure(|| drop(bot)).bytes_current as usize;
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
