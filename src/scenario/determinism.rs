//! Playing one run twice, side by side, to find where the two first differ.

use std::time::Duration;

use bevy::prelude::*;

use super::{Measures, Progress, Simulation, activity::bots_in_order};
use crate::{
    file::Diagnostic,
    platform::yield_now,
    plugin::{Bot, name_of, world_position},
};

const CAUSES: &str = "draw all chance from `run.seed()`; do not read the wall clock or a static, or depend on the \
    order of a HashMap; list the brains that are loaded during a run in `Scenario::other_brains`";

/// Steps two copies of a run for at most `limit`, and gives an error at the first difference.
pub(super) async fn replay(
    name: &str,
    [first, second]: [&mut Simulation; 2],
    limit: Duration,
    progress: &Progress,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut difference = bot_difference(first.world_mut(), second.world_mut());
    while difference.is_none() && first.elapsed() < limit && !progress.is_stopped() {
        yield_now().await;
        let first_goes_on = first.step_unless_over()?;
        let second_goes_on = second.step_unless_over()?;
        if first_goes_on != second_goes_on {
            difference = Some("one run is over and the other is not".to_owned());
        } else if first_goes_on {
            difference = bot_difference(first.world_mut(), second.world_mut());
        } else {
            break;
        }
    }
    let difference = difference.or_else(|| measure_difference(&first.measures(), &second.measures()));

    Ok(difference.map(|difference| {
        let message = format!(
            "{name} is not deterministic: two runs with seed {} first differ at tick {} ({:.2} s), where {difference}",
            first.world().resource::<super::RunSetup>().seed(),
            first.steps_taken(),
            first.elapsed().as_secs_f64(),
        );
        Diagnostic::error(name, message).with_help(CAUSES)
    }))
}

fn bot_difference(first: &mut World, second: &mut World) -> Option<String> {
    let first_bots = bots_in_order(first);
    let second_bots = bots_in_order(second);
    let in_turn =
        |what: &str, one: String, other: String| format!("{what} {one} in one and {other} in the other");

    for (&one, &other) in first_bots.iter().zip(&second_bots) {
        let about_bot = |verb: &str| format!("the bot {:?} {verb}", name_of(first, one));
        let nodes = [node_of(first, one), node_of(second, other)];
        if nodes[0] != nodes[1] {
            let [one, other] =
                nodes.map(|node| node.map_or("idle".to_owned(), |node| format!("in {node:?}")));
            return Some(in_turn(&about_bot("is"), one, other));
        }
        let positions = [position_of(first, one), position_of(second, other)];
        // Bits are compared, so that a position of NaN equals itself.
        let bits = positions.map(|position| position.to_array().map(f32::to_bits));
        if bits[0] != bits[1] {
            return Some(in_turn(&about_bot("is at"), positions[0].to_string(), positions[1].to_string()));
        }
    }
    let counts = [first_bots.len(), second_bots.len()];
    (counts[0] != counts[1])
        .then(|| in_turn("there are", format!("{} bots", counts[0]), counts[1].to_string()))
}

fn node_of(world: &World, bot: Entity) -> Option<&str> {
    world.get::<Bot>(bot)?.activity()
}

fn position_of(world: &World, bot: Entity) -> Vec3 {
    world_position(world, bot).unwrap_or_default()
}

fn measure_difference(first: &Measures, second: &Measures) -> Option<String> {
    for (one, other) in first.contenders.iter().zip(&second.contenders) {
        for measure in &first.declared {
            let values = [one.mean(measure.name()), other.mean(measure.name())];
            if values[0] != values[1] {
                let [in_one, in_other] =
                    values.map(|value| value.map_or("nothing".to_owned(), |value| value.to_string()));
                let subject = format!("{:?} of {}", measure.name(), one.name);
                return Some(format!(
                    "the bots agree, but {subject} is {in_one} in one and {in_other} in the other"
                ));
            }
        }
    }
    None
}
