//! Tactics in a game: who is a member of which, for brains to read.

mod scene;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use bevy::{asset::AssetPath, ecs::entity_disabling::Disabled, prelude::*};

use crate::plugin::blackboard::Group;
use crate::{
    clock::is_over,
    controller::Inputs,
    file::Diagnostic,
    hash::stable_hash,
    plugin::{
        assets::BrainFile,
        bot::{Bot, suspend::BotPaused},
        bound::BoundBrain,
        clock::Clock,
        entity_map::EntityMap,
        inputs::{Subjects, gather::Gatherer, into_input::InputValue, with_readers},
        link::Brains,
        snapshot::{
            SavedBots, SnapshotPart,
            records::{SavedSquad, SavedSquadMember},
        },
    },
    tactic::Membership,
};

/// Runs a `*.tactic.ron` file among the bots of a [`Group`]. Put it on an entity of its own.
///
/// A brain that declares `"pressing": (tactic: "press")` reads the bot's place among the members of
/// `press.tactic.ron`: 1 for the best, and 0 if it is not one. A bot decides at once when that changes.
///
/// A clone has the same tactic and group, and no members yet. A scene holds those two as well.
#[derive(Component, Reflect)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
pub struct Squad {
    tactic: Handle<BrainFile>,
    /// The path that a scene has named, until `tactic` is loaded from it.
    unloaded_tactic: Option<AssetPath<'static>>,
    group: Group,
    membership: Membership,
    next_update: Duration,
    /// The version of the tactic that it last ran, with the memory for its inputs.
    cached_inputs: Option<(Arc<BoundBrain>, Inputs)>,
}

impl Squad {
    /// It has no members until its file has loaded, and its `start` holds.
    pub fn new(tactic: Handle<BrainFile>, group: Group) -> Self {
        Self {
            tactic,
            unloaded_tactic: None,
            group,
            membership: Membership::default(),
            next_update: Duration::ZERO,
            cached_inputs: None,
        }
    }

    /// Its file.
    pub fn tactic(&self) -> &Handle<BrainFile> {
        &self.tactic
    }

    /// Its members, the best first.
    pub fn members(&self) -> impl Iterator<Item = Entity> {
        self.membership.members().iter().filter_map(|key| Entity::try_from_bits(*key))
    }

    /// Makes it choose its members again in the next tick, whatever its `every`.
    pub fn wake(&mut self) {
        self.next_update = Duration::ZERO;
    }
}

/// The members of all squads, for inputs to read.
#[derive(Resource, Default)]
pub(crate) struct SquadMembers(BTreeSet<SquadMember>);

/// The fields are in the order by which members are looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SquadMember {
    bot: Entity,
    /// The hash of the tactic's name.
    tactic: u64,
    /// It is 1 for the best member.
    place: usize,
}

impl SquadMembers {
    /// A bot's best place in any squad that runs a tactic, or 0.
    fn place(&self, bot: Entity, tactic: u64) -> usize {
        let at_place = |place| SquadMember { bot, tactic, place };
        self.0.range(at_place(0)..=at_place(usize::MAX)).next().map_or(0, |member| member.place)
    }
}

/// Reads an input that is declared with `tactic`.
pub(crate) fn read_place(world: &World, subjects: Subjects, tactic: u64, column: &mut [f32]) {
    let members = world.resource::<SquadMembers>();
    for (subject, value) in subjects.iter().zip(column) {
        *value = subject.entity().map(|entity| members.place(entity, tactic)).into_number();
    }
}

/// The working memory of [`update_squads`].
#[derive(Default)]
pub(crate) struct SquadUpdater {
    gatherer: Gatherer,
    /// How many squads there were in the last tick.
    squad_count: usize,
}

/// Has each squad that is due choose its members, and wakes the bots whose places have changed.
pub(crate) fn update_squads(
    world: &mut World,
    squads: &mut QueryState<(Entity, &Squad)>,
    bots: &mut QueryState<(Entity, &Group, &Bot), Without<BotPaused>>,
    mut updater: Local<SquadUpdater>,
) {
    let now = world.resource::<Clock>().now();
    let due = squads.iter(world).filter(|(_, squad)| is_over(squad.next_update, now));
    let due: Vec<Entity> = due.map(|(entity, _)| entity).collect();

    let squad_count = squads.iter(world).count();
    let mut has_changed = squad_count != updater.squad_count;
    updater.squad_count = squad_count;
    for entity in due {
        has_changed |= update_squad(world, entity, bots, &mut updater.gatherer, now).unwrap_or(false);
    }
    if !has_changed {
        return;
    }

    let mut members = BTreeSet::new();
    for (_, squad) in squads.iter(world) {
        let Some(brain) = world.resource::<Brains>().get(&squad.tactic) else { continue };
        // A tactic's only node has the tactic's name.
        let tactic = stable_hash(brain.nodes()[0].id());
        members.extend(squad.members().zip(1..).map(|(bot, place)| SquadMember { bot, tactic, place }));
    }
    let old_members = std::mem::take(&mut world.resource_mut::<SquadMembers>().0);
    for member in old_members.symmetric_difference(&members) {
        if let Some(mut bot) = world.get_mut::<Bot>(member.bot) {
            bot.bypass_change_detection().wake();
        }
    }
    world.resource_mut::<SquadMembers>().0 = members;
}

/// Chooses one squad's members. Returns whether they have changed, or `None` if its tactic is not ready.
fn update_squad(
    world: &mut World,
    entity: Entity,
    bots: &mut QueryState<(Entity, &Group, &Bot), Without<BotPaused>>,
    gatherer: &mut Gatherer,
    now: Duration,
) -> Option<bool> {
    scene::load_tactic(world, entity);
    let squad = world.get::<Squad>(entity)?;
    let bound = world.resource::<Brains>().bound(squad.tactic.id())?.clone();
    let Some(rules) = &bound.brain.0.tactic else {
        let path = bound.brain.path();
        let warning = Diagnostic::error(path, format!("a squad was given {path}, which is not a tactic"))
            .with_help("give it a *.tactic.ron file");
        world.resource_mut::<Brains>().bypass_change_detection().warn_once(path, warning);
        return None;
    };

    // The candidates are sorted by seed, since the order of entities is not the same in every run.
    let in_group = bots.iter(world).filter(|(_, group, _)| **group == squad.group);
    let mut by_seed: Vec<(u64, Entity)> =
        in_group.map(|(entity, _, bot)| (bot.state.seed(), entity)).collect();
    by_seed.sort_unstable();
    let candidates: Vec<Entity> = by_seed.iter().map(|(_, bot)| *bot).collect();
    let keys: Vec<u64> = candidates.iter().map(|bot| bot.to_bits()).collect();

    let mut inputs = match world.get_mut::<Squad>(entity)?.cached_inputs.take() {
        Some((cached_for, inputs)) if Arc::ptr_eq(&cached_for, &bound) => inputs,
        _ => Inputs::new(&bound.brain, 0),
    };
    let subjects = Subjects { bots: &candidates, ..default() };
    with_readers(world, |world, readers| gatherer.gather(world, readers, &bound, subjects, &mut inputs));

    let mut squad = world.get_mut::<Squad>(entity)?;
    let before = squad.membership.clone();
    squad.membership.update(&inputs, &keys, now);
    squad.next_update = now.saturating_add(rules.every);
    squad.cached_inputs = Some((bound, inputs));
    Some(squad.membership != before)
}

/// Saves and restores each squad's members.
pub(crate) struct SquadSnapshot;

impl SnapshotPart for SquadSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        for (entity, squad) in world.query_filtered::<(Entity, &Squad), Allow<Disabled>>().iter(world) {
            saved.squads.push(SavedSquad {
                entity: entity.to_bits(),
                membership: squad.membership.clone(),
                next_update: squad.next_update,
            });
        }
        saved.squads.sort_by_key(|squad| squad.entity);
        for &SquadMember { bot, tactic, place } in &world.resource::<SquadMembers>().0 {
            saved.squad_members.push(SavedSquadMember { bot: bot.to_bits(), tactic, place });
        }
    }

    /// Resets every squad, so that one which is not in the save starts over.
    fn restore_before_bots(&self, world: &mut World, _: &SavedBots, _: EntityMap) {
        for mut squad in world.query_filtered::<&mut Squad, Allow<Disabled>>().iter_mut(world) {
            squad.membership = Membership::default();
            squad.next_update = Duration::ZERO;
        }
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        for saved_squad in &saved.squads {
            let Some(entity) = entities.entity(saved_squad.entity) else { continue };
            let Some(mut squad) = world.get_mut::<Squad>(entity) else { continue };
            squad.membership = saved_squad.membership.clone();
            squad.membership.rekey(|key| Some(entities.entity(key)?.to_bits()));
            squad.next_update = saved_squad.next_update;
        }

        let restore = |&SavedSquadMember { bot, tactic, place }: &SavedSquadMember| {
            Some(SquadMember { bot: entities.entity(bot)?, tactic, place })
        };
        world.resource_mut::<SquadMembers>().0 = saved.squad_members.iter().filter_map(restore).collect();
    }
}
