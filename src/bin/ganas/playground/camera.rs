//! Which part of the map is on screen.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

const MOST_POINTS_A_METRE: f32 = 70.0;

#[derive(Resource)]
pub struct Camera {
    area: egui::Rect,
    centre: Vec2,
    /// Points of the screen to a metre.
    scale: f32,
    /// The scale at which the whole map fits.
    fitted: f32,
    is_moved: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { area: egui::Rect::ZERO, centre: Vec2::ZERO, scale: 1.0, fitted: 1.0, is_moved: false }
    }
}

impl Camera {
    /// Until the user pans or zooms, it shows the whole map.
    pub fn frame(&mut self, area: egui::Rect, size: Vec2) {
        self.area = area;
        self.fitted = ((Vec2::new(area.width(), area.height()) - 8.0) / size)
            .min_element()
            .clamp(0.01, MOST_POINTS_A_METRE);
        if !self.is_moved {
            self.centre = size / 2.0;
            self.scale = self.fitted;
        }
        self.centre = self.centre.clamp(Vec2::ZERO, size);
    }

    pub fn area(&self) -> egui::Rect {
        self.area
    }

    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn is_moved(&self) -> bool {
        self.is_moved
    }

    pub fn show_all(&mut self) {
        self.is_moved = false;
    }

    pub fn to_screen(&self, point: Vec2) -> Pos2 {
        self.area.center() + egui::Vec2::from(((point - self.centre) * self.scale).to_array())
    }

    pub fn to_map(&self, point: Pos2) -> Vec2 {
        self.centre + Vec2::from(<[f32; 2]>::from(point - self.area.center())) / self.scale
    }

    /// Keeps a point in the middle, this many times nearer than the whole map.
    pub fn follow(&mut self, point: Vec2, nearer: f32) {
        self.centre = point;
        self.scale = self.fitted * nearer;
        self.is_moved = true;
    }

    /// Keeps a point in the middle, at this many points to a metre or nearer.
    pub fn follow_at(&mut self, point: Vec2, scale: f32) {
        self.centre = point;
        self.scale = self.scale.max(scale);
        self.is_moved = true;
    }

    /// Moves the map so that `point` of it is under `pointer`.
    pub fn drag(&mut self, point: Vec2, pointer: Pos2) {
        self.centre += point - self.to_map(pointer);
        self.is_moved = true;
    }

    pub fn zoom(&mut self, factor: f32, pointer: Pos2) {
        let point = self.to_map(pointer);
        self.scale = (self.scale * factor).clamp(self.fitted / 2.0, MOST_POINTS_A_METRE);
        self.drag(point, pointer);
    }
}
