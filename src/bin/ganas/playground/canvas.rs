//! Painting walls, and those who walk among them.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use ganas::prelude::*;

use super::{Playground, camera::Camera};

pub const TEXT: Color32 = Color32::from_rgb(226, 229, 235);
pub const FAINT: Color32 = Color32::from_rgb(158, 165, 178);
pub const OUTSIDE: Color32 = Color32::from_rgb(16, 18, 23);
pub const FLOOR: Color32 = Color32::from_rgb(35, 40, 50);
const WALL: Color32 = Color32::from_rgb(78, 87, 105);
pub const SHOT: Color32 = Color32::from_rgb(255, 236, 150);
const SHOT_SECONDS: f32 = 0.35;

pub struct Canvas<'a> {
    pub painter: Painter,
    pub camera: &'a Camera,
    pub grid: &'a Grid,
}

/// How far the picture is from the last step but one to the last.
pub fn share_of_step(fixed: &Time<Fixed>, time: &Time<Virtual>, playground: &Playground) -> f32 {
    if time.is_paused() || !playground.is_running() { 1.0 } else { fixed.overstep_fraction() }
}

impl Canvas<'_> {
    pub fn rect(&self, from: Vec2, to: Vec2) -> egui::Rect {
        egui::Rect::from_two_pos(self.camera.to_screen(from), self.camera.to_screen(to))
    }

    /// Runs of wall in view, skipping cells where several fall on one point of the screen.
    pub fn ground(&self) {
        let area = self.camera.area();
        let size = IVec2::new(self.grid.width(), self.grid.height());
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(area, OUTSIDE);
        mesh.add_colored_rect(self.rect(Vec2::ZERO, size.as_vec2()), FLOOR);
        let first = self.camera.to_map(area.min).as_ivec2().max(IVec2::ZERO);
        let last = (self.camera.to_map(area.max).as_ivec2() + 1).min(size);
        let stride = (1.0 / self.camera.scale()).ceil() as i32;
        let columns: Vec<i32> = (first.x..last.x).step_by(stride as usize).collect();
        for y in (first.y..last.y).step_by(stride as usize) {
            let is_wall = |x: &i32| !self.grid.is_floor([*x, y]);
            for run in columns.chunk_by(|a, b| is_wall(a) == is_wall(b)).filter(|run| is_wall(&run[0])) {
                let end = (IVec2::new(run[run.len() - 1], y) + stride).min(size);
                mesh.add_colored_rect(self.rect(IVec2::new(run[0], y).as_vec2(), end.as_vec2()), WALL);
            }
        }
        self.painter.add(mesh);
    }

    pub fn cone(&self, eye: Vec2, facing: &Facing, sight: &Sight, colour: Color32) {
        const RAYS: u32 = 160;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.camera.to_screen(eye), colour.gamma_multiply(0.3));
        for ray in 0..=RAYS {
            let way = Vec2::from_angle(sight.cone_degrees.to_radians() * (ray as f32 / RAYS as f32 - 0.5))
                .rotate(facing.0.xy());
            let reach =
                self.grid.first_wall(eye.into(), (eye + way * sight.range).into()).unwrap_or(sight.range);
            let tint = colour.gamma_multiply(0.3 - 0.22 * reach / sight.range);
            mesh.colored_vertex(self.camera.to_screen(eye + way * reach), tint);
            if ray > 0 {
                mesh.add_triangle(0, ray, ray + 1);
            }
        }
        self.painter.add(mesh);
    }

    pub fn route(&self, from: Vec2, walker: &GridWalker, colour: Color32) {
        let points: Vec<Pos2> =
            [from].into_iter().chain(walker.route()).map(|point| self.camera.to_screen(point)).collect();
        // From the far end, so that the dashes stay put as the bot walks.
        let backwards: Vec<Pos2> = points.into_iter().rev().collect();
        self.painter.extend(Shape::dashed_line(&backwards, Stroke::new(1.5, colour), 5.0, 5.0));
        self.painter.circle_filled(backwards[0], 2.5, colour);
    }

    pub fn shot(&self, from: Vec2, to: Vec2, age: f32) {
        let left = (1.0 - age / SHOT_SECONDS).max(0.0);
        self.painter.line_segment(
            [from, to].map(|end| self.camera.to_screen(end)),
            Stroke::new(2.5, SHOT.gamma_multiply(left)),
        );
        self.painter.circle_filled(
            self.camera.to_screen(to),
            (0.8 * self.camera.scale()).min(12.0) * left,
            SHOT.gamma_multiply(left),
        );
    }

    pub fn crowd(&self, dots: impl Iterator<Item = (Vec2, Color32)>) {
        let mut mesh = Mesh::default();
        let size = egui::Vec2::splat((0.65 * self.camera.scale()).max(2.0));
        dots.for_each(|(at, colour)| {
            mesh.add_colored_rect(egui::Rect::from_center_size(self.camera.to_screen(at), size), colour)
        });
        self.painter.add(mesh);
    }

    /// Gives its centre and radius on screen.
    pub fn body(&self, at: Vec2, radius: f32, facing: &Facing, colour: Color32) -> (Pos2, f32) {
        let centre = self.camera.to_screen(at);
        let radius = (1.15 * radius * self.camera.scale()).max(3.0);
        self.painter.circle_filled(centre, radius, colour);
        self.painter.circle_filled(
            centre + vec2(facing.0.x, facing.0.y) * radius * 0.55,
            radius * 0.24,
            OUTSIDE,
        );
        (centre, radius)
    }

    /// On whichever side has room.
    pub fn name_player(&self, centre: Pos2, radius: f32, labelled: &[egui::Rect]) {
        let name = self.painter.layout_no_wrap("player".to_owned(), FontId::proportional(12.0), TEXT);
        let reach = name.size() / 2.0 + egui::Vec2::splat(radius + 3.0);
        let sides = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)];
        let mut places =
            sides.into_iter().map(|side| egui::Rect::from_center_size(centre + side * reach, name.size()));
        let is_free = |place: &egui::Rect| {
            self.camera.area().contains_rect(*place) && labelled.iter().all(|other| !other.intersects(*place))
        };
        places.find(is_free).into_iter().for_each(|place| self.painter.galley(place.min, name.clone(), TEXT));
    }

    /// Health is out of 100.
    pub fn labels(
        &self,
        (centre, clearance): (Pos2, f32),
        (name, health): (&str, f32),
        colour: Color32,
        (text, fill): (&str, Color32),
        labelled: &mut Vec<egui::Rect>,
    ) {
        let name = format!("{name} {health:.0}");
        let name = self.painter.layout_no_wrap(name, FontId::proportional(13.0), TEXT);
        let tag =
            Align2::CENTER_BOTTOM.anchor_size(centre - vec2(0.0, clearance), name.size() + vec2(0.0, 5.0));
        let tag = clear_of(labelled, tag, -1.0);
        let bar = Align2::CENTER_BOTTOM.anchor_size(tag.center_bottom(), vec2(40.0, 5.0));
        self.painter.rect_filled(bar, 2, OUTSIDE);
        self.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * health / 100.0), 2, colour);
        self.painter.galley(tag.min, name, TEXT);
        self.tag(centre + vec2(0.0, clearance + 1.0), (text, fill), labelled);
    }

    /// A word on a coloured ground, hanging from a point.
    pub fn tag(&self, top: Pos2, (text, fill): (&str, Color32), labelled: &mut Vec<egui::Rect>) {
        let label = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), Color32::BLACK);
        let mut place = Align2::CENTER_TOP.anchor_size(top, label.size());
        let room = self.camera.area();
        if room.x_range().contains(top.x) {
            let left = room.left() + 6.0 - place.left();
            let right = room.right() - 6.0 - place.right();
            place = place.translate(vec2(left.max(0.0) + right.min(0.0), 0.0));
        }
        let place = clear_of(labelled, place, 1.0);
        self.painter.rect_filled(place.expand2(vec2(5.0, 1.0)), 4, fill);
        self.painter.galley(place.min, label, Color32::BLACK);
    }
}

/// Moves a label up or down, by a few lines at most, off those that are already placed.
fn clear_of(placed: &mut Vec<egui::Rect>, label: egui::Rect, way: f32) -> egui::Rect {
    let mut places = (0..9u8).map(|step| label.translate(vec2(0.0, way * 6.0 * f32::from(step))));
    let free = places.find(|place| placed.iter().all(|other| !other.intersects(*place))).unwrap_or(label);
    placed.push(free.expand2(vec2(5.0, 1.0)));
    free
}
