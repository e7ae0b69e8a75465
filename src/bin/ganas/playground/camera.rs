//! Which part of the map is on screen.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

const MIN_SCALE: f32 = 0.01;
const MAX_SCALE: f32 = 70.0;
/// The points of the screen that are left free around a whole map, both sides together.
const MARGIN: f32 = 8.0;

/// Converts between metres on the map and points on the screen.
#[derive(Resource, Clone, Copy)]
pub struct MapCamera {
    area: egui::Rect,
    centre: Vec2,
    /// Points of the screen to a metre.
    scale: f32,
    /// The scale at which the whole map fits.
    whole_map_scale: f32,
    is_moved: bool,
    is_following: bool,
}

impl Default for MapCamera {
    fn default() -> Self {
        Self {
            area: egui::Rect::ZERO,
            centre: Vec2::ZERO,
            scale: 1.0,
            whole_map_scale: 1.0,
            is_moved: false,
            is_following: false,
        }
    }
}

impl MapCamera {
    /// Sets the part of the screen that shows the map. Until the user pans or zooms, all of the map fits in it.
    pub(super) fn fit(&mut self, area: egui::Rect, map_size: Vec2) {
        let room = Vec2::new(area.width(), area.height()) - MARGIN;
        self.area = area;
        self.whole_map_scale = (room / map_size).min_element().clamp(MIN_SCALE, MAX_SCALE);
        if !self.is_moved {
            self.centre = map_size / 2.0;
            self.scale = self.whole_map_scale;
        }
        self.centre = self.centre.clamp(Vec2::ZERO, map_size);
    }

    pub fn area(&self) -> egui::Rect {
        self.area
    }

    /// Points of the screen to a metre.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn whole_map_scale(&self) -> f32 {
        self.whole_map_scale
    }

    /// Whether it has been panned or zoomed away from the whole map.
    pub fn is_moved(&self) -> bool {
        self.is_moved
    }

    /// Whether the user wants it to follow the action. The view does that, with [`look_at`](Self::look_at).
    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn toggle_following(&mut self) {
        self.is_following = !self.is_following;
        self.is_moved = false;
    }

    pub(super) fn show_whole_map(&mut self) {
        self.is_following = false;
        self.is_moved = false;
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let offset = (point - self.centre) * self.scale;
        self.area.center() + egui::vec2(offset.x, offset.y)
    }

    pub fn to_map(self, point: Pos2) -> Vec2 {
        let offset = point - self.area.center();
        self.centre + Vec2::new(offset.x, offset.y) / self.scale
    }

    /// Puts a point of the map in the middle, at this many points to a metre.
    pub fn look_at(&mut self, point: Vec2, scale: f32) {
        self.centre = point;
        self.scale = scale;
        self.is_moved = true;
    }

    /// Moves the map so that `point` of it is under `pointer`.
    pub(super) fn drag(&mut self, point: Vec2, pointer: Pos2) {
        self.centre += point - self.to_map(pointer);
        self.is_moved = true;
    }

    pub(super) fn zoom(&mut self, factor: f32, pointer: Pos2) {
        let point = self.to_map(pointer);
        self.scale = (self.scale * factor).clamp(self.whole_map_scale / 2.0, MAX_SCALE);
        self.drag(point, pointer);
    }
}
