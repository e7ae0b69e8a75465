//! The nodes of a tree that draw from the bot's random numbers.

use std::{ops::RangeInclusive, time::Duration};

use super::Walk;
use crate::tree::{
    Leaves,
    Status::{self, Failed, Running, Succeeded},
};

impl<L: Leaves> Walk<'_, L> {
    /// Ticks children for as long as they give `continue_on`, and draws each from those that have not run.
    pub(super) fn tick_in_random_order(&mut self, row: usize, continue_on: Status) -> Status {
        let mut running = self.tree.children(row).find(|child| self.is_running(*child));
        while let Some(child) = running.take().or_else(|| self.draw_child(row)) {
            let status = self.tick(child);
            if status != continue_on {
                return status;
            }
        }
        continue_on
    }

    /// Draws one of the children that have no status yet, in proportion to their weights.
    fn draw_child(&mut self, row: usize) -> Option<usize> {
        let tree = self.tree;
        let weight = |child: usize| f64::from(tree.rows[child].kind.draw_weight());
        let share = self.state.draw();
        let statuses = &self.state.statuses;
        let remaining = tree.children(row).filter(|child| statuses[*child].is_none() && weight(*child) > 0.0);

        let mut weight_to_pass = share * remaining.clone().map(weight).sum::<f64>();
        let mut drawn = None;
        for child in remaining {
            drawn = Some(child);
            weight_to_pass -= weight(child);
            if weight_to_pass < 0.0 {
                break;
            }
        }
        drawn
    }

    pub(super) fn tick_by_chance(&mut self, row: usize, was_running: bool, probability: f32) -> Status {
        if was_running || self.state.draw() < f64::from(probability) { self.tick(row + 1) } else { Failed }
    }

    pub(super) fn tick_random_wait(
        &mut self,
        row: usize,
        was_running: bool,
        lengths: &RangeInclusive<Duration>,
    ) -> Status {
        if !was_running {
            let extra = (*lengths.end() - *lengths.start()).mul_f64(self.state.draw());
            self.start_timer(row, *lengths.start() + extra);
        }
        if self.timer_is_running(row) { Running } else { Succeeded }
    }
}
