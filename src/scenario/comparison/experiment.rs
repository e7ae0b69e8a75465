//! What is being compared, in enough detail to report on it with none of the files at hand.
//!
//! These types are part of the shard format, so their fields keep their names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Seeds;
use crate::{
    brain::Brain,
    file::{Diagnostic, Source},
    scenario::{Better, FloorPlan, Runner, loaded::LoadedScenario},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Experiment {
    /// A hash of everything that the results depend on, except the seed. Paths are no part of it.
    pub fingerprint: String,
    /// The scenario's name.
    pub map: String,
    pub seconds: f64,
    /// Each `--use` that was given.
    swaps: Vec<String>,
    pub contenders: Vec<ContenderInfo>,
    pub measures: Vec<MeasureInfo>,
    /// The rows of the heat map, with `#` for a wall. It is empty if the scenario has no floor plan.
    pub walls: Vec<String>,
    patch_metres: i32,
    /// The words before `--seeds` in the command. Without them, the command is `ganas compare MAP`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    /// What the trial run found, such as that the scenario is not deterministic.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ContenderInfo {
    pub name: String,
    pub file: String,
    pub size: DefinitionSize,
}

/// How much a contender's author had to write.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct DefinitionSize {
    pub files: usize,
    /// The nodes of its brains and of their trees.
    pub nodes: usize,
    /// The lines that are neither blank nor comments.
    pub lines: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MeasureInfo {
    pub name: String,
    pub unit: String,
    /// What the contender with the higher value does, such as "dies more often".
    #[serde(rename = "more")]
    pub phrase: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub better: Option<Better>,
}

impl Experiment {
    pub(in crate::scenario) fn new(runner: &Runner, loaded: &LoadedScenario) -> Result<Self, Diagnostic> {
        let step = runner.scenario.step_length();
        if loaded.length < step {
            let error = runner.error("a run is shorter than one step");
            return Err(error.with_help(format!("make it at least {} s long", step.as_secs_f64())));
        }
        let contenders = loaded.contenders.iter().map(|contender| ContenderInfo {
            name: contender.declared.title().to_owned(),
            file: contender.declared.shown_file(),
            size: DefinitionSize::of(&contender.brains),
        });
        let measures = loaded.measures.iter().map(|measure| MeasureInfo {
            name: measure.name().to_owned(),
            unit: measure.unit().to_owned(),
            phrase: measure.phrase(),
            better: measure.better(),
        });
        let floor_plan = runner.scenario.floor_plan();
        let command = runner.command.clone().unwrap_or_else(|| format!("{} compare", program_name()));
        Ok(Self {
            fingerprint: fingerprint(loaded, floor_plan.as_ref()),
            map: runner.scenario.name(),
            seconds: loaded.length.as_secs_f64(),
            swaps: runner.swaps.clone(),
            contenders: contenders.collect(),
            measures: measures.collect(),
            walls: floor_plan.as_ref().map(FloorPlan::rows).unwrap_or_default(),
            patch_metres: floor_plan.as_ref().map_or(1, FloorPlan::patch_side),
            command: Some(command),
            warnings: Vec::new(),
        })
    }

    pub fn with_warnings(&self, warnings: Vec<String>) -> Self {
        Self { warnings, ..self.clone() }
    }

    pub fn columns(&self) -> usize {
        self.walls.first().map_or(0, String::len)
    }

    pub fn patch_count(&self) -> usize {
        self.columns() * self.walls.len()
    }

    /// The command that gives these seeds' results again, quoted for a POSIX shell.
    pub fn command(&self, seeds: &Seeds) -> String {
        let start =
            self.command.clone().unwrap_or_else(|| format!("ganas compare {}", shell_quoted(&self.map)));
        let swaps: String = self.swaps.iter().map(|swap| format!(" --use {}", shell_quoted(swap))).collect();
        format!("{start} --seeds {seeds} --seconds {}{swaps}", self.seconds)
    }
}

impl DefinitionSize {
    fn of(brains: &[Brain]) -> Self {
        let mut nodes = 0;
        let mut files = BTreeMap::new();
        for brain in brains {
            if !brain.is_a_tree_alone() {
                nodes += brain.nodes().len();
            }
            nodes += brain.nodes().iter().filter_map(|node| Some(node.tree()?.node_count())).sum::<usize>();
            files.extend(brain.files().iter().map(|file| (file.path(), file.text())));
        }
        let lines = files.values().flat_map(|text| text.lines()).map(str::trim);
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//")).count();
        Self { files: files.len(), nodes, lines }
    }
}

fn fingerprint(loaded: &LoadedScenario, floor_plan: Option<&FloorPlan>) -> String {
    let scenario = &loaded.scenario;
    let mut hasher = blake3::Hasher::new();
    let timing = format!("{:?} {:?} {:?}", loaded.length, scenario.step_length(), scenario.matchup());
    add_text(&mut hasher, env!("CARGO_PKG_VERSION"));
    add_text(&mut hasher, &timing);
    for text in scenario.settings() {
        add_text(&mut hasher, &text);
    }
    for name in loaded.contender_names().chain(loaded.measures.iter().map(|measure| measure.name())) {
        add_text(&mut hasher, name);
    }
    if let Some(grid) = floor_plan.and_then(FloorPlan::grid) {
        hasher.update(&grid.cells().map(|cell| u8::from(grid.is_floor(cell))).collect::<Vec<u8>>());
    }
    for brain in loaded.all_brains() {
        // The files are sorted by their text, because the order of their paths depends on where they are.
        let mut texts: Vec<&str> = brain.files().iter().map(Source::text).collect();
        texts.sort_by(|first, second| first.lines().cmp(second.lines()));
        texts.extend(brain.files().iter().find(|file| file.path() == brain.path()).map(Source::text));
        for text in texts {
            add_text(&mut hasher, text);
        }
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

fn add_text(hasher: &mut blake3::Hasher, text: &str) {
    // Lines are hashed one by one, so that a checkout with other line endings gives the same hash.
    for line in text.lines() {
        hasher.update(line.as_bytes()).update(b"\n");
    }
    hasher.update(&[0]);
}

/// The name of this program's file, as a command.
pub(crate) fn program_name() -> String {
    let program = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    shell_quoted(&program.file_stem().unwrap_or_default().to_string_lossy())
}

/// Quotes a word for this system's shell, if it needs that, as for [`Runner::with_command`].
pub fn shell_quoted(word: &str) -> String {
    quoted_for(std::env::consts::FAMILY, word)
}

/// Double quotes are the only ones that both of Windows's shells take.
fn quoted_for(system_family: &str, word: &str) -> String {
    if word.chars().all(|letter| letter.is_alphanumeric() || "_-./=,".contains(letter)) {
        word.to_owned()
    } else if system_family == "windows" {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::quoted_for;

    #[test]
    fn a_word_is_quoted_as_each_systems_shell_needs() {
        assert_eq!(quoted_for("unix", "time in flee"), "'time in flee'");
        assert_eq!(quoted_for("windows", "time in flee"), "\"time in flee\"");
        assert_eq!(quoted_for("windows", "red=a/b.ron"), "red=a/b.ron");
    }
}
