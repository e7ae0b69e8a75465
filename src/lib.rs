//! Ganas.
// The engine-free build leaves unused what only the plugin and the editor call.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

pub mod brain;
pub mod controller;
pub mod curve;
#[cfg(feature = "editor")]
pub mod editor;
pub mod file;
pub mod nav;
#[cfg(feature = "plugin")]
pub mod plugin;
pub mod prelude;
pub mod score;
