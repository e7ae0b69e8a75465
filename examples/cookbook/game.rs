//! A Bevy app with no window, whose clock is stepped by hand.

use std::time::Duration;

use bevy::{ecs::component::Mutable, prelude::*, time::TimeUpdateStrategy};
use ganas::prelude::*;

use crate::log::{Log, record_start};

const STEP: Duration = Duration::from_millis(100);

/// A place on the field, in metres.
pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub struct Game {
    app: App,
    /// The files that `preload` keeps loaded.
    preloaded: Vec<Handle<BrainFile>>,
}

impl Game {
    /// Starts a recipe on an open field of 40 by 40 m.
    pub fn new(recipe: fn(&mut App)) -> Self {
        Self::without_ganas(move |app: &mut App| {
            app.add_plugins((GanasPlugin::default(), GridPlugin::default()))
                .insert_resource(GridTerrain::on_xy(Grid::from_fn(40, 40, |_, _| true)));
            recipe(app);
        })
    }

    /// Starts a recipe that adds `GanasPlugin` itself.
    pub fn without_ganas(recipe: impl Plugin) -> Self {
        let assets = AssetPlugin {
            file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets/cookbook").into(),
            ..default()
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, recipe))
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .init_resource::<Log>()
            .add_observer(record_start);
        app.update();

        let mut game = Self { app, preloaded: Vec::new() };
        for file in game.files_in_use() {
            game.wait_for(&file);
        }
        game
    }

    /// Loads a file that the recipe will need later.
    pub fn preload(&mut self, path: &'static str) {
        let file = self.world().resource::<AssetServer>().load(path);
        self.wait_for(&file);
        self.preloaded.push(file);
    }

    /// Plays for this much game time, as fast as the computer can.
    pub fn play_for(&mut self, seconds: f32) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        let steps = (seconds / STEP.as_secs_f32()).round() as u32;
        for _ in 0..steps {
            self.app.update();
        }

        let problems = self.world().resource::<Brains>().problems();
        assert!(problems.is_empty(), "{problems}");
    }

    /// Adds a line to the log, to say what the player or the level does.
    pub fn narrate(&mut self, text: &str) {
        let seconds = self.world().resource::<Time<Virtual>>().elapsed_secs();
        self.world().resource_mut::<Log>().narrate(seconds, text);
    }

    pub fn log(&self) -> &Log {
        self.app.world().resource()
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// The entity with this `Name`.
    pub fn entity(&mut self, wanted: &str) -> Entity {
        let mut names = self.world().query::<(Entity, &Name)>();
        let found = names.iter(self.app.world()).find(|(_, name)| name.as_str() == wanted);
        let (entity, _) = found.expect("an entity should have that name");
        entity
    }

    /// A component of the entity with this `Name`.
    pub fn get<C: Component<Mutability = Mutable>>(&mut self, name: &str) -> Mut<'_, C> {
        let entity = self.entity(name);
        self.world().get_mut(entity).expect("the entity should have that component")
    }

    fn files_in_use(&mut self) -> Vec<Handle<BrainFile>> {
        let world = self.world();
        let mut files = Vec::new();
        for bot in world.query::<&Bot>().iter(world) {
            files.push(bot.brain().clone());
        }
        for squad in world.query::<&Squad>().iter(world) {
            files.push(squad.tactic().clone());
        }
        files
    }

    /// Updates the app with its clock stopped until a file has loaded, so that every run is the same.
    fn wait_for(&mut self, file: &Handle<BrainFile>) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while self.world().resource::<Brains>().state(file) == LinkState::Loading {
            let state = self.world().resource::<AssetServer>().load_state(file);
            assert!(!state.is_failed(), "{state:?}");
            self.app.update();
        }
    }
}

#[cfg(test)]
impl Game {
    pub fn position(&mut self, name: &str) -> Vec3 {
        self.get::<Transform>(name).translation
    }

    pub fn distance(&mut self, one: &str, other: &str) -> f32 {
        self.position(one).distance(self.position(other))
    }

    /// The node that a bot is running now.
    pub fn node(&mut self, bot: &str) -> String {
        self.get::<Bot>(bot).node().map_or("idle", |node| node.path()).to_owned()
    }
}
