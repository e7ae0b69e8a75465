//! Finding dithering, and the momentum that stops it.

use std::time::Duration;

use super::generator::brain_text;
use crate::{brain::Brain, controller::*};

/// The dithering in four seconds of an input that wobbles about the other node's 0.5.
fn dithering(fields: &str, node: &str) -> Vec<Dither> {
    let nodes = format!(
        r#"nodes: [(id: "still", score: Constant(0.5), then: Action("a")), (id: "wobbly", {node}, then: Action("a"))]"#
    );
    let brain = Brain::from_text("t", &brain_text(&format!("{fields}{nodes}"))).unwrap();
    let mut inputs = Inputs::new(&brain, 1);
    let mut state = RunState::new(0);
    let decide = |tick: u8| {
        inputs.column_mut("a").unwrap()[0] = 0.5 + 0.063 * f32::from(tick).sin();
        let decision = Inspection::new(&inputs, 0, &state, Duration::from_millis(100) * tick.into());
        decision.explanation().apply(&mut state);
        decision
    };
    let decisions: Vec<Inspection> = (0..40).map(decide).collect();
    find_dithering(&brain, decisions.iter())
}

#[test]
fn dithering_is_found_with_the_least_momentum_that_stops_it() {
    let node = r#"score: Curve(input: "a", shape: Linear())"#;
    assert_eq!(dithering("", node)[0].momentum(), Some(0.07));
    assert!(dithering("momentum: 0.07,", node).is_empty());
    assert!(!dithering("momentum: 0.06,", node).is_empty());

    let flicker = dithering("", r#"score: Constant(0.9), when: Above("a", 0.5)"#);
    assert!(flicker[0].finding("it").to_string().contains("momentum will not help"));
}
