//! Student's t for paired differences, and Holm's correction for making many of them.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of calling any difference clear when there is none.
const FALSE_ALARM_RATE: f64 = 0.05;
/// A value below this is what rounding left of sums that should have cancelled.
const ROUNDING_ERROR: f64 = 1e-9;

/// The mean of a difference over the seeds, and how sure it is.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean difference.
    pub mean: f64,
    /// The lower end of the 95% interval of this difference by itself.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
    /// The two-sided p-value, before any correction.
    pub p: f64,
}

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Gives nothing for fewer than two differences, which show nothing of their spread.
pub(super) fn estimate(differences: &[f64]) -> Option<Estimate> {
    let count = differences.len() as f64;
    let mean = mean(differences)?;
    let distribution = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    let variance =
        differences.iter().map(|difference| (difference - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let standard_error = (variance / count).sqrt();

    let has_difference = standard_error.is_finite() && mean.abs() >= ROUNDING_ERROR;
    let p = if !has_difference {
        1.0
    } else if standard_error < ROUNDING_ERROR {
        // With no spread t is infinite, however few the seeds, so the sign test is used.
        0.5f64.powf(count - 1.0)
    } else {
        2.0 * distribution.sf(mean.abs() / standard_error)
    };
    let margin = distribution.inverse_cdf(0.975) * standard_error;
    Some(Estimate { mean, low: mean - margin, high: mean + margin, p })
}

/// The largest of the p-values that is still clear, if any is.
pub(super) fn holm_limit(mut p_values: Vec<f64>) -> Option<f64> {
    p_values.sort_by(f64::total_cmp);
    let count = p_values.len();
    let ranked = p_values.into_iter().enumerate();
    let clear = ranked.take_while(|(rank, p)| *p <= FALSE_ALARM_RATE / (count - rank) as f64);
    clear.map(|(_, p)| p).last()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// The data are Student's own example, of extra hours of sleep.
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
        assert_eq!(estimate(&[1.0; 3]).unwrap().p, 0.25);
        assert_eq!(estimate(&[1e-16; 30]).unwrap().p, 1.0);
    }

    #[test]
    fn holm_stops_at_the_first_that_is_too_large() {
        assert_eq!(holm_limit(vec![0.04, 0.012, 0.03, 0.016]), Some(0.016));
        assert_eq!(holm_limit(vec![0.02, 0.02, 0.02]), None);
    }
}
