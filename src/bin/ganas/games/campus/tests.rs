//! Each behaviour of the campus in a small scene, and a run of ten days.

use super::{
    building::{Building, Upkeep, break_object, set_door},
    courses::Student,
    people::{Needs, dismiss, hire},
    shares::TaskShares,
    *,
};
use crate::games::roster::{
    RoleTotals,
    tests::{Scene, shipped},
};

const DAY: f32 = 480.0;

fn campus(students: usize, professors: usize, janitors: usize) -> Scene {
    let text = shipped("campus");
    let start = text.find("students: ").unwrap();
    let end = text.find("shares: ").unwrap();
    let people = format!("students: {students}, professors: {professors}, janitors: {janitors}, ");
    Scene::of(&[&text[..start], &people, &text[end..]].concat(), 0, 1)
}

impl Scene {
    fn objects(&self) -> Vec<Entity> {
        self.0.world().resource::<Building>().objects.clone()
    }

    fn first_object(&self, kind: &str) -> Entity {
        self.objects().into_iter().find(|object| self.get::<Usable>(*object).kind() == kind).unwrap()
    }

    fn object_used_by(&self, name: &str) -> Option<&Usable> {
        let using = self.0.world().get::<UseObject>(self.find(name)?)?;
        Some(self.get(using.in_use()?))
    }

    fn kind_used_by(&self, name: &str) -> Option<&str> {
        self.object_used_by(name).map(Usable::kind)
    }

    #[track_caller]
    fn expect_at(&mut self, name: &str, kind: &str, seconds: f32) {
        let arrives = self.happens_within(seconds, |scene| scene.kind_used_by(name) == Some(kind));
        assert!(arrives, "{name} is in {}", self.node(name));
    }

    #[track_caller]
    fn assert_nobody_was_stuck(&mut self) {
        for totals in RoleTotals::by_role(self.world()).values() {
            assert_eq!(totals.in_walls, 0);
            assert_eq!(totals.stuck, 0);
        }
    }

    #[track_caller]
    fn assert_reservations_are_valid(&self, object: Entity) {
        let usable = self.get::<Usable>(object);
        assert!(usable.users().len() <= usable.capacity());
        for &user in usable.users() {
            assert_eq!(self.get::<UseObject>(user).kind, usable.kind());
        }
    }

    fn set_needs(&mut self, name: &str, tiredness: f32, bladder: f32) {
        let mut needs = self.change::<Needs>(name);
        needs.tiredness = tiredness;
        needs.bladder = bladder;
    }

    fn set_doors(&mut self, is_open: bool) {
        for door in 0..self.world().resource::<Building>().doors.len() {
            set_door(self.world(), door, is_open);
        }
    }
}

#[test]
fn a_student_enrols_studies_chats_sits_the_exam_and_leaves() {
    let mut scene = campus(1, 0, 0);
    scene.expect_at("student 1", "table", DAY);
    scene.expect_at("student 1", "bench", DAY);
    scene.expect("student 1", "exam", 3.0 * DAY);
    scene.expect("student 2", "enrol", 5.0);
    assert!(scene.happens_within(30.0, |scene| scene.roster().count("enrolled") == 1));
    scene.expect_at("student 1", "seat", 60.0);
    scene.expect("student 1", "leave", 60.0);
    assert!(scene.happens_within(40.0, |scene| scene.find("student 1").is_none()));
    assert_eq!(scene.roster().count("passed") + scene.roster().count("failed"), 1);
}

#[test]
fn a_professor_teaches_researches_and_meets_and_only_that_rooms_students_come() {
    let mut scene = campus(6, 1, 0);
    let students = (1..=6).map(|number| format!("student {number}"));
    for student in students.clone() {
        scene.set_needs(&student, 0.0, 0.0);
    }
    scene.set_needs("professor 1", 0.0, 0.0);
    scene.expect_at("professor 1", "lectern", 200.0);
    scene.run(55.0);
    let room = |name: &str| scene.object_used_by(name).map(Usable::room);
    let in_class: Vec<String> = students.filter(|name| scene.node(name) == "work/class").collect();
    assert_eq!(in_class.len(), 1, "{in_class:?}");
    assert_eq!(room(&in_class[0]), room("professor 1"), "{in_class:?}");
    assert!(scene.happens_within(20.0, |scene| scene.node(&in_class[0]) != "work/class"), "the class ends");
    scene.expect_at("professor 1", "desk", DAY);
    scene.expect_at("professor 1", "coffee", DAY);
}

#[test]
fn each_of_a_professors_lectures_in_a_row_is_called() {
    let mut scene = campus(0, 1, 0);
    scene.world().resource_mut::<TaskShares>().set(1, 0, 1.0);
    let mut lectures = Vec::new();
    for _ in 0..400 {
        scene.set_needs("professor 1", 0.0, 0.0);
        scene.run(1.0);
        if scene.kind_used_by("professor 1") == Some("lectern") {
            lectures.push(scene.get::<Run<UseObject>>(scene.find("professor 1").unwrap()).ticket());
        }
    }
    lectures.dedup();
    assert!(lectures.len() > 3, "{lectures:?}");
    assert!(scene.roster().count("class") as usize >= lectures.len(), "{lectures:?}");
}

#[test]
fn study_decides_who_passes() {
    #[derive(Debug)]
    struct Outcome {
        share_studying: f32,
        percent_passed: f64,
    }

    let [idle, keen] = [0.1, 0.7].map(|share| {
        let mut scene = campus(60, 4, 2);
        scene.world().resource_mut::<TaskShares>().set(0, 1, share);
        scene.run(3.0 * DAY);
        let [_, share_studying, _] = scene.world().resource::<TaskShares>().actual(0).unwrap();
        Outcome { share_studying, percent_passed: scene.figure("passed") }
    });
    assert!(keen.share_studying > 2.0 * idle.share_studying, "{idle:?} against {keen:?}");
    assert!(idle.percent_passed < 40.0, "{idle:?} against {keen:?}");
    assert!(keen.percent_passed > 80.0, "{idle:?} against {keen:?}");

    for (knowledge, result) in [(0.0, "failed"), (1.0, "passed")] {
        let mut scene = campus(1, 0, 0);
        scene.expect("student 1", "exam", 3.0 * DAY);
        scene.change::<Student>("student 1").knowledge = knowledge;
        assert!(scene.happens_within(120.0, |scene| scene.roster().count(result) == 1));
    }
}

#[test]
fn everyone_rests_when_tired_and_goes_to_the_toilet() {
    let mut scene = campus(1, 1, 1);
    for name in ["student 1", "professor 1", "janitor 1"] {
        for (kind, [tiredness, bladder]) in [("sofa", [0.95, 0.0]), ("toilet", [0.0, 0.95])] {
            scene.set_needs(name, tiredness, bladder);
            scene.expect_at(name, kind, 60.0);
            scene.run(21.0);
            let needs = scene.change::<Needs>(name);
            assert!(needs.tiredness.max(needs.bladder) < 0.3);
        }
    }
}

#[test]
fn what_breaks_is_left_at_once_and_repaired_and_what_is_dirty_is_cleaned() {
    let mut scene = campus(0, 1, 0);
    scene.expect_at("professor 1", "desk", DAY);
    let desk = scene.change::<UseObject>("professor 1").in_use().unwrap();
    break_object(scene.world(), desk);
    scene.run(0.3);
    assert!(scene.get::<Usable>(desk).users().is_empty());
    assert!(scene.kind_used_by("professor 1").is_none());

    let sofa = scene.first_object("sofa");
    scene.world().get_mut::<Upkeep>(sofa).unwrap().dirt = 1.0;
    hire(scene.world(), JANITOR);
    assert!(scene.happens_within(90.0, |scene| scene.get::<Usable>(desk).is_in_order()));
    assert!(scene.happens_within(2.0 * DAY, |scene| scene.get::<Upkeep>(sofa).dirt < 0.1));
}

#[test]
fn dismissed_staff_leave_and_dirt_and_breakages_mount_until_others_are_hired() {
    #[derive(Debug)]
    struct Neglect {
        dirt: f32,
        broken: usize,
    }

    let neglect = |scene: &Scene| {
        let objects = scene.objects();
        let upkeeps = || objects.iter().map(|object| scene.get::<Upkeep>(*object));
        let dirt = upkeeps().map(|upkeep| upkeep.dirt).sum();
        let broken = upkeeps().filter(|upkeep| upkeep.is_broken()).count();
        Neglect { dirt, broken }
    };
    let mut scene = campus(100, 4, 3);
    scene.run(DAY);
    let kept = neglect(&scene);

    for _ in 0..3 {
        dismiss(scene.world(), JANITOR);
    }
    assert!(scene.happens_within(60.0, |scene| {
        (1..=3).all(|number| scene.find(&format!("janitor {number}")).is_none())
    }));
    scene.run(2.0 * DAY);
    let neglected = neglect(&scene);

    for _ in 0..8 {
        hire(scene.world(), JANITOR);
    }
    scene.run(2.0 * DAY);
    let restored = neglect(&scene);
    assert!(neglected.dirt > 1.5 * kept.dirt.max(restored.dirt), "{kept:?} {neglected:?} {restored:?}");
    assert!(neglected.broken > 2 * kept.broken.max(restored.broken), "{kept:?} {neglected:?} {restored:?}");
}

#[test]
fn people_behind_closed_doors_make_do_and_go_on_once_they_open() {
    let mut scene = Scene::of(&shipped("campus"), 0, 2);
    scene.run(100.0);
    scene.set_doors(false);
    scene.run(300.0);
    let desperate = |scene: &Scene| {
        scene.roster().people.iter().filter(|person| scene.get::<Needs>(**person).bladder > 0.95).count()
    };
    assert!(desperate(&scene) > 50);
    scene.set_doors(true);
    assert!(scene.happens_within(250.0, |scene| desperate(scene) == 0));
    scene.assert_nobody_was_stuck();
}

#[test]
fn ten_days_pass_with_no_deadlock_no_stray_reservation_the_wanted_shares_and_flat_memory() {
    for seed in 0..3 {
        let mut scene = Scene::of(&shipped("campus"), 0, seed);
        let objects = scene.objects();
        let mut growth = Vec::new();
        for _ in 0..10 {
            let day = allocation_counter::measure(|| {
                for _ in 0..DAY as u32 {
                    scene.run(1.0);
                    for &object in &objects {
                        scene.assert_reservations_are_valid(object);
                    }
                    assert!(scene.roster().people.len() >= 200);
                }
            });
            growth.push(day.bytes_current);
        }
        let gap = scene.figure("worst share of time");
        let late_growth = growth[5..].iter().sum::<i64>();
        println!("seed {seed}: {gap:.1} points off; bytes gained each day {growth:?}");
        assert!(gap < 5.0);
        assert!(late_growth < 100_000);
        scene.assert_nobody_was_stuck();
        let roster = scene.roster();
        assert!(roster.count("missed_exam") * 50 < roster.count("left"));
        assert!(roster.count("left") > 600);
        assert!(scene.figure("need of the toilet") < 50.0);
        assert!(scene.figure("tiredness") < 50.0);
    }
}
