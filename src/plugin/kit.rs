//! What a game may leave out: senses, movement, stock actions, messages, usable objects and squads.
//!
//! The rest of the plugin does not import this module. Messages and squads reach it through
//! [`KitReaders`](super::inputs::KitReaders) and [`SnapshotPart`](super::snapshot::SnapshotPart), which
//! `GanasPlugin` connects.

pub(super) mod blackboard;
pub(super) mod grid;
pub(super) mod learning;
pub(super) mod messages;
pub(super) mod mover;
pub(super) mod senses;
mod spatial_hash;
pub(super) mod squads;
pub(super) mod stock;
pub(super) mod terrain;
pub(super) mod usable;
