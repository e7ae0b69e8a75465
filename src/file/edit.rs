//! Changing one of a game's own files, and keeping its comments and layout.

use super::{Diagnostics, Source, Splicer, Value};

/// A change to a RON file. A place in it is a list of field names and positions.
///
/// Each step gives `None` if there is no such place, or if its text is not RON.
///
/// ```
/// use ganas::file::{FileEdit, Source};
///
/// let mut edit = FileEdit::new(&Source::new("level.ron", "(coins: [1, 2], /* few */ lives: 3)"))?;
/// edit.set(&["lives"], "5").unwrap();
/// edit.remove(&["coins", "0"]).unwrap();
/// edit.push(&["coins"], "7").unwrap();
/// assert_eq!(edit.after().text(), "(coins: [2, 7], /* few */ lives: 5)");
/// # Ok::<(), ganas::file::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct FileEdit {
    before: Source,
    file: Splicer,
}

impl FileEdit {
    /// An edit that has changed nothing yet.
    pub fn new(source: &Source) -> Result<Self, Diagnostics> {
        Ok(Self { before: source.clone(), file: Splicer::on(Value::parse(source)?) })
    }

    /// The file as it was.
    pub fn before(&self) -> &Source {
        &self.before
    }

    /// The file with the changes so far.
    pub fn after(&self) -> &Source {
        self.file.source()
    }

    /// The value at a place, with the changes so far.
    pub fn get(&self, place: &[&str]) -> Option<&Value> {
        let mut value = self.file.root();
        for step in place {
            value = value.field(step).or_else(|| value.item(step.parse().ok()?))?;
        }
        Some(value)
    }

    /// Replaces the value at a place, or adds a field that is missing.
    pub fn set(&mut self, place: &[&str], text: &str) -> Option<()> {
        if let Some(value) = self.get(place) {
            return self.file.replace(value.start(), text);
        }
        let (name, parent) = place.split_last()?;
        self.file.set(self.get(parent)?.start(), name, text)
    }

    /// Adds an item to the end of a list, which is made if it is missing.
    pub fn push(&mut self, list: &[&str], text: &str) -> Option<()> {
        if self.get(list).is_none() {
            self.set(list, "[]")?;
        }
        let list = self.get(list)?;
        self.file.insert_item(list.start(), list.items().len(), text)
    }

    /// Removes a field or an item. The comments in it stay.
    pub fn remove(&mut self, place: &[&str]) -> Option<()> {
        let (last, parent) = place.split_last()?;
        let parent = self.get(parent)?;
        match parent.field(last) {
            Some(_) => self.file.unset(parent.start(), last),
            None => self.file.remove_item(parent.start(), last.parse().ok()?),
        }
    }
}
