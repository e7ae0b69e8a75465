//! The plugin that adds the editor to a game, and its options.

use std::{path::Path, time::Duration};

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::{EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass};
use bevy_picking::PickingSystems;
use bevy_window::{FileDragAndDrop, WindowCloseRequested};

use super::{
    camera, frame, input_capture, picking, rewinding,
    window_events::{self, DropHook},
};
use crate::{
    editor::{
        BotEdit, Editor,
        document::{Document, bot_edits::LevelHook},
        panels::{
            ghosts::Projection,
            view::{PauseHook, Playback},
        },
    },
    file::{FileEdit, Source},
};

/// Adds the editor. Add it after [`GanasPlugin`](crate::plugin::GanasPlugin), and after
/// `EguiPlugin` if the game has that already.
///
/// Clicks, drags, the wheel and typing that are meant for the editor are kept from the game's
/// `ButtonInput`s, input messages and `bevy_picking`. While it is closed, it reads no input and keeps no history.
#[derive(Clone, Debug)]
pub struct GanasEditorPlugin {
    toggle_key: KeyCode,
    starts_open: bool,
    draws_itself: bool,
    pause: PauseHook,
    level_hook: LevelHook,
    drop_hook: DropHook,
    projection: Option<Projection>,
    built_in: Vec<Source>,
}

impl Default for GanasEditorPlugin {
    /// Open at the start, toggled by F1, and pausing `Time<Virtual>`.
    fn default() -> Self {
        Self {
            toggle_key: KeyCode::F1,
            starts_open: true,
            draws_itself: true,
            pause: PauseHook { is_paused: is_virtual_time_paused, set_paused: pause_virtual_time },
            level_hook: |_, _| None,
            drop_hook: |_, _| false,
            projection: None,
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
    /// An edit that `hook` returns is undone and saved with all others, and it is then for the game to
    /// follow [`Editor::file`]. With `None`, the editor changes the bot for this run only.
    #[must_use]
    pub fn with_level_edits(self, hook: fn(&World, &BotEdit) -> Option<FileEdit>) -> Self {
        Self { level_hook: hook, ..self }
    }

    /// Offers the game each file that is dropped on the window or the canvas. If `hook` returns true, the editor
    /// leaves that file alone. Read it with [`read_bytes`](crate::file::read_bytes), which works in a browser too.
    #[must_use]
    pub fn with_dropped_files(self, hook: fn(&mut World, &Path) -> bool) -> Self {
        Self { drop_hook: hook, ..self }
    }

    /// Sets where a position in the world is on the screen, in egui's points, for a game that draws with no camera.
    /// Ghosts are drawn by it. With `None`, a position is out of sight.
    #[must_use]
    pub fn with_projection(self, project: fn(&World, Vec3) -> Option<Vec2>) -> Self {
        Self { projection: Some(project), ..self }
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
            app.add_systems(EguiPrimaryContextPass, frame::draw_over_game.in_set(EditorSystems))
                .add_systems(Last, input_capture::follow_text_cursor)
                .add_systems(
                    PreUpdate,
                    camera::keep_context_on_active_camera.before(EguiPreUpdateSet::InitContexts),
                )
                .add_observer(camera::give_way_to_new_context);
        }

        app.insert_resource(Editor {
            is_open: self.starts_open,
            toggle_key: self.toggle_key,
            document: Document::new(self.built_in.clone(), self.level_hook),
            selection: default(),
            playback: Playback::new(self.pause),
            projection: self.projection,
            drop_hook: self.drop_hook,
            language: None,
            palette: default(),
            panels: default(),
            last_frame: None,
        });

        let input_systems = (
            input_capture::capture_input,
            toggle_on_key,
            window_events::hold_close_requests,
            window_events::open_dropped_files,
        );
        app.add_message::<WindowCloseRequested>().add_message::<FileDragAndDrop>().add_systems(
            PreUpdate,
            input_systems.chain().after(InputSystems).after(EguiPreUpdateSet::ProcessInput),
        );

        app.add_systems(PreUpdate, picking::block_picking.in_set(PickingSystems::Backend));
        #[cfg(feature = "overlay")]
        app.add_systems(Update, super::overlay::share_selection);

        rewinding::add_systems(app);
        Editor::attach(app);
    }
}

/// Draws the editor, in `EguiPrimaryContextPass`. Run after it to use [`Editor::free_area`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EditorSystems;

fn toggle_on_key(keys: Option<Res<ButtonInput<KeyCode>>>, mut editor: ResMut<Editor>) {
    if keys.is_some_and(|keys| keys.just_pressed(editor.toggle_key)) {
        editor.is_open = !editor.is_open;
    }
}

fn is_virtual_time_paused(world: &World) -> bool {
    world.resource::<Time<Virtual>>().is_paused()
}

fn pause_virtual_time(world: &mut World, paused: bool) {
    let mut time = world.resource_mut::<Time<Virtual>>();
    if paused {
        time.pause();
    } else {
        time.unpause();
    }
    // Without this, the rest of the frame's fixed steps would run on past a breakpoint.
    world.resource_mut::<Time<Fixed>>().discard_overstep(Duration::MAX);
}
