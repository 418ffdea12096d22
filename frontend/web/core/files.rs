//! Files on their way to and from the page.

use std::io::Cursor;

use wasm_bindgen::prelude::*;
use zztbox_roms::archive::{self, Member};
use zztbox_roms::{Error, Problem};

#[wasm_bindgen(getter_with_clone)]
pub struct Item {
    pub name: String,
    /// `None` for a file that has been removed.
    pub bytes: Option<Vec<u8>>,
}

#[wasm_bindgen]
impl Item {
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, bytes: Option<Vec<u8>>) -> Self {
        Self { name, bytes }
    }
}

impl Item {
    pub fn is_zip(&self) -> bool {
        self.bytes.as_deref().is_some_and(archive::is_zip)
            || self.name.to_lowercase().ends_with(".zip")
    }

    /// A zip's members, or else itself.
    pub fn members(self) -> Result<Vec<Member>, Error> {
        let (is_zip, bytes) = (self.is_zip(), self.bytes.unwrap_or_default());
        let members = match is_zip {
            true => archive::unpack(Cursor::new(bytes)),
            false if bytes.len() as u64 > archive::LARGEST => {
                Err(Problem::TooLarge(archive::LARGEST))
            }
            false => Ok(vec![Member::new(&self.name, bytes)]),
        };
        members.map_err(|problem| Error::new(self.name, problem))
    }
}

/// A zip's members, or else the file itself.
#[wasm_bindgen]
pub fn unzip(file: Item) -> Result<Vec<Item>, JsError> {
    let item = |member: Member| Item::new(member.path.join("/"), Some(member.contents));
    Ok(file.members()?.into_iter().map(item).collect())
}

#[wasm_bindgen]
pub fn zip(files: Vec<Item>) -> Result<Vec<u8>, JsError> {
    let member = |file: Item| Member::new(&file.name, file.bytes.unwrap_or_default());
    Ok(archive::pack(&Vec::from_iter(files.into_iter().map(member)))?)
}
