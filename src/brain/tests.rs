mod manual;
mod options;

use std::io;

use super::*;
use crate::{file::Library, score::Score};

fn load(files: &[(&str, &str)]) -> Result<Brain, Diagnostics> {
    Brain::load_with(files[0].0, |path| {
        let file = files.iter().find(|file| file.0 == path);
        file.map(|file| file.1.into()).ok_or(io::ErrorKind::NotFound.into())
    })
}

fn constant(brain: &Brain, path: &str) -> f32 {
    brain.node(path).unwrap().score.value(&|_| 50.0)
}

const BASE: &str = r#"(
    inputs: {"health": (range: (0, 100))},
    nodes: [
        (id: "rest", score: Constant(0.3), when: Above("health", 1), then: Action("wait"), with: {"seconds": 2}),
        (id: "survive", score: Curve(input: "health", shape: Linear(), weight: 2), then: Scope(nodes: [
            (id: "heal", score: Constant(0.8), then: Action("heal")),
        ])),
    ],
)"#;

#[test]
fn each_fault_is_named_with_its_line_and_cure() {
    let node = |fields: &str| {
        format!(
            "(inputs: {{\"health\": (), \"far\": (of: \"kits\")}}, nodes: [\n(id: \"a\", then: Action(\"a\"), {fields})])"
        )
    };
    let scored = |score: &str| node(&format!("score: {score}"));
    let declaring = |inputs: &str| {
        format!("(nodes: [(id: \"patrol\", score: Constant(1), then: Action(\"a\"))],\ninputs: {{{inputs}}})")
    };
    for (text, message, help) in [
        (scored("Curve(input: \"helth\", shape: Linear())"), "unknown input \"helth\"", "did you mean \"health\"?"),
        (node("score: Constant(1), modifer: 1"), "unknown field \"modifer\"", "did you mean \"modifier\"?"),
        (node("score: Constant(1), rank: 1, rank: 2"), "\"rank\" is repeated", "keep one"),
        (node("score: Constant(1), cooldown: -1"), "negative", "0 or more"),
        (node("score: Constant(1), rank: 0.5"), "whole number", "decimals"),
        (node("score: Constant(1)), (id: \"a\", score: Constant(1), then: Action(\"a\")"), "id \"a\" is repeated", "own id"),
        (node(""), "needs a `score`", "pick: First"),
        (scored("Sum([])"), "list is empty", "at least one score"),
        (scored("Konstant(1)"), "unknown score", "did you mean \"Constant\"?"),
        (scored("0.5"), "expected a score", "\"Constant\""),
        (scored("Constant(NaN)"), "not a finite number", "0.5"),
        (scored(r#"Constant(1), with: {"to": (1, inf)}"#), "inf is not a finite number", "0.5"),
        (scored("Constant(1e99)"), "not a finite number", "0.5"),
        (scored("Constant(\"1\")"), "expected a number", "without quotes"),
        (scored("Curve(input: \"health\")"), "neither", "add `shape"),
        (scored("Curve(input: \"health\", file: \"x\", shape: Linear())"), "both", "keep one"),
        (scored("Curve(input: \"health\", file: \"x.curve.ron\")"), "cannot find the file x.curve.ron", "relative"),
        (scored("Curve(input: \"health\", shape: Bell(centre: 0, width: 0))"), "width", "0.15"),
        (scored("Curve(input: \"health\", shape: Power())"), "needs the field `exponent`", "add"),
        (scored("Curve(input: \"far\", shape: Linear())"), "none is chosen here", "for_each: \"kits\""),
        (scored("Constant(1) rank: 1"), "expected", "missing comma"),
        (scored(&format!("{}Constant(1){}", "Sum([".repeat(32), "])".repeat(32))), "32 levels", "flatter"),
        (scored(&"Sum([".repeat(5000)), "32 levels", "flatter"),
        ("(nodes: [(id: \"a\", score: Constant(1), then: Action(\"a\"))],\ninputs: {\"x\": (range: (1, 1))})".into(), "empty", "two different ends"),
        (declaring(r#""x": (range: (0, "x"))"#), "range of \"x\" depends on itself", "max_x"),
        (declaring(r#""x": (range: (0, "max")), "mux": ()"#), "unknown input \"max\"", "mux"),
        (declaring(r#""x": (range: (0, "100"))"#), "unknown input", "without quotes"),
        (declaring(r#""x": (range: (0, y)), "y": ()"#), "text in quotes", "write \"y\""),
        (declaring(r#""x": (range: ("y", "y")), "y": ()"#), "empty", "two different ends"),
        (declaring(r#""x": (since: "patrl")"#), "no node \"patrl\"", "did you mean \"patrol\"?"),
        (declaring(r#""x": (running: "patrol", fact: "x")"#), "both `fact` and `running`", "two inputs"),
        (declaring(r#""x": (running: "patrol", of: "kits")"#), "whatever its target", "remove `of`"),
        (declaring(r#""x": (default: 1)"#), "only a fact", "add `fact"),
        (declaring(r#""x": (since: "patrol", range: (0, "y")), "y": (of: "kits")"#), "describes a target", "write a number"),
        (scored("Curve(input: \"health\", range: (0, \"health\"), shape: Linear())"), "depends on itself", "another input"),
        (scored("Curve(input: \"health\", range: (0, \"far\"), shape: Linear())"), "none is chosen here", "for_each"),
        (scored("Curve(input: \"health\", score: Constant(1), shape: Linear())"), "both `input` and `score`", "keep one"),
        (scored("Curve(input: \"health\", shape: Logit(steepness: 0))"), "above 0", "try 10"),
        (scored("Constant(1), when: AtMost(\"health\", \"health\")"), "with itself", "another input"),
        (scored("Constant(1), when: Equals(\"health\", \"far\")"), "none is chosen here", "for_each"),
        (
            "(pick: First, nodes: [(id: \"a\", then: Scope(pick: First, nodes: [\n(id: \"b\", layer: true, then: Action(\"b\"))]))])".into(),
            "inside another node",
            "move it to the top",
        ),
        ("(\nversion: 2, novelty: 1)".into(), "newer format version 2", "update Ganas"),
        ("(\nextends: \"a.brain.ron\")".into(), "cycle: a.brain.ron → a.brain.ron", "remove"),
    ] {
        let faults = load(&[("a.brain.ron", &text)]).unwrap_err();
        let [fault] = faults.iter().collect::<Vec<_>>()[..] else { panic!("{faults}") };
assert!(fault.message().contains(message), "{fault}");
assert!(fault.help().unwrap().contains(help), "{fault}");
assert_eq!(fault.file(), "a.brain.ron", "{fault}");
assert_eq!(fault.line(), Some(2), "{fault}");
    }
}

#[test]
fn all_of_a_files_faults_are_reported_at_once() {
    let text =
        BASE.replace("Above(\"health\"", "Above(\"x\"").replace("weight", "wait").replace("(0.8)", "()");
    let lines: Vec<_> =
        load(&[("a", &text)]).unwrap_err().iter().map(|fault| fault.line().unwrap()).collect();
    assert_eq!(lines, [4, 5, 6]);
}

#[test]
fn strict_ron_and_other_encodings_read_alike() {
    let strict = BASE
        .replace("Above(\"health\", 1)", "Some(Above(\"health\", 1))")
        .replace("Curve(", "Curve((")
        .replace("weight: 2)", "weight: 2))");
    let utf16: Vec<u8> = format!("\u{feff}{BASE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [strict.into_bytes(), format!("\u{feff}{}", BASE.replace('\n', "\r\n")).into_bytes(), utf16]
    {
        let brain = Brain::load_with("a", |_| Ok(bytes.clone())).unwrap();
        assert_eq!(constant(&brain, "survive"), 1.0);
        assert!(brain.node("rest").unwrap().when.is_some());
    }
}

#[test]
fn an_extending_brain_overrides_by_path_and_keeps_the_rest() {
    let bold = r#"(extends: "../base.brain.ron", momentum: 0.2,
        nodes: [(id: "taunt", score: Curve(input: "health", shape: Linear()), then: Action("taunt"))],
        overrides: {
            "rest": (when: None, then: Action("sleep")),
            "survive": (curves: {"health": "flat.curve.ron"}, threshold: 0.1,
                        nodes: [(id: "hide", score: Constant(0.4), then: Action("wait"))]),
            "survive/heal": (modifier: -0.5),
        })"#;
    let flat = "(shape: Keys([(x: 0, y: 0.1)]))";
    let brain = load(&[("x/bold", bold), ("base.brain.ron", BASE), ("x/flat.curve.ron", flat)]).unwrap();
    let paths: Vec<_> = brain.nodes().iter().map(Node::path).collect();
    assert_eq!(paths, ["rest", "survive", "survive/heal", "survive/hide", "taunt"]);
    assert_eq!(["survive", "survive/heal", "taunt"].map(|path| constant(&brain, path)), [0.2, 0.8, 0.5]);
    assert_eq!(brain.node("survive/heal").unwrap().modifier, -0.5);
    assert_eq!(brain.0.scopes[0].momentum, 0.2);
    assert_eq!(brain.0.scopes[1].threshold, 0.1);
    let rest = brain.node("rest").unwrap();
    assert!(rest.when.is_none());
    assert!(matches!(&rest.then, Then::Action(call) if call.with.is_none()));
}

#[test]
fn an_override_that_would_do_nothing_is_an_error() {
    for (overrides, words) in [
        (r#""survive/hael": ()"#, "did you mean \"survive/heal\"?"),
        (r#""rest": (momentum: 1)"#, "has no scope"),
        (r#""survive": (curves: {"ammo": Linear()})"#, "no curve on \"ammo\""),
        (r#""rest": (then: None)"#, "expected a kind of `then`"),
    ] {
        let text = format!("(extends: \"base\", overrides: {{{overrides}}})");
        let faults = load(&[("a", &text), ("base", BASE)]).unwrap_err().to_string();
        assert!(faults.contains(words), "{faults}");
    }
}

#[test]
fn an_included_brain_is_a_scope_with_its_own_ranges() {
    let outer = r#"(inputs: {"health": (range: (0, 200))}, nodes: [
        (id: "a", score: Curve(input: "health", shape: Linear()), then: Brain("base")),
        (id: "b", score: Constant(1), then: Brain("base")),
    ], overrides: {"b/survive/heal": (score: Constant(0.1))})"#;
    let brain = load(&[("outer", outer), ("base", BASE)]).unwrap();
    assert_eq!(brain.inputs().len(), 1);
    let paths = ["a", "a/survive", "a/survive/heal", "b/survive/heal"];
    assert_eq!(paths.map(|path| constant(&brain, path)), [0.25, 1.0, 0.8, 0.1]);
}

#[test]
fn includes_that_multiply_are_refused() {
    let faults = Brain::load_with("0", |path| {
        let level: u32 = path.parse().unwrap();
        let then = if level == 20 { "Action(\"a\")".into() } else { format!("Brain(\"{}\")", level + 1) };
        let nodes: String = (0..9).map(|id| format!("(id: \"{id}\", then: {then}),")).collect();
        Ok(format!("(pick: First, nodes: [{nodes}])").into())
    });
    assert!(faults.unwrap_err().to_string().contains("more than 10000 nodes"));
}

#[test]
fn a_broken_curve_falls_back_to_its_last_good_version_while_other_edits_apply() {
    let brain = r#"(inputs: {"x": ()}, nodes: [(id: "a", then: Action("a"),
        score: Sum([Curve(input: "x", file: "one"), Curve(input: "x", file: "two")]))])"#;
    let flat = |y: u8| format!("(shape: Keys([(x: 0, y: {y})]))");
    let mut library = Library::default();
    let mut after = |path: &str, content: io::Result<&[u8]>| {
        library.deliver(path, content);
        let linked = library.link(|linker| Brain::link(linker, "brain"));
        (linked.value.map(|brain| constant(&brain, "a")), linked.faults.iter().count())
    };
    assert_eq!(after("brain", Ok(brain.as_bytes())), (None, 0));
    assert_eq!(after("one", Ok(flat(1).as_bytes())), (None, 0));
    assert_eq!(after("two", Ok(b"(")), (None, 1));
    assert_eq!(after("two", Ok(flat(2).as_bytes())), (Some(3.0), 0));
    assert_eq!(after("two", Ok(b"(shape: Ke")), (Some(3.0), 1));
    assert_eq!(after("one", Ok(flat(5).as_bytes())), (Some(7.0), 1));
    assert_eq!(after("two", Err(io::ErrorKind::NotFound.into())), (Some(7.0), 1));
    assert_eq!(after("two", Ok(flat(4).as_bytes())), (Some(9.0), 0));
}

#[test]
fn a_mangled_file_never_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [
        "(", ")", "[", "]", "{", "}", ",", ":", "\"", "/*", "//", "-", "é", "None", "r#", "'", "\\", "0x",
        "1e",
    ];
    let mut refused = 0;
    for _ in 0..3000 {
        let mut text = BASE.to_owned();
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.ceil_char_boundary(start + rng.usize(..6));
            text.replace_range(start..end, pieces[rng.usize(..pieces.len())]);
        }
        match load(&[("a", &text)]) {
            Ok(brain) => {
                assert!(brain.nodes().iter().all(|node| !matches!(node.score, Score::Constant(_, None))))
            }
            Err(faults) => refused += usize::from(faults.to_string().contains("error")),
        }
    }
    assert!(refused > 2000);
}
