//! The visitor's own work, and a separate copy of each link or zip that they have opened.

use std::path::{Path, PathBuf};

use ganas::{
    file::{Archive, Diagnostic},
    platform,
};
use serde::Serialize;

use super::page::{self, Address};
use crate::{
    files::numbered_paths,
    project::{self, MAX_ZIP_BYTES},
};

const FOLDER: &str = "/projects";
const OWN_TITLE: &str = "My work";
const LINK_TITLE: &str = "Shared link";
/// The most that the files of a link may add up to. More could fill the visitor's storage at one click.
pub const MAX_LINK_BYTES: u64 = 1 << 20;
const MAX_TITLE_LETTERS: usize = 40;

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    /// The name of its folder: its title, `~` and a random number. A map from a stranger cannot guess that,
    /// so it cannot name the files of another project.
    id: String,
    title: String,
    is_own: bool,
}

impl Project {
    fn new(title: &str) -> Self {
        Self::with_id(format!("{title}~{}", (js_sys::Math::random() * 1e15) as u64))
    }

    fn with_id(id: String) -> Self {
        let title = id.rsplit_once('~').unwrap_or_default().0.to_owned();
        Self { is_own: title == OWN_TITLE, title, id }
    }

    pub fn all() -> Vec<Self> {
        let names =
            platform::entries(FOLDER).filter_map(|entry| Some(entry.path.file_name()?.to_str()?.to_owned()));
        names.filter(|name| name.contains('~')).map(Self::with_id).collect()
    }

    pub fn own() -> Self {
        Self::all().into_iter().find(|project| project.is_own).unwrap_or_else(|| Self::new(OWN_TITLE))
    }

    pub fn choose(address: &Address) -> Result<Self, Diagnostic> {
        if let Some(name) = &address.zip_name {
            let title: String =
                name.chars().filter(|letter| *letter != '/').take(MAX_TITLE_LETTERS).collect();
            return Self::unpack(&title, &project::from_zip(name, &page::zip(), MAX_ZIP_BYTES)?);
        }
        if address.is_shared_link {
            return Self::unpack(LINK_TITLE, &project::from_zip("the link", &page::zip(), MAX_LINK_BYTES)?);
        }
        let Some(id) = &address.project else { return Ok(Self::own()) };
        Self::all().into_iter().find(|project| project.id == *id).ok_or_else(|| {
            let error = Diagnostic::error(
                "the address",
                "this browser does not have the work that the address names",
            );
            error.with_help("to send work to someone else, use the link that Share makes")
        })
    }

    /// Makes a new project, unless an earlier copy of the same files has not been touched.
    fn unpack(title: &str, files: &Archive) -> Result<Self, Diagnostic> {
        let others = Self::all();
        let is_untouched = |other: &&Self| !other.is_own && project::is_unpacked_in(files, &other.folder());
        if let Some(untouched) = others.iter().find(is_untouched) {
            return Ok(untouched.clone());
        }
        let is_free = |title: &String| title != OWN_TITLE && others.iter().all(|other| other.title != *title);
        let new = Self::new(&numbered_paths(title, "").find(is_free).unwrap_or_default());
        project::unpack(files, &new.folder()).map(|()| new)
    }

    fn folder(&self) -> PathBuf {
        Path::new(FOLDER).join(&self.id)
    }

    pub fn enter(&self) {
        platform::set_current_folder(self.folder()).expect("any folder can be entered in a browser");
    }

    pub fn delete(&self) {
        for file in project::files_under(&self.folder()) {
            _ = platform::remove(file);
        }
    }
}
