//! Recording a run as it is played.

use std::{collections::VecDeque, fmt, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Rewind,
    edit::{Baseline, SettingsByBot},
    fingerprint::Fingerprint,
    game::{Game, clock_time},
    log::{Change, Checkpoint, Log, Move},
};
use crate::{
    plugin::{Bot, HISTORY_LENGTH, History, have_bots_their_files},
    text::{t, tr},
};

/// With [`HISTORY_LENGTH`], this bounds the memory: no more than 122 snapshots are kept.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(500);
/// A game that has no snapshots is recorded for this long, since each jump back replays all of it.
const MAX_REPLAY_MINUTES: u64 = 20;

/// Why a game cannot go back, or has not gone back exactly.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Obstacle {
    TooManyBots,
    RunTooLong,
    ClockWasSet,
    Failed(String),
    Differs,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyBots => {
                f.write_str(&tr!("A game with over {count} bots does not rewind.", count = Rewind::MAX_BOTS))
            }
            Self::RunTooLong => f.write_str(&tr!(
                "This game rewinds only in its first {max_replay_minutes} minutes. Restart it.",
                max_replay_minutes = MAX_REPLAY_MINUTES
            )),
            Self::ClockWasSet => {
                f.write_str(t("This game does not rewind after it has been loaded. Restart it."))
            }
            Self::Failed(cause) => f.write_str(&tr!("The game could not go back: {cause}", cause)),
            Self::Differs => f.write_str(t(
                "The game is not as it was at that moment. It is not deterministic, its snapshot leaves \
                something out, or it was changed by other means than a `PlayerMove`.",
            )),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// The run's files have yet to load.
    #[default]
    Waiting,
    Recording,
    Stopped,
}

/// The end of a recorded step.
#[derive(Clone, Copy)]
pub(super) struct StepEnd {
    pub time: Duration,
    pub fingerprint: Fingerprint,
}

#[derive(Default)]
pub(super) struct Recorder {
    phase: Phase,
    pub log: Log,
    /// The steps of the last minute, oldest first.
    steps: VecDeque<StepEnd>,
    pub now: Duration,
    pub fixed_time: Time<Fixed>,
    pub baseline: Baseline,
    /// The latest settings of each bot that has been edited. Going back does not undo those.
    pub edited_bots: SettingsByBot,
    /// Those of them that were not there when the game went back, and get their settings when they appear.
    pub absent_bots: SettingsByBot,
    pub obstacle: Option<Obstacle>,
    /// It changes whenever the game's state does.
    pub revision: u64,
}

impl Recorder {
    pub fn new(world: &World) -> Self {
        Self { fixed_time: fixed_time_of(world), ..default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Waiting
    }

    pub fn is_recording(&self) -> bool {
        self.phase == Phase::Recording
    }

    pub fn is_in_past(&self) -> bool {
        self.steps.back().is_some_and(|last| self.now < last.time)
    }

    /// The last step that ended by a time, or else the first that is kept.
    pub fn step_at(&self, time: Duration) -> Option<StepEnd> {
        let ended_by_then = self.steps.partition_point(|step| step.time <= time);
        self.steps.get(ended_by_then.saturating_sub(1)).copied()
    }

    /// Gives up the recorded past. A game that has snapshots starts a new record with its next step.
    pub fn discard(&mut self, world: &World, game: &Game, obstacle: Obstacle) {
        let phase = if game.save.is_some() { Phase::Waiting } else { Phase::Stopped };
        *self = Self { phase, obstacle: Some(obstacle), revision: self.revision + 1, ..Self::new(world) };
    }

    fn stop(&mut self, obstacle: Obstacle) {
        *self = Self { phase: Phase::Stopped, obstacle: Some(obstacle), ..default() };
    }

    fn begin_recording(&mut self, world: &mut World, game: &Game) {
        if world.query::<&Bot>().iter(world).count() > Rewind::MAX_BOTS {
            return self.stop(Obstacle::TooManyBots);
        }
        if !have_bots_their_files(world) {
            return;
        }
        // In a replay from the seed, the bots would have their brains in the steps that have been played without.
        if game.save.is_none() && !clock_time(world).is_zero() {
            game.restart(world);
        }
        self.phase = Phase::Recording;
        self.obstacle = None;
        self.log.add_checkpoint(Checkpoint::of(world, game, self.fixed_time));
        self.note_step(world, game);
    }

    fn note_step(&mut self, world: &mut World, game: &Game) {
        self.now = clock_time(world);
        self.revision += 1;
        self.baseline = Baseline::of(world);
        self.steps.push_back(StepEnd { time: self.now, fingerprint: Fingerprint::of(world, game) });
    }

    /// Notices if the game has loaded a save of its own, after which the record no longer leads to it.
    pub fn check_clock(&mut self, world: &World, game: &Game) {
        if self.is_recording() && clock_time(world) != self.now {
            let fixed_time = self.fixed_time;
            self.discard(world, game, Obstacle::ClockWasSet);
            self.fixed_time = fixed_time;
        }
    }

    fn begin_step(&mut self, world: &mut World, game: &Game) {
        self.check_clock(world, game);
        if self.is_waiting() {
            self.begin_recording(world, game);
        }
        if !self.is_recording() {
            return;
        }

        self.log.branch_at(self.now);
        if self.is_in_past() {
            self.steps.truncate(self.steps.partition_point(|step| step.time <= self.now));
            if let Some(mut history) = world.get_resource_mut::<History>() {
                history.forget_after(self.now);
            }
        }
        self.obstacle = None;

        self.absent_bots = self.absent_bots.apply(world);
        let edit = self.baseline.find_edit(world);
        let is_edited = edit.is_some();
        if let Some(edit) = edit {
            self.edited_bots.0.extend(edit.bots.0.clone());
            self.log.add(self.now, Change::Edit(Arc::new(edit)));
        }
        let has_moved = self.log.apply_due(world);
        if is_edited || has_moved {
            self.note_change(world);
        }
    }

    fn note_change(&mut self, world: &mut World) {
        self.revision += 1;
        self.baseline = Baseline::of(world);
    }

    fn end_step(&mut self, world: &mut World, game: &Game) {
        self.fixed_time = fixed_time_of(world);
        // The fixed schedules also run while a game's own pause keeps its bots still.
        if !self.is_recording() || clock_time(world) == self.now {
            return;
        }
        if clock_time(world) < self.now {
            return self.discard(world, game, Obstacle::ClockWasSet);
        }
        self.note_step(world, game);

        let since_checkpoint = self.now - self.log.last_checkpoint().map_or(Duration::ZERO, |last| last.time);
        if self.baseline.bot_count() > Rewind::MAX_BOTS {
            return self.stop(Obstacle::TooManyBots);
        } else if game.save.is_some() && since_checkpoint >= SNAPSHOT_INTERVAL {
            self.log.add_checkpoint(Checkpoint::of(world, game, self.fixed_time));
        } else if since_checkpoint > Duration::from_mins(MAX_REPLAY_MINUTES) {
            return self.stop(Obstacle::RunTooLong);
        }

        let oldest = self.now.saturating_sub(HISTORY_LENGTH);
        while self.steps.pop_front_if(|step| step.time < oldest).is_some() {}
        self.log.forget_before(oldest);
    }
}

/// Bevy's fixed clock, without the part of a step that the frame has left over.
pub(super) fn fixed_time_of(world: &World) -> Time<Fixed> {
    let mut time = *world.resource::<Time<Fixed>>();
    time.discard_overstep(Duration::MAX);
    time
}

/// Records the edits since the last step, and replays the moves that are due. A second call does nothing more.
pub(crate) fn begin_step(world: &mut World) {
    // A game that plays on while it is going back does so from where it has got to.
    Rewind::end_seek(world);
    world.try_resource_scope(|world, rewind: Mut<Rewind>| {
        let Rewind { recorder, game, .. } = rewind.into_inner();
        recorder.begin_step(world, game);
    });
}

/// Records the step that has just been played, if one has.
pub(crate) fn end_step(world: &mut World) {
    world.try_resource_scope(|world, rewind: Mut<Rewind>| {
        let Rewind { recorder, game, .. } = rewind.into_inner();
        recorder.end_step(world, game);
    });
}

pub(super) fn make_move(world: &mut World, apply: Move) {
    // The world is at some moment on the way, which the player has not chosen.
    if world.resource::<Rewind>().is_seeking() {
        return;
    }
    begin_step(world);
    apply(world);
    world.flush();
    world.try_resource_scope(|world, mut rewind: Mut<Rewind>| {
        let recorder = &mut rewind.recorder;
        if recorder.is_recording() {
            recorder.log.forget_moves_ahead();
            recorder.log.add(recorder.now, Change::Move(apply));
            recorder.note_change(world);
        }
    });
}
