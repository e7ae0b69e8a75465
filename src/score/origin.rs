//! Where an input's value comes from.

use crate::{
    file::{Diagnostic, Diagnostics, Record, Value},
    spatial::Measure,
};

/// The fields of an input that say where its value comes from. An input has at most one of them.
pub(super) const ORIGIN_FIELDS: [&str; 7] =
    ["field", "tactic", "message", "fact", "since", "running", "measure"];

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The game registers it under the input's name.
    Game,
    /// A reflected component field, such as `"Health.current"`.
    Field(Value),
    /// The bot's place among the members of the tactic with this name.
    Tactic(String),
    /// How fresh the bot's last message on this topic is.
    Message(String),
    /// A number on a blackboard.
    Fact {
        name: String,
        /// What the input reads while there is no such fact.
        default: Option<f32>,
    },
    Clock(NodeClock),
    /// Something that is measured in the level, at the bot or at a candidate.
    Measure {
        measure: Measure,
        written: Value,
    },
}

/// An input that times one of the brain's own nodes.
#[derive(Clone, Debug)]
pub(crate) struct NodeClock {
    pub kind: ClockKind,
    /// The node's path, from the top of the brain's file that the clock is declared for.
    pub written: Value,
    /// The node's whole path. There are several if that file is included more than once.
    pub paths: Vec<String>,
    /// The index of each of those nodes, once all nodes are known.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClockKind {
    /// The seconds since the node last stopped.
    Since,
    /// The seconds for which the node has been running.
    Running,
}

impl ClockKind {
    pub fn field(self) -> &'static str {
        match self {
            Self::Since => "since",
            Self::Running => "running",
        }
    }
}

impl Origin {
    /// Reads whichever of [`ORIGIN_FIELDS`] an input's declaration has.
    pub(super) fn read(declaration: &Value, record: &Record, faults: &mut Diagnostics) -> Self {
        let mut written = ORIGIN_FIELDS.into_iter().filter_map(|field| Some((field, record.get(field)?)));
        let first = written.next();
        if let Some(((first, _), (second, _))) = first.zip(written.next()) {
            let error = declaration.error(format!("an input cannot have both `{first}` and `{second}`"));
            faults.push(error.with_help("declare two inputs"));
        }

        let default = record.optional("default", Value::number, faults);
        if let Some(value) = record.get("default")
            && record.get("fact").is_none()
        {
            let error = value.error("only a fact has a `default`");
            faults.push(error.with_help("add `fact: \"name\"`, or remove it"));
        }
        let origin = match first {
            Some(("measure", value)) => {
                let measure = Measure::read(value, record.get("of").is_some(), faults);
                measure.map(|measure| Self::Measure { measure, written: value.clone() })
            }
            Some((field, value)) => faults.keep(Self::of_field(field, value, default)),
            None => None,
        };
        origin.unwrap_or(Self::Game)
    }

    fn of_field(field: &str, value: &Value, default: Option<f32>) -> Result<Self, Diagnostic> {
        let name = value.label()?.to_owned();
        let clock = |kind| NodeClock { kind, written: value.clone(), paths: Vec::new(), nodes: Vec::new() };
        Ok(match field {
            "field" => Self::Field(value.clone()),
            "tactic" => Self::Tactic(name),
            "message" => Self::Message(name),
            "fact" => Self::Fact { name, default },
            "since" => Self::Clock(clock(ClockKind::Since)),
            "running" => Self::Clock(clock(ClockKind::Running)),
            _ => unreachable!("`{field}` is not one of the fields that give an origin"),
        })
    }

    /// The fields that declare it, as a brain's own file would write them. Equal origins have equal text.
    pub fn to_text(&self) -> Option<String> {
        Some(match self {
            Self::Game => return None,
            Self::Field(path) => format!("field: {:?}", path.text().unwrap_or_default()),
            Self::Tactic(name) => format!("tactic: {name:?}"),
            Self::Message(topic) => format!("message: {topic:?}"),
            Self::Fact { name, default: None } => format!("fact: {name:?}"),
            Self::Fact { name, default: Some(default) } => format!("fact: {name:?}, default: {default}"),
            Self::Measure { measure, .. } => format!("measure: {}", measure.to_text()),
            Self::Clock(clock) => format!("{}: {:?}", clock.kind.field(), clock.paths.first()?),
        })
    }
}
