//! A scenario whose declarations have been checked and whose brains have been read.

use std::{
    collections::{BTreeSet, HashMap},
    io,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use super::{Contender, Files, Measure, Scenario, contender::Slot, files::has_ending};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, MAX_TABLE_BYTES},
};

#[derive(Clone)]
pub(super) struct LoadedScenario {
    pub scenario: Arc<dyn Scenario>,
    pub contenders: Vec<LoadedContender>,
    pub other_brains: Vec<Brain>,
    /// The scenario's measures, with [`Measure::SWITCHES`] among them.
    pub measures: Vec<Measure>,
    pub length: Duration,
    pub bots: Option<usize>,
    pub files: FileCache,
}

#[derive(Clone)]
pub(super) struct LoadedContender {
    pub declared: Contender,
    /// One brain for each slot.
    pub brains: Vec<Brain>,
}

impl LoadedContender {
    pub fn slots(&self) -> impl Iterator<Item = (&Slot, &Brain)> {
        self.declared.slots.iter().zip(&self.brains)
    }
}

/// Reads each file once, so that saving one during a long comparison does not change the later runs.
#[derive(Clone)]
pub(super) struct FileCache {
    pub files: Files,
    contents: Arc<Mutex<HashMap<String, Vec<u8>>>>,
}

impl FileCache {
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = contents.get(path) {
            return Ok(bytes.clone());
        }
        // A game's own assets, such as the mesh of a level, may be larger than any brain.
        let limit = if has_ending(path, ".ron") { MAX_FILE_BYTES } else { MAX_TABLE_BYTES };
        let bytes = self.files.read_up_to(path, limit)?;
        contents.insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }
}

impl LoadedScenario {
    pub fn load(
        scenario: Arc<dyn Scenario>,
        contenders: &[Contender],
        length: Duration,
        bots: Option<usize>,
    ) -> Result<Self, Diagnostics> {
        let mut measures = scenario.measures();
        if !measures.contains(&Measure::SWITCHES) {
            measures.push(Measure::SWITCHES);
        }
        check_declarations(&*scenario, contenders, &measures)?;

        let files = FileCache { files: scenario.files(), contents: Arc::default() };
        let mut faults = Diagnostics::default();
        let mut known: HashMap<String, Option<Brain>> = HashMap::new();
        let mut load = |path: &str| {
            let brain = known.entry(path.to_owned()).or_insert_with(|| {
                let result = Brain::load_with(path, |path| files.read(path));
                result.map_err(|errors| faults.extend(errors.iter().cloned())).ok()
            });
            brain.clone()
        };

        let mut loaded = Vec::new();
        for contender in contenders {
            let brains = contender.brains().filter_map(|(_, path)| load(path)).collect();
            loaded.push(LoadedContender { declared: contender.clone(), brains });
        }
        let other_paths = scenario.other_brains();
        let other_brains =
            other_paths.iter().filter_map(|path| load(&files.files.path_of_asset(path))).collect();
        if faults.has_errors() {
            faults.extend(files.files.missing_folder_error());
            return Err(faults);
        }
        Ok(Self { scenario, contenders: loaded, other_brains, measures, length, bots, files })
    }

    pub fn contender_names(&self) -> impl Iterator<Item = &str> {
        self.contenders.iter().map(|contender| contender.declared.name())
    }

    /// The contenders' brains, and then the others.
    pub fn all_brains(&self) -> impl Iterator<Item = &Brain> {
        self.contenders.iter().flat_map(|contender| &contender.brains).chain(&self.other_brains)
    }
}

fn check_declarations(
    scenario: &dyn Scenario,
    contenders: &[Contender],
    measures: &[Measure],
) -> Result<(), Diagnostic> {
    let error =
        |message: String, help: &str| Err(Diagnostic::error(&scenario.name(), message).with_help(help));
    if scenario.step_length().is_zero() {
        return error(
            "a step takes no time".to_owned(),
            "return more than zero from `Scenario::step_length`",
        );
    }
    if contenders.is_empty() {
        return error(
            "there are no contenders".to_owned(),
            "return at least one from `Scenario::contenders`",
        );
    }
    if let Some(empty) = contenders.iter().find(|contender| contender.slots.is_empty()) {
        return error(format!("the contender {:?} has no brain", empty.name()), "add one with `with_role`");
    }
    let slots = contenders.iter().flat_map(Contender::brains).map(|(slot, _)| slot);
    if let Some(name) = first_repeated(contenders.iter().map(Contender::name)).or(first_repeated(slots)) {
        return error(format!("the name {name:?} is repeated"), "give each contender and each role its own");
    }
    if let Some(name) = first_repeated(measures.iter().map(Measure::name)) {
        let help = "give each measure its own name; Ganas adds \"switches\" itself";
        return error(format!("the measure {name:?} is repeated"), help);
    }
    Ok(())
}

fn first_repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = BTreeSet::new();
    names.find(|name| !seen.insert(*name))
}
