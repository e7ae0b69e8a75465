//! One bot that runs an action in each of several layers.

use super::*;

const LAYERED: &str = r#"nodes: [
    (id: "walk", score: <a>, then: Action("A")),
    (id: "aim", layer: true, then: Scope(nodes: [(id: "shoot", for_each: "food", score: <b>, then: Action("B"))])),
]"#;

fn aim(game: &mut Game, bot: Entity) -> String {
    game.get::<Bot>(bot).activity_in("aim").unwrap_or("idle").to_owned()
}

#[test]
fn each_layer_starts_and_stops_its_own_action_on_its_own_target() {
    let mut game = Game::new();
    let food = game.world().spawn(Food(1.0)).id();
    let bot = game.bot(LAYERED, 1.0, 1.0);
    assert_eq!(game.tick(2), "+A +B");
    assert_eq!(game.node(bot), "walk");
    assert_eq!(aim(&mut game, bot), "aim/shoot");
    assert_eq!(game.get::<Bot>(bot).target(), None);
    assert_eq!(game.get::<Bot>(bot).target_in("aim"), Some(food.into()));

    game.set(bot, 0.0, 1.0);
    assert_eq!(game.tick(1), "-A");
    game.set(bot, 1.0, 1.0);
    assert_eq!(game.tick(1), "+A");
    game.world().despawn(food);
    assert_eq!(game.tick(1), "-B");
    game.world().entity_mut(bot).insert(BotPaused);
    assert_eq!(game.tick(1), "-A");
}

#[test]
fn an_uninterruptible_action_holds_only_its_own_layer() {
    for cadence in [Cadence::EveryTick, Cadence::OnChange] {
        let mut game = Game::new();
        game.app.add_observer(|added: On<Add, Run<B>>, mut runs: Query<&mut Run<B>>| {
            runs.get_mut(added.entity).unwrap().uninterruptible_for(1.0);
        });
        game.world().spawn(Food(1.0));
        let bot = game.bot(LAYERED, 1.0, 1.0);
        game.get::<Bot>(bot).set_cadence(cadence);
        assert_eq!(game.tick(2), "+A +B");
        game.set(bot, 0.0, 0.0);
        assert_eq!(game.tick(7), "-A", "{cadence:?}");
        assert_eq!(game.tick(3), "-B", "{cadence:?}");
    }
}

#[test]
fn events_name_the_node_of_each_layer_and_how_it_ended() {
    #[derive(Resource, Default)]
    struct Ended(Vec<String>);

    let mut game = Game::new();
    game.app.init_resource::<Ended>().add_observer(|event: On<NodeEnded>, mut ended: ResMut<Ended>| {
        ended.0.push(format!("{} {:?}", event.node, event.outcome));
    });
    game.end_after::<B>(0.2);
    game.world().spawn(Food(1.0));
    let bot = game.bot(LAYERED, 1.0, 1.0);
    game.tick(4);
    game.world().despawn(bot);
    let expected = ["aim/shoot Some(Success)", "walk None", "aim/shoot None", "aim None"];
    assert_eq!(game.world().resource::<Ended>().0, expected);
}

#[test]
fn a_snapshot_and_an_edit_keep_each_layer_running() {
    let mut game = Game::new();
    game.world().spawn(Food(1.0));
    game.write("bot.brain.ron", &brain_text(LAYERED));
    let bot = game.spawn(Bot::new(game.load("bot.brain.ron")), 1.0, 1.0);
    game.until(|game| game.node(bot) == "walk");
    let saved = game.snapshot();
    game.set(bot, 1.0, 0.0);
    assert_eq!(game.tick(1), "+A +B -B");
    game.set(bot, 1.0, 1.0);
    game.restore(&saved);
    assert_eq!(aim(&mut game, bot), "aim/shoot");
    assert_eq!(game.tick(2), "+B");

    let with_voice = LAYERED.replacen('[', r#"[(id: "voice", layer: true, then: Action("wait")),"#, 1);
    game.write("bot.brain.ron", &brain_text(&with_voice));
    game.until(|game| game.app.world().get::<Bot>(bot).unwrap().node_in("voice").is_some());
    assert_eq!(game.tick(1), "");
    game.write("bot.brain.ron", &brain_text(r#"nodes: [(id: "walk", score: <a>, then: Action("A"))]"#));
    game.until(|game| game.app.world().get::<Bot>(bot).unwrap().nodes().count() == 1);
    assert_eq!(game.tick(1), "-B");
}

#[test]
fn a_tree_gets_one_tick_even_when_another_layers_tree_ends() {
    let mut game = Game::new();
    let scope = r#"inputs: {"count": (fact: "count")}, pick: First, nodes: [
        (id: "blink", then: Tree("blink.tree.ron")),
        (id: "count", layer: true, then: Tree("count.tree.ron")),
    ]"#;
    let count = r#"(root: Loop(Action(name: "add_to_fact", with: {"fact": "count"})))"#;
    let bot =
        game.bot_with_files(scope, &[("blink.tree.ron", "(root: Wait(0.1))"), ("count.tree.ron", count)]);
    game.tick(10);
    assert_eq!(game.input(bot, "count"), [10.0]);
}

#[test]
fn a_lasting_action_in_two_layers_is_refused_when_it_is_linked() {
    let mut game = Game::new();
    game.bot(&LAYERED.replace("\"B\"", "\"A\""), 1.0, 1.0);
    assert_eq!(game.tick(2), "");
    assert!(game.problems().contains("the lasting action \"A\" is in two layers"), "{}", game.problems());
}
