//! The inspector and the curve editor, drawn with egui over any Bevy game.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! App::new().add_plugins((DefaultPlugins, GanasPlugin::default(), GanasEditorPlugin::default())).run();
//! ```

mod curve_panel;
mod edits;
mod fields;
mod handles;
mod inspector;
mod notices;
mod plot;
mod presets;
mod rewrite;
mod shield;
mod style;
mod sweep;
mod timeline;
mod tree_panel;
mod view;

#[cfg(test)]
mod tests;

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Color32, LayerId, Panel, Ui, UiBuilder},
};

use crate::plugin::{GanasSystems, bot_schedule};

/// Adds the editor. Add it after [`GanasPlugin`](crate::plugin::GanasPlugin), and after
/// `EguiPlugin` if the game has that already.
///
/// Clicks, drags, the wheel and typing that are meant for the editor are kept from the game's
/// `ButtonInput`s and input messages.
#[derive(Clone, Debug)]
pub struct GanasEditorPlugin {
    toggle_key: KeyCode,
    starts_open: bool,
    pause: PauseHook,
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
                if paused { time.pause() } else { time.unpause() }
            },
        };
        Self { toggle_key: KeyCode::F1, starts_open: true, pause }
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

    /// Makes the editor's pause button use the game's own way of pausing.
    #[must_use]
    pub fn with_pause(self, is_paused: fn(&World) -> bool, set_paused: fn(&mut World, bool)) -> Self {
        Self { pause: PauseHook { is_paused, set_paused }, ..self }
    }

    /// All that does not need egui's plugin.
    fn add_state(&self, app: &mut App) {
        let schedule = bot_schedule(app);
        let guards = (shield::shield_game, toggle, notices::hold_close_requests);
        app.insert_resource(Editor::new(self))
            .add_message::<bevy_window::WindowCloseRequested>()
            .add_systems(PreUpdate, guards.chain().after(InputSystems).after(EguiPreUpdateSet::ProcessInput))
            .add_systems(
                schedule,
                timeline::record
                    .run_if(|editor: Res<Editor>| editor.is_open)
                    .after(GanasSystems::Decide)
                    .before(GanasSystems::Act)
                    .ambiguous_with_all(),
            );
    }
}

impl Plugin for GanasEditorPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        self.add_state(app);
        app.add_systems(EguiPrimaryContextPass, draw_over_game.in_set(EditorSystems));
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
    selection: view::Selection,
    edits: edits::Edits,
    notices: notices::Notices,
    palette: style::Palette,
    timeline: timeline::Timeline,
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
            selection: default(),
            edits: default(),
            notices: default(),
            palette: default(),
            timeline: default(),
            bounds: None,
            screen: None,
        }
    }

    /// Whether its panels are showing. Errors in files show either way.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows or hides its panels.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// The bot that it shows.
    pub fn selected(&self) -> Option<Entity> {
        self.selection.bot
    }

    /// Shows a bot, such as one that was clicked in the game.
    pub fn select(&mut self, bot: Entity) {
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

fn draw_over_game(world: &mut World, contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>) {
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let whole = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    draw(world, &mut Ui::new(context, "ganas editor".into(), whole));
}

fn draw(world: &mut World, ui: &mut Ui) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let editor = &mut *editor;
        style::apply(ui);
        editor.edits.begin_frame(world, ui.input(|input| input.pointer.any_down()));
        if editor.is_open {
            shield::restore_quick_modifiers(world, ui.ctx());
            let bots = view::list_bots(world);
            let view = view::View::of(world, &bots, &mut editor.selection);
            let frame = style::panel_frame();
            Panel::right("ganas inspector").frame(frame).default_size(340.0).size_range(300.0..=600.0).show(
                ui,
                |ui| {
                    inspector::show(ui, world, editor, &bots, view.as_ref());
                },
            );
            Panel::bottom("ganas timeline").frame(frame).resizable(false).show(ui, |ui| {
                timeline::show(ui, world, editor, &bots);
            });
            let curve = Panel::bottom("ganas curve").frame(frame).resizable(true);
            curve.default_size(260.0).size_range(230.0..=700.0).show(ui, |ui| {
                match view.as_ref().and_then(|view| Some((view, view.tree()?))) {
                    Some((view, node)) => tree_panel::show(ui, world, editor, view, node),
                    None => curve_panel::show(ui, world, editor, view.as_ref()),
                }
            });
        }
        let free = ui.available_rect_before_wrap();
        notices::show(ui, world, editor, free);
        editor.screen = Some((ui.ctx().clone(), free));
    });
}
