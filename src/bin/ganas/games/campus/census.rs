//! How the faculty is doing: over the last days, for the plots, and over the whole run, for comparing.

use std::collections::VecDeque;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentCampus,
    building::{Building, Upkeep},
    courses::{Courses, Student, is_in_class},
    people::{Leaving, Needs},
    shares::TaskShares,
};
use crate::{comparison::Figure, games::roster::Roster};

const SAMPLES_A_DAY: f32 = 120.0;
/// Those who are called need this long to get there.
const SECONDS_TO_GATHER: f32 = 25.0;

/// Each is a mean, from 0 to 1.
#[derive(Clone, Copy)]
pub struct CensusSample {
    pub tiredness: f32,
    pub bladder: f32,
    pub dirt: f32,
    pub broken: f32,
    /// The share of those who have been called that are in class, if any class is on.
    pub attendance: Option<f32>,
}

#[derive(Resource, Default)]
pub struct Census {
    /// The latest last.
    pub samples: VecDeque<CensusSample>,
    /// The sum and the count, over the whole run, of each part of a sample.
    totals: [(f64, f64); 5],
    next: f32,
}

impl Census {
    pub const KEPT: usize = 2 * SAMPLES_A_DAY as usize;
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub fn take(
    (time, plan, roster): (Res<Time>, Res<CurrentCampus>, Res<Roster>),
    (courses, building, mut census): (Res<Courses>, Res<Building>, ResMut<Census>),
    (needs, conditions): (Query<&Needs>, Query<&Upkeep>),
    students: Query<(&Student, &Leaving, Option<&UseObject>)>,
) {
    let now = time.elapsed_secs();
    if now < census.next {
        return;
    }
    census.next = now + plan.0.day / SAMPLES_A_DAY;
    let called = students.iter().filter(|(student, leaving, _)| {
        student.is_enrolled
            && !leaving.0
            && courses.0[student.course].class_since.is_some_and(|since| now - since >= SECONDS_TO_GATHER)
    });
    let of_people = |need: fn(&Needs) -> f32| mean(needs.iter_many(&roster.people).map(need));
    let of_objects = |state: fn(&Upkeep) -> f32| mean(conditions.iter_many(&building.objects).map(state));
    let parts = [
        of_people(|needs| needs.tiredness),
        of_people(|needs| needs.bladder),
        of_objects(|condition| condition.dirt),
        of_objects(|condition| condition.is_broken().into()),
        mean(called.map(|(.., using)| using.is_some_and(is_in_class).into())),
    ];
    for ((sum, count), part) in
        census.totals.iter_mut().zip(parts).filter_map(|(total, part)| Some((total, part?)))
    {
        *sum = *sum + f64::from(part);
        *count = *count + 1.0;
    }
    if census.samples.len() == Census::KEPT {
        census.samples.pop_front();
    }
    let [tiredness, bladder, dirt, broken, _] = parts.map(Option::unwrap_or_default);
    census.samples.push_back(CensusSample { tiredness, bladder, dirt, broken, attendance: parts[4] });
}

pub fn figures(world: Option<&World>) -> Vec<Figure> {
    let count = |kind: &str| world.map(|world| f64::from(world.resource::<Roster>().count(kind)));
    let percent = |(part, whole): (f64, f64)| (whole > 0.0).then(|| 100.0 * part / whole);
    let sampled = |part: usize| percent(world?.resource::<Census>().totals[part]);
    let examined = ["passed", "failed", "missed_exam"].into_iter().map(count).sum::<Option<f64>>();
    vec![
        ("passed", "%", "passes more often", count("passed").zip(examined).and_then(percent)),
        ("attendance", "%", "comes to more classes", sampled(4)),
        ("classes given", "a run", "gives more classes", count("class")),
        ("research done", "a run", "does more research", count("research")),
        ("tiredness", "%", "is more tired", sampled(0)),
        ("need of the toilet", "%", "needs the toilet more", sampled(1)),
        ("dirt", "%", "lives in more dirt", sampled(2)),
        ("broken objects", "%", "has more that is broken", sampled(3)),
        (
            "worst share of time",
            "points off",
            "keeps less to its shares of time",
            world.map(|world| world.resource::<TaskShares>().worst_gap().into()),
        ),
    ]
}
