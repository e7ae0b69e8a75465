//! An influence map as a brain declares it.

use crate::{
    curve::{CurveSource, ResponseCurve, read_curve_file, read_shape},
    file::{Domain, Linker, NumberField, Record, Value},
};

/// The most cells from a source to the edge of its stamp.
const MAX_REACH: f32 = 64.0;

const RADIUS: NumberField =
    NumberField::new("radius", Domain::Positive, 8.0, "How far a source reaches.").with_drag_speed(0.05);
const CELL: NumberField =
    NumberField::with_default("cell", Domain::Positive, 1.0, "The size of a cell of the map.");
const HEIGHT: NumberField = NumberField::with_default(
    "height",
    Domain::Any,
    1.0,
    "How far above a source a wall must be to block it.",
);
pub(crate) const INFLUENCE_NUMBERS: [NumberField; 3] = [RADIUS, CELL, HEIGHT];

/// The rules by which sources stamp one map. Brains that declare equal rules share the map.
#[derive(Clone, Debug)]
pub(crate) struct InfluenceSpec {
    pub name: String,
    pub radius: f32,
    pub cell: f32,
    /// The height of the lines of sight that walls block. It is `None` if walls do not.
    pub blocked_at: Option<f32>,
    /// A source's influence, over the distance from it as a share of the radius.
    pub falloff: CurveSource,
    pub written: Value,
}

impl PartialEq for InfluenceSpec {
    fn eq(&self, other: &Self) -> bool {
        self.has_geometry_of(other) && self.curve() == other.curve()
    }
}

impl InfluenceSpec {
    pub const EXAMPLE: &str = r#"influence: {"danger": (radius: 8, shape: Linear(from: 1, to: 0))}"#;

    pub fn read(linker: &mut Linker, name: &str, value: &Value) -> Option<Self> {
        let faults = &mut linker.faults;
        let fields = ["radius", "shape", "file", "cell", "blocked", "height"];
        let record = Record::new(value, "an influence map", &fields, faults)?;
        let [radius, cell, height] = INFLUENCE_NUMBERS.map(|field| field.read(&record, faults));
        let is_blocked = record.optional("blocked", Value::flag, faults).unwrap_or(false);
        let falloff = match (record.get("file"), record.get("shape")) {
            (Some(file), None) => linker.follow(file, read_curve_file),
            (None, Some(shape)) => read_shape(shape, faults),
            _ => {
                let error = value.error("an influence map needs either `shape` or `file`, for its falloff");
                faults.push(error.with_help("write one of them, such as `shape: Linear(from: 1, to: 0)`"));
                None
            }
        };

        let (radius, cell) = radius.zip(cell)?;
        if radius / cell > MAX_REACH {
            let message = format!("the radius is {:.0} cells; the limit is {MAX_REACH}", radius / cell);
            linker.faults.push(value.error(message).with_help("raise `cell`, or lower `radius`"));
            return None;
        }
        let blocked_at = height.filter(|_| is_blocked);
        Some(Self {
            name: name.to_owned(),
            radius,
            cell,
            blocked_at,
            falloff: falloff?,
            written: value.clone(),
        })
    }

    pub fn curve(&self) -> &ResponseCurve {
        &self.falloff.curve
    }

    /// Whether a source of either would stamp the same cells.
    pub fn has_geometry_of(&self, other: &Self) -> bool {
        self.name == other.name
            && self.radius == other.radius
            && self.cell == other.cell
            && self.blocked_at == other.blocked_at
    }
}
