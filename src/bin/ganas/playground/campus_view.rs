//! The campus, in the window: its picture and its mouse.

mod panel;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId, Shape, Stroke, vec2},
};
use ganas::prelude::*;

use super::{
    Playground, bar,
    camera::Camera,
    canvas::{Canvas, OUTSIDE, TEXT, share_of_step},
    controls::MapMouse,
    free_ui,
    venue_view::{self, Scene},
};
use crate::games::{
    campus::{self, Building, CurrentCampus, JANITOR, PROFESSOR, Upkeep},
    grid_game::LastPosition,
    roster::{Person, Roster},
};

const KEYS: &str = "click: close a door, break an object, or inspect  ·  right-click: inspect  ·  P pause  ·  R restart  ·  C follow  ·  wheel: zoom  ·  right-drag: pan";
const FURNITURE: Color32 = Color32::from_rgb(70, 82, 104);
const DIRT: Color32 = Color32::from_rgb(150, 104, 44);
const TROUBLE: Color32 = Color32::from_rgb(255, 96, 80);

pub fn add(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (use_mouse, draw, panel::show, show_caption).chain().in_set(Scene),
    );
}

fn use_mouse(
    (mut mouse, mut commands): (MapMouse, Commands),
    (building, mut editor): (Res<Building>, ResMut<Editor>),
    (people, objects): (Query<(Entity, &Transform), With<Person>>, Query<(Entity, &Transform), With<Upkeep>>),
) {
    let Some(point) = mouse.steer(&[MouseButton::Right, MouseButton::Middle]) else { return };
    let flat = |(entity, transform): (Entity, &Transform)| (entity, transform.translation.xy());
    let is_left = mouse.buttons.just_pressed(MouseButton::Left);
    let is_on = |at: Vec2| (at - point).abs().max_element() <= 0.8;
    let door = building
        .doors
        .iter()
        .position(|door| door.cells.iter().any(|cell| is_on(Grid::centre(*cell).into())));
    let object = objects.iter().map(flat).find(|(_, at)| is_on(*at));
    match (door.filter(|_| is_left), object.filter(|_| is_left)) {
        (Some(door), _) => {
            let opens = !building.doors[door].is_open;
            commands.queue(move |world: &mut World| campus::set_door(world, door, opens));
        }
        (None, Some((object, _))) => {
            commands.queue(move |world: &mut World| campus::break_object(world, object))
        }
        _ if is_left || mouse.buttons.just_pressed(MouseButton::Right) => {
            mouse
                .pick(point, people.iter().map(flat))
                .into_iter()
                .for_each(|(person, _)| editor.select(person));
        }
        _ => {}
    }
}

fn draw(
    mut contexts: EguiContexts,
    (camera, roster, plan, building): (Res<Camera>, Res<Roster>, Res<CurrentCampus>, Res<Building>),
    (fixed, time, playground): (Res<Time<Fixed>>, Res<Time<Virtual>>, Res<Playground>),
    mut editor: ResMut<Editor>,
    objects: Query<(&Transform, &Usable, &Upkeep)>,
    people: Query<(Entity, &Name, &Person, &Transform, &LastPosition, &Bot, &GridWalker)>,
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "scene") else { return };
    let canvas = Canvas { painter: ui.painter_at(camera.area()), camera: &camera, grid: &roster.map.grid };
    let painter = &canvas.painter;
    let scale = camera.scale();
    let share = share_of_step(&fixed, &time, &playground);
    canvas.ground();
    for (door, cell) in building
        .doors
        .iter()
        .flat_map(|door| door.cells.iter().map(move |cell| (door, IVec2::from(*cell).as_vec2())))
    {
        painter.rect_filled(
            canvas.rect(cell, cell + 1.0),
            0,
            if door.is_open { FURNITURE.gamma_multiply(0.35) } else { TROUBLE },
        );
    }
    for (transform, usable, condition) in &objects {
        let side = scale * if usable.capacity() > 1 { 1.3 } else { 0.85 };
        let area =
            egui::Rect::from_center_size(camera.to_screen(transform.translation.xy()), vec2(side, side));
        painter.rect_filled(area, 2, FURNITURE.lerp_to_gamma(DIRT, condition.dirt));
        for diagonal in [[area.min, area.max], [area.left_bottom(), area.right_top()]]
            .into_iter()
            .filter(|_| condition.is_broken())
        {
            painter.line_segment(diagonal, Stroke::new(2.0, TROUBLE));
        }
    }
    for room in &plan.0.rooms {
        let name = room.name.strip_suffix(" room").filter(|_| room.is_a_classroom()).unwrap_or(&room.name);
        painter.text(
            camera.to_screen(room.at.into()),
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(12.0),
            TEXT,
        );
    }
    let mut chosen = None;
    for (entity, name, person, transform, last, bot, walker) in people.iter_many(&roster.people) {
        let at = last.0.lerp(transform.translation.xy(), share);
        let node = bot.activity().unwrap_or("idle");
        painter.add(figure(
            person.role,
            camera.to_screen(at),
            (0.36 * scale).max(2.0),
            editor.node_colour(node),
        ));
        chosen = chosen.or((editor.selected() == Some(entity)).then_some((name, at, node, walker)));
    }
    if let Some((name, at, node, walker)) = chosen {
        let centre = camera.to_screen(at);
        let radius = 0.36 * scale + 4.0;
        let colour = editor.node_colour(node);
        canvas.route(at, walker, colour);
        painter.circle_stroke(centre, radius, Stroke::new(1.5, TEXT));
        canvas.tag(centre + vec2(0.0, radius + 3.0), (&format!("{name}: {node}"), colour), &mut Vec::new());
    }
}

/// The shape says the role, and the colour the node.
fn figure(role: &str, centre: egui::Pos2, radius: f32, colour: Color32) -> Shape {
    let corners: &[[f32; 2]] = match role {
        PROFESSOR => &[[0.0, -1.9], [1.7, 1.3], [-1.7, 1.3]],
        JANITOR => &[[0.0, -1.8], [1.8, 0.0], [0.0, 1.8], [-1.8, 0.0]],
        _ => {
            return egui::epaint::CircleShape {
                center: centre,
                radius,
                fill: colour,
                stroke: Stroke::new(0.5, OUTSIDE),
            }
            .into();
        }
    };
    Shape::convex_polygon(
        corners.iter().map(|corner| centre + egui::Vec2::from(corner) * radius).collect(),
        colour,
        Stroke::new(1.0, TEXT),
    )
}

fn show_caption(
    mut contexts: EguiContexts,
    (editor, camera, time): (Res<Editor>, Res<Camera>, Res<Time<Virtual>>),
    (roster, brains): (Res<Roster>, Res<Brains>),
) {
    if let Some(ui) = free_ui(&mut contexts, &editor, "caption") {
        bar::paint_caption(&ui, &camera, &time, venue_view::caption(&roster, &brains), KEYS);
    }
}
