//! `ganas tree`

use super::*;

fn xml_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(xml_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "xml") {
            files.push(path);
        }
    }
    files
}

#[test]
fn every_trace_of_behaviortree_cpp_is_matched_tick_by_tick() {
    let Some(folder) = shared_data("trees") else { return };
    let dir = TestDir::new();
    let cases = json_lines(&fs::read_to_string(folder.join("traces.jsonl")).unwrap());
    assert_eq!(cases.len(), 149);
    for case in &cases {
        dir.write("case.xml", string(&case["xml"]));
        let mut scripts = String::new();
        for (leaf, letters) in case["scripts"].as_object().unwrap() {
            scripts += &format!(" --script {leaf}={}", string(letters));
        }
        let ticks = array(&case["ticks"]);
        let traced = dir.run(&format!("tree trace case.xml --json --ticks {}{scripts}", ticks.len()));
        assert_eq!(traced.json(), ticks, "{}", case["name"]);
    }
}

#[test]
fn each_real_file_imports_and_check_reports_nothing_but_its_placeholders() {
    let Some(folder) = shared_data("trees/real") else { return };
    let mut whole = 0;
    let mut with_placeholders = 0;
    for file in xml_files(&folder) {
        let dir = TestDir::new();
        let output = dir.run_with_paths("tree import {} --out trees", &[&file]);
        assert_eq!(output.status, 0, "{}", output.stderr);
        let findings = json_lines(&dir.run("check trees --json").stdout);
        let errors: Vec<&Value> = findings.iter().filter(|finding| finding["level"] == "error").collect();
        assert_eq!(errors.is_empty(), !output.stderr.contains("cannot run yet"), "{file:?}");
        for error in &errors {
            assert!(string(&error["message"]).contains("replace this placeholder"), "{file:?}: {error}");
        }
        whole += usize::from(errors.is_empty());
        with_placeholders += usize::from(!errors.is_empty());
    }
    println!("{whole} files imported whole, and {with_placeholders} with placeholders");
    assert!(whole > 0);
    assert!(with_placeholders > 0);
}

#[test]
fn a_custom_control_does_not_stop_the_rest_of_its_file() {
    let dir = TestDir::new();
    let other =
        r#"<BehaviorTree ID="Odd"><RoundRobin><A/><SubTree ID="Open"/></RoundRobin></BehaviorTree></root>"#;
    dir.write("door.xml", DOOR.replace("</root>", other));
    assert_eq!(dir.run("tree trace door.xml --tree Enter").status, 0);
    assert_eq!(dir.run("tree import door.xml --out trees").status, 0);
    assert!(dir.read("trees/Odd.tree.ron").contains(r#"Subtree("Open.tree.ron")"#));

    let findings = json_lines(&dir.run("check trees --json").stdout);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(finding["file"], "trees/Odd.tree.ron");
    assert!(string(&finding["message"]).contains("RoundRobin"), "{finding}");
    dir.run("tree trace trees/Odd.tree.ron").assert_fails(1, "RoundRobin");
}

const DOOR: &str = r#"<root BTCPP_format="4">
  <BehaviorTree ID="Enter"><Sequence><SubTree ID="Open"/><Walk metres="2"/></Sequence></BehaviorTree>
  <BehaviorTree ID="Open"><Fallback><IsOpen/><Action ID="Push" name="shove"/></Fallback></BehaviorTree>
</root>"#;

#[test]
fn an_imported_tree_traces_as_its_xml_does_and_an_edited_one_is_not_overwritten() {
    let dir = TestDir::new();
    dir.write("door.xml", DOOR);
    assert_eq!(dir.run("tree import door.xml --out trees").status, 0);
    let trace =
        |file: &str| dir.run(&format!("tree trace {file} --script IsOpen=F Push=RS --ticks 2 --json")).json();
    let expected = [
        json!({"ticked": ["IsOpen", "Push"], "halted": [], "status": "RUNNING"}),
        json!({"ticked": ["Push", "Walk"], "halted": [], "status": "SUCCESS"}),
    ];
    assert_eq!(trace("door.xml"), expected);
    assert_eq!(trace("trees/Enter.tree.ron"), expected);

    dir.write("trees/Open.tree.ron", "(root: Succeed)");
    dir.run("tree import door.xml --out trees").assert_fails(1, "another file has that name");
    assert_eq!(dir.read("trees/Open.tree.ron"), "(root: Succeed)");
}

#[test]
fn what_cannot_be_imported_is_named_with_its_line() {
    let dir = TestDir::new();
    for (body, name) in [
        ("<RoundRobin><A/><B/></RoundRobin>", "RoundRobin"),
        ("<Script code=\"a:=1\"/>", "Script"),
        ("<A _skipIf=\"a\"/>", "_skipIf"),
        ("<Repeat num_cycles=\"{laps}\"><A/></Repeat>", "{laps}"),
    ] {
        dir.write("t.xml", format!("<root>\n<BehaviorTree ID=\"T\">\n{body}\n</BehaviorTree></root>"));
        let output = dir.run("tree trace t.xml");
        output.assert_fails(1, "t.xml:3:");
        assert!(output.stderr.lines().next().unwrap().contains(name), "{}", output.stderr);
    }
    dir.run("tree trace t.xml --script A=X").assert_fails(2, "R, S and F");
}

#[test]
fn a_random_tree_traces_alike_for_one_seed_and_differently_for_another() {
    let dir = TestDir::new();
    dir.write(
        "a.tree.ron",
        r#"(root: RandomSequence([Action("A"), Action("B"), Action("C"), Action("D")]))"#,
    );
    let trace = |seed: u32| dir.run(&format!("tree trace a.tree.ron --ticks 5 --json --seed {seed}")).json();
    assert_eq!(trace(1), trace(1));
    assert_ne!(trace(1), trace(2));
}
