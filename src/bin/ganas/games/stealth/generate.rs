//! A lab made from a seed: a lattice of rooms, joined as a maze with some loops.

use fastrand::Rng;
use ganas::{
    file::{Diagnostic, Value},
    nav::{Cell, Grid},
};
use serde::Deserialize;

use super::lab::{LabConfig, Post, Role};
use crate::games::grid_game::{MAX_BOTS, Point};

/// The side of a room, with one wall.
const ROOM: i32 = 20;
const DOOR_WIDTH: i32 = 3;
/// The share of the walls that the maze leaves whole which get a door anyway.
const LOOPS: f32 = 0.3;
const PILLARS_A_ROOM: usize = 3;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    seed: u64,
    size: [u32; 2],
    soldiers: usize,
    scientists: usize,
}

impl Recipe {
    pub fn check(&self, written: &Value) -> Result<(), Diagnostic> {
        let sides = 2 * ROOM as u32..=Grid::MAX_SIDE;
        if !self.size.iter().all(|side| sides.contains(side)) {
            let message =
                format!("a generated lab has from {} to {} cells on a side", sides.start(), sides.end());
            Err(written.error(message).with_help("try `size: (400, 300)`"))
        } else if self.soldiers.saturating_add(self.scientists) > MAX_BOTS {
            Err(written.error(format!("a lab has at most {MAX_BOTS} people")).with_help("give fewer"))
        } else {
            Ok(())
        }
    }

    /// Gives the walls, and adds all that stands among them to `lab`.
    pub fn fill(&self, lab: &mut LabConfig) -> Grid {
        let mut chance = Rng::with_seed(self.seed);
        let rooms = self.size.map(|side| side as i32 / ROOM);
        let grid = self.walls(rooms, &mut chance);
        // Pillars keep clear of the middle row and column of a room.
        let spot = |[column, row]: Cell, offset: i32| {
            Grid::centre([column * ROOM + ROOM / 2 + offset, row * ROOM + ROOM / 2])
        };
        let some_room = |chance: &mut Rng| rooms.map(|count| chance.i32(0..count));
        lab.player = spot([0, 0], 0);
        lab.goal = spot(rooms.map(|count| count - 1), 0);
        let kinds: Vec<String> = lab.crate_kinds.keys().cloned().collect();
        for number in 0..self.soldiers + self.scientists {
            let home = some_room(&mut chance);
            let is_a_soldier = number < self.soldiers;
            let across = [0, 1].map(|axis| (home[axis] + rooms[axis] / 2) % rooms[axis]);
            let opposite = [rooms[0] - 1 - across[0], across[1]];
            let is_far = |room: &Cell| (room[0] - home[0]).abs() >= rooms[0] / 4;
            let patrol: Vec<Point> =
                [across, opposite].into_iter().filter(is_far).map(|room| spot(room, 0)).collect();
            if !is_a_soldier {
                lab.benches.extend([spot(home, -5), spot(home, 5)]);
            }
            lab.safe_places.push(spot([(home[0] + 1) % rooms[0], home[1]], -7));
            lab.crates
                .extend(chance.choice(&kinds).map(|kind| (kind.clone(), spot(some_room(&mut chance), 3))));
            lab.people.push(Post {
                name: format!("{} {}", if is_a_soldier { "soldier" } else { "scientist" }, number + 1),
                role: if is_a_soldier { Role::Soldier } else { Role::Scientist },
                at: spot(home, 0),
                patrol: if patrol.len() > 1 {
                    patrol
                } else {
                    vec![spot(across, 0), spot([across[0], home[1]], 0)]
                },
                dexterity: chance.f32(),
                intelligence: chance.f32(),
            });
        }
        grid
    }

    fn walls(&self, rooms: [i32; 2], chance: &mut Rng) -> Grid {
        let is_inside =
            |along: u32, count: i32| along as i32 % ROOM != 0 && (along as i32) < count * ROOM - 1;
        let mut grid = Grid::from_fn(self.size[0], self.size[1], |x, y| {
            is_inside(x, rooms[0]) && is_inside(y, rooms[1])
        });
        for room in (0..rooms[1]).flat_map(|row| (0..rooms[0]).map(move |column| [column, row])) {
            let corner = room.map(|part| part * ROOM);
            for _ in 0..PILLARS_A_ROOM {
                let [x, y] =
                    corner.map(|edge| edge + chance.i32(3..7) + if chance.bool() { ROOM / 2 - 1 } else { 0 });
                [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]
                    .into_iter()
                    .for_each(|cell| grid.set_floor(cell, false));
            }
            // Each room opens to the one above it or to its left, so all are joined.
            let sure_axis = if room[0] == 0 || room[1] != 0 && chance.bool() { 1 } else { 0 };
            for axis in (0..2).filter(|axis| room[*axis] > 0) {
                if axis == sure_axis || chance.f32() < LOOPS {
                    let first = chance.i32(1..ROOM - DOOR_WIDTH - 1);
                    for along in first..first + DOOR_WIDTH {
                        let mut cell = corner;
                        cell[1 - axis] += along;
                        grid.set_floor(cell, true);
                    }
                }
            }
        }
        grid
    }
}
