//! What lint finds, and that what it proves is true.

use std::{collections::HashSet, time::Duration};

use super::generator::{Generator, brain_text};
use crate::{brain::Brain, controller::*, score::Bounds};

/// Lint's messages for a file, in whose `body` `<x>` is a curve that rises with the input `x`, and `<-x>` one
/// that falls.
fn findings(file: &str, body: &str) -> Vec<String> {
    let body = body
        .replace("<x>", r#"Curve(input: "x", shape: Linear())"#)
        .replace("<-x>", r#"Curve(input: "x", shape: Linear(from: 1, to: 0))"#);
    let text =
        format!(r#"(inputs: {{"x": (range: (0, 100))}}, {})"#, body.replace("ACT", r#"then: Action("act")"#));
    let all = lint(&Brain::from_text(file, &text).unwrap());
    all.iter()
        .map(|finding| finding.message().to_owned())
        .filter(|message| !message.contains("\"x\" is unused"))
        .collect()
}

/// Asserts that there is one finding, which contains `words`; or, if `words` is empty, that there is none.
#[track_caller]
fn assert_finds(file: &str, body: &str, words: &str) {
    let found = findings(file, body);
    assert_eq!(found.len(), usize::from(!words.is_empty()), "{body}\n{found:?}");
    assert!(found.iter().all(|message| message.contains(words)), "{body}\n{found:?}");
}

#[test]
fn a_node_that_can_never_win_is_named_with_the_cause() {
    for (scope, words) in [
        (
            r#"nodes: [(id: "a", score: Constant(0.5), ACT), (id: "b", score: Constant(0.2), ACT)]"#,
            r#""b" can never win, unless an action fails: "a" always"#,
        ),
        (
            r#"nodes: [(id: "a", score: Constant(0.5), retry: 0, ACT), (id: "b", score: Constant(0.5), ACT)]"#,
            r#""b" can never win: "a" always"#,
        ),
        (
            r#"nodes: [(id: "a", score: <x>, ACT), (id: "b", score: <-x>, ACT), (id: "c", score: Constant(0.45), ACT)]"#,
            r#""a" or "b" always beats it"#,
        ),
        (r#"nodes: [(id: "a", score: <x>, ACT), (id: "copy", score: <x>, ACT)]"#, r#""copy" can never win"#),
        (
            r#"nodes: [(id: "a", score: Product([<x>, Constant(0.5)]), ACT), (id: "b", score: <x>, ACT)]"#,
            r#""a" can never win"#,
        ),
        (
            r#"pick: First, nodes: [(id: "a", ACT), (id: "b", when: Above("x", 5), ACT)]"#,
            r#""b" can never win"#,
        ),
        (
            r#"threshold: 0.3, nodes: [(id: "a", score: Product([<x>, <-x>]), ACT)]"#,
            "its product never clears the threshold of 0.3",
        ),
        (r#"nodes: [(id: "a", score: <x>, modifier: -1, ACT)]"#, "its value is at most 0, and never clears"),
        (
            r#"nodes: [(id: "a", score: <x>, when: All([Above("x", 50), Below("x", 20)]), ACT)]"#,
            "its `when` can never hold",
        ),
        (
            r#"nodes: [(id: "a", score: <x>, when: Above("x", 50), then: Scope(nodes: [(id: "b", score: <x>, when: Below("x", 20), ACT)]))]"#,
            r#""a/b" can never win"#,
        ),
        (
            r#"nodes: [(id: "a", score: <x>, when: Above("x", 150), ACT)]"#,
            "until x leaves its range of 0 to 100",
        ),
    ] {
        assert_finds("t.brain.ron", scope, words);
    }
}

#[test]
fn a_node_that_wins_rarely_is_left_alone() {
    for scope in [
        r#"nodes: [(id: "a", score: Constant(0.5), cooldown: 1, ACT), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"nodes: [(id: "a", score: Constant(0.5), retry: 3, ACT), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"nodes: [(id: "a", score: Constant(0.5), keep: Above("x", 1), ACT), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"nodes: [(id: "a", score: Constant(0.5), active: false, ACT), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"pick: Weighted(within: 0.4), nodes: [(id: "a", score: Constant(0.5), ACT), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"nodes: [(id: "a", score: Constant(0.999), ACT), (id: "b", score: Curve(input: "x", shape: Bell(centre: 0.3137, width: 0.0001)), ACT)]"#,
        r#"nodes: [(id: "a", score: Constant(1), then: Scope(nodes: [(id: "c", score: <x>, ACT)])), (id: "b", score: Constant(0.2), ACT)]"#,
        r#"nodes: [(id: "a", score: <x>, when: Above("x", 50), keep: Above("x", 9), then: Scope(nodes: [(id: "b", score: <x>, when: Below("x", 20), ACT)]))]"#,
    ] {
        assert_finds("t.brain.ron", scope, "");
    }
}

#[test]
fn stray_keys_and_unused_inputs_are_found_at_their_lines() {
    let text = "(inputs: {\n\"x\": (range: (0, 100)),\n\"spare\": ()}, nodes: [(id: \"a\", then: Action(\"a\"), score: Curve(input: \"x\", shape: Keys([\n(x: 0, y: 30),\n(x: 30, y: 0)])))])";
    let found = lint(&Brain::from_text("t.brain.ron", text).unwrap());
    let places: Vec<_> = found.iter().map(|finding| (finding.line(), finding.node())).collect();
    assert_eq!(places, [(Some(5), Some("a")), (Some(3), None)]);
    assert!(found.to_string().contains("for 30 of 0 to 100, write 0.3"));
    assert!(!found.has_errors());
}

#[test]
fn an_unreachable_branch_is_found_and_a_reachable_one_is_not() {
    for (root, words) in [
        (
            r#"Sequence([Loop(GO), Named("late", GO)])"#,
            r#"the branch "late" in the tree of "t" is unreachable: the one before it never succeeds"#,
        ),
        (r#"Selector([ForceSuccess(GO), GO])"#, "never fails"),
        (r#"ReactiveSelector([Wait(1), GO])"#, "never fails"),
        (r#"Sequence([Above("x", 5), Below("x", 3), GO])"#, "never succeeds"),
        (
            r#"Guard(when: Above("x", 5), child: Guard(when: Below("x", 3), child: GO))"#,
            "can never hold here",
        ),
        (
            r#"If(condition: Any([Above("x", 3), Below("x", 5)]), then: GO, otherwise: GO)"#,
            "its condition never fails",
        ),
        (r#"Repeat(times: 0, child: GO)"#, "0 times"),
        (r#"Utility(threshold: 1, options: [(id: "o", score: <x>, then: GO)])"#, "never clears"),
        (r#"Sequence([Above("x", 5), GO, Below("x", 3), GO])"#, ""),
        (r#"Sequence([Above("x", 5), Sequence([GO, Below("x", 3), GO])])"#, ""),
        (r#"MemorySequence([Above("x", 5), Below("x", 3), GO])"#, ""),
        (
            r#"Guard(when: Above("x", 5), keep: Above("x", 1), child: Loop(Guard(when: Below("x", 3), child: GO)))"#,
            "",
        ),
        (r#"Selector([Loop(GO), Timeout(seconds: 1, child: Wait(2)), GO])"#, ""),
    ] {
        assert_finds("t.tree.ron", &format!("root: {}", root.replace("GO", r#"Action("go")"#)), words);
    }
}

#[test]
fn no_score_leaves_its_bounds() {
    let mut generator = Generator::new(3);
    for _ in 0..600 {
        let text =
            brain_text(&format!(r#"nodes: [(id: "n", score: {}, then: Action("a"))]"#, generator.score(2)));
        let brain = Brain::from_text("t", &text).unwrap();
        let boxes = [(); 9].map(|()| Bounds::around([generator.number(), generator.rng.f32() * 1.2 - 0.1]));
        let bounds = brain.nodes()[0].score.bounds(&boxes);
        for _ in 0..100 {
            let point = boxes.map(|side| {
                (side.low + (side.high - side.low) * (generator.rng.f32() * 1.2 - 0.1))
                    .clamp(side.low, side.high)
            });
            let value = brain.nodes()[0].score.value(&|input| point[input]);
            let is_allowed_nan = value.is_nan() && brain.nodes()[0].score.may_lose_range(&boxes);
            assert!(is_allowed_nan || (bounds.low..=bounds.high).contains(&value), "{text}");
        }
    }
}

#[test]
fn a_planted_dead_node_is_found_in_any_brain() {
    let mut generator = Generator::new(5);
    for round in 0..200 {
        // A rival whose range can be empty does not always beat anything.
        generator.has_fixed_ranges = round % 4 == 3;
        let score = generator.score(1);
        generator.has_fixed_ranges = false;
        let condition = generator.condition(1);
        let planted = match round % 4 {
            0 => format!(r#"(id: "dead", score: {score}, when: All([{condition}, Not({condition})]), ACT)"#),
            1 => format!(r#"(id: "dead", score: Min([{score}, Constant(0.5)]), modifier: -0.7, ACT)"#),
            2 => format!(r#"(id: "twin", score: {score}, rank: 5, ACT), (id: "dead", score: {score}, ACT)"#),
            _ => format!(
                r#"(id: "boss", score: Sum([{score}, Constant(0.6)]), rank: 2, ACT), (id: "dead", score: {}, ACT)"#,
                generator.score(1)
            ),
        };
        let scope = generator.scope(1);
        let text = brain_text(&format!("{}{planted}]", scope.strip_suffix(']').unwrap()))
            .replace("ACT", r#"then: Action("a")"#);
        let found = lint(&Brain::from_text("t", &text).unwrap());
        let mut about_it = found.iter().filter(|finding| finding.node() == Some("dead"));
        assert!(about_it.any(|finding| finding.message().contains("can never win")), "{text}");
    }
}

#[test]
fn no_node_that_can_never_win_ever_wins() {
    const BOTS: usize = 64;
    let mut generator = Generator::new(9);
    let mut controller = Controller::default();
    let mut dead = 0;
    let mut alive = 0;
    for round in 0..400 {
        let brain = generator.brain(2);
        // A finding that allows for a failure is put to the test only in runs without any.
        let actions_fail = round % 2 == 0;
        let found = lint(&brain);
        let claim = if actions_fail { "can never win:" } else { "can never win" };
        let claims = found.iter().filter(|finding| finding.message().contains(claim));
        let claimed: HashSet<&str> = claims.filter_map(|finding| finding.node()).collect();
        let mut states: Vec<RunState> = (0..BOTS as u64).map(RunState::new).collect();
        let mut inputs = Inputs::new(&brain, BOTS);
        let mut winners = HashSet::new();
        for now in (0..20).map(|tick| Duration::from_millis(250 * tick)) {
            generator.fill(&mut inputs, BOTS);
            // Lint's proofs are only for inputs that are numbers.
            for input in 0..brain.inputs().len() {
                for value in inputs.values_mut(input).iter_mut().filter(|value| value.is_nan()) {
                    *value = -7.0;
                }
            }
            let mut decisions = controller.decide(&inputs, &mut states, now).to_vec();
            decisions.extend(brain.layers().flat_map(|layer| controller.decisions_in(layer)));
            for winner in decisions.iter().filter_map(|decision| decision.node(&brain)) {
                winners.extend(brain.lineage(winner).map(|node| node.path()));
            }
            for state in states.iter_mut().filter(|_| generator.rng.u8(..5) == 0) {
                state.finish(&brain, if actions_fail { Outcome::Failure } else { Outcome::Success }, now);
            }
        }
        assert!(claimed.is_disjoint(&winners), "{found}\n{}", brain.files()[0].text());
        dead += claimed.len();
        alive += winners.len();
    }
    assert!(dead > 200, "{dead} {alive}");
    assert!(alive > 1000, "{dead} {alive}");
}

#[test]
fn a_set_that_is_nearly_the_name_of_unused_places_is_reported() {
    let body = r#"places: {"spots": Grid(radius: 4)}, nodes: [(id: "a", for_each: "SET", score: <x>, ACT)]"#;
    assert_finds("a.brain.ron", &body.replace("SET", "spot"), "\"spots\" is unused");
    assert_finds("a.brain.ron", &body.replace("SET", "spots"), "");
    assert_finds("a.brain.ron", &body.replace("SET", "enemies"), "");
}

#[test]
fn a_clock_whose_range_keeps_its_node_from_ever_starting_is_named() {
    let text = r#"(inputs: {"rest": (since: "a")}, nodes: [
        (id: "a", score: Curve(input: "rest", range: (0, 60), shape: Linear()), then: Action("act")),
        (id: "b", score: Constant(0.3), then: Action("act"))])"#;
    let found = lint(&Brain::from_text("a.brain.ron", text).unwrap()).to_string();
    assert!(found.contains("until rest leaves its range of 0 to 1"), "{found}");
    assert!(found.contains("widen it"), "{found}");
}
