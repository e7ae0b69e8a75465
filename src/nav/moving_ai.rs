//! The Moving AI benchmarks' formats: `.map` for a grid, and `.scen` for paths to find on it.

use super::{Cell, Grid};
use crate::file::{Diagnostic, Rows, Source, TableRow, same_word};

const HEADER_HELP: &str = "a grid starts with the lines `type octile`, `height N`, `width N` and `map`";
const COLUMNS_HELP: &str = "a row is: bucket, map, width, height, start x, start y, goal x, goal y, length";
const FLOORS: &str = ".GS";
const WALLS: &str = "@OTW";

/// A line of a `.map` file that is not blank.
struct Line<'a> {
    text: &'a str,
    number: usize,
}

struct Header {
    width: usize,
    height: usize,
    /// The number of the line `map`, which ends the header.
    last_line: usize,
}

impl Grid {
    /// Reads a Moving AI `.map`. `.`, `G` and `S` are floor; `@`, `O`, `T` and `W` are wall.
    pub fn from_moving_ai(source: &Source) -> Result<Self, Diagnostic> {
        let lines = source.text().lines().zip(1..).map(|(text, number)| Line { text: text.trim(), number });
        let mut lines = lines.filter(|line| !line.text.is_empty());
        let Header { width, height, last_line } = read_header(source, &mut lines)?;

        let rows: Vec<Line> = lines.take(height + 1).collect();
        if rows.len() != height {
            let count = if rows.len() > height { "more" } else { "fewer" };
            let line = rows.last().map_or(last_line, |row| row.number);
            let message = format!("the grid has {count} rows than its height, {height}");
            return Err(source.error_at_line(line, message).with_help("correct `height`, or the rows"));
        }
        for row in &rows {
            check_row(source, row, width)?;
        }

        let is_floor =
            |x: u32, y: u32| FLOORS.as_bytes().contains(&rows[y as usize].text.as_bytes()[x as usize]);
        Ok(Self::from_fn(width as u32, height as u32, is_floor))
    }

    /// Reads the start and the goal on each row of a Moving AI `.scen` file that was made for this grid.
    pub fn read_moving_ai_queries(&self, source: &Source) -> Result<Vec<[Cell; 2]>, Diagnostic> {
        let mut queries = Vec::new();
        let rows = Rows::find(source, has_two_numbers)?;
        rows.rows_above().iter().try_for_each(check_column_order)?;
        for row in rows {
            let row = row?;
            let cell = |x: &str, y: &str| Ok::<_, Diagnostic>([coordinate(&row, x)?, coordinate(&row, y)?]);
            // The columns are counted from the right, since the map's name may hold spaces.
            match words(&row).collect::<Vec<_>>()[..] {
                [word, _] if same_word(word, "version") => {}
                [_, _, .., width, height, start_x, start_y, goal_x, goal_y, _] => {
                    self.check_size(&row, cell(width, height)?)?;
                    queries.push([cell(start_x, start_y)?, cell(goal_x, goal_y)?]);
                }
                _ => {
                    return Err(row.error("this row has too few columns".to_owned()).with_help(COLUMNS_HELP));
                }
            }
        }
        Ok(queries)
    }

    fn check_size(&self, row: &TableRow, [width, height]: [i32; 2]) -> Result<(), Diagnostic> {
        if width == self.width() && height == self.height() {
            return Ok(());
        }
        let message =
            format!("this row is for a grid of {width} × {height}, not {} × {}", self.width(), self.height());
        Err(row.error(message).with_help("give the grid that the scenarios were made for"))
    }
}

fn read_header<'a>(source: &Source, lines: impl Iterator<Item = Line<'a>>) -> Result<Header, Diagnostic> {
    let mut width = None;
    let mut height = None;
    for line in lines {
        let error = |message: &str| source.error_at_line(line.number, message);
        let side = |text: &str| {
            let side = text.parse().ok().filter(|side| (1..=Grid::MAX_SIDE as usize).contains(side));
            side.ok_or_else(|| {
                error(&format!("a side has from 1 to {} cells", Grid::MAX_SIDE))
                    .with_help("write a whole number within that limit")
            })
        };
        match line.text.to_ascii_lowercase().split_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", text] => width = Some(side(text)?),
            ["height", text] => height = Some(side(text)?),
            ["map"] => {
                let Some((width, height)) = width.zip(height) else {
                    return Err(error("the grid's size is missing").with_help(HEADER_HELP));
                };
                return Ok(Header { width, height, last_line: line.number });
            }
            _ => return Err(error("this is not a grid's header").with_help(HEADER_HELP)),
        }
    }
    Err(Diagnostic::error(source.path(), "this grid has no line `map`").with_help(HEADER_HELP))
}

fn check_row(source: &Source, row: &Line, width: usize) -> Result<(), Diagnostic> {
    let is_known = |cell: char| FLOORS.contains(cell) || WALLS.contains(cell);
    if let Some(unknown) = row.text.chars().find(|cell| !is_known(*cell)) {
        let error = source.error_at_line(row.number, format!("unknown kind of cell {unknown:?}"));
        return Err(error.with_help("write `.` for a floor and `@` for a wall"));
    }
    if row.text.len() != width {
        let message = format!("this row has {} cells, but the width is {width}", row.text.len());
        return Err(source.error_at_line(row.number, message).with_help("correct `width`, or the row"));
    }
    Ok(())
}

/// The columns of a row of a `.scen` file, which the format also allows spaces to separate.
fn words<'a>(row: &'a TableRow) -> impl Iterator<Item = &'a str> {
    row.cells().flat_map(str::split_whitespace)
}

/// The format fixes the order of the columns, so a header that gives another would be misread.
fn check_column_order(header: &TableRow) -> Result<(), Diagnostic> {
    const ENDS: [&str; 4] = ["startx", "starty", "goalx", "goaly"];
    let letters_of =
        |title: &str| title.to_lowercase().replace(|character: char| !character.is_alphabetic(), "");
    let titles: Vec<String> = header.cells().take(header.filled_width()).map(letters_of).collect();
    let names_the_ends = ENDS.iter().all(|end| titles.iter().any(|title| title == end));
    let before_last = &titles[titles.len().saturating_sub(ENDS.len() + 1)..titles.len().saturating_sub(1)];
    if names_the_ends && before_last != ENDS {
        return Err(header
            .error("this header has the columns in another order".to_owned())
            .with_help(COLUMNS_HELP));
    }
    Ok(())
}

/// Tells a query, even a faulty one, from a title, a header or the line `version 1`.
fn has_two_numbers(row: &TableRow) -> bool {
    words(row).filter(|word| word.parse::<i64>().is_ok()).count() >= 2
}

/// A number that is too large for a cell is clamped, which leaves it outside every grid.
fn coordinate(row: &TableRow, text: &str) -> Result<i32, Diagnostic> {
    match text.parse::<i64>() {
        Ok(number) => Ok(number.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
        Err(_) => Err(row.error(format!("{text:?} is not a whole number")).with_help(COLUMNS_HELP)),
    }
}
