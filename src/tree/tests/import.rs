//! BehaviorTree.CPP's XML. The expected traces follow the source of versions 3.8 and 4.9.

use std::collections::HashMap;

use super::*;

fn import(xml: &str) -> Result<Import, Diagnostics> {
    Import::from_xml("t.xml", |_| Ok(xml.into()))
}

/// A file of one tree. `format` is `""` for a file that states none.
fn file(format: &str, body: &str) -> String {
    let attribute = if format.is_empty() { String::new() } else { format!(r#" BTCPP_format="{format}""#) };
    format!(r#"<root{attribute}><BehaviorTree ID="Main">{body}</BehaviorTree></root>"#)
}

fn main_text(xml: &str) -> String {
    import(xml).unwrap().main(None).unwrap().text().to_owned()
}

fn load_main(xml: &str) -> Result<Brain, Diagnostics> {
    let import = import(xml).unwrap();
    let trees = [import.main(None).unwrap()].into_iter().chain(import.trees());
    load(&trees.map(|tree| (tree.file_name(), tree.text())).collect::<Vec<_>>())
}

/// A leaf's name is its script: `RS` runs in its first tick, and succeeds in each later one.
#[derive(Default)]
struct NamedScripts {
    ticks_by_leaf: HashMap<usize, usize>,
    log: Vec<String>,
}

impl Leaves for NamedScripts {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        self.log.push(leaf.name().to_owned());
        let ticks = self.ticks_by_leaf.entry(leaf.position()).or_default();
        let letter = leaf.name().as_bytes()[(*ticks).min(leaf.name().len() - 1)];
        *ticks += 1;
        match letter {
            b'R' => Status::Running,
            b'S' => Status::Succeeded,
            _ => Status::Failed,
        }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        self.log.push(format!("-{}", leaf.name()));
    }
}

#[track_caller]
fn assert_traces(format: &str, body: &str, expected: &[&str]) {
    let brain = load_main(&file(format, body)).unwrap();
    let tree = brain.nodes()[0].tree().unwrap();
    let mut state = TreeState::default();
    let mut leaves = NamedScripts::default();
    let mut trace = Vec::new();
    for _ in expected {
        let status = tree.tick(&mut state, &[], Duration::ZERO, &mut leaves).status();
        trace.push(format!("{}: {status:?}", std::mem::take(&mut leaves.log).join(" ")));
    }
    assert_eq!(trace, expected, "{body}");
}

#[test]
fn version_3s_loops_do_not_wait_for_the_next_tick() {
    let repeat = r#"<Repeat num_cycles="3"><S/></Repeat>"#;
    assert_traces("3", repeat, &["S S S: Succeeded"]);
    assert_traces("4", repeat, &["S: Running", "S: Running", "S: Succeeded"]);
    assert_traces(
        "",
        r#"<RetryUntilSuccesful num_attempts="3"><FFS/></RetryUntilSuccesful>"#,
        &["FFS FFS FFS: Succeeded"],
    );
}

#[test]
fn an_endless_loop_of_version_3_still_ends_its_tick() {
    let expected = format!("{}: Running", ["S"; 1001].join(" "));
    assert_traces(
        "3",
        r#"<Repeat num_cycles="-1"><Repeat num_cycles="-1"><S/></Repeat></Repeat>"#,
        &[&expected],
    );
}

#[test]
fn version_3s_sequence_star_keeps_its_place_after_a_failure() {
    let body = "<SequenceStar><S/><FS/></SequenceStar>";
    assert_traces("3", body, &["S FS: Failed", "FS: Succeeded"]);
    assert_traces("4", body, &["S: Running", "FS: Failed", "FS: Succeeded"]);
}

#[test]
fn version_3s_parallel_counts_an_ended_child_only_when_it_reaches_it() {
    let body = |port: &str| format!(r#"<Parallel {port}="2"><RS/><R/><S/></Parallel>"#);
    assert_traces("", &body("success_threshold"), &["RS R S: Running", "RS R -R: Succeeded"]);
    assert_traces("", &body("success_count"), &["RS R S: Running", "RS -R: Succeeded"]);
}

#[test]
fn a_run_once_is_skipped_afterwards_by_every_kind_of_parent() {
    let once = "<RunOnce><F/></RunOnce>";
    assert_traces("4", &format!("<Sequence>{once}<S/></Sequence>"), &["F: Failed", "S: Succeeded"]);
    let in_fallback =
        "<Fallback><Sequence><Inverter><RunOnce><F/></RunOnce></Inverter></Sequence><S/></Fallback>";
    assert_traces("4", in_fallback, &["F: Succeeded", "S: Succeeded"]);
    assert_traces("4", &format!("<Parallel>{once}<S/></Parallel>"), &["F: Failed", "S: Succeeded"]);
    assert_traces("4", &format!("<ParallelAll>{once}<S/></ParallelAll>"), &["F S: Failed", "S: Succeeded"]);
    assert_traces("4", &format!("<AsyncSequence>{once}<S/></AsyncSequence>"), &["F: Failed", "S: Succeeded"]);
    let reactive = "<ReactiveSequence><RunOnce><RS/></RunOnce><R/></ReactiveSequence>";
    assert_traces("4", reactive, &["RS: Running", "RS R: Running", "R: Running"]);

    let repeating = r#"<Sequence><RunOnce then_skip="false"><F/></RunOnce><S/></Sequence>"#;
    assert_traces("4", repeating, &["F: Failed", ": Failed"]);
}

#[test]
fn an_async_sequence_waits_only_after_a_child_that_ended_at_once() {
    let body = "<AsyncSequence><S/><RS/><SS/></AsyncSequence>";
    assert_traces("4", body, &["S: Running", "RS: Running", "RS SS: Succeeded"]);
}

#[test]
fn a_try_catch_fails_after_its_clean_up() {
    let body = "<TryCatch><S/><SF/><RS/></TryCatch>";
    assert_traces("4", body, &["S SF: Succeeded", "S SF RS: Running", "RS: Failed"]);
}

#[test]
fn a_users_own_node_is_not_taken_for_a_built_in_of_its_name() {
    for (format, body) in [
        ("4", r#"<Action ID="Delay"/>"#),
        ("4", r#"<Condition ID="Timeout" msec="5"/>"#),
        ("4", r#"<Sleep bed="near"/>"#),
        ("4", r#"<Script file="a.lua"/>"#),
        ("3", r#"<Sleep msec="5"/>"#),
        ("", "<RunOnce/>"),
    ] {
        let brain = load_main(&file(format, body)).unwrap();
        assert_eq!(brain.nodes()[0].tree().unwrap().leaves().len(), 1, "{body}");
    }
    assert!(main_text(&file("", r#"<Sleep msec="5"/>"#)).contains("Wait(0.005)"));

    let declared = |body: &str, model: &str| {
        main_text(
            &file("", body).replace("</root>", &format!("<TreeNodesModel>{model}</TreeNodesModel></root>")),
        )
    };
    assert!(declared(r#"<Sleep msec="5"/>"#, r#"<Action ID="Sleep"/>"#).contains(r#"Action(name: "Sleep""#));
    assert!(
        declared("<RunOnce><A/></RunOnce>", r#"<Decorator ID="RunOnce"/>"#)
            .contains("custom control RunOnce")
    );
}

#[test]
fn each_built_in_that_is_not_converted_is_a_placeholder_that_says_what_to_use() {
    for (format, body, cure) in [
        ("4", r#"<Script code="a := 1"/>"#, "set_fact"),
        ("4", r#"<ScriptCondition code="a < 1 && b"/>"#, "`Above`"),
        ("3", r#"<SetBlackboard output_key="a" value="1"/>"#, "set_fact"),
        ("4", r#"<UnsetBlackboard key="a"/>"#, "clear_fact"),
        ("4", r#"<WasEntryUpdated entry="a"/>"#, "has_fact"),
        ("4", r#"<Precondition if="a"><A/></Precondition>"#, "`Guard`"),
        ("3", "<BlackboardCheckBool><A/></BlackboardCheckBool>", "`Guard`"),
        ("4", "<Switch2><A/><A/><A/></Switch2>", "ReactiveSelector"),
        ("4", "<LoopDouble><A/></LoopDouble>", "UntilFailure"),
        ("4", "<SkipUnlessUpdated><A/></SkipUnlessUpdated>", "has_fact"),
        ("3", "<ManualSelector><A/></ManualSelector>", "an order"),
        ("4", r#"<TryCatch catch_on_halt="true"><A/><B/></TryCatch>"#, "`If`"),
        ("4", r#"<Repeat num_cycles="{laps}"><A/></Repeat>"#, "the value itself"),
        ("4", r#"<A _while="a"/>"#, "`Guard`"),
    ] {
        let faults = load_main(&file(format, body)).unwrap_err();
        assert!(faults.iter().all(is_about_placeholder), "{faults}");
        assert!(faults.iter().next().unwrap().help().unwrap().contains(cure), "{faults}");
    }
}

#[test]
fn an_import_keeps_parameters_names_and_comments() {
    let xml = r#"<root><BehaviorTree ID="Go/home"><ReactiveSequence name="trip">
        <!-- Not when flat. -->
        <Inverter><Condition ID="Flat"/></Inverter>
        <Drive speed="0.20" code="007" fast="True" to="{home}" say="a &lt; b && c" _skipIf=""/>
    </ReactiveSequence></BehaviorTree></root>"#;
    let import = import(xml).unwrap();
    let tree = import.main(None).unwrap();
    let root = r#"    root: Named("trip", ReactiveSequence([
        // Not when flat.
        Invert(Check("Flat")),
        Action(name: "Drive", with: {"speed": 0.2, "code": "007", "fast": true, "to": Fact("home"), "say": "a < b && c"}),
    ])),"#;
    assert_eq!(tree.file_name(), "Go_home.tree.ron", "{}", tree.text());
    assert!(tree.text().contains(root), "{}", tree.text());
    assert_eq!(import.warnings().iter().count(), 0);
}

#[test]
fn every_spelling_of_a_number_carries_over_and_a_ports_type_settles_a_doubt() {
    for (written, port_type, expected) in [
        ("+3", "", "3"),
        (" -4 ", "", "-4"),
        ("5.", "", "5.0"),
        ("-.25", "", "-0.25"),
        ("1E3", "", "1000.0"),
        ("1;2", "", "\"1;2\""),
        ("=", "", "Fact(\"p\")"),
        ("nan", "", "\"nan\""),
        ("007", "unsigned int", "7"),
        ("1.5f", "float", "1.5"),
        ("1", "bool", "true"),
        ("2.0", "std::string", "\"2.0\""),
    ] {
        let model = format!(
            r#"<TreeNodesModel><Action ID="A"><input_port name="p" type="{port_type}"/></Action></TreeNodesModel></root>"#
        );
        let text = main_text(&file("4", &format!(r#"<A p="{written}"/>"#)).replace("</root>", &model));
        assert!(text.contains(&format!(r#"{{"p": {expected}}}"#)), "{written}: {text}");
    }
    assert!(main_text(&file("4", r#"<Sleep msec="1.5e3"/>"#)).contains("Wait(1.5)"));
}

#[test]
fn a_subtree_gets_the_values_that_each_caller_gives_its_ports() {
    let xml = r#"<root BTCPP_format="4">
        <BehaviorTree ID="Main"><Sequence>
            <SubTree ID="Go" to="{door}"/> <SubTree ID="Go" to="{bed}" laps="5"/> <SubTree ID="Go" to="{door}"/>
        </Sequence></BehaviorTree>
        <BehaviorTree ID="Go"><Repeat num_cycles="{laps}"><Walk goal="{to}"/></Repeat></BehaviorTree>
        <TreeNodesModel><SubTree ID="Go"><input_port name="laps" default="2"/></SubTree></TreeNodesModel>
    </root>"#;
    let import = import(xml).unwrap();
    let [_, first, second] = import.trees() else { panic!("{:?}", import.trees()) };
    assert!(first.text().contains(r#"times: 2, child: Action(name: "Walk", with: {"goal": Fact("door")})"#));
    assert!(second.text().contains(r#"times: 5, child: Action(name: "Walk", with: {"goal": Fact("bed")})"#));
    assert_eq!(second.file_name(), "Go.use2.tree.ron");
    assert_eq!(load_main(xml).unwrap().nodes()[0].tree().unwrap().leaves().len(), 3);
}

#[test]
fn a_callers_value_is_not_written_into_a_port_that_changes_it() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><SubTree ID="Go" n="0"/></BehaviorTree>
        <BehaviorTree ID="Go"><Count out="{n}"/></BehaviorTree>
        <TreeNodesModel><Action ID="Count"><output_port name="out"/></Action></TreeNodesModel></root>"#;
    assert!(load_main(xml).unwrap_err().to_string().contains("set_fact"));
}

#[test]
fn a_misspelt_script_is_warned_of() {
    let import = import(&file("4", r#"<A _skipif="a"/>"#)).unwrap();
    assert!(import.warnings().to_string().contains("`_skipif` is left out"));
}

#[test]
fn in_version_3_a_subtrees_port_names_an_entry_without_braces() {
    let xml = r#"<root><BehaviorTree ID="Main"><SubTree ID="Go" to="door"/></BehaviorTree>
        <BehaviorTree ID="Go"><Walk goal="{to}"/></BehaviorTree></root>"#;
    assert!(import(xml).unwrap().trees()[1].text().contains(r#"Fact("door")"#));
}

#[test]
fn what_tinyxml2_reads_is_read() {
    let tree = r#"<BehaviorTree ID="Main"><S/></BehaviorTree>"#;
    for xml in [
        format!("\n <!-- a -- b --->\n<?xml version='1.0'?><root>{tree}</root>"),
        format!("<!DOCTYPE root><root xsi:schema='a' BTCPP_format='4.0'>R&D {tree}</root>"),
        format!("<root>{tree}<Notes/></root> trailing text"),
        format!("<root></root><root>{tree}</root>"),
        r#"<root><BehaviorTree ID = "Main" ><S a="1"b="x>y" /></BehaviorTree ></root>"#.to_owned(),
    ] {
        assert_eq!(load_main(&xml).unwrap().nodes()[0].tree().unwrap().leaves().len(), 1, "{xml}");
    }
}

#[test]
fn hostile_xml_is_refused_at_once() {
    let entities = r#"<!DOCTYPE root [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><root>&b;</root>"#;
    for (xml, words) in [
        (entities, "DOCTYPE"),
        (&"<a b='/>'>".repeat(100_000), "32 levels"),
        ("<root><a></root>", "not valid XML"),
        ("<root><BehaviorTree><A/>", "never ends"),
    ] {
        assert!(import(xml).unwrap_err().to_string().contains(words));
    }
}
