//! Football in the window.

mod coaching;
mod controls;
mod overlay;
mod painting;
mod replay;
mod scoreboard;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Context, InnerResponse, Ui, WidgetInfo, WidgetType};
use ganas::{
    file::{Diagnostics, Source, Value},
    prelude::*,
    rewind::Rewind,
    scenario::Scenario,
};

use self::{coaching::CoachPanel, replay::Replays};
use super::{
    FootballMap, FootballPlugin, FootballRun, Match, TEAM_ENDING, TEAM_FOLDER, TEAMS, Team,
    human::HumanPlayer, snapshot::MatchSnapshot,
};
use crate::{
    files,
    games::football,
    maps,
    playground::{self, GameView, MapCamera, Playground, ViewLayout, ViewSchedule, egui_context},
};

/// The strip under the pitch holds only the keys.
const KEYS_HEIGHT: f32 = 20.0;
/// The editor starts on the home team's centre-forward, at this node.
const FIRST_PLAYER: usize = 9;
const FIRST_NODE: &str = "ball/shoot";
/// When stoppages are hurried, this many seconds at each end of one are still shown at the usual speed.
const STOPPAGE_MARGIN_SECONDS: f32 = 2.5;

/// Whether what the players think is drawn over the pitch.
#[derive(Resource, Default)]
struct ShowOverlay(bool);

pub struct FootballView {
    map: FootballMap,
    seed: u64,
}

impl FootballView {
    pub fn new(map: FootballMap, seed: u64) -> Self {
        Self { map, seed }
    }

    /// The map as its file has it now.
    fn read_map(&self) -> Result<FootballMap, Diagnostics> {
        FootballMap::read(&self.map.name, &maps::parse(&self.map.name)?)
    }

    /// Makes the map's file editable, and reads it with any unsaved edits.
    fn read_edited(&self, world: &mut World, saved: &Source) -> Result<FootballMap, Diagnostics> {
        FootballMap::read(&self.map.name, &Value::parse(&Editor::track_file(world, saved))?)
    }
}

impl GameView for FootballView {
    fn map_name(&self) -> &str {
        &self.map.name
    }

    fn build(&self, app: &mut App) {
        let draw = (
            controls::follow_ball,
            controls::use_mouse,
            painting::draw,
            overlay::inspect_carrier.pipe(overlay::draw).run_if(|overlay: Res<ShowOverlay>| overlay.0),
            scoreboard::draw,
            egui_context.pipe(show_panels),
        );
        app.add_plugins(FootballPlugin)
            .init_resource::<ShowOverlay>()
            .init_resource::<CoachPanel>()
            .add_systems(ViewSchedule::First, coaching::follow_edits)
            .add_systems(ViewSchedule::Update, controls::use_keys)
            .add_systems(ViewSchedule::Draw, draw.chain());
    }

    fn start(&self, world: &mut World) {
        // `follow_edits` applies any edits that an earlier visit left unsaved.
        Editor::track_file(world, &self.map.file);
        start_match(world, self.map.clone(), self.seed);
        world.resource_mut::<Editor>().select_node(FIRST_NODE);
    }

    /// Keeps the teams that were chosen, and reads their files again.
    fn restart(&self, world: &mut World) -> Result<(), Diagnostics> {
        let mut map = self.read_edited(world, &self.read_map()?.file)?;
        for (team, chosen) in map.teams.iter_mut().zip(&world.resource::<FootballRun>().map.teams) {
            *team =
                Team { name: chosen.name.clone(), brain: chosen.brain.clone(), ..Team::open(&chosen.path)? };
        }
        start_match(world, map, self.seed);
        Ok(())
    }

    fn despawn(&self, world: &mut World) {
        let staff = world.resource::<FootballRun>().staff();
        for entity in [self.bots(world), staff].concat() {
            world.despawn(entity);
        }
        // The brain that is set aside while a person plays would otherwise stay loaded.
        world.remove_resource::<HumanPlayer>();
    }

    fn elapsed(&self, world: &World) -> Duration {
        world.resource::<FootballRun>().clock.elapsed()
    }

    fn bots(&self, world: &World) -> Vec<Entity> {
        world.resource::<Match>().players.iter().map(|player| player.entity).collect()
    }

    fn brains(&self, world: &World) -> Vec<Handle<BrainFile>> {
        world.resource::<FootballRun>().brains.clone()
    }

    fn scenario(&self, world: &World) -> Box<dyn Scenario> {
        Box::new(world.resource::<FootballRun>().map.clone())
    }

    fn swaps(&self, world: &World) -> Vec<String> {
        let Ok(as_written) = self.read_map() else { return Vec::new() };
        let teams = &world.resource::<FootballRun>().map.teams;
        let mut swaps = Vec::new();
        for (index, side) in TEAMS.into_iter().enumerate() {
            let team = &teams[index];
            if team.path != as_written.teams[index].path {
                swaps.push(format!("{side}={}", team.path));
            }
            if Team::open(&team.path).is_ok_and(|written| written.brain != team.brain) {
                swaps.push(format!("{side}={}", team.brain));
            }
        }
        swaps
    }

    fn layout(&self, _: &World) -> ViewLayout {
        ViewLayout { map_size: painting::map_size(), side_panel_width: 0.0, caption_height: KEYS_HEIGHT }
    }

    fn point_on_map(&self, world: &World, position: Vec3) -> Vec2 {
        painting::pitch_to_map(world.resource(), position.xy())
    }

    fn is_dull(&self, world: &World) -> bool {
        let game = world.resource::<Match>();
        let is_waiting = game.restart().is_some_and(|restart| {
            (restart.since + STOPPAGE_MARGIN_SECONDS..restart.ready_at - STOPPAGE_MARGIN_SECONDS)
                .contains(&game.now)
        });
        is_waiting && game.fresh_goal().is_none() && world.resource::<CoachPanel>().hurries_stoppages
    }

    fn show_controls(&self, ui: &mut Ui, world: &mut World) {
        for (side, side_name) in TEAMS.into_iter().enumerate() {
            let playing = &world.resource::<FootballRun>().map.teams[side].name;
            ui.label(side_name);
            if let Some(team) = team_menu(ui, &format!("{side_name} team"), playing, 84.0).inner {
                let mut map = world.resource::<FootballRun>().map.clone();
                let outcome = map.swap_in(side_name, &team).map(|()| start_match(world, map, self.seed));
                world.resource_mut::<Playground>().map_faults = outcome.err();
            }
        }
        ui.checkbox(&mut world.resource_mut::<ShowOverlay>().0, "What they think").on_hover_text("I");
        let hint = "Change a side's style and formation while it plays, and see its shots (K)";
        let mut panel = world.resource_mut::<CoachPanel>();
        panel.is_open ^= ui.button("Coach").on_hover_text(hint).clicked();
    }

    /// The brain of the home team's outfield players.
    fn lesson_brain(&self, world: &World) -> Option<Handle<BrainFile>> {
        let run = world.resource::<FootballRun>();
        let is_home_brain = |brain: &&Handle<BrainFile>| {
            brain.path().is_some_and(|path| path.to_string() == run.map.teams[0].brain)
        };
        run.brains.iter().find(is_home_brain).cloned()
    }

    fn shots_taken(&self, world: &World) -> usize {
        world.resource::<Match>().journal.teams[0].shots.len()
    }
}

fn show_panels(In(context): In<Option<Context>>, world: &mut World) {
    let Some(context) = context else { return };
    // There is nowhere to draw until the editor has been laid out.
    if world.resource::<Editor>().free_area().is_none() {
        return;
    }
    coaching::show(&context, world);
    let corner = scoreboard::goals_corner(world.resource::<MapCamera>());
    replay::show(&context, world, corner, scoreboard::BOARD_WIDTH);
}

/// Gives the team that the user has just chosen. Screen readers know the list by `label`.
fn team_menu(ui: &mut Ui, label: &str, playing: &str, width: f32) -> InnerResponse<Option<String>> {
    let mut chosen = None;
    let menu = ComboBox::from_id_salt(label).selected_text(playing).width(width).show_ui(ui, |ui| {
        for name in files::names_in(TEAM_FOLDER, TEAM_ENDING) {
            if ui.selectable_label(name == playing, &name).clicked() {
                chosen = Some(name);
            }
        }
    });
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
    InnerResponse::new(chosen, menu.response)
}

/// Starts a match, with the editor on the player of the same number as in the last.
fn start_match(world: &mut World, map: FootballMap, seed: u64) {
    let selected = selected_player(world).unwrap_or(FIRST_PLAYER);
    let step = map.step;
    let run = Rewind::new(map.clone(), move |world| football::start_match(world, map.clone(), seed))
        .with_step(replay::step)
        .with_snapshots(MatchSnapshot::of, MatchSnapshot::load)
        .with_positions(|world, bot| Some(world.resource::<Match>().player_of(bot)?.at.extend(0.0)));
    world.insert_resource(Replays::default());
    playground::begin_run(world, step, run);
    let entity = world.resource::<Match>().players[selected].entity;
    world.resource_mut::<Editor>().select(entity);
}

fn selected_player(world: &World) -> Option<usize> {
    let bot = world.resource::<Editor>().selected()?;
    Some(world.get_resource::<Match>()?.player_of(bot)?.index)
}
