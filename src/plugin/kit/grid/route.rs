//! Planning each walker's route, and repairing it as its destination and the walls change.

use bevy::prelude::*;

use super::{GridTerrain, walk::GridWalker};
use crate::{
    nav::{Grid, PathQueue, SavedQueue},
    plugin::{
        bot::Bot,
        entity_map::EntityMap,
        kit::{mover::Mover, steering::break_tie_by_seed},
        snapshot::{SavedBots, SnapshotPart},
        target::WorldPositions,
    },
};

/// A goal that has moved by this share of its distance is another goal, and the search for the old one is
/// cancelled.
const NEW_GOAL_SHARE: f32 = 0.25;
/// If the goal has moved less than this many metres, the end of the route is moved with it.
const SMALL_GOAL_MOVE: f32 = 1.0;
/// If the goal has moved less than this many metres, the old route is followed until a new one is found.
const MODERATE_GOAL_MOVE: f32 = 2.0;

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

/// Saves and restores the searches that walkers wait for.
pub(super) struct PathRequestSnapshot;

impl SnapshotPart for PathRequestSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        saved.set_record(
            "PathRequests",
            world.resource::<PathRequests>().queue.save(|walker| walker.to_bits()),
        );
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let Some(queue) = saved.record::<SavedQueue>("PathRequests") else { return };
        world.resource_scope(|world, mut requests: Mut<PathRequests>| {
            let grid = world.resource::<GridTerrain>().grid();
            requests.queue.restore(&queue, grid, |walker| entities.entity(walker));
        });
    }
}

/// A walker's need for a path.
pub(super) struct RouteRequest {
    entity: Entity,
    from: Vec2,
    goal: Vec2,
}

/// Drops the search of a walker that has gone.
pub(super) fn cancel(gone: On<Discard, GridWalker>, mut requests: ResMut<PathRequests>) {
    requests.queue.cancel(&gone.entity);
}

/// Repairs routes where it can, requests paths where it cannot, and searches until the tick's budget is
/// spent.
pub(super) fn plan(
    terrain: Res<GridTerrain>,
    mut requests: ResMut<PathRequests>,
    positions: WorldPositions,
    mut walkers: Query<(Entity, &mut Mover, &mut GridWalker)>,
    bots: Query<&Bot>,
    mut wanted: Local<Vec<RouteRequest>>,
) {
    let grid = terrain.grid();
    let PathRequests { queue, budget, last_steps } = &mut *requests;
    if terrain.is_changed() {
        queue.restart_searches();
    }

    let place_of = |entity: Entity| terrain.to_grid(positions.of(entity).unwrap_or_default());
    for (entity, mover, mut walker) in &mut walkers {
        let here = place_of(entity);
        let goal = mover.destination().map(|destination| terrain.to_grid(destination));
        let needs_a_path = walker.repair_route(grid, here, goal, terrain.is_changed());
        let goal = goal.filter(|_| needs_a_path);
        let is_stale = |asked: &mut Vec2| {
            goal.is_none_or(|goal| goal.distance(*asked) > NEW_GOAL_SHARE * goal.distance(here))
        };
        if walker.requested_goal.take_if(is_stale).is_some() {
            queue.cancel(&entity);
        }
        if let Some(goal) = goal {
            let goal = *walker.requested_goal.get_or_insert(goal);
            wanted.push(RouteRequest { entity, from: here, goal });
        }
    }

    // Requests are queued in order of position, since the order of entities is not the same in every run.
    let place = |request: &RouteRequest| request.from.to_array().map(f32::to_bits);
    wanted.sort_unstable_by(|a, b| {
        place(a).cmp(&place(b)).then_with(|| break_tie_by_seed(a.entity, b.entity, &bots))
    });

    for RouteRequest { entity, from, goal } in wanted.drain(..) {
        queue.request(entity, Grid::cell_at(from.into()), Grid::cell_at(goal.into()));
    }

    let mut steps_left = *budget;
    while let Some((entity, path)) = queue.next_answer(grid, &mut steps_left) {
        let Ok((_, mut mover, mut walker)) = walkers.get_mut(entity) else { continue };
        let Some(goal) = walker.requested_goal.take() else { continue };
        if let Some(path) = path {
            let here = place_of(entity);
            let corners = grid.smooth(&path, here.into(), goal.into(), walker.radius());
            walker.route = corners.into_iter().rev().map(Vec2::from).collect();
        } else if mover.destination().map(|destination| terrain.to_grid(destination)) == Some(goal) {
            mover.give_up();
        }
    }
    *last_steps = *budget - steps_left;
}

impl GridWalker {
    /// Updates the route as far as it can without a search. Returns whether a search is needed.
    fn repair_route(&mut self, grid: &Grid, here: Vec2, goal: Option<Vec2>, walls_changed: bool) -> bool {
        let Some(goal) = goal else {
            self.route.clear();
            return false;
        };
        let is_open = |from: Vec2, to: Vec2| grid.first_wall(from.into(), to.into()).is_none();
        let is_pushed_off = self.route.last().is_some_and(|next| !is_open(here, *next));
        let is_blocked = || self.route.windows(2).any(|leg| !is_open(leg[1], leg[0]));
        if is_pushed_off || (walls_changed && is_blocked()) {
            self.route.clear();
        }

        let last_corner = self.route.get(1).copied().unwrap_or(here);
        let radius = self.radius();
        let is_clear = |from: Vec2| grid.is_clear(from.into(), goal.into(), radius);
        match self.route.first_mut() {
            Some(end) if *end == goal => false,
            // A target that creeps along only bends the last stretch.
            Some(end) if end.distance(goal) < SMALL_GOAL_MOVE && is_clear(last_corner) => {
                *end = goal;
                false
            }
            _ if is_clear(here) => {
                self.route.clear();
                self.route.push(goal);
                false
            }

            Some(end) if end.distance(goal) < MODERATE_GOAL_MOVE => true,
            _ => {
                self.route.clear();
                true
            }
        }
    }
}
