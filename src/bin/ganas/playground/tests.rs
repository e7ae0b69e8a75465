//! The editor over the real arena, worked by clicks and typing with no window.

use std::{fs, thread};

use bevy::time::TimeUpdateStrategy;
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

use super::{arena_view::stage, *};
use crate::games::arena::{self, ArenaMap, ArenaPlugin, ArenaRun, Summary};

struct Designer {
    harness: Harness<'static, App>,
    folder: TempDir,
}

impl Designer {
    /// At the first map, copied to a folder of its own, with Red selected and the Build tab open.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let map = ArenaMap::open(arena::FIRST_MAP).unwrap();
        for file in files::built_in().iter().chain([map.file.source()]) {
            let path = folder.path().join(file.path());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file.text()).unwrap();
        }
        let mut app = App::new();
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let editor = GanasEditorPlugin::default().with_level_edits(level::keep_in_map).drawn_by_game();
        app.add_plugins((MinimalPlugins, assets, ArenaPlugin, editor))
            .insert_resource(TimeUpdateStrategy::ManualDuration(map.step))
            .init_resource::<Playground>()
            .insert_resource(arena_view::GAME)
            .add_systems(FixedUpdate, step)
            .add_systems(First, level::follow);
        Editor::track_file(app.world_mut(), map.file.source());
        stage(app.world_mut(), map, Setup::default());

        let frame = |ui: &mut egui::Ui, app: &mut App| {
            app.update();
            Editor::draw(app.world_mut(), ui);
        };
        let harness =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).build_ui_state(frame, app);
        let mut designer = Self { harness, folder };
        designer.click("Build");
        designer
    }

    /// Files load on other threads, so a control may take a moment to appear.
    fn click(&mut self, label: &str) {
        for _ in 0..5000 {
            if let Some(control) = self.harness.query_all_by_label(label).last() {
                control.click();
                return self.harness.run_steps(10);
            }
            self.harness.step();
            thread::sleep(Duration::from_millis(1));
        }
        panic!("there is no {label:?}");
    }

    fn clicks(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.key_press(egui::Key::Enter);
        self.harness.run_steps(10);
    }

    fn saved_map(&self) -> PathBuf {
        self.folder.path().join("maps/utility_simple.map.ron")
    }

    /// What `ganas sim --json` says of Red, from the files on disk.
    fn simulate(&self) -> serde_json::Value {
        let map = ArenaMap::open(self.saved_map().to_str().unwrap()).unwrap();
        let steps = Duration::from_secs(120).div_duration_f64(map.step) as u32;
        let mut app = arena::headless(map, Setup::default()).unwrap();
        (0..steps).for_each(|_| arena::step(app.world_mut()));
        serde_json::to_value(Summary::of(app.world())).unwrap()["bots"][1].clone()
    }
}

#[test]
fn a_bot_built_from_an_empty_brain_by_clicks_and_typing_patrols_flees_and_heals() {
    let mut designer = Designer::new();
    designer.click("New…");
    designer.type_into("name of the new brain", "mine");
    designer.clicks(&["Empty brain", "Add node"]);
    designer.type_into("name field", "stroll");
    designer.clicks(&["what it does", "patrol"]);
    designer.type_into("value of part 1", "0.3");

    designer.click("Add node");
    designer.type_into("name field", "flee");
    designer.clicks(&["what it does", "run_away"]);
    designer.type_into("from field", "player");
    designer.clicks(&["add a curve", "player_distance", "Presets", "Early fall"]);
    designer.clicks(&["Timing, rank and targets", "commitment", "until done"]);

    designer.click("Add node");
    designer.type_into("name field", "mend");
    designer.clicks(&[
        "what it does",
        "fetch_medkit",
        "add a curve",
        "health",
        "shape of part 1",
        "Fall",
        "Save",
    ]);

    assert!(
        fs::read_to_string(designer.saved_map()).unwrap().contains(r#"brain: "../brains/mine.brain.ron""#)
    );
    let red = designer.simulate();
    assert!(["stroll", "flee", "mend"].iter().all(|node| red["nodes"][node].as_f64() > Some(1.0)), "{red}");
    assert!(red["medkits"].as_u64() > Some(0), "{red}");
}

#[test]
fn a_bots_own_modifier_is_saved_in_the_map_and_follows_a_renamed_node() {
    let mut designer = Designer::new();
    let before = fs::read_to_string(designer.saved_map()).unwrap();
    designer.type_into("modifier for this bot", "2");
    designer.type_into("name field", "mend");
    let world = designer.harness.state().world();
    assert_eq!(
        world.get::<Bot>(world.resource::<ArenaRun>().bots[1]).unwrap().personality().modifier("mend"),
        2.0
    );
    assert!(world.resource::<Brains>().problems().is_empty(), "{}", world.resource::<Brains>().problems());
    designer.click("Save");
    assert!(designer.simulate()["nodes"]["mend"].as_f64() > Some(60.0));

    designer.clicks(&["Undo", "Undo", "Save"]);
    assert_eq!(fs::read_to_string(designer.saved_map()).unwrap(), before);
}
