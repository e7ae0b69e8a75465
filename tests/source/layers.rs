//! Which folder may import which. `docs/architecture.md` has the diagram. Test code is exempt.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    assert_no_violations,
    imports::{Import, imports_of},
    module_tree::{ModulePath, ModuleTree},
};

/// The library's top-level modules, lowest first. None may import from a later layer.
const LAYERS: &[&[&str]] = &[
    &["clock", "hash", "text"],
    &["platform"],
    &["file"],
    &["curve"],
    &["spatial"],
    &["score"],
    &["tree"],
    &["brain"],
    &["controller"],
    &["tactic"],
    &["tune"],
    &["nav"],
    &["plugin"],
    &["animation", "avian", "landmass"],
    &["overlay", "scenario"],
    &["rewind"],
    &["editor", "cli"],
    &["prelude"],
];

/// The folders in `games` that several games build on. Every other folder there is a game.
const SHARED_BY_GAMES: &[&str] = &["roster", "grid_game"];

const LIBRARY: &str = "src/lib.rs";
const BINARY: &str = "src/bin/ganas/main.rs";

#[test]
fn the_library_imports_only_from_lower_layers() {
    assert_no_violations(&upward_imports(&ModuleTree::from_disk(LIBRARY)));
}

#[test]
fn no_sibling_folders_import_each_other_in_a_cycle() {
    let mut violations = folder_cycles(&ModuleTree::from_disk(LIBRARY));
    violations.extend(folder_cycles(&ModuleTree::from_disk(BINARY)));
    assert_no_violations(&violations);
}

#[test]
fn no_game_is_imported_by_another_by_their_shared_code_or_by_the_playground() {
    let binary = ModuleTree::from_disk(BINARY);
    for game in ["arena", "campus", "football", "stealth", "trials"] {
        assert_eq!(game_of(&binary, &["games".into(), game.into()]), Some(game));
    }
    assert!(binary.modules.keys().any(|module| module == &["playground"]));
    assert_no_violations(&imports_of_games(&binary));
}

#[test]
fn the_editors_document_does_not_use_egui() {
    let library = ModuleTree::from_disk(LIBRARY);
    assert!(library.modules.keys().any(|module| module == &["editor", "document"]));
    assert_no_violations(&egui_in_document(&library));
}

fn is_inside(module: &[String], folder: &[&str]) -> bool {
    module.get(..folder.len()).is_some_and(|start| start == folder)
}

fn layer_of(module: &[String]) -> Option<usize> {
    let top_level = module.first()?;
    LAYERS.iter().position(|layer| layer.contains(&top_level.as_str()))
}

fn upward_imports(tree: &ModuleTree) -> Vec<String> {
    let mut violations = Vec::new();
    for (path, module) in &tree.modules {
        if path.len() == 1 && layer_of(path).is_none() {
            violations.push(format!("{} is in no layer: add it to LAYERS in {}", module.file, file!()));
        }
    }
    for import in imports_of(tree) {
        let Some(own_layer) = layer_of(&import.importer) else { continue };
        if let Some(higher) = import.modules().iter().find(|module| layer_of(module) > Some(own_layer)) {
            violations.push(format!("{import}, but {} is above {}", higher[0], import.importer[0]));
        }
    }
    violations
}

/// One folder's dependency on a sibling. The file `foo.rs` counts as part of the folder `foo`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Dependency {
    from: ModulePath,
    to: ModulePath,
}

/// The dependency between sibling folders that an import from `target` makes, if it makes one.
fn folder_dependency(tree: &ModuleTree, importer: &[String], target: &[String]) -> Option<Dependency> {
    // A module and one of its ancestors never differ, so a parent is not a sibling of its children.
    let depth = importer.iter().zip(target).position(|(a, b)| a != b)?;
    let from = importer[..=depth].to_vec();
    let to = target[..=depth].to_vec();
    let are_folders = tree.modules[&from].is_folder && tree.modules[&to].is_folder;
    are_folders.then_some(Dependency { from, to })
}

fn folder_cycles(tree: &ModuleTree) -> Vec<String> {
    let mut causes: BTreeMap<Dependency, BTreeSet<String>> = BTreeMap::new();
    for import in imports_of(tree) {
        for target in import.modules() {
            if let Some(dependency) = folder_dependency(tree, &import.importer, target) {
                causes.entry(dependency).or_default().insert(import.to_string());
            }
        }
    }

    let dependencies: Vec<&Dependency> = causes.keys().collect();
    let mut in_cycles: Vec<_> = causes
        .iter()
        .filter(|(Dependency { from, to }, _)| reachable_from(to, &dependencies).contains(from))
        .collect();
    // The dependency with the fewest imports is most likely the mistake, so it is listed first.
    in_cycles.sort_by_key(|(_, imports)| imports.len());

    let mut violations = Vec::new();
    for (Dependency { from, to }, imports) in in_cycles {
        let cycle = format!("{} → {} is part of a cycle", from.join("/"), to.join("/"));
        violations.extend(imports.iter().map(|import| format!("{cycle}: {import}")));
    }
    violations
}

fn reachable_from<'a>(start: &'a ModulePath, dependencies: &[&'a Dependency]) -> BTreeSet<&'a ModulePath> {
    let mut reached = BTreeSet::new();
    let mut to_visit = vec![start];
    while let Some(folder) = to_visit.pop() {
        if reached.insert(folder) {
            let outgoing = dependencies.iter().filter(|dependency| dependency.from == *folder);
            to_visit.extend(outgoing.map(|dependency| &dependency.to));
        }
    }
    reached
}

/// The name of the game that a module is part of.
fn game_of<'a>(tree: &ModuleTree, module: &'a [String]) -> Option<&'a str> {
    let [top_level, name, ..] = module else { return None };
    let is_folder_of_games = top_level == "games" && tree.modules[&module[..2]].is_folder;
    (is_folder_of_games && !SHARED_BY_GAMES.contains(&name.as_str())).then_some(name)
}

fn imports_of_games(tree: &ModuleTree) -> Vec<String> {
    let mut violations = Vec::new();
    for import in imports_of(tree) {
        let own_game = game_of(tree, &import.importer);
        let is_shared = SHARED_BY_GAMES.iter().any(|shared| is_inside(&import.importer, &["games", shared]));
        let is_restricted = own_game.is_some() || is_shared || is_inside(&import.importer, &["playground"]);
        if !is_restricted {
            continue;
        }

        let mut games = import.modules().iter().filter_map(|module| game_of(tree, module));
        if let Some(game) = games.find(|game| Some(*game) != own_game) {
            violations.push(format!("{import}, which is part of the game {game}"));
        }
    }
    violations
}

fn egui_in_document(tree: &ModuleTree) -> Vec<String> {
    let is_from_egui = |import: &Import| import.external_crate().is_some_and(|name| name.contains("egui"));
    imports_of(tree)
        .into_iter()
        .filter(|import| is_inside(&import.importer, &["editor", "document"]) && is_from_egui(import))
        .map(|import| format!("{import}, which is part of egui"))
        .collect()
}

/// Small crates that show that each rule can fail.
mod self_tests {
    use super::*;

    /// The violations in a library whose `curve.rs` is this text.
    fn upward_imports_of_curve(text: &str) -> Vec<String> {
        upward_imports(&ModuleTree::from_texts(&[
            ("src/lib.rs", "mod file; mod curve; mod brain; pub use brain::Brain as Renamed;"),
            ("src/file.rs", "pub struct Source;"),
            ("src/curve.rs", text),
            ("src/brain.rs", "use crate::{curve, file::Source}; pub struct Brain; pub fn load() {}"),
        ]))
    }

    #[test]
    fn an_import_from_a_later_layer_names_its_file_and_path() {
        assert_eq!(
            upward_imports_of_curve("use crate::{brain::Brain, file::Source};"),
            ["src/curve.rs imports `crate::brain::Brain`, but brain is above curve"]
        );
    }

    #[test]
    fn an_import_is_found_however_it_is_written() {
        for text in [
            "use super::brain::{self as other};",
            "use crate::brain::*;",
            "use crate::Renamed;",
            "use super::*; fn f() { brain::load(); }",
            "use super::*; struct S(Vec<Renamed>);",
            "fn f() { use crate::brain::load; }",
            "fn f() { println!(\"{}\", [crate::brain::load()]); }",
            "mod inner { type T = super::super::brain::Brain; }",
            "#[cfg(not(test))] use crate::brain;",
        ] {
            assert_eq!(upward_imports_of_curve(text).len(), 1, "{text}");
        }
    }

    #[test]
    fn test_code_and_variables_are_not_imports() {
        for text in [
            "#[cfg(test)] mod tests { use crate::brain::Brain; }",
            "#[cfg(all(test, unix))] use crate::brain::Brain;",
            "use super::*; fn f(brain: u8) -> u8 { brain }",
        ] {
            assert_no_violations(&upward_imports_of_curve(text));
        }
    }

    #[test]
    fn a_new_top_level_module_must_be_given_a_layer() {
        let tree = ModuleTree::from_texts(&[("src/lib.rs", "mod novel;"), ("src/novel.rs", "")]);
        assert!(upward_imports(&tree)[0].starts_with("src/novel.rs is in no layer"));
    }

    /// The violations where `a` imports `b`, `b` imports `c`, and a file in `c` has this text.
    fn cycles_with(text: &str) -> Vec<String> {
        folder_cycles(&ModuleTree::from_texts(&[
            ("src/lib.rs", "mod plugin;"),
            ("src/plugin.rs", "mod a; mod b; mod c; pub use a::*; pub struct Plugin(A);"),
            ("src/plugin/a.rs", "mod inner; pub use inner::A;"),
            ("src/plugin/a/inner.rs", "pub struct A(crate::plugin::b::B);"),
            ("src/plugin/b.rs", "mod inner; pub struct B(super::c::C);"),
            ("src/plugin/b/inner.rs", ""),
            ("src/plugin/c.rs", "mod inner; pub struct C;"),
            ("src/plugin/c/inner.rs", text),
        ]))
    }

    #[test]
    fn a_cycle_is_found_through_the_parents_re_export() {
        assert_eq!(
            cycles_with("use crate::plugin::A;"),
            [
                "plugin/a → plugin/b is part of a cycle: src/plugin/a/inner.rs imports `crate::plugin::b::B`",
                "plugin/b → plugin/c is part of a cycle: src/plugin/b.rs imports `super::c::C`",
                "plugin/c → plugin/a is part of a cycle: src/plugin/c/inner.rs imports `crate::plugin::A`",
            ]
        );
    }

    #[test]
    fn importing_the_parents_own_item_makes_no_cycle() {
        assert_no_violations(&cycles_with("use crate::plugin::Plugin;"));
    }

    #[test]
    fn only_a_game_itself_and_the_code_that_lists_games_may_import_it() {
        let import = "use crate::games::Map;";
        let tree = ModuleTree::from_texts(&[
            ("bin/main.rs", "mod games; mod playground; use games::Map;"),
            ("bin/games.rs", "mod arena; mod campus; mod roster; pub use arena::Map;"),
            ("bin/games/arena.rs", "mod view; use super::roster; pub struct Map;"),
            ("bin/games/arena/view.rs", import),
            ("bin/games/campus.rs", "mod view;"),
            ("bin/games/campus/view.rs", import),
            ("bin/games/roster.rs", import),
            ("bin/playground.rs", import),
        ]);
        let expected = ["bin/games/campus/view.rs", "bin/games/roster.rs", "bin/playground.rs"]
            .map(|file| format!("{file} imports `crate::games::Map`, which is part of the game arena"));
        assert_eq!(imports_of_games(&tree), expected);
    }

    #[test]
    fn egui_is_found_in_the_document_directly_or_through_the_parent() {
        for text in ["use bevy_egui::egui;", "use super::Ui;", "fn f(_: egui_plot::Plot) {}"] {
            let tree = ModuleTree::from_texts(&[
                ("src/lib.rs", "mod editor;"),
                ("src/editor.rs", "mod document; use bevy_egui::egui::Ui;"),
                ("src/editor/document.rs", text),
            ]);
            assert_eq!(egui_in_document(&tree).len(), 1, "{text}");
        }
    }
}
