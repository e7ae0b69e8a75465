//! Reading a `*.tactic.ron` file as a brain with one node, which scores a candidate.
//!
//! So a tactic has inputs, curves, hot reload and lint as any brain does.

use std::time::Duration;

use crate::{
    file::{Diagnostic, Diagnostics, Record, Value},
    score::Condition,
};

const FIELDS: [&str; 11] =
    ["start", "end", "members", "score", "when", "margin", "every", "cooldown", "inputs", "about", "version"];
const DEFAULT_INTERVAL: Duration = Duration::from_millis(250);

/// What a tactic has besides its node.
#[derive(Clone, Debug)]
pub(crate) struct TacticRules {
    pub start: Condition,
    pub end: Option<Condition>,
    pub min_members: usize,
    pub max_members: usize,
    /// How much better than a member a candidate must be to pass it.
    pub margin: f32,
    /// The time between two updates of its members.
    pub every: Duration,
    pub cooldown: Duration,
}

impl TacticRules {
    pub(super) fn read(
        file: &Value,
        start: Option<Condition>,
        end: Option<Condition>,
        faults: &mut Diagnostics,
    ) -> Option<Self> {
        let record = Record::new(file, "a tactic", &FIELDS, faults)?;
        record.require("start", faults);
        let members = record.required("members", read_members, faults);
        let margin = record.optional("margin", Value::amount, faults).unwrap_or(0.0);
        let every = record.optional("every", Value::seconds, faults).unwrap_or(DEFAULT_INTERVAL);
        let cooldown = record.optional("cooldown", Value::seconds, faults).unwrap_or_default();
        let (min_members, max_members) = members?;
        Some(Self { start: start?, end, min_members, max_members, margin, every, cooldown })
    }
}

fn read_members(value: &Value) -> Result<(usize, usize), Diagnostic> {
    let [least, most] = value.arguments("members: (2, 3)")?;
    let least = least.whole_number()?;
    let most = most.whole_number()?;
    if least < 1 || most < least {
        let help = "write the least, which is 1 or more, and then the most";
        return Err(value.error("this is no range of members").with_help(help));
    }
    Ok((least as usize, most as usize))
}
