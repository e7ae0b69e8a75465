//! Arranges the panels around the game, and shows the chosen tab in each.

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{Align, Layout, Panel, RichText, Ui, UiBuilder};

use super::{
    all_curves, build, changes, curve_panel, decision_map, dropped, file_bar, influence_panel, inspector,
    lint, memory, search, state_diagram, teaching, timeline, tree_panel,
    view::{BottomTab, ListedBot, SideTab, View, list_bots, why_no_view},
};
use crate::editor::{
    Editor,
    widgets::{self, style},
};

/// More bots than this, or more letters in all their names, go in a drop-down list.
const MAX_BOT_TABS: usize = 3;
const MAX_BOT_TAB_LETTERS: usize = 24;
const FILE_BAR_HEIGHT: f32 = 44.0;

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor) {
    let clock = ui.input(|input| input.time);
    let edits = &editor.document.edits;
    editor.playback.begin_frame(world, edits);
    editor.document.catalog.refresh(world, edits, clock, editor.selection.side_tab == SideTab::Build);

    let bots = list_bots(world, &editor.playback, editor.selection.bot);
    let view = View::of(world, &bots, &mut editor.selection, &editor.playback);
    let view = view.as_ref();
    if let Some(bot) = editor.selected() {
        editor.document.registered.refresh(world, bot, clock);
    }
    editor.panels.findings.refresh(world, &editor.playback, view, clock, edits.is_pointer_down());

    editor.panels.expectations.refresh(world, edits, clock);
    editor.panels.ghosts.refresh(world, &editor.playback);

    let frame = style::panel_frame();
    Panel::right("ganas inspector")
        .frame(frame)
        .default_size(360.0)
        .size_range(340.0..=600.0)
        .show(ui, |ui| side_panel(ui, world, editor, &bots, view));
    Panel::bottom("ganas timeline")
        .frame(frame)
        .resizable(false)
        .show(ui, |ui| timeline::show(ui, world, editor, &bots, view));
    let bottom = Panel::bottom("ganas curve").frame(frame).resizable(true);
    bottom.default_size(250.0).size_range(230.0..=700.0).show(ui, |ui| {
        let whole = ui.available_rect_before_wrap();
        if let Some(view) = view {
            bottom_panel(&mut ui.new_child(UiBuilder::new().max_rect(whole)), world, editor, &bots, view);
        }
        ui.expand_to_include_rect(whole);
    });
    dropped::show(ui, world, editor, view);
}

fn side_panel(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[ListedBot], view: Option<&View>) {
    // The old tab is drawn once more after a click on another, so that a field being typed in can commit.
    let shown_tab = editor.selection.side_tab;
    let whole = ui.available_rect_before_wrap();
    ui.expand_to_include_rect(whole);
    let (top, bottom) = whole.split_top_bottom_at_y(whole.bottom() - FILE_BAR_HEIGHT);

    let mut upper = ui.new_child(UiBuilder::new().id_salt("tabs").max_rect(top));
    upper.horizontal(|ui| {
        bot_tabs(ui, editor, bots);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| search::show(ui, world, editor, view));
    });
    upper.horizontal_wrapped(|ui| side_tabs(ui, editor));
    upper.separator();
    side_tab_contents(&mut upper, world, editor, shown_tab, view);
    editor.selection.wants_scroll |= editor.selection.side_tab != shown_tab;

    let bar = bottom.with_min_y(bottom.top() + 6.0);
    file_bar::show(&mut ui.new_child(UiBuilder::new().id_salt("files").max_rect(bar)), world, editor);
}

fn bot_tabs(ui: &mut Ui, editor: &mut Editor, bots: &[ListedBot]) {
    let mut chosen: Option<Entity> = editor.selection.bot;
    let letters: usize = bots.iter().map(|bot| bot.name.len()).sum();
    if bots.len() <= MAX_BOT_TABS && letters <= MAX_BOT_TAB_LETTERS {
        for bot in bots {
            ui.selectable_value(&mut chosen, Some(bot.entity), RichText::new(&bot.name).size(16.0));
        }
    } else {
        let name = bots.iter().find(|bot| Some(bot.entity) == chosen).map_or("", |bot| &bot.name);
        let items = bots.iter().map(|bot| (bot.entity, bot.name.as_str()));
        chosen = widgets::choice(ui, "bot", name, 220.0, |ui| widgets::pick(ui, items)).or(chosen);
    }
    if let Some(bot) = chosen {
        editor.selection.select_bot(bot);
    }
}

fn side_tabs(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().button_padding.x = 4.0;
    for &tab in SideTab::ALL {
        let label = tab.label();
        let findings = match tab {
            SideTab::Lint => editor.panels.findings.count(),
            SideTab::Changes => editor.panels.expectations.failing_count(),
            _ => 0,
        };
        let title = if findings > 0 {
            RichText::new(format!("{} ⚠ {findings}", label.title)).color(style::ATTENTION)
        } else {
            RichText::new(label.title)
        };
        ui.selectable_value(&mut editor.selection.side_tab, tab, title).on_hover_text(label.tooltip);
    }
}

fn side_tab_contents(ui: &mut Ui, world: &mut World, editor: &mut Editor, tab: SideTab, view: Option<&View>) {
    let can_edit = editor.selected().is_some();
    let Some(view) = view else {
        // An empty or broken brain makes no decision, but the Build tab can still fill or replace it.
        if tab == SideTab::Build && can_edit {
            build::show(ui, world, editor, None);
        } else {
            ui.weak(why_no_view(world, editor.selected()));
        }
        return;
    };
    match tab {
        SideTab::Build | SideTab::Teach | SideTab::Changes if !can_edit => {
            _ = ui.weak("A recording cannot be edited.")
        }
        SideTab::Memory if !can_edit => _ = ui.weak("A recording holds only decisions."),
        SideTab::Why => inspector::show(ui, world, editor, view),
        SideTab::Build => build::show(ui, world, editor, Some(view)),
        SideTab::Teach => teaching::show(ui, world, editor, view),
        SideTab::Changes => changes::show(ui, world, editor, view),
        SideTab::Memory => memory::show(ui, world, editor, view.bot),
        SideTab::Lint => lint::show(ui, world, editor, view),
    }
}

fn bottom_panel(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[ListedBot], view: &View) {
    ui.horizontal(|ui| {
        for &tab in BottomTab::ALL {
            if view.has_tab(tab) && ui.selectable_label(view.bottom_tab == tab, tab.title()).clicked() {
                editor.selection.bottom_tab = Some(tab);
            }
        }
        ui.separator();
        match view.bottom_tab {
            BottomTab::Curve => curve_panel::header(ui, world, editor, view),
            BottomTab::AllCurves => all_curves::header(ui),
            BottomTab::Tree => tree_panel::header(ui, editor, view),
            BottomTab::States => state_diagram::header(ui),
            BottomTab::Map => decision_map::header(ui, editor, view),
            BottomTab::Influence => influence_panel::header(ui, editor, view),
        }
    });
    match view.bottom_tab {
        BottomTab::Curve => curve_panel::show(ui, world, editor, view),
        BottomTab::AllCurves => all_curves::show(ui, editor, view),
        BottomTab::Tree => tree_panel::show(ui, world, editor, view),
        BottomTab::States => state_diagram::show(ui, editor, view),
        BottomTab::Influence => influence_panel::show(ui, world, editor, view),
        BottomTab::Map => curve_and_map(ui, world, editor, bots, view),
    }
}

/// The curve stays beside the map, so that the user can watch the map change while dragging a key.
fn curve_and_map(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[ListedBot], view: &View) {
    let (curve_area, map_area) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.36);
    let mut curve_ui = ui.new_child(UiBuilder::new().id_salt("small curve").max_rect(curve_area));
    curve_panel::show_plot_only(&mut curve_ui, world, editor, view);
    decision_map::show(ui, world, editor, bots, view, map_area);
}
