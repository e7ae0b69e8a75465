//! Reading with a limit, and writing without losing anything.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::platform;

/// Reads a whole file, or refuses one of more than `limit` bytes without reading it all.
pub fn read_bytes(path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
    platform::read(path.as_ref(), limit)
}

/// Writes a whole file, and makes its folder if it must. Every file that Ganas writes goes through this.
///
/// The bytes go to a file beside the target, which is then renamed. So a reader, or a program that starts after
/// this one was killed, finds the old file or the new one, never a part of either. In a browser they go to the
/// page's [storage](crate::platform).
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    platform::write(path.as_ref(), bytes)
}

/// Writes `NAME.1.bak` beside the file, or the first such name that is free.
pub(crate) fn write_backup(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let backup = (1u32..)
        .map(|number| path.with_added_extension(format!("{number}.bak")))
        .find(|backup| !platform::exists(backup))
        .ok_or(io::ErrorKind::AlreadyExists)?;
    write_bytes(&backup, bytes)?;
    Ok(backup)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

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
