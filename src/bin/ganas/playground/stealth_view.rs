//! The stealth lab, in the window: its keys, its mouse and its panel.

mod painting;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Grid, RichText, ScrollArea, Ui},
};
use ganas::prelude::{Brains, Editor, Experience, PathRequests};

use super::{
    bar,
    camera::Camera,
    canvas::FAINT,
    controls::{MapMouse, way_to_walk},
    free_ui,
    venue_view::{self, Scene},
};
use crate::games::{
    roster::{Person, Roster},
    stealth::{CurrentLab, Raid, StealthControls},
};

const KEYS: &str = "WASD sneak  ·  Shift run  ·  click: inspect, and shoot once you play  ·  P pause  ·  R restart  ·  C follow  ·  wheel: zoom  ·  right-drag: pan";
const MAX_LEARNERS: usize = 8;

pub fn add(app: &mut App) {
    app.add_systems(Update, use_keys).add_systems(
        EguiPrimaryContextPass,
        (use_mouse, painting::draw, show_panel, show_caption).chain().in_set(Scene),
    );
}

fn use_keys(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, hand: Option<ResMut<StealthControls>>) {
    match (hand, way_to_walk(&keys)) {
        (Some(mut hand), way) => {
            hand.walk = way.unwrap_or_default();
            hand.is_running = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
        }
        (None, Some(_)) => commands.init_resource::<StealthControls>(),
        (None, None) => {}
    }
}

fn use_mouse(
    mut mouse: MapMouse,
    (time, hand, mut editor): (Res<Time<Virtual>>, Option<ResMut<StealthControls>>, ResMut<Editor>),
    people: Query<(Entity, &Transform), With<Person>>,
) {
    let Some(point) = mouse.steer(&[MouseButton::Right, MouseButton::Middle]) else { return };
    if mouse.buttons.any_just_pressed([MouseButton::Left, MouseButton::Right]) {
        let picked = mouse.pick(point, people.iter().map(|(person, at)| (person, at.translation.xy())));
        picked.into_iter().for_each(|(person, _)| editor.select(person));
        if let Some(mut hand) =
            hand.filter(|_| mouse.buttons.just_pressed(MouseButton::Left) && !time.is_paused())
        {
            hand.shoot_at = Some(picked.map_or(point, |(_, at)| at));
        }
    }
}

fn show_panel(
    mut contexts: EguiContexts,
    (editor, camera): (Res<Editor>, Res<Camera>),
    (roster, layout, paths): (Res<Roster>, Res<CurrentLab>, Res<PathRequests>),
    learners: Query<(&Name, &Experience)>,
) {
    let Some(mut ui) = free_ui(&mut contexts, &editor, "lab panel") else { return };
    ScrollArea::vertical().show(&mut venue_view::side_panel(&mut ui, &camera), |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let counts = [
            ("goals reached", "goal"),
            ("player killed", "player_killed"),
            ("grenades thrown", "grenade"),
            ("harmful crates opened", "harmful_crate"),
        ];
        let counts = counts.into_iter().map(|(title, kind)| (title, roster.count(kind) as usize));
        let queue = layout
            .0
            .generate
            .map(|_| [("waiting for a path", paths.waiting()), ("steps of search", paths.last_steps())]);
        Grid::new("counts").spacing([12.0, 0.0]).show(ui, |ui| {
            for (title, count) in counts.chain(queue.into_iter().flatten()) {
                ui.label(RichText::new(title).color(FAINT));
                ui.label(count.to_string());
                ui.end_row();
            }
        });
        ui.separator();
        ui.label("What they think of each crate").on_hover_text("From −1, it harms, to 1, it helps.");
        show_beliefs(ui, &layout, learners.iter_many(&roster.people).take(MAX_LEARNERS));
    });
}

fn show_beliefs<'a>(
    ui: &mut Ui,
    layout: &CurrentLab,
    learners: impl Iterator<Item = (&'a Name, &'a Experience)>,
) {
    Grid::new("beliefs").min_col_width(60.0).spacing([8.0, 0.0]).show(ui, |ui| {
        ui.label("");
        layout.0.crate_kinds.keys().for_each(|kind| _ = ui.label(RichText::new(kind).color(FAINT)));
        for (name, experience) in learners {
            ui.end_row();
            ui.label(RichText::new(name.as_str()).color(FAINT));
            for estimate in layout.0.crate_kinds.keys().map(|kind| experience.estimate(kind)) {
                ui.label(match estimate {
                    0.0 => RichText::new("?"),
                    _ => RichText::new(format!("{estimate:+.2}")).color(painting::colour_of_effect(estimate)),
                });
            }
        }
    });
}

fn show_caption(
    mut contexts: EguiContexts,
    (editor, camera, time, brains): (Res<Editor>, Res<Camera>, Res<Time<Virtual>>, Res<Brains>),
    (roster, raid, hand): (Res<Roster>, Res<Raid>, Option<Res<StealthControls>>),
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "caption") else { return };
    let caption = match (raid.end, hand) {
        (Some(end), _) if end.reached_goal => "The player has reached the goal.",
        (Some(_), _) => "The player has been killed.",
        (None, Some(_)) if raid.spotted > 0.0 => "You have been seen!",
        (None, Some(_)) => "You are the player. Reach the goal; running is heard from further.",
        (None, None) => venue_view::caption(&roster, &brains),
    };
    bar::paint_caption(&ui, &camera, &time, caption, KEYS);
}
