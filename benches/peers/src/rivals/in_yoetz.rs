//! The plain brain and the targets in bevy-yoetz, which leaves all scoring to the game's own systems.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_yoetz::prelude::*;

use super::{
    game::{Report, Rival, RivalGame, spawn_bots},
    points::Points,
};
use crate::{
    plugin::Step,
    squad::{
        game::Activity,
        workload::{Counter, Features, Number, Senses, TARGETED_ACTION},
    },
    workload::{Readings, score},
};

#[derive(YoetzSuggestion)]
enum Doing {
    Zero,
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven {
        #[yoetz(key)]
        point: Option<usize>,
    },
}

type Advisor = YoetzAdvisor<Doing>;

pub fn new_game(features: Features) -> RivalGame {
    let mut app = App::new();
    app.add_plugins(YoetzPlugin::<Doing>::new(Step));
    if features.targets {
        app.init_resource::<Points>().add_systems(Step, suggest_with_targets.in_set(YoetzSystems::Suggest));
    } else {
        app.add_systems(Step, suggest.in_set(YoetzSystems::Suggest));
    }
    let actions = (
        act::<DoingZero>,
        act::<DoingOne>,
        act::<DoingTwo>,
        act::<DoingThree>,
        act::<DoingFour>,
        act::<DoingFive>,
        act::<DoingSix>,
        act::<DoingSeven>,
    );
    app.add_systems(Step, actions.in_set(YoetzSystems::Act));

    // The brain has no momentum, so the running action gets no bonus.
    spawn_bots(&mut app, features, |_| Advisor::new(0.0));
    let schedules = vec![Step.intern()];
    RivalGame::new(Rival { name: "bevy-yoetz", app, schedules, reports, has_timers: false })
}

/// One system makes all the suggestions, so that it visits each bot only once.
fn suggest(mut bots: Query<(&Senses, &mut Advisor)>) {
    for (senses, mut advisor) in &mut bots {
        suggest_first_seven(&mut advisor, &senses.0);
        advisor.suggest(score::<7>(&senses.0), Doing::Seven { point: None });
    }
}

fn suggest_with_targets(mut bots: Query<(&Senses, &Transform, &mut Advisor)>, points: Res<Points>) {
    for (senses, transform, mut advisor) in &mut bots {
        suggest_first_seven(&mut advisor, &senses.0);
        let Some(point) = points.nearest(transform.translation, |_| true) else { continue };
        let factor = points.distance_factor(transform.translation, point);
        advisor.suggest(score::<TARGETED_ACTION>(&senses.0) * factor, Doing::Seven { point: Some(point) });
    }
}

#[inline]
fn suggest_first_seven(advisor: &mut Advisor, readings: &Readings) {
    advisor.suggest(score::<0>(readings), Doing::Zero);
    advisor.suggest(score::<1>(readings), Doing::One);
    advisor.suggest(score::<2>(readings), Doing::Two);
    advisor.suggest(score::<3>(readings), Doing::Three);
    advisor.suggest(score::<4>(readings), Doing::Four);
    advisor.suggest(score::<5>(readings), Doing::Five);
    advisor.suggest(score::<6>(readings), Doing::Six);
}

fn act<Action: Component>(mut bots: Query<&mut Counter, With<Action>>) {
    bots.iter_mut().for_each(|mut counter| counter.0 += 1);
}

fn activity_of(key: &DoingKey) -> Activity {
    let untargeted = |action| Activity { action: Some(action), point: None };
    match *key {
        DoingKey::Zero => untargeted(0),
        DoingKey::One => untargeted(1),
        DoingKey::Two => untargeted(2),
        DoingKey::Three => untargeted(3),
        DoingKey::Four => untargeted(4),
        DoingKey::Five => untargeted(5),
        DoingKey::Six => untargeted(6),
        DoingKey::Seven { point } => Activity { action: Some(7), point },
    }
}

/// An advisor keeps no count of its decisions, and has no way to skip one. The ticks acted in stand for them.
fn reports(world: &mut World) -> Vec<Report> {
    let report = |(bot, advisor, counter): (&Number, &Advisor, &Counter)| {
        let activity = advisor.active_key().as_ref().map(activity_of).unwrap_or_default();
        Report { bot: bot.0, activity, decisions: counter.0 }
    };
    world.query::<(&Number, &Advisor, &Counter)>().iter(world).map(report).collect()
}
