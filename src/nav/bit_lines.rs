//! A grid's rows, or its columns, as bits, so that a search can scan 64 cells at once.

/// Lines of cells in which a set bit is a floor. They are padded with walls on every side, so that a scan always ends.
#[derive(Clone, Debug)]
pub(super) struct BitLines {
    words: Vec<u64>,
    words_per_line: usize,
}

/// Where a scan along a line ends.
pub(super) struct ScanEnd {
    pub position: i32,
    /// Whether it ends on a floor beside an opening, and not at a wall.
    pub is_jump_point: bool,
}

impl BitLines {
    pub fn new(count: i32, length: i32) -> Self {
        let words_per_line = (length as usize).div_ceil(64) + 3;
        Self { words: vec![0; (count as usize + 2) * words_per_line], words_per_line }
    }

    /// The index of the word that holds a cell, and the bit in that word.
    fn locate(&self, line: i32, along: i32) -> (usize, u32) {
        let line_start = (line + 1) as usize * self.words_per_line;
        (line_start + (along + 64) as usize / 64, along as u32 % 64)
    }

    pub fn set(&mut self, line: i32, along: i32, is_floor: bool) {
        let (word, bit) = self.locate(line, along);
        self.words[word] = (self.words[word] & !(1 << bit)) | (u64::from(is_floor) << bit);
    }

    /// Scans from a cell in the direction `step`, which is 1 or -1.
    /// It ends at the first wall, or at the first cell where a wall on either side gives way to floor.
    #[inline]
    pub fn scan(&self, line: i32, from: i32, step: i32) -> ScanEnd {
        let (mut word, bit) = self.locate(line, from + step);
        let mut word_start = from + step - bit as i32;
        let mut ahead = if step > 0 { u64::MAX << bit } else { u64::MAX >> (63 - bit) };
        loop {
            let floors = self.words[word];
            let openings = self.openings(word - self.words_per_line, step)
                | self.openings(word + self.words_per_line, step);
            let ends = ahead & (!floors | openings);
            if ends != 0 {
                let bit = if step > 0 { ends.trailing_zeros() } else { ends.ilog2() };
                return ScanEnd {
                    position: word_start + bit as i32,
                    is_jump_point: (floors >> bit) & 1 == 1,
                };
            }
            word = word.wrapping_add_signed(step as isize);
            word_start += 64 * step;
            ahead = u64::MAX;
        }
    }

    /// The floors in a word that come straight after a wall, going in the direction `step`.
    #[inline]
    fn openings(&self, word: usize, step: i32) -> u64 {
        let floors_behind = if step > 0 {
            (self.words[word] << 1) | (self.words[word - 1] >> 63)
        } else {
            (self.words[word] >> 1) | (self.words[word + 1] << 63)
        };
        self.words[word] & !floors_behind
    }
}
