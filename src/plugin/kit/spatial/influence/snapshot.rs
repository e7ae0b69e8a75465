//! Saving the stamps that walls block. Any other stamp follows from where its source is.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{InfluenceMaps, map::InfluenceMap};
use crate::{
    plugin::{
        entity_map::EntityMap,
        snapshot::{SavedBots, SnapshotPart},
        with_resource,
    },
    spatial::{Cell, InfluenceSpec, Stamp, is_on_map},
};

const RECORD: &str = "InfluenceMaps";

pub(crate) struct InfluenceSnapshot;

#[derive(Serialize, Deserialize)]
struct SavedStamp {
    /// What tells the maps apart whose sources stamp different cells.
    map: String,
    source: u64,
    group: Option<String>,
    cell: Cell,
    strength: f32,
    /// A `1` for each open cell, and a `0` for each other.
    open: String,
    next_wall_check: Duration,
}

/// Gives `None` for a map that walls do not block.
fn identity(spec: &InfluenceSpec) -> Option<String> {
    Some(format!("{} {} {} {}", spec.name, spec.radius, spec.cell, spec.blocked_at?))
}

impl SnapshotPart for InfluenceSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        let mut stamps = Vec::new();
        for map in &world.resource::<InfluenceMaps>().0 {
            let Some(identity) = identity(&map.spec) else { continue };
            stamps.extend(map.stamped.iter().map(|(entity, source)| SavedStamp {
                map: identity.clone(),
                source: entity.to_bits(),
                group: map.group_of(source).map(str::to_owned),
                cell: source.stamp.cell,
                strength: source.stamp.strength,
                open: source.stamp.is_open.iter().map(|is_open| if *is_open { '1' } else { '0' }).collect(),
                next_wall_check: source.next_wall_check,
            }));
        }
        stamps.sort_by(|a, b| a.map.cmp(&b.map).then(a.source.cmp(&b.source)));
        if !stamps.is_empty() {
            saved.set_record(RECORD, stamps);
        }
    }

    fn restore_before_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let stamps: Vec<SavedStamp> = saved.record(RECORD).unwrap_or_default();
        with_resource(world, |world, maps: &mut InfluenceMaps| {
            maps.match_brains(world.resource());
            for map in &mut maps.0 {
                let Some(identity) = identity(&map.spec) else { continue };
                *map = map.emptied();
                for stamp in stamps.iter().filter(|stamp| stamp.map == identity) {
                    stamp.restore(map, entities);
                }
            }
        });
    }
}

impl SavedStamp {
    fn restore(&self, map: &mut InfluenceMap, entities: EntityMap) {
        let is_open: Vec<bool> = self.open.bytes().map(|digit| digit == b'1').collect();
        // A save may have been edited, and such a stamp is made anew in the next tick.
        let fits = is_open.len() == map.kernel.cell_count() && is_on_map(self.cell);
        if let Some(source) = entities.entity(self.source).filter(|_| fits) {
            let stamp = Stamp { cell: self.cell, strength: self.strength, is_open };
            map.insert(source, self.group.as_deref(), stamp, self.next_wall_check);
        }
    }
}
