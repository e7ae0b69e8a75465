//! Who is compared, and whether they meet.

/// One side of a comparison: a name, and one brain or several.
///
/// Each brain has a **slot**, by which [`RunSetup::brain_of`](super::RunSetup::brain_of) and `--use` know it.
#[derive(Clone, Debug)]
pub struct Contender {
    name: String,
    shown_as: Option<ShownAs>,
    pub(super) slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
struct ShownAs {
    title: String,
    file: String,
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: String,
    pub role: Option<String>,
    pub path: String,
}

impl Contender {
    /// A contender with one brain, whose slot is `name`. The path starts from the assets folder.
    pub fn new(name: &str, brain: &str) -> Self {
        let slot = Slot { name: name.to_owned(), role: None, path: brain.to_owned() };
        Self { slots: vec![slot], ..Self::team(name) }
    }

    /// A contender that gets all its brains from [`with_role`](Self::with_role).
    pub fn team(name: &str) -> Self {
        Self { name: name.to_owned(), shown_as: None, slots: Vec::new() }
    }

    /// Adds a brain or a tactic, whose slot is `NAME.ROLE`.
    #[must_use]
    pub fn with_role(mut self, role: &str, brain: &str) -> Self {
        let name = format!("{}.{role}", self.name);
        self.slots.push(Slot { name, role: Some(role.to_owned()), path: brain.to_owned() });
        self
    }

    /// Sets the title and the file that reports show, in place of the name and the brains' paths.
    #[must_use]
    pub fn shown_as(mut self, title: &str, file: &str) -> Self {
        self.shown_as = Some(ShownAs { title: title.to_owned(), file: file.to_owned() });
        self
    }

    /// The name by which the game's code knows it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that reports show.
    pub fn title(&self) -> &str {
        self.shown_as.as_ref().map_or(&self.name, |shown| &shown.title)
    }

    /// The slot and the path of each brain.
    pub fn brains(&self) -> impl Iterator<Item = (&str, &str)> {
        self.slots.iter().map(|slot| (slot.name.as_str(), slot.path.as_str()))
    }

    /// The file or files that reports show.
    pub(super) fn shown_file(&self) -> String {
        match &self.shown_as {
            Some(shown) => shown.file.clone(),
            None => self.brains().map(|(_, path)| path).collect::<Vec<_>>().join(", "),
        }
    }
}

/// How a comparison plays a seed. Either way, a seed has one run for each contender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matchup {
    /// All contenders are in every run, and take turns at the starting places.
    Together,
    /// Each contender has a run to itself, as against the same enemies.
    Apart,
}
