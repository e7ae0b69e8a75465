//! What a game may leave out: senses, movement, stock actions, messages, usable objects and squads.
//!
//! The rest of the plugin does not import this module. Messages and squads reach it through
//! [`KitReaders`](super::inputs::KitReaders) and [`SnapshotPart`](super::snapshot::SnapshotPart).

pub(super) mod fact_actions;
pub(super) mod grid;
pub(crate) mod ground_search;
mod kind;
pub(super) mod learning;
pub(super) mod messages;
pub(super) mod mover;
pub(super) mod pooling;
pub(super) mod senses;
pub(super) mod spatial;
mod spatial_hash;
pub(super) mod squads;
pub(crate) mod steering;
pub(super) mod stock;
pub(super) mod terrain;
pub(super) mod usable;

use bevy::prelude::*;

use self::{
    grid::GridWalker,
    learning::Experience,
    messages::Inbox,
    mover::Mover,
    senses::{Facing, Hearing, Memory, Noticeable, SenseSettings, Sight},
    squads::Squad,
    stock::PatrolRoute,
    usable::Usable,
};
use super::blackboard::{Blackboard, Group, GroupBlackboards};
use super::snapshot::{
    add_part,
    components::{ComponentPart, ResourcePart},
};

/// Adds what a game needs of the kit even without its plugins: reflection, snapshots and warnings.
pub(super) fn register(app: &mut App) {
    app.register_type::<Blackboard>()
        .register_type::<Experience>()
        .register_type::<Facing>()
        .register_type::<GridWalker>()
        .register_type::<Group>()
        .register_type::<GroupBlackboards>()
        .register_type::<Hearing>()
        .register_type::<Inbox>()
        .register_type::<Memory>()
        .register_type::<Mover>()
        .register_type::<Noticeable>()
        .register_type::<PatrolRoute>()
        .register_type::<SenseSettings>()
        .register_type::<Sight>()
        .register_type::<Squad>()
        .register_type::<Usable>()
        .add_observer(mover::stop_when_suspended)
        .add_observer(senses::warnings::warn_without_stock_plugin);

    fact_actions::register(app);
    spatial::register(app);

    add_part(app, messages::MessageSnapshot);
    add_part(app, squads::SquadSnapshot);
    add_part(app, learning::LessonSnapshot);
    add_part(app, ResourcePart::<GroupBlackboards>::new("GroupBlackboards"));
    add_part(
        app,
        ComponentPart::new("Blackboard").made_by(Blackboard::default).cleared_by(Blackboard::clear),
    );
    add_part(app, ComponentPart::new("Memory").made_by(Memory::default).cleared_by(Memory::clear));
    add_part(app, ComponentPart::new("Mover").made_by(Mover::default).cleared_by(Mover::stop));
    add_part(app, ComponentPart::<Experience>::new("Experience"));
    add_part(app, ComponentPart::<Facing>::new("Facing"));
    add_part(app, ComponentPart::<PatrolRoute>::new("PatrolRoute"));
}
