use super::*;

const LIMIT: u64 = 1 << 20;

fn zip_of(paths: &[&str]) -> Vec<u8> {
    let mut archive = Archive::default();
    for path in paths {
        archive.insert(path, "()");
    }
    archive.to_zip()
}

fn refusal(zip: &[u8]) -> String {
    Archive::from_zip("work.zip", zip, LIMIT).unwrap_err().to_string()
}

#[test]
fn files_come_back_byte_for_byte() {
    let mut archive = Archive::default();
    archive.insert("brains/niño.brain.ron", "(nodes: [])\r\n");
    archive.insert("utf16.csv", [0xff, 0xfe, b'a', 0]);
    assert_eq!(Archive::from_zip("work.zip", &archive.to_zip(), LIMIT).unwrap(), archive);
}

#[test]
fn what_archivers_add_is_left_out_and_their_separators_are_read() {
    let zip = zip_of(&["brains\\a.ron", "./b.ron", "__MACOSX/._b.ron", ".DS_Store", ".ganas/unsaved.json"]);
    let archive = Archive::from_zip("work.zip", &zip, LIMIT).unwrap();
    assert_eq!(Vec::from_iter(archive.files().map(|(path, _)| path)), ["b.ron", "brains/a.ron"]);
}

#[test]
fn a_path_that_leaves_the_folder_or_that_windows_cannot_store_is_refused() {
    let long = "a".repeat(300);
    for path in
        ["../a.ron", "a/../../b", "..\\a", "/etc/a", "C:/a.ron", "a:b", "nul.ron", "a/COM1", "a./b", &long]
    {
        assert!(refusal(&zip_of(&[path])).contains("is not safe"), "{path}");
    }
}

#[test]
fn paths_that_differ_only_in_letter_case_are_refused() {
    assert!(refusal(&zip_of(&["Red.ron", "red.ron"])).contains("twice"));
}

#[test]
fn content_is_limited_over_all_files() {
    let mut archive = Archive::default();
    archive.insert("a", vec![0; LIMIT as usize]);
    assert!(Archive::from_zip("work.zip", &archive.to_zip(), LIMIT).is_ok());
    archive.insert("b", [0]);
    assert!(refusal(&archive.to_zip()).contains("limit of 1 MiB"));
}

#[test]
fn too_many_entries_are_refused() {
    let paths: Vec<String> = (0..=MAX_ENTRIES).map(|number| number.to_string()).collect();
    assert!(refusal(&zip_of(&Vec::from_iter(paths.iter().map(String::as_str)))).contains("2000 entries"));
}

#[test]
fn a_zip_that_is_cut_short_or_changed_never_gives_other_content() {
    let zip = zip_of(&["a.ron"]);
    for position in 0..zip.len() {
        assert!(refusal(&zip[..position]).contains("cannot open work.zip"));
        let mut changed = zip.clone();
        changed[position] ^= 0x41;
        let archive = Archive::from_zip("work.zip", &changed, LIMIT).unwrap_or_default();
        assert!(archive.files().all(|(_, content)| content == b"()"), "{position}");
    }
}
