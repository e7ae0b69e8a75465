//! The manual and the readers agree with the descriptions of the language.

use std::fs;

use crate::{
    brain::{Brain, COOLDOWN, CommitKind, Ending, PickKind, RANK, ThenKind},
    curve::{Segment, ShapeKind},
    file::{Family, Field},
    score::{ConditionKind, MODIFIER, MOMENTUM, RETRY, ScoreKind, THRESHOLD},
    spatial::{AnchorKind, MeasureKind, PatternKind, Sources},
    tree::{OPTION, TreeNodeKind},
};

/// The text under one heading of a page of the manual.
struct Section {
    /// Where it is, for messages.
    place: String,
    text: String,
}

impl Section {
    fn read(page: &str, heading: &str) -> Self {
        let whole = fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let place = format!("\"{heading}\" in {page}");
        let text = whole.split("\n## ").find(|section| section.lines().next() == Some(heading));
        Self { text: text.expect(&place).to_owned(), place }
    }

    /// The rows of the table whose first column has the title `title`, each as its cells.
    fn table(&self, title: &str) -> Vec<Vec<&str>> {
        let header = format!("| {title} |");
        let lines = self.text.lines().skip_while(|line| !line.starts_with(&header));
        let rows = lines.take_while(|line| line.starts_with('|')).skip(2);
        let rows: Vec<Vec<&str>> = rows.map(|row| row.split('|').skip(1).map(str::trim).collect()).collect();
        assert!(!rows.is_empty(), "{} has no table of {title}", self.place);
        rows
    }

    #[track_caller]
    fn assert_lists<F: Family>(&self) {
        let words = words_of_code(&self.text);
        for member in F::all() {
            let description = member.description();
            assert!(
                words.contains(&description.name),
                "add the {} `{}` to {}",
                F::NOUN,
                description.example(),
                self.place
            );
        }
    }

    #[track_caller]
    fn assert_lists_fields_of<F: Family>(&self) {
        let words = words_of_code(&self.text);
        for member in F::all() {
            for field in member.description().field_names() {
                assert!(words.contains(&field), "add `{field}` of `{}` to {}", member.name(), self.place);
            }
        }
    }

    #[track_caller]
    fn assert_table_has_only<F: Family>(&self, title: &str) {
        for row in self.table(title) {
            let words = words_of_code(row[0]);
            // A name after a colon is the value of a field.
            let is_member =
                |word: &&str| word.starts_with(char::is_uppercase) && !row[0].contains(&format!(": {word}"));
            for name in words.into_iter().filter(is_member) {
                assert!(
                    F::from_name(name).is_some(),
                    "{} lists `{name}`, which is no {}",
                    self.place,
                    F::NOUN
                );
            }
        }
    }
}

/// The words that are between backticks.
fn words_of_code(markdown: &str) -> Vec<&str> {
    let spans = markdown.split('`').skip(1).step_by(2);
    spans.flat_map(|span| span.split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
}

#[test]
fn the_manual_lists_every_shape() {
    let curves = Section::read("docs/files.md", "Curves");
    curves.assert_lists::<ShapeKind>();
    curves.assert_lists_fields_of::<ShapeKind>();
    curves.assert_table_has_only::<ShapeKind>("Shape");
    curves.assert_lists::<Segment>();
}

#[test]
fn the_manual_lists_every_score_and_condition() {
    let values = Section::read("docs/decisions.md", "Values");
    values.assert_lists::<ScoreKind>();
    values.assert_table_has_only::<ScoreKind>("Score");
    values.assert_lists::<ConditionKind>();
}

#[test]
fn the_manual_lists_every_pick_commitment_and_ending() {
    let winning = Section::read("docs/decisions.md", "Who wins");
    winning.assert_lists::<PickKind>();
    winning.assert_lists_fields_of::<PickKind>();
    winning.assert_table_has_only::<PickKind>("`pick`");
    winning.assert_lists::<CommitKind>();
    Section::read("docs/decisions.md", "State machines").assert_lists::<Ending>();
}

#[test]
fn the_manual_lists_the_fields_of_a_brain_with_their_defaults() {
    let brains = Section::read("docs/files.md", "Brains");
    brains.assert_lists::<ThenKind>();
    brains.assert_lists_fields_of::<ThenKind>();
    brains.assert_lists_fields_of::<ScoreKind>();

    let rows = [brains.table("A scope's field"), brains.table("A node's field")].concat();
    for field in [MOMENTUM, THRESHOLD, MODIFIER, RANK, COOLDOWN, RETRY] {
        let row = rows.iter().find(|row| words_of_code(row[0]).contains(&field.name)).expect(field.name);
        assert_eq!(row[1].parse().ok(), field.default(), "the default of `{}`", field.name);
    }
}

#[test]
fn the_manual_lists_every_tree_node() {
    let nodes = Section::read("docs/trees.md", "Nodes");
    nodes.assert_lists::<TreeNodeKind>();
    nodes.assert_lists_fields_of::<TreeNodeKind>();
    for table in ["Control", "Decorator", "Leaf"] {
        nodes.assert_table_has_only::<TreeNodeKind>(table);
    }
    for field in OPTION.fields.iter().map(Field::name) {
        assert!(words_of_code(&nodes.text).contains(&field), "an option's `{field}`");
    }
}

#[test]
fn the_manual_lists_every_pattern_anchor_and_measure() {
    let places = Section::read("docs/places.md", "Places");
    places.assert_lists::<PatternKind>();
    places.assert_lists_fields_of::<PatternKind>();
    Section::read("docs/places.md", "Anchors").assert_lists::<AnchorKind>();
    let measures = Section::read("docs/places.md", "Measures");
    measures.assert_lists::<MeasureKind>();
    measures.assert_lists_fields_of::<MeasureKind>();
    measures.assert_table_has_only::<MeasureKind>("Measure");
    measures.assert_lists::<Sources>();
}

/// Loads each member's example in place of `EXAMPLE` in a file. `inner` is written for each `…`.
#[track_caller]
fn assert_examples_load<F: Family>(path: &str, template: &str, inner: &str) {
    for member in F::all() {
        let example = member.description().example().replace('…', inner);
        let text = format!(r#"(inputs: {{"health": ()}}, {})"#, template.replace("EXAMPLE", &example));
        let loaded = Brain::load_with(path, |wanted| {
            let other_file = if wanted.ends_with(".tree.ron") {
                "(root: Succeed)"
            } else {
                r#"(nodes: [(id: "a", score: Constant(1), then: Action("a"))])"#
            };
            Ok(if wanted == path { &text } else { other_file }.into())
        });
        if let Err(faults) = loaded {
            panic!("the example of the {} `{}` does not load:\n{faults}", F::NOUN, member.name());
        }
    }
}

#[test]
fn the_example_of_every_description_loads() {
    let brain = "a.brain.ron";
    let node = |fields: &str| format!(r#"nodes: [(id: "a", {fields})]"#);
    let acting = |fields: &str| node(&format!(r#"then: Action("a"), {fields}"#));
    let scored = |fields: &str| acting(&format!("score: Constant(1), {fields}"));

    assert_examples_load::<ShapeKind>(brain, &acting(r#"score: Curve(input: "health", shape: EXAMPLE)"#), "");
    assert_examples_load::<ScoreKind>(brain, &acting("score: EXAMPLE"), "Constant(1)");
    assert_examples_load::<ConditionKind>(brain, &scored("when: EXAMPLE"), r#"Above("health", 1)"#);
    assert_examples_load::<CommitKind>(brain, &scored("commit: EXAMPLE"), "");
    assert_examples_load::<PickKind>(brain, &format!("pick: EXAMPLE, {}", scored("")), "");
    assert_examples_load::<ThenKind>(
        brain,
        &node("score: Constant(1), then: EXAMPLE"),
        r#"(id: "b", score: Constant(1), then: Action("b"))"#,
    );
    assert_examples_load::<PatternKind>(brain, &format!(r#"places: {{"a": EXAMPLE}}, {}"#, scored("")), "");
    let around = r#"places: {"a": Grid(radius: 4, around: EXAMPLE)}"#;
    assert_examples_load::<AnchorKind>(brain, &format!("{around}, {}", scored("")), "");
    assert_examples_load::<TreeNodeKind>("a.tree.ron", "root: EXAMPLE", r#"Above("health", 1)"#);
}
