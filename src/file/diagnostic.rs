//! Errors that give the place, the cause and the cure.

use std::{error::Error, fmt, ops::Range};

use codespan_reporting::{diagnostic as report, files::SimpleFile, term};

use super::Place;

/// More faults than this are seldom read, and a hostile file could hold millions.
const MAX_DIAGNOSTICS: usize = 100;
/// A longer stretch of a file is not quoted.
const MAX_QUOTED_BYTES: usize = 300;
const MAX_LISTED_CHOICES: usize = 24;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// The file cannot be used.
    Error,
    /// The file works, but perhaps not as meant.
    Warning,
}

/// One finding about a file. `Display` quotes the line that it points at.
#[derive(Clone)]
pub struct Diagnostic(Box<Finding>);

#[derive(Clone)]
struct Finding {
    level: Level,
    file: String,
    place: Option<Place>,
    message: String,
    help: Option<String>,
    node: Option<String>,
}

impl Diagnostic {
    /// An error about a file as a whole.
    pub fn error(file: &str, message: impl Into<String>) -> Self {
        Self(Box::new(Finding {
            level: Level::Error,
            file: file.to_owned(),
            place: None,
            message: message.into(),
            help: None,
            node: None,
        }))
    }

    /// Adds help, which says how to fix the problem.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds help for a misspelt name: the words `lead`, the names that exist, and the closest of them to `wrong`.
    #[must_use]
    pub fn with_choices<'a>(self, lead: &str, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_help(choices(lead, wrong, known))
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.level = Level::Warning;
        self
    }

    /// Makes it a warning about a node.
    pub(crate) fn about_node(mut self, path: &str) -> Self {
        self.0.node = Some(path.to_owned());
        self.into_warning()
    }

    /// The path of the node that a finding of lint is about.
    pub fn node(&self) -> Option<&str> {
        self.0.node.as_deref()
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.file = place.source.path().to_owned();
        self.0.place = Some(place);
        self
    }

    /// Whether it is an error or a warning.
    pub fn level(&self) -> Level {
        self.0.level
    }

    /// The path of the file.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line, counted from 1, unless the finding is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(Place::line)
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether both say the same about the same place.
    fn repeats(&self, other: &Self) -> bool {
        let start = |finding: &Self| finding.0.place.as_ref().map(|place| place.span.start);
        start(self) == start(other) && self.file() == other.file() && self.message() == other.message()
    }

    /// The part of the place that is on its first line, if that line is short enough to quote.
    fn quoted_span(&self) -> Option<Range<usize>> {
        let place = self.0.place.as_ref()?;
        let text = place.source.text();
        let start = place.span.start;
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        (line_end - line_start <= MAX_QUOTED_BYTES).then(|| start..place.span.end.min(line_end))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut report = match self.level() {
            Level::Error => report::Diagnostic::error(),
            Level::Warning => report::Diagnostic::warning(),
        }
        .with_message(self.message());
        if let Some(span) = self.quoted_span() {
            report = report.with_label(report::Label::primary((), span));
        } else if let Some(place) = &self.0.place {
            report = report.with_note(format!("in {}:{}:{}", self.file(), place.line(), place.column()));
        } else if !self.message().contains(self.file()) {
            report = report.with_note(format!("in {}", self.file()));
        }
        report = report.with_notes_iter(self.0.help.clone());

        let text = self.0.place.as_ref().map_or("", |place| place.source.text());
        let file = SimpleFile::new(self.file(), text);
        let rendered = term::emit_into_string(&term::Config::default(), &file, &report);
        f.write_str(rendered.as_deref().unwrap_or(self.message()).trim_end())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Diagnostic {}

/// Everything that was found in one reading of a file and of those that it names.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Adds a finding, unless it is already there or there are a hundred.
    pub fn push(&mut self, finding: Diagnostic) {
        // Warnings must not crowd out the error that makes a file unusable.
        if self.is_full() && finding.level() == Level::Error && !self.has_errors() {
            self.0.pop();
        }
        if !self.is_full() && !self.0.iter().any(|known| known.repeats(&finding)) {
            self.0.push(finding);
        }
    }

    /// The findings, in the order in which they were made.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|finding| finding.level() == Level::Error)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= MAX_DIAGNOSTICS
    }

    /// Keeps the error, if any, so that reading can go on to the next fault.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|finding| self.push(finding)).ok()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(finding: Diagnostic) -> Self {
        Self(vec![finding])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, findings: I) {
        for finding in findings {
            self.push(finding);
        }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Diagnostics {}

/// Help for a misspelt name, such as `this brain declares "health", "ammo"; did you mean "health"?`
pub(crate) fn choices<'a>(lead: &str, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let mut listed: Vec<String> =
        known.iter().take(MAX_LISTED_CHOICES).map(|name| format!("{name:?}")).collect();
    if known.is_empty() {
        listed.push("none".to_owned());
    } else if known.len() > MAX_LISTED_CHOICES {
        listed.push(format!("and {} more", known.len() - MAX_LISTED_CHOICES));
    }
    let list = format!("{lead} {}", listed.join(", "));
    match closest_name(wrong, &known) {
        Some(name) => format!("{list}; did you mean {name:?}?"),
        None => list,
    }
}

pub(crate) fn closest_name<'a>(wrong: &str, known: &[&'a str]) -> Option<&'a str> {
    // Names are cut short, since they come from files and the edit distance takes quadratic time.
    let short = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wrong = short(wrong);
    known
        .iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &short(name)), *name))
        .filter(|(similarity, _)| *similarity >= 0.5)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, name)| name)
}
