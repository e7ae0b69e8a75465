//! Turning a formula into a few keys.

use super::{Formula, Key, ResponseCurve, Segment, Shape};

/// The largest error left, as a fraction of the curve's height.
const TOLERANCE: f32 = 0.004;
const MAX_FITTED_KEYS: usize = 24;
const KEYS_PER_WAVE: usize = 10;
const MAX_FITTED_WAVES: f32 = 20.0;
const SAMPLES: u16 = 1000;

fn samples() -> impl Iterator<Item = f32> {
    (1..SAMPLES).map(|sample| f32::from(sample) / f32::from(SAMPLES))
}

impl ResponseCurve {
    /// The same curve as keys. A formula is matched to within half a percent of its height, unless
    /// it turns within a thousandth of its range, or has more than 20 waves.
    #[must_use]
    pub fn to_keys(&self) -> Self {
        let Shape::Formula { formula, from, to } = *self.shape() else {
            return self.clone();
        };
        let on_curve = |x: f32| Key::new(x, self.value_at(x));
        let keys = match formula {
            Formula::Linear => vec![on_curve(0.0), on_curve(1.0)],
            Formula::Step { at } => {
                let mut xs = vec![0.0, at.clamp(0.0, 1.0), 1.0];
                xs.dedup();
                xs.into_iter().map(|x| on_curve(x).with_next(Segment::Step)).collect()
            }
            Formula::Power { .. } | Formula::Logistic { .. } | Formula::Bell { .. } => {
                self.fitted_keys((to - from).abs(), MAX_FITTED_KEYS)
            }
            // A logit has a corner near each end, where it is clamped.
            Formula::Logit { .. } => self.fitted_keys((to - from).abs(), 2 * MAX_FITTED_KEYS),
            Formula::Sine { cycles, .. } => {
                let waves = cycles.abs().min(MAX_FITTED_WAVES).ceil() as usize;
                self.fitted_keys((to - from).abs(), MAX_FITTED_KEYS + KEYS_PER_WAVE * waves)
            }
        };
        Self::new(Shape::Keys(keys))
    }

    /// Adds a key where the fit is worst, until it is good enough. Keys that later ones made needless then go.
    fn fitted_keys(&self, height: f32, max_keys: usize) -> Vec<Key> {
        // People read and edit these numbers, so they get no more decimals than the height needs.
        let precision =
            [1e4, 1e5, 1e6].into_iter().find(|precision| precision * height >= 1e3).unwrap_or(1e7);
        let tolerance = (height * TOLERANCE).max(1e-6);

        let mut keys = vec![self.tangent_key(0.0, precision), self.tangent_key(1.0, precision)];
        while keys.len() < max_keys {
            let fit = Self::new(Shape::Keys(keys.clone()));
            let error = |x: f32| (fit.value_at(x) - self.value_at(x)).abs();
            let without_key = samples().filter(|x| keys.iter().all(|key| key.x != *x));
            let worst = without_key.max_by(|a, b| error(*a).total_cmp(&error(*b)));
            let Some(x) = worst.filter(|x| error(*x) > tolerance) else { break };
            let index = keys.partition_point(|key| key.x < x);
            keys.insert(index, self.tangent_key(x, precision));
        }
        for index in (1..keys.len() - 1).rev() {
            if self.is_spanned_by([keys[index - 1], keys[index + 1]], tolerance) {
                keys.remove(index);
            }
        }
        keys
    }

    /// Whether the one segment between two keys is close enough to the curve.
    fn is_spanned_by(&self, [first, last]: [Key; 2], tolerance: f32) -> bool {
        let segment = Self::new(Shape::Keys(vec![first, last]));
        let mut between = samples().filter(|x| (first.x..last.x).contains(x));
        between.all(|x| (segment.value_at(x) - self.value_at(x)).abs() <= tolerance)
    }

    /// A key with the curve's height and slope at `x`, each rounded to a multiple of 1 / `precision`.
    fn tangent_key(&self, x: f32, precision: f32) -> Key {
        let round = |number: f32| (number * precision).round() / precision;
        let left = (x - 5e-4).max(0.0);
        let right = (x + 5e-4).min(1.0);
        let slope = round((self.value_at(right) - self.value_at(left)) / (right - left));
        let y = round(self.value_at(x));
        Key { x, y, next: Segment::Cubic, slope_in: Some(slope), slope_out: Some(slope) }
    }
}
