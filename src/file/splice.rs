//! Edits to a file's text that leave its comments and layout alone.

use std::ops::Range;

use super::{
    Source, Value,
    value::{Entry, ValueKind},
};

/// The shortest text that reads back as the same number.
pub(crate) fn number_text(number: f32) -> String {
    // Adding zero turns -0 into 0.
    format!("{:?}", number + 0.0)
}

/// Items on lines of their own, between brackets such as `Sum([` and `])`.
pub(crate) fn block(open: &str, items: impl IntoIterator<Item = impl AsRef<str>>, close: &str) -> String {
    let lines: String =
        items.into_iter().map(|item| format!("    {},\n", item.as_ref().replace('\n', "\n    "))).collect();
    format!("{open}\n{lines}{close}")
}

/// A file being edited. A value is addressed by the byte at which it starts, which edits inside
/// or after it do not move. Each edit gives `None` if the address or its own result is not valid.
#[derive(Debug)]
pub(crate) struct Splicer {
    root: Value,
}

impl Splicer {
    pub fn new(source: &Source) -> Option<Self> {
        Value::parse(source).ok().map(Self::on)
    }

    pub fn on(root: Value) -> Self {
        Self { root }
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

    /// Replaces a value. Comments that it has and `text` lacks move to just after its new opening bracket.
    pub fn replace(&mut self, start: usize, text: &str) -> Option<()> {
        let span = self.value(start)?.place.span.clone();
        let line_break = self.line_break(start);
        let lost = lost_comments(&self.text()[span.clone()], text);
        let mut text = text.replace('\n', &line_break);
        if !lost.is_empty() {
            insert_comments(&mut text, &lost, &line_break);
        }
        self.splice(&[(span, &text)])
    }

    /// Sets a field of a record or an entry of a map, adding it if need be.
    pub fn set(&mut self, start: usize, name: &str, text: &str) -> Option<()> {
        let parent = self.value(start)?.unwrapped().clone();
        if let Some(entry) = parent.entry(name) {
            return self.replace(entry.value.place.span.start, text);
        }
        let entry = match parent.kind {
            ValueKind::Map(_) => format!("{name:?}: {text}"),
            _ => format!("{name}: {text}"),
        };
        let end = parent.place.span.end;
        match parent.entries().last() {
            Some(last) => self.insert_after(last.span.clone(), &entry),
            None if parent.place.text().ends_with([')', '}']) => {
                self.insert_into_empty(end - 1, &entry, text.starts_with('('))
            }
            None => self.splice(&[(end..end, &format!("({})", self.indented_like(&entry, start)))]),
        }
    }

    /// Sets an entry of one of the root's maps, which is made if it is missing.
    pub fn set_entry(&mut self, map: &str, key: &str, text: &str) -> Option<()> {
        if self.root().field(map).is_none_or(Value::is_none) {
            self.set(self.root().start(), map, "{}")?;
        }
        self.set(self.root().field(map)?.start(), key, text)
    }

    /// Gives an entry of a map another name.
    pub fn rename(&mut self, map: usize, old: &str, new: &str) -> Option<()> {
        let span = self.value(map)?.entry(old)?.name_place.span.clone();
        self.splice(&[(span, &format!("{new:?}"))])
    }

    /// Changes the name before a value's brackets, and nothing else.
    pub fn rename_variant(&mut self, start: usize, name: &str) -> Option<()> {
        let old_length = self.value(start)?.name()?.len();
        self.splice(&[(start..start + old_length, name)])
    }

    /// Removes a field of a record, if it is there.
    pub fn unset(&mut self, start: usize, name: &str) -> Option<()> {
        match self.value(start)?.entry(name) {
            Some(Entry { span, .. }) => self.remove(span.clone()),
            None => Some(()),
        }
    }

    /// Adds an item to a list, so that it comes at `index`.
    pub fn insert_item(&mut self, list: usize, index: usize, text: &str) -> Option<()> {
        if let Some(empty) = self.value(list).filter(|list| list.items().is_empty()) {
            return self.insert_into_empty(empty.place.span.end - 1, text, false);
        }
        let neighbour = self.value(list)?.item(index.saturating_sub(1))?.place.span.clone();
        if index > 0 {
            return self.insert_after(neighbour, text);
        }
        let gap = if self.starts_its_line(neighbour.start) {
            self.line_break(neighbour.start)
        } else {
            " ".to_owned()
        };
        // The comments above the first item are about it, and stay with it.
        let at = self.span_with_comments(&neighbour).start;
        self.splice(&[(at..at, &format!("{},{gap}", self.indented_like(text, neighbour.start)))])
    }

    /// Removes an item with the comments inside it. Those around it stay.
    pub fn delete_item(&mut self, list: usize, index: usize) -> Option<()> {
        // A placeholder takes the place of the item first, since removing an item keeps its comments.
        let span = self.value(list)?.item(index)?.place.span.clone();
        self.splice(&[(span, "0")])?;
        self.remove_item(list, index)
    }

    /// The comments on the lines above an item and at the end of its own, as lines to put before it.
    pub fn notes_on(&self, item: &Value) -> String {
        let span = &item.place.span;
        let whole = self.span_with_comments(&item.place.span);
        let around = [whole.start..span.start, span.end..whole.end];
        around
            .into_iter()
            .flat_map(|part| comments(&self.text()[part]))
            .map(|comment| format!("{comment}\n"))
            .collect()
    }

    /// Removes an item with [the comments around it](Self::notes_on), so that it can be put elsewhere.
    pub fn cut_item(&mut self, list: usize, index: usize) -> Option<()> {
        let span = self.value(list)?.item(index)?.place.span.clone();
        let whole = self.span_with_comments(&span);
        let comma = if self.comma_after(span.end).is_some_and(|comma| comma < whole.end) { "," } else { "" };
        self.splice(&[(whole, &format!("0{comma}"))])?;
        self.remove_item(list, index)
    }

    /// An item's bytes, with the comments on the lines above it and at the end of its own line.
    fn span_with_comments(&self, item: &Range<usize>) -> Range<usize> {
        if !self.starts_its_line(item.start) {
            return item.clone();
        }
        let text = self.text();
        let mut start = item.start;
        while let Some(end) = text[..start].rfind('\n')
            && let comment = self.line_before(end).trim_start()
            && comment.starts_with("//")
            && !comment.contains("*/")
        {
            start = end - comment.len();
        }
        let rest = text[item.end..].lines().next().unwrap_or_default();
        let has_comment = rest.trim_start_matches([',', ' ', '\t']).starts_with("//");
        start..item.end + if has_comment { rest.len() } else { 0 }
    }

    /// Writes the first thing between a pair of brackets, whose closing one is at `close`.
    fn insert_into_empty(&mut self, close: usize, text: &str, on_its_own_line: bool) -> Option<()> {
        let mut text = text.to_owned();
        if on_its_own_line || text.contains('\n') {
            text = block("", [text], "");
            if self.starts_its_line(close) {
                // The block's opening line break is already in the file.
                text.remove(0);
            }
        }
        self.splice(&[(close..close, &self.indented_like(&text, close))])
    }

    /// The text with this file's line ending, and with the indent of the line that `at` is on.
    fn indented_like(&self, text: &str, at: usize) -> String {
        text.replace('\n', &self.line_break(at))
    }

    /// Removes an item from a list, and keeps the comments in it.
    pub fn remove_item(&mut self, list: usize, index: usize) -> Option<()> {
        self.remove(self.value(list)?.item(index)?.place.span.clone())
    }

    /// Inserts an item after another: on a new line if the other has a line to itself, and else on the same line.
    fn insert_after(&mut self, neighbour: Range<usize>, text: &str) -> Option<()> {
        let end = neighbour.end;
        let text = self.indented_like(text, neighbour.start);
        let comma = self.comma_after(end);
        let after = comma.map_or(end, |comma| comma + 1);
        let rest = self.text()[after..].lines().next().unwrap_or_default();
        let ends_its_line = rest.trim().is_empty() || rest.trim_start().starts_with("//");
        if !(self.starts_its_line(neighbour.start) && ends_its_line) {
            // On the neighbour's line, a comment that leads the text would become the neighbour's.
            let gap = if text.starts_with("//") { self.line_break(neighbour.start) } else { " ".into() };
            return self.splice(&[(end..end, &format!(",{gap}{text}"))]);
        }
        let line_end = after + rest.len();
        let line = format!("{}{text},", self.line_break(neighbour.start));
        let missing_comma = if comma.is_some() { "" } else { "," };
        self.splice(&[(end..end, missing_comma), (line_end..line_end, &line)])
    }

    /// Removes an item or a field with its comma, and keeps the comments in it.
    fn remove(&mut self, span: Range<usize>) -> Option<()> {
        let text = self.text();
        let comma = self.comma_after(span.end);
        let end = comma.map_or(span.end, |comma| comma + 1);
        let line_break = self.line_break(span.start);
        let kept: String =
            comments(&text[span.start..end]).map(|comment| format!("{comment}{line_break}")).collect();
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        let after = text[end..].trim_start_matches([' ', '\t']);
        let resume = text.len() - after.len();
        let removed = if !kept.is_empty() {
            span.start..resume
        } else if self.starts_its_line(span.start) && after.starts_with(['\r', '\n']) {
            // It had a line to itself, which goes too.
            before.len()..resume + after.find('\n').map_or(0, |at| at + 1)
        } else if comma.is_none() && before.ends_with(',') {
            // It was the last on its line, so the comma before it goes.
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

    /// This file's line ending, followed by the indent of the line that `at` is on.
    fn line_break(&self, at: usize) -> String {
        let newline = if self.text().contains("\r\n") { "\r\n" } else { "\n" };
        format!("{newline}{}", self.indent(at))
    }

    /// The text from the start of the line up to `at`.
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

    /// The offset of the comma that follows `at`, if only spaces and comments come between.
    fn comma_after(&self, at: usize) -> Option<usize> {
        let mut rest = self.text()[at..].trim_start();
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start();
        }
        rest.starts_with(',').then(|| self.text().len() - rest.len())
    }
}

/// The comments in `old` that `new` does not have.
fn lost_comments<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut lost: Vec<&str> = comments(old).collect();
    for kept in comments(new) {
        if let Some(index) = lost.iter().position(|comment| *comment == kept) {
            lost.remove(index);
        }
    }
    lost
}

/// Puts comments on lines of their own after a value's opening bracket, or after the value if it has none.
fn insert_comments(value: &mut String, comments: &[&str], line_break: &str) {
    let lines: String = comments.iter().map(|comment| format!("{line_break}    {comment}")).collect();
    if let Some(first_line_end) = value.find(['\r', '\n'])
        && value[..first_line_end].ends_with(['(', '[', '{'])
    {
        value.insert_str(first_line_end, &lines);
        return;
    }
    // A bracket after a quote may be inside a string.
    let bracket = value.find(['(', '"']).filter(|open| value[*open..].starts_with('('));
    let at = bracket.map_or(value.len(), |open| open + 1);
    value.insert_str(at, &format!("{lines}{line_break}"));
}

/// The comments in some RON text.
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
                // The escaped character is skipped, since it may be a quote.
                '\\' => _ = characters.next(),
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
    let mut depth = 1;
    let mut at = 0;
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => {
                depth += 1;
                at += 2;
            }
            b"*/" => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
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
    fn an_item_of_several_lines_is_indented_like_its_list() {
        for (before, index, after) in [
            ("[]", 0, "[\n    (\n        1,\n    ),\n]"),
            ("[\r\n  // two\r\n  2,\r\n]", 0, "[\r\n  (\r\n      1,\r\n  ),\r\n  // two\r\n  2,\r\n]"),
            ("[\n  2, // two\n]", 1, "[\n  2, // two\n  (\n      1,\n  ),\n]"),
        ] {
            assert_eq!(edited(before, |file| file.insert_item(0, index, &block("(", ["1"], ")"))), after);
        }
    }

    #[test]
    fn an_item_brings_its_notes_on_lines_of_their_own() {
        let after = edited("[\n  1, 3]", |file| file.insert_item(0, 1, "// two\n2"));
        assert_eq!(after, "[\n  1,\n  // two\n  2, 3]");
    }

    #[test]
    fn a_cut_item_takes_its_notes_and_leaves_those_of_others() {
        let text = "[\n  1, // one\n  // above\n  2, // two\n  3,\n]";
        let after = edited(text, |file| {
            assert_eq!(file.notes_on(file.root().item(1)?), "// above\n// two\n");
            file.cut_item(0, 1)
        });
        assert_eq!(after, "[\n  1, // one\n  3,\n]");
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
