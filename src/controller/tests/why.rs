//! Explanations in words, and the search for a change that would make a node win.

use std::time::Duration;

use super::generator::Generator;
use crate::{brain::Brain, controller::*};

fn inspect(brain: &Brain, values: &[(&str, f32)]) -> Inspection {
    let mut inputs = Inputs::new(brain, 1);
    for (name, value) in values {
        inputs.column_mut(name).unwrap()[0] = *value;
    }
    Inspection::new(&inputs, 0, &RunState::new(0), Duration::ZERO)
}

const GUARD: &str = r#"(inputs: {"health": (range: (0, 100)), "distance": (range: (0, 20), unit: "m"), "ammo": ()}, nodes: [
    (id: "patrol", score: Constant(0.3), then: Action("a")),
    (id: "flee", modifier: -0.1, then: Action("a"), score: Sum([
        Curve(input: "distance", shape: Linear(from: 1, to: 0), weight: 0.5),
        Curve(input: "health", shape: Step(at: 0.1, from: 1, to: 0)),
    ])),
    (id: "shoot", when: Above("ammo", 5), score: Constant(0.9), then: Action("a")),
    (id: "sulk", active: false, score: Constant(1), then: Action("a")),
])"#;

#[test]
fn a_decision_is_put_in_words_and_arithmetic() {
    let brain = Brain::from_text("guard", GUARD).unwrap();
    let node = |path| brain.node(path).unwrap();
    let calm = inspect(&brain, &[("health", 90.0), ("distance", 10.0), ("ammo", 0.0)]);
    assert_eq!(calm.why(), "patrol wins. It scores 0.30 to flee's 0.15.");
    assert_eq!(calm.why_not(node("flee")), "patrol is higher; it would win if distance fell to 3.9 m");
    assert_eq!(calm.why_not(node("shoot")), "only when ammo is above 5; it would win if ammo rose to 5.01");
    assert_eq!(calm.why_not(node("sulk")), "switched off; no single input could make it win");

    let hurt = inspect(&brain, &[("health", 12.0), ("distance", 10.0), ("ammo", 0.0)]);
    assert_eq!(hurt.would_win(node("flee")).unwrap().to_string(), "health fell to 9");

    let near = inspect(&brain, &[("health", 90.0), ("distance", 2.0), ("ammo", 0.0)]);
    assert_eq!(
        near.why(),
        "flee wins, as distance is 2 m and health is 90. It scores 0.35 to patrol's 0.30."
    );
    let lines = [
        "the sum of these › 0.45",
        "  distance 2 m › linear ×0.5 › 0.45",
        "  health 90 › step › 0.00",
        "-0.10 from modifiers › 0.35",
    ];
    assert_eq!(near.arithmetic(node("flee")), lines);
}

#[test]
fn each_would_win_is_true_and_the_smallest_and_one_is_offered_whenever_a_sweep_finds_a_win() {
    let mut generator = Generator::new(11);
    let mut offered = 0;
    let mut refused = 0;
    for _ in 0..160 {
        let inspection = random_inspection(&mut generator);
        let brain = inspection.brain();
        let inputs = inspection.inputs();
        let nearest = nearest_wins_by_sweeping(&inspection);

        for node in brain.nodes().iter().filter(|node| !inspection.explanation().is_on_path(node)) {
            let Some(change) = inspection.would_win(node) else {
                assert!(nearest[node.index].is_infinite(), "{}\n{}", node.path(), brain.files()[0].text());
                refused += 1;
                continue;
            };
            let input = inputs.position(change.input()).unwrap();
            let candidate_in = |row: usize| brain.inputs()[input].set.map(|set| inputs.key(set, row));
            let row =
                inputs.rows_of_input(0, input).find(|row| candidate_in(*row) == change.candidate()).unwrap();
            assert!(decide_with(&inspection, input, row, change.value()).is_on_path(node));
            assert!(
                size_of_change(&inspection, input, row, change.value()) <= nearest[node.index] + 0.011,
                "{change}"
            );
            offered += 1;
        }
    }
    assert!(offered > 100, "only {offered} changes were offered");
    assert!(refused > 100, "only {refused} nodes had no change");
}

/// A decision by a random brain, for a bot that has a personality and has made a few decisions before.
fn random_inspection(generator: &mut Generator) -> Inspection {
    let brain = generator.brain(1);
    let mut inputs = Inputs::new(&brain, 1);
    let mut state = RunState::new(generator.rng.u64(..));
    let favoured = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
    state.personality_mut().set_modifier(favoured.path(), generator.number() - 0.5);

    if generator.rng.u8(..6) == 0 {
        state.order(brain.nodes()[generator.rng.usize(..brain.nodes().len())].path(), None);
    }

    let mut now = Duration::ZERO;
    for _ in 0..generator.rng.u8(..4) {
        generator.fill(&mut inputs, 1);
        explain(&inputs, 0, &state, now).apply(&mut state);
        if generator.rng.u8(..4) == 0 {
            state.finish(&brain, Outcome::Failure, now);
        }
        now += Duration::from_millis(200);
    }
    generator.fill(&mut inputs, 1);
    Inspection::new(&inputs, 0, &state, now)
}

/// For each node, the size of the smallest change that makes it win, or infinity if a sweep finds none.
fn nearest_wins_by_sweeping(inspection: &Inspection) -> Vec<f32> {
    // These steps are not those of the search that is being tested.
    const STEPS: u8 = 168;
    let brain = inspection.brain();
    let inputs = inspection.inputs();
    let mut nearest = vec![f32::INFINITY; brain.nodes().len()];
    for input in 0..brain.inputs().len() {
        for row in inputs.rows_of_input(0, input) {
            for step in 0..=STEPS {
                let value = inspection.range_of(input).at(f32::from(step) / f32::from(STEPS));
                let explanation = decide_with(inspection, input, row, value);
                for node in explanation.winners().flat_map(|winner| brain.lineage(winner)) {
                    nearest[node.index] =
                        nearest[node.index].min(size_of_change(inspection, input, row, value));
                }
            }
        }
    }
    nearest
}

fn decide_with(inspection: &Inspection, input: usize, row: usize, value: f32) -> Explanation {
    let mut changed = inspection.inputs().clone();
    changed.values_mut(input)[row] = value;
    explain(&changed, 0, &inspection.state, inspection.now)
}

/// How far `value` is from the present one, as a share of the input's range. It is finite even from NaN or
/// infinity.
fn size_of_change(inspection: &Inspection, input: usize, row: usize, value: f32) -> f32 {
    ((value - inspection.inputs().values(input)[row]).abs() / inspection.range_of(input).width()).min(9.0)
}

#[test]
fn a_candidate_that_the_condition_rules_out_is_not_allowed() {
    let text = r#"(inputs: {"worth": (of: "food")}, nodes: [
        (id: "eat", for_each: "food", when: Below("worth", 0.5), score: Constant(1), then: Action("eat"))])"#;
    let brain = crate::brain::Brain::from_text("eat.brain.ron", text).unwrap();
    let mut inputs = Inputs::new(&brain, 1);
    inputs.offer(0, "food", 1);
    inputs.offer(0, "food", 2);
    inputs.column_mut("worth").unwrap().copy_from_slice(&[0.9, 0.1]);
    let inspection = Inspection::of(inputs, RunState::new(0), Duration::ZERO);
    assert_eq!(inspection.allowed_candidates(&brain.nodes()[0]), [false, true]);
}
