//! What the program and the page say to each other. `web/page/program.js` is the other side.

use ganas::file::{Diagnostic, Diagnostics};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::tutorial::Language;

#[wasm_bindgen(js_namespace = ganasPage)]
extern "C" {
    #[wasm_bindgen(js_name = address)]
    fn address_json() -> String;
    /// The zip that a link holds, or that was dropped on the page.
    pub fn zip() -> Vec<u8>;
    #[wasm_bindgen(js_name = nextRequest)]
    fn next_request_json() -> Option<String>;
    #[wasm_bindgen(js_name = answer)]
    fn answer_json(id: u32, json: &str);
    #[wasm_bindgen(js_name = showState)]
    fn show_state_json(json: &str);
    #[wasm_bindgen(js_name = showError)]
    pub fn show_error(text: &str);
    /// Says why the program cannot run at all.
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(text: &str);
}

/// What the page's address asks for. Anyone may have written it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Address {
    pub project: Option<String>,
    pub map: Option<String>,
    /// It is text, since JavaScript's numbers cannot hold every seed.
    pub seed: Option<String>,
    pub tutorial: Option<bool>,
    pub language: Option<Language>,
    pub is_shared_link: bool,
    /// The name of the zip that was dropped on the page, if one was.
    pub zip_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Request {
    pub id: u32,
    pub command: Command,
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "camelCase")]
pub enum Command {
    Download,
    Share,
    SetSeed {
        seed: String,
    },
    DeleteProject,
    /// For tests: the controls and texts on screen, and what each bot is doing.
    Inspect,
    /// For tests: a whole run's trace, as `sim --trace` writes it.
    Trace {
        map: String,
        seed: u64,
        seconds: u64,
    },
}

/// What the page's bar and address show.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub project: super::Project,
    pub projects: Vec<super::Project>,
    pub map: String,
    pub seed: String,
    /// The code of the tutorial's language, if the tutorial is open.
    pub tutorial: Option<&'static str>,
    /// Whether the browser is not storing the files.
    pub is_unstored: bool,
    /// Whether the project has any file or edit of the user's.
    pub has_work: bool,
}

pub fn address() -> Address {
    serde_json::from_str(&address_json()).unwrap_or_default()
}

pub fn next_request() -> Option<Request> {
    serde_json::from_str(&next_request_json()?).ok()
}

/// The page gets `{"Ok": …}` or `{"Err": "…"}`.
pub fn answer(id: u32, outcome: Result<serde_json::Value, String>) {
    answer_json(id, &serde_json::json!(outcome).to_string());
}

pub fn show_state(state: &State) {
    show_state_json(&serde_json::json!(state).to_string());
}

/// Errors as sentences for a dialog. One that quotes a line of a file keeps its usual form.
pub fn in_words(errors: impl Into<Diagnostics>) -> String {
    let describe = |error: &Diagnostic| match (error.line(), error.help()) {
        (Some(_), _) => error.to_string(),
        (None, Some(help)) => format!("Error: {}.\nWhat to do: {help}", error.message()),
        (None, None) => format!("Error: {}.", error.message()),
    };
    Vec::from_iter(errors.into().iter().map(describe)).join("\n\n")
}

pub fn parse_seed(text: &str) -> Result<u64, Diagnostic> {
    text.trim().parse().map_err(|_| {
        Diagnostic::error("the seed", format!("{text:?} is not a seed"))
            .with_help("give a whole number from 0")
    })
}
