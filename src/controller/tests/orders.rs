//! Orders, which make a node win.

use super::test_bot::TestBot;
use crate::controller::*;

fn follower() -> TestBot {
    let mut bot = TestBot::new(
        r#"nodes: [
            (id: "flee", rank: 5, score: Constant(1), commit: UntilDone, ACT),
            (id: "bow", active: false, when: Above("a", 9), score: Constant(-1), ACT),
            (id: "eat", for_each: "food", score: <worth>, then: Scope(nodes: [
                (id: "nibble", score: <a>, ACT),
                (id: "gulp", score: <b>, ACT),
            ])),
        ]"#,
    );
    bot.food = vec![(1, 0.9), (2, 0.1)];
    bot
}

fn why(bot: &TestBot) -> String {
    Inspection::new(&bot.inputs(0.25, 0.5), 0, &bot.state, bot.now).why()
}

#[test]
fn an_order_beats_every_rule_until_its_action_ends() {
    let mut bot = follower();
    assert_eq!(bot.decide(0.0, 0.0), "flee");
    bot.state.order("bow", Some(7));
    assert_eq!(why(&bot), "bow runs because the game ordered it.");
    assert_eq!(bot.decide(0.0, 0.0), "bow");
    assert_eq!(bot.last_decision.target(), Some(7));

    bot.state.order("bow", Some(7));
    bot.decide(0.0, 0.0);
    assert!(!bot.last_decision.starts());
    bot.state.order("bow", Some(8));
    bot.decide(0.0, 0.0);
    assert!(bot.last_decision.starts());

    bot.finish(Outcome::Success);
    assert_eq!(bot.state.ordered_node(), None);
    assert_eq!(bot.decide(0.0, 0.0), "flee");
}

#[test]
fn an_ordered_scope_is_decided_as_usual_on_the_orders_target_until_it_is_released() {
    let mut bot = follower();
    bot.state.order("eat", Some(2));
    assert_eq!(
        why(&bot),
        "The game ordered eat. In it, eat/gulp wins, as b is 0.5. It scores 0.50 to nibble's 0.25."
    );
    assert_eq!(bot.decide(0.25, 0.5), "eat/gulp");
    assert_eq!(bot.last_decision.target(), Some(2));
    bot.finish(Outcome::Success);
    assert_eq!(bot.decide(0.75, 0.5), "eat/nibble");

    bot.state.release();
    assert_eq!(bot.decide(0.75, 0.5), "flee");
}

#[test]
fn an_order_with_no_target_takes_the_best_candidate() {
    let mut bot = follower();
    bot.state.order("eat/nibble", None);
    assert_eq!(bot.decide(0.0, 1.0), "eat/nibble");
    assert_eq!(bot.last_decision.target(), Some(1));
}
