//! The result of every run so far, on disk, so that an interrupted search goes on from where it was.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::Path,
    sync::{Mutex, PoisonError},
};

use ganas::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, read_bytes},
};

use crate::files;

const FILE: &str = "results.jsonl";

pub struct Results {
    path: String,
    /// All that a result depends on, but for the candidate and the seed.
    subject: String,
    /// JSON has no NaN.
    known: HashMap<String, Option<f64>>,
    file: Mutex<File>,
}

fn cannot_write(path: &str, cause: &std::io::Error) -> Diagnostic {
    Diagnostic::error(path, format!("cannot write {path}: {cause}"))
        .with_help("choose another folder for --out")
}

impl Results {
    /// A line that an interruption cut short is played again.
    pub fn open(folder: &Path, subject: String) -> Result<Self, Diagnostic> {
        let path = files::tidy(folder.join(FILE));
        let old = read_bytes(&path, MAX_TABLE_BYTES).unwrap_or_default();
        let known =
            old.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();
        let open = || {
            fs::create_dir_all(folder)?;
            let mut file = File::options().append(true).create(true).open(&path)?;
            file.write_all(if old.last().is_some_and(|last| *last != b'\n') { b"\n" } else { b"" })
                .map(|()| file)
        };
        let file = Mutex::new(open().map_err(|cause| cannot_write(&path, &cause))?);
        Ok(Self { path, subject, known, file })
    }

    pub fn recall_or(
        &self,
        candidate: &Brain,
        seed: u64,
        play: impl FnOnce() -> Result<f64, Diagnostics>,
    ) -> Result<f64, Diagnostics> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{} {seed}", self.subject).as_bytes());
        candidate.files().iter().for_each(|file| _ = hasher.update(file.text().as_bytes()).update(&[0]));
        let key = hasher.finalize().to_hex()[..32].to_owned();
        if let Some(result) = self.known.get(&key) {
            return Ok(result.unwrap_or(f64::NAN));
        }
        let result = play()?;
        let line = format!("{}\n", serde_json::json!([key, result]));
        self.file
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write_all(line.as_bytes())
            .map_err(|cause| cannot_write(&self.path, &cause))?;
        Ok(result)
    }
}
