//! The one `exp`, `pow` and sine that all scoring shares.
//!
//! They use only additions, multiplications, divisions and selects, so they vectorise and give
//! the same bits on every platform, which the platform's own functions do not.

use std::f32::consts::{LN_2, LOG2_E, TAU};

/// Adding and then subtracting this rounds to a whole number, which is left in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// ln 2 in two parts, the first short enough for its multiples to be exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = -2.121_944_4e-4;
/// Below this, the result would be subnormal.
const LOWEST_POWER: f32 = -87.0;

/// eˣ, as a power of two times a Taylor series in what remains.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    let power = x.clamp(LOWEST_POWER, 87.0);
    let shifted = power * LOG2_E + ROUNDER;
    let doublings = shifted - ROUNDER;
    let remainder = power - doublings * LN_2_HIGH - doublings * LN_2_LOW;
    let tail = 1.0 / 6.0 + remainder * (1.0 / 24.0 + remainder * (1.0 / 120.0 + remainder * (1.0 / 720.0)));
    let series = 1.0 + remainder * (1.0 + remainder * (0.5 + remainder * tail));
    let scale = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < LOWEST_POWER { 0.0 } else { series * scale }
}

/// The natural logarithm of a positive number.
#[inline(always)]
pub(super) fn ln(x: f32) -> f32 {
    // x is split into 2ⁿ × a mantissa between √½ and √2.
    const ROOT_HALF_BITS: u32 = 0x3f35_04f3;
    let offset = x.to_bits().wrapping_sub(ROOT_HALF_BITS);
    let doublings = (offset as i32 >> 23) as f32;
    let mantissa = f32::from_bits((offset & 0x007f_ffff) + ROOT_HALF_BITS);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    doublings * LN_2 + 2.0 * ratio * (1.0 + square * (1.0 / 3.0 + square * (0.2 + square * (1.0 / 7.0))))
}

/// `x` to a power, for `x` in 0..=1 and an exponent that is not negative.
#[inline(always)]
pub(super) fn pow(x: f32, ln_x: f32, exponent: f32) -> f32 {
    let at_zero = if exponent == 0.0 { 1.0 } else { 0.0 };
    let elsewhere = exp(exponent * ln_x);
    if x == 0.0 { at_zero } else { elsewhere }
}

/// The `degree`th root of a number that is not negative. NaN gives NaN.
#[inline(always)]
pub(crate) fn root(x: f32, degree: f32) -> f32 {
    let is_its_own_root = (x == 0.0) | (degree == 1.0) | x.is_nan();
    let elsewhere = exp(ln(x) / degree);
    if is_its_own_root { x } else { elsewhere }
}

/// The sine of an angle that is given in whole turns, as a Taylor series over a quarter turn each way.
#[inline(always)]
pub(crate) fn sine_of_turns(turns: f32) -> f32 {
    let within_half = turns - turns.round_ties_even();
    let mirrored = 0.5f32.copysign(within_half) - within_half;
    let angle = TAU * if within_half.abs() > 0.25 { mirrored } else { within_half };
    let square = angle * angle;
    let tail = -1.0 / 5040.0 + square * (1.0 / 362_880.0 - square * (1.0 / 39_916_800.0));
    let series = angle * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * tail)));
    series.clamp(-1.0, 1.0)
}
