//! Unity's `AnimationCurve`, in any asset that is saved as text.
//!
//! The text is read line by line, since Unity's YAML has tags and headings that YAML parsers refuse.

use super::{CurveWarning, ParsedCurve, join};
use crate::{
    curve::{Key, MAX_KEYS, ResponseCurve, Segment, Shape},
    file::{Diagnostic, Source},
};

/// What `m_PreInfinity` and `m_PostInfinity` are when a curve holds its ends.
const CLAMP: &str = "2";
/// The indent of an object's own fields, such as its name.
const OBJECT_INDENT: usize = 2;
/// The largest error left by weighted handles, as a share of the curve's height.
const TOLERANCE: f32 = 4e-4;
/// How often a weighted segment may be halved to follow it with cubics.
const MAX_HALVINGS: u8 = 14;
/// With handles of this weight, a segment is a plain cubic.
const DEFAULT_WEIGHT: f32 = 1.0 / 3.0;

const LOOPS: CurveWarning =
    CurveWarning { message: "loops in Unity, and will not here", help: "a Ganas curve holds its end values" };

/// A line of the form `name: value`.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// The column at which the name starts, after any dash.
    indent: usize,
    starts_an_item: bool,
    name: &'a str,
    value: &'a str,
}

#[derive(Clone, Copy)]
struct Keyframe {
    key: Key,
    slope_in: f32,
    slope_out: f32,
    weight_in: f32,
    weight_out: f32,
}

fn parse_line(text: &str, number: usize) -> Option<Line<'_>> {
    let item = text.trim_start().strip_prefix("- ");
    let rest = item.unwrap_or(text).trim_start();
    let (name, value) = rest.split_once(':')?;
    Some(Line {
        number,
        indent: text.len() - rest.len(),
        starts_an_item: item.is_some(),
        name,
        value: value.trim(),
    })
}

pub(super) fn read(file: &Source) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let numbered = file.text().lines().zip(1..);
    let lines: Vec<Line> = numbered.filter_map(|(text, number)| parse_line(text, number)).collect();
    let mut curves = Vec::new();
    let curve_count = lines.iter().filter(|line| line.name == "m_Curve").count();
    let mut asset_name = "";
    let mut position = 0;
    while let Some(&heading) = lines.get(position) {
        position += 1;
        let (before, rest) = lines.split_at(position);
        if heading.name == "m_Name" && heading.indent == OBJECT_INDENT && !heading.starts_an_item {
            asset_name = heading.value;
        }
        let has_items =
            rest.first().is_some_and(|first| first.starts_an_item && first.indent > heading.indent);
        if heading.name != "m_Curve" || !has_items {
            continue;
        }

        let item_count = rest.iter().take_while(|line| line.indent > heading.indent).count();
        let (items, after) = rest.split_at(item_count);
        let settings = sibling_fields(after, heading.indent);
        let loops = settings
            .iter()
            .any(|line| matches!(line.name, "m_PreInfinity" | "m_PostInfinity") && line.value != CLAMP);
        // Every asset of one script has the same fields, so a field's name alone would not tell them apart.
        let name_of_field = |field: &str| match asset_name {
            "" => field.to_owned(),
            _ if curve_count == 1 => asset_name.to_owned(),
            _ => format!("{asset_name}_{field}"),
        };
        let name = curve_name(before, &after[settings.len()..], heading.indent, name_of_field);

        for axis in axes_of(items) {
            curves.push(ParsedCurve {
                name: if axis.is_empty() { name.clone() } else { format!("{name}_{axis}") },
                line: heading.number,
                keys: keys_of(&read_keyframes(file, items, axis)?),
                warning: loops.then_some(LOOPS),
            });
        }
        position += items.len();
    }
    Ok(curves)
}

/// The first few lines that are further fields of the record whose fields have this indent.
fn sibling_fields<'a, 'b>(lines: &'a [Line<'b>], indent: usize) -> &'a [Line<'b>] {
    let count = lines.iter().take(8).take_while(|line| line.indent == indent && !line.starts_an_item).count();
    &lines[..count]
}

/// The name of a preset, of an animated property, or else of the field that holds the curve.
fn curve_name(
    before: &[Line],
    after: &[Line],
    indent: usize,
    name_of_field: impl Fn(&str) -> String,
) -> String {
    let mut above = before.iter().rev().take(12).skip_while(|line| line.indent >= indent);
    let Some(parent) = above.next() else { return String::new() };
    if let Some(preset) = above.next().filter(|line| line.name == "m_Name" && line.starts_an_item) {
        return preset.value.to_owned();
    }

    let siblings = sibling_fields(after, parent.indent);
    let value_of = |name: &str| Some(siblings.iter().find(|line| line.name == name)?.value);
    let property: Vec<&str> = ["path", "attribute"].into_iter().filter_map(value_of).collect();
    if property.iter().any(|part| !part.is_empty()) {
        return property.join("_");
    }
    match parent.name {
        "curve" | "m_Curve" => String::new(),
        field => name_of_field(field.trim_start_matches("m_")),
    }
}

/// Each axis and its number in `{x: 1, y: 2}`. A plain number has one axis, whose name is empty.
fn components(value: &str) -> impl Iterator<Item = (&str, &str)> {
    value.trim_matches(['{', '}']).split(',').map(|part| {
        let (axis, number) = part.split_once(':').unwrap_or(("", part));
        (axis.trim(), number.trim())
    })
}

fn axes_of<'a>(items: &[Line<'a>]) -> Vec<&'a str> {
    match items.iter().find(|line| line.name == "value") {
        Some(line) => components(line.value).take(4).map(|(axis, _)| axis).collect(),
        None => vec![""],
    }
}

/// The keyframes of one axis, in order of time.
fn read_keyframes(file: &Source, items: &[Line], axis: &str) -> Result<Vec<Keyframe>, Diagnostic> {
    let mut frames = Vec::new();
    for fields in items.chunk_by(|_, next| !next.starts_an_item) {
        frames.push(read_keyframe(file, fields, axis)?);
    }
    frames.sort_by(|a, b| a.key.cmp_by_x(&b.key));
    Ok(frames)
}

fn read_keyframe(file: &Source, fields: &[Line], axis: &str) -> Result<Keyframe, Diagnostic> {
    let number_on = |line: &Line| {
        let (_, text) = components(line.value).find(|(own, _)| own.is_empty() || *own == axis)?;
        text.parse::<f32>().ok().filter(|number| !number.is_nan())
    };
    let number = |name: &str, default: Option<f32>| {
        let line = fields.iter().find(|line| line.name == name);
        line.map_or(default, number_on).ok_or_else(|| {
            let line = line.unwrap_or(&fields[0]);
            file.error_at_line(line.number, format!("this key has no number for `{name}`"))
                .with_help("save the file again in Unity")
        })
    };

    // The mode has a bit for each handle whose weight counts.
    let mode = number("weightedMode", Some(0.0))? as u8;
    let weight = |name: &str, bit: u8| {
        if mode & bit == 0 {
            return Ok(DEFAULT_WEIGHT);
        }
        number(name, Some(DEFAULT_WEIGHT)).map(|weight| weight.clamp(0.0, 1.0))
    };
    Ok(Keyframe {
        key: Key::new(number("time", None)?, number("value", None)?),
        slope_in: number("inSlope", Some(0.0))?,
        slope_out: number("outSlope", Some(0.0))?,
        weight_in: weight("inWeight", 1)?,
        weight_out: weight("outWeight", 2)?,
    })
}

fn keys_of(frames: &[Keyframe]) -> Vec<Key> {
    let mut keys = Vec::from_iter(frames.first().map(|frame| frame.key));
    for &[from, mut to] in frames.array_windows() {
        let last = keys.len() - 1;
        let is_step = from.slope_out.abs() > 1e12 || to.slope_in.abs() > 1e12;
        let is_weighted =
            [from.weight_out, to.weight_in].iter().any(|weight| (weight - DEFAULT_WEIGHT).abs() > 1e-6);
        let can_be_split =
            to.key.x > from.key.x && keys.len() <= MAX_KEYS && from.key.is_finite() && to.key.is_finite();

        if is_step {
            keys[last].next = Segment::Step;
            keys.push(to.key);
        } else if is_weighted && can_be_split {
            Bezier::between(from, to).add_keys(0.0, 1.0, MAX_HALVINGS, &mut keys);
        } else {
            join(&mut keys[last], &mut to.key, from.slope_out, to.slope_in);
            keys.push(to.key);
        }
    }
    keys
}

/// A segment with weighted handles, which is a cubic Bézier curve in both x and y.
struct Bezier {
    control_points: [[f64; 2]; 4],
    /// How far the keys that replace it may be from it, in height.
    tolerance: f32,
}

impl Bezier {
    fn between(from: Keyframe, to: Keyframe) -> Self {
        let handle = |key: Key, length: f32, slope: f32| [key.x + length, key.y + length * slope];
        let width = to.key.x - from.key.x;
        let points = [
            [from.key.x, from.key.y],
            handle(from.key, width * from.weight_out, from.slope_out),
            handle(to.key, -width * to.weight_in, to.slope_in),
            [to.key.x, to.key.y],
        ];
        let curve = Self { control_points: points.map(|point| point.map(f64::from)), tolerance: 0.0 };

        let heights = (0..=16u8).map(|step| curve.at(f64::from(step) / 16.0)[1] as f32);
        let height = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        Self { tolerance: (TOLERANCE * height).max(1e-6 * from.key.y.abs()), ..curve }
    }

    fn at(&self, t: f64) -> [f64; 2] {
        let weights = [(1.0 - t).powi(3), 3.0 * (1.0 - t).powi(2) * t, 3.0 * (1.0 - t) * t * t, t.powi(3)];
        [0, 1].map(|axis| {
            self.control_points.iter().zip(weights).map(|(point, weight)| point[axis] * weight).sum()
        })
    }

    /// The slope at `t`, measured on the side of `towards`. It is 0 where the curve is vertical.
    fn slope(&self, t: f64, towards: f64) -> f32 {
        let [x, y] = self.at(t);
        let [next_x, next_y] = self.at(t + (towards - t) * 1e-4);
        let slope = ((next_y - y) / (next_x - x)) as f32;
        if slope.abs() < 1e12 { slope } else { 0.0 }
    }

    /// Adds keys that follow the curve from parameter `from` to `to`, halving that interval until one cubic fits it.
    /// The last of `keys` is at `from`.
    fn add_keys(&self, from: f64, to: f64, halvings_left: u8, keys: &mut Vec<Key>) {
        let [x, y] = self.at(to);
        let last = keys.len() - 1;
        let mut start = keys[last];
        let mut end = Key::new(x as f32, y as f32);
        // No cubic can follow a vertical stretch, so the smallest pieces are straight lines.
        if halvings_left > 0 {
            join(&mut start, &mut end, self.slope(from, to), self.slope(to, from));
        }

        let cubic = ResponseCurve::new(Shape::Keys(vec![start, end]));
        let mut points = (1..16u8).map(|step| self.at(from + (to - from) * f64::from(step) / 16.0));
        let fits = points.all(|[x, y]| (cubic.value_at(x as f32) - y as f32).abs() <= self.tolerance);
        if fits || halvings_left == 0 || keys.len() > MAX_KEYS {
            keys[last] = start;
            keys.push(end);
        } else {
            let middle = from.midpoint(to);
            self.add_keys(from, middle, halvings_left - 1, keys);
            self.add_keys(middle, to, halvings_left - 1, keys);
        }
    }
}
