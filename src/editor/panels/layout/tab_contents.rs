//! The panel that each tab shows.

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{RichText, Ui, UiBuilder};

use crate::{
    editor::{
        Editor,
        panels::{
            all_curves, build, changes, cost, curve_panel, decision_map, influence_panel, inspector, lint,
            memory, state_diagram, teaching, tree_panel,
            view::{BottomTab, ListedBot, SideTab, View, why_no_view},
        },
        widgets,
    },
    text::t,
};

/// More bots than this, or more letters in all their names, go in a drop-down list.
const MAX_BOT_TABS: usize = 3;
const MAX_BOT_TAB_LETTERS: usize = 30;

/// All that a panel may need.
pub(super) struct Panels<'a> {
    pub world: &'a mut World,
    pub editor: &'a mut Editor,
    pub bots: &'a [ListedBot],
    pub view: Option<&'a View>,
}

impl Panels<'_> {
    pub fn side_tab(&mut self, ui: &mut Ui, tab: SideTab) {
        let Self { world, editor, .. } = self;
        ui.horizontal(|ui| bot_tabs(ui, editor, self.bots));
        ui.separator();

        let can_edit = editor.selected().is_some();
        let Some(view) = self.view else {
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
                ui.weak(t("A recording cannot be edited."));
            }
            SideTab::Memory if !can_edit => _ = ui.weak(t("A recording holds only decisions.")),
            SideTab::Why => inspector::show(ui, world, editor, view),
            SideTab::Build => build::show(ui, world, editor, Some(view)),
            SideTab::Teach => teaching::show(ui, world, editor, view),
            SideTab::Changes => changes::show(ui, world, editor, view),
            SideTab::Memory => memory::show(ui, world, editor, view.bot),
            SideTab::Lint => lint::show(ui, world, editor, view),
        }
    }

    pub fn header(&mut self, ui: &mut Ui, tab: BottomTab) {
        let Self { world, editor, .. } = self;
        let Some(view) = self.view.filter(|view| view.has_tab(tab)) else { return };
        match tab {
            BottomTab::Curve => curve_panel::header(ui, world, editor, view),
            BottomTab::AllCurves => all_curves::header(ui),
            BottomTab::Tree => tree_panel::header(ui, editor, view),
            BottomTab::States => state_diagram::header(ui),
            BottomTab::Map => decision_map::header(ui, editor, view),
            BottomTab::Influence => influence_panel::header(ui, editor, view),
            BottomTab::Cost => cost::header(ui, editor),
        }
    }

    pub fn bottom_tab(&mut self, ui: &mut Ui, tab: BottomTab) {
        let Self { world, editor, .. } = self;
        let Some(view) = self.view else { return };
        match tab {
            _ if !view.has_tab(tab) => _ = ui.weak(t("This bot's brain has nothing to show here.")),
            BottomTab::Curve => curve_panel::show(ui, world, editor, view),
            BottomTab::AllCurves => all_curves::show(ui, editor, view),
            BottomTab::Tree => tree_panel::show(ui, world, editor, view),
            BottomTab::States => state_diagram::show(ui, editor, view),
            BottomTab::Influence => influence_panel::show(ui, world, editor, view),
            BottomTab::Cost => cost::show(ui, world, editor, view),
            BottomTab::Map => curve_and_map(ui, world, editor, self.bots, view),
        }
    }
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

/// Unless it is in sight elsewhere, the curve stays beside the map, so that the user can watch the map change
/// while dragging a key.
fn curve_and_map(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[ListedBot], view: &View) {
    let mut map_area = ui.available_rect_before_wrap();
    let workspace = &editor.panels.workspace;
    if !(workspace.shows(BottomTab::Curve) && workspace.shows(BottomTab::Map)) {
        let curve_area;
        (curve_area, map_area) = map_area.split_left_right_at_fraction(0.36);
        let mut curve_ui = ui.new_child(UiBuilder::new().id_salt("small curve").max_rect(curve_area));
        curve_panel::show_plot_only(&mut curve_ui, world, editor, view);
    }
    decision_map::show(ui, world, editor, bots, view, map_area);
}
