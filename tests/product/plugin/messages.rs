//! Messages that wake bots, and that their brains read as inputs.

use super::*;

const LISTENER: &str = r#"inputs: {"called": (message: "call")}, nodes: [
    (id: "a", score: Constant(0.5), then: Action("A")),
    (id: "b", score: Curve(input: "called", shape: Linear()), then: Action("B")),
]"#;

#[test]
fn a_message_wakes_one_bot_or_a_group_and_fades() {
    let mut game = Game::new();
    let brain = game.brain(LISTENER);
    let bots = ["red", "red", "blue"].map(|group| {
        let bot = Bot::new(brain.clone()).with_cadence(Cadence::Every(Duration::from_secs(999)));
        game.world().spawn((bot, Group::new(group))).id()
    });
    let nodes_after = |game: &mut Game, ticks: u32| {
        game.tick(ticks);
        bots.map(|bot| game.node(bot).to_owned()).concat()
    };
    assert_eq!(nodes_after(&mut game, 3), "aaa");

    let call = BotMessage::new("call").fading_over(1.0);
    game.world().resource_mut::<Outbox>().send_to_group(Group::new("red"), call);
    assert_eq!(nodes_after(&mut game, 1), "bba");
    game.world().resource_mut::<Outbox>().send(bots[2], BotMessage::new("call").fading_over(0.0));
    assert_eq!(nodes_after(&mut game, 1), "bbb");
    game.tick(4);
    assert!((game.get::<Inbox>(bots[0]).freshness("call") - 0.5).abs() < 1e-4);
    game.tick(6);
    for bot in bots {
        game.get::<Bot>(bot).wake();
    }
    assert_eq!(nodes_after(&mut game, 1), "aaa");

    game.world().resource_mut::<Outbox>().send(bots[0], BotMessage::new("call"));
    game.world().despawn(bots[0]);
    assert_eq!(game.tick(2), "-A");
}

#[test]
fn a_stock_action_goes_to_what_a_message_is_about() {
    let mut game = walking::open_grid_game(9, 9);
    let scope = LISTENER.replace(r#"Action("B")"#, r#"Action("move_to"), with: {"to": "call"}"#);
    let bot = game.walker(&scope, 0.5, 0.5);
    let call = BotMessage::new("call").about(Vec3::new(6.0, 6.0, 0.0)).fading_over(f32::INFINITY);
    game.world().resource_mut::<Outbox>().send(bot, call);
    game.tick(60);
    assert!(game.position(bot).distance(Vec2::splat(6.0)) <= 0.5);
}

#[test]
fn a_machine_that_decides_on_change_follows_a_chain_of_transitions() {
    let mut game = Game::new();
    let next = |to: &str| format!(r#"then: Action("A"), next: [(when: Above("a", 0), to: "{to}")]"#);
    let brain = game.brain(&format!(
        r#"pick: Machine, nodes: [(id: "x", {}), (id: "y", {}), (id: "z", then: Action("B"))]"#,
        next("y"),
        next("z")
    ));
    let bot = game.spawn(Bot::new(brain).with_cadence(Cadence::OnChange), 1.0, 0.0);
    game.tick(5);
    assert_eq!(game.node(bot), "z");
}
