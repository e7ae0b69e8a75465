//! State machines: scopes with `pick: Machine`.

use std::time::Duration;

use super::test_bot::{TestBot, brain};
use crate::{brain::Brain, controller::*};

/// A machine with the states `x`, `y` and `z`, each with some more fields.
fn machine(first: &str, second: &str, third: &str) -> TestBot {
    TestBot::new(&format!(
        r#"pick: Machine, nodes: [(id: "x", ACT, {first}), (id: "y", ACT, {second}), (id: "z", ACT, {third})]"#
    ))
}

const TO_Y: &str = r#"next: [(when: Above("a", 0.5), to: "y")],"#;

#[test]
fn a_machine_starts_at_its_first_node_and_moves_by_the_first_transition_that_holds() {
    let mut bot = machine(
        r#"next: [(when: Above("a", 0.5), to: "z"), (when: Above("b", 0.5), to: "y")]"#,
        "",
        r#"next: [(when: Above("b", 0.5), to: "y")]"#,
    );
    assert_eq!(
        bot.decide_each([(1.0, 1.0), (0.0, 0.0), (1.0, 1.0), (0.0, 0.0), (0.0, 1.0), (1.0, 0.0)]),
        ["x", "x", "z", "z", "y", "y"]
    );
}

#[test]
fn a_state_outlasts_the_end_of_its_action_and_waits_out_a_failure() {
    let mut bot = machine(TO_Y, "", "");
    bot.decide(1.0, 0.0);
    bot.decide(1.0, 0.0);
    bot.finish(Outcome::Success);
    assert_eq!(bot.decide(0.0, 0.0), "y");
    bot.finish(Outcome::Failure);
    assert_eq!(bot.at(500).decide(0.0, 0.0), "idle");
    assert_eq!(bot.at(1000).decide(0.0, 0.0), "y");
}

#[test]
fn a_transition_can_wait_for_how_the_action_ends() {
    for (outcome, state) in [(Outcome::Success, "y"), (Outcome::Failure, "z")] {
        let onward = r#"next: [(after: End, to: "x")]"#;
        let mut bot =
            machine(r#"next: [(after: Success, to: "y"), (after: Failure, to: "z")]"#, onward, onward);
        assert_eq!(bot.decide_each([(0.0, 0.0); 2]), ["x", "x"]);
        bot.finish(outcome);
        assert_eq!(bot.decide_each([(0.0, 0.0); 2]), [state, state]);
    }
}

#[test]
fn a_state_that_is_not_eligible_is_not_entered_and_one_that_is_ruled_out_starts_the_machine_over() {
    let mut bot = machine(TO_Y, r#"when: Above("b", 0.5)"#, "");
    assert_eq!(bot.decide_each([(1.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 0.0)]), ["x", "x", "y", "x"]);
}

#[test]
fn a_higher_rank_needs_no_transition_and_a_commitment_holds_one_back() {
    let mut bot = machine(
        &format!("{TO_Y} commit: Seconds(1)"),
        "",
        r#"rank: 1, when: Above("b", 0.5), next: [(when: Below("b", 0.5), to: "y")]"#,
    );
    bot.decide(0.0, 0.0);
    assert_eq!(bot.at(900).decide(1.0, 0.0), "x");
    assert_eq!(bot.decide(0.0, 1.0), "z");
    assert_eq!(bot.decide(0.0, 0.0), "y");
}

#[test]
fn machines_nest_the_outer_moves_first_and_an_inner_one_starts_over_when_it_is_entered_again() {
    let mut bot = TestBot::new(&format!(
        r#"pick: Machine, nodes: [
            (id: "calm", then: Scope(pick: Machine, nodes: [(id: "x", ACT, {TO_Y}), (id: "y", ACT)]), next: [(when: Above("b", 0.5), to: "wary")]),
            (id: "wary", ACT, next: [(when: Below("b", 0.5), to: "calm")]),
        ]"#
    ));
    let states = bot.decide_each([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 0.0), (1.0, 1.0)]);
    assert_eq!(states, ["calm/x", "calm/y", "wary", "calm/x", "wary"]);
}

#[test]
fn a_state_whose_scope_has_nothing_eligible_starts_the_machine_over_but_waits_out_a_rest() {
    let mut bot = TestBot::new(&format!(
        r#"pick: Machine, nodes: [
            (id: "x", ACT, {TO_Y}),
            (id: "y", then: Scope(pick: First, nodes: [(id: "shoot", ACT, when: Above("b", 0.5))])),
        ]"#
    ));
    let inputs = [(0.0, 1.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (1.0, 1.0)];
    assert_eq!(bot.decide_each(inputs), ["x", "y/shoot", "y/shoot", "x", "y/shoot"]);
    bot.finish(Outcome::Failure);
    assert_eq!(bot.at(500).decide(0.0, 1.0), "idle");
    assert_eq!(bot.at(1000).decide(0.0, 1.0), "y/shoot");
}

#[test]
fn a_transition_reads_the_states_own_target_and_a_nan_holds_none() {
    let mut bot = machine(
        r#"for_each: "food", next: [(when: Above("worth", 0.5), to: "y"), (when: Not(Above("a", 0)), to: "z")]"#,
        "",
        "",
    );
    bot.choose_food(&[(1, 0.1)]);
    bot.food = vec![(2, 0.9), (1, 0.1)];
    assert_eq!(bot.decide(f32::NAN, 0.0), "x");
    bot.food = vec![(1, 0.9)];
    assert_eq!(bot.decide(1.0, 0.0), "y");
}

#[test]
fn it_says_what_would_move_it() {
    let mut bot = machine(TO_Y, "", "");
    bot.decide(0.0, 0.0);
    let inspection = Inspection::new(&bot.inputs(0.0, 0.0), 0, &bot.state, Duration::ZERO);
    assert_eq!(inspection.why(), "x wins. The machine moves on to y when a is above 0.5.");
    assert_eq!(
        inspection.why_not(bot.brain.node("y").unwrap()),
        "x is the state that the machine is in; it would win if a rose to 0.51"
    );
}

#[test]
fn faulty_transitions_are_errors_and_unused_ones_are_warnings() {
    for (next, words) in [
        (r#"(after: End, to: "flea")"#, "did you mean \"flee\""),
        (r#"(to: "flee")"#, "neither `when` nor `after`"),
        (r#"(after: Done, to: "flee")"#, "unknown ending"),
    ] {
        let text = format!(r#"(pick: Machine, nodes: [(id: "flee", then: Action("act"), next: [{next}])])"#);
        let errors = Brain::from_text("test", &text).unwrap_err().to_string();
        assert!(errors.contains(words), "{words}");
    }
    let findings = lint(&machine(TO_Y, "", "").brain).to_string();
    assert!(findings.contains("\"z\" is unreachable"));
    assert!(!findings.contains("\"y\" is unreachable"));
    let findings =
        lint(&brain(&format!(r#"nodes: [(id: "x", score: <a>, ACT, {TO_Y}), (id: "y", score: <b>, ACT)]"#)));
    assert!(findings.to_string().contains("never followed"));
}
