use fastrand::Rng;

use super::*;

fn read(name: &str, text: &str) -> Result<Vec<ImportedCurve>, String> {
    ImportedCurve::read_all(&Source::new(name, text)).map_err(|faults| faults.to_string())
}

fn points(curve: &ImportedCurve) -> Vec<(f32, f32)> {
    curve.curve.keys().unwrap().iter().map(|key| (key.x, key.y)).collect()
}

#[test]
fn a_table_of_two_columns_reads_alike_however_it_was_saved() {
    for text in [
        "0,1\n2.5,0.25\n10,-3",
        "\u{feff}\"Time\",\"Value\"\r\n\"0\",\"1\"\r\n\"2.5\",\"0.25\"\r\n\"10\",\"-3\"\r\n\r\n",
        "Fear, by distance\n;\ndistancia;miedo\n0;1\n\n2,5;0,25\n10;−3\n;\n",
        "10\t-3\n0\t1\n2,5\t0,25",
        "note,VALUE,id,time\na,1,7,0\nb,0.25,8,2.5\n,-3,9,10",
        "score,distance\n1,0\n0.25,2.5\n-3,10",
        "value,time\n(share),(s)\n1,0\n0.25,2.5\n-3,10",
        "name,x,y\nnear,0,1\nmid,2.5,0.25\nfar,10,-3",
        "near,0,1\n,2.5,0.25\nfar,10,-3",
    ] {
        let curves = read("Fear.CSV", text).unwrap();
        assert_eq!(curves.len(), 1, "{text}");
        assert_eq!(curves[0].name(), "Fear", "{text}");
        assert_eq!(points(&curves[0]), vec![(0.0, 1.0), (2.5, 0.25), (10.0, -3.0)], "{text}");
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_the_cause() {
    for (text, words) in [
        ("0,5,1,25\n1,0,2,5", "which of this row's 4 numbers"),
        ("0,1\n2,5,3", "3 cells, but the first has 2"),
        ("x,y\n0,1\n5", "1 cell, but the header has 2"),
        ("x,y\n0,\nnote\n1,2\n2,3", "there is no value"),
        ("---,0,5\nA,1", "2 cells, but the row of times has 3"),
        ("---,0,5\nA,,\nB,1,2", "no heights"),
        ("Hero,1,10\nHealth,100,500\nMana,50,80", "could be read two ways"),
        ("0,l\n1,2\n3,4", "\"l\" is not a number"),
        ("x,y\n0,1\n1,", "there is no value, in column 2"),
        ("x;y\n0,5;1.200\n1;2", "may be thousands or decimals"),
        ("x,y\n0,NaN\n1,1", "must be finite"),
        ("Name,0,n/a,2\nA,1,2,3\nB,2,3,4", "\"n/a\" is not a number, in column 3"),
        ("x,y\n\"0,1\",\"0,9\"\n\"0,5\",\"0,4\"\n1,0", "\"0,1\" is not a number"),
        ("time,value,id\n0,,7\n1,0.5,8", "there is no value, in column 2"),
        ("level,Strength,HP\n1,6,\n2,7,10", "there is no value, in column 3"),
        ("Level,Health,Mana\n0%,100,50\n50%,200,60", "\"0%\" is not a number"),
        ("Level,Health,Mana\n1,\"1,000\",50\n2,\"2,000\",60", "\"1,000\" is not a number"),
        ("x,y\n#N/A,#N/A\n1,5\n2,7", "\"#N/A\" is not a number"),
        ("0,5 1,5\n1,5 2,5", "which of this row's 3 numbers"),
        ("x,y", "no row with two numbers"),
    ] {
        assert!(read("a.csv", text).unwrap_err().contains(words), "{text}");
    }
}

#[test]
fn unreals_curve_tables_give_a_curve_for_each_row_and_a_wide_table_one_for_each_column() {
    for (name, text) in [
        ("a.csv", "---,1,5,14.9\nStrength,6,9,14\n\"Max HP\",1,,2"),
        (
            "a.json",
            r#"[{"Name": "Strength", "14.9": 14, "1": 6, "5": 9}, {"name": "Max HP", "1": 1, "14.9": 2}]"#,
        ),
        ("a.csv", "My stats\n,Anything,1,5,14.9\n,Strength,6,9,14\n,Max HP,1,,2"),
        ("a.csv", "level,Strength,Max HP\n1,6,1\n5,9,1\n14.9,14,2"),
    ] {
        let curves = read(name, text).unwrap();
        assert_eq!([curves[0].name(), curves[1].name()], ["Strength", "Max_HP"]);
        assert_eq!(points(&curves[0]), vec![(1.0, 6.0), (5.0, 9.0), (14.9, 14.0)]);
        assert_eq!(curves[1].curve.value_at(99.0), 2.0);
    }
}

struct UnityKey {
    time: f32,
    value: f32,
    slope: f32,
    weight: f32,
}

/// Reads a Unity asset with one curve, called `fear`. A `wrap` of 2 holds its end, and 1 loops.
fn read_unity(keys: &[UnityKey], wrap: u8) -> ImportedCurve {
    let mut text = "%YAML 1.1\n--- !u!114 &1 stripped\nThing:\n  fear:\n    m_Curve:\n".to_owned();
    for UnityKey { time, value, slope, weight } in keys {
        text += &format!("    - time: {time}\n      value: {value}\n      weightedMode: 3\n");
        // Only the handles that face each other are given, so a reader that swapped them would fail.
        let side = if *time == keys[0].time { "out" } else { "in" };
        text += &format!("      {side}Slope: {slope}\n      {side}Weight: {weight}\n");
    }
    text += &format!("    m_PostInfinity: {wrap}\n");
    read("a.asset", &text).unwrap().remove(0)
}

/// A point on a Bézier curve by De Casteljau's construction, which the reader does not use.
fn de_casteljau(controls: &[[f32; 2]], t: f32) -> [f32; 2] {
    let between = |pair: &[[f32; 2]]| [0, 1].map(|axis| pair[0][axis] * (1.0 - t) + pair[1][axis] * t);
    let mut points = controls.to_vec();
    while points.len() > 1 {
        points = points.windows(2).map(between).collect();
    }
    points[0]
}

#[test]
fn weighted_handles_are_followed_within_a_thousandth() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let [y, slope_out, slope_in] = [(); 3].map(|()| rng.f32() * 10.0 - 5.0);
        let [weight_out, weight_in] = [(); 2].map(|()| f32::from(rng.u8(..20)) / 20.0);
        let first = UnityKey { time: 1.0, value: 0.0, slope: slope_out, weight: weight_out };
        let last = UnityKey { time: 3.0, value: y, slope: slope_in, weight: weight_in };
        let curve = read_unity(&[first, last], 2);

        let controls = [
            [1.0, 0.0],
            [1.0 + 2.0 * weight_out, 2.0 * weight_out * slope_out],
            [3.0 - 2.0 * weight_in, y - 2.0 * weight_in * slope_in],
            [3.0, y],
        ];
        let expected: Vec<[f32; 2]> =
            (0..=333).map(|step| de_casteljau(&controls, step as f32 / 333.0)).collect();
        let heights = || expected.iter().map(|[_, y]| *y);
        let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        for [x, y] in expected {
            assert!((curve.curve.value_at(x) - y).abs() <= 1e-3 * height, "{controls:?}");
        }
        assert_eq!(curve.name(), "fear");
        assert!(curve.warnings().is_empty());
        assert!(points(&curve).len() < 30);
    }
}

#[test]
fn an_infinite_slope_is_a_step_and_looping_is_warned_of() {
    let first = UnityKey { time: 0.0, value: 1.0, slope: f32::INFINITY, weight: 0.3 };
    let last = UnityKey { time: 1.0, value: 2.0, slope: 0.0, weight: 0.3 };
    let stepped = read_unity(&[first, last], 1);
    assert_eq!(stepped.curve.value_at(0.99), 1.0);
    assert!(stepped.warnings().to_string().contains("fear loops"));
}

#[test]
fn a_normalized_curve_is_the_same_curve_in_its_ranges() {
    let text = "[gd_resource type=\"Curve\" format=3]\n[resource]\n_data = [Vector2(2, 10), 0, 5, 0, 0,\n  Vector2(6, 30), -4, 0, 0, 0]";
    let original = read("a.tres", text).unwrap().remove(0);
    let normal = original.normalized();
    let (low, high) = normal.height_range();
    assert_eq!(normal.input_range(), (2.0, 6.0));
    assert_eq!(low, 10.0);
    assert!(high > 30.0);
    let saved = ResponseCurve::load_with("a.curve.ron", |_| Ok(normal.to_ron().into())).unwrap();
    for x in (0..=20).map(|step| step as f32 / 20.0) {
        let rescaled = low + (high - low) * saved.value_at(x);
        assert!((rescaled - original.curve.value_at(2.0 + 4.0 * x)).abs() < 1e-3);
    }
}

#[test]
fn an_exported_table_reads_back_within_a_thousandth() {
    let shapes = [
        "Logistic(midpoint: 0.3, steepness: 40)",
        "Power(exponent: 0.5)",
        "Step(at: 0.25)",
        "Step(at: 0)",
        "Bell(centre: 0.5, width: 0.02)",
    ];
    let keyed = [
        "Keys([(x: 0.5, y: 1)])",
        "Keys([(x: 0, y: 0, next: Step), (x: 0.3, y: 1, next: Cubic), (x: 1, y: 0)])",
        "Keys([(x: 0.2, y: 0), (x: 0.2, y: 1)])",
    ];
    for shape in shapes.into_iter().chain(keyed) {
        let curve =
            ResponseCurve::load_with("a.curve.ron", |_| Ok(format!("(shape: {shape})").into())).unwrap();
        let table = curve.to_table((10.0, 30.0));
        let back = read("a.csv", &table).unwrap().remove(0);
        for x in (0..997).map(|step| (step as f32 + 0.5) / 997.0) {
            assert!((back.curve.value_at(10.0 + 20.0 * x) - curve.value_at(x)).abs() <= 1e-3, "{shape}");
        }
        assert!(table.lines().count() < 200);
        assert!(table.starts_with(|first: char| first.is_ascii_digit()));
    }
}
