//! The guided tutorial: a page beside the map, a ring round the control to use, and checks of what the reader has done.

mod book;
mod challenge;
mod controls;
mod lessons;
mod panel;
mod pointer;
mod probe;
mod progress;
mod task;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Context};
use ganas::{
    file::{Diagnostics, FileEdit},
    prelude::*,
};

use self::{
    book::Chapter,
    challenge::Attempt,
    controls::Controls,
    pointer::DemoPointer,
    probe::Probe,
    progress::ReaderProgress,
    task::{Move, Task},
};
use super::{DrawSystems, Playground, screen::egui_context};
use crate::{
    files,
    tutorial::{Language, WORK_FOLDER},
};

#[derive(Resource)]
pub struct Tutorial {
    chapters: Vec<Chapter>,
    /// The position among them of the one that is open.
    open: usize,
    progress: ReaderProgress,
    /// The progress as this window last read or wrote it.
    saved_progress: ReaderProgress,
    /// The tasks of the page that is open.
    tasks: Vec<Task>,
    /// The reader's try at the page's challenge, if it is one.
    attempt: Option<Attempt>,
    /// What the ring marks.
    next_move: Option<Move>,
    /// The tutorial's own pointer, while "Show me" is at work.
    demo: Option<DemoPointer>,
    /// Why the progress could not be saved.
    save_error: Option<String>,
}

impl Tutorial {
    /// Opens the tutorial where the reader left off, unless a language or a chapter's number is given.
    pub fn resume(language: Option<Language>, chapter: Option<usize>) -> Result<Self, Diagnostics> {
        let saved_progress = ReaderProgress::load()?;
        let mut progress = saved_progress.clone();
        progress.language = language.unwrap_or(progress.language);
        let chapters = book::read(progress.language);
        let number = chapter.unwrap_or(progress.chapter_number());
        let open = chapters.iter().rposition(|chapter| chapter.number <= number).unwrap_or(0);

        let mut tutorial = Self {
            chapters,
            open,
            progress,
            saved_progress,
            tasks: Vec::new(),
            attempt: None,
            next_move: None,
            demo: None,
            save_error: None,
        };
        tutorial.open_chapter(open);
        Ok(tutorial)
    }

    /// The path of the open chapter's map.
    pub fn map(&self) -> String {
        self.chapter().map()
    }

    #[cfg(target_family = "wasm")]
    pub fn language(&self) -> Language {
        self.progress.language
    }

    fn chapter(&self) -> &Chapter {
        &self.chapters[self.open]
    }

    fn pages_done(&self) -> usize {
        self.progress.pages_done(&self.chapter().name)
    }

    fn is_page_done(&self) -> bool {
        self.progress.page < self.pages_done()
    }

    /// Turns to a chapter's first page that is not done.
    fn open_chapter(&mut self, index: usize) {
        self.open = index;
        self.progress.set_chapter_number(self.chapters[index].number);
        self.turn_to(self.pages_done().min(self.chapter().pages.len() - 1));
    }

    fn turn_to(&mut self, page: usize) {
        let chapter = &self.chapters[self.open];
        let step = chapter.pages[page].step.as_deref();
        self.tasks = step.map(|step| lessons::tasks(&chapter.name, step)).unwrap_or_default();
        self.attempt = step.and_then(|step| challenge::goal(&chapter.name, step)).map(Attempt::new);
        self.progress.page = page;
        self.demo = None;
        self.save_error = None;
    }

    /// Takes the chapter's files back to how they began, by edits that can be undone.
    fn start_over(&mut self, world: &mut World) {
        let name = self.chapter().name.clone();
        for (path, content) in files::shipped_in(&format!("{WORK_FOLDER}/{name}")) {
            if let Some(file) = Editor::file(world, &path)
                && let Ok(mut edit) = FileEdit::new(&file)
                && edit.set(&[], String::from_utf8_lossy(content).trim()).is_some()
            {
                Editor::edit_file(world, edit);
            }
        }
        self.progress.done.remove(&name);
        self.turn_to(0);
        world.resource_mut::<Playground>().open(self.map());
    }

    /// Turns to the chapter whose map is open, so that a map which fails to open changes no page.
    /// Returns false if the map is no chapter's.
    fn follow_map(&mut self, world: &mut World) -> bool {
        let map = &world.resource::<Playground>().map;
        let Some(index) = self.chapters.iter().position(|chapter| chapter.map() == *map) else {
            return false;
        };
        if index != self.open {
            self.open_chapter(index);
            world.resource_mut::<Editor>().forget_undo();
            let mut time = world.resource_mut::<Time<Virtual>>();
            time.set_relative_speed(1.0);
            time.unpause();
        }
        true
    }

    /// Marks the page as done if all its tasks are, and otherwise returns what the reader should do next.
    fn check_tasks(&mut self, probe: &Probe) -> Option<Move> {
        if let Some(task) = self.tasks.iter().find(|task| !task.is_done(probe)) {
            return task.next_move(probe);
        }
        if self.attempt.as_ref().is_some_and(|attempt| !attempt.has_passed()) {
            return None;
        }
        let name = self.chapter().name.clone();
        self.progress.done.insert(name, self.progress.page + 1);
        None
    }
}

pub(super) fn add(app: &mut App, tutorial: Tutorial) {
    // Its pages, in both languages, name the controls by their English labels, and it finds them by those.
    app.world_mut().resource_mut::<Editor>().set_language(Some(ganas::editor::Language::English));
    app.world_mut().resource_mut::<Playground>().tutorial_width = panel::WIDTH;
    app.insert_resource(tutorial)
        .add_systems(EguiPrimaryContextPass, egui_context.pipe(guide_reader).after(DrawSystems))
        .add_systems(Last, save_progress);
}

fn guide_reader(In(context): In<Option<Context>>, world: &mut World) {
    let Some(context) = context else { return };
    let controls = Controls::on_screen(&context);
    world.resource_scope(|world, mut tutorial: Mut<Tutorial>| {
        let is_on_its_map = tutorial.follow_map(world);
        if let Some(attempt) = &mut tutorial.attempt {
            attempt.collect_result();
        }
        let mut next_move = None;
        if is_on_its_map && !tutorial.is_page_done() {
            // The controls that a step needs are the editor's, so it does not stay hidden.
            world.resource_mut::<Editor>().set_open(true);
            next_move = tutorial.check_tasks(&Probe::new(world, &controls));
            if tutorial.is_page_done() && tutorial.tasks.iter().any(|task| task.pauses_game) {
                world.resource_mut::<Time<Virtual>>().pause();
            }
        }

        // egui may run a frame's pass twice.
        if context.current_pass_index() == 0 {
            tutorial.demo =
                tutorial.demo.take().and_then(|demo| demo.advance(&context, next_move.as_ref(), world));
        }
        tutorial.next_move = next_move;
        if let Some(next_move) = &tutorial.next_move {
            pointer::highlight(&context, next_move);
        }
        if let Some(demo) = &tutorial.demo {
            demo.paint(&context);
        }
        panel::show(&context, world, &mut tutorial, is_on_its_map);
    });
}

/// Saves only while no edit is unsaved, so that the steps which are remembered as done are done in the files too.
/// In a browser, unsaved edits come back as well.
fn save_progress(mut tutorial: ResMut<Tutorial>, editor: Res<Editor>) {
    let may_lose_edits = editor.has_unsaved_edits() && !ganas::platform::IS_BROWSER;
    if tutorial.progress == tutorial.saved_progress || may_lose_edits {
        return;
    }
    let progress = tutorial.progress.clone();
    let previous = std::mem::replace(&mut tutorial.saved_progress, progress);
    if let Err(error) = tutorial.progress.save(&previous) {
        tutorial.save_error = Some(error);
    }
}
