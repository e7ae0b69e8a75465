//! The campus as a game that casts play.

use std::sync::Arc;

use bevy::prelude::*;
use ganas::scenario::Measure;

use super::{CampusConfig, ROLES, census::Census, shares::TaskShares};
use crate::{
    game::GameKind,
    games::{
        grid_game::read_walls,
        roster::{RosterFigure, RosterMap, RosterRules, RulesReader, event_count},
    },
};

pub const KIND: GameKind = GameKind {
    recognises: |root| root.field(READER.section).is_some(),
    read: |name, root| Ok(Box::new(RosterMap::read(name, root, READER)?)),
    file_kinds: &[],
    page_section: |_| None,
};

pub const READER: RulesReader = RulesReader {
    section: "campus",
    read: |root, walls| {
        // A campus must have walls, and reading no rows gives the error that says so.
        let grid = walls.map_or_else(|| read_walls(root, &[]), Ok)?;
        let config = CampusConfig::read(root, &grid)?;
        Ok((grid, Arc::new(config)))
    },
};

const FIGURES: &[RosterFigure] = &[
    RosterFigure {
        measure: Measure::more_is_better("passed", "%").with_phrase("passes more often"),
        read: percent_passed,
    },
    RosterFigure {
        measure: Measure::more_is_better("attendance", "%").with_phrase("comes to more classes"),
        read: |world| world.resource::<Census>().means.attendance.percent(),
    },
    RosterFigure {
        measure: Measure::more_is_better("classes given", "a run").with_phrase("gives more classes"),
        read: |world| event_count(world, "class"),
    },
    RosterFigure {
        measure: Measure::more_is_better("research done", "a run").with_phrase("does more research"),
        read: |world| event_count(world, "research"),
    },
    RosterFigure {
        measure: Measure::less_is_better("tiredness", "%").with_phrase("is more tired"),
        read: |world| world.resource::<Census>().means.tiredness.percent(),
    },
    RosterFigure {
        measure: Measure::less_is_better("need of the toilet", "%").with_phrase("needs the toilet more"),
        read: |world| world.resource::<Census>().means.bladder.percent(),
    },
    RosterFigure {
        measure: Measure::less_is_better("dirt", "%").with_phrase("lives in more dirt"),
        read: |world| world.resource::<Census>().means.dirt.percent(),
    },
    RosterFigure {
        measure: Measure::less_is_better("broken objects", "%").with_phrase("has more that is broken"),
        read: |world| world.resource::<Census>().means.broken.percent(),
    },
    RosterFigure {
        measure: Measure::less_is_better("worst share of time", "points off")
            .with_phrase("keeps less to its shares of time"),
        read: |world| Some(world.resource::<TaskShares>().worst_gap().into()),
    },
];

fn percent_passed(world: &World) -> Option<f64> {
    let passed = event_count(world, "passed")?;
    let examined = passed + event_count(world, "failed")? + event_count(world, "missed_exam")?;
    (examined > 0.0).then(|| 100.0 * passed / examined)
}

impl RosterRules for CampusConfig {
    fn roles(&self) -> &'static [&'static str] {
        &ROLES
    }

    fn figures(&self) -> &'static [RosterFigure] {
        FIGURES
    }

    fn build(&self, app: &mut App) {
        super::add(app);
    }

    #[cfg(feature = "playground")]
    fn add_scene(&self, app: &mut App) {
        super::view::add_scene(app);
    }

    #[cfg(feature = "playground")]
    fn editing(&self) -> Option<&dyn crate::games::roster::view::SectionEditing> {
        Some(self)
    }

    fn start(self: Arc<Self>, world: &mut World) {
        super::start_run(world, self);
    }
}
