//! Each edit that the panels can make, as changes to the text of files.

pub(crate) mod node_record;
pub(crate) mod nodes;
pub(crate) mod trees;

#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};

use super::registered::{Declaration, Registered};
use crate::{
    brain::{Brain, Node, files_named_in, inputs_named_in},
    curve::{Shape, write_shape},
    file::{FileEdit, Place, Source, Splicer, Value, number_text, reference, resolve},
    score::CurveTerm,
    text::{t, tr},
};

/// A file before and after an edit.
#[derive(Clone)]
pub(crate) struct FileChange {
    pub before: Source,
    pub after: Source,
}

impl FileChange {
    pub fn creating(path: &str, text: &str) -> Self {
        Self { before: Source::new(path, ""), after: Source::new(path, text) }
    }
}

impl From<FileEdit> for FileChange {
    fn from(edit: FileEdit) -> Self {
        Self { before: edit.before().clone(), after: edit.after().clone() }
    }
}

/// Why an edit cannot be made, for the user to read.
#[derive(Debug)]
pub(crate) struct Refusal(pub String);

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(t(reason).to_owned())
    }
}

/// The changes that make an edit, or why it cannot be made.
pub(crate) type Rewritten = Result<Vec<FileChange>, Refusal>;

/// A step of an edit, on the file that a form was drawn from.
pub(crate) type Splice = Box<dyn FnOnce(&mut Splicer) -> Option<()>>;

const UNWRITABLE: &str = "That cannot be written here. Check what you typed, or edit the file by hand.";

/// The files that one edit is changing.
#[derive(Default)]
struct Drafts(Vec<Draft>);

struct Draft {
    before: Source,
    file: Splicer,
}

impl Drafts {
    /// Edits a file, on top of what has been done to it so far.
    fn edit(
        &mut self,
        source: &Source,
        edit: impl FnOnce(&mut Splicer) -> Option<()>,
    ) -> Result<(), Refusal> {
        let index = match self.0.iter().position(|draft| draft.before.path() == source.path()) {
            Some(index) => index,
            None => {
                self.0.push(Draft { before: source.clone(), file: Splicer::new(source).ok_or(UNWRITABLE)? });
                self.0.len() - 1
            }
        };
        Ok(edit(&mut self.0[index].file).ok_or(UNWRITABLE)?)
    }

    /// Puts `text` into a list, and takes `item` out of the one that it is in. Comments go along.
    fn move_item(&mut self, item: &Value, text: &str, list: &Value, index: usize) -> Result<(), Refusal> {
        let file = Splicer::new(item.source()).ok_or(UNWRITABLE)?;
        let (old_list, old_index) = position_of(&file, item).ok_or(UNWRITABLE)?;
        let text = file.notes_on(item) + text;
        let paste = |file: &mut Splicer| file.insert_item(list.start(), index, &text);
        let cut = |file: &mut Splicer| file.cut_item(old_list, old_index);
        // The later of the two comes first, so that it does not move the other.
        if list.item(index).map_or(list.place.span.end, Value::start) > item.start() {
            self.edit(list.source(), paste)?;
            self.edit(item.source(), cut)
        } else {
            self.edit(item.source(), cut)?;
            self.edit(list.source(), paste)
        }
    }

    fn finish(self) -> Vec<FileChange> {
        self.0
            .into_iter()
            .map(|draft| FileChange { before: draft.before, after: draft.file.source().clone() })
            .collect()
    }

    /// Like [`finish`](Self::finish), once each file declares the inputs that it now names.
    fn finish_declaring(mut self, context: &EditContext) -> Rewritten {
        for Draft { file, .. } in &mut self.0 {
            let root = file.root().clone();
            let is_inherited =
                |name: &str| root.field("extends").is_some() && context.brain.0.declared.contains_key(name);
            let in_ranges = root
                .field("inputs")
                .into_iter()
                .flat_map(Value::parts)
                .filter_map(|input| input.field("range"));
            let in_ranges = in_ranges.flat_map(Value::items).filter_map(|end| end.text().ok());
            let mut names: VecDeque<String> =
                inputs_named_in(&root).into_iter().chain(in_ranges).map(str::to_owned).collect();
            while let Some(name) = names.pop_front() {
                let is_declared = is_inherited(&name)
                    || file.root().field("inputs").is_some_and(|inputs| inputs.field(&name).is_some());
                if !is_declared && let Some(declaration) = context.declaration(&name) {
                    file.set_entry("inputs", &name, &declaration.text()).ok_or(UNWRITABLE)?;
                    names.extend(declaration.range.0.iter().filter_map(|end| end.name().map(str::to_owned)));
                }
            }
        }
        Ok(self.finish())
    }
}

/// What an edit to a brain needs to know.
#[derive(Clone, Copy)]
pub(crate) struct EditContext<'a> {
    pub brain: &'a Brain,
    /// All the brains that the game has, which may include an older copy of `brain`.
    pub others: &'a [Brain],
    pub registered: &'a Registered,
}

impl<'a> EditContext<'a> {
    /// The sets that a node can choose from: the game's, and those that the brain and its options declare.
    pub fn target_sets(&self) -> BTreeSet<&'a str> {
        let places = self.brain.0.places.iter().map(|places| &places.name);
        let sources = self.brain.0.option_headers.iter().flat_map(|header| &header.sources);
        self.registered.sets.iter().chain(places).chain(sources).map(String::as_str).collect()
    }

    pub fn declaration(&self, input: &str) -> Option<Declaration> {
        self.registered.declaration(input, self.brain, self.others)
    }
}

/// The start of the list that an item is in, and its index in it.
fn position_of(file: &Splicer, item: &Value) -> Option<(usize, usize)> {
    let list = file.root().holder_of(item.start())?;
    Some((list.start(), list.items().iter().position(|other| other.start() == item.start())?))
}

/// A value's text for another file, with the paths in it still naming the same files.
fn excerpt_for(value: &Value, path: &str) -> Option<String> {
    let from = value.source().path();
    let mut copy = Splicer::new(&Source::new(path, &value.excerpt()))?;
    let root = copy.root().clone();
    // Later paths are replaced first, so that the earlier ones stay where they are.
    for written in files_named_in(&root).into_iter().rev().filter(|_| from != path) {
        copy.replace(written.start(), &quoted_path(path, &resolve(from, written.text().ok()?)))?;
    }
    Some(copy.source().text().to_owned())
}

/// How the file at `holder` names `path`, in quotes.
pub(crate) fn quoted_path(holder: &str, path: &str) -> String {
    format!("{:?}", reference(holder, path))
}

/// The start of a node's record in the brain's own file. A node that it inherits or includes gets an
/// override, so that the other brains which share that node are left as they are.
fn own_record(file: &mut Splicer, node: &Node) -> Option<usize> {
    if let Some(own) = node.written.last().filter(|own| own.source().path() == file.source().path()) {
        return Some(own.start());
    }
    file.set_entry("overrides", node.path(), "()")?;
    Some(file.root().field("overrides")?.field(node.path())?.start())
}

/// An edit to a single file.
fn change(source: &Source, edit: impl FnOnce(&mut Splicer) -> Option<()>) -> Rewritten {
    let mut drafts = Drafts::default();
    drafts.edit(source, edit)?;
    Ok(drafts.finish())
}

/// Replaces the shape that is written at `place`.
pub(crate) fn shape(place: &Place, shape: &Shape) -> Rewritten {
    change(&place.source, |file| write_shape(file, place.span.start, shape))
}

/// Locks a curve in its own file, or in the `Curve(…)` that holds its shape. Unlocking also clears the node's own locks on it.
pub(crate) fn lock_curve(node: &Node, term: &CurveTerm, is_locked: bool) -> Rewritten {
    let place = &term.source.place;
    let mut drafts = Drafts::default();
    drafts.edit(&place.source, |file| {
        let holder =
            file.root().holder_of(place.span.start).filter(|holder| holder.field("shape").is_some())?.start();
        if is_locked { file.set(holder, "locked", "true") } else { file.unset(holder, "locked") }
    })?;
    if is_locked {
        return Ok(drafts.finish());
    }

    let names_its_file = |part: &&Value| {
        part.field("file")
            .and_then(|file| file.text().ok())
            .is_some_and(|file| resolve(part.source().path(), file) == place.source.path())
    };
    let uses = node.written_field("score").into_iter().flat_map(Value::descendants).filter(names_its_file);
    for part in uses.rev() {
        drafts.edit(part.source(), |file| file.unset(part.start(), "locked"))?;
    }
    Ok(drafts.finish())
}

/// Replaces the number that is written at `place`.
pub(crate) fn number(place: &Place, number: f32) -> Rewritten {
    change(&place.source, |file| file.replace(place.span.start, &number_text(number)))
}

/// Applies a form's steps to the file that the form was drawn from.
pub(crate) fn in_place(context: &EditContext, source: &Source, steps: Vec<Splice>) -> Rewritten {
    let mut drafts = Drafts::default();
    drafts.edit(source, |file| steps.into_iter().try_for_each(|step| step(file)))?;
    drafts.finish_declaring(context)
}

/// Sets a field of a node's scope, or of the root.
pub(crate) fn scope_field(brain: &Brain, owner: Option<&Node>, field: &str, text: &str) -> Rewritten {
    change(&brain.0.source, |file| {
        let holder = nodes::scope_holder(file, owner)?;
        file.set(holder, field, text)
    })
}

/// Sets a field of an input's declaration, or removes it with `None`.
///
/// The edit goes in the brain's own file if that may name the input, and otherwise where it is declared.
pub(crate) fn input(context: &EditContext, index: usize, field: &str, text: Option<&str>) -> Rewritten {
    let brain = context.brain;
    let input = &brain.inputs()[index];
    let source =
        if brain.0.declared.contains_key(input.name()) { &brain.0.source } else { &input.place.source };
    let mut drafts = Drafts::default();
    drafts.edit(source, |file| {
        let declared = |file: &Splicer| file.root().field("inputs")?.field(input.name()).map(Value::start);
        if declared(file).is_none() {
            file.set_entry("inputs", input.name(), &Declaration::of(input).text())?;
        }
        match text {
            Some(text) => file.set(declared(file)?, field, text),
            None => file.unset(declared(file)?, field),
        }
    })?;
    drafts.finish_declaring(context)
}

/// Declares an input in the brain's own file, under `name` or, if that is taken, under a longer one.
pub(crate) fn add_input(brain: &Brain, name: &str, declaration: &str) -> Rewritten {
    let mut name = name.to_owned();
    while brain.inputs().iter().any(|input| input.name() == name) {
        name.push('_');
    }
    change(&brain.0.source, |file| file.set_entry("inputs", &name, declaration))
}

/// Adds an entry to a map at the top of the brain's own file, such as `places`.
pub(crate) fn add_entry(brain: &Brain, map: &str, name: &str, text: &str) -> Rewritten {
    if Value::parse(&brain.0.source)
        .is_ok_and(|root| root.field(map).is_some_and(|map| map.field(name).is_some()))
    {
        return Err(Refusal(tr!("There is one called {name} already.", name)));
    }
    change(&brain.0.source, |file| file.set_entry(map, name, text))
}

/// Removes such an entry from the file that it is written in.
pub(crate) fn remove_entry(source: &Source, map: &str, name: &str) -> Rewritten {
    change(source, |file| file.unset(file.root().field(map)?.start(), name))
}

pub(crate) fn remove_input(brain: &Brain, index: usize) -> Rewritten {
    let input = &brain.inputs()[index];
    remove_entry(&input.place.source, "inputs", input.name())
}
