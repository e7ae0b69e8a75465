//! Health, medkits, death and respawning.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    ArenaRun,
    journal::{ArenaLog, Event},
    stage::ArenaBot,
};
use crate::games::{grid_game::placed, ordering::least_by};

pub const FULL_HEALTH: f32 = 100.0;
const RESPAWN_SECONDS: f32 = 3.0;
const RESTOCK_SECONDS: f32 = 6.0;
const PICK_UP_METRES: f32 = 0.6;
const BANDAGING_SECONDS: f32 = 1.0;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Health(pub f32);

#[derive(Component)]
pub struct Dead {
    pub seconds_left: f32,
    /// The bot is kept because a designer may have changed its personality.
    pub bot: Bot,
}

#[derive(Component, Clone, Default)]
pub struct Medkit {
    pub seconds_to_restock: f32,
}

impl Medkit {
    pub fn is_stocked(&self) -> bool {
        self.seconds_to_restock <= 0.0
    }
}

/// The action `fetch_medkit`: walks to the node's target, or else to the nearest medkit, and bandages.
#[derive(Component, Reflect, Default)]
pub struct FetchMedkit {
    #[reflect(@0.0..)]
    speed: Option<f32>,
    #[reflect(@ActionProgress)]
    medkit: Option<Entity>,
    #[reflect(@ActionProgress)]
    seconds_bandaging: f32,
}

pub fn apply_damage(world: &mut World, victim: Entity, damage: f32) {
    let name = world.get::<Name>(victim).map(Name::to_string).unwrap_or_default();
    let Some(mut health) = world.get_mut::<Health>(victim) else { return };
    let damage = damage.min(health.0);
    health.0 -= damage;
    let health = health.0;
    world.resource_mut::<ArenaLog>().note(Event::Hit { bot: name.clone(), damage, health });

    if health == 0.0
        && let Some(bot) = world.get::<Bot>(victim).cloned()
    {
        let dead = Dead { seconds_left: RESPAWN_SECONDS, bot };
        world.entity_mut(victim).remove::<(Bot, GridWalker)>().insert(dead);
        world.resource_mut::<ArenaLog>().note(Event::Death { bot: name });
    }
}

pub fn revive(
    mut commands: Commands,
    time: Res<Time>,
    arena: Res<ArenaRun>,
    mut journal: ResMut<ArenaLog>,
    mut dead: Query<(&Name, &ArenaBot, &mut Dead)>,
) {
    for &entity in &arena.bots {
        let Ok((name, actor, mut dead)) = dead.get_mut(entity) else { continue };
        dead.seconds_left -= time.delta_secs();
        if dead.seconds_left <= 0.0 {
            let at_home = placed(actor.home.xy().into());
            let alive = (dead.bot.clone().with_seed(actor.seed), GridWalker::default(), Health(FULL_HEALTH));
            commands.entity(entity).remove::<Dead>().insert((at_home, alive));
            journal.note(Event::Respawn { bot: name.to_string() });
        }
    }
}

pub fn restock(time: Res<Time>, mut medkits: Query<&mut Medkit>) {
    for mut medkit in medkits.iter_mut().filter(|medkit| !medkit.is_stocked()) {
        medkit.seconds_to_restock -= time.delta_secs();
    }
}

/// Finds the targets `medkits`.
pub fn stocked_medkits(_: In<Entity>, arena: Res<ArenaRun>, medkits: Query<&Medkit>) -> Vec<Entity> {
    let is_stocked = |medkit: &Entity| medkits.get(*medkit).is_ok_and(Medkit::is_stocked);
    arena.medkits.iter().copied().filter(is_stocked).collect()
}

pub fn fetch_medkits(
    time: Res<Time>,
    arena: Res<ArenaRun>,
    terrain: Res<GridTerrain>,
    mut journal: ResMut<ArenaLog>,
    mut medkits: Query<(&Transform, &mut Medkit)>,
    mut bots: Query<(&Name, &mut FetchMedkit, &mut Run<FetchMedkit>, &Transform, &mut Mover, &mut Health)>,
) {
    let cell = |at: Vec3| Grid::cell_at(at.xy().into());
    for &bot in &arena.bots {
        let Ok((name, mut action, mut run, transform, mut mover, mut health)) = bots.get_mut(bot) else {
            continue;
        };
        let here = transform.translation;
        let locate_if_usable = |medkit: Entity| {
            let (transform, stock) = medkits.get(medkit).ok()?;
            let there = transform.translation;
            let is_usable = stock.is_stocked() && terrain.grid().connects(cell(here), cell(there));
            is_usable.then_some((medkit, there))
        };
        let nearest = || {
            let usable = arena.medkits.iter().filter_map(|medkit| locate_if_usable(*medkit));
            least_by(usable, |(_, there)| there.distance(here))
        };
        let chosen = match run.target().and_then(Target::entity) {
            Some(target) => locate_if_usable(target),
            None => action.medkit.and_then(locate_if_usable).or_else(nearest),
        };
        action.medkit = chosen.map(|(medkit, _)| medkit);
        let Some((medkit, there)) = chosen else {
            run.fail();
            continue;
        };

        match mover.approach(here, there, PICK_UP_METRES, action.speed) {
            Approach::Moving => action.seconds_bandaging = 0.0,
            Approach::Arrived if action.seconds_bandaging < BANDAGING_SECONDS => {
                action.seconds_bandaging += time.delta_secs();
            }
            Approach::Arrived => {
                if let Ok((_, mut stock)) = medkits.get_mut(medkit) {
                    stock.seconds_to_restock = RESTOCK_SECONDS;
                }
                health.0 = FULL_HEALTH;
                journal.note(Event::Heal { bot: name.to_string() });
                run.succeed();
            }
            _ => run.fail(),
        }
    }
}
