//! Two foragers race for berries. Ganas compares their brains, and then tunes the loser's.
//!
//! `cargo run --example compare` does both. `cargo run --example compare -- help` lists the commands.

use std::{error::Error, process::ExitCode, time::Duration};

use bevy::prelude::*;
use ganas::{prelude::*, scenario::*};

const FIELD: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(40.0) };
const BERRY_COUNT: usize = 12;
const METRES_A_SECOND: f32 = 4.0;

const FOOD: Measure = Measure::more_is_better("food", "a run").with_phrase("gathers more food");
const BERRIES: Measure = Measure::neutral("berries", "a run").with_phrase("picks more berries");

/// All of the game's chance comes from here, so one seed always gives the same run.
#[derive(Resource)]
struct Chance(fastrand::Rng);

impl Chance {
    fn place(&mut self) -> Transform {
        let fraction = Vec2::new(self.0.f32(), self.0.f32());
        Transform::from_translation((fraction * FIELD.size()).extend(0.0))
    }
}

#[derive(Component)]
struct Berry {
    size: f32,
}

#[derive(Component, Default)]
struct Basket {
    food: f32,
    berries: u32,
}

fn grow_berries(mut commands: Commands, mut chance: ResMut<Chance>, berries: Query<&Berry>) {
    for _ in berries.count()..BERRY_COUNT {
        let size = 1.0 + 4.0 * chance.0.f32();
        commands.spawn((Berry { size }, chance.place()));
    }
}

#[derive(Component, Reflect, Default)]
struct Gather;

fn gather(
    mut commands: Commands,
    time: Res<Time>,
    mut foragers: Query<(&mut Run<Gather>, &mut Transform, &mut Basket)>,
    berries: Query<(&Berry, &Transform), Without<Basket>>,
) {
    for (mut run, mut transform, mut basket) in &mut foragers {
        let Some(Target::Entity(target)) = run.target() else { continue };
        let Ok((berry, place)) = berries.get(target) else { continue };

        let step = METRES_A_SECOND * time.delta_secs();
        transform.translation = transform.translation.move_towards(place.translation, step);
        if transform.translation == place.translation {
            basket.food += berry.size;
            basket.berries += 1;
            commands.entity(target).try_despawn();
            run.succeed();
        }
    }
}

struct Berries;

impl Scenario for Berries {
    fn build(&self, app: &mut App) {
        app.add_plugins(GanasPlugin::default())
            .add_targets::<Berry>("berries")
            .add_input("size", |berry: &Berry| berry.size)
            .add_input("distance", target_distance)
            .add_action::<Gather>("gather")
            .add_systems(FixedUpdate, (gather, grow_berries).chain().in_set(GanasSystems::Act));
    }

    fn contenders(&self) -> Vec<Contender> {
        vec![Contender::new("greedy", "greedy.brain.ron"), Contender::new("thrifty", "thrifty.brain.ron")]
    }

    fn measures(&self) -> Vec<Measure> {
        vec![FOOD, BERRIES]
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let mut chance = Chance(fastrand::Rng::with_seed(run.seed()));
        for name in run.contenders() {
            let bot = Bot::new(run.brain_of(name));
            world.spawn((Name::new(name.to_owned()), bot, Basket::default(), chance.place()));
        }
        world.insert_resource(chance);
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        for (name, basket) in world.query::<(&Name, &Basket)>().iter(world) {
            measures.record(name, FOOD, basket.food);
            measures.record(name, BERRIES, basket.berries);
        }
    }

    // The methods from here on are optional.

    fn length(&self) -> Duration {
        Duration::from_secs(30)
    }

    fn files(&self) -> Files {
        Files::in_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets/berries"))
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::on_xy(FIELD))
    }
}

fn compare_and_tune() -> Result<(), Box<dyn Error>> {
    let runner = Runner::new(Berries);
    println!("{}\n", runner.compare(0..20)?);

    let plan = TuningPlan::new("food").with_slot("greedy").with_rounds(8).with_seeds(2).with_test_seeds(30);
    println!("{}", runner.tune(&plan)?.verdict());
    Ok(())
}

fn main() -> ExitCode {
    let has_command = std::env::args_os().len() > 1;
    if has_command {
        return ganas::cli::run(Berries);
    }
    if let Err(error) = compare_and_tune() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[test]
fn the_thrifty_forager_gathers_more() {
    let comparison = Runner::new(Berries).compare(0..10).unwrap();
    assert_eq!(comparison.measure("food").unwrap().winner(), Some("thrifty"));
}
