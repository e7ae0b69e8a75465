//! The inputs that Ganas measures in the level by itself.

use strum::{EnumIter, IntoEnumIterator};

use super::Anchor;
use crate::file::{Description, Diagnostics, Domain, Family, Field, NumberField, Value};

const FROM_HEIGHT: NumberField = NumberField::with_default(
    "from_height",
    Domain::Any,
    1.5,
    "How far above the anchor the line of sight starts.",
);
const AT_HEIGHT: NumberField =
    NumberField::with_default("at_height", Domain::Any, 1.0, "How far above the place it ends.");
const RADIUS: NumberField =
    NumberField::new("radius", Domain::Positive, 3.0, "How near a thing must be to count.");

/// Something to measure at a candidate or, for an input with no `of`, at the bot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Distance {
        to: Anchor,
    },
    PathLength {
        to: Anchor,
    },
    Visible {
        from: Anchor,
        from_height: f32,
        at_height: f32,
    },
    /// With no anchor, it counts the other bots.
    Crowding {
        of: Option<Anchor>,
        radius: f32,
    },
    Influence {
        map: String,
        from: Sources,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum MeasureKind {
    Distance,
    PathLength,
    Visible,
    Crowding,
    Influence,
}

impl Family for MeasureKind {
    const NOUN: &'static str = "measure";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        use Field::{Number, Other};

        match self {
            Self::Distance => {
                Description::new("Distance", "distance", "the straight line to the nearest anchor")
                    .with_fields(&[Other("to")])
                    .with_example("(to: Target)")
            }
            Self::PathLength => {
                Description::new("PathLength", "path length", "the walk to the nearest anchor")
                    .with_fields(&[Other("to")])
                    .with_example("(to: Target)")
            }
            Self::Visible => {
                Description::new("Visible", "visible", "the share of the anchors that can see it")
                    .with_fields(&[Other("from"), Number(FROM_HEIGHT), Number(AT_HEIGHT)])
                    .with_example("(from: Target)")
            }
            Self::Crowding => Description::new("Crowding", "crowding", "how many others are near it")
                .with_fields(&[Number(RADIUS), Other("of")])
                .with_example("(radius: 3)"),
            Self::Influence => {
                Description::new("Influence", "influence", "the value of an influence map there")
                    .with_fields(&[Other("map"), Other("from")])
                    .with_example(r#"(map: "danger")"#)
            }
        }
    }
}

/// Whose stamps an influence input adds up, by their `Group`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumIter)]
pub(crate) enum Sources {
    #[default]
    All,
    Allies,
    Others,
}

impl Family for Sources {
    const NOUN: &'static str = "choice of sources";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        match self {
            Self::All => Description::new("All", "all", "every source but the bot itself"),
            Self::Allies => Description::new("Allies", "allies", "the others in the bot's group"),
            Self::Others => Description::new("Others", "others", "those that are not in the bot's group"),
        }
    }
}

impl Measure {
    /// `is_of_candidate` says whether the input has `of`.
    pub fn read(value: &Value, is_of_candidate: bool, faults: &mut Diagnostics) -> Option<Self> {
        let kind = faults.keep(MeasureKind::read(value))?;
        let record = kind.record(value, faults)?;
        let anchor = |field: &str, faults: &mut Diagnostics| {
            faults.keep(record.get(field).map_or(Ok(Anchor::BOT), Anchor::read))
        };
        let measure = match kind {
            MeasureKind::Distance => Self::Distance { to: anchor("to", faults)? },
            MeasureKind::PathLength => Self::PathLength { to: anchor("to", faults)? },
            MeasureKind::Visible => Self::Visible {
                from_height: FROM_HEIGHT.read(&record, faults)?,
                at_height: AT_HEIGHT.read(&record, faults)?,
                from: anchor("from", faults)?,
            },
            MeasureKind::Crowding => Self::Crowding {
                of: record.optional("of", Anchor::read, faults),
                radius: RADIUS.read(&record, faults)?,
            },
            MeasureKind::Influence => Self::Influence {
                from: record.optional("from", Sources::read_bare, faults).unwrap_or_default(),
                map: record.required("map", Value::label, faults)?.to_owned(),
            },
        };
        if !is_of_candidate && measure.anchor() == Some(&Anchor::BOT) {
            let help = format!(
                "give the input an `of`, or name another anchor, as in `{}`",
                kind.description().example()
            );
            faults.push(value.error("this measures from the bot to itself").with_help(help));
        }
        Some(measure)
    }

    pub fn kind(&self) -> MeasureKind {
        match self {
            Self::Distance { .. } => MeasureKind::Distance,
            Self::PathLength { .. } => MeasureKind::PathLength,
            Self::Visible { .. } => MeasureKind::Visible,
            Self::Crowding { .. } => MeasureKind::Crowding,
            Self::Influence { .. } => MeasureKind::Influence,
        }
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        match self {
            Self::Distance { to } | Self::PathLength { to } => Some(to),
            Self::Visible { from, .. } => Some(from),
            Self::Crowding { of, .. } => of.as_ref(),
            Self::Influence { .. } => None,
        }
    }

    /// Its numbers, each with the field that it is written in.
    pub fn numbers_mut(&mut self) -> Vec<(NumberField, &mut f32)> {
        match self {
            Self::Distance { .. } | Self::PathLength { .. } | Self::Influence { .. } => Vec::new(),
            Self::Visible { from_height, at_height, .. } => {
                vec![(FROM_HEIGHT, from_height), (AT_HEIGHT, at_height)]
            }
            Self::Crowding { radius, .. } => vec![(RADIUS, radius)],
        }
    }

    pub fn is_a_length(&self) -> bool {
        match self {
            Self::Distance { .. } | Self::PathLength { .. } => true,
            Self::Visible { .. } | Self::Crowding { .. } | Self::Influence { .. } => false,
        }
    }

    pub fn needs_terrain(&self) -> bool {
        match self {
            Self::Distance { .. } | Self::Crowding { .. } => false,
            Self::PathLength { .. } | Self::Visible { .. } | Self::Influence { .. } => true,
        }
    }

    /// The measure as a file writes it.
    pub fn to_text(&self) -> String {
        let fields = match self {
            Self::Distance { to } | Self::PathLength { to } => format!("to: {}", to.to_text()),
            Self::Visible { from, from_height, at_height } => {
                format!("from: {}, from_height: {from_height}, at_height: {at_height}", from.to_text())
            }
            Self::Crowding { of: None, radius } => format!("radius: {radius}"),
            Self::Crowding { of: Some(of), radius } => format!("radius: {radius}, of: {}", of.to_text()),
            Self::Influence { map, from } => format!("map: {map:?}, from: {}", from.name()),
        };
        format!("{}({fields})", self.kind().name())
    }
}
