//! Student's t for paired differences, and Holm's correction for making many of them.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of calling any difference clear when there is none.
pub const FALSE_ALARMS: f64 = 0.05;
/// What is left of sums that should have cancelled.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// The 95% interval, of this difference by itself.
    pub low: f64,
    pub high: f64,
    /// Two-sided, before any correction.
    pub p: f64,
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// `None` for fewer than two differences, which show nothing of their spread.
pub fn estimate(differences: &[f64]) -> Option<Estimate> {
    let count = differences.len() as f64;
    let mean = mean(differences)?;
    let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    let error = (differences.iter().map(|difference| (difference - mean).powi(2)).sum::<f64>()
        / (count - 1.0)
        / count)
        .sqrt();
    let p = if !(error.is_finite() && mean.abs() >= ROUNDING) {
        1.0
    } else if error < ROUNDING {
        // With no spread t is infinite, however few the seeds; the sign test is not.
        0.5f64.powf(count - 1.0)
    } else {
        2.0 * t.sf(mean.abs() / error)
    };
    let reach = t.inverse_cdf(0.975) * error;
    Some(Estimate { mean, low: mean - reach, high: mean + reach, p })
}

/// The largest of the p-values that is still clear, if any is.
pub fn holm_limit(mut p_values: Vec<f64>) -> Option<f64> {
    p_values.sort_by(f64::total_cmp);
    let count = p_values.len();
    p_values
        .into_iter()
        .enumerate()
        .take_while(|(rank, p)| *p <= FALSE_ALARMS / (count - rank) as f64)
        .map(|(_, p)| p)
        .last()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// Student's own example, of extra hours of sleep.
    #[test]
    fn the_interval_and_p_value_are_the_textbook_ones() {
        let sleep = estimate(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]).unwrap();
        assert_abs_diff_eq!(
            &[sleep.mean, sleep.low, sleep.high, sleep.p][..],
            &[1.58, 0.7001, 2.4599, 0.002833][..],
            epsilon = 1e-4
        );
    }

    #[test]
    fn a_few_equal_differences_are_not_certainty() {
        assert!(estimate(&[3.0]).is_none());
        assert_eq!([estimate(&[1.0; 3]).unwrap().p, estimate(&[1e-16; 30]).unwrap().p], [0.25, 1.0]);
    }

    #[test]
    fn holm_stops_at_the_first_that_is_too_large() {
        assert_eq!(holm_limit(vec![0.04, 0.012, 0.03, 0.016]), Some(0.016));
        assert_eq!(holm_limit(vec![0.02, 0.02, 0.02]), None);
    }
}
