//! How a bot has spent a run.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;

/// A switch back to the node that was left less than this ago is dithering.
const UNDONE_WITHIN: Duration = Duration::from_secs(1);
/// A bot is stuck if it has a destination, yet stays within this distance for this long.
const STUCK_METRES: f32 = 0.5;
const STUCK_AFTER: Duration = Duration::from_secs(5);

#[derive(Component, Clone, Default)]
pub struct BotStats {
    pub time_in_nodes: BTreeMap<String, Duration>,
    pub switches: u32,
    pub undone_switches: u32,
    pub was_in_a_wall: bool,
    pub was_stuck: bool,
    node: Option<String>,
    /// The node before this one, and when it was left.
    left: Option<(Option<String>, Duration)>,
    /// Where it has lingered since when.
    anchor: (Vec3, Duration),
}

impl BotStats {
    /// Counts one step in a node. If that is a switch, gives the node that was left.
    pub fn note_node(&mut self, node: Option<&str>, time: &Time) -> Option<Option<String>> {
        match node.map(|node| (node, self.time_in_nodes.get_mut(node))) {
            Some((_, Some(total))) => *total += time.delta(),
            Some((node, None)) => _ = self.time_in_nodes.insert(node.to_owned(), time.delta()),
            None => {}
        }
        if self.node.as_deref() == node {
            return None;
        }
        let from = std::mem::replace(&mut self.node, node.map(str::to_owned));
        let is_first_step = time.elapsed() == time.delta();
        if !is_first_step {
            let before = self.left.replace((from.clone(), time.elapsed()));
            let is_undone = before
                .is_some_and(|(left, when)| left == self.node && time.elapsed() - when <= UNDONE_WITHIN);
            self.switches += 1;
            self.undone_switches += u32::from(is_undone);
        }
        Some(from)
    }
}

pub fn note_movement(
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut bots: Query<(&Transform, &Mover, &mut BotStats)>,
) {
    for (transform, mover, mut tally) in &mut bots {
        let here = transform.translation;
        tally.was_in_a_wall |= !terrain.grid().is_floor(Grid::cell_at(here.xy().into()));
        if mover.destination().is_none() || here.distance(tally.anchor.0) >= STUCK_METRES {
            tally.anchor = (here, time.elapsed());
        }
        tally.was_stuck |= time.elapsed() - tally.anchor.1 >= STUCK_AFTER;
    }
}

/// Such as "heal 10.0%, patrol 88.5%, (idle) 1.5%", from the seconds in each node and in all.
pub fn shares_in_words<'a>(nodes: impl Iterator<Item = (&'a String, &'a f64)>, seconds: f64) -> String {
    let mut shares: BTreeMap<&str, f64> = BTreeMap::new();
    for (node, time) in nodes {
        *shares.entry(node).or_default() += 100.0 * time / seconds;
    }
    let idle = 100.0 - shares.values().sum::<f64>();
    shares.extend((idle >= 0.05 && seconds > 0.0).then_some(("(idle)", idle)));
    shares.iter().map(|(node, share)| format!("{node} {share:.1}%")).collect::<Vec<_>>().join(", ")
}
