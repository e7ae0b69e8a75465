//! The browser's `localStorage`, as bytes by absolute path.
//!
//! It is used in place of IndexedDB because it answers at once and all tabs see the same, as with a disk.

use wasm_bindgen::JsValue;
use web_sys::Storage;

/// The first letter of a value says how the rest stands for the bytes.
const TEXT: char = 't';
const ONE_LETTER_A_BYTE: char = 'b';

pub(super) struct LocalStorage {
    storage: Storage,
    /// It has the page's folder in it, since games on one host share a storage.
    key_prefix: String,
}

impl LocalStorage {
    /// It is `None` if the browser blocks the storage.
    pub fn open() -> Option<Self> {
        let window = web_sys::window()?;
        let page = window.location().pathname().ok()?;
        let folder = &page[..page.rfind('/').unwrap_or(0)];
        Some(Self { storage: window.local_storage().ok()??, key_prefix: format!("ganas:{folder}:") })
    }

    fn key(&self, path: &str) -> String {
        format!("{}{path}", self.key_prefix)
    }

    pub fn get(&self, path: &str) -> Option<Vec<u8>> {
        let value = self.storage.get_item(&self.key(path)).ok()??;
        match value.strip_prefix(TEXT) {
            Some(text) => Some(text.into()),
            None => Some(value.strip_prefix(ONE_LETTER_A_BYTE)?.chars().map(|letter| letter as u8).collect()),
        }
    }

    /// Fails if the storage is full.
    pub fn set(&self, path: &str, bytes: &[u8]) -> Result<(), JsValue> {
        let value = match str::from_utf8(bytes) {
            Ok(text) => format!("{TEXT}{text}"),
            Err(_) => {
                std::iter::once(ONE_LETTER_A_BYTE).chain(bytes.iter().map(|byte| char::from(*byte))).collect()
            }
        };
        self.storage.set_item(&self.key(path), &value)
    }

    pub fn remove(&self, path: &str) {
        _ = self.storage.remove_item(&self.key(path));
    }

    pub fn paths(&self) -> Vec<String> {
        let keys =
            (0..self.storage.length().unwrap_or(0)).filter_map(|index| self.storage.key(index).ok()?);
        keys.filter_map(|key| Some(key.strip_prefix(&self.key_prefix)?.to_owned())).collect()
    }
}
