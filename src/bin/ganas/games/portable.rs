//! Chance and hashes that are the same in a browser, where a `usize` has 32 bits, as on the desktop.

use std::hash::Hasher;

use fastrand::Rng;
use siphasher::sip::SipHasher13;

/// Use these in place of `usize`, `choice` and `shuffle`, which draw differently for each size of `usize`.
pub trait PortableRng {
    /// A number from 0 up to `count`, which is left out and must not be 0.
    fn index_below(&mut self, count: usize) -> usize;

    fn pick<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        let count = Some(items.len()).filter(|count| *count > 0)?;
        items.nth(self.index_below(count))
    }

    fn permute<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.index_below(index + 1));
        }
    }
}

impl PortableRng for Rng {
    fn index_below(&mut self, count: usize) -> usize {
        self.u64(..count as u64) as usize
    }
}

/// Hashes lengths and the variants of enums as 64 bits.
#[derive(Default)]
pub struct StateHasher(SipHasher13);

impl Hasher for StateHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}
