//! Facts and clocks as inputs, and facts that pass from one leaf to the next.

use super::*;

fn tree_bot(game: &mut Game, root: &str) -> Entity {
    let scope = r#"pick: First, nodes: [(id: "work", retry: 99, then: Tree("work.tree.ron"))]"#;
    game.bot_with_files(scope, &[("work.tree.ron", &format!("(root: {root})"))])
}

#[test]
fn a_fact_is_read_from_the_bots_blackboard_or_its_groups_or_else_is_its_default() {
    let mut game = Game::new();
    let inputs = r#"inputs: {"ammo": (fact: "rounds", default: 7), "strict": (fact: "rounds")}"#;
    let bot = game.bot(&format!(r#"{inputs}, pick: First, nodes: [(id: "a", then: Action("A"))]"#), 0.0, 0.0);
    game.tick(1);
    assert_eq!(game.input(bot, "ammo"), [7.0]);
    assert!(game.input(bot, "strict")[0].is_nan());

    game.world().entity_mut(bot).insert((Group::new("red"), Blackboard::default()));
    game.world().resource_mut::<GroupBlackboards>().get_mut(&Group::new("red")).set("rounds", 3.0);
    assert_eq!(game.input(bot, "ammo"), [3.0]);
    game.get::<Blackboard>(bot).set("rounds", 5.0);
    assert_eq!(game.input(bot, "ammo"), [5.0]);
}

#[test]
fn clocks_make_a_bot_take_turns_and_survive_a_snapshot() {
    let mut game = Game::new();
    let bot = game.bot(
        r#"inputs: {"rested": (since: "a", range: (0, 9)), "busy": (running: "a")}, pick: First, nodes: [
            (id: "a", when: AtLeast("rested", 0.5), keep: Below("busy", 0.3), then: Action("A")),
            (id: "b", then: Action("B")),
        ]"#,
        0.0,
        0.0,
    );
    let turns = |game: &mut Game, ticks: usize| -> String {
        let one_tick = |_| {
            game.tick(1);
            game.node(bot).to_owned()
        };
        (0..ticks).map(one_tick).collect()
    };
    assert_eq!(turns(&mut game, 5), "aaabb");
    let saved = game.snapshot();
    assert_eq!(turns(&mut game, 8), "bbbaaabb");
    game.restore(&saved);
    assert_eq!(turns(&mut game, 8), "bbbaaabb");
}

#[test]
fn one_leaf_passes_its_result_to_the_next() {
    let mut game = Game::new();
    let bot = tree_bot(
        &mut game,
        r#"Sequence([
            Invert(Check(name: "has_fact", with: {"fact": "might"})),
            Action(name: "set_fact", with: {"fact": "might", "number": 2}),
            Action(name: "add_to_fact", with: {"fact": "might", "number": Fact("might")}),
            Action(name: "A", with: {"power": Fact("might")}),
        ])"#,
    );
    assert_eq!(game.tick(1), "+A");
    assert_eq!(game.get::<A>(bot).power, 4.0);
}

#[test]
fn a_place_and_a_name_can_be_facts_too() {
    #[derive(Component, Reflect, Default)]
    struct Plan {
        from: Vec3,
        via: Option<Vec3>,
        result: String,
    }

    let mut game = Game::new();
    game.app.add_action::<Plan>("plan");
    let root = r#"Sequence([
        Action(name: "store_position", with: {"fact": "home"}),
        Action(name: "plan", with: {"from": Fact("home"), "via": Fact("unknown"), "result": Fact("route")}),
    ])"#;
    let bot = tree_bot(&mut game, root);
    game.world().entity_mut(bot).insert(Transform::from_xyz(1.0, 2.0, 3.0));
    game.tick(1);
    let plan = game.get::<Plan>(bot);
    assert_eq!(plan.from, Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(plan.via, None);
    assert_eq!(plan.result, "route");
}

#[test]
fn an_action_whose_fact_is_missing_fails_without_starting() {
    let mut game = Game::new();
    tree_bot(&mut game, r#"Selector([Action(name: "A", with: {"power": Fact("might")}), Action("B")])"#);
    assert_eq!(game.tick(3), "+B");
}

#[test]
fn a_fact_action_with_no_fact_is_refused_when_it_is_linked() {
    let mut game = Game::new();
    game.bot(r#"pick: First, nodes: [(id: "a", then: Action("set_fact"))]"#, 0.0, 0.0);
    game.tick(1);
    assert!(game.problems().contains("needs the parameter \"fact\""), "{}", game.problems());
}

#[test]
fn random_nodes_follow_the_bots_seed_and_a_snapshot_keeps_their_state() {
    let root =
        r#"Loop(RandomSelector([Sequence([Action("A"), RandomWait(min: 0, max: 0.5)]), Action("B")]))"#;
    let start = |seed: u64| {
        let mut game = Game::new();
        game.end_after::<A>(0.0);
        game.end_after::<B>(0.0);
        let bot = tree_bot(&mut game, root);
        let seeded = game.get::<Bot>(bot).clone().with_seed(seed);
        game.world().entity_mut(bot).insert(seeded);
        game
    };
    assert_eq!(start(1).tick(60), start(1).tick(60));
    assert_ne!(start(1).tick(60), start(2).tick(60));

    let mut game = start(3);
    game.tick(20);
    let saved = game.snapshot();
    let first = game.tick(40);
    game.restore(&saved);
    game.tick(0);
    assert_eq!(game.tick(40), first);
}
