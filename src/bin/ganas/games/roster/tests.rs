//! Staging scenes in the lab and the campus, and what holds for both.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use ganas::file::{Diagnostics, Source, Value};

use super::*;
use crate::{
    files,
    games::{campus, stealth},
};

pub struct Scene(pub App);

pub fn shipped(name: &str) -> String {
    files::read_text(&format!("maps/{name}.map.ron"), u64::MAX - 1).unwrap().text().to_owned()
}

pub fn read(text: &str) -> Result<RosterMap, Diagnostics> {
    let root = Value::parse(&Source::new("maps/test.map.ron", text))?;
    let reader = if (campus::KIND.recognises)(&root) { campus::READER } else { stealth::READER };
    RosterMap::read("test", &root, reader)
}

impl Scene {
    pub fn of(text: &str, playing: usize, seed: u64) -> Self {
        Self(headless(RosterMap { playing, ..read(text).unwrap() }, Setup { seed, ..default() }))
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn roster(&self) -> &Roster {
        self.0.world().resource()
    }

    pub fn restart(&mut self, seed: u64) {
        let map = self.roster().map.clone();
        start_run(self.world(), map, Setup { seed, ..default() });
    }

    fn step(&mut self) {
        step(self.world());
        // Bevy keeps each removal of a component until the end of the frame, and a scene has no frames.
        self.world().clear_trackers();
    }

    pub fn run(&mut self, seconds: f32) {
        let steps = (seconds / self.roster().map.step.as_secs_f32()).round() as u32;
        for _ in 0..steps {
            self.step();
        }
    }

    pub fn happens_within(&mut self, seconds: f32, condition: impl Fn(&Self) -> bool) -> bool {
        let end = self.roster().clock.elapsed_secs() + seconds;
        while !condition(self) && self.roster().clock.elapsed_secs() < end {
            self.step();
        }
        condition(self)
    }

    /// Until someone is in a node whose path ends so.
    #[track_caller]
    pub fn expect(&mut self, name: &str, node: &str, seconds: f32) {
        let happens = self.happens_within(seconds, |scene| scene.node(name).ends_with(node));
        assert!(
            happens,
            "{name} is in {}, not {node}, as {}",
            self.node(name),
            self.roster().map.cast().name
        );
    }

    pub fn find(&self, name: &str) -> Option<Entity> {
        self.roster().people.iter().copied().find(|one| self.get::<Name>(*one).as_str() == name)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn change<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        name: &str,
    ) -> Mut<'_, C> {
        let person = self.find(name).unwrap();
        self.world().get_mut(person).unwrap()
    }

    pub fn node(&self, name: &str) -> &str {
        self.find(name)
            .and_then(|one| self.0.world().get::<Bot>(one)?.node())
            .map_or("nothing", |node| node.path())
    }

    pub fn at(&self, name: &str) -> Vec2 {
        self.get::<Transform>(self.find(name).unwrap()).translation.xy()
    }

    pub fn put(&mut self, name: &str, x: f32, y: f32) {
        self.change::<Transform>(name).translation = Vec3::new(x, y, 0.0);
    }

    pub fn figure(&self, wanted: &str) -> f64 {
        let figures = self.roster().map.rules.figures();
        let figure = figures.iter().find(|figure| figure.measure.name() == wanted).unwrap();
        (figure.read)(self.0.world()).unwrap()
    }
}

#[test]
fn no_two_systems_race_and_a_restart_replays_the_run() {
    for (name, playing) in [("stealth", 0), ("stealth", 1), ("campus", 0)] {
        let mut scene = Scene::of(&shipped(name), playing, 3);
        let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        let built = scene.world().schedule_scope(GameStep, |world, schedule| {
            schedule.set_build_settings(settings).initialize(world)
        });
        built.map(drop).unwrap();
        let [first, other, again] = [3, 4, 3].map(|seed| {
            scene.restart(seed);
            scene.run(400.0);
            RosterSummary::of(scene.world()).hash
        });
        assert!(first == again, "{name}");
        assert!(first != other, "{name}");
        assert_eq!(scene.world().resource::<Brains>().problems().to_string(), "");
    }
}

#[test]
fn a_run_replays_when_its_entities_are_recycled_ones() {
    let mut scene = Scene::of(&shipped("stealth"), 0, 3);
    let hashes = [3; 24].map(|seed| {
        scene.restart(seed);
        scene.run(20.0);
        RosterSummary::of(scene.world()).hash
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}

#[test]
fn a_fault_in_a_map_is_named_at_its_line() {
    for (map, old, new, words) in [
        ("stealth", "goal: (52, 12)", "goal: (0, 0)", "in a wall"),
        ("stealth", "dexterity: 0.8", "dexterity: 8", "dexterity is from 0 to 1"),
        ("stealth", "(\"round\", (13.5", "(\"rund\", (13.5", "did you mean \"round\""),
        ("stealth", "\"Ruiz\"", "\"Vega\"", "is repeated"),
        ("stealth", "soldier.brain", "nobody.brain", "cannot find the file"),
        ("stealth", "{\"soldier\"", "{\"solder\"", "no role \"solder\""),
        ("stealth", "seconds: 300", "seconds: -3", "at least one step"),
        ("stealth", "seconds: 300", "seconds: 999999999", "at most 86400 s"),
        ("stealth_large", "(1600, 1200)", "(16000, 1200)", "8192 cells on a side"),
        ("campus", "\"chat\": 20", "\"chat\": 70", "add up to 100"),
        ("campus", "kind: \"sofa\"", "kind: \"sofas\"", "did you mean \"sofa\""),
        ("campus", "((11, 13), (14, 13))", "((11, 13), (1400000000, 13))", "in a wall"),
        ("campus", "term: 3", "term: 0", "from 1 to"),
    ] {
        let text = shipped(map);
        let line = text[..text.find(old).unwrap()].matches('\n').count() + 1;
        let faults = read(&text.replacen(old, new, 1)).err().unwrap();
        assert!(faults.to_string().contains(words), "{faults}");
        assert!(faults.iter().any(|fault| fault.line() == Some(line)), "{faults}");
    }
}
