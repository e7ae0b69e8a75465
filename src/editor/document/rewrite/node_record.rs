//! A node as one record for a form to edit, however many files it is put together from.

use super::{
    Drafts, EditContext, Refusal, Rewritten, Splice, UNWRITABLE, excerpt_for, in_place, own_record,
    quoted_path,
};
use crate::{
    brain::{Brain, NODE_FIELDS, Node, inputs_named_in, is_options_file},
    file::{Family, Source, Splicer, Value, block, resolve},
    score::ScoreKind,
    text::tr,
};

/// Whether a node is written once, with no overrides, in the brain's own file or as an option.
fn is_own_node(brain: &Brain, node: &Node) -> bool {
    matches!(&node.written[..], [only] if only.source().path() == brain.path() || is_options_file(only.source().path()))
}

/// The node's own record or, if it is inherited or overridden, one that says the same as if it were
/// in the brain's own file.
pub fn of(brain: &Brain, node: &Node) -> Option<Value> {
    if is_own_node(brain, node) {
        return node.written.first().cloned();
    }
    let mut fields = Vec::new();
    for (name, value) in NODE_FIELDS.iter().filter_map(|name| Some((name, node.written_field(name)?))) {
        fields.push(format!("{name}: {}", excerpt_for(value, brain.path())?));
    }
    let mut merged = Splicer::new(&Source::new(brain.path(), &block("(", fields, ")")))?;
    replace_curves(&mut merged, node)?;
    Some(merged.root().clone())
}

/// Writes into the score what the overrides' `curves` put there.
fn replace_curves(merged: &mut Splicer, node: &Node) -> Option<()> {
    let last_score = node.written.iter().rposition(|record| record.field("score").is_some()).unwrap_or(0);
    let replacements: Vec<_> = node.written[last_score..]
        .iter()
        .filter_map(|record| record.field("curves"))
        .flat_map(Value::entries)
        .collect();
    let path = merged.source().path().to_owned();
    let score = merged.root().field("score").cloned();
    let is_curve = |part: &&Value| ScoreKind::of(part) == Some(ScoreKind::Curve);
    for term in score.iter().flat_map(Value::descendants).rev().filter(is_curve) {
        let Some(input) = term.field("input").and_then(|input| input.text().ok()) else { continue };
        let Some(curve) = replacements.iter().rfind(|entry| &*entry.name == input).map(|entry| &entry.value)
        else {
            continue;
        };
        if let Ok(file) = curve.text() {
            merged.set(term.start(), "file", &quoted_path(&path, &resolve(curve.source().path(), file)))?;
            merged.unset(term.start(), "shape")?;
        } else {
            merged.set(term.start(), "shape", &curve.excerpt())?;
            merged.unset(term.start(), "file")?;
        }
    }
    Some(())
}

/// Applies a form's steps to the record from [`of`], and writes the fields that they changed.
pub fn commit(context: &EditContext, node: &Node, original: &Value, steps: Vec<Splice>) -> Rewritten {
    let brain = context.brain;
    let start = original.start();
    let mut edited = Splicer::new(original.source()).ok_or(UNWRITABLE)?;
    steps.into_iter().try_for_each(|step| step(&mut edited)).ok_or(UNWRITABLE)?;
    choose_targets(context, node, &mut edited, start).ok_or(UNWRITABLE)?;
    if is_own_node(brain, node) {
        let replace_all: Splice = Box::new(|file| {
            *file = edited;
            Some(())
        });
        return in_place(context, original.source(), vec![replace_all]);
    }
    write_override(context, node, original, edited.root())
}

/// Writes the fields that differ between two records of a node, as an override in the brain's own file.
fn write_override(context: &EditContext, node: &Node, original: &Value, edited: &Value) -> Rewritten {
    let brain = context.brain;
    let text = |record: &Value, name: &str| record.field(name).map(Value::excerpt);
    let differs = |name: &str| text(original, name) != text(edited, name);
    if differs("score") {
        refuse_other_ranges(brain, node)?;
    }
    // An override's `then` drops the `with` that it inherits, so that must be written too.
    let needs_writing = |name: &str| differs(name) || (name == "with" && differs("then"));
    let mut drafts = Drafts::default();
    drafts.edit(&brain.0.source, |file| {
        let record = own_record(file, node)?;
        for name in NODE_FIELDS.iter().filter(|name| needs_writing(name)) {
            let is_inherited = node.written.iter().any(|other| {
                let is_this_record = other.source().path() == brain.path() && other.start() == record;
                !is_this_record && other.field(name).is_some()
            });
            let is_dropped = *name == "with" && file.value(record)?.field("then").is_some();
            match text(edited, name) {
                Some(text) => file.set(record, name, &text)?,
                None if is_inherited && !is_dropped => file.set(record, name, "None")?,
                None => file.unset(record, name)?,
            }
        }
        if differs("score") { file.unset(record, "curves") } else { Some(()) }
    })?;
    drafts.finish_declaring(context)
}

/// Adds `for_each` to a node that now reads an input of some targets, unless it or an ancestor has that already.
fn choose_targets(context: &EditContext, node: &Node, edited: &mut Splicer, start: usize) -> Option<()> {
    let brain = context.brain;
    let record = edited.value(start)?.clone();
    let names = ["score", "when", "keep", "next"]
        .iter()
        .filter_map(|field| record.field(field))
        .flat_map(inputs_named_in);
    let is_chosen = |set: &String| {
        brain.lineage(node).filter_map(|above| above.for_each).any(|chosen| brain.0.sets[chosen].name == *set)
    };
    match names.filter_map(|name| context.declaration(name)?.of).find(|set| !is_chosen(set)) {
        Some(set) if record.field("for_each").is_none() => edited.set(start, "for_each", &format!("{set:?}")),
        _ => Some(()),
    }
}

/// Refuses to copy a node from an included brain that gives an input another range, which would change its curves.
pub fn refuse_other_ranges(brain: &Brain, node: &Node) -> Result<(), Refusal> {
    for term in node.score.curves().filter(|term| !term.has_own_range) {
        let Some(input) = term.input().map(|input| &brain.inputs()[input]) else { continue };
        if brain.0.declared.get(input.name()).map_or(input.range, |declared| declared.range) != term.range {
            let file = node.written[0].source().path();
            return Err(Refusal(tr!(
                "{file} gives {input} another range than this brain does. Give a bot that brain, and edit it there.",
                file,
                input = input.name()
            )));
        }
    }
    Ok(())
}

/// A score's curves and constants, in the order of [`Score::terms`](crate::score::Score::terms).
pub fn terms_in(score: &Value) -> Vec<&Value> {
    if ScoreKind::of(score).is_some_and(ScoreKind::is_term) {
        return [score].into_iter().chain(score.field("score").into_iter().flat_map(terms_in)).collect();
    }
    // An outcome's chance is scored before its worth, whichever is written first.
    match score.field("chance").zip(score.field("worth")) {
        Some((chance, worth)) => [chance, worth].into_iter().flat_map(terms_in).collect(),
        None => score.parts().flat_map(terms_in).collect(),
    }
}
