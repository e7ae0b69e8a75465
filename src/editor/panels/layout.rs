//! One frame of the open editor: the strip along the bottom, and the dock above it.

mod dock;
mod tab_contents;

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Frame, Layout, Panel, PopupCloseBehavior, Rect, Ui, UiBuilder,
    containers::menu::{MenuButton, MenuConfig},
};

use super::{
    dropped, file_bar, search, timeline,
    view::{BottomTab, ListedBot, SideTab, View, list_bots},
    workspace::{Tab, Workspace},
};
use crate::{
    editor::{Editor, widgets::style},
    text::{Language, t},
};

/// The width, at the right of the timeline, of the menus and of the buttons that undo and save.
const CONTROLS_WIDTH: f32 = 340.0;
const CONTROLS_HEIGHT: f32 = 60.0;

/// Returns the area that is left to the game.
pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor) -> Rect {
    let clock = ui.input(|input| input.time);
    if let Err(problem) =
        editor.panels.workspace.sync_with_disk(world, editor.document.edits.is_pointer_down())
    {
        editor.document.report_error(problem);
    }
    let edits = &editor.document.edits;
    let workspace = &editor.panels.workspace;
    editor.playback.begin_frame(world, edits);
    editor.document.catalog.refresh(world, edits, clock, workspace.shows(SideTab::Build));

    let bots = list_bots(world, &editor.playback, editor.selection.bot);
    let has_plot_in_sight = workspace.shows(BottomTab::Curve) || workspace.shows(BottomTab::Map);
    let view = View::of(world, &bots, &mut editor.selection, &editor.playback, has_plot_in_sight);
    let view = view.as_ref();
    if let Some(bot) = editor.selected() {
        editor.document.registered.refresh(world, bot, clock);
    }
    editor.panels.findings.refresh(world, &editor.playback, view, clock, edits.is_pointer_down());
    editor.panels.expectations.refresh(world, edits, clock);
    editor.panels.ghosts.refresh(world, &editor.playback);

    let strip = Panel::bottom("ganas timeline").frame(style::panel_frame()).resizable(false);
    strip.show(ui, |ui| bottom_strip(ui, world, editor, &bots, view));
    let whole = ui.available_rect_before_wrap();
    if let Some(game) = editor.panels.workspace.area_of(Tab::Game) {
        leave_only(ui, game);
    }
    let mut dock_ui = ui.new_child(UiBuilder::new().id_salt("dock").max_rect(whole));
    dock::show(&mut dock_ui, world, editor, &bots, view);

    dropped::show(ui, world, editor, view);
    editor.panels.workspace.area_of(Tab::Game).unwrap_or(whole)
}

/// Takes all but the game's area from `ui`, for a game that goes on to draw its own widgets in what is left.
fn leave_only(ui: &mut Ui, game: Rect) {
    let whole = ui.available_rect_before_wrap();
    for (panel, size) in [
        (Panel::left("ganas left"), game.left() - whole.left()),
        (Panel::right("ganas right"), whole.right() - game.right()),
        (Panel::top("ganas top"), game.top() - whole.top()),
        (Panel::bottom("ganas bottom"), whole.bottom() - game.bottom()),
    ] {
        if size >= 1.0 {
            let spacer =
                panel.frame(Frame::NONE).resizable(false).show_separator_line(false).exact_size(size);
            spacer.show(ui, |ui| ui.expand_to_include_rect(ui.max_rect()));
        }
    }
}

fn bottom_strip(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[ListedBot],
    view: Option<&View>,
) {
    let whole = ui.available_rect_before_wrap();
    let (left, right) = whole.split_left_right_at_x(whole.right() - CONTROLS_WIDTH);
    let has_timeline = *editor.panels.workspace.shows_timeline();
    if has_timeline {
        let area = left.with_max_x(left.right() - 20.0);
        ui.scope_builder(UiBuilder::new().id_salt("timeline").max_rect(area), |ui| {
            ui.set_min_height(CONTROLS_HEIGHT);
            timeline::show(ui, world, editor, bots, view);
        });
    } else {
        ui.set_min_height(CONTROLS_HEIGHT);
    }
    ui.expand_to_include_x(whole.right());

    let area = right.with_max_y(right.top() + CONTROLS_HEIGHT);
    let mut ui = ui.new_child(UiBuilder::new().id_salt("controls").max_rect(area));
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let workspace = &mut editor.panels.workspace;
            if editor.language.is_none() {
                language_button(ui, workspace.language());
            }
            panels_menu(ui, workspace);
            search::show(ui, world, editor, view);
        });
    });
    file_bar::show(&mut ui, world, editor);
}

/// Offers the other language, by its own name.
fn language_button(ui: &mut Ui, chosen: &mut Option<Language>) {
    let other = if *chosen == Some(Language::Spanish) { Language::English } else { Language::Spanish };
    if ui.button(other.own_name()).clicked() {
        *chosen = Some(other);
    }
}

fn panels_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let config =
        MenuConfig::new().style(style::for_menus).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(t("Panels")).config(config).ui(ui, |ui| {
        for tab in Tab::panels() {
            let mut is_open = workspace.is_open(tab);
            if ui.checkbox(&mut is_open, tab.title()).changed() {
                workspace.set_open(tab, is_open);
            }
        }
        ui.checkbox(workspace.shows_timeline(), t("Timeline"));
        ui.separator();
        ui.weak(t("Drag a tab by its title to move it."));
        if ui.button(t("Reset the layout")).clicked() {
            workspace.reset();
            ui.close();
        }
    });
}
