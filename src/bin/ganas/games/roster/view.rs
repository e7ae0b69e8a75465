//! What the lab and the campus share in the window: choosing a cast, following a person, captions and restarting.

mod map_editing;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Ui};
use ganas::{file::Diagnostics, prelude::*, rewind::Rewind, scenario::Scenario};

pub use self::map_editing::SectionEditing;
use super::{Roster, RosterMap, RunEntity};
use crate::{
    games::{
        grid_game::{
            Setup,
            map_tools::{self, FollowEdits, ToolSystems},
        },
        roster,
    },
    maps,
    playground::{
        self, BROKEN_BRAIN, CAPTION_HEIGHT, GameView, MapCamera, ViewLayout, ViewSchedule, just_pressed,
        select_bot, selected_name,
    },
};

const PANEL_WIDTH: f32 = 240.0;
const CAPTION_SECONDS: f32 = 12.0;
/// While the camera follows a person, it shows at least this many points to a metre.
const FOLLOWING_SCALE: f32 = 14.0;

/// A game's own drawing, which comes after the camera has moved.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneSystems;

pub struct RosterView {
    map: RosterMap,
    setup: Setup,
}

impl RosterView {
    pub fn new(map: RosterMap, setup: Setup) -> Self {
        Self { map, setup }
    }
}

/// Starts a run, with the editor on the person of the same name as in the last.
fn start_run(world: &mut World, map: RosterMap, setup: Setup) {
    let selected = selected_name(world);
    let step = map.step;
    let run = Rewind::new(map.clone(), move |world| roster::start_run(world, map.clone(), setup));
    playground::begin_run(world, step, run.with_step(roster::step));
    if let Some(name) = selected {
        select_bot(world, &name);
    }
}

impl GameView for RosterView {
    fn map_name(&self) -> &str {
        &self.map.name
    }

    fn build(&self, app: &mut App) {
        roster::add_game(app, &*self.map.rules);
        map_tools::add(app, map_editing::running_map);
        app.configure_sets(ViewSchedule::Draw, SceneSystems.before(ToolSystems))
            .add_systems(ViewSchedule::First, map_editing::follow_edits.in_set(FollowEdits))
            .add_systems(ViewSchedule::Update, toggle_following)
            .add_systems(ViewSchedule::Draw, follow_selected.before(SceneSystems));
        self.map.rules.add_scene(app);
    }

    fn start(&self, world: &mut World) {
        // If the unsaved edits of an earlier visit do not read, `follow_edits` says why.
        let file = Editor::track_file(world, self.map.file.source());
        let map = map_editing::read_again(&self.map, &file).unwrap_or_else(|_| self.map.clone());
        start_run(world, map, self.setup);
        if let Some(selection) = &self.map.inspect {
            select_bot(world, &selection.bot);
            world.resource_mut::<Editor>().select_node(&selection.node);
        }
    }

    /// Keeps the cast that was chosen.
    fn restart(&self, world: &mut World) -> Result<(), Diagnostics> {
        let file = Editor::track_file(world, maps::parse(&self.map.name)?.source());
        let map = map_editing::read_again(&world.resource::<Roster>().map, &file)?;
        start_run(world, map, self.setup);
        Ok(())
    }

    fn despawn(&self, world: &mut World) {
        let entities: Vec<Entity> = world.query_filtered::<Entity, With<RunEntity>>().iter(world).collect();
        for entity in entities {
            world.despawn(entity);
        }
    }

    fn elapsed(&self, world: &World) -> Duration {
        world.resource::<Roster>().clock.elapsed()
    }

    fn bots(&self, world: &World) -> Vec<Entity> {
        world.resource::<Roster>().people.clone()
    }

    fn brains(&self, world: &World) -> Vec<Handle<BrainFile>> {
        world.resource::<Roster>().brains.values().cloned().collect()
    }

    fn scenario(&self, world: &World) -> Box<dyn Scenario> {
        Box::new(world.resource::<Roster>().map.clone())
    }

    fn swaps(&self, world: &World) -> Vec<String> {
        let swaps = &world.resource::<Roster>().map.swaps;
        swaps.iter().map(|(slot, brain)| format!("{slot}={brain}")).collect()
    }

    fn layout(&self, world: &World) -> ViewLayout {
        let grid = &world.resource::<Roster>().map.grid;
        ViewLayout {
            map_size: Vec2::new(grid.width() as f32, grid.height() as f32),
            side_panel_width: PANEL_WIDTH,
            caption_height: CAPTION_HEIGHT,
        }
    }

    fn show_controls(&self, ui: &mut Ui, world: &mut World) {
        let map = &world.resource::<Roster>().map;
        if let Some(playing) = cast_menu(ui, map) {
            let map = RosterMap { playing, ..map.clone() };
            start_run(world, map, self.setup);
        }
        map_tools::edit_button(ui, world);
    }

    fn about<'w>(&self, world: &'w World) -> &'w str {
        &world.resource::<Roster>().map.about
    }
}

/// Returns the index of the cast that the user has just chosen.
fn cast_menu(ui: &mut Ui, map: &RosterMap) -> Option<usize> {
    let mut chosen = None;
    ui.label("cast");
    ComboBox::from_id_salt("cast").selected_text(&map.cast().name).width(96.0).show_ui(ui, |ui| {
        for (index, cast) in map.casts.iter().enumerate() {
            if ui.selectable_label(index == map.playing, &cast.name).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}

fn toggle_following(keys: Res<ButtonInput<KeyCode>>, mut camera: ResMut<MapCamera>) {
    if just_pressed(&keys, KeyCode::KeyC) {
        camera.toggle_following();
    }
}

fn follow_selected(editor: Res<Editor>, transforms: Query<&Transform>, mut camera: ResMut<MapCamera>) {
    if camera.is_following()
        && let Some(person) = editor.selected()
        && let Ok(transform) = transforms.get(person)
    {
        let scale = camera.scale().max(FOLLOWING_SCALE);
        camera.look_at(transform.translation.xy(), scale);
    }
}

/// The map's captions in turn, unless the game cannot run.
pub fn caption<'a>(roster: &'a Roster, brains: &Brains) -> &'a str {
    if roster.brains.values().any(|brain| brains.state(brain) == LinkState::Broken) {
        return BROKEN_BRAIN;
    }
    let captions = &roster.map.captions;
    if captions.is_empty() {
        return "";
    }
    let turn = (roster.clock.elapsed_secs() / CAPTION_SECONDS) as usize;
    &captions[turn % captions.len()]
}
