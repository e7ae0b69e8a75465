//! Every step of the tutorial, walked through the real interface with no window.

use std::{env, fs, path::Path, process::Command, thread, time::Duration};

use bevy::{input::InputPlugin, time::TimeUpdateStrategy};
use bevy_egui::{EguiContext, EguiUserTextures, PrimaryEguiContext, egui};
use egui_kittest::{Harness, kittest::Queryable};

use super::*;
use crate::{
    games::grid_game::Setup,
    maps::Level,
    playground::{NextGame, add_playground},
    tutorial::{FINISHED, Language},
};

const FRAME: Duration = Duration::from_millis(50);
const IS_INSIDE: &str = "GANAS_TEST_IS_IN_ITS_FOLDER";

/// The tutorial works in the current folder, which all threads share. So the test is run again, in a process of its own.
fn in_an_empty_folder(test: impl FnOnce()) {
    if env::var_os(IS_INSIDE).is_some() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--exact", thread::current().name().unwrap()]).env(IS_INSIDE, "1").current_dir(folder.path());
    let said = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(said.contains("1 passed"), "{said}");
}

struct Reader(Harness<'static, App>);

impl Reader {
    /// As `ganas tutorial` does it.
    fn open(chapter: Option<usize>) -> Self {
        let mut progress = Progress::load().unwrap();
        progress.chapter = chapter.map_or(progress.chapter, |number| number - 1);
        let tutorial = Tutorial::new(progress);
        let mut app = App::new();
        let assets = files::asset_plugin(&mut app);
        app.add_plugins((MinimalPlugins, InputPlugin, assets))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<EguiUserTextures>()
            .init_resource::<NextGame>();
        let level = Level::open(&tutorial.map()).unwrap();
        add_playground(&mut app, GanasEditorPlugin::default().drawn_by_game(), level, Setup::default());
        add(&mut app, tutorial);
        let screen = app.world_mut().spawn(PrimaryEguiContext).id();
        let frame = move |ui: &mut egui::Ui, app: &mut App| {
            *app.world_mut().get_mut::<EguiContext>(screen).unwrap().get_mut() = ui.ctx().clone();
            if ui.ctx().current_pass_index() == 0 {
                app.update();
            }
            let whole = egui::UiBuilder::new()
                .layer_id(egui::LayerId::background())
                .max_rect(ui.ctx().viewport_rect());
            Editor::draw(app.world_mut(), &mut egui::Ui::new(ui.ctx().clone(), "editor".into(), whole));
            app.world_mut().run_schedule(EguiPrimaryContextPass);
        };
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(FRAME.as_secs_f32())
            .build_ui_state(frame, app);
        let mut reader = Self(harness);
        reader.until_it_runs();
        reader
    }

    fn tutorial(&self) -> &Tutorial {
        self.0.state().world().resource()
    }

    fn place(&self) -> String {
        let tutorial = self.tutorial();
        format!("{}: {}", tutorial.chapter().name, tutorial.chapter().pages[tutorial.progress.page].title)
    }

    #[track_caller]
    fn until(&mut self, what: &str, condition: impl Fn(&Self) -> bool) {
        for _ in 0..12_000 {
            if condition(self) {
                return;
            }
            self.0.step();
            // Files are read, and comparisons played, on other threads.
            thread::sleep(Duration::from_millis(if self.has("Playing seed") { 20 } else { 1 }));
        }
        panic!("waited in vain for {what}, at {}", self.place());
    }

    fn until_it_runs(&mut self) {
        self.until("the brains", |reader| {
            let world = reader.0.state().world();
            (world.resource::<crate::playground::Game>().link_state)(world) == LinkState::Ready
        });
        self.0.run_steps(5);
    }

    fn has(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(8);
    }

    /// "Show me" clicks, drags and types on the same controls that a reader would.
    fn do_the_step(&mut self) {
        self.0.run_steps(100);
        assert!(!self.tutorial().is_page_done(), "{} counts as done before it is", self.place());
        assert!(!self.has("✔ Done"), "{} counts as done before it is", self.place());
        self.click("Show me");
        self.until("the hand", |reader| reader.tutorial().hand.is_none());
        self.until("the step", |reader| reader.tutorial().is_page_done());
        self.0.run_steps(3);
    }

    fn do_the_chapter(&mut self) {
        loop {
            let tutorial = self.tutorial();
            let pages = &tutorial.chapter().pages;
            let page = tutorial.progress.page;
            let is_last = page + 1 == pages.len();
            if pages[page].step.is_some() {
                self.do_the_step();
            }
            if is_last {
                return self.check_files();
            }
            self.click("Next");
            assert_eq!(self.tutorial().progress.page, page + 1, "{}", self.place());
        }
    }

    /// The finished files are what the steps make. `GANAS_REWRITE=1` writes them anew.
    fn check_files(&self) {
        let name = &self.tutorial().chapter().name;
        let folder = format!("{WORK_FOLDER}/{name}");
        let made = files::names_in(&folder, ".ron");
        let finished = Path::new(env!("CARGO_MANIFEST_DIR")).join("tutorial/finished").join(name);
        for file in made.iter().map(|file| format!("{file}.ron")) {
            let text = String::from_utf8(files::read(&format!("{folder}/{file}")).unwrap()).unwrap();
            if env::var_os("GANAS_REWRITE").is_some() {
                fs::create_dir_all(&finished).and_then(|()| fs::write(finished.join(&file), &text)).unwrap();
            }
            // Where a drag ends, and how much momentum a run needs, differ a little from run to run.
            let shape = |text: &str| {
                text.replace(|letter: char| letter.is_ascii_digit() || ".\r".contains(letter), "")
            };
            assert_eq!(
                shape(&text),
                shape(&fs::read_to_string(finished.join(&file)).unwrap()),
                "{name}/{file}"
            );
        }
        assert_eq!(made.len(), fs::read_dir(finished).unwrap().count(), "{name}");
        assert!(self.0.state().world().resource::<Brains>().problems().is_empty(), "{name}");
    }
}

fn walk(chapters: std::ops::RangeInclusive<usize>) {
    in_an_empty_folder(|| {
        let mut reader = Reader::open(Some(*chapters.start()));
        for number in chapters.clone() {
            assert_eq!(reader.tutorial().progress.chapter + 1, number);
            reader.do_the_chapter();
            if number < *chapters.end() {
                reader.click("Next chapter");
                reader.until_it_runs();
            }
        }
    });
}

#[test]
fn the_first_five_chapters_are_walked_in_turn() {
    walk(1..=5);
}

#[test]
fn a_reader_can_join_at_the_sixth_and_walk_on() {
    walk(6..=10);
}

#[test]
fn the_football_chapter_is_walked() {
    walk(11..=11);
}

#[test]
fn both_languages_have_the_same_steps_and_each_has_its_tasks_and_its_three_parts() {
    let [english, spanish] = [Language::En, Language::Es].map(book::read);
    let steps = |book: &[Chapter]| {
        book.iter()
            .flat_map(|chapter| &chapter.pages)
            .map(|page| (page.step.clone(), page.paragraphs.len()))
            .collect::<Vec<_>>()
    };
    assert_eq!(english.len(), 11);
    assert!(steps(&english) == steps(&spanish));
    for chapter in &english {
        assert!(FINISHED.contains(&chapter.name));
        for (step, page) in chapter.pages.iter().filter_map(|page| Some((page.step.as_ref()?, page))) {
            assert!(!lessons::tasks(&chapter.name, step).is_empty(), "{} {step}", chapter.name);
            assert_eq!(page.paragraphs.len(), 3, "{} {step}", chapter.name);
        }
    }
}

#[test]
fn a_wrong_edit_does_not_count_and_next_waits() {
    in_an_empty_folder(|| {
        let mut reader = Reader::open(Some(5));
        ["Next", "Build", "add a curve", "health", "Next"].iter().for_each(|label| reader.click(label));
        assert!(reader.has("unsaved"));
        assert!(!reader.tutorial().is_page_done());
        assert_eq!(reader.tutorial().progress.page, 1);
        ["Undo", "add a curve", "player_size", "Next"].iter().for_each(|label| reader.click(label));
        assert_eq!(reader.tutorial().progress.page, 2);
    });
}

#[test]
fn undo_does_not_reach_into_the_last_chapter() {
    in_an_empty_folder(|| {
        let mut reader = Reader::open(Some(2));
        reader.do_the_chapter();
        reader.click("Next chapter");
        reader.until_it_runs();
        reader.click("Undo");
        assert!(!reader.has("unsaved"));
        assert!(!reader.has("Saved"));
    });
}

#[test]
fn show_me_finds_a_free_name_when_the_first_bot_is_made_again() {
    in_an_empty_folder(|| {
        let mut reader = Reader::open(Some(4));
        reader.do_the_chapter();
        ["chapter", "Start this chapter over"].iter().for_each(|label| reader.click(label));
        reader.until_it_runs();
        reader.click("Next");
        reader.do_the_step();
    });
}

#[test]
fn progress_is_remembered_as_far_as_it_is_saved_and_a_chapter_can_start_over() {
    in_an_empty_folder(|| {
        let mut reader = Reader::open(Some(2));
        reader.click("Next");
        reader.do_the_step();
        assert_eq!(Reader::open(None).place(), "02-curves: Drag a key");
        ["Save", "Español"].iter().for_each(|label| reader.click(label));

        let mut reader = Reader::open(None);
        assert_eq!(reader.place(), "02-curves: Empieza con una forma ya hecha");
        ["English", "chapter", "Start this chapter over", "Save", "Next"]
            .iter()
            .for_each(|label| reader.click(label));
        assert_eq!(
            files::read(&format!("{WORK_FOLDER}/02-curves/red.brain.ron")).unwrap(),
            files::read("tutorial/start/02-curves/red.brain.ron").unwrap()
        );
        reader.do_the_step();
    });
}
