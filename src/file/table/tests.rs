//! Every kind of table is read in the same way, however it was saved.

use crate::{
    brain::Brain, controller::InputTable, curve::ImportedCurve, file::Source, nav::Grid, tune::Example,
};

/// A comma-separated table, and the same table as other people and programs save it.
fn spellings(table: &str) -> Vec<Source> {
    let (header, body) = table.split_once('\n').unwrap();
    let semicolons = table.replace(',', ";").replace('.', ",");
    let quoted: String = table.lines().map(|row| format!("\"{}\"\r\n", row.replace(',', "\",\""))).collect();
    let texts = [
        table.to_owned(),
        table.replace(',', "\t"),
        table.replace(',', " , "),
        format!("{}\n{body}", header.to_uppercase()),
        format!("My notes, from Monday\n\n{table}"),
        format!("{}{table}", "A note\n".repeat(30)),
        format!("{}{semicolons}", ";;\n".repeat(30)),
        table.replace('\n', "\n,,\n\n"),
        semicolons,
        quoted,
    ];
    texts.iter().map(|text| Source::new("table.csv", text)).collect()
}

fn red() -> Brain {
    Brain::load("brains/red.brain.ron").unwrap()
}

#[test]
fn inputs_read_alike_in_every_spelling() {
    let brain = red();
    for source in spellings("health,player_distance\n20.5,3\n80,12\n") {
        let mut table = InputTable::open(&brain, &source).unwrap();
        let mut healths = Vec::new();
        while let Some(inputs) = table.next_row().unwrap() {
            healths.push(inputs.column("health").unwrap()[0]);
        }
        assert_eq!(healths, [20.5, 80.0], "{}", source.text());
    }
}

#[test]
fn examples_read_alike_in_every_spelling() {
    let brain = red();
    for source in spellings("health,player_distance,expect\n20.5,3,heal\n80,12,Idle\n") {
        let examples = Example::read_all(&brain, &source).unwrap();
        let expected: Vec<_> = examples.iter().map(Example::expected).collect();
        assert_eq!(expected, [Some("heal"), None], "{}", source.text());
    }
}

#[test]
fn curves_read_alike_in_every_spelling() {
    for source in spellings("value,time\n1,0\n0.25,2.5\n") {
        let curves = ImportedCurve::read_all(&source).unwrap();
        let points: Vec<_> = curves[0].curve().keys().unwrap().iter().map(|key| [key.x, key.y]).collect();
        assert_eq!(points, [[0.0, 1.0], [2.5, 0.25]], "{}", source.text());
    }
}

#[test]
fn path_queries_read_alike_in_every_spelling() {
    let grid = Grid::from_fn(4, 3, |_, _| true);
    let table = "version 1\n0,old room,4,3,0,0,1,1,1.41\n0,old room,4,3,3,2,0,2,3\n";
    let mut sources = spellings(table);
    sources.push(Source::new("spaces.scen", &table.replace(',', "  ")));
    for source in sources {
        let queries = grid.read_moving_ai_queries(&source).unwrap();
        assert_eq!(queries, [[[0, 0], [1, 1]], [[3, 2], [0, 2]]], "{}", source.text());
    }
}

#[test]
fn a_faulty_first_path_query_is_not_skipped_as_a_title() {
    let grid = Grid::from_fn(4, 3, |_, _| true);
    let source = Source::new("a.scen", "version 1\n\n0 room 4 3 0 0\n0 room 4 3 0 0 1 1 2\n");
    let error = grid.read_moving_ai_queries(&source).unwrap_err();
    assert_eq!(error.message(), "this row has too few columns");
    assert_eq!(error.line(), Some(3));
}

#[test]
fn a_comma_in_a_table_of_one_column_is_not_taken_for_a_decimal_mark() {
    let source = Source::new("a.csv", "health\n1,250\n");
    let mut table = super::Table::open(&source, |title| title == "health").unwrap();
    let error = table.next_row().err().unwrap();
    assert_eq!(error.message(), "this row has 2 cells, but the header has 1");
}
