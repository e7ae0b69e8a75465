//! Saving bots, and continuing from the save.

use std::{ops::Range, path::Path};

use fastrand::Rng;
use ganas::file::{Diagnostics, Source};

use super::*;

/// The version 1 samples. Together they use random picks, cooldowns, targets, a machine, a tree, a tactic and a message.
const FILES: [(&str, &str); 4] = [
    ("sample.brain.ron", include_str!("../../formats/1/sample.brain.ron")),
    ("sample.tree.ron", include_str!("../../formats/1/sample.tree.ron")),
    ("sample.tactic.ron", include_str!("../../formats/1/sample.tactic.ron")),
    ("sample.curve.ron", include_str!("../../formats/1/sample.curve.ron")),
];

const BOTS: usize = 6;

/// A game whose bots run the samples.
struct SampleGame {
    game: Game,
    /// The bots, then the food, then the squad.
    entities: Vec<Entity>,
}

/// Ends each run of `A` at a time and with an outcome that depend on the run's seed.
fn end_runs_by_seed(mut runs: Query<(&A, &mut Run<A>)>) {
    for (action, mut run) in &mut runs {
        let ticks = u64::from(action.ticks);
        let roll = run.seed() % 7;
        if ticks == 2 && roll == 0 {
            run.uninterruptible_for(0.35);
        } else if ticks > 3 + roll && roll % 2 == 0 {
            run.fail();
        } else if ticks > 3 + roll {
            run.succeed();
        }
    }
}

fn parse_save(text: &str) -> Result<SavedBots, Diagnostics> {
    SavedBots::from_json(&Source::new("bots.json", text))
}

impl SampleGame {
    /// First runs `delay` ticks and spawns `delay` spare entities, so that two games differ in their clocks and ids.
    fn new(delay: u32) -> Self {
        let mut game = Game::new();
        game.app.register_type::<Dials>();
        game.act(end_runs_by_seed);
        for (name, text) in FILES {
            game.write(name, text);
        }
        let brain = game.load("sample.brain.ron");
        let tactic = game.load("sample.tactic.ron");
        game.until(|game| [&brain, &tactic].iter().all(|file| game.link_state(file) == LinkState::Ready));

        game.tick(delay);
        for _ in 0..delay {
            game.world().spawn_empty();
        }

        let cadences = [Cadence::EveryTick, Cadence::Every(Duration::from_millis(700)), Cadence::OnChange];
        let mut entities = Vec::new();
        for number in 0..BOTS {
            let bot = Bot::new(brain.clone()).with_seed(number as u64).with_cadence(cadences[number % 3]);
            let bot = game.spawn(bot, 0.0, 0.0);
            game.world().entity_mut(bot).insert(Group::new("all"));
            entities.push(bot);
        }
        for worth in [0.3, 0.6, 0.9] {
            entities.push(game.world().spawn(Food(worth)).id());
        }
        entities.push(game.world().spawn(Squad::new(tactic, Group::new("all"))).id());
        Self { game, entities }
    }

    /// The inputs depend on the tick alone, so the game has no state of its own to save.
    fn set_inputs(&mut self, tick: u64) {
        for (number, bot) in self.entities[..BOTS].iter().enumerate() {
            let mut rng = Rng::with_seed(tick / 4 * 100 + number as u64);
            self.game.set(*bot, rng.f32(), rng.f32());
        }
    }

    /// Plays some ticks, and returns a line for each bot in each tick.
    fn play(&mut self, ticks: Range<u64>) -> Vec<String> {
        let mut log = Vec::new();
        for tick in ticks {
            self.set_inputs(tick);
            self.game.tick(1);
            if tick % 23 == 0 {
                let call = BotMessage::new("call").fading_over(1.0);
                self.game.world().resource_mut::<Outbox>().send_to_group(Group::new("all"), call);
            }
            for bot in &self.entities[..BOTS] {
                log.push(format!("{tick}: {}", self.describe(*bot)));
            }
        }
        log
    }

    fn describe(&self, entity: Entity) -> String {
        let world = self.game.app.world();
        let bot = world.get::<Bot>(entity).unwrap();
        let target = self.entities.iter().position(|other| Some(Target::Entity(*other)) == bot.target());
        let action = world.get::<A>(entity).map(|action| (action.ticks, action.power));
        let run = world.get::<Run<A>>(entity).map(|run| (run.seed(), run.elapsed()));
        format!("{:?} {target:?} {action:?} {run:?}", bot.activity())
    }

    fn save(&mut self) -> String {
        SavedBots::of(self.game.world()).to_json()
    }

    /// Maps each of `old_entities` to this game's entity at the same index.
    fn restore(&mut self, text: &str, old_entities: &[Entity]) {
        let map_entity = |entity| {
            let index = old_entities.iter().position(|old| *old == entity)?;
            Some(self.entities[index])
        };
        parse_save(text).unwrap().restore(self.game.world(), map_entity).unwrap();
    }
}

#[test]
fn a_restored_run_goes_on_exactly_as_the_unbroken_one_from_any_tick() {
    assert_restores_exactly(SampleGame::new(0), SampleGame::new(17));
}

#[test]
fn bots_keep_their_places_in_the_queue_for_a_budget() {
    let with_budget = |delay: u32| {
        let mut sample = SampleGame::new(delay);
        sample.game.app.insert_resource(DecisionBudget::per_tick(2));
        sample
    };
    assert_restores_exactly(with_budget(0), with_budget(17));
}

fn assert_restores_exactly(mut unbroken: SampleGame, mut restored: SampleGame) {
    let mut saves = Vec::new();
    let mut log = Vec::new();
    for tick in 0..260 {
        saves.push(unbroken.save());
        log.extend(unbroken.play(tick..tick + 1));
    }
    for node in ["eat", "routine/first", "routine/second", "drill/again", "answer", "lead"] {
        assert!(log.iter().any(|line| line.contains(&format!("{node}\""))), "{node}");
    }

    // The second app is used again and again, as when a save is loaded in the middle of a game.
    for tick in 0..200 {
        restored.restore(&saves[tick], &unbroken.entities);
        for (index, line) in restored.play(tick as u64..tick as u64 + 60).iter().enumerate() {
            assert_eq!(*line, log[tick * BOTS + index], "bot {}, from tick {tick}", index % BOTS);
        }
    }
}

/// Writes a save, and a text file with the game's entities on its first line and the log of the next ticks below.
fn write_frozen_save(folder: &Path) {
    let mut sample = SampleGame::new(0);
    sample.play(0..70);
    fs::write(folder.join("saved_bots.json"), sample.save()).unwrap();

    let entities: Vec<String> = sample.entities.iter().map(|entity| entity.to_bits().to_string()).collect();
    let log = sample.play(70..90);
    fs::write(folder.join("saved_bots.txt"), format!("{}\n{}\n", entities.join(" "), log.join("\n")))
        .unwrap();
}

#[test]
fn the_frozen_save_of_version_1_goes_on_as_it_did() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    if std::env::var_os("GANAS_FREEZE").is_some() {
        write_frozen_save(&folder);
    }
    let save = fs::read_to_string(folder.join("saved_bots.json")).unwrap();
    let text = fs::read_to_string(folder.join("saved_bots.txt")).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let old_entities: Vec<Entity> =
        lines[0].split(' ').map(|bits| Entity::from_bits(bits.parse().unwrap())).collect();

    let mut sample = SampleGame::new(3);
    sample.restore(&save, &old_entities);
    assert_eq!(sample.play(70..90), lines[1..]);
}

#[test]
fn a_save_survives_an_edited_brain_and_lost_targets_and_a_bad_one_is_refused() {
    let mut old = SampleGame::new(0);
    old.play(0..70);
    let text = old.save();

    // Only the bots are mapped, so their targets are lost.
    let mut sample = SampleGame::new(0);
    sample.restore(&text, &old.entities[..BOTS]);
    for line in sample.play(70..90) {
        assert!(!line.contains("eat\") None"), "{line}");
    }

    let other_brain = sample.game.brain(PAIR);
    for bot in &sample.entities[..BOTS] {
        sample.game.get::<Bot>(*bot).set_brain(other_brain.clone());
    }
    let too_early = parse_save(&text).unwrap().restore(sample.game.world(), Some).unwrap_err();
    assert!(too_early.to_string().contains("is not ready"));
    sample.game.tick(1);
    sample.restore(&text, &old.entities);
    for line in sample.play(70..71) {
        assert!(line.contains("Some(\"a\")") || line.contains("Some(\"b\")"), "{line}");
    }

    let error_of = |text: &str| parse_save(text).unwrap_err().to_string();
    assert!(error_of(&text[..text.len() / 2]).contains("not a whole"));
    assert!(error_of(r#"{"version": 2}"#).contains("newer format version 2"));
}

#[test]
fn a_save_with_any_number_changed_never_panics() {
    let mut sample = SampleGame::new(0);
    let mut rng = Rng::with_seed(1);
    sample.play(0..70);
    let text = sample.save();
    let old_entities = sample.entities.clone();
    for _ in 0..crate::fuzz_rounds(500) {
        let mangled = crate::with_other_numbers(&text, &mut rng);
        if parse_save(&mangled).is_ok() {
            sample.restore(&mangled, &old_entities);
            sample.play(70..76);
        }
    }
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
struct Tour {
    stops: Vec<u32>,
    guest: Option<Entity>,
    nearest: f32,
    began: Option<Instant>,
}

#[test]
fn an_action_gets_back_its_lists_entities_and_infinities_and_is_not_made_uninterruptible_again() {
    let mut game = Game::new();
    game.app.add_action::<Tour>("tour").add_observer(
        |start: On<Add, Tour>, mut runs: Query<&mut Run<Tour>>| {
            runs.get_mut(start.entity).unwrap().uninterruptible_for(1.0)
        },
    );
    let scope = PAIR.replace(r#"Action("A")"#, r#"Action("tour"), with: {"stops": [1, 2, 3]}"#);
    let bot = game.bot(&scope, 1.0, 0.0);
    let old = game.world().spawn_empty().id();
    let new = game.world().spawn_empty().id();
    game.tick(20);
    game.get::<Bot>(bot).personality_mut().set_modifier("other", f32::NEG_INFINITY);
    *game.get(bot) =
        Tour { stops: vec![3], guest: Some(old), nearest: f32::INFINITY, began: Some(Instant::now()) };
    game.world().resource_mut::<Lessons>().teach(bot, "tea", 1.0);
    let text = SavedBots::of(game.world()).to_json();
    game.tick(100);

    let saved = parse_save(&text).unwrap();
    let find = |entity| Some(if entity == old { new } else { entity });
    saved.restore(game.world(), find).unwrap();
    assert!(game.get::<Tour>(bot).began.is_some(), "a run that goes on keeps what cannot be saved");

    game.set(bot, 0.0, 1.0);
    game.tick(2);
    assert_eq!(game.node(bot), "b");
    saved.restore(game.world(), find).unwrap();
    assert_eq!(
        *game.get::<Tour>(bot),
        Tour { stops: vec![3], guest: Some(new), nearest: f32::INFINITY, began: None }
    );
    game.world().entity_mut(bot).insert(Experience::learning_at(1.0));
    game.set(bot, 0.0, 1.0);
    game.tick(1);
    assert_eq!(game.get::<Experience>(bot).estimate("tea"), 1.0);
    assert_eq!(game.node(bot), "b");
}
