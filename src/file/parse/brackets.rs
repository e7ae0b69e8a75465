//! Checking how deep a text nests, before `ron2` gets it.
//!
//! `ron2` does not count `Not(Not(…))` toward its own limit, and on reaching that limit it can loop for ever.

use std::ops::Range;

use ron2::__internal::Lexer;

/// The most brackets that may be open at once. With a value inside them, that is `ron2`'s limit of 128 levels.
pub(super) const MAX_OPEN: usize = 127;

pub(super) enum Fault {
    TooDeep(Range<usize>),
    /// A closing bracket that cannot be there. `ron2` would read past it without closing anything, so the
    /// brackets after it cannot be counted.
    Misplaced(Range<usize>),
}

impl Fault {
    pub fn end(&self) -> usize {
        match self {
            Self::TooDeep(span) | Self::Misplaced(span) => span.end,
        }
    }
}

struct OpenBracket {
    closer: &'static str,
    /// Which part of a map's entry the latest token directly inside it was.
    part: EntryPart,
}

#[derive(Clone, Copy, PartialEq)]
enum EntryPart {
    Separator,
    Key,
    Colon,
    Value,
}

impl OpenBracket {
    fn note(&mut self, token: &str) {
        self.part = match (token, self.part) {
            (",", _) => EntryPart::Separator,
            (":", _) => EntryPart::Colon,
            (_, EntryPart::Separator | EntryPart::Key) => EntryPart::Key,
            (_, EntryPart::Colon | EntryPart::Value) => EntryPart::Value,
        };
    }

    fn is_closed_by(&self, token: &str) -> bool {
        let is_inside_entry = self.closer == "}" && matches!(self.part, EntryPart::Key | EntryPart::Colon);
        token == self.closer && !is_inside_entry
    }
}

pub(super) fn first_fault(text: &str) -> Option<Fault> {
    let mut open: Vec<OpenBracket> = Vec::new();
    for token in Lexer::new(text) {
        let span = token.span.start_offset..token.span.end_offset;
        if matches!(token.text, ")" | "]" | "}") {
            if !open.pop().is_some_and(|bracket| bracket.is_closed_by(token.text)) {
                return Some(Fault::Misplaced(span));
            }
            continue;
        }
        if let Some(bracket) = open.last_mut() {
            bracket.note(token.text);
        }
        let closer = match token.text {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => continue,
        };
        if open.len() == MAX_OPEN {
            return Some(Fault::TooDeep(span));
        }
        open.push(OpenBracket { closer, part: EntryPart::Separator });
    }
    None
}
