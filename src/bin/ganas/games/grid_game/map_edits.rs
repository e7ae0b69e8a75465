//! What a game tells the map's tools, and the edits that are the same in every game.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ganas::{
    file::{Diagnostics, FileEdit, Source},
    prelude::*,
};

use super::Point;

/// A map as the tools see it. `selected` is the name of the bot that the editor shows.
pub trait EditableMap {
    fn file(&self) -> &Source;

    fn grid(&self) -> &Grid;

    /// Reads a version of the file, to see whether it is a valid map.
    fn check(&self, world: &World, file: &Source) -> Result<(), Diagnostics>;

    /// Everything that stands on the map, with the points of every route.
    fn items(&self) -> Vec<MapItem>;

    /// The game's own tools, each of which places something with a click.
    fn placing_tools(&self) -> Vec<PlacingTool>;

    /// Uses the placing tool with this title. Returns the name of a bot that it has added.
    fn place(&self, tool: &str, edit: &mut FileEdit, selected: Option<&str>, at: Point) -> Option<String>;

    /// Removes what else in the file names a bot that is being removed.
    fn remove_mentions(&self, edit: &mut FileEdit, bot: &str) -> Option<()>;

    /// The colour in which a bot's routes are drawn.
    fn colour_of(&self, _bot: &str) -> Option<Color32> {
        None
    }
}

#[derive(Clone, PartialEq)]
pub struct PlacingTool {
    pub title: String,
    pub hint: String,
}

impl PlacingTool {
    pub fn new(title: &str, hint: &str) -> Self {
        Self { title: title.to_owned(), hint: hint.to_owned() }
    }
}

/// A point as the file has it. A path is the fields and positions that lead to it, as in `bots.0.at`.
#[derive(Clone)]
pub struct WrittenPoint {
    pub path: String,
    pub at: Point,
}

/// Something that stands on the map.
#[derive(Clone)]
pub struct MapItem {
    pub at: Point,
    /// The points that move with it. A door or a block of desks has two corners.
    pub points: Vec<WrittenPoint>,
    /// The path of what goes when it is removed, unless the map needs it.
    pub record: Option<String>,
    pub role: ItemRole,
}

#[derive(Clone, PartialEq)]
pub enum ItemRole {
    Thing,
    Bot(String),
    /// It shows, and can be dragged, only while its bot is selected.
    RoutePoint {
        bot: String,
        route: String,
    },
}

impl MapItem {
    /// An item of a list of points.
    pub fn new(path: String, at: Point) -> Self {
        Self {
            at,
            record: Some(path.clone()),
            points: vec![WrittenPoint { path, at }],
            role: ItemRole::Thing,
        }
    }

    /// A point that every map has.
    pub fn required(path: &str, at: Point) -> Self {
        Self { record: None, ..Self::new(path.to_owned(), at) }
    }

    /// A record with a field `at`.
    pub fn bot(record: &str, name: &str, at: Point) -> Self {
        let role = ItemRole::Bot(name.to_owned());
        Self { record: Some(record.to_owned()), role, ..Self::new(format!("{record}.at"), at) }
    }

    pub fn list(path: &str, points: &[Point]) -> Vec<Self> {
        points.iter().enumerate().map(|(index, at)| Self::new(format!("{path}.{index}"), *at)).collect()
    }

    pub fn route(path: &str, bot: &str, points: &[Point]) -> Vec<Self> {
        let role = ItemRole::RoutePoint { bot: bot.to_owned(), route: path.to_owned() };
        Self::list(path, points).into_iter().map(|item| Self { role: role.clone(), ..item }).collect()
    }

    /// Whether the two are written as one, like the desks of a block.
    pub fn is_one_with(&self, other: &Self) -> bool {
        self.points.iter().map(|point| &point.path).eq(other.points.iter().map(|point| &point.path))
    }

    /// Moves it from where it was to a cell. Its corners keep their places in their own cells.
    pub fn move_to(&self, edit: &mut FileEdit, cell_centre: Point) -> Option<()> {
        let cells = Vec2::from(cell_centre).floor() - Vec2::from(self.at).floor();
        for point in &self.points {
            let moved =
                if self.points.len() == 1 { cell_centre.into() } else { Vec2::from(point.at) + cells };
            edit.set(&fields(&point.path), &point_text(moved.into()))?;
        }
        Some(())
    }

    pub fn remove(&self, edit: &mut FileEdit, map: &dyn EditableMap) -> Option<()> {
        if let ItemRole::Bot(name) = &self.role {
            map.remove_mentions(edit, name)?;
        }
        edit.remove(&fields(self.record.as_ref()?))
    }
}

pub fn fields(path: &str) -> Vec<&str> {
    path.split('.').collect()
}

/// A sum of two numbers has digits that nobody wrote, so it is rounded to the millimetre.
pub fn point_text(point: Point) -> String {
    let [x, y] = point.map(|metres| (metres * 1000.0).round() / 1000.0);
    format!("({x}, {y})")
}

/// Paints walls or floor along a line, so that a quick stroke leaves no gaps. Cells that hold an item are skipped.
pub fn paint(edit: &mut FileEdit, map: &dyn EditableMap, from: Vec2, to: Vec2, is_wall: bool) -> Option<()> {
    let mut rows: Vec<String> = edit.get(&["walls"])?.read().ok()?;
    let occupied: Vec<IVec2> =
        map.items().iter().map(|item| Vec2::from(item.at).floor().as_ivec2()).collect();
    let symbol = if is_wall { "#" } else { "." };

    let steps = (2.0 * from.distance(to)).ceil().max(1.0);
    for step in 0..=steps as u32 {
        let cell = from.lerp(to, step as f32 / steps).floor().as_ivec2();
        let is_inside =
            cell.min_element() >= 0 && cell.x < map.grid().width() && cell.y < map.grid().height();
        if !is_inside || occupied.contains(&cell) {
            continue;
        }
        let x = cell.x as usize;
        let row = &mut rows[cell.y as usize];
        if row[x..=x] != *symbol {
            row.replace_range(x..=x, symbol);
            edit.set(&["walls", &cell.y.to_string()], &format!("{row:?}"))?;
        }
    }
    Some(())
}
