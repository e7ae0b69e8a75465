//! The Bevy systems that connect the editor to the game.

pub(crate) mod input_capture;
