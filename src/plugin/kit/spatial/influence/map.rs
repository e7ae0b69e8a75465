//! One influence map, with what each source has stamped on it.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    clock::is_over,
    plugin::{
        blackboard::Group,
        kit::{
            spatial::Plane,
            terrain::{SightLine, Terrain},
        },
    },
    spatial::{Cell, InfluenceGrid, InfluenceSpec, Kernel, Sources, Stamp, cell_at, centre_of},
};

/// A source that stands still looks at the walls again this often, since a door may have opened.
const WALL_CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct InfluenceMap {
    pub spec: InfluenceSpec,
    pub(super) kernel: Kernel,
    pub(super) plane: Plane,
    /// The sources of each group are summed apart, so that a bot can read its allies or the others.
    groups: Vec<GroupGrid>,
    pub(super) stamped: EntityHashMap<StampedSource>,
    /// Counts the updates, to find the sources that have gone.
    updates: u64,
}

struct GroupGrid {
    name: Option<String>,
    grid: InfluenceGrid,
}

pub(super) struct StampedSource {
    pub stamp: Stamp,
    pub next_wall_check: Duration,
    /// An index into the map's groups.
    group: usize,
    last_seen: u64,
}

/// An entity that stamps a map, as it is now.
pub(super) struct Source<'a> {
    pub entity: Entity,
    pub at: Vec3,
    pub strength: f32,
    pub group: Option<&'a str>,
}

impl InfluenceMap {
    pub(super) fn new(spec: &InfluenceSpec) -> Self {
        Self {
            spec: spec.clone(),
            kernel: Kernel::new(spec),
            plane: Plane::default(),
            groups: Vec::new(),
            stamped: EntityHashMap::default(),
            updates: 0,
        }
    }

    pub(super) fn emptied(&self) -> Self {
        Self { plane: self.plane, ..Self::new(&self.spec) }
    }

    /// Stamps again each source that has changed, and takes away the stamps of those that have gone.
    pub(super) fn update<'a>(
        &mut self,
        sources: impl Iterator<Item = Source<'a>>,
        terrain: &dyn Terrain,
        now: Duration,
    ) {
        self.plane = Plane::of(terrain);
        self.updates += 1;
        let mut present = 0;
        for source in sources {
            present += 1;
            self.update_source(&source, terrain, now);
        }
        if present < self.stamped.len() {
            let gone = self.stamped.iter().filter(|(_, source)| source.last_seen != self.updates);
            for entity in gone.map(|(entity, _)| *entity).collect::<Vec<_>>() {
                self.remove(entity);
            }
        }
    }

    fn update_source(&mut self, source: &Source, terrain: &dyn Terrain, now: Duration) {
        let cell = self.cell_of(source.at);
        let mut known_walls = None;
        if let Some(old) = self.stamped.get_mut(&source.entity) {
            old.last_seen = self.updates;
            let is_check_due = self.spec.blocked_at.is_some() && is_over(old.next_wall_check, now);
            if old.stamp.cell == cell && !is_check_due {
                if old.stamp.strength == source.strength
                    && self.groups[old.group].name.as_deref() == source.group
                {
                    return;
                }
                known_walls = Some((old.stamp.is_open.clone(), old.next_wall_check));
            }
        }
        let (is_open, next_wall_check) = known_walls
            .unwrap_or_else(|| (self.open_cells(source, cell, terrain), now + WALL_CHECK_INTERVAL));
        self.insert(
            source.entity,
            source.group,
            Stamp { cell, strength: source.strength, is_open },
            next_wall_check,
        );
    }

    /// For each cell of the kernel, whether the source can see it. It is empty if walls block nothing.
    fn open_cells(&self, source: &Source, [x, y]: Cell, terrain: &dyn Terrain) -> Vec<bool> {
        let Some(height) = self.spec.blocked_at else { return Vec::new() };
        let from = self.plane.raise(source.at, height);
        let is_open = |[across, along]: Cell| {
            let distance = ((across * across + along * along) as f32).sqrt() * self.spec.cell;
            let to = self.plane.lift(centre_of([x + across, y + along], self.spec.cell), from);
            // The corners of the square are beyond the radius, and need no raycast.
            distance == 0.0
                || (distance < self.spec.radius + self.spec.cell / 100.0
                    && terrain.can_see(SightLine::new(source.entity, from, source.entity, to)))
        };
        self.kernel.offsets().map(is_open).collect()
    }

    /// Puts a stamp in place of any that the entity had.
    pub(super) fn insert(
        &mut self,
        entity: Entity,
        group: Option<&str>,
        stamp: Stamp,
        next_wall_check: Duration,
    ) {
        let group = self.group_index(group);
        // The new stamp is added first, so that a tile which both touch is not freed between the two.
        self.groups[group].grid.add(&self.kernel, &stamp);
        let new = StampedSource { stamp, next_wall_check, group, last_seen: self.updates };
        if let Some(old) = self.stamped.insert(entity, new) {
            self.groups[old.group].grid.remove(&self.kernel, &old.stamp);
        }
    }

    fn remove(&mut self, entity: Entity) {
        if let Some(old) = self.stamped.remove(&entity) {
            self.groups[old.group].grid.remove(&self.kernel, &old.stamp);
        }
    }

    /// The grid of a group that has gone is used again, so that the list does not grow without end.
    fn group_index(&mut self, name: Option<&str>) -> usize {
        if let Some(index) = self.groups.iter().position(|group| group.name.as_deref() == name) {
            return index;
        }
        let index = self.groups.iter().position(|group| group.grid.is_empty()).unwrap_or_else(|| {
            self.groups.push(GroupGrid { name: None, grid: InfluenceGrid::default() });
            self.groups.len() - 1
        });
        self.groups[index].name = name.map(str::to_owned);
        index
    }

    pub(super) fn group_of(&self, source: &StampedSource) -> Option<&str> {
        self.groups[source.group].name.as_deref()
    }

    pub(super) fn cell_of(&self, point: Vec3) -> Cell {
        cell_at(self.plane.flatten(point), self.spec.cell)
    }

    pub(super) fn total_at(&self, point: Vec3) -> f32 {
        let cell = self.cell_of(point);
        InfluenceGrid::to_value(self.groups.iter().map(|group| group.grid.steps_at(cell)).sum())
    }

    /// The value at a point, as one bot reads it. The bot's own stamp never counts.
    pub fn seen_by(&self, world: &World, bot: Entity, from: Sources, point: Vec3) -> f32 {
        let own_group = world.get::<Group>(bot).map(Group::name);
        let counts = |group: &GroupGrid| {
            let is_allied = own_group.is_some() && group.name.as_deref() == own_group;
            match from {
                Sources::All => true,
                Sources::Allies => is_allied,
                Sources::Others => !is_allied,
            }
        };
        let cell = self.cell_of(point);
        let all: i64 =
            self.groups.iter().filter(|group| counts(group)).map(|group| group.grid.steps_at(cell)).sum();
        let own = self.stamped.get(&bot).filter(|own| counts(&self.groups[own.group]));
        InfluenceGrid::to_value(all - own.map_or(0, |own| own.stamp.steps_at(&self.kernel, cell)))
    }
}
