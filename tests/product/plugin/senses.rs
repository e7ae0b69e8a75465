//! How often bots look, at what, and what the terrain is told.

use std::sync::Mutex;

use bevy::diagnostic::DiagnosticsStore;

use super::*;

const WAIT: &str = r#"nodes: [(id: "wait", score: <a>, then: Action("wait"))]"#;

/// A terrain that keeps each line of sight that it is asked about.
#[derive(Resource, Default)]
struct Rays(Mutex<Vec<SightLine>>);

impl Terrain for Rays {
    fn is_visible(&self, _: Vec3, _: Vec3) -> bool {
        false
    }

    fn can_see(&self, line: SightLine) -> bool {
        self.0.lock().unwrap().push(line);
        true
    }

    fn point_away(&self, _: Vec3, _: Vec3, _: f32) -> Option<Vec3> {
        None
    }

    fn point_near(&self, _: Vec3, _: f32, _: u64) -> Option<Vec3> {
        None
    }
}

impl Game {
    fn with_rays() -> Self {
        Self::with_plugins(|app| {
            app.add_plugins((GanasPlugin::default(), GanasDiagnosticsPlugin::default()))
                .add_plugins(StockPlugin::<Res<Rays>>::default())
                .init_resource::<Rays>();
        })
    }

    fn rays_of_a_tick(&mut self) -> Vec<SightLine> {
        self.tick(1);
        std::mem::take(&mut self.world().resource::<Rays>().0.lock().unwrap())
    }
}

#[test]
fn the_terrain_is_told_who_looks_and_at_whom() {
    let mut game = Game::with_rays();
    let bot = game.bot(WAIT, 1.0, 0.0);
    let eyes = children![(Sight::new(9.0, 360.0), Transform::from_xyz(0.0, 1.6, 0.0))];
    game.world().entity_mut(bot).insert((Transform::default(), Noticeable::new("wolf"), eyes));
    let wolf = game.spawn_at(Noticeable::new("wolf"), 5.0, 0.0);
    assert_eq!(game.rays_of_a_tick(), [SightLine::new(bot, Vec3::Y * 1.6, wolf, Vec3::X * 5.0)]);
}

#[test]
fn rays_are_cast_only_for_the_bots_that_look_in_a_tick_and_only_at_what_they_notice() {
    const BOTS: usize = 2000;
    let mut game = Game::with_rays();
    let brain = game.brain(WAIT);
    let settings =
        SenseSettings::default().looking_every(4 * STEP).only_kinds(["soldier"]).ignoring_own_group();
    let mut bots = Vec::new();
    // Each soldier is in range of a friend, two enemies and a bird.
    for number in 0..BOTS {
        let x = (number / 4 * 50 + number % 4) as f32;
        let senses = (Sight::new(9.0, 360.0), settings.clone(), Noticeable::new("soldier"));
        let group = Group::new(["blue", "red"][number % 2]);
        bots.push(game.spawn_at((Bot::new(brain.clone()), Dials { a: 1.0, b: 0.0 }, senses, group), x, 0.0));
        game.spawn_at(Noticeable::new("bird"), x, 1.0);
    }
    game.tick(8);
    game.rays_of_a_tick();

    let mut lookers = Vec::new();
    for _ in 0..4 {
        let rays = game.rays_of_a_tick();
        let store = game.world().resource::<DiagnosticsStore>();
        let measured = |path| store.get(path).unwrap().value().unwrap() as usize;
        let looks_path = GanasDiagnosticsPlugin::LOOKS;
        let rays_path = GanasDiagnosticsPlugin::SIGHT_RAYS;
        assert!((400..600).contains(&measured(&looks_path)));
        assert_eq!(rays.len(), 2 * measured(&looks_path));
        assert_eq!(rays.len(), measured(&rays_path));
        lookers.extend(rays.iter().map(|ray| ray.looker));
        for bot in &bots {
            assert!(
                game.get::<Memory>(*bot).sees("soldier"),
                "what a look finds stays in sight until the next"
            );
        }
    }
    lookers.sort();
    lookers.dedup();
    assert_eq!(lookers.len(), BOTS);
}

#[test]
fn the_cost_of_each_step_is_in_bevys_diagnostics() {
    let mut game = Game::with_rays();
    game.bot(PAIR, 1.0, 0.0);
    game.bot(PAIR, 0.0, 1.0);
    game.tick(3);
    let store = game.world().resource::<DiagnosticsStore>();
    assert_eq!(store.get(&GanasDiagnosticsPlugin::DECISIONS).unwrap().value(), Some(2.0));
    assert!(store.get(&GanasDiagnosticsPlugin::DECIDE_TIME).unwrap().value().unwrap() > 0.0);
    for path in [
        GanasDiagnosticsPlugin::SENSE_TIME,
        GanasDiagnosticsPlugin::ACT_TIME,
        GanasDiagnosticsPlugin::MOVE_TIME,
    ] {
        assert!(store.get(&path).unwrap().value().is_some(), "{path}");
    }
}
