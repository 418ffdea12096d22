//! The elements' numbers and names.

use zztbox_roms::catalogue::Family;

/// Those that both games have, and ZZT's own.
pub mod element {
    pub const EMPTY: u8 = 0;
    pub const EDGE: u8 = 1;
    pub const PLAYER: u8 = 4;
    pub const AMMO: u8 = 5;
    pub const TORCH: u8 = 6;
    pub const GEM: u8 = 7;
    pub const KEY: u8 = 8;
    pub const SCROLL: u8 = 10;
    pub const PASSAGE: u8 = 11;
    pub const DUPLICATOR: u8 = 12;
    pub const CONVEYOR: u8 = 16;
    pub const FOREST: u8 = 20;
    pub const SOLID: u8 = 21;
    pub const BOULDER: u8 = 24;
    pub const FAKE: u8 = 27;
    pub const TRANSPORTER: u8 = 30;
    pub const RUFFIAN: u8 = 35;
    pub const OBJECT: u8 = 36;
    pub const SPINNING_GUN: u8 = 39;
    pub const PUSHER: u8 = 40;
    pub const LION: u8 = 41;
    pub const TIGER: u8 = 42;
    pub const HEAD: u8 = 44;
    pub const SEGMENT: u8 = 45;
}

const ZZT: &str = "empty,board edge,message timer,monitor,player,ammo,torch,gem,key,door,scroll,\
    passage,duplicator,bomb,energizer,star,clockwise conveyor,counter-clockwise conveyor,bullet,\
    water,forest,solid wall,normal wall,breakable wall,boulder,north-south slider,east-west slider,\
    fake wall,invisible wall,blink wall,transporter,line wall,ricochet,east-west ray,bear,ruffian,\
    object,slime,shark,spinning gun,pusher,lion,tiger,north-south ray,centipede head,\
    centipede segment";

pub fn element_name(family: Family, element: u8) -> String {
    let of_zzt = |element: u8| ZZT.split(',').nth(element.into());
    let name = match (family, element) {
        (Family::Zzt, 47..=53) | (Family::SuperZzt, 73..=79) => Some("text"),
        (Family::Zzt, _) => of_zzt(element),
        (_, 6 | 15 | 18 | 33 | 38 | 43) => None,
        (_, 19) => Some("lava"),
        (_, 47) => Some("floor"),
        (_, 48..=51) => Some("water"),
        (_, 59..=64) => Some(
            ["roton", "dragon pup", "pairer", "spider", "web", "stone"][usize::from(element - 59)],
        ),
        (_, 69..=72) => of_zzt([18, 33, 43, 15][usize::from(element - 69)]),
        _ => of_zzt(element),
    };
    name.map_or_else(|| format!("element {element}"), String::from)
}
