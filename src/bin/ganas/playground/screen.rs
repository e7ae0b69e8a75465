//! The parts of the window that a view draws in: the map, the panel beside it, and the caption under it.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{
        Context, FontId, LayerId, Painter, Pos2, Rect, Theme, Ui, UiBuilder,
        text::{LayoutJob, TextWrapping},
        vec2,
    },
};
use ganas::prelude::*;

use super::{
    MapCamera, Playground, ViewLayout,
    canvas::{BACKGROUND, FAINT, TEXT},
};

/// The height of a caption with a line of keys under it.
pub const CAPTION_HEIGHT: f32 = 46.0;
pub const BROKEN_BRAIN: &str = "The game waits until every brain can run.";
pub const NO_SHOT_WHILE_PAUSED: &str = "The game is paused. Press P, and then shoot.";
const KEY_SEPARATOR: &str = "  ·  ";

/// How the space under the bar is divided in this frame.
#[derive(Clone, Copy)]
pub(super) struct Areas {
    pub tutorial: Rect,
    pub map: Rect,
    pub side_panel: Rect,
    pub caption: Rect,
}

impl Default for Areas {
    fn default() -> Self {
        Self { tutorial: Rect::ZERO, map: Rect::ZERO, side_panel: Rect::ZERO, caption: Rect::ZERO }
    }
}

impl Areas {
    pub fn divide(space: Rect, tutorial_width: f32, layout: &ViewLayout) -> Self {
        let (tutorial, game) = space.split_left_right_at_x(space.left() + tutorial_width);
        let (top, caption) = game.split_top_bottom_at_y(game.bottom() - layout.caption_height);
        let (map, side_panel) = top.split_left_right_at_x(top.right() - layout.side_panel_width);
        Self { tutorial, map, side_panel, caption }
    }
}

/// A system that gives egui's context to an exclusive system.
pub fn egui_context(mut contexts: EguiContexts) -> Option<Context> {
    contexts.ctx_mut().ok().cloned()
}

/// A place for widgets in a part of the window, under any menus. `name` must be unique in the frame.
pub(super) fn ui_in(context: &Context, name: &'static str, area: Rect) -> Ui {
    context.set_theme(Theme::Dark);
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(area);
    let mut ui = Ui::new(context.clone(), name.into(), builder);
    ui.visuals_mut().override_text_color = Some(TEXT);
    ui
}

/// What a view's systems draw with, in [`ViewSchedule::Draw`](super::ViewSchedule::Draw).
#[derive(SystemParam)]
pub struct Screen<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    pub editor: ResMut<'w, Editor>,
    pub camera: Res<'w, MapCamera>,
    playground: Res<'w, Playground>,
    time: Res<'w, Time<Virtual>>,
    fixed_time: Res<'w, Time<Fixed>>,
}

impl Screen<'_, '_> {
    /// There is nowhere to draw until the editor has been laid out.
    fn context(&mut self) -> Option<Context> {
        self.editor.free_area()?;
        self.contexts.ctx_mut().ok().cloned()
    }

    /// A painter that is clipped to the map.
    pub fn map_painter(&mut self) -> Option<Painter> {
        Some(Painter::new(self.context()?, LayerId::background(), self.camera.area()))
    }

    /// The fraction, from 0 to 1, by which to interpolate from the previous step's positions to the latest.
    pub fn step_fraction(&self) -> f32 {
        let is_moving = !self.time.is_paused() && self.playground.is_running();
        if is_moving { self.fixed_time.overstep_fraction() } else { 1.0 }
    }

    /// Clears the panel beside the map, and returns it as a place for widgets.
    pub fn side_panel(&mut self) -> Option<Ui> {
        let area = self.playground.areas.side_panel;
        let mut ui = ui_in(&self.context()?, "side panel", area.shrink2(vec2(10.0, 6.0)));
        ui.set_clip_rect(area);
        ui.painter().rect_filled(area, 0, BACKGROUND);
        ui.style_mut().interaction.selectable_labels = false;
        Some(ui)
    }

    /// Clears the strip under the map, and returns it as a place for widgets in place of a caption.
    pub fn caption_panel(&mut self) -> Option<Ui> {
        let area = self.caption_painter()?.clip_rect();
        let mut ui = ui_in(&self.context()?, "caption", area.shrink2(vec2(10.0, 3.0)));
        ui.set_clip_rect(area);
        Some(ui)
    }

    fn caption_painter(&mut self) -> Option<Painter> {
        let area = self.playground.areas.caption;
        let painter = Painter::new(self.context()?, LayerId::background(), area);
        painter.rect_filled(area, 0, BACKGROUND);
        Some(painter)
    }

    /// Writes a caption in the strip under the map, and the keys under that.
    pub fn show_caption(&mut self, caption: &str, keys: &[&str]) {
        let Some(painter) = self.caption_painter() else { return };
        let area = painter.clip_rect();
        let caption = if self.time.is_paused() { format!("Paused. {caption}") } else { caption.to_owned() };
        let centre = area.center_top() + vec2(0.0, 14.0);
        paint_caption(&painter, centre, caption);
        paint_keys(&painter, area.center_bottom() - vec2(0.0, 11.0), keys);
    }

    /// Writes only the keys in the strip under the map.
    pub fn show_keys(&mut self, keys: &[&str]) {
        if let Some(painter) = self.caption_painter() {
            paint_keys(&painter, painter.clip_rect().center(), keys);
        }
    }
}

/// Paints one line, in smaller letters where docked panels leave little room.
fn paint_caption(painter: &Painter, centre: Pos2, caption: String) {
    let room = painter.clip_rect().width() - 16.0;
    let full_size = 17.0;
    let width = painter.layout_no_wrap(caption.clone(), FontId::proportional(full_size), TEXT).size().x;
    let size = (full_size * room / width).floor().clamp(12.0, full_size);
    let mut job = LayoutJob::simple_singleline(caption, FontId::proportional(size), TEXT);
    job.wrap = TextWrapping::truncate_at_width(room);
    let line = painter.layout_job(job);
    painter.galley(centre - line.size() / 2.0, line, TEXT);
}

/// Paints as many of the keys as fit on one line, from the first.
fn paint_keys(painter: &Painter, centre: Pos2, keys: &[&str]) {
    let room = painter.clip_rect().width() - 16.0;
    for count in (1..=keys.len()).rev() {
        let text = keys[..count].join(KEY_SEPARATOR);
        let line = painter.layout_no_wrap(text, FontId::proportional(12.0), FAINT);
        if line.size().x <= room || count == 1 {
            painter.galley(centre - line.size() / 2.0, line, FAINT);
            return;
        }
    }
}
