//! Crates, which heal or harm by their kind and say nothing of it; and what else comes of using things.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentLab,
    combat::{FULL_HEALTH, HitPoints},
};
use crate::games::{
    grid_game::{Point, on_floor},
    roster::{Roster, RunEntity},
};

const RESTOCK_SECONDS: f32 = 8.0;
/// This much health is a lesson of 1.
const FULL_LESSON: f32 = 25.0;

#[derive(Component, Default)]
pub struct Crate {
    /// When it was opened, and what that did to health.
    pub opened: Option<(f32, f32)>,
}

pub fn place(world: &mut World, kind: &str, at: Point) {
    world.spawn((RunEntity, Crate::default(), Usable::new(kind), Transform::from_translation(on_floor(at))));
}

pub fn take_effect(
    used: On<Used>,
    (layout, mut roster, mut lessons): (Res<CurrentLab>, ResMut<Roster>, ResMut<Lessons>),
    mut crates: Query<(&mut Crate, &mut Usable)>,
    mut people: Query<(&Name, &mut HitPoints)>,
) {
    let Some((name, mut health)) = people.get_mut(used.user).ok().filter(|(_, health)| health.0 > 0.0) else {
        return;
    };
    let Ok((mut opened, mut usable)) = crates.get_mut(used.entity) else {
        return roster.note("research", name);
    };
    let effect = layout.0.crate_kinds.get(usable.kind()).copied().unwrap_or(0.0);
    health.0 = (health.0 + effect).clamp(1.0, FULL_HEALTH);
    lessons.teach(used.user, usable.kind(), (effect / FULL_LESSON).clamp(-1.0, 1.0));
    roster.note(if effect < 0.0 { "harmful_crate" } else { "helpful_crate" }, name);
    opened.opened = Some((roster.clock.elapsed_secs(), effect));
    usable.set_in_order(false);
}

pub fn restock(time: Res<Time>, mut crates: Query<(&mut Crate, &mut Usable)>) {
    for (mut opened, mut usable) in &mut crates {
        if opened.opened.take_if(|(when, _)| time.elapsed_secs() - *when >= RESTOCK_SECONDS).is_some() {
            usable.set_in_order(true);
        }
    }
}
