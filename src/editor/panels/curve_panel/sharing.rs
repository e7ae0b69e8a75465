//! Who else an edit to a curve would reach, and a private copy for when it should not.

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    brain::{Brain, Node},
    curve::shape_text,
    editor::{
        Editor,
        document::{
            catalog::CURVE,
            rewrite::{self, Change, Context, Refusal, Rewritten, Splice, quoted_path, sheet},
        },
        panels::view::View,
        widgets::style::{self, short_name},
    },
    file::{Value, block},
    score::{CurveTerm, Score},
};

/// The other brains that are made of a file, by name.
pub(crate) fn others_with_file(editor: &Editor, brain: &Brain, path: &str) -> Vec<String> {
    let others = editor.shelf.brains().iter().filter(|other| ![brain.path(), path].contains(&other.path()));
    others
        .filter(|other| other.files().iter().any(|file| file.path() == path))
        .map(|other| short_name(other.path()).to_owned())
        .collect()
}

fn uses(node: &Node, term: &CurveTerm) -> usize {
    let options = node.tree().into_iter().flat_map(|tree| &tree.rows).filter_map(|row| row.kind.score());
    // The shelf's brains are linked anew only after a drag, which moves things in the file.
    let is_it = |other: &&CurveTerm| {
        other.source.place.is(&term.source.place)
            || term.source.about.is_some()
                && other.source.place.source.path() == term.source.place.source.path()
    };
    [&node.score].into_iter().chain(options).flat_map(Score::curves).filter(is_it).count()
}

/// Each as a node's path, after its brain's name unless that is this one.
fn other_users(editor: &Editor, view: &View, term: &CurveTerm) -> Vec<String> {
    let own = view
        .brain()
        .nodes()
        .iter()
        .filter(|node| uses(node, term) > usize::from(node.index == view.node().index));
    let others = editor.shelf.brains().iter().filter(|other| other.path() != view.brain().path());
    let others = others.flat_map(|other| {
        other
            .nodes()
            .iter()
            .filter(|node| uses(node, term) > 0)
            .map(|node| format!("{}'s {}", short_name(other.path()), node.path()))
    });
    own.map(|node| node.path().to_owned()).chain(others).collect()
}

/// Draws the button, if the curve is shared, and gives the words to put beside it.
pub(crate) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    view: &View,
    term: &CurveTerm,
) -> Option<Label> {
    let users = other_users(editor, view, term);
    if users.is_empty() || view.glimpse.is_read_only {
        return None;
    }
    let hint = format!(
        "An edit to this curve also reaches:\n{}\n\nA copy is for this node alone.",
        users.join("\n")
    );
    if ui.button("Make a private copy").on_hover_text(hint).clicked() {
        let copy = private_copy(world, editor, view, term);
        editor.propose(world, copy);
    }
    Some(
        Label::new(RichText::new(format!("shared with {}", users.join(", "))).color(style::ATTENTION))
            .truncate(),
    )
}

fn private_copy(world: &World, editor: &Editor, view: &View, term: &CurveTerm) -> Rewritten {
    let brain = view.brain();
    let node = view.node();
    let original = &term.source.place.source;
    let (stem, text) = match term.source.about {
        Some(_) => (short_name(original.path()), original.text().to_owned()),
        None => (node.id(), block("(", [format!("shape: {}", shape_text(term.source.curve.shape()))], ")\n")),
    };
    let path = editor.shelf.free_path(
        world,
        original.path(),
        &format!("{stem}_{}", short_name(brain.path())),
        CURVE,
    );

    let option = view.option.zip(node.tree()).map(|(row, tree)| tree.rows[row].written[0].clone());
    let record = option.clone().or_else(|| sheet::of(brain, node));
    let leaves = record.iter().filter_map(|record| record.field("score")).flat_map(sheet::leaves_in);
    let (start, record) = leaves
        .map(Value::start)
        .nth(view.part)
        .zip(record.as_ref())
        .ok_or(Refusal::from("This curve cannot be copied here."))?;
    let file = quoted_path(record.source().path(), &path);
    let steps: Vec<Splice> =
        vec![Box::new(move |text| text.set(start, "file", &file).and_then(|()| text.unset(start, "shape")))];
    let context = Context { brain, others: editor.shelf.brains(), offers: &editor.offers };
    let mut changes = match option {
        Some(_) => rewrite::in_place(&context, record.source(), steps)?,
        None => sheet::commit(&context, node, record, steps)?,
    };
    changes.push(Change::creating(&path, &text));
    Ok(changes)
}
