//! Where the examples of a brain are kept.

pub(crate) const EXAMPLES_ENDING: &str = ".examples.csv";

/// The table beside a brain: `red.examples.csv` for `red.brain.ron`.
pub(crate) fn examples_path(brain: &str) -> String {
    format!("{}{EXAMPLES_ENDING}", without_brain_suffix(brain))
}

/// Removes `.brain.ron`, in any letter case, and keeps any other dots that the name has.
fn without_brain_suffix(mut path: &str) -> &str {
    for suffix in [".ron", ".brain"] {
        if let Some((stem, end)) = path.split_at_checked(path.len().saturating_sub(suffix.len()))
            && end.eq_ignore_ascii_case(suffix)
        {
            path = stem;
        }
    }
    path
}
