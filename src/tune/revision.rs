//! A brain with some of its numbers changed, as files.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use super::{
    Knobs,
    part::{Part, PartKind},
};
use crate::{
    brain::{Brain, is_options_file},
    curve::{ResponseCurve, Shape, write_shape},
    file::{Diagnostic, Diagnostics, Source, Splicer, number_text},
    score::{Input, rounded},
    text::tr,
};

/// A brain whose files have other numbers in them, with their comments and layout as they were.
#[derive(Clone, Debug)]
pub struct Revision {
    brain: Brain,
    changes: Vec<Change>,
}

/// One curve or number that has changed. A plain number is a level curve.
#[derive(Clone, Debug)]
pub struct Change {
    pub(crate) part: Part,
    name: String,
    input: Option<Input>,
    after: ResponseCurve,
}

impl Revision {
    /// Writes the numbers of each part, rounded to `decimals`, into the brain's files in memory.
    pub(super) fn new(knobs: &Knobs, numbers: &[Vec<f32>], decimals: i32) -> Result<Self, Diagnostics> {
        let brain = &knobs.brain;
        let scale = 10f32.powi(decimals);
        // Adding zero turns -0 into 0.
        let round = |number: f32| (number * scale).round() / scale + 0.0;

        let mut changes = Vec::new();
        for (part, numbers) in knobs.parts.iter().zip(numbers) {
            let after = ResponseCurve::new(part.shape(numbers, round));
            if after != part.original {
                let input = part.users[0]
                    .input
                    .map(|input| Input { range: input.range.into(), ..brain.inputs()[input.index].clone() });
                changes.push(Change { part: part.clone(), name: name_of(brain, part), input, after });
            }
        }

        // The edited files come first, so that they are found before their originals.
        let mut files = edited_files(brain, &changes)?;
        files.extend_from_slice(brain.files());
        Ok(Self { brain: Brain::of_files(brain.path(), &brain.0.options, &files)?, changes })
    }

    /// The brain as it would be. Its files have their old paths; see [`Brain::copied_to`].
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// What has changed, in the order of the brain's nodes.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// The new text of each file that the changes touch.
fn edited_files(brain: &Brain, changes: &[Change]) -> Result<Vec<Source>, Diagnostic> {
    let is_inherited_modifier = |change: &&Change| {
        let file = change.part.place.source.path();
        change.part.kind == PartKind::Modifier && file != brain.path() && !is_options_file(file)
    };
    let (inherited, mut in_place): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(is_inherited_modifier);
    let mut files: BTreeMap<&str, Option<Splicer>> = BTreeMap::new();

    // Each file is edited from its end, so that one edit does not move the place of the next.
    in_place.sort_by_key(|change| Reverse(change.part.place.span.start));
    for change in in_place {
        let place = &change.part.place;
        let file = files.entry(place.source.path()).or_insert_with(|| Splicer::new(&place.source));
        let written = file.as_mut().and_then(|file| change.write(file));
        written.ok_or_else(|| place.error("this cannot be rewritten"))?;
    }

    // An inherited node's modifier becomes an override, so that other brains with that node do not change.
    for change in inherited {
        let file = files.entry(brain.path()).or_insert_with(|| Splicer::new(&brain.0.source));
        let node = brain.nodes()[change.part.users[0].node].path();
        let text = format!("(modifier: {})", number_text(change.after.value_at(0.0)));
        let written = file.as_mut().and_then(|file| file.set_entry("overrides", node, &text));
        written.ok_or_else(|| change.part.place.error("this cannot be overridden"))?;
    }
    Ok(files.values().flatten().map(|file| file.source().clone()).collect())
}

fn name_of(brain: &Brain, part: &Part) -> String {
    if let Some(label) = &part.label {
        return label.clone();
    }
    let node = brain.nodes()[part.users[0].node].path();
    let input = part.users[0].input;
    match (part.kind, &part.file, input) {
        (PartKind::Curve, Some(file), _) => format!("the curve {file}"),
        (PartKind::Curve, None, Some(input)) => {
            format!("{node}'s curve on {}", brain.inputs()[input.index].name())
        }
        (PartKind::Curve, None, None) => format!("{node}'s curve over a score"),
        (PartKind::Modifier, ..) => format!("{node}'s modifier"),
        _ => format!("{node}'s constant"),
    }
}

impl Change {
    fn write(&self, file: &mut Splicer) -> Option<()> {
        let start = self.part.place.span.start;
        let number = number_text(self.after.value_at(0.0));
        match self.part.kind {
            PartKind::Curve => write_shape(file, start, self.after.shape()),
            PartKind::Constant | PartKind::Momentum | PartKind::Limit | PartKind::Seconds => {
                file.replace(start, &number)
            }
            PartKind::Modifier => file.set(start, "modifier", &number),
        }
    }

    /// What has changed, in words such as "the curve heal_late", or "fear's modifier".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The input that the curve reads, with the range that it spans. For a shared curve, it is that of the first node to use it.
    pub fn input(&self) -> Option<&Input> {
        self.input.as_ref()
    }

    /// The curve before the change.
    pub fn before(&self) -> &ResponseCurve {
        &self.part.original
    }

    /// The curve after the change.
    pub fn after(&self) -> &ResponseCurve {
        &self.after
    }
}

/// Writes the change's name, and its heights where it has moved most.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let breakpoints = [self.before().shape(), self.after().shape()].map(Shape::breakpoints).concat();
        let xs = (0..=100u8).map(|step| f32::from(step) / 100.0).chain(breakpoints);
        let gap = |x: f32| (self.after().value_at(x) - self.before().value_at(x)).abs();
        let widest = xs.max_by(|a, b| gap(*a).total_cmp(&gap(*b))).unwrap_or_default();

        let before = rounded(self.before().value_at(widest));
        let after = rounded(self.after().value_at(widest));
        f.write_str(&tr!("{name}: from {before} to {after}", name = self.name, before, after))?;
        if let Some(input) = &self.input {
            write!(f, " at {} {}", input.name(), input.quantity(input.range.typical.at(widest)))?;
        } else if self.part.kind == PartKind::Curve {
            write!(f, " at {} of its range", rounded(widest))?;
        }
        Ok(())
    }
}
