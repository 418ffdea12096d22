//! Carrying a guest's writes to the host's folder.

use std::path::PathBuf;

use jiff::ZonedDateTime;
use zztbox_dos::drive::{self, Change};
use zztbox_dos::{Effect, Stream};
use zztbox_game::Game;
use zztbox_game::files::{FileError, Folder, Printout};
use zztbox_roms::data_folder;

use crate::report;

#[derive(Default)]
pub struct WriteBack {
    printout: Printout,
}

impl WriteBack {
    /// Deals with every effect but console output. Gives any news for the user.
    pub fn apply(&mut self, game: &mut Game, effect: &Effect) -> Result<Option<String>, FileError> {
        match (effect, &mut game.files.folder) {
            (Effect::Unsupported(what), _) => report::unsupported(*what),
            (Effect::Drive(change), _) => {
                return Ok(game.write_back(change)?.map(|remark| remark.to_string()));
            }
            (Effect::Wrote(Stream::Printer, bytes), Some(folder)) => {
                let started = self.printout.print(folder.path(), bytes)?;
                return Ok(started.map(|path| format!("printing to {}", path.display())));
            }
            _ => {}
        }
        Ok(None)
    }
}

/// Keeps a file that could not be written where it belongs, and tells where.
pub fn rescue(effect: &Effect) -> Option<PathBuf> {
    let Effect::Drive(Change::Written { path, contents, .. }) = effect else { return None };
    let moment = ZonedDateTime::now().strftime("%F-%H%M%S").to_string();
    let mut folder = Folder::planned(&data_folder().ok()?.join("rescued").join(moment));
    let path = drive::Path::ROOT.join(path.name()?);
    folder.apply(&Change::Written { path, contents: contents.clone(), abandoned: false }).ok()?;
    Some(folder.path().to_owned())
}
