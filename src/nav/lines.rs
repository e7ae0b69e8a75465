//! A grid's rows, or its columns, as bits, so that a search can look along 64 cells at once.

/// A set bit is a floor. A line of wall and a word of wall lie on every side, so that a scan needs no other end.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    words: Vec<u64>,
    words_a_line: usize,
}

impl Lines {
    pub fn new(count: i32, length: i32) -> Self {
        let words_a_line = (length as usize).div_ceil(64) + 3;
        Self { words: vec![0; (count as usize + 2) * words_a_line], words_a_line }
    }

    /// The word and the bit.
    fn locate(&self, line: i32, along: i32) -> (usize, u32) {
        ((line + 1) as usize * self.words_a_line + (along + 64) as usize / 64, along as u32 % 64)
    }

    pub fn set(&mut self, line: i32, along: i32, is_floor: bool) {
        let (word, bit) = self.locate(line, along);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(is_floor) << bit;
    }

    /// Going from a cell by `step`, 1 or -1: the first that is a wall, or that a wall at the side has just ended at.
    /// Says too whether it is a floor.
    #[inline]
    pub fn next_stop(&self, line: i32, from: i32, step: i32) -> (i32, bool) {
        let (mut word, bit) = self.locate(line, from + step);
        let mut first = from + step - bit as i32;
        let mut ahead = if step > 0 { u64::MAX << bit } else { u64::MAX >> (63 - bit) };
        loop {
            let openings = |side: usize| {
                let behind = if step > 0 {
                    self.words[side] << 1 | self.words[side - 1] >> 63
                } else {
                    self.words[side] >> 1 | self.words[side + 1] << 63
                };
                self.words[side] & !behind
            };
            let floors = self.words[word];
            let stops =
                ahead & (!floors | openings(word - self.words_a_line) | openings(word + self.words_a_line));
            if stops != 0 {
                let bit = if step > 0 { stops.trailing_zeros() } else { stops.ilog2() };
                return (first + bit as i32, floors >> bit & 1 == 1);
            }
            word = word.wrapping_add_signed(step as isize);
            first = first + 64 * step;
            ahead = u64::MAX;
        }
    }
}
