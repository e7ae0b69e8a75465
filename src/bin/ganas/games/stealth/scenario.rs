//! The lab as a game that casts play. Its measures judge the cast, and not the intruders.

use std::sync::Arc;

use bevy::prelude::*;
use ganas::scenario::Measure;

use super::{INTRUDER, LabConfig, ROLES};
use crate::{
    game::GameKind,
    games::roster::{RosterFigure, RosterMap, RosterRules, RulesReader, event_count},
};

pub const KIND: GameKind = GameKind {
    // A map with casts and no section for a game comes here too, and is told what it lacks.
    recognises: |root| root.field(READER.section).is_some() || root.field("casts").is_some(),
    read: |name, root| Ok(Box::new(RosterMap::read(name, root, READER)?)),
    file_kinds: &[],
    page_section: |_| None,
};

pub const READER: RulesReader = RulesReader {
    section: "stealth",
    read: |root, walls| {
        let (grid, lab) = LabConfig::read(root, walls)?;
        Ok((grid, Arc::new(lab)))
    },
};

const A_RUN: &str = "a run";

const FIGURES: &[RosterFigure] = &[
    RosterFigure {
        measure: Measure::less_is_better("goals reached", A_RUN)
            .with_phrase("lets the player through more often"),
        read: |world| event_count(world, "goal"),
    },
    RosterFigure {
        measure: Measure::more_is_better("player killed", A_RUN).with_phrase("kills the player more often"),
        read: |world| event_count(world, "player_killed"),
    },
    RosterFigure {
        measure: Measure::neutral("times spotted", A_RUN).with_phrase("spots the player more often"),
        read: |world| event_count(world, "spotted"),
    },
    RosterFigure {
        measure: Measure::less_is_better("cast killed", A_RUN).with_phrase("loses more people"),
        read: |world| event_count(world, "cast_killed"),
    },
    RosterFigure {
        measure: Measure::less_is_better("hit by their own", A_RUN)
            .with_phrase("hits its own people more often"),
        read: |world| event_count(world, "friendly_hit"),
    },
    RosterFigure {
        measure: Measure::neutral("grenades thrown", A_RUN).with_phrase("throws more grenades"),
        read: |world| event_count(world, "grenade"),
    },
    RosterFigure {
        measure: Measure::more_is_better("research done", A_RUN).with_phrase("does more research"),
        read: |world| event_count(world, "research"),
    },
    RosterFigure {
        measure: Measure::more_is_better("helpful crates opened", A_RUN)
            .with_phrase("opens more helpful crates"),
        read: |world| event_count(world, "helpful_crate"),
    },
    RosterFigure {
        measure: Measure::less_is_better("harmful crates opened", A_RUN)
            .with_phrase("opens more harmful crates"),
        read: |world| event_count(world, "harmful_crate"),
    },
];

impl RosterRules for LabConfig {
    fn roles(&self) -> &'static [&'static str] {
        &ROLES
    }

    fn own_brain(&self) -> Option<(String, String)> {
        Some((INTRUDER.to_owned(), self.intruder.clone()))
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
        self.generate.is_none().then_some(self)
    }

    fn start(self: Arc<Self>, world: &mut World) {
        super::start_run(world, self);
    }
}
