//! Random edits to random brains and trees: each does what it says, and keeps every comment outside it.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{nodes::Spot, trees::Stock, *};
use crate::{
    controller::tests::generator::{Generator, brain_text},
    editor::panels::tree_panel::kinds::{CONTROLS, DECORATORS, LEAVES},
};

/// Numbered comments of both kinds, and line breaks, at random after commas and opening brackets.
fn commented(text: &str, chance: &mut Rng) -> String {
    let newline = ["\n", "\r\n"][chance.usize(..2)];
    let pieces =
        text.split_inclusive([',', '(', '[', '{']).enumerate().map(|(number, piece)| match chance.u8(..12) {
            0 => format!("{piece} // note{number}.{newline}  "),
            1 => format!("{piece}{newline}\t// note{number}.{newline}\t"),
            2 => format!("{piece} /* note{number}. */ "),
            3 => format!("{piece}{newline}"),
            _ => piece.to_owned(),
        });
    pieces.collect()
}

fn notes(text: &str) -> BTreeSet<String> {
    text.split("note").skip(1).map(|rest| rest.split('.').next().unwrap().to_owned()).collect()
}

fn link(files: &[Source]) -> Result<Brain, crate::file::Diagnostics> {
    Brain::load_with(files[0].path(), |path| {
        Ok(files.iter().find(|file| file.path() == path).unwrap().text().into())
    })
}

/// The files after an edit, which must have kept all comments but those in `doomed`.
#[track_caller]
fn applied(files: &[Source], changes: &[Change], doomed: &str) -> Vec<Source> {
    let after = |file: &Source| {
        changes
            .iter()
            .find(|change| change.before == *file)
            .map_or(file.clone(), |change| change.after.clone())
    };
    let edited: Vec<Source> = files.iter().map(after).collect();
    let [old, new] = [files, &edited].map(|files| files.iter().map(Source::text).collect::<String>());
    let lost = &(&notes(&old) - &notes(doomed)) - &notes(&new);
    assert!(lost.is_empty(), "{lost:?}\n{old}\n----\n{new}");
    edited
}

/// Its own text, and that of the transitions to it.
fn deleted_with(brain: &Brain, node: &Node) -> String {
    let transitions = brain.nodes().iter().flat_map(|state| &state.next).filter(|next| next.to == node.index);
    let text =
        |id: &Value| Splicer::new(id.source()).unwrap().root().holder_of(id.start()).unwrap().excerpt();
    transitions.map(|next| text(&next.id)).chain([node.written[0].place.text().to_owned()]).collect()
}

fn paths(brain: &Brain) -> Vec<&str> {
    brain.nodes().iter().map(Node::path).collect()
}

#[test]
fn edits_to_nodes_do_what_they_say_and_keep_the_comments_outside_them() {
    let mut generator = Generator::new(2);
    let offers = Offers::default();
    let mut done = [0; 7];
    for round in 0..120 {
        let base =
            Source::new("base.brain.ron", &commented(&brain_text(&generator.scope(2)), &mut generator.rng));
        let heir = r#"(extends: "../base.brain.ron", overrides: {"0": (modifier: 0.25)}, nodes: [(id: "own", score: Constant(1), then: Action("a"))])"#;
        let heir = Source::new(
            "more/heir.brain.ron",
            &commented(heir, &mut generator.rng).replace("note", "note9999"),
        );
        let mut files = if round % 2 == 0 { vec![base] } else { vec![heir, base] };
        for step in 0..8 {
            let brain = link(&files).unwrap();
            let id = format!("new{step}");
            let context = Context { brain: &brain, others: &[], offers: &offers };
            let [node, other] = [(); 2].map(|()| &brain.nodes()[generator.rng.usize(..brain.nodes().len())]);
            let spot =
                [Spot::Before(other), Spot::After(other), Spot::Inside(other)][generator.rng.usize(..3)];
            let kind = generator.rng.usize(..done.len());
            let record = sheet::of(&brain, node).unwrap();
            let start = record.start();
            let score = generator.score(1);
            let set = |field: &'static str, text: Option<String>| -> Vec<Splice> {
                vec![Box::new(move |file| match text {
                    Some(text) => file.set(start, field, &text),
                    None => file.unset(start, field),
                })]
            };
            let result = match kind {
                0 => nodes::add(&context, node, &nodes::new_text(&id, "a")),
                1 => nodes::duplicate(&context, node, &id),
                2 => nodes::rename(&context, node, &id),
                3 => nodes::delete(&context, node),
                4 => nodes::move_to(&context, node, spot),
                5 => sheet::commit(&context, node, &record, set("score", Some(score.clone()))),
                _ => sheet::commit(&context, node, &record, set("when", None)),
            };
            let changes = match result {
                Ok(changes) => changes,
                Err(Refusal(words)) => {
                    assert!(words != UNWRITABLE, "{kind} {words}\n{}", files[0].text());
                    assert!([3, 4].contains(&kind), "{kind} {words}\n{}", files[0].text());
                    continue;
                }
            };
            let edited = applied(
                &files,
                &changes,
                &if kind == 3 { deleted_with(&brain, node) } else { String::new() },
            );
            let after = match link(&edited) {
                Ok(after) => after,
                // The editor refuses a move that loses a target, or chooses it twice.
                Err(faults) if kind == 4 && faults.to_string().contains("chosen") => {
                    continue;
                }
                // Or an heir's edit that leaves its base with no node.
                Err(faults)
                    if files.len() == 2
                        && faults.iter().all(|fault| {
                            (fault.file(), fault.message()) == ("base.brain.ron", "this list is empty")
                        }) =>
                {
                    continue;
                }
                Err(faults) => panic!("{kind} {faults}\n{}", edited[0].text()),
            };
            let size = brain
                .nodes()
                .iter()
                .filter(|below| brain.lineage(below).any(|above| above.index == node.index))
                .count();
            let sibling = Spot::After(node).path_of(&brain, &id);
            let is_like = |path: &str| {
                after
                    .node(path)
                    .is_some_and(|new| new.score.is_same_as(&node.score) && new.modifier == node.modifier)
            };
            let old = brain.nodes().len();
            let new = after.nodes().len();
            let holds = match kind {
                0 => new == old + 1 && after.node(&sibling).is_some(),
                1 => new == old + size && is_like(&sibling),
                2 => new == old && is_like(&sibling) && after.node(node.path()).is_none(),
                3 => new == old - size && after.node(node.path()).is_none(),
                4 => new == old && is_like(&spot.path_of(&brain, node.id())),
                5 => {
                    let wanted =
                        brain_text(&format!(r#"nodes: [(id: "n", score: {score}, then: Action("a"))]"#));
                    after
                        .node(node.path())
                        .unwrap()
                        .score
                        .is_same_as(&Brain::from_text("n", &wanted).unwrap().nodes()[0].score)
                }
                _ => after.node(node.path()).unwrap().when.is_none() && paths(&after) == paths(&brain),
            };
            assert!(
                holds,
                "{kind} {}\n{:?}\n{:?}\n{}",
                node.path(),
                paths(&brain),
                paths(&after),
                edited[0].text()
            );
            assert!(
                (2..5).contains(&kind) || files.len() == 1 || files[1] == edited[1],
                "a field is overridden, and not changed in the base"
            );
            files = edited;
            done[kind] = done[kind] + 1;
        }
    }
    assert!(done.iter().all(|count| *count > 25), "{done:?}");
}

#[test]
fn edits_to_a_tree_leave_a_tree_and_keep_the_comments_outside_them() {
    let mut chance = Rng::with_seed(4);
    let offers = Offers::default();
    let stock = Stock { action: "go".into(), condition: r#"Above("a", 0.5)"#.into(), subtree: String::new() };
    let root = r#"(inputs: {"a": ()}, root: Selector([Named("x", Sequence([Action("go"), Wait(1), Fail])), If(condition: Below("a", 1), then: Succeed), Parallel([Fail, Fail])]))"#;
    let mut done = [0; 7];
    for _ in 0..100 {
        let mut files = vec![Source::new("t.tree.ron", &commented(root, &mut chance))];
        for _ in 0..10 {
            let brain = link(&files).unwrap();
            let context = Context { brain: &brain, others: &[], offers: &offers };
            let tree = brain.nodes()[0].tree().unwrap();
            let row = chance.usize(..tree.rows.len());
            let other = chance.usize(..tree.rows.len());
            let kind = chance.usize(..done.len());
            let parents = [&CONTROLS[..], &DECORATORS].concat();
            let parent = chance.choice(&parents).unwrap().0;
            let any = chance.choice([&parents[..], &LEAVES].concat()).unwrap().0;
            let is_option = tree.rows[row].kind.score().is_some();
            let (result, growth) = match kind {
                0 if !is_option => (trees::set_kind(&context, tree, row, any, &stock), None),
                1 if !is_option => (trees::wrap(&context, tree, row, parent, &stock), Some(1..=2)),
                2 if trees::has_room(tree, row) => {
                    (trees::add_child(&context, tree, row, any, &stock), Some(1..=4))
                }
                3 if !is_option && tree.children(row).count() == 1 => {
                    (trees::unwrap(&context, tree, row), Some(-2..=-1))
                }
                4 => (
                    trees::delete(&context, tree, row),
                    Some(-(tree.span(row).len() as isize)..=-(tree.span(row).len() as isize)),
                ),
                5 => (
                    trees::move_to(&context, tree, row, other, chance.usize(..=tree.children(other).count())),
                    Some(0..=1),
                ),
                6 => (
                    trees::set_name(
                        &context,
                        tree,
                        row,
                        if tree.rows[row].name.is_some() && !is_option { "" } else { "y" },
                    ),
                    Some(0..=0),
                ),
                _ => continue,
            };
            let Ok(changes) =
                result.inspect_err(|refusal| assert!(refusal.0 != UNWRITABLE, "{kind}\n{}", files[0].text()))
            else {
                continue;
            };
            files = applied(
                &files,
                &changes,
                if kind == 4 { tree.rows[row].written.last().unwrap().place.text() } else { "" },
            );
            let after = link(&files).unwrap().nodes()[0].tree().unwrap().rows.len();
            assert!(
                growth.is_none_or(|growth| growth.contains(&(after as isize - tree.rows.len() as isize))),
                "{kind}\n{}",
                files[0].text()
            );
            done[kind] += 1;
        }
    }
    assert!(done.iter().all(|count| *count > 10), "{done:?}");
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
    let record = sheet::of(&brain, &brain.nodes()[0]).unwrap();
    let curve = record.field("score").unwrap().start();
    let context = Context { brain: &brain, others: &[], offers: &Offers::default() };
    let changes =
        sheet::commit(&context, node, &record, vec![Box::new(move |file| file.set(curve, "weight", "2"))])
            .unwrap();
    assert_eq!(link(&applied(&files, &changes, "")).unwrap().nodes()[0].score.value(&|_| 1.0), 8.0);
}
