//! The game with no window, for the commands `sim`, `compare`, `tune` and `check`.

use bevy::prelude::*;
use ganas::{prelude::*, scenario::*};

use crate::{Bowl, Energy, Hunger, Play, RUG, rules};

const HAPPY_TIME: Measure = Measure::more_is_better("happy time", "s").with_phrase("is happy for longer");

#[derive(Component, Default)]
struct HappySeconds(f32);

/// A cat is happy while it plays and is not hungry.
fn count_happy_time(time: Res<Time>, mut cats: Query<(&Hunger, &mut HappySeconds), With<Play>>) {
    for (hunger, mut happy) in &mut cats {
        if hunger.0 < 50.0 {
            happy.0 += time.delta_secs();
        }
    }
}

pub struct Cats;

impl Scenario for Cats {
    fn build(&self, app: &mut App) {
        app.add_plugins((GanasPlugin::default(), rules));
        app.add_systems(FixedUpdate, count_happy_time.after(GanasSystems::Act));
    }

    fn contenders(&self) -> Vec<Contender> {
        vec![Contender::new("cat", "cat.brain.ron"), Contender::new("greedy", "greedy.brain.ron")]
    }

    fn measures(&self) -> Vec<Measure> {
        vec![HAPPY_TIME]
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        // Each seed puts the bowls somewhere else.
        let mut random = fastrand::Rng::with_seed(run.seed());
        for taste in [0.6, 1.0] {
            let distance = 100.0 + 300.0 * random.f32();
            world.spawn((Bowl { taste }, Transform::from_translation(RUG + Vec3::X * distance)));
        }

        for name in run.contenders() {
            world.spawn((
                Name::new(name.to_owned()),
                Bot::new(run.brain_of(name)),
                Energy(100.0),
                Hunger(0.0),
                HappySeconds::default(),
                Transform::from_translation(RUG),
            ));
        }
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        for (name, happy) in world.query::<(&Name, &HappySeconds)>().iter(world) {
            measures.record(name, HAPPY_TIME, happy.0);
        }
    }
}
