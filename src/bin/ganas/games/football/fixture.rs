//! The files of a match: its map, its two teams, their formations and their roles.

use std::{collections::BTreeMap, ops::RangeInclusive, time::Duration};

use bevy::math::{Rect, Vec2};
use ganas::file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, Value, resolve};
use serde::Deserialize;

use super::{
    coach::{Formation, Plan},
    instructions::Instructions,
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
/// The coach of a team whose file names none.
const STOCK_COACH: &str = "brains/football/coach.brain.ron";
/// A team needs seven players.
const MAX_ABSENT: usize = 4;

#[derive(Clone)]
pub struct FootballMap {
    /// The map's name or path, as the user gave it.
    pub name: String,
    pub about: String,
    pub step: Duration,
    pub length: Duration,
    pub teams: [Team; 2],
    pub instructions: [Instructions; 2],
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
    pub coach: String,
    pub plan: Plan,
    /// The eleven players, starting with the keeper.
    pub members: Vec<Member>,
    /// The team's own file, and those of its roles and its formations.
    pub files: Vec<Source>,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub role: Role,
    pub post: Post,
    /// His column and his row in the formation's file.
    pub home: Vec2,
    /// The columns and the rows that the outfield players of that formation span.
    pub formation_size: Vec2,
    /// Whether the team plays without him.
    pub is_absent: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub skills: Skills,
    #[serde(default)]
    pub modifiers: BTreeMap<String, f32>,
}

/// Declares the struct for a kind of file, adding the fields that every file may have.
macro_rules! file_struct {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        #[allow(dead_code, reason = "serde only checks that a `Reference` is there")]
        struct $name {
            #[serde(default, rename = "version")]
            _version: Option<u32>,
            #[serde(default, rename = "about")]
            _about: String,
            $($(#[$attribute])* $field: $kind),*
        }
    };
}

/// A path to another file. [`referenced_file`] reads it from the parsed text, so that an error can point at it.
type Reference = String;

file_struct!(MapFile { step: f64, football: FootballSection });
file_struct!(TeamFile {
    name: String,
    colour: [u8; 3],
    formation: Reference,
    roles: Reference,
    brain: Reference,
    keeper: Reference,
    tactics: Vec<Reference>,
    #[serde(default)]
    coach: Reference,
    #[serde(default)]
    attacking_formation: Reference,
    #[serde(default)]
    defensive_formation: Reference,
    #[serde(default)]
    mentality: f32,
    #[serde(default)]
    without: Vec<String>,
});
file_struct!(FormationFile { players: Vec<FormationEntry> });
file_struct!(RolesFile { roles: BTreeMap<String, Role> });

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code, reason = "serde only checks that a `Reference` is there")]
struct FootballSection {
    home: Reference,
    away: Reference,
    minutes: f64,
    #[serde(default)]
    home_instructions: Instructions,
    #[serde(default)]
    away_instructions: Instructions,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FormationEntry {
    name: String,
    role: String,
    /// His column, counted from his own goal, and his row, counted from his left touchline. They may be fractions.
    home: [f32; 2],
    /// The first and the last column of his region.
    columns: [u8; 2],
    /// The first and the last row of his region.
    rows: [u8; 2],
}

/// Returns the path of the file that a field names, or an error at that field.
fn referenced_file(holder: &Value, field: &str) -> Result<String, Diagnostic> {
    let value = locate(holder, field);
    let path = resolve(holder.source().path(), &value.read::<String>()?);
    if !files::exists(&path) {
        let error = value.error(format!("cannot find the file {path}"));
        return Err(error.with_help("a path is relative to the file that holds it"));
    }
    Ok(path)
}

fn parse_file(path: &str) -> Result<Value, Diagnostics> {
    Value::parse(&files::read_text(path, MAX_FILE_BYTES)?)
}

impl FootballMap {
    pub fn read(name: &str, root: &Value) -> Result<Self, Diagnostics> {
        let file: MapFile = root.read()?;
        if !(0.1..=600.0).contains(&file.football.minutes) {
            let error = locate(root, "football.minutes").error("a match lasts from 0.1 to 600 minutes");
            return Err(error.with_help("try 90").into());
        }
        let instructions = [file.football.home_instructions, file.football.away_instructions];
        for (instructions, side) in instructions.iter().zip(TEAMS) {
            instructions.check(locate(root, &format!("football.{side}_instructions")))?;
        }
        let [home, away] = TEAMS.map(|side| Team::open(&referenced_file(root, &format!("football.{side}"))?));
        Ok(Self {
            name: name.to_owned(),
            about: file._about,
            step: read_step(root, file.step)?,
            length: Duration::from_secs_f64(60.0 * file.football.minutes),
            teams: [home?, away?],
            instructions,
            file: root.source().clone(),
        })
    }

    /// Returns how each side is set up.
    pub fn plans(&self) -> [Plan; 2] {
        [0, 1].map(|side| self.instructions[side].applied_to(&self.teams[side]))
    }

    /// Gives a side another team, by its name or its file, or another brain for its outfield players.
    pub fn swap_in(&mut self, side: &str, file: &str) -> Result<(), Diagnostics> {
        let Some(index) = TEAMS.iter().position(|known| *known == side) else {
            let error = Diagnostic::error(&self.name, format!("there is no side {side:?}"));
            return Err(error.with_choices("the sides are", side, TEAMS).into());
        };
        let team = &mut self.teams[index];
        let shipped_team = format!("{TEAM_FOLDER}/{file}{TEAM_ENDING}");
        if files::exists(&shipped_team) {
            *team = Team::open(&shipped_team)?;
        } else if has_ending(file, TEAM_ENDING) {
            *team = Team::open(file)?;
        } else if has_ending(file, ".ron") {
            let file_name = file.rsplit('/').next().unwrap_or(file);
            let stem = file_name.split('.').next().unwrap_or(file_name);
            team.brain = file.to_owned();
            team.name = stem.to_owned();
        } else {
            let error = Diagnostic::error(file, format!("there is no team called {file}"));
            let names = files::names_in(TEAM_FOLDER, TEAM_ENDING);
            let names = names.iter().map(String::as_str);
            return Err(error.with_choices("give a team's file, a brain, or one of", file, names).into());
        }
        Ok(())
    }
}

impl Team {
    pub fn open(path: &str) -> Result<Self, Diagnostics> {
        let root = parse_file(path)?;
        let file: TeamFile = root.read()?;
        let roles_root = parse_file(&referenced_file(&root, "roles")?)?;
        let roles: RolesFile = roles_root.read()?;
        for (name, role) in &roles.roles {
            check_skills(&roles_root, name, &role.skills)?;
        }
        if !(-1.0..=1.0).contains(&file.mentality) {
            let error = locate(&root, "mentality").error("mentality is from -1 to 1");
            return Err(error.with_help("write -1 for all-out defence, and 1 for all-out attack").into());
        }

        let mut files = vec![root.source().clone(), roles_root.source().clone()];
        // A team with no other formation of some kind keeps its usual one.
        let mut read_formation = |field: &str| -> Result<Vec<Member>, Diagnostics> {
            let field = if root.field(field).is_some() { field } else { "formation" };
            let formation_root = parse_file(&referenced_file(&root, field)?)?;
            let formation: FormationFile = formation_root.read()?;
            files.push(formation_root.source().clone());
            Ok(read_members(&formation_root, &formation.players, &roles.roles)?)
        };
        let mut members = read_formation("formation")?;
        let attacking = read_formation("attacking_formation")?;
        let defensive = read_formation("defensive_formation")?;
        let posts =
            [&members, &attacking, &defensive].map(|all| all.iter().map(|member| member.post).collect());
        mark_absent(&root, &file.without, &mut members)?;

        let tactics =
            (0..file.tactics.len()).map(|index| referenced_file(&root, &format!("tactics.{index}")));
        let coach = root.field("coach").map(|_| referenced_file(&root, "coach")).transpose()?;
        Ok(Self {
            path: path.to_owned(),
            brain: referenced_file(&root, "brain")?,
            keeper: referenced_file(&root, "keeper")?,
            tactics: tactics.collect::<Result<_, _>>()?,
            coach: coach.unwrap_or_else(|| STOCK_COACH.to_owned()),
            plan: Plan {
                posts,
                formation: Formation::Usual,
                usual_mentality: file.mentality,
                coached_mentality: 0.0,
            },
            members,
            files,
            name: file.name,
            colour: file.colour,
        })
    }
}

fn mark_absent(root: &Value, names: &[String], members: &mut [Member]) -> Result<(), Diagnostic> {
    if names.len() > MAX_ABSENT {
        let error = locate(root, "without").error(format!("this team is without {} players", names.len()));
        return Err(error.with_help(format!("a team needs seven, so leave out at most {MAX_ABSENT}")));
    }
    let outfield = &mut members[1..];
    for (index, name) in names.iter().enumerate() {
        let Some(member) = outfield.iter_mut().find(|member| member.name == *name) else {
            let error = locate(root, &format!("without.{index}"))
                .error(format!("there is no outfield player {name:?}"));
            return Err(error.with_choices(
                "they are",
                name,
                outfield.iter().map(|member| member.name.as_str()),
            ));
        };
        member.is_absent = true;
    }
    Ok(())
}

fn check_skills(root: &Value, role: &str, skills: &Skills) -> Result<(), Diagnostic> {
    let check = |name: &str, value: f32, range: RangeInclusive<f32>| {
        if range.contains(&value) {
            return Ok(());
        }
        let written = root.field("roles").and_then(|roles| roles.field(role)).unwrap_or(root);
        let message = format!("{name} is from {} to {}", range.start(), range.end());
        Err(locate(written, &format!("skills.{name}"))
            .error(message)
            .with_help("choose a value between those"))
    };
    check("top_speed", skills.top_speed, 1.0..=15.0)?;
    check("acceleration", skills.acceleration, 1.0..=15.0)?;
    check("agility", skills.agility, 1.0..=15.0)?;
    check("control", skills.control, 0.0..=1.0)?;
    check("passing", skills.passing, 0.0..=1.0)?;
    check("shooting", skills.shooting, 0.0..=1.0)?;
    check("tackling", skills.tackling, 0.0..=1.0)?;
    check("heading", skills.heading, 0.0..=1.0)?;
    check("stamina", skills.stamina, 0.0..=1.0)
}

fn check_span(written: &Value, name: &str, [first, last]: [u8; 2], count: u8) -> Result<(), Diagnostic> {
    if first > last || last >= count {
        let error = written.error(format!("these are no {name} of the pitch"));
        return Err(error.with_help(format!("write the first and the last, from 0 to {}", count - 1)));
    }
    Ok(())
}

/// Converts a corner of the formations' grid to team coordinates.
fn grid_corner(column: u8, row: u8) -> Vec2 {
    let cells = Vec2::new(REGIONS[0].into(), REGIONS[1].into());
    Vec2::new(column.into(), row.into()) / cells * 2.0 * HALF - HALF
}

fn read_members(
    root: &Value,
    entries: &[FormationEntry],
    roles: &BTreeMap<String, Role>,
) -> Result<Vec<Member>, Diagnostic> {
    if entries.len() != TEAM_SIZE {
        let error = locate(root, "players").error(format!("this formation has {} players", entries.len()));
        return Err(error.with_help("list eleven, the keeper first"));
    }
    let outfield = || entries[1..].iter().map(|entry| Vec2::from(entry.home));
    let middle = outfield().sum::<Vec2>() / (TEAM_SIZE - 1) as f32;
    let min = outfield().fold(Vec2::MAX, Vec2::min);
    let max = outfield().fold(Vec2::MIN, Vec2::max);
    let extent = (max - min).max(Vec2::ONE);

    let mut members: Vec<Member> = Vec::new();
    for (index, FormationEntry { name, role, home, columns, rows }) in entries.iter().enumerate() {
        let field = |field: &str| locate(root, &format!("players.{index}.{field}"));
        check_span(field("columns"), "columns", *columns, REGIONS[0])?;
        check_span(field("rows"), "rows", *rows, REGIONS[1])?;
        if members.iter().any(|other| other.name == *name) {
            let error = field("name").error(format!("the name {name:?} is repeated"));
            return Err(error.with_help("give each player his own"));
        }
        let Some(role) = roles.get(role) else {
            let error = field("role").error(format!("there is no role {role:?}"));
            return Err(error.with_choices("the roles are", role, roles.keys().map(String::as_str)));
        };

        let offset = (Vec2::from(*home) - middle) / extent;
        let region =
            Rect::from_corners(grid_corner(columns[0], rows[0]), grid_corner(columns[1] + 1, rows[1] + 1));
        members.push(Member {
            name: name.clone(),
            role: role.clone(),
            post: Post { offset, region },
            home: Vec2::from(*home),
            formation_size: extent,
            is_absent: false,
        });
    }
    Ok(members)
}
