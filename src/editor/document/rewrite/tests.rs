//! Random edits to random brains and trees: each does what it says, and keeps every comment outside it.

use std::{collections::BTreeSet, ops::RangeInclusive};

use fastrand::Rng;

use super::{nodes::Placement, trees::Placeholders, *};
use crate::{
    controller::tests::generator::{Generator, brain_text},
    file::{Diagnostic, Diagnostics},
    tree::NodeGroup,
};

/// Adds numbered comments of both kinds, and line breaks, at random after commas and opening brackets.
fn with_random_comments(text: &str, rng: &mut Rng) -> String {
    let newline = ["\n", "\r\n"][rng.usize(..2)];
    let pieces =
        text.split_inclusive([',', '(', '[', '{']).enumerate().map(|(number, piece)| match rng.u8(..12) {
            0 => format!("{piece} // note{number}.{newline}  "),
            1 => format!("{piece}{newline}\t// note{number}.{newline}\t"),
            2 => format!("{piece} /* note{number}. */ "),
            3 => format!("{piece}{newline}"),
            _ => piece.to_owned(),
        });
    pieces.collect()
}

fn comment_numbers(text: &str) -> BTreeSet<String> {
    text.split("note").skip(1).map(|rest| rest.split('.').next().unwrap().to_owned()).collect()
}

fn link(files: &[Source]) -> Result<Brain, Diagnostics> {
    Brain::load_with(files[0].path(), |path| {
        Ok(files.iter().find(|file| file.path() == path).unwrap().text().into())
    })
}

/// The files after an edit, which must have kept all comments but those in `deleted_text`.
#[track_caller]
fn apply_changes(files: &[Source], changes: &[FileChange], deleted_text: &str) -> Vec<Source> {
    let after = |file: &Source| {
        changes
            .iter()
            .find(|change| change.before == *file)
            .map_or(file.clone(), |change| change.after.clone())
    };
    let edited: Vec<Source> = files.iter().map(after).collect();
    let [old, new] = [files, &edited].map(|files| files.iter().map(Source::text).collect::<String>());
    let lost = &(&comment_numbers(&old) - &comment_numbers(deleted_text)) - &comment_numbers(&new);
    assert!(lost.is_empty(), "{lost:?}\n{old}\n----\n{new}");
    edited
}

/// The text that is deleted with a node: its own, and that of the transitions to it.
fn deleted_with(brain: &Brain, node: &Node) -> String {
    let transitions = brain.nodes().iter().flat_map(|state| &state.next).filter(|next| next.to == node.index);
    let text =
        |id: &Value| Splicer::new(id.source()).unwrap().root().holder_of(id.start()).unwrap().excerpt();
    transitions.map(|next| text(&next.id)).chain([node.written[0].place.text().to_owned()]).collect()
}

fn paths(brain: &Brain) -> Vec<&str> {
    brain.nodes().iter().map(Node::path).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum NodeEdit {
    Add,
    Duplicate,
    Rename,
    Delete,
    Move,
    SetScore,
    RemoveCondition,
}

/// One random edit to one node of a brain.
struct NodeCase<'a> {
    edit: NodeEdit,
    brain: &'a Brain,
    node: &'a Node,
    placement: Placement<'a>,
    new_id: String,
    new_score: String,
}

impl<'a> NodeCase<'a> {
    const EDITS: [NodeEdit; 7] = [
        NodeEdit::Add,
        NodeEdit::Duplicate,
        NodeEdit::Rename,
        NodeEdit::Delete,
        NodeEdit::Move,
        NodeEdit::SetScore,
        NodeEdit::RemoveCondition,
    ];

    fn random(generator: &mut Generator, brain: &'a Brain, new_id: String) -> Self {
        let rng = &mut generator.rng;
        let node = &brain.nodes()[rng.usize(..brain.nodes().len())];
        let other = &brain.nodes()[rng.usize(..brain.nodes().len())];
        let placements = [Placement::Before(other), Placement::After(other), Placement::Inside(other)];
        let placement = placements[rng.usize(..placements.len())];
        let edit = Self::EDITS[rng.usize(..Self::EDITS.len())];
        Self { edit, brain, node, placement, new_id, new_score: generator.score(1) }
    }

    fn rewrite(&self) -> Rewritten {
        let context = EditContext { brain: self.brain, others: &[], registered: &Registered::default() };
        let node = self.node;
        let record = node_record::of(self.brain, node).unwrap();
        let start = record.start();
        let commit = |step: Splice| node_record::commit(&context, node, &record, vec![step]);
        let score = self.new_score.clone();
        match self.edit {
            NodeEdit::Add => nodes::add(&context, node, &nodes::new_text(&self.new_id, "a")),
            NodeEdit::Duplicate => nodes::duplicate(&context, node, &self.new_id),
            NodeEdit::Rename => nodes::rename(&context, node, &self.new_id),
            NodeEdit::Delete => nodes::delete(&context, node),
            NodeEdit::Move => nodes::move_to(&context, node, self.placement),
            NodeEdit::SetScore => commit(Box::new(move |file| file.set(start, "score", &score))),
            NodeEdit::RemoveCondition => commit(Box::new(move |file| file.unset(start, "when"))),
        }
    }

    /// Checks that the edit did what it says, given the brain that came of it.
    fn check(&self, after: &Brain) {
        let Self { edit, brain, node, .. } = *self;
        let case = format!("{edit:?} {}\n{:?}\n{:?}", node.path(), paths(brain), paths(after));
        let is_in_branch = |other: &&Node| brain.lineage(other).any(|ancestor| ancestor.index == node.index);
        let branch_size = brain.nodes().iter().filter(is_in_branch).count();
        let old_count = brain.nodes().len();
        let expected_count = match edit {
            NodeEdit::Add => old_count + 1,
            NodeEdit::Duplicate => old_count + branch_size,
            NodeEdit::Delete => old_count - branch_size,
            NodeEdit::Rename | NodeEdit::Move | NodeEdit::SetScore | NodeEdit::RemoveCondition => old_count,
        };
        assert_eq!(after.nodes().len(), expected_count, "{case}");

        let sibling = Placement::After(node).path_of(brain, &self.new_id);
        let is_copy = |path: &str| {
            after
                .node(path)
                .is_some_and(|new| new.score.is_same_as(&node.score) && new.modifier == node.modifier)
        };
        let edited = after.node(node.path());
        match edit {
            NodeEdit::Add => assert!(after.node(&sibling).is_some(), "{case}"),
            NodeEdit::Duplicate => assert!(is_copy(&sibling), "{case}"),
            NodeEdit::Rename => {
                assert!(is_copy(&sibling), "{case}");
                assert!(edited.is_none(), "{case}");
            }
            NodeEdit::Delete => assert!(edited.is_none(), "{case}"),
            NodeEdit::Move => assert!(is_copy(&self.placement.path_of(brain, node.id())), "{case}"),
            NodeEdit::SetScore => {
                let scope = format!(r#"nodes: [(id: "n", score: {}, then: Action("a"))]"#, self.new_score);
                let wanted = Brain::from_text("n", &brain_text(&scope)).unwrap();
                assert!(edited.unwrap().score.is_same_as(&wanted.nodes()[0].score), "{case}");
            }
            NodeEdit::RemoveCondition => {
                assert!(edited.unwrap().when.is_none(), "{case}");
                assert_eq!(paths(after), paths(brain), "{case}");
            }
        }
    }
}

/// A random brain with comments. With `is_extended`, another brain that extends it comes first.
fn random_files(generator: &mut Generator, is_extended: bool) -> Vec<Source> {
    const VARIANT: &str = r#"(extends: "../base.brain.ron", overrides: {"0": (modifier: 0.25)}, nodes: [(id: "own", score: Constant(1), then: Action("a"))])"#;
    let base = with_random_comments(&brain_text(&generator.scope(2)), &mut generator.rng);
    let base = Source::new("base.brain.ron", &base);
    let variant = with_random_comments(VARIANT, &mut generator.rng).replace("note", "note9999");
    let variant = Source::new("more/variant.brain.ron", &variant);
    if is_extended { vec![variant, base] } else { vec![base] }
}

/// Whether these are errors that an edit may cause, and for which the editor then refuses it.
fn is_expected_failure(faults: &Diagnostics, edit: NodeEdit, is_extended: bool) -> bool {
    // A move can lose a target, or choose it twice.
    let is_about_targets = edit == NodeEdit::Move && faults.to_string().contains("chosen");
    let is_expected = |fault: &Diagnostic| {
        let has_emptied_base =
            is_extended && fault.file() == "base.brain.ron" && fault.message() == "this list is empty";
        let has_lost_clock = edit == NodeEdit::Delete && fault.message().ends_with("for this clock to time");
        has_emptied_base || has_lost_clock
    };
    is_about_targets || faults.iter().all(is_expected)
}

#[test]
fn edits_to_nodes_do_what_they_say_and_keep_the_comments_outside_them() {
    let mut generator = Generator::new(2);
    let mut counts = [0; NodeCase::EDITS.len()];
    for round in 0..120 {
        let is_extended = round % 2 == 1;
        let mut files = random_files(&mut generator, is_extended);
        for step in 0..8 {
            let brain = link(&files).unwrap();
            let case = NodeCase::random(&mut generator, &brain, format!("new{step}"));
            let edit = case.edit;
            let changes = match case.rewrite() {
                Ok(changes) => changes,
                Err(Refusal(reason)) => {
                    let text = files[0].text();
                    assert_ne!(reason, UNWRITABLE, "{edit:?}\n{text}");
                    assert!(matches!(edit, NodeEdit::Delete | NodeEdit::Move), "{edit:?} {reason}\n{text}");
                    continue;
                }
            };

            let deleted =
                if edit == NodeEdit::Delete { deleted_with(&brain, case.node) } else { String::new() };
            let edited = apply_changes(&files, &changes, &deleted);
            match link(&edited) {
                Ok(after) => case.check(&after),
                Err(faults) if is_expected_failure(&faults, edit, is_extended) => continue,
                Err(faults) => panic!("{edit:?} {faults}\n{}", edited[0].text()),
            }
            let may_change_base = matches!(edit, NodeEdit::Rename | NodeEdit::Delete | NodeEdit::Move);
            if is_extended && !may_change_base {
                assert_eq!(
                    files[1].text(),
                    edited[1].text(),
                    "a field is overridden, and not changed in the base"
                );
            }
            files = edited;
            counts[edit as usize] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 25), "{counts:?}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeEdit {
    SetKind,
    Wrap,
    AddChild,
    Unwrap,
    Delete,
    Move,
    SetName,
}

const TREE_EDITS: [TreeEdit; 7] = [
    TreeEdit::SetKind,
    TreeEdit::Wrap,
    TreeEdit::AddChild,
    TreeEdit::Unwrap,
    TreeEdit::Delete,
    TreeEdit::Move,
    TreeEdit::SetName,
];

/// How many rows an edit may add to a tree, given how many the edited branch has.
fn allowed_growth(edit: TreeEdit, branch_size: isize) -> RangeInclusive<isize> {
    match edit {
        TreeEdit::SetKind => isize::MIN..=isize::MAX,
        TreeEdit::Wrap => 1..=2,
        TreeEdit::AddChild => 1..=4,
        TreeEdit::Unwrap => -2..=-1,
        TreeEdit::Delete => -branch_size..=-branch_size,
        TreeEdit::Move => 0..=1,
        TreeEdit::SetName => 0..=0,
    }
}

#[test]
fn edits_to_a_tree_leave_a_tree_and_keep_the_comments_outside_them() {
    let mut rng = Rng::with_seed(4);
    let registered = Registered::default();
    let placeholders =
        Placeholders { action: "go".into(), condition: r#"Above("a", 0.5)"#.into(), subtree: String::new() };
    let root = r#"(inputs: {"a": ()}, root: Selector([Named("x", Sequence([Action("go"), Wait(1), Fail])), If(condition: Below("a", 1), then: Succeed), Parallel([Fail, Fail])]))"#;
    let mut counts = [0; TREE_EDITS.len()];
    for _ in 0..100 {
        let mut files = vec![Source::new("t.tree.ron", &with_random_comments(root, &mut rng))];
        for _ in 0..10 {
            let brain = link(&files).unwrap();
            let context = EditContext { brain: &brain, others: &[], registered: &registered };
            let tree = brain.nodes()[0].tree().unwrap();
            let row = rng.usize(..tree.rows.len());
            let other = rng.usize(..tree.rows.len());
            let edit = TREE_EDITS[rng.usize(..TREE_EDITS.len())];
            let mut kinds: Vec<_> = NodeGroup::Control.menu().chain(NodeGroup::Decorator.menu()).collect();
            let parent = *rng.choice(&kinds).unwrap();
            kinds.extend(NodeGroup::Leaf.menu());
            let any = *rng.choice(&kinds).unwrap();
            let is_option = tree.rows[row].kind.score().is_some();
            let child_count = |row: usize| tree.children(row).count();
            let result = match edit {
                TreeEdit::SetKind if !is_option => trees::set_kind(&context, tree, row, any, &placeholders),
                TreeEdit::Wrap if !is_option => trees::wrap(&context, tree, row, parent, &placeholders),
                TreeEdit::AddChild if trees::has_room(tree, row) => {
                    trees::add_child(&context, tree, row, any, &placeholders)
                }
                TreeEdit::Unwrap if !is_option && child_count(row) == 1 => trees::unwrap(&context, tree, row),
                TreeEdit::Delete => trees::delete(&context, tree, row),
                TreeEdit::Move => {
                    trees::move_to(&context, tree, row, other, rng.usize(..=child_count(other)))
                }
                TreeEdit::SetName => {
                    let name = if tree.rows[row].name.is_some() && !is_option { "" } else { "y" };
                    trees::set_name(&context, tree, row, name)
                }
                _ => continue,
            };
            let changes = match result {
                Ok(changes) => changes,
                Err(Refusal(reason)) => {
                    assert_ne!(reason, UNWRITABLE, "{edit:?}\n{}", files[0].text());
                    continue;
                }
            };

            let own_text = tree.rows[row].written.last().unwrap().place.text();
            files = apply_changes(&files, &changes, if edit == TreeEdit::Delete { own_text } else { "" });
            let rows_after = link(&files).unwrap().nodes()[0].tree().unwrap().rows.len();
            let growth = rows_after as isize - tree.rows.len() as isize;
            let allowed = allowed_growth(edit, tree.span(row).len() as isize);
            assert!(allowed.contains(&growth), "{edit:?}\n{}", files[0].text());
            counts[edit as usize] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 10), "{counts:?}");
}

#[test]
fn editing_a_score_keeps_the_curves_that_an_override_had_put_in_it() {
    let files = [
        Source::new("b/top.brain.ron", r#"(extends: "../a/middle.brain.ron")"#),
        Source::new(
            "a/middle.brain.ron",
            r#"(extends: "base.brain.ron", overrides: {"n": (curves: {"x": "x.curve.ron"})})"#,
        ),
        Source::new(
            "a/base.brain.ron",
            r#"(inputs: {"x": ()}, nodes: [(id: "n", score: Curve(input: "x", shape: Linear()), then: Action("a"))])"#,
        ),
        Source::new("a/x.curve.ron", "(shape: Linear(to: 4))"),
    ];
    let brain = link(&files).unwrap();
    let node = &brain.nodes()[0];
    let record = node_record::of(&brain, &brain.nodes()[0]).unwrap();
    let curve = record.field("score").unwrap().start();
    let context = EditContext { brain: &brain, others: &[], registered: &Registered::default() };
    let changes = node_record::commit(
        &context,
        node,
        &record,
        vec![Box::new(move |file| file.set(curve, "weight", "2"))],
    )
    .unwrap();
    let after = link(&apply_changes(&files, &changes, "")).unwrap();
    assert_eq!(after.nodes()[0].score.value(&|_| 1.0), 8.0);
}
