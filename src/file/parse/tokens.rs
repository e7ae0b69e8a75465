//! Finding where each token of a RON text starts and ends.

use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name, which may be raw, as `r#type` is.
    Name,
    Number,
    /// Text in quotes, which may be raw.
    Text,
    /// A character, a byte or a string of bytes.
    OtherLiteral,
    /// `..` or `..=`.
    Dots,
    /// Any other character.
    Symbol(char),
    UnclosedText,
    UnclosedComment,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

/// The first token at or after a byte offset, past any spaces and comments.
pub(super) fn token_from(text: &str, offset: usize) -> Token {
    let mut rest = &text[offset..];
    loop {
        rest = rest.trim_start_matches(is_space);
        let start = text.len() - rest.len();
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|character| character != '\n');
        } else if rest.starts_with("/*") {
            let Some(length) = block_comment_length(rest) else {
                return Token { kind: TokenKind::UnclosedComment, span: start..start + 2 };
            };
            rest = &rest[length..];
        } else {
            let (kind, length) = first_token(rest);
            return Token { kind, span: start..start + length };
        }
    }
}

/// RON's whitespace is Rust's, which has the marks of writing direction and lacks the no-break space.
fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Block comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut length = 0;
    loop {
        match text.as_bytes().get(length..length + 2)? {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                length += 1;
                continue;
            }
        }
        length += 2;
        if depth == 0 {
            return Some(length);
        }
    }
}

/// The kind and the length of the token that a text starts with.
fn first_token(text: &str) -> (TokenKind, usize) {
    let Some(first) = text.chars().next() else { return (TokenKind::End, 0) };
    if let Some(literal) = quoted_literal(text) {
        return literal;
    }
    if text.starts_with("..") {
        return (TokenKind::Dots, if text.starts_with("..=") { 3 } else { 2 });
    }
    let is_raw_name_part = |character: char| is_xid_continue(character) || ".+-".contains(character);
    if let Some(name) = text.strip_prefix("r#").filter(|name| name.starts_with(is_raw_name_part)) {
        return (TokenKind::Name, 2 + length_while(name, is_raw_name_part));
    }
    if first == '_' || is_xid_start(first) {
        return (TokenKind::Name, length_while(text, is_xid_continue));
    }
    if first.is_ascii_digit() || "+-.".contains(first) {
        let length = length_while(text, |part| part.is_ascii_alphanumeric() || "_.+-".contains(part));
        return (TokenKind::Number, text[..length].find("..").unwrap_or(length));
    }
    (TokenKind::Symbol(first), first.len_utf8())
}

fn length_while(text: &str, accepts: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(accepts).len()
}

/// A literal in quotes, with any `b`, `r` and `#` around them.
fn quoted_literal(text: &str) -> Option<(TokenKind, usize)> {
    let unprefixed = text.strip_prefix('b').unwrap_or(text);
    let kind = if text.starts_with(['"', 'r']) { TokenKind::Text } else { TokenKind::OtherLiteral };
    let length = if let Some(raw) = unprefixed.strip_prefix('r') {
        let hashes = &raw[..length_while(raw, |character| character == '#')];
        let content = raw[hashes.len()..].strip_prefix('"')?;
        let closer = format!("\"{hashes}");
        content.find(&closer).map(|end| text.len() - content.len() + end + closer.len())
    } else if let Some(content) = unprefixed.strip_prefix('"') {
        length_to_quote(content, '"').map(|length| text.len() - content.len() + length)
    } else {
        let content = unprefixed.strip_prefix('\'')?;
        // A quote as a character needs no backslash.
        let length = if content.starts_with("''") { 2 } else { length_to_quote(content, '\'')? };
        Some(text.len() - content.len() + length)
    };
    Some(length.map_or((TokenKind::UnclosedText, 1), |length| (kind, length)))
}

/// The length up to and with the first `quote` that is not escaped.
fn length_to_quote(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices();
    loop {
        let (index, character) = characters.next()?;
        if character == quote {
            return Some(index + 1);
        }
        if character == '\\' {
            characters.next();
        }
    }
}
