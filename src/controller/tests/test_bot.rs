//! A bot that tests drive one decision at a time.

use std::time::Duration;

use crate::{brain::Brain, controller::*};

/// A bot with the inputs `a` and `b`, and `worth` for each of its `food`.
pub struct TestBot {
    pub brain: Brain,
    pub state: RunState,
    pub now: Duration,
    /// The key and the worth of each candidate.
    pub food: Vec<(u64, f32)>,
    pub last_decision: Decision,
    pub controller: Controller,
}

/// A brain from its root scope's fields, in which `ACT` stands for an action and `<a>` for a linear curve on
/// `a`.
pub fn brain(scope: &str) -> Brain {
    let mut scope = scope.replace("ACT", r#"then: Action("act")"#);
    for input in ["a", "b", "worth"] {
        scope = scope.replace(&format!("<{input}>"), &format!(r#"Curve(input: "{input}", shape: Linear())"#));
    }
    let text = format!(r#"(inputs: {{"a": (), "b": (), "worth": (of: "food")}}, {scope})"#);
    Brain::from_text("test", &text).unwrap()
}

impl TestBot {
    pub fn new(scope: &str) -> Self {
        Self {
            brain: brain(scope),
            state: RunState::new(1),
            now: Duration::ZERO,
            food: vec![],
            last_decision: Decision::default(),
            controller: Controller::default(),
        }
    }

    pub fn inputs(&self, a: f32, b: f32) -> Inputs {
        let mut inputs = Inputs::new(&self.brain, 1);
        inputs.column_mut("a").unwrap()[0] = a;
        inputs.column_mut("b").unwrap()[0] = b;
        for (key, worth) in &self.food {
            let row = inputs.offer(0, "food", *key).unwrap();
            inputs.column_mut("worth").unwrap()[row] = *worth;
        }
        inputs
    }

    /// Decides once, and returns the winner's path or "idle".
    pub fn decide(&mut self, a: f32, b: f32) -> &str {
        let inputs = self.inputs(a, b);
        let states = std::slice::from_mut(&mut self.state);
        self.last_decision = self.controller.decide(&inputs, states, self.now)[0];
        self.last_decision.node(&self.brain).map_or("idle", |node| node.path())
    }

    /// Decides once for each `(a, b)`, and returns the winners.
    pub fn decide_each<const N: usize>(&mut self, inputs: [(f32, f32); N]) -> [String; N] {
        inputs.map(|(a, b)| self.decide(a, b).to_owned())
    }

    /// Decides among these candidates, and returns the key of the target.
    pub fn choose_food(&mut self, food: &[(u64, f32)]) -> Option<u64> {
        self.food = food.to_vec();
        self.decide(0.0, 0.0);
        self.last_decision.target()
    }

    pub fn value(&self, path: &str, a: f32, b: f32) -> Option<f32> {
        let explanation = explain(&self.inputs(a, b), 0, &self.state, self.now);
        explanation.value(self.brain.node(path).unwrap())
    }

    /// Sets the clock.
    pub fn at(&mut self, millis: u64) -> &mut Self {
        self.now = Duration::from_millis(millis);
        self
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.state.finish(&self.brain, outcome, self.now);
    }
}
