//! The editor's look, applied to its own panels and not to the game's.

use std::collections::HashMap;

use bevy_egui::egui::{self, Color32, FontId, Frame, Margin, Style, TextStyle, Ui, Visuals};

pub(crate) use crate::file::short_name;

pub(crate) const PANEL: Color32 = Color32::from_rgb(27, 30, 37);
/// The background of plots and bars.
pub(crate) const WELL: Color32 = Color32::from_rgb(16, 18, 23);
/// The background of buttons and of what is selected, and the colour of grid lines.
pub(crate) const RAISED: Color32 = Color32::from_rgb(42, 47, 58);
pub(crate) const TEXT: Color32 = Color32::from_rgb(226, 229, 235);
pub(crate) const FAINT: Color32 = Color32::from_rgb(158, 165, 178);
pub(crate) const ATTENTION: Color32 = Color32::from_rgb(255, 200, 90);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
/// What can be dragged, and nothing else, is pure white.
pub(crate) const HANDLE: Color32 = Color32::WHITE;

/// Okabe and Ito's colours, which stay apart under each kind of colour blindness. Their dark blue is
/// lightened for a dark background, and a pale green stands in for their black.
const NODE_COLOURS: [Color32; 8] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(0, 158, 115),
    Color32::from_rgb(213, 94, 0),
    Color32::from_rgb(130, 140, 255),
    Color32::from_rgb(170, 230, 200),
];

/// A colour for each path, so that `heal` looks the same in every brain.
#[derive(Default)]
pub(crate) struct Palette(HashMap<String, Color32>);

impl Palette {
    pub fn colour(&mut self, path: &str) -> Color32 {
        if let Some(colour) = self.0.get(path) {
            return *colour;
        }
        let colour = NODE_COLOURS[self.0.len() % NODE_COLOURS.len()];
        self.0.insert(path.to_owned(), colour);
        colour
    }
}

pub(crate) fn apply(ui: &mut Ui) {
    restyle(ui.style_mut());
}

/// The style for pop-ups, which need their own.
///
/// A pop-up starts from the game's style, and not from that of the panel which opened it.
pub(crate) fn for_menus(style: &mut Style) {
    restyle(style);
    egui::containers::menu::menu_style(style);
}

fn restyle(style: &mut Style) {
    style.visuals = Visuals::dark();
    style.visuals.weak_text_color = Some(FAINT);
    let widgets = &mut style.visuals.widgets;
    for state in
        [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active]
    {
        state.fg_stroke.color = TEXT;
    }
    widgets.inactive.weak_bg_fill = RAISED;
    widgets.inactive.bg_fill = RAISED;
    style.spacing.button_padding = egui::vec2(7.0, 2.0);
    style.spacing.scroll =
        egui::style::ScrollStyle { floating_allocated_width: 8.0, ..egui::style::ScrollStyle::thin() };
    style.visuals.text_edit_bg_color = Some(WELL);
    style.interaction.selectable_labels = false;
    style.text_styles.insert(TextStyle::Small, small());
}

pub(crate) fn panel_frame() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 6))
}

pub(crate) fn small() -> FontId {
    FontId::proportional(12.0)
}

/// The last part of a path: a node's id, or a file's name.
pub(crate) fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
