//! The editor, drawn with egui over any Bevy game: it builds brains, and says why they decide as they do.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! App::new().add_plugins((DefaultPlugins, GanasPlugin::default(), GanasEditorPlugin::default())).run();
//! ```

mod document;
mod host;
mod panels;
mod widgets;

#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::{
    EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    egui::{self, Color32},
};

pub use document::levels::BotEdit;

use self::{
    document::{catalog, edits, levels, recovery, registered},
    host::input_capture,
    panels::{
        curve_panel::histogram,
        dropped, findings, inspector, layout, notices, teaching,
        timeline::changed_decisions,
        view::{self, playback},
    },
    widgets::{plot, style},
};
use crate::{
    file::{FileEdit, Source},
    plugin::{GanasSystems, bot_schedule},
};

/// Adds the editor. Add it after [`GanasPlugin`](crate::plugin::GanasPlugin), and after
/// `EguiPlugin` if the game has that already.
///
/// Clicks, drags, the wheel and typing that are meant for the editor are kept from the game's
/// `ButtonInput`s and input messages. While it is closed, it reads no input and keeps no history.
#[derive(Clone, Debug)]
pub struct GanasEditorPlugin {
    toggle_key: KeyCode,
    starts_open: bool,
    draws_itself: bool,
    pause: PauseHook,
    level_hook: levels::Hook,
    built_in: Vec<Source>,
}

#[derive(Clone, Copy, Debug)]
struct PauseHook {
    is_paused: fn(&World) -> bool,
    set_paused: fn(&mut World, bool),
}

impl Default for GanasEditorPlugin {
    /// Open at the start, toggled by F1, and pausing `Time<Virtual>`.
    fn default() -> Self {
        let pause = PauseHook {
            is_paused: |world| world.resource::<Time<Virtual>>().is_paused(),
            set_paused: |world, paused| {
                let mut time = world.resource_mut::<Time<Virtual>>();
                if paused {
                    time.pause()
                } else {
                    time.unpause()
                }
                // Or the rest of this frame's fixed steps would run on past a break.
                world.resource_mut::<Time<Fixed>>().discard_overstep(Duration::MAX);
            },
        };
        Self {
            toggle_key: KeyCode::F1,
            starts_open: true,
            draws_itself: true,
            pause,
            level_hook: |_, _| None,
            built_in: Vec::new(),
        }
    }
}

impl GanasEditorPlugin {
    /// Sets the key that opens and closes the editor.
    #[must_use]
    pub fn with_toggle_key(self, toggle_key: KeyCode) -> Self {
        Self { toggle_key, ..self }
    }

    /// Keeps the editor closed until its key is pressed.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { starts_open: false, ..self }
    }

    /// Makes the editor pause, step and break by the game's own way of pausing.
    #[must_use]
    pub fn with_pause(self, is_paused: fn(&World) -> bool, set_paused: fn(&mut World, bool)) -> Self {
        Self { pause: PauseHook { is_paused, set_paused }, ..self }
    }

    /// Lets the game keep in its level's file what the designer does to a bot.
    ///
    /// An edit that `hook` gives is undone and saved with all others, and it is then for the game to
    /// follow [`Editor::file`]. With `None`, the editor changes the bot for this run only.
    #[must_use]
    pub fn with_level_edits(self, hook: fn(&World, &BotEdit) -> Option<FileEdit>) -> Self {
        Self { level_hook: hook, ..self }
    }

    /// Adds to the editor's lists the brains, trees and curves that the game has, but not in its assets folder.
    #[must_use]
    pub fn with_built_in_files(self, files: impl IntoIterator<Item = Source>) -> Self {
        Self { built_in: files.into_iter().collect(), ..self }
    }

    /// Leaves out `EguiPlugin` and the drawing, for a game or a test that calls [`Editor::draw`] with its own egui.
    #[must_use]
    pub fn drawn_by_game(self) -> Self {
        Self { draws_itself: false, ..self }
    }
}

impl Plugin for GanasEditorPlugin {
    fn build(&self, app: &mut App) {
        if self.draws_itself {
            if !app.is_plugin_added::<EguiPlugin>() {
                app.add_plugins(EguiPlugin::default());
            }
            app.add_systems(EguiPrimaryContextPass, layout::draw_over_game.in_set(EditorSystems));
        }
        let guards = (input_capture::shield_game, toggle, notices::hold_close_requests, dropped::notice);
        app.insert_resource(Editor::new(self))
            .add_message::<bevy_window::WindowCloseRequested>()
            .add_message::<bevy_window::FileDragAndDrop>()
            .add_systems(PreUpdate, guards.chain().after(InputSystems).after(EguiPreUpdateSet::ProcessInput));
        Editor::attach(app);
    }
}

/// Draws the editor, in `EguiPrimaryContextPass`. Run after it to use [`Editor::free_area`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EditorSystems;

/// The editor's state, through which a game can open it and point it at a bot.
#[derive(Resource)]
pub struct Editor {
    is_open: bool,
    toggle_key: KeyCode,
    pause: PauseHook,
    level_hook: levels::Hook,
    selection: view::Selection,
    edits: edits::Edits,
    recovery: recovery::Recovery,
    shelf: catalog::Shelf,
    offers: registered::Offers,
    notices: notices::Notices,
    palette: style::Palette,
    playback: playback::Playback,
    hindsight: changed_decisions::Hindsight,
    hints: inspector::Hints,
    findings: findings::Findings,
    histogram: histogram::Histogram,
    teaching: teaching::Teaching,
    /// A file that was dropped on the window, and the curves in it.
    dropped: Option<(String, Vec<crate::curve::ImportedCurve>)>,
    /// The plot's axes, which hold still during a drag.
    bounds: Option<plot::Bounds>,
    /// As of the last frame that was drawn.
    screen: Option<(egui::Context, egui::Rect)>,
}

impl Editor {
    fn new(plugin: &GanasEditorPlugin) -> Self {
        Self {
            is_open: plugin.starts_open,
            toggle_key: plugin.toggle_key,
            pause: plugin.pause,
            level_hook: plugin.level_hook,
            selection: default(),
            edits: default(),
            recovery: default(),
            shelf: catalog::Shelf::new(plugin.built_in.clone()),
            offers: default(),
            notices: default(),
            palette: default(),
            playback: default(),
            hindsight: default(),
            hints: default(),
            findings: default(),
            histogram: default(),
            teaching: default(),
            dropped: None,
            bounds: None,
            screen: None,
        }
    }

    /// Points the editor at a game that has replaced another; see [`GanasPlugin::unload`](crate::plugin::GanasPlugin::unload).
    ///
    /// Call it once for each new game, after `GanasPlugin` is added again. Unsaved edits and the undo history stay.
    pub fn attach(app: &mut App) {
        let schedule = bot_schedule(app);
        let around_bots =
            (playback::watch_bots.before(GanasSystems::Sense), playback::stop_game.after(GanasSystems::Move));
        app.add_systems(
            schedule,
            around_bots.run_if(|editor: Res<Self>| editor.is_open).ambiguous_with_all(),
        );

        app.world_mut().remove_resource::<crate::plugin::Pins>();
        let mut editor = app.world_mut().resource_mut::<Self>();
        editor.selection = default();
        editor.offers = default();
        editor.palette = default();
        editor.playback.time = None;
        editor.playback.break_on = None;
    }

    /// Draws the editor in `ui`, once a frame. Call it only if the plugin is [`drawn_by_game`](GanasEditorPlugin::drawn_by_game).
    pub fn draw(world: &mut World, ui: &mut egui::Ui) {
        layout::draw(world, ui);
    }

    /// Whether its panels are showing. Errors in files show either way.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows or hides its panels.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// The bot that it shows, unless it shows a recording.
    pub fn selected(&self) -> Option<Entity> {
        self.selection.bot.filter(|_| self.playback.recording.is_none())
    }

    /// Shows a bot, such as one that was clicked in the game.
    pub fn select(&mut self, bot: Entity) {
        self.playback.recording = None;
        self.selection.select_bot(bot);
    }

    /// After [`select`](Self::select), shows the first curve of the selected bot's node with this path.
    pub fn select_node(&mut self, path: &str) {
        self.selection.select_part(path, 0);
    }

    /// Whether there are edits that have not been saved.
    pub fn has_unsaved_edits(&self) -> bool {
        self.edits.unsaved().next().is_some()
    }

    /// Empties the undo history, as when another level opens and an undo would change what cannot be seen. Unsaved edits stay.
    pub fn forget_undo(&mut self) {
        self.edits.forget_undo();
    }

    /// The colour that the editor gives a node's path or a bot's activity, for a game's overlays to match.
    pub fn node_colour(&mut self, path: &str) -> Color32 {
        self.palette.colour(path)
    }

    /// The part of the window that its panels leave to the game, once it has been drawn.
    pub fn free_area(&self) -> Option<egui::Rect> {
        self.screen.as_ref().map(|(_, free)| *free)
    }
}

fn toggle(keys: Option<Res<ButtonInput<KeyCode>>>, mut editor: ResMut<Editor>) {
    if keys.is_some_and(|keys| keys.just_pressed(editor.toggle_key)) {
        editor.is_open = !editor.is_open;
    }
}
