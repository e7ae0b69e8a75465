//! Reads a crate's modules, with the names that each defines and uses. Test code is left out.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    Attribute, Expr, Item, Meta, Token, UseTree,
    punctuated::Punctuated,
    visit::{self, Visit},
};

use crate::{macro_paths::paths_in_macro, project_root};

/// The segments of a path, such as `["crate", "file", "Source"]`.
pub type Segments = Vec<String>;

/// A module's place below the crate root, such as `["editor", "panels"]`.
pub type ModulePath = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// The file that holds it, from the project's root.
    pub file: String,
    /// Whether any of its child modules has a file of its own.
    pub is_folder: bool,
    /// The names of the types, functions and constants that it defines.
    pub items: BTreeSet<String>,
    /// Each name that a `use` brings in, and the path that it stands for.
    pub aliases: BTreeMap<String, Segments>,
    /// The path before each `::*`.
    pub globs: Vec<Segments>,
    /// Every path that is written in it, in a `use` or in code.
    pub paths: BTreeSet<Segments>,
}

pub struct ModuleTree {
    pub modules: BTreeMap<ModulePath, Module>,
}

impl ModuleTree {
    /// Reads one of this project's crates, from a root file such as `src/lib.rs`.
    pub fn from_disk(root_file: &str) -> Self {
        Self::read(root_file, &|file| fs::read_to_string(project_root().join(file)).ok())
    }

    /// Reads a crate from pairs of a file's name and text. The first is the root.
    pub fn from_texts(files: &[(&str, &str)]) -> Self {
        let texts = BTreeMap::from_iter(files.iter().copied());
        Self::read(files[0].0, &|file| texts.get(file).map(|text| text.to_string()))
    }

    fn read(root_file: &str, read_file: &dyn Fn(&str) -> Option<String>) -> Self {
        let root_folder = Path::new(root_file).parent().unwrap().to_str().unwrap();
        let mut loader = Loader { root_folder, read_file, modules: BTreeMap::new() };
        loader.add_file(Vec::new(), root_file);
        Self { modules: loader.modules }
    }
}

struct Loader<'a> {
    root_folder: &'a str,
    read_file: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<ModulePath, Module>,
}

impl Loader<'_> {
    fn add_file(&mut self, path: ModulePath, file: &str) {
        let text = (self.read_file)(file).unwrap_or_else(|| panic!("cannot read {file}"));
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.add_module(path, file, &syntax.items);
    }

    fn add_module(&mut self, path: ModulePath, file: &str, items: &[Item]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        for item in items.iter().filter(|item| !is_test_only(attributes_of(item))) {
            let Item::Mod(child) = item else {
                module.items.extend(name_of(item));
                module.visit_item(item);
                continue;
            };

            let child_path = joined(&path, &child.ident.to_string());
            if let Some((_, child_items)) = &child.content {
                self.add_module(child_path, file, child_items);
            } else {
                let child_file = format!("{}/{}.rs", self.root_folder, child_path.join("/"));
                self.add_file(child_path, &child_file);
                module.is_folder = true;
            }
        }
        self.modules.insert(path, module);
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_use(&joined(prefix, &path.ident.to_string()), &path.tree),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(prefix, tree);
                }
            }
            UseTree::Name(name) => self.add_alias(prefix, &name.ident, None),
            UseTree::Rename(rename) => self.add_alias(prefix, &rename.ident, Some(&rename.rename)),
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                self.paths.insert(prefix.to_vec());
            }
        }
    }

    fn add_alias(&mut self, prefix: &[String], name: &syn::Ident, new_name: Option<&syn::Ident>) {
        let path = if name == "self" { prefix.to_vec() } else { joined(prefix, &name.to_string()) };
        let alias = match new_name {
            Some(new_name) => new_name.to_string(),
            None => path.last().unwrap().clone(),
        };
        self.aliases.insert(alias, path.clone());
        self.paths.insert(path);
    }

    /// Keeps a path unless it is one lower-case word, which is most likely a variable.
    fn add_path_unless_variable(&mut self, path: Segments) {
        if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
            self.paths.insert(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path_unless_variable(segments_of(path));
        visit::visit_path(self, path);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let Expr::Path(function) = &*call.func {
            self.paths.insert(segments_of(&function.path));
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        for path in paths_in_macro(call) {
            self.add_path_unless_variable(path);
        }
        visit::visit_macro(self, call);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !is_test_only(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    /// Skips `pub(in crate::plugin)`, which imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

pub fn joined(path: &[String], name: &str) -> Vec<String> {
    let mut path = path.to_vec();
    path.push(name.to_owned());
    path
}

fn segments_of(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn attributes_of(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Whether the attributes have `#[cfg(test)]` or `#[cfg(all(test, …))]`.
fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg") && requires_test(&attribute.meta))
}

fn requires_test(condition: &Meta) -> bool {
    match condition {
        Meta::Path(name) => name.is_ident("test"),
        Meta::List(list) if list.path.is_ident("cfg") || list.path.is_ident("all") => {
            let conditions = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap();
            conditions.iter().any(requires_test)
        }
        _ => false,
    }
}
