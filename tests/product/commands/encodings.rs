//! Every kind of file, with the encodings, line endings and names that people really save it with.

use super::{formats::samples, *};

const XML: &str = "<?xml version=\"1.0\"?>\n<root BTCPP_format=\"4\">\n    <BehaviorTree ID=\"Main\">\n    <Sequence><Look/><Walk/></Sequence></BehaviorTree>\n</root>\n";
/// The name and text of a file for each format that belongs to another tool.
const FOREIGN_FILES: [(&str, &str); 7] = [
    ("grid.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"),
    ("grid.scen", "version 1\n0    grid.map    3    2    0    0    2    0    4\n"),
    ("tree.xml", XML),
    (
        "godot.tres",
        "[gd_resource type=\"Curve\" format=3]\n\n[resource]\n_data = [Vector2(0, 1), 0.0, 2.0, 0, 0, Vector2(1, 0), 0.0, 0.0, 0, 0]\n",
    ),
    (
        "unity.asset",
        "%YAML 1.1\nA:\n    m_Curve:\n    - time: 0\n      value: 1\n    - time: 1\n      value: 0\n",
    ),
    ("unreal.json", "[\n    {\"Name\": \"A\", \"0\": 1, \"1\": 3}\n]\n"),
    ("sheet.csv", "x,y\n0,1\n1,3\n"),
];
/// Commands that together read every file. An `@` marks the name of a file.
const COMMANDS: [&str; 17] = [
    "curve sample @sample.curve.ron --at 0.2 --json",
    "curve sample @godot.tres --at 0.2 --json",
    "curve sample @unity.asset --at 0.2 --json",
    "curve sample @unreal.json --at 0.2 --json",
    "curve sample @sheet.csv --at 0.2 --json",
    "decide @sample.brain.ron --table @sample.examples.csv --json",
    "decide @heir.brain.ron --input health=30 --json",
    "check @sample.brain.ron --examples @sample.examples.csv --json",
    "check @sample.tactic.ron @arena.recording.json --json",
    "tree trace @sample.tree.ron --input b=1 --ticks 4 --json",
    "tree trace @tree.xml --ticks 2 --json",
    "path @grid.map --scen @grid.scen --json",
    "report @shard.jsonl --json",
    "sim @arena.map.ron --seconds 5 --json",
    "sim @football.map.ron --seconds 2 --json",
    "sim @stealth.map.ron --seconds 5 --json",
    "sim @campus.map.ron --seconds 5 --json",
];

/// The name and text of every frozen sample and every foreign file.
pub fn all_files() -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(samples()).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        files.push((name, fs::read_to_string(entry.path()).unwrap()));
    }
    for (name, text) in FOREIGN_FILES {
        files.push((name.to_owned(), text.to_owned()));
    }
    files.sort();
    files
}

/// The commands that read a file, by its own name or through another.
pub fn commands_for(name: &str) -> Vec<String> {
    let named_file = match name {
        "sample.team.ron" | "formation.ron" | "roles.ron" | "kicker.brain.ron" => "football.map.ron",
        "walker.brain.ron" | "idler.brain.ron" => "heir.brain.ron",
        "generated.map.ron" => return vec!["sim generated.map.ron --seconds 5 --json".to_owned()],
        other => other,
    };
    COMMANDS
        .iter()
        .filter(|line| line.contains(&format!("@{named_file}")))
        .map(|line| line.replace('@', ""))
        .collect()
}

/// What each command prints, with the files in `folder`, named by `rename` and written by `save`.
fn results(folder: &str, rename: fn(&str) -> String, save: impl Fn(&str, String) -> Vec<u8>) -> Vec<String> {
    let dir = TestDir::new();
    let files = all_files();
    for (name, text) in &files {
        let mut text = text.clone();
        // Only RON files refer to others. A recording holds its own copies of files.
        if name.ends_with(".ron") {
            for (other, _) in &files {
                text = text.replace(&format!("\"{other}\""), &format!("{:?}", rename(other)));
            }
        }
        let path = rename(name);
        let file_name = path.rsplit('\\').next().unwrap();
        dir.write(&format!("{folder}/{file_name}"), save(name, text));
    }

    let expand = |word: &str| match word.strip_prefix('@') {
        Some(name) => format!("{folder}/{}", rename(name)),
        None => word.to_owned(),
    };
    let mut results = Vec::new();
    for line in COMMANDS {
        let words: Vec<String> = line.split(' ').map(expand).collect();
        let mut objects = dir.run(&words.join(" ")).json();
        for object in objects.iter_mut().filter_map(Value::as_object_mut) {
            // These fields hold the names of files, which are meant to differ.
            object.retain(|field, _| !["map", "file", "name"].contains(&field.as_str()));
        }
        results.push(format!("{line}: {objects:?}"));
    }
    results
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_kind_of_file_gives_the_same_result_however_it_was_saved() {
    let clean = results("files", str::to_owned, |_, text| text.into());
    let ways: [(&str, fn(&str, String) -> Vec<u8>); 6] = [
        ("a byte-order mark", |_, text| format!("\u{feff}{text}").into()),
        ("UTF-16", |_, text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("big-endian UTF-16", |_, text| utf16(&text, u16::to_be_bytes)),
        ("CRLF and blank lines at the end", |_, text| (text + "\n\n \n").replace('\n', "\r\n").into()),
        ("no line break at the end", |_, text| text.trim_end().into()),
        ("tabs", |name, text| {
            // YAML forbids tabs, and a recording's only indentation is inside its strings.
            if name.ends_with(".asset") || name.ends_with(".recording.json") {
                return text.into();
            }
            text.replace("    ", "\t").into()
        }),
    ];
    for (way, save) in ways {
        for (result, expected) in results("files", str::to_owned, save).iter().zip(&clean) {
            assert_eq!(result, expected, "with {way}");
        }
    }
    let names: [(&str, fn(&str) -> String); 3] = [
        ("accents", |name| format!("ñandú-{name}")),
        ("upper-case endings", |name| {
            let (stem, extension) = name.split_once('.').unwrap();
            format!("{stem}.{}", extension.to_uppercase())
        }),
        ("backslashes", |name| format!("..\\años\\{name}")),
    ];
    for (way, rename) in names {
        for (result, expected) in results("años", rename, |_, text| text.into()).iter().zip(&clean) {
            assert_eq!(result, expected, "with {way}");
        }
    }
}

#[test]
fn keys_and_fields_may_come_in_any_order() {
    let dir = TestDir::new();
    let keys = "[(y: 1, x: 1), (x: 0, y: 0), (next: Step, y: 0.2, x: 0.5)]";
    dir.write("a.curve.ron", format!("(shape: Keys({keys}), about: \"Añejo\", version: 1)"));
    assert_eq!(dir.run("curve sample a.curve.ron --at 0.25,0.75 --json").json()[0]["y"], json!([0.1, 0.2]));
}
