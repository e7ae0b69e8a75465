//! Layers, which are decided apart.

use super::test_bot::TestBot;
use crate::controller::*;

fn soldier() -> TestBot {
    TestBot::new(
        r#"nodes: [
            (id: "aim", layer: true, when: Above("b", 0), then: Scope(nodes: [
                (id: "shoot", score: <b>, cooldown: 1, ACT),
                (id: "watch", score: Constant(0.2), ACT),
            ])),
            (id: "run", score: <a>, ACT),
            (id: "stand", score: Constant(0.5), ACT),
        ]"#,
    )
}

fn aim(bot: &TestBot) -> (&str, bool) {
    let decision = bot.controller.decisions_in(bot.brain.node("aim").unwrap())[0];
    (decision.node(&bot.brain).map_or("idle", |node| node.path()), decision.starts())
}

#[test]
fn a_change_in_one_layer_restarts_nothing_in_another() {
    let mut bot = soldier();
    assert_eq!(bot.decide(0.9, 0.9), "run");
    assert_eq!(aim(&bot), ("aim/shoot", true));
    assert_eq!(bot.decide(0.1, 0.9), "stand");
    assert_eq!(aim(&bot), ("aim/shoot", false));

    bot.state.finish_in(&bot.brain, bot.brain.node("aim").unwrap(), Outcome::Success, bot.now);
    assert_eq!(bot.decide(0.1, 0.9), "stand");
    assert!(!bot.last_decision.starts());
    assert_eq!(aim(&bot), ("aim/watch", true));
}

#[test]
fn each_layer_is_explained_by_itself() {
    let bot = soldier();
    let aim = bot.brain.node("aim").unwrap();
    let inspect = |b: f32| Inspection::new(&bot.inputs(0.9, b), 0, &bot.state, bot.now);
    assert_eq!(inspect(0.7).why(), "run wins, as a is 0.9. It scores 0.90 to stand's 0.50.");
    assert_eq!(inspect(0.7).why_in(aim), "aim/shoot wins, as b is 0.7. It scores 0.70 to watch's 0.20.");
    assert_eq!(inspect(0.0).why_in(aim), "The layer aim is idle: only when b is above 0.");
    assert!(lint(&bot.brain).iter().all(|finding| finding.message().contains("unused")));
}
