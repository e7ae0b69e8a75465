//! `ganas new`

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use ganas::{cli::Failure, file::Diagnostic};

use crate::{
    files,
    tutorial::{FINISHED, chapter_in},
};

/// Under its real name, `cargo package` would leave the whole chapter out.
const MANIFEST_TEMPLATE: &str = "Cargo.toml.in";
const LAST_CHAPTER: usize = 16;

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write. No file that is already there is changed
    dir: PathBuf,
    /// Write a small Bevy game with a bot, in place of the playground's files
    #[arg(long)]
    game: bool,
    /// The game as it stands after this chapter of the tutorial [default: the last]
    #[arg(long, requires = "game", value_parser = clap::value_parser!(u8).range(12..=LAST_CHAPTER as i64))]
    chapter: Option<u8>,
    /// Where Ganas's source is [default: where this program was built from]
    #[arg(long, value_name = "DIR", requires = "game")]
    ganas: Option<PathBuf>,
}

type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = if options.game { game(options)? } else { playground() };
    let folder = options.dir.display();
    let mut written = 0;
    let mut has_kept = false;
    for (name, content) in &files {
        let path = options.dir.join(name);
        match write_new(&path, content) {
            Ok(()) => written += 1,
            Err(_) if path.is_file() && fs::read(&path).is_ok_and(|old| old == *content) => {}
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.is_file() => {
                has_kept = true;
                say(&format!("Kept your {}", path.display()))?
            }
            Err(error) => {
                let name = path.to_string_lossy();
                let error = Diagnostic::error(&name, format!("cannot write {name}: {error}"));
                return Err(error.with_help("choose another folder").into());
            }
        }
    }
    if has_kept {
        let total = files.len();
        return say(&format!(
            "Wrote {written} of {total} files in {folder}. For the originals of those that were kept, give another folder."
        ));
    }
    let next = if options.game {
        "`cargo run`; the first build takes some minutes"
    } else {
        "`ganas`, which uses and saves these"
    };
    say(&format!("Wrote {written} of {} files in {folder}. In that folder, run {next}.", files.len()))
}

fn say(line: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(Failure::Output)
}

fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
    File::create_new(path)?.write_all(content)
}

fn playground() -> Files {
    let shipped = ["maps", "brains", "curves"].into_iter().flat_map(files::shipped_in);
    shipped.map(|(path, content)| (path.into(), content.to_vec())).collect()
}

fn game(options: &Options) -> Result<Files, Diagnostic> {
    let source = source_folder(options.ganas.as_deref())?;
    let chapter = chapter_in(&FINISHED, options.chapter.map_or(LAST_CHAPTER, usize::from));
    let folder =
        format!("tutorial/finished/{}", chapter.map_or(Path::new(""), |chapter| chapter.path()).display());
    let mut project: Files = vec![(".gitignore".into(), b"/target\n/assets/.ganas\n".to_vec())];
    for (path, content) in files::shipped_in(&folder) {
        project.push(match &path[folder.len() + 1..] {
            MANIFEST_TEMPLATE => {
                // A JSON string is a TOML one too.
                let text = String::from_utf8_lossy(content)
                    .replace("\"../ganas\"", &serde_json::json!(source.to_string_lossy()).to_string())
                    .replace("\"cats\"", &format!("\"{}\"", package_name(&options.dir)));
                ("Cargo.toml".into(), text.into_bytes())
            }
            name => (name.into(), content.to_vec()),
        });
    }
    // The versions that are known to build. Cargo drops those that the game does not need.
    project.extend(fs::read(source.join("Cargo.lock")).map(|lock| ("Cargo.lock".into(), lock)));
    Ok(project)
}

/// Ganas is not published, so a game depends on its source by path.
fn source_folder(given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    let folder = given.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    let is_ganas = fs::read_to_string(folder.join("Cargo.toml"))
        .is_ok_and(|manifest| manifest.contains("name = \"ganas\""));
    std::path::absolute(folder).ok().filter(|_| is_ganas).ok_or_else(|| {
        let name = folder.to_string_lossy();
        Diagnostic::error(&name, format!("Ganas's source is not in {name}"))
            .with_help("a game is built against it: clone Ganas, and give that folder with `--ganas DIR`")
    })
}

/// The folder's name, as far as Cargo allows it and no dependency has it.
fn package_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name: String =
        name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' }).collect();
    let is_taken =
        ["ganas", "bevy", "bevy-egui", "build", "deps", "examples", "incremental"].contains(&name.as_str());
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && !is_taken {
        name
    } else {
        format!("game-{name}")
    }
}
