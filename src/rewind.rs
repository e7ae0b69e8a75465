//! Taking a whole game back to an earlier moment, and playing its next seconds in a second world.
//!
//! With a [`Rewind`], the editor's timeline moves the game, and an edit shows as ghosts. The manual's page
//! `docs/rewind.md` says what a game needs for that.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::{rewind::Rewind, scenario::Scenario};
//! # fn spawn_level(world: &mut World) {}
//! # fn start_playing(world: &mut World, my_game: impl Scenario) {
//! Rewind::new(my_game, spawn_level).start(world);
//! # }
//! ```

mod bot_id;
mod edit;
mod fingerprint;
mod game;
mod ghosts;
mod log;
mod recorder;
mod seeking;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

pub(crate) use self::{
    bot_id::BotId,
    ghosts::{GHOST_LENGTH, GhostState},
    recorder::{Obstacle, begin_step, end_step},
};
use self::{game::Game, ghosts::GhostRequests, log::Move, recorder::Recorder, seeking::Seeking};
pub use ghosts::{Ghost, GhostPath, Ghosts};

use crate::{
    file::{Diagnostic, Diagnostics},
    plugin::have_bots_their_files,
    scenario::Scenario,
};

/// Records a run of a deterministic game, so that it can go back to any moment of its last minute.
///
/// The editor records each pass of Bevy's fixed schedules as one step. Edits to brains, modifiers and pinned
/// inputs are recorded too. Anything else that changes the game from outside must be a [`PlayerMove`].
#[derive(Resource)]
pub struct Rewind {
    game: Game,
    recorder: Recorder,
    seeking: Seeking,
    ghosts: GhostRequests,
}

impl Rewind {
    /// A game with more bots than this is not recorded.
    pub const MAX_BOTS: usize = 250;

    /// `start` clears away any earlier run, and spawns this one from its seed. Going back calls it again, and
    /// replays the run from there.
    ///
    /// The scenario builds the ghosts' world, in which `start` is called too. Its own `start` is not used.
    pub fn new(scenario: impl Scenario, start: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self {
            game: Game::new(Arc::new(scenario), Arc::new(start)),
            recorder: Recorder::default(),
            seeking: Seeking::default(),
            ghosts: GhostRequests::default(),
        }
    }

    /// Goes back by a saved game, which is much sooner than by the seed. `start` then need not clear anything.
    ///
    /// `save` is called twice a second. `load` must also work in the ghosts' world, which has other entities.
    #[must_use]
    pub fn with_snapshots<S: Send + Sync + 'static>(
        mut self,
        save: fn(&mut World) -> S,
        load: fn(&S, &mut World) -> Result<(), Diagnostics>,
    ) -> Self {
        self.game.save = Some(Arc::new(move |world| {
            let snapshot = save(world);
            Box::new(move |world| load(&snapshot, world))
        }));
        self
    }

    /// Sets how one step is played, for a game whose rules are not in Bevy's fixed schedules.
    #[must_use]
    pub fn with_step(mut self, step: fn(&mut World)) -> Self {
        self.game.step = step;
        self
    }

    /// Sets where a bot is, for a game whose bots have no `Transform`.
    #[must_use]
    pub fn with_positions(mut self, position: fn(&World, Entity) -> Option<Vec3>) -> Self {
        self.game.position = position;
        self
    }

    /// Starts the run, and records it in place of any other.
    pub fn start(mut self, world: &mut World) {
        edit::use_current_files(world);
        self.game.restart(world);
        self.recorder = Recorder::new(world);
        world.insert_resource(self);
    }

    /// Plays and records one step, for a game that steps by itself. Returns `false`, with nothing done, while
    /// the run's brains are loading, or if no run has been [started](Self::start).
    pub fn step(world: &mut World) -> bool {
        let Some(rewind) = world.get_resource::<Self>() else { return false };
        let step = rewind.game.step;
        if rewind.recorder.is_waiting() && !have_bots_their_files(world) {
            return false;
        }
        begin_step(world);
        step(world);
        end_step(world);
        true
    }

    /// Takes the game to the recorded step at or before a time, counted from the start of the run.
    ///
    /// What came after stays in reach until the game plays on. Do not call this from a fixed schedule.
    pub fn go_to(world: &mut World, time: Duration) -> Result<(), Diagnostic> {
        Self::begin_seek(world, time);
        Self::continue_seek(world, None);
        let Some(rewind) = world.get_resource::<Self>() else {
            return Err(
                Diagnostic::error("Rewind", "no run is being recorded").with_help("call `Rewind::start`")
            );
        };
        match rewind.obstacle() {
            Some(obstacle) => Err(Diagnostic::error(&rewind.game.scenario.name(), obstacle.to_string())),
            None => Ok(()),
        }
    }

    /// The next ten seconds with the unsaved edits and without them, or `None` if there are no such edits.
    ///
    /// The first call starts playing them in the background, and `None` is returned until that is done.
    pub fn ghosts(world: &mut World) -> Option<Arc<Ghosts>> {
        match Self::ghost_state(world) {
            GhostState::Ready(ghosts) => Some(ghosts),
            _ => None,
        }
    }

    /// The time that the game is at, counted from the start of the run.
    pub fn now(&self) -> Duration {
        self.recorder.now
    }

    /// Whether the player's recorded moves are being played again. A new move drops those that are left.
    pub fn has_moves_ahead(&self) -> bool {
        self.recorder.log.has_moves_ahead()
    }

    /// Why the game cannot go back now, or did not get there the last time.
    pub(crate) fn obstacle(&self) -> Option<&Obstacle> {
        self.recorder.obstacle.as_ref()
    }

    /// Whether there is a recorded past to go to.
    pub(crate) fn can_go_back(&self) -> bool {
        self.recorder.is_recording()
    }

    /// Whether the game has gone back, and has not played on since.
    pub fn is_in_past(&self) -> bool {
        self.recorder.is_in_past()
    }
}

/// Something that the player does to the game, as a command that is recorded and replayed.
///
/// It also runs in the ghosts' world, so it must not hold an `Entity` or a handle. With no [`Rewind`], it is an
/// ordinary command.
///
/// ```
/// # use bevy::prelude::*;
/// # use ganas::rewind::PlayerMove;
/// #[derive(Resource)]
/// struct Aim(Vec2);
///
/// fn aim_at(point: Vec2, commands: &mut Commands) {
///     commands.queue(PlayerMove::new(move |world| world.insert_resource(Aim(point))));
/// }
/// ```
pub struct PlayerMove(Move);

impl PlayerMove {
    /// A move that `apply` carries out.
    pub fn new(apply: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self(Arc::new(apply))
    }
}

impl Command for PlayerMove {
    type Out = ();

    fn apply(self, world: &mut World) {
        if world.contains_resource::<Rewind>() {
            recorder::make_move(world, self.0);
        } else {
            (self.0)(world);
        }
    }
}

/// Is in the world while steps that have been played before are played again.
#[derive(Resource)]
struct Replaying;

/// A run condition that is true in the steps which are played on the way to an earlier moment. Keep sounds and
/// effects out of those.
pub fn is_replaying(world: &World) -> bool {
    world.contains_resource::<Replaying>()
}
