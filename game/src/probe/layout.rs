//! From the engine's records to a [`State`]. What is not the game's is left out: heap pointers,
//! slots past the last stat, the tails of strings, and notes that have been played.

use zztbox_dos::Address;
use zztbox_roms::catalogue::Family;

use super::Unprobed;
use crate::state::{BoardInfo, Sound, Stat, State, Text, Tile, Tiles, World};

const PLAYING: i16 = 4;
const SEGMENT_SIZE: usize = 0x10000;
/// A flag, and the world's name: a length and twenty characters.
const NAME_SIZE: usize = 21;
/// From the start of the world's record to its current board.
const BOARD_IN_WORLD: usize = 13;
/// From the start of a stat's record to the end of its code's length.
const LEAST_STAT_SIZE: usize = 25;
const INCREMENT_WORD: [u8; 2] = [0xFF, 0x06];

/// Offsets in the data segment, and sizes.
pub struct Layout {
    pub family: Family,
    /// Besides the player.
    pub most_stats: usize,
    data: usize,
    tick: usize,
    /// The boundary's own instruction advances the tick.
    tick_is_early: bool,
    seed: usize,
    mode: usize,
    paused: usize,
    world: usize,
    flag_count: usize,
    tiles: usize,
    columns: usize,
    rows: usize,
    stat_count: usize,
    stats: usize,
    stat_size: usize,
    stat_code: usize,
    board_info: usize,
    /// Whether it plays, its priority, its notes, the place in them, and the ticks to the next.
    sound: Option<[usize; 5]>,
}

/// Part of the data segment.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl Layout {
    pub(super) fn new(
        family: Family,
        memory: &[u8],
        need: impl Fn(&'static str) -> Result<usize, Unprobed>,
    ) -> Result<Self, Unprobed> {
        ["wait", "entry", "unpause"].into_iter().try_for_each(|name| need(name).map(drop))?;
        let (tiles, stat_count, board) = (need("tiles")?, need("stat_count")?, need("board")?);
        let (stats, board_info) = (need("stats")?, need("board_info")?);
        let (usual_column, usual_stat, usual_flags) =
            if family == Family::Zzt { (54, 33, 10) } else { (164, 25, 16) };
        let column_size = need("column_size").unwrap_or(usual_column);
        let stat_size = need("stat_size").unwrap_or(usual_stat);
        let stat_code = need("stat_code").unwrap_or(17);
        // How many things of a size fill the space between two places, if they do.
        let count = |from: usize, to: usize, size: usize| {
            let space = to.checked_sub(from).filter(|space| space.checked_rem(size) == Some(0));
            space.map(|space| space / size).filter(|&count| count > 2)
        };
        let world = board.checked_sub(BOARD_IN_WORLD).ok_or(Unprobed::Inconsistent)?;
        let flags = world + flags_in_world(family);
        let sound =
            ["sound_playing", "sound_priority", "sound_queue", "sound_position", "sound_wait"];
        let data = need("data")? * 16;
        let fits = stat_size >= LEAST_STAT_SIZE.max(stat_code + 4)
            && data + 2 * SEGMENT_SIZE <= memory.len()
            && tiles > name_size(family);
        Ok(Self {
            family,
            most_stats: count(stats, board_info, stat_size)
                .filter(|_| fits)
                .ok_or(Unprobed::Inconsistent)?
                - 2,
            data,
            tick: need("tick")?,
            tick_is_early: memory
                .get(need("boundary")?..)
                .is_some_and(|code| code.starts_with(&INCREMENT_WORD)),
            seed: need("seed")?,
            mode: need("mode")?,
            paused: need("paused")?,
            world,
            flag_count: need("board_clock")
                .ok()
                .and_then(|clock| count(flags + 2, clock, NAME_SIZE))
                .unwrap_or(usual_flags),
            tiles,
            columns: count(tiles, stat_count, column_size).ok_or(Unprobed::Inconsistent)?,
            rows: count(0, column_size, 2).ok_or(Unprobed::Inconsistent)?,
            stat_count,
            stats,
            stat_size,
            stat_code,
            board_info,
            sound: sound
                .into_iter()
                .map(&need)
                .collect::<Result<Vec<_>, _>>()
                .ok()
                .and_then(|found| found.try_into().ok()),
        })
    }

    pub(crate) fn read(&self, memory: &[u8], cycle: u64, at_boundary: bool) -> State {
        let data = Fields(&memory[self.data..]);
        let bytes = &data.0[self.tiles..][..self.columns * self.rows * 2];
        let tiles = Tiles::new(self.rows, bytes.as_chunks().0.to_vec());
        State {
            cycle,
            tick: data.int(self.tick).wrapping_sub((self.tick_is_early && at_boundary).into()),
            seed: u32::from(data.word(self.seed + 2)) << 16 | u32::from(data.word(self.seed)),
            board: data.word(self.world + BOARD_IN_WORLD),
            playing: data.int(self.mode) == PLAYING,
            paused: data.0[self.paused] != 0,
            world: self.world(data.at(self.world)),
            board_info: self.board_info(data),
            stats: self.stats(data, &tiles, memory),
            sound: self.sound(memory),
            tiles,
            family: self.family,
        }
    }

    pub(crate) fn glance(&self, memory: &[u8]) -> (u16, bool, i16) {
        let data = Fields(&memory[self.data..]);
        let score = data.int(self.world + energizer_in_world(self.family) + 4);
        (data.word(self.world + BOARD_IN_WORLD), data.int(self.mode) == PLAYING, score)
    }

    pub(crate) fn sound(&self, memory: &[u8]) -> Option<Sound> {
        self.sound.map(|offsets| sound(Fields(&memory[self.data..]), offsets))
    }

    fn world(&self, world: Fields) -> World {
        let is_zzt = self.family == Family::Zzt;
        let flags = flags_in_world(self.family);
        let after_flags = world.at(flags + self.flag_count * NAME_SIZE);
        let flag = |index| world.text(flags + index * NAME_SIZE, NAME_SIZE);
        let later = world.at(energizer_in_world(self.family));
        World {
            ammo: world.int(0),
            gems: world.int(2),
            keys: world.0[4..11].to_vec(),
            health: world.int(11),
            torches: is_zzt.then(|| world.int(15)),
            torch_ticks: is_zzt.then(|| world.int(17)),
            energizer_ticks: later.int(0),
            score: later.int(4),
            flags: (0..self.flag_count).map(flag).filter(|flag| !flag.0.is_empty()).collect(),
            board_time: after_flags.int(0),
            stones: (!is_zzt).then(|| after_flags.int(5)),
        }
    }

    fn board_info(&self, data: Fields) -> BoardInfo {
        let info = data.at(self.board_info);
        let is_zzt = self.family == Family::Zzt;
        let (exits, start, time_limit) = if is_zzt { (2, 66, 68) } else { (1, 6, 12) };
        BoardInfo {
            name: data.text(self.tiles - name_size(self.family), name_size(self.family)),
            max_shots: info.0[0],
            dark: is_zzt.then(|| info.0[1] != 0),
            exits: info.0[exits..][..4].to_vec(),
            reenter: info.0[exits + 4] != 0,
            message: is_zzt.then(|| info.text(7, 59)),
            start_x: info.0[start],
            start_y: info.0[start + 1],
            camera_x: (!is_zzt).then(|| info.int(8)),
            camera_y: (!is_zzt).then(|| info.int(10)),
            time_limit: info.int(time_limit),
        }
    }

    fn stats(&self, data: Fields, tiles: &Tiles, memory: &[u8]) -> Vec<Stat> {
        // A board file can claim more stats than there is room for.
        let count =
            (data.int(self.stat_count).saturating_add(1).max(0) as usize).min(self.most_stats + 2);
        let mut owners = rustc_hash::FxHashMap::default();
        let stat = |index| {
            let stat = data.at(self.stats + index * self.stat_size);
            let (x, y) = (stat.0[0], stat.0[1]);
            let Tile { element, color } = tiles.get(x.into(), y.into()).unwrap_or_default();
            let pointer = Address::new(stat.word(self.stat_code + 2), stat.word(self.stat_code));
            let length = stat.int(23).max(0) as usize;
            let owner = if length > 0 { *owners.entry(pointer).or_insert(index) } else { index };
            Stat {
                x,
                y,
                element,
                color,
                step_x: stat.int(2),
                step_y: stat.int(4),
                cycle: stat.int(6),
                p1: stat.0[8],
                p2: stat.0[9],
                p3: stat.0[10],
                follower: stat.int(11),
                leader: stat.int(13),
                under_element: stat.0[15],
                under_color: stat.0[16],
                code_position: stat.int(21),
                code: Text(memory[pointer.linear()..].get(..length).unwrap_or_default().to_vec()),
                bound_to: if owner == index { -1 } else { owner as i16 },
            }
        };
        (0..count).map(stat).collect()
    }
}

fn sound(data: Fields, [playing, priority, queue, position, wait]: [usize; 5]) -> Sound {
    if data.0[playing] == 0 {
        return Sound::default();
    }
    let played = usize::from(data.word(position)).saturating_sub(1);
    Sound {
        playing: true,
        priority: data.int(priority),
        queue: data.text(queue, 256).0.get(played..).unwrap_or_default().to_vec(),
        wait: data.0[wait],
    }
}

/// Super ZZT has one word before it where ZZT has two for torches.
fn energizer_in_world(family: Family) -> usize {
    if family == Family::Zzt { 19 } else { 17 }
}

fn flags_in_world(family: Family) -> usize {
    if family == Family::Zzt { 46 } else { 44 }
}

fn name_size(family: Family) -> usize {
    crate::world_file::board_name_size(family)
}

impl Fields<'_> {
    fn at(self, offset: usize) -> Self {
        Self(&self.0[offset..])
    }

    fn word(self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn int(self, offset: usize) -> i16 {
        self.word(offset) as i16
    }

    /// A Pascal string in a field of this size.
    fn text(self, offset: usize, size: usize) -> Text {
        Text(self.0[offset + 1..][..usize::from(self.0[offset]).min(size - 1)].to_vec())
    }
}
