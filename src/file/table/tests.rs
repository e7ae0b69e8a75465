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
        quoted.replace(',', ", "),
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

fn example_error(table: &str) -> String {
    let faults = Example::read_all(&red(), &Source::new("a.csv", table)).unwrap_err();
    let fault = faults.iter().next().unwrap();
    format!("{}: {}", fault.line().unwrap(), fault.message())
}

#[test]
fn no_row_is_swallowed_or_shifted_silently() {
    const UNCLOSED: &str = "2: a quote in this row is not closed on its line";
    for (rows, expected) in [
        ("20,15,heal,\"big\n90,15,fear,ok\n", UNCLOSED),
        ("20,15,heal,\"big\n90,15,fear,\"small\n50,2,patrol,ok\n", UNCLOSED),
        ("20,15,heal,\"big\n90,15,fear,a cut of 2\"\n", UNCLOSED),
        ("20,15,heal,ok\n90,15,fear\n", "3: this row has 3 cells, but the header has 4"),
        ("20,15,heal,ok,more\n", "2: this row has 5 cells, but the header has 4"),
        ("20,15,heal,\n20,5,15,heal,\n", "3: this row has 5 cells, but the first has 4"),
    ] {
        assert_eq!(example_error(&format!("health,player_distance,expect,note\n{rows}")), expected, "{rows}");
    }
    let above = example_error("20,15,heal\nhealth,player_distance,expect\n90,15,fear\n");
    assert_eq!(above, "1: this row is above the header, which is on line 2");
    assert_eq!(example_error("health,player_distance,expect,Expect\n"), "1: \"Expect\" is given twice");
}

#[test]
fn a_note_of_several_lines_is_one_cell() {
    let table = "health,player_distance,expect,note\n20,15,heal,\"a \"\"big\"\" wound,\nvery, very big\"\n90,15,fear,\n";
    assert_eq!(Example::read_all(&red(), &Source::new("a.csv", table)).unwrap().len(), 2);
}

#[test]
fn a_number_that_may_have_thousands_is_read_only_if_the_others_show_the_decimal_mark() {
    for (cell, other, expected) in [
        ("1,250", "0,5", Some(1.25)),
        ("1.250", "0.5", Some(1.25)),
        ("1,2500", "7", Some(1.25)),
        ("1,250", "7", None),
        ("1.250", "7", None),
        ("1.250", "0,5", None),
        ("-1,250", "0.5", None),
    ] {
        for separator in [";", "\t"] {
            let text = format!("Version 1.5 of 2,5\nhealth;player_distance\n{cell};{other}\n")
                .replace(';', separator);
            let source = Source::new("a.csv", &text);
            let inputs = InputTable::open(&red(), &source).unwrap().next_row();
            assert_eq!(
                inputs.ok().map(|inputs| inputs.unwrap().column("health").unwrap()[0]),
                expected,
                "{text}"
            );
        }
    }
}

#[test]
fn a_new_row_lengthens_the_others_and_never_looks_like_thousands() {
    let source = Source::new("a.csv", "a;b\r\n1;2\r\n");
    let table = super::Table::open(&source, |title| title == "a").unwrap();
    let cell = |title: &str, text: &str| super::TitledCell { title: title.to_owned(), text: text.to_owned() };
    let text = table.with_row(&[cell("A", "1.125"), cell("c", "x")]).unwrap();
    assert_eq!(text, "a;b;c\r\n1;2;\r\n1.1250;;x\r\n");
}

#[test]
fn rows_that_lack_the_columns_that_the_editor_added_later_still_open() {
    let table = "health,player_distance,expect,running,modifier@fear\n20,15,heal\n90,15,fear,patrol,0.1\n";
    assert_eq!(Example::read_all(&red(), &Source::new("a.csv", table)).unwrap().len(), 2);
}

#[test]
fn a_misspelt_optional_column_of_examples_is_not_ignored() {
    for title in ["runing", "Modifer@fear"] {
        let error = example_error(&format!("health,player_distance,expect,{title}\n"));
        assert_eq!(error, format!("1: unknown column {title:?}"));
    }
}

#[test]
fn path_queries_under_a_header_in_another_order_are_refused() {
    let grid = Grid::from_fn(4, 3, |_, _| true);
    let read = |ends: &str| {
        let text = format!("bucket,map,width,height,{ends},length\n0,room,4,3,0,0,1,2,3\n");
        grid.read_moving_ai_queries(&Source::new("a.scen", &text))
    };
    assert_eq!(read("Start X,Start Y,Goal X,Goal Y").unwrap(), [[[0, 0], [1, 2]]]);
    assert_eq!(read("start_y,start_x,goal_y,goal_x").unwrap_err().line(), Some(1));
}
