//! Each behaviour of the lab, tested with both casts.

use super::{
    combat::Grenades,
    health::HitPoints,
    intruders::{Raid, StealthControls},
    *,
};
use crate::games::roster::tests::{Scene, shipped};

const CASTS: [usize; 2] = [0, 1];
const GUARD: &str = r#"(name: "guard", role: Soldier, at: (5, 10), dexterity: 0.6, intelligence: 0.6)"#;
const DOCTOR: &str = r#"(name: "doctor", role: Scientist, at: (5, 10), dexterity: 0.2, intelligence: 0.6)"#;

/// Builds a hall of 40 × 20 cells, and a closed corridor beyond it where the human-controlled player waits.
/// Everyone starts facing +x.
fn hall_with(cast: usize, people: &str, fields: &str, is_wall: impl Fn(i32, i32) -> bool) -> Scene {
    let row = |y: i32| {
        (0..60).map(|x| if (40..58).contains(&x) || is_wall(x, y) { '#' } else { '.' }).collect::<String>()
    };
    let walls = (0..20).map(row).collect::<Vec<_>>();
    let text = shipped("stealth");
    let casts = &text[text.find("casts:").unwrap()..text.find("inspect:").unwrap()];
    let stealth = format!(
        r#"intruder: "../brains/stealth/intruder.brain.ron", player: (59, 1), goal: (59, 19), safe_places: [(1, 1), (38, 1)],
        crate_kinds: {{"good": 25, "bad": -20}}, people: [{people}], {fields}"#
    );
    let map = format!("(step: 0.025, seconds: 1, walls: {walls:?}, {casts} stealth: ({stealth}))");
    let mut scene = Scene::of(&map, cast, 1);
    scene.world().init_resource::<StealthControls>();
    scene
}

/// Pairs each cast with each case.
fn with_each_cast<T: Copy, const N: usize>(cases: [T; N]) -> impl Iterator<Item = (usize, T)> {
    CASTS.into_iter().flat_map(move |cast| cases.map(|case| (cast, case)))
}

fn hall(cast: usize, people: &str, fields: &str) -> Scene {
    hall_with(cast, people, fields, |_, _| false)
}

/// Builds a hall with one guard, who stands still and looks along +x.
fn sentry(cast: usize, fields: &str) -> Scene {
    let mut scene = hall(cast, &GUARD.replace("dexterity", "patrol: [(5, 10)], dexterity"), fields);
    scene.run(0.1);
    scene
}

impl Scene {
    fn hide_player(&mut self) {
        self.put("player", 59.0, 1.0);
    }

    fn make_noise(&mut self, kind: &'static str, x: f32, y: f32) {
        let player = self.find("player").unwrap();
        let noise = Noise::new(player, Vec3::new(x, y, 0.0), 3.0).heard_as(kind);
        self.world().resource_mut::<Noises>().make(noise);
    }

    fn reaches(&mut self, name: &str, x: f32, y: f32, seconds: f32) -> bool {
        self.happens_within(seconds, |scene| scene.at(name).distance(Vec2::new(x, y)) < 1.5)
    }

    /// Puts the player in front of the guard, and returns the node that the guard chooses.
    fn reaction_to_player(&mut self) -> String {
        self.put("player", 12.0, 10.0);
        self.run(0.2);
        self.node("guard").to_owned()
    }
}

#[test]
fn a_scientist_researches_grows_alert_at_a_noise_and_goes_back_to_work() {
    for (cast, noise) in with_each_cast([FOOTSTEPS, GUNSHOT]) {
        let mut scene = hall(cast, DOCTOR, "benches: [(9, 10)]");
        assert!(scene.happens_within(12.0, |scene| scene.roster().count("research") == 1));
        scene.make_noise(noise, 8.0, 18.0);
        scene.expect("doctor", "alert", 0.1);
        scene.run(0.1);
        assert!(scene.change::<Facing>("doctor").0.y > 0.9);
        scene.expect("doctor", "research", 3.0);
    }
}

#[test]
fn a_scientist_who_sees_the_player_raises_the_alarm_flees_to_safety_and_returns() {
    for (cast, is_alert) in with_each_cast([false, true]) {
        let far_guard = GUARD.replace("(5, 10)", "(35, 18), patrol: [(35, 18)]");
        let mut scene = hall(cast, &format!("{DOCTOR}, {far_guard}"), "benches: [(5.5, 10)]");
        scene.run(0.1);
        if is_alert {
            scene.make_noise(FOOTSTEPS, 12.0, 10.0);
            scene.expect("doctor", "alert", 0.1);
        }
        scene.put("player", 12.0, 10.0);
        scene.expect("doctor", "flee", 0.1);
        scene.expect("guard", "investigate/alarm", 0.2);
        scene.hide_player();
        assert!(scene.reaches("doctor", 1.0, 1.0, 4.0));
        assert!(scene.reaches("guard", 12.0, 10.0, 8.0));
        scene.expect("doctor", "research", 10.0);
    }
}

#[test]
fn a_soldier_patrols_investigates_a_noise_and_patrols_again() {
    for (cast, noise) in with_each_cast([FOOTSTEPS, GUNSHOT]) {
        let mut scene = hall(cast, &GUARD.replace("dexterity", "patrol: [(5, 3), (15, 3)], dexterity"), "");
        assert!(scene.reaches("guard", 5.0, 3.0, 20.0));
        assert!(scene.reaches("guard", 15.0, 3.0, 20.0));
        scene.make_noise(noise, 16.0, 16.0);
        scene.expect("guard", &format!("investigate/{noise}"), 0.1);
        assert!(scene.reaches("guard", 16.0, 16.0, 8.0));
        scene.expect("guard", "patrol", 20.0);
    }
}

#[test]
fn a_soldier_attacks_on_sight_and_then_searches_the_last_known_position() {
    for cast in CASTS {
        let mut scene = sentry(cast, "");
        assert_eq!(scene.reaction_to_player(), "fight/rifle");
        assert!(scene.happens_within(10.0, |scene| scene.roster().count("hit") > 0));
        scene.hide_player();
        scene.expect("guard", "investigate/last_seen", 0.1);
        assert!(scene.reaches("guard", 12.0, 10.0, 4.0));
        scene.put("player", 14.0, 10.0);
        scene.expect("guard", "fight/rifle", 2.0);
        assert!(scene.happens_within(20.0, |scene| scene.roster().count("player_killed") == 1));
        assert!(scene.happens_within(4.0, |scene| scene.at("player").x > 58.0), "a new raid begins");
    }
}

#[test]
fn a_badly_hurt_soldier_flees_from_whatever_he_is_doing_and_comes_back_healed() {
    for (cast, doing) in with_each_cast(["patrol", "gunshot", "rifle"]) {
        let mut scene = sentry(cast, "");
        match doing {
            "gunshot" => scene.make_noise(GUNSHOT, 20.0, 10.0),
            "rifle" => scene.put("player", 12.0, 10.0),
            _ => {}
        }
        scene.expect("guard", doing, 0.2);
        scene.change::<HitPoints>("guard").0 = 25.0;
        scene.expect("guard", "flee", 0.1);
        scene.hide_player();
        assert!(scene.reaches("guard", 1.0, 1.0, 4.0));
        scene.expect("guard", "patrol", 30.0);
        assert!(scene.change::<HitPoints>("guard").0 > 80.0);
    }
}

#[test]
fn the_grenade_is_chosen_against_a_group_or_cover_and_not_with_a_friend_beside_the_target() {
    let doctor_beside_target = DOCTOR.replace("(5, 10)", "(12, 8.6)");
    let against_a_group = |cast: usize, friend: &str| {
        let mut scene = hall(cast, &format!("{GUARD}, {friend}"), "companions: 1");
        scene.put("companion 1", 12.0, 10.8);
        (scene.reaction_to_player(), scene)
    };
    for cast in CASTS {
        assert_eq!(sentry(cast, "").reaction_to_player(), "fight/rifle");
        let (weapon, mut scene) = against_a_group(cast, "");
        assert_eq!(weapon, "fight/grenade");
        assert!(scene.happens_within(1.0, |scene| scene.roster().count("grenade") == 1));
        scene.expect("guard", "fight/rifle", 0.1);
        assert_eq!(scene.change::<Grenades>("guard").0, 1);
        assert!(scene.happens_within(1.0, |scene| scene.roster().count("hit") > 0));

        let (weapon, _) = against_a_group(cast, &doctor_beside_target);
        assert_eq!(weapon, "fight/rifle");
    }
    assert_eq!(sentry(0, "benches: [(11, 10)]").reaction_to_player(), "fight/grenade");
    let mut out_of_grenades = sentry(0, "benches: [(11, 10)]");
    out_of_grenades.change::<Grenades>("guard").0 = 0;
    assert_ne!(out_of_grenades.reaction_to_player(), "fight/grenade");
    assert_ne!(
        hall(0, &format!("{GUARD}, {doctor_beside_target}"), "benches: [(11, 10)]").reaction_to_player(),
        "fight/grenade"
    );
}

#[test]
fn dexterity_sets_aim_and_shots_hit_as_often_as_the_brain_was_told() {
    let [poor, good] = ["0.1", "0.9"].map(|dexterity| {
        let mut scene = hall(0, &GUARD.replacen("0.6", dexterity, 1), "");
        scene.reaction_to_player();
        let guard = scene.find("guard").unwrap();
        let predicted = inspect(scene.world(), guard).unwrap().inputs().column("rifle_wounds").unwrap()[0];
        while scene.roster().count("shot") < 400 {
            scene.change::<HitPoints>("player").0 = 100.0;
            scene.change::<Grenades>("guard").0 = 0;
            scene.run(0.5);
        }
        let share = scene.roster().count("hit") as f32 / 400.0;
        assert!((share - predicted).abs() < 0.08, "{share} against {predicted}");
        share
    });
    assert!(good > 1.7 * poor);
}

#[test]
fn intelligence_sets_how_well_a_soldier_searches() {
    let [dull, bright] = ["0", "1"].map(|intelligence| {
        let guard = GUARD.replace("intelligence: 0.6", &format!("intelligence: {intelligence}"));
        let mut scene = hall_with(0, &guard, "", |x, y| y == 13 && (10..20).contains(&x));
        let finds = |seed: &u64| {
            scene.restart(*seed);
            scene.world().init_resource::<StealthControls>();
            scene.put("player", 16.0, 14.6);
            scene.make_noise(GUNSHOT, 15.0, 10.0);
            scene.happens_within(25.0, |scene| scene.node("guard").starts_with("fight"))
        };
        (0..40).filter(finds).count()
    });
    assert!(bright > 25, "{dull} against {bright}");
    assert!(bright > 2 * dull, "{dull} against {bright}");
}

#[test]
fn a_crate_is_opened_and_teaches_the_bright_most_and_those_who_watch_too() {
    for cast in CASTS {
        let watchers = [("bright", 1, 5), ("dull", 0, 5), ("away", 1, 30)].map(|(name, intelligence, x)| {
            let at = format!("({x}, {})", 9 + 2 * intelligence);
            let attributes = format!("dexterity: 0, intelligence: {intelligence}");
            format!(r#"(name: "{name}", role: Soldier, at: {at}, patrol: [{at}], {attributes})"#)
        });
        let opener = DOCTOR.replace("(5, 10)", "(13, 10)");
        let mut scene = hall(
            cast,
            &format!("{opener}, {}", watchers.join(",")),
            r#"benches: [(20, 2)], crates: [("bad", (15, 10))]"#,
        );
        scene.expect("doctor", "open_crate", 0.2);
        assert!(scene.happens_within(4.0, |scene| scene.roster().count("harmful_crate") == 1));
        scene.expect("doctor", "research", 0.2);
        let [doctor, bright, dull, away] =
            ["doctor", "bright", "dull", "away"].map(|name| scene.change::<Experience>(name).estimate("bad"));
        assert!(doctor < bright, "{doctor} {bright} {dull}");
        assert!(bright < 3.0 * dull, "{doctor} {bright} {dull}");
        assert!(dull < 0.0, "{doctor} {bright} {dull}");
        assert_eq!(away, 0.0, "{doctor} {bright} {dull}");
        assert_eq!(scene.change::<HitPoints>("doctor").0, 80.0);

        let mut scene = sentry(cast, r#"crates: [("good", (8, 10))]"#);
        scene.change::<HitPoints>("guard").0 = 50.0;
        scene.expect("guard", "open_crate", 0.2);
        scene.expect("guard", "patrol", 4.0);
        assert_eq!(scene.change::<HitPoints>("guard").0, 75.0);
    }
}

#[test]
fn harmful_crates_are_opened_far_less_in_the_last_third_of_a_run_unless_learning_is_off() {
    for (cast, learning) in with_each_cast([true, false]) {
        let text = shipped("stealth").replace("companions:", &format!("learning: {learning}, companions:"));
        let mut scene = Scene::of(&text, cast, 0);
        let mut thirds = [0; 3];
        for seed in 0..8 {
            scene.restart(seed);
            for third in &mut thirds {
                let before = scene.roster().count("harmful_crate");
                scene.run(100.0);
                *third += scene.roster().count("harmful_crate") - before;
            }
        }
        println!("cast {cast}, learning {learning}: {thirds:?}");
        assert!(thirds[0] >= 16, "{thirds:?}");
        if learning {
            assert!(4 * thirds[2] < thirds[0], "{thirds:?}");
        } else {
            assert!(2 * thirds[2] > thirds[0], "{thirds:?}");
        }
    }
}

#[test]
fn the_player_is_heard_further_when_running_can_shoot_and_can_reach_the_goal() {
    let mut scene = sentry(0, "");
    for (is_running, node) in [(false, "patrol"), (true, "investigate/footsteps")] {
        scene.put("player", 1.0, 10.0);
        scene.world().insert_resource(StealthControls { walk: Vec2::Y, is_running, shoot_at: None });
        scene.run(0.1);
        assert_eq!(scene.node("guard"), node);
    }
    for _ in 0..40 {
        scene.change::<HitPoints>("player").0 = 100.0;
        scene.world().resource_mut::<StealthControls>().shoot_at = Some(scene.at("guard"));
        scene.run(0.025);
    }
    assert_eq!(scene.roster().count("cast_killed"), 1);
    assert_eq!(scene.node("guard"), "nothing");
    scene.put("player", 59.0, 16.0);
    assert!(scene.happens_within(2.0, |scene| {
        scene.0.world().resource::<Raid>().end.is_some_and(|end| end.reached_goal)
    }));
    scene.expect("guard", "patrol", 16.0);
}

#[test]
fn a_hundred_far_paths_are_all_found_and_no_tick_exceeds_its_budget() {
    let mut scene = Scene::of(&shipped("stealth_large"), 0, 0);
    let grid = scene.roster().map.grid.clone();
    assert_eq!([grid.width(), grid.height()], [1600, 1200]);
    let mut waiting: Vec<Entity> =
        (1..=100).map(|number| scene.find(&format!("soldier {number}")).unwrap()).collect();
    // Other nodes are turned off, so that every soldier asks for a path to a patrol point.
    for number in 1..=100 {
        let mut bot = scene.change::<Bot>(&format!("soldier {number}"));
        for node in ["open_crate", "investigate", "fight"] {
            bot.personality_mut().set_active(node, false);
        }
    }
    scene.run(0.025);
    assert!(scene.world().resource::<PathRequests>().waiting() >= 95);
    for tick in 0.. {
        let requests = scene.0.world().resource::<PathRequests>();
        assert!(requests.last_steps() <= requests.budget());
        assert!(tick < 400);
        waiting.retain(|soldier| {
            let Some(goal) = scene.get::<GridWalker>(*soldier).route().last() else { return true };
            assert!(goal.distance(scene.get::<Transform>(*soldier).translation.xy()) > 350.0);
            false
        });
        if waiting.is_empty() {
            println!("all were answered in {tick} ticks");
            return;
        }
        scene.run(0.025);
    }
}
