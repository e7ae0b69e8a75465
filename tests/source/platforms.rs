//! What a browser lacks is used only behind `platform`. It would compile for the web, and panic or fail there.

use crate::{
    assert_no_violations,
    imports::{Import, imports_of},
    module_tree::ModuleTree,
};

const DESKTOP_ONLY: &[&str] = &["std::fs", "std::thread", "std::time::Instant", "std::time::SystemTime"];

/// These run only on the desktop, or use threads only where `platform` says that there are several.
const LIBRARY_EXCEPTIONS: &[&str] =
    &["platform::desktop", "cli", "scenario::tuning::run_log", "scenario::comparison::play"];
/// The second only asks how many cores there are, to which a browser gives an error that it handles.
const BINARY_EXCEPTIONS: &[&str] = &["commands::new", "playground::experiments::setup"];

fn desktop_only_imports(root: &str, exceptions: &[&str]) -> Vec<String> {
    let is_excepted =
        |import: &Import| exceptions.iter().any(|name| import.importer.join("::").starts_with(name));
    imports_of(&ModuleTree::from_disk(root))
        .iter()
        .filter(|import| {
            DESKTOP_ONLY.iter().any(|name| import.written.starts_with(name)) && !is_excepted(import)
        })
        .map(|import| format!("{import}, which a browser lacks: use `platform`, or Bevy's `Instant`"))
        .collect()
}

#[test]
fn files_threads_and_clocks_are_reached_through_the_platform_module() {
    assert_no_violations(&desktop_only_imports("src/lib.rs", LIBRARY_EXCEPTIONS));
    assert_no_violations(&desktop_only_imports("src/bin/ganas/main.rs", BINARY_EXCEPTIONS));
}

#[test]
fn the_check_finds_the_desktops_own_code_when_that_is_not_excepted() {
    let found = desktop_only_imports("src/lib.rs", &[]).join("\n");
    assert!(found.contains("disk.rs imports `std::fs"), "{found}");
}
