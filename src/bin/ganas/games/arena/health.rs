//! Health, medkits, and coming back from the dead.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    ArenaRun,
    journal::{ArenaLog, Event},
    stage::ArenaBot,
};
use crate::games::grid_game::placed;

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
    seconds_left: f32,
    /// With its personality, which a designer may have changed.
    pub bot: Bot,
}

#[derive(Component, Default)]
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
    #[reflect(ignore)]
    medkit: Option<Entity>,
    #[reflect(ignore)]
    seconds_bandaging: f32,
}

pub fn hurt(world: &mut World, entity: Entity, damage: f32) {
    let mut victim = world.entity_mut(entity);
    let bot = victim.get::<Name>().map(Name::to_string).unwrap_or_default();
    let Some(mut health) = victim.get_mut::<Health>() else { return };
    let damage = damage.min(health.0);
    health.0 -= damage;
    let health = health.0;
    let mut events = vec![Event::Hit { bot: bot.clone(), damage, health }];
    if let Some(mind) = victim.get::<Bot>().filter(|_| health == 0.0).cloned() {
        victim.remove::<(Bot, GridWalker)>().insert(Dead { seconds_left: RESPAWN_SECONDS, bot: mind });
        events.push(Event::Death { bot });
    }
    events.into_iter().for_each(|event| world.resource_mut::<ArenaLog>().note(event));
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

/// The targets called `medkits`.
pub fn stocked_medkits(_: In<Entity>, arena: Res<ArenaRun>, medkits: Query<&Medkit>) -> Vec<Entity> {
    arena
        .medkits
        .iter()
        .copied()
        .filter(|medkit| medkits.get(*medkit).is_ok_and(Medkit::is_stocked))
        .collect()
}

pub fn fetch_medkits(
    (time, arena, terrain): (Res<Time>, Res<ArenaRun>, Res<GridTerrain>),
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
        let usable = |medkit: Entity| {
            let (place, stock) = medkits.get(medkit).ok()?;
            let is_usable =
                stock.is_stocked() && terrain.grid().connects(cell(here), cell(place.translation));
            is_usable.then_some((medkit, place.translation))
        };
        let nearest = || {
            let all = arena.medkits.iter().filter_map(|medkit| usable(*medkit));
            all.min_by(|a, b| a.1.distance(here).total_cmp(&b.1.distance(here)))
        };
        let chosen = match run.target().and_then(Target::entity) {
            Some(target) => usable(target),
            None => action.medkit.and_then(usable).or_else(nearest),
        };
        action.medkit = chosen.map(|(medkit, _)| medkit);
        match chosen
            .map(|(medkit, there)| (medkit, mover.approach(here, there, PICK_UP_METRES, action.speed)))
        {
            Some((_, Approach::Moving)) => action.seconds_bandaging = 0.0,
            Some((_, Approach::Arrived)) if action.seconds_bandaging < BANDAGING_SECONDS => {
                action.seconds_bandaging += time.delta_secs();
            }
            Some((medkit, Approach::Arrived)) => {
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
