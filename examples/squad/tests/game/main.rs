//! The squad game, and what Ganas needs a whole engine to show: physics, a navmesh, scenes, rollback and picking.
//!
//! One binary, because each that links Bevy takes seconds to link.

mod animation;
mod battles;
#[rustfmt::skip]
mod manual;
mod navmesh;
mod physics;
mod rewinding;
mod rollback;
mod saving;
mod scenes;
mod screen;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use ganas::prelude::*;

const STEP: Duration = Duration::from_millis(20);

/// A target in the set `goals`.
#[derive(Component)]
struct Goal;

/// How each node that has ended did so.
#[derive(Resource, Default)]
struct Outcomes(Vec<Option<Outcome>>);

/// A small headless game, for one test to fill.
struct TestGame(App);

impl TestGame {
    fn new(add_plugins: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, GanasPlugin::default()));
        add_plugins(&mut app);
        Self::of(app)
    }

    fn of(mut app: App) -> Self {
        app.insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .init_resource::<Outcomes>()
            .add_targets::<Goal>("goals")
            .add_observer(|ended: On<NodeEnded>, mut outcomes: ResMut<Outcomes>| {
                outcomes.0.push(ended.outcome)
            });
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    fn spawn_at(&mut self, position: Vec3, bundle: impl Bundle) -> Entity {
        self.world().spawn((Transform::from_translation(position), bundle)).id()
    }

    fn bot(&mut self, brain: &str) -> Bot {
        Bot::new(self.world().add_asset(BrainFile::from_text("test.brain.ron", brain)))
    }

    /// A bot that runs one action, once. `fields` are the rest of its node.
    fn bot_that_does(&mut self, action: &str, fields: &str) -> Bot {
        let node =
            format!(r#"(id: "only", score: Constant(1), cooldown: 999, then: Action("{action}"), {fields})"#);
        self.bot(&format!("(nodes: [{node}])"))
    }

    fn play(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP.as_secs_f32()).round() as u32 {
            self.0.update();
        }
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.0.world().get::<Transform>(entity).unwrap().translation
    }

    fn outcomes(&self) -> &[Option<Outcome>] {
        &self.0.world().resource::<Outcomes>().0
    }

    fn problems(&self) -> String {
        self.0.world().resource::<Brains>().problems().to_string()
    }
}
