//! The files of a match: its map, its two teams, their formations and their roles.

use std::{collections::BTreeMap, time::Duration};

use bevy::math::{Rect, Vec2};
use ganas::file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, Value, resolve};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    pitch::{HALF, REGIONS},
    player::{Post, Skills},
    state::{TEAM_SIZE, TEAMS},
};
use crate::{
    files::{self, has_ending},
    maps::{locate, read_step},
};

pub const TEAM_ENDING: &str = ".team.ron";
pub const TEAM_FOLDER: &str = "brains/football/teams";

#[derive(Clone)]
pub struct FootballMap {
    /// As the user gave it.
    pub name: String,
    pub about: String,
    pub step: Duration,
    pub length: Duration,
    pub teams: [Team; 2],
    pub file: Source,
}

#[derive(Clone)]
pub struct Team {
    pub path: String,
    pub name: String,
    pub colour: [u8; 3],
    pub brain: String,
    pub keeper: String,
    pub tactics: Vec<String>,
    /// The keeper first.
    pub members: Vec<Member>,
    /// Its own, its formation's and its roles'.
    pub files: Vec<Source>,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub role: Role,
    pub post: Post,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub skills: Skills,
    #[serde(default)]
    pub modifiers: BTreeMap<String, f32>,
}

/// A file's own fields, which follow those that every file may have.
macro_rules! file_of {
    ($name:ident { $($field:ident: $kind:ty),* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        #[allow(dead_code, reason = "serde only checks that a `Reference` is there")]
        struct $name {
            #[serde(default, rename = "version")]
            _version: Option<u32>,
            #[serde(default, rename = "about")]
            _about: String,
            $($field: $kind),*
        }
    };
}

/// A path, which [`named_by`] reads where it is written.
type Reference = String;

file_of!(MapFile { step: f64, football: Sides });
file_of!(TeamFile { name: String, colour: [u8; 3], formation: Reference, roles: Reference, brain: Reference, keeper: Reference, tactics: Vec<Reference> });
file_of!(FormationFile { players: Vec<Position> });
file_of!(RolesFile { roles: BTreeMap<String, Role> });

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code, reason = "serde only checks that a `Reference` is there")]
struct Sides {
    home: Reference,
    away: Reference,
    minutes: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Position {
    name: String,
    role: String,
    /// Columns count from his own goal, and rows from his left touchline. It may lie between cells.
    home: [f32; 2],
    columns: [u8; 2],
    rows: [u8; 2],
}

/// The file that a field names, or an error at that field.
fn named_by(holder: &Value, field: &str) -> Result<String, Diagnostic> {
    let value = locate(holder, field);
    let path = resolve(holder.source().path(), &value.read::<String>()?);
    match files::exists(&path) {
        true => Ok(path),
        false => Err(value
            .error(format!("cannot find the file {path}"))
            .with_help("a path is relative to the file that holds it")),
    }
}

fn read<T: DeserializeOwned>(path: &str) -> Result<(Value, T), Diagnostics> {
    let root = Value::parse(&files::read_text(path, MAX_FILE_BYTES)?)?;
    Ok((root.clone(), root.read()?))
}

impl FootballMap {
    pub fn read(name: &str, root: &Value) -> Result<Self, Diagnostics> {
        let file: MapFile = root.read()?;
        if !(0.1..=600.0).contains(&file.football.minutes) {
            return Err(locate(root, "football.minutes")
                .error("a match lasts from 0.1 to 600 minutes")
                .with_help("try 90")
                .into());
        }
        let [home, away] = TEAMS.map(|side| Team::open(&named_by(root, &format!("football.{side}"))?));
        Ok(Self {
            name: name.to_owned(),
            about: file._about,
            step: read_step(root, file.step)?,
            length: Duration::from_secs_f64(60.0 * file.football.minutes),
            teams: [home?, away?],
            file: root.source().clone(),
        })
    }

    /// Gives a side another team, by its name or its file, or another brain for its outfield players.
    pub fn swap_in(&mut self, side: &str, file: &str) -> Result<(), Diagnostics> {
        let Some(team) = TEAMS.iter().position(|known| *known == side).map(|side| &mut self.teams[side])
        else {
            return Err(Diagnostic::error(&self.name, format!("there is no side {side:?}"))
                .with_choices("the sides are", side, TEAMS)
                .into());
        };
        let by_name = format!("{TEAM_FOLDER}/{file}{TEAM_ENDING}");
        if files::exists(&by_name) || has_ending(file, TEAM_ENDING) {
            *team = Team::open(if files::exists(&by_name) { &by_name } else { file })?;
        } else if has_ending(file, ".ron") {
            team.brain = file.to_owned();
            team.name =
                file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(file).to_owned();
        } else {
            let error = Diagnostic::error(file, format!("there is no team called {file}"));
            let names = files::names_in(TEAM_FOLDER, TEAM_ENDING);
            return Err(error
                .with_choices(
                    "give a team's file, a brain, or one of",
                    file,
                    names.iter().map(String::as_str),
                )
                .into());
        }
        Ok(())
    }
}

impl Team {
    pub fn open(path: &str) -> Result<Self, Diagnostics> {
        let (root, file): (_, TeamFile) = read(path)?;
        let (formation_root, formation): (_, FormationFile) = read(&named_by(&root, "formation")?)?;
        let (roles_root, roles): (_, RolesFile) = read(&named_by(&root, "roles")?)?;
        check_skills(&roles_root, &roles.roles)?;
        let tactics = (0..file.tactics.len()).map(|index| named_by(&root, &format!("tactics.{index}")));
        Ok(Self {
            path: path.to_owned(),
            brain: named_by(&root, "brain")?,
            keeper: named_by(&root, "keeper")?,
            tactics: tactics.collect::<Result<_, _>>()?,
            members: members(&formation_root, &formation.players, &roles.roles)?,
            files: [&root, &formation_root, &roles_root].map(|root| root.source().clone()).into(),
            name: file.name,
            colour: file.colour,
        })
    }
}

fn check_skills(root: &Value, roles: &BTreeMap<String, Role>) -> Result<(), Diagnostic> {
    for (name, Role { skills, .. }) in roles {
        let bodily = [
            ("top_speed", skills.top_speed),
            ("acceleration", skills.acceleration),
            ("agility", skills.agility),
        ]
        .map(|skill| (skill, 1.0..=15.0));
        let learned = [
            ("control", skills.control),
            ("passing", skills.passing),
            ("shooting", skills.shooting),
            ("tackling", skills.tackling),
        ];
        let mut all = bodily.into_iter().chain(learned.map(|skill| (skill, 0.0..=1.0)));
        if let Some(((skill, _), range)) = all.find(|((_, value), range)| !range.contains(value)) {
            let role = root.field("roles").and_then(|roles| roles.field(name)).unwrap_or(root);
            return Err(locate(role, &format!("skills.{skill}"))
                .error(format!("{skill} is from {} to {}", range.start(), range.end()))
                .with_help("choose a value between those"));
        }
    }
    Ok(())
}

fn members(
    root: &Value,
    positions: &[Position],
    roles: &BTreeMap<String, Role>,
) -> Result<Vec<Member>, Diagnostic> {
    if positions.len() != TEAM_SIZE {
        return Err(locate(root, "players")
            .error(format!("this formation has {} players", positions.len()))
            .with_help("list eleven, the keeper first"));
    }
    let homes = || positions[1..].iter().map(|position| Vec2::from(position.home));
    let middle = homes().sum::<Vec2>() / (TEAM_SIZE - 1) as f32;
    let extent = (homes().fold(Vec2::MIN, Vec2::max) - homes().fold(Vec2::MAX, Vec2::min)).max(Vec2::ONE);
    let cells = Vec2::new(REGIONS[0].into(), REGIONS[1].into());
    let corner = |column: u8, row: u8| Vec2::new(column.into(), row.into()) / cells * 2.0 * HALF - HALF;

    let member = |(index, position): (usize, &Position)| {
        let field = |name: &str| locate(root, &format!("players.{index}.{name}"));
        let Position { columns, rows, .. } = position;
        for (name, [first, last], count) in [("columns", columns, REGIONS[0]), ("rows", rows, REGIONS[1])] {
            if first > last || *last >= count {
                return Err(field(name)
                    .error(format!("these are no {name} of the pitch"))
                    .with_help(format!("write the first and the last, from 0 to {}", count - 1)));
            }
        }
        if positions[..index].iter().any(|other| other.name == position.name) {
            return Err(field("name")
                .error(format!("the name {:?} is repeated", position.name))
                .with_help("give each player his own"));
        }
        let unknown = || {
            field("role").error(format!("there is no role {:?}", position.role)).with_choices(
                "the roles are",
                &position.role,
                roles.keys().map(String::as_str),
            )
        };
        let region = Rect::from_corners(corner(columns[0], rows[0]), corner(columns[1] + 1, rows[1] + 1));
        let post = Post { offset: (Vec2::from(position.home) - middle) / extent, region };
        Ok(Member {
            name: position.name.clone(),
            role: roles.get(&position.role).ok_or_else(unknown)?.clone(),
            post,
        })
    };
    positions.iter().enumerate().map(member).collect()
}
