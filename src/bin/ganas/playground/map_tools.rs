//! Editing the map with the mouse, while the game waits at its start.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{
        self, Align2, Color32, FontId, Order, Pos2, RichText, Shape, Stroke, StrokeKind, UiBuilder, pos2,
    },
};
use ganas::{file::FileEdit, prelude::*};

use super::{
    Playground,
    camera::Camera,
    canvas, free_ui, level,
    map_edits::{self, Thing, things},
};
use crate::games::arena::{ArenaBot, ArenaMap, ArenaRun};

/// A click this many metres from a thing is a click on it.
const REACH: f32 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Wall,
    Floor,
    Bot,
    Medkit,
    Patrol,
    Remove,
}

const TOOLS: [(Tool, &str, &str); 7] = [
    (
        Tool::Move,
        "Move",
        "Drag a bot, a medkit, the player or a patrol point. A bot's brain and modifiers are under Build.",
    ),
    (Tool::Wall, "Wall", "Drag to paint walls."),
    (Tool::Floor, "Floor", "Drag to rub walls out."),
    (Tool::Bot, "Bot", "Click to place a bot with the selected one's brain."),
    (Tool::Medkit, "Medkit", "Click to place a medkit."),
    (Tool::Patrol, "Patrol point", "Click to add a point to the selected bot's round."),
    (Tool::Remove, "Remove", "Click a bot, a medkit or a patrol point."),
];

/// The press that is going on.
#[derive(Default)]
pub struct Gesture {
    last: Option<Vec2>,
    held: Option<Thing>,
}

fn selected_role(world: &World) -> Option<usize> {
    Some(world.get::<ArenaBot>(world.resource::<Editor>().selected()?)?.cast)
}

/// The tools, in place of the captions, and the patrol points over the map.
pub fn show(
    mut contexts: EguiContexts,
    (editor, camera, stage): (Res<Editor>, Res<Camera>, Res<ArenaRun>),
    mut playground: ResMut<Playground>,
    actors: Query<&ArenaBot>,
) {
    let Some((mut ui, mut tool)) = free_ui(&mut contexts, &editor, "map tools").zip(playground.tool) else {
        return;
    };
    let strip = ui.max_rect().with_min_y(camera.area().bottom());
    ui.painter().rect_filled(strip, 0, canvas::OUTSIDE);
    let mut bar = ui.new_child(UiBuilder::new().max_rect(strip.shrink2(egui::vec2(10.0, 3.0))));
    bar.horizontal(|ui| {
        TOOLS.iter().for_each(|(choice, title, _)| _ = ui.selectable_value(&mut tool, *choice, *title))
    });
    let hint = TOOLS.iter().find(|known| known.0 == tool).map_or("", |known| known.2);
    bar.label(playground.refusal.as_ref().map_or(RichText::new(hint).color(canvas::FAINT), |words| {
        RichText::new(words).color(Color32::LIGHT_RED)
    }));
    if playground.tool.replace(tool) != Some(tool) {
        playground.refusal = None;
    }

    let painter = ui.painter_at(camera.area());
    if let Some(role) =
        editor.selected().and_then(|bot| actors.get(bot).ok()).map(|actor| &stage.map.bots[actor.cast])
    {
        let colour = Color32::from_rgb(role.colour[0], role.colour[1], role.colour[2]);
        let points: Vec<Pos2> =
            role.patrol.iter().chain(role.patrol.first()).map(|at| camera.to_screen((*at).into())).collect();
        painter.extend(Shape::dashed_line(&points, Stroke::new(1.0, colour), 4.0, 4.0));
        for (point, number) in points.iter().zip(1..=role.patrol.len()) {
            painter.circle(*point, 8.0, canvas::OUTSIDE, Stroke::new(1.5, colour));
            painter.text(*point, Align2::CENTER_CENTER, number, FontId::proportional(11.0), canvas::TEXT);
        }
    }
    if let Some(cell) = ui.ctx().pointer_hover_pos().map(|pointer| camera.to_map(pointer).floor()) {
        let outline = egui::Rect::from_two_pos(camera.to_screen(cell), camera.to_screen(cell + 1.0));
        painter.rect_stroke(outline, 0, Stroke::new(1.0, canvas::TEXT), StrokeKind::Inside);
    }
}

/// Where on the map the pointer is, unless it is over something else.
pub fn pointer(mut contexts: EguiContexts, window: Single<&Window>, camera: Res<Camera>) -> Option<Vec2> {
    let (pixel, context) = window.physical_cursor_position().zip(contexts.ctx_mut().ok())?;
    let pointer = pos2(pixel.x, pixel.y) / context.pixels_per_point();
    let is_under_a_menu = context.layer_id_at(pointer).is_some_and(|layer| layer.order != Order::Background);
    (camera.area().contains(pointer) && !is_under_a_menu && context.current_pass_index() == 0)
        .then(|| camera.to_map(pointer))
}

pub fn use_tool(In(point): In<Option<Vec2>>, world: &mut World, mut gesture: Local<Gesture>) {
    let buttons = world.resource::<ButtonInput<MouseButton>>();
    let is_new = buttons.just_pressed(MouseButton::Left);
    let is_down = buttons.pressed(MouseButton::Left);

    let at_work = world.resource::<Playground>().tool.zip(point).filter(|_| is_new || gesture.last.is_some());
    if let Some((tool, point)) = at_work
        && let (map, selected) = (world.resource::<ArenaRun>().map.clone(), selected_role(world))
        && let Some(mut edit) = level::begin_edit(&map)
    {
        if is_new {
            let distance = |(_, at): &(Thing, [f32; 2])| point.distance((*at).into());
            let near = things(&map, selected).filter(|thing| distance(thing) <= REACH);
            *gesture = Gesture {
                last: None,
                held: near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(thing, _)| thing),
            };
        }
        let chosen = apply(tool, &mut edit, &map, selected, &gesture, point);
        gesture.last = Some(point);
        submit(world, &map, edit, chosen);
    }
    if !is_down {
        *gesture = Gesture::default();
    }
}

/// Gives the name of a bot to select.
fn apply(
    tool: Tool,
    edit: &mut FileEdit,
    map: &ArenaMap,
    selected: Option<usize>,
    gesture: &Gesture,
    point: Vec2,
) -> Option<String> {
    let at = (point.floor() + 0.5).to_array();
    match (tool, gesture.last, gesture.held) {
        (Tool::Wall | Tool::Floor, last, _) => {
            map_edits::paint(edit, map, [last.unwrap_or(point), point], tool == Tool::Wall)?
        }
        (Tool::Move, None, Some(Thing::Bot(bot))) => return Some(map.bots[bot].name.clone()),
        (Tool::Move, Some(last), Some(thing))
            if last.floor() != point.floor() && map.grid.is_floor(Grid::cell_at(at)) =>
        {
            thing.move_to(edit, at)?
        }
        (Tool::Bot, None, _) => return map_edits::add_bot(edit, map, selected.unwrap_or(0), at),
        (Tool::Medkit, None, _) => map_edits::add_medkit(edit, at)?,
        (Tool::Patrol, None, _) => map_edits::add_patrol_point(edit, selected?, at)?,
        (Tool::Remove, None, Some(thing)) if thing != Thing::Player => thing.remove(edit, map)?,
        _ => {}
    }
    None
}

/// Only an edit that leaves a good map is made.
fn submit(world: &mut World, map: &ArenaMap, edit: FileEdit, chosen: Option<String>) {
    if edit.before() == edit.after() && chosen.is_none() {
        return;
    }
    let refusal = level::read(world, &map.name, edit.after()).err().and_then(|faults| {
        let fault = faults.iter().next()?;
        Some(if fault.message().contains("empty") {
            "A map needs at least one bot.".to_owned()
        } else {
            format!("Not there: {}.", fault.message())
        })
    });
    if refusal.is_none() {
        Editor::edit_file(world, edit);
    }
    let mut playground = world.resource_mut::<Playground>();
    playground.wanted_bot = chosen.filter(|_| refusal.is_none()).or(playground.wanted_bot.take());
    playground.refusal = refusal;
}
