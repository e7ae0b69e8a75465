//! Sampling, importing and exporting the curves of other tools.

use std::collections::BTreeMap;

use super::*;

/// The values that another tool gives for one of its curves.
struct ExpectedCurve<'a> {
    id: &'a str,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

/// The values that `ganas curve sample` gives for one curve.
#[derive(Debug, PartialEq)]
struct SampledCurve {
    name: String,
    ys: Vec<f64>,
}

impl ExpectedCurve<'_> {
    /// The largest difference from the expected values, as a fraction of the curve's height.
    fn error_of(&self, sampled: &SampledCurve) -> f64 {
        let top = self.ys.iter().copied().fold(f64::MIN, f64::max);
        let bottom = self.ys.iter().copied().fold(f64::MAX, f64::min);
        let height = (top - bottom).max(1e-3);
        let errors = self.ys.iter().zip(&sampled.ys).map(|(expected, y)| (expected - y).abs() / height);
        errors.fold(0.0, f64::max)
    }
}

/// Groups the rows of `expected.tsv` by file and by curve.
fn expected_curves(table: &str) -> BTreeMap<&str, Vec<ExpectedCurve<'_>>> {
    let mut files: BTreeMap<&str, Vec<ExpectedCurve>> = BTreeMap::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [file, id, x, y, ..] = cells[..] else { panic!("too few cells in {row:?}") };
        let curves = files.entry(file).or_default();
        if curves.last().is_none_or(|curve| curve.id != id) {
            curves.push(ExpectedCurve { id, xs: Vec::new(), ys: Vec::new() });
        }
        let curve = curves.last_mut().unwrap();
        curve.xs.push(x.parse().unwrap());
        curve.ys.push(y.parse().unwrap());
    }
    files
}

/// Samples every curve in a file.
fn sample(dir: &TestDir, file: &Path, xs: &[f64]) -> Vec<SampledCurve> {
    let xs: Vec<String> = xs.iter().map(f64::to_string).collect();
    let curves =
        dir.run_with_paths(&format!("curve sample {{}} --json --at {}", xs.join(",")), &[file]).json();
    let read = |curve: &Value| SampledCurve {
        name: string(&curve["name"]).to_owned(),
        ys: array(&curve["y"]).iter().map(number).collect(),
    };
    curves.iter().map(read).collect()
}

#[test]
fn every_expected_value_is_met_within_a_thousandth_when_sampled_and_once_imported() {
    let Some(folder) = shared_data("curves") else { return };
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut rows = 0;
    let mut worst_error = 0.0f64;
    for (file, curves) in expected_curves(&table) {
        let dir = TestDir::new();
        let path = folder.join(file);
        assert_eq!(dir.run_with_paths("curve import {} --out .", &[&path]).status, 0);

        // The table leaves out curves of vectors, so ours are matched in order, with gaps allowed.
        let mut next = 0;
        for expected in curves {
            let ours = sample(&dir, &path, &expected.xs);
            let gap = ours[next..].iter().position(|curve| expected.error_of(curve) <= 1e-3);
            next += gap.unwrap_or_else(|| panic!("{file} {}", expected.id));
            let matched = &ours[next];
            next += 1;

            let imported = PathBuf::from(format!("{}.curve.ron", matched.name));
            assert_eq!(sample(&dir, &imported, &expected.xs)[0], *matched);
            rows += expected.xs.len();
            worst_error = worst_error.max(expected.error_of(matched));
        }
    }
    println!("{rows} rows, the worst {worst_error:.6} of its curve's height");
    assert_eq!(rows, table.lines().count() - 1);

    let looping = folder.join("unity/LoopingCurves.curves");
    let output = TestDir::new().run_with_paths("curve sample {} --at 0", &[&looping]);
    assert!(output.stderr.contains("Sine loops"));
}

#[test]
fn a_table_is_normalized_with_the_range_to_give_and_exported_back() {
    let dir = TestDir::new();
    dir.write("Fuerza.csv", "nivel;fuerza\n1;6\n5;9\n21;14\n");
    assert!(dir.run("curve import Fuerza.csv --out raw").stdout.contains("--normalize"));
    let output = dir.run("curve import Fuerza.csv --out curves --normalize");
    assert!(output.stdout.contains("`range: (1, 21)`"), "{}", output.stdout);
    assert!(output.stdout.contains("were 6 and 14"), "{}", output.stdout);
    assert!(dir.run("check curves --json").json().is_empty());
    assert_eq!(dir.run("curve export curves/Fuerza.curve.ron --range 1,21").stdout, "1,0\n5,0.375\n21,1\n");

    dir.write("curves/Fuerza.curve.ron", "edited");
    dir.run("curve import Fuerza.csv --out curves");
    assert_eq!(dir.read("curves/Fuerza.curve.ron.1.bak"), "edited");
    dir.write("a.blend", "x");
    dir.run("curve sample a.blend --at 0").assert_fails(1, "Ganas reads Godot's");
}
