//! A [`PathQueue`] as plain data. A search that is under way is saved as its ends and its count of steps, and
//! is restored by taking those steps again.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::{GridChanges, LONG_LANE, Lane, PathQueue, Request, WaitingRequest};
use crate::nav::{Cell, Grid};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedQueue {
    lanes: [SavedLane; 2],
    active_lane: usize,
    steps_this_turn: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedLane {
    waiting: Vec<SavedRequest>,
    steps_spent: Option<usize>,
    search_ends: [Cell; 2],
    grid_changes: GridChanges,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedRequest {
    key: u64,
    start: Cell,
    goal: Cell,
}

impl<K: Clone + Eq + Hash> PathQueue<K> {
    /// `number` turns a key into the number that is saved for it.
    pub(crate) fn save(&self, number: impl Fn(&K) -> u64) -> SavedQueue {
        let unless_cancelled = |waiting: &WaitingRequest<K>| {
            let request = self.requests.get(&waiting.key).filter(|request| request.id == waiting.id)?;
            Some(SavedRequest { key: number(&waiting.key), start: request.start, goal: request.goal })
        };
        let save_lane = |lane: &Lane<K>| {
            let first_is_wanted = lane.waiting.front().and_then(unless_cancelled).is_some();
            let steps_spent = lane.steps_spent.filter(|_| first_is_wanted);
            SavedLane {
                waiting: lane.waiting.iter().filter_map(unless_cancelled).collect(),
                steps_spent,
                search_ends: if steps_spent.is_some() { lane.search_ends } else { Default::default() },
                grid_changes: if first_is_wanted { lane.grid_changes } else { GridChanges::None },
            }
        };
        SavedQueue {
            lanes: self.lanes.each_ref().map(save_lane),
            active_lane: self.active_lane,
            steps_this_turn: self.steps_this_turn,
        }
    }

    /// Replaces all requests with the saved ones for which `key` finds a key.
    pub(crate) fn restore(&mut self, saved: &SavedQueue, grid: &Grid, key: impl Fn(u64) -> Option<K>) {
        self.requests.clear();
        self.reset();
        self.active_lane = saved.active_lane.min(LONG_LANE);
        self.steps_this_turn = saved.steps_this_turn;
        for (lane, saved) in self.lanes.iter_mut().zip(&saved.lanes) {
            for &SavedRequest { key: number, start, goal } in &saved.waiting {
                let Some(key) = key(number) else { continue };
                self.last_request_id += 1;
                let id = self.last_request_id;
                self.requests.insert(key.clone(), Request { start, goal, id });
                lane.waiting.push_back(WaitingRequest { key, id });
            }

            if saved.waiting.first().and_then(|first| key(first.key)).is_none() {
                continue;
            }
            lane.grid_changes = saved.grid_changes;
            if let Some(steps) = saved.steps_spent {
                let [start, goal] = saved.search_ends;
                lane.search(grid, &Request { start, goal, id: 0 }, steps);
            }
        }
    }
}
