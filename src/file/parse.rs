//! Parsing RON text into [`Value`]s.
//!
//! The `ron` crate gives values without their places in the text. Errors and lint need those places to quote a line, and
//! the editor needs them to change one value and keep the comments around it. So the brackets and commas are parsed
//! here, and `ron` reads the attributes, and each literal that is not plain. Tests hold the two to the same values.

mod syntax_error;
mod tokens;

use std::{collections::HashSet, mem, ops::Range, sync::Arc};

use self::{
    syntax_error::unexpected,
    tokens::{Token, TokenKind, token_from},
};
use super::{
    Diagnostic, Diagnostics, MAX_NESTING, Source,
    value::{Entry, Value, ValueKind},
};

/// The most brackets that may be open at once. A level of a brain takes up to four.
const MAX_OPEN_BRACKETS: usize = 4 * MAX_NESTING;
const NON_FINITE_NAMES: [&str; 6] = ["inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64"];

pub(super) fn parse(source: &Source) -> Result<Value, Diagnostics> {
    let text = source.text();
    // A faulty attribute is left in place, and so is reported as any other stray text is.
    let start = ron::Deserializer::from_str(text).map_or(0, |reader| text.len() - reader.remainder().len());
    let mut parser = Parser {
        source,
        next: token_from(text, start),
        last_end: start,
        open_brackets: 0,
        faults: Diagnostics::default(),
    };
    if parser.next.kind == TokenKind::End {
        return Err(source
            .error(0..0, "this file is empty")
            .with_help("a file holds one record: ( … )")
            .into());
    }
    let root = parser.value()?;
    match parser.next.kind {
        TokenKind::End if parser.faults.is_empty() => Ok(root),
        TokenKind::End => Err(parser.faults),
        TokenKind::UnclosedComment => Err(parser.unexpected("nothing more").into()),
        _ => {
            let error = source.error(parser.next.span, "there is more text after the closing bracket");
            Err(error.with_help("remove it, or remove a `)` that closes the file too early").into())
        }
    }
}

/// Stops at the first syntax error, since the later ones mostly follow from it.
struct Parser<'a> {
    source: &'a Source,
    next: Token,
    /// The byte after the last token that was taken.
    last_end: usize,
    open_brackets: usize,
    /// The errors that parsing can go on from.
    faults: Diagnostics,
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> Token {
        self.last_end = self.next.span.end;
        mem::replace(&mut self.next, token_from(self.source.text(), self.last_end))
    }

    fn text_of(&self, token: &Token) -> &'a str {
        &self.source.text()[token.span.clone()]
    }

    fn is_at(&self, symbol: char) -> bool {
        self.next.kind == TokenKind::Symbol(symbol)
    }

    fn take_if_at(&mut self, symbol: char) -> bool {
        let is_there = self.is_at(symbol);
        if is_there {
            self.take();
        }
        is_there
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        unexpected(self.source, &self.next, wanted)
    }

    /// A value that runs from the byte `start` to the last token that was taken.
    fn value_from(&self, start: usize, kind: ValueKind) -> Value {
        Value { place: self.source.place(start..self.last_end), kind }
    }

    fn value(&mut self) -> Result<Value, Diagnostic> {
        let start = self.next.span.start;
        let kind = match self.next.kind {
            TokenKind::Name => return self.named_value(),
            TokenKind::Number | TokenKind::Dots => return self.number_or_range(),
            TokenKind::Symbol('(') => self.in_parentheses(None)?,
            TokenKind::Symbol('[') => ValueKind::List(self.items(']', Self::value)?.into()),
            TokenKind::Symbol('{') => ValueKind::Map(self.entries('}', Self::map_entry)?),
            TokenKind::Text => self.text()?,
            TokenKind::OtherLiteral => self.other_literal()?,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.value_from(start, kind))
    }

    fn named_value(&mut self) -> Result<Value, Diagnostic> {
        let token = self.take();
        let written = self.text_of(&token);
        let name = Some(Arc::from(without_raw_prefix(written)));
        let kind = match written {
            _ if self.is_at('(') => self.in_parentheses(name)?,
            "true" => ValueKind::Bool(true),
            "false" => ValueKind::Bool(false),
            "None" => ValueKind::None,
            _ if NON_FINITE_NAMES.contains(&written) => ValueKind::Number(f64::NAN),
            _ => ValueKind::Tuple(name, Arc::new([])),
        };
        let value = self.value_from(token.span.start, kind);
        // `Some` is optional everywhere. It is kept only where it tells `Some(None)` from `None`.
        Ok(match value.items() {
            [inner] if written == "Some" && !inner.is_none() && inner.name() != Some("Some") => inner.clone(),
            _ => value,
        })
    }

    fn in_parentheses(&mut self, name: Option<Arc<str>>) -> Result<ValueKind, Diagnostic> {
        let text = self.source.text();
        let first = token_from(text, self.next.span.end);
        if first.kind == TokenKind::Name && token_from(text, first.span.end).kind == TokenKind::Symbol(':') {
            return Ok(ValueKind::Fields(name, self.entries(')', Self::field)?));
        }
        Ok(ValueKind::Tuple(name, self.items(')', Self::value)?.into()))
    }

    /// Reads from an opening bracket to its `closer`, with commas between the items.
    fn items<T>(
        &mut self,
        closer: char,
        item: fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let opener = self.take();
        if self.open_brackets == MAX_OPEN_BRACKETS {
            let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
            return Err(self.source.error(opener.span, message).with_help("make it flatter"));
        }
        self.open_brackets += 1;
        let mut items = Vec::new();
        while !self.take_if_at(closer) {
            items.push(item(self)?);
            if !self.take_if_at(',') && !self.is_at(closer) {
                return Err(self.unexpected(&format!("a comma or `{closer}`")));
            }
        }
        self.open_brackets -= 1;
        Ok(items)
    }

    fn entries(
        &mut self,
        closer: char,
        entry: fn(&mut Self) -> Result<Entry, Diagnostic>,
    ) -> Result<Arc<[Entry]>, Diagnostic> {
        let entries = self.items(closer, entry)?;
        let mut seen = HashSet::new();
        for entry in entries.iter().filter(|entry| !seen.insert((&entry.name, entry.other_key.is_some()))) {
            let error = entry.name_place.error(format!("{:?} is repeated", entry.name));
            self.faults.push(error.with_help("keep one of the two"));
        }
        Ok(entries.into())
    }

    fn field(&mut self) -> Result<Entry, Diagnostic> {
        if self.next.kind != TokenKind::Name {
            return Err(self.unexpected("the name of a field"));
        }
        let name = self.take();
        self.entry(without_raw_prefix(self.text_of(&name)), name.span)
    }

    fn map_entry(&mut self) -> Result<Entry, Diagnostic> {
        let key = self.value()?;
        let span = key.place.span.clone();
        if let ValueKind::Text(name) = &key.kind {
            return self.entry(name, span);
        }
        let entry = self.entry(key.place.text(), span)?;
        Ok(Entry { other_key: Some(Box::new(key)), ..entry })
    }

    /// Reads the colon and the value that follow a name.
    fn entry(&mut self, name: &str, name_span: Range<usize>) -> Result<Entry, Diagnostic> {
        if !self.take_if_at(':') {
            return Err(self.unexpected("a colon"));
        }
        let value = self.value()?;
        let span = name_span.start..self.last_end;
        Ok(Entry {
            name: name.into(),
            name_place: self.source.place(name_span),
            other_key: None,
            value,
            span,
        })
    }

    /// A range such as `1..5` is the record `(start: 1, end: 5)`, less any end that is left out.
    fn number_or_range(&mut self) -> Result<Value, Diagnostic> {
        let start = self.next.span.start;
        let mut ends = Vec::new();
        if self.next.kind == TokenKind::Number {
            let number = self.number()?;
            if self.next.kind != TokenKind::Dots {
                return Ok(number);
            }
            ends.push(end_of_range("start", number));
        }
        self.take();
        if self.next.kind == TokenKind::Number {
            ends.push(end_of_range("end", self.number()?));
        }
        Ok(self.value_from(start, ValueKind::Fields(None, ends.into())))
    }

    /// A number that is not finite is refused where it is read, so that the file's other faults are found too.
    fn number(&mut self) -> Result<Value, Diagnostic> {
        let written = self.text_of(&self.next);
        let with_ron = || number_in(ron::from_str(written).ok()?);
        let number = written.replace('_', "").parse().ok().or_else(with_ron);
        let number = number.ok_or_else(|| {
            let error = self.source.error(self.next.span.clone(), format!("{written:.40} is not a number"));
            error.with_help("write it like 0.5, with no unit")
        })?;
        let start = self.take().span.start;
        Ok(self.value_from(start, ValueKind::Number(number)))
    }

    fn text(&mut self) -> Result<ValueKind, Diagnostic> {
        let token = self.take();
        let written = self.text_of(&token);
        if written.starts_with('"') && !written.contains('\\') {
            return Ok(ValueKind::Text(written[1..written.len() - 1].into()));
        }
        let text: String = ron::from_str(written).map_err(|_| {
            let error = self.source.error(token.span, "a backslash in text starts an escape");
            error.with_help("write / in a path, or \\\\")
        })?;
        Ok(ValueKind::Text(text.into()))
    }

    fn other_literal(&mut self) -> Result<ValueKind, Diagnostic> {
        let literal = ron::from_str(self.text_of(&self.next)).map_err(|_| self.unexpected("a value"))?;
        self.take();
        Ok(number_in(literal).map_or(ValueKind::OtherLiteral, ValueKind::Number))
    }
}

fn without_raw_prefix(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

fn number_in(literal: ron::Value) -> Option<f64> {
    let ron::Value::Number(number) = literal else { return None };
    Some(number.into_f64())
}

fn end_of_range(name: &str, value: Value) -> Entry {
    let place = value.place.clone();
    Entry { name: name.into(), span: place.span.clone(), name_place: place, other_key: None, value }
}
