//! Where bots are on the screen.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_camera::{Camera, Camera2d, RenderTarget};

use super::BotOverlay;
use crate::plugin::{Bot, Sight, WorldPositions};

/// The most bots that are drawn. More labels than this cannot be read.
const MOST_LABELLED: usize = 200;
/// With no bot selected, this many are drawn in detail.
const MOST_DETAILED: usize = 8;
/// In 3D, a bot with no eyes of its own is taken to reach this many metres above its origin.
const USUAL_HEIGHT: f32 = 1.0;

#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform, &'static RenderTarget, Has<Camera2d>)>,
}

impl Cameras<'_, '_> {
    /// The camera that shows the world. A 2D camera over a 3D one is taken to be for the interface.
    pub fn view(&self) -> Option<View<'_>> {
        let on_screen = |target: &RenderTarget| matches!(target, RenderTarget::Window(_));
        let active =
            self.cameras.iter().filter(|(camera, _, target, _)| camera.is_active && on_screen(target));
        let views = active.map(|(camera, transform, _, is_2d)| View { camera, transform, is_2d });
        views.min_by_key(|view| (view.is_2d, view.camera.order))
    }
}

pub(super) struct View<'a> {
    camera: &'a Camera,
    pub transform: &'a GlobalTransform,
    pub is_2d: bool,
}

impl View<'_> {
    /// The direction that is at right angles to the ground.
    pub fn ground_normal(&self) -> Vec3 {
        if self.is_2d { Vec3::Z } else { Vec3::Y }
    }

    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        self.camera.world_to_viewport(self.transform, point).ok()
    }

    /// The length in the world that is one logical pixel long at a point.
    pub fn pixel_size(&self, point: Vec3) -> Option<f32> {
        let beside = self.pixel_of(point + *self.transform.right())?;
        Some(1.0 / beside.distance(self.pixel_of(point)?))
    }

    fn shows(&self, point: Vec3) -> bool {
        let viewport = self.camera.logical_viewport_rect();
        self.pixel_of(point).zip(viewport).is_some_and(|(pixel, viewport)| viewport.contains(pixel))
    }
}

/// A bot as an upright line.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub bot: Entity,
    pub origin: Vec3,
    pub top: Vec3,
}

impl Figure {
    pub fn pixels_from(&self, view: &View, pixel: Vec2) -> Option<f32> {
        let origin = view.pixel_of(self.origin)?;
        let upward = view.pixel_of(self.top)? - origin;
        let share = (pixel - origin).dot(upward) / upward.length_squared().max(1.0);
        Some(pixel.distance(origin + upward * share.clamp(0.0, 1.0)))
    }
}

#[derive(SystemParam)]
pub(super) struct Figures<'w, 's> {
    bots: Query<'w, 's, Entity, With<Bot>>,
    children: Query<'w, 's, &'static Children>,
    sights: Query<'w, 's, (), With<Sight>>,
    positions: WorldPositions<'w, 's>,
}

impl Figures<'_, '_> {
    pub fn iter(&self, view: &View) -> impl Iterator<Item = Figure> {
        self.bots.iter().filter_map(|bot| {
            let origin = self.positions.of(bot)?;
            if view.is_2d {
                return Some(Figure { bot, origin, top: origin });
            }
            let eyes = self.children.iter_descendants(bot).find(|part| self.sights.contains(*part));
            let height =
                eyes.and_then(|eyes| self.positions.of(eyes)).map_or(USUAL_HEIGHT, |eyes| eyes.y - origin.y);
            Some(Figure { bot, origin, top: origin + Vec3::Y * height })
        })
    }
}

/// The bots to draw in this frame.
#[derive(Resource, Default)]
pub(super) struct BotsInView {
    /// Nearest to the camera first.
    pub labelled: Vec<Figure>,
    pub detailed: Vec<Figure>,
}

pub(super) fn find_bots_in_view(
    overlay: Res<BotOverlay>,
    cameras: Cameras,
    figures: Figures,
    mut in_view: ResMut<BotsInView>,
) {
    let BotsInView { labelled, detailed } = &mut *in_view;
    labelled.clear();
    detailed.clear();
    let Some(view) = cameras.view() else { return };
    for figure in figures.iter(&view) {
        if overlay.selected == Some(figure.bot) {
            detailed.push(figure);
        }
        if view.shows(figure.origin) {
            labelled.push(figure);
        }
    }

    let distance = |figure: &Figure| figure.origin.distance_squared(view.transform.translation());
    labelled.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    labelled.truncate(MOST_LABELLED);
    if detailed.is_empty() {
        detailed.extend(labelled.iter().take(MOST_DETAILED));
    }
}
