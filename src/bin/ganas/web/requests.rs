//! Doing what the page's bar asks for, and telling it what is open.

use std::{path::Path, time::Duration};

use bevy::prelude::*;
use ganas::{
    file::{Archive, MAX_TABLE_BYTES, read_bytes, write_bytes},
    platform,
    prelude::*,
};
use serde_json::{Value, json};

use super::{
    inspection,
    page::{self, Command, Request, State},
    projects::{MAX_LINK_BYTES, Project},
};
use crate::{
    commands::play::window::map_opener,
    files::has_ending,
    playground::{Playground, Tutorial, current_view},
    project::{self, START_FILE, Start},
    tutorial::WORK_FOLDER,
};

const ZIP_NAME: &str = "ganas-work.zip";
/// Listing the projects reads every key of the storage, so it is not done in each frame.
const TIME_BETWEEN_STATES: Duration = Duration::from_millis(250);

#[derive(Resource)]
pub struct Session {
    project: Project,
    /// In the tutorial, its map is the one to go back to.
    start: Start,
    shown: Option<State>,
    next_state_at: Duration,
    is_deleted: bool,
}

impl Session {
    pub fn new(project: Project, start: Start) -> Self {
        Self { project, start, shown: None, next_state_at: TIME_BETWEEN_STATES, is_deleted: false }
    }
}

pub fn add(app: &mut App, session: Session) {
    app.insert_resource(session).add_systems(Last, (answer_requests, show_state).chain());
    inspection::add(app);
}

fn answer_requests(world: &mut World) {
    while let Some(Request { id, command }) = page::next_request() {
        match command {
            Command::Download => page::answer(id, download(world)),
            Command::Share => page::answer(id, share(world)),
            Command::SetSeed { seed } => page::answer(id, set_seed(world, &seed)),
            Command::DeleteProject => page::answer(id, Ok(delete_project(world))),
            Command::Inspect => page::answer(id, Ok(inspection::describe_screen(world))),
            Command::Trace { map, seed, seconds } => inspection::start_trace(world, id, map, seed, seconds),
        }
    }
}

/// The project's stored files with the unsaved edits in them, less the editor's own and the start file.
fn work(world: &World, is_wanted: impl Fn(&str) -> bool) -> Archive {
    let mut archive = Archive::default();
    for path in stored_work().filter(|path| is_wanted(path)) {
        archive.insert(&path, read_bytes(&path, MAX_TABLE_BYTES).unwrap_or_default());
    }
    for file in Editor::unsaved_files(world).iter().filter(|file| is_wanted(file.path())) {
        archive.insert(file.path(), file.text());
    }
    archive
}

fn stored_work() -> impl Iterator<Item = String> {
    let paths =
        project::files_under(Path::new("")).into_iter().map(|path| path.to_string_lossy().into_owned());
    paths.filter(|path| !path.starts_with('.') && path != START_FILE)
}

fn open_map(world: &World) -> String {
    current_view(world).map_name().to_owned()
}

fn download(world: &World) -> Result<Value, String> {
    let mut archive = work(world, |_| true);
    let mut start = world.resource::<Session>().start.clone();
    if !start.tutorial {
        start.map = open_map(world);
    }
    archive.insert(START_FILE, start.to_ron());
    platform::export(ZIP_NAME, &archive.to_zip()).map_err(|cause| cause.to_string())?;
    Ok(json!(ZIP_NAME))
}

/// Answers with the zip for a link. Of the tutorial's files it has only those of the chapter that is open.
fn share(world: &World) -> Result<Value, String> {
    let map = open_map(world);
    let chapter = Path::new(&map).parent().filter(|folder| folder.starts_with(WORK_FOLDER));
    let is_wanted = |path: &str| {
        let is_other_lesson =
            path.starts_with("my-tutorial/") && chapter.is_none_or(|open| !Path::new(path).starts_with(open));
        !is_other_lesson && !has_ending(path, ".bak")
    };
    let mut archive = work(world, is_wanted);
    let files = Vec::from_iter(archive.files().map(|(path, _)| path.to_owned()));

    let start =
        Start { map: map.clone(), seed: world.resource::<Session>().start.seed_in_use(), tutorial: false };
    archive.insert(START_FILE, start.to_ron());
    let zip = archive.to_zip();
    // What the visitor's browser would refuse is refused here, where it can be put right.
    project::from_zip("the link", &zip, MAX_LINK_BYTES)
        .map_err(|error| format!("No link can be made, so send what Download gives.\n{error}"))?;
    Ok(json!({ "zip": zip, "files": files, "map": map, "seed": start.seed.to_string() }))
}

fn set_seed(world: &mut World, seed: &str) -> Result<Value, String> {
    let seed = page::parse_seed(seed).map_err(page::in_words)?;
    world.resource_mut::<Session>().start.seed = seed;
    world.resource_mut::<Playground>().reopen_with(map_opener(seed));
    Ok(Value::Null)
}

fn delete_project(world: &mut World) -> Value {
    let mut session = world.resource_mut::<Session>();
    session.project.delete();
    session.is_deleted = true;
    // Nothing more may be written before the page goes to another project.
    world.write_message(AppExit::Success);
    Value::Null
}

fn show_state(world: &mut World) {
    let now = world.resource::<Time<Real>>().elapsed();
    let map = open_map(world);
    let tutorial = world.get_resource::<Tutorial>().map(|tutorial| tutorial.language().code());
    let editor = world.resource::<Editor>();
    let is_drawn = editor.free_area().is_some();
    let has_unsaved_edits = editor.has_unsaved_edits();
    let mut session = world.resource_mut::<Session>();
    if now < session.next_state_at || session.is_deleted || !is_drawn {
        return;
    }
    session.next_state_at = now + TIME_BETWEEN_STATES;

    if !session.start.tutorial {
        session.start.map.clone_from(&map);
    }
    let seed = session.start.seed.to_string();
    if session.shown.as_ref().is_none_or(|shown| shown.map != map || shown.seed != seed) {
        _ = write_bytes(START_FILE, session.start.to_ron().as_bytes());
    }
    let state = State {
        project: session.project.clone(),
        projects: Project::all(),
        map,
        seed,
        tutorial,
        is_unstored: platform::storage_problem().is_some(),
        has_work: has_unsaved_edits || stored_work().next().is_some(),
    };
    if session.shown.as_ref() != Some(&state) {
        page::show_state(&state);
        session.shown = Some(state);
    }
}
