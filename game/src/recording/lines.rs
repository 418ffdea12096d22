//! The lines of a recording's file. Once released, these only ever gain a version.

use base64::prelude::{BASE64_STANDARD, Engine};
use codepage_437::{BorrowFromCp437, CP437_CONTROL, ToCp437};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use zztbox_devices::keyboard::{Key, KeyEvent};
use zztbox_devices::{Time, video};
use zztbox_dos::drive::{Entry, Name, Path, Pattern, Stamp};
use zztbox_dos::{Config, Font, Looks, Profile, REVISION};
use zztbox_roms::FONTS;
use zztbox_roms::catalogue::Family;

pub const FORMAT: &str = "zztbox recording";
pub const VERSION: u32 = 1;
const GREY: u16 = 0xE000;
const MOST_EXPANDED_PAGES: u16 = 16384;

/// What every version's first line has.
#[derive(Deserialize)]
pub struct Identity {
    pub format: String,
    pub version: u32,
    pub revision: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    revision: u32,
    #[serde(with = "FamilyName")]
    pub family: Family,
    #[serde(with = "ProfileName")]
    profile: Profile,
    #[serde(with = "AdapterName")]
    adapter: video::Model,
    instruction_time: u16,
    memory_kb: u16,
    expanded_pages: u16,
    load_segment: u16,
    start: DateTime,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Family", rename_all = "lowercase")]
enum FamilyName {
    Zzt,
    SuperZzt,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Profile", rename_all = "lowercase")]
enum ProfileName {
    Modern,
    Dos,
    Xt,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "video::Model", rename_all = "lowercase")]
enum AdapterName {
    Mda,
    Cga,
    Ega,
    Vga,
}

impl Header {
    pub fn new(config: &Config, family: Family) -> Self {
        let Config { profile, adapter, memory_kb, expanded_pages, load_segment, start, .. } =
            *config;
        Self {
            format: FORMAT.into(),
            version: VERSION,
            revision: REVISION,
            family,
            profile,
            adapter,
            instruction_time: config.instruction_time.min(Config::SLOWEST_INSTRUCTION).0 as u16,
            memory_kb,
            expanded_pages,
            load_segment,
            start,
        }
    }

    pub fn config(&self) -> Result<Config, String> {
        let Self { profile, adapter, memory_kb, expanded_pages, load_segment, start, .. } = *self;
        if expanded_pages > MOST_EXPANDED_PAGES {
            return Err("it asks for more than 256 MB of expanded memory".into());
        }
        let instruction_time = Time(self.instruction_time.into());
        Ok(Config {
            adapter,
            instruction_time,
            memory_kb,
            expanded_pages,
            load_segment,
            start,
            ..Config::new(profile, FONTS)
        })
    }
}

/// A later line is the time since the last, and one of these.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Line {
    /// A key goes down and up at once.
    Tap(KeyCode),
    Down(KeyCode),
    Up(KeyCode),
    Mouse([i16; 2], [bool; 3]),
    Joystick(Option<([u8; 2], [bool; 2])>),
    Seed {
        segment: u16,
        offset: u16,
        value: u32,
    },
    Launch(String),
    Enter(String),
    Looks(LooksLine),
    Entries {
        directory: String,
        pattern: String,
        found: Vec<EntryLine>,
    },
    /// Neither field, for a file that could not be read.
    File {
        path: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sha256: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        base64: Option<String>,
    },
    Forget,
    Checksum(String),
    /// Nothing happens, but the run has got this far.
    Time,
    End,
}

/// A scan code and the character that it types.
#[derive(Serialize, Deserialize)]
pub struct KeyCode(u16, Option<u8>);

impl KeyCode {
    pub fn new(KeyEvent { key, character, .. }: KeyEvent) -> Self {
        Self(u16::from(key.code) | (u16::from(key.grey) * GREY), character)
    }

    pub fn event(&self, pressed: bool) -> KeyEvent {
        KeyEvent {
            key: Key { code: self.0 as u8, grey: self.0 >= GREY },
            pressed,
            character: self.1,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LooksLine {
    font: Option<String>,
    palette: Option<[[u8; 3]; 16]>,
    blinks: Option<bool>,
}

impl LooksLine {
    pub fn new(Looks { font, palette, blinks }: &Looks) -> Self {
        let font = font.as_ref().map(|font| BASE64_STANDARD.encode(font.glyphs()));
        Self { font, palette: *palette, blinks: *blinks }
    }

    pub fn looks(self) -> Result<Looks, String> {
        let font = self.font.map(|font| {
            Font::new(from_base64(&font)?).ok_or("a font has the wrong size".to_owned())
        });
        let palette =
            self.palette.map(|palette| palette.map(|color| color.map(|level| level & 0x3F)));
        Ok(Looks { font: font.transpose()?, palette, blinks: self.blinks })
    }
}

/// A name, a size or none for a directory, and DOS's date and time.
#[derive(Serialize, Deserialize)]
pub struct EntryLine(String, Option<u32>, u16, u16);

impl EntryLine {
    pub fn new((name, entry): &(Name, Entry)) -> Self {
        Self(
            name.to_string(),
            (!entry.is_directory()).then(|| entry.size()),
            entry.stamp.date,
            entry.stamp.time,
        )
    }

    pub fn entry(self) -> Result<(Name, Entry), String> {
        let Self(name, size, date, time) = self;
        let stamp = Stamp { date, time };
        let name = Name::parse(&from_text(&name)?).ok_or("an entry has no DOS name")?;
        Ok((name, size.map_or(Entry::directory(stamp), |size| Entry::file(size.into(), stamp))))
    }
}

pub fn to_text(bytes: &[u8]) -> String {
    String::borrow_from_cp437(bytes, &CP437_CONTROL)
}

pub fn from_text(text: &str) -> Result<Vec<u8>, String> {
    text.to_cp437(&CP437_CONTROL).map(Vec::from).or(Err("a name is not in code page 437".into()))
}

pub fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    BASE64_STANDARD.decode(text).map_err(|error| error.to_string())
}

pub fn path(text: &str) -> Result<Path, String> {
    const LONGEST: usize = 256;
    let path = Some(text)
        .filter(|text| text.chars().count() <= LONGEST)
        .and_then(|text| text.parse().ok());
    path.ok_or("a path is not one on drive C".into())
}

pub fn pattern(text: &str) -> Result<Pattern, String> {
    Pattern::parse(&from_text(text)?).ok_or("a pattern is not one of DOS's".into())
}
