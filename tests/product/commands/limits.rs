//! Each limit gives a refusal, within a cap on memory and on time.

use super::*;

/// Runs a command with at most 1 GB of data, 20 seconds of CPU time, and the 1 MB stack that Windows gives.
/// Being killed for any of them gives the status −1.
pub fn run_with_limits(dir: &TestDir, line: &str) -> CommandOutput {
    if !cfg!(target_os = "linux") {
        return dir.run(line);
    }
    dir.in_shell("ulimit -d 1000000 && ulimit -t 20 && ulimit -s 1024", line)
}

/// The text of a brain with many nodes, which all do the same.
fn flat_brain(node_count: usize, then: &str) -> String {
    let nodes: String =
        (0..node_count).map(|id| format!(r#"(id: "{id}", score: Constant(1), then: {then}),"#)).collect();
    format!("(nodes: [{nodes}])")
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// The start of a BehaviorTree.CPP file whose first tree is `body`. It leaves `<root>` open.
fn xml_start(body: &str) -> String {
    format!(r#"<root BTCPP_format="4"><BehaviorTree ID="t0">{body}</BehaviorTree>"#)
}

fn write_files_with_too_many_bytes(dir: &TestDir) {
    for (name, megabytes) in [
        ("big.curve.ron", 17),
        ("big.asset", 17),
        ("big.xml", 17),
        ("big.map", 257),
        ("big.csv", 257),
        ("big.recording.json", 257),
    ] {
        fs::File::create(dir.path().join(name)).unwrap().set_len(megabytes << 20).unwrap();
    }
}

fn write_files_with_too_many_parts(dir: &TestDir) {
    let too_many = |part: &str| part.repeat(10_001);
    dir.write("keys.curve.ron", format!("(shape: Keys([{}]))", too_many("(x: 0, y: 0),")));
    dir.write("keys.csv", too_many("0,0\n"));
    let godot_keys = too_many("Vector2(0, 0), 0, 0, 0, 0,");
    dir.write("keys.tres", format!("[gd_resource type=\"Curve\"]\n[resource]\n_data = [{godot_keys}]"));
    dir.write("keys.anim", format!("%YAML\nm_Curve:\n{}", too_many("- time: 0\n  value: 0\n")));

    dir.write("wide.brain.ron", flat_brain(10_001, r#"Action("a")"#));
    dir.write("wide.tree.ron", format!("(root: Sequence([{}]))", too_many("Succeed,")));

    dir.write("random.tree.ron", format!("(root: RandomSelector([{}]))", "Succeed,".repeat(251)));
    let mean = format!("Mean([{}])", r#"Curve(input: "a", shape: Linear()),"#.repeat(101));
    dir.write(
        "mean.brain.ron",
        format!(r#"(inputs: {{"a": ()}}, nodes: [(id: "a", score: {mean}, then: Action("a"))])"#),
    );
    dir.write("mean.csv", "a,expect\n1,a\n");

    dir.write("vast.map", "type octile\nheight 8193\nwidth 8193\nmap\n");
    let row = ".".repeat(8193);
    dir.write("vast.map.ron", format!(r#"(step: 0.1, walls: ["{row}"], player: (0, 0), bots: [])"#));
}

fn write_files_that_nest_too_deeply(dir: &TestDir) {
    let leaf = r#"(id: "a", then: Action("a"))"#;
    let scopes = nested(r#"(id: "a", then: Scope(pick: First, nodes: ["#, leaf, "]))", 33);
    dir.write("deep.brain.ron", format!("(pick: First, nodes: [{scopes}])"));
    let score = nested("Sum([", "Constant(1)", "])", 33);
    dir.write("score.brain.ron", format!(r#"(nodes: [(id: "a", then: Action("a"), score: {score})])"#));
    dir.write("deep.tree.ron", format!("(root: {})", nested("Invert(", "Succeed", ")", 33)));

    dir.write("deep.xml", xml_start(&nested("<Inverter>", "<A/>", "</Inverter>", 120)) + "</root>");
    dir.write("named.tree.ron", format!("(root: {})", nested("Named(\"a\", ", "Succeed", ")", 200)));
    // Each file is within the limit on brackets, but together they are far past it.
    for level in 0..30 {
        let subtree = format!(r#"Subtree("n{}.tree.ron")"#, level + 1);
        dir.write(
            &format!("n{level}.tree.ron"),
            format!("(root: {})", nested("Named(\"a\", ", &subtree, ")", 120)),
        );
    }
    dir.write("n30.tree.ron", "(root: Succeed)");
    let condition = nested("Not(", r#"Above("a", 1)"#, ")", 120);
    dir.write("not.tree.ron", format!(r#"(inputs: {{"a": ()}}, root: {condition})"#));

    // These would overflow the stack of a recursive parser.
    dir.write("abyss.brain.ron", nested("(a: [", "1", "])", 1_000_000));
    dir.write("abyss.json", nested("[", "", "]", 1_000_000));
    dir.write("abyss.xml", xml_start(&nested("<Inverter>", "<A/>", "</Inverter>", 200_000)) + "</root>");
}

/// Writes small files in which each level refers several times to the next, as in the "billion laughs" attack.
fn write_files_that_expand_exponentially(dir: &TestDir) {
    for level in 0..25 {
        let next = level + 1;
        dir.write(&format!("b{level}.brain.ron"), flat_brain(10, &format!(r#"Brain("b{next}.brain.ron")"#)));
        let subtrees = format!(r#"Subtree("t{next}.tree.ron"),"#).repeat(10);
        dir.write(&format!("t{level}.tree.ron"), format!("(root: Sequence([{subtrees}]))"));
    }
    dir.write("b25.brain.ron", flat_brain(1, r#"Action("a")"#));
    dir.write("t25.tree.ron", "(root: Succeed)");

    let mut entities = String::from(r#"<!ENTITY e0 "ha">"#);
    for level in 1..30 {
        let references = format!("&e{};", level - 1).repeat(3);
        entities += &format!(r#"<!ENTITY e{level} "{references}">"#);
    }
    let start = xml_start(r#"<A name="&e29;"/>"#);
    dir.write("laughs.xml", format!("<!DOCTYPE root [{entities}]>{start}</root>"));

    let mut xml = xml_start(r#"<SubTree ID="t1"/>"#).replace("<root", r#"<root main_tree_to_execute="t0""#);
    for level in 1..30 {
        let subtrees = format!(r#"<SubTree ID="t{}"/>"#, level + 1).repeat(4);
        xml += &format!(r#"<BehaviorTree ID="t{level}"><Sequence>{subtrees}</Sequence></BehaviorTree>"#);
    }
    xml += r#"<BehaviorTree ID="t30"><A/></BehaviorTree></root>"#;
    dir.write("subtrees.xml", xml);
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let dir = TestDir::new();
    write_files_with_too_many_bytes(&dir);
    write_files_with_too_many_parts(&dir);
    write_files_that_nest_too_deeply(&dir);
    write_files_that_expand_exponentially(&dir);

    for (line, message) in [
        ("check big.curve.ron", "limit of 16 MiB"),
        ("curve sample big.asset --at 0", "limit of 16 MiB"),
        ("tree trace big.xml --ticks 1", "limit of 16 MiB"),
        ("check big.map", "limit of 256 MiB"),
        ("check big.recording.json", "limit of 256 MiB"),
        ("decide brains/red.brain.ron --table big.csv", "limit of 256 MiB"),
        ("check keys.curve.ron", "the limit is 10000"),
        ("curve sample keys.csv --at 0", "at most 10000 keys"),
        ("curve sample keys.tres --at 0", "at most 10000 keys"),
        ("curve sample keys.anim --at 0", "at most 10000 keys"),
        ("check wide.brain.ron", "more than 10000 nodes"),
        ("check wide.tree.ron", "more than 10000 nodes"),
        ("check random.tree.ron", "at most 250 children"),
        ("fit mean.brain.ron mean.csv --out out", "more than 100 scores"),
        ("check b0.brain.ron", "more than 10000 nodes"),
        ("check t0.tree.ron", "more than 10000 nodes"),
        ("tree trace subtrees.xml --ticks 1", "error"),
        ("check deep.brain.ron", "limit of 32 levels"),
        ("check score.brain.ron", "limit of 32 levels"),
        ("check deep.tree.ron", "limit of 32 levels"),
        ("tree import deep.xml --out out", "limit of 32 levels"),
        ("check named.tree.ron", "limit of 32 levels"),
        ("check n0.tree.ron", "limit of 32 levels"),
        ("check not.tree.ron", "limit of 32 levels"),
        ("check abyss.brain.ron", "deep"),
        ("curve sample abyss.json --at 0", "not a curve table"),
        ("tree trace abyss.xml --ticks 1", "deep"),
        ("tree trace laughs.xml --ticks 1", "DOCTYPE"),
        ("check vast.map", "8192 cells"),
        ("check vast.map.ron", "8192 cells"),
    ] {
        let CommandOutput { status, stdout, stderr } = run_with_limits(&dir, line);
        let details = format!("{line}: {status} {stdout:.600}{stderr:.600}");
        assert_eq!(status, 1, "{details}");
        assert!(format!("{stdout}{stderr}").contains(message), "{details}");
    }
}

#[test]
fn more_bots_than_cells_of_floor_are_refused_wherever_the_number_is_given() {
    let dir = TestDir::new();
    let files = encodings::all_files();
    for (name, text) in &files {
        dir.write(name, text);
    }
    assert_eq!(run_with_limits(&dir, "sim arena.map.ron --bots 18 --seconds 1").status, 0);
    for map in ["arena", "campus", "stealth"] {
        let output = run_with_limits(&dir, &format!("sim {map}.map.ron --bots 19"));
        assert_eq!(output.status, 2, "{}", output.stderr);
        assert!(output.stderr.contains("19 bots do not fit on this map's 18 cells"), "{}", output.stderr);
    }
    for (map, field) in [("arena", "crowd: "), ("campus", "janitors: "), ("generated", "soldiers: ")] {
        let name = format!("{map}.map.ron");
        let text = dir.read(&name);
        let line = text[..text.find(field).unwrap()].matches('\n').count() + 1;
        dir.write(&name, text.replace(field, &format!("{field}6000")));
        let output = run_with_limits(&dir, &format!("sim {name}"));
        assert_eq!(output.status, 1, "{}", output.stderr);
        assert!(output.stderr.contains("do not fit"), "{}", output.stderr);
        assert!(output.stderr.contains(&format!("{name}:{line}:")), "{}", output.stderr);
    }
}

#[test]
fn each_kind_of_fault_has_its_own_message_and_check_gives_them_all_at_once() {
    let dir = TestDir::new();
    let text = r#"(
        inputs: {"a": (range: (5, 5))},
        nodes: [
            (id: "loop", score: Constant(1), then: Brain("all.brain.ron")),
            (id: "loop", score: Constant(1), then: Action("a")),
            (id: "gone", score: Curve(input: "a", file: "gone.curve.ron"), then: Action("a")),
            (id: "new", score: Curve(input: "a", file: "new.curve.ron"), then: Action("a")),
            (id: "nan", score: Constant(NaN), then: Action("a")),
        ],
    )"#;
    dir.write("all.brain.ron", text);
    dir.write("new.curve.ron", "(version: 2, shape: Spiral())");
    let findings = json_lines(&dir.run("check all.brain.ron --json").stdout);
    for (line, message) in [
        (2, "is empty"),
        (4, "in a cycle"),
        (5, "is repeated"),
        (6, "cannot find the file"),
        (1, "newer format version 2"),
        (8, "finite"),
    ] {
        let is_expected =
            |finding: &Value| finding["line"] == line && string(&finding["message"]).contains(message);
        assert!(findings.iter().any(is_expected), "{message}: {findings:#?}");
    }
}
