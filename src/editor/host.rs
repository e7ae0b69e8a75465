//! The Bevy plugin and systems that connect the editor to the game.

mod camera;
pub(super) mod frame;
pub(super) mod game_control;
mod input_capture;
#[cfg(feature = "overlay")]
mod overlay;
mod picking;
pub(super) mod plugin;
mod rewinding;
pub(super) mod window_events;
