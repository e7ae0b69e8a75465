//! The campus in the window: its mouse and its caption.

mod map_edits;
mod painting;
mod panel;

use bevy::prelude::*;
use ganas::{prelude::*, rewind::PlayerMove};

use super::{Building, Upkeep, break_object, set_door};
use crate::{
    games::{
        grid_game::map_tools::{MapTools, is_editing},
        roster::{self, Person, Roster, view::SceneSystems},
    },
    playground::{MapMouse, Screen, ViewSchedule},
};

const KEYS: &[&str] = &[
    "click: close a door, break an object, or inspect",
    "right-click: inspect",
    "P pause",
    "R restart",
    "C follow",
    "wheel: zoom",
    "right-drag: pan",
];
/// A click this many metres from a door or an object, along both axes, is a click on it.
const REACH: f32 = 0.8;

pub fn add_scene(app: &mut App) {
    let draw = (use_mouse, painting::draw, panel::show, show_caption.run_if(not(is_editing)));
    app.add_systems(ViewSchedule::Draw, draw.chain().in_set(SceneSystems));
}

fn use_mouse(
    mut mouse: MapMouse,
    mut commands: Commands,
    building: Res<Building>,
    tools: Res<MapTools>,
    mut editor: ResMut<Editor>,
    people: Query<(Entity, &Transform), With<Person>>,
    objects: Query<&Transform, With<Upkeep>>,
) {
    let Some(point) = mouse.move_camera(&[MouseButton::Right, MouseButton::Middle]) else { return };
    if tools.is_editing() || !mouse.buttons.any_just_pressed([MouseButton::Left, MouseButton::Right]) {
        return;
    }

    if mouse.buttons.just_pressed(MouseButton::Left) {
        let is_clicked = |at: Vec2| (at - point).abs().max_element() <= REACH;
        for (index, door) in building.doors.iter().enumerate() {
            if door.cells.iter().any(|cell| is_clicked(Grid::centre(*cell).into())) {
                let opens = !door.is_open;
                commands.queue(PlayerMove::new(move |world| set_door(world, index, opens)));
                return;
            }
        }
        let is_hit = |object: &Entity| objects.get(*object).is_ok_and(|at| is_clicked(at.translation.xy()));
        if let Some(index) = building.objects.iter().position(is_hit) {
            commands.queue(PlayerMove::new(move |world| {
                break_object(world, world.resource::<Building>().objects[index]);
            }));
            return;
        }
    }
    let people = people.iter().map(|(person, at)| (person, at.translation.xy()));
    if let Some((person, _)) = mouse.pick(point, people) {
        editor.select(person);
    }
}

fn show_caption(mut screen: Screen, roster: Res<Roster>, brains: Res<Brains>) {
    screen.show_caption(roster::view::caption(&roster, &brains), KEYS);
}
