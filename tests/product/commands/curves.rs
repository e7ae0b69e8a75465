//! Other tools' curves.

use std::collections::BTreeMap;

use super::*;

fn sampled(dir: &TestDir, file: &Path, points: &[(f64, f64)]) -> Vec<(String, Vec<f64>)> {
    let at: Vec<String> = points.iter().map(|(x, _)| x.to_string()).collect();
    let curves =
        dir.run_with_paths(&format!("curve sample {{}} --json --at {}", at.join(",")), &[file]).json();
    curves
        .iter()
        .map(|curve| (string(&curve["name"]).to_owned(), array(&curve["y"]).iter().map(number).collect()))
        .collect()
}

#[test]
fn every_expected_value_is_met_within_a_thousandth_when_sampled_and_once_imported() {
    let Some(folder) = shared_data("curves") else { return };
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut files: BTreeMap<&str, Vec<(&str, Vec<(f64, f64)>)>> = BTreeMap::new();
    for cells in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let curves = files.entry(cells[0]).or_default();
        if curves.last().is_none_or(|(id, _)| *id != cells[1]) {
            curves.push((cells[1], Vec::new()));
        }
        curves.last_mut().unwrap().1.push((cells[2].parse().unwrap(), cells[3].parse().unwrap()));
    }
    let mut rows = 0;
    let mut worst = 0.0f64;
    for (file, curves) in files {
        let dir = TestDir::new();
        let path = folder.join(file);
        assert_eq!(dir.run_with_paths("curve import {} --out .", &[&path]).status, 0);
        // The table leaves out curves of vectors, so ours are matched in order, with gaps allowed.
        let mut next = 0;
        for (id, points) in curves {
            let heights = || points.iter().map(|(_, y)| *y);
            let height = (heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min)).max(1e-3);
            let error =
                |ys: &[f64]| heights().zip(ys).map(|(a, b)| (a - b).abs() / height).fold(0.0, f64::max);
            let ours = sampled(&dir, &path, &points);
            next += ours[next..]
                .iter()
                .position(|(_, ys)| error(ys) <= 1e-3)
                .unwrap_or_else(|| panic!("{file} {id}"));
            assert_eq!(
                sampled(&dir, Path::new(&format!("{}.curve.ron", ours[next].0)), &points)[0],
                ours[next]
            );
            rows = rows + points.len();
            worst = worst.max(error(&ours[next].1));
            next = next + 1;
        }
    }
    println!("{rows} rows, the worst {worst:.6} of its curve's height");
    assert_eq!(rows, table.lines().count() - 1);
    assert!(
        TestDir::new()
            .run_with_paths("curve sample {} --at 0", &[&folder.join("unity/LoopingCurves.curves")])
            .stderr
            .contains("Sine loops")
    );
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
