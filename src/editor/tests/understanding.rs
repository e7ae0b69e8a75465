//! Why, what if, the decision map, the timeline and lint.

use super::*;
use crate::file::Source;

impl Bench {
    fn is_paused(&self) -> bool {
        self.world().resource::<Time<Virtual>>().is_paused()
    }

    fn decisions(&self) -> usize {
        self.world().resource::<History>().decisions(self.bot).count()
    }

    /// Patrols, heals for two seconds, and patrols again.
    fn with_a_past() -> Self {
        let mut bench = Self::new();
        for health in [5.0, 60.0] {
            bench.set_health(health);
            bench.harness.run_steps(20);
        }
        bench
    }
}

#[test]
fn the_inspector_says_why_and_what_would_change_the_bots_mind() {
    let mut bench = Bench::new();
    bench.click("Presets");
    bench.click("Fall");
    for words in [
        "heal wins, as health is 60. It scores 0.40 to patrol's 0.30.",
        "health 60 › heal › 0.40",
        "would win if health rose to 71",
    ] {
        assert!(bench.shows(words), "{words}");
    }
}

#[test]
fn a_pinned_input_reaches_the_bot_until_it_is_unpinned_or_the_editor_closes() {
    let mut bench = Bench::new();
    for release in
        [|bench: &mut Bench| bench.click("unpin health"), |bench: &mut Bench| bench.set_open(false)]
    {
        bench.drag("what if health", vec2(-200.0, 0.0));
        assert_eq!(bench.node(), "heal");
        release(&mut bench);
        assert_eq!(bench.node(), "patrol");
    }
}

#[test]
fn the_decision_map_is_redrawn_while_a_key_is_dragged() {
    let mut bench = Bench::new();
    bench.click("Decision map");
    assert!(bench.shows("63% patrol"), "{}", bench.labels());
    assert!(bench.shows("37% heal"), "{}", bench.labels());
    let from = bench.place("key 2");
    let top = bench.place("key 1").y;
    bench.button(from, PointerButton::Primary, true);
    bench.harness.event(egui::Event::PointerMoved(egui::pos2(from.x, top)));
    bench.harness.run_steps(3);
    assert!(bench.shows("85% heal"), "{}", bench.labels());
}

#[test]
fn the_histogram_counts_the_inputs_that_the_curve_has_met() {
    let mut bench = Bench::with_a_past();
    bench.click("Pause");
    bench.harness.run_steps(30);
    let counts = &bench.world().resource::<Editor>().histogram.counts;
    assert_eq!(counts[2], 20);
    assert_eq!((counts[2] + counts[24]) as usize, bench.decisions());
}

#[test]
fn the_game_is_paused_stepped_and_scrubbed_back_to_any_decision() {
    let mut bench = Bench::with_a_past();
    bench.click("Pause");
    let before = bench.decisions();
    bench.click("step");
    assert!(bench.is_paused());
    assert!(bench.decisions() == before + 1);

    bench.click("back to the last switch");
    assert!(bench.shows("patrol wins"));
    bench.click("back one decision");
    assert!(bench.shows("heal wins, as health is 5"));
    assert_eq!(bench.node(), "patrol");
    bench.click("Resume");
    assert!(bench.shows("patrol wins"));
    assert!(!bench.is_paused());
    bench.click("timeline of subject");
    assert!(bench.is_paused());
    assert!(bench.shows("s ago"));
}

#[test]
fn the_history_is_bounded() {
    let mut bench = Bench::new();
    (0..2000).for_each(|_| bench.harness.state_mut().update());
    assert_eq!(bench.decisions(), 601);
}

#[test]
fn a_break_pauses_in_the_tick_in_which_its_node_starts() {
    let mut bench = Bench::new();
    bench.choose("break on", "heal");
    assert!(!bench.is_paused());
    let before = bench.decisions();
    bench.set_health(5.0);
    bench.harness.run_steps(10);
    assert!(bench.is_paused());
    assert!(bench.decisions() == before + 1);
    assert!(bench.shows("heal wins"));
    bench.click("Resume");
    assert!(!bench.is_paused());
}

#[test]
fn after_an_edit_the_decisions_that_would_go_differently_are_marked_and_shown_both_ways() {
    let mut bench = Bench::with_a_past();
    ["Pause", "back to the last switch", "back one decision"].iter().for_each(|button| bench.click(button));
    assert!(!bench.shows("would change"));
    bench.click("Presets");
    bench.click("Rise");
    let all = bench.decisions();
    assert!(bench.shows(&format!("{all} underlined would change")));
    assert!(bench.shows("patrol wins"));
    bench.click("As it was");
    assert!(bench.shows("heal wins, as health is 5"));
    assert!(bench.shows("cannot be edited"));
    bench.click("Undo");
    assert!(!bench.shows("would change"));
}

#[test]
fn a_recording_opens_where_its_files_are_not() {
    let mut bench = Bench::with_a_past();
    bench.choose("recording", "Save these strips");
    let path = bench.folder.path().join("recordings/subject.recording.json");
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(History::from_recording(&Source::new("r", &text)).unwrap().to_recording(), text);

    let mut elsewhere =
        Bench::building(r#"(nodes: [(id: "patrol", score: Constant(1), then: Action("idle"))])"#);
    elsewhere
        .harness
        .state_mut()
        .world_mut()
        .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path });
    elsewhere.harness.run_steps(3);
    ["back to the last switch", "back one decision"].iter().for_each(|button| elsewhere.click(button));
    assert!(elsewhere.shows("heal wins, as health is 5"));
    assert!(elsewhere.shows("cannot be edited"));
    elsewhere.click("Close the recording");
    assert!(elsewhere.shows("patrol wins. No other node"));
}

#[test]
fn a_mangled_recording_is_refused_or_read_and_never_panics() {
    let text = Bench::with_a_past().world().resource::<History>().to_recording();
    let read = |text: &str| {
        History::from_recording(&Source::new("r.recording.json", text)).map(|history| history.dithering())
    };
    let mut chance = fastrand::Rng::with_seed(1);
    let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    for _ in 0..200 {
        let mut mangled = text.clone();
        let at = digits[chance.usize(..digits.len())];
        mangled.replace_range(at..=at, ["", "7", "99999999999", "1,2", "-1"][chance.usize(..5)]);
        _ = read(&mangled);
    }
    for (text, words) in [
        (&text[..text.len() / 2], "not a whole recording"),
        (&text.replace("\"version\":1", "\"version\":2"), "newer format"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn lint_names_a_dead_node_and_its_button_stops_dithering() {
    let mut bench = Bench::building(
        r#"(extends: "base.brain.ron", nodes: [(id: "loaf", score: Constant(0.1), then: Action("idle"))])"#,
    );
    let wobble = |bench: &mut Bench| {
        let mut nodes = Vec::new();
        for health in [35.0, 38.0].repeat(40) {
            bench.set_health(health);
            bench.harness.step();
            nodes.push(bench.node().to_owned());
        }
        nodes.chunk_by(|a, b| a == b).count()
    };
    assert!(wobble(&mut bench) > 70);
    bench.click("Lint ⚠ 2");
    assert!(bench.shows("\"loaf\" can never win"));
    assert!(bench.shows("\"patrol\" and \"heal\" dither"));
    bench.harness.get_by_label_contains("Set momentum to").click();
    bench.harness.run_steps(3);
    assert_eq!(wobble(&mut bench), 1);
    assert!(!bench.shows("dither"));
}

#[test]
fn a_closed_editor_reads_no_input_and_keeps_no_history() {
    let mut bench = Bench::new();
    bench.set_open(false);
    let reads = |bench: &Bench| bench.world().resource::<Reads>().0.load(Ordering::Relaxed);
    let before = reads(&bench);
    bench.harness.run_steps(50);
    assert!(reads(&bench) == before + 50);
    assert!(!bench.world().contains_resource::<History>());
    bench.set_open(true);
    assert!(bench.decisions() > 3, "what it had kept is still there");
}
