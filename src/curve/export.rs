//! A curve as a table that Unreal reads.

use super::ResponseCurve;

/// The largest error between two rows, as a share of the curve's height.
const TOLERANCE: f32 = 5e-4;
/// Enough halvings to pin a jump down to a millionth of the range.
const MAX_HALVINGS: u8 = 20;

impl ResponseCurve {
    /// Rows of `time,value` with no header, which Unreal would misread as a key. Straight lines between them are within 0.1% of
    /// the curve's height. `range` is the times that the curve's 0 and 1 stand for.
    pub fn to_table(&self, (low, high): (f32, f32)) -> String {
        let mut corners = self.shape().breakpoints();
        if self.keys().is_none() {
            corners = corners.into_iter().chain([0.0, 1.0]).map(|x| x.clamp(0.0, 1.0)).collect();
        }
        corners.sort_by(f32::total_cmp);
        corners.dedup();
        let (bottom, top) = self.extremes(corners[0].next_down(), corners[corners.len() - 1]);
        let tolerance = TOLERANCE * (top - bottom).max(1e-3 * top.abs());
        // Of two keys at the first x, the earlier still says what comes before.
        let before = Some(corners[0] - 1e-6 * corners[0].abs().max(1.0))
            .filter(|x| self.value_at(*x) != self.value_at(corners[0]));
        let mut xs: Vec<f32> = before.into_iter().chain([corners[0]]).collect();
        corners
            .windows(2)
            .for_each(|pair| self.add_rows([pair[0], pair[1]], tolerance, MAX_HALVINGS, &mut xs));
        xs.into_iter().map(|x| format!("{},{}\n", low + (high - low) * x, self.value_at(x))).collect()
    }

    /// Those after `from`, up to `to`.
    fn add_rows(&self, [from, to]: [f32; 2], tolerance: f32, halvings: u8, xs: &mut Vec<f32>) {
        let is_straight_to = |end: f32| {
            let [first, last] = [from, end].map(|x| self.value_at(x));
            (1..16u8).map(|step| f32::from(step) / 16.0).all(|share| {
                (self.value_at(from + (end - from) * share) - (first + (last - first) * share)).abs()
                    <= tolerance
            })
        };
        let middle = from.midpoint(to);
        let just_before = to - 1e-6 * to.abs().max(1.0);
        if halvings == 0 || just_before <= middle || is_straight_to(to) {
            xs.push(to);
        } else if is_straight_to(just_before) {
            xs.extend([just_before, to]);
        } else {
            self.add_rows([from, middle], tolerance, halvings - 1, xs);
            self.add_rows([middle, to], tolerance, halvings - 1, xs);
        }
    }
}
