//! Keeping each walker's route true to its destination and to the walls.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{GridTerrain, GridWalker};
use crate::{
    nav::{Grid, Pathfinder, Progress},
    plugin::Mover,
};

/// A longer search is paused and goes on in the next tick. Counted in steps and not in time, so
/// that a run is the same on every machine.
const SEARCH_STEPS_A_TICK: usize = 20_000;

/// Walkers that wait for a path, served in turn.
#[derive(Resource, Default)]
pub(super) struct Searches {
    waiting: VecDeque<Entity>,
    /// The goal of the search that is under way, for the first who waits.
    under_way: Option<Vec2>,
    pathfinder: Pathfinder,
}

pub(super) fn plan(
    terrain: Res<GridTerrain>,
    mut searches: ResMut<Searches>,
    mut walkers: Query<(Entity, &Transform, &mut Mover, &mut GridWalker)>,
) {
    let grid = terrain.grid();
    if terrain.is_changed() {
        searches.under_way = None;
    }
    let mut asking: Vec<([u32; 2], Entity)> = Vec::new();
    for (entity, transform, mover, mut walker) in &mut walkers {
        let here = terrain.flat(transform.translation);
        let goal = mover.destination().map(|destination| terrain.flat(destination));
        if walker.mend_route(grid, here, goal, terrain.is_changed())
            && !std::mem::replace(&mut walker.is_waiting, true)
        {
            asking.push((here.to_array().map(f32::to_bits), entity));
        }
    }
    // By position, since the order of entities is not the same in every run.
    asking.sort_unstable();
    searches.waiting.extend(asking.into_iter().map(|(_, entity)| entity));

    let Searches { waiting, under_way, pathfinder } = &mut *searches;
    let mut budget = SEARCH_STEPS_A_TICK;
    while let Some(&entity) = waiting.front() {
        if let Ok((_, transform, mut mover, mut walker)) = walkers.get_mut(entity) {
            if let Some(wanted) = mover.destination().map(|destination| terrain.flat(destination)) {
                let here = terrain.flat(transform.translation);
                let goal = *under_way.get_or_insert_with(|| {
                    pathfinder.start(grid, Grid::cell_at(here.into()), Grid::cell_at(wanted.into()));
                    wanted
                });
                match pathfinder.resume(grid, &mut budget) {
                    Progress::Searching => return,
                    Progress::Found(path) => {
                        let corners = grid.smooth(&path, here.into(), goal.into(), walker.radius());
                        walker.route = corners.into_iter().rev().map(Vec2::from).collect();
                    }
                    Progress::NoPath if goal == wanted => mover.give_up(),
                    Progress::NoPath => {}
                }
            }
            walker.is_waiting = false;
        }
        waiting.pop_front();
        *under_way = None;
    }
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
