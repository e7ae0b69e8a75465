//! Finding a map by its name, and telling which game it is for.

use std::time::Duration;

use bevy::prelude::*;
use ganas::{
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Value},
    nav::Grid,
};

use crate::{
    files::{self, MAP_ENDING, has_ending},
    games::{
        arena::{self, ArenaMap, ArenaRun},
        football::{self, FootballMap, FootballRun, Match},
        grid_game::Setup,
        roster::{self, Roster, RosterMap},
    },
    trace::TRACE_INTERVAL,
};

#[derive(Clone)]
pub enum Level {
    Arena(Box<ArenaMap>),
    Football(Box<FootballMap>),
    Roster(Box<RosterMap>),
}

/// A game that runs with no window.
pub struct Headless {
    pub app: App,
    pub bots: Vec<Entity>,
    pub brains: Vec<Handle<ganas::prelude::BrainFile>>,
    /// Says whether there is more to come.
    step: fn(&mut World) -> bool,
}

impl Headless {
    pub fn step(&mut self) -> bool {
        (self.step)(self.app.world_mut())
    }
}

impl Level {
    pub fn open(name: &str) -> Result<Self, Diagnostics> {
        let path = path_of(name)?;
        if !has_ending(&path, ".map") {
            let root = Value::parse(&files::read_text(&path, MAX_FILE_BYTES)?)?;
            if root.field("football").is_some() {
                return Ok(Self::Football(Box::new(FootballMap::read(name, &root)?)));
            } else if RosterMap::is_described_by(&root) {
                return Ok(Self::Roster(Box::new(RosterMap::read(name, &root)?)));
            }
        }
        Ok(Self::Arena(Box::new(ArenaMap::open(name)?)))
    }

    #[cfg(feature = "window")]
    pub fn view(self, setup: Setup) -> Box<dyn crate::playground::GameView> {
        use crate::games::{campus, stealth};
        match self {
            Self::Arena(map) => Box::new(arena::view::ArenaView::new(*map, setup)),
            Self::Football(map) => Box::new(football::view::FootballView::new(*map, setup.seed)),
            Self::Roster(map) => {
                let add_scene = match map.game {
                    roster::Game::Stealth(_) => stealth::view::add_scene,
                    roster::Game::Campus(_) => campus::view::add_scene,
                };
                Box::new(roster::view::RosterView::new(*map, setup, add_scene))
            }
        }
    }

    /// Gives a contender a file of the user's.
    pub fn swap_in(&mut self, contender: &str, file: &str) -> Result<(), Diagnostics> {
        match self {
            Self::Arena(map) => map.swap_in(contender, file),
            Self::Football(map) => map.swap_in(contender, file),
            Self::Roster(map) => map.swap_in(contender, file),
        }
    }

    /// The names that `--use` takes, each with its brain and its position among the contenders.
    pub fn seats(&self) -> Vec<(String, String, usize)> {
        match self {
            Self::Arena(map) => {
                let rivals = map.rivals().into_iter().map(|rival| &map.bots[rival]).enumerate();
                rivals.map(|(position, role)| (role.name.clone(), role.brain.clone(), position)).collect()
            }
            Self::Football(map) => (0..2)
                .map(|side| (football::TEAMS[side].to_owned(), map.teams[side].brain.clone(), side))
                .collect(),
            Self::Roster(map) => (map.casts.iter().enumerate())
                .flat_map(|(position, cast)| {
                    cast.brains
                        .iter()
                        .map(move |(role, brain)| (format!("{}.{role}", cast.name), brain.clone(), position))
                })
                .collect(),
        }
    }

    /// Like [`swap_in`](Self::swap_in) for another version of the same brain, which the map's modifiers still suit.
    pub fn revise(&mut self, contender: &str, brain: &str) -> Result<(), Diagnostics> {
        let Self::Arena(map) = self else { return self.swap_in(contender, brain) };
        map.bots
            .iter_mut()
            .filter(|role| role.name == contender)
            .for_each(|role| brain.clone_into(&mut role.brain));
        Ok(())
    }

    pub fn step(&self) -> Duration {
        match self {
            Self::Arena(map) => map.step,
            Self::Football(map) => map.step,
            Self::Roster(map) => map.step,
        }
    }

    /// Football has none.
    pub fn grid(&self) -> Option<&Grid> {
        match self {
            Self::Arena(map) => Some(&map.grid),
            Self::Football(_) => None,
            Self::Roster(map) => Some(&map.grid),
        }
    }

    /// Of a run, unless another is asked for.
    pub fn length(&self) -> Duration {
        match self {
            Self::Arena(_) => Duration::from_secs(120),
            Self::Football(map) => map.length,
            Self::Roster(map) => map.length,
        }
    }

    pub fn headless(self, setup: Setup) -> Result<Headless, Diagnostics> {
        Ok(match self {
            Self::Arena(map) => {
                let app = arena::headless(*map, setup)?;
                let ArenaRun { bots, brains, .. } = app.world().resource();
                let step = |world: &mut World| {
                    arena::step(world);
                    true
                };
                Headless { bots: bots.clone(), brains: brains.clone(), app, step }
            }
            Self::Roster(map) => {
                let app = roster::headless(*map, setup)?;
                let Roster { people, brains, .. } = app.world().resource();
                let step = |world: &mut World| {
                    roster::step(world);
                    true
                };
                Headless { bots: people.clone(), brains: brains.values().cloned().collect(), app, step }
            }
            Self::Football(map) => {
                let app = football::headless(*map, setup.seed)?;
                let bots =
                    app.world().resource::<Match>().players.iter().map(|player| player.entity).collect();
                let step = |world: &mut World| {
                    football::step(world);
                    !football::is_over(world)
                };
                Headless { bots, brains: app.world().resource::<FootballRun>().brains.clone(), app, step }
            }
        })
    }
}

/// The file that a map's name or path stands for.
pub fn path_of(name: &str) -> Result<String, Diagnostic> {
    let by_name = format!("maps/{name}{MAP_ENDING}");
    let path = if files::exists(&by_name) { by_name } else { files::tidy(name) };
    if !(files::exists(&path) || has_ending(&path, ".ron") || has_ending(&path, ".map")) {
        let error = Diagnostic::error(name, format!("there is no map called {name}"));
        let names = files::names_in("maps", MAP_ENDING);
        return Err(error.with_choices("give a file, or one of", name, names.iter().map(String::as_str)));
    }
    files::expect_kind(&path, "map").map(|()| path)
}

/// Reads the file that a map's name or path stands for.
pub fn parse(name: &str) -> Result<Value, Diagnostics> {
    Value::parse(&files::read_text(&path_of(name)?, MAX_FILE_BYTES)?)
}

/// The value at a path of fields and positions, or the nearest above it that is written.
pub fn locate<'a>(root: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(root, |value, part| {
        part.parse().map_or_else(|_| value.field(part), |position| value.item(position)).unwrap_or(value)
    })
}

pub fn read_step(root: &Value, seconds: f64) -> Result<Duration, Diagnostic> {
    let divides =
        |step: &Duration| step.as_millis() >= 1 && TRACE_INTERVAL.as_nanos().is_multiple_of(step.as_nanos());
    Duration::try_from_secs_f64(seconds).ok().filter(divides).ok_or_else(|| {
        locate(root, "step").error("a step must divide 0.1 s, and be 0.001 s or more").with_help("try 0.025")
    })
}
