//! Why, and why not.

use std::time::Duration;

use super::generator::Generator;
use crate::{brain::Brain, controller::*};

fn inspect(brain: &Brain, values: &[(&str, f32)]) -> Inspection {
    let mut inputs = Inputs::new(brain, 1);
    values.iter().for_each(|(name, value)| inputs.column_mut(name).unwrap()[0] = *value);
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
        let brain = generator.brain(1);
        let mut inputs = Inputs::new(&brain, 1);
        let mut state = RunState::new(generator.rng.u64(..));
        let mut now = Duration::ZERO;
        let favoured = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
        state.personality_mut().set_modifier(favoured.path(), generator.number() - 0.5);
        for _ in 0..generator.rng.u8(..4) {
            generator.fill(&mut inputs, 1);
            explain(&inputs, 0, &state, now).apply(&mut state);
            if generator.rng.u8(..4) == 0 {
                state.finish(&brain, Outcome::Failure, now);
            }
            now += Duration::from_millis(200);
        }
        generator.fill(&mut inputs, 1);
        let decide_with = |input: usize, row: usize, value: f32| {
            let mut changed = inputs.clone();
            changed.values_mut(input)[row] = value;
            explain(&changed, 0, &state, now)
        };
        let share = |input: usize, row: usize, value: f32| {
            let (low, high) = brain.inputs()[input].range();
            ((value - inputs.values(input)[row]).abs() / (high - low)).min(9.0)
        };

        // Its steps are not those of the search.
        let mut nearest = vec![f32::INFINITY; brain.nodes().len()];
        for (input, declared) in brain.inputs().iter().enumerate() {
            for (row, step) in
                inputs.rows_of_input(0, input).flat_map(|row| (0..=168u8).map(move |step| (row, step)))
            {
                let value = declared.range.at(f32::from(step) / 168.0);
                for node in decide_with(input, row, value)
                    .winner()
                    .into_iter()
                    .flat_map(|winner| brain.lineage(winner))
                {
                    nearest[node.index] = nearest[node.index].min(share(input, row, value));
                }
            }
        }

        let inspection = Inspection::new(&inputs, 0, &state, now);
        for node in brain.nodes().iter().filter(|node| !inspection.explanation().is_on_path(node)) {
            let Some(change) = inspection.would_win(node) else {
                assert!(nearest[node.index].is_infinite(), "{}\n{}", node.path(), brain.files()[0].text());
                refused += 1;
                continue;
            };
            let input = inputs.position(change.input()).unwrap();
            let is_it = |row: &usize| {
                brain.inputs()[input].set.map(|set| inputs.key(set, *row)) == change.candidate()
            };
            let row = inputs.rows_of_input(0, input).find(is_it).unwrap();
            assert!(decide_with(input, row, change.value()).is_on_path(node));
            assert!(share(input, row, change.value()) <= nearest[node.index] + 0.011, "{change}");
            offered += 1;
        }
    }
    assert!(offered > 100, "{offered} {refused}");
    assert!(refused > 100, "{offered} {refused}");
}
