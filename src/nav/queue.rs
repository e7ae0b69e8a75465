//! Many requests for paths, served within a budget.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
};

use super::{Cell, Grid, Path, Pathfinder, Progress};

/// The first try of each request is this long. It is enough to cross a few rooms.
const SHORT_SEARCH: usize = 1024;
/// Each lane takes this many steps at a turn.
const TURN: usize = 256;

/// Requests for paths, each under a key of your choice.
///
/// Every request first gets a short try. One that needs more goes on to a second lane, and the two lanes share the
/// budget evenly. Each is served in order of arrival. So no request starves, and a near one never waits for all the far ones.
///
/// ```
/// use ganas::nav::{Grid, PathQueue};
///
/// let (grid, mut queue) = (Grid::from_fn(9, 9, |x, y| x != 4 || y == 0), PathQueue::default());
/// queue.request("scout", [0, 8], [8, 8]);
/// let mut budget = 1000; // for this tick
/// while let Some((who, path)) = queue.next_answer(&grid, &mut budget) {
///     assert!(who == "scout" && path.is_some());
/// }
/// assert!(queue.is_empty());
/// ```
#[derive(Debug)]
pub struct PathQueue<K> {
    requests: HashMap<K, Request>,
    /// The short, and the long.
    lanes: [Lane<K>; 2],
    tickets: u64,
    /// The lane whose turn it is, and the steps that it has had.
    turn: (usize, usize),
}

#[derive(Debug)]
struct Request {
    ends: [Cell; 2],
    /// Tells it from a cancelled one of the same key, which may still stand in a lane.
    ticket: u64,
}

#[derive(Debug)]
struct Lane<K> {
    waiting: VecDeque<(K, u64)>,
    pathfinder: Pathfinder,
    /// The steps spent on the first who waits, if that search has begun.
    spent: Option<usize>,
    /// How often the grid has changed under that search.
    changes: u8,
}

impl<K> Default for PathQueue<K> {
    fn default() -> Self {
        let lanes = [(); 2].map(|()| Lane {
            waiting: VecDeque::new(),
            pathfinder: Pathfinder::default(),
            spent: None,
            changes: 0,
        });
        Self { requests: HashMap::new(), lanes, tickets: 0, turn: (0, 0) }
    }
}

impl<K: Clone + Eq + Hash> PathQueue<K> {
    /// Asks for a path. Asking again under a key that is waiting keeps its place, and moves the ends of a search that has not begun.
    pub fn request(&mut self, key: K, start: Cell, goal: Cell) {
        if let Some(request) = self.requests.get_mut(&key) {
            return request.ends = [start, goal];
        }
        self.tickets += 1;
        self.requests.insert(key.clone(), Request { ends: [start, goal], ticket: self.tickets });
        self.lanes[0].waiting.push_back((key, self.tickets));
    }

    /// Drops a request. No more steps are spent on it.
    pub fn cancel(&mut self, key: &K) {
        self.requests.remove(key);
    }

    /// Has the searches that are under way begin again. Call it when the grid has changed.
    ///
    /// So that a grid which changes in every tick starves nobody, a search that has begun again once goes on. Its path
    /// is then checked against the grid, and may not be the shortest.
    pub fn restart_searches(&mut self) {
        for lane in self.lanes.iter_mut().filter(|lane| lane.spent.is_some()) {
            lane.spent = lane.spent.filter(|_| lane.changes > 0);
            lane.changes = lane.changes.saturating_add(1).min(2);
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
            let (position, had) = self.turn;
            let lane = &mut self.lanes[position];
            let Some((key, ticket)) = lane.waiting.front().filter(|_| had < TURN) else {
                self.turn = (1 - position, 0);
                continue;
            };
            let Some(request) = self.requests.get(key).filter(|request| request.ticket == *ticket) else {
                lane.take_first();
                continue;
            };
            let spent = lane.spent.get_or_insert_with(|| {
                lane.pathfinder.start(grid, request.ends[0], request.ends[1]);
                0
            });
            let allowance = (*budget).min(TURN - had);
            let mut left = allowance;
            let progress = lane.pathfinder.resume(grid, &mut left);
            // An answer is never free, or a tick could give any number of them.
            let steps = (allowance - left).max(1);
            *budget = *budget - steps;
            *spent = *spent + steps;
            self.turn.1 = had + steps;
            let is_outdated = lane.changes > 1
                && match &progress {
                    Progress::Found(path) => !path.is_open(grid),
                    Progress::NoPath => true,
                    Progress::Searching => false,
                };
            if is_outdated {
                lane.spent = None;
                lane.changes = 1;
                continue;
            }
            let path = match progress {
                Progress::Found(path) => Some(path),
                Progress::NoPath => None,
                Progress::Searching if position == 0 && *spent >= SHORT_SEARCH => {
                    let request = lane.take_first();
                    self.lanes[1].waiting.extend(request);
                    continue;
                }
                Progress::Searching => continue,
            };
            let (key, _) = lane.take_first()?;
            self.requests.remove(&key);
            return Some((key, path));
        }
        if self.requests.is_empty() {
            // So that what comes next does not depend on what came before.
            for lane in &mut self.lanes {
                lane.take_first();
                lane.waiting.clear();
            }
            self.turn = (0, 0);
        }
        None
    }
}

impl<K> Lane<K> {
    fn take_first(&mut self) -> Option<(K, u64)> {
        self.spent = None;
        self.changes = 0;
        self.waiting.pop_front()
    }
}
