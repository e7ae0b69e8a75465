//! `ganas new`

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use ganas::{
    cli::Failure,
    file::{Diagnostic, write_bytes},
};

use crate::{
    files,
    tutorial::{FINISHED, chapter_in},
};

/// Under its real name, `cargo package` would leave the whole chapter out.
const MANIFEST_TEMPLATE: &str = "Cargo.toml.in";
/// The tutorial's chapters that end in a Bevy project.
const GAME_CHAPTERS: [usize; 7] = [12, 13, 14, 15, 16, 18, 22];
/// The only one whose game has the commands, such as `compare`.
const DEFAULT_CHAPTER: usize = 18;
/// A package may not have the name of a dependency, or of one of Cargo's build folders.
const RESERVED_NAMES: &[&str] = &[
    "ganas",
    "avian3d",
    "bevy",
    "bevy-egui",
    "bevy-landmass",
    "fastrand",
    "build",
    "deps",
    "examples",
    "incremental",
];

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write. No file that is already there is changed
    dir: PathBuf,
    /// Write a small Bevy game with a bot, in place of the playground's files
    #[arg(long)]
    game: bool,
    /// The game as it stands after this chapter of the tutorial [default: 18]
    #[arg(long, requires = "game", value_parser = parse_chapter)]
    chapter: Option<usize>,
    /// Where Ganas's source is [default: where this program was built from]
    #[arg(long, value_name = "DIR", requires = "game")]
    ganas: Option<PathBuf>,
}

fn parse_chapter(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(chapter) if GAME_CHAPTERS.contains(&chapter) => Ok(chapter),
        _ => Err(format!("the chapters that have a game are {GAME_CHAPTERS:?}")),
    }
}

/// A file to write. Its path starts from the new folder.
struct NewFile {
    path: PathBuf,
    content: Vec<u8>,
}

impl NewFile {
    fn new(path: &str, content: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), content: content.into() }
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = if options.game { game_files(options)? } else { playground_files() };
    let mut written = 0;
    let mut has_kept = false;
    for file in &files {
        let path = options.dir.join(&file.path);
        match write_new(&path, &file.content) {
            Ok(()) => written += 1,
            Err(_) if path.is_file() && fs::read(&path).is_ok_and(|old| old == file.content) => {}
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.is_file() => {
                has_kept = true;
                print_line(&format!("Kept your {}", path.display()))?
            }
            Err(error) => {
                let name = path.to_string_lossy();
                let error = Diagnostic::error(&name, format!("cannot write {name}: {error}"));
                return Err(error.with_help("choose another folder").into());
            }
        }
    }

    let advice = if has_kept {
        "For the originals of those that were kept, give another folder."
    } else {
        next_step(options)
    };
    print_line(&format!("Wrote {written} of {} files in {}. {advice}", files.len(), options.dir.display()))
}

fn next_step(options: &Options) -> &'static str {
    if !options.game {
        "In that folder, run `ganas`, which uses and saves these."
    } else if options.chapter.is_some_and(|chapter| chapter != DEFAULT_CHAPTER) {
        "In that folder, run `cargo run`; the first build takes some minutes."
    } else {
        "In that folder, run `cargo run` to play, or `cargo run -- compare`; the first build takes some minutes."
    }
}

fn print_line(line: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(Failure::Output)
}

fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    write_bytes(path, content)
}

fn playground_files() -> Vec<NewFile> {
    let shipped = ["maps", "brains", "curves"].into_iter().flat_map(files::shipped_in);
    shipped.map(|(path, content)| NewFile::new(&path, content)).collect()
}

fn game_files(options: &Options) -> Result<Vec<NewFile>, Diagnostic> {
    let source = source_folder(options.ganas.as_deref())?;
    let chapter = chapter_in(&FINISHED, options.chapter.unwrap_or(DEFAULT_CHAPTER));
    let chapter = chapter.expect("each of `GAME_CHAPTERS` has a finished project");
    let folder = format!("tutorial/finished/{}", chapter.path().display());

    let mut project = vec![NewFile::new(".gitignore", "/target\n/assets/.ganas\n")];
    for (path, content) in files::shipped_in(&folder) {
        let path_in_project = &path[folder.len() + 1..];
        if path_in_project == MANIFEST_TEMPLATE {
            let template = String::from_utf8_lossy(content);
            project.push(NewFile::new("Cargo.toml", manifest(&template, &source, &options.dir)));
        } else {
            project.push(NewFile::new(path_in_project, content));
        }
    }
    // These are the versions that are known to build. Cargo drops those that the game does not need.
    if let Ok(lock) = fs::read(source.join("Cargo.lock")) {
        project.push(NewFile::new("Cargo.lock", lock));
    }
    Ok(project)
}

fn manifest(template: &str, ganas_source: &Path, folder: &Path) -> String {
    // A JSON string is a TOML one too.
    let quoted_source = serde_json::json!(ganas_source.to_string_lossy()).to_string();
    let quoted_name = format!("\"{}\"", package_name(folder));
    let named = template.replace("\"cats\"", &quoted_name).replace("\"guard\"", &quoted_name);
    named.replace("\"../ganas\"", &quoted_source)
}

/// Ganas is not published, so a game depends on its source by path.
fn source_folder(given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    let folder = given.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    let manifest = fs::read_to_string(folder.join("Cargo.toml"));
    let is_ganas = manifest.is_ok_and(|manifest| manifest.contains("name = \"ganas\""));
    match std::path::absolute(folder) {
        Ok(absolute) if is_ganas => Ok(absolute),
        _ => {
            let name = folder.to_string_lossy();
            let error = Diagnostic::error(&name, format!("Ganas's source is not in {name}"));
            Err(error.with_help(
                "a game is built against it: clone Ganas, and give that folder with `--ganas DIR`",
            ))
        }
    }
}

/// The folder's name, changed as far as Cargo needs.
fn package_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let starts_with_a_letter = name.starts_with(|first: char| first.is_ascii_alphabetic());
    if starts_with_a_letter && !RESERVED_NAMES.contains(&name.as_str()) {
        name
    } else {
        format!("game-{name}")
    }
}
