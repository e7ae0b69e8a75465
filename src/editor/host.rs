//! The Bevy plugin and systems that connect the editor to the game.

pub(super) mod frame;
pub(super) mod game_control;
mod input_capture;
pub(super) mod plugin;
mod window_events;
