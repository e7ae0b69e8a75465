//! Keeping each walker's route true to its destination and to the walls.

use bevy::prelude::*;

use super::{
    GridTerrain,
    walk::{GridWalker, on_one_spot},
};
use crate::{
    nav::{Grid, PathQueue},
    plugin::{bot::Bot, kit::mover::Mover},
};

/// A goal that has moved by this share of its distance is another goal, and the search for the old one is cancelled.
const ANOTHER_GOAL: f32 = 0.25;

/// The [`GridWalker`]s that wait for a path, in a [`PathQueue`].
///
/// Its budget is in steps of search and not in time, so that a run is the same on every machine.
#[derive(Resource, Debug)]
pub struct PathRequests {
    queue: PathQueue<Entity>,
    budget: usize,
    last_steps: usize,
}

impl PathRequests {
    /// The most steps of search in a tick. The default is 20,000.
    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Changes the budget. A longer search goes on in later ticks, while its walker waits.
    pub fn set_budget(&mut self, steps: usize) {
        self.budget = steps;
    }

    /// The steps that the last tick took.
    pub fn last_steps(&self) -> usize {
        self.last_steps
    }

    /// How many walkers are waiting.
    pub fn waiting(&self) -> usize {
        self.queue.len()
    }
}

impl Default for PathRequests {
    fn default() -> Self {
        Self { queue: PathQueue::default(), budget: 20_000, last_steps: 0 }
    }
}

pub(super) fn cancel(gone: On<Discard, GridWalker>, mut requests: ResMut<PathRequests>) {
    requests.queue.cancel(&gone.entity);
}

pub(super) fn plan(
    terrain: Res<GridTerrain>,
    mut requests: ResMut<PathRequests>,
    mut walkers: Query<(Entity, &Transform, &mut Mover, &mut GridWalker)>,
    (mut asking, bots): (Local<Vec<(Entity, Vec2, Vec2)>>, Query<&Bot>),
) {
    let grid = terrain.grid();
    let PathRequests { queue, budget, last_steps } = &mut *requests;
    if terrain.is_changed() {
        queue.restart_searches();
    }
    for (entity, transform, mover, mut walker) in &mut walkers {
        let here = terrain.flat(transform.translation);
        let goal = mover.destination().map(|destination| terrain.flat(destination));
        let needs_a_path = walker.mend_route(grid, here, goal, terrain.is_changed());
        let goal = goal.filter(|_| needs_a_path);
        let is_stale = |asked: &mut Vec2| {
            goal.is_none_or(|goal| goal.distance(*asked) > ANOTHER_GOAL * goal.distance(here))
        };
        if walker.asked_for.take_if(is_stale).is_some() {
            queue.cancel(&entity);
        }
        if let Some(goal) = goal {
            asking.push((entity, here, *walker.asked_for.get_or_insert(goal)));
        }
    }
    // By position, since the order of entities is not the same in every run.
    let place = |here: Vec2| here.to_array().map(f32::to_bits);
    asking.sort_unstable_by(|a, b| place(a.1).cmp(&place(b.1)).then_with(|| on_one_spot(a.0, b.0, &bots)));
    for (entity, here, goal) in asking.drain(..) {
        queue.request(entity, Grid::cell_at(here.into()), Grid::cell_at(goal.into()));
    }

    let mut left = *budget;
    while let Some((entity, path)) = queue.next_answer(grid, &mut left) {
        let Ok((_, transform, mut mover, mut walker)) = walkers.get_mut(entity) else { continue };
        let Some(goal) = walker.asked_for.take() else { continue };
        if let Some(path) = path {
            let corners =
                grid.smooth(&path, terrain.flat(transform.translation).into(), goal.into(), walker.radius());
            walker.route = corners.into_iter().rev().map(Vec2::from).collect();
        } else if mover.destination().map(|destination| terrain.flat(destination)) == Some(goal) {
            mover.give_up();
        }
    }
    *last_steps = *budget - left;
}

impl GridWalker {
    /// Does what can be done without a search, and says whether one is needed.
    fn mend_route(&mut self, grid: &Grid, here: Vec2, goal: Option<Vec2>, walls_changed: bool) -> bool {
        let Some(goal) = goal else {
            self.route.clear();
            return false;
        };
        let is_open = |from: Vec2, to: Vec2| grid.first_wall(from.into(), to.into()).is_none();
        let pushed_off = self.route.last().is_some_and(|next| !is_open(here, *next));
        if pushed_off || (walls_changed && self.route.windows(2).any(|leg| !is_open(leg[1], leg[0]))) {
            self.route.clear();
        }
        let last_corner = self.route.get(1).copied().unwrap_or(here);
        let radius = self.radius();
        let is_clear = |from: Vec2| grid.is_clear(from.into(), goal.into(), radius);
        match self.route.first_mut() {
            Some(end) if *end == goal => false,
            // A target that creeps along only bends the last stretch.
            Some(end) if end.distance(goal) < 1.0 && is_clear(last_corner) => {
                *end = goal;
                false
            }
            _ if is_clear(here) => {
                self.route.clear();
                self.route.push(goal);
                false
            }
            Some(end) if end.distance(goal) < 2.0 => true,
            _ => {
                self.route.clear();
                true
            }
        }
    }
}
