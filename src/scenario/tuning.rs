//! Tuning one contender's curves by playing a scenario.

mod output;
mod page;
mod plan;
mod run_log;
mod search;

use std::path::Path;

pub use plan::TuningPlan;

pub(crate) use output::{Locks, save_brain};

use super::Files;
use crate::{
    file::{Diagnostics, Source},
    tune::Tuned,
};

/// The result of [`Runner::tune`](super::Runner::tune).
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) slot: String,
    pub(crate) measure: String,
    is_difference: bool,
    pub(crate) numbers: usize,
    pub(crate) test_seeds: u64,
    /// The paths of the original files that differ in the tuned brain.
    pub(crate) changed_files: Vec<String>,
    tuned: Tuned,
    original: crate::brain::Brain,
    files: Files,
    warnings: Diagnostics,
    /// The command line that asked for it, if one did.
    pub(crate) command: Option<String>,
}

impl Tuning {
    /// The tuned brain, what changed in it, and its gain on seeds that it was not tuned on.
    pub fn tuned(&self) -> &Tuned {
        &self.tuned
    }

    /// Reasons for care, such as that other brains use a file which was tuned.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The gain in words, and whether to believe it.
    pub fn verdict(&self) -> String {
        let gain = self.tuned.gain();
        let (low, high) = gain.interval;
        let subject = if self.is_difference {
            format!("{}, less the others',", self.measure)
        } else {
            self.measure.clone()
        };
        if !low.is_finite() {
            return format!(
                "Fewer than two of the {} test seeds had a value for {}, so the gain is not known. Keep the original.",
                self.test_seeds, self.measure
            );
        }
        let is_the_same_on_every_seed = gain.mean != 0.0 && high - low < 1e-9 * gain.mean.abs();
        let finding = if gain.is_real() && is_the_same_on_every_seed {
            "Every seed gave that same gain. If the game does not depend on its seed, it was tested on what it trained on."
        } else if gain.is_real() {
            "The gain is real."
        } else if high < 0.0 {
            "The tuned brain is worse. Keep the original."
        } else {
            "The gain is not real: luck could explain it. Keep the original, or give it more rounds, seeds or test seeds."
        };
        format!(
            "On {} seeds that it never trained on, {subject} went from {:.2} to {:.2}: {:.2} better, \
             with a 95% interval of {low:.2} to {high:.2}. {finding}",
            self.test_seeds, gain.before, gain.after, gain.mean
        )
    }

    /// Writes the tuned brain with all its files, and `report.html`, into a folder. Returns the brain's path.
    ///
    /// A folder in which that would overwrite one of the original files is refused.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<String, Diagnostics> {
        let folder = folder.as_ref();
        output::refuse_overwriting(&self.original, folder, &self.files)?;
        let path = save_brain(self.tuned.revision().brain(), folder)?;
        Source::new(&Self::report_path(folder), &self.page_naming(Some(&path))).save()?;
        Ok(path)
    }

    pub(crate) fn report_path(folder: &Path) -> String {
        Files::tidy(folder.join("report.html"))
    }
}
