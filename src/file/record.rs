//! Reading the fields of `(a: 1, b: 2)`, and reporting every fault among them.

use std::borrow::Cow;

use super::{
    Diagnostic, Diagnostics,
    value::{Value, ValueKind},
};

/// A value that has been checked to hold only known fields.
pub(crate) struct Record<'a, 'w> {
    value: &'a Value,
    what: Cow<'w, str>,
    /// A misspelt field is already reported; it need not be reported as missing too.
    has_unknown: bool,
}

impl<'a, 'w> Record<'a, 'w> {
    /// `what` names the record in messages, such as "a node".
    pub fn new(
        value: &'a Value,
        what: impl Into<Cow<'w, str>>,
        known: &[&str],
        faults: &mut Diagnostics,
    ) -> Option<Self> {
        let what = what.into();
        let is_record = match &value.unwrapped().kind {
            ValueKind::Fields(..) => true,
            ValueKind::Tuple(_, items) => items.is_empty(),
            _ => false,
        };
        if !is_record {
            let help = format!("write its fields by name: ({}: …)", known.first().unwrap_or(&"name"));
            faults.push(value.expected(&format!("{what} with named fields")).with_help(help));
            return None;
        }
        let mut has_unknown = false;
        for entry in value.entries().iter().filter(|entry| !known.contains(&&*entry.name)) {
            has_unknown = true;
            if !faults.is_full() {
                let error = entry.name_place.error(format!("unknown field {:?}", entry.name));
                faults.push(error.with_choices(&format!("{what} takes"), &entry.name, known.iter().copied()));
            }
        }
        Some(Self { value, what, has_unknown })
    }

    /// A field, unless it is missing or `None`.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        self.value.field(name).filter(|value| !value.is_none())
    }

    /// A field whose absence is an error.
    pub fn require(&self, name: &str, faults: &mut Diagnostics) -> Option<&'a Value> {
        let value = self.get(name);
        if value.is_none() && !self.has_unknown {
            let error = self.value.error(format!("{} needs the field `{name}`", self.what));
            faults.push(error.with_help(format!("add `{name}: …`")));
        }
        value
    }

    /// Reads a field if it is there. An error in it goes to `faults`.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
        faults: &mut Diagnostics,
    ) -> Option<T> {
        faults.keep(read(self.get(name)?))
    }

    /// Reads a field that must be there. Any error goes to `faults`.
    pub fn required<T>(
        &self,
        name: &str,
        read: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
        faults: &mut Diagnostics,
    ) -> Option<T> {
        let value = self.require(name, faults)?;
        faults.keep(read(value))
    }
}
