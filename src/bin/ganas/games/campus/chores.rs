//! The janitors' work: finding objects that need it, cleaning them and repairing them.

use bevy::{ecs::component::Mutable, prelude::*};
use ganas::prelude::*;

use super::building::{Building, Upkeep};
use crate::games::roster::Roster;

/// An object is offered to janitors once its dirt or its wear reaches this.
const CHORE_THRESHOLD: f32 = 0.1;
const REACH_METRES: f32 = 1.3;

/// Finds the targets `chores`: reachable objects with some dirt or wear, which no other janitor is working on.
pub fn find_chores(
    In(bot): In<Entity>,
    building: Res<Building>,
    terrain: Res<GridTerrain>,
    objects: Query<(Entity, &Upkeep, &Transform)>,
    transforms: Query<&Transform>,
    janitors: Query<(Entity, &Bot), Or<(With<Clean>, With<Repair>)>>,
) -> Vec<Entity> {
    let here = transforms.get(bot).map(|transform| transform.translation).unwrap_or_default();
    let others = janitors.iter().filter(|(other, _)| *other != bot);
    let taken: Vec<Entity> = others.filter_map(|(_, other)| other.target()?.entity()).collect();

    let mut chores = Vec::new();
    for (object, upkeep, transform) in objects.iter_many(&building.objects) {
        let needs_work = upkeep.dirt.max(upkeep.wear) >= CHORE_THRESHOLD;
        if needs_work && !taken.contains(&object) && terrain.is_reachable(here, transform.translation) {
            chores.push(object);
        }
    }
    chores
}

/// A janitor's action, which goes to the node's target and works there for some seconds.
pub trait Chore: Component<Mutability = Mutable> {
    /// Adds one step's work, and returns whether the chore is done.
    fn work(&mut self, seconds: f32) -> bool;

    /// Applies the result to the object, and returns the kind of event to record.
    fn finish(upkeep: &mut Upkeep) -> &'static str;
}

/// The action `clean`.
#[derive(Component, Reflect, Default)]
pub struct Clean {
    #[reflect(@0.0..)]
    seconds: f32,
    #[reflect(ignore)]
    seconds_worked: f32,
}

/// The action `repair`.
#[derive(Component, Reflect, Default)]
pub struct Repair {
    #[reflect(@0.0..)]
    seconds: f32,
    #[reflect(ignore)]
    seconds_worked: f32,
}

impl Chore for Clean {
    fn work(&mut self, seconds: f32) -> bool {
        self.seconds_worked += seconds;
        self.seconds_worked >= self.seconds
    }

    fn finish(upkeep: &mut Upkeep) -> &'static str {
        upkeep.dirt = 0.0;
        "cleaned"
    }
}

impl Chore for Repair {
    fn work(&mut self, seconds: f32) -> bool {
        self.seconds_worked += seconds;
        self.seconds_worked >= self.seconds
    }

    fn finish(upkeep: &mut Upkeep) -> &'static str {
        let was_broken = upkeep.is_broken();
        upkeep.wear = 0.0;
        if was_broken { "repaired" } else { "serviced" }
    }
}

pub fn do_chores<C: Chore>(
    time: Res<Time>,
    mut roster: ResMut<Roster>,
    mut janitors: Query<(&Name, &mut C, &mut Run<C>, &Transform, &mut Mover)>,
    mut objects: Query<(&Transform, &mut Upkeep)>,
) {
    // A query's order differs between runs, and would change the order of the events.
    let mut janitors: Vec<_> = janitors.iter_mut().collect();
    janitors.sort_unstable_by_key(|(_, _, run, ..)| run.seed());

    for (name, mut chore, mut run, transform, mut mover) in janitors {
        let target = run.target().and_then(Target::entity);
        let Some((object, mut upkeep)) = target.and_then(|target| objects.get_mut(target).ok()) else {
            run.fail();
            continue;
        };
        match mover.approach(transform.translation, object.translation, REACH_METRES, None) {
            Approach::Moving => {}
            Approach::Arrived => {
                if chore.work(time.delta_secs()) {
                    roster.note(C::finish(&mut upkeep), name);
                    run.succeed();
                }
            }
            _ => run.fail(),
        }
    }
}
