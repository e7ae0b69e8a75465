//! `ganas tree`

use super::*;

fn xml_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = entries.flat_map(|path| if path.is_dir() { xml_files(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|ending| ending == "xml")).collect()
}

#[test]
fn every_trace_of_behaviortree_cpp_is_matched_tick_by_tick() {
    let Some(folder) = shared("trees") else { return };
    let desk = Desk::new();
    let cases = json_lines(&fs::read_to_string(folder.join("traces.jsonl")).unwrap());
    assert_eq!(cases.len(), 149);
    for case in &cases {
        desk.write("case.xml", case["xml"].as_str().unwrap());
        let scripts = case["scripts"].as_object().unwrap().iter();
        let scripts: String = scripts
            .map(|(leaf, letters)| format!(" --script {leaf}={}", letters.as_str().unwrap()))
            .collect();
        let ticks = case["ticks"].as_array().unwrap();
        let traced = desk.run(&format!("tree trace case.xml --json --ticks {}{scripts}", ticks.len()), &[]);
        assert_eq!(&traced.json(), ticks, "{}", case["name"]);
    }
}

#[test]
fn a_real_file_imports_as_trees_that_check_or_names_what_is_unsupported() {
    let Some(folder) = shared("trees/real") else { return };
    let mut imported = 0;
    let mut refused = 0;
    for file in xml_files(&folder) {
        let desk = Desk::new();
        let ran = desk.run("tree import {} --out trees", &[&file]);
        if ran.status == 0 {
            imported += 1;
            let findings = desk.run("check trees --json", &[]).json();
            assert!(findings.iter().all(|finding| finding["level"] == "warning"), "{file:?}");
        } else {
            refused += 1;
            ran.fails(1, ".xml:");
            assert!(ran.err.contains("error: "), "{}", ran.err);
            assert!(!desk.0.path().join("trees").exists(), "{}", ran.err);
        }
    }
    assert!(imported > 0, "{imported} {refused}");
    assert!(refused > 0, "{imported} {refused}");
}

const DOOR: &str = r#"<root BTCPP_format="4">
  <BehaviorTree ID="Enter"><Sequence><SubTree ID="Open"/><Walk metres="2"/></Sequence></BehaviorTree>
  <BehaviorTree ID="Open"><Fallback><IsOpen/><Action ID="Push" name="shove"/></Fallback></BehaviorTree>
</root>"#;

#[test]
fn an_imported_tree_traces_as_its_xml_does_and_an_edited_one_is_not_overwritten() {
    let desk = Desk::new();
    desk.write("door.xml", DOOR);
    assert_eq!(desk.run("tree import door.xml --out trees", &[]).status, 0);
    let trace = |file: &str| {
        desk.run(&format!("tree trace {file} --script IsOpen=F Push=RS --ticks 2 --json"), &[]).json()
    };
    let expected = [
        json!({"ticked": ["IsOpen", "Push"], "halted": [], "status": "RUNNING"}),
        json!({"ticked": ["Push", "Walk"], "halted": [], "status": "SUCCESS"}),
    ];
    assert_eq!([trace("door.xml"), trace("trees/Enter.tree.ron")], [expected.clone(), expected]);

    desk.write("trees/Open.tree.ron", "(root: Succeed)");
    desk.run("tree import door.xml --out trees", &[]).fails(1, "another file has that name");
    assert_eq!(desk.read("trees/Open.tree.ron"), "(root: Succeed)");
}

#[test]
fn what_cannot_be_carried_over_is_named_with_its_line() {
    let desk = Desk::new();
    for (body, name) in [
        ("<RoundRobin><A/><B/></RoundRobin>", "RoundRobin"),
        ("<Script code=\"a:=1\"/>", "Script"),
        ("<A _skipIf=\"a\"/>", "_skipIf"),
        ("<Repeat num_cycles=\"{laps}\"><A/></Repeat>", "{laps}"),
    ] {
        desk.write("t.xml", format!("<root>\n<BehaviorTree ID=\"T\">\n{body}\n</BehaviorTree></root>"));
        let ran = desk.run("tree trace t.xml", &[]);
        ran.fails(1, "t.xml:3:");
        assert!(ran.err.lines().next().unwrap().contains(name), "{}", ran.err);
    }
    desk.run("tree trace t.xml --script A=X", &[]).fails(2, "R, S and F");
}
