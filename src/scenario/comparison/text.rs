//! A comparison for the terminal, and the wording that the page shares with it.

use std::fmt;

use super::{Comparison, Difference, MeasureResult, experiment::DefinitionSize};

pub(super) const METHOD: &str = "Each seed is played once for each contender; those that share a run take turns at the \
    starting places. An interval is the 95% interval of one paired difference. A difference is clear only if it stands after \
    Holm's correction for all of them together. Cost is by the wall clock, and is left out of the verdict.";

const NO_VALUE: &str = "–";
/// One long name should not push every other row across the screen.
const MAX_COLUMN_WIDTH: usize = 80;

impl MeasureResult {
    /// The name with the unit, such as "deaths (a run)".
    pub fn title(&self) -> String {
        if self.unit.is_empty() { self.name.clone() } else { format!("{} ({})", self.name, self.unit) }
    }

    /// Writes a value with as many decimals as give the largest mean about three digits.
    pub fn number(&self, value: Option<f64>) -> String {
        let Some(value) = value else { return NO_VALUE.to_owned() };
        let largest_mean =
            self.means.iter().flatten().fold(0.0, |largest: f64, mean| largest.max(mean.abs()));
        let decimals = match largest_mean {
            1000.0.. => 0,
            10.0.. => 1,
            1.0.. => 2,
            _ => 3,
        };
        let text = format!("{value:.decimals$}");
        let rounds_to_zero = !text.contains(|digit: char| ('1'..='9').contains(&digit));
        if rounds_to_zero { text.replace('-', "") } else { text }
    }

    /// Writes a difference with its 95% interval, such as "0.40 [0.12, 0.68]".
    pub fn interval(&self, difference: &Difference) -> String {
        let Some(estimate) = difference.estimate else { return NO_VALUE.to_owned() };
        let [mean, low, high] =
            [estimate.mean, estimate.low, estimate.high].map(|value| self.number(Some(value)));
        format!("{mean} [{low}, {high}]")
    }
}

impl Comparison {
    /// One line on what was played, such as "stealth: 50 seeds, 100 runs of 300 s".
    pub fn heading(&self) -> String {
        let runs = self.seeds * self.experiment.contenders.len();
        format!("{}: {} seeds, {runs} runs of {} s", self.experiment.map, self.seeds, self.experiment.seconds)
    }

    /// A header, then a row for each measure and for each size of the definitions.
    pub(super) fn table_of_means(&self) -> Vec<Vec<String>> {
        let mut rows = vec![row("mean", self.contenders().map(str::to_owned))];
        for measure in &self.measures {
            rows.push(row(&measure.title(), measure.means.iter().map(|mean| measure.number(*mean))));
        }
        let size_row = |title: &str, count: fn(&DefinitionSize) -> usize| {
            row(title, self.experiment.contenders.iter().map(|contender| count(&contender.size).to_string()))
        };
        rows.push(size_row("definition (nodes)", |size| size.nodes));
        rows.push(size_row("definition (lines)", |size| size.lines));
        rows.push(size_row("definition (files)", |size| size.files));
        rows
    }

    fn table_of_differences(&self) -> Vec<Vec<String>> {
        let pairs =
            self.measures[0].differences.iter().map(|pair| format!("{} − {}  ", pair.first, pair.second));
        let mut rows = vec![row("difference; * is clear", pairs)];
        for measure in &self.measures {
            let cells = measure.differences.iter().map(|difference| {
                let mark = if difference.is_clear { '*' } else { ' ' };
                format!("{} {mark}", measure.interval(difference))
            });
            rows.push(row(&measure.title(), cells));
        }
        rows
    }
}

fn row(title: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    std::iter::once(title.to_owned()).chain(cells).collect()
}

pub(super) fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| width_of(column).min(MAX_COLUMN_WIDTH)).collect();
    for row in rows {
        let mut line = format!("{:width$}", row[0], width = widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f)
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.heading())?;
        write_table(f, &self.table_of_means())?;
        write_table(f, &self.table_of_differences())?;
        write!(f, "{}\n\n{METHOD}\n\n{}", self.verdict.join("\n\n"), self.command)
    }
}
