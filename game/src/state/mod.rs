//! The game as the engine holds it at one moment. `docs/traces.md` describes each field.

mod actor;
mod elements;
mod record;
mod tiles;
mod view;

use zztbox_roms::catalogue::Family;

pub use actor::{Actor, CodeLine};
pub use elements::{element, element_name};
use record::{Field, record};
pub use record::{Kind, Record, Text, Value};
pub use tiles::{Tile, Tiles};

record! {
    pub struct State {
        /// The one that has just ended or, in a pause or a window, the one under way.
        cycle: u64,
        tick: i16,
        seed: u32,
        board: u16,
        /// False on the title screen.
        playing: bool,
        paused: bool,
        ;
        world: World,
        board_info: BoardInfo,
        sound: Option<Sound>,
        /// The first is the player.
        stats: Vec<Stat>,
        tiles: Tiles,
        family: Family,
    }
}

record! {
    pub struct World {
        health: i16,
        ammo: i16,
        gems: i16,
        torches: Option<i16>,
        score: i16,
        stones: Option<i16>,
        /// From blue to white.
        keys: Vec<u8>,
        flags: Vec<Text>,
        torch_ticks: Option<i16>,
        energizer_ticks: i16,
        /// Seconds used of the board's limit.
        board_time: i16,
    }
}

record! {
    pub struct BoardInfo {
        name: Text,
        max_shots: u8,
        dark: Option<bool>,
        /// North, south, west and east.
        exits: Vec<u8>,
        reenter: bool,
        message: Option<Text>,
        start_x: u8,
        start_y: u8,
        camera_x: Option<i16>,
        camera_y: Option<i16>,
        time_limit: i16,
    }
}

record! {
    #[derive(Default)]
    pub struct Sound {
        playing: bool,
        priority: i16,
        /// A note and its length, for each that has yet to start.
        queue: Vec<u8>,
        /// Timer ticks until the next does.
        wait: u8,
    }
}

record! {
    pub struct Stat {
        x: u8,
        y: u8,
        /// Of the tile that it is on.
        element: u8,
        color: u8,
        step_x: i16,
        step_y: i16,
        cycle: i16,
        p1: u8,
        p2: u8,
        p3: u8,
        follower: i16,
        leader: i16,
        under_element: u8,
        under_color: u8,
        /// -1 once its program has ended.
        code_position: i16,
        code: Text,
        /// The first stat that shares its code, or -1.
        bound_to: i16,
    }
}
