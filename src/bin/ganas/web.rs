//! The playground in a browser. The page round it, with its bar and its dialogs, is in the folder `web`.

mod inspection;
mod page;
mod projects;
mod requests;

use std::process::ExitCode;

use bevy::prelude::*;
use ganas::file::Diagnostics;

use self::{page::Address, projects::Project, requests::Session};
use crate::{
    commands::play::window::map_opener,
    playground::{GameView, Tutorial, WindowStart, open_window},
    project::Start,
};

/// What the window starts with.
struct Opening {
    start: Start,
    view: Box<dyn GameView>,
    tutorial: Option<Tutorial>,
}

/// Whatever the address asks for and cannot have is reported, and the visitor gets the nearest thing that works.
pub fn run() -> ExitCode {
    let mut address = page::address();
    let project = Project::choose(&address).unwrap_or_else(|error| {
        page::show_error(&page::in_words(error));
        address = Address::default();
        Project::own()
    });
    project.enter();

    let opening = requested_start(&address).and_then(|start| open(start, &address)).or_else(|errors| {
        page::show_error(&page::in_words(errors));
        open(Start::default(), &address)
    });
    let outcome = opening.and_then(|Opening { start, view, tutorial }| {
        let open_map = map_opener(start.seed_in_use());
        let session = Session::new(project, start);
        let extension = Box::new(|app: &mut App| requests::add(app, session));
        let start = WindowStart { tutorial, extension: Some(extension), ..default() };
        Ok(open_window(view, open_map, start)?)
    });
    if let Err(errors) = outcome {
        page::show_failure(&errors.to_string());
    }
    ExitCode::SUCCESS
}

/// The project's own start, with whatever the address says in its place.
fn requested_start(address: &Address) -> Result<Start, Diagnostics> {
    let stored = Start::read()?;
    Ok(Start {
        tutorial: address.tutorial.unwrap_or(stored.tutorial && address.map.is_none()),
        map: address.map.clone().unwrap_or(stored.map),
        seed: address.seed.as_deref().map_or(Ok(stored.seed), page::parse_seed)?,
    })
}

fn open(start: Start, address: &Address) -> Result<Opening, Diagnostics> {
    let tutorial = start.tutorial.then(|| Tutorial::resume(address.language, None)).transpose()?;
    let map = tutorial.as_ref().map_or(start.map.clone(), Tutorial::map);
    Ok(Opening { view: map_opener(start.seed_in_use())(&map)?, start, tutorial })
}
