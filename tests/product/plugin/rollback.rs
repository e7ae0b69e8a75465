//! Snapshots of bots that sense, walk, flee, fight and reserve.

use std::path::Path;

use ganas::file::Source;

use super::{walking::*, *};

const ROOM: [&str; 9] = [
    "................",
    "................",
    "...##......#....",
    "...##......#....",
    "...........#....",
    "......###.......",
    "................",
    "..#..........#..",
    "................",
];
const SHEEP: &str = r#"(
    inputs: {"wolf": ()},
    nodes: [
        (id: "flee", score: Curve(input: "wolf", shape: Linear()), cooldown: 1, then: Action("run_away"), with: {"from": "wolf", "distance": 6}),
        (id: "sit", score: Constant(0.5), cooldown: 4, then: Action("use"), with: {"kind": "seat", "seconds": 0.6}),
        (id: "roam", score: Constant(0.2), then: Tree("roam.tree.ron")),
    ],
)"#;
const ROAM: &str = r#"(root: Loop(Sequence([Action("wander"), Wait(0.3)])))"#;
const WOLF: &str = r#"(
    inputs: {"distance": (of: "sheep", range: (0, 8))},
    nodes: [
        (id: "bite", for_each: "sheep", score: Curve(input: "distance", shape: Linear(from: 1, to: 0)), cooldown: 2, then: Action("attack")),
        (id: "prowl", score: Constant(0.2), then: Action("patrol")),
    ],
)"#;
const BOTS: usize = 8;

struct Pasture {
    game: Game,
    /// The bots, and then the seats.
    entities: Vec<Entity>,
}

/// What a game would save: its own components and its clock, beside the bots.
struct Snapshot {
    transforms: Vec<Transform>,
    time: Time<Fixed>,
    entities: Vec<Entity>,
    bots: String,
}

impl Pasture {
    /// `spare_entities` makes two games differ in their entities' numbers.
    fn new(spare_entities: usize) -> Self {
        let mut game = grid_game(&ROOM);
        game.app
            .add_input("wolf", |memory: &Memory| memory.awareness("wolf"))
            .add_input("distance", target_distance)
            .add_target_finder("sheep", remembered("sheep"))
            .reserve_targets("sheep")
            .add_observer(|_: On<ActionStarted>, mut log: ResMut<Log>| log.0.push("start"))
            .add_observer(|hit: On<Hit>, places: WorldPositions, mut noises: ResMut<Noises>| {
                noises.make(Noise::new(hit.attacker, places.of(hit.attacker).unwrap(), 1.0));
            });
        for (name, text) in [("sheep.brain.ron", SHEEP), ("roam.tree.ron", ROAM), ("wolf.brain.ron", WOLF)] {
            game.write(name, text);
        }
        let brains = [game.load("sheep.brain.ron"), game.load("wolf.brain.ron")];
        game.until(|game| brains.iter().all(|brain| game.link_state(brain) == LinkState::Ready));

        let mut entities = Vec::new();
        for number in 0..BOTS {
            for _ in 0..spare_entities {
                game.world().spawn_empty();
            }
            let is_wolf = number % 4 == 3;
            let bot = Bot::new(brains[usize::from(is_wolf)].clone())
                .with_seed(number as u64)
                .with_cadence(Cadence::Every(2 * STEP));
            let eyes = children![(
                Sight::new(6.0, 200.0),
                Hearing::new(5.0),
                SenseSettings::default().looking_every(3 * STEP)
            )];
            let route = PatrolRoute::new([Vec3::new(1.5, 0.5, 0.0), Vec3::new(14.5, 8.5, 0.0)]);
            let kind = Noticeable::new(if is_wolf { "wolf" } else { "sheep" });
            let bundle = (bot, kind, GridWalker::default(), Memory::fading_over(2.0), route, eyes);
            entities.push(game.spawn_at(bundle, 0.5 + 2.0 * number as f32, 6.5));
        }
        for x in [1.5, 13.5] {
            entities.push(game.spawn_at(Usable::new("seat"), x, 2.5));
        }
        Self { game, entities }
    }

    fn snapshot(&mut self) -> Snapshot {
        Snapshot {
            transforms: self
                .entities
                .iter()
                .map(|entity| *self.game.app.world().get(*entity).unwrap())
                .collect(),
            time: *self.game.world().resource(),
            entities: self.entities.clone(),
            bots: SavedBots::of(self.game.world()).to_json(),
        }
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        for (entity, transform) in self.entities.iter().zip(&snapshot.transforms) {
            *self.game.get(*entity) = *transform;
        }
        self.game.world().insert_resource(snapshot.time);
        let find = |old| Some(self.entities[snapshot.entities.iter().position(|entity| *entity == old)?]);
        let bots = SavedBots::from_json(&Source::new("bots.json", &snapshot.bots)).unwrap();
        bots.restore(self.game.app.world_mut(), find).unwrap();
    }

    /// Plays some ticks, and returns a line for each. It has the actions that started, and each bot's exact state.
    fn play(&mut self, ticks: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for _ in 0..ticks {
            let mut line = self.game.tick(1);
            for bot in &self.entities[..BOTS] {
                let memory = self.game.app.world().get::<Memory>(*bot).unwrap();
                let awareness = memory.awareness("wolf") + memory.awareness("sheep");
                line += &format!(" | {} {} {awareness}", self.game.node(*bot), self.game.position(*bot));
            }
            lines.push(line);
        }
        lines
    }
}

#[test]
fn a_hundred_rollbacks_of_eight_ticks_all_give_the_same_bits() {
    let mut pasture = Pasture::new(0);
    let mut all_lines = String::new();
    for rollback in 0..100 {
        let snapshot = pasture.snapshot();
        let first = pasture.play(8);
        let first_end = pasture.snapshot();
        pasture.restore(&snapshot);
        assert_eq!(pasture.game.tick(0), "", "restoring started an action");
        assert_eq!(pasture.play(8), first, "rollback {rollback}");
        assert_eq!(pasture.snapshot().bots, first_end.bots, "rollback {rollback}");
        all_lines += &first.concat();
    }
    for node in ["flee", "sit", "roam", "bite", "prowl"] {
        assert!(all_lines.matches(node).count() > 100, "{node}");
    }
    assert_eq!(pasture.game.problems(), "");
}

#[test]
fn a_snapshot_goes_on_exactly_in_a_world_with_other_entities() {
    let mut original = Pasture::new(0);
    let mut other = Pasture::new(3);
    for round in 0..40 {
        other.restore(&original.snapshot());
        assert_eq!(other.play(13), original.play(13), "round {round}");
    }
}

#[test]
fn restoring_leaves_a_running_action_on_its_bot() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.0);
    game.tick(3);
    let saved = SavedBots::of(game.world());
    game.tick(8);
    saved.restore(game.world(), Some).unwrap();
    assert_eq!(game.get::<A>(bot).ticks, 3);
    assert_eq!(game.tick(8), "");
}

#[test]
fn a_snapshot_with_any_number_changed_never_panics() {
    let mut pasture = Pasture::new(0);
    let mut rng = fastrand::Rng::with_seed(1);
    pasture.play(45);
    let mut snapshot = pasture.snapshot();
    let text = snapshot.bots.clone();
    for _ in 0..crate::fuzz_rounds(400) {
        snapshot.bots = crate::with_other_numbers(&text, &mut rng);
        if SavedBots::from_json(&Source::new("bots.json", &snapshot.bots)).is_ok() {
            pasture.restore(&snapshot);
            pasture.play(5);
        }
    }
}

/// The names of the kit's private fields are in a save, so renaming one would lose what users have saved.
#[test]
fn a_frozen_save_with_senses_routes_and_reservations_goes_on_as_it_did() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1/saved_pasture.json");
    if std::env::var_os("GANAS_FREEZE").is_some() && !path.exists() {
        let mut pasture = Pasture::new(0);
        pasture.play(45);
        let snapshot = pasture.snapshot();
        let frozen = serde_json::json!({
            "positions": snapshot.transforms.iter().map(|transform| transform.translation.to_array()).collect::<Vec<_>>(),
            "entities": snapshot.entities.iter().map(|entity| entity.to_bits()).collect::<Vec<_>>(),
            "bots": snapshot.bots,
            "ticks": pasture.play(20),
        });
        fs::write(&path, format!("{frozen}\n")).unwrap();
    }

    let frozen: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let positions: Vec<[f32; 3]> = serde_json::from_value(frozen["positions"].clone()).unwrap();
    let entities: Vec<u64> = serde_json::from_value(frozen["entities"].clone()).unwrap();
    let ticks: Vec<String> = serde_json::from_value(frozen["ticks"].clone()).unwrap();
    let mut pasture = Pasture::new(2);
    let snapshot = Snapshot {
        transforms: positions
            .into_iter()
            .map(|position| Transform::from_translation(position.into()))
            .collect(),
        time: *pasture.game.world().resource(),
        entities: entities.into_iter().map(Entity::from_bits).collect(),
        bots: frozen["bots"].as_str().unwrap().to_owned(),
    };
    pasture.restore(&snapshot);
    assert_eq!(pasture.play(20), ticks);
}
