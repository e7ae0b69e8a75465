//! Editing the map with the mouse, while the game waits at its start.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Painter, Pos2, Rect, RichText, Shape, Stroke, StrokeKind, Ui,
};
use ganas::{
    file::{Diagnostics, FileEdit},
    prelude::*,
};

use super::{
    map_edits::{self, MapItem},
    map_file,
};
use crate::{
    games::arena::{ArenaBot, ArenaMap, ArenaRun, BotSpec},
    playground::{
        MapCamera, MapMouse, Playground, Screen,
        canvas::{BACKGROUND, FAINT, TEXT, rgb},
        select_bot,
    },
};

/// A click this many metres from an item is a click on it.
const REACH: f32 = 0.9;

#[derive(Resource, Default)]
pub struct MapTools {
    /// The tool in use, while the map is being edited.
    tool: Option<Tool>,
    /// Why the tool's last use changed nothing.
    refusal: Option<String>,
    /// The name of a bot to select, once the edit that adds it has reached the run.
    wanted_bot: Option<String>,
}

impl MapTools {
    pub fn is_editing(&self) -> bool {
        self.tool.is_some()
    }
}

pub fn is_editing(tools: Res<MapTools>) -> bool {
    tools.is_editing()
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Move,
    Wall,
    Floor,
    Bot,
    Medkit,
    Patrol,
    Remove,
}

impl Tool {
    const ALL: [Self; 7] =
        [Self::Move, Self::Wall, Self::Floor, Self::Bot, Self::Medkit, Self::Patrol, Self::Remove];

    fn title(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Wall => "Wall",
            Self::Floor => "Floor",
            Self::Bot => "Bot",
            Self::Medkit => "Medkit",
            Self::Patrol => "Patrol point",
            Self::Remove => "Remove",
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Self::Move => {
                "Drag a bot, a medkit, the player or a patrol point. A bot's brain and modifiers are under Build."
            }
            Self::Wall => "Drag to paint walls.",
            Self::Floor => "Drag to rub walls out.",
            Self::Bot => "Click to place a bot with the selected one's brain.",
            Self::Medkit => "Click to place a medkit.",
            Self::Patrol => "Click to add a point to the selected bot's round.",
            Self::Remove => "Click a bot, a medkit or a patrol point.",
        }
    }
}

/// The press of the left button that is going on.
#[derive(Default)]
pub struct Press {
    /// Where the pointer was a frame ago. It is `None` in the press's first frame.
    last_point: Option<Vec2>,
    /// The item that the press began on.
    item: Option<MapItem>,
}

/// The bar's button that starts and ends editing. Either way the run starts over.
pub fn edit_button(ui: &mut Ui, world: &mut World) {
    let was_editing = world.resource::<MapTools>().is_editing();
    let is_editable = world.resource::<ArenaRun>().map.is_editable();
    let button = Button::new(if was_editing { "Done: run it" } else { "Edit map" }).selected(was_editing);
    let hint = "Walls, bots, medkits and patrols. The run starts over.";
    if !ui.add_enabled(is_editable, button).on_hover_text(hint).clicked() {
        return;
    }

    world.insert_resource(MapTools { tool: (!was_editing).then_some(Tool::Move), ..default() });
    world.resource_mut::<Time<Virtual>>().unpause();
    let mut playground = world.resource_mut::<Playground>();
    playground.is_held = !was_editing;
    playground.restart();
}

/// Shows the tools in place of the caption, and the selected bot's patrol over the map.
pub fn show(mut screen: Screen, mut tools: ResMut<MapTools>, run: Res<ArenaRun>, bots: Query<&ArenaBot>) {
    let Some(mut tool) = tools.tool else { return };
    let Some(mut ui) = screen.caption_panel() else { return };
    ui.horizontal(|ui| {
        for choice in Tool::ALL {
            if ui.selectable_value(&mut tool, choice, choice.title()).changed() {
                tools.tool = Some(tool);
                tools.refusal = None;
            }
        }
    });
    ui.label(match &tools.refusal {
        Some(refusal) => RichText::new(refusal).color(Color32::LIGHT_RED),
        None => RichText::new(tool.hint()).color(FAINT),
    });

    let Some(painter) = screen.map_painter() else { return };
    let camera = &screen.camera;
    if let Some(bot) = screen.editor.selected().and_then(|bot| bots.get(bot).ok()) {
        paint_patrol(&painter, camera, &run.map.bots[bot.spec]);
    }
    if let Some(pointer) = ui.ctx().pointer_hover_pos() {
        let cell = camera.to_map(pointer).floor();
        let outline = Rect::from_two_pos(camera.to_screen(cell), camera.to_screen(cell + 1.0));
        painter.rect_stroke(outline, 0, Stroke::new(1.0, TEXT), StrokeKind::Inside);
    }
}

fn paint_patrol(painter: &Painter, camera: &MapCamera, spec: &BotSpec) {
    let colour = rgb(spec.colour);
    let points: Vec<Pos2> = spec.patrol.iter().map(|at| camera.to_screen((*at).into())).collect();
    let round: Vec<Pos2> = points.iter().chain(points.first()).copied().collect();
    painter.extend(Shape::dashed_line(&round, Stroke::new(1.0, colour), 4.0, 4.0));
    for (index, point) in points.into_iter().enumerate() {
        painter.circle(point, 8.0, BACKGROUND, Stroke::new(1.5, colour));
        painter.text(point, Align2::CENTER_CENTER, index + 1, FontId::proportional(11.0), TEXT);
    }
}

pub fn pointer_on_map(mut mouse: MapMouse) -> Option<Vec2> {
    mouse.point()
}

pub fn use_tool(In(point): In<Option<Vec2>>, world: &mut World, mut press: Local<Press>) {
    let buttons = world.resource::<ButtonInput<MouseButton>>();
    let is_new = buttons.just_pressed(MouseButton::Left);
    let is_down = buttons.pressed(MouseButton::Left);

    if let Some(tool) = world.resource::<MapTools>().tool
        && let Some(point) = point
        && (is_new || press.last_point.is_some())
    {
        let map = world.resource::<ArenaRun>().map.clone();
        let selected = selected_index(world);
        if is_new {
            *press = Press { last_point: None, item: item_at(&map, selected, point) };
        }
        if let Some(mut edit) = map_file::begin_edit(&map) {
            let wanted_bot = apply(tool, &mut edit, &map, selected, &press, point);
            submit(world, &map, edit, wanted_bot);
        }
        press.last_point = Some(point);
    }
    if !is_down {
        *press = Press::default();
    }
}

pub fn select_wanted_bot(world: &mut World) {
    if let Some(name) = world.resource_mut::<MapTools>().wanted_bot.take() {
        select_bot(world, &name);
    }
}

/// The index among the map's bots of the one that the editor shows.
fn selected_index(world: &World) -> Option<usize> {
    let bot = world.resource::<Editor>().selected()?;
    Some(world.get::<ArenaBot>(bot)?.spec)
}

fn item_at(map: &ArenaMap, selected: Option<usize>, point: Vec2) -> Option<MapItem> {
    let items = map_edits::items(map, selected).into_iter();
    let distances = items.map(|(item, at)| (item, point.distance(at.into())));
    let (nearest, distance) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (distance <= REACH).then_some(nearest)
}

/// Adds one frame of a tool's work to `edit`. Returns the name of a bot to select, if there is one.
fn apply(
    tool: Tool,
    edit: &mut FileEdit,
    map: &ArenaMap,
    selected: Option<usize>,
    press: &Press,
    point: Vec2,
) -> Option<String> {
    let cell_centre = (point.floor() + 0.5).to_array();
    let is_first_frame = press.last_point.is_none();
    let last_point = press.last_point.unwrap_or(point);
    match tool {
        Tool::Wall | Tool::Floor => map_edits::paint(edit, map, last_point, point, tool == Tool::Wall)?,
        Tool::Move => match press.item? {
            MapItem::Bot(bot) if is_first_frame => return Some(map.bots[bot].name.clone()),
            item => {
                if last_point.floor() != point.floor() && map.grid.is_floor(Grid::cell_at(cell_centre)) {
                    item.move_to(edit, cell_centre)?;
                }
            }
        },
        // The other tools act once for each click.
        _ if !is_first_frame => {}
        Tool::Bot => return map_edits::add_bot(edit, map, selected.unwrap_or(0), cell_centre),
        Tool::Medkit => map_edits::add_medkit(edit, cell_centre)?,
        Tool::Patrol => map_edits::add_patrol_point(edit, selected?, cell_centre)?,
        Tool::Remove => press.item.filter(|item| *item != MapItem::Player)?.remove(edit, map)?,
    }
    None
}

/// Makes an edit if it leaves a valid map, and otherwise says why not.
fn submit(world: &mut World, map: &ArenaMap, edit: FileEdit, wanted_bot: Option<String>) {
    if edit.before() == edit.after() && wanted_bot.is_none() {
        return;
    }
    if let Err(faults) = map_file::read(world, &map.name, edit.after()) {
        world.resource_mut::<MapTools>().refusal = refusal_for(&faults);
        return;
    }

    Editor::edit_file(world, edit);
    let mut tools = world.resource_mut::<MapTools>();
    tools.refusal = None;
    if wanted_bot.is_some() {
        tools.wanted_bot = wanted_bot;
    }
}

fn refusal_for(faults: &Diagnostics) -> Option<String> {
    let message = faults.iter().next()?.message();
    if message.contains("empty") {
        Some("A map needs at least one bot.".to_owned())
    } else {
        Some(format!("Not there: {message}."))
    }
}
