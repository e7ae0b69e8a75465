//! Converting curves to and from the `splines` crate.

use splines::{Interpolation, Spline};

use super::{CurveError, Key, ResponseCurve, Segment, keys::slopes};

impl ResponseCurve {
    /// The curve as a spline; sample it with `clamped_sample`. A formula becomes keys first.
    pub fn to_spline(&self) -> Spline<f32, f32> {
        let keyed = self.to_keys();
        let keys = keyed.keys().unwrap_or_default();
        let slopes = slopes(keys);
        let mut points = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| keys[before]);
            let arrives_curved = before.is_some_and(|before| before.next == Segment::Cubic);
            let width_before = before.map_or(0.0, |before| key.x - before.x);
            let width_after = keys.get(index + 1).map_or(0.0, |after| after.x - key.x);
            let (slope_in, slope_out) = slopes[index];
            let controls = Interpolation::StrokeBezier(
                key.y - slope_in * width_before / 3.0,
                key.y + slope_out * width_after / 3.0,
            );
            // A Bézier segment is cubic only if it ends on a Bézier key, so such a key is doubled.
            if arrives_curved || key.next == Segment::Cubic {
                points.push(splines::Key::new(key.x, key.y, controls));
            }
            match key.next {
                Segment::Linear => points.push(splines::Key::new(key.x, key.y, Interpolation::Linear)),
                Segment::Step => points.push(splines::Key::new(key.x, key.y, Interpolation::Step(1.0))),
                Segment::Cubic => {}
            }
        }
        Spline::from_vec(points)
    }

    /// The curve of a spline made of step, linear and Bézier segments.
    pub fn from_spline(spline: &Spline<f32, f32>) -> Result<Self, CurveError> {
        let mut keys: Vec<Key> = Vec::new();
        let mut slope_in = None;
        for (index, point) in spline.keys().iter().enumerate() {
            let mut key = Key { slope_in: slope_in.take(), ..Key::new(point.t, point.value) };
            // `to_spline` writes some keys twice, and they become one again.
            if let Some(duplicate) = keys.pop_if(|last| last.x == key.x && last.y == key.y) {
                key.slope_in = duplicate.slope_in;
            }
            let Some(after) = spline.get(index + 1).filter(|after| after.t > point.t) else {
                keys.push(key);
                continue;
            };
            let width = after.t - point.t;
            match point.interpolation {
                Interpolation::Linear => keys.push(key),
                Interpolation::Step(threshold) => {
                    keys.push(key.with_next(Segment::Step));
                    if threshold < 1.0 {
                        let jump = Key::new(point.t + threshold.max(0.0) * width, after.value);
                        keys.push(jump.with_next(Segment::Step));
                    }
                }
                Interpolation::Bezier(control) | Interpolation::StrokeBezier(_, control) => {
                    // The segment is a cubic if it ends on a Bézier key, and otherwise a quadratic.
                    let (degree, last_control) = match after.interpolation {
                        Interpolation::StrokeBezier(arriving, _) => (3.0, arriving),
                        Interpolation::Bezier(mirrored) => (3.0, 2.0 * after.value - mirrored),
                        _ => (2.0, control),
                    };
                    key.slope_out = Some(degree * (control - point.value) / width);
                    slope_in = Some(degree * (after.value - last_control) / width);
                    keys.push(key.with_next(Segment::Cubic));
                }
                _ => return Err(CurveError::UnsupportedSegment),
            }
        }
        Self::from_keys(keys)
    }
}
