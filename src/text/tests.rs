//! The Spanish messages, held against the texts in the code. In any test, a text that has none panics.

use std::{collections::BTreeSet, fs};

use syn::{Expr, ExprCall, Lit, LitStr, Macro, Token, punctuated::Punctuated, visit::Visit};
use walkdir::WalkDir;

use super::*;

/// The texts in the library's code.
#[derive(Default)]
struct Texts {
    all: BTreeSet<String>,
    /// Those that are given straight to `t`.
    fixed: Vec<String>,
    /// Those that are given to `tr!`, each with the names of its values.
    filled: Vec<(String, BTreeSet<String>)>,
}

fn text_of(expression: &Expr) -> Option<String> {
    let Expr::Lit(literal) = expression else { return None };
    if let Lit::Str(text) = &literal.lit { Some(text.value()) } else { None }
}

fn name_of(value: &Expr) -> String {
    match value {
        Expr::Assign(assignment) => name_of(&assignment.left),
        Expr::Path(path) => path.path.get_ident().unwrap().to_string(),
        _ => panic!("a value of `tr!` has no name"),
    }
}

impl Visit<'_> for Texts {
    fn visit_lit_str(&mut self, text: &LitStr) {
        self.all.insert(text.value());
    }

    /// Attributes such as `#[reflect(…)]` are not parsed any further, so their texts are found between quotes.
    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.all.extend(list.tokens.to_string().split('"').skip(1).step_by(2).map(str::to_owned));
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        if matches!(&*call.func, Expr::Path(function) if function.path.is_ident("t")) {
            self.fixed.extend(call.args.first().and_then(text_of));
        }
        syn::visit::visit_expr_call(self, call);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else {
            return;
        };
        if call.path.is_ident("tr") {
            self.filled
                .push((text_of(&arguments[0]).unwrap(), arguments.iter().skip(1).map(name_of).collect()));
        }
        for argument in &arguments {
            self.visit_expr(argument);
        }
    }
}

fn texts() -> Texts {
    let mut texts = Texts::default();
    let is_library = |entry: &walkdir::DirEntry| {
        !["bin", "tests", "tests.rs"].iter().any(|name| entry.file_name() == *name)
    };
    for entry in
        WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().filter_entry(is_library)
    {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            texts.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        }
    }
    texts
}

#[test]
fn every_text_has_a_translation_with_all_its_values() {
    let texts = texts();
    assert!(texts.fixed.len() > 100);
    for english in &texts.fixed {
        assert!(spanish::fixed(english).is_some());
    }
    for (english, names) in &texts.filled {
        let marks: Vec<String> = names.iter().map(|name| format!("<{name}>")).collect();
        let values: Vec<(&str, &dyn Display)> =
            names.iter().zip(&marks).map(|(name, mark)| (name.as_str(), mark as &dyn Display)).collect();
        let translated = spanish::filled(english, &values).unwrap();
        assert_eq!(english.matches('{').count(), names.len(), "{english:?} must list each of its values");
        assert!(marks.iter().all(|mark| translated.contains(mark)), "{translated:?} leaves a value out");
    }
}

#[test]
fn no_two_texts_share_an_id_and_no_message_is_left_over() {
    let texts = texts();
    let translated: BTreeSet<&String> =
        texts.fixed.iter().chain(texts.filled.iter().map(|(english, _)| english)).collect();
    let mut seen = BTreeSet::new();
    for english in translated {
        assert!(seen.insert(spanish::id_of(english)), "another text has the id of {english:?}");
    }

    let used: BTreeSet<String> = texts.all.iter().map(|text| spanish::id_of(text)).collect();
    let left_over: Vec<&str> = spanish::ids().filter(|id| !used.contains(*id)).collect();
    assert!(left_over.is_empty(), "{left_over:?}");
}

#[test]
fn the_language_holds_only_for_the_work_that_it_is_given() {
    let seconds = 3;
    assert_eq!(Language::Spanish.speak(|| tr!("in {seconds} s", seconds)), "en 3 s");
    assert_eq!(tr!("in {seconds} s", seconds), "in 3 s");
}
