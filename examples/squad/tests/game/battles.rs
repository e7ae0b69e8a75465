//! Whole battles, watched in every tick.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    thread,
};

use bevy::math::bounding::{Aabb3d, RayCast3d};
use ganas::scenario::Runner;
use squad::{
    Skirmish,
    casualties::Down,
    doors::Door,
    grenades::Blast,
    level::{self, GALLERY_HEIGHT, Material},
    rifles::Shot,
    soldier::{EYE_HEIGHT, Side, Soldier},
};

use super::*;

const SEEDS: u64 = 50;
const TICKS_A_SECOND: usize = 64;
const TICKS: usize = 45 * TICKS_A_SECOND;
/// A soldier looks every 16 ticks, and believes what it saw until the next look.
const TICKS_OF_BELIEF: usize = 18;
/// A soldier that has somewhere to go is stuck if it stays within a metre of one spot for this long.
const STUCK_TICKS: usize = 3 * TICKS_A_SECOND;
/// The middle of a soldier's colliders, at which others look.
const MIDDLE_HEIGHT: f32 = 1.2;

/// What happened in one battle.
#[derive(Resource, Default)]
struct Report {
    /// How often each behaviour was seen.
    counts: BTreeMap<&'static str, usize>,
    faults: Vec<String>,
    shots: Vec<Shot>,
}

impl Report {
    fn count(&mut self, behaviour: &'static str) {
        *self.counts.entry(behaviour).or_default() += 1;
    }
}

/// Whether a line passes through the level. This uses the level's boxes, and not the game's physics.
fn is_blocked(from: Vec3, to: Vec3) -> bool {
    let Ok((direction, length)) = Dir3::new_and_length(to - from) else { return false };
    let ray = RayCast3d::new(from, direction, length);
    let mut fixed = level::blocks().into_iter().filter(|block| block.material != Material::Door);
    fixed.any(|block| {
        ray.aabb_intersection_at(&Aabb3d::from_min_max(block.min + 0.02, block.max - 0.02)).is_some()
    })
}

fn count_behaviours(ended: On<ActionEnded>, mut report: ResMut<Report>) {
    if ended.outcome != Some(Outcome::Success) {
        return;
    }
    match (ended.node.as_str(), ended.action.as_str()) {
        ("cover/run", _) => report.count("reaches cover"),
        ("restock", "take_grenades") => report.count("fetches grenades"),
        ("flank", _) => report.count("flanks"),
        (_, "load_magazine") => report.count("reloads"),
        (_, "throw_grenade") => report.count("throws a grenade"),
        (_, "revive") => report.count("revives"),
        _ => {}
    }
}

#[derive(Default)]
struct Watcher {
    /// Where the soldiers were in the latest ticks.
    history: VecDeque<HashMap<Entity, Vec3>>,
    /// Where each soldier was when it last got anywhere, and the tick.
    progress: HashMap<Entity, (Vec3, usize)>,
    idle_ticks: HashMap<Entity, usize>,
}

impl Watcher {
    fn watch(&mut self, world: &mut World, tick: usize, report: &mut Report) {
        let mut positions = HashMap::new();
        let mut holders = HashMap::new();
        let mut soldiers =
            world.query_filtered::<(Entity, &Name, &Bot, &Mover, &Transform, Has<Down>), With<Soldier>>();
        for (entity, name, bot, mover, transform, is_down) in soldiers.iter(world) {
            let here = transform.translation;
            let mut fault = |what: &str| {
                report.faults.push(format!("tick {tick}: {name} {what} at {here}, in {:?}", bot.activity()))
            };
            positions.insert(entity, here);

            let (spot, since) = self.progress.entry(entity).or_insert((here, tick));
            if mover.destination().is_none() || spot.distance(here) > 1.0 {
                *spot = here;
                *since = tick;
            } else if tick - *since == STUCK_TICKS {
                fault("is stuck");
            }
            let idle_ticks = self.idle_ticks.entry(entity).or_default();
            *idle_ticks = if bot.node().is_none() { *idle_ticks + 1 } else { 0 };
            if *idle_ticks == STUCK_TICKS {
                fault("has nothing to do");
            }
            if is_blocked(here + Vec3::Y * 0.1, here + Vec3::Y * EYE_HEIGHT) {
                fault("is inside the level");
            }
            if let Some(cover) = bot.target_of("cover")
                && holders.insert(cover.key(), entity).is_some()
            {
                fault("shares a cover point");
            }

            if here.y > GALLERY_HEIGHT - 0.01 {
                report.count("is upstairs");
            }
            if bot.activity() == Some("dodge") {
                report.count("runs from a grenade");
            }
            if bot.node_in("gun").is_some() && bot.activity() == Some("cover/hold") {
                report.count("fires from cover");
            }
            if bot.node_in("gun").is_some() && mover.destination().is_some() {
                report.count("fires on the move");
            }
            if is_down {
                report.count("is down");
            }
            if self.history.back().is_some_and(|before| !before.contains_key(&entity)) {
                report.count("comes back from the pool");
            }
        }
        self.progress.retain(|entity, _| positions.contains_key(entity));
        self.history.push_back(positions);
        if self.history.len() > TICKS_OF_BELIEF {
            self.history.pop_front();
        }

        if world.query::<&Door>().iter(world).any(|door| door.openness == 1.0) {
            report.count("opens a door");
        }
        for shot in std::mem::take(&mut report.shots) {
            if is_blocked(shot.from, shot.to) {
                report.faults.push(format!("tick {tick}: a bullet passed through the level: {shot:?}"));
            }
            if !self.was_in_sight(&shot) {
                report.faults.push(format!("tick {tick}: a soldier fired at one behind a wall: {shot:?}"));
            }
        }
    }

    fn was_in_sight(&self, shot: &Shot) -> bool {
        let mut pairs =
            self.history.iter().filter_map(|then| then.get(&shot.shooter).zip(then.get(&shot.aimed_at)));
        pairs.any(|(shooter, enemy)| {
            !is_blocked(shooter + Vec3::Y * EYE_HEIGHT, enemy + Vec3::Y * MIDDLE_HEIGHT)
        })
    }
}

fn watch_battle(seed: u64) -> Report {
    let mut battle = Runner::new(Skirmish).simulate(seed).unwrap();
    let world = battle.world_mut();
    world.init_resource::<Report>();
    world.add_observer(count_behaviours);
    world.add_observer(|shot: On<Shot>, mut report: ResMut<Report>| report.shots.push(*shot));
    world.add_observer(|_: On<Blast>, mut report: ResMut<Report>| report.count("explodes"));

    let mut watcher = Watcher::default();
    for tick in 0..TICKS {
        battle.step();
        battle
            .world_mut()
            .resource_scope(|world, mut report: Mut<Report>| watcher.watch(world, tick, &mut report));
    }
    let problems = battle.world().resource::<Brains>().problems().to_string();
    let mut report = battle.world_mut().remove_resource::<Report>().unwrap();
    report.faults.extend(Some(problems).filter(|problems| !problems.is_empty()));
    report
}

#[test]
fn in_fifty_battles_each_behaviour_shows_and_nobody_is_stuck_shoots_through_a_wall_or_shares_cover() {
    let watch_half =
        |first: u64| thread::spawn(move || (first..first + SEEDS / 2).map(watch_battle).collect::<Vec<_>>());
    let reports: Vec<Report> =
        [0, SEEDS / 2].map(watch_half).into_iter().flat_map(|half| half.join().unwrap()).collect();

    let mut faults = Vec::new();
    for (seed, report) in reports.iter().enumerate() {
        faults.extend(report.faults.iter().take(3).map(|fault| format!("seed {seed}, {fault}")));
    }
    let behaviours = [
        "reaches cover",
        "fires from cover",
        "fires on the move",
        "fetches grenades",
        "flanks",
        "reloads",
        "throws a grenade",
        "explodes",
        "runs from a grenade",
        "is down",
        "revives",
        "comes back from the pool",
        "opens a door",
        "is upstairs",
    ];
    for behaviour in behaviours {
        let battles = reports.iter().filter(|report| report.counts.contains_key(behaviour)).count();
        println!("{behaviour}: {battles} of {SEEDS} battles");
        if battles < reports.len() / 2 {
            faults.push(format!("\"{behaviour}\" shows in only {battles} battles"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_check_for_walls_finds_one() {
    assert!(is_blocked(Vec3::new(-18.0, 1.6, 0.0), Vec3::new(-12.0, 1.2, 0.0)));
    assert!(!is_blocked(Vec3::new(-18.0, 1.6, 4.0), Vec3::new(-12.0, 1.2, 4.0)));
}

#[test]
fn the_two_brains_can_be_compared() {
    let runner = Runner::new(Skirmish).with_length(Duration::from_secs(12));
    let table = runner.compare(0..2).unwrap().to_string();
    for word in ["careful", "bold", "takedowns", "cover/hold"] {
        assert!(table.contains(word), "{table}");
    }
}

#[test]
fn the_squad_that_uses_places_and_influence_beats_the_same_squad_without_them() {
    let runner = Runner::new(Skirmish).with_brain("bold", "assets/exposed.brain.ron").unwrap();
    let comparison = runner.compare(0..24).unwrap();
    assert_eq!(comparison.measure("takedowns").unwrap().winner(), Some("careful"), "{comparison}");
}

#[test]
fn a_soldier_goes_where_it_is_ordered_and_then_decides_for_itself() {
    let mut battle = Runner::new(Skirmish).simulate(1).unwrap();
    let world = battle.world_mut();
    let mut soldiers = world.query::<(Entity, &Soldier, &mut Bot)>();
    let (soldier, _, mut bot) =
        soldiers.iter_mut(world).find(|(_, soldier, _)| soldier.side == Side::Blue).unwrap();
    let corner = Vec3::new(-19.0, 0.0, -11.0);
    bot.order_on("go", Target::Point { key: 0, at: corner });

    let is_ordered = |world: &World| world.get::<Bot>(soldier).unwrap().ordered_node().is_some();
    for _ in 0..5 * TICKS_A_SECOND {
        if is_ordered(battle.world()) {
            battle.step();
        }
    }
    assert!(!is_ordered(battle.world()));
    assert!(battle.world().get::<Transform>(soldier).unwrap().translation.distance(corner) < 1.0);
}
