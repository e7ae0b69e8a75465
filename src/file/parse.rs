//! Parsing RON text into [`Value`]s.
//!
//! The `ron` crate gives values without their places in the text. Errors and lint need those places to quote a line, and
//! the editor needs them to change one value and keep the comments around it. So the syntax tree comes from `ron2`,
//! which has a span for every value. A test checks that both crates read every shipped file alike.

mod brackets;

use std::{collections::HashSet, ops::Range, sync::Arc};

use ron2::{
    ast::{self, Expr, StructBody, StructField, TupleElement},
    error::{ErrorKind, Span},
};

use super::{
    Diagnostic, Diagnostics, MAX_NESTING, Source,
    value::{Entry, Value, ValueKind},
};

/// An unoptimised `ron2` takes up to 32 KB of stack for each bracket. Windows and the web give a program 1 MB.
const STACK_BYTES: usize = brackets::MAX_OPEN * (40 << 10);

pub(super) fn parse(source: &Source) -> Result<Value, Diagnostics> {
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || parse_on_this_stack(source))
}

fn parse_on_this_stack(source: &Source) -> Result<Value, Diagnostics> {
    let cut = brackets::first_fault(source.text());
    if let Some(brackets::Fault::TooDeep(span)) = cut {
        let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
        return Err(source.error(span, message).with_help("make it flatter").into());
    }
    let end = cut.map_or(source.text().len(), |fault| fault.end());
    let (document, errors) = ast::parse_document_lossy(&source.text()[..end]);
    // Only the first syntax error is reported, since the later ones mostly follow from it.
    if let Some(error) = errors.first() {
        return Err(syntax_error(source, error).into());
    }
    let Some(root) = &document.value else {
        let help = "a file holds one record: ( … )";
        return Err(source.error(0..0, "this file is empty").with_help(help).into());
    };
    let mut converter = Converter { source, faults: Diagnostics::default() };
    let root = converter.value(root);
    if converter.faults.is_empty() { Ok(root) } else { Err(converter.faults) }
}

fn syntax_error(source: &Source, error: &ron2::Error) -> Diagnostic {
    const GENERAL_HELP: &str = "look for a missing comma, bracket or quote here or just before";
    let (message, help) = match error.kind() {
        ErrorKind::Eof => ("the file ends too soon".to_owned(), "close every bracket that was opened"),
        ErrorKind::TrailingCharacters => (
            "there is more text after the closing bracket".to_owned(),
            "remove it, or remove a `)` that closes the file too early",
        ),
        ErrorKind::UnclosedBlockComment => ("this comment never ends".to_owned(), "end it with */"),
        ErrorKind::InvalidEscape(_) => {
            ("a backslash in text starts an escape".to_owned(), "write / in a path, or \\\\")
        }
        other => {
            let mut message = other.to_string();
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            (message, GENERAL_HELP)
        }
    };
    let place = source.place(range(error.span()));
    let help = help_for_common_mistake(source.text(), place.span.start).unwrap_or(help);
    place.error(message).with_help(help)
}

/// Help for a syntax error that would be right in another language or locale.
fn help_for_common_mistake(text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at(at);
    let follows_a_digit_and_comma =
        before.strip_suffix(',').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    Some(match after.chars().next()? {
        '0'..='9' if follows_a_digit_and_comma => "write decimals with a point: 0.6",
        '“' | '”' | '‘' | '’' | '\'' => "write text in straight \"double quotes\"",
        '#' => "a comment starts with //",
        '%' => "write 80% as 0.8",
        '=' => "a field is written `name: value`",
        _ => return None,
    })
}

fn range(span: &Span) -> Range<usize> {
    span.start_offset..span.end_offset
}

/// Turns `ron2`'s syntax tree into values, and collects the errors that it meets.
struct Converter<'a> {
    source: &'a Source,
    faults: Diagnostics,
}

impl Converter<'_> {
    fn value(&mut self, expr: &Expr) -> Value {
        let place = self.source.place(range(expr.span()));
        let kind = match expr {
            Expr::Unit(_) => ValueKind::Tuple(None, Arc::new([])),
            Expr::Bool(flag) => ValueKind::Bool(flag.value),
            // A bad number becomes NaN and is refused where it is read, so that the file's other faults are found too.
            Expr::Number(number) => ValueKind::Number(parse_number(&number.raw).unwrap_or(f64::NAN)),
            Expr::String(text) => ValueKind::Text(text.value.as_str().into()),
            Expr::Option(option) => match &option.value {
                Some(inner) => return self.value(&inner.expr),
                None => ValueKind::None,
            },
            Expr::Seq(list) => {
                ValueKind::List(list.items.iter().map(|item| self.value(&item.expr)).collect())
            }
            Expr::Map(map) => ValueKind::Map(self.map(map)),
            Expr::Tuple(tuple) => ValueKind::Tuple(None, self.elements(&tuple.elements)),
            Expr::AnonStruct(record) => ValueKind::Fields(None, self.fields(&record.fields)),
            Expr::Struct(named) => {
                let name = Some(Arc::from(&*named.name.name));
                match &named.body {
                    None => ValueKind::Tuple(name, Arc::new([])),
                    Some(StructBody::Tuple(body)) => ValueKind::Tuple(name, self.elements(&body.elements)),
                    Some(StructBody::Fields(body)) => ValueKind::Fields(name, self.fields(&body.fields)),
                }
            }
            Expr::Char(_) | Expr::Byte(_) | Expr::Bytes(_) | Expr::Error(_) => {
                let error = place.error("this is not a number, a text or a list");
                self.faults.push(error.with_help("write text in \"double quotes\""));
                ValueKind::None
            }
        };
        Value { place, kind }
    }

    fn elements(&mut self, elements: &[TupleElement]) -> Arc<[Value]> {
        elements.iter().map(|element| self.value(&element.expr)).collect()
    }

    fn fields(&mut self, fields: &[StructField]) -> Arc<[Entry]> {
        let entries = fields.iter().map(|field| self.entry(&field.name.name, &field.name.span, &field.value));
        let entries = entries.collect();
        self.checked_for_repeats(entries)
    }

    fn map(&mut self, map: &ast::MapExpr) -> Arc<[Entry]> {
        let mut entries = Vec::new();
        for entry in &map.entries {
            let key = self.value(&entry.key);
            if let Some(name) = self.faults.keep(key.text()) {
                entries.push(self.entry(name, entry.key.span(), &entry.value));
            }
        }
        self.checked_for_repeats(entries)
    }

    fn entry(&mut self, name: &str, name_span: &Span, value: &Expr) -> Entry {
        Entry {
            name: name.into(),
            name_place: self.source.place(range(name_span)),
            span: name_span.start_offset..value.span().end_offset,
            value: self.value(value),
        }
    }

    fn checked_for_repeats(&mut self, entries: Vec<Entry>) -> Arc<[Entry]> {
        let mut seen = HashSet::new();
        for entry in &entries {
            if seen.insert(entry.name.clone()) {
                continue;
            }
            let error = entry.name_place.error(format!("{:?} is repeated", entry.name));
            self.faults.push(error.with_help("keep one of the two"));
        }
        entries.into()
    }
}

/// Reads a number's text, which is all that the syntax tree keeps. Gives `None` unless it is finite as an `f32`.
fn parse_number(raw: &str) -> Option<f64> {
    let digits = raw.replace('_', "");
    let (sign, unsigned) = match digits.strip_prefix('-') {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, digits.trim_start_matches('+')),
    };
    let in_base = |base: u32| u64::from_str_radix(&unsigned[2..], base).ok().map(|whole| whole as f64);
    let magnitude = match unsigned.get(..2) {
        Some("0x") => in_base(16),
        Some("0o") => in_base(8),
        Some("0b") => in_base(2),
        _ => unsigned.parse().ok(),
    };
    magnitude.map(|magnitude| sign * magnitude).filter(|number| (*number as f32).is_finite())
}
