//! The editor's frame at a usual size and at ten times that: `cargo test --workspace --bench editor_frame`.
//!
//! Words after `--` choose the dimensions whose names hold them. It fails if a ratio is above the limit,
//! or if the editor's own work on a `crowd` takes more than a fifth of a 60 Hz frame.

use std::{
    fs,
    path::Path,
    process::ExitCode,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::Ui;
use egui_kittest::{Harness, kittest::Queryable};
use ganas::{
    editor::{Editor, GanasEditorPlugin},
    prelude::*,
};
use tempfile::TempDir;

const MAX_RATIO: f64 = 15.0;
const TICK: Duration = Duration::from_millis(100);
const TIMED_FRAMES: u32 = 20;
const CROWD: usize = 10_000;
const MAX_TIME_ON_A_CROWD: Duration = Duration::from_micros(16_667 / 5);
const TABS: [&str; 12] = [
    "Why",
    "Build",
    "Teach",
    "Changes",
    "Memory",
    "Lint",
    "Curve",
    "All curves",
    "Tree",
    "States",
    "Decision map",
    "Cost",
];

/// What a game has in it.
struct Content {
    brain: String,
    tree: String,
    examples: String,
    bots: usize,
    candidates: usize,
}

struct Dimension {
    name: &'static str,
    usual_size: usize,
    content: fn(usize) -> Content,
}

const DIMENSIONS: [Dimension; 9] = [
    Dimension { name: "nodes", usual_size: 100, content: many_nodes },
    Dimension { name: "inputs", usual_size: 30, content: many_inputs },
    Dimension { name: "scores of a node", usual_size: 30, content: many_scores },
    Dimension { name: "keys", usual_size: 100, content: many_keys },
    Dimension { name: "states", usual_size: 30, content: many_states },
    Dimension { name: "rows of a tree", usual_size: 100, content: many_tree_rows },
    Dimension { name: "candidates", usual_size: 100, content: many_candidates },
    Dimension { name: "example rows", usual_size: 1000, content: many_examples },
    Dimension { name: "bots", usual_size: 1000, content: |bots| Content { bots, ..many_nodes(5) } },
];

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn bell(input: &str, index: usize) -> String {
    let centre = (index as f32 * 0.618).fract();
    format!(r#"Curve(input: "{input}", shape: Bell(centre: {centre}, width: 0.2)),"#)
}

/// `fields` includes the score, and ends with a comma.
fn node(index: usize, fields: &str) -> String {
    format!("(id: \"n{index}\", {fields} then: Action(\"idle\")),\n")
}

fn with_brain(inputs: &str, fields: &str, nodes: &str) -> Content {
    let brain = format!(r#"(inputs: {{"a": (), {inputs}}}, {fields} nodes: [{nodes}])"#);
    Content { brain, tree: String::new(), examples: String::new(), bots: 1, candidates: 0 }
}

fn many_nodes(count: usize) -> Content {
    with_brain("", "", &repeated(count, |index| node(index, &format!("score: {}", bell("a", index)))))
}

fn many_inputs(count: usize) -> Content {
    let inputs = repeated(count, |index| format!(r#""i{index}": (fact: "f{index}", default: 0.5),"#));
    let nodes =
        repeated(count, |index| node(index, &format!("score: {}", bell(&format!("i{index}"), index))));
    with_brain(&inputs, "", &nodes)
}

fn many_scores(count: usize) -> Content {
    let mean = format!("score: Mean([{}]),", repeated(count, |index| bell("a", index)));
    with_brain("", "", &(node(0, &mean) + &node(1, "score: Constant(0.01),")))
}

fn many_keys(count: usize) -> Content {
    let keys =
        repeated(count, |index| format!("(x: {}, y: 0.{}),", index as f32 / count as f32, 1 + index % 7));
    let curve = format!(r#"score: Curve(input: "a", shape: Keys([{keys}])),"#);
    with_brain("", "", &(node(0, &curve) + &node(1, "score: Constant(0.01),")))
}

fn many_states(count: usize) -> Content {
    let next = |index: usize| format!(r#"next: [(when: Above("a", 0.9), to: "n{}")],"#, (index + 1) % count);
    with_brain("", "pick: Machine,", &repeated(count, |index| node(index, &next(index))))
}

fn many_tree_rows(count: usize) -> Content {
    let tree = format!("(root: Sequence([{}]))", r#"Action("idle"),"#.repeat(count));
    Content { tree, ..with_brain("", "", r#"(id: "n0", score: Constant(1), then: Tree("a.tree.ron"))"#) }
}

fn many_candidates(candidates: usize) -> Content {
    let chooser = node(0, &format!(r#"for_each: "things", score: {}"#, bell("worth", 1)));
    let nodes = chooser + &node(1, "score: Constant(0.5),");
    Content { candidates, ..with_brain(r#""worth": (of: "things")"#, "", &nodes) }
}

fn many_examples(count: usize) -> Content {
    let rows = repeated(count, |index| format!("{},n{}\n", index as f32 / count as f32, index % 5));
    Content { examples: format!("a,expect\n{rows}"), ..many_nodes(5) }
}

#[derive(Component, Reflect, Default)]
struct Idle;

/// A bot's input. It changes in every frame, so that the editor cannot keep what it has worked out.
#[derive(Component)]
struct Reading(f32);

#[derive(Component)]
struct Thing(f32);

fn drift(mut readings: Query<&mut Reading>) {
    for mut reading in &mut readings {
        reading.0 = (reading.0 + 0.001) % 0.8;
    }
}

fn new_game(content: &Content, folder: &Path, has_editor: bool) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.to_str().unwrap().to_owned(), ..default() };
    app.add_plugins((MinimalPlugins, assets, GanasPlugin::default()));
    if has_editor {
        app.add_plugins(GanasEditorPlugin::default().drawn_by_game());
    }
    app.insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .add_input("a", |reading: &Reading| reading.0)
        .add_input("worth", |In(thing): In<Entity>, things: Query<&Thing>| {
            things.get(thing).ok().map(|thing| thing.0)
        })
        .add_targets::<Thing>("things")
        .add_action::<Idle>("idle")
        .add_systems(Update, drift);

    let brain = app.world().resource::<AssetServer>().load("a.brain.ron");
    let world = app.world_mut();
    world.spawn_batch((0..content.candidates).map(|index| Thing(index as f32 / content.candidates as f32)));
    world.spawn_batch((0..content.bots).map(|_| (Bot::new(brain.clone()), Reading(0.4))));
    while app.world().resource::<Brains>().get(&brain).is_none() {
        app.update();
        let problems = app.world().resource::<Brains>().problems();
        assert!(!problems.has_errors(), "{problems}");
    }
    app
}

fn write_files(content: &Content) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.brain.ron", &content.brain),
        ("a.tree.ron", &content.tree),
        ("a.examples.csv", &content.examples),
    ];
    for (name, text) in files.into_iter().filter(|(_, text)| !text.is_empty()) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The mean time of a frame of the game with no editor.
fn time_without_editor(content: &Content) -> Duration {
    let folder = write_files(content);
    let mut app = new_game(content, folder.path(), false);
    let mut run = |frames: u32| (0..frames).for_each(|_| app.update());
    run(8);
    let start = Instant::now();
    run(TIMED_FRAMES);
    start.elapsed() / TIMED_FRAMES
}

/// The mean time of a frame on each tab, with the game's own tick. It is `None` for a tab that is not offered.
fn frame_times(content: &Content) -> [Option<Duration>; TABS.len()] {
    let folder = write_files(content);
    let frame = |ui: &mut Ui, app: &mut App| {
        if ui.ctx().current_pass_index() == 0 {
            app.update();
        }
        Editor::draw(app.world_mut(), ui);
    };
    let app = new_game(content, folder.path(), true);
    let mut harness =
        Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02).build_ui_state(frame, app);
    harness.run_steps(5);

    TABS.map(|tab| {
        harness.query_all_by_label_contains(tab).find(|control| is_tab(control, tab))?.click();
        harness.run_steps(3);
        let start = Instant::now();
        harness.run_steps(TIMED_FRAMES as usize);
        Some(start.elapsed() / TIMED_FRAMES)
    })
}

/// A tab's title may be followed by a count.
fn is_tab(control: &egui_kittest::Node, title: &str) -> bool {
    use egui_kittest::kittest::NodeT;

    let label = control.accesskit_node().label().unwrap_or_default();
    label.strip_prefix(title).is_some_and(|rest| !rest.contains(char::is_alphabetic))
}

/// Prints what the editor adds to a frame of a crowd, on each tab. Returns the most.
fn own_work_on_a_crowd() -> Duration {
    let content = Content { bots: CROWD, ..many_nodes(8) };
    let game = time_without_editor(&content);
    println!("A crowd of {CROWD} bots takes {game:.2?} a frame. The editor adds:");
    let mut most = Duration::ZERO;
    for (tab, frame) in TABS.iter().zip(frame_times(&content)) {
        let Some(own) = frame.map(|frame| frame.saturating_sub(game)) else { continue };
        println!("  {tab:14} {own:9.2?}");
        most = most.max(own);
    }
    println!("The most is {most:.2?}, and the limit {MAX_TIME_ON_A_CROWD:.2?}.");
    most
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word.as_str()));
    let mut worst_ratio: f64 = 0.0;
    for Dimension { name, usual_size, content } in
        DIMENSIONS.iter().filter(|dimension| is_wanted(dimension.name))
    {
        println!("{usual_size} {name}, and ten times that");
        let usual_times = frame_times(&content(*usual_size));
        let large_times = frame_times(&content(10 * usual_size));
        for (index, tab) in TABS.iter().enumerate() {
            let Some((usual, large)) = usual_times[index].zip(large_times[index]) else { continue };
            let ratio = large.div_duration_f64(usual);
            worst_ratio = worst_ratio.max(ratio);
            println!("  {tab:14} {usual:9.2?} {large:9.2?} {ratio:5.1} times");
        }
    }
    println!("The worst is {worst_ratio:.1} times, and the limit {MAX_RATIO}.");
    let is_crowd_slow = is_wanted("crowd") && own_work_on_a_crowd() > MAX_TIME_ON_A_CROWD;
    if worst_ratio > MAX_RATIO || is_crowd_slow { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
