//! Jumping to the first moment at which two contenders do different things.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use ganas::{prelude::*, rewind::Rewind};

use super::start_run;
use crate::{
    games::trials::{TrialRun, field::Field, inputs::coin_of},
    stepping,
};

/// So many steps are played in a frame at most, so that the window stays alive in a long search.
const STEPS_A_FRAME: usize = 200;

#[derive(Resource, Default)]
pub struct Parting {
    /// The positions among the run's bots of the two that the game is being played forward for.
    sought: Option<[usize; 2]>,
    found: Option<Finding>,
}

struct Finding {
    time: Duration,
    text: String,
}

impl Parting {
    /// What the last search found, for as long as the game is at that moment.
    pub fn text_at(&self, time: Duration) -> Option<&str> {
        self.found.as_ref().filter(|finding| finding.time == time).map(|finding| finding.text.as_str())
    }
}

/// Offers a jump for the selected contender and each of the others.
pub fn show_buttons(ui: &mut Ui, world: &mut World) {
    let run = world.resource::<TrialRun>();
    let selected = world.resource::<Editor>().selected();
    let own = run.bots.iter().position(|bot| Some(*bot) == selected).unwrap_or(0);
    let names: Vec<&str> = run.map.contenders.iter().map(|entrant| entrant.name.as_str()).collect();
    if names.len() < 2 {
        return;
    }

    let mut sought = None;
    ui.label(format!("Jump to where {} parts", names[own]));
    for (other, name) in names.iter().enumerate().filter(|(other, _)| *other != own) {
        let hint = format!(
            "Play this seed from its start, and pause when {} and {name} first go different ways",
            names[own]
        );
        if ui.button(format!("from {name}")).on_hover_text(hint).clicked() {
            sought = Some([own, other]);
        }
    }
    if sought.is_some() {
        start_run(world, run.map.clone(), run.seed);
        world.resource_mut::<Parting>().sought = sought;
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

pub fn seek(world: &mut World) {
    let Some(pair) = world.resource::<Parting>().sought else { return };
    if stepping::link_state(world, &world.resource::<TrialRun>().brains) != LinkState::Ready {
        return;
    }
    for _ in 0..STEPS_A_FRAME {
        if let Some(found) = finding(world, pair) {
            world.insert_resource(Parting { sought: None, found: Some(found) });
            world.resource_mut::<Time<Virtual>>().pause();
            return;
        }
        Rewind::step(world);
    }
}

/// Positions are compared and not nodes, since two brains may have different names for the same thing.
fn finding(world: &World, pair: [usize; 2]) -> Option<Finding> {
    let run = world.resource::<TrialRun>();
    let time = run.clock.elapsed();
    let bots = pair.map(|index| world.entity(run.bots[index]));
    let [one, other] = pair.map(|index| &run.map.contenders[index].name);
    let [own_place, other_place] = bots.map(|bot| bot.get::<Field>().map(|field| field.at));
    if own_place == other_place {
        let text = format!("On this seed, {one} and {other} never part in {} s.", time.as_secs());
        return (time >= run.map.length).then_some(Finding { time, text });
    }

    let [own_choice, other_choice] = bots.map(choice_of);
    let choices = format!("{one} chose {own_choice}, and {other} chose {other_choice}.");
    Some(Finding { time, text: format!("They part at {:.1} s. {choices}", time.as_secs_f32()) })
}

/// Such as "heal", or "a coin worth 7".
fn choice_of(entity: EntityRef) -> String {
    let bot = entity.get::<Bot>();
    let target = bot.and_then(Bot::target);
    match entity.get::<Field>().zip(target).and_then(|(field, target)| coin_of(field, target)) {
        Some(coin) => format!("a coin worth {:.0}", coin.worth),
        None => bot.and_then(Bot::activity).unwrap_or("nothing").to_owned(),
    }
}
