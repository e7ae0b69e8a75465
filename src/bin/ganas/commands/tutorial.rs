//! `ganas tutorial`

use ganas::{cli::Failure, file::Diagnostic};

use crate::tutorial::{Language, START, chapter_in, chapter_number};

#[derive(clap::Args, Default)]
pub struct Options {
    /// English or Spanish; by default, as last time
    #[arg(long)]
    lang: Option<Language>,
    /// The chapter to open; by default, where you left off
    #[arg(long)]
    chapter: Option<usize>,
}

pub fn run(&Options { lang, chapter }: &Options) -> Result<(), Failure> {
    let pages = format!("tutorial/{}", lang.unwrap_or_default().code());
    if chapter.is_some_and(|chapter| chapter_in(&START, chapter).is_none()) {
        let numbers: Vec<usize> = START.dirs().filter_map(chapter_number).collect();
        return Err(Failure::Usage(format!(
            "the window has the chapters {numbers:?}; the rest are to be read in {pages}"
        )));
    }
    #[cfg(feature = "playground")]
    let Some(obstacle) = crate::playground::missing_display() else {
        return open_window(lang, chapter);
    };
    #[cfg(not(feature = "playground"))]
    let obstacle = "this build has no window";

    let error = Diagnostic::error("the tutorial", format!("cannot open the tutorial: {obstacle}"));
    Err(error.with_help(format!("the same chapters can be read in Ganas's folder {pages}")).into())
}

#[cfg(feature = "playground")]
fn open_window(language: Option<Language>, chapter: Option<usize>) -> Result<(), Failure> {
    use crate::playground::{self, Tutorial, WindowStart};

    let tutorial = Tutorial::resume(language, chapter)?;
    let open_map = super::play::window::map_opener(0);
    let view = open_map(&tutorial.map())?;
    let start = WindowStart { tutorial: Some(tutorial), ..WindowStart::default() };
    Ok(playground::open_window(view, open_map, start)?)
}
