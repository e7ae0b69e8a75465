//! The resolver: references between files, cycles, limits and the last good version.
//!
//! It reads nothing itself. Its owner delivers each file that a link asks for, at once or frames
//! later, and links again.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use super::{Diagnostic, Diagnostics, MAX_FILE_BYTES, MAX_NESTING, Source, Value, path::normalise, resolve};
use crate::platform::too_large;

/// What a file held at one time, or why that could not be read.
#[derive(Clone)]
enum FileVersion {
    /// Its text, and the result of parsing that.
    Read(Source, Result<Value, Diagnostics>),
    Undecodable(Diagnostic),
    Unreadable(io::ErrorKind, String),
}

impl FileVersion {
    fn parsed(source: Source) -> Self {
        let root = Value::parse(&source);
        Self::Read(source, root)
    }

    fn source(&self) -> Option<&Source> {
        match self {
            Self::Read(source, _) => Some(source),
            Self::Undecodable(_) | Self::Unreadable(..) => None,
        }
    }
}

#[derive(Default)]
struct KnownFile {
    /// What was last delivered.
    stored: Option<FileVersion>,
    /// Unsaved edits, which are used in place of what is stored.
    draft: Option<FileVersion>,
    /// Another version, which only links read, while the game's past is played again.
    substitute: Option<FileVersion>,
    /// The last content that was part of a link without errors.
    last_good: Option<FileVersion>,
    /// Whether it is a game's own file, which stays known although no link asks for it.
    is_kept: bool,
}

impl KnownFile {
    fn current(&self) -> Option<&FileVersion> {
        self.draft.as_ref().or(self.stored.as_ref())
    }

    fn for_linking(&self) -> Option<&FileVersion> {
        self.substitute.as_ref().or(self.current())
    }
}

/// The files that are known, by normalised path.
#[derive(Default)]
pub(crate) struct Library {
    files: BTreeMap<String, KnownFile>,
    changed: BTreeSet<String>,
}

/// Texts that one link reads in place of the library's files at the same paths.
#[derive(Default)]
pub(crate) struct OwnFiles(BTreeMap<String, FileVersion>);

impl OwnFiles {
    pub fn new(files: impl IntoIterator<Item = Source>) -> Self {
        Self(files.into_iter().map(|file| (normalise(file.path()), FileVersion::parsed(file))).collect())
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.0.get(path)?.source()
    }

    /// The version at a path, unless the library stores the same text. The library's is then read, so that
    /// its unsaved edits apply.
    fn differing_from(&self, library: &Library, path: &str) -> Option<&FileVersion> {
        self.0.get(path).filter(|own| own.source() != library.stored(path))
    }
}

/// The outcome of a link.
pub(crate) struct Linked<T> {
    /// What was built. If `faults` has errors, it was built from last good versions, where that was possible.
    pub value: Option<T>,
    pub faults: Diagnostics,
    /// Every file that was asked for: a change to one of them calls for a new link.
    pub used: BTreeSet<String>,
    /// Files that have not been delivered. Nothing is settled until they are.
    pub awaited: BTreeSet<String>,
}

impl Library {
    /// Stores what reading a file gave. It counts as a change unless it is the same as before.
    pub fn deliver(&mut self, path: &str, content: io::Result<&[u8]>) {
        let content = content.and_then(|bytes| match bytes.len() as u64 {
            0..=MAX_FILE_BYTES => Ok(bytes),
            _ => Err(too_large(MAX_FILE_BYTES)),
        });
        let file = self.files.entry(path.to_owned()).or_default();
        let version = match (content.map(|bytes| Source::decode(path, bytes)), &file.stored) {
            (Ok(Ok(new)), Some(FileVersion::Read(old, _))) if new == *old => return,
            (Err(new), Some(FileVersion::Unreadable(old, _))) if new.kind() == *old => return,
            (Ok(Ok(source)), _) => FileVersion::parsed(source),
            (Ok(Err(error)), _) => FileVersion::Undecodable(error),
            (Err(error), _) => FileVersion::Unreadable(error.kind(), error.to_string()),
        };
        file.stored = Some(version);
        self.changed.insert(path.to_owned());
    }

    /// Sets a file's unsaved text, or discards it.
    pub fn set_draft(&mut self, path: &str, draft: Option<Source>) {
        self.files.entry(path.to_owned()).or_default().draft = draft.map(FileVersion::parsed);
        self.changed.insert(path.to_owned());
    }

    /// Makes links read these texts in place of the current ones, until the next call. Returns the paths at
    /// which they now read something else.
    pub fn substitute(&mut self, texts: &BTreeMap<String, Source>) -> BTreeSet<String> {
        for path in texts.keys() {
            self.files.entry(path.clone()).or_default();
        }
        let mut changed = BTreeSet::new();
        for (path, file) in &mut self.files {
            let before = file.for_linking().and_then(FileVersion::source).cloned();
            file.substitute = texts.get(path).map(|text| {
                let mut known = [&file.substitute, &file.draft, &file.stored].into_iter().flatten();
                let parsed = known.find(|version| version.source() == Some(text)).cloned();
                parsed.unwrap_or_else(|| FileVersion::parsed(text.clone()))
            });
            if file.for_linking().and_then(FileVersion::source) != before.as_ref() {
                changed.insert(path.clone());
            }
        }
        changed
    }

    pub fn has_substitutes(&self) -> bool {
        self.files.values().any(|file| file.substitute.is_some())
    }

    pub fn stored(&self, path: &str) -> Option<&Source> {
        self.files.get(path)?.stored.as_ref()?.source()
    }

    pub fn draft(&self, path: &str) -> Option<&Source> {
        self.files.get(path)?.draft.as_ref()?.source()
    }

    /// A file's text, with its unsaved edits if it has any.
    pub fn current(&self, path: &str) -> Option<&Source> {
        self.files.get(path)?.current()?.source()
    }

    /// Stores a file, and keeps it even if no other file names it.
    pub fn keep(&mut self, source: &Source) {
        self.deliver(source.path(), Ok(source.text().as_bytes()));
        self.files.entry(source.path().to_owned()).or_default().is_kept = true;
    }

    /// Whether what is stored is something other than `base`. A missing file holds nothing to lose.
    pub fn has_diverged(&self, base: &Source) -> bool {
        match self.files.get(base.path()).and_then(|file| file.stored.as_ref()) {
            Some(FileVersion::Read(stored, _)) => stored != base,
            Some(FileVersion::Undecodable(_)) => true,
            Some(FileVersion::Unreadable(..)) | None => false,
        }
    }

    /// Forgets the files that are not `needed`, unless they have unsaved edits.
    pub fn retain(&mut self, needed: impl Fn(&String) -> bool) {
        self.files.retain(|path, file| {
            file.draft.is_some() || file.substitute.is_some() || file.is_kept || needed(path)
        });
    }

    /// The files that have changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.changed)
    }

    /// Runs `build` on the current files. Files at fault are then put back to their last good
    /// version, so that one broken curve does not hold up edits to the others.
    pub fn link<T>(&mut self, build: impl FnMut(&mut Linker) -> Option<T>) -> Linked<T> {
        self.link_with(&OwnFiles::default(), build)
    }

    /// Like [`link`](Self::link), with some files that no other link sees.
    pub fn link_with<T>(
        &mut self,
        own: &OwnFiles,
        mut build: impl FnMut(&mut Linker) -> Option<T>,
    ) -> Linked<T> {
        let mut reverted = BTreeSet::new();
        let mut linked = Linked {
            value: None,
            faults: Diagnostics::default(),
            used: BTreeSet::new(),
            awaited: BTreeSet::new(),
        };
        loop {
            let mut linker = Linker::new(self, own, &reverted);
            let value = build(&mut linker);
            let Linker { faults, used, awaited, unreadable, .. } = linker;
            linked.used.extend(used.iter().cloned());
            if !awaited.is_empty() {
                return Linked { awaited, ..linked };
            }
            if reverted.is_empty() {
                linked.faults = faults.clone();
            }
            if !faults.has_errors() {
                let is_shared = |path: &&String| own.differing_from(self, path).is_none();
                let good: Vec<&String> = used.difference(&reverted).filter(is_shared).collect();
                self.mark_good(good.into_iter());
                return Linked { value, ..linked };
            }
            let can_revert = |path: &String| {
                !reverted.contains(path) && self.files.get(path).is_some_and(|file| file.last_good.is_some())
            };
            // A missing file is reported where it is named, but the file that names it is not at fault.
            let mut to_revert: BTreeSet<String> = unreadable.into_iter().filter(can_revert).collect();
            if to_revert.is_empty() {
                to_revert = faults.iter().map(|fault| fault.file().to_owned()).filter(can_revert).collect();
            }
            if to_revert.is_empty() {
                return linked;
            }
            reverted.append(&mut to_revert);
        }
    }

    /// Records the stored versions of these files as the ones to fall back on.
    fn mark_good<'a>(&mut self, paths: impl Iterator<Item = &'a String>) {
        for path in paths {
            // A draft is never a version to fall back on, since it may be discarded.
            if let Some(file) = self.files.get_mut(path)
                && file.draft.is_none()
                && file.substitute.is_none()
            {
                file.last_good = file.stored.clone();
            }
        }
    }
}

/// Links once, reading each file as it is asked for.
pub(crate) fn load_with<T>(
    path: &str,
    mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    build: impl Fn(&mut Linker, &str) -> Option<T>,
) -> Result<T, Diagnostics> {
    let path = normalise(path);
    let mut library = Library::default();
    loop {
        let linked = library.link(|linker| build(linker, &path));
        if linked.awaited.is_empty() {
            return linked.value.ok_or(linked.faults);
        }
        for awaited in &linked.awaited {
            match read(awaited) {
                Ok(bytes) => library.deliver(awaited, Ok(&bytes)),
                Err(error) => library.deliver(awaited, Err(error)),
            }
        }
    }
}

/// What a reader of one kind of file uses to follow references.
pub(crate) struct Linker<'a> {
    pub faults: Diagnostics,
    library: &'a Library,
    own: &'a OwnFiles,
    /// The files whose last good version is read in place of the current one.
    reverted: &'a BTreeSet<String>,
    /// The chain of files that are being read, from the root.
    open: Vec<String>,
    used: BTreeSet<String>,
    awaited: BTreeSet<String>,
    unreadable: BTreeSet<String>,
}

impl<'a> Linker<'a> {
    fn new(library: &'a Library, own: &'a OwnFiles, reverted: &'a BTreeSet<String>) -> Self {
        Self {
            faults: Diagnostics::default(),
            library,
            own,
            reverted,
            open: Vec::new(),
            used: BTreeSet::new(),
            awaited: BTreeSet::new(),
            unreadable: BTreeSet::new(),
        }
    }

    /// Whether a file is still to come, so that what is missing now proves nothing.
    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// The texts that have been read so far.
    pub fn files(&self) -> Vec<Source> {
        self.used.iter().filter_map(|path| self.version(path)?.source().cloned()).collect()
    }

    fn version(&self, path: &str) -> Option<&'a FileVersion> {
        if let Some(own) = self.own.differing_from(self.library, path) {
            return Some(own);
        }
        let file = self.library.files.get(path)?;
        if self.reverted.contains(path) { file.last_good.as_ref() } else { file.for_linking() }
    }

    /// Reads the file that a link starts from.
    pub fn root<T>(&mut self, path: &str, read: impl FnOnce(&mut Self, &Value) -> Option<T>) -> Option<T> {
        self.enter(path.to_owned(), None, read)
    }

    /// Reads the file that `reference`, a path in quotes, names.
    pub fn follow<T>(
        &mut self,
        reference: &Value,
        read: impl FnOnce(&mut Self, &Value) -> Option<T>,
    ) -> Option<T> {
        let path = resolve(reference.place.source.path(), self.faults.keep(reference.label())?);
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            let cycle = format!("{} → {path}", self.open[first..].join(" → "));
            let error = reference.error(format!("these files name each other in a cycle: {cycle}"));
            self.faults.push(error.with_help("remove one of the references"));
            return None;
        }
        if self.open.len() > MAX_NESTING {
            let message = format!("files nest deeper than the limit of {MAX_NESTING} levels");
            self.faults.push(reference.error(message).with_help("merge some of them"));
            return None;
        }
        self.enter(path, Some(reference), read)
    }

    /// Reads a file, or records why that cannot be done. `reference` is where another file names it.
    fn enter<T>(
        &mut self,
        path: String,
        reference: Option<&Value>,
        read: impl FnOnce(&mut Self, &Value) -> Option<T>,
    ) -> Option<T> {
        self.used.insert(path.clone());
        match self.version(&path) {
            Some(FileVersion::Read(_, Ok(root))) => {
                self.open.push(path);
                let value = read(self, root);
                self.open.pop();
                return value;
            }
            Some(FileVersion::Read(_, Err(faults))) => self.faults.extend(faults.iter().cloned()),
            Some(FileVersion::Undecodable(error)) => self.faults.push(error.clone()),
            Some(FileVersion::Unreadable(kind, cause)) => {
                let message = match kind {
                    io::ErrorKind::NotFound => format!("cannot find the file {path}"),
                    _ => format!("cannot read {path}: {cause}"),
                };
                self.faults.push(match reference {
                    Some(reference) => {
                        reference.error(message).with_help("a path is relative to the file that holds it")
                    }
                    None => Diagnostic::error(&path, message).with_help("check the path"),
                });
                self.unreadable.insert(path);
            }
            None => {
                self.awaited.insert(path);
            }
        }
        None
    }
}
