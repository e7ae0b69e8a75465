//! Curves that other tools have saved.

mod godot;
mod tables;
mod unity;

#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::{Key, ResponseCurve, Segment, Shape, shape_text};
use crate::file::{Diagnostic, Diagnostics, Source, block, short_name};

const KINDS: &str = "Ganas reads Godot's .tres and .tscn; Unity's .curves, .asset, .anim, .playable and .prefab, saved as text; \
    Unreal's .csv and .json; and a table of two columns";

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
    /// The inputs and the heights that are now 0 and 1.
    ranges: [(f32, f32); 2],
}

/// What a reader finds.
struct Found {
    /// Empty to take the file's.
    name: String,
    line: usize,
    keys: Vec<Key>,
    /// What cannot be carried over.
    loss: Option<&'static str>,
}

impl ImportedCurve {
    /// Each curve in a file, in order. Empty curves are left out, and a curve of vectors gives one for each axis.
    pub fn read_all(file: &Source) -> Result<Vec<Self>, Diagnostics> {
        let ending = file.path().rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
        let start = file.text().trim_start();
        let found = match ending.as_str() {
            _ if start.starts_with("[gd_") => godot::read(file)?,
            _ if start.starts_with("%YAML") => unity::read(file)?,
            "tres" | "tscn" => godot::read(file)?,
            "curves" | "asset" | "anim" | "playable" | "prefab" | "unity" => unity::read(file)?,
            "json" => tables::read_json(file)?,
            "csv" | "tsv" | "txt" => tables::read_csv(file)?,
            _ => {
                return Err(Diagnostic::error(
                    file.path(),
                    format!("cannot tell what kind of file {} is", file.path()),
                )
                .with_help(KINDS)
                .into());
            }
        };
        let mut curves = Vec::new();
        let mut names = HashSet::new();
        for Found { name, line, keys, loss } in found.into_iter().filter(|found| !found.keys.is_empty()) {
            let curve = ResponseCurve::from_keys(keys).map_err(|error| {
                file.error_at_line(line, error.to_string()).with_help("mend it in the tool that wrote it")
            })?;
            let name = file_safe(if name.is_empty() { short_name(file.path()) } else { &name });
            // Some disks do not tell the cases apart.
            let name = if names.contains(&name.to_lowercase()) {
                format!("{name}_{}", curves.len() + 1)
            } else {
                name
            };
            let name = std::iter::successors(Some(name), |name| Some(format!("{name}_")))
                .find(|name| names.insert(name.to_lowercase()))
                .unwrap_or_default();
            // Finding a line takes a pass over the file, so only the first few warnings get theirs.
            let place = |message: String| {
                if curves.len() < 200 {
                    file.error_at_line(line, message)
                } else {
                    Diagnostic::error(file.path(), message)
                }
            };
            let warning = loss.map(|loss| {
                place(format!("{name} {loss}")).with_help("a Ganas curve holds its end values").into_warning()
            });
            let about = format!("From {}", file.path().rsplit('/').next().unwrap_or_default());
            curves.push(Self {
                name,
                about,
                curve,
                warnings: warning.map(Diagnostics::from).unwrap_or_default(),
                ranges: [(0.0, 1.0); 2],
            });
        }
        if curves.is_empty() {
            return Err(Diagnostic::error(
                file.path(),
                format!("there is no curve with keys in {}", file.path()),
            )
            .with_help(KINDS)
            .into());
        }
        Ok(curves)
    }

    /// Different from the others of its file, and fit for a file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Exact; or, for Unity's weighted handles, within 0.1% of its height.
    pub fn curve(&self) -> &ResponseCurve {
        &self.curve
    }

    /// What could not be carried over, such as looping.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// With its keys from 0 to 1; and its heights too, unless they are within that already.
    #[must_use]
    pub fn normalized(&self) -> Self {
        let keys = self.curve.keys().unwrap_or_default();
        let first = keys[0].x;
        let last = keys[keys.len() - 1].x;
        let samples = keys.windows(2).flat_map(|pair| {
            (0..64u8).map(|step| pair[0].x + (pair[1].x - pair[0].x) * f32::from(step) / 64.0)
        });
        let heights = samples.map(|x| self.curve.value_at(x)).chain(keys.iter().map(|key| key.y));
        let (low, high) =
            heights.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), y| (low.min(y), high.max(y)));
        let across = if last > first { (first, last) } else { (first, first + first.abs().max(1.0)) };
        let up = match (low, high) {
            (-1e-4.., ..=1.0001) => (0.0, 1.0),
            _ if high > low => (low, high),
            _ => (low.min(0.0), high.max(0.0)),
        };
        let share = |value: f32, (low, high): (f32, f32)| (value - low) / (high - low);
        let slope = |slope: Option<f32>| {
            slope.map(|slope| (slope * (across.1 - across.0) / (up.1 - up.0)).clamp(-1e12, 1e12))
        };
        let scaled = |key: &Key| Key {
            x: share(key.x, across),
            y: share(key.y, up),
            slope_in: slope(key.slope_in),
            slope_out: slope(key.slope_out),
            ..*key
        };
        let about = format!("{}, for an input with `range: ({}, {})`", self.about, across.0, across.1);
        Self {
            curve: ResponseCurve::new(Shape::Keys(keys.iter().map(scaled).collect())),
            about,
            ranges: [across, up],
            ..self.clone()
        }
    }

    /// The inputs that its 0 and 1 stand for: the `range` to declare.
    pub fn input_range(&self) -> (f32, f32) {
        self.ranges[0]
    }

    /// The heights of the original that its 0 and 1 stand for.
    pub fn height_range(&self) -> (f32, f32) {
        self.ranges[1]
    }

    /// The text of a `*.curve.ron` file.
    pub fn to_ron(&self) -> String {
        block(
            "(",
            [format!("about: {:?}", self.about), format!("shape: {}", shape_text(self.curve.shape()))],
            ")\n",
        )
    }
}

fn file_safe(name: &str) -> String {
    let safe: String =
        name.chars().take(80).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    Some(safe.trim_matches('_')).filter(|safe| !safe.is_empty()).unwrap_or("curve").to_owned()
}

/// Makes the way between two keys a cubic with these slopes, or a straight line if that is what they give.
fn join(from: &mut Key, to: &mut Key, [leaving, arriving]: [f32; 2]) {
    let secant = (to.y - from.y) / (to.x - from.x);
    let is_straight = [leaving, arriving].iter().all(|slope| (slope - secant).abs() <= 1e-5 * secant.abs());
    if to.x > from.x && !is_straight {
        from.next = Segment::Cubic;
        from.slope_out = Some(leaving);
        to.slope_in = Some(arriving);
    }
}
