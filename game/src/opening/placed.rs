//! The chosen world, in its place on the drive.

use zztbox_dos::drive::Path;

use super::OpenError;
use crate::files::Files;
use crate::world_file::WorldFile;

/// A board to start on, in place of the world's own choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub board: u16,
    /// It changes places with the title board, where it runs with no player to unpause it.
    pub as_title: bool,
}

#[derive(Clone)]
pub(super) struct Placed {
    pub path: Path,
    pub long_name: String,
    pub file: WorldFile,
    pub is_saved_game: bool,
    /// The list of worlds has it under another name.
    pub is_unlisted: bool,
}

impl Placed {
    pub fn put(&self, files: &mut Files) {
        files.insert_item(self.path.clone(), self.file.bytes.clone()).is_unlisted =
            self.is_unlisted;
    }

    pub fn starting(&self, Start { board, as_title }: Start) -> Result<Self, OpenError> {
        let boards = self.file.boards();
        let refuse = |cause: &str| Err(OpenError::unusable(&self.long_name, cause));
        if self.is_saved_game {
            return refuse("a saved game cannot start on another board");
        }
        if !boards.contains(&board) {
            return refuse(&format!(
                "it has no board {board}; its boards are 0 to {}",
                boards.end()
            ));
        }
        let mut placed = self.clone();
        if !as_title {
            placed.file.set_start_board(board);
        } else if !placed.file.make_title(board) {
            return refuse(&format!("the file ends before board {board} does"));
        }
        Ok(placed)
    }

    pub fn board_sizes(&self) -> Vec<Option<usize>> {
        let extents = self.file.board_extents();
        let size = |board| extents.get(usize::from(board)).map(|extent| extent.len() - 2);
        self.file.boards().map(size).collect()
    }
}
