//! The guided tutorial: a page beside the map, a ring round the control to use, and a watch on what the reader has done.

mod book;
mod controls;
mod hand;
mod lessons;
mod panel;
mod probe;
mod progress;
mod task;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ganas::{file::FileEdit, prelude::*};

use self::{book::Chapter, controls::Controls, hand::Hand, probe::Probe, task::Task};
pub use self::{panel::WIDTH, progress::Progress};
use super::{Interface, Playground};
use crate::{files, tutorial::WORK_FOLDER};

#[derive(Resource)]
pub struct Tutorial {
    chapters: Vec<Chapter>,
    progress: Progress,
    /// As it is on disk.
    saved: Progress,
    /// Those of the page that is open.
    tasks: Vec<Task>,
    hand: Option<Hand>,
    /// Why something that the reader asked for did not happen.
    trouble: Option<String>,
}

impl Tutorial {
    pub fn new(progress: Progress) -> Self {
        let chapters = book::read(progress.language);
        let saved = Progress::default();
        let mut tutorial = Self { chapters, progress, saved, tasks: Vec::new(), hand: None, trouble: None };
        tutorial.progress.chapter = tutorial.progress.chapter.min(tutorial.chapters.len() - 1);
        tutorial.turn_to(tutorial.first_open_page());
        tutorial
    }

    fn chapter(&self) -> &Chapter {
        &self.chapters[self.progress.chapter]
    }

    pub fn map(&self) -> String {
        self.chapter().map()
    }

    /// The command that takes it up again, in another window.
    pub fn command_for(&self, map: &str) -> Option<Vec<String>> {
        let number = self.chapters.iter().position(|chapter| chapter.map() == map)? + 1;
        Some(
            ["tutorial", "--lang", self.progress.language.code(), "--chapter", &number.to_string()]
                .map(str::to_owned)
                .into(),
        )
    }

    fn pages_done(&self) -> usize {
        self.progress.pages_done(&self.chapter().name)
    }

    fn first_open_page(&self) -> usize {
        self.pages_done().min(self.chapter().pages.len() - 1)
    }

    fn is_page_done(&self) -> bool {
        self.progress.page < self.pages_done()
    }

    fn turn_to(&mut self, page: usize) {
        let chapter = self.chapter();
        self.tasks = chapter.pages[page]
            .step
            .as_ref()
            .map(|step| lessons::tasks(&chapter.name, step))
            .unwrap_or_default();
        self.progress.page = page;
        self.hand = None;
        self.trouble = None;
    }

    /// Takes the chapter's files back to how they began, by edits that can be undone.
    fn start_over(&mut self, world: &mut World) {
        for (path, content) in files::shipped_in(&format!("{WORK_FOLDER}/{}", self.chapter().name)) {
            let edit = Editor::file(world, &path).and_then(|file| FileEdit::new(&file).ok());
            if let Some(mut edit) = edit
                && edit.set(&[], String::from_utf8_lossy(content).trim()).is_some()
            {
                Editor::edit_file(world, edit);
            }
        }
        self.progress.done.remove(&self.chapters[self.progress.chapter].name);
        self.turn_to(0);
        world.resource_mut::<Playground>().wanted_map = Some(self.map());
    }
}

pub fn add(app: &mut App, tutorial: Tutorial) {
    app.insert_resource(tutorial)
        .add_systems(EguiPrimaryContextPass, context.pipe(guide).after(Interface))
        .add_systems(Last, remember);
}

fn context(mut contexts: EguiContexts) -> Option<bevy_egui::egui::Context> {
    contexts.ctx_mut().ok().cloned()
}

fn guide(In(context): In<Option<bevy_egui::egui::Context>>, world: &mut World) {
    let Some(context) = context else { return };
    let controls = Controls::of(&context);
    world.resource_scope(|world, mut tutorial: Mut<Tutorial>| {
        // The chapter follows the map, so that one which is refused changes nothing.
        let map = &world.resource::<Playground>().map;
        let open = tutorial.chapters.iter().position(|chapter| chapter.map() == *map);
        if let Some(open) = open.filter(|open| *open != tutorial.progress.chapter) {
            tutorial.progress.chapter = open;
            let page = tutorial.first_open_page();
            tutorial.turn_to(page);
            world.resource_mut::<Editor>().forget_undo();
            let mut time = world.resource_mut::<Time<Virtual>>();
            time.set_relative_speed(1.0);
            time.unpause();
        }
        let mut aim = None;
        if open.is_some() && !tutorial.is_page_done() {
            let probe = Probe::new(world, &controls);
            match tutorial.tasks.iter().find(|task| !task.is_done(&probe)) {
                Some(task) => aim = task.next_move(&probe),
                None => {
                    let name = tutorial.chapter().name.clone();
                    let pages = tutorial.progress.page + 1;
                    tutorial.progress.done.insert(name, pages);
                }
            }
        }
        if context.current_pass_index() == 0 {
            tutorial.hand = tutorial.hand.take().and_then(|hand| hand.go_on(&context, aim.as_ref(), world));
        }
        aim.iter().for_each(|aim| hand::ring(&context, aim));
        tutorial.hand.iter().for_each(|hand| hand.paint(&context));
        panel::show(&context, world, &mut tutorial, open.is_some());
    });
}

/// Only while all is saved, so that the steps which are remembered as done are done in the files too.
fn remember(mut tutorial: ResMut<Tutorial>, editor: Res<Editor>) {
    if tutorial.progress != tutorial.saved && !editor.has_unsaved_edits() {
        tutorial.saved = tutorial.progress.clone();
        if let Err(trouble) = tutorial.progress.save() {
            tutorial.trouble = Some(trouble);
        }
    }
}
