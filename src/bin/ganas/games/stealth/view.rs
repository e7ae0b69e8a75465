//! The stealth lab in the window: its keys, its mouse and its panel.

mod map_edits;
mod painting;

use bevy::prelude::*;
use bevy_egui::egui::{Grid, RichText, ScrollArea, Ui};
use ganas::{
    prelude::{Brains, Editor, Experience, PathRequests},
    rewind::PlayerMove,
};

use super::{CurrentLab, LabConfig, Raid, StealthControls};
use crate::{
    games::{
        grid_game::map_tools::{MapTools, is_editing},
        roster::{self, Person, Roster, view::SceneSystems},
    },
    playground::{HeldKeys, MapMouse, NO_SHOT_WHILE_PAUSED, Playground, Screen, ViewSchedule, canvas::FAINT},
};

const KEYS: &[&str] = &[
    "WASD sneak",
    "Shift run",
    "click: inspect, and shoot once you play",
    "P pause",
    "R restart",
    "C follow",
    "wheel: zoom",
    "right-drag: pan",
];
/// The panel lists the beliefs of at most this many people.
const MAX_LEARNERS: usize = 8;

pub fn add_scene(app: &mut App) {
    let draw = (use_mouse, painting::draw, show_panel, show_caption.run_if(not(is_editing)));
    app.add_systems(ViewSchedule::Update, use_keys)
        .add_systems(ViewSchedule::Draw, draw.chain().in_set(SceneSystems));
}

/// The first key that walks takes the player over from its brain.
fn use_keys(mut commands: Commands, held: HeldKeys, controls: Option<Res<StealthControls>>) {
    let Some(walk) = held.walk() else { return };
    let is_running = held.keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    let has_changed = match controls {
        Some(controls) => controls.walk != walk || controls.is_running != is_running,
        None => walk != Vec2::ZERO,
    };
    if has_changed {
        commands.queue(PlayerMove::new(move |world| {
            let mut controls = world.get_resource_or_init::<StealthControls>();
            controls.walk = walk;
            controls.is_running = is_running;
        }));
    }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters are its access to the world")]
fn use_mouse(
    mut commands: Commands,
    mut mouse: MapMouse,
    time: Res<Time<Virtual>>,
    controls: Option<Res<StealthControls>>,
    mut playground: ResMut<Playground>,
    tools: Res<MapTools>,
    mut editor: ResMut<Editor>,
    people: Query<(Entity, &Transform), With<Person>>,
) {
    let Some(point) = mouse.move_camera(&[MouseButton::Right, MouseButton::Middle]) else { return };
    if tools.is_editing() || !mouse.buttons.any_just_pressed([MouseButton::Left, MouseButton::Right]) {
        return;
    }

    let picked = mouse.pick(point, people.iter().map(|(person, at)| (person, at.translation.xy())));
    if let Some((person, _)) = picked {
        editor.select(person);
    }
    let is_shot = controls.is_some() && mouse.buttons.just_pressed(MouseButton::Left);
    if is_shot && time.is_paused() {
        playground.explain_click(point, NO_SHOT_WHILE_PAUSED);
    } else if is_shot {
        let aim = picked.map_or(point, |(_, at)| at);
        commands.queue(PlayerMove::new(move |world| {
            world.get_resource_or_init::<StealthControls>().shoot_at = Some(aim);
        }));
    }
}

fn show_panel(
    mut screen: Screen,
    roster: Res<Roster>,
    lab: Res<CurrentLab>,
    paths: Res<PathRequests>,
    learners: Query<(&Name, &Experience)>,
) {
    let Some(mut ui) = screen.side_panel() else { return };
    ScrollArea::vertical().show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        Grid::new("counts").spacing([12.0, 0.0]).show(ui, |ui| {
            count_row(ui, "goals reached", roster.count("goal"));
            count_row(ui, "player killed", roster.count("player_killed"));
            count_row(ui, "grenades thrown", roster.count("grenade"));
            count_row(ui, "harmful crates opened", roster.count("harmful_crate"));
            if lab.0.generate.is_some() {
                count_row(ui, "waiting for a path", paths.waiting());
                count_row(ui, "steps of search", paths.last_steps());
            }
        });
        ui.separator();
        ui.label("What they think of each crate").on_hover_text("From −1, it harms, to 1, it helps.");
        show_beliefs(ui, &lab.0, learners.iter_many(&roster.people).take(MAX_LEARNERS));
    });
}

fn count_row(ui: &mut Ui, title: &str, count: impl ToString) {
    ui.label(RichText::new(title).color(FAINT));
    ui.label(count.to_string());
    ui.end_row();
}

fn show_beliefs<'a>(
    ui: &mut Ui,
    lab: &LabConfig,
    learners: impl Iterator<Item = (&'a Name, &'a Experience)>,
) {
    Grid::new("beliefs").min_col_width(60.0).spacing([8.0, 0.0]).show(ui, |ui| {
        ui.label("");
        for kind in lab.crate_kinds.keys() {
            ui.label(RichText::new(kind).color(FAINT));
        }
        for (name, experience) in learners {
            ui.end_row();
            ui.label(RichText::new(name.as_str()).color(FAINT));
            for kind in lab.crate_kinds.keys() {
                let estimate = experience.estimate(kind);
                if estimate == 0.0 {
                    ui.label("?");
                } else {
                    ui.colored_label(painting::colour_of_effect(estimate), format!("{estimate:+.2}"));
                }
            }
        }
    });
}

fn show_caption(
    mut screen: Screen,
    brains: Res<Brains>,
    roster: Res<Roster>,
    raid: Res<Raid>,
    controls: Option<Res<StealthControls>>,
) {
    let caption = match raid.end {
        Some(end) if end.reached_goal => "The player has reached the goal.",
        Some(_) => "The player has been killed.",
        None if controls.is_none() => roster::view::caption(&roster, &brains),
        None if raid.spotted > 0.0 => "You have been seen!",
        None => "You are the player. Reach the goal; running is heard from further.",
    };
    screen.show_caption(caption, KEYS);
}
