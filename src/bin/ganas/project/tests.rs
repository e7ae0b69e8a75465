use std::fs;

use super::*;

fn zip_of(paths: &[&str]) -> Vec<u8> {
    let mut archive = Archive::default();
    for path in paths {
        archive.insert(path, "()");
    }
    archive.to_zip()
}

fn paths_in(zip: &[u8]) -> Vec<String> {
    from_zip("work.zip", zip, MAX_ZIP_BYTES).unwrap().files().map(|(path, _)| path.to_owned()).collect()
}

#[test]
fn a_folder_round_the_project_is_taken_away() {
    assert_eq!(
        paths_in(&zip_of(&["work/brains/a.brain.ron", "work/ganas.ron"])),
        ["brains/a.brain.ron", "ganas.ron"]
    );
    assert_eq!(paths_in(&zip_of(&["brains/a.brain.ron"])), ["brains/a.brain.ron", "ganas.ron"]);
}

#[test]
fn a_zip_with_no_start_file_opens_on_its_own_map() {
    let project = from_zip("work.zip", &zip_of(&["maps/lab.map.ron"]), MAX_ZIP_BYTES).unwrap();
    let (_, start) = project.files().find(|(path, _)| *path == START_FILE).unwrap();
    assert_eq!(start, b"(version: 1, map: \"maps/lab.map.ron\", seed: 0, tutorial: false)\n");
}

#[test]
fn a_zip_of_something_else_is_refused() {
    let error = from_zip("photos.zip", &zip_of(&["cat.png"]), MAX_ZIP_BYTES).unwrap_err();
    assert_eq!(error.message(), "photos.zip has no map, brain or curve");
}

#[test]
fn unpacking_again_never_replaces_work() {
    let folder = tempfile::tempdir().unwrap();
    let zip = Files::tidy(folder.path().join("work.zip"));
    fs::write(&zip, zip_of(&["brains/a.brain.ron"])).unwrap();
    let first = unpack_beside(&zip).unwrap();
    assert_eq!(unpack_beside(&zip).unwrap(), first);

    let brain = first.join("brains/a.brain.ron");
    fs::write(&brain, "edited").unwrap();
    assert!(unpack_beside(&zip).unwrap().ends_with("work-2"));
    assert_eq!(fs::read_to_string(brain).unwrap(), "edited");
}
