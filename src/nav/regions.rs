//! Which floors of a grid are joined.
//!
//! Every change to the grid has this computed again, so the union-find works on unbroken runs of floor and not on cells.

/// Every run of floor, row by row.
#[derive(Clone, Debug)]
pub(super) struct Regions {
    runs: Vec<Run>,
    /// Where each row's runs begin, and where the last row's end.
    row_starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    start: u16,
    end: u16,
    /// The region's number. While rows are being joined, it is the index of the run's parent: an earlier run, or itself.
    region: u32,
}

impl Regions {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [bool]>) -> Self {
        let mut regions = Self { runs: Vec::new(), row_starts: vec![0] };
        let mut row_above = 0;
        for floors in rows {
            let row = regions.runs.len();
            regions.add_row(floors);
            regions.join_rows(row_above, row);
            row_above = row;
        }
        regions.number_regions();
        regions
    }

    /// The region of a cell that is within the grid, counted from 1, or `None` for a wall.
    pub fn at(&self, x: u16, y: usize) -> Option<u32> {
        let row = &self.runs[self.row_starts[y]..self.row_starts[y + 1]];
        let run = row.get(row.partition_point(|run| run.end <= x))?;
        (run.start <= x).then_some(run.region)
    }

    fn add_row(&mut self, floors: &[bool]) {
        let mut start = 0;
        for stretch in floors.chunk_by(bool::eq) {
            let end = start + stretch.len() as u16;
            if stretch[0] {
                self.runs.push(Run { start, end, region: self.runs.len() as u32 });
            }
            start = end;
        }
        self.row_starts.push(self.runs.len());
    }

    /// Joins the overlapping runs of the last two rows, given the index of the first run of each.
    /// Diagonals can be ignored, since one never joins what straight moves do not.
    fn join_rows(&mut self, mut above: usize, row: usize) {
        let mut below = row;
        while above < row && below < self.runs.len() {
            let upper = self.runs[above];
            let lower = self.runs[below];
            if upper.start < lower.end && lower.start < upper.end {
                let [one, other] = [above, below].map(|run| self.find_root(run));
                self.runs[one.max(other)].region = one.min(other) as u32;
            }
            if upper.end < lower.end {
                above += 1;
            } else {
                below += 1;
            }
        }
    }

    /// The earliest run that this one is joined to. It halves the path there as it goes.
    fn find_root(&mut self, mut run: usize) -> usize {
        while self.runs[run].region as usize != run {
            self.runs[run].region = self.runs[self.runs[run].region as usize].region;
            run = self.runs[run].region as usize;
        }
        run
    }

    /// Replaces each parent with the number of its region.
    fn number_regions(&mut self) {
        let mut count = 0;
        for run in 0..self.runs.len() {
            let parent = self.runs[run].region as usize;
            if parent == run {
                count += 1;
                self.runs[run].region = count;
            } else {
                self.runs[run].region = self.runs[parent].region;
            }
        }
    }
}
