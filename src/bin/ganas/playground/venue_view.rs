//! What the lab and the campus share in the window: the bar, the caption, a panel beside the map, and restarting.

use std::mem::discriminant;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, ComboBox, Panel, RichText, UiBuilder},
};
use ganas::{file::Diagnostics, prelude::*};

use super::{
    Interface, Playground, bar, camera::Camera, campus_view, canvas, controls::is_a_command, forget_history,
    free_ui, stealth_view,
};
use crate::{
    games::{
        grid_game::Setup,
        roster::{self, Game, Roster, RosterMap},
    },
    maps::Level,
};

const PANEL_WIDTH: f32 = 240.0;
const CAPTION_SECONDS: f32 = 12.0;
/// While the camera follows a bot.
const POINTS_A_METRE: f32 = 14.0;

#[derive(Resource, Default)]
struct Following(bool);

/// Between the bar and the caption.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scene;

pub fn add(app: &mut App, editor: GanasEditorPlugin, map: RosterMap, setup: Setup) {
    let elapsed = |world: &World| world.resource::<Roster>().clock.elapsed();
    roster::add_game(app, &map.game);
    app.add_plugins(editor)
        .insert_resource(super::Game { link_state: roster::link_state, step: roster::step, elapsed, open })
        .init_resource::<Following>()
        .configure_sets(EguiPrimaryContextPass, Scene.in_set(Interface).after(show_bar))
        .add_systems(Update, toggle_following)
        .add_systems(EguiPrimaryContextPass, show_bar.in_set(Interface));
    match map.game {
        Game::Stealth(_) => stealth_view::add(app),
        Game::Campus(_) => campus_view::add(app),
    }
    stage(app.world_mut(), map, setup);
}

/// A restart keeps the cast that was chosen.
fn open(world: &mut World, name: &str) -> Result<bool, Diagnostics> {
    let Roster { map: old, setup, .. } = world.resource();
    let Level::Roster(mut map) = Level::open(name)? else { return Ok(false) };
    if discriminant(&map.game) != discriminant(&old.game) {
        return Ok(false);
    } else if old.name == name {
        map.keep_choices_of(old);
    }
    stage(world, *map, *setup);
    Ok(true)
}

/// A restart keeps the camera, and the editor on the person of the same name.
fn stage(world: &mut World, map: RosterMap, setup: Setup) {
    let is_restart = world.get_resource::<Roster>().is_some_and(|roster| roster.map.name == map.name);
    let inspect = map.inspect.clone().filter(|_| !is_restart);
    let selected =
        world.resource::<Editor>().selected().and_then(|bot| world.get::<Name>(bot)).map(Name::to_string);
    if !is_restart {
        world.insert_resource(Camera::default());
    }
    world.resource_mut::<Playground>().map.clone_from(&map.name);
    world.resource_mut::<Time<Fixed>>().set_timestep(map.step);
    roster::start_run(world, map, setup);
    forget_history(world);
    let wanted = inspect.as_ref().map(|inspect| inspect.bot.clone()).or(selected);
    let is_wanted = |person: &Entity| world.get::<Name>(*person).map(Name::as_str) == wanted.as_deref();
    if let Some(person) = world.resource::<Roster>().people.iter().copied().find(is_wanted) {
        let mut editor = world.resource_mut::<Editor>();
        editor.select(person);
        inspect.iter().for_each(|inspect| editor.select_node(&inspect.node));
    }
}

fn toggle_following(
    keys: Res<ButtonInput<KeyCode>>,
    mut following: ResMut<Following>,
    mut camera: ResMut<Camera>,
) {
    if keys.just_pressed(KeyCode::KeyC) && !is_a_command(&keys) {
        following.0 ^= true;
        camera.show_all();
    }
}

fn show_bar(
    (mut contexts, mut commands): (EguiContexts, Commands),
    (editor, roster, mut time): (Res<Editor>, Res<Roster>, ResMut<Time<Virtual>>),
    (mut playground, mut camera, mut following): (ResMut<Playground>, ResMut<Camera>, ResMut<Following>),
    (transforms, tutorial): (Query<&Transform>, Option<Res<super::Tutorial>>),
) {
    let Some(mut ui) = free_ui(&mut contexts, &editor, "bar") else { return };
    let map = &roster.map;
    let setup = roster.setup;
    Panel::top("bar").frame(bar::frame()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            bar::common_controls(ui, &mut playground, &mut time);
            ui.label("cast");
            ComboBox::from_id_salt("cast").selected_text(&map.cast().name).width(96.0).show_ui(ui, |ui| {
                for (playing, cast) in map.casts.iter().enumerate() {
                    if ui.selectable_label(playing == map.playing, &cast.name).clicked() {
                        let map = RosterMap { playing, ..map.clone() };
                        commands.queue(move |world: &mut World| stage(world, map, setup));
                    }
                }
            });
            if camera.is_moved() && ui.button("Whole map").clicked() {
                following.0 = false;
                camera.show_all();
            }
            ui.add(egui::Label::new(RichText::new(&map.about).color(canvas::FAINT)).truncate());
        });
    });
    let rest = playground.beside_the_tutorial(ui.available_rect_before_wrap(), tutorial.is_some());
    let area = rest.with_max_y(rest.bottom() - bar::CAPTION_HEIGHT).with_max_x(rest.right() - PANEL_WIDTH);
    camera.frame(area, Vec2::new(map.grid.width() as f32, map.grid.height() as f32));
    if let Some(followed) = editor.selected().filter(|_| following.0).and_then(|bot| transforms.get(bot).ok())
    {
        camera.follow_at(followed.translation.xy(), POINTS_A_METRE);
    }
    bar::show_faults(&ui, &playground, &camera);
}

/// A place for widgets beside the map.
pub fn side_panel(ui: &mut egui::Ui, camera: &Camera) -> egui::Ui {
    let area =
        camera.area().with_min_x(camera.area().right()).with_max_x(camera.area().right() + PANEL_WIDTH);
    ui.painter().rect_filled(area, 0, canvas::OUTSIDE);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area.shrink2([10.0, 6.0].into())));
    ui.set_clip_rect(area);
    ui.style_mut().interaction.selectable_labels = false;
    ui
}

/// The map's captions in turn, unless the game cannot run.
pub fn caption<'a>(roster: &'a Roster, brains: &Brains) -> &'a str {
    let captions = &roster.map.captions;
    let turn = (roster.clock.elapsed_secs() / CAPTION_SECONDS) as usize;
    match roster.brains.values().any(|brain| brains.state(brain) == LinkState::Broken) {
        true => bar::BROKEN,
        false => captions.get(turn % captions.len().max(1)).map_or("", String::as_str),
    }
}
