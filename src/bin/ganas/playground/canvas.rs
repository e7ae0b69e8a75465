//! The window's colours, and painting for games on a grid: walls, and those who walk among them.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, vec2};
use ganas::prelude::*;

use super::{MapCamera, Screen};

pub const TEXT: Color32 = Color32::from_rgb(226, 229, 235);
pub const FAINT: Color32 = Color32::from_rgb(158, 165, 178);
pub const BACKGROUND: Color32 = Color32::from_rgb(16, 18, 23);
pub const FLOOR: Color32 = Color32::from_rgb(35, 40, 50);
pub const SHOT: Color32 = Color32::from_rgb(255, 236, 150);
const WALL: Color32 = Color32::from_rgb(78, 87, 105);
const SHOT_SECONDS: f32 = 0.35;

/// The sides of a point at which to try a label, in order: below, above, right and left.
pub const LABEL_SIDES: [egui::Vec2; 4] = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)];

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Paints on the map for one frame.
pub struct GridCanvas<'a> {
    pub painter: Painter,
    pub camera: MapCamera,
    grid: &'a Grid,
    /// The labels painted so far, which later ones keep clear of.
    labels: Vec<Rect>,
}

/// A body as it was painted, in points of the screen.
#[derive(Clone, Copy)]
pub struct Disc {
    pub centre: Pos2,
    pub radius: f32,
}

impl Disc {
    pub fn expand(self, points: f32) -> Self {
        Self { radius: self.radius + points, ..self }
    }
}

/// What is written above a bot.
pub struct HealthLabel<'a> {
    pub name: &'a str,
    /// From 0 to 100.
    pub health: f32,
    pub colour: Color32,
}

impl<'a> GridCanvas<'a> {
    pub fn new(screen: &mut Screen, grid: &'a Grid) -> Option<Self> {
        Some(Self { painter: screen.map_painter()?, camera: *screen.camera, grid, labels: Vec::new() })
    }

    pub fn rect(&self, from: Vec2, to: Vec2) -> Rect {
        Rect::from_two_pos(self.camera.to_screen(from), self.camera.to_screen(to))
    }

    /// Whether a point is on screen, or within some metres of it.
    pub fn is_in_view(&self, at: Vec2, margin: f32) -> bool {
        self.camera.area().expand(margin * self.camera.scale()).contains(self.camera.to_screen(at))
    }

    /// Paints the floor and the walls that are in view.
    pub fn ground(&self) {
        let area = self.camera.area();
        let size = IVec2::new(self.grid.width(), self.grid.height());
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(area, BACKGROUND);
        mesh.add_colored_rect(self.rect(Vec2::ZERO, size.as_vec2()), FLOOR);

        let first = self.camera.to_map(area.min).as_ivec2().max(IVec2::ZERO);
        let last = (self.camera.to_map(area.max).as_ivec2() + 1).min(size);
        // Where several cells fall on one point of the screen, only the first is looked at.
        let stride = (1.0 / self.camera.scale()).ceil() as i32;
        let columns: Vec<i32> = (first.x..last.x).step_by(stride as usize).collect();
        for y in (first.y..last.y).step_by(stride as usize) {
            let is_wall = |x: i32| !self.grid.is_floor([x, y]);
            let runs = columns.chunk_by(|a, b| is_wall(*a) == is_wall(*b));
            for run in runs.filter(|run| is_wall(run[0])) {
                let start = IVec2::new(run[0], y);
                let end = (IVec2::new(run[run.len() - 1], y) + stride).min(size);
                mesh.add_colored_rect(self.rect(start.as_vec2(), end.as_vec2()), WALL);
            }
        }
        self.painter.add(mesh);
    }

    /// Paints a cone of sight, cut short by walls.
    pub fn cone(&self, eye: Vec2, facing: &Facing, sight: &Sight, colour: Color32) {
        const RAYS: u32 = 160;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.camera.to_screen(eye), colour.gamma_multiply(0.3));
        for ray in 0..=RAYS {
            let angle = sight.cone_degrees.to_radians() * (ray as f32 / RAYS as f32 - 0.5);
            let direction = Vec2::from_angle(angle).rotate(facing.0.xy());
            let far_end = eye + direction * sight.range;
            let reach = self.grid.first_wall(eye.into(), far_end.into()).unwrap_or(sight.range);
            let tint = colour.gamma_multiply(0.3 - 0.22 * reach / sight.range);
            mesh.colored_vertex(self.camera.to_screen(eye + direction * reach), tint);
            if ray > 0 {
                mesh.add_triangle(0, ray, ray + 1);
            }
        }
        self.painter.add(mesh);
    }

    pub fn route(&self, from: Vec2, walker: &GridWalker, colour: Color32) {
        let corners = [from].into_iter().chain(walker.route());
        let mut points: Vec<Pos2> = corners.map(|corner| self.camera.to_screen(corner)).collect();
        // The line starts at the far end, so that the dashes stay put as the bot walks.
        points.reverse();
        self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.5, colour), 5.0, 5.0));
        self.painter.circle_filled(points[0], 2.5, colour);
    }

    /// Paints a shot that was fired `age` seconds ago, fading out.
    pub fn shot(&self, from: Vec2, to: Vec2, age: f32) {
        let opacity = (1.0 - age / SHOT_SECONDS).max(0.0);
        let colour = SHOT.gamma_multiply(opacity);
        let impact = self.camera.to_screen(to);
        self.painter.line_segment([self.camera.to_screen(from), impact], Stroke::new(2.5, colour));
        self.painter.circle_filled(impact, (0.8 * self.camera.scale()).min(12.0) * opacity, colour);
    }

    /// Paints many bots cheaply, as a square each.
    pub fn crowd(&self, dots: impl Iterator<Item = (Vec2, Color32)>) {
        let size = egui::Vec2::splat((0.65 * self.camera.scale()).max(2.0));
        let mut mesh = Mesh::default();
        for (at, colour) in dots {
            mesh.add_colored_rect(Rect::from_center_size(self.camera.to_screen(at), size), colour);
        }
        self.painter.add(mesh);
    }

    pub fn body(&self, at: Vec2, radius: f32, facing: &Facing, colour: Color32) -> Disc {
        let centre = self.camera.to_screen(at);
        let radius = (1.15 * radius * self.camera.scale()).max(3.0);
        let eye = centre + vec2(facing.0.x, facing.0.y) * radius * 0.55;
        self.painter.circle_filled(centre, radius, colour);
        self.painter.circle_filled(eye, radius * 0.24, BACKGROUND);
        Disc { centre, radius }
    }

    /// Marks the bot that the editor shows.
    pub fn selection_ring(&self, ring: Disc) {
        self.painter.circle_stroke(ring.centre, ring.radius, Stroke::new(1.5, TEXT));
    }

    /// Writes a name on the first side of a body that has room, if any has.
    pub fn name_beside(&self, body: Disc, name: &str) {
        let name = self.painter.layout_no_wrap(name.to_owned(), FontId::proportional(12.0), TEXT);
        let distance = name.size() / 2.0 + egui::Vec2::splat(body.radius + 3.0);
        let places =
            LABEL_SIDES.map(|side| Rect::from_center_size(body.centre + side * distance, name.size()));
        let has_room = |place: &Rect| self.camera.area().contains_rect(*place) && self.is_free(*place);
        if let Some(place) = places.into_iter().find(has_room) {
            self.painter.galley(place.min, name, TEXT);
        }
    }

    /// Writes a name and a health bar above a body.
    pub fn health_above(&mut self, body: Disc, label: HealthLabel) {
        const BAR_SIZE: egui::Vec2 = vec2(40.0, 5.0);
        let text = format!("{} {:.0}", label.name, label.health);
        let text = self.painter.layout_no_wrap(text, FontId::proportional(13.0), TEXT);
        let bottom = body.centre - vec2(0.0, body.radius);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(bottom, text.size() + vec2(0.0, BAR_SIZE.y));
        let place = self.reserve_label(wanted, -1.0);

        let bar = Align2::CENTER_BOTTOM.anchor_size(place.center_bottom(), BAR_SIZE);
        let filled = bar.with_max_x(bar.left() + bar.width() * label.health / 100.0);
        self.painter.rect_filled(bar, 2, BACKGROUND);
        self.painter.rect_filled(filled, 2, label.colour);
        self.painter.galley(place.min, text, TEXT);
    }

    /// Writes a word on a coloured background below a body.
    pub fn tag_below(&mut self, body: Disc, text: &str, fill: Color32) {
        let text = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), Color32::BLACK);
        let top = body.centre + vec2(0.0, body.radius + 1.0);
        let mut wanted = Align2::CENTER_TOP.anchor_size(top, text.size());

        // The tag of a bot that is in view is kept off the map's left and right edges.
        let area = self.camera.area();
        if area.x_range().contains(top.x) {
            let push_right = (area.left() + 6.0 - wanted.left()).max(0.0);
            let push_left = (wanted.right() - (area.right() - 6.0)).max(0.0);
            wanted = wanted.translate(vec2(push_right - push_left, 0.0));
        }
        let place = self.reserve_label(wanted, 1.0);
        self.painter.rect_filled(place.expand2(vec2(5.0, 1.0)), 4, fill);
        self.painter.galley(place.min, text, Color32::BLACK);
    }

    fn is_free(&self, place: Rect) -> bool {
        self.labels.iter().all(|label| !label.intersects(place))
    }

    /// Moves a label up (-1) or down (1), by a few lines at most, until it is clear of the others.
    fn reserve_label(&mut self, wanted: Rect, direction: f32) -> Rect {
        let mut places = (0..9u8).map(|step| wanted.translate(vec2(0.0, direction * 6.0 * f32::from(step))));
        let place = places.find(|place| self.is_free(*place)).unwrap_or(wanted);
        self.labels.push(place.expand2(vec2(5.0, 1.0)));
        place
    }
}
