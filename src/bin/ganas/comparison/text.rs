//! A conclusion for the terminal, and the wording that the page shares with it.

use std::fmt;

use super::{
    Conclusion,
    conclusion::{Difference, Measure},
};

pub const METHOD: &str = "Each seed is played once for each contender, with the starting places rotated. An interval is the \
    95% interval of one paired difference. A difference is clear only if it stands after Holm's correction for all of them \
    together. Cost is by the wall clock, and is left out of the verdict.";

impl Measure {
    pub fn title(&self) -> String {
        format!("{} ({})", self.name, self.unit)
    }

    /// With about three digits for the measure's largest mean.
    pub fn number(&self, value: Option<f64>) -> String {
        let decimals =
            match self.means.iter().flatten().fold(0.0, |largest: f64, mean| largest.max(mean.abs())) {
                1000.0.. => 0,
                10.0.. => 1,
                1.0.. => 2,
                _ => 3,
            };
        let Some(text) = value.map(|value| format!("{value:.decimals$}")) else { return "–".to_owned() };
        // What rounds to nothing has no sign.
        if text.contains(|c: char| "123456789".contains(c)) { text } else { text.replace('-', "") }
    }

    pub fn interval(&self, difference: &Difference) -> String {
        difference.estimate.map_or("–".to_owned(), |estimate| {
            let [mean, low, high] =
                [estimate.mean, estimate.low, estimate.high].map(|value| self.number(Some(value)));
            format!("{mean} [{low}, {high}]")
        })
    }
}

impl Conclusion {
    pub fn heading(&self) -> String {
        let runs = self.seeds * self.experiment.contenders.len();
        format!("{}: {} seeds, {runs} runs of {} s", self.experiment.map, self.seeds, self.experiment.seconds)
    }

    /// A header, then a row for each measure and for each size of the definitions.
    pub fn means(&self) -> Vec<Vec<String>> {
        let contenders = &self.experiment.contenders;
        let row = |title: &str, cells: &mut dyn Iterator<Item = String>| {
            [title.to_owned()].into_iter().chain(cells).collect()
        };
        let mut rows = vec![row("mean", &mut contenders.iter().map(|contender| contender.name.clone()))];
        rows.extend(self.measures.iter().map(|measure| {
            row(&measure.title(), &mut measure.means.iter().map(|mean| measure.number(*mean)))
        }));
        for (position, title) in
            ["definition (nodes)", "definition (lines)", "definition (files)"].into_iter().enumerate()
        {
            let sizes = contenders.iter().map(|contender| contender.size);
            rows.push(row(
                title,
                &mut sizes.map(|size| [size.nodes, size.lines, size.files][position].to_string()),
            ));
        }
        rows
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80);
    for row in rows {
        let cells: String = row
            .iter()
            .enumerate()
            .skip(1)
            .map(|(column, cell)| format!("  {cell:>0$}", width(column)))
            .collect();
        writeln!(f, "{:1$}{2}", row[0], width(0), cells.trim_end())?;
    }
    writeln!(f)
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.heading())?;
        write_table(f, &self.means())?;
        let pairs =
            self.measures[0].differences.iter().map(|pair| format!("{} − {}  ", pair.first, pair.second));
        let mut rows: Vec<Vec<String>> =
            vec![["difference; * is clear".to_owned()].into_iter().chain(pairs).collect()];
        for measure in &self.measures {
            let cell = |difference: &Difference| {
                format!("{} {}", measure.interval(difference), if difference.is_clear { '*' } else { ' ' })
            };
            rows.push([measure.title()].into_iter().chain(measure.differences.iter().map(cell)).collect());
        }
        write_table(f, &rows)?;
        write!(f, "{}\n\n{METHOD}\n\n{}", self.verdict.join("\n\n"), self.command)
    }
}
