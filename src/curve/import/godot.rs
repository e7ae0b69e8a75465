//! Godot 3 and 4's `Curve`, in `.tres` and `.tscn`.

use super::{Found, join};
use crate::{
    curve::Key,
    file::{Diagnostic, Source},
};

/// Its position, its left and right slopes, and two modes that only Godot's editor needs.
const NUMBERS_A_POINT: usize = 6;

/// Of a heading such as `[sub_resource type="Curve" id=5]`.
fn attribute<'a>(heading: &'a str, name: &str) -> Option<&'a str> {
    let value = heading
        .trim_end_matches(']')
        .split_whitespace()
        .find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
    Some(value.trim_matches('"'))
}

pub(super) fn read(file: &Source) -> Result<Vec<Found>, Diagnostic> {
    let mut found = Vec::new();
    let mut is_a_curve_file = false;
    let mut curve = None;
    let mut lines = file.text().lines().map(str::trim).zip(1..);
    while let Some((line, number)) = lines.next() {
        if line.starts_with("[gd_resource") {
            is_a_curve_file = attribute(line, "type") == Some("Curve");
        } else if line.starts_with("[resource") {
            curve = is_a_curve_file.then(String::new);
        } else if line.starts_with('[') {
            let id = attribute(line, "id")
                .filter(|_| line.starts_with("[sub_resource") && attribute(line, "type") == Some("Curve"));
            curve = id.map(|id| if id.starts_with("Curve") { id.to_owned() } else { format!("Curve_{id}") });
        } else if let Some((_, data)) = line.split_once('=').filter(|(name, _)| name.trim() == "_data")
            && let Some(name) = curve.take()
        {
            let mut data = data.to_owned();
            while !data.ends_with(']')
                && let Some((more, _)) = lines.next()
            {
                data += more;
            }
            let keys = keys_in(&data).ok_or_else(|| {
                file.error_at_line(number, "this is not a whole list of a curve's points").with_help(
                    "each point is `Vector2(x, y)`, two slopes and two modes; save the file again in Godot",
                )
            })?;
            found.push(Found { name, line: number, keys, loss: None });
        }
    }
    Ok(found)
}

fn keys_in(data: &str) -> Option<Vec<Key>> {
    let list =
        data.trim().strip_prefix('[')?.strip_suffix(']')?.replace("Vector2", "").replace(['(', ')'], "");
    let numbers =
        list.split(',').map(str::trim).filter(|number| !number.is_empty()).map(|number| number.parse().ok());
    let numbers: Vec<f32> = numbers.collect::<Option<_>>()?;
    let (points, []) = numbers.as_chunks::<NUMBERS_A_POINT>() else { return None };
    let mut points = points.to_vec();
    points.sort_by(|a, b| (a[0] + 0.0).total_cmp(&(b[0] + 0.0)));
    let mut keys: Vec<Key> = points.iter().map(|point| Key::new(point[0], point[1])).collect();
    for position in 1..keys.len() {
        let (before, after) = keys.split_at_mut(position);
        join(&mut before[position - 1], &mut after[0], [points[position - 1][3], points[position][2]]);
    }
    Some(keys)
}
