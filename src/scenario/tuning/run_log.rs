//! The result of every run so far, on disk, so that an interrupted search goes on from where it was.

use std::{
    collections::HashMap,
    fs, io,
    path::Path,
    sync::{Mutex, PoisonError},
};

use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, LineFile, MAX_TABLE_BYTES, read_bytes},
    scenario::Files,
};

const FILE_NAME: &str = "results.jsonl";

pub(super) struct RunLog {
    path: String,
    /// Everything that a result depends on, except the candidate and the seed.
    subject: String,
    /// The results by their key. `None` stands for NaN, which JSON cannot hold.
    known: HashMap<String, Option<f64>>,
    file: Mutex<LineFile>,
}

impl RunLog {
    /// A line that an interruption cut short is ignored, so its run is played again.
    pub fn open(folder: &Path, subject: &str) -> Result<Self, Diagnostic> {
        let path = Files::tidy(folder.join(FILE_NAME));
        let old = match read_bytes(&path, MAX_TABLE_BYTES) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| cannot_write(&path, &cause))?,
        };
        let lines = old.split(|byte| *byte == b'\n');
        let known = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();

        let whole_length = old.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
        let file = LineFile::starting_with(Path::new(&path), &old[..whole_length]);
        let file = file.map_err(|cause| cannot_write(&path, &cause))?;
        let subject = format!("{subject} {}", program_stamp());
        Ok(Self { path, subject, known, file: Mutex::new(file) })
    }

    /// Gives the result that the log has for this run, or else plays the run and adds its result.
    pub fn get_or_play(
        &self,
        candidate: &Brain,
        seed: u64,
        play: impl FnOnce() -> Result<f64, Diagnostics>,
    ) -> Result<f64, Diagnostics> {
        let key = self.key(candidate, seed);
        if let Some(result) = self.known.get(&key) {
            return Ok(result.unwrap_or(f64::NAN));
        }
        let result = play()?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write(&(key, result)).map_err(|cause| cannot_write(&self.path, &cause))?;
        Ok(result)
    }

    fn key(&self, candidate: &Brain, seed: u64) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{} {seed}", self.subject).as_bytes());
        for file in candidate.files() {
            hasher.update(file.text().as_bytes()).update(&[0]);
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

/// The size and date of this program. The game's rules are in it, so results from another build do not count.
fn program_stamp() -> String {
    let metadata = std::env::current_exe().and_then(fs::metadata).ok();
    format!("{:?}", metadata.map(|metadata| (metadata.len(), metadata.modified().ok())))
}

fn cannot_write(path: &str, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(path, format!("cannot write {path}: {cause}"))
        .with_help("choose another folder for --out")
}
