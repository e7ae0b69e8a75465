//! A set of places that a brain declares, and the points that it stands for.
//!
//! Each point is the centre of a cell of a lattice that is fixed in the world. The cell gives the point its key,
//! so a place stays the same place while its anchor moves, and is the same for every bot.

use strum::{EnumIter, IntoEnumIterator};

use super::{Anchor, Cell, cell_at, centre_of};
use crate::{
    curve::sine_of_turns,
    file::{Description, Diagnostics, Domain, Family, Field, NumberField, Value},
};

/// The most points that a set may lay around one anchor.
const MAX_POINTS: usize = 1024;

const RADIUS: NumberField =
    NumberField::new("radius", Domain::Positive, 8.0, "How far from the anchor the places reach.")
        .with_drag_speed(0.05);
const GRID_SPACING: NumberField =
    NumberField::with_default("spacing", Domain::Positive, 2.0, "The distance between neighbouring places.");
const RING_SPACING: NumberField = NumberField::with_default(
    "spacing",
    Domain::Positive,
    0.5,
    "Each place is moved to a lattice this fine.",
);
const POINTS: NumberField =
    NumberField::with_default("points", Domain::Count, 12.0, "How many places are on each ring.")
        .with_drag_speed(0.1);
const RINGS: NumberField = NumberField::with_default(
    "rings",
    Domain::Count,
    1.0,
    "How many rings, evenly spaced out to the radius.",
)
.with_drag_speed(0.05);

#[derive(Clone, Debug)]
pub(crate) struct PlaceSet {
    pub name: String,
    pub around: Anchor,
    pub spacing: f32,
    /// Only one bot at a time may have each place as its target.
    pub is_reserved: bool,
    pattern: Pattern,
    pub written: Value,
}

impl PartialEq for PlaceSet {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.around == other.around
            && self.spacing == other.spacing
            && self.is_reserved == other.is_reserved
            && self.pattern == other.pattern
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Pattern {
    /// Every cell whose centre is within this radius.
    Grid(f32),
    /// The cells at these offsets from the anchor.
    Rings(Vec<[f32; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum PatternKind {
    Grid,
    Ring,
}

impl Family for PatternKind {
    const NOUN: &'static str = "pattern of places";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        use Field::{Number, Other};

        match self {
            Self::Grid => Description::new("Grid", "grid", "evenly spaced places, out to a radius")
                .with_fields(&[Other("around"), Number(RADIUS), Number(GRID_SPACING), Other("reserved")])
                .with_example("(radius: 8)"),
            Self::Ring => Description::new("Ring", "ring", "places on a circle")
                .with_fields(&[
                    Other("around"),
                    Number(RADIUS),
                    Number(POINTS),
                    Number(RINGS),
                    Number(RING_SPACING),
                    Other("reserved"),
                ])
                .with_example("(radius: 8)"),
        }
    }
}

impl PlaceSet {
    pub const EXAMPLE: &str = r#"places: {"cover": Grid(radius: 8)}"#;

    pub fn read(name: &str, value: &Value, faults: &mut Diagnostics) -> Option<Self> {
        let kind = faults.keep(PatternKind::read(value))?;
        let record = kind.record(value, faults)?;
        let around = faults.keep(record.get("around").map_or(Ok(Anchor::BOT), Anchor::read));
        let is_reserved = record.optional("reserved", Value::flag, faults).unwrap_or(false);
        let radius = RADIUS.read(&record, faults)?;
        let check_count = |count: f32, fewer: &str, more: &str, faults: &mut Diagnostics| {
            let error = match count {
                ..1.0 => value.error("this has no places").with_help(more),
                _ if count > MAX_POINTS as f32 => value
                    .error(format!("this has about {count:.0} places; the limit is {MAX_POINTS}"))
                    .with_help(fewer),
                _ => return Some(()),
            };
            faults.push(error);
            None
        };

        let (spacing, pattern) = match kind {
            PatternKind::Grid => {
                let spacing = GRID_SPACING.read(&record, faults)?;
                let count = std::f32::consts::PI * (radius / spacing).powi(2);
                check_count(
                    count,
                    "raise `spacing`, or lower `radius`",
                    "lower `spacing`, or raise `radius`",
                    faults,
                )?;
                (spacing, Pattern::Grid(radius))
            }
            PatternKind::Ring => {
                let points = POINTS.read_count(&record, faults)?;
                let rings = RINGS.read_count(&record, faults)?;
                check_count(
                    points as f32 * rings as f32,
                    "lower `points` or `rings`",
                    "raise `points` and `rings`",
                    faults,
                )?;
                (RING_SPACING.read(&record, faults)?, Pattern::Rings(ring_offsets(radius, points, rings)))
            }
        };
        Some(Self {
            name: name.to_owned(),
            around: around?,
            spacing,
            is_reserved,
            pattern,
            written: value.clone(),
        })
    }

    /// Calls `visit` with the cell of each place around one anchor. On a coarse lattice, a ring may repeat a cell.
    pub fn for_each_cell(&self, [x, y]: [f32; 2], mut visit: impl FnMut(Cell)) {
        match &self.pattern {
            Pattern::Rings(offsets) => {
                for [across, along] in offsets {
                    visit(cell_at([x + across, y + along], self.spacing));
                }
            }
            Pattern::Grid(radius) => {
                let [left, bottom] = cell_at([x - radius, y - radius], self.spacing);
                let [right, top] = cell_at([x + radius, y + radius], self.spacing);
                for cell in (bottom..=top).flat_map(|row| (left..=right).map(move |column| [column, row])) {
                    let [centre_x, centre_y] = centre_of(cell, self.spacing);
                    if (centre_x - x).powi(2) + (centre_y - y).powi(2) <= radius * radius {
                        visit(cell);
                    }
                }
            }
        }
    }
}

fn ring_offsets(radius: f32, points: usize, rings: usize) -> Vec<[f32; 2]> {
    let mut offsets = Vec::new();
    for ring in 0..rings {
        let distance = radius * (ring + 1) as f32 / rings as f32;
        // Every other ring is turned by half a step, so that the places do not line up in spokes.
        let stagger = (ring % 2) as f32 / 2.0;
        for point in 0..points {
            let turns = (point as f32 + stagger) / points as f32;
            offsets.push([distance * sine_of_turns(turns + 0.25), distance * sine_of_turns(turns)]);
        }
    }
    offsets
}
