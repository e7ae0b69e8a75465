//! Rooms, doors and objects, and how objects get dirty and break.

use bevy::prelude::*;
use ganas::{nav::Cell, prelude::*};

use super::{
    CampusConfig,
    config::{Furniture, LECTERN, cells_between},
    courses::Courses,
};
use crate::games::{
    grid_game::{Point, on_floor},
    roster::{Person, Roster, RunEntity},
};

/// An object is as dirty as it can be after this many seconds of use at full capacity.
const SECONDS_TO_SOIL: f32 = 500.0;
/// An object of average fragility breaks after this many seconds of use at full capacity.
const SECONDS_TO_BREAK: f32 = 800.0;

/// The rooms, objects and doors, each in the map's order.
#[derive(Resource, Default)]
pub struct Building {
    pub rooms: Vec<Entity>,
    pub objects: Vec<Entity>,
    pub doors: Vec<Door>,
}

pub struct Door {
    pub cells: Vec<Cell>,
    pub is_open: bool,
}

/// An object's dirt and wear, each from 0 to 1. At a wear of 1 it is broken.
#[derive(Component)]
pub struct Upkeep {
    pub dirt: f32,
    pub wear: f32,
    /// How fast it wears, where 1 is average.
    fragility: f32,
}

impl Upkeep {
    pub fn is_broken(&self) -> bool {
        self.wear >= 1.0
    }
}

pub fn spawn_building(world: &mut World, config: &CampusConfig) {
    let mut building = Building::default();
    for room in &config.rooms {
        let transform = Transform::from_translation(on_floor(room.at));
        let entity = world.spawn((RunEntity, Name::new(room.name.clone()), transform)).id();
        building.rooms.push(entity);
        for &corners in &room.doors {
            building.doors.push(Door { cells: cells_between(corners).collect(), is_open: true });
        }
        for furniture in &room.objects {
            for at in furniture.positions() {
                building.objects.push(spawn_object(world, furniture, at, entity, &room.name));
            }
        }
    }
    world.insert_resource(building);
}

fn spawn_object(
    world: &mut World,
    furniture: &Furniture,
    at: Point,
    room: Entity,
    room_name: &str,
) -> Entity {
    let mut roster = world.resource_mut::<Roster>();
    let dirt = 0.5 * roster.chance.f32();
    let wear = 0.6 * roster.chance.f32();
    // The cube makes most objects sturdy and a few very fragile.
    let roll = roster.chance.f32();
    let fragility = 0.2 + 3.2 * roll * roll * roll;

    let name = Name::new(format!("a {} in the {room_name}", furniture.kind));
    let usable = Usable::new(&furniture.kind).with_capacity(furniture.capacity).in_room(room);
    let transform = Transform::from_translation(on_floor(at));
    world.spawn((RunEntity, name, usable, Upkeep { dirt, wear, fragility }, transform)).id()
}

/// Opens or closes a door. Anyone in the doorway of a door that closes is moved to the nearest floor.
pub fn set_door(world: &mut World, index: usize, is_open: bool) {
    let mut building = world.resource_mut::<Building>();
    let Some(door) = building.doors.get_mut(index) else { return };
    door.is_open = is_open;
    let cells = door.cells.clone();

    world.resource_scope(|world, mut terrain: Mut<GridTerrain>| {
        for cell in cells {
            terrain.grid_mut().set_floor(cell, is_open);
        }
        for mut transform in world.query_filtered::<&mut Transform, With<Person>>().iter_mut(world) {
            if let Some(floor) = way_out_of_wall(terrain.grid(), transform.translation) {
                transform.translation = floor;
            }
        }
    });
}

/// Returns the centre of the nearest floor within two cells, if `at` is in a wall.
fn way_out_of_wall(grid: &Grid, at: Vec3) -> Option<Vec3> {
    let [x, y] = Grid::cell_at(at.xy().into());
    if grid.is_floor([x, y]) {
        return None;
    }
    let floors = cells_between([[x - 2, y - 2], [x + 2, y + 2]]).filter(|cell| grid.is_floor(*cell));
    floors.map(|cell| on_floor(Grid::centre(cell))).min_by_key(|centre| centre.distance(at).to_bits())
}

pub fn break_object(world: &mut World, object: Entity) {
    if let Some(mut upkeep) = world.get_mut::<Upkeep>(object) {
        upkeep.wear = 1.0;
    }
}

/// Adds dirt and wear to the objects in use. Broken objects, and lecterns during an exam, are put out of order.
pub fn wear_objects(
    time: Res<Time>,
    courses: Res<Courses>,
    mut objects: Query<(Entity, &mut Usable, &mut Upkeep)>,
    users: Query<&UseObject>,
) {
    let has_an_exam = |room: Entity| {
        courses.0.iter().any(|course| course.room == room && time.elapsed_secs() < course.exam_ends)
    };
    for (object, mut usable, mut upkeep) in &mut objects {
        let present = users.iter_many(usable.users()).filter(|using| using.in_use() == Some(object)).count();
        let seconds = time.delta_secs() * present as f32 / usable.capacity().max(1) as f32;
        upkeep.dirt = (upkeep.dirt + seconds / SECONDS_TO_SOIL).min(1.0);
        upkeep.wear = (upkeep.wear + seconds * upkeep.fragility / SECONDS_TO_BREAK).min(1.0);

        let is_closed_for_exam = usable.kind() == LECTERN && usable.room().is_some_and(has_an_exam);
        usable.set_in_order(!upkeep.is_broken() && !is_closed_for_exam);
    }
}
