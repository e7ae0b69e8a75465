//! Files on a disk: reading with a limit, and writing without losing anything.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use tempfile::NamedTempFile;

use crate::platform::{Entry, Stamp, too_large};

/// The waits between tries at replacing a file.
const RETRY_WAITS: [Duration; 3] =
    [Duration::from_millis(10), Duration::from_millis(50), Duration::from_millis(200)];
/// Windows's `ERROR_SHARING_VIOLATION`. On other systems the number is a broken pipe, which a rename never gives.
const SHARING_VIOLATION: i32 = 32;

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    // A pipe or a device reports no length, so the read is limited too.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    let target = real_path(path)?;
    fs::create_dir_all(folder_of(&target))?;
    let mut file = file_to_replace(&target)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;

    // On Windows, tempfile's own rename fails while any program has the target open, and the standard one does not.
    let mut written = file.into_temp_path();
    retry_while_in_use(|| fs::rename(&written, &target))?;
    written.disable_cleanup(true);
    Ok(())
}

/// On Windows, a virus scanner or a sync tool may hold a file for a moment in a way that forbids replacing it.
fn retry_while_in_use(mut replace: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for wait in RETRY_WAITS {
        match replace() {
            Err(error) if is_in_use(&error) => thread::sleep(wait),
            outcome => return outcome,
        }
    }
    replace().map_err(|error| match is_in_use(&error) {
        true => io::Error::new(error.kind(), format!("{error}; close it in any other program")),
        false => error,
    })
}

pub(crate) fn export(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes)
}

/// Fails if [`write`] would, or if the file's folder is missing. It changes nothing.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { file_to_replace(&real_path(path)?).map(drop) }
}

/// Whether a path is a pipe or a device, such as `/dev/stdout`. A rename would replace it, not write to it.
fn is_stream(path: &Path) -> bool {
    // Standard output is a link to an ordinary file when it is redirected, and the shell has that file open.
    let is_standard_stream =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    is_standard_stream || fs::metadata(path).is_ok_and(|old| !old.is_file() && !old.is_dir())
}

/// Renaming onto a link would replace the link and leave the real file as it was.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// An empty file beside `target`, with its permissions.
fn file_to_replace(target: &Path) -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new().make_in(folder_of(target), |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(target) {
        if old.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// It is `None` unless the path is a file's.
pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    Some(Stamp { version: modified.unwrap_or_default().as_nanos(), length: metadata.len() })
}

pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn entries(folder: PathBuf) -> impl Iterator<Item = Entry> {
    let listing = fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { &folder });
    listing.into_iter().flatten().flatten().map(move |entry| Entry {
        path: folder.join(entry.file_name()),
        is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
    })
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
}

pub(crate) fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

pub(crate) fn set_current_folder(folder: &Path) -> io::Result<()> {
    std::env::set_current_dir(folder)
}

pub(crate) fn storage_problem() -> Option<&'static str> {
    None
}

/// A file that one running program holds. It is free again when this is dropped, or the program ends in any way.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder_of(path))?;
        let file = File::create(path)?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}

/// A file that is added to, and never holds a part of an addition.
#[derive(Debug)]
pub(crate) struct Appender(File);

impl Appender {
    /// Replaces the file by one that has these bytes.
    pub fn create(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let open = || File::options().append(true).open(path);
        // A named pipe ends for its reader when the last writer closes it, so it is held open meanwhile.
        let _held_open = is_stream(path).then(open);
        write(path, bytes)?;
        open().map(Self)
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let length = self.0.metadata()?.len();
        // On a full disk a part may be written. The write's own error is the one to report.
        self.0.write_all(bytes).inspect_err(|_| _ = self.0.set_len(length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, [0; 11]).unwrap();
        assert_eq!(read(file.path(), 11).unwrap().len(), 11);
        assert_eq!(read(file.path(), 10).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    #[cfg(unix)]
    fn a_save_goes_through_a_link_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        let link = folder.path().join("link");
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(&link, b"new").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_a_reader_has_open_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("open");
        fs::write(&path, "old").unwrap();
        let reader = File::open(&path).unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
    }

    #[test]
    fn a_file_that_is_held_for_a_moment_is_tried_again() {
        let mut outcomes = vec![Ok(()), Err(io::Error::from_raw_os_error(SHARING_VIOLATION))];
        retry_while_in_use(|| outcomes.pop().unwrap()).unwrap();
        assert!(outcomes.is_empty());
    }

    #[test]
    fn a_file_that_stays_held_gives_an_error_with_the_cure() {
        let error = retry_while_in_use(|| Err(io::ErrorKind::PermissionDenied.into())).unwrap_err();
        assert!(error.to_string().ends_with("close it in any other program"));
    }
}
