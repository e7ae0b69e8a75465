//! Descriptions of the names that files may use, such as `Sum`, `Bell` and `Sequence`.
//!
//! Each family of names is an enum that implements [`Family`]. The readers, the editor's forms, the
//! "did you mean" suggestions and the test of the docs all work from its descriptions.

use std::time::Duration;

use super::{Diagnostic, Diagnostics, Record, Value};

/// A set of names of which a file writes one in some place: the scores, say, or the tree nodes.
pub(crate) trait Family: Copy + PartialEq + 'static {
    /// What messages call a member, such as "score".
    const NOUN: &'static str;

    /// Every member, in the order in which menus and messages list them.
    fn all() -> impl Iterator<Item = Self>;

    fn description(self) -> Description;

    /// The name that files give this member.
    fn name(self) -> &'static str {
        self.description().name
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|member| member.name() == name)
    }

    /// The member that a value is written as, if it is one.
    fn of(value: &Value) -> Option<Self> {
        Self::from_name(value.name()?)
    }

    /// Like [`of`](Self::of), with an error that lists the members and suggests the nearest.
    fn read(value: &Value) -> Result<Self, Diagnostic> {
        if let Some(member) = Self::of(value) {
            return Ok(member);
        }
        let names: Vec<&str> = Self::all().map(Self::name).collect();
        Err(value.variant(Self::NOUN, &names).expect_err("the value is none of the names"))
    }

    /// Reads a member that is written as its name alone.
    fn read_bare(value: &Value) -> Result<Self, Diagnostic> {
        let member = Self::read(value)?;
        member.arguments::<0>(value)?;
        Ok(member)
    }

    /// The values in `Name(a, b)`. The error shows this member's example.
    fn arguments<const N: usize>(self, value: &Value) -> Result<&[Value; N], Diagnostic> {
        let description = self.description();
        debug_assert_eq!(description.arguments.len(), N, "the arguments of {}", description.name);
        value.arguments(&description.example())
    }

    /// The fields in `Name(a: 1)`. Each field that this member does not have is reported.
    fn record<'v>(self, value: &'v Value, faults: &mut Diagnostics) -> Option<Record<'v, 'static>> {
        let description = self.description();
        Record::new(value, format!("`{}`", description.name), &description.field_names(), faults)
    }
}

/// How one member of a family is written, and what it means.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Description {
    /// The name in files.
    pub name: &'static str,
    /// The name in the editor.
    pub label: &'static str,
    /// A few words on what it does, shown beside the label.
    pub help: &'static str,
    /// The values that it takes by position, as in `Above("health", 30)`.
    pub arguments: &'static [Field],
    /// The values that it takes by name, as in `Step(at: 0.5)`.
    pub fields: &'static [Field],
    /// What follows the name in an example. `…` stands for another member of the family.
    example_brackets: &'static str,
}

impl Description {
    /// Describes a member that is written as its name alone.
    pub const fn new(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, arguments: &[], fields: &[], example_brackets: "" }
    }

    pub const fn with_arguments(self, arguments: &'static [Field]) -> Self {
        Self { arguments, ..self }
    }

    pub const fn with_fields(self, fields: &'static [Field]) -> Self {
        Self { fields, ..self }
    }

    /// `brackets` is what follows the name, such as `(at: 0.5)`.
    pub const fn with_example(self, brackets: &'static str) -> Self {
        Self { example_brackets: brackets, ..self }
    }

    /// The same member, as another family presents it.
    pub const fn with_wording(self, label: &'static str, help: &'static str) -> Self {
        Self { label, help, ..self }
    }

    /// An example of how it is written, such as `Step(at: 0.5)`.
    pub fn example(&self) -> String {
        format!("{}{}", self.name, self.example_brackets)
    }

    pub fn field_names(&self) -> Vec<&'static str> {
        self.fields.iter().map(Field::name).collect()
    }

    /// Its named fields that hold a number.
    pub fn number_fields(&self) -> impl Iterator<Item = NumberField> + use<> {
        self.fields.iter().filter_map(Field::as_number)
    }

    /// Whether one becomes the other by a change of name alone.
    pub fn is_written_like(&self, other: &Self) -> bool {
        self.arguments == other.arguments && self.fields == other.fields
    }

    /// The arguments and fields of `value` whose description `wanted` accepts.
    pub fn parts_of<'v>(&self, value: &'v Value, wanted: impl Fn(&Field) -> bool) -> Vec<&'v Value> {
        let by_position = self.arguments.iter().zip(value.items());
        let by_name = self.fields.iter().filter_map(|field| Some((field, value.field(field.name())?)));
        by_position.chain(by_name).filter(|(field, _)| wanted(field)).map(|(_, part)| part).collect()
    }
}

/// A value that a member takes, by position or by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field {
    Number(NumberField),
    /// A value that may name inputs. The editor declares an input in any file that it writes the name to.
    Input(&'static str),
    /// The path of another file. It is rewritten when the text moves to another folder.
    File(&'static str),
    /// Anything else, such as a flag, a child or a list.
    Other(&'static str),
}

impl Field {
    pub fn name(&self) -> &'static str {
        match *self {
            Self::Number(number) => number.name,
            Self::Input(name) | Self::File(name) | Self::Other(name) => name,
        }
    }

    fn as_number(&self) -> Option<NumberField> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Input(_) | Self::File(_) | Self::Other(_) => None,
        }
    }
}

/// A field that holds a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NumberField {
    pub name: &'static str,
    pub help: &'static str,
    pub domain: Domain,
    pub presence: Presence,
    /// The default or, for a field without one, a typical value.
    pub initial: f32,
    /// How much the number changes for each pixel that it is dragged in the editor.
    pub drag_speed: f32,
}

/// The numbers that a field accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Any,
    /// Any number, as a place along a curve. The editor shows it in the input's own units.
    Position,
    NotNegative,
    Positive,
    /// A number from 0 to 1.
    Fraction,
    Whole,
    /// A whole number that is not negative.
    Count,
}

/// What it means to leave a field out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Required,
    /// The field then has its `initial` value.
    Defaulted,
    /// No number stands for its absence, which may mean "for ever" or "all".
    Optional,
}

/// Why a number is not in a field's domain.
pub(crate) struct OutOfDomain {
    pub message: String,
    pub help: String,
}

impl NumberField {
    /// A required field, of which `typical` is a value to start from.
    pub const fn new(name: &'static str, domain: Domain, typical: f32, help: &'static str) -> Self {
        Self { name, help, domain, presence: Presence::Required, initial: typical, drag_speed: 0.02 }
    }

    /// A field that is `default` when it is left out.
    pub const fn with_default(name: &'static str, domain: Domain, default: f32, help: &'static str) -> Self {
        Self { presence: Presence::Defaulted, ..Self::new(name, domain, default, help) }
    }

    pub const fn optional(self) -> Self {
        Self { presence: Presence::Optional, ..self }
    }

    pub const fn with_drag_speed(self, drag_speed: f32) -> Self {
        Self { drag_speed, ..self }
    }

    pub fn default(&self) -> Option<f32> {
        (self.presence == Presence::Defaulted).then_some(self.initial)
    }

    /// Checks that a finite number is in the field's domain.
    pub fn check(&self, number: f32) -> Result<f32, OutOfDomain> {
        let refuse =
            |message: &str, help: &str| Err(OutOfDomain { message: message.into(), help: help.into() });
        match self.domain {
            Domain::NotNegative | Domain::Count if number < 0.0 => {
                refuse("this cannot be negative", "use 0 or more")
            }
            Domain::Whole | Domain::Count if number.fract() != 0.0 => {
                refuse("expected a whole number", "leave out the decimals")
            }
            Domain::Positive if number <= 0.0 => {
                refuse(&format!("the {} must be above 0", self.name), &format!("try {}", self.initial))
            }
            Domain::Fraction if !(0.0..=1.0).contains(&number) => {
                refuse(&format!("the {} must be from 0 to 1", self.name), "write 30% as 0.3")
            }
            Domain::Any
            | Domain::Fraction
            | Domain::Position
            | Domain::NotNegative
            | Domain::Positive
            | Domain::Whole
            | Domain::Count => Ok(number),
        }
    }

    /// The nearest number that the field accepts.
    pub fn clamp(&self, number: f32) -> f32 {
        match self.domain {
            Domain::Any | Domain::Position => number,
            Domain::NotNegative => number.max(0.0),
            Domain::Positive => number.max(0.001),
            Domain::Fraction => number.clamp(0.0, 1.0),
            Domain::Whole => number.round(),
            Domain::Count => number.round().max(0.0),
        }
    }

    /// Reads the value that is written for this field.
    pub fn parse(&self, value: &Value) -> Result<f32, Diagnostic> {
        self.check(value.number()?).map_err(|fault| value.error(fault.message).with_help(fault.help))
    }

    /// Reads this field of a record. If it is missing or faulty, this gives the default, if any.
    pub fn read(&self, record: &Record, faults: &mut Diagnostics) -> Option<f32> {
        let written = self.find(record, faults).and_then(|value| faults.keep(self.parse(value)));
        written.or(self.default())
    }

    /// Like [`read`](Self::read), without the rounding to `f32`.
    pub fn read_seconds(&self, record: &Record, faults: &mut Diagnostics) -> Option<Duration> {
        let written = self.find(record, faults).and_then(|value| faults.keep(value.seconds()));
        written.or(self.default().map(Duration::from_secs_f32))
    }

    /// Like [`read`](Self::read), for a whole number.
    pub fn read_count(&self, record: &Record, faults: &mut Diagnostics) -> Option<usize> {
        let written = self.find(record, faults).and_then(|value| faults.keep(self.parse_count(value)));
        written.or(self.default().map(|default| default as usize))
    }

    /// Like [`parse`](Self::parse), for a whole number.
    pub fn parse_count(&self, value: &Value) -> Result<usize, Diagnostic> {
        self.parse(value)?;
        Ok(value.whole_number()? as usize)
    }

    fn find<'v>(&self, record: &Record<'v, '_>, faults: &mut Diagnostics) -> Option<&'v Value> {
        match self.presence {
            Presence::Required => record.require(self.name, faults),
            Presence::Defaulted | Presence::Optional => record.get(self.name),
        }
    }
}
