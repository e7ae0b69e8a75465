use std::collections::BTreeSet;

use super::*;
use crate::{brain::Brain, file::Diagnostics};

fn brain_with(fields: &str) -> Result<Brain, Diagnostics> {
    let nodes = r#"nodes: [(id: "a", score: Constant(1), then: Action("a"))]"#;
    Brain::from_text("a.brain.ron", &format!("({nodes},\n{fields})"))
}

fn cells_around(pattern: &str, anchor: [f32; 2]) -> BTreeSet<Cell> {
    let brain = brain_with(&format!(r#"places: {{"spots": {pattern}}}"#)).unwrap();
    let mut cells = BTreeSet::new();
    brain.0.places[0].for_each_cell(anchor, |cell| _ = cells.insert(cell));
    cells
}

fn linear_kernel(radius: f32) -> Kernel {
    let map = format!(r#"influence: {{"danger": (radius: {radius}, shape: Linear(from: 1, to: 0))}}"#);
    Kernel::new(&brain_with(&map).unwrap().0.influence[0])
}

#[test]
fn a_grid_has_the_cells_within_its_radius_and_keeps_them_as_its_anchor_moves() {
    let plus = BTreeSet::from([[-1, 0], [0, -1], [0, 0], [0, 1], [1, 0]]);
    assert_eq!(cells_around("Grid(radius: 2.1, spacing: 2)", [1.0, 1.0]), plus);

    let before = cells_around("Grid(radius: 8, spacing: 2)", [-3.0, 0.2]);
    let after = cells_around("Grid(radius: 8, spacing: 2)", [-2.3, 0.2]);
    assert!(before.intersection(&after).count() * 10 > before.len() * 8);
}

#[test]
fn rings_lie_at_even_distances_out_to_the_radius() {
    let cells = cells_around("Ring(radius: 10, points: 8, rings: 2, spacing: 0.1)", [3.0, -4.0]);
    let distances: Vec<f32> =
        cells.iter().map(|cell| centre_of(*cell, 0.1)).map(|[x, y]| (x - 3.0).hypot(y + 4.0)).collect();
    let count_near =
        |radius: f32| distances.iter().filter(|distance| (**distance - radius).abs() < 0.1).count();
    assert_eq!([count_near(5.0), count_near(10.0)], [8, 8]);
}

#[test]
fn a_stamp_follows_its_falloff_across_the_edges_of_tiles() {
    let kernel = linear_kernel(5.0);
    let mut grid = InfluenceGrid::default();
    grid.add(&kernel, &Stamp { cell: [-1, 31], strength: 2.0, is_open: Vec::new() });
    for (cell, expected) in [([-1, 31], 2.0), ([1, 31], 1.2), ([-1, 35], 0.4), ([2, 35], 0.0), ([9, 31], 0.0)]
    {
        assert!((InfluenceGrid::to_value(grid.steps_at(cell)) - expected).abs() < 1e-3, "{cell:?}");
    }
}

#[test]
fn a_map_depends_only_on_where_its_sources_are_now() {
    let kernel = linear_kernel(7.0);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut random_stamp = || Stamp {
        cell: [rng.i32(-40..40), rng.i32(-40..40)],
        strength: rng.f32() * 4.0 - 1.0,
        is_open: (0..kernel.cell_count() * rng.usize(..2)).map(|_| rng.bool()).collect(),
    };
    let mut moved = InfluenceGrid::default();
    let mut stamps: Vec<Stamp> = (0..20).map(|_| random_stamp()).collect();
    stamps.iter().for_each(|stamp| moved.add(&kernel, stamp));
    for step in 0..500 {
        let stamp = &mut stamps[step % 20];
        moved.remove(&kernel, stamp);
        *stamp = random_stamp();
        moved.add(&kernel, stamp);
    }

    let mut all_but_first = InfluenceGrid::default();
    stamps[1..].iter().for_each(|stamp| all_but_first.add(&kernel, stamp));
    for cell in (-50..50).flat_map(|y| (-50..50).map(move |x| [x, y])) {
        assert_eq!(moved.steps_at(cell) - stamps[0].steps_at(&kernel, cell), all_but_first.steps_at(cell));
    }
    stamps.iter().for_each(|stamp| moved.remove(&kernel, stamp));
    assert!(moved.is_empty());
}

#[test]
fn each_mistake_is_named_with_its_line_and_cure() {
    for (fields, message, help) in [
        (r#"places: {"a": Grid(radius: 100, spacing: 1)}"#, "the limit is 1024", "raise `spacing`"),
        (r#"places: {"a": Ring(radius: 1, points: 1e9)}"#, "the limit is 1024", "lower `points`"),
        (r#"places: {"a": Ring(radius: 1, points: 0)}"#, "no places", "raise `points`"),
        (r#"places: {"a": Grid(radius: 0)}"#, "above 0", "try 8"),
        (r#"places: {"a": Gird(radius: 3)}"#, "unknown pattern", "Grid"),
        (r#"places: {"a": Grid(radius: 3, around: "enemies")}"#, "anchor", "Nearest"),
        (r#"inputs: {"a": (measure: Distance)}"#, "from the bot to itself", "`of`"),
        (r#"inputs: {"a": (measure: Influence(map: "danger"))}"#, "no influence map", "declare it"),
        (r#"influence: {"a": (radius: 8)}"#, "`shape` or `file`", "Linear"),
        (r#"influence: {"a": (radius: 80, shape: Linear())}"#, "the limit is 64", "raise `cell`"),
    ] {
        let faults = brain_with(fields).unwrap_err();
        let [fault] = faults.iter().collect::<Vec<_>>()[..] else { panic!("{faults}") };
        assert!(fault.message().contains(message), "{fault}");
        assert!(fault.help().unwrap().contains(help), "{fault}");
        assert_eq!(fault.line(), Some(2), "{fault}");
    }
}
