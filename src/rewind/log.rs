//! All that is needed to play a part of a run again: where to start from, and what was done from outside.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    edit::{Edit, SettingsByBot, use_files},
    game::{Game, Snapshot, clock_time},
};
use crate::plugin::{Brains, versions::Texts};

pub(super) type Move = Arc<dyn Fn(&mut World) + Send + Sync>;

/// A moment from which a replay can start.
pub(super) struct Checkpoint {
    pub time: Duration,
    fixed_time: Time<Fixed>,
    /// With `None`, it is the start of the run.
    snapshot: Option<Snapshot>,
    texts: Texts,
    bots: SettingsByBot,
}

impl Checkpoint {
    /// `fixed_time` is Bevy's as the last step left it.
    pub fn of(world: &mut World, game: &Game, fixed_time: Time<Fixed>) -> Self {
        Self {
            time: clock_time(world),
            fixed_time,
            snapshot: game.save.as_ref().map(|save| save(world)),
            texts: world.resource::<Brains>().texts_in_use(),
            bots: SettingsByBot::of_all(world),
        }
    }

    /// Gives a world the files and the brains that [`load`](Self::load) needs.
    pub fn prepare(&self, world: &mut World) {
        use_files(world, &self.texts);
        self.bots.apply(world);
    }

    pub fn load(&self, world: &mut World, game: &Game) -> Result<(), String> {
        world.insert_resource(self.fixed_time);
        match &self.snapshot {
            Some(load) => load(world).map_err(|errors| errors.to_string())?,
            None => game.restart(world),
        }
        if clock_time(world) != self.time {
            return Err("loading a snapshot did not restore the bots; it must hold `SavedBots`".to_owned());
        }
        // Loading may have spawned bots anew.
        self.bots.apply(world);
        Ok(())
    }
}

/// Something that was done to the game from outside, after the step that ended at `time`.
#[derive(Clone)]
pub(super) struct Entry {
    pub time: Duration,
    pub change: Change,
}

#[derive(Clone)]
pub(super) enum Change {
    Edit(Arc<Edit>),
    Move(Move),
}

impl Entry {
    fn is_move(&self) -> bool {
        matches!(self.change, Change::Move(_))
    }
}

#[derive(Default)]
pub(super) struct Log {
    /// Oldest first, as are the entries.
    checkpoints: VecDeque<Arc<Checkpoint>>,
    /// The entries that the world has had.
    past: VecDeque<Entry>,
    /// The entries that it has yet to have again, after going back.
    ahead: VecDeque<Entry>,
}

impl Log {
    pub fn last_checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoints.back().map(Arc::as_ref)
    }

    /// The latest checkpoint from which a time can be reached.
    pub fn checkpoint_for(&self, time: Duration) -> Option<Arc<Checkpoint>> {
        self.checkpoints.iter().rfind(|checkpoint| checkpoint.time <= time).cloned()
    }

    pub fn add_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoints.push_back(Arc::new(checkpoint));
    }

    /// Notes a change that the world has just had.
    pub fn add(&mut self, time: Duration, change: Change) {
        self.past.push_back(Entry { time, change });
    }

    /// Forgets all that is not needed to reach `time`, or any later one.
    pub fn forget_before(&mut self, time: Duration) {
        let Some(first) = self.checkpoint_for(time).map(|checkpoint| checkpoint.time) else { return };
        self.checkpoints.retain(|checkpoint| checkpoint.time >= first);
        while self.past.pop_front_if(|entry| entry.time < first).is_some() {}
    }

    /// Forgets what came after `time`, but for the player's moves.
    pub fn branch_at(&mut self, time: Duration) {
        self.checkpoints.retain(|checkpoint| checkpoint.time <= time);
        self.ahead.retain(Entry::is_move);
    }

    pub fn has_moves_ahead(&self) -> bool {
        self.ahead.iter().any(Entry::is_move)
    }

    pub fn forget_moves_ahead(&mut self) {
        self.ahead.clear();
    }

    /// Notes that the world has been put at the checkpoint of this time.
    pub fn set_position(&mut self, time: Duration) {
        self.past.append(&mut self.ahead);
        self.ahead = self.past.split_off(self.past.partition_point(|entry| entry.time < time));
    }

    /// Gives the world again what it had before the step that comes next.
    pub fn apply_due(&mut self, world: &mut World) -> bool {
        let now = clock_time(world);
        let count = self.past.len();
        while let Some(entry) = self.ahead.pop_front_if(|entry| entry.time <= now) {
            match &entry.change {
                Change::Edit(edit) => edit.apply(world),
                Change::Move(apply) => apply(world),
            }
            world.flush();
            self.past.push_back(entry);
        }
        self.past.len() > count
    }

    /// What another world needs to get from a checkpoint to where this one is.
    pub fn since(&self, checkpoint: &Checkpoint) -> Self {
        let entries = self.past.iter().filter(|entry| entry.time >= checkpoint.time);
        Self { ahead: entries.cloned().collect(), ..default() }
    }

    /// What another world needs to go on from here as this one would.
    pub fn moves_ahead(&self) -> Self {
        Self { ahead: self.ahead.iter().filter(|entry| entry.is_move()).cloned().collect(), ..default() }
    }

    /// A copy of the entries that are ahead.
    pub fn copy_ahead(&self) -> Self {
        Self { ahead: self.ahead.clone(), ..default() }
    }
}
