//! Who else an edit to a curve would reach, and a private copy for when it should not.

use std::collections::HashSet;

use bevy::prelude::World;
use bevy_egui::egui::{RichText, Ui};

use crate::{
    brain::Node,
    curve::shape_text,
    editor::{
        Editor,
        document::{
            Document,
            catalog::{CURVE, Catalog},
            rewrite::{self, FileChange, Rewritten, Splice, node_record, quoted_path},
        },
        panels::view::View,
        widgets::style::{self, short_name},
    },
    file::block,
    plugin::{Bot, Brains},
    score::{CurveTerm, Score},
    text::{t, tr},
};

/// If the curve is shared, adds the button that copies it, and returns the text to put beside that.
pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    view: &View,
    term: &CurveTerm,
) -> Option<RichText> {
    let users = other_users(&editor.document.catalog, view, term);
    if users.is_empty() {
        return None;
    }
    let names: Vec<&str> = users.iter().map(|user| user.name.as_str()).collect();
    let tooltip = tr!(
        "An edit to this curve also reaches:\n{users}\n\nA copy is for this node alone.",
        users = names.join("\n")
    );
    if ui.button(t("Make a private copy")).on_hover_text(tooltip).clicked() {
        let changes = private_copy(world, &editor.document, view, term);
        editor.document.try_apply(world, changes);
    }

    // The name of a brain that no bot here has would mean nothing to someone who looks at the game.
    let mut bots = world.query::<&Bot>();
    let brains = world.resource::<Brains>();
    let handles: HashSet<_> = bots.iter(world).map(Bot::brain).collect();
    let in_play: HashSet<&str> = handles.into_iter().filter_map(|handle| brains.path_of(handle)).collect();
    let is_in_play =
        |user: &&CurveUser| user.brain == view.brain().path() || in_play.contains(user.brain.as_str());
    let names_in_play: Vec<&str> = users.iter().filter(is_in_play).map(|user| user.name.as_str()).collect();
    let note =
        RichText::new(tr!("shared with {users}", users = names_in_play.join(", "))).color(style::ATTENTION);
    (!names_in_play.is_empty()).then_some(note)
}

/// A node that uses a curve.
struct CurveUser {
    /// The node's path, after its brain's name unless that is the one on the plot.
    name: String,
    /// The path of its brain.
    brain: String,
}

/// How many times a node uses a curve, in its score and in those of its tree's options.
fn count_uses(node: &Node, term: &CurveTerm) -> usize {
    let place = &term.source.place;
    let has_own_file = term.source.about.is_some();
    // The catalog's brains are linked again only after a drag, which moves the curve within its file.
    let is_same = |other: &&CurveTerm| {
        other.source.place.is(place)
            || (has_own_file && other.source.place.source.path() == place.source.path())
    };
    node.scores().flat_map(Score::curves).filter(is_same).count()
}

fn other_users(catalog: &Catalog, view: &View, term: &CurveTerm) -> Vec<CurveUser> {
    let mut users = Vec::new();
    for node in view.brain().nodes() {
        let uses_on_plot = usize::from(node.index == view.node().index);
        if count_uses(node, term) > uses_on_plot {
            users.push(CurveUser { name: node.path().to_owned(), brain: view.brain().path().to_owned() });
        }
    }
    for brain in catalog.brains().iter().filter(|brain| brain.path() != view.brain().path()) {
        for node in brain.nodes().iter().filter(|node| count_uses(node, term) > 0) {
            let name = tr!("{brain}'s {node}", brain = short_name(brain.path()), node = node.path());
            users.push(CurveUser { name, brain: brain.path().to_owned() });
        }
    }
    users
}

/// Copies the curve to a new file, and makes the selected node use that.
fn private_copy(world: &World, document: &Document, view: &View, term: &CurveTerm) -> Rewritten {
    const CANNOT_COPY: &str = "This curve cannot be copied here.";
    let brain = view.brain();
    let node = view.node();
    let original = &term.source.place.source;
    let (stem, text) = match term.source.about {
        Some(_) => (short_name(original.path()), original.text().to_owned()),
        None => (node.id(), block("(", [format!("shape: {}", shape_text(term.source.curve.shape()))], ")\n")),
    };
    let name = format!("{stem}_{}", short_name(brain.path()));
    let path = document.catalog.free_path(world, original.path(), &name, CURVE);

    let option = view.option.zip(node.tree()).map(|(row, tree)| tree.rows[row].written[0].clone());
    let is_option = option.is_some();
    let record = option.or_else(|| node_record::of(brain, node)).ok_or(CANNOT_COPY)?;
    let terms = node_record::terms_in(record.field("score").ok_or(CANNOT_COPY)?);
    let start = terms.get(view.part).ok_or(CANNOT_COPY)?.start();
    let reference = quoted_path(record.source().path(), &path);
    let use_copy: Splice = Box::new(move |file| {
        file.set(start, "file", &reference)?;
        file.unset(start, "shape")
    });

    let context = document.context(brain);
    let mut changes = if is_option {
        rewrite::in_place(&context, record.source(), vec![use_copy])?
    } else {
        node_record::commit(&context, node, &record, vec![use_copy])?
    };
    changes.push(FileChange::creating(&path, &text));
    Ok(changes)
}
