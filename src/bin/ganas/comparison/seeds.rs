//! Sets of seeds, as `0..50` or `0..10,20..30`.

use std::{fmt, ops::Range, str::FromStr};

/// Ranges in order, which neither overlap nor are empty.
#[derive(Clone)]
pub struct Seeds(Vec<Range<u64>>);

impl Seeds {
    pub fn of_sorted(seeds: impl Iterator<Item = u64>) -> Self {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for seed in seeds {
            match ranges.last_mut().filter(|last| last.end == seed) {
                Some(last) => last.end = seed.saturating_add(1),
                None => ranges.push(seed..seed.saturating_add(1)),
            }
        }
        Self(ranges)
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + Send {
        self.0.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |text: &str| {
            let (start, end) = text.split_once("..")?;
            Some(start.trim().parse().ok()?..end.trim().parse().ok()?)
                .filter(|range: &Range<u64>| !range.is_empty())
        };
        let ranges: Vec<Range<u64>> = text
            .split(',')
            .map(range)
            .collect::<Option<_>>()
            .ok_or("write A..B with A below B, like 0..50")?;
        let is_in_order = ranges.windows(2).all(|pair| pair[0].end <= pair[1].start);
        is_in_order.then_some(Self(ranges)).ok_or("write the ranges in order, without overlaps")
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|range| format!("{range:?}")).collect::<Vec<_>>().join(","))
    }
}
