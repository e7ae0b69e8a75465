//! Trees through the real plugin.

use super::*;

/// Makes a game that has the instant action `ping`, and in which `A` succeeds if its `power` is negative.
fn tree_game() -> Game {
    let mut game = Game::new();
    game.act(|mut bots: Query<(&A, &mut Run<A>)>| {
        for (action, mut run) in &mut bots {
            if action.power < 0.0 && action.ticks >= 2 {
                run.succeed();
            }
        }
    });
    game.app.add_instant_action("ping", |_: In<Call>, mut log: ResMut<Log>| {
        log.0.push("ping");
        true
    });
    game
}

/// Writes a tree file. `BRIEF` in its text is short for an `A` that succeeds after a few ticks.
fn write_tree(game: &Game, name: &str, root: &str) {
    let root = root.replace("BRIEF", r#"Action(name: "A", with: {"power": -1})"#);
    let text = brain_text(&format!(r#"inputs: {{"a": (), "b": ()}}, root: {root}"#));
    game.write(&format!("{name}.tree.ron"), &text);
}

/// Waits until a brain is linked or known to be broken, and then spawns a bot, which has not decided yet.
fn linked_bot(game: &mut Game, brain: Handle<BrainFile>, a: f32) -> Entity {
    game.until(|game| game.link_state(&brain) != LinkState::Loading);
    game.spawn(Bot::new(brain), a, 0.0)
}

fn bot_with_tree(game: &mut Game, root: &str, a: f32) -> Entity {
    write_tree(game, "t", root);
    let brain = game.load("t.tree.ron");
    linked_bot(game, brain, a)
}

fn bot_with_brain(game: &mut Game, scope: &str, a: f32) -> Entity {
    let brain = game.brain(scope);
    linked_bot(game, brain, a)
}

/// Runs until a tick has starts or stops, and returns them.
fn next_change(game: &mut Game) -> String {
    (0..20).map(|_| game.tick(1)).find(|log| !log.is_empty()).unwrap_or_default()
}

#[test]
fn a_guard_that_turns_false_stops_its_running_leaf_once_and_a_finished_one_never() {
    let mut game = tree_game();
    let bot = bot_with_tree(&mut game, r#"ReactiveSequence([Above("a", 0.5), Action("B")])"#, 1.0);
    assert_eq!(game.tick(3), "+B");
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(5), "-B");

    let mut game = tree_game();
    let bot =
        bot_with_tree(&mut game, r#"Guard(when: Above("a", 0.5), child: Sequence([BRIEF, Wait(9)]))"#, 1.0);
    assert_eq!(game.tick(8), "+A -A");
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(5), "");
}

#[test]
fn one_move_to_replaces_another_and_runs_with_its_own_parameters() {
    let mut game = tree_game();
    let root = r#"ReactiveSelector([
        Guard(when: Above("a", 0.5), child: Action(name: "move_to", with: {"to": "east", "speed": 3})),
        Action(name: "move_to", with: {"to": "west"}),
    ])"#;
    game.world().insert_resource(GridTerrain::on_xy(Grid::from_fn(40, 3, |_, _| true)));
    let bot = bot_with_tree(&mut game, root, 0.0);
    let mut places = Blackboard::default();
    places.set("west", Vec3::new(1.5, 1.5, 0.0));
    places.set("east", Vec3::new(38.5, 1.5, 0.0));
    let body = (Transform::from_xyz(20.5, 1.5, 0.0), Mover::new(1.0), GridWalker::default(), places);
    game.world().entity_mut(bot).insert(body);

    let mut walked = |a: f32| {
        game.set(bot, a, 0.0);
        let from = game.get::<Transform>(bot).translation.x;
        game.tick(10);
        (game.get::<Transform>(bot).translation.x - from).round()
    };
    assert_eq!(walked(0.0), -1.0);
    assert_eq!(walked(1.0), 3.0);
    assert_eq!(walked(0.0), -1.0);
}

#[test]
fn a_decorated_selector_that_succeeds_starts_again_at_its_first_child() {
    let mut game = tree_game();
    let root = r#"Loop(ForceSuccess(Selector([Sequence([Above("a", 0.5), Action("B")]), BRIEF])))"#;
    let bot = bot_with_tree(&mut game, root, 0.0);
    assert_eq!(game.tick(1), "+A");
    game.set(bot, 1.0, 0.0);
    assert_eq!(next_change(&mut game), "-A +B");
}

#[test]
fn a_repeat_that_was_halted_counts_from_the_start() {
    let mut game = tree_game();
    let root =
        r#"Guard(when: Above("a", 0.5), child: Sequence([Repeat(times: 3, child: BRIEF), Action("B")]))"#;
    let bot = bot_with_tree(&mut game, root, 1.0);
    for expected in ["+A", "-A +A", "-A +A"] {
        assert_eq!(next_change(&mut game), expected);
    }
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(2), "-A");
    game.set(bot, 1.0, 0.0);
    assert_eq!(game.tick(30), "+A -A +A -A +A -A +B");
}

#[test]
fn trees_that_include_each_other_do_not_link() {
    let mut game = tree_game();
    write_tree(&game, "other", r#"Subtree("t.tree.ron")"#);
    bot_with_tree(&mut game, r#"Sequence([Action("B"), Subtree("other.tree.ron")])"#, 0.0);
    assert!(game.tick(2).is_empty());
    assert!(game.problems().contains("t.tree.ron → other.tree.ron → t.tree.ron"));
}

#[test]
fn a_loop_whose_body_ends_at_once_lets_the_tick_end_and_checks_its_condition_again() {
    let mut game = tree_game();
    let root = r#"While(condition: Above("a", 0.5), then: Loop(Action("ping")), otherwise: Action("B"))"#;
    let bot = bot_with_tree(&mut game, root, 1.0);
    assert_eq!(game.tick(3), "ping ping ping");
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(3), "+B");
}

#[test]
fn the_second_step_of_a_committed_tree_runs_though_the_first_removed_its_reason() {
    let mut game = tree_game();
    write_tree(&game, "steps", r#"Sequence([BRIEF, Action("B")])"#);
    let scope = r#"nodes: [
        (id: "idle", score: Constant(0.3), then: Action("wait")),
        (id: "steps", score: <a>, commit: UntilDone, then: Tree("steps.tree.ron")),
    ]"#;
    let bot = bot_with_brain(&mut game, scope, 1.0);
    assert_eq!(game.tick(1), "+A");
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(10), "-A +B");
    assert_eq!(game.node(bot), "steps");
}

#[test]
fn a_utility_selector_that_a_brain_uses_twice_has_a_state_for_each_use() {
    let mut game = tree_game();
    let root = r#"Utility(momentum: 0.3, options: [
        (id: "keen", score: <b>, then: Action("A")),
        (id: "lazy", score: Constant(0.5), then: Action("B")),
    ])"#;
    write_tree(&game, "choice", root);
    let scope = r#"nodes: [
        (id: "first", score: Constant(0.5), then: Tree("choice.tree.ron")),
        (id: "outer", score: <a>, then: Scope(nodes: [(id: "second", score: Constant(1), then: Tree("choice.tree.ron"))])),
    ]"#;
    let bot = bot_with_brain(&mut game, scope, 0.0);
    assert_eq!(game.tick(1), "+B");
    game.set(bot, 0.0, 0.6);
    assert_eq!(game.tick(2), "");
    // The second use has no running option, so momentum does not keep `lazy`.
    game.set(bot, 1.0, 0.6);
    assert_eq!(game.tick(1), "-B +A");
    assert_eq!(game.get::<Bot>(bot).activity(), Some("outer/second/keen"));
}

#[test]
fn a_trees_cooldown_runs_out_while_the_bot_is_elsewhere() {
    let mut game = tree_game();
    write_tree(
        &game,
        "shout",
        r#"Sequence([ForceSuccess(Cooldown(seconds: 2, child: Action("ping"))), Wait(99)])"#,
    );
    let scope = r#"nodes: [
        (id: "idle", score: Constant(0.3), then: Action("wait")),
        (id: "shout", score: <a>, then: Tree("shout.tree.ron")),
    ]"#;
    let bot = bot_with_brain(&mut game, scope, 0.0);
    let mut visit_after = |ticks: u32| {
        game.set(bot, 0.0, 0.0);
        game.tick(ticks);
        game.set(bot, 1.0, 0.0);
        game.tick(1)
    };
    assert_eq!(visit_after(1), "ping");
    assert_eq!(visit_after(5), "");
    assert_eq!(visit_after(30), "ping");
}

#[test]
fn parallel_branches_run_at_once_and_each_stops_once_however_the_tree_is_left() {
    let ways_to_leave: [fn(&mut Game, Entity); 3] = [
        |game, bot| game.set(bot, 0.0, 0.0),
        |game, bot| _ = game.world().despawn(bot),
        |game, bot| _ = game.world().entity_mut(bot).remove::<Bot>(),
    ];
    for leave in ways_to_leave {
        let mut game = tree_game();
        write_tree(&game, "both", r#"Parallel([Action("A"), Action("B")])"#);
        let bot = bot_with_brain(
            &mut game,
            r#"nodes: [(id: "both", score: <a>, then: Tree("both.tree.ron"))]"#,
            1.0,
        );
        assert_eq!(game.tick(3), "+A +B");
        leave(&mut game, bot);
        assert!(["-A -B", "-B -A"].contains(&game.tick(3).as_str()));
    }
}

#[test]
fn a_lasting_action_as_a_guard_or_in_two_branches_is_an_error() {
    for (root, message) in [
        (r#"Sequence([Check("A")])"#, "used as a guard"),
        (r#"Parallel([Action("A"), Sequence([Action("B"), Action("A")])])"#, "in two branches"),
    ] {
        let mut game = tree_game();
        bot_with_tree(&mut game, root, 0.0);
        assert!(game.tick(2).is_empty(), "{root}: {}", game.problems());
        assert!(game.problems().contains(message), "{root}: {}", game.problems());
    }
}

#[test]
fn a_lasting_action_that_would_restart_in_every_tick_runs_with_a_warning() {
    for root in [
        r#"ReactiveSequence([Action("A"), Action("B")])"#,
        r#"While(condition: Invert(Action("A")), then: Action("B"))"#,
    ] {
        let mut game = tree_game();
        bot_with_tree(&mut game, root, 0.0);
        assert_eq!(game.tick(2), "+A");
        assert!(game.problems().contains("starts again"), "{root}: {}", game.problems());
    }
}

#[test]
fn a_condition_or_else_its_action_runs_under_any_reactive_control() {
    const ENSURE: &str = r#"Selector([Above("a", 0.5), Action("A")])"#;
    for root in [
        format!(r#"ReactiveSequence([{ENSURE}, Action("B")])"#),
        format!(
            r#"ReactiveSequence([Sequence([Timeout(seconds: 9, child: Reactive{ENSURE})]), Action("B")])"#
        ),
        format!(r#"ReactiveSelector([Invert({ENSURE}), Action("B")])"#),
        format!(r#"While(condition: {ENSURE}, then: Action("B"))"#),
    ] {
        let mut game = tree_game();
        bot_with_tree(&mut game, &root, 0.0);
        assert_eq!(game.tick(2), "+A", "{root}");
        assert_eq!(game.problems(), "", "{root}");
    }
}

#[test]
fn an_edited_subtree_reloads_and_restarts_only_if_its_shape_changed() {
    let mut game = tree_game();
    write_tree(&game, "part", r#"Action(name: "A", with: {"power": 1})"#);
    let bot = bot_with_tree(&mut game, r#"Named("work", Subtree("part.tree.ron"))"#, 0.0);
    assert_eq!(game.tick(2), "+A");
    assert_eq!(game.get::<Bot>(bot).activity(), Some("work"));

    write_tree(&game, "part", "Sequence([");
    game.until(|game| game.problems().contains("part.tree.ron"));
    write_tree(&game, "part", r#"Action(name: "A", with: {"power": 22})"#);
    game.until(|game| game.app.world().get::<A>(bot).unwrap().power == 22.0);
    assert_eq!(game.tick(1), "");

    write_tree(&game, "part", r#"Sequence([Action("B")])"#);
    game.until(|game| game.app.world().get::<B>(bot).is_some());
    assert_eq!(game.tick(1), "-A +B");
}

#[test]
fn a_tree_gets_its_nodes_target_and_keeps_its_timers_on_a_slow_cadence() {
    let mut game = tree_game();
    write_tree(&game, "eat", r#"Sequence([Wait(0.5), Action("A")])"#);
    let food = game.world().spawn(Food(1.0)).id();
    let bot = bot_with_brain(
        &mut game,
        r#"nodes: [(id: "eat", for_each: "food", score: <worth>, then: Tree("eat.tree.ron"))]"#,
        0.0,
    );
    game.get::<Bot>(bot).set_cadence(Cadence::OnChange);
    assert_eq!(game.tick(5), "");
    assert_eq!(game.tick(1), "+A");
    assert_eq!(game.get::<Run<A>>(bot).target(), Some(Target::Entity(food)));
}
