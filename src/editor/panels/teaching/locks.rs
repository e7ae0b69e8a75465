//! Locking nodes and curves against teaching and tuning.

use bevy::prelude::World;
use bevy_egui::egui::{Checkbox, RichText, Ui, WidgetInfo, WidgetType};

use crate::{
    brain::{Brain, Node},
    editor::{
        Editor,
        document::rewrite::{self, Splice, node_record},
    },
    file::Value,
    score::Score,
    text::{t, tr},
};

/// Adds an indented checkbox, and returns its new state if it was clicked.
fn checkbox(ui: &mut Ui, depth: usize, title: &str, name: &str, mut is_locked: bool) -> Option<bool> {
    let line = ui.horizontal(|ui| {
        ui.add_space(14.0 * depth.min(6) as f32);
        ui.add(Checkbox::new(&mut is_locked, title))
    });
    line.inner
        .widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_locked, format!("lock {name}")));
    line.inner.changed().then_some(is_locked)
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, brain: &Brain) {
    ui.label(
        RichText::new(t("A proposal leaves what is ticked as it is. You can still edit it by hand."))
            .small()
            .weak(),
    );
    for node in brain.nodes() {
        if brain.lineage(node).skip(1).any(|ancestor| ancestor.locked) {
            continue;
        }
        let depth = brain.lineage(node).count() - 1;
        if let Some(is_locked) = checkbox(ui, depth, node.id(), node.path(), node.locked) {
            set_lock(world, editor, brain, node, None, is_locked);
        }
        if node.locked {
            continue;
        }

        for (part, term) in node.score.terms().into_iter().enumerate() {
            let Score::Curve(term) = term else { continue };
            let input = term.input().map_or(t("a score"), |input| brain.inputs()[input].name());
            let title = tr!("its curve on {input}", input);
            let name = format!("{}'s curve on {input}", node.path());
            if let Some(is_locked) = checkbox(ui, depth + 1, &title, &name, term.source.locked) {
                match rewrite::lock_curve(node, term, is_locked) {
                    // A shape among an override's `curves` has no record to hold a lock, until the score is written out.
                    Err(_) => set_lock(world, editor, brain, node, Some(part), is_locked),
                    changes => _ = editor.document.try_apply(world, changes),
                }
            }
        }
    }
}

/// Locks or unlocks a node, or one part of its score.
fn set_lock(
    world: &mut World,
    editor: &mut Editor,
    brain: &Brain,
    node: &Node,
    part: Option<usize>,
    is_locked: bool,
) {
    let Some(record) = node_record::of(brain, node) else { return };
    let holder = match part {
        Some(part) => record.field("score").and_then(|score| node_record::terms_in(score).get(part).copied()),
        None => Some(&record),
    };
    let Some(start) = holder.map(Value::start) else { return };
    let step: Splice = if is_locked {
        Box::new(move |file| file.set(start, "locked", "true"))
    } else {
        Box::new(move |file| file.unset(start, "locked"))
    };
    let changes = node_record::commit(&editor.document.context(brain), node, &record, vec![step]);
    editor.document.try_apply(world, changes);
}
