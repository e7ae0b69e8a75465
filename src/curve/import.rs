//! Curves that other tools have saved.

mod csv_table;
mod godot;
mod unity;
mod unreal_json;

#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub(crate) use self::csv_table::TableLayout;
use super::{Key, ResponseCurve, Segment, Shape, shape_text};
use crate::file::{Diagnostic, Diagnostics, Source, block, short_name};

const FORMATS_HELP: &str = "Ganas reads Godot's .tres and .tscn; Unity's .curves, .asset, .anim, .playable and .prefab, saved as text; \
    Unreal's .csv and .json; and a table of two columns";

/// Finding a line takes a pass over the file, so only the warnings of this many curves get theirs.
const MAX_WARNINGS_WITH_LINES: usize = 200;

/// A curve from Godot, Unity, Unreal or a spreadsheet, as keys that can be edited.
///
/// ```
/// use ganas::{curve::ImportedCurve, file::Source};
///
/// let curves = ImportedCurve::read_all(&Source::new("fear.csv", "distance;fear\n0;1\n20;0,25"))?;
/// assert_eq!(curves[0].curve().value_at(10.0), 0.625);
/// # Ok::<(), ganas::file::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct ImportedCurve {
    name: String,
    about: String,
    curve: ResponseCurve,
    warnings: Diagnostics,
    input_range: Interval,
    height_range: Interval,
}

/// The values of the original curve that 0 and 1 stand for, along one axis.
#[derive(Clone, Copy, Debug)]
struct Interval {
    low: f32,
    high: f32,
}

impl Interval {
    const UNIT: Self = Self { low: 0.0, high: 1.0 };

    fn length(self) -> f32 {
        self.high - self.low
    }

    fn normalize(self, value: f32) -> f32 {
        (value - self.low) / self.length()
    }
}

/// A curve as the reader of one format finds it, before it is validated and named.
struct ParsedCurve {
    /// Empty if the curve takes the name of its file.
    name: String,
    line: usize,
    keys: Vec<Key>,
    warning: Option<CurveWarning>,
}

#[derive(Clone, Copy)]
struct CurveWarning {
    /// Words that follow the curve's name.
    message: &'static str,
    help: &'static str,
}

impl ImportedCurve {
    /// Each curve in a file, in order. Empty curves are left out, and a curve of vectors gives one for each axis.
    pub fn read_all(file: &Source) -> Result<Vec<Self>, Diagnostics> {
        Self::read_with_layout(file, None)
    }

    /// The curve of one of our own `*.curve.ron` files.
    pub(crate) fn read_own(file: &Source) -> Result<Self, Diagnostics> {
        Ok(Self {
            name: short_name(file.path()).to_owned(),
            about: String::new(),
            curve: ResponseCurve::load_with(file.path(), |_| Ok(file.text().into()))?,
            warnings: Diagnostics::default(),
            input_range: Interval::UNIT,
            height_range: Interval::UNIT,
        })
    }

    /// Like [`read_all`](Self::read_all). If the file is a table, `layout` says how to read it.
    pub(crate) fn read_with_layout(
        file: &Source,
        layout: Option<TableLayout>,
    ) -> Result<Vec<Self>, Diagnostics> {
        let path = file.path();
        let mut curves = Vec::new();
        let mut taken_names = HashSet::new();
        for parsed in parse(file, layout)?.into_iter().filter(|parsed| !parsed.keys.is_empty()) {
            let curve = ResponseCurve::from_keys(parsed.keys).map_err(|error| {
                file.error_at_line(parsed.line, error.to_string())
                    .with_help("mend it in the tool that wrote it")
            })?;
            let name = if parsed.name.is_empty() { short_name(path) } else { &parsed.name };
            let name = unique_name(safe_file_name(name), &mut taken_names);

            let mut warnings = Diagnostics::default();
            if let Some(CurveWarning { message, help }) = parsed.warning {
                let message = format!("{name} {message}");
                let warning = if curves.len() < MAX_WARNINGS_WITH_LINES {
                    file.error_at_line(parsed.line, message)
                } else {
                    Diagnostic::error(path, message)
                };
                warnings.push(warning.with_help(help).into_warning());
            }

            curves.push(Self {
                name,
                about: format!("From {}", path.rsplit('/').next().unwrap_or_default()),
                curve,
                warnings,
                input_range: Interval::UNIT,
                height_range: Interval::UNIT,
            });
        }
        if curves.is_empty() {
            let error = Diagnostic::error(path, format!("there is no curve with keys in {path}"));
            return Err(error.with_help(FORMATS_HELP).into());
        }
        Ok(curves)
    }

    /// A name that no other curve of its file has, and that is safe in a file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The curve itself. It is exact, except that Unity's weighted handles are followed within 0.1% of its height.
    pub fn curve(&self) -> &ResponseCurve {
        &self.curve
    }

    /// What could not be carried over, such as looping.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The curve rescaled so that its keys go from 0 to 1. Its heights are rescaled too, unless they are within 0..1.
    #[must_use]
    pub fn normalized(&self) -> Self {
        let keys = self.curve.keys().unwrap_or_default();
        let inputs = input_interval(keys);
        let heights = height_interval(&self.curve, keys);

        let scaled_slope = |slope: f32| (slope * inputs.length() / heights.length()).clamp(-1e12, 1e12);
        let scaled_key = |key: &Key| Key {
            x: inputs.normalize(key.x),
            y: heights.normalize(key.y),
            slope_in: key.slope_in.map(scaled_slope),
            slope_out: key.slope_out.map(scaled_slope),
            ..*key
        };
        Self {
            curve: ResponseCurve::new(Shape::Keys(keys.iter().map(scaled_key).collect())),
            about: format!("{}, for an input with `range: ({}, {})`", self.about, inputs.low, inputs.high),
            input_range: inputs,
            height_range: heights,
            ..self.clone()
        }
    }

    /// The inputs that its 0 and 1 stand for: the `range` to declare.
    pub fn input_range(&self) -> (f32, f32) {
        (self.input_range.low, self.input_range.high)
    }

    /// The heights of the original that its 0 and 1 stand for.
    pub fn height_range(&self) -> (f32, f32) {
        (self.height_range.low, self.height_range.high)
    }

    /// The text of a `*.curve.ron` file.
    pub fn to_ron(&self) -> String {
        let about = format!("about: {:?}", self.about);
        let shape = format!("shape: {}", shape_text(self.curve.shape()));
        block("(", [about, shape], ")\n")
    }
}

/// Chooses the reader by the start of the text, or else by the file's extension.
fn parse(file: &Source, layout: Option<TableLayout>) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let text = file.text().trim_start();
    if text.starts_with("[gd_") {
        return godot::read(file);
    }
    if text.starts_with("%YAML") {
        return unity::read(file);
    }
    let path = file.path();
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    match extension.to_lowercase().as_str() {
        "tres" | "tscn" => godot::read(file),
        "curves" | "asset" | "anim" | "playable" | "prefab" | "unity" => unity::read(file),
        "json" => unreal_json::read(file),
        "csv" | "tsv" | "txt" => csv_table::read(file, layout),
        _ => {
            let error = Diagnostic::error(path, format!("cannot tell what kind of file {path} is"));
            Err(error.with_help(FORMATS_HELP))
        }
    }
}

/// The interval from the first key to the last, widened if it would be empty.
fn input_interval(keys: &[Key]) -> Interval {
    let first = keys[0].x;
    let last = keys[keys.len() - 1].x;
    let high = if last > first { last } else { first + first.abs().max(1.0) };
    Interval { low: first, high }
}

/// The interval that the curve's heights cover, or 0..1 if they are within that.
fn height_interval(curve: &ResponseCurve, keys: &[Key]) -> Interval {
    // A cubic may overshoot its keys, so each segment is sampled.
    let xs = keys
        .windows(2)
        .flat_map(|pair| (0..64u8).map(|step| pair[0].x + (pair[1].x - pair[0].x) * f32::from(step) / 64.0));
    let mut low = f32::INFINITY;
    let mut high = f32::NEG_INFINITY;
    for y in xs.map(|x| curve.value_at(x)).chain(keys.iter().map(|key| key.y)) {
        low = low.min(y);
        high = high.max(y);
    }

    if low >= -1e-4 && high <= 1.0001 {
        Interval::UNIT
    } else if high > low {
        Interval { low, high }
    } else {
        Interval { low: low.min(0.0), high: high.max(0.0) }
    }
}

fn safe_file_name(name: &str) -> String {
    // An accent may be a character of its own, which is not alphanumeric.
    let is_safe = |c: char| c.is_alphanumeric() || c == '-' || unicode_ident::is_xid_continue(c);
    let safe: String = name.chars().take(80).map(|c| if is_safe(c) { c } else { '_' }).collect();
    match safe.trim_matches('_') {
        "" => "curve".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// Changes a name until it is not taken, and takes it. Names are compared in lower case, as some disks compare them.
fn unique_name(mut name: String, taken: &mut HashSet<String>) -> String {
    if taken.contains(&name.to_lowercase()) {
        name = format!("{name}_{}", taken.len() + 1);
    }
    while !taken.insert(name.to_lowercase()) {
        name.push('_');
    }
    name
}

/// Makes the segment between two keys a cubic with these slopes, unless they give a straight line.
fn join(from: &mut Key, to: &mut Key, slope_out: f32, slope_in: f32) {
    let secant = (to.y - from.y) / (to.x - from.x);
    let is_straight = [slope_out, slope_in].iter().all(|slope| (slope - secant).abs() <= 1e-5 * secant.abs());
    if to.x > from.x && !is_straight {
        from.next = Segment::Cubic;
        from.slope_out = Some(slope_out);
        to.slope_in = Some(slope_in);
    }
}
