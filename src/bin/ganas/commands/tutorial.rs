//! `ganas tutorial`

use ganas::file::Diagnostic;

use crate::{
    failure::Failure,
    tutorial::{Language, START, chapter_in},
};

#[derive(clap::Args)]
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
        let last = START.dirs().count();
        return Err(Failure::Usage(format!(
            "the window has chapters 1 to {last}; the rest are to be read in {pages}"
        )));
    }
    #[cfg(feature = "window")]
    let Some(obstacle) = crate::playground::missing_display() else {
        return crate::playground::teach(lang, chapter);
    };
    #[cfg(not(feature = "window"))]
    let obstacle = "this build has no window";

    let error = Diagnostic::error("the tutorial", format!("cannot open the tutorial: {obstacle}"));
    Err(error.with_help(format!("the same chapters can be read in Ganas's folder {pages}")).into())
}
