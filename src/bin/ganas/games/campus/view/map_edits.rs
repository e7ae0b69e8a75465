//! What the map's tools do to the campus's section.

use bevy::math::Vec2;
use ganas::{
    file::FileEdit,
    nav::{Cell, Grid},
};

use crate::games::{
    campus::config::{CampusConfig, Furniture, OBJECT_KINDS, Room, cells_between},
    grid_game::{
        Point,
        map_edits::{ItemRole, MapItem, PlacingTool, WrittenPoint, point_text},
    },
    ordering::least_by,
    roster::view::SectionEditing,
};

const DOOR: &str = "Door";
/// A wider gap than this, in cells, is taken for open floor.
const WIDEST_DOOR: i32 = 6;

/// Several places on the map that move, and are removed, as one.
fn group(record: &str, points: &[WrittenPoint], places: impl Iterator<Item = Point>) -> Vec<MapItem> {
    let item =
        |at| MapItem { at, points: points.to_vec(), record: Some(record.to_owned()), role: ItemRole::Thing };
    places.map(item).collect()
}

fn door_items(record: &str, corners: [Cell; 2]) -> Vec<MapItem> {
    let corner = |end: usize| WrittenPoint {
        path: format!("{record}.{end}"),
        at: corners[end].map(|cell| cell as f32),
    };
    group(record, &[corner(0), corner(1)], cells_between(corners).map(Grid::centre))
}

fn furniture_items(record: &str, furniture: &Furniture) -> Vec<MapItem> {
    let corner = |field: &str, at| WrittenPoint { path: format!("{record}.{field}"), at };
    let mut corners = vec![corner("from", furniture.from)];
    corners.extend(furniture.to.map(|to| corner("to", to)));
    group(record, &corners, furniture.positions())
}

/// The two ends of the narrowest gap between walls that a cell is in.
fn gap_at(grid: &Grid, cell: Cell) -> Option<[Cell; 2]> {
    let end = |step: Cell| {
        let further = (0..=WIDEST_DOOR).map(|count| [cell[0] + step[0] * count, cell[1] + step[1] * count]);
        further.take_while(|next| grid.is_floor(*next)).last().unwrap_or(cell)
    };
    let width = |[first, last]: &[Cell; 2]| last[0] - first[0] + last[1] - first[1] + 1;
    let gaps = [[end([-1, 0]), end([1, 0])], [end([0, -1]), end([0, 1])]];
    gaps.into_iter().filter(|gap| width(gap) <= WIDEST_DOOR).min_by_key(width)
}

impl CampusConfig {
    /// The position of the room whose name or furniture is nearest to a point.
    fn room_at(&self, point: Point) -> Option<usize> {
        let distance = |room: &Room| {
            let places = room.objects.iter().flat_map(Furniture::positions).chain([room.at]);
            places.map(|at| Vec2::from(at).distance(point.into())).fold(f32::MAX, f32::min)
        };
        least_by(self.rooms.iter().enumerate(), |(_, room)| distance(room)).map(|(index, _)| index)
    }
}

impl SectionEditing for CampusConfig {
    fn items(&self) -> Vec<MapItem> {
        let mut items = vec![MapItem::required("campus.gate", self.gate)];
        for (number, room) in self.rooms.iter().enumerate() {
            for (index, corners) in room.doors.iter().enumerate() {
                items.extend(door_items(&format!("campus.rooms.{number}.doors.{index}"), *corners));
            }
            for (index, furniture) in room.objects.iter().enumerate() {
                items.extend(furniture_items(&format!("campus.rooms.{number}.objects.{index}"), furniture));
            }
        }
        items
    }

    fn placing_tools(&self) -> Vec<PlacingTool> {
        let door = PlacingTool::new(DOOR, "Click in a gap in a wall, to put a door across it.");
        let object = |kind| PlacingTool::new(kind, &format!("Click to add a {kind} to the nearest room."));
        [door].into_iter().chain(OBJECT_KINDS.map(object)).collect()
    }

    fn place(
        &self,
        tool: &str,
        edit: &mut FileEdit,
        grid: &Grid,
        _: Option<&str>,
        at: Point,
    ) -> Option<String> {
        let room = self.room_at(at)?.to_string();
        if tool == DOOR {
            let [first, last] = gap_at(grid, Grid::cell_at(at))?.map(|[x, y]| format!("({x}, {y})"));
            edit.push(&["campus", "rooms", &room, "doors"], &format!("({first}, {last})"))?;
        } else {
            let mut all = self.rooms.iter().flat_map(|room| &room.objects);
            let capacity = all.find(|furniture| furniture.kind == tool).map_or(1, |model| model.capacity);
            let record = format!("(kind: {tool:?}, capacity: {capacity}, from: {})", point_text(at));
            edit.push(&["campus", "rooms", &room, "objects"], &record)?;
        }
        None
    }
}
