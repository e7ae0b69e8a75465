//! Rooms, doors and objects: how they get dirty and break, and how janitors see to them.

use bevy::prelude::*;
use ganas::{nav::Cell, prelude::*};

use super::{
    CampusConfig,
    courses::Courses,
    faculty::{LECTERN, cells_of},
};
use crate::games::{
    grid_game::on_floor,
    roster::{Person, Roster, RunEntity},
};

/// Seconds of use by all its places, after which an average object is filthy, and is broken.
const SOILING: f32 = 500.0;
const LASTING: f32 = 800.0;
/// With less of both dirt and wear, an object is not offered to janitors.
const WORTH_A_LOOK: f32 = 0.1;
const REACH_METRES: f32 = 1.3;

#[derive(Resource)]
pub struct Building {
    /// In the map's order, as are the others.
    pub rooms: Vec<Entity>,
    pub objects: Vec<Entity>,
    pub doors: Vec<Door>,
}

pub struct Door {
    pub cells: Vec<Cell>,
    pub is_open: bool,
}

/// Each from 0 to 1. At a wear of 1 it is broken.
#[derive(Component)]
pub struct Upkeep {
    pub dirt: f32,
    pub wear: f32,
    frailty: f32,
}

impl Upkeep {
    pub fn is_broken(&self) -> bool {
        self.wear >= 1.0
    }
}

pub fn furnish(world: &mut World, faculty: &CampusConfig) {
    let mut building = Building { rooms: Vec::new(), objects: Vec::new(), doors: Vec::new() };
    for room in &faculty.rooms {
        let entity = world
            .spawn((RunEntity, Name::new(room.name.clone()), Transform::from_translation(on_floor(room.at))))
            .id();
        building.rooms.push(entity);
        building
            .doors
            .extend(room.doors.iter().map(|ends| Door { cells: cells_of(*ends).collect(), is_open: true }));
        for (objects, at) in
            room.objects.iter().flat_map(|objects| objects.places().map(move |at| (objects, at)))
        {
            let [dirt, wear, frailty] = [(); 3].map(|()| world.resource_mut::<Roster>().chance.f32());
            let condition = Upkeep {
                dirt: 0.5 * dirt,
                wear: 0.6 * wear,
                frailty: 0.2 + 3.2 * frailty * frailty * frailty,
            };
            let usable = Usable::new(&objects.kind).with_capacity(objects.capacity).in_room(entity);
            let name = Name::new(format!("a {} in the {}", objects.kind, room.name));
            building.objects.push(
                world
                    .spawn((RunEntity, name, usable, condition, Transform::from_translation(on_floor(at))))
                    .id(),
            );
        }
    }
    world.insert_resource(building);
}

/// Whoever is in the doorway of a door that closes is put on the nearest floor.
pub fn set_door(world: &mut World, door: usize, is_open: bool) {
    let Some(door) = world.resource_mut::<Building>().into_inner().doors.get_mut(door) else { return };
    door.is_open = is_open;
    let cells = door.cells.clone();
    world.resource_scope(|world, mut terrain: Mut<GridTerrain>| {
        cells.iter().for_each(|cell| terrain.grid_mut().set_floor(*cell, is_open));
        for mut transform in world.query_filtered::<&mut Transform, With<Person>>().iter_mut(world) {
            let here = transform.translation;
            let [x, y] = Grid::cell_at(transform.translation.xy().into());
            let floors =
                cells_of([[x - 2, y - 2], [x + 2, y + 2]]).filter(|cell| terrain.grid().is_floor(*cell));
            if !terrain.grid().is_floor([x, y]) {
                transform.translation = floors
                    .map(|cell| on_floor(Grid::centre(cell)))
                    .min_by_key(|at| at.distance(here).to_bits())
                    .unwrap_or(here);
            }
        }
    });
}

pub fn break_object(world: &mut World, object: Entity) {
    world.get_mut::<Upkeep>(object).into_iter().for_each(|mut condition| condition.wear = 1.0);
}

pub fn wear_out(
    (time, courses): (Res<Time>, Res<Courses>),
    mut objects: Query<(Entity, &mut Usable, &mut Upkeep)>,
    users: Query<&UseObject>,
) {
    for (object, mut usable, mut condition) in &mut objects {
        let present = users.iter_many(usable.users()).filter(|using| using.in_use() == Some(object)).count();
        let seconds = time.delta_secs() * present as f32 / usable.capacity().max(1) as f32;
        condition.dirt = (condition.dirt + seconds / SOILING).min(1.0);
        condition.wear = (condition.wear + seconds * condition.frailty / LASTING).min(1.0);
        let is_in_an_exam = |room: Entity| {
            courses.0.iter().any(|course| course.room == room && time.elapsed_secs() < course.exam_ends)
        };
        let is_barred = usable.kind() == LECTERN && usable.room().is_some_and(is_in_an_exam);
        usable.set_in_order(!(condition.is_broken() || is_barred));
    }
}

/// The targets `chores`: objects with some dirt or wear that can be reached, and that no other janitor is seeing to.
pub fn chores(
    In(bot): In<Entity>,
    (building, terrain): (Res<Building>, Res<GridTerrain>),
    (objects, transforms): (Query<(Entity, &Upkeep, &Transform)>, Query<&Transform>),
    janitors: Query<(Entity, &Bot), Or<(With<Clean>, With<Repair>)>>,
) -> Vec<Entity> {
    let here = transforms.get(bot).map(|transform| transform.translation).unwrap_or_default();
    let taken: Vec<Entity> = janitors
        .iter()
        .filter(|(other, _)| *other != bot)
        .filter_map(|(_, other)| other.target()?.entity())
        .collect();
    let is_open = |(object, condition, at): &(Entity, &Upkeep, &Transform)| {
        condition.dirt.max(condition.wear) >= WORTH_A_LOOK
            && !taken.contains(object)
            && terrain.is_reachable(here, at.translation)
    };
    objects.iter_many(&building.objects).filter(is_open).map(|(object, ..)| object).collect()
}

/// A janitor's action, which goes to the node's target and works there for some seconds.
pub trait Chore: Component<Mutability = bevy::ecs::component::Mutable> {
    /// Counts a step's work, and says whether that is enough.
    fn work(&mut self, seconds: f32) -> bool;
    /// Says what to call it in the trace.
    fn finish(condition: &mut Upkeep) -> &'static str;
}

/// The action `clean`.
#[derive(Component, Reflect, Default)]
pub struct Clean {
    #[reflect(@0.0..)]
    seconds: f32,
    #[reflect(ignore)]
    worked: f32,
}

/// The action `repair`.
#[derive(Component, Reflect, Default)]
pub struct Repair {
    #[reflect(@0.0..)]
    seconds: f32,
    #[reflect(ignore)]
    worked: f32,
}

impl Chore for Clean {
    fn work(&mut self, seconds: f32) -> bool {
        self.worked += seconds;
        self.worked >= self.seconds
    }

    fn finish(condition: &mut Upkeep) -> &'static str {
        condition.dirt = 0.0;
        "cleaned"
    }
}

impl Chore for Repair {
    fn work(&mut self, seconds: f32) -> bool {
        self.worked += seconds;
        self.worked >= self.seconds
    }

    fn finish(condition: &mut Upkeep) -> &'static str {
        if std::mem::take(&mut condition.wear) >= 1.0 { "repaired" } else { "serviced" }
    }
}

pub fn tend<C: Chore>(
    (time, mut roster): (Res<Time>, ResMut<Roster>),
    mut janitors: Query<(&Name, &mut C, &mut Run<C>, &Transform, &mut Mover)>,
    mut objects: Query<(&Transform, &mut Upkeep)>,
) {
    let mut janitors: Vec<_> = janitors.iter_mut().collect();
    janitors.sort_unstable_by_key(|(_, _, run, ..)| run.seed());
    for (name, mut chore, mut run, transform, mut mover) in janitors {
        let object = run.target().and_then(|target| objects.get_mut(target.entity()?).ok());
        match object.map(|(at, condition)| {
            (mover.approach(transform.translation, at.translation, REACH_METRES, None), condition)
        }) {
            Some((Approach::Moving, _)) => {}
            Some((Approach::Arrived, mut condition)) => {
                if chore.work(time.delta_secs()) {
                    roster.note(C::finish(&mut condition), name);
                    run.succeed();
                }
            }
            _ => run.fail(),
        }
    }
}
