//! A bot that goes on unchanged is passed over. That must give the same run as deciding and ticking in full.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::*;

const BOTS: u64 = 12;
const TICKS: usize = 120;

/// Where the first of three points is. The others stand still.
#[derive(Resource, Default)]
struct Drift(f32);

/// How often the instant action `count` has run.
#[derive(Resource, Default)]
struct Count(u32);

/// Writes random brains and trees.
struct Writer {
    rng: Rng,
    files: Vec<(String, String)>,
}

impl Writer {
    fn condition(&mut self, has_target: bool) -> String {
        let inputs = ["a", "b", "along"];
        let input = inputs[self.rng.usize(..if has_target { 3 } else { 2 })];
        format!("{}({input:?}, 0.{})", ["Above", "Below"][self.rng.usize(..2)], self.rng.u8(1..10))
    }

    fn tree(&mut self, depth: u8, action: &str, has_target: bool) -> String {
        let seconds = self.rng.u8(1..30) as f32 / 10.0;
        if depth == 0 {
            return match self.rng.u8(..8) {
                0 => format!("Wait({seconds})"),
                1 => self.condition(has_target),
                2 => "Action(\"count\")".to_owned(),
                _ => format!("Action({action:?})"),
            };
        }
        let when = self.condition(has_target);
        let keep = self.condition(has_target);
        let first = self.tree(depth - 1, action, has_target);
        let second = self.tree(depth - 1, action, has_target);
        match self.rng.u8(..11) {
            0 => format!("Guard(when: {when}, child: {first})"),
            1 => format!("Guard(when: {when}, keep: {keep}, child: {first})"),
            2 => format!("Timeout(seconds: {seconds}, child: {first})"),
            3 => format!("Cooldown(seconds: {seconds}, child: {first})"),
            4 => format!("ReactiveSelector([{first}, {second}])"),
            5 => format!("ReactiveSequence([{when}, {first}])"),
            6 => format!("ReactiveSelector([Chance(probability: 0.1, child: {first}), {second}])"),
            7 => format!("Parallel([Wait({seconds}), {first}])"),
            8 => format!("Loop({first})"),
            9 => format!("Sequence([{first}, {second}])"),
            _ => format!("Selector([{first}, {second}])"),
        }
    }

    fn node(&mut self, id: usize, action: &str) -> String {
        let has_target = self.rng.u8(..3) == 0;
        let input = ["a", "b", "rested"][self.rng.usize(..3)];
        let own = format!("Curve(input: {input:?}, shape: Linear(from: {}, to: 0.5))", self.rng.f32());
        let mut fields = if has_target {
            format!(r#"for_each: "points", score: Product([{own}, Curve(input: "along", shape: Linear())]),"#)
        } else {
            format!("score: {own},")
        };
        for optional in ["cooldown: 0.5,", "commit: Seconds(0.7),", "retry: 0.3,"] {
            if self.rng.u8(..4) == 0 {
                fields += optional;
            }
        }
        if self.rng.u8(..4) == 0 {
            return format!("(id: \"{id}\", {fields} then: Action({action:?})),");
        }
        let name = format!("{id}.tree.ron");
        let of_target = if has_target { r#""along": (of: "points")"# } else { "" };
        let root = self.tree(3, action, has_target);
        self.files
            .push((name.clone(), format!(r#"(inputs: {{"a": (), "b": (), {of_target}}}, root: {root})"#)));
        format!("(id: \"{id}\", {fields} then: Tree({name:?})),")
    }

    fn brain(mut self) -> ganas::brain::Brain {
        let mut nodes: String = (0..3).map(|id| self.node(id, "A")).collect();
        if self.rng.bool() {
            let inner: String = (3..5).map(|id| self.node(id, "B")).collect();
            nodes += &format!(r#"(id: "upper", layer: true, then: Scope(threshold: 0.3, nodes: [{inner}]))"#);
        }
        let pick = ["Best", "Weighted(within: 0.2)"][self.rng.usize(..2)];
        let inputs = r#""a": (), "b": (), "along": (of: "points"), "rested": (since: "0", range: (0, 3))"#;
        let text = format!("(inputs: {{{inputs}}}, pick: {pick}, nodes: [{nodes}])");
        self.files.push(("a.brain.ron".to_owned(), text));
        let read =
            |path: &str| Ok(self.files.iter().find(|(name, _)| name == path).unwrap().1.clone().into());
        ganas::brain::Brain::load_with("a.brain.ron", read).unwrap_or_else(|problems| panic!("{problems}"))
    }
}

fn find_points(_: In<Entity>, drift: Res<Drift>) -> [Target; 3] {
    [(0, drift.0), (1, 0.5), (2, 0.7)].map(|(key, x)| Target::Point { key, at: Vec3::X * x })
}

fn along(In((_, target)): In<(Entity, Target)>, transforms: Query<&Transform>) -> Option<f32> {
    Some(target.position(&transforms)?.x)
}

/// Ends or holds each run at a time that depends on its seed.
fn end_runs<C: Component>(mut runs: Query<&mut Run<C>>) {
    for mut run in &mut runs {
        let is_due = run.has_lasted((run.seed() % 60) as f32 / 10.0);
        match (is_due, run.seed() % 7) {
            (true, 0) => run.fail(),
            (true, _) => run.succeed(),
            (false, 1) if run.elapsed().is_zero() => run.uninterruptible_for(0.4),
            (false, _) => {}
        }
    }
}

/// What can be seen of a game after each tick. With `wakes`, every bot decides in full in every tick.
fn play(seed: u64, wakes: bool) -> Vec<String> {
    let mut game = Game::new();
    game.app.init_resource::<Drift>().init_resource::<Count>();
    game.app.add_target_finder("points", find_points).add_input("along", along);
    game.app.add_instant_action("count", |_: In<Call>, mut count: ResMut<Count>| {
        count.0 += 1;
        count.0.is_multiple_of(3)
    });
    game.act((end_runs::<A>, end_runs::<B>));

    let brain = Writer { rng: Rng::with_seed(seed), files: Vec::new() }.brain();
    let brain = game.world().add_asset(BrainFile::from_brain(&brain));
    let new_bot =
        |seed: u64| Bot::new(brain.clone()).with_seed(seed).with_modifier("1", (seed % 3) as f32 / 10.0);
    let bots: Vec<Entity> = (0..BOTS).map(|seed| game.spawn(new_bot(seed), 0.5, 0.5)).collect();

    let mut rng = Rng::with_seed(seed);
    let mut trace = Vec::new();
    for _ in 0..TICKS {
        if rng.u8(..10) == 0 {
            game.world().resource_mut::<Drift>().0 = rng.f32();
        }
        for bot in &bots {
            if rng.u8(..10) == 0 {
                game.set(*bot, rng.f32(), rng.f32());
            }
            if wakes {
                game.get::<Bot>(*bot).wake();
            }
        }
        let mut seen = game.tick(1);
        let world = game.world();
        seen += &format!(" count {}", world.resource::<Count>().0);
        for bot in bots.iter().map(|bot| world.entity(*bot)) {
            let first = bot.get::<Run<A>>().map(|run| (run.seed(), run.target()));
            let upper = bot.get::<Run<B>>().map(|run| (run.seed(), run.target()));
            let nodes: Vec<&str> = bot.get::<Bot>().unwrap().nodes().map(|node| node.path()).collect();
            seen += &format!("\n{nodes:?} {first:?} {upper:?}");
        }
        trace.push(seen);
    }
    assert_eq!(game.link_state(&brain), LinkState::Ready, "{}", game.problems());
    trace
}

#[test]
fn passing_over_unchanged_bots_changes_no_run() {
    let mut starts = 0;
    for seed in 0..60 {
        let in_full = play(seed, true);
        for (tick, seen) in play(seed, false).iter().enumerate() {
            assert_eq!(*seen, in_full[tick], "in tick {tick} of seed {seed}");
            starts += seen.matches('+').count();
        }
    }
    assert!(starts > 3000, "only {starts} actions started");
}

#[derive(Resource, Default)]
struct Searches(AtomicUsize);

/// How often one decision calls the finder of a node with these fields, whose rival has the value 0.6.
fn searches(fields: &str) -> usize {
    let mut game = Game::new();
    game.app.init_resource::<Searches>().add_input("along", along);
    game.app.add_target_finder("points", |_: In<Entity>, searches: Res<Searches>| {
        searches.0.fetch_add(1, Relaxed);
        [Target::Point { key: 0, at: Vec3::ZERO }]
    });
    let fields = fields.replace("<along>", r#"Curve(input: "along", shape: Linear())"#);
    let scope = format!(
        r#"inputs: {{"a": (), "b": (), "along": (of: "points")}}, nodes: [
            (id: "pick", for_each: "points", {fields}, then: Action("A")),
            (id: "rival", score: Constant(0.6), then: Action("B"))]"#
    );
    game.bot(&scope, 0.9, 0.5);
    game.tick(3);
    game.world().resource::<Searches>().0.store(0, Relaxed);
    game.tick(1);
    game.world().resource::<Searches>().0.load(Relaxed)
}

#[test]
fn candidates_are_found_only_if_one_could_win() {
    assert_eq!(searches("score: Product([<a>, <along>])"), 1);
    assert_eq!(searches("score: Product([<b>, <along>])"), 0);
    assert_eq!(searches("score: Sum([<b>, <along>])"), 1);
    assert_eq!(searches(r#"score: <along>, when: Above("b", 0.6)"#), 0);
}
