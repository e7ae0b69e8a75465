//! The editor, drawn with egui over any Bevy game: it builds brains, and says why they decide as they do.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! App::new().add_plugins((DefaultPlugins, GanasPlugin::default(), GanasEditorPlugin::default())).run();
//! ```

// From the lowest layer up: `document`, `widgets`, `panels`, `host`. None imports from a later one.
mod document;
mod host;
mod panels;
mod widgets;

#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

pub use self::{
    document::bot_edits::BotEdit,
    host::plugin::{EditorSystems, GanasEditorPlugin},
};
use self::{
    document::{Document, rewrite::FileChange},
    host::window_events::DropHook,
    panels::{
        PanelState,
        ghosts::Projection,
        view::{Playback, Recording, Selection, SideTab},
    },
    widgets::style::Palette,
};
pub use crate::text::Language;
use crate::{
    file::{FileEdit, Source},
    plugin::{Brains, History, Pins},
};

/// The editor's state, through which a game can open it and point it at a bot.
#[derive(Resource)]
pub struct Editor {
    is_open: bool,
    toggle_key: KeyCode,
    document: Document,
    selection: Selection,
    playback: Playback,
    projection: Option<Projection>,
    drop_hook: DropHook,
    /// The language that the game has fixed, in place of the user's choice.
    language: Option<Language>,
    palette: Palette,
    panels: PanelState,
    last_frame: Option<DrawnFrame>,
}

/// What the input systems need to know about the last frame that was drawn.
struct DrawnFrame {
    context: egui::Context,
    free_area: egui::Rect,
}

impl Editor {
    /// Lets the editor know one of the game's own files as it is on disk, so that it can be edited.
    /// Returns it with its unsaved edits, if it has any.
    pub fn track_file(world: &mut World, file: &Source) -> Source {
        world.resource_mut::<Brains>().library.keep(file);
        Self::file(world, file.path()).unwrap_or_else(|| file.clone())
    }

    /// A file that the editor knows, with its unsaved edits. Undo and redo change it too.
    pub fn file(world: &World, path: &str) -> Option<Source> {
        world.resource::<Brains>().library.current(path).cloned()
    }

    /// Makes an edit to a [tracked](Self::track_file) file, to be undone and saved with all others.
    /// The edits of one drag are one step.
    pub fn edit_file(world: &mut World, edit: FileEdit) {
        world.resource_scope(|world, mut editor: Mut<Self>| {
            editor.document.apply_unchecked(world, Ok(vec![edit.into()]));
        });
    }

    /// Gives [known](Self::file) files new texts, as one step to be undone and saved with all others.
    /// If that would break a brain, nothing changes, and the editor says why.
    pub fn replace_files(world: &mut World, files: &[Source]) {
        let change = |after: &Source| {
            Some(FileChange { before: Self::file(world, after.path())?, after: after.clone() })
        };
        let changes = files.iter().filter_map(change).collect();
        world.resource_scope(|world, mut editor: Mut<Self>| editor.document.try_apply(world, Ok(changes)));
    }

    /// Opens the editor on a history from [`History::from_recording`], until the user closes that.
    pub fn show_recording(&mut self, name: &str, history: History) {
        self.is_open = true;
        self.selection.bot = history.tracks.last().map(|track| track.bot);
        self.selection.side_tab = SideTab::Why;
        self.playback.time = Some(history.now);
        self.playback.shows_as_it_was = true;
        self.playback.recording = Some(Recording { name: name.to_owned(), history });
    }

    /// Points the editor at a game that has replaced another; see [`GanasPlugin::unload`](crate::plugin::GanasPlugin::unload).
    ///
    /// Call it once for each new game, after `GanasPlugin` is added again. Unsaved edits and the undo history stay.
    pub fn attach(app: &mut App) {
        host::game_control::add_systems(app);

        app.world_mut().remove_resource::<Pins>();
        let mut editor = app.world_mut().resource_mut::<Self>();
        editor.selection = default();
        editor.document.registered = default();
        editor.palette = default();
        editor.playback.time = None;
        editor.playback.wanted_time = None;
        editor.playback.breakpoint = None;
    }

    /// Draws the editor in `ui`, once a frame. Call it only if the plugin is [`drawn_by_game`](GanasEditorPlugin::drawn_by_game).
    pub fn draw(world: &mut World, ui: &mut egui::Ui) {
        host::frame::draw(world, ui);
    }

    /// Whether its panels are showing. Errors in files show either way.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows or hides its panels.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// Fixes the language of its text, and hides the button that changes it. With `None`, the user chooses.
    pub fn set_language(&mut self, language: Option<Language>) {
        self.language = language;
    }

    /// The bot that it shows, unless it shows a recording.
    pub fn selected(&self) -> Option<Entity> {
        self.selection.bot.filter(|_| self.playback.is_live())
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
        self.document.edits.unsaved().next().is_some()
    }

    /// The files that have unsaved edits, with those edits.
    pub fn unsaved_files(world: &World) -> Vec<Source> {
        world.resource::<Self>().document.edits.unsaved().filter_map(|path| Self::file(world, path)).collect()
    }

    /// Empties the undo history, as when another level opens and an undo would change what cannot be seen. Unsaved edits stay.
    pub fn forget_undo(&mut self) {
        self.document.edits.forget_undo();
    }

    /// The colour that the editor gives a node's path or a bot's activity, for a game's overlays to match.
    pub fn node_colour(&mut self, path: &str) -> Color32 {
        self.palette.colour(path)
    }

    /// The part of the window that its panels leave to the game, once it has been drawn.
    pub fn free_area(&self) -> Option<egui::Rect> {
        self.last_frame.as_ref().map(|frame| frame.free_area)
    }
}
