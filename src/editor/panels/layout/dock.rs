//! The dock: tabs that the user can drag around the game, and the frame in which each is drawn.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, CornerRadius, Id, Layout, Margin, Popup, Rect, Response, RichText, ScrollArea, Stroke, Ui,
    UiBuilder, Vec2, WidgetInfo, WidgetText, WidgetType, vec2,
};
use egui_dock::{DockArea, TabViewer, tab_viewer::OnCloseResponse};

use super::tab_contents::Panels;
use crate::{
    editor::{
        Editor,
        panels::{
            view::{ListedBot, SideTab, View},
            workspace::{ShownTab, Tab},
        },
        widgets::style,
    },
    text::t,
};

const TAB_BAR_HEIGHT: f32 = 26.0;
/// At this size the six titles at the side fit in either language, with a count of findings.
const TITLE_SIZE: f32 = 13.0;
const MARGIN: Vec2 = vec2(10.0, 5.0);
/// With this much room beside the titles, a tab's own header goes there, and leaves more height to the rest.
const HEADER_WIDTH: f32 = 420.0;

pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[ListedBot],
    view: Option<&View>,
) {
    let size = ui.available_size();
    let (arrangement, mut dock) = editor.panels.workspace.take_dock(size, &editor.selection, view);
    let mut viewer = Viewer {
        panels: Panels { world, editor, bots, view },
        shown: Vec::new(),
        clicked: None,
        titles_end: 0.0,
    };
    DockArea::new(&mut dock)
        .id(Id::new("ganas dock"))
        .style(dock_style(ui))
        .hidable_tab_bars(true)
        .tab_context_menus(false)
        .show_close_buttons(false)
        .show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .show_inside(ui, &mut viewer);

    let Viewer { shown, clicked, .. } = viewer;
    match clicked {
        Some(Tab::Side(tab)) => {
            editor.selection.side_tab = tab;
            editor.selection.wants_scroll = true;
        }
        Some(Tab::Bottom(tab)) => editor.selection.bottom_tab = Some(tab),
        Some(Tab::Game) | None => {}
    }
    editor.panels.workspace.shown = shown;
    editor.panels.workspace.put_back(&arrangement, dock);
}

fn dock_style(ui: &Ui) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(ui.style());
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.separator.color_idle = style::RAISED;
    dock.separator.extra = 60.0;
    dock.tab_bar.bg_fill = style::PANEL;
    dock.tab_bar.hline_color = style::RAISED;
    dock.tab_bar.height = TAB_BAR_HEIGHT;
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    // The game's place has no title, and nothing of the dock's may take a click there.
    dock.buttons.show_tab_bar_size = 0.0;
    dock.buttons.show_tab_bar_hover_expand = 0.0;

    let tab = &mut dock.tab;
    tab.tab_body.hidden_tab_bar_drag_height = Some(0.0);
    tab.tab_body.inner_margin = Margin::ZERO;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    tab.tab_body.bg_fill = style::PANEL;
    let selected = ui.visuals().selection.bg_fill;
    for (look, fill) in [
        (&mut tab.active, selected),
        (&mut tab.focused, selected),
        (&mut tab.active_with_kb_focus, selected),
        (&mut tab.focused_with_kb_focus, selected),
        (&mut tab.hovered, style::RAISED),
        (&mut tab.inactive_with_kb_focus, style::RAISED),
        (&mut tab.inactive, style::PANEL),
    ] {
        look.bg_fill = fill;
        look.outline_color = fill;
        look.text_color = style::TEXT;
    }
    dock
}

struct Viewer<'a> {
    panels: Panels<'a>,
    shown: Vec<ShownTab>,
    clicked: Option<Tab>,
    /// Where the last title that was drawn ends. A place's titles are drawn just before its contents.
    titles_end: f32,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::new(("ganas tab", *tab))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let text = RichText::new(self.title_of(*tab)).size(TITLE_SIZE);
        if self.findings_in(*tab) > 0 { text.color(style::ATTENTION) } else { text }.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &Response) {
        let is_shown = self.panels.editor.panels.workspace.shows(*tab);
        response
            .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_shown, self.title_of(*tab)));
        if let Tab::Side(side) = tab {
            response.clone().on_hover_text(side.label().tooltip);
        }
        Popup::context_menu(response).style(style::for_menus).show(|ui| {
            if ui.button(t("Close this panel")).clicked() {
                self.on_close(tab);
            }
        });
        if response.clicked() {
            self.clicked = Some(*tab);
        }
        self.titles_end = response.rect.right();
    }

    fn on_close(&mut self, tab: &mut Tab) -> OnCloseResponse {
        self.panels.editor.panels.workspace.set_open(*tab, false);
        OnCloseResponse::Ignore
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let area = ui.max_rect();
        self.shown.push(ShownTab { tab: *tab, area });
        // The old tab is drawn once more after a click on another, so that a field being typed in can commit.
        let before = self.panels.editor.panels.workspace.shown.iter().find(|shown| shown.area == area);
        let tab = before.filter(|_| self.clicked == Some(*tab)).map_or(*tab, |before| before.tab);

        let mut ui =
            ui.new_child(UiBuilder::new().id(Id::new(("ganas panel", tab))).max_rect(area.shrink2(MARGIN)));
        style::apply(&mut ui);
        let least = least_size(tab);
        if ui.available_width() >= least.x && ui.available_height() >= least.y {
            self.show_tab(&mut ui, tab, area);
        } else {
            let size = (ui.available_size() - Vec2::splat(10.0)).max(least);
            ScrollArea::both().auto_shrink(false).show(&mut ui, |ui| {
                let (_, room) = ui.allocate_space(size);
                self.show_tab(&mut ui.new_child(UiBuilder::new().max_rect(room)), tab, area);
            });
        }
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn clear_background(&self, tab: &Tab) -> bool {
        *tab != Tab::Game
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false, false]
    }
}

/// In less room than this, a tab scrolls.
fn least_size(tab: Tab) -> Vec2 {
    match tab {
        Tab::Game => -Vec2::INFINITY,
        Tab::Side(_) => vec2(320.0, 280.0),
        Tab::Bottom(_) => vec2(380.0, 150.0),
    }
}

impl Viewer<'_> {
    fn findings_in(&self, tab: Tab) -> usize {
        let state = &self.panels.editor.panels;
        match tab {
            Tab::Side(SideTab::Lint) => state.findings.count(),
            Tab::Side(SideTab::Changes) => state.expectations.failing_count(),
            _ => 0,
        }
    }

    fn title_of(&self, tab: Tab) -> String {
        match self.findings_in(tab) {
            0 => tab.title().to_owned(),
            count => format!("{} ⚠ {count}", tab.title()),
        }
    }

    fn show_tab(&mut self, ui: &mut Ui, tab: Tab, area: Rect) {
        match tab {
            Tab::Game => {}
            Tab::Side(tab) => self.panels.side_tab(ui, tab),
            Tab::Bottom(tab) => {
                let across = self.titles_end + MARGIN.x..=area.right() - MARGIN.x;
                let beside_titles =
                    Rect::from_x_y_ranges(across, area.top() - TAB_BAR_HEIGHT..=area.top() - 1.0);
                if beside_titles.width() >= HEADER_WIDTH {
                    let row = UiBuilder::new().id_salt("header").max_rect(beside_titles);
                    let mut header = ui.new_child(row.layout(Layout::left_to_right(Align::Center)));
                    header.set_clip_rect(beside_titles);
                    self.panels.header(&mut header, tab);
                } else {
                    ui.horizontal(|ui| self.panels.header(ui, tab));
                }
                self.panels.bottom_tab(ui, tab);
            }
        }
    }
}
