//! Follows each path in a crate, through re-exports, to the module that defines what it names.

use std::fmt;

use crate::module_tree::{ModulePath, ModuleTree, joined};

/// A path that is written in a module, and where it leads.
pub struct Import {
    pub importer: ModulePath,
    file: String,
    pub written: String,
    route: Route,
}

impl Import {
    /// The modules that the path depends on: those that re-export the item, and the one that defines it.
    pub fn modules(&self) -> &[ModulePath] {
        &self.route.modules
    }

    /// The crate that the item comes from, if that is not this one.
    pub fn external_crate(&self) -> Option<&str> {
        match &self.route.end {
            Definition::External(name) => Some(name),
            Definition::Module(_) | Definition::Item => None,
        }
    }
}

impl fmt::Display for Import {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} imports `{}`", self.file, self.written)
    }
}

pub fn imports_of(tree: &ModuleTree) -> Vec<Import> {
    let mut resolver = Resolver { tree, in_progress: Vec::new() };
    let mut imports = Vec::new();
    for (importer, module) in &tree.modules {
        for path in &module.paths {
            let route = resolver.resolve(importer, path);
            // A use of an imported name is left out, unless it leads further than the `use` that imported it.
            if let Some(original) = module.aliases.get(&path[0])
                && original != path
                && resolver.resolve(importer, original).modules == route.modules
            {
                continue;
            }
            imports.push(Import {
                importer: importer.clone(),
                file: module.file.clone(),
                written: path.join("::"),
                route,
            });
        }
    }
    imports
}

/// What a path names.
enum Definition {
    Module(ModulePath),
    /// A type, function or constant of this crate.
    Item,
    /// Anything else, with the first segment of its path.
    External(String),
}

struct Route {
    /// The modules that were passed on the way.
    modules: Vec<ModulePath>,
    end: Definition,
}

impl Route {
    fn to_module(module: ModulePath) -> Self {
        Self { modules: vec![module.clone()], end: Definition::Module(module) }
    }

    fn followed_by(mut self, next: Route) -> Self {
        self.modules.extend(next.modules);
        Self { modules: self.modules, end: next.end }
    }
}

struct Resolver<'a> {
    tree: &'a ModuleTree,
    /// The names that are being looked up, each after its module. Glob imports can form loops.
    in_progress: Vec<Vec<String>>,
}

impl Resolver<'_> {
    fn resolve(&mut self, from: &[String], path: &[String]) -> Route {
        let first = if path[0] == "crate" {
            Some(Route::to_module(Vec::new()))
        } else {
            self.look_up(from, &path[0])
        };
        let Some(mut route) = first else {
            return Route { modules: Vec::new(), end: Definition::External(path[0].clone()) };
        };

        for name in &path[1..] {
            // The rest of a path after an item names a variant or a method.
            let Definition::Module(module) = &route.end else { break };
            // An item that a macro defines cannot be seen, so it counts as this module's own.
            let unseen = Route { modules: Vec::new(), end: Definition::Item };
            let next = self.look_up(module, name).unwrap_or(unseen);
            route = route.followed_by(next);
        }
        route
    }

    fn look_up(&mut self, module: &[String], name: &str) -> Option<Route> {
        let full_name = joined(module, name);
        if name == "self" {
            return Some(Route::to_module(module.to_vec()));
        }
        if name == "super" {
            return Some(Route::to_module(module.split_last()?.1.to_vec()));
        }
        if self.tree.modules.contains_key(&full_name) {
            return Some(Route::to_module(full_name));
        }
        if self.tree.modules[module].items.contains(name) {
            return Some(Route { modules: Vec::new(), end: Definition::Item });
        }
        if self.in_progress.contains(&full_name) {
            return None;
        }

        self.in_progress.push(full_name);
        let route = self.look_up_imported(module, name);
        self.in_progress.pop();
        route
    }

    fn look_up_imported(&mut self, module_path: &[String], name: &str) -> Option<Route> {
        let module = &self.tree.modules[module_path];
        if let Some(original) = module.aliases.get(name) {
            return Some(self.resolve(module_path, original));
        }
        for glob in &module.globs {
            let route = self.resolve(module_path, glob);
            if let Definition::Module(source) = &route.end
                && let Some(next) = self.look_up(source, name)
            {
                return Some(route.followed_by(next));
            }
        }
        None
    }
}
