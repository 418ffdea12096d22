//! The engines that are known by hash.

use sha2::{Digest, Sha256};
use zztbox_dos::drive::Name;

pub const MUSEUM: &str = "https://museumofzzt.com";
/// The engine that plays when nothing calls for another.
pub const DEFAULT: &str = "zzt";

/// Which kind of world an engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Zzt,
    SuperZzt,
}

impl Family {
    /// The first of the family in the catalogue, which can be downloaded.
    pub fn original(self) -> &'static Known {
        ENGINES.iter().find(|known| known.family == self).expect("each family is in the catalogue")
    }

    pub fn world_extension(self) -> &'static [u8] {
        match self {
            Self::Zzt => b"ZZT",
            Self::SuperZzt => b"SZT",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Known {
    pub name: &'static str,
    pub title: &'static str,
    pub family: Family,
    /// Of the executable.
    pub sha256: &'static str,
    /// Files that it cannot run without, with the hashes that they were published with.
    pub needs: &'static [(&'static str, &'static str)],
    /// The worlds that it came with.
    worlds: &'static [&'static str],
    /// Its zip, under [`MUSEUM`].
    pub download: Option<&'static str>,
}

impl Known {
    pub fn came_with(&self, world: Name) -> bool {
        self.worlds.contains(&world.to_string().as_str())
    }
}

const ZZT_WORLDS: &[&str] =
    &["TOWN.ZZT", "CAVES.ZZT", "CITY.ZZT", "DUNGEONS.ZZT", "DEMO.ZZT", "TOUR.ZZT"];
const SUPER_ZZT_WORLDS: &[&str] = &["MONSTER.SZT", "PROVING.SZT", "FOREST.SZT"];

pub const ENGINES: &[Known] = &[
    Known {
        name: DEFAULT,
        title: "ZZT 3.2",
        family: Family::Zzt,
        sha256: "6a7f8d7f60f33f43ca4b008c02ae436cb4025da259b5c73947580f6ddf06fadb",
        needs: &[("ZZT.DAT", "94c371c09d252046416505704d610d189fbe9e542b709d1008f325f65ca904b8")],
        worlds: ZZT_WORLDS,
        download: Some("/zgames/z/zzt.zip"),
    },
    Known {
        name: "zzt2",
        title: "ZZT 2.0",
        family: Family::Zzt,
        sha256: "960eabbc07324fda83a37e66c1b7421f476e6fdfc8d43833c5ce9f358f5af469",
        needs: &[],
        worlds: ZZT_WORLDS,
        download: None,
    },
    Known {
        name: "superzzt",
        title: "Super ZZT 2.0",
        family: Family::SuperZzt,
        sha256: "48939d796734dcce9e1c3a3477c0359eef00281fc159be93da63a613cb0de906",
        needs: &[],
        worlds: SUPER_ZZT_WORLDS,
        download: Some("/zgames/s/szzt.zip"),
    },
    Known {
        name: "superzzt-reconstruction",
        title: "The Reconstruction of Super ZZT",
        family: Family::SuperZzt,
        sha256: "5c5fd8e95f8b18ae1214115913711f074aac0a2650e7b368966f68a47169da31",
        needs: &[],
        worlds: SUPER_ZZT_WORLDS,
        download: None,
    },
];

pub fn named(name: &str) -> Option<&'static Known> {
    ENGINES.iter().find(|known| known.name.eq_ignore_ascii_case(name))
}

pub fn identify(executable: &[u8]) -> Option<&'static Known> {
    let hash = sha256(executable);
    ENGINES.iter().find(|known| known.sha256 == hash)
}

/// The engine that a file with this hash is part of.
pub fn owner_of(sha256: &str) -> Option<&'static Known> {
    let has_it = |known: &&Known| {
        known.sha256 == sha256 || known.needs.iter().any(|&(_, hash)| hash == sha256)
    };
    ENGINES.iter().find(has_it)
}

/// In lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
