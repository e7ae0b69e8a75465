//! Saving bots, and going on from the save.

use fastrand::Rng;
use ganas::file::Source;

use super::*;

/// The version 1 samples, which between them use draws, rests, targets, a machine, a tree, a tactic and a message.
const FILES: [(&str, &str); 4] = [
    ("sample.brain.ron", include_str!("../../formats/1/sample.brain.ron")),
    ("sample.tree.ron", include_str!("../../formats/1/sample.tree.ron")),
    ("sample.tactic.ron", include_str!("../../formats/1/sample.tactic.ron")),
    ("sample.curve.ron", include_str!("../../formats/1/sample.curve.ron")),
];

struct Run {
    game: Game,
    /// The bots, then the food, then the squad.
    entities: Vec<Entity>,
}

const BOTS: usize = 6;

impl Run {
    /// It first idles for some ticks and spawns some spare entities, so that its clock and its entities are its own.
    fn new(delay: u32) -> Self {
        let mut game = Game::new();
        game.app.register_type::<Dials>();
        FILES.iter().for_each(|(name, text)| game.write(name, text));
        game.act(|mut runs: Query<(&A, &mut ganas::prelude::Run<A>)>| {
            for (action, mut run) in &mut runs {
                match (u64::from(action.ticks), run.seed() % 7) {
                    (2, 0) => run.uninterruptible_for(0.35),
                    (ticks, luck) if ticks > 3 + luck && luck % 2 == 0 => run.fail(),
                    (ticks, luck) if ticks > 3 + luck => run.succeed(),
                    _ => {}
                }
            }
        });
        let [brain, tactic] = [FILES[0].0, FILES[2].0]
            .map(|name| game.world().resource::<AssetServer>().load::<BrainFile>(name));
        game.until(|game| {
            [&brain, &tactic]
                .iter()
                .all(|file| game.app.world().resource::<Brains>().state(*file) == LinkState::Ready)
        });
        game.tick(delay);
        (0..delay).for_each(|_| _ = game.world().spawn_empty());
        let cadences = [Cadence::EveryTick, Cadence::Every(Duration::from_millis(700)), Cadence::OnChange];
        let mut entities: Vec<Entity> = (0..BOTS)
            .map(|number| {
                let bot = game.spawn(
                    Bot::new(brain.clone()).with_seed(number as u64).with_cadence(cadences[number % 3]),
                    0.0,
                    0.0,
                );
                game.world().entity_mut(bot).insert(Group::new("all")).id()
            })
            .collect();
        entities.extend([0.3, 0.6, 0.9].map(|worth| game.world().spawn(Food(worth)).id()));
        entities.push(game.world().spawn(Squad::new(tactic, Group::new("all"))).id());
        Self { game, entities }
    }

    /// The inputs depend on the tick alone, so the game has no state of its own to save.
    fn prepare(&mut self, tick: u64) {
        for (number, bot) in self.entities[..BOTS].iter().enumerate() {
            let mut chance = Rng::with_seed(tick / 4 * 100 + number as u64);
            self.game.set(*bot, chance.f32(), chance.f32());
        }
    }

    fn play(&mut self, ticks: std::ops::Range<u64>) -> Vec<String> {
        let mut log = Vec::new();
        for tick in ticks {
            self.prepare(tick);
            self.game.tick(1);
            if tick % 23 == 0 {
                self.game
                    .world()
                    .resource_mut::<Outbox>()
                    .send_to_group(Group::new("all"), BotMessage::new("call").fading_over(1.0));
            }
            let world = self.game.app.world();
            log.extend(self.entities[..BOTS].iter().map(|entity| {
                let bot = world.get::<Bot>(*entity).unwrap();
                let run = world.get::<ganas::prelude::Run<A>>(*entity);
                let target =
                    self.entities.iter().position(|other| Some(Target::Entity(*other)) == bot.target());
                let ticks = world.get::<A>(*entity).map(|action| (action.ticks, action.power));
                format!(
                    "{tick}: {:?} {target:?} {ticks:?} {:?}",
                    bot.activity(),
                    run.map(|run| (run.seed(), run.elapsed()))
                )
            }));
        }
        log
    }

    fn restore(&mut self, text: &str, old: &[Entity]) {
        let saved = SavedBots::from_json(&Source::new("bots.json", text)).unwrap();
        let new = self.entities.clone();
        saved
            .restore(self.game.world(), |entity| Some(new[old.iter().position(|other| *other == entity)?]))
            .unwrap();
    }
}

#[test]
fn a_restored_run_goes_on_exactly_as_the_unbroken_one_from_any_tick() {
    expect_exact_sequels(Run::new(0), Run::new(17));
}

#[test]
fn bots_keep_their_places_in_the_queue_for_a_budget() {
    let [unbroken, restored] = [0, 17].map(|delay| {
        let mut run = Run::new(delay);
        run.game.app.insert_resource(DecisionBudget::per_tick(2));
        run
    });
    expect_exact_sequels(unbroken, restored);
}

fn expect_exact_sequels(mut unbroken: Run, mut restored: Run) {
    let mut saves = Vec::new();
    let mut log = Vec::new();
    for tick in 0..260 {
        saves.push(SavedBots::of(unbroken.game.world()).to_json());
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

#[test]
fn the_frozen_save_of_version_1_goes_on_as_it_did() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    if std::env::var_os("GANAS_FREEZE").is_some() {
        let mut run = Run::new(0);
        run.play(0..70);
        fs::write(folder.join("saved_bots.json"), SavedBots::of(run.game.world()).to_json()).unwrap();
        let entities: Vec<String> = run.entities.iter().map(|entity| entity.to_bits().to_string()).collect();
        fs::write(
            folder.join("saved_bots.txt"),
            format!("{}\n{}\n", entities.join(" "), run.play(70..90).join("\n")),
        )
        .unwrap();
    }
    let [saved, sequel] =
        ["saved_bots.json", "saved_bots.txt"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    let old: Vec<Entity> = sequel
        .lines()
        .next()
        .unwrap()
        .split(' ')
        .map(|bits| Entity::from_bits(bits.parse().unwrap()))
        .collect();
    let mut run = Run::new(3);
    run.restore(&saved, &old);
    assert_eq!(run.play(70..90), sequel.lines().skip(1).collect::<Vec<_>>());
}

#[test]
fn a_save_outlasts_an_edited_brain_and_lost_targets_and_a_bad_one_is_refused() {
    let mut old = Run::new(0);
    old.play(0..70);
    let text = SavedBots::of(old.game.world()).to_json();
    let mut run = Run::new(0);
    run.restore(&text, &old.entities[..BOTS]);
    let lost = run.play(70..90);
    let other = run.game.brain(PAIR);
    assert!(lost.iter().all(|line| !line.contains("eat\") None")));
    run.entities[..BOTS].iter().for_each(|bot| run.game.get::<Bot>(*bot).set_brain(other.clone()));
    let saved = SavedBots::from_json(&Source::new("bots.json", &text)).unwrap();
    assert!(saved.restore(run.game.world(), Some).unwrap_err().to_string().contains("is not ready"));
    run.game.tick(1);
    run.restore(&text, &old.entities);
    assert!(run.play(70..71).iter().all(|line| line.contains("Some(\"a\")") || line.contains("Some(\"b\")")));

    let fault = |text: &str| SavedBots::from_json(&Source::new("bots.json", text)).unwrap_err().to_string();
    assert!(fault(&text[..text.len() / 2]).contains("not a whole"));
    assert!(fault(r#"{"version": 2}"#).contains("newer format version 2"));
}

#[test]
fn a_save_with_any_number_changed_never_panics() {
    let mut run = Run::new(0);
    let mut chance = Rng::with_seed(1);
    run.play(0..70);
    let text = SavedBots::of(run.game.world()).to_json();
    let old = run.entities.clone();
    for _ in 0..crate::fuzz_rounds(500) {
        let mangled = crate::with_other_numbers(&text, &mut chance);
        if SavedBots::from_json(&Source::new("bots.json", &mangled)).is_ok() {
            run.restore(&mangled, &old);
            run.play(70..76);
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
fn an_action_gets_back_its_lists_entities_and_infinities_and_its_start_does_not_hold_it_anew() {
    let mut game = Game::new();
    game.app.add_action::<Tour>("tour").add_observer(
        |start: On<Add, Tour>, mut runs: Query<&mut ganas::prelude::Run<Tour>>| {
            runs.get_mut(start.entity).unwrap().uninterruptible_for(1.0)
        },
    );
    let scope = PAIR.replace(r#"Action("A")"#, r#"Action("tour"), with: {"stops": [1, 2, 3]}"#);
    let bot = game.bot(&scope, 1.0, 0.0);
    let [old, new] = [(); 2].map(|()| game.world().spawn_empty().id());
    game.tick(20);
    game.get::<Bot>(bot).personality_mut().set_modifier("other", f32::NEG_INFINITY);
    *game.get(bot) =
        Tour { stops: vec![3], guest: Some(old), nearest: f32::INFINITY, began: Some(Instant::now()) };
    game.world().resource_mut::<Lessons>().teach(bot, "tea", 1.0);
    let text = SavedBots::of(game.world()).to_json();
    game.tick(100);

    let saved = SavedBots::from_json(&Source::new("bots.json", &text)).unwrap();
    saved.restore(game.world(), |entity| Some(if entity == old { new } else { entity })).unwrap();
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
