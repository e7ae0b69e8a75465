//! The real window, driven by a real mouse and keyboard. The run's trace says what the game made of them.

mod screen;
mod wayland;

use std::{fs, process::Stdio};

use serde_json::Value;

use crate::commands::{TestDir, array, json_lines, number};
use screen::{Pixel, Process, Screen, wait_for, wait_until};

/// The colour of the bot Red.
const RED: [u8; 3] = [235, 80, 80];
/// The colour of the handles on a curve's keys.
const HANDLE: [u8; 3] = [255; 3];

/// The playground, running on a virtual screen and writing a trace.
struct Session<'a> {
    screen: &'a Screen,
    dir: &'a TestDir,
    _game: Process,
}

fn launch(screen: &Screen, dir: &TestDir, line: &str) -> Process {
    let mut command = dir.command(line);
    command.env("DISPLAY", &screen.display).stderr(Stdio::null());
    Process(command.spawn().unwrap())
}

impl<'a> Session<'a> {
    fn open(screen: &'a Screen, dir: &'a TestDir, map: &str) -> Self {
        dir.write("trace", "");
        let game = launch(screen, dir, &format!("play {map} --trace trace"));
        let session = Self { screen, dir, _game: game };
        wait_until("the window", || !screen.discs(HANDLE).is_empty());
        wait_until("the focus", || screen.xdotool("search --name Ganas windowfocus"));
        session.pass_time(3);
        session
    }

    /// The complete lines of the trace so far.
    fn trace(&self) -> Vec<Value> {
        let text = self.dir.read("trace");
        let end = text.rfind('\n').map_or(0, |newline| newline + 1);
        json_lines(&text[..end])
    }

    fn latest(&self) -> Value {
        wait_for("a line of the trace", || self.trace().pop())
    }

    /// Waits for some tenths of a second of game time, which take longer on a slow machine.
    fn pass_time(&self, tenths: usize) {
        let until = self.trace().len() + tenths;
        wait_until("the game to go on", || self.trace().len() >= until);
    }

    fn input(&self, line: &str) {
        assert!(self.screen.xdotool(line));
        self.pass_time(6);
    }

    fn point_at(&self, [x, y]: Pixel) {
        self.input(&format!("mousemove {x} {y}"));
    }

    fn drag(&self, from: Pixel, to: Pixel) {
        self.point_at(from);
        self.input("mousedown 1");
        self.point_at([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
        self.point_at(to);
        self.input("mouseup 1");
    }

    fn count_events(&self, kind: &str) -> usize {
        let trace = self.trace();
        let events = trace.iter().flat_map(|line| array(&line["events"]));
        events.filter(|event| event["kind"] == kind).count()
    }

    /// Takes over from the script, and clicks on Red until no pillar is in the way.
    fn shoot_red(&self) {
        self.input("key w");
        let hits = self.count_events("hit");
        assert_eq!(hits, 0, "the script was quicker");
        wait_for("a hit on Red", || {
            let [x, y] = *self.screen.discs(RED).first()?;
            self.input(&format!("mousemove {x} {y} click 1"));
            self.pass_time(4);
            (self.count_events("hit") > 0).then_some(())
        });
    }

    fn red_was(&self, node: &str, health: f64) -> bool {
        let trace = self.trace();
        let mut red = trace.iter().map(|line| &line["bots"][1]);
        red.any(|bot| bot["node"] == node && number(&bot["health"]) == health)
    }

    /// A band of the map that shows only the outer wall, so that it changes only with the camera.
    fn view(&self) -> Vec<u8> {
        let bytes_per_pixel = 4;
        let row_38 = bytes_per_pixel * 1280 * 38;
        self.screen.pixels()[row_38..][..bytes_per_pixel * 200].to_vec()
    }
}

/// Makes a folder with the shipped map but no script, so that no test races against the scripted player.
fn quiet_dir() -> TestDir {
    let dir = TestDir::new();
    let map = include_str!("../../maps/utility_simple.map.ron");
    dir.write("maps/quiet.map.ron", format!("{})", &map[..map.find("script:").unwrap()]));
    dir
}

#[test]
fn a_dragged_key_changes_reds_mind_and_is_still_there_after_a_restart() {
    let Some(screen) = Screen::start() else { return };
    let dir = quiet_dir();
    let session = Session::open(&screen, &dir, "quiet");
    session.shoot_red();
    assert!(session.red_was("patrol", 75.0));
    assert!(!session.red_was("heal", 75.0));

    let keys = screen.discs(HANDLE);
    assert_eq!(keys.len(), 4);
    let raised = [keys[2][0] + 380, keys[1][1] + 20];
    session.drag(keys[2], raised);
    assert!(session.red_was("heal", 75.0));
    assert_eq!(dir.read("curves/heal_late.curve.ron"), "");
    session.input("key ctrl+s");
    let saved = dir.read("curves/heal_late.curve.ron");
    let shipped = include_str!("../../curves/heal_late.curve.ron");
    let changed: Vec<&str> =
        saved.lines().zip(shipped.lines()).filter(|(new, old)| new != old).map(|(new, _)| new).collect();
    assert_eq!(changed.len(), 1, "{saved}");
    assert!(changed[0].ends_with("// from here on, patrol wins"), "{saved}");
    drop(session);

    wait_until("the window to go", || screen.discs(HANDLE).is_empty());
    let session = Session::open(&screen, &dir, "quiet");
    let [x, y] = screen.discs(HANDLE)[2];
    assert!((x - raised[0]).abs() <= 4);
    assert!((y - raised[1]).abs() <= 4);
    session.shoot_red();
    assert!(session.red_was("heal", 75.0));
    assert!(!session.red_was("patrol", 75.0));
}

#[test]
fn the_wheel_over_a_panel_leaves_the_camera_and_over_the_map_zooms_and_pans() {
    let Some(screen) = Screen::start() else { return };
    let dir = quiet_dir();
    let session = Session::open(&screen, &dir, "quiet");
    let whole = session.view();
    for [x, y] in [[1100, 600], [500, 560]] {
        session.input(&format!("mousemove {x} {y} click 4"));
        assert_eq!(session.view(), whole);
    }
    for line in ["mousemove 470 200", "mousedown 3", "mousemove 500 200", "mouseup 3"] {
        session.input(line);
    }
    let panned = session.view();
    assert_ne!(panned, whole);
    session.input("click 5");
    assert_ne!(session.view(), panned);
}

#[test]
fn a_drag_that_leaves_a_panel_and_keys_typed_in_a_field_never_reach_the_game() {
    let Some(screen) = Screen::start() else { return };
    let dir = quiet_dir();
    let session = Session::open(&screen, &dir, "quiet");
    let player = session.latest()["player"].clone();
    session.drag(screen.discs(HANDLE)[0], [400, 200]);
    assert_eq!(session.count_events("shot"), 0);

    // This is the first field of the key that is now selected.
    session.point_at([802, 489]);
    for line in ["click 1", "type --delay 150 wasdqpr", "key Escape"] {
        session.input(line);
    }
    assert_eq!(session.latest()["player"], player);

    for line in ["mousemove 400 200 click 1", "key q", "keydown d", "keyup d"] {
        session.input(line);
    }
    let moved = &session.latest()["player"];
    assert_eq!(session.count_events("shot"), 1);
    assert_eq!(moved["size"], 3.0);
    assert!(number(&moved["x"]) > number(&player["x"]));
}

/// The `xdotool` commands that click on a button and then drag.
fn click_then_drag(button: Pixel, from: Pixel, to: Pixel) -> [String; 6] {
    let move_to = |[x, y]: Pixel| format!("mousemove {x} {y}");
    [move_to(button), "click 1".into(), move_to(from), "mousedown 1".into(), move_to(to), "mouseup 1".into()]
}

/// The text of all the files in which the editor keeps unsaved edits.
fn recovery_text(dir: &TestDir) -> String {
    let Ok(files) = fs::read_dir(dir.path().join(".ganas")) else { return String::new() };
    files.flatten().filter_map(|file| fs::read_to_string(file.path()).ok()).collect()
}

#[test]
fn walls_are_painted_and_things_placed_and_moved_with_the_mouse_and_the_map_is_saved() {
    let Some(screen) = Screen::start() else { return };
    let dir = quiet_dir();
    let before = dir.read("maps/quiet.map.ron");
    let _session = Session::open(&screen, &dir, "quiet");

    // The game is paused while the map is edited, so each edit is seen in the crash-recovery files and not in the trace.
    let use_tool = |tool_x: i32, [from, to]: [Pixel; 2], expected: &str| {
        wait_until(expected, || {
            for step in click_then_drag([tool_x, 363], from, to) {
                assert!(screen.xdotool(&format!("{step} sleep 0.4")));
            }
            recovery_text(&dir).contains(expected)
        });
    };
    assert!(screen.xdotool("mousemove 325 15 sleep 0.5 click 1 sleep 1"));
    use_tool(76, [[410, 102], [505, 102]], "#..............######..............#");
    use_tool(204, [[550, 180]; 2], "(22.5, 7.5)");
    use_tool(30, [[550, 180], [570, 220]], "(23.5, 9.5)");
    use_tool(277, [[372, 220]; 2], "(31.5, 2.5), (13.5, 9.5)");
    use_tool(160, [[372, 180]; 2], "bot_3");
    wait_until("the save", || {
        screen.xdotool("key ctrl+s sleep 0.4") && dir.read("maps/quiet.map.ron") != before
    });
    assert!(dir.read("maps/quiet.map.ron").contains("// What the player does"));
    assert_eq!(dir.run("sim quiet --seconds 1 --json").json()[0]["bots"][2]["name"], "bot_3");
}

#[test]
fn a_seed_gives_the_same_run_in_the_window_and_headless() {
    let Some(screen) = Screen::start() else { return };
    let dir = TestDir::new();
    let session = Session::open(&screen, &dir, "utility_complex --seed 5 --bots 12");
    session.pass_time(80);
    let in_window = session.trace();
    dir.run("sim utility_complex --seed 5 --bots 12 --trace headless");
    let headless = json_lines(&dir.read("headless"));
    for (index, line) in in_window.iter().enumerate() {
        assert_eq!(*line, headless[index]);
    }
}

#[test]
fn a_screenshot_is_saved_at_the_moment_asked_for() {
    let Some(screen) = Screen::start() else { return };
    let dir = TestDir::new();
    let mut command = dir.command("--screenshot a.png --at 7 --trace trace");
    assert!(command.env("DISPLAY", &screen.display).output().unwrap().status.success());
    assert_eq!(json_lines(&dir.read("trace")).len(), 70);
    assert!(fs::read(dir.path().join("a.png")).unwrap().len() > 20_000);
}

#[test]
fn a_person_takes_a_footballer_over_runs_him_and_gives_him_back() {
    let Some(screen) = Screen::start() else { return };
    let dir = TestDir::new();
    let session = Session::open(&screen, &dir, "football");
    let without_a_brain = || {
        let line = session.latest();
        array(&line["bots"]).iter().find(|bot| bot["node"].is_null()).cloned()
    };
    session.point_at([250, 60]);
    session.input("key space");
    assert_eq!(wait_for("the takeover", without_a_brain)["team"], "home");
    session.input("click 1");
    wait_for("his run to the corner", || {
        without_a_brain().filter(|bot| number(&bot["x"]) < -20.0 && number(&bot["y"]) < -12.0)
    });
    session.input("key Escape");
    wait_until("his brain to come back", || without_a_brain().is_none());
}

#[test]
fn a_step_of_the_tutorial_is_done_with_the_mouse_and_remembered() {
    let Some(screen) = Screen::start() else { return };
    let dir = TestDir::new();
    let _game = launch(&screen, &dir, "tutorial --chapter 2 --lang es");
    let [x, y] = wait_for("the curve's keys", || screen.discs(HANDLE).get(2).copied());
    wait_until("the focus", || screen.xdotool("search --name Ganas windowfocus"));
    let pages_done =
        |count: u32| dir.read("my-tutorial/progress.ron").contains(&format!("\"02-curves\": {count}"));
    wait_until("the first page", || pages_done(1));
    for step in click_then_drag([324, 377], [x, y], [x + 150, y - 55]) {
        assert!(screen.xdotool(&format!("{step} sleep 1")));
    }
    assert!(pages_done(1));
    wait_until("the save", || screen.xdotool("key ctrl+s sleep 0.4") && pages_done(2));
    assert!(dir.read("my-tutorial/chapters/02-curves/red.brain.ron").contains("Keys"));
}
