//! The decision rules, one behaviour at a time.

use std::time::Duration;

use super::test_bot::{TestBot, brain};
use crate::controller::*;

/// A bot whose nodes `a` and `b` score the inputs of those names. `scope` and `first` are more fields, for
/// the scope and for `a`.
fn two_nodes(scope: &str, first: &str) -> TestBot {
    TestBot::new(&format!(
        r#"{scope} nodes: [(id: "a", score: <a>, ACT, {first}), (id: "b", score: <b>, ACT)]"#
    ))
}

#[test]
fn a_product_of_two_halves_is_a_quarter() {
    let bot = TestBot::new(r#"nodes: [(id: "n", score: Product([<a>, <b>]), ACT)]"#);
    assert_eq!(bot.value("n", 0.5, 0.5), Some(0.25));
}

#[test]
fn a_zero_still_vetoes_a_compensated_product() {
    let bot = TestBot::new(r#"nodes: [(id: "n", score: Compensated([<a>, <b>]), ACT)]"#);
    assert_eq!(bot.value("n", 0.0, 1.0), Some(0.0));
    assert_eq!(bot.value("n", 0.5, 0.5), Some(0.625 * 0.625));
}

#[test]
fn momentum_holds_off_a_close_rival_but_not_a_clear_one() {
    let mut bot = two_nodes("momentum: 0.05,", "");
    assert_eq!(bot.decide(0.8, 0.0), "a");
    assert_eq!(bot.decide(0.8, 0.82), "a");
    assert!(!bot.last_decision.starts());
    assert_eq!(bot.decide(0.8, 0.9), "b");
}

#[test]
fn a_tie_goes_to_the_running_node_then_to_the_first() {
    let mut bot = two_nodes("", "");
    assert_eq!(bot.decide(0.5, 0.5), "a");
    assert_eq!(bot.decide(0.4, 0.5), "b");
    assert_eq!(bot.decide(0.5, 0.5), "b");
}

#[test]
fn a_personality_shifts_and_switches_off_for_one_bot() {
    let mut bot = two_nodes("", "modifier: 0.25");
    bot.state.personality_mut().set_modifier("a", 0.5);
    assert_eq!(bot.value("a", 0.5, 0.0), Some(1.25));
    bot.state.personality_mut().set_active("a", false);
    assert_eq!(bot.decide(1.0, 0.1), "b");
}

#[test]
fn keep_takes_the_place_of_when_while_a_node_runs() {
    let mut bot = two_nodes("", r#"when: Above("a", 0.9), keep: Above("a", 0.3)"#);
    let winners = [0.5, 1.0, 0.5, 0.3, 0.5].map(|a| bot.decide(a, 0.1).to_owned());
    assert_eq!(winners, ["b", "a", "a", "b", "b"]);
}

#[test]
fn a_cooldown_runs_out_in_a_scope_that_is_not_visited() {
    let mut bot = TestBot::new(
        r#"nodes: [(id: "b", score: <b>, ACT),
        (id: "s", score: <a>, then: Scope(nodes: [(id: "n", score: Constant(1), cooldown: 2, ACT)]))]"#,
    );
    assert_eq!(bot.decide(1.0, 0.5), "s/n");
    assert_eq!(bot.at(1000).decide(0.0, 0.5), "b");
    assert_eq!(bot.at(2999).decide(1.0, 0.5), "b");
    assert_eq!(bot.at(4000).decide(1.0, 0.5), "s/n");
}

#[test]
fn a_failing_favourite_rests_for_exactly_its_retry() {
    let mut bot = two_nodes("", "");
    bot.decide(1.0, 0.5);
    bot.finish(Outcome::Failure);
    assert_eq!(bot.at(999).decide(1.0, 0.5), "b");
    bot.now = Duration::from_secs_f64(1.0 / 30.0) * 30;
    assert_eq!(bot.decide(1.0, 0.5), "a");
}

#[test]
fn a_commitment_holds_below_the_threshold_and_is_not_renewed() {
    let mut bot = two_nodes("", "commit: Seconds(1)");
    assert_eq!(bot.decide(1.0, 0.5), "a");
    assert_eq!(bot.at(999).decide(0.0, 0.5), "a");
    assert_eq!(bot.at(1000).decide(1.0, 0.5), "a");
    assert_eq!(bot.at(1001).decide(0.4, 0.5), "b");
}

#[test]
fn until_done_holds_a_scope_until_the_action_in_it_ends() {
    let mut bot = TestBot::new(
        r#"nodes: [(id: "b", score: <b>, ACT),
        (id: "s", score: <a>, commit: UntilDone, then: Scope(nodes: [(id: "n", score: Constant(1), ACT)]))]"#,
    );
    bot.decide(1.0, 0.5);
    assert_eq!(bot.at(60_000).decide(0.0, 0.5), "s/n");
    bot.finish(Outcome::Success);
    assert_eq!(bot.decide(0.0, 0.5), "b");
}

#[test]
fn a_higher_rank_or_a_false_when_breaks_a_commitment() {
    let mut ranked = two_nodes("", "commit: UntilDone, rank: -1");
    assert_eq!(ranked.decide(1.0, 0.0), "a");
    assert_eq!(ranked.decide(1.0, 0.1), "b");
    let mut guarded = two_nodes("", r#"commit: UntilDone, when: Above("a", 0.5)"#);
    assert_eq!(guarded.decide(1.0, 0.1), "a");
    assert_eq!(guarded.decide(0.5, 0.1), "b");
}

#[test]
fn a_nan_never_wins_whatever_wraps_it() {
    for fields in [
        "score: <a>",
        "score: Max([Constant(1), <a>, Constant(1)])",
        "score: Min([<a>, Constant(1)])",
        r#"score: Curve(input: "a", shape: Keys([(x: 0, y: 1)]))"#,
        r#"score: Curve(input: "a", shape: Step(at: 0.5, from: 1))"#,
        r#"score: Constant(1), when: Not(Above("a", 0))"#,
        r#"score: Constant(1), when: Any([Above("b", 0), Above("a", 0)])"#,
    ] {
        let mut bot =
            TestBot::new(&format!(r#"nodes: [(id: "a", {fields}, ACT), (id: "b", score: <b>, ACT)]"#));
        assert_eq!(bot.decide(f32::NAN, 0.1), "b", "{fields}");
        assert_eq!(bot.controller.selections.list[0].nan_input, Some(0));
    }
}

#[test]
fn an_input_outside_its_range_is_clamped() {
    let bot = two_nodes("", "");
    let values =
        [f32::NEG_INFINITY, -1e-7, 1.000_001, f32::INFINITY].map(|a| bot.value("a", a, 0.0).unwrap());
    assert_eq!(values, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_weighted_pick_is_in_proportion_and_stands_until_it_ends_or_leaves_the_band() {
    let mut bot = two_nodes("pick: Weighted(within: 0.5),", "");
    let mut drawn_a = 0;
    for _ in 0..3000 {
        let drawn = bot.decide(0.8, 0.4).to_owned();
        assert_eq!(bot.decide(0.5, 0.7), drawn);
        drawn_a += u32::from(drawn == "a");
        bot.finish(Outcome::Success);
    }
    assert!((1900..2100).contains(&drawn_a), "{drawn_a}");
    assert_eq!(bot.decide(0.9, 0.3), "a");
    assert_eq!(bot.decide(0.3, 0.9), "b");
}

const EAT: &str =
    r#"momentum: 0.05, nodes: [(id: "eat", for_each: "food", score: <worth>, cooldown: 0.5, ACT)]"#;

#[test]
fn a_better_target_restarts_the_node() {
    let mut bot = TestBot::new(EAT);
    assert_eq!(bot.choose_food(&[(1, 0.4)]), Some(1));
    assert_eq!(bot.choose_food(&[(1, 0.4), (2, 0.9)]), Some(2));
    assert!(bot.last_decision.starts());
    assert_eq!(bot.choose_food(&[(2, 0.9)]), Some(2));
    assert_eq!(bot.choose_food(&[]), None);
}

#[test]
fn a_node_takes_its_best_candidate_whatever_the_pick() {
    for pick in ["Best", "First", "Weighted(within: 1)"] {
        for seed in 0..20 {
            let mut bot = TestBot::new(&format!("pick: {pick}, {EAT}"));
            bot.state = RunState::new(seed);
            assert_eq!(bot.choose_food(&[(1, 0.4), (2, 0.9), (3, 0.8)]), Some(2), "{pick}");
        }
    }
}

#[test]
fn a_bot_keeps_to_one_of_two_targets_that_score_nearly_alike() {
    let mut bot = TestBot::new(EAT);
    for turn in 0..20 {
        let lead = if turn % 2 == 0 { 0.01 } else { -0.01 };
        assert_eq!(bot.choose_food(&[(1, 0.5 - lead), (2, 0.5 + lead)]), Some(2));
    }
}

#[test]
fn a_failure_rests_only_its_target_even_inside_a_scope() {
    let inner = r#"nodes: [(id: "eat", for_each: "food", score: <worth>,
        then: Scope(nodes: [(id: "go", score: <worth>, ACT)]))]"#;
    for mut bot in [TestBot::new(EAT), TestBot::new(inner)] {
        let food = [(1, 0.9), (2, 0.5)];
        assert_eq!(bot.choose_food(&food), Some(1));
        bot.finish(Outcome::Failure);
        assert_eq!(bot.choose_food(&food), Some(2));
        assert_eq!(bot.at(1000).choose_food(&food), Some(1));
    }
}

#[test]
fn when_filters_candidates_and_commitment_holds_the_pair() {
    let mut bot =
        TestBot::new(&EAT.replace("cooldown: 0.5", r#"when: Below("worth", 0.8), commit: UntilDone"#));
    assert_eq!(bot.choose_food(&[(1, 0.9), (2, 0.3)]), Some(2));
    assert_eq!(bot.choose_food(&[(1, 0.7), (2, 0.3)]), Some(2));
}

#[test]
fn run_state_survives_saving_and_an_edit_that_reorders_nodes() {
    let mut bot = two_nodes("momentum: 0.2,", "");
    bot.decide(0.1, 0.5);
    bot.state = serde_json::from_str(&serde_json::to_string(&bot.state).unwrap()).unwrap();
    bot.brain = brain(r#"momentum: 0.2, nodes: [(id: "b", score: <b>, ACT), (id: "new", score: <a>, ACT)]"#);
    assert_eq!(bot.decide(0.6, 0.5), "b");
    assert!(!bot.last_decision.starts());
}
