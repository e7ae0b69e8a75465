//! Painting the campus.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, epaint::CircleShape, vec2};
use ganas::prelude::*;

use crate::{
    games::{
        campus::{Building, CampusConfig, CurrentCampus, JANITOR, PROFESSOR, Upkeep},
        grid_game::LastPosition,
        roster::{Person, Roster},
    },
    playground::{
        Screen,
        canvas::{BACKGROUND, Disc, GridCanvas, TEXT},
    },
};

const FURNITURE: Color32 = Color32::from_rgb(70, 82, 104);
pub const DIRT: Color32 = Color32::from_rgb(150, 104, 44);
/// The colour of a closed door, and of the cross on a broken object.
pub const OUT_OF_USE: Color32 = Color32::from_rgb(255, 96, 80);
const BODY_RADIUS: f32 = 0.36;

#[derive(QueryData)]
pub struct PersonParts {
    name: &'static Name,
    person: &'static Person,
    transform: &'static Transform,
    last: &'static LastPosition,
    bot: &'static Bot,
    walker: &'static GridWalker,
}

pub fn draw(
    mut screen: Screen,
    roster: Res<Roster>,
    campus: Res<CurrentCampus>,
    building: Res<Building>,
    objects: Query<(&Transform, &Usable, &Upkeep)>,
    people: Query<PersonParts>,
) {
    let Some(mut canvas) = GridCanvas::new(&mut screen, &roster.map.grid) else { return };
    let fraction = screen.step_fraction();
    let editor = &mut *screen.editor;

    canvas.ground();
    paint_doors(&canvas, &building);
    for (transform, usable, upkeep) in &objects {
        paint_object(&canvas, transform.translation.xy(), usable, upkeep);
    }
    paint_room_names(&canvas, &campus.0);

    let radius = BODY_RADIUS * canvas.camera.scale();
    let position_of = |parts: &PersonPartsItem| parts.last.0.lerp(parts.transform.translation.xy(), fraction);
    for parts in people.iter_many(&roster.people) {
        let centre = canvas.camera.to_screen(position_of(&parts));
        let colour = editor.node_colour(parts.bot.activity().unwrap_or("idle"));
        canvas.painter.add(person_shape(parts.person.role, centre, radius.max(2.0), colour));
    }

    if let Some(parts) = editor.selected().and_then(|person| people.get(person).ok()) {
        let at = position_of(&parts);
        let node = parts.bot.activity().unwrap_or("idle");
        let colour = editor.node_colour(node);
        let body = Disc { centre: canvas.camera.to_screen(at), radius };
        canvas.route(at, parts.walker, colour);
        canvas.selection_ring(body.expand(4.0));
        canvas.tag_below(body.expand(6.0), &format!("{}: {node}", parts.name), colour);
    }
}

fn paint_doors(canvas: &GridCanvas, building: &Building) {
    for door in &building.doors {
        let colour = if door.is_open { FURNITURE.gamma_multiply(0.35) } else { OUT_OF_USE };
        for cell in &door.cells {
            let corner = IVec2::from(*cell).as_vec2();
            canvas.painter.rect_filled(canvas.rect(corner, corner + 1.0), 0, colour);
        }
    }
}

fn paint_object(canvas: &GridCanvas, at: Vec2, usable: &Usable, upkeep: &Upkeep) {
    let metres = if usable.capacity() > 1 { 1.3 } else { 0.85 };
    let side = metres * canvas.camera.scale();
    let area = Rect::from_center_size(canvas.camera.to_screen(at), vec2(side, side));
    canvas.painter.rect_filled(area, 2, FURNITURE.lerp_to_gamma(DIRT, upkeep.dirt));
    if upkeep.is_broken() {
        let cross = Stroke::new(2.0, OUT_OF_USE);
        canvas.painter.line_segment([area.left_top(), area.right_bottom()], cross);
        canvas.painter.line_segment([area.left_bottom(), area.right_top()], cross);
    }
}

fn paint_room_names(canvas: &GridCanvas, campus: &CampusConfig) {
    for room in &campus.rooms {
        let name = match room.name.strip_suffix(" room") {
            Some(subject) if room.is_a_classroom() => subject,
            _ => &room.name,
        };
        let centre = canvas.camera.to_screen(room.at.into());
        canvas.painter.text(centre, Align2::CENTER_CENTER, name, FontId::proportional(12.0), TEXT);
    }
}

/// A triangle for a professor, a diamond for a janitor, and a disc for a student.
pub fn person_shape(role: &str, centre: Pos2, radius: f32, colour: Color32) -> Shape {
    let polygon = |corners: &[[f32; 2]]| {
        let points = corners.iter().map(|corner| centre + egui::Vec2::from(corner) * radius).collect();
        Shape::convex_polygon(points, colour, Stroke::new(1.0, TEXT))
    };
    match role {
        PROFESSOR => polygon(&[[0.0, -1.9], [1.7, 1.3], [-1.7, 1.3]]),
        JANITOR => polygon(&[[0.0, -1.8], [1.8, 0.0], [0.0, 1.8], [-1.8, 0.0]]),
        _ => {
            CircleShape { center: centre, radius, fill: colour, stroke: Stroke::new(0.5, BACKGROUND) }.into()
        }
    }
}
