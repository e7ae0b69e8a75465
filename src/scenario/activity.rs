//! What the contenders' bots do in a run: the measures that need nothing from the game.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::{FloorPlan, Measure, Measures, Scenario, Trace, contender::Slot};
use crate::plugin::{Bot, BrainFile, WorldPositions};

/// The moment at which a bot entered a node, in seconds, with the node. `None` is a bot that is idle.
pub(super) type TimelineEntry = (f64, Option<String>);

#[derive(Resource)]
pub(super) struct Activity {
    owners: HashMap<AssetId<BrainFile>, Owner>,
    floor_plan: Option<FloorPlan>,
    known: EntityHashSet,
    /// The bots, in the order in which they appeared.
    bots: Vec<BotActivity>,
    pub contenders: Vec<ContenderActivity>,
}

/// The contender and the slot that a brain belongs to.
#[derive(Clone)]
pub(super) struct Owner {
    pub contender: usize,
    pub slot: Slot,
}

#[derive(Clone)]
pub(super) struct ContenderActivity {
    /// How many samples found one of its bots in each patch of the floor plan.
    pub visits: Vec<u32>,
    /// What its first bot did.
    pub timeline: Vec<TimelineEntry>,
    first_bot: Option<Entity>,
}

struct BotActivity {
    entity: Entity,
    owner: Owner,
    node: Option<String>,
    time_in_nodes: BTreeMap<String, Duration>,
    /// This goes on while the entity has no `Bot`, as when it is dead, until it is despawned.
    lifetime: Duration,
    switches: u32,
}

impl BotActivity {
    fn add_step(&mut self, node: Option<&str>, step: Duration) {
        if self.node.as_deref() != node {
            // A bot's first choice is not a switch.
            self.switches += u32::from(!self.time_in_nodes.is_empty());
            self.node = node.map(str::to_owned);
        }
        self.lifetime += step;
        let Some(node) = node else { return };
        match self.time_in_nodes.get_mut(node) {
            Some(total) => *total += step,
            None => _ = self.time_in_nodes.insert(node.to_owned(), step),
        }
    }
}

impl Activity {
    pub fn new(
        owners: HashMap<AssetId<BrainFile>, Owner>,
        contender_count: usize,
        floor_plan: Option<FloorPlan>,
    ) -> Self {
        let visits = vec![0; floor_plan.as_ref().map_or(0, FloorPlan::patch_count)];
        let blank = ContenderActivity { visits, timeline: Vec::new(), first_bot: None };
        Self {
            owners,
            floor_plan,
            known: default(),
            bots: Vec::new(),
            contenders: vec![blank; contender_count],
        }
    }

    /// Adds the switches and the time in each node.
    pub fn add_to(&self, measures: &mut Measures, scenario: &dyn Scenario) {
        for bot in &self.bots {
            let Owner { contender, slot } = &bot.owner;
            let values = &mut measures.contenders[*contender];
            let seconds = bot.lifetime.as_secs_f64();
            let switches = values.means.entry(Measure::SWITCHES.name()).or_default();
            switches.add(f64::from(bot.switches) * 60.0, seconds);
            *values.bot_seconds.entry(slot.name.clone()).or_default() += seconds;

            for (node, time) in &bot.time_in_nodes {
                let Some(label) = scenario.node_label(slot.role.as_deref(), node) else { continue };
                let total = values.node_seconds.entry(label).or_default();
                total.slot.clone_from(&slot.name);
                total.seconds += time.as_secs_f64();
            }
        }
    }

    fn add_new_bots<'a>(&mut self, bots: impl Iterator<Item = (Entity, &'a Bot)>) {
        let mut new_bots: Vec<_> = bots.filter(|(entity, _)| !self.known.contains(entity)).collect();
        new_bots.sort_by_key(|(entity, _)| entity.index());
        for (entity, bot) in new_bots {
            let Some(owner) = self.owners.get(&bot.brain().id()) else { continue };
            self.known.insert(entity);
            self.contenders[owner.contender].first_bot.get_or_insert(entity);
            self.bots.push(BotActivity {
                entity,
                owner: owner.clone(),
                node: None,
                time_in_nodes: BTreeMap::new(),
                lifetime: Duration::ZERO,
                switches: 0,
            });
        }
    }
}

/// Runs in every tick, between deciding and acting.
pub(super) fn record_activity(
    time: Res<Time>,
    mut activity: ResMut<Activity>,
    bots: Query<(Entity, &Bot)>,
    entities: Query<Option<&Bot>>,
    positions: WorldPositions,
) {
    activity.add_new_bots(bots.iter());
    let Activity { bots: records, contenders, floor_plan, .. } = &mut *activity;
    let sampled_plan = floor_plan.as_ref().filter(|_| Trace::is_due(&time));
    let step_start = (time.elapsed() - time.delta()).as_secs_f64();

    for record in records {
        let contender = &mut contenders[record.owner.contender];
        let components = entities.get(record.entity).ok();
        let node = components.and_then(|bot| bot?.activity());
        if contender.first_bot == Some(record.entity)
            && contender.timeline.last().is_none_or(|(_, last)| last.as_deref() != node)
        {
            contender.timeline.push((step_start, node.map(str::to_owned)));
        }

        if components.is_none() {
            continue;
        }
        record.add_step(node, time.delta());
        if let Some(plan) = sampled_plan
            && let Some(position) = positions.of(record.entity)
        {
            contender.visits[plan.patch_at(plan.project(position))] += 1;
        }
    }
}

/// Lists the bots in an order that does not change as components come and go.
pub(super) fn bots_in_order(world: &mut World) -> Vec<Entity> {
    let mut bots: Vec<Entity> = world.query_filtered::<Entity, With<Bot>>().iter(world).collect();
    bots.sort_by_key(|bot| bot.index());
    bots
}
