//! Holds each measured figure to its target, and counts the results.

#[derive(Default)]
pub struct Scorecard {
    pub met: usize,
    pub missed: usize,
}

impl Scorecard {
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, &format!("at least {target}"), figure >= target);
    }

    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, &format!("at most {target}"), figure <= target);
    }

    /// Counts a target that could not be measured as missed.
    pub fn skip(&mut self, why: &str) {
        println!("  SKIPPED: {why}");
        self.missed += 1;
    }

    fn record(&mut self, what: &str, figure: f64, target: &str, is_met: bool) {
        let verdict = if is_met { "met" } else { "MISSED" };
        println!("  → {what:<56}{figure:>12.2}    {target}: {verdict}");
        if is_met {
            self.met += 1;
        } else {
            self.missed += 1;
        }
    }
}
