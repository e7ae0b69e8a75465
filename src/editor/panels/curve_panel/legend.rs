//! The row above the plot that says what each line and shade means.
//!
//! egui_plot's own legend would cover the curve, and does not tell a dashed line from a solid one.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, vec2};

use crate::editor::widgets::style;

const SWATCH_WIDTH: f32 = 16.0;

pub(super) struct Legend {
    painter: Painter,
    /// The middle of the next entry's left edge.
    cursor: Pos2,
}

impl Legend {
    /// Starts a row at `start`, which ends at the edge of the painter's clip rectangle.
    pub fn new(painter: Painter, start: Pos2) -> Self {
        Self { painter, cursor: start }
    }

    pub fn solid_line(&mut self, stroke: Stroke, text: &str) {
        self.add(Shape::line_segment(self.swatch_line(), stroke), text);
    }

    pub fn dashed_line(&mut self, stroke: Stroke, text: &str) {
        self.add(Shape::dashed_line(&self.swatch_line(), stroke, 6.0, 4.0).into(), text);
    }

    pub fn patch(&mut self, colour: Color32, text: &str) {
        let patch = Align2::LEFT_CENTER.anchor_size(self.cursor, vec2(SWATCH_WIDTH, 12.0));
        self.add(Shape::rect_filled(patch, 2, colour.gamma_multiply(2.0)), text);
    }

    /// Writes a hint at the right end of the row, if there is room for it.
    pub fn hint(self, text: &str, right: f32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), style::small(), style::FAINT);
        let rect = Align2::RIGHT_CENTER.anchor_size(Pos2::new(right, self.cursor.y), galley.size());
        if rect.left() >= self.cursor.x {
            self.painter.galley(rect.min, galley, style::FAINT);
        }
    }

    fn swatch_line(&self) -> [Pos2; 2] {
        [self.cursor, self.cursor + vec2(SWATCH_WIDTH, 0.0)]
    }

    /// Adds an entry, unless it would be cut off.
    fn add(&mut self, swatch: Shape, text: &str) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), style::small(), style::FAINT);
        let rect =
            Align2::LEFT_CENTER.anchor_size(self.cursor + vec2(SWATCH_WIDTH + 5.0, 0.0), galley.size());
        if rect.right() <= self.painter.clip_rect().right() {
            self.painter.add(swatch);
            self.painter.galley(rect.min, galley, style::FAINT);
            self.cursor.x = rect.right() + 12.0;
        }
    }
}
