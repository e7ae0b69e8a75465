//! Which floors of a grid are joined.
//!
//! Opening one door has it worked out anew, so it goes by unbroken runs of floor and not by cells.

/// Every run of floor, row by row.
#[derive(Clone, Debug)]
pub(super) struct Regions {
    runs: Vec<Run>,
    /// Where each row's runs begin, and where the last row's end.
    rows: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    start: u16,
    end: u16,
    /// Until they are numbered: the index of an earlier run that it is joined to, or its own.
    region: u32,
}

impl Regions {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [bool]>) -> Self {
        let mut regions = Self { runs: Vec::new(), rows: vec![0] };
        let mut row_above = 0;
        for floors in rows {
            let row = regions.runs.len();
            regions.add_row(floors);
            regions.join_rows(row_above, row);
            row_above = row;
        }
        regions.number();
        regions
    }

    /// From 1; `None` for a wall. The cell is within the grid.
    pub fn at(&self, x: u16, y: usize) -> Option<u32> {
        let row = &self.runs[self.rows[y]..self.rows[y + 1]];
        row.get(row.partition_point(|run| run.end <= x)).filter(|run| run.start <= x).map(|run| run.region)
    }

    fn add_row(&mut self, floors: &[bool]) {
        let mut start = 0;
        for alike in floors.chunk_by(bool::eq) {
            let end = start + alike.len() as u16;
            if alike[0] {
                self.runs.push(Run { start, end, region: self.runs.len() as u32 });
            }
            start = end;
        }
        self.rows.push(self.runs.len());
    }

    /// Takes the first run of each of the last two rows. No diagonal joins what straight moves do not.
    fn join_rows(&mut self, mut above: usize, row: usize) {
        let mut below = row;
        while above < row && below < self.runs.len() {
            let upper = self.runs[above];
            let lower = self.runs[below];
            if upper.start < lower.end && lower.start < upper.end {
                let [one, other] = [above, below].map(|run| self.earliest_joined(run));
                self.runs[one.max(other)].region = one.min(other) as u32;
            }
            *(if upper.end < lower.end { &mut above } else { &mut below }) += 1;
        }
    }

    /// It halves the way there as it goes.
    fn earliest_joined(&mut self, mut run: usize) -> usize {
        while self.runs[run].region as usize != run {
            self.runs[run].region = self.runs[self.runs[run].region as usize].region;
            run = self.runs[run].region as usize;
        }
        run
    }

    fn number(&mut self) {
        let mut count = 0;
        for run in 0..self.runs.len() {
            let earlier = self.runs[run].region as usize;
            count += u32::from(earlier == run);
            self.runs[run].region = if earlier == run { count } else { self.runs[earlier].region };
        }
    }
}
