//! Each limit gives a refusal, within a cap on memory and on time.

use super::*;

/// With 1 GB for its data and 20 seconds of processor. Being killed for either gives the status −1.
pub fn capped(dir: &TestDir, line: &str) -> CommandOutput {
    if !cfg!(target_os = "linux") {
        return dir.run(line);
    }
    dir.in_shell("ulimit -d 1000000 && ulimit -t 20", line)
}

fn nodes(count: usize, then: &str) -> String {
    format!(
        "(nodes: [{}])",
        (0..count).map(|id| format!("(id: \"{id}\", score: Constant(1), then: {then}),")).collect::<String>()
    )
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let dir = TestDir::new();
    let nested = |open: &str, inner: &str, close: &str, depth: usize| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let laughs: String =
        (1..30).map(|level| format!("<!ENTITY e{level} \"&e{0};&e{0};&e{0};\">", level - 1)).collect();
    let xml = |body: &str| format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"t0\">{body}</BehaviorTree>");
    let subtrees: String = (1..30)
        .map(|level| {
            format!(
                "<BehaviorTree ID=\"t{level}\"><Sequence>{}</Sequence></BehaviorTree>",
                format!("<SubTree ID=\"t{}\"/>", level + 1).repeat(4)
            )
        })
        .collect();
    for level in 0..25 {
        dir.write(&format!("b{level}.brain.ron"), nodes(10, &format!("Brain(\"b{}.brain.ron\")", level + 1)));
        dir.write(
            &format!("t{level}.tree.ron"),
            format!("(root: Sequence([{}]))", format!("Subtree(\"t{}.tree.ron\"),", level + 1).repeat(10)),
        );
    }
    dir.write("b25.brain.ron", nodes(1, "Action(\"a\")"));
    dir.write("t25.tree.ron", "(root: Succeed)");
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
    let keys = |key: &str| key.repeat(10_001);
    let files = [
        ("keys.curve.ron", format!("(shape: Keys([{}]))", keys("(x: 0, y: 0),"))),
        ("keys.csv", keys("0,0\n")),
        (
            "keys.tres",
            format!(
                "[gd_resource type=\"Curve\"]\n[resource]\n_data = [{}]",
                keys("Vector2(0, 0), 0, 0, 0, 0,")
            ),
        ),
        ("keys.anim", format!("%YAML\nm_Curve:\n{}", keys("- time: 0\n  value: 0\n"))),
        ("wide.brain.ron", nodes(10_001, "Action(\"a\")")),
        ("wide.tree.ron", format!("(root: Sequence([{}]))", keys("Succeed,"))),
        (
            "deep.brain.ron",
            format!(
                "(pick: First, nodes: [{}])",
                nested(
                    "(id: \"a\", then: Scope(pick: First, nodes: [",
                    "(id: \"a\", then: Action(\"a\"))",
                    "]))",
                    33
                )
            ),
        ),
        (
            "score.brain.ron",
            format!(
                "(nodes: [(id: \"a\", then: Action(\"a\"), score: {})])",
                nested("Sum([", "Constant(1)", "])", 33)
            ),
        ),
        ("deep.tree.ron", format!("(root: {})", nested("Invert(", "Succeed", ")", 33))),
        ("abyss.brain.ron", nested("(a: [", "1", "])", 1_000_000)),
        ("abyss.json", nested("[", "", "]", 1_000_000)),
        ("abyss.xml", xml(&nested("<Inverter>", "<A/>", "</Inverter>", 200_000)) + "</root>"),
        (
            "laughs.xml",
            format!("<!DOCTYPE root [<!ENTITY e0 \"ha\">{laughs}]>{}</root>", xml("<A name=\"&e29;\"/>")),
        ),
        (
            "subtrees.xml",
            format!(
                "{}{subtrees}<BehaviorTree ID=\"t30\"><A/></BehaviorTree></root>",
                xml("<SubTree ID=\"t1\"/>")
            )
            .replace("<root", "<root main_tree_to_execute=\"t0\""),
        ),
        ("vast.map", "type octile\nheight 8193\nwidth 8193\nmap\n".to_owned()),
        ("vast.map.ron", format!("(step: 0.1, walls: [\"{}\"], player: (0, 0), bots: [])", ".".repeat(8193))),
    ];
    files.iter().for_each(|(name, text)| dir.write(name, text));
    for (line, words) in [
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
        ("check b0.brain.ron", "more than 10000 nodes"),
        ("check t0.tree.ron", "more than 10000 nodes"),
        ("tree trace subtrees.xml --ticks 1", "error"),
        ("check deep.brain.ron", "limit of 32 levels"),
        ("check score.brain.ron", "limit of 32 levels"),
        ("check deep.tree.ron", "limit of 32 levels"),
        ("check abyss.brain.ron", "deep"),
        ("curve sample abyss.json --at 0", "not a curve table"),
        ("tree trace abyss.xml --ticks 1", "deep"),
        ("tree trace laughs.xml --ticks 1", "DOCTYPE"),
        ("check vast.map", "8192 cells"),
        ("check vast.map.ron", "8192 cells"),
    ] {
        let output = capped(&dir, line);
        assert_eq!(
            output.status, 1,
            "{line}: {} {:.600}{:.600}",
            output.status, output.stdout, output.stderr
        );
        assert!(
            format!("{}{}", output.stdout, output.stderr).contains(words),
            "{line}: {} {:.600}{:.600}",
            output.status,
            output.stdout,
            output.stderr
        );
    }
}

#[test]
fn more_bots_than_cells_of_floor_are_refused_wherever_the_number_is_given() {
    let dir = TestDir::new();
    let files = encodings::all_files();
    files.iter().for_each(|(name, text)| dir.write(name, text));
    assert_eq!(capped(&dir, "sim arena.map.ron --bots 18 --seconds 1").status, 0);
    for map in ["arena", "campus", "stealth"] {
        let output = capped(&dir, &format!("sim {map}.map.ron --bots 19"));
        assert_eq!(output.status, 2, "{}", output.stderr);
        assert!(output.stderr.contains("19 bots do not fit on this map's 18 cells"), "{}", output.stderr);
    }
    for (map, field) in [("arena", "crowd: "), ("campus", "janitors: "), ("generated", "soldiers: ")] {
        let name = format!("{map}.map.ron");
        let text = dir.read(&name);
        let line = text[..text.find(field).unwrap()].matches('\n').count() + 1;
        dir.write(&name, text.replace(field, &format!("{field}6000")));
        let output = capped(&dir, &format!("sim {name}"));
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
    for (line, words) in [
        (2, "is empty"),
        (4, "in a cycle"),
        (5, "is repeated"),
        (6, "cannot find the file"),
        (1, "newer format version 2"),
        (8, "finite"),
    ] {
        assert!(
            findings.iter().any(
                |finding| finding["line"] == line && finding["message"].as_str().unwrap().contains(words)
            ),
            "{words}: {findings:#?}"
        );
    }
}
