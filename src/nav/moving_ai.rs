//! The Moving AI benchmarks' `.map` format.

use super::Grid;
use crate::file::{Diagnostic, Source};

const HEADER: &str = "a grid starts with the lines `type octile`, `height N`, `width N` and `map`";

impl Grid {
    /// Reads a Moving AI `.map`. `.`, `G` and `S` are floor; `@`, `O`, `T` and `W` are wall.
    pub fn from_moving_ai(source: &Source) -> Result<Self, Diagnostic> {
        let numbered = source.text().lines().map(str::trim).zip(1..);
        let mut lines = numbered.filter(|(line, _)| !line.is_empty());
        let mut width = None;
        let mut height = None;
        let map_line = loop {
            let Some((line, number)) = lines.next() else {
                return Err(Diagnostic::error(source.path(), "this grid has no line `map`").with_help(HEADER));
            };
            let side = |text: &str| match text.parse::<u64>() {
                Ok(side) if (1..=u64::from(Self::MAX_SIDE)).contains(&side) => Ok(Some(side as usize)),
                _ => Err(source
                    .error_at_line(number, format!("a side has from 1 to {} cells", Self::MAX_SIDE))
                    .with_help("write a whole number within that limit")),
            };
            match line.to_ascii_lowercase().split_whitespace().take(3).collect::<Vec<_>>()[..] {
                ["map"] => break number,
                ["type", _] => {}
                ["width", text] => width = side(text)?,
                ["height", text] => height = side(text)?,
                _ => {
                    return Err(source
                        .error_at_line(number, "this is not a grid's header")
                        .with_help(HEADER));
                }
            }
        };
        let (Some(width), Some(height)) = (width, height) else {
            return Err(source.error_at_line(map_line, "the grid's size is missing").with_help(HEADER));
        };
        let rows: Vec<(&str, usize)> = lines.take(height + 1).collect();
        if rows.len() != height {
            let count = if rows.len() > height { "more" } else { "fewer" };
            let error = source.error_at_line(
                rows.last().map_or(map_line, |row| row.1),
                format!("the grid has {count} rows than its height, {height}"),
            );
            return Err(error.with_help("correct `height`, or the rows"));
        }
        for (row, number) in &rows {
            if let Some(odd) = row.chars().find(|cell| !".GS@OTW".contains(*cell)) {
                let error = source.error_at_line(*number, format!("unknown kind of cell {odd:?}"));
                return Err(error.with_help("write `.` for a floor and `@` for a wall"));
            } else if row.len() != width {
                let error = source.error_at_line(
                    *number,
                    format!("this row has {} cells, but the width is {width}", row.len()),
                );
                return Err(error.with_help("correct `width`, or the row"));
            }
        }
        let is_floor =
            |x: u32, y: u32| matches!(rows[y as usize].0.as_bytes()[x as usize], b'.' | b'G' | b'S');
        Ok(Self::from_fn(width as u32, height as u32, is_floor))
    }
}
