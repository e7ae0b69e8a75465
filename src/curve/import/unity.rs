//! Unity's `AnimationCurve`, in any asset that is saved as text.
//!
//! It goes by lines, since Unity's YAML has tags and headings that YAML parsers refuse.

use super::{Found, join};
use crate::{
    curve::{Key, MAX_KEYS, ResponseCurve, Segment, Shape},
    file::{Diagnostic, Source},
};

/// What `m_PreInfinity` and `m_PostInfinity` are when a curve holds its ends.
const CLAMP: &str = "2";
/// The largest error left by weighted handles, as a share of the curve's height.
const TOLERANCE: f32 = 4e-4;
const MAX_HALVINGS: u8 = 14;
const THIRD: f32 = 1.0 / 3.0;

/// A line of the form `name: value`.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// Of its name, past any dash.
    indent: usize,
    starts_an_item: bool,
    name: &'a str,
    value: &'a str,
}

#[derive(Clone, Copy)]
struct Frame {
    key: Key,
    /// In, and out.
    slopes: [f32; 2],
    weights: [f32; 2],
}

fn parse_line((text, number): (&str, usize)) -> Option<Line<'_>> {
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

pub(super) fn read(file: &Source) -> Result<Vec<Found>, Diagnostic> {
    let lines: Vec<Line> = file.text().lines().zip(1..).filter_map(parse_line).collect();
    let mut found = Vec::new();
    let mut position = 0;
    while let Some(&list) = lines.get(position) {
        position += 1;
        if list.name != "m_Curve"
            || !lines.get(position).is_some_and(|first| first.starts_an_item && first.indent > list.indent)
        {
            continue;
        }
        let (before, rest) = lines.split_at(position);
        let (items, after) = rest.split_at(rest.iter().take_while(|line| line.indent > list.indent).count());
        let settings =
            || after.iter().take(8).take_while(|line| line.indent == list.indent && !line.starts_an_item);
        let loops = settings()
            .any(|line| matches!(line.name, "m_PreInfinity" | "m_PostInfinity") && line.value != CLAMP);
        let name = name_of(before, &after[settings().count()..], list);
        let keys = items.chunk_by(|_, next| !next.starts_an_item);
        for axis in axes_of(items) {
            let mut frames: Vec<Frame> =
                keys.clone().map(|fields| frame(file, fields, axis)).collect::<Result<_, _>>()?;
            frames.sort_by(|a, b| a.key.by_x(&b.key));
            let name = if axis.is_empty() { name.clone() } else { format!("{name}_{axis}") };
            found.push(Found {
                name,
                line: list.number,
                keys: keys_of(&frames),
                loss: loops.then_some("loops in Unity, and will not here"),
            });
        }
        position += items.len();
    }
    Ok(found)
}

/// A preset's name, an animated property's, or else that of the field which holds it.
fn name_of(before: &[Line], after: &[Line], list: Line) -> String {
    let mut above = before.iter().rev().take(12).skip_while(|line| line.indent >= list.indent);
    let Some(holder) = above.next() else { return String::new() };
    let beside =
        || after.iter().take(8).take_while(|line| line.indent == holder.indent && !line.starts_an_item);
    let property: Vec<&str> = ["path", "attribute"]
        .iter()
        .filter_map(|name| Some(beside().find(|line| line.name == *name)?.value))
        .collect();
    let preset = above.next().filter(|line| line.name == "m_Name" && line.starts_an_item);
    match (preset, holder.name) {
        (Some(preset), _) => preset.value.to_owned(),
        _ if !property.concat().is_empty() => property.join("_"),
        (None, "curve" | "m_Curve") => String::new(),
        (None, field) => field.trim_start_matches("m_").to_owned(),
    }
}

/// Of `{x: 1, y: 2}`; a plain number has one, with no name.
fn parts_of(value: &str) -> impl Iterator<Item = (&str, &str)> {
    value.trim_matches(['{', '}']).split(',').map(|part| {
        part.split_once(':').map_or(("", part.trim()), |(axis, number)| (axis.trim(), number.trim()))
    })
}

fn axes_of<'a>(items: &[Line<'a>]) -> Vec<&'a str> {
    items
        .iter()
        .find(|line| line.name == "value")
        .map_or(vec![""], |line| parts_of(line.value).take(4).map(|(axis, _)| axis).collect())
}

fn frame(file: &Source, fields: &[Line], axis: &str) -> Result<Frame, Diagnostic> {
    let number = |name: &str, default: Option<f32>| {
        let line = fields.iter().find(|line| line.name == name);
        let written = |line: &Line| {
            parts_of(line.value).find(|(own, _)| own.is_empty() || *own == axis)?.1.parse().ok()
        };
        line.map_or(default, written).filter(|number: &f32| !number.is_nan()).ok_or_else(|| {
            file.error_at_line(
                line.unwrap_or(&fields[0]).number,
                format!("this key has no number for `{name}`"),
            )
            .with_help("save the file again in Unity")
        })
    };
    let mode = number("weightedMode", Some(0.0))? as u8;
    let weight = |name: &str, bit: u8| {
        if mode & bit == 0 {
            Ok(THIRD)
        } else {
            number(name, Some(THIRD)).map(|weight| weight.clamp(0.0, 1.0))
        }
    };
    Ok(Frame {
        key: Key::new(number("time", None)?, number("value", None)?),
        slopes: [number("inSlope", Some(0.0))?, number("outSlope", Some(0.0))?],
        weights: [weight("inWeight", 1)?, weight("outWeight", 2)?],
    })
}

fn keys_of(frames: &[Frame]) -> Vec<Key> {
    let mut keys = Vec::from_iter(frames.first().map(|frame| frame.key));
    for pair in frames.windows(2) {
        let from = pair[0];
        let mut to = pair[1];
        let slopes = [from.slopes[1], to.slopes[0]];
        let last = keys.len() - 1;
        let is_weighted = [from.weights[1], to.weights[0]].iter().any(|weight| (weight - THIRD).abs() > 1e-6);
        if slopes.iter().any(|slope| slope.abs() > 1e12) {
            keys[last].next = Segment::Step;
        } else if is_weighted
            && to.key.x > from.key.x
            && keys.len() <= MAX_KEYS
            && from.key.is_finite()
            && to.key.is_finite()
        {
            Bezier::between(from, to).add_keys([0.0, 1.0], MAX_HALVINGS, &mut keys);
            continue;
        } else {
            join(&mut keys[last], &mut to.key, slopes);
        }
        keys.push(to.key);
    }
    keys
}

/// Its four points, and the error that is allowed.
struct Bezier([[f64; 2]; 4], f32);

impl Bezier {
    fn between(from: Frame, to: Frame) -> Self {
        let handle = |key: Key, reach: f32, slope: f32| [key.x + reach, key.y + reach * slope];
        let run = to.key.x - from.key.x;
        let handles = [
            handle(from.key, run * from.weights[1], from.slopes[1]),
            handle(to.key, -run * to.weights[0], to.slopes[0]),
        ];
        let curve = Self(
            [[from.key.x, from.key.y], handles[0], handles[1], [to.key.x, to.key.y]]
                .map(|point| point.map(f64::from)),
            0.0,
        );
        let heights = (0..=16u8).map(|step| curve.at(f64::from(step) / 16.0)[1] as f32);
        let height = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        Self(curve.0, (TOLERANCE * height).max(1e-6 * from.key.y.abs()))
    }

    fn at(&self, t: f64) -> [f64; 2] {
        let shares = [(1.0 - t).powi(3), 3.0 * (1.0 - t).powi(2) * t, 3.0 * (1.0 - t) * t * t, t.powi(3)];
        [0, 1].map(|axis| self.0.iter().zip(shares).map(|(point, share)| point[axis] * share).sum())
    }

    /// Halves a stretch until one cubic follows it. The last of `keys` is its start.
    fn add_keys(&self, [from, to]: [f64; 2], halvings: u8, keys: &mut Vec<Key>) {
        let slope = |t: f64, towards: f64| {
            let [x, y] = self.at(t);
            let [next_x, next_y] = self.at(t + (towards - t) * 1e-4);
            Some(((next_y - y) / (next_x - x)) as f32).filter(|slope| slope.abs() < 1e12).unwrap_or(0.0)
        };
        let [x, y] = self.at(to);
        let last = keys.len() - 1;
        let mut start = keys[last];
        let mut end = Key::new(x as f32, y as f32);
        // Where it is upright no cubic can follow, and a short line does.
        if halvings > 0 {
            join(&mut start, &mut end, [slope(from, to), slope(to, from)]);
        }
        let cubic = ResponseCurve::new(Shape::Keys(vec![start, end]));
        let mut points = (1..16u8).map(|step| self.at(from + (to - from) * f64::from(step) / 16.0));
        if halvings == 0
            || keys.len() > MAX_KEYS
            || points.all(|[x, y]| (cubic.value_at(x as f32) - y as f32).abs() <= self.1)
        {
            keys[last] = start;
            keys.push(end);
        } else {
            [[from, from.midpoint(to)], [from.midpoint(to), to]]
                .into_iter()
                .for_each(|half| self.add_keys(half, halvings - 1, keys));
        }
    }
}
