//! The named branches of a tree that its conditions keep from starting, and what each needs.

use bevy_egui::egui::{Label, RichText, Sense, Ui};

use crate::{
    brain::Node,
    editor::{Editor, panels::view::View, widgets::style},
    text::tr,
};

const MAX_LISTED: usize = 8;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, view: &View, node: &Node) {
    let Some(tree) = node.tree() else { return };
    let activity = view.decision.activity.as_deref().unwrap_or_default();
    let named = tree.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.name.as_deref()?)));
    // A branch that is running may go on under a condition that would not let it start.
    let idle = named.filter(|(_, name)| activity.split('/').all(|running| running != *name));
    let blocked = idle.filter_map(|(row, name)| {
        let unmet = view.inspection().unmet_in_branch(node, row)?;
        Some((row, tr!("{name} cannot start unless {unmet}", name, unmet)))
    });
    for (row, text) in blocked.take(MAX_LISTED) {
        let label =
            Label::new(RichText::new(text).small().color(style::ATTENTION)).wrap().sense(Sense::click());
        if ui.add(label).clicked() {
            editor.selection.select_tree(node.path(), Some(row));
        }
        ui.add_space(2.0);
    }
}
