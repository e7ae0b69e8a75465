//! A `Utility` whose option chooses among candidates.

use std::time::Duration;

use crate::{
    brain::Brain,
    tree::{ActionCall, Leaves, Status, TreeState},
};

const TREE: &str = r#"(inputs: {"worth": (of: "food")}, root: Utility(momentum: 0.1, options: [
    (id: "eat", for_each: "food", score: Curve(input: "worth", shape: Linear()), retry: 2, then: Action("eat")),
    (id: "rest", score: Constant(0.1), then: Action("rest")),
]))"#;

/// A candidate's key is its index. Eating the one with the key `poisoned` fails.
#[derive(Default)]
struct Larder {
    worths: Vec<f32>,
    poisoned: Option<u64>,
    entered: Option<u64>,
    log: Vec<String>,
}

impl Leaves for Larder {
    fn tick(&mut self, leaf: &ActionCall, starts: bool) -> Status {
        if starts {
            self.log.push(format!("{} {:?}", leaf.name(), self.entered));
        }
        if self.entered.is_some() && self.entered == self.poisoned { Status::Failed } else { Status::Running }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        self.log.push(format!("stop {}", leaf.name()));
    }

    fn candidates(&mut self, _set: usize) -> Vec<u64> {
        (0..self.worths.len() as u64).collect()
    }

    fn candidate_input(&mut self, _input: usize, key: u64) -> f32 {
        self.worths[key as usize]
    }

    fn enter_target(&mut self, _set: usize, key: u64) {
        self.entered = Some(key);
    }

    fn leave_target(&mut self) {
        self.entered = None;
    }
}

#[test]
fn an_option_runs_on_its_best_candidate_with_momentum_and_a_retry_for_each() {
    let brain = Brain::from_text("a.tree.ron", TREE).unwrap();
    let tree = brain.nodes()[0].tree().unwrap();
    let mut state = TreeState::default();
    let mut tick = |second: u64, worths: &[f32], poisoned: Option<u64>| {
        let mut larder = Larder { worths: worths.to_vec(), poisoned, ..Larder::default() };
        tree.tick(&mut state, &[], Duration::from_secs(second), &mut larder);
        larder.log.join(", ")
    };
    assert_eq!(tick(0, &[0.3, 0.5], None), "eat Some(1)");
    assert_eq!(tick(1, &[0.55, 0.5], None), "");
    assert_eq!(tick(2, &[0.9, 0.5], None), "stop eat, eat Some(0)");
    assert_eq!(tick(3, &[0.9, 0.5], Some(0)), "eat Some(1)");
    assert_eq!(tick(4, &[0.9, 0.5], None), "");
    assert_eq!(tick(5, &[0.9, 0.5], None), "stop eat, eat Some(0)");
    assert_eq!(tick(6, &[], None), "rest None, stop eat");
}
