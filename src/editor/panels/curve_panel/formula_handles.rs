//! The handles with which a formula's parameters are dragged. Each one lies on the curve.

use bevy_egui::egui::{Ui, Vec2};

use super::handles::drag_point;
use crate::{curve::Formula, editor::widgets::plot::CurvePlot};

/// A logistic curve has risen by this share at 2 / steepness past its midpoint.
const LOGISTIC_SHOULDER: f32 = 0.880_797;
/// A bell has this share of its height at one width from its centre.
const BELL_SHOULDER: f32 = 0.606_531;
/// The x of a logit's handle.
const LOGIT_SHOULDER_X: f32 = 0.9;
/// A handle is kept at least this far from the point that it is measured from, where its parameter is infinite.
const MIN_DISTANCE: f32 = 0.01;

pub(super) struct FormulaHandles<'a> {
    pub ui: &'a Ui,
    pub plot: &'a CurvePlot,
    pub from: &'a mut f32,
    pub to: &'a mut f32,
}

impl FormulaHandles<'_> {
    pub fn show(mut self, formula: &mut Formula) {
        match formula {
            Formula::Linear => self.ends(),
            Formula::Power { exponent, origin } => self.power(exponent, origin),
            Formula::Logistic { midpoint, steepness } => self.logistic(midpoint, steepness),
            Formula::Logit { steepness } => self.logit(steepness),
            Formula::Bell { centre, width } => self.bell(centre, width),
            Formula::Sine { cycles, phase } => self.sine(cycles, phase),
            Formula::Step { at } => self.turning_point(at),
        }
    }

    /// Adds a handle where the formula gives `fraction`, and returns the point that it is being dragged to.
    fn drag(&self, name: &str, x: f32, fraction: f32) -> Option<Vec2> {
        drag_point(self.ui, self.plot, name, x, *self.from + (*self.to - *self.from) * fraction)
    }

    /// The fraction that gives a height, unless the curve is level.
    fn fraction_of(&self, height: f32) -> Option<f32> {
        Some((height - *self.from) / (*self.to - *self.from)).filter(|fraction| fraction.is_finite())
    }

    fn ends(&mut self) {
        if let Some(point) = self.drag("start", 0.0, 0.0) {
            *self.from = point.y;
        }
        if let Some(point) = self.drag("end", 1.0, 1.0) {
            *self.to = point.y;
        }
    }

    fn turning_point(&self, x: &mut f32) {
        if let Some(point) = self.drag("turning point", *x, 0.5) {
            *x = point.x;
        }
    }

    fn power(&mut self, exponent: &mut f32, origin: &mut f32) {
        let far_end = if *origin > 0.5 { 0.0 } else { 1.0 };
        let bend = self.drag("bend", origin.midpoint(far_end), 0.5f32.powf(*exponent));
        if let Some(fraction) = bend.and_then(|point| self.fraction_of(point.y)) {
            *exponent = hundredths(-fraction.clamp(0.001, 1.0 - MIN_DISTANCE).log2());
        }
        if let Some(point) = self.drag("start", *origin, 0.0) {
            *self.from = point.y;
            // An origin at an end is left there, so that a drag upwards does not turn the curve into a U.
            if 0.0 < *origin && *origin < 1.0 {
                *origin = point.x.clamp(MIN_DISTANCE, 1.0 - MIN_DISTANCE);
            }
        }
        if let Some(point) = self.drag("end", far_end, 1.0) {
            *self.to = point.y;
        }
    }

    fn logistic(&self, midpoint: &mut f32, steepness: &mut f32) {
        let shoulder = *midpoint + 2.0 / *steepness;
        if (0.0..=1.0).contains(&shoulder)
            && let Some(point) = self.drag("shoulder", shoulder, LOGISTIC_SHOULDER)
        {
            let distance = ((point.x - *midpoint) * steepness.signum()).max(MIN_DISTANCE);
            *steepness = hundredths(2.0 / distance).copysign(*steepness);
        }
        self.turning_point(midpoint);
    }

    fn logit(&mut self, steepness: &mut f32) {
        let log_odds = (LOGIT_SHOULDER_X / (1.0 - LOGIT_SHOULDER_X)).ln();
        let shoulder = self.drag("shoulder", LOGIT_SHOULDER_X, (0.5 + log_odds / *steepness).min(1.0));
        if let Some(fraction) = shoulder.and_then(|point| self.fraction_of(point.y)) {
            *steepness = hundredths(log_odds / (fraction - 0.5).clamp(MIN_DISTANCE, 0.5));
        }
        self.ends();
    }

    fn bell(&mut self, centre: &mut f32, width: &mut f32) {
        let shoulder = if *centre > 0.5 { *centre - *width } else { *centre + *width };
        if (0.0..=1.0).contains(&shoulder)
            && let Some(point) = self.drag("shoulder", shoulder, BELL_SHOULDER)
        {
            *width = ((point.x - *centre).abs().max(MIN_DISTANCE) * 1e3).round() / 1e3;
        }
        if let Some(point) = self.drag("peak", *centre, 1.0) {
            *centre = point.x;
            *self.to = point.y;
        }
    }

    /// The first crest moves the wave, and the trough beside it stretches the wave around that crest.
    fn sine(&mut self, cycles: &mut f32, phase: &mut f32) {
        let period = 1.0 / cycles.abs();
        let crest = ((0.25 - *phase) / *cycles).rem_euclid(period);
        let trough = if crest + period / 2.0 <= 1.0 { crest + period / 2.0 } else { crest - period / 2.0 };
        let phase_for =
            |cycles: f32, crest: f32| ((0.25 - cycles * crest).rem_euclid(1.0) * 1e3).round() / 1e3;
        if (0.0..=1.0).contains(&trough)
            && let Some(point) = self.drag("trough", trough, 0.0)
        {
            *cycles = hundredths(0.5 / (point.x - crest).abs().max(MIN_DISTANCE));
            *phase = phase_for(*cycles, crest);
            *self.from = point.y;
        }
        if crest <= 1.0
            && let Some(point) = self.drag("crest", crest, 1.0)
        {
            *phase = phase_for(*cycles, point.x);
            *self.to = point.y;
        }
    }
}

fn hundredths(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}
