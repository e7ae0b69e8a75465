//! The form for the node that is selected on a tree's graph.

use bevy::prelude::World;
use bevy_egui::egui::{Button, RichText, Ui};

use crate::{
    editor::{
        Editor,
        document::{
            catalog::TREE,
            rewrite::{
                self, EditContext, Rewritten,
                trees::{self, Placeholders},
            },
        },
        panels::{
            tree_panel::kinds::{CONTROLS, DECORATORS, LEAVES, kind_of},
            view::View,
        },
        widgets::{
            self,
            form::{Form, plain_number, row},
            style,
        },
    },
    file::Value,
    tree::{RowKind, Tree},
};

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View, selected: usize) {
    let brain = view.brain();
    let node = view.node();
    let Some(tree) = node.tree() else { return };
    let own = &tree.rows[selected];
    let value = &tree.rows[selected].written[0];
    let file = value.source().path();
    ui.label(format!("A node of {}", file.rsplit('/').next().unwrap_or(file))).on_hover_text(file);
    let others = editor.document.catalog.other_brains_using(brain, file);
    let note = if others.is_empty() {
        "Click a box on the graph to select it, and drag it to move it.".to_owned()
    } else {
        format!("Also used by {}.", others.join(", "))
    };
    ui.label(RichText::new(note).small().weak());

    let context = editor.document.context(brain);
    let mut form = Form::new(context, &editor.document.catalog, value);
    let mut reshaped = reshape(ui, &form, editor.document.registered.default_action(), tree, selected);
    if let Some(name) = row(ui, "name", "Names a branch on the timeline and in comparisons.", |ui| {
        widgets::text(ui, "name field", own.name.as_deref().unwrap_or_default(), "none", 150.0)
    }) {
        reshaped = Some((trees::set_name(&context, tree, selected, &name), selected));
    }
    ui.separator();
    settings(ui, &mut form, tree, selected, value);

    let opened_part = form.opened_part;
    let steps = form.steps;
    let edit = reshaped.or_else(|| {
        (!steps.is_empty()).then(|| (rewrite::in_place(&context, value.source(), steps), selected))
    });
    if let Some((changes, next)) = edit
        && editor.document.try_apply(world, changes)
        && next != selected
    {
        editor.selection.select_tree(node.path(), Some(next));
    }
    if let Some(part) = opened_part {
        editor.selection.select_part(node.path(), part);
        editor.selection.tree_row = Some(selected);
    }
}

/// A kind, and for a subtree its file.
fn pick_kind(ui: &mut Ui, form: &Form, with_leaves: bool) -> Option<(&'static str, String)> {
    let mut picked = None;
    for (title, kinds) in
        [("a leaf", &LEAVES[..]), ("several children", &CONTROLS), ("one child", &DECORATORS)]
            .into_iter()
            .skip(usize::from(!with_leaves))
    {
        widgets::heading(ui, title);
        picked = widgets::pick_explained(ui, kinds).map(|kind| (kind, String::new())).or(picked);
    }
    with_leaves
        .then(|| form.pick_file(ui, "another tree", TREE))
        .flatten()
        .map(|file| ("Subtree", file))
        .or(picked)
}

/// The controls that change the tree's shape. Gives the edit, and the row to select after it.
fn reshape(
    ui: &mut Ui,
    form: &Form,
    action: &str,
    tree: &Tree,
    selected: usize,
) -> Option<(Rewritten, usize)> {
    let (context, own): (&EditContext, _) = (&form.context, &tree.rows[selected]);
    let placeholders = |subtree: String| Placeholders {
        action: action.to_owned(),
        condition: form.condition_on(None),
        subtree,
    };
    let is_option = matches!(own.kind, RowKind::Option(_));
    let (_, title, meaning) = kind_of(own);
    let mut edit = None;
    row(ui, "kind", meaning, |ui| {
        ui.add_enabled_ui(!is_option, |ui| {
            if let Some((kind, file)) =
                widgets::choice(ui, "kind of tree node", title, 158.0, |ui| pick_kind(ui, form, true))
            {
                edit = Some((trees::set_kind(context, tree, selected, kind, &placeholders(file)), selected));
            }
        });
    });
    ui.label(RichText::new(format!("It {meaning}.")).small().weak());
    ui.horizontal(|ui| {
        ui.add_enabled_ui(trees::has_room(tree, selected), |ui| {
            if let Some((kind, file)) =
                widgets::choice(ui, "add a child", "Add a child…", 110.0, |ui| pick_kind(ui, form, true))
            {
                edit = Some((trees::add_child(context, tree, selected, kind, &placeholders(file)), own.end));
            }
        });
        ui.add_enabled_ui(!is_option, |ui| {
            if let Some((kind, file)) =
                widgets::choice(ui, "wrap it", "Put it inside…", 128.0, |ui| pick_kind(ui, form, false))
            {
                edit = Some((trees::wrap(context, tree, selected, kind, &placeholders(file)), selected));
            }
        });
    });
    ui.horizontal(|ui| {
        let parent = tree.parent(selected);
        if ui.add_enabled(parent.is_some(), Button::new("Delete branch")).clicked() {
            edit = Some((trees::delete(context, tree, selected), parent.unwrap_or(0)));
        }
        if ui
            .add_enabled(tree.children(selected).count() == 1 && !is_option, Button::new("Unwrap"))
            .on_hover_text("Put its child in its place.")
            .clicked()
        {
            edit = Some((trees::unwrap(context, tree, selected), selected));
        }
        let Some(parent) = parent.filter(|parent| trees::list_of(tree, *parent).is_some()) else { return };
        let siblings: Vec<usize> = tree.children(parent).collect();
        let position = siblings.partition_point(|sibling| *sibling < selected);
        if position > 0 && widgets::icon(ui, "⏶", "move the branch up") {
            edit =
                Some((trees::move_to(context, tree, selected, parent, position - 1), siblings[position - 1]));
        }
        if let Some(next) =
            siblings.get(position + 1).filter(|_| widgets::icon(ui, "⏷", "move the branch down"))
        {
            edit = Some((
                trees::move_to(context, tree, selected, parent, position + 2),
                selected + tree.span(*next).len(),
            ));
        }
    });
    edit
}

fn settings(ui: &mut Ui, form: &mut Form, tree: &Tree, selected: usize, value: &Value) {
    let at_least_0: fn(f32) -> f32 = |number| number.max(0.0);
    let count: fn(f32) -> f32 = |number| number.round().max(0.0);
    let number = |ui: &mut Ui, form: &mut Form, field: &str, default: f32, tidy: fn(f32) -> f32| {
        row(ui, field, "", |ui| form.number(ui, value, field, default, tidy))
    };
    match &tree.rows[selected].kind {
        RowKind::Action(leaf) => {
            let name = tree.leaves()[*leaf].name();
            match row(ui, "action", "", |ui| {
                widgets::choice(ui, "action of the leaf", name, 158.0, |ui| form.pick_action(ui))
            }) {
                Some(action) if action != name => {
                    form.replace(value, format!("{}({action:?})", value.name().unwrap_or("Action")))
                }
                _ => form.parameters(ui, value, name),
            }
        }
        RowKind::Wait(length) => {
            if let Some(seconds) =
                row(ui, "seconds", "", |ui| widgets::number(ui, "seconds field", length.as_secs_f32(), 0.02))
            {
                form.replace(value, format!("Wait({})", plain_number(seconds.max(0.0))));
            }
        }
        RowKind::Condition(_) => _ = form.condition(ui, value, "the condition", false),
        RowKind::Guard(_) => form.gate(ui, value, true),
        RowKind::Timeout(_) | RowKind::Cooldown(_) => number(ui, form, "seconds", 0.0, at_least_0),
        RowKind::Repeat(times) | RowKind::Retry(times) if value.name() != Some("Loop") => {
            let mut is_endless = times.is_none();
            if ui.checkbox(&mut is_endless, "for ever").changed() {
                form.set(value, "times", (!is_endless).then(|| "3".to_owned()));
            } else if !is_endless {
                number(ui, form, "times", 0.0, count);
            }
        }
        RowKind::Parallel { successes, failures } => {
            for (field, current, meaning) in
                [("successes", successes, "make it succeed"), ("failures", failures, "make it fail")]
            {
                row(ui, field, meaning, |ui| {
                    let edited = widgets::number(ui, &format!("{field} field"), *current as f32, 0.02)
                        .map(count)
                        .filter(|edited| *edited != *current as f32);
                    match (edited, value.item(0).filter(|_| value.entries().is_empty())) {
                        (Some(edited), Some(list)) => form.replace(
                            value,
                            format!("Parallel({field}: {edited}, children: {})", list.excerpt()),
                        ),
                        (Some(edited), None) => form.set(value, field, Some(edited.to_string())),
                        (None, _) => {}
                    }
                    ui.weak(meaning);
                });
            }
        }
        RowKind::Utility { .. } => {
            number(ui, form, "momentum", 0.0, at_least_0);
            number(ui, form, "threshold", 0.0, std::convert::identity);
        }
        RowKind::Option(_) => {
            ui.label(RichText::new("score").color(style::FAINT));
            form.score(ui, value);
            form.gate(ui, value, false);
            number(ui, form, "modifier", 0.0, std::convert::identity);
            number(ui, form, "retry", 1.0, at_least_0);
        }
        _ => {}
    }
}
