//! Utility AI for Bevy: bots that decide by response curves, which you can edit while the game runs.
//!
//! A **bot** has a **brain**, a file that lists what it could do as **nodes**. Each node turns the
//! game's **inputs** into a **value** through **curves**. The best node wins, and its **action**
//! runs, or its **scope** of further nodes is decided in turn.
//!
//! | To | See |
//! |---|---|
//! | put a bot in a Bevy game | `plugin`, with the feature of that name |
//! | build it and see why, on screen | `editor`, with the feature of that name |
//! | see in the world what bots do, see and remember | `overlay`, with the feature of that name |
//! | use physics, a navmesh or animations | `avian`, `landmass` and `animation`, with the features `avian3d`, `landmass` and `animation` |
//! | compare, tune and check the bots of your game | `scenario`, and `cli` with the feature of that name |
//! | decide with no engine | [`controller`] |
//! | load or sample a file | [`brain`], [`curve`], [`tree`] |
//! | have several bots act together | [`tactic`] |
//! | fit curves to examples, or tune them by play | [`tune`] |
//! | let the editor take your game back, and show ghosts | `rewind`, with the feature `editor` |
//! | find a way across a grid | [`nav`] |
//! | keep files and do long work, on the desktop and in a browser alike | [`platform`] |
//!
//! The project's `tutorial` folder goes step by step, and its `docs` folder is the manual.
#![doc = include_str!("guide.md")]
#![cfg_attr(feature = "plugin", doc = concat!("\n# A whole bot\n\n```no_run\n", include_str!("../examples/minimal.rs"), "```"))]
// A build without some features leaves unused what only they call.
#![cfg_attr(
    not(all(feature = "window", feature = "animation", feature = "landmass")),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "animation")]
pub mod animation;
#[cfg(feature = "avian3d")]
pub mod avian;
pub mod brain;
#[cfg(feature = "cli")]
pub mod cli;
mod clock;
pub mod controller;
pub mod curve;
#[cfg(feature = "editor")]
pub mod editor;
pub mod file;
mod hash;
#[cfg(feature = "landmass")]
pub mod landmass;
pub mod nav;
#[cfg(feature = "overlay")]
pub mod overlay;
pub mod platform;
#[cfg(feature = "plugin")]
pub mod plugin;
pub mod prelude;
#[cfg(feature = "editor")]
pub mod rewind;
#[cfg(feature = "plugin")]
pub mod scenario;
pub mod score;
mod spatial;
pub mod tactic;
mod text;
pub mod tree;
pub mod tune;
