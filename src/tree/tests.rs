//! What trees add to BehaviorTree.CPP's controls, and those scenarios that need no game.

mod import;
mod random;
mod targets;

use std::{io, time::Duration};

use super::*;
use crate::{brain::Brain, file::Diagnostics};

fn load(files: &[(&str, &str)]) -> Result<Brain, Diagnostics> {
    let (root_path, _) = files[0];
    Brain::load_with(root_path, |wanted| {
        let (_, text) = files.iter().find(|(path, _)| *path == wanted).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.as_bytes().to_vec())
    })
}

/// Logs each start as `+name`, and each stop as `-name`.
/// A leaf whose name starts with `s` succeeds, one with `f` fails, and any other runs.
#[derive(Default)]
struct Log(Vec<String>);

impl Leaves for Log {
    fn tick(&mut self, leaf: &ActionCall, starts: bool) -> Status {
        if starts {
            self.0.push(format!("+{}", leaf.name()));
        }
        match &leaf.name()[..1] {
            "s" => Status::Succeeded,
            "f" => Status::Failed,
            _ => Status::Running,
        }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        self.0.push(format!("-{}", leaf.name()));
    }
}

/// A tree with one input, `a`, and one bot's state in it.
struct TestTree {
    tree: Tree,
    state: TreeState,
}

impl TestTree {
    fn new(root: &str) -> Self {
        let text = format!(r#"(inputs: {{"a": ()}}, root: {root})"#);
        let brain = load(&[("t.tree.ron", &text)]).unwrap();
        Self { tree: brain.nodes()[0].tree().unwrap().clone(), state: TreeState::default() }
    }

    /// Gives the tick's starts and stops, and then its status.
    fn tick(&mut self, millis: u64, a: f32) -> String {
        let mut log = Log::default();
        let ticked = self.tree.tick(&mut self.state, &[a], Duration::from_millis(millis), &mut log);
        log.0.push(format!("{:?}", ticked.status()));
        log.0.join(" ")
    }
}

#[test]
fn a_trees_shape_is_the_one_that_saved_games_hold() {
    let tree = TestTree::new(r#"Sequence([Wait(1), Action("run")])"#).tree;
    let text = r#"Discriminant(0)3Discriminant(19)2Discriminant(21)3"run""#;
    assert_eq!(tree.shape, crate::hash::stable_hash(text));
}

#[test]
fn a_wait_and_a_timeout_are_over_at_exactly_their_length() {
    let mut tree = TestTree::new(r#"Sequence([Wait(1), Timeout(seconds: 2, child: Action("run"))])"#);
    let ticks = [500, 1499, 1500, 3499, 3500].map(|at| tree.tick(at, 0.0));
    assert_eq!(ticks, ["Running", "Running", "+run Running", "Running", "-run Failed"]);
}

#[test]
fn a_cooldown_counts_from_an_end_or_a_halt_but_not_from_a_refusal() {
    let mut tree =
        TestTree::new(r#"Cooldown(seconds: 2, child: Sequence([Above("a", 0), Action("shout")]))"#);
    let ticks = [(0, 0.0), (100, 1.0), (2099, 1.0), (2100, 1.0)].map(|(at, a)| tree.tick(at, a));
    assert_eq!(ticks, ["Failed", "+shout Succeeded", "Failed", "+shout Succeeded"]);

    let mut tree =
        TestTree::new(r#"Guard(when: Above("a", 0), child: Cooldown(seconds: 2, child: Action("run")))"#);
    let ticks = [(0, 1.0), (1000, 0.0), (2999, 1.0), (3000, 1.0)].map(|(at, a)| tree.tick(at, a));
    assert_eq!(ticks, ["+run Running", "-run Failed", "Failed", "+run Running"]);
}

#[test]
fn a_guard_keeps_by_its_keep_and_fails_on_a_nan() {
    let mut tree =
        TestTree::new(r#"Guard(when: Above("a", 0.8), keep: Not(Below("a", 0.2)), child: Action("run"))"#);
    let ticks = [0.5, 0.9, 0.5, f32::NAN].map(|a| tree.tick(0, a));
    assert_eq!(ticks, ["Failed", "+run Running", "Running", "-run Failed"]);
}

#[test]
fn a_utility_selector_follows_the_scores_with_momentum_and_rests_what_fails() {
    let mut tree = TestTree::new(
        r#"Utility(momentum: 0.1, options: [
            (id: "broken", score: Constant(2), then: Action("flop")),
            (id: "keen", score: Curve(input: "a", shape: Linear()), then: Action("run")),
            (id: "lazy", score: Constant(0.5), then: Action("loaf")),
        ])"#,
    );
    let ticks = [(0, 0.2), (100, 0.55), (200, 0.7), (1000, 0.7)].map(|(at, a)| tree.tick(at, a));
    assert_eq!(ticks, ["+flop +loaf Running", "Running", "+run -loaf Running", "+flop Running"]);
    let always_fails = r#"Utility(options: [(id: "x", score: Constant(1), retry: 0, then: Action("flop"))])"#;
    assert_eq!(TestTree::new(always_fails).tick(0, 0.0), "+flop Failed");
}

#[test]
fn a_utility_selector_tries_many_failing_options_from_the_best_down() {
    let option =
        |number: usize| format!(r#"(id: "{number}", score: Constant({number}), then: Action("f{number}")),"#);
    let options: String = (1..=40).map(option).collect();
    let starts: String = (1..=40).rev().map(|number| format!("+f{number} ")).collect();
    assert_eq!(TestTree::new(&format!("Utility(options: [{options}])")).tick(0, 0.0), starts + "Failed");
}

#[test]
fn leaving_a_tree_stops_each_running_leaf_once() {
    let mut tree =
        TestTree::new(r#"Parallel([Action("a"), Action("shout"), Sequence([Action("b"), Action("c")])])"#);
    tree.tick(0, 0.0);
    let mut log = Log::default();
    for _ in 0..2 {
        tree.tree.stop(&mut tree.state, Duration::ZERO, &mut log);
    }
    assert_eq!(log.0, ["-a", "-b"]);
}

#[test]
fn trees_that_include_each_other_are_an_error_that_names_the_cycle() {
    let files = [
        ("a.tree.ron", r#"(root: Subtree("b.tree.ron"))"#),
        ("b.tree.ron", r#"(root: Loop(Subtree("a.tree.ron")))"#),
    ];
    assert!(load(&files).unwrap_err().to_string().contains("a.tree.ron → b.tree.ron → a.tree.ron"));
}

#[test]
fn subtrees_that_multiply_are_refused() {
    for (leaf, words) in [("Succeed", "more than 10000 nodes"), ("Oops", "unknown tree node")] {
        let faults = Brain::load_with("0.tree.ron", |path| {
            let level: u32 = path.split('.').next().unwrap().parse().unwrap();
            let child =
                if level == 20 { leaf.to_owned() } else { format!("Subtree(\"{}.tree.ron\")", level + 1) };
            Ok(format!("(root: Sequence([{}]))", format!("{child},").repeat(9)).into())
        });
        assert!(faults.unwrap_err().to_string().contains(words));
    }
}

#[test]
fn each_fault_in_a_tree_is_named() {
    for (root, words) in [
        ("Sequense([Succeed])", "did you mean \"Sequence\"?"),
        ("Selector([])", "list is empty"),
        ("Parallel(children: [Succeed], successes: 2)", "only 1 children"),
        ("Repeat(times: -1, child: Succeed)", "negative"),
        ("Timeout(child: Succeed)", "needs the field `seconds`"),
        ("Above(\"helth\", 1)", "unknown input"),
        ("Action(\"a\", {})", "Action(name: \"wander\", with: {…})"),
        (&format!("{}Succeed{}", "Invert(".repeat(32), ")".repeat(32)), "32 levels"),
    ] {
        let faults = load(&[("t.tree.ron", &format!("(root: {root})"))]).unwrap_err().to_string();
        assert!(faults.contains(words), "{faults}");
        assert!(faults.contains("t.tree.ron:1:"), "{faults}");
    }
}
