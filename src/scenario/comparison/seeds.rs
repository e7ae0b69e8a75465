//! Sets of seeds, as `0..50` or `0..10,20..30`.

use std::{fmt, ops::RangeInclusive, str::FromStr};

/// The ranges are in order, do not overlap and are not empty.
#[derive(Clone)]
pub(crate) struct Seeds(Vec<RangeInclusive<u64>>);

impl FromIterator<u64> for Seeds {
    /// The seeds must come in rising order.
    fn from_iter<I: IntoIterator<Item = u64>>(seeds: I) -> Self {
        let mut ranges: Vec<RangeInclusive<u64>> = Vec::new();
        for seed in seeds {
            match ranges.last_mut() {
                Some(last) if last.end().checked_add(1) == Some(seed) => *last = *last.start()..=seed,
                _ => ranges.push(seed..=seed),
            }
        }
        Self(ranges)
    }
}

impl Seeds {
    pub fn iter(&self) -> impl Iterator<Item = u64> + Send {
        self.0.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end() - range.start() + 1).sum()
    }
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ranges: Option<Vec<_>> = text.split(',').map(parse_range).collect();
        let ranges = ranges.ok_or("write A..B with A below B, like 0..50")?;
        if ranges.windows(2).any(|pair| pair[0].end() >= pair[1].start()) {
            return Err("write the ranges in order, without overlaps");
        }
        Ok(Self(ranges))
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<u64>> {
    let (start, end) = text.split_once("..")?;
    let start: u64 = start.trim().parse().ok()?;
    let end: u64 = end.trim().parse().ok()?;
    (start < end).then(|| start..=end - 1)
}

impl fmt::Display for Seeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written =
            |range: &RangeInclusive<u64>| format!("{}..{}", range.start(), u128::from(*range.end()) + 1);
        f.write_str(&self.0.iter().map(written).collect::<Vec<_>>().join(","))
    }
}
