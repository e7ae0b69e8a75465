//! Which moment the editor shows, and pausing the game at one.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    editor::document::edits::Edits,
    plugin::{Clock, History, Moment},
};

/// The game's way of pausing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PauseHook {
    pub is_paused: fn(&World) -> bool,
    pub set_paused: fn(&mut World, bool),
}

/// A history from a file, which is shown in place of the game's.
pub(crate) struct Recording {
    pub name: String,
    pub history: History,
}

pub(crate) struct Playback {
    /// A time in the past, or `None` for the present.
    pub time: Option<Duration>,
    /// Whether a past decision is shown with the brain that made it, and not as it would go now.
    pub shows_as_it_was: bool,
    pub recording: Option<Recording>,
    /// The path of a node or a branch whose start, in the selected bot, pauses the game.
    pub breakpoint: Option<String>,
    /// A time that the user has chosen, to which a game that can rewind has yet to be sent.
    pub wanted_time: Option<Duration>,
    pause: PauseHook,
    /// Whether the game has been resumed for only one tick.
    is_stepping: bool,
    /// Whether the world's `History` was added by the editor, and not by the game.
    owns_history: bool,
    /// The editor's history while the editor is closed. Nothing is recorded while it is out of the world.
    suspended_history: Option<History>,
    /// The revision of the edits in the last frame.
    revision: u64,
}

impl Playback {
    pub fn new(pause: PauseHook) -> Self {
        Self {
            time: None,
            shows_as_it_was: false,
            recording: None,
            breakpoint: None,
            wanted_time: None,
            pause,
            is_stepping: false,
            owns_history: false,
            suspended_history: None,
            revision: 0,
        }
    }

    /// Whether the game's own bots are shown, and not a recording.
    pub fn is_live(&self) -> bool {
        self.recording.is_none()
    }

    pub fn is_paused(&self, world: &World) -> bool {
        (self.pause.is_paused)(world)
    }

    pub fn set_paused(&self, world: &mut World, is_paused: bool) {
        (self.pause.set_paused)(world, is_paused);
    }

    /// The open recording's history, or else the game's.
    pub fn history<'a>(&'a self, world: &'a World) -> Option<&'a History> {
        match &self.recording {
            Some(recording) => Some(&recording.history),
            None => world.get_resource(),
        }
    }

    /// Starts recording decisions, unless the game does so itself.
    pub fn ensure_history(&mut self, world: &mut World) {
        if !world.contains_resource::<History>() {
            self.owns_history = true;
            world.insert_resource(self.suspended_history.take().unwrap_or_default());
        }
    }

    /// Stops recording decisions, unless the game does so itself, and goes back to the present.
    pub fn close(&mut self, world: &mut World) {
        if std::mem::take(&mut self.owns_history) {
            self.suspended_history = world.remove_resource();
            // A game that has gone back may play on unseen, and its old future would then be false.
            if let Some(history) = &mut self.suspended_history {
                history.forget_after(world.resource::<Clock>().now());
            }
        }
        self.time = None;
        self.recording = None;
    }

    pub fn begin_frame(&mut self, world: &mut World, edits: &Edits) {
        self.ensure_history(world);
        let is_in_future =
            self.time.zip(self.history(world)).is_some_and(|(time, history)| time > history.now);
        let is_running = self.is_live() && !self.is_paused(world);
        if is_in_future || is_running {
            self.time = None;
        }

        // After an edit, the user wants to see its effect.
        if self.revision != edits.revision() {
            self.revision = edits.revision();
            self.shows_as_it_was = false;
        }
    }

    /// Pauses the game, and shows a time in the past.
    pub fn go_to(&mut self, world: &mut World, time: Duration) {
        if self.time.is_none() {
            self.shows_as_it_was = true;
        }
        self.time = Some(time);
        self.wanted_time = self.is_live().then_some(time);
        self.set_paused(world, true);
    }

    /// Resumes the game for one tick.
    pub fn step_game(&mut self, world: &mut World) {
        self.time = None;
        self.is_stepping = true;
        self.set_paused(world, false);
    }

    /// Pauses after a single step, or if the selected bot has reached the breakpoint.
    pub fn end_tick(&mut self, world: &mut World, selected: Option<Entity>) {
        if std::mem::take(&mut self.is_stepping) {
            self.set_paused(world, true);
        }
        if let Some(bot) = selected
            && let Some(path) = &self.breakpoint
            && let Some(history) = world.get_resource::<History>()
            && has_just_started(history, bot, path)
        {
            let now = history.now;
            self.go_to(world, now);
            self.wanted_time = None;
        }
    }
}

/// Whether the bot started the node or branch at `path` in the latest tick.
fn has_just_started(history: &History, bot: Entity, path: &str) -> bool {
    let is_in_path = |moment: &Moment| {
        let rest = moment.activity.as_ref().and_then(|activity| activity.strip_prefix(path));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let Some(track) = history.track(bot) else { return false };
    let Some(latest) = track.moments.back() else { return false };
    let previous_tick = track.moments.iter().rfind(|moment| moment.time() < latest.time());
    latest.time() == history.now && is_in_path(latest) && !previous_tick.is_some_and(is_in_path)
}
