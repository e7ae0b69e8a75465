//! What bots do, see and remember, drawn in the world by Bevy's gizmos, in 2D or 3D.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! App::new().add_plugins((DefaultPlugins, GanasPlugin::default(), GanasOverlayPlugin::default())).run();
//! ```

mod candidates;
mod draw;
mod view;

use bevy::{gizmos::GizmoPlugin, prelude::*, transform::TransformSystems};
use bevy_window::{PrimaryWindow, Window};

use self::view::{BotsInView, Cameras, Figures};

/// A click selects a bot that is within this many logical pixels of it.
const CLICK_REACH: f32 = 28.0;

/// Draws each bot's node and path. For the selected bot it adds the sight cone, what it remembers, its
/// candidates coloured by score, and the influence map that it reads. A click on a bot selects it, in the editor too.
///
/// Add it after `DefaultPlugins`. While it is off, only its key is read.
#[derive(Clone, Debug)]
pub struct GanasOverlayPlugin {
    toggle_key: KeyCode,
    starts_on: bool,
}

impl Default for GanasOverlayPlugin {
    /// On at the start, and toggled by F2.
    fn default() -> Self {
        Self { toggle_key: KeyCode::F2, starts_on: true }
    }
}

impl GanasOverlayPlugin {
    /// Sets the key that turns the overlay on and off.
    #[must_use]
    pub fn with_toggle_key(self, toggle_key: KeyCode) -> Self {
        Self { toggle_key, ..self }
    }

    /// Keeps the overlay off until its key is pressed.
    #[must_use]
    pub fn off(self) -> Self {
        Self { starts_on: false, ..self }
    }
}

impl Plugin for GanasOverlayPlugin {
    fn build(&self, app: &mut App) {
        let mut config = GizmoConfig { depth_bias: -1.0, ..default() };
        config.line.width = 1.6;
        let overlay =
            BotOverlay { is_on: self.starts_on, toggle_key: self.toggle_key, selected: None, node: None };
        let drawing = (view::find_bots_in_view, select_on_click, candidates::score, draw::draw);
        app.insert_resource(overlay);
        if !app.is_plugin_added::<GizmoPlugin>() {
            warn!(
                "the overlay cannot draw: add `DefaultPlugins` or `GizmoPlugin` before `GanasOverlayPlugin`"
            );
            return;
        }
        app.insert_gizmo_config(BotGizmos, config)
            .init_resource::<BotsInView>()
            .init_resource::<candidates::Candidates>()
            .add_systems(Update, toggle_on_key)
            .add_systems(
                PostUpdate,
                drawing
                    .chain()
                    .after(TransformSystems::Propagate)
                    .run_if(|overlay: Res<BotOverlay>| overlay.is_on),
            );
    }
}

/// The overlay's group in Bevy's `GizmoConfigStore`, which sets its line width and render layers.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[non_exhaustive]
pub struct BotGizmos;

/// The overlay's state.
#[derive(Resource, Debug)]
pub struct BotOverlay {
    is_on: bool,
    toggle_key: KeyCode,
    selected: Option<Entity>,
    /// The node that the editor shows. If it has candidates, they are drawn in place of the running node's.
    pub(crate) node: Option<String>,
}

impl BotOverlay {
    /// Whether it is drawn.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Turns it on or off.
    pub fn set_on(&mut self, is_on: bool) {
        self.is_on = is_on;
    }

    /// The bot that is drawn in detail. With none, the eight nearest to the camera are.
    pub fn selected(&self) -> Option<Entity> {
        self.selected
    }

    /// Selects a bot, or none.
    pub fn select(&mut self, bot: Option<Entity>) {
        self.selected = bot;
    }
}

fn toggle_on_key(keys: Option<Res<ButtonInput<KeyCode>>>, mut overlay: ResMut<BotOverlay>) {
    if keys.is_some_and(|keys| keys.just_pressed(overlay.toggle_key)) {
        overlay.is_on = !overlay.is_on;
    }
}

/// A click on a bot selects it. A second click lets it go.
fn select_on_click(
    buttons: Option<Res<ButtonInput<MouseButton>>>,
    window: Single<&Window, With<PrimaryWindow>>,
    cameras: Cameras,
    figures: Figures,
    mut overlay: ResMut<BotOverlay>,
) {
    if !buttons.is_some_and(|buttons| buttons.just_pressed(MouseButton::Left)) {
        return;
    }
    let Some((view, cursor)) = cameras.view().zip(window.cursor_position()) else { return };
    let gaps =
        figures.iter(&view).filter_map(|figure| Some((figure.bot, figure.pixels_from(&view, cursor)?)));
    let nearest = gaps.filter(|(_, gap)| *gap <= CLICK_REACH).min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((bot, _)) = nearest {
        overlay.selected = Some(bot).filter(|bot| overlay.selected != Some(*bot));
    }
}
