//! Adding, renaming, copying, moving and deleting a brain's nodes.
//!
//! A node is renamed, moved or deleted in the file that it is written in. Every override and clock that
//! names it, in any brain, follows.

use super::{
    Drafts, EditContext, Refusal, Rewritten, UNWRITABLE, change, excerpt_for, node_record, own_record,
    position_of,
};
use crate::{
    brain::{Brain, Node, Pick, ThenKind},
    file::{Family, Source, Splicer, Value, block},
    text::tr,
};

const LAST_NODE: &str =
    "A scope needs at least one node. Add another first, or delete the node that the scope belongs to.";

/// Where a node is put.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    Before(&'a Node),
    After(&'a Node),
    /// At the end of this node's own scope.
    Inside(&'a Node),
}

impl<'a> Placement<'a> {
    /// The node whose scope this is in, unless it is at the top.
    fn owner(self, brain: &'a Brain) -> Option<&'a Node> {
        match self {
            Self::Before(node) | Self::After(node) => node.parent.map(|parent| &brain.nodes()[parent]),
            Self::Inside(node) => Some(node),
        }
    }

    /// The path that a node with this id has there.
    pub fn path_of(self, brain: &'a Brain, id: &str) -> String {
        self.owner(brain).map_or(id.to_owned(), |owner| format!("{}/{id}", owner.path()))
    }

    /// `stem`, or that with a number, whichever no node there has.
    pub fn free_id(self, brain: &'a Brain, stem: &str) -> String {
        let ids = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        ids.into_iter().find(|id| brain.node(&self.path_of(brain, id)).is_none()).unwrap_or_default()
    }
}

/// The text of a new node.
pub fn new_text(id: &str, action: &str) -> String {
    block(
        "(",
        [format!("id: {id:?}"), "score: Constant(0.5)".to_owned(), format!("then: Action({action:?})")],
        ")",
    )
}

/// The start of the record, in the brain's own file, that takes the fields of a node's scope or of the root.
pub(super) fn scope_holder(file: &mut Splicer, owner: Option<&Node>) -> Option<usize> {
    let Some(owner) = owner else { return Some(file.root().start()) };
    let record = own_record(file, owner)?;
    let scope = file.value(record)?.field("then").filter(|then| ThenKind::of(then) == Some(ThenKind::Scope));
    if scope.is_none() && file.value(record)?.field("id").is_some() {
        // The node includes a brain, and only an override can reach into that.
        file.set_entry("overrides", owner.path(), "()")?;
        return Some(file.root().field("overrides")?.field(owner.path())?.start());
    }
    Some(scope.map_or(record, Value::start))
}

fn append(file: &mut Splicer, owner: Option<&Node>, text: &str) -> Option<()> {
    let holder = scope_holder(file, owner)?;
    if file.value(holder)?.field("nodes").is_none_or(Value::is_none) {
        file.set(holder, "nodes", "[]")?;
    }
    let list = file.value(holder)?.field("nodes")?;
    file.insert_item(list.start(), list.items().len(), text)
}

/// Adds the first node to a brain that has none, or whose file is blank.
pub fn add_first(source: &Source, text: &str) -> Rewritten {
    let text_so_far = if Value::parse(source).is_ok() {
        source.text().to_owned()
    } else {
        format!("{}{EMPTY_BRAIN}", source.text())
    };
    let mut changes = change(&Source::new(source.path(), &text_so_far), |file| append(file, None, text))?;
    changes[0].before = source.clone();
    Ok(changes)
}

pub const EMPTY_BRAIN: &str = "(\n    inputs: {},\n    momentum: 0.05,\n    nodes: [],\n)\n";

/// Adds a node to the brain's own file: next to `after` if that is written there, and otherwise at the end of its scope.
pub fn add(context: &EditContext, after: &Node, text: &str) -> Rewritten {
    let brain = context.brain;
    let mut drafts = Drafts::default();
    let record = &after.written[0];
    drafts.edit(&brain.0.source, |file| {
        if record.source().path() == brain.path() {
            let (list, index) = position_of(file, record)?;
            file.insert_item(list, index + 1, text)
        } else {
            append(file, Placement::After(after).owner(brain), text)
        }
    })?;
    drafts.finish_declaring(context)
}

pub fn duplicate(context: &EditContext, node: &Node, id: &str) -> Rewritten {
    add(context, node, &copy_of(context.brain, node, id)?)
}

/// Adds a copy of a node of any brain. An input that this brain lacks is declared as it is in that one.
pub fn paste(context: &EditContext, after: &Node, source: &Brain, node: &Node, id: &str) -> Rewritten {
    let record =
        Value::parse(&Source::new(source.path(), &copy_of(source, node, id)?)).map_err(|_| UNWRITABLE)?;
    let text = excerpt_for(&record, context.brain.path()).ok_or(UNWRITABLE)?;
    add(&EditContext { others: std::slice::from_ref(source), ..*context }, after, &text)
}

/// A record that needs no override to be what the node is now.
fn copy_of(brain: &Brain, node: &Node, id: &str) -> Result<String, Refusal> {
    node_record::refuse_other_ranges(brain, node)?;
    let original = node_record::of(brain, node).ok_or(UNWRITABLE)?;
    let mut copy = Splicer::new(&Source::new(brain.path(), &original.excerpt())).ok_or(UNWRITABLE)?;
    copy.set(0, "id", &format!("{id:?}")).ok_or(UNWRITABLE)?;

    let has_overrides =
        brain.nodes().iter().any(|other| other.written.len() > 1 && is_within(brain, other, node));
    if has_overrides && let Some(scope) = brain.child_scope(node) {
        let nodes: Vec<String> =
            brain.nodes_in(scope).map(|inner| copy_of(brain, inner, inner.id())).collect::<Result<_, _>>()?;
        let fields = [
            (scope.pick != Pick::Best, format!("pick: {}", scope.pick.to_text())),
            (scope.momentum != 0.0, format!("momentum: {}", scope.momentum)),
            (scope.threshold != 0.0, format!("threshold: {}", scope.threshold)),
            (true, block("nodes: [", nodes, "]")),
        ];
        let fields = fields.into_iter().filter_map(|(is_needed, text)| is_needed.then_some(text));
        copy.set(0, "then", &block("Scope(", fields, ")")).ok_or(UNWRITABLE)?;
    }
    Ok(copy.source().text().to_owned())
}

/// Whether `node` is `branch`, or anywhere below it.
fn is_within(brain: &Brain, node: &Node, branch: &Node) -> bool {
    brain.lineage(node).any(|ancestor| ancestor.index == branch.index)
}

/// Refuses an id that another node has in the same scope.
fn refuse_taken(brain: &Brain, node: &Node, placement: Placement, id: &str) -> Result<(), Refusal> {
    match brain.node(&placement.path_of(brain, id)).filter(|other| other.index != node.index) {
        Some(other) => Err(Refusal(tr!(
            "There is already a node {path}. Give one of the two another name.",
            path = other.path()
        ))),
        None => Ok(()),
    }
}

pub fn rename(context: &EditContext, node: &Node, id: &str) -> Rewritten {
    refuse_taken(context.brain, node, Placement::After(node), id)?;
    let mut drafts = Drafts::default();
    let own_id = node.written[0].field("id").ok_or(UNWRITABLE)?;
    for mention in last_first(transitions_to(context, node).into_iter().chain([own_id])) {
        drafts.edit(mention.source(), |file| file.replace(mention.start(), &format!("{id:?}")))?;
    }
    update_paths(&mut drafts, context, node, Some(&Placement::After(node).path_of(context.brain, id)))?;
    Ok(drafts.finish())
}

/// The ids in `to` that name a node, in any brain that has it.
fn transitions_to<'a>(context: &'a EditContext, node: &'a Node) -> Vec<&'a Value> {
    let mut ids = Vec::new();
    for (brain, path) in appearances(context, node) {
        let Some(target) = brain.node(path) else { continue };
        let transitions = brain.nodes_in(brain.scope_of(target)).flat_map(|state| &state.next);
        ids.extend(
            transitions.filter(|transition| transition.to == target.index).map(|transition| &transition.id),
        );
    }
    ids
}

/// Sorts values, without duplicates, so that editing one does not move those that come after it in the list.
fn last_first<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<&'a Value> {
    let mut values: Vec<&Value> = values.collect();
    values.sort_by_key(|value| std::cmp::Reverse((value.source().path(), value.start())));
    values.dedup_by(|a, b| a.place.is(&b.place));
    values
}

fn delete_transition(file: &mut Splicer, id: &Value) -> Option<()> {
    let (list, index) = position_of(file, file.root().holder_of(id.start())?)?;
    match file.value(list)?.items().len() {
        1 => file.unset(file.root().holder_of(list)?.start(), "next"),
        _ => file.delete_item(list, index),
    }
}

fn is_last_of_scope(brain: &Brain, node: &Node) -> bool {
    !node.is_layer() && brain.scope_of(node).nodes.len() == 1
}

pub fn delete(context: &EditContext, node: &Node) -> Rewritten {
    if is_last_of_scope(context.brain, node) {
        return Err(LAST_NODE.into());
    }
    let mut drafts = Drafts::default();
    let record = &node.written[0];
    let is_inside = |id: &&Value| id.source() == record.source() && record.place.span.contains(&id.start());
    let transitions = transitions_to(context, node).into_iter().filter(|id| !is_inside(id));
    for mention in last_first(transitions.chain([record])) {
        drafts.edit(mention.source(), |file| match mention.text() {
            Ok(_) => delete_transition(file, mention),
            Err(_) => position_of(file, record).and_then(|(list, index)| file.delete_item(list, index)),
        })?;
    }
    drafts.edit(record.source(), drop_emptied_lists)?;
    update_paths(&mut drafts, context, node, None)?;
    Ok(drafts.finish())
}

pub fn move_to(context: &EditContext, node: &Node, placement: Placement) -> Rewritten {
    let brain = context.brain;
    let record = &node.written[0];
    let owner = placement.owner(brain);
    let changes_scope = owner.map(|owner| owner.index) != node.parent;
    if owner.is_some_and(|owner| is_within(brain, owner, node)) {
        return Err("A node cannot go inside itself.".into());
    }
    if changes_scope && is_last_of_scope(brain, node) {
        return Err(LAST_NODE.into());
    }
    if changes_scope && !(node.next.is_empty() && transitions_to(context, node).is_empty()) {
        return Err(
            "A state cannot leave its machine while transitions lead to it or from it. Remove those first."
                .into(),
        );
    }
    refuse_taken(brain, node, placement, node.id())?;

    let neighbour = match placement {
        Placement::Before(other) | Placement::After(other) => other,
        Placement::Inside(owner) => {
            let last = brain.child_scope(owner).and_then(|scope| brain.nodes_in(scope).last());
            last.ok_or("That node has no scope.")?
        }
    };
    let offset = if matches!(placement, Placement::Before(_)) { 0 } else { 1 };
    if neighbour.index == node.index {
        return Ok(Vec::new());
    }
    let destination = neighbour.written[0].source();
    let mut drafts = Drafts::default();
    if destination.path() == record.source().path() {
        let file = Splicer::new(destination).ok_or(UNWRITABLE)?;
        let (list, index) = position_of(&file, &neighbour.written[0]).ok_or(UNWRITABLE)?;
        let text = excerpt_for(record, destination.path()).ok_or(UNWRITABLE)?;
        drafts.move_item(record, &text, file.value(list).ok_or(UNWRITABLE)?, index + offset)?;
    } else if record.source().path() == brain.path() && changes_scope {
        // Its new neighbours are inherited, and it can only be added after them.
        drafts.edit(record.source(), |file| move_to_end(file, record, owner))?;
    } else {
        let own = record.source().path();
        let other = destination.path();
        return Err(Refusal(tr!(
            "{node} is written in {own} and {neighbour} in {other}. Inherited nodes come first, in their own order.",
            node = node.id(),
            own,
            neighbour = neighbour.id(),
            other
        )));
    }
    drafts.edit(record.source(), drop_emptied_lists)?;
    update_paths(&mut drafts, context, node, Some(&placement.path_of(brain, node.id())))?;
    drafts.finish_declaring(context)
}

/// Moves a node's record, with its comments, to the end of a scope.
fn move_to_end(file: &mut Splicer, record: &Value, owner: Option<&Node>) -> Option<()> {
    let text = file.notes_on(record) + &record.excerpt();
    let (list, index) = position_of(file, record)?;
    let route = route_to(file.root(), list);
    append(file, owner, &text)?;
    let list = route.iter().try_fold(file.root(), |value, part| value.parts().nth(*part))?.start();
    file.cut_item(list, index)
}

/// The index of each part on the way to a value. Unlike a byte offset, it stays valid when something is appended.
fn route_to(mut value: &Value, start: usize) -> Vec<usize> {
    let mut route = Vec::new();
    while value.start() != start
        && let Some((index, part)) =
            value.parts().enumerate().find(|(_, part)| part.place.span.contains(&start))
    {
        route.push(index);
        value = part;
    }
    route
}

/// Removes `nodes: []` from a brain or an override that only added nodes to inherited ones, and now adds none.
fn drop_emptied_lists(file: &mut Splicer) -> Option<()> {
    let root = file.root().clone();
    let mut holders = Vec::new();
    if root.field("extends").is_some() {
        holders.push(&root);
    }
    holders.extend(root.field("overrides").into_iter().flat_map(Value::parts));

    for holder in holders.into_iter().rev() {
        if holder.field("nodes").is_some_and(|list| list.items().is_empty()) {
            file.unset(holder.start(), "nodes")?;
        }
    }
    Some(())
}

/// The brains that have a node, each with its path there.
pub fn appearances<'a>(
    context: &'a EditContext,
    node: &'a Node,
) -> impl Iterator<Item = (&'a Brain, &'a str)> {
    let others = context.others.iter().filter(|other| other.path() != context.brain.path());
    let is_same_node =
        |other: &&Node| other.written.first().is_some_and(|record| record.place.is(&node.written[0].place));
    [context.brain].into_iter().chain(others).flat_map(move |brain| {
        brain.nodes().iter().filter(is_same_node).map(move |other| (brain, other.path()))
    })
}

/// Updates the overrides and the clocks that name a node, or one below it. With no new path, the overrides go.
fn update_paths(
    drafts: &mut Drafts,
    context: &EditContext,
    node: &Node,
    new_path: Option<&str>,
) -> Result<(), Refusal> {
    if new_path == Some(node.path()) {
        return Ok(());
    }
    // In a brain that includes this one, the node's path has a prefix. Only the part that changes is replaced.
    let unchanged = common_scope_length(node.path(), new_path.unwrap_or_default());
    let old_tail = &node.path()[unchanged..];

    for (brain, path) in appearances(context, node) {
        let Some(new_path) = new_path else {
            update_overrides(drafts, brain, path, None)?;
            continue;
        };
        let new_path =
            format!("{}{}", path.strip_suffix(old_tail).ok_or(UNWRITABLE)?, &new_path[unchanged..]);
        update_overrides(drafts, brain, path, Some(&new_path))?;
        update_clocks(drafts, brain, path, &new_path)?;
    }
    Ok(())
}

/// What follows `branch` in a path, if the path is that node's or one below it.
fn below<'a>(path: &'a str, branch: &str) -> Option<&'a str> {
    path.strip_prefix(branch).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn update_overrides(drafts: &mut Drafts, brain: &Brain, old: &str, new: Option<&str>) -> Result<(), Refusal> {
    let root = Value::parse(&brain.0.source).map_err(|_| UNWRITABLE)?;
    for entry in root.field("overrides").into_iter().flat_map(Value::entries) {
        let Some(rest) = below(&entry.name, old) else { continue };
        drafts.edit(&brain.0.source, |file| {
            let overrides = file.root().field("overrides")?.start();
            match new {
                Some(new) => file.rename(overrides, &entry.name, &format!("{new}{rest}")),
                None => file.unset(overrides, &entry.name),
            }
        })?;
    }
    Ok(())
}

fn update_clocks(drafts: &mut Drafts, brain: &Brain, old: &str, new: &str) -> Result<(), Refusal> {
    for input in brain.inputs() {
        let Some(clock) = input.clock() else { continue };
        // A clock's path starts at the top of its own file, so the scopes above that file are left off.
        let as_written = |path: &String| {
            let above_file = path.strip_suffix(clock.written.text().ok()?)?;
            let whole = format!("{new}{}", below(path, old)?);
            Some(format!("{:?}", whole.strip_prefix(above_file)?))
        };
        let Some(text) = clock.paths.iter().find_map(as_written) else { continue };
        drafts.edit(clock.written.source(), |file| {
            let declaration = file.root().field("inputs")?.field(input.name())?.start();
            file.set(declaration, clock.kind.field(), &text)
        })?;
    }
    Ok(())
}

/// The length in bytes of the scopes that two paths both start with: that of "a/" for "a/b" and "a/c/d".
fn common_scope_length(first: &str, second: &str) -> usize {
    let segments = first.split_inclusive('/').zip(second.split_inclusive('/'));
    segments.take_while(|(a, b)| a == b && a.ends_with('/')).map(|(segment, _)| segment.len()).sum()
}
