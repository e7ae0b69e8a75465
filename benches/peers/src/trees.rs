//! A tree of 15 nodes, whose actions take 10 ticks and then mostly succeed.

use std::time::Duration;

use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use ganas::{
    brain::Brain,
    tree::{ActionCall, Leaves, Status, TreeState},
};

use crate::{
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
};

const BOTS: usize = 10_000;
const TICKS: usize = 100;
const TREE: &str = r#"(root: Sequence([
    Selector([Sequence([Action("a"), Action("b")]), Sequence([Action("c"), Action("d")])]),
    Sequence([Selector([Action("e"), Action("f")]), Selector([Action("g"), Action("h")])]),
]))"#;

#[derive(Clone, Copy, PartialEq)]
struct Worker {
    ticks: u32,
    /// A hash of every leaf that it has ticked, which also decides whether they succeed.
    hash: u32,
}

impl Worker {
    /// Returns whether the leaf succeeded, or `None` while it is still running.
    #[inline]
    fn work(&mut self, leaf: usize) -> Option<bool> {
        self.hash = self.hash.wrapping_mul(0x9e37_79b1).wrapping_add(leaf as u32 + 1);
        self.ticks += 1;
        if self.ticks <= 10 {
            return None;
        }
        self.ticks = 0;
        Some(self.hash >> 30 != 0)
    }
}

impl Leaves for Worker {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        match self.work(leaf.position()) {
            None => Status::Running,
            Some(true) => Status::Succeeded,
            Some(false) => Status::Failed,
        }
    }

    fn stop(&mut self, _leaf: &ActionCall) {}
}

pub fn against_bonsai(scorecard: &mut Scorecard) {
    use Behavior::{Action, Select, Sequence};
    let pair = |first: usize| vec![Action(first), Action(first + 1)];
    let behaviour = Sequence(vec![
        Select(vec![Sequence(pair(0)), Sequence(pair(2))]),
        Sequence(vec![Select(pair(4)), Select(pair(6))]),
    ]);
    let workers = (0..BOTS as u32).map(|bot| Worker { ticks: bot.wrapping_mul(0x9e37_79b1) % 10, hash: bot });
    let mut theirs: Vec<BT<usize, Worker>> =
        workers.clone().map(|worker| BT::new(behaviour.clone(), worker)).collect();
    let mut ours: Vec<(TreeState, Worker)> = workers.map(|worker| (TreeState::default(), worker)).collect();
    let brain = Brain::from_text("work.tree.ron", TREE).expect("the tree is valid");
    let tree = brain.nodes()[0].tree().expect("it is a tree");
    assert_eq!(tree.node_count(), 15);

    let event: Event = UpdateArgs { dt: 1.0 / 60.0 }.into();
    let mut leaf = |leaf: ActionArgs<Event, usize>, worker: &mut Worker| match worker.work(*leaf.action) {
        None => bonsai_bt::RUNNING,
        Some(true) => (bonsai_bt::Success, leaf.dt),
        Some(false) => (bonsai_bt::Failure, leaf.dt),
    };
    let mut bonsai = || {
        for bot in &mut theirs {
            if bot.tick(&event, &mut leaf).is_some_and(|(status, _)| status != bonsai_bt::Running) {
                bot.reset_bt();
            }
        }
    };
    let mut ganas = || {
        for (state, worker) in &mut ours {
            _ = tree.tick(state, &[], Duration::ZERO, worker);
        }
    };
    let round = |tick: &mut dyn FnMut()| {
        let total = time(|| {
            for _ in 0..TICKS {
                tick();
            }
        });
        nanoseconds_each(total, BOTS * TICKS)
    };
    let [peer, own] = best_times(
        10,
        "a tick",
        [("bonsai-bt", &mut || round(&mut bonsai)), ("Ganas", &mut || round(&mut ganas))],
    );
    assert!(
        theirs.iter().map(BT::blackboard).eq(ours.iter().map(|(_, worker)| worker)),
        "they ticked different leaves"
    );
    scorecard.at_least("times as fast as bonsai-bt", peer / own, 10.0);
}
