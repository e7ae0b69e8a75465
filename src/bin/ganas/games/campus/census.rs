//! How the faculty is doing: over the last days, for the plots, and over the whole run, for comparing.

use std::collections::VecDeque;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentCampus,
    building::{Building, Upkeep},
    courses::{Courses, Student, is_in_class},
    people::{Leaving, Needs},
};
use crate::games::roster::Roster;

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
    pub means: RunMeans,
    next: f32,
}

/// The mean of each part of a sample, over the whole run.
#[derive(Default)]
pub struct RunMeans {
    pub tiredness: RunMean,
    pub bladder: RunMean,
    pub dirt: RunMean,
    pub broken: RunMean,
    pub attendance: RunMean,
}

#[derive(Default)]
pub struct RunMean {
    sum: f64,
    count: f64,
}

impl RunMean {
    fn add(&mut self, sample: Option<f32>) {
        if let Some(sample) = sample {
            self.sum += f64::from(sample);
            self.count += 1.0;
        }
    }

    pub fn percent(&self) -> Option<f64> {
        (self.count > 0.0).then(|| 100.0 * self.sum / self.count)
    }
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
    let tiredness = of_people(|needs| needs.tiredness);
    let bladder = of_people(|needs| needs.bladder);
    let dirt = of_objects(|upkeep| upkeep.dirt);
    let broken = of_objects(|upkeep| upkeep.is_broken().into());
    let attendance = mean(called.map(|(.., using)| using.is_some_and(is_in_class).into()));

    census.means.tiredness.add(tiredness);
    census.means.bladder.add(bladder);
    census.means.dirt.add(dirt);
    census.means.broken.add(broken);
    census.means.attendance.add(attendance);
    if census.samples.len() == Census::KEPT {
        census.samples.pop_front();
    }
    census.samples.push_back(CensusSample {
        tiredness: tiredness.unwrap_or_default(),
        bladder: bladder.unwrap_or_default(),
        dirt: dirt.unwrap_or_default(),
        broken: broken.unwrap_or_default(),
        attendance,
    });
}
