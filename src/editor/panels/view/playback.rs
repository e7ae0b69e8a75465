//! Which moment the editor shows, and stopping the game at one.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    editor::{Editor, PauseHook, document::edits::Edits},
    plugin::{Bot, History, Moment},
};

#[derive(Default)]
pub(crate) struct Playback {
    /// A time in the past, or `None` for the present.
    pub time: Option<Duration>,
    /// A past decision is shown with the brain that made it, and not as it would go now.
    pub shows_as_it_was: bool,
    /// A file's name and its history, which is shown in place of the game's.
    pub recording: Option<(String, History)>,
    /// The path of a node or a branch whose start, in the selected bot, pauses the game.
    pub break_on: Option<String>,
    /// The game has been resumed for one tick.
    is_stepping: bool,
    /// The history in the world is the editor's, and not the game's own.
    owns_history: bool,
    /// It, while the editor is closed.
    stowed: Option<History>,
    /// Of the edits, a frame ago.
    revision: u64,
}

impl Playback {
    pub fn history<'a>(&'a self, world: &'a World) -> Option<&'a History> {
        self.recording.as_ref().map(|(_, history)| history).or(world.get_resource())
    }

    fn open(&mut self, world: &mut World) {
        if !world.contains_resource::<History>() {
            self.owns_history = true;
            world.insert_resource(self.stowed.take().unwrap_or_default());
        }
    }

    pub fn close(&mut self, world: &mut World) {
        if std::mem::take(&mut self.owns_history) {
            self.stowed = world.remove_resource();
        }
        self.time = None;
        self.recording = None;
    }

    pub fn begin_frame(&mut self, world: &mut World, pause: PauseHook, edits: &Edits) {
        self.open(world);
        let has_moved_on =
            self.time.zip(self.history(world)).is_some_and(|(time, history)| time > history.now);
        if has_moved_on || self.recording.is_none() && !(pause.is_paused)(world) {
            self.time = None;
        }
        // Whoever edits wants to see what comes of it.
        if std::mem::replace(&mut self.revision, edits.revision()) != edits.revision() {
            self.shows_as_it_was = false;
        }
    }

    pub fn go_to(&mut self, world: &mut World, pause: PauseHook, time: Duration) {
        self.shows_as_it_was |= self.time.replace(time).is_none();
        (pause.set_paused)(world, true);
    }

    pub fn step_game(&mut self, world: &mut World, pause: PauseHook) {
        self.time = None;
        self.is_stepping = true;
        (pause.set_paused)(world, false);
    }
}

/// Keeps the decisions of the selected bot, and of as many others as there is room for.
pub(crate) fn watch_bots(world: &mut World, bots: &mut QueryState<Entity, With<Bot>>) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        editor.playback.open(world);
        let history = world.resource::<History>();
        let room = History::MAX_BOTS.saturating_sub(history.tracks.len());
        let wanted: Vec<Entity> =
            bots.iter(world).filter(|bot| history.track(*bot).is_none()).take(room).collect();
        let selected = editor.selected().filter(|bot| world.get::<Bot>(*bot).is_some());
        wanted.into_iter().chain(selected).for_each(|bot| world.resource_mut::<History>().watch(bot));
    });
}

/// Pauses at the end of a single step, or of the tick in which the node to break on has started.
pub(crate) fn stop_game(world: &mut World) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let pause = editor.pause;
        let bot = editor.selected();
        let playback = &mut editor.playback;
        if std::mem::take(&mut playback.is_stepping) {
            (pause.set_paused)(world, true);
        }
        if let Some(time) = bot
            .zip(playback.break_on.as_ref())
            .and_then(|(bot, path)| start_in_this_tick(world.get_resource()?, bot, path))
        {
            playback.go_to(world, pause, time);
        }
    });
}

fn start_in_this_tick(history: &History, bot: Entity, path: &str) -> Option<Duration> {
    let is_in = |moment: &Moment| {
        moment
            .activity
            .as_ref()
            .and_then(|activity| activity.strip_prefix(path))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let mut moments = history.track(bot)?.moments.iter().rev();
    let last = moments.next().filter(|last| last.time() == history.now && is_in(last))?;
    moments
        .find(|before| before.time() < last.time())
        .is_none_or(|before| !is_in(before))
        .then(|| last.time())
}
