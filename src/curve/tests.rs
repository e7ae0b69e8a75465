mod serialise;

use approx::assert_abs_diff_eq;
use fastrand::Rng;

use super::{write::*, *};
use crate::file::{Family, Source, Splicer};

fn parsed(shape: &str) -> ResponseCurve {
    ResponseCurve::load_with("a.curve.ron", |_| Ok(format!("(shape: {shape})").into())).unwrap()
}

fn random_keys(rng: &mut Rng) -> ResponseCurve {
    let count = if rng.u8(..8) == 0 { 30 } else { rng.usize(1..13) };
    let keys = (0..count).map(|_| Key {
        x: f32::from(rng.u8(..=20)) / 20.0,
        y: rng.f32(),
        next: [Segment::Linear, Segment::Step, Segment::Cubic][rng.usize(..3)],
        slope_in: rng.bool().then(|| rng.f32() * 4.0 - 2.0),
        slope_out: rng.bool().then(|| rng.f32() * 4.0 - 2.0),
    });
    ResponseCurve::from_keys(keys).unwrap()
}

fn random_formula(rng: &mut Rng) -> ResponseCurve {
    let formula = match rng.u8(..8) {
        0 => Formula::Linear,
        1 => Formula::Power { exponent: 0.3 + rng.f32() * 8.0, origin: 0.0 },
        5 => Formula::Power { exponent: 1.0 + rng.f32() * 7.0, origin: rng.f32() },
        6 => Formula::Logit { steepness: 6.0 + rng.f32() * 5.0 },
        7 => Formula::Sine { cycles: rng.f32() * 6.0 - 2.0, phase: rng.f32() },
        2 => Formula::Logistic { midpoint: rng.f32(), steepness: rng.f32() * 120.0 - 60.0 },
        3 => Formula::Bell { centre: rng.f32(), width: 0.02 + rng.f32() / 2.0 },
        _ => Formula::Step { at: rng.f32() },
    };
    ResponseCurve::new(Shape::Formula { formula, from: rng.f32(), to: rng.f32() })
}

fn random_curve(rng: &mut Rng) -> ResponseCurve {
    if rng.bool() { random_keys(rng) } else { random_formula(rng) }
}

#[test]
fn each_formula_has_the_numbers_that_its_description_lists() {
    for kind in ShapeKind::all() {
        let description = kind.description();
        let curve = parsed(&description.example());
        assert_eq!(curve.shape().kind(), kind);

        let fields: Vec<_> =
            curve.shape().clone().numbers_mut().into_iter().map(|(field, _)| field).collect();
        assert_eq!(fields, description.number_fields().collect::<Vec<_>>());
    }
}

#[test]
fn formulas_match_the_exact_ones() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let curve = random_formula(&mut rng);
        let Shape::Formula { formula, from, to } = *curve.shape() else { unreachable!() };
        for x in [-1.0, 0.0, 1e-6, rng.f32(), rng.f32(), 1.0, 7.0] {
            let unit = f64::from(x).clamp(0.0, 1.0);
            let fraction = match formula {
                Formula::Linear => unit,
                Formula::Power { exponent, origin } => {
                    let origin = f64::from(origin);
                    ((unit - origin).abs() / origin.max(1.0 - origin)).powf(exponent.into())
                }
                Formula::Logit { steepness } => {
                    (0.5 + (unit / (1.0 - unit)).ln() / f64::from(steepness)).clamp(0.0, 1.0)
                }
                Formula::Sine { cycles, phase } => {
                    (1.0 + (std::f64::consts::TAU * (f64::from(cycles) * unit + f64::from(phase))).sin())
                        / 2.0
                }
                Formula::Logistic { midpoint, steepness } => {
                    1.0 / (1.0 + (-f64::from(steepness) * (unit - f64::from(midpoint))).exp())
                }
                Formula::Bell { centre, width } => {
                    (-(unit - f64::from(centre)).powi(2) / (2.0 * f64::from(width).powi(2))).exp()
                }
                Formula::Step { at } => f64::from(unit >= f64::from(at)),
            };
            assert_abs_diff_eq!(curve.value_at(x), from + (to - from) * fraction as f32, epsilon = 2e-6);
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn with_avx2(curve: &ResponseCurve, xs: &[f32], ys: &mut [f32]) {
    curve.map_column(xs, ys);
}

crate::score::vectorised! {
    fn with_widest_simd(curve: &ResponseCurve, xs: &[f32], ys: &mut [f32]) {
        curve.map_column(xs, ys);
    }
}

#[test]
fn a_column_gives_the_same_bits_as_one_value_at_a_time() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let curve = random_curve(&mut rng);
        let mut xs: Vec<f32> = (0..70).map(|_| rng.f32() * 1.2 - 0.1).collect();
        xs.extend([0.0, 0.25, 0.5, 1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
        for map in [
            |curve: &ResponseCurve, xs: &[f32], ys: &mut [f32]| curve.map_column(xs, ys),
            with_avx2,
            with_widest_simd,
        ] {
            let mut column = vec![7.0; xs.len()];
            map(&curve, &xs, &mut column);
            for (x, y) in xs.iter().zip(column) {
                assert_eq!(y.to_bits(), curve.value_at(*x).to_bits(), "{curve:?} at {x}");
                assert_eq!(y.is_nan(), x.is_nan());
            }
        }
    }
}

#[test]
fn keys_agree_with_the_splines_crate_both_ways() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..500 {
        let curve = random_keys(&mut rng);
        let spline = curve.to_spline();
        let back = ResponseCurve::from_spline(&spline).unwrap();
        for _ in 0..20 {
            let x = rng.f32() * 1.2 - 0.1;
            assert_abs_diff_eq!(curve.value_at(x), spline.clamped_sample(x).unwrap(), epsilon = 1e-5);
            assert_abs_diff_eq!(curve.value_at(x), back.value_at(x), epsilon = 1e-4);
        }
    }
}

#[test]
fn splines_made_elsewhere_convert_exactly_or_are_refused() {
    use splines::{Interpolation::*, Key, Spline};
    let kinds = [Bezier(0.9), Bezier(0.1), Step(0.5), Linear];
    let spline = Spline::from_iter((0..4).map(|i| Key::new(i as f32 / 3.0, (i % 2) as f32, kinds[i])));
    let curve = ResponseCurve::from_spline(&spline).unwrap();
    for x in [0.1, 0.3, 0.4, 0.6, 0.7, 0.9] {
        assert_abs_diff_eq!(curve.value_at(x), spline.sample(x).unwrap(), epsilon = 1e-5);
    }
    let cosine = Spline::from_vec(vec![Key::new(0.0, 0.0, Cosine), Key::new(1.0, 1.0, Cosine)]);
    assert_eq!(ResponseCurve::from_spline(&cosine), Err(CurveError::UnsupportedSegment));
}

#[test]
fn slopes_left_out_never_overshoot() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let keys = (0..6).map(|_| Key::new(rng.f32(), rng.f32().powi(4)).with_next(Segment::Cubic));
        let curve = ResponseCurve::from_keys(keys).unwrap();
        for pair in curve.keys().unwrap().windows(2) {
            let y = curve.value_at(pair[0].x + (pair[1].x - pair[0].x) * rng.f32());
            assert!(y >= pair[0].y.min(pair[1].y) - 1e-5);
            assert!(y <= pair[0].y.max(pair[1].y) + 1e-5);
        }
    }
    assert_eq!(parsed("Keys([(x: 0, y: 0, next: Cubic), (x: 1, y: 1)])").value_at(0.25), 0.15625);
}

#[test]
fn keys_are_sorted_and_the_later_of_two_at_one_x_wins() {
    let curve = parsed("Keys([(x: 1, y: 3), (x: 0.5, y: 1), (x: 0.5, y: 2), (x: 0, y: 0)])");
    assert_eq!([-1.0, 0.25, 0.5, 0.75, 2.0].map(|x| curve.value_at(x)), [0.0, 0.5, 2.0, 2.5, 3.0]);
}

#[test]
fn bad_keys_are_refused() {
    assert_eq!(ResponseCurve::from_keys([]), Err(CurveError::NoKeys));
    assert_eq!(ResponseCurve::from_keys([Key::new(f32::NAN, 0.0)]), Err(CurveError::NotFinite));
    assert_eq!(ResponseCurve::from_keys(std::iter::repeat(Key::new(0.0, 0.0))), Err(CurveError::TooManyKeys));
}

#[test]
fn a_formula_turned_into_keys_keeps_its_shape() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..100 {
        let formula = random_formula(&mut rng);
        let keyed = formula.to_keys();
        // A wave needs keys for each of its turns, and a logit for the corners at its ends.
        let has_many_turns = matches!(formula.shape().kind(), ShapeKind::Sine | ShapeKind::Logit);
        assert!(keyed.keys().unwrap().len() <= if has_many_turns { 36 } else { 12 }, "{formula:?}");
        for x in (0..=100).map(|x| x as f32 / 100.0) {
            assert_abs_diff_eq!(keyed.value_at(x), formula.value_at(x), epsilon = 0.005);
        }
    }
}

fn rewritten(text: &str, shape: &Shape) -> String {
    let mut file = Splicer::new(&Source::new("a.curve.ron", text)).unwrap();
    let start = file.root().field("shape").unwrap().place.span.start;
    write_shape(&mut file, start, shape).unwrap();
    file.source().text().to_owned()
}

#[test]
fn moving_a_key_changes_only_its_numbers() {
    let text = "// top\n( shape : Keys([\n\t(x: 1,   y: 0), // last\n\t(y: 1, x: 0),\n]) )";
    let shape = Shape::Keys(vec![Key::new(0.0, 1.0), Key::new(1.0, 0.25)]);
    assert_eq!(rewritten(text, &shape), text.replace("y: 0)", "y: 0.25)"));
}

#[test]
fn any_curve_written_over_any_other_reads_back_and_keeps_every_comment() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..150 {
        let plain = format!("(shape: {},)", shape_text(random_curve(&mut rng).shape()));
        let mut count = 0;
        let mut comment = |piece: &str| {
            count += 1;
            if rng.bool() {
                format!("{piece} // note {count};\n")
            } else {
                format!("{piece} /* note {count}; */")
            }
        };
        let text: String = plain.split_inclusive(',').map(&mut comment).collect();
        let wanted = random_curve(&mut rng);
        let saved = rewritten(&text, wanted.shape());
        assert_eq!(ResponseCurve::load_with("a", |_| Ok(saved.clone().into())).unwrap(), wanted);
        assert!((1..=count).all(|note| saved.contains(&format!("note {note};"))), "{text}\n{saved}");
    }
}
