//! Changing a tree's shape. Each node is changed in the file that it is written in.

use super::{Drafts, EditContext, Refusal, Rewritten, UNWRITABLE, excerpt_for, position_of};
use crate::{
    file::{Family, Splicer, Value, block},
    tree::{DRAW_WEIGHT, PROBABILITY, RowKind, SECONDS, TIMES, Tree, TreeNodeKind, WAIT_SECONDS},
};

/// What a new node has until the designer says otherwise.
pub struct Placeholders {
    pub action: String,
    pub condition: String,
    /// In quotes.
    pub subtree: String,
}

impl Placeholders {
    fn leaf(&self) -> String {
        format!("Action({:?})", self.action)
    }

    /// A node of some kind around some children, which a leaf drops.
    fn text(&self, kind: TreeNodeKind, mut children: Vec<String>) -> String {
        use TreeNodeKind::*;

        if children.is_empty() {
            children.push(self.leaf());
        }
        let child =
            if children.len() == 1 { children[0].clone() } else { block("Sequence([", &children, "])") };
        let name = kind.name();
        let record = |fields: [String; 2]| block(&format!("{name}("), fields, ")");
        match kind {
            Sequence | Selector | ReactiveSequence | ReactiveSelector | MemorySequence | AsyncSequence
            | AsyncSelector | RandomSelector | RandomSequence | Parallel | ParallelAll => {
                block(&format!("{name}(["), children, "])")
            }
            Invert | ForceSuccess | ForceFailure | UntilFailure | Loop | RunOnce | FirstTimeOnly => {
                format!("{name}({child})")
            }
            Chance => format!("{name}({}: {}, child: {child})", PROBABILITY.name, PROBABILITY.initial),
            Weighted => format!("{name}({}: {}, child: {child})", DRAW_WEIGHT.name, DRAW_WEIGHT.initial),
            RandomWait => kind.description().example(),
            Repeat | Retry => format!("{name}({}: {}, child: {child})", TIMES.name, TIMES.initial),
            Timeout | Cooldown => format!("{name}({}: {}, child: {child})", SECONDS.name, SECONDS.initial),
            Guard => record([format!("when: {}", self.condition), format!("child: {child}")]),
            If | While => record([format!("condition: {}", self.condition), format!("then: {child}")]),
            Utility => {
                let options = children.iter().zip(1..).map(|(child, number)| option(child, number));
                block(&format!("{name}(options: ["), options, "])")
            }
            Action | Check => format!("{name}({:?})", self.action),
            Condition(_) => self.condition.clone(),
            Wait => format!("{name}({})", WAIT_SECONDS.initial),
            Succeed | Fail => name.to_owned(),
            Subtree => format!("{name}({})", self.subtree),
            Named => format!("{name}(\"branch\", {child})"),
        }
    }
}

fn option(child: &str, number: usize) -> String {
    block(
        "(",
        [format!("id: \"option_{number}\""), "score: Constant(0.5)".to_owned(), format!("then: {child}")],
        ")",
    )
}

/// The node as its parent holds it, with its name or as the reference to its file.
fn outer(tree: &Tree, row: usize) -> &Value {
    let written = &tree.rows[row].written;
    &written[written.len() - 1]
}

/// The list that a control keeps its children in.
pub fn list_of(tree: &Tree, row: usize) -> Option<&Value> {
    let value = &tree.rows[row].written[0];
    match tree.rows[row].kind {
        RowKind::Sequence
        | RowKind::Selector
        | RowKind::ReactiveSequence
        | RowKind::ReactiveSelector
        | RowKind::RandomSelector
        | RowKind::RandomSequence
        | RowKind::AsyncSequence
        | RowKind::AsyncSelector
        | RowKind::MemorySequence => value.item(0),
        RowKind::Parallel { .. } | RowKind::ParallelAll { .. } => value.field("children").or(value.item(0)),
        RowKind::Utility { .. } => value.field("options"),
        RowKind::If
        | RowKind::While
        | RowKind::Option(_)
        | RowKind::Guard(_)
        | RowKind::Invert
        | RowKind::ForceSuccess
        | RowKind::ForceFailure
        | RowKind::UntilFailure
        | RowKind::Repeat(_)
        | RowKind::Retry(_)
        | RowKind::Timeout(_)
        | RowKind::Cooldown(_)
        | RowKind::Wait(_)
        | RowKind::RandomWait(_)
        | RowKind::Weighted(_)
        | RowKind::Chance(_)
        | RowKind::RunOnce
        | RowKind::FirstTimeOnly
        | RowKind::Condition(_)
        | RowKind::Action(_)
        | RowKind::Succeed
        | RowKind::Fail => None,
    }
}

fn is_option(tree: &Tree, row: usize) -> bool {
    matches!(tree.rows[row].kind, RowKind::Option(_))
}

fn edit(context: &EditContext, value: &Value, edit: impl FnOnce(&mut Splicer) -> Option<()>) -> Rewritten {
    let mut drafts = Drafts::default();
    drafts.edit(value.source(), edit)?;
    drafts.finish_declaring(context)
}

fn children(tree: &Tree, row: usize) -> Vec<String> {
    tree.children(row)
        .map(|child| outer(tree, child + usize::from(is_option(tree, child))).excerpt())
        .collect()
}

/// A leaf that becomes a control or a decorator stays on as its child.
pub fn set_kind(
    context: &EditContext,
    tree: &Tree,
    row: usize,
    kind: TreeNodeKind,
    placeholders: &Placeholders,
) -> Rewritten {
    let value = &tree.rows[row].written[0];
    if tree.rows[row].description().is_written_like(&kind.description()) {
        return edit(context, value, |file| file.rename_variant(value.start(), kind.name()));
    }
    let mut children = children(tree, row);
    if children.is_empty() {
        children.push(value.excerpt());
    }
    edit(context, value, |file| file.replace(value.start(), &placeholders.text(kind, children)))
}

pub fn wrap(
    context: &EditContext,
    tree: &Tree,
    row: usize,
    kind: TreeNodeKind,
    placeholders: &Placeholders,
) -> Rewritten {
    let value = outer(tree, row);
    edit(context, value, |file| file.replace(value.start(), &placeholders.text(kind, vec![value.excerpt()])))
}

/// Whether [`add_child`] has anywhere to put one.
pub fn has_room(tree: &Tree, row: usize) -> bool {
    list_of(tree, row).is_some()
        || matches!(tree.rows[row].kind, RowKind::If | RowKind::While) && tree.children(row).count() == 2
}

pub fn add_child(
    context: &EditContext,
    tree: &Tree,
    row: usize,
    kind: TreeNodeKind,
    placeholders: &Placeholders,
) -> Rewritten {
    append(context, tree, row, &placeholders.text(kind, Vec::new()))
}

/// Adds a copy of a branch of any tree as a row's last child. Of an option, what it runs is copied.
pub fn paste(context: &EditContext, tree: &Tree, row: usize, source: &Tree, copied: usize) -> Rewritten {
    let branch = outer(source, copied + usize::from(is_option(source, copied)));
    let text = excerpt_for(branch, tree.rows[row].written[0].source().path()).ok_or(UNWRITABLE)?;
    append(context, tree, row, &text)
}

fn append(context: &EditContext, tree: &Tree, row: usize, text: &str) -> Rewritten {
    let value = &tree.rows[row].written[0];
    edit(context, value, |file| match list_of(tree, row).map(|list| (list.start(), list.items().len())) {
        Some((list, count)) if is_option(tree, row + 1) => {
            file.insert_item(list, count, &option(text, count + 1))
        }
        Some((list, count)) => file.insert_item(list, count, text),
        None => file.set(value.start(), "otherwise", text),
    })
}

/// Puts a node's only child in its place.
pub fn unwrap(context: &EditContext, tree: &Tree, row: usize) -> Rewritten {
    let value = &tree.rows[row].written[0];
    edit(context, value, |file| file.replace(value.start(), children(tree, row).first()?))
}

/// Refuses to remove a node unless its parent has a list of children with another in it.
fn check_removable(tree: &Tree, row: usize) -> Result<(), Refusal> {
    let parent = tree.parent(row).ok_or("A tree needs its root. Change its kind instead.")?;
    if list_of(tree, parent).is_none_or(|list| list.items().len() <= 1) {
        return Err("Its parent needs this child. Change its kind, or delete the parent.".into());
    }
    Ok(())
}

pub fn delete(context: &EditContext, tree: &Tree, row: usize) -> Rewritten {
    let value = outer(tree, row);
    if let Some(parent) = tree.parent(row)
        && let holder = &tree.rows[parent].written[0]
        && holder.field("otherwise").is_some_and(|otherwise| otherwise.start() == value.start())
    {
        return edit(context, value, |file| file.unset(holder.start(), "otherwise"));
    }
    check_removable(tree, row)?;
    edit(context, value, |file| {
        position_of(file, value).and_then(|(list, index)| file.delete_item(list, index))
    })
}

/// Makes a node the child of `parent` that comes at `index`, counted before the move.
pub fn move_to(context: &EditContext, tree: &Tree, row: usize, parent: usize, index: usize) -> Rewritten {
    let list = list_of(tree, parent)
        .ok_or("Only a sequence, a selector, a parallel or a utility takes another child.")?;
    let value = outer(tree, row);
    let file = list.source().path();
    // The text is checked too, since another use of the same subtree has other rows but the same text.
    let is_inside_own_text = value.source().path() == file && value.place.span.contains(&list.start());
    if tree.span(row).contains(&parent) || is_inside_own_text {
        return Err("A node cannot go inside itself.".into());
    }
    let is_at = |index: usize| list.item(index).is_some_and(|item| item.place.is(&value.place));
    let is_already_there = is_at(index) || index.checked_sub(1).is_some_and(is_at);
    if is_already_there {
        return Ok(Vec::new());
    }
    check_removable(tree, row)?;
    let text = match (is_option(tree, row), is_option(tree, parent + 1)) {
        (true, false) => return Err("An option belongs in a utility selector.".into()),
        (false, true) => excerpt_for(value, file).map(|text| option(&text, list.items().len() + 1)),
        _ => excerpt_for(value, file),
    };
    let mut drafts = Drafts::default();
    drafts.move_item(value, &text.ok_or(UNWRITABLE)?, list, index)?;
    drafts.finish_declaring(context)
}

/// Names a branch or an option. An empty name removes a branch's name.
pub fn set_name(context: &EditContext, tree: &Tree, row: usize, name: &str) -> Rewritten {
    let written = &tree.rows[row].written;
    let quoted = format!("{name:?}");
    let named = written.iter().rfind(|value| TreeNodeKind::of(value) == Some(TreeNodeKind::Named));
    let value = named.unwrap_or(outer(tree, row));
    edit(context, value, |file| match named {
        _ if is_option(tree, row) => file.set(value.start(), "id", &quoted),
        Some(named) if name.is_empty() => file.replace(named.start(), &named.item(1)?.excerpt()),
        Some(named) => file.replace(named.item(0)?.start(), &quoted),
        None => file.replace(value.start(), &format!("Named({quoted}, {})", value.excerpt())),
    })
}
