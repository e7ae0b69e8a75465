//! Many requests for paths, served within a budget.

mod saved;

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
};

use serde::{Deserialize, Serialize};

pub(crate) use self::saved::SavedQueue;
use super::{Cell, Grid, Path, Pathfinder, Progress};

/// The steps that each request gets in the short lane. It is enough to cross a few rooms.
const SHORT_SEARCH_STEPS: usize = 1024;
/// The steps that a lane takes before the other has its turn.
const STEPS_PER_TURN: usize = 256;
const SHORT_LANE: usize = 0;
const LONG_LANE: usize = 1;

/// Requests for paths, each under a key of your choice.
///
/// Every request first gets a short try. One that needs more goes on to a second lane, and the two lanes share the
/// budget evenly. Each is served in order of arrival. So no request starves, and a near one never waits for all the far ones.
///
/// ```
/// use ganas::nav::{Grid, PathQueue};
///
/// let grid = Grid::from_fn(9, 9, |x, y| x != 4 || y == 0);
/// let mut queue = PathQueue::default();
/// queue.request("scout", [0, 8], [8, 8]);
/// let mut budget = 1000; // for this tick
/// while let Some((who, path)) = queue.next_answer(&grid, &mut budget) {
///     assert_eq!(who, "scout");
///     assert!(path.is_some());
/// }
/// assert!(queue.is_empty());
/// ```
#[derive(Debug)]
pub struct PathQueue<K> {
    requests: HashMap<K, Request>,
    lanes: [Lane<K>; 2],
    last_request_id: u64,
    /// The lane whose turn it is.
    active_lane: usize,
    steps_this_turn: usize,
}

#[derive(Debug)]
struct Request {
    start: Cell,
    goal: Cell,
    /// Tells this request from a cancelled one with the same key, which may still be waiting in a lane.
    id: u64,
}

#[derive(Debug)]
struct WaitingRequest<K> {
    key: K,
    id: u64,
}

#[derive(Debug)]
struct Lane<K> {
    waiting: VecDeque<WaitingRequest<K>>,
    pathfinder: Pathfinder,
    /// The steps spent on the first waiting request, if its search has begun.
    steps_spent: Option<usize>,
    /// The start and the goal with which that search began. The request's may have moved since.
    search_ends: [Cell; 2],
    grid_changes: GridChanges,
}

/// How the grid has changed during a lane's search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum GridChanges {
    None,
    /// The grid changed, and the search began again.
    Restarted,
    /// The grid changed again and the search went on, so its result must be checked.
    SinceRestart,
}

impl<K> Default for PathQueue<K> {
    fn default() -> Self {
        Self {
            requests: HashMap::new(),
            lanes: [Lane::new(), Lane::new()],
            last_request_id: 0,
            active_lane: SHORT_LANE,
            steps_this_turn: 0,
        }
    }
}

impl<K: Clone + Eq + Hash> PathQueue<K> {
    /// Asks for a path. Asking again under a key that is waiting keeps its place, and moves the ends of a search that has not begun.
    pub fn request(&mut self, key: K, start: Cell, goal: Cell) {
        if let Some(request) = self.requests.get_mut(&key) {
            request.start = start;
            request.goal = goal;
            return;
        }
        self.last_request_id += 1;
        let id = self.last_request_id;
        self.requests.insert(key.clone(), Request { start, goal, id });
        self.lanes[SHORT_LANE].waiting.push_back(WaitingRequest { key, id });
    }

    /// Drops a request. No more steps are spent on it.
    pub fn cancel(&mut self, key: &K) {
        self.requests.remove(key);
    }

    /// Restarts the searches that are under way. Call it when the grid has changed.
    ///
    /// So that a grid which changes in every tick starves nobody, a search that has begun again once goes on. Its path
    /// is then checked against the grid, and may not be the shortest.
    pub fn restart_searches(&mut self) {
        for lane in self.lanes.iter_mut().filter(|lane| lane.steps_spent.is_some()) {
            match lane.grid_changes {
                GridChanges::None => lane.restart(),
                GridChanges::Restarted | GridChanges::SinceRestart => {
                    lane.grid_changes = GridChanges::SinceRestart
                }
            }
        }
    }

    /// How many requests have yet to be answered.
    pub fn len(&self) -> usize {
        self.requests.len()
    }

    /// Whether all have been answered or cancelled.
    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// Searches until a request is answered, with its path if there is one, or until nobody waits or `budget` is spent.
    /// Steps are counted as [`Pathfinder::resume`] counts them.
    pub fn next_answer(&mut self, grid: &Grid, budget: &mut usize) -> Option<(K, Option<Path>)> {
        while *budget > 0 && !self.requests.is_empty() {
            let lane = &mut self.lanes[self.active_lane];
            let Some(first) = lane.waiting.front().filter(|_| self.steps_this_turn < STEPS_PER_TURN) else {
                self.active_lane = if self.active_lane == SHORT_LANE { LONG_LANE } else { SHORT_LANE };
                self.steps_this_turn = 0;
                continue;
            };
            let Some(request) = self.requests.get(&first.key).filter(|request| request.id == first.id) else {
                // The request has been cancelled.
                lane.take_first();
                continue;
            };

            let allowance = (*budget).min(STEPS_PER_TURN - self.steps_this_turn);
            let (progress, steps) = lane.search(grid, request, allowance);
            *budget -= steps;
            self.steps_this_turn += steps;
            if lane.is_outdated(&progress, grid) {
                lane.restart();
                continue;
            }

            let path = match progress {
                Progress::Found(path) => Some(path),
                Progress::NoPath => None,
                Progress::Searching => {
                    if self.active_lane == SHORT_LANE && lane.steps_spent >= Some(SHORT_SEARCH_STEPS) {
                        let long_request = lane.take_first();
                        self.lanes[LONG_LANE].waiting.extend(long_request);
                    }
                    continue;
                }
            };
            let key = lane.take_first()?.key;
            self.requests.remove(&key);
            return Some((key, path));
        }
        if self.requests.is_empty() {
            self.reset();
        }
        None
    }

    /// Forgets cancelled requests and whose turn it was, so that later answers do not depend on earlier requests.
    fn reset(&mut self) {
        for lane in &mut self.lanes {
            lane.take_first();
            lane.waiting.clear();
        }
        self.active_lane = SHORT_LANE;
        self.steps_this_turn = 0;
    }
}

impl<K> Lane<K> {
    fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            pathfinder: Pathfinder::default(),
            steps_spent: None,
            search_ends: Default::default(),
            grid_changes: GridChanges::None,
        }
    }

    /// Begins or continues the search for the first request. Gives its progress, and the steps that this call took.
    fn search(&mut self, grid: &Grid, request: &Request, allowance: usize) -> (Progress, usize) {
        if self.steps_spent.is_none() {
            self.search_ends = [request.start, request.goal];
            self.pathfinder.start(grid, request.start, request.goal);
        }
        let mut left = allowance;
        let progress = self.pathfinder.resume(grid, &mut left);
        // An answer is never free, or a tick could give any number of them.
        let steps = (allowance - left).max(1);
        *self.steps_spent.get_or_insert(0) += steps;
        (progress, steps)
    }

    /// Whether a change to the grid may have made a search's result wrong.
    fn is_outdated(&self, progress: &Progress, grid: &Grid) -> bool {
        if self.grid_changes != GridChanges::SinceRestart {
            return false;
        }
        match progress {
            Progress::Found(path) => !path.is_open(grid),
            Progress::NoPath => true,
            Progress::Searching => false,
        }
    }

    fn restart(&mut self) {
        self.steps_spent = None;
        self.grid_changes = GridChanges::Restarted;
    }

    /// Removes the first request, and forgets its search.
    fn take_first(&mut self) -> Option<WaitingRequest<K>> {
        self.steps_spent = None;
        self.grid_changes = GridChanges::None;
        self.waiting.pop_front()
    }
}
