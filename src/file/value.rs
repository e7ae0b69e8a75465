//! RON values that know where they were written.

use std::{ops::Range, sync::Arc, time::Duration};

use serde::de::DeserializeOwned;

use super::{Diagnostic, Diagnostics, FORMAT_VERSION, Place, Source, parse};

/// Sums and products of numbers below this stay finite in `f32`.
const MAX_MAGNITUDE: f64 = 1e12;
/// Longer times are clamped to this, about thirty years, so that sums of them fit in 64 bits of nanoseconds.
const MAX_SECONDS: f64 = 1e9;

/// A value in a RON file, which can point an error at its own line. Cheap to clone.
///
/// ```
/// use ganas::file::{Source, Value};
///
/// let file = Value::parse(&Source::new("level.ron", "(\n  lives: -3,\n)"))?;
/// let lives = file.field("lives").unwrap();
/// assert_eq!(lives.read::<i32>()?, -3);
/// assert_eq!(lives.error("a level needs a life").line(), Some(2));
/// # Ok::<(), ganas::file::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) place: Place,
    pub(super) kind: ValueKind,
}

#[derive(Clone, Debug)]
pub(super) enum ValueKind {
    None,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    /// A character or a string of bytes. Only a game's own types have these.
    OtherLiteral,
    List(Arc<[Value]>),
    Map(Arc<[Entry]>),
    /// `Name`, `Name(a, b)` or `(a, b)`.
    Tuple(Option<Arc<str>>, Arc<[Value]>),
    /// `Name(a: 1)` or `(a: 1)`.
    Fields(Option<Arc<str>>, Arc<[Entry]>),
}

/// A field, or an entry of a map.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub name_place: Place,
    /// A map's key, if it is not text. `name` is then the key as it is written.
    pub(super) other_key: Option<Box<Value>>,
    pub value: Value,
    /// The bytes from the name to the end of the value, with any `Some(…)` around it.
    pub span: Range<usize>,
}

impl Value {
    /// Parses a file. A repeated key and a newer `version` are errors.
    pub fn parse(source: &Source) -> Result<Self, Diagnostics> {
        let root = parse::parse(source)?;
        if let Some(version) = root.field("version") {
            version.check_format_version()?;
        }
        Ok(root)
    }

    fn check_format_version(&self) -> Result<(), Diagnostic> {
        let version = self.whole_number()?;
        if version > i64::from(FORMAT_VERSION) {
            let error = self.error(format!("this file has the newer format version {version}"));
            return Err(
                error.with_help(format!("this Ganas reads up to version {FORMAT_VERSION}; update Ganas"))
            );
        }
        if version < 1 {
            return Err(self.error("versions start at 1").with_help("write `version: 1`"));
        }
        Ok(())
    }

    /// Reads the value as one of the game's own types.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.read_seed(std::marker::PhantomData)
    }

    /// A field of a record, or an entry of a map.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|entry| &entry.value)
    }

    /// An item of a list or a tuple.
    pub fn item(&self, index: usize) -> Option<&Value> {
        self.items().get(index)
    }

    /// The file that it is written in.
    pub fn source(&self) -> &Source {
        &self.place.source
    }

    /// An error that points at this value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| &*entry.name == name)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        match &self.unwrapped().kind {
            ValueKind::Map(entries) | ValueKind::Fields(_, entries) => entries,
            _ => &[],
        }
    }

    pub(crate) fn items(&self) -> &[Value] {
        match &self.kind {
            ValueKind::List(items) | ValueKind::Tuple(_, items) => items,
            _ => &[],
        }
    }

    /// The inner record of `Name((a: 1))`, which is how strict RON writes our `Name(a: 1)`. Any other value gives itself.
    pub(super) fn unwrapped(&self) -> &Value {
        match (&self.kind, self.items()) {
            (ValueKind::Tuple(Some(_), _), [inner]) if matches!(inner.kind, ValueKind::Fields(None, _)) => {
                inner
            }
            _ => self,
        }
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self.kind, ValueKind::None)
    }

    /// The name before the brackets, as in `Name(a, b)`.
    pub(crate) fn name(&self) -> Option<&str> {
        match &self.kind {
            ValueKind::Tuple(name, _) | ValueKind::Fields(name, _) => name.as_deref(),
            _ => None,
        }
    }

    /// An error which says that `what` was expected, and what was found instead.
    pub(crate) fn expected(&self, what: &str) -> Diagnostic {
        let found = match (&self.kind, self.name()) {
            (_, Some(name)) => format!("`{name}`"),
            (ValueKind::None, _) => "`None`".to_owned(),
            (ValueKind::Bool(flag), _) => format!("`{flag}`"),
            (ValueKind::Number(_), _) => "a number".to_owned(),
            (ValueKind::Text(_), _) => "text in quotes".to_owned(),
            (ValueKind::OtherLiteral, _) => "a character or bytes".to_owned(),
            (ValueKind::List(_), _) => "a list in […]".to_owned(),
            (ValueKind::Map(_), _) => "a map in {…}".to_owned(),
            (ValueKind::Tuple(..) | ValueKind::Fields(..), _) => "(…)".to_owned(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// Which of `names` the value starts with; `what` says what they are, such as "score".
    pub(crate) fn variant(&self, what: &str, names: &[&'static str]) -> Result<&'static str, Diagnostic> {
        if let Some(known) = names.iter().find(|known| self.name() == Some(**known)) {
            return Ok(known);
        }
        let error = match self.name() {
            Some(name) => self.error(format!("unknown {what} `{name}`")),
            None => self.expected(&format!("a {what}")),
        };
        let written = self.name().unwrap_or_else(|| self.place.text().trim_matches('"'));
        Err(error.with_choices("the choices, without quotes, are", written, names.iter().copied()))
    }

    /// The `N` values in `Name(a, b)`; `example` shows how it is written.
    pub(crate) fn arguments<const N: usize>(&self, example: &str) -> Result<&[Value; N], Diagnostic> {
        if let ValueKind::Tuple(_, items) = &self.kind
            && let Ok(items) = items[..].try_into()
        {
            return Ok(items);
        }
        let message = match N {
            0 => "expected no values here".to_owned(),
            1 => "expected one value in brackets".to_owned(),
            _ => format!("expected {N} values in brackets"),
        };
        Err(self.error(message).with_help(format!("write it like `{example}`")))
    }

    /// Refuses a NaN or an infinity, here or anywhere inside.
    pub(super) fn check_finite(&self) -> Result<(), Diagnostic> {
        match self.kind {
            ValueKind::Number(number) if !(number as f32).is_finite() => Err(self
                .error(format!("{} is not a finite number", self.place.text()))
                .with_help("write an ordinary number, such as 0.5")),
            _ => self.parts().try_for_each(Self::check_finite),
        }
    }

    /// An action's `with`, whose values only the game can read.
    pub(crate) fn parameters(&self) -> Result<Self, Diagnostic> {
        self.map("with: {\"speed\": 4.5}")?;
        self.check_finite()?;
        Ok(self.clone())
    }

    /// The name in a parameter that is written as `Fact("name")`.
    pub(crate) fn fact_name(&self) -> Option<&str> {
        match (self.name(), self.items()) {
            (Some("Fact"), [name]) => name.text().ok(),
            _ => None,
        }
    }

    fn exact_number(&self) -> Result<f64, Diagnostic> {
        self.check_finite()?;
        match self.kind {
            ValueKind::Number(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
            ValueKind::Number(_) => {
                Err(self.error("this number is too large").with_help("keep it within ±1e12"))
            }
            _ => Err(self.expected("a number").with_help("write it like 0.5, without quotes")),
        }
    }

    pub(crate) fn number(&self) -> Result<f32, Diagnostic> {
        self.exact_number().map(|number| number as f32)
    }

    /// A number that is 0 or more.
    pub(crate) fn amount(&self) -> Result<f32, Diagnostic> {
        match self.number()? {
            number if number < 0.0 => Err(self.error("this cannot be negative").with_help("use 0 or more")),
            number => Ok(number),
        }
    }

    pub(crate) fn whole_number(&self) -> Result<i64, Diagnostic> {
        match self.exact_number()? {
            number if number.fract() == 0.0 => Ok(number as i64),
            _ => Err(self.error("expected a whole number").with_help("leave out the decimals")),
        }
    }

    pub(crate) fn seconds(&self) -> Result<Duration, Diagnostic> {
        self.amount()?;
        Ok(Duration::from_secs_f64(self.exact_number()?.abs().min(MAX_SECONDS)))
    }

    pub(crate) fn flag(&self) -> Result<bool, Diagnostic> {
        match self.kind {
            ValueKind::Bool(flag) => Ok(flag),
            _ => Err(self.expected("`true` or `false`")),
        }
    }

    pub(crate) fn text(&self) -> Result<&str, Diagnostic> {
        match (&self.kind, self.name()) {
            (ValueKind::Text(text), _) => Ok(text),
            (_, Some(name)) => Err(self.expected("text in quotes").with_help(format!("write \"{name}\""))),
            _ => Err(self.expected("text in quotes").with_help("write text in \"double quotes\"")),
        }
    }

    /// Text that names something, and so is not blank.
    pub(crate) fn label(&self) -> Result<&str, Diagnostic> {
        match self.text()? {
            text if text.trim().is_empty() => {
                Err(self.error("this name is empty").with_help("write a name between the quotes"))
            }
            text => Ok(text),
        }
    }

    /// A list with something in it; `what` is one of its items, such as "key".
    pub(crate) fn list(&self, what: &str) -> Result<&[Value], Diagnostic> {
        match &self.kind {
            ValueKind::List(items) if items.is_empty() => {
                Err(self.error("this list is empty").with_help(format!("add at least one {what}")))
            }
            ValueKind::List(items) => Ok(items),
            _ => Err(self.expected(&format!("a list of {what}s in […]"))),
        }
    }

    /// The entries of a map; `example` shows how it is written.
    pub(crate) fn map(&self, example: &str) -> Result<&[Entry], Diagnostic> {
        match &self.kind {
            ValueKind::Map(entries) => {
                entries
                    .iter()
                    .filter_map(|entry| entry.other_key.as_ref())
                    .try_for_each(|key| key.text().map(drop))?;
                Ok(entries)
            }
            _ => Err(self.expected("a map in {…}").with_help(format!("write it like `{example}`"))),
        }
    }

    /// The byte offset at which the value starts.
    pub(crate) fn start(&self) -> usize {
        self.place.span.start
    }

    /// The values directly inside it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Value> {
        let entries = if self.items().is_empty() { self.entries() } else { &[] };
        self.items().iter().chain(entries.iter().map(|entry| &entry.value))
    }

    /// This value and all the values inside it, in file order.
    pub(crate) fn descendants(&self) -> Vec<&Value> {
        [self].into_iter().chain(self.parts().flat_map(Self::descendants)).collect()
    }

    /// The list or record that directly holds the value at a byte offset.
    pub(crate) fn holder_of(&self, start: usize) -> Option<&Value> {
        let part = self.parts().find(|part| part.place.span.contains(&start))?;
        if part.start() == start { Some(self) } else { part.holder_of(start) }
    }

    /// The value's text without the indent of the line that it starts on, ready to be written elsewhere.
    pub(crate) fn excerpt(&self) -> String {
        let line = self.source().text()[..self.start()].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let lines = self.place.text().lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The value, this or one inside it, that starts at a byte offset.
    pub(crate) fn starting_at(&self, start: usize) -> Option<&Value> {
        if self.place.span.start == start {
            return Some(self);
        }
        self.parts().find(|value| value.place.span.contains(&start))?.starting_at(start)
    }
}
