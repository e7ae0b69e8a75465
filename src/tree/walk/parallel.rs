//! The controls that run all their children at once.

use super::Walk;
use crate::tree::{
    Leaves,
    Status::{self, Failed, Running, Succeeded},
};

impl<L: Leaves> Walk<'_, L> {
    pub(super) fn tick_parallel(&mut self, row: usize, successes: usize, failures: usize) -> Status {
        let children = self.tree.children(row);
        let count_with = |status: Status| {
            children.clone().filter(|child| self.state.statuses[*child] == Some(status)).count()
        };
        let total = children.clone().count();
        let mut succeeded = count_with(Succeeded);
        let mut failed = count_with(Failed);

        for child in children {
            if self.state.statuses[child].is_none() && self.is_skipped(child) {
                // Where every child must succeed, those that are passed over are not waited for.
                succeeded += usize::from(successes == total);
            } else if matches!(self.state.statuses[child], None | Some(Running)) {
                match self.tick(child) {
                    Succeeded => succeeded += 1,
                    Failed => failed += 1,
                    Running => {}
                }
            }
            if succeeded >= successes {
                return Succeeded;
            }
            if failed == failures || total - failed < successes {
                return Failed;
            }
        }
        Running
    }

    /// Counts anew in every tick, so a child that ended earlier counts only once those before it have been ticked.
    pub(super) fn tick_version_3_parallel(
        &mut self,
        row: usize,
        successes: usize,
        failures: usize,
    ) -> Status {
        let total = self.tree.children(row).count();
        let mut succeeded = 0;
        let mut failed = 0;
        for child in self.tree.children(row) {
            match self.tick_unless_ended(child) {
                Succeeded => {
                    succeeded += 1;
                    if succeeded == successes {
                        return Succeeded;
                    }
                }
                Failed => {
                    failed += 1;
                    if failed == failures || total - failed < successes {
                        return Failed;
                    }
                }
                Running => {}
            }
        }
        Running
    }

    /// Runs every child to its end, and only then counts the failures.
    pub(super) fn tick_parallel_all(&mut self, row: usize, failures: usize) -> Status {
        let mut is_running = false;
        let mut failed = 0;
        for child in self.tree.children(row) {
            if self.state.statuses[child].is_none() && self.is_skipped(child) {
                continue;
            }
            let status = self.tick_unless_ended(child);
            is_running |= status == Running;
            failed += usize::from(status == Failed);
        }
        match (is_running, failed >= failures) {
            (true, _) => Running,
            (false, true) => Failed,
            (false, false) => Succeeded,
        }
    }

    fn tick_unless_ended(&mut self, child: usize) -> Status {
        match self.state.statuses[child] {
            None | Some(Running) => self.tick(child),
            Some(ended) => ended,
        }
    }
}
