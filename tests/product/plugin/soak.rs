//! An hour of everything happening at once.

use std::collections::HashSet;

use fastrand::Rng;

use super::*;

const MOST_BOTS: usize = 40;

/// Each action that is on a bot now, and how many have started in all.
#[derive(Resource, Default)]
struct Ledger(HashSet<(Entity, &'static str)>, usize);

fn keep_ledger<C: Component>(game: &mut Game, name: &'static str) {
    game.app.add_observer(move |start: On<Insert, C>, mut ledger: ResMut<Ledger>| {
        assert!(ledger.0.insert((start.entity, name)), "{name} started twice");
        ledger.1 += 1;
    });
    game.app.add_observer(move |stop: On<Remove, C>, mut ledger: ResMut<Ledger>| {
        assert!(ledger.0.remove(&(stop.entity, name)), "{name} stopped with no start");
    });
}

/// A file's name, and one of its texts: edited, swapped for another, or half written.
fn some_file(chance: &mut Rng) -> (&'static str, String) {
    let number = chance.f32();
    let action = ["A", "B"][chance.usize(..2)];
    let (name, text) = match chance.u8(..4) {
        0 => ("shared.curve.ron", format!("(shape: Linear(from: {number}, to: {}))", chance.f32())),
        1 => (
            "work.tree.ron",
            format!(
                r#"(root: Sequence([Action("{action}"), Wait({number}), Parallel([Action("A"), Action("B")])]))"#
            ),
        ),
        position => {
            let nodes = format!(
                r#"momentum: 0.05, nodes: [
                    (id: "own{}", score: Curve(input: "a", file: "shared.curve.ron"), cooldown: {number}, then: Action("{action}")),
                    (id: "eat", for_each: "food", score: Product([<worth>, <b>]), then: Action("A"), with: {{"power": {number}}}),
                    (id: "work", score: Constant({}), then: Tree("work.tree.ron")),
                ]"#,
                chance.u8(..2),
                chance.f32()
            );
            (["one.brain.ron", "two.brain.ron"][usize::from(position - 2)], brain_text(&nodes))
        }
    };
    (name, text[..if chance.u8(..8) == 0 { text.len() / 2 } else { text.len() }].to_owned())
}

/// Of the whole process, since loaders allocate on threads of their own. It is 0 where there is no `/proc`.
fn kilobytes_held() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.map_or(0, |line| line.trim().trim_end_matches(" kB").parse().unwrap())
}

#[test]
fn through_an_hour_of_upheaval_every_start_has_one_stop_and_memory_is_flat() {
    // In a process of its own, where no other test takes memory.
    if std::env::var_os("GANAS_SOAK_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let ran =
            alone.args(["through_an_hour", "--nocapture"]).env("GANAS_SOAK_ALONE", "1").output().unwrap();
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        assert!(ran.status.success(), "{said}");
        assert!(said.contains("kilobytes"), "{said}");
        return println!("{said}");
    }
    let mut game = Game::new();
    let mut chance = Rng::with_seed(1);
    game.app.init_resource::<Ledger>();
    keep_ledger::<A>(&mut game, "A");
    keep_ledger::<B>(&mut game, "B");
    game.act(|mut runs: Query<&mut Run<A>>| {
        for mut run in &mut runs {
            match (run.has_lasted((run.seed() % 30) as f32 / 10.0), run.seed() % 5) {
                (true, 0) => run.fail(),
                (true, _) => run.succeed(),
                (false, 1) => run.uninterruptible_for(0.3),
                _ => {}
            }
        }
    });
    let brains = ["one.brain.ron", "two.brain.ron"]
        .map(|name| game.world().resource::<AssetServer>().load::<BrainFile>(name));
    let (mut bots, mut food): (Vec<Entity>, Vec<Entity>) = default();
    let mut upheave = |game: &mut Game| {
        let brain = brains[chance.usize(..2)].clone();
        let bot = chance.choice(&bots).copied();
        match (chance.u8(..100), bot) {
            (0..10, _) if bots.len() < MOST_BOTS => {
                bots.push(game.spawn(Bot::new(brain), chance.f32(), chance.f32()))
            }
            (10..15, Some(bot)) => bots.retain(|other| *other != bot || !game.world().despawn(bot)),
            (15..20, Some(bot)) => {
                game.world().get_mut::<Bot>(bot).into_iter().for_each(|mut bot| bot.set_brain(brain.clone()))
            }
            (20..22, Some(bot)) => _ = game.world().entity_mut(bot).remove::<Bot>(),
            (22..26, Some(bot)) => _ = game.world().entity_mut(bot).insert(Bot::new(brain)),
            (26..30, _) if food.len() < 4 => food.push(game.world().spawn(Food(chance.f32())).id()),
            (30..33, _) if !food.is_empty() => {
                _ = game.world().despawn(food.swap_remove(chance.usize(..food.len())))
            }
            (33..36, _) => {
                Some(some_file(&mut chance)).into_iter().for_each(|(name, text)| game.write(name, &text))
            }
            (36, _) if chance.u8(..10) == 0 => {
                _ = fs::remove_file(game.folder.path().join(some_file(&mut chance).0))
            }
            (_, Some(bot)) => game.set(bot, chance.f32(), chance.f32()),
            _ => {}
        }
        game.tick(1);
    };
    let sizes = [(); 6].map(|()| {
        (0..crate::fuzz_rounds(6000)).for_each(|_| upheave(&mut game));
        (
            kilobytes_held(),
            game.app.world().entities().len(),
            game.app.world().resource::<Assets<BrainFile>>().len(),
        )
    });
    println!("kilobytes, entities and brains after each ten minutes: {sizes:?}");
    assert!(sizes[5].0 <= sizes[2].0 + 300, "{sizes:?}");
    assert!(
        sizes.iter().all(|(_, entities, assets)| *entities <= sizes[0].1 + 64 && *assets <= 2),
        "{sizes:?}"
    );
    bots.into_iter().for_each(|bot| _ = game.world().despawn(bot));
    let ledger = game.world().resource::<Ledger>();
    assert!(ledger.0.is_empty(), "{} starts", ledger.1);
    assert!(ledger.1 > 10_000, "{} starts", ledger.1);
}
