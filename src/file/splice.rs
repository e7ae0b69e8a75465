//! Edits to a file's text that leave its comments and layout alone.

use std::ops::Range;

use super::{
    Source, Value,
    value::{Entry, Kind},
};

/// The shortest text that reads back as the same number.
pub(crate) fn number_text(number: f32) -> String {
    format!("{:?}", number + 0.0)
}

/// A file being edited. A value is addressed by the byte at which it starts, which edits inside
/// or after it do not move. Each edit gives `None` if the address or its own result is not valid.
pub(crate) struct Splicer {
    root: Value,
}

impl Splicer {
    pub fn new(source: &Source) -> Option<Self> {
        Some(Self { root: Value::parse(source).ok()? })
    }

    pub fn source(&self) -> &Source {
        &self.root.place.source
    }

    pub fn root(&self) -> &Value {
        &self.root
    }

    pub fn value(&self, start: usize) -> Option<&Value> {
        self.root.starting_at(start)
    }

    /// Replaces a value. Comments inside it move to just after its new opening bracket.
    pub fn replace(&mut self, start: usize, text: &str) -> Option<()> {
        let span = self.value(start)?.place.span.clone();
        let line_break = format!("{}{}", self.newline(), self.indent(start));
        let comments: String = comments(&self.text()[span.clone()])
            .map(|comment| format!("{line_break}    {comment}"))
            .collect();
        let mut text = text.replace('\n', &line_break);
        if !comments.is_empty() {
            let first_line = text.find(['\r', '\n']);
            let at = first_line.or(text.find('(').map(|open| open + 1)).unwrap_or(text.len());
            let resume = if first_line.is_some() { "" } else { &line_break };
            text.insert_str(at, &format!("{comments}{resume}"));
        }
        self.splice(&[(span, &text)])
    }

    /// Sets a field of a record or an entry of a map, adding it if need be.
    pub fn set(&mut self, start: usize, name: &str, text: &str) -> Option<()> {
        let holder = self.value(start)?.unwrapped().clone();
        if let Some(entry) = holder.entry(name) {
            return self.replace(entry.value.place.span.start, text);
        }
        let entry = match holder.kind {
            Kind::Map(_) => format!("{name:?}: {text}"),
            _ => format!("{name}: {text}"),
        };
        let end = holder.place.span.end;
        match holder.entries().last() {
            Some(last) => self.insert_after(last.span.clone(), &entry),
            None if holder.place.text().ends_with([')', '}']) => self.splice(&[(end - 1..end - 1, &entry)]),
            None => self.splice(&[(end..end, &format!("({entry})"))]),
        }
    }

    /// Removes a field of a record, if it is there.
    pub fn unset(&mut self, start: usize, name: &str) -> Option<()> {
        match self.value(start)?.entry(name) {
            Some(Entry { span, .. }) => self.remove(span.clone()),
            None => Some(()),
        }
    }

    /// Adds an item to a list that has some, so that it comes at `index`.
    pub fn insert_item(&mut self, list: usize, index: usize, text: &str) -> Option<()> {
        let neighbour = self.value(list)?.item(index.saturating_sub(1))?.place.span.clone();
        if index > 0 {
            return self.insert_after(neighbour, text);
        }
        let gap = match self.starts_its_line(neighbour.start) {
            true => format!("{}{}", self.newline(), self.indent(neighbour.start)),
            false => " ".to_owned(),
        };
        self.splice(&[(neighbour.start..neighbour.start, &format!("{text},{gap}"))])
    }

    pub fn remove_item(&mut self, list: usize, index: usize) -> Option<()> {
        self.remove(self.value(list)?.item(index)?.place.span.clone())
    }

    fn insert_after(&mut self, neighbour: Range<usize>, text: &str) -> Option<()> {
        let end = neighbour.end;
        let comma = self.comma_after(end);
        let after = comma.map_or(end, |comma| comma + 1);
        let rest = self.text()[after..].lines().next().unwrap_or_default();
        let ends_its_line = rest.trim().is_empty() || rest.trim_start().starts_with("//");
        if !(self.starts_its_line(neighbour.start) && ends_its_line) {
            return self.splice(&[(end..end, &format!(", {text}"))]);
        }
        let line_end = after + rest.len();
        let line = format!("{}{}{text},", self.newline(), self.indent(neighbour.start));
        let missing_comma = if comma.is_some() { "" } else { "," };
        self.splice(&[(end..end, missing_comma), (line_end..line_end, &line)])
    }

    fn remove(&mut self, span: Range<usize>) -> Option<()> {
        let text = self.text();
        let comma = self.comma_after(span.end);
        let end = comma.map_or(span.end, |comma| comma + 1);
        let line_break = format!("{}{}", self.newline(), self.indent(span.start));
        let kept: String =
            comments(&text[span.start..end]).map(|comment| format!("{comment}{line_break}")).collect();
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        let after = text[end..].trim_start_matches([' ', '\t']);
        let resume = text.len() - after.len();
        let removed = if !kept.is_empty() {
            span.start..resume
        } else if self.starts_its_line(span.start) && after.starts_with(['\r', '\n']) {
            before.len()..resume + after.find('\n').map_or(0, |at| at + 1)
        } else if comma.is_none() && before.ends_with(',') {
            before.len() - 1..end
        } else {
            span.start..resume
        };
        self.splice(&[(removed, &kept)])
    }

    /// Applies edits that are in file order.
    fn splice(&mut self, edits: &[(Range<usize>, &str)]) -> Option<()> {
        let mut text = self.text().to_owned();
        for (span, replacement) in edits.iter().rev() {
            text.replace_range(span.clone(), replacement);
        }
        *self = Self::new(&Source::new(self.source().path(), &text))?;
        Some(())
    }

    fn text(&self) -> &str {
        self.source().text()
    }

    fn newline(&self) -> &'static str {
        if self.text().contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn line_before(&self, at: usize) -> &str {
        self.text()[..at].rsplit('\n').next().unwrap_or_default()
    }

    fn starts_its_line(&self, at: usize) -> bool {
        self.line_before(at).trim().is_empty()
    }

    fn indent(&self, at: usize) -> &str {
        let line = self.line_before(at);
        &line[..line.len() - line.trim_start().len()]
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        let mut rest = self.text()[at..].trim_start();
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start();
        }
        rest.starts_with(',').then(|| self.text().len() - rest.len())
    }
}

/// The comments in a stretch of RON.
fn comments(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut in_quotes = false;
        loop {
            if let Some(length) = comment_length(text).filter(|_| !in_quotes) {
                let (comment, rest) = text.split_at(length);
                text = rest;
                return Some(comment);
            }
            let mut characters = text.chars();
            match characters.next()? {
                '"' => in_quotes = !in_quotes,
                '\\' => drop(characters.next()),
                _ => {}
            }
            text = characters.as_str();
        }
    })
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return text.lines().next().map(str::len);
    }
    let bytes = text.strip_prefix("/*")?.as_bytes();
    let (mut depth, mut at) = (1, 0);
    while depth > 0 {
        (depth, at) = match bytes.get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut Splicer) -> Option<()>) -> String {
        let mut file = Splicer::new(&Source::new("a.ron", text)).unwrap();
        edit(&mut file).unwrap();
        file.text().to_owned()
    }

    #[test]
    fn a_new_field_follows_the_layout_of_its_record() {
        for (before, after) in [
            ("(a: 1)", "(a: 1, b: 2)"),
            ("()", "(b: 2)"),
            ("Linear", "Linear(b: 2)"),
            ("(b: Some(1))", "(b: Some(2))"),
            ("{\"a\": 1}", "{\"a\": 1, \"b\": 2}"),
            ("(\n\ta: 1, // one\n)", "(\n\ta: 1, // one\n\tb: 2,\n)"),
            ("(\r\n  a: 1 // one\r\n)", "(\r\n  a: 1, // one\r\n  b: 2,\r\n)"),
        ] {
            assert_eq!(edited(before, |file| file.set(0, "b", "2")), after);
        }
    }

    #[test]
    fn removing_keeps_comments() {
        for (before, after) in [
            ("[1, 2, 3]", "[1, 3]"),
            ("[1, 2]", "[1]"),
            ("[\n  1,\n  2,\n  3,\n]", "[\n  1,\n  3,\n]"),
            ("[\n  1,\n  2, // two\n]", "[\n  1,\n  // two\n]"),
            ("[\n  1,\n  (2 /* in, /* in */ */), 3\n]", "[\n  1,\n  /* in, /* in */ */\n  3\n]"),
        ] {
            assert_eq!(edited(before, |file| file.remove_item(0, 1)), after);
        }
    }

    #[test]
    fn replacing_keeps_comments_but_not_text_that_looks_like_one() {
        let after = edited("A(\"//no\", // yes\n 1)", |file| file.replace(0, "B(x: 1)"));
        assert_eq!(after, "B(\n    // yes\nx: 1)");
    }
}
