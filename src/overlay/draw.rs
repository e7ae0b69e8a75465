//! The overlay's lines and labels.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    BotGizmos, BotOverlay,
    candidates::Candidates,
    view::{BotsInView, Cameras, Figure, View},
};
#[cfg(feature = "landmass")]
use crate::landmass::NavmeshWalker;
use crate::plugin::{
    Bot, GridTerrain, GridWalker, HeatMap, Memory, Mover, ScoredCandidate, Viewpoint, Viewpoints,
};

const LABEL: Color = Color::WHITE;
const SELECTED: Color = Color::srgb(1.0, 0.85, 0.2);
const PATH: Color = Color::srgb(0.3, 0.9, 1.0);
const CONE: Color = Color::srgba(1.0, 0.85, 0.2, 0.45);
const SEEN: Color = Color::srgb(1.0, 0.45, 0.2);
const REMEMBERED: Color = Color::srgb(0.85, 0.55, 1.0);
const RULED_OUT: Color = Color::srgba(0.6, 0.6, 0.6, 0.6);

/// Sizes on the screen, in logical pixels.
const LABEL_PIXELS: f32 = 9.0;
const SCORE_PIXELS: f32 = 7.0;
const MARK_PIXELS: f32 = 7.0;
/// Only this many of a bot's best candidates have their value written.
const MOST_NUMBERED: usize = 6;
const CONE_SEGMENTS: usize = 40;

/// Draws marks of a fixed size on the screen.
struct Pen<'a, 'w, 's> {
    gizmos: Gizmos<'w, 's, BotGizmos>,
    view: View<'a>,
    /// Where on the screen there is text already.
    written: Vec<Rect>,
}

impl Pen<'_, '_, '_> {
    /// Writes above a point, or higher up if other text is there.
    fn text(&mut self, point: Vec3, text: &str, pixels: f32, colour: Color) {
        let Some((pixel_size, pixel)) = self.view.pixel_size(point).zip(self.view.pixel_of(point)) else {
            return;
        };
        let size = Vec2::new(text.chars().count() as f32 * pixels * 0.85, pixels * 1.6);
        let area = |rise: f32| Rect::from_center_size(pixel - Vec2::Y * rise, size);
        let is_free = |rise: &f32| self.written.iter().all(|other| other.intersect(area(*rise)).is_empty());
        let mut rises = (0..3).map(|line| MARK_PIXELS + pixels + line as f32 * size.y);
        let Some(rise) = rises.find(is_free) else { return };
        self.written.push(area(rise));
        let place = point + self.view.transform.up() * rise * pixel_size;
        let isometry = Isometry3d::new(place, self.view.transform.rotation());
        self.gizmos.text(isometry, text, pixels * pixel_size, Vec2::ZERO, colour);
    }

    /// A circle on the ground.
    fn ring(&mut self, point: Vec3, pixels: f32, colour: Color) {
        let Some(pixel_size) = self.view.pixel_size(point) else { return };
        let flat = Quat::from_rotation_arc(Vec3::Z, self.view.ground_normal());
        self.gizmos.circle(Isometry3d::new(point, flat), pixels * pixel_size, colour);
    }

    /// A square on the ground for each cell. The higher the value, the more of the cell it fills.
    fn heat_map(&mut self, map: &HeatMap) {
        // Gizmos are drawn over the level, so the squares are faint enough to see the bots through.
        const OPACITY: f32 = 0.3;
        let flat = Quat::from_rotation_arc(Vec3::Z, self.view.ground_normal());
        for &(centre, value) in map.cells.iter().filter(|(_, value)| *value != 0.0) {
            let size = Vec2::splat(0.7 * map.cell_size * value.abs() / map.scale);
            let [red, green, blue, alpha] = map.colour_of(value);
            self.gizmos.rect(
                Isometry3d::new(centre, flat),
                size,
                Color::srgba(red, green, blue, OPACITY * alpha),
            );
        }
    }

    fn diamond(&mut self, point: Vec3, colour: Color) {
        let Some(pixel_size) = self.view.pixel_size(point) else { return };
        let tilted = self.view.transform.rotation() * Quat::from_rotation_z(std::f32::consts::FRAC_PI_4);
        self.gizmos.rect(Isometry3d::new(point, tilted), Vec2::splat(1.5 * MARK_PIXELS * pixel_size), colour);
    }

    fn cone(&mut self, viewpoint: &Viewpoint) {
        let normal = self.view.ground_normal();
        let forward = viewpoint.forward.reject_from(normal).normalize_or_zero() * viewpoint.sight.range;
        let width = viewpoint.sight.cone_degrees.min(360.0).to_radians();
        let arc = (0..=CONE_SEGMENTS).map(|index| {
            let angle = width * (index as f32 / CONE_SEGMENTS as f32 - 0.5);
            viewpoint.at + Quat::from_axis_angle(normal, angle) * forward
        });
        let apex = (viewpoint.sight.cone_degrees < 360.0).then_some(viewpoint.at);
        self.gizmos.linestrip(apex.into_iter().chain(arc).chain(apex), CONE);
    }

    fn memory(&mut self, figure: Figure, memory: &Memory) {
        for thing in memory.things() {
            let colour =
                if thing.is_seen() { SEEN } else { REMEMBERED.with_alpha(0.2 + 0.8 * thing.strength()) };
            self.diamond(thing.position(), colour);
            if thing.is_seen() {
                self.gizmos.line(figure.top, thing.position(), colour);
            }
        }
    }

    /// Rings that go from small and red for the worst to large and green for the best.
    fn candidates(&mut self, mut candidates: Vec<(Vec3, f32)>) {
        candidates.sort_by(|a, b| b.1.max(0.0).total_cmp(&a.1.max(0.0)));
        let best = candidates.first().map_or(0.0, |(_, value)| *value);
        for (rank, (point, value)) in candidates.into_iter().enumerate() {
            if value.is_nan() || value <= 0.0 {
                self.ring(point, 0.5 * MARK_PIXELS, RULED_OUT);
                continue;
            }
            let share = value / best;
            let colour = Color::hsl(120.0 * share, 0.9, 0.55);
            self.ring(point, (0.7 + share) * MARK_PIXELS, colour);
            self.ring(point, (0.4 + share) * MARK_PIXELS, colour);
            if rank < MOST_NUMBERED {
                self.text(point, &format!("{value:.2}"), SCORE_PIXELS, colour);
            }
        }
    }
}

/// The way that each bot is going.
#[derive(SystemParam)]
pub(super) struct Paths<'w, 's> {
    movers: Query<'w, 's, &'static Mover>,
    grid: Option<Res<'w, GridTerrain>>,
    grid_walkers: Query<'w, 's, &'static GridWalker>,
    #[cfg(feature = "landmass")]
    navmesh_walkers: Query<'w, 's, &'static NavmeshWalker>,
}

impl Paths<'_, '_> {
    /// The corners that a bot has yet to pass. Of a game's own movement, only the destination is known.
    fn of(&self, figure: Figure) -> Vec<Vec3> {
        #[cfg(feature = "landmass")]
        if let Ok(walker) = self.navmesh_walkers.get(figure.bot) {
            return walker.route().collect();
        }
        if let Some((walker, grid)) = self.grid_walkers.get(figure.bot).ok().zip(self.grid.as_ref()) {
            return walker.route().map(|corner| grid.to_world(corner, figure.origin)).collect();
        }
        self.movers.get(figure.bot).ok().and_then(Mover::destination).into_iter().collect()
    }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
pub(super) fn draw(
    gizmos: Gizmos<BotGizmos>,
    cameras: Cameras,
    overlay: Res<BotOverlay>,
    in_view: Res<BotsInView>,
    candidates: Res<Candidates>,
    bots: Query<(&Bot, Option<&Memory>)>,
    viewpoints: Viewpoints,
    paths: Paths,
) {
    let Some(view) = cameras.view() else { return };
    let mut pen = Pen { gizmos, view, written: Vec::new() };

    if let Some(map) = &candidates.heat_map {
        pen.heat_map(map);
    }

    // The selected bot is first, so that its label has the best place.
    let is_selected = |figure: &&Figure| overlay.selected == Some(figure.bot);
    let others = in_view.labelled.iter().filter(|figure| !is_selected(figure));
    for figure in in_view.detailed.iter().filter(is_selected).chain(others) {
        let Ok((bot, _)) = bots.get(figure.bot) else { continue };
        let colour = if is_selected(&figure) { SELECTED } else { LABEL };
        pen.text(figure.top, &label_of(bot), LABEL_PIXELS, colour);
        if is_selected(&figure) {
            pen.ring(figure.origin, 2.2 * MARK_PIXELS, SELECTED);
        }

        let path = paths.of(*figure);
        let is_detailed = in_view.detailed.iter().any(|detailed| detailed.bot == figure.bot);
        let colour = if is_detailed { PATH } else { PATH.with_alpha(0.3) };
        if let Some(end) = path.last() {
            pen.ring(*end, 0.4 * MARK_PIXELS, colour);
            pen.gizmos.linestrip(std::iter::once(figure.origin).chain(path), colour);
        }
    }

    for viewpoint in viewpoints.iter() {
        if in_view.detailed.iter().any(|figure| figure.bot == viewpoint.owner) {
            pen.cone(&viewpoint);
        }
    }
    for figure in &in_view.detailed {
        if let Ok((_, Some(memory))) = bots.get(figure.bot) {
            pen.memory(*figure, memory);
        }
        let own = candidates.of_bots.iter().filter(|candidates| candidates.bot == figure.bot);
        let place = |scored: &ScoredCandidate| Some((viewpoints.positions.of(scored.target)?, scored.value));
        pen.candidates(own.flat_map(|candidates| &candidates.scored).filter_map(place).collect());
    }
}

/// What a bot is doing in its first layer, followed by each other layer that is not idle.
fn label_of(bot: &Bot) -> String {
    let later = bot.state.layers().skip(1).filter_map(|layer| bot.state.activity_of(layer));
    [bot.activity().unwrap_or("-")].into_iter().chain(later).collect::<Vec<_>>().join(" + ")
}
