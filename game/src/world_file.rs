//! The little of ZZT's file formats that opening a game needs. Boards are left to the engine,
//! since locked and deliberately damaged worlds are common.

use std::ops::{Range, RangeInclusive};

use zztbox_dos::drive::Name;
use zztbox_roms::catalogue::Family;

/// Offsets in a header that starts with a version.
const LAST_BOARD: usize = 0x02;
const HEALTH: usize = 0x0F;
const START_BOARD: usize = 0x11;
const NAME_CAPACITY: usize = 20;

struct Layout {
    version: i16,
    header_size: usize,
    name: usize,
    is_saved_game: usize,
    board_name_size: usize,
    tiles: usize,
}

const fn layout(family: Family) -> Layout {
    match family {
        Family::Zzt => Layout {
            version: -1,
            header_size: 512,
            name: 0x1D,
            is_saved_game: 0x108,
            board_name_size: 51,
            tiles: 60 * 25,
        },
        Family::SuperZzt => Layout {
            version: -2,
            header_size: 1024,
            name: 0x1B,
            is_saved_game: 0x184,
            board_name_size: 61,
            tiles: 96 * 80,
        },
    }
}

pub(crate) fn board_name_size(family: Family) -> usize {
    layout(family).board_name_size
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAWorld {
    #[error("not a world, a saved game, a board or a zip")]
    Unknown,
    #[error("the world is truncated: it ends before its first board")]
    Truncated,
}

/// A world or a saved game.
#[derive(Clone)]
pub(crate) struct WorldFile {
    pub family: Family,
    pub bytes: Vec<u8>,
    /// 2 for the first worlds, which had no version and so have everything that much earlier.
    shift: usize,
}

impl WorldFile {
    /// `trusts_name` also admits what only a world's extension could vouch for: the first worlds,
    /// and forks' own versions.
    pub fn parse(bytes: Vec<u8>, trusts_name: bool) -> Result<Self, NotAWorld> {
        let (family, shift) = match bytes[..] {
            [0xFF, 0xFF, ..] => (Family::Zzt, 0),
            [0xFE, 0xFF, ..] => (Family::SuperZzt, 0),
            [0x80..0xFE, 0xFF, ..] if trusts_name => (Family::Zzt, 0),
            [0..=100, 0, ..] if trusts_name => (Family::Zzt, 2),
            _ => return Err(NotAWorld::Unknown),
        };
        (bytes.len() >= layout(family).header_size + 2)
            .then_some(Self { family, bytes, shift })
            .ok_or(NotAWorld::Truncated)
    }

    /// A world whose one board is this board file.
    pub fn around_board(board: &[u8]) -> Option<Self> {
        let family = [Family::Zzt, Family::SuperZzt]
            .into_iter()
            .find(|&family| is_board(board, &layout(family)))?;
        let mut world = Self {
            family,
            bytes: [&vec![0; layout(family).header_size][..], board].concat(),
            shift: 0,
        };
        world.set_word(0, layout(family).version);
        world.set_word(HEALTH, 100);
        Some(world)
    }

    /// Authors also set this flag to lock a world against the editor.
    pub fn has_saved_game_flag(&self) -> bool {
        self.bytes[layout(self.family).is_saved_game - self.shift] != 0
    }

    pub fn boards(&self) -> RangeInclusive<u16> {
        0..=self.word(LAST_BOARD - self.shift).unwrap_or_default()
    }

    pub fn start_board(&self) -> u16 {
        self.word(START_BOARD - self.shift).unwrap_or_default()
    }

    /// Where each board is, with its size, up to the first that the file does not hold whole.
    pub fn board_extents(&self) -> Vec<Range<usize>> {
        let mut start = layout(self.family).header_size;
        let next = |_| {
            let end = start + 2 + usize::from(self.word(start)?);
            (end <= self.bytes.len()).then(|| std::mem::replace(&mut start, end)..end)
        };
        self.boards().map_while(next).collect()
    }

    /// Has a board and the title board change places. False if the file lacks it.
    pub fn make_title(&mut self, board: u16) -> bool {
        let extents = self.board_extents();
        let Some(chosen) = extents.get(usize::from(board)).cloned() else { return false };
        let title = extents[0].clone();
        if board > 0 {
            let parts = [chosen.clone(), title.end..chosen.start, title.clone()];
            let swapped = parts.map(|part| &self.bytes[part]).concat();
            self.bytes[title.start..chosen.end].copy_from_slice(&swapped);
        }
        true
    }

    pub fn set_start_board(&mut self, board: u16) {
        self.set_word(START_BOARD, board as i16);
    }

    /// The file that ZZT opens to start a game, if DOS can hold the name that is stored for it.
    pub fn stored_name(&self) -> Option<Name> {
        let field = &self.bytes[layout(self.family).name - self.shift..][..=NAME_CAPACITY];
        let stem = field[1..]
            .get(..field[0].into())
            .filter(|stem| !stem.contains(&b' ') && !stem.contains(&b'.'))?;
        Name::parse(stem)?.with_extension(self.family.world_extension())
    }

    pub fn set_stored_name(&mut self, name: Name) {
        let field = &mut self.bytes[layout(self.family).name - self.shift..];
        field[0] = name.stem().len() as u8;
        field[1..=name.stem().len()].copy_from_slice(name.stem());
    }

    fn word(&self, at: usize) -> Option<u16> {
        self.bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
    }

    fn set_word(&mut self, offset: usize, value: i16) {
        self.bytes[offset - self.shift..][..2].copy_from_slice(&value.to_le_bytes());
    }
}

/// A board is its size, its name, and runs of tiles that add up to exactly one board.
fn is_board(file: &[u8], layout: &Layout) -> bool {
    let Some((&size, rest)) = file.split_first_chunk() else { return false };
    let board =
        rest.get(..u16::from_le_bytes(size).into()).filter(|board| rest.len() - board.len() < 128);
    let mut runs = board
        .and_then(|board| board.get(layout.board_name_size..))
        .unwrap_or_default()
        .chunks_exact(3);
    let mut tiles = 0;
    runs.any(|run| {
        tiles += usize::from(run[0].wrapping_sub(1)) + 1;
        tiles == layout.tiles
    })
}
