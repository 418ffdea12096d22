//! The probe's live view, over the game's sidebar.

use zztbox_game::Game;
use zztbox_game::state::{State, element_name};
use zztbox_lab::check::size;
use zztbox_roms::catalogue::Family;

use super::frame::{COLUMNS, Overlay, ROWS};

const WIDTH: usize = 20;
const HEADING: u8 = 0x70;
const PLAIN: u8 = 0x0B;
const TEXT: u8 = 0x0F;
const ALARM: u8 = 0x4F;

/// `pointer` is a cell of the guest's screen, from 1.
pub fn draw(overlay: &mut Overlay, game: &Game, pointer: Option<(usize, usize)>, is_frozen: bool) {
    let left = if game.family() == Family::Zzt { COLUMNS - WIDTH } else { 0 };
    let mut lines =
        vec![(HEADING, format!(" Inspector{:>9}", if is_frozen { "frozen" } else { "" }))];
    match game.state() {
        Ok(state) => {
            let place = pointer.and_then(|cell| state.place_shown_at(cell));
            lines.extend(
                overview(&state, game.most_stats().unwrap_or_default())
                    .into_iter()
                    .chain(under_pointer(&state, place)),
            );
            let flags = Vec::from_iter(state.world.flags.iter().map(ToString::to_string)).join(" ");
            lines.push((HEADING, format!(" Flags{:>13}", state.world.flags.len())));
            lines.extend(wrapped(&flags));
        }
        Err(cause) => lines.extend(wrapped(&format!("This engine cannot be probed: {cause}"))),
    }
    lines.resize(ROWS, (PLAIN, String::new()));
    for (row, (attribute, text)) in lines.iter().enumerate() {
        overlay.write((left, row), WIDTH, *attribute, text);
    }
}

fn wrapped(text: &str) -> Vec<(u8, String)> {
    textwrap::wrap(text, WIDTH - 2).into_iter().map(|line| (TEXT, format!(" {line}"))).collect()
}

fn pair(left: impl ToString, right: impl ToString) -> (u8, String) {
    let left = left.to_string();
    (
        PLAIN,
        format!(
            " {left}{:>1$}",
            right.to_string(),
            (WIDTH - 2).saturating_sub(left.chars().count())
        ),
    )
}

fn overview(state: &State, most_stats: usize) -> Vec<(u8, String)> {
    let gauge = |name, count: usize, most: usize| {
        (
            if count * 20 > most * 19 { ALARM } else { PLAIN },
            pair(name, format!("{count}/{most}")).1,
        )
    };
    let world = &state.world;
    vec![
        pair(format!("Board {}", state.board), format!("tick {}", state.tick)),
        pair("Cycle", state.cycle),
        gauge("Bytes", size::of(state), size::LARGEST),
        gauge("Stats", state.stats.len().saturating_sub(1), most_stats),
        pair(format!("Health {}", world.health), format!("♦{}", world.gems)),
        pair(
            format!("Ammo {}", world.ammo),
            world.torches.map_or(String::new(), |torches| format!("¥{torches}")),
        ),
        pair(format!("Score {}", world.score), format!("{}s", world.board_time)),
    ]
}

/// The player, while the pointer is elsewhere.
fn under_pointer(state: &State, place: Option<(usize, usize)>) -> Vec<(u8, String)> {
    let player = state.stats.first().map(|player| (player.x.into(), player.y.into()));
    let Some(((x, y), tile)) =
        place.or(player).and_then(|(x, y)| Some(((x, y), state.tiles.get(x, y)?)))
    else {
        return Vec::new();
    };
    let mut lines = vec![
        (HEADING, pair(format!("{x},{y}"), format!("colour {:02X}", tile.color)).1),
        (TEXT, format!(" {}", element_name(state.family, tile.element))),
    ];
    let index = state.stats.iter().position(|stat| (stat.x.into(), stat.y.into()) == (x, y));
    if let Some((stat, actor)) =
        index.and_then(|index| Some((&state.stats[index], state.actor(index)?)))
    {
        lines.extend(actor.name.map(|name| (TEXT, format!(" @{name}"))));
        lines.push(pair(format!("Stat {}", actor.index), format!("cycle {}", stat.cycle)));
        lines.push(pair("P1-3", format!("{} {} {}", stat.p1, stat.p2, stat.p3)));
        lines.push(pair("Step", format!("{},{}", stat.step_x, stat.step_y)));
        if !stat.code.0.is_empty() {
            lines.push(pair("Code at", format!("{}/{}", stat.code_position, stat.code.0.len())));
            lines.extend(
                wrapped(&actor.line.map_or("ended".into(), |line| line.to_string()))
                    .into_iter()
                    .take(3),
            );
        }
    }
    lines
}
