//! The rules of the trials, and what makes them fair.

use approx::assert_abs_diff_eq;
use ganas::{
    file::{Source, Value},
    scenario::Runner,
};

use super::{
    field::{LEVERS, MINE, SHELTER},
    map::Rules,
    *,
};

fn rules_of(map: &str) -> Rules {
    TrialMap::open(map).unwrap().rules
}

fn advance(field: &mut Field, steps: u32) {
    for _ in 0..steps {
        field.advance();
    }
}

#[test]
fn what_one_bot_takes_does_not_change_what_comes_later() {
    let mut busy = Field::new(rules_of("trial_change"), 5);
    let mut idle = Field::new(rules_of("trial_change"), 5);
    advance(&mut busy, 30);
    busy.take_coin(busy.coins[0]);
    busy.take_medkit();
    advance(&mut idle, 30);
    assert_ne!(busy.medkit, idle.medkit);

    idle.health = busy.health;
    advance(&mut busy, 200);
    advance(&mut idle, 200);
    assert_eq!(busy.coins, idle.coins);
    assert_eq!(busy.medkit, idle.medkit);
    assert_eq!(busy.health, idle.health);
    assert!(busy.health < 100.0);
}

#[test]
fn a_bot_at_half_health_digs_half_as_fast() {
    let mut field = Field::new(rules_of("trial_trade_off"), 0);
    field.health = 50.0;
    for _ in 0..100 {
        field.dig();
    }
    assert_abs_diff_eq!(field.points, 5.0, epsilon = 1e-3);
}

#[test]
fn levers_pay_only_in_order() {
    let points_for = |pulls: &[usize]| {
        let mut field = Field::new(rules_of("trial_steps"), 0);
        for lever in pulls {
            field.pull_lever(*lever % LEVERS.len());
        }
        field.points
    };
    assert_eq!(points_for(&[0, 1, 2, 3]), 20.0);
    assert_eq!(points_for(&[0, 1, 0, 1, 2, 3]), 20.0);
    assert_eq!(points_for(&[0, 1, 1, 2, 3]), 0.0);
    assert_eq!(points_for(&[0, 2, 1, 2, 3]), 0.0);
}

#[test]
fn a_storm_costs_points_only_in_the_open() {
    let points_at = |place: Vec2| {
        let mut field = Field::new(rules_of("trial_noise"), 0);
        field.at = place;
        advance(&mut field, 1200);
        field.points
    };
    assert_eq!(points_at(SHELTER), 0.0);
    assert!(points_at(MINE) < 0.0);
}

#[test]
fn the_gauge_is_as_noisy_as_the_map_says() {
    let mut field = Field::new(rules_of("trial_noise"), 0);
    let mut squares = 0.0;
    for _ in 0..2000 {
        advance(&mut field, 5);
        squares += (field.gauge - field.storm).powi(2);
    }
    assert_abs_diff_eq!((squares / 2000.0).sqrt(), 15.0, epsilon = 1.0);
}

#[test]
fn the_world_changes_only_after_the_two_minutes_that_tuning_plays() {
    let mut field = Field::new(rules_of("trial_change"), 0);
    advance(&mut field, 1200);
    assert!(field.change.is_none());
    field.advance();
    assert!(field.change.is_some());
}

#[test]
fn a_contender_plays_the_same_beside_the_others_as_alone() {
    for name in ["trial_change", "trial_noise", "trial_steps"] {
        let map = TrialMap::open(name).unwrap();
        let start = |world: &mut World| {
            let assets = world.resource::<AssetServer>();
            let contenders =
                map.contenders.iter().map(|one| (one.name.clone(), assets.load(&one.brain))).collect();
            start_run(world, &map, 7, contenders);
        };
        let mut app = stepping::headless(TrialsPlugin, start, |world| {
            stepping::link_state(world, &world.resource::<TrialRun>().brains)
        });
        for _ in 0..map.length.div_duration_f64(field::STEP).round() as u32 {
            step(app.world_mut());
        }

        for (entrant, bot) in map.contenders.iter().zip(&app.world().resource::<TrialRun>().bots) {
            let mut alone =
                Runner::new(map.clone()).with_contender(&entrant.name).unwrap().simulate(7).unwrap();
            alone.run_to_end().unwrap();
            let beside = app.world().get::<Field>(*bot).unwrap().points;
            assert_eq!(alone.measures().get(&entrant.name, "points"), Some(beside.into()), "{name}");
        }
    }
}

#[test]
fn each_fault_in_a_map_is_named() {
    let map = include_str!("../../../../../maps/trial_change.map.ron");
    for (old, new, words) in [
        ("count: 4", "count: 4000", "from 1 to 100"),
        ("every: 4", "every: 0", "out of range"),
        ("change_at: 120", "change_at: Some(-1)", "out of range"),
        ("mine:", "mien:", "mine"),
        ("change_at: 120,", "", "can be judged by"),
        (r#"name: "tree""#, r#"name: "utility""#, "a name of its own"),
    ] {
        let root = Value::parse(&Source::new("a.map.ron", &map.replace(old, new))).unwrap();
        let error = TrialMap::read("a", &root).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
        assert!(error.contains("a.map.ron:"), "{error}");
    }
}

#[cfg(feature = "playground")]
mod window {
    use ganas::rewind::Rewind;

    use super::*;
    use crate::playground::testing::TestWindow;

    fn places(window: &TestWindow) -> Vec<Vec2> {
        let bots = &window.world().resource::<TrialRun>().bots;
        bots.iter().map(|bot| window.world().get::<Field>(*bot).unwrap().at).collect()
    }

    #[test]
    fn a_click_jumps_to_the_first_step_in_which_two_contenders_part() {
        let mut window = TestWindow::open("trial_trade_off");
        window.click("from tree");
        assert!(window.world().resource::<Time<Virtual>>().is_paused());
        assert_ne!(places(&window)[0], places(&window)[1]);

        let parting = window.world().resource::<Rewind>().now();
        let mut time = field::STEP;
        while time < parting {
            Rewind::go_to(window.world_mut(), time).unwrap();
            assert_eq!(places(&window)[0], places(&window)[1], "{time:?}");
            time += field::STEP;
        }
    }
}
