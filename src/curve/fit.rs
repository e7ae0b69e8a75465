//! Turning a formula into a few keys.

use super::{Formula, Key, ResponseCurve, Segment, Shape};

/// The largest error left, as a share of the curve's height.
const TOLERANCE: f32 = 0.004;
const MAX_FITTED_KEYS: usize = 24;
const SAMPLES: u16 = 1000;

impl ResponseCurve {
    /// The same curve as keys. A formula is matched to within half a percent of its height, unless
    /// it turns within a thousandth of its range.
    #[must_use]
    pub fn to_keys(&self) -> Self {
        let Shape::Formula { formula, from, to } = *self.shape() else {
            return self.clone();
        };
        let on_curve = |x: f32| Key::new(x, self.value_at(x));
        Self::new(Shape::Keys(match formula {
            Formula::Linear => vec![on_curve(0.0), on_curve(1.0)],
            Formula::Step { at } => {
                let mut places = vec![0.0, at.clamp(0.0, 1.0), 1.0];
                places.dedup();
                places.into_iter().map(|x| on_curve(x).with_next(Segment::Step)).collect()
            }
            _ => self.fitted((to - from).abs()),
        }))
    }

    /// Adds a key where the fit is worst, until it is good enough.
    fn fitted(&self, height: f32) -> Vec<Key> {
        // People read and edit these numbers, so they get no more decimals than the height needs.
        let per_unit = [1e4, 1e5, 1e6].into_iter().find(|per_unit| per_unit * height >= 1e3).unwrap_or(1e7);
        let tangent_key = |x: f32| self.tangent_key(x, per_unit);
        let tolerance = (height * TOLERANCE).max(1e-6);
        let mut keys = vec![tangent_key(0.0), tangent_key(1.0)];
        while keys.len() < MAX_FITTED_KEYS {
            let fit = Self::new(Shape::Keys(keys.clone()));
            let error = |x: f32| (fit.value_at(x) - self.value_at(x)).abs();
            let free = (1..SAMPLES)
                .map(|sample| f32::from(sample) / f32::from(SAMPLES))
                .filter(|x| keys.iter().all(|key| key.x != *x));
            match free.max_by(|a, b| error(*a).total_cmp(&error(*b))) {
                Some(x) if error(x) > tolerance => {
                    keys.insert(keys.partition_point(|key| key.x < x), tangent_key(x));
                }
                _ => break,
            }
        }
        keys
    }

    fn tangent_key(&self, x: f32, per_unit: f32) -> Key {
        let left = (x - 5e-4).max(0.0);
        let right = (x + 5e-4).min(1.0);
        let slope = (self.value_at(right) - self.value_at(left)) / (right - left);
        let tidy = |number: f32| (number * per_unit).round() / per_unit;
        let slope = Some(tidy(slope));
        Key { x, y: tidy(self.value_at(x)), next: Segment::Cubic, slope_in: slope, slope_out: slope }
    }
}
