//! What to say of a token that cannot be where it is.

use super::tokens::{Token, TokenKind};
use crate::file::{Diagnostic, Source};

const GENERAL_HELP: &str = "look for a missing comma, bracket or quote here or just before";

/// `wanted` says what could have been there, such as "a value".
pub(super) fn unexpected(source: &Source, token: &Token, wanted: &str) -> Diagnostic {
    let error = |message: &str, help: &str| source.error(token.span.clone(), message).with_help(help);
    match token.kind {
        TokenKind::End => error("the file ends too soon", "close every bracket that was opened"),
        TokenKind::UnclosedComment => error("this comment never ends", "end it with */"),
        TokenKind::UnclosedText => error("this text never ends", "end it with a double quote"),
        _ => {
            let found: String = source.text()[token.span.clone()].chars().take(20).collect();
            let help = help_for_common_mistake(source.text(), token.span.start).unwrap_or(GENERAL_HELP);
            error(&format!("expected {wanted}, found `{}`", found.lines().next().unwrap_or_default()), help)
        }
    }
}

/// Help for a syntax error that would be right in another language or locale.
fn help_for_common_mistake(text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at(at);
    let follows_a_digit_and_comma =
        before.strip_suffix(',').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    Some(match after.chars().next()? {
        '0'..='9' if follows_a_digit_and_comma => "write decimals with a point: 0.6",
        '“' | '”' | '‘' | '’' | '\'' => "write text in straight \"double quotes\"",
        '\u{a0}' => "this is a no-break space; type an ordinary one",
        '#' => "a comment starts with //",
        '%' => "write 80% as 0.8",
        '=' => "a field is written `name: value`",
        _ => return None,
    })
}
