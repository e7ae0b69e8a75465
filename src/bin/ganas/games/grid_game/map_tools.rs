//! Editing a map with the mouse, while the game waits at its start.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Painter, Pos2, Rect, RichText, Shape, Stroke, StrokeKind, Ui,
};
use ganas::{
    file::{Diagnostics, FileEdit, Source},
    prelude::*,
};

use super::map_edits::{self, EditableMap, ItemRole, MapItem, PlacingTool};
use crate::playground::{
    MapCamera, MapMouse, Playground, Screen, ViewSchedule,
    canvas::{BACKGROUND, FAINT, TEXT},
    select_bot, selected_name,
};

/// A click this many metres from an item is a click on it.
const REACH: f32 = 0.9;

/// Gives the map that is running, or `None` if it is of a kind that has no file of walls to edit.
pub type RunningMap = fn(&World) -> Option<Box<dyn EditableMap>>;

#[derive(Resource)]
pub struct MapTools {
    running_map: RunningMap,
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

/// Makes a run follow the edits to its map's file. It goes in [`ViewSchedule::First`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FollowEdits;

/// Draws the tools, and uses them. It goes after a game's own drawing, in [`ViewSchedule::Draw`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ToolSystems;

pub fn add(app: &mut App, running_map: RunningMap) {
    let draw = (read_palette.pipe(show), pointer_on_map.pipe(use_tool));
    app.insert_resource(MapTools { running_map, tool: None, refusal: None, wanted_bot: None })
        .add_systems(ViewSchedule::First, select_wanted_bot.after(FollowEdits))
        .add_systems(ViewSchedule::Draw, draw.chain().in_set(ToolSystems).run_if(is_editing));
}

/// Calls `apply` with a map's file if it is no longer the `running` one, and shows the errors that it gives.
///
/// `refused` is the last version of the file that had errors, which is not tried again.
pub fn follow_file(
    world: &mut World,
    running: &Source,
    refused: &mut Option<Source>,
    apply: impl FnOnce(&mut World, &Source) -> Result<(), Diagnostics>,
) {
    let Some(file) = Editor::file(world, running.path()) else { return };
    if file == *refused.as_ref().unwrap_or(running) {
        return;
    }
    let faults = apply(world, &file).err();
    *refused = faults.is_some().then_some(file);
    world.resource_mut::<Playground>().map_faults = faults;
}

fn running_map(world: &World) -> Option<Box<dyn EditableMap>> {
    (world.resource::<MapTools>().running_map)(world)
}

#[derive(Clone, PartialEq)]
enum Tool {
    Move,
    Wall,
    Floor,
    Place(PlacingTool),
    Remove,
}

impl Tool {
    fn title(&self) -> &str {
        match self {
            Self::Move => "Move",
            Self::Wall => "Wall",
            Self::Floor => "Floor",
            Self::Place(tool) => &tool.title,
            Self::Remove => "Remove",
        }
    }

    fn hint(&self) -> &str {
        match self {
            Self::Move => {
                "Point at a thing to outline what moves with it, and drag. A click on a bot shows its route."
            }
            Self::Wall => "Drag to paint walls.",
            Self::Floor => "Drag to rub walls out.",
            Self::Place(tool) => &tool.hint,
            Self::Remove => {
                "Click a thing, or a point of the selected bot's route. All that is outlined goes."
            }
        }
    }

    /// Why a click with this tool changed nothing, unless that is plain to see.
    fn why_not(&self, item: Option<&MapItem>) -> Option<String> {
        let reason = match (self, item) {
            (Self::Move | Self::Remove, None) => "The map's file places nothing here.",
            (Self::Remove, Some(_)) => "Every map needs this one. It can be moved.",
            (Self::Wall, Some(_)) => "Something stands here. Move it first.",
            (Self::Place(tool), _) => return Some(format!("Not done. {}", tool.hint)),
            _ => return None,
        };
        Some(reason.to_owned())
    }
}

/// The press of the left button that is going on.
#[derive(Default)]
struct Press {
    /// Where the pointer was a frame ago. It is `None` in the press's first frame.
    last_point: Option<Vec2>,
    /// The item that the press began on, as it was then.
    item: Option<MapItem>,
}

/// The bar's button that starts and ends editing. Either way the run starts over.
pub fn edit_button(ui: &mut Ui, world: &mut World) {
    let was_editing = world.resource::<MapTools>().is_editing();
    let button = Button::new(if was_editing { "Done: run it" } else { "Edit map" }).selected(was_editing);
    let button = ui
        .add_enabled(was_editing || running_map(world).is_some(), button)
        .on_hover_text("Walls, and all that stands on the map. The run starts over.")
        .on_disabled_hover_text("This map is generated, so it has no walls of its own to edit.");
    if !button.clicked() {
        return;
    }

    let mut tools = world.resource_mut::<MapTools>();
    tools.tool = (!was_editing).then_some(Tool::Move);
    tools.refusal = None;
    world.resource_mut::<Time<Virtual>>().unpause();
    let mut playground = world.resource_mut::<Playground>();
    playground.is_held = !was_editing;
    playground.restart();
}

/// What is drawn while a map is edited.
struct Palette {
    tools: Vec<Tool>,
    colour: Color32,
    items: Vec<MapItem>,
}

fn read_palette(world: &World) -> Option<Palette> {
    let map = running_map(world)?;
    let selected = selected_name(world).unwrap_or_default();
    let placing = map.placing_tools().into_iter().map(Tool::Place);
    Some(Palette {
        items: shown_items(&*map, Some(&selected)),
        tools: [Tool::Move, Tool::Wall, Tool::Floor]
            .into_iter()
            .chain(placing)
            .chain([Tool::Remove])
            .collect(),
        colour: map.colour_of(&selected).unwrap_or(TEXT),
    })
}

/// Shows the tools in place of the caption, and the selected bot's routes over the map.
fn show(In(palette): In<Option<Palette>>, mut screen: Screen, mut tools: ResMut<MapTools>) {
    let Some((palette, mut tool)) = palette.zip(tools.tool.clone()) else { return };
    let Some(mut ui) = screen.caption_panel() else { return };
    ui.horizontal(|ui| {
        for choice in &palette.tools {
            if ui.selectable_value(&mut tool, choice.clone(), choice.title()).changed() {
                tools.tool = Some(choice.clone());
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
    let runs = palette.items.chunk_by(|a, b| a.role == b.role);
    for route in runs.filter(|run| matches!(run[0].role, ItemRole::RoutePoint { .. })) {
        paint_route(&painter, camera, route, palette.colour);
    }
    let Some(pointer) = ui.ctx().pointer_hover_pos().map(|pointer| camera.to_map(pointer)) else { return };
    let cell = pointer.floor();
    let outline = Rect::from_two_pos(camera.to_screen(cell), camera.to_screen(cell + 1.0));
    painter.rect_stroke(outline, 0, Stroke::new(1.0, TEXT), StrokeKind::Inside);
    if matches!(tool, Tool::Move | Tool::Remove)
        && let Some(pointed_at) = item_at(&palette.items, pointer)
    {
        for item in palette.items.iter().filter(|item| item.is_one_with(pointed_at)) {
            painter.circle_stroke(camera.to_screen(item.at.into()), 8.0, Stroke::new(1.5, Color32::YELLOW));
        }
    }
}

fn paint_route(painter: &Painter, camera: &MapCamera, route: &[MapItem], colour: Color32) {
    let points: Vec<Pos2> = route.iter().map(|item| camera.to_screen(item.at.into())).collect();
    painter.extend(Shape::dashed_line(&points, Stroke::new(1.0, colour), 4.0, 4.0));
    for (index, point) in points.into_iter().enumerate() {
        painter.circle(point, 8.0, BACKGROUND, Stroke::new(1.5, colour));
        painter.text(point, Align2::CENTER_CENTER, index + 1, FontId::proportional(11.0), TEXT);
    }
}

fn pointer_on_map(mut mouse: MapMouse) -> Option<Vec2> {
    mouse.point()
}

fn use_tool(In(point): In<Option<Vec2>>, world: &mut World, mut press: Local<Press>) {
    let buttons = world.resource::<ButtonInput<MouseButton>>();
    let is_new = buttons.just_pressed(MouseButton::Left);
    let is_down = buttons.pressed(MouseButton::Left);

    if let Some(tool) = world.resource::<MapTools>().tool.clone()
        && let Some(point) = point
        && (is_new || press.last_point.is_some())
        && let Some(map) = running_map(world)
    {
        let selected = selected_name(world);
        if is_new {
            let items = shown_items(&*map, selected.as_deref());
            *press = Press { last_point: None, item: item_at(&items, point).cloned() };
        }
        if let Ok(mut edit) = FileEdit::new(map.file()) {
            let wanted_bot = apply(&tool, &mut edit, &*map, selected.as_deref(), &press, point);
            if edit.before() != edit.after() || wanted_bot.is_some() {
                submit(world, &*map, edit, wanted_bot);
            } else if is_new {
                world.resource_mut::<MapTools>().refusal = tool.why_not(press.item.as_ref());
            }
        }
        press.last_point = Some(point);
    }
    if !is_down {
        *press = Press::default();
    }
}

fn select_wanted_bot(world: &mut World) {
    if let Some(name) = world.resource_mut::<MapTools>().wanted_bot.take() {
        select_bot(world, &name);
    }
}

/// All items but the routes of the bots that are not selected.
fn shown_items(map: &dyn EditableMap, selected: Option<&str>) -> Vec<MapItem> {
    let is_shown = |item: &MapItem| match &item.role {
        ItemRole::RoutePoint { bot, .. } => Some(bot.as_str()) == selected,
        ItemRole::Thing | ItemRole::Bot(_) => true,
    };
    map.items().into_iter().filter(is_shown).collect()
}

fn item_at(items: &[MapItem], point: Vec2) -> Option<&MapItem> {
    let distance = |item: &MapItem| point.distance(item.at.into());
    let in_reach = items.iter().filter(|item| distance(item) <= REACH);
    in_reach.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Adds one frame of a tool's work to `edit`. Returns the name of a bot to select, if there is one.
fn apply(
    tool: &Tool,
    edit: &mut FileEdit,
    map: &dyn EditableMap,
    selected: Option<&str>,
    press: &Press,
    point: Vec2,
) -> Option<String> {
    let cell_centre = (point.floor() + 0.5).to_array();
    let is_first_frame = press.last_point.is_none();
    let last_point = press.last_point.unwrap_or(point);
    match tool {
        Tool::Wall | Tool::Floor => map_edits::paint(edit, map, last_point, point, *tool == Tool::Wall)?,
        Tool::Move => {
            let item = press.item.as_ref()?;
            if let ItemRole::Bot(name) = &item.role
                && is_first_frame
            {
                return Some(name.clone());
            }
            if last_point.floor() != point.floor() && map.grid().is_floor(Grid::cell_at(cell_centre)) {
                item.move_to(edit, cell_centre)?;
            }
        }
        // The other tools act once for each click.
        _ if !is_first_frame => {}
        Tool::Place(tool) => return map.place(&tool.title, edit, selected, cell_centre),
        Tool::Remove => press.item.as_ref().filter(|item| item.record.is_some())?.remove(edit, map)?,
    }
    None
}

/// Makes an edit if it leaves a valid map, and otherwise says why not.
fn submit(world: &mut World, map: &dyn EditableMap, edit: FileEdit, wanted_bot: Option<String>) {
    if let Err(faults) = map.check(world, edit.after()) {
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
        Some(format!("Not done: {message}."))
    }
}
