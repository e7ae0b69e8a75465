//! Reading with a limit, and writing without losing anything.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Reads a whole file, or refuses one of more than `limit` bytes without reading it all.
pub fn read_bytes(path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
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

pub(crate) fn too_large(limit: u64) -> io::Error {
    let message = format!("it is larger than the limit of {} MiB", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Writes a whole file, and makes its folder if it must. Every file that Ganas writes goes through this.
///
/// The bytes go to a file beside the target, which is then renamed. So a reader, or a program that starts after
/// this one was killed, finds the old file or the new one, never a part of either.
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    if is_stream(path) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    let target = real_path(path)?;
    fs::create_dir_all(folder_of(&target))?;
    let mut file = file_to_replace(&target)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// Fails if [`write_bytes`] would, or if the file's folder is missing. It changes nothing.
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

/// Writes `NAME.1.bak` beside the file, or the first such name that is free.
pub(crate) fn write_backup(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let backup = (1u32..)
        .map(|number| path.with_added_extension(format!("{number}.bak")))
        .find(|backup| !backup.exists())
        .ok_or(io::ErrorKind::AlreadyExists)?;
    write_bytes(&backup, bytes)?;
    Ok(backup)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, [0; 11]).unwrap();
        assert_eq!(read_bytes(&file, 11).unwrap().len(), 11);
        assert_eq!(read_bytes(&file, 10).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    #[cfg(unix)]
    fn a_save_goes_through_a_link_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        let link = folder.path().join("link");
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_bytes(&link, b"new").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_backup_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.ron");
        let first = write_backup(&path, b"one").unwrap();
        let second = write_backup(&path, b"two").unwrap();
        assert_eq!(fs::read(first).unwrap(), b"one");
        assert_eq!(fs::read(second).unwrap(), b"two");
    }
}
