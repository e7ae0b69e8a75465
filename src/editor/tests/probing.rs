//! Which of a game's inputs the editor calls, to fill its lists.

use super::*;
use crate::plugin::registered::{Probe, registered_inputs};

/// Whether an input that the bot's brain does not declare gets a value, and whether one that it declares does.
fn has_values(can_unwind: bool) -> [bool; 2] {
    let mut harness = EditorHarness::new();
    let bot = harness.bot;
    let inputs = registered_inputs(harness.world_mut(), bot, &mut Probe::new(can_unwind));
    ["worth", "health"].map(|name| !inputs.iter().find(|input| input.name == name).unwrap().values.is_empty())
}

#[test]
fn where_a_panic_aborts_only_the_brains_own_inputs_are_called() {
    assert_eq!(has_values(false), [false, true]);
}

#[test]
fn where_a_panic_can_be_caught_every_input_is_tried() {
    assert_eq!(has_values(true), [true, true]);
}
