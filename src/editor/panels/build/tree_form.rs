//! The form for the node that is selected on a tree's graph.

use bevy::prelude::World;
use bevy_egui::egui::{Button, RichText, Ui};

use super::Copied;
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
        panels::view::View,
        widgets::{
            self,
            form::{Form, number_field, plain_number, row},
            style,
        },
    },
    file::{Family, NumberField, Value},
    text::{t, tr},
    tree::{FAILURES, NodeGroup, RowKind, SUCCESSES, TIMES, Tree, TreeNodeKind, WAIT_SECONDS},
};

struct TreeEdit {
    changes: Rewritten,
    /// The row to select once the changes are made.
    select: usize,
}

/// A node that the user has picked from a menu.
struct NewNode {
    kind: TreeNodeKind,
    placeholders: Placeholders,
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View, selected: usize) {
    let brain = view.brain();
    let node = view.node();
    let Some(tree) = node.tree() else { return };
    let own = &tree.rows[selected];
    let value = &tree.rows[selected].written[0];
    let file = value.source().path();
    ui.label(tr!("A node of {file}", file = file.rsplit('/').next().unwrap_or(file))).on_hover_text(file);
    let others = editor.document.catalog.other_brains_using(brain, file);
    let note = if others.is_empty() {
        t("Click a box on the graph to select it, and drag it to move it.").to_owned()
    } else {
        tr!("Also used by {brains}.", brains = others.join(", "))
    };
    ui.label(RichText::new(note).small().weak());

    let context = editor.document.context(brain);
    let mut form = Form::new(context, &editor.document.catalog, value);
    let mut reshaped = reshape(ui, &form, editor.document.registered.default_action(), tree, selected);
    let clipboard = &mut editor.panels.clipboard.branch;
    reshaped = ui.horizontal(|ui| copy_and_paste(ui, &context, clipboard, view, selected)).inner.or(reshaped);
    if let Some(name) = row(ui, t("name"), t("Names a branch on the timeline and in comparisons."), |ui| {
        widgets::text(ui, "name field", own.name.as_deref().unwrap_or_default(), t("none"), 150.0)
    }) {
        reshaped =
            Some(TreeEdit { changes: trees::set_name(&context, tree, selected, &name), select: selected });
    }
    ui.separator();
    settings(ui, &mut form, tree, selected, value);

    let opened_part = form.opened_part;
    let steps = form.steps;
    let mut edit = reshaped;
    if edit.is_none() && !steps.is_empty() {
        edit =
            Some(TreeEdit { changes: rewrite::in_place(&context, value.source(), steps), select: selected });
    }
    if let Some(edit) = edit
        && editor.document.try_apply(world, edit.changes)
        && edit.select != selected
    {
        editor.selection.select_tree(node.path(), Some(edit.select));
    }
    if let Some(part) = opened_part {
        editor.selection.select_part(node.path(), part);
        editor.selection.tree_row = Some(selected);
    }
}

/// Adds the items of a menu of nodes. `action` is what a new leaf does.
fn pick_node(ui: &mut Ui, form: &Form, action: &str, with_leaves: bool) -> Option<NewNode> {
    let mut kind = None;
    for (title, group) in [
        (t("a leaf"), NodeGroup::Leaf),
        (t("several children"), NodeGroup::Control),
        (t("one child"), NodeGroup::Decorator),
    ] {
        if with_leaves || group != NodeGroup::Leaf {
            widgets::heading(ui, title);
            kind = widgets::pick_kind(ui, group.menu()).or(kind);
        }
    }
    let subtree = if with_leaves { form.pick_file(ui, t("another tree"), TREE) } else { None };

    let kind = if subtree.is_some() { TreeNodeKind::Subtree } else { kind? };
    let placeholders = Placeholders {
        action: action.to_owned(),
        condition: form.condition_on(None),
        subtree: subtree.unwrap_or_default(),
    };
    Some(NewNode { kind, placeholders })
}

/// The controls that change the tree's shape.
fn reshape(ui: &mut Ui, form: &Form, action: &str, tree: &Tree, selected: usize) -> Option<TreeEdit> {
    let context = &form.context;
    let own = &tree.rows[selected];
    let is_option = matches!(own.kind, RowKind::Option(_));
    let description = own.description();
    let pick_any = |ui: &mut Ui| pick_node(ui, form, action, true);
    let pick_parent = |ui: &mut Ui| pick_node(ui, form, action, false);

    let mut edit = None;
    row(ui, t("kind"), t(description.help), |ui| {
        ui.add_enabled_ui(!is_option, |ui| {
            if let Some(new) = widgets::choice(ui, "kind of tree node", t(description.label), 158.0, pick_any)
                && new.kind.description().label != description.label
            {
                let changes = trees::set_kind(context, tree, selected, new.kind, &new.placeholders);
                edit = Some(TreeEdit { changes, select: selected });
            }
        });
    });
    widgets::note(ui, &tr!("It {help}.", help = t(description.help)));
    ui.horizontal(|ui| {
        ui.add_enabled_ui(trees::has_room(tree, selected), |ui| {
            if let Some(new) = widgets::choice(ui, "add a child", t("Add a child…"), 110.0, pick_any) {
                let changes = trees::add_child(context, tree, selected, new.kind, &new.placeholders);
                edit = Some(TreeEdit { changes, select: own.end });
            }
        });
        ui.add_enabled_ui(!is_option, |ui| {
            if let Some(new) = widgets::choice(ui, "wrap it", t("Put it inside…"), 128.0, pick_parent) {
                let changes = trees::wrap(context, tree, selected, new.kind, &new.placeholders);
                edit = Some(TreeEdit { changes, select: selected });
            }
        });
    });
    ui.horizontal(|ui| {
        let parent = tree.parent(selected);
        if ui.add_enabled(parent.is_some(), Button::new(t("Delete branch"))).clicked() {
            let changes = trees::delete(context, tree, selected);
            edit = Some(TreeEdit { changes, select: parent.unwrap_or(0) });
        }
        let can_unwrap = tree.children(selected).count() == 1 && !is_option;
        let unwrap = ui.add_enabled(can_unwrap, Button::new(t("Unwrap")));
        if unwrap.on_hover_text(t("Put its child in its place.")).clicked() {
            edit = Some(TreeEdit { changes: trees::unwrap(context, tree, selected), select: selected });
        }
        if let Some(reordered) = reorder(ui, form, tree, selected) {
            edit = Some(reordered);
        }
    });
    edit
}

fn copy_and_paste(
    ui: &mut Ui,
    context: &EditContext,
    clipboard: &mut Option<Copied>,
    view: &View,
    selected: usize,
) -> Option<TreeEdit> {
    if ui.button(t("Copy branch")).on_hover_text(t("To paste into any tree.")).clicked() {
        *clipboard = Some(Copied { brain: view.brain().clone(), node: view.node().index, row: selected });
    }
    let tree = view.node().tree()?;
    let can_paste = clipboard.is_some() && trees::has_room(tree, selected);
    let is_clicked = ui.add_enabled(can_paste, Button::new(t("Paste as a child"))).clicked();
    let copied = clipboard.as_ref().filter(|_| is_clicked)?;

    // An input that this tree lacks is declared as it is in the other.
    let context = EditContext { others: std::slice::from_ref(&copied.brain), ..*context };
    let changes =
        trees::paste(&context, tree, selected, copied.brain.nodes()[copied.node].tree()?, copied.row);
    Some(TreeEdit { changes, select: tree.rows[selected].end })
}

/// The buttons that move a branch among its siblings.
fn reorder(ui: &mut Ui, form: &Form, tree: &Tree, selected: usize) -> Option<TreeEdit> {
    let parent = tree.parent(selected).filter(|parent| trees::list_of(tree, *parent).is_some())?;
    let siblings: Vec<usize> = tree.children(parent).collect();
    let position = siblings.partition_point(|sibling| *sibling < selected);
    let move_to = |index: usize| trees::move_to(&form.context, tree, selected, parent, index);

    let mut edit = None;
    if position > 0 && widgets::icon(ui, "⏶", t("move the branch up")) {
        edit = Some(TreeEdit { changes: move_to(position - 1), select: siblings[position - 1] });
    }
    if let Some(next) = siblings.get(position + 1)
        && widgets::icon(ui, "⏷", t("move the branch down"))
    {
        edit = Some(TreeEdit { changes: move_to(position + 2), select: selected + tree.span(*next).len() });
    }
    edit
}

fn settings(ui: &mut Ui, form: &mut Form, tree: &Tree, selected: usize, value: &Value) {
    let own = &tree.rows[selected];
    let described_numbers = |ui: &mut Ui, form: &mut Form| {
        for field in own.description().number_fields() {
            number_row(ui, form, value, field);
        }
    };
    match &own.kind {
        RowKind::Action(leaf) => action(ui, form, value, own.description().name, tree.leaves()[*leaf].name()),
        RowKind::Wait(length) => {
            let field = WAIT_SECONDS;
            if let Some(seconds) =
                row(ui, field.name, t(field.help), |ui| number_field(ui, field, length.as_secs_f32()))
            {
                form.replace(value, format!("Wait({})", plain_number(seconds)));
            }
        }
        RowKind::Condition(_) => _ = form.condition(ui, value, "the condition", false),
        RowKind::Guard(_) => form.gate(ui, value, true),
        RowKind::Repeat(times) | RowKind::Retry(times) => {
            // A `Loop` compiles to an endless `Repeat`, and has no count to set.
            if own.node_kind() != Some(TreeNodeKind::Loop) {
                repetitions(ui, form, value, times.is_none());
            }
        }
        RowKind::Parallel { successes, failures } => {
            parallel_count(ui, form, value, SUCCESSES, *successes);
            parallel_count(ui, form, value, FAILURES, *failures);
        }
        RowKind::ParallelAll { failures } => parallel_count(ui, form, value, FAILURES, *failures),
        RowKind::Option(_) => {
            ui.label(RichText::new(t("score")).color(style::FAINT));
            form.score(ui, value);
            form.gate(ui, value, false);
            form.targets(ui, value);
            described_numbers(ui, form);
        }
        RowKind::Sequence
        | RowKind::Selector
        | RowKind::ReactiveSequence
        | RowKind::ReactiveSelector
        | RowKind::MemorySequence
        | RowKind::If
        | RowKind::While
        | RowKind::Utility { .. }
        | RowKind::Invert
        | RowKind::ForceSuccess
        | RowKind::ForceFailure
        | RowKind::UntilFailure
        | RowKind::Timeout(_)
        | RowKind::Cooldown(_)
        | RowKind::RandomSelector
        | RowKind::RandomSequence
        | RowKind::RandomWait(_)
        | RowKind::Weighted(_)
        | RowKind::Chance(_)
        | RowKind::RunOnce
        | RowKind::FirstTimeOnly
        | RowKind::AsyncSequence
        | RowKind::AsyncSelector
        | RowKind::Succeed
        | RowKind::Fail => described_numbers(ui, form),
    }
}

fn number_row(ui: &mut Ui, form: &mut Form, node: &Value, field: NumberField) {
    row(ui, field.name, t(field.help), |ui| form.number(ui, node, field));
}

/// The action that a leaf runs, and its parameters. `kind` is `Action` or `Check`.
fn action(ui: &mut Ui, form: &mut Form, leaf: &Value, kind: &str, name: &str) {
    let picked = row(ui, t("action"), "", |ui| {
        widgets::choice(ui, "action of the leaf", name, 158.0, |ui| form.pick_action(ui))
    });
    match picked.filter(|picked| picked != name) {
        Some(action) => form.replace(leaf, format!("{kind}({action:?})")),
        None => form.parameters(ui, leaf, name),
    }
}

fn repetitions(ui: &mut Ui, form: &mut Form, node: &Value, mut is_endless: bool) {
    if ui.checkbox(&mut is_endless, t("for ever")).changed() {
        form.set(node, TIMES.name, (!is_endless).then(|| plain_number(TIMES.initial)));
    } else if !is_endless {
        number_row(ui, form, node, TIMES);
    }
}

fn parallel_count(ui: &mut Ui, form: &mut Form, parallel: &Value, field: NumberField, count: usize) {
    let edited = row(ui, field.name, t(field.help), |ui| {
        let edited = number_field(ui, field, count as f32);
        ui.weak(t(field.help));
        edited
    });
    let Some(count) = edited else { return };
    match parallel.item(0).filter(|_| parallel.entries().is_empty()) {
        // `Parallel([…])` has no place for a count, so it is rewritten with named fields.
        Some(list) => {
            let kind = parallel.name().unwrap_or_default();
            form.replace(parallel, format!("{kind}({}: {count}, children: {})", field.name, list.excerpt()))
        }
        None => form.set(parallel, field.name, Some(count.to_string())),
    }
}
