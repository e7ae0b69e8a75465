//! The farmer's inputs and its action in Ganas. Its trees are in `assets`.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use ganas::prelude::*;

use super::rules::{Chore, Farmer, Progress};

const TICK: Duration = Duration::from_millis(100);

#[derive(Component)]
struct Body(Farmer);

#[derive(Component, Reflect, Default)]
struct DoChore {
    chore: String,
}

fn count_ticks(mut body: Single<&mut Body>) {
    body.0.ticks += 1;
}

fn work(mut bots: Query<(&DoChore, &mut Run<DoChore>, &mut Body)>) {
    for (action, mut run, mut body) in &mut bots {
        match body.0.work(Chore::named(&action.chore)) {
            Progress::Working => {}
            Progress::Done => run.succeed(),
            Progress::Failed => run.fail(),
        }
    }
}

pub fn play(farmer: Farmer, brain: &str, worked_ticks: usize) -> Farmer {
    let assets =
        AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").to_owned(), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, GanasPlugin::default()))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .add_input("fatigue", |body: &Body| body.0.fatigue as f32)
        .add_input("crop", |body: &Body| body.0.crop as f32)
        .add_action::<DoChore>("chore")
        .add_systems(FixedUpdate, (count_ticks, work).chain().in_set(GanasSystems::Act));

    let brain = app.world().resource::<AssetServer>().add(BrainFile::from_text("farmer.brain.ron", brain));
    while app.world().resource::<Brains>().get(&brain).is_none() {
        app.update();
        let problems = app.world().resource::<Brains>().problems();
        assert!(!problems.has_errors(), "{problems}");
    }
    let bot = app.world_mut().spawn((Bot::new(brain), Body(farmer))).id();
    loop {
        let farmer = &app.world().get::<Body>(bot).expect("the bot is never despawned").0;
        if !farmer.needs_more_ticks(worked_ticks) {
            return farmer.clone();
        }
        app.update();
    }
}
