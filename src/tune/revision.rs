//! A brain with some of its numbers changed, as files.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use super::{
    Knobs,
    part::{Kind, Part},
};
use crate::{
    brain::Brain,
    curve::{ResponseCurve, Shape, write_shape},
    file::{Diagnostic, Diagnostics, Source, Splicer, number_text},
    score::{Input, rounded},
};

/// A brain whose files have other numbers in them, with their comments and layout as they were.
#[derive(Clone, Debug)]
pub struct Revision {
    brain: Brain,
    changes: Vec<Change>,
}

/// One curve, constant or modifier that has changed. A plain number is a level curve.
#[derive(Clone, Debug)]
pub struct Change {
    pub(crate) part: Part,
    name: String,
    input: Option<Input>,
    after: ResponseCurve,
}

impl Revision {
    /// `numbers` has those of each part, and they are written with so many decimals.
    pub(super) fn new(knobs: &Knobs, numbers: &[Vec<f32>], decimals: i32) -> Result<Self, Diagnostics> {
        let brain = &knobs.brain;
        let unit = 10f32.powi(decimals);
        let change = |(part, numbers): (&Part, &Vec<f32>)| {
            let after =
                ResponseCurve::new(part.shape(numbers, |number| (number * unit).round() / unit + 0.0));
            let input = part.users[0].1.map(|input| brain.inputs()[input].clone());
            (after != part.original).then(|| Change {
                part: part.clone(),
                name: name_of(brain, part),
                input,
                after,
            })
        };
        let changes: Vec<Change> = knobs.parts.iter().zip(numbers).filter_map(change).collect();

        // From the end of each file, so that one edit does not move the place of the next.
        let is_inherited = |change: &&Change| {
            change.part.kind == Kind::Modifier && change.part.place.source.path() != brain.path()
        };
        let (inherited, mut from_the_end): (Vec<&Change>, Vec<&Change>) =
            changes.iter().partition(is_inherited);
        from_the_end.sort_by_key(|change| Reverse(change.part.place.span.start));
        let mut files: BTreeMap<&str, Option<Splicer>> = BTreeMap::new();
        for change in from_the_end {
            let place = &change.part.place;
            let file = files.entry(place.source.path()).or_insert_with(|| Splicer::new(&place.source));
            file.as_mut()
                .and_then(|file| change.write(file))
                .ok_or_else(|| -> Diagnostic { place.error("this cannot be rewritten") })?;
        }
        // As overrides, so that whatever else has those nodes is left as it is.
        for change in inherited {
            let file = files.entry(brain.path()).or_insert_with(|| Splicer::new(&brain.0.source));
            let path = brain.nodes()[change.part.users[0].0].path();
            let number = number_text(change.after.value_at(0.0));
            file.as_mut()
                .and_then(|file| file.set_entry("overrides", path, &format!("(modifier: {number})")))
                .ok_or_else(|| -> Diagnostic { change.part.place.error("this cannot be overridden") })?;
        }
        let edited = files.values().flatten().map(|file| file.source().clone());
        let files: Vec<Source> = edited.chain(brain.files().iter().cloned()).collect();
        Ok(Self { brain: Brain::of_files(brain.path(), &files)?, changes })
    }

    /// The brain as it would be. Its files have their old paths; see [`Brain::copied_to`].
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// In the order of the brain's nodes.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

fn name_of(brain: &Brain, part: &Part) -> String {
    let node = brain.nodes()[part.users[0].0].path();
    let input = part.users[0].1;
    match (part.kind, &part.file, input) {
        (Kind::Curve, Some(file), _) => format!("the curve {file}"),
        (Kind::Curve, None, Some(input)) => format!("{node}'s curve on {}", brain.inputs()[input].name()),
        (Kind::Modifier, ..) => format!("{node}'s modifier"),
        _ => format!("{node}'s constant"),
    }
}

impl Change {
    fn write(&self, file: &mut Splicer) -> Option<()> {
        let start = self.part.place.span.start;
        let number = number_text(self.after.value_at(0.0));
        match self.part.kind {
            Kind::Curve => write_shape(file, start, self.after.shape()),
            Kind::Constant => file.replace(start, &number),
            Kind::Modifier => file.set(start, "modifier", &number),
        }
    }

    /// Such as "the curve heal_late", or "fear's modifier".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The input that a curve reads; of a shared one, the first.
    pub fn input(&self) -> Option<&Input> {
        self.input.as_ref()
    }

    /// As it was.
    pub fn before(&self) -> &ResponseCurve {
        &self.part.original
    }

    /// As it would be.
    pub fn after(&self) -> &ResponseCurve {
        &self.after
    }
}

/// Its name, and how much it has moved.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heights = |x: f32| [self.before(), self.after()].map(|curve| curve.value_at(x));
        let landmarks = [self.before().shape(), self.after().shape()].map(Shape::breakpoints).concat();
        let places = (0..=100u8).map(|step| f32::from(step) / 100.0).chain(landmarks);
        let gap = |x: &f32| (heights(*x)[1] - heights(*x)[0]).abs();
        let widest = places.max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
        let place = self
            .input
            .as_ref()
            .map(|input| format!(" at {} {}", input.name(), input.quantity(input.range.at(widest))));
        let [before, after] = heights(widest).map(rounded);
        write!(f, "{}: from {before} to {after}{}", self.name, place.unwrap_or_default())
    }
}
