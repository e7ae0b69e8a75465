//! Generates a lab from a seed: a grid of rooms, joined as a maze with some loops.

use fastrand::Rng;
use ganas::{
    file::{Diagnostic, Value},
    nav::{Cell, Grid},
};
use serde::Deserialize;

use super::config::{LabConfig, StaffMember, StaffRole};
use crate::games::{
    grid_game::{MAX_BOTS, Point},
    portable::PortableRng,
};

/// The side of a room in cells, including one wall.
const ROOM_SIDE: i32 = 20;
const DOOR_WIDTH: i32 = 3;
/// The chance that a wall gets a door which the maze does not need.
const EXTRA_DOOR_CHANCE: f32 = 0.3;
const PILLARS_PER_ROOM: usize = 3;

/// A room's column and row, or the number of each.
type RoomIndex = [i32; 2];

/// The `generate` section of a map.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabGenerator {
    seed: u64,
    size: [u32; 2],
    soldiers: usize,
    scientists: usize,
}

impl LabGenerator {
    /// Checks the sizes. An error points at `section`.
    pub fn validate(&self, section: &Value) -> Result<(), Diagnostic> {
        let sides = 2 * ROOM_SIDE as u32..=Grid::MAX_SIDE;
        if !self.size.iter().all(|side| sides.contains(side)) {
            let message =
                format!("a generated lab has from {} to {} cells on a side", sides.start(), sides.end());
            return Err(section.error(message).with_help("try `size: (400, 300)`"));
        }
        if self.soldiers.saturating_add(self.scientists) > MAX_BOTS {
            return Err(section
                .error(format!("a lab has at most {MAX_BOTS} people"))
                .with_help("give fewer"));
        }
        Ok(())
    }

    /// Adds the people and the objects to `lab`, and returns the walls.
    pub fn generate(&self, lab: &mut LabConfig) -> Grid {
        let mut rng = Rng::with_seed(self.seed);
        let rooms = self.size.map(|side| side as i32 / ROOM_SIDE);
        let grid = self.build_walls(rooms, &mut rng);

        lab.player = point_in([0, 0], 0);
        lab.goal = point_in(rooms.map(|count| count - 1), 0);
        let crate_kinds: Vec<String> = lab.crate_kinds.keys().cloned().collect();
        for number in 0..self.soldiers + self.scientists {
            let home = random_room(rooms, &mut rng);
            let role = if number < self.soldiers { StaffRole::Soldier } else { StaffRole::Scientist };
            if role == StaffRole::Scientist {
                lab.benches.extend([point_in(home, -5), point_in(home, 5)]);
            }
            let next_room = [(home[0] + 1) % rooms[0], home[1]];
            lab.safe_places.push(point_in(next_room, -7));
            if let Some(kind) = rng.pick(&crate_kinds) {
                lab.crates.push((kind.clone(), point_in(random_room(rooms, &mut rng), 3)));
            }
            lab.people.push(StaffMember {
                name: format!("{} {}", role.name(), number + 1),
                role,
                at: point_in(home, 0),
                patrol: distant_patrol(home, rooms),
                dexterity: rng.f32(),
                intelligence: rng.f32(),
            });
        }
        grid
    }

    fn build_walls(&self, rooms: RoomIndex, rng: &mut Rng) -> Grid {
        let is_in_a_room = |along: i32, count: i32| along % ROOM_SIDE != 0 && along < count * ROOM_SIDE - 1;
        let is_floor = |x: u32, y: u32| is_in_a_room(x as i32, rooms[0]) && is_in_a_room(y as i32, rooms[1]);
        let mut grid = Grid::from_fn(self.size[0], self.size[1], is_floor);
        for row in 0..rooms[1] {
            for column in 0..rooms[0] {
                add_pillars(&mut grid, [column, row], rng);
                add_doors(&mut grid, [column, row], rng);
            }
        }
        grid
    }
}

fn random_room(rooms: RoomIndex, rng: &mut Rng) -> RoomIndex {
    rooms.map(|count| rng.i32(0..count))
}

fn corner_of(room: RoomIndex) -> Cell {
    room.map(|index| index * ROOM_SIDE)
}

/// Returns a point on a room's middle row, which has no pillars, `offset` cells from its centre.
fn point_in(room: RoomIndex, offset: i32) -> Point {
    let [left, top] = corner_of(room);
    Grid::centre([left + ROOM_SIDE / 2 + offset, top + ROOM_SIDE / 2])
}

/// Returns a patrol between two rooms that are far from `home`, so that its paths are expensive to find.
fn distant_patrol(home: RoomIndex, rooms: RoomIndex) -> Vec<Point> {
    let across = [0, 1].map(|axis| (home[axis] + rooms[axis] / 2) % rooms[axis]);
    let mirrored = [rooms[0] - 1 - across[0], across[1]];
    let is_far = |room: RoomIndex| (room[0] - home[0]).abs() >= rooms[0] / 4;
    let second = if is_far(across) && is_far(mirrored) { mirrored } else { [across[0], home[1]] };
    vec![point_in(across, 0), point_in(second, 0)]
}

fn add_pillars(grid: &mut Grid, room: RoomIndex, rng: &mut Rng) {
    for _ in 0..PILLARS_PER_ROOM {
        let [x, y] = corner_of(room).map(|edge| {
            let inset = rng.i32(3..7);
            let half = if rng.bool() { ROOM_SIDE / 2 - 1 } else { 0 };
            edge + inset + half
        });
        for cell in [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]] {
            grid.set_floor(cell, false);
        }
    }
}

/// Opens a room to the one above it or the one to its left, or both. That joins every room to the first.
fn add_doors(grid: &mut Grid, room: RoomIndex, rng: &mut Rng) {
    let opens_upwards = room[0] == 0 || (room[1] != 0 && rng.bool());
    let required_axis = usize::from(opens_upwards);
    for axis in 0..2 {
        let has_neighbour = room[axis] > 0;
        if has_neighbour && (axis == required_axis || rng.f32() < EXTRA_DOOR_CHANCE) {
            let first = rng.i32(1..ROOM_SIDE - DOOR_WIDTH - 1);
            for along in first..first + DOOR_WIDTH {
                let mut cell = corner_of(room);
                cell[1 - axis] += along;
                grid.set_floor(cell, true);
            }
        }
    }
}
