//! Habits that make code slow to read or its results unstable, which no Clippy lint refuses.

use std::{
    fs,
    path::{Path, PathBuf},
};

use syn::{
    BinOp, Expr, Pat, Token,
    punctuated::Punctuated,
    visit::{self, Visit},
};

use crate::{assert_no_violations, macro_paths::paths_in_macro, project_root};

const JOINED_BINDINGS: &str = "give each binding a `let` of its own";
const JOINED_CONDITIONS: &str = "assert each condition by itself";
const JOINED_COMPARISONS: &str = "compare each pair of values by itself";
const UNSTABLE_HASHER: &str = "use a hasher whose results cannot change with the version of Rust";

#[test]
fn all_our_rust_is_plain() {
    let mut files = Vec::new();
    for folder in ["benches", "examples", "src", "tests", "tutorial"] {
        find_rust_files(&project_root().join(folder), &mut files);
    }
    files.sort();
    assert!(files.contains(&project_root().join("src/lib.rs")));

    let mut violations = Vec::new();
    for file in files {
        let name = file.strip_prefix(project_root()).unwrap().display().to_string();
        violations.extend(check(&name, &fs::read_to_string(&file).unwrap()));
    }
    assert_no_violations(&violations);
}

fn find_rust_files(folder: &Path, files: &mut Vec<PathBuf>) {
    // The published crate has no `benches`.
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries {
        let path = entry.unwrap().path();
        let is_build_output = path.ends_with("target") && folder.join("Cargo.toml").exists();
        if path.is_dir() && !is_build_output {
            find_rust_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
}

fn check(file: &str, text: &str) -> Vec<String> {
    let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}"));
    let mut checker = Checker { file, function: None, violations: Vec::new() };
    checker.visit_file(&syntax);
    checker.violations
}

struct Checker<'a> {
    file: &'a str,
    /// The function that is being visited.
    function: Option<String>,
    violations: Vec<String>,
}

impl Checker<'_> {
    fn report(&mut self, code: &str, cure: &str) {
        let place = match &self.function {
            Some(function) => format!("{}, in `{function}`", self.file),
            None => self.file.to_owned(),
        };
        self.violations.push(format!("{place}: `{code}`: {cure}"));
    }

    fn in_function(&mut self, signature: &syn::Signature, visit_body: impl FnOnce(&mut Self)) {
        let outer = self.function.replace(signature.ident.to_string());
        visit_body(self);
        self.function = outer;
    }

    fn check_name(&mut self, name: &str) {
        if name == "DefaultHasher" {
            self.report(name, UNSTABLE_HASHER);
        }
    }

    fn check_assertion(&mut self, call: &syn::Macro, arguments: &[Expr]) {
        let name = call.path.segments.last().unwrap().ident.to_string();
        let cure = match (name.trim_start_matches("debug_"), arguments) {
            ("assert", [condition, ..]) if is_conjunction(condition) => JOINED_CONDITIONS,
            ("assert_eq", [Expr::Tuple(_), Expr::Tuple(_), ..]) => JOINED_COMPARISONS,
            _ => return,
        };
        let words: Vec<String> = call.tokens.to_string().split_whitespace().map(String::from).collect();
        self.report(&format!("{name}!({})", words.join(" ")), cure);
    }
}

impl Visit<'_> for Checker<'_> {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.in_function(&function.sig, |checker| visit::visit_item_fn(checker, function));
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.in_function(&method.sig, |checker| visit::visit_impl_item_fn(checker, method));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let Some(names) = joined_bindings(local) {
            self.report(&format!("let ({}) = (…)", names.join(", ")), JOINED_BINDINGS);
        }
        visit::visit_local(self, local);
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.check_name(&name.to_string());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else {
            // The body is not a list of expressions, so only its names can be checked.
            for name in paths_in_macro(call).concat() {
                self.check_name(&name);
            }
            return;
        };

        let arguments = Vec::from_iter(arguments);
        self.check_assertion(call, &arguments);
        for argument in &arguments {
            self.visit_expr(argument);
        }
    }
}

fn is_conjunction(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(binary) => matches!(binary.op, BinOp::And(_)),
        Expr::Paren(inner) => is_conjunction(&inner.expr),
        _ => false,
    }
}

/// The names in `let (a, b) = (x, y)`. With an `else`, the statement is one test of several values, which is fine.
fn joined_bindings(local: &syn::Local) -> Option<Vec<String>> {
    let init = local.init.as_ref()?;
    if init.diverge.is_some() || !matches!(*init.expr, Expr::Tuple(_)) {
        return None;
    }

    let pattern = match &local.pat {
        Pat::Type(typed) => &typed.pat,
        untyped => untyped,
    };
    let Pat::Tuple(tuple) = pattern else { return None };
    let name_of = |element: &Pat| match element {
        Pat::Ident(binding) => binding.ident.to_string(),
        _ => "…".to_owned(),
    };
    Some(tuple.elems.iter().map(name_of).collect())
}

/// Small functions that show that each rule can fail.
mod self_tests {
    use super::*;

    fn check_body(body: &str) -> Vec<String> {
        check("a.rs", &format!("fn f() {{ {body} }}"))
    }

    #[test]
    fn a_violation_names_its_file_and_function() {
        assert_eq!(
            check_body("let (a, mut b) = (1, 2);"),
            ["a.rs, in `f`: `let (a, b) = (…)`: give each binding a `let` of its own"]
        );
    }

    #[test]
    fn each_habit_is_refused() {
        for (body, cure) in [
            ("let (a, b): (u8, u8) = (1, 2);", JOINED_BINDINGS),
            ("vec![|| { let (a, b) = (1, 2); }];", JOINED_BINDINGS),
            ("assert!(a && b);", JOINED_CONDITIONS),
            ("debug_assert!((a && b), \"why\");", JOINED_CONDITIONS),
            ("assert_eq!((a, b), (1, 2));", JOINED_COMPARISONS),
            ("use std::hash::DefaultHasher;", UNSTABLE_HASHER),
            ("vec![DefaultHasher::new(); 2];", UNSTABLE_HASHER),
        ] {
            let violations = check_body(body);
            assert_eq!(violations.len(), 1, "{body}");
            assert!(violations[0].ends_with(cure), "{violations:?}");
        }
    }

    #[test]
    fn similar_code_that_is_plain_is_accepted() {
        for body in [
            "let (a, b) = pair();",
            "let pair = (a, b);",
            "let (Some(a), Some(b)) = (x, y) else { return };",
            "assert!(a || b);",
            "assert!(all(|x| x.a && x.b));",
            "assert_eq!(pair(), (1, 2));",
            "println!(\"DefaultHasher\");",
        ] {
            assert_no_violations(&check_body(body));
        }
    }
}
