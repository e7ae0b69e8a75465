//! The values of ranges, nested curves, comparisons and clocks.

use std::time::Duration;

use super::test_bot::TestBot;
use crate::{brain::Brain, controller::*};

fn value_of(score: &str, a: f32, b: f32) -> Option<f32> {
    TestBot::new(&format!(r#"threshold: -9, nodes: [(id: "x", score: {score}, ACT)]"#)).value("x", a, b)
}

#[test]
fn each_form_gives_what_its_formula_says() {
    let on_a = |fields: &str| format!(r#"Curve(input: "a", {fields})"#);
    for (score, a, b, expected) in [
        (on_a("shape: Power(exponent: 2, origin: 1)"), 0.25, 0.0, 0.5625),
        (on_a("shape: Power(exponent: 2, origin: 0.5)"), 0.25, 0.0, 0.25),
        (on_a("shape: Power(exponent: 1, origin: 0.25)"), 0.0, 0.0, 1.0 / 3.0),
        (on_a("shape: Logit(steepness: 10)"), 0.75, 0.0, 0.5 + 3f32.ln() / 10.0),
        (on_a("shape: Logit(steepness: 1000)"), 0.0, 0.0, 0.0),
        (on_a("shape: Logit(steepness: 1000)"), 1.0, 0.0, 1.0),
        (on_a("shape: Logit(steepness: 1)"), 0.1, 0.0, 0.0),
        (on_a("shape: Sine()"), 0.25, 0.0, 1.0),
        (on_a("shape: Sine(cycles: 2, phase: 0.25)"), 0.25, 0.0, 0.0),
        (on_a("shape: Sine(cycles: 3.3, phase: -0.1)"), 0.7, 0.0, 0.984_291_6),
        (on_a("shape: Linear(), range: (100, 0)"), 30.0, 0.0, 0.7),
        (on_a(r#"shape: Linear(), range: (0, "b")"#), 30.0, 120.0, 0.25),
        (on_a(r#"shape: Linear(), range: ("b", 0)"#), 30.0, 120.0, 0.75),
        ("Curve(score: Sum([<a>, <b>]), shape: Power(exponent: 2))".to_owned(), 0.2, 0.3, 0.25),
        ("Curve(score: Sum([<a>, <b>]), shape: Linear(), weight: 2)".to_owned(), 0.9, 0.9, 2.0),
        ("GeometricMean([<a>, <b>, Constant(2)])".to_owned(), 0.5, 0.125, 0.5),
        ("GeometricMean([Constant(-1), Constant(-4)])".to_owned(), 0.0, 0.0, 0.0),
        (format!("GeometricMean([{}])", "Constant(0.01),".repeat(40)), 0.0, 0.0, 0.01),
    ] {
        let value = value_of(&score, a, b).unwrap();
        assert!((value - expected).abs() < 2e-6, "{score} gives {value}, not {expected}");
    }
}

#[test]
fn a_range_whose_ends_are_equal_rules_its_node_out() {
    assert_eq!(value_of(r#"Curve(input: "a", shape: Linear(), range: (0, "b"))"#, 5.0, 0.0), None);
}

#[test]
fn each_comparison_holds_on_its_own_side_of_a_number_or_another_input() {
    for (relation, expected) in [
        ("Above", ["idle", "idle", "x"]),
        ("Below", ["x", "idle", "idle"]),
        ("AtLeast", ["idle", "x", "x"]),
        ("AtMost", ["x", "x", "idle"]),
        ("Equals", ["idle", "x", "idle"]),
    ] {
        for limit in ["2", r#""b""#] {
            let when = format!(r#"{relation}("a", {limit})"#);
            let mut bot = TestBot::new(&format!(r#"pick: First, nodes: [(id: "x", when: {when}, ACT)]"#));
            assert_eq!(bot.decide_each([(1.0, 2.0), (2.0, 2.0), (3.0, 2.0)]), expected, "{when}");
        }
    }
    let mut negated = TestBot::new(r#"pick: First, nodes: [(id: "x", when: Not(Equals("a", "b")), ACT)]"#);
    assert_eq!(negated.decide(1.0, f32::NAN), "idle");
}

/// A bot that throws at its best `food` while `a` is above 0.
fn thrower() -> TestBot {
    let text = r#"(inputs: {"a": (), "b": (), "worth": (of: "food"),
            "since": (since: "attack/throw", range: (10, 0)), "running": (running: "attack")},
        pick: First, nodes: [
            (id: "attack", when: Above("a", 0), for_each: "food", score: Curve(input: "worth", shape: Linear()),
             then: Scope(pick: First, nodes: [(id: "throw", then: Action("throw"))])),
            (id: "rest", then: Action("rest")),
        ])"#;
    let idle = TestBot::new(r#"pick: First, nodes: [(id: "x", ACT)]"#);
    TestBot { brain: Brain::from_text("thrower", text).unwrap(), food: vec![(1, 0.5)], ..idle }
}

fn clocks(bot: &TestBot) -> [f32; 2] {
    let inspection = Inspection::new(&bot.inputs(0.0, 0.0), 0, &bot.state, bot.now);
    ["since", "running"].map(|name| inspection.inputs().column(name).unwrap()[0])
}

#[test]
fn clocks_count_from_when_a_node_started_or_stopped() {
    let mut bot = thrower();
    assert_eq!(clocks(bot.at(500)), [10.0, 0.0]);
    assert_eq!(bot.at(1000).decide(1.0, 0.0), "attack/throw");
    assert_eq!(clocks(bot.at(3000)), [0.0, 2.0]);

    // A change of target is no new start.
    bot.food = vec![(2, 0.5)];
    bot.decide(1.0, 0.0);
    bot.at(4000).finish(Outcome::Success);
    assert_eq!(clocks(bot.at(4500)), [0.5, 3.5]);
    assert_eq!(bot.decide(0.0, 0.0), "rest");
    assert_eq!(clocks(bot.at(30_000)), [26.0, 0.0]);
}

#[test]
fn a_clock_reads_a_whole_second_after_thirty_steps_of_a_thirtieth() {
    let mut bot = thrower();
    bot.decide(1.0, 0.0);
    bot.now = Duration::from_secs_f64(1.0 / 30.0) * 30;
    assert_eq!(clocks(&bot), [0.0, 1.0]);
}

#[test]
fn lint_spares_a_node_whose_rival_may_have_an_empty_range() {
    let dead_nodes = |rival_range: &str| {
        let rival = format!(r#"Curve(input: "a", shape: Linear(from: 0.5), range: {rival_range})"#);
        let nodes =
            format!(r#"nodes: [(id: "rival", score: {rival}, ACT), (id: "low", score: Constant(0.1), ACT)]"#);
        lint(&TestBot::new(&nodes).brain).to_string().matches("can never win").count()
    };
    assert_eq!(dead_nodes("(5, 0)"), 1);
    assert_eq!(dead_nodes(r#"("b", 0)"#), 0);
}

#[test]
fn would_win_keeps_the_end_of_a_range_within_its_own_range() {
    let text = r#"(inputs: {"x": (range: (0, "most")), "most": (range: (1, 200))}, nodes: [
        (id: "a", score: Curve(input: "x", shape: Linear(from: 1, to: 0)), then: Action("act")),
        (id: "b", score: Constant(0.5), then: Action("act"))])"#;
    let brain = Brain::from_text("a.brain.ron", text).unwrap();
    let mut inputs = Inputs::new(&brain, 1);
    inputs.column_mut("x").unwrap()[0] = 30.0;
    inputs.column_mut("most").unwrap()[0] = 0.0;
    let inspection = Inspection::new(&inputs, 0, &RunState::new(0), Duration::ZERO);
    assert_eq!(inspection.would_win(brain.node("a").unwrap()).unwrap().to_string(), "most rose to 60");
}
