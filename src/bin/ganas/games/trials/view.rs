//! A trial in the window: every contender plays the same seed, side by side.

mod painting;
mod parting;

use std::{path::PathBuf, time::Duration};

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use ganas::{
    editor::BotEdit,
    file::{Diagnostics, FileEdit, Source, Value, reference},
    prelude::*,
    rewind::Rewind,
    scenario::Scenario,
};

use self::parting::Parting;
use super::{Corner, TrialMap, TrialRun, TrialsPlugin, field, map::Entrant};
use crate::{
    games::{grid_game::map_tools::follow_file, trials},
    maps,
    playground::{
        self, CAPTION_HEIGHT, GameView, MapMouse, ViewLayout, ViewSchedule, select_bot, selected_name,
    },
};

pub struct TrialView {
    pub map: TrialMap,
    pub seed: u64,
}

impl GameView for TrialView {
    fn map_name(&self) -> &str {
        &self.map.name
    }

    fn build(&self, app: &mut App) {
        app.add_plugins(TrialsPlugin)
            .init_resource::<Parting>()
            .add_systems(ViewSchedule::First, follow_edits)
            .add_systems(ViewSchedule::Update, parting::seek)
            .add_systems(ViewSchedule::Draw, (select_clicked_field, painting::draw).chain());
    }

    fn start(&self, world: &mut World) {
        // `follow_edits` applies any edits that an earlier visit left unsaved.
        Editor::track_file(world, &self.map.file);
        start_run(world, self.map.clone(), self.seed);
    }

    fn restart(&self, world: &mut World) -> Result<(), Diagnostics> {
        let file = Editor::track_file(world, maps::parse(&self.map.name)?.source());
        restart_from(world, &file)
    }

    fn despawn(&self, world: &mut World) {
        trials::despawn_run(world);
    }

    fn elapsed(&self, world: &World) -> Duration {
        world.resource::<TrialRun>().clock.elapsed()
    }

    fn bots(&self, world: &World) -> Vec<Entity> {
        world.resource::<TrialRun>().bots.clone()
    }

    fn brains(&self, world: &World) -> Vec<Handle<BrainFile>> {
        world.resource::<TrialRun>().brains.clone()
    }

    fn scenario(&self, world: &World) -> Box<dyn Scenario> {
        Box::new(world.resource::<TrialRun>().map.clone())
    }

    fn swaps(&self, world: &World) -> Vec<String> {
        swaps_in(&world.resource::<TrialRun>().map)
            .map(|swap| format!("{}={}", swap.name, swap.brain))
            .collect()
    }

    fn layout(&self, world: &World) -> ViewLayout {
        let map_size = painting::map_size(world.resource::<TrialRun>().bots.len());
        ViewLayout { map_size, side_panel_width: 0.0, caption_height: CAPTION_HEIGHT }
    }

    fn point_on_map(&self, _: &World, position: Vec3) -> Vec2 {
        painting::to_map(position.xy())
    }

    fn show_controls(&self, ui: &mut Ui, world: &mut World) {
        let run = world.resource::<TrialRun>();
        let hint = format!("Start again with other luck. This is seed {}.", run.seed);
        if ui.button("Next seed").on_hover_text(hint).clicked() {
            start_run(world, run.map.clone(), run.seed.wrapping_add(1));
        }
        parting::show_buttons(ui, world);
    }

    fn about<'w>(&self, world: &'w World) -> &'w str {
        &world.resource::<TrialRun>().map.situation
    }

    /// The map keeps a contender's brain, but no modifiers of its own.
    fn map_edit_for(&self, world: &World, change: &BotEdit) -> Option<FileEdit> {
        let BotEdit::Brain { bot, path, .. } = change else { return None };
        let run = world.resource::<TrialRun>();
        let index = run.bots.iter().position(|own| own == bot)?;
        let mut edit = FileEdit::new(&run.map.file).ok()?;
        let brain = reference(run.map.file.path(), path);
        edit.set(&["contenders", &index.to_string(), "brain"], &format!("{brain:?}"))?;
        Some(edit)
    }

    fn health_of(&self, world: &World, bot: Entity) -> Option<f32> {
        Some(world.get::<field::Field>(bot)?.health)
    }
}

/// The contenders whose brain is not the one that the map's text gave them.
fn swaps_in(map: &TrialMap) -> impl Iterator<Item = &Entrant> {
    map.contenders.iter().filter(|entrant| entrant.is_swapped)
}

/// An edit to the map's file, or its undoing, starts the run over.
fn follow_edits(world: &mut World, mut refused: Local<Option<Source>>) {
    let running = world.resource::<TrialRun>().map.file.clone();
    follow_file(world, &running, &mut refused, restart_from);
}

/// Keeps the seed, and each brain that was swapped in unless the map now names another.
fn restart_from(world: &mut World, file: &Source) -> Result<(), Diagnostics> {
    let run = world.resource::<TrialRun>();
    let mut map = TrialMap::read(&run.map.name, &Value::parse(file)?)?;
    let before = TrialMap::read(&run.map.name, &Value::parse(&run.map.file)?)?;
    for swap in swaps_in(&run.map) {
        if map.brain_of(&swap.name) == before.brain_of(&swap.name) {
            map.use_file(&swap.name, &swap.brain)?;
        }
    }
    start_run(world, map, run.seed);
    Ok(())
}

/// Starts a run, with the editor on the contender of the same name as in the last.
fn start_run(world: &mut World, map: TrialMap, seed: u64) {
    let selected = selected_name(world);
    let first = map.contenders[0].name.clone();
    let run = Rewind::new(map.clone(), move |world| {
        let assets = world.resource::<AssetServer>();
        let load = |entrant: &Entrant| (entrant.name.clone(), assets.load(PathBuf::from(&entrant.brain)));
        let contenders = map.contenders.iter().map(load).collect();
        trials::start_run(world, &map, seed, contenders);
    });
    playground::begin_run(world, field::STEP, run.with_step(trials::step));
    world.insert_resource(Parting::default());
    for name in [Some(first), selected].into_iter().flatten() {
        select_bot(world, &name);
    }
}

fn select_clicked_field(mut mouse: MapMouse, mut editor: ResMut<Editor>, fields: Query<(Entity, &Corner)>) {
    let Some(point) = mouse.move_camera(&[MouseButton::Left, MouseButton::Middle]) else { return };
    let is_hit = |corner: &Corner| (corner.0.x..corner.0.x + field::SIZE).contains(&point.x);
    if mouse.buttons.just_pressed(MouseButton::Left)
        && let Some((bot, _)) = fields.iter().find(|(_, corner)| is_hit(corner))
    {
        editor.select(bot);
    }
}
