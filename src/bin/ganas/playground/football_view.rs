//! Football, in the window: its bar, its keys and its mouse.

mod overlay;
mod painting;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{ComboBox, Panel},
};
use ganas::{file::Diagnostics, prelude::*};

use super::{
    Game, Interface, Playground, bar,
    camera::Camera,
    controls::{MapMouse, is_a_command},
    forget_history, free_ui,
};
use crate::{
    files,
    games::football::{
        self, FootballMap, FootballPlugin, FootballRun, Match, TEAM_ENDING, TEAM_FOLDER, TEAMS,
        human::{self, HumanPlayer},
        pitch,
    },
    maps::Level,
};

/// The grass around the lines, in metres.
const MARGIN: Vec2 = Vec2::new(4.0, 2.5);
const CAPTION_HEIGHT: f32 = 20.0;
const CLOSE_UP: f32 = 1.9;

#[derive(Resource, Default)]
struct Viewing {
    shows_the_ai: bool,
    /// Where the camera is, while it follows the ball.
    following: Option<Vec2>,
    /// A side, and the team that the user wants there.
    wanted_team: Option<(usize, String)>,
}

pub fn add(app: &mut App, editor: GanasEditorPlugin, map: FootballMap, seed: u64) {
    let interface = (show_bar, use_mouse, painting::draw, overlay::draw, painting::draw_figures);
    let elapsed = |world: &World| world.resource::<FootballRun>().clock.elapsed();
    app.add_plugins((FootballPlugin, editor))
        .insert_resource(Game { link_state: football::link_state, step: football::step, elapsed, open })
        .init_resource::<Viewing>()
        .add_systems(Update, (use_keys, change_team))
        .add_systems(EguiPrimaryContextPass, interface.chain().in_set(Interface));
    kick_off(app.world_mut(), map, seed);
    app.world_mut().resource_mut::<Editor>().select_node("ball/shoot");
}

/// A restart keeps the teams that were chosen, and reads their files again.
fn open(world: &mut World, name: &str) -> Result<bool, Diagnostics> {
    let Level::Football(mut map) = Level::open(name)? else { return Ok(false) };
    let FootballRun { map: old, seed, .. } = world.resource();
    for (team, chosen) in map.teams.iter_mut().zip(&old.teams).filter(|_| old.name == name) {
        *team = football::Team {
            name: chosen.name.clone(),
            brain: chosen.brain.clone(),
            ..football::Team::open(&chosen.path)?
        };
    }
    kick_off(world, *map, *seed);
    Ok(true)
}

fn change_team(world: &mut World) {
    let Some((side, team)) = world.resource_mut::<Viewing>().wanted_team.take() else { return };
    let mut map = world.resource::<FootballRun>().map.clone();
    let seed = world.resource::<FootballRun>().seed;
    world.resource_mut::<Playground>().map_faults =
        map.swap_in(TEAMS[side], &team).map(|()| kick_off(world, map, seed)).err();
}

/// The editor stays on the same shirt; at first, on a forward.
fn kick_off(world: &mut World, map: FootballMap, seed: u64) {
    let selected = world
        .get_resource::<Match>()
        .zip(world.resource::<Editor>().selected())
        .and_then(|(game, bot)| Some(game.player_of(bot)?.index));
    world.resource_mut::<Playground>().map.clone_from(&map.name);
    world.resource_mut::<Time<Fixed>>().set_timestep(map.step);
    football::start_match(world, map, seed);
    forget_history(world);
    let entity = world.resource::<Match>().players[selected.unwrap_or(9)].entity;
    world.resource_mut::<Editor>().select(entity);
}

/// The teams change ends at half-time. Only the picture does that: in the match, home always attacks +x.
fn ends(game: &Match) -> f32 {
    if game.half == 1 { 1.0 } else { -1.0 }
}

fn on_map(game: &Match, at: Vec2) -> Vec2 {
    at * ends(game) + pitch::HALF + MARGIN
}

fn show_bar(
    mut contexts: EguiContexts,
    (editor, lineup, game, real): (Res<Editor>, Res<FootballRun>, Res<Match>, Res<Time<Real>>),
    (mut playground, mut viewing, mut camera): (ResMut<Playground>, ResMut<Viewing>, ResMut<Camera>),
    (mut time, tutorial): (ResMut<Time<Virtual>>, Option<Res<super::Tutorial>>),
) {
    let Some(mut ui) = free_ui(&mut contexts, &editor, "bar") else { return };
    Panel::top("bar").frame(bar::frame()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            bar::common_controls(ui, &mut playground, &mut time);
            for (side, team) in lineup.map.teams.iter().enumerate() {
                ui.label(TEAMS[side]);
                ComboBox::from_id_salt(TEAMS[side]).selected_text(&team.name).width(96.0).show_ui(ui, |ui| {
                    for name in files::names_in(TEAM_FOLDER, TEAM_ENDING) {
                        if ui.selectable_label(name == team.name, &name).clicked() {
                            viewing.wanted_team = Some((side, name));
                        }
                    }
                });
            }
            ui.checkbox(&mut viewing.shows_the_ai, "What they think").on_hover_text("I");
            if camera.is_moved() && ui.button("Whole pitch").clicked() {
                viewing.following = None;
                camera.show_all();
            }
        });
    });
    let rest = playground.beside_the_tutorial(ui.available_rect_before_wrap(), tutorial.is_some());
    camera.frame(rest.with_max_y(rest.bottom() - CAPTION_HEIGHT), 2.0 * (pitch::HALF + MARGIN));
    if let Some(centre) = &mut viewing.following {
        *centre = centre.lerp(
            on_map(&game, game.ball.at.xy()),
            (2.5 * real.delta_secs() * time.relative_speed()).min(1.0),
        );
        camera.follow(*centre, CLOSE_UP);
    }
    bar::show_faults(&ui, &playground, &camera);
}

fn use_keys(world: &mut World) {
    let keys = world.resource::<ButtonInput<KeyCode>>();
    let pressed: Vec<KeyCode> = keys.get_just_pressed().copied().filter(|_| !is_a_command(keys)).collect();
    for key in pressed {
        let is_playing = world.contains_resource::<HumanPlayer>();
        let ball = on_map(world.resource(), world.resource::<Match>().ball.at.xy());
        let mut viewing = world.resource_mut::<Viewing>();
        match key {
            KeyCode::KeyI => viewing.shows_the_ai ^= true,
            KeyCode::KeyC => {
                viewing.following = viewing.following.is_none().then_some(ball);
                world.resource_mut::<Camera>().show_all();
            }
            KeyCode::KeyA | KeyCode::Escape if is_playing => human::give_back(world),
            KeyCode::KeyA | KeyCode::Space => human::take_control(world),
            _ => {}
        }
    }
}

fn use_mouse(
    mut mouse: MapMouse,
    game: Res<Match>,
    human: Option<ResMut<HumanPlayer>>,
    mut editor: ResMut<Editor>,
) {
    let pan_buttons =
        if human.is_some() { &[MouseButton::Middle][..] } else { &[MouseButton::Middle, MouseButton::Right] };
    let Some(point) = mouse.steer(pan_buttons).map(|point| (point - pitch::HALF - MARGIN) * ends(&game))
    else {
        return;
    };
    let [left, right] =
        [MouseButton::Left, MouseButton::Right].map(|button| mouse.buttons.just_pressed(button));
    if let Some(mut human) = human {
        human.destination =
            (left || mouse.buttons.pressed(MouseButton::Left)).then_some(point).or(human.destination);
        human.kick_at = right.then_some(point).or(human.kick_at);
    } else if left {
        let near = game.players.iter().filter(|player| player.at.distance(point) <= mouse.reach());
        near.min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))
            .into_iter()
            .for_each(|player| editor.select(player.entity));
    }
}
