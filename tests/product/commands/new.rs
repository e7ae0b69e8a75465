//! `ganas new`, and `ganas tutorial` where it cannot open.

use super::*;

#[test]
fn the_copy_is_used_in_its_folder_and_nothing_is_overwritten() {
    let dir = TestDir::new();
    let hash = || dir.run("sim utility_simple --json --seconds 40").json()[0]["hash"].clone();
    let shipped = hash();
    assert_eq!(dir.run("new .").status, 0);
    assert_eq!(hash(), shipped);
    assert!(dir.read("brains/football/stock.brain.ron").contains("shoot"));

    let edited = dir.read("brains/red.brain.ron").replace("Constant(0.3)", "Constant(2)");
    dir.write("brains/red.brain.ron", &edited);
    fs::remove_file(dir.path().join("brains/green.brain.ron")).unwrap();
    let printed = dir.run("new .").stdout;
    assert!(printed.contains("Kept your ./brains/red.brain.ron"), "{printed}");
    assert!(printed.contains("Wrote 1 of"), "{printed}");
    assert_eq!(dir.read("brains/red.brain.ron"), edited);
    assert_ne!(hash(), shipped);
}

#[test]
fn a_game_depends_on_this_source_and_has_a_name_that_cargo_takes() {
    let dir = TestDir::new();
    for (folder, name) in [("Mi_Juego", "mi-juego"), ("3d", "game-3d"), ("bevy", "game-bevy")] {
        assert_eq!(dir.run(&format!("new --game {folder} --chapter 13")).status, 0);
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
            .current_dir(dir.path().join(folder));
        let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
        let package = &metadata["packages"][0];
        assert_eq!(package["name"], name);
        let dependencies = array(&package["dependencies"]);
        assert!(dependencies.iter().any(|dependency| dependency["path"] == env!("CARGO_MANIFEST_DIR")));
    }
    assert_eq!(dir.read("3d/src/main.rs"), include_str!("../../../tutorial/finished/13-targets/src/main.rs"));
    assert_eq!(dir.run("check 3d/assets").status, 0);
}

#[test]
fn a_new_game_has_the_commands() {
    let dir = TestDir::new();
    let printed = dir.run("new --game cats").stdout;
    assert!(printed.contains("`cargo run -- compare`"), "{printed}");
    assert!(dir.read("cats/Cargo.toml").contains("ganas/cli"));
    assert!(dir.read("cats/src/main.rs").contains("ganas::cli::run"));
    assert!(dir.read("cats/src/scenario.rs").contains("impl Scenario"));
    assert_eq!(dir.run("check cats/assets").status, 0);
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cure() {
    let dir = TestDir::new();
    dir.write("taken", "mine");
    dir.run("new taken").assert_fails(1, "choose another folder");
    dir.run("new --game cats --ganas nowhere").assert_fails(1, "--ganas DIR");
    dir.run("new --game cats --chapter 3").assert_fails(2, "12");
    dir.run("new --game cats --chapter 17").assert_fails(2, "16, 18");
    dir.run("tutorial --chapter 12").assert_fails(2, "10, 11, 17, 19");
    dir.run("tutorial --lang es").assert_fails(1, "tutorial/es");
    assert_eq!(dir.read("taken"), "mine");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
}

#[test]
fn the_3d_chapter_has_a_project_too() {
    let dir = TestDir::new();
    assert_eq!(dir.run("new --game castle --chapter 22").status, 0);
    assert!(dir.read("castle/assets/guard.brain.ron").contains("patrol"));
}
