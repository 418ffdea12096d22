//! What the game has saved, and what of that the page has yet to store.

use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;
use zztbox_dos::drive::{Contents, Path};
use zztbox_game::files::Files;

use crate::Session;
use crate::files::Item;

pub struct Saves {
    stored: BTreeMap<Path, Contents>,
    pub may_have_changed: bool,
    pub printed: Vec<u8>,
}

impl Saves {
    pub fn new(files: &Files) -> Self {
        let stored = files.saved().map(|(path, contents)| (path.clone(), contents.clone()));
        Self { stored: stored.collect(), may_have_changed: false, printed: Vec::new() }
    }
}

impl Item {
    /// `None` for a name that DOS cannot have.
    pub fn on_drive(self) -> Option<(Path, Vec<u8>)> {
        Some((self.name.parse().ok()?, self.bytes?))
    }
}

#[wasm_bindgen]
impl Session {
    /// Those that were written or removed since the last call.
    #[wasm_bindgen(js_name = takeSaves)]
    pub fn take_saves(&mut self) -> Vec<Item> {
        if !std::mem::take(&mut self.saves.may_have_changed) {
            return Vec::new();
        }
        let now = Saves::new(&self.game.files).stored;
        let mut before = std::mem::replace(&mut self.saves.stored, now);
        let mut changes = Vec::new();
        for (path, contents) in &self.saves.stored {
            if before.remove(path).as_ref() != Some(contents) {
                changes.push(Item::new(path.to_string(), Some(contents.to_vec())));
            }
        }
        changes.extend(before.keys().map(|path| Item::new(path.to_string(), None)));
        changes
    }

    /// What was sent to the printer since the last call.
    #[wasm_bindgen(js_name = takePrinted)]
    pub fn take_printed(&mut self) -> String {
        zztbox_game::TextDecoder::default().decode(&std::mem::take(&mut self.saves.printed))
    }

    /// Where the engine would look for a file of this name.
    #[wasm_bindgen(js_name = pathFor)]
    pub fn path_for(&self, name: &str) -> Option<String> {
        let name = name.parse::<Path>().ok()?.name()?;
        Some(self.game.machine().directory().join(name).to_string())
    }

    /// For files that the page has stored already.
    #[wasm_bindgen(js_name = addSaves)]
    pub fn add_saves(&mut self, files: Vec<Item>) {
        for (path, bytes) in files.into_iter().filter_map(Item::on_drive) {
            let contents = Contents::from(bytes);
            self.saves.stored.insert(path.clone(), contents.clone());
            self.game.files.add_saved(path, contents);
        }
        self.game.refresh_files();
    }

    /// Those in the root directory.
    #[wasm_bindgen(js_name = fileNames)]
    pub fn file_names(&mut self) -> Vec<String> {
        self.game.files.names(&Path::ROOT).iter().map(ToString::to_string).collect()
    }

    pub fn file(&mut self, name: &str) -> Option<Vec<u8>> {
        self.game.files.find(&name.parse().ok()?).map(|contents| contents.to_vec())
    }
}
