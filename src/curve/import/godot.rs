//! Godot 3 and 4's `Curve`, in `.tres` and `.tscn`.

use super::{ParsedCurve, join};
use crate::{
    curve::Key,
    file::{Diagnostic, Source},
};

/// A point is its position, its left and right slopes, and two modes that only Godot's editor needs.
const NUMBERS_PER_POINT: usize = 6;
const HELP: &str = "each point is `Vector2(x, y)`, two slopes and two modes; save the file again in Godot";

struct Point {
    key: Key,
    slope_in: f32,
    slope_out: f32,
}

/// The value of an attribute in a heading such as `[sub_resource type="Curve" id=5]`.
fn attribute<'a>(heading: &'a str, name: &str) -> Option<&'a str> {
    let mut words = heading.trim_end_matches(']').split_whitespace();
    let value = words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
    Some(value.trim_matches('"'))
}

/// The name for the curve that a heading starts, if it starts a sub-resource that is a curve.
fn sub_resource_name(heading: &str) -> Option<String> {
    if !heading.starts_with("[sub_resource") || attribute(heading, "type") != Some("Curve") {
        return None;
    }
    let id = attribute(heading, "id")?;
    Some(if id.starts_with("Curve") { id.to_owned() } else { format!("Curve_{id}") })
}

pub(super) fn read(file: &Source) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let mut curves = Vec::new();
    let mut is_curve_file = false;
    // The name of the curve that the current section holds, if it holds one.
    let mut section_name = None;
    let mut lines = file.text().lines().map(str::trim).zip(1..);
    while let Some((line, number)) = lines.next() {
        if line.starts_with("[gd_resource") {
            is_curve_file = attribute(line, "type") == Some("Curve");
        } else if line.starts_with("[resource") {
            section_name = is_curve_file.then(String::new);
        } else if line.starts_with('[') {
            section_name = sub_resource_name(line);
        } else if let Some((property, data)) = line.split_once('=')
            && property.trim() == "_data"
            && let Some(name) = section_name.take()
        {
            let mut data = data.to_owned();
            while !data.ends_with(']')
                && let Some((more, _)) = lines.next()
            {
                data += more;
            }
            let points = parse_points(&data).ok_or_else(|| {
                file.error_at_line(number, "this is not a whole list of a curve's points").with_help(HELP)
            })?;
            curves.push(ParsedCurve { name, line: number, keys: keys_of(points), warning: None });
        }
    }
    Ok(curves)
}

fn parse_points(data: &str) -> Option<Vec<Point>> {
    let list = data.trim().strip_prefix('[')?.strip_suffix(']')?;
    let list = list.replace("Vector2", "").replace(['(', ')'], "");
    let words = list.split(',').map(str::trim).filter(|word| !word.is_empty());
    let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;

    let (points, []) = numbers.as_chunks::<NUMBERS_PER_POINT>() else { return None };
    let points = points.iter().map(|&[x, y, slope_in, slope_out, ..]| Point {
        key: Key::new(x, y),
        slope_in,
        slope_out,
    });
    Some(points.collect())
}

fn keys_of(mut points: Vec<Point>) -> Vec<Key> {
    // Adding zero turns -0 into 0, so that keys at either keep their order.
    points.sort_by(|a, b| (a.key.x + 0.0).total_cmp(&(b.key.x + 0.0)));
    for index in 1..points.len() {
        let (before, after) = points.split_at_mut(index);
        let from = &mut before[index - 1];
        let to = &mut after[0];
        join(&mut from.key, &mut to.key, from.slope_out, to.slope_in);
    }
    points.into_iter().map(|point| point.key).collect()
}
