//! A curve as a table that Unreal reads.

use super::ResponseCurve;

/// The largest error between two rows, as a fraction of the curve's height.
const TOLERANCE: f32 = 5e-4;
/// This many halvings locate a jump to within a millionth of the range.
const MAX_HALVINGS: u8 = 20;
/// A straight line is compared with the curve at the borders of this many equal parts.
const STRAIGHTNESS_PARTS: u8 = 16;

impl ResponseCurve {
    /// The curve as rows of `time,value`, with no header, which Unreal would misread as a key.
    ///
    /// Straight lines between the rows are within 0.1% of the curve's height. `low` and `high` are
    /// the times that the curve's 0 and 1 stand for.
    pub fn to_table(&self, (low, high): (f32, f32)) -> String {
        let corners = self.corners();
        let first = corners[0];
        let last = corners[corners.len() - 1];
        let (bottom, top) = self.extremes(first.next_down(), last);
        let tolerance = TOLERANCE * (top - bottom).max(1e-3 * top.abs());

        let mut xs = Vec::new();
        // If two keys share the first x, the earlier one gives the height before it.
        if self.value_at(just_before(first)) != self.value_at(first) {
            xs.push(just_before(first));
        }
        xs.push(first);
        for pair in corners.windows(2) {
            self.add_rows(pair[0], pair[1], tolerance, MAX_HALVINGS, &mut xs);
        }
        xs.into_iter().map(|x| format!("{},{}\n", low + (high - low) * x, self.value_at(x))).collect()
    }

    /// The values of x that must have a row, in order.
    fn corners(&self) -> Vec<f32> {
        let mut corners = self.shape().breakpoints();
        if self.keys().is_none() {
            corners = corners.into_iter().chain([0.0, 1.0]).map(|x| x.clamp(0.0, 1.0)).collect();
        }
        corners.sort_by(f32::total_cmp);
        corners.dedup();
        corners
    }

    /// Adds the x of each row that is needed after `from`, up to and including `to`.
    fn add_rows(&self, from: f32, to: f32, tolerance: f32, halvings: u8, xs: &mut Vec<f32>) {
        let middle = from.midpoint(to);
        if halvings == 0 || just_before(to) <= middle || self.is_straight(from, to, tolerance) {
            xs.push(to);
        } else if self.is_straight(from, just_before(to), tolerance) {
            xs.extend([just_before(to), to]);
        } else {
            self.add_rows(from, middle, tolerance, halvings - 1, xs);
            self.add_rows(middle, to, tolerance, halvings - 1, xs);
        }
    }

    fn is_straight(&self, from: f32, to: f32, tolerance: f32) -> bool {
        let first = self.value_at(from);
        let last = self.value_at(to);
        (1..STRAIGHTNESS_PARTS).all(|part| {
            let fraction = f32::from(part) / f32::from(STRAIGHTNESS_PARTS);
            let on_curve = self.value_at(from + (to - from) * fraction);
            let on_line = first + (last - first) * fraction;
            (on_curve - on_line).abs() <= tolerance
        })
    }
}

/// A slightly smaller x, for the row before a jump.
fn just_before(x: f32) -> f32 {
    x - 1e-6 * x.abs().max(1.0)
}
