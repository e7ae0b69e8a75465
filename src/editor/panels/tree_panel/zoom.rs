//! Zooming a tree's graph.

use std::ops::RangeInclusive;

use bevy_egui::egui::{FontId, Rect, Ui, Vec2};

use crate::editor::widgets::style;

const ZOOM_LIMITS: RangeInclusive<f32> = 0.3..=2.0;

/// How large the graph is drawn.
pub(crate) struct Zoom {
    pub scale: f32,
    /// Where to scroll to in the next frame, so that what is under the pointer stays there.
    pub wanted_offset: Option<Vec2>,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { scale: 1.0, wanted_offset: None }
    }
}

impl Zoom {
    /// The size is rounded, since each size of text takes room in egui's texture.
    pub fn font(&self) -> FontId {
        FontId::proportional((2.0 * style::small().size * self.scale).round() / 2.0)
    }

    /// Follows Ctrl+wheel over the part of the graph that is in sight, which is scrolled by `offset`.
    pub fn follow_wheel(&mut self, ui: &Ui, in_sight: Rect, offset: Vec2) {
        let factor = ui.input(|input| input.zoom_delta());
        if factor != 1.0
            && ui.rect_contains_pointer(in_sight)
            && let Some(pointer) = ui.ctx().pointer_latest_pos()
        {
            let scale = (self.scale * factor).clamp(*ZOOM_LIMITS.start(), *ZOOM_LIMITS.end());
            let from_corner = pointer - in_sight.min;
            self.wanted_offset =
                Some(((offset + from_corner) * scale / self.scale - from_corner).max(Vec2::ZERO));
            self.scale = scale;
        }
    }
}
