//! Seeded random play. Keys pressed blindly seldom touch anything, so most of the time it picks a
//! thing on the board and walks there.

use std::collections::{BTreeMap, VecDeque};
use std::iter::repeat_n;

use fastrand::Rng;
use zztbox_devices::keyboard::Key;
use zztbox_game::state::{Stat, State, element};
use zztbox_game::{Modifiers, Rest, Stroke};
use zztbox_roms::catalogue::Family;

use crate::Turn;

/// What the slowest duplicator needs to act once.
pub const DUPLICATOR_PATIENCE: u64 = 170;
const DIRECTIONS: [(Key, isize, isize); 4] =
    [(Key::RIGHT, 1, 0), (Key::DOWN, 0, 1), (Key::LEFT, -1, 0), (Key::UP, 0, -1)];
const LONGEST_WALK: usize = 60;
/// Super ZZT's floor and web.
const SUPER_ZZT_GROUND: [u8; 2] = [47, 63];

pub struct Wanderer {
    random: Rng,
    planned: VecDeque<Turn>,
    /// Whether the plan was made in a pause or a window.
    was_waiting: bool,
    /// What to type if the engine opens its cheat prompt. A board that is started by itself lacks
    /// what a player would have brought.
    wish: Option<&'static str>,
    tries: BTreeMap<Kind, u32>,
    first_step: Option<Stroke>,
    stands: bool,
}

impl Wanderer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            planned: VecDeque::new(),
            was_waiting: false,
            wish: None,
            tries: BTreeMap::new(),
            first_step: None,
            stands: false,
        }
    }

    /// Forgets its plan, but not what it has tried. With a `step`, it takes that and stands still.
    pub fn start_again(&mut self, step: Option<Stroke>) {
        (self.first_step, self.stands) = (step, step.is_some());
        self.planned.clear();
    }

    pub fn next_turn(&mut self, rest: Rest, state: Option<&State>) -> Turn {
        let is_waiting = rest != Rest::Cycle;
        if self.first_step.is_some() || self.stands && !is_waiting {
            return self.first_step.take();
        }
        if std::mem::replace(&mut self.was_waiting, is_waiting) != is_waiting
            || self.planned.is_empty()
        {
            let wish = self.wish.take();
            self.planned = match state {
                None => self.blindly(),
                Some(state) if is_waiting => self.go_on(state, wish),
                Some(state) if state.playing => self.play(state),
                Some(_) => vec![None],
            }
            .into();
        }
        self.planned.pop_front().flatten()
    }

    fn arrow(&mut self) -> Stroke {
        Stroke::of(DIRECTIONS[self.random.usize(..4)].0)
    }

    fn repeat(&mut self, turn: Turn, most: usize) -> Vec<Turn> {
        vec![turn; self.random.usize(1..=most)]
    }

    fn blindly(&mut self) -> Vec<Turn> {
        let arrow = self.arrow();
        match self.random.u8(..10) {
            0 => vec![Some(Stroke::of(Key::ENTER))],
            1 => self.repeat(Some(arrow.with(Modifiers::SHIFT)), 2),
            2 => self.repeat(None, 20),
            _ => self.repeat(Some(arrow), 10),
        }
    }

    /// Enter closes a window or follows a link, and does nothing in a pause.
    fn go_on(&mut self, state: &State, wish: Option<&str>) -> Vec<Turn> {
        let before: Vec<_> = match wish {
            Some(wish) if !state.paused => wish.chars().map(Stroke::typing).collect(),
            _ if state.paused && self.random.u8(..3) > 0 => return vec![Some(self.arrow())],
            _ => vec![Some(Stroke::of(Key::DOWN)); self.random.usize(..12).saturating_sub(3)],
        };
        before.into_iter().chain([Some(Stroke::of(Key::ENTER))]).collect()
    }

    fn play(&mut self, state: &State) -> Vec<Turn> {
        let (world, arrow) = (&state.world, self.arrow());
        let needs_light = state.board_info.dark == Some(true) && world.torch_ticks == Some(0);
        match self.random.u8(..40) {
            0..6 if world.ammo == 0 => self.cheat("ammo"),
            0..5 => self.repeat(Some(arrow.with(Modifiers::SHIFT)), 3),
            5 => vec![Some(Stroke::of(Key::SPACE))],
            6..9 if needs_light && world.torches == Some(0) => self.cheat("torches"),
            6..9 if needs_light => vec![Stroke::typing('t')],
            9 if world.keys.contains(&0) => self.cheat("keys"),
            10 => vec![Stroke::typing('p')],
            11..15 => self.repeat(None, 25),
            15..21 => self.repeat(Some(arrow), 8),
            _ => self.errand(state).unwrap_or_else(|| vec![Some(arrow)]),
        }
    }

    fn cheat(&mut self, wish: &'static str) -> Vec<Turn> {
        self.wish = Some(wish);
        vec![Stroke::typing('?')]
    }

    /// The way to something within reach, a touch or a shot, and perhaps a wait to see what comes
    /// of it. What has not been tried comes first, and ways off the board last.
    fn errand(&mut self, state: &State) -> Option<Vec<Turn>> {
        let reach = Reach::from_player(state)?;
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        reach
            .things
            .iter()
            .for_each(|thing| kinds.entry(thing.kind(state)).or_default().push(thing));
        let rank = |kind: &Kind| {
            let leaves = matches!(kind.element, element::EDGE | element::PASSAGE);
            2 * self.tries.get(kind).unwrap_or(&0) + u32::from(leaves)
        };
        let least = kinds.keys().map(rank).min()?;
        kinds.retain(|kind, _| rank(kind) == least);
        let (kind, things) = self.random.choice(kinds)?;
        let tries = self.tries.entry(kind).or_default();
        *tries += 1;
        // At first the nearest will do.
        let thing = if *tries == 1 { things[0] } else { self.random.choice(things)? };
        let touch = Stroke::of(DIRECTIONS[thing.direction].0);
        let shoots = *tries > 1 && self.random.u8(..3) == 0;
        let mut turns = reach.way_to(thing.from);
        turns.extend(repeat_n(
            Some(if shoots { touch.with(Modifiers::SHIFT) } else { touch }),
            self.random.usize(1..=2),
        ));
        turns.extend(repeat_n(None, self.random.usize(..30).saturating_sub(15)));
        Some(turns)
    }
}

/// A cinema asks its player to step onto a duplicator's output and stand still, and may give no
/// second chance. These are the first steps that do so.
pub fn steps_onto_outputs(state: &State) -> Vec<Stroke> {
    let beside = |stat: &Stat, x, y| (isize::from(stat.x) + x, isize::from(stat.y) + y);
    let duplicators = state.stats.iter().filter(|stat| stat.element == element::DUPLICATOR);
    let outputs = Vec::from_iter(
        duplicators.map(|stat| beside(stat, -isize::from(stat.step_x), -isize::from(stat.step_y))),
    );
    let player = state.stats.first().filter(|_| state.playing);
    let steps = DIRECTIONS
        .into_iter()
        .filter(|&(_, x, y)| player.is_some_and(|player| outputs.contains(&beside(player, x, y))));
    steps.map(|(key, ..)| Stroke::of(key)).collect()
}

/// Things that one touch is likely to tell all about. Each with code is its own kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    element: u8,
    stat: Option<(u16, usize)>,
}

impl Thing {
    fn kind(&self, state: &State) -> Kind {
        let is_here = |stat: &Stat| (stat.x.into(), stat.y.into()) == self.at;
        let has_code = matches!(self.element, element::OBJECT | element::SCROLL);
        let index = has_code.then(|| state.stats.iter().position(is_here)).flatten();
        Kind { element: self.element, stat: index.map(|index| (state.board, index)) }
    }
}

/// Where the player can walk, by the shortest ways.
struct Reach {
    places: Vec<Place>,
    things: Vec<Thing>,
}

struct Place {
    x: usize,
    y: usize,
    distance: usize,
    /// The place before it, and the direction from there.
    from: Option<(usize, usize)>,
}

struct Thing {
    element: u8,
    at: (usize, usize),
    from: usize,
    direction: usize,
}

impl Reach {
    fn from_player(state: &State) -> Option<Self> {
        use element::{EMPTY, FAKE, FOREST};
        let is_ground = |element| {
            matches!(element, EMPTY | FAKE | FOREST)
                || state.family == Family::SuperZzt && SUPER_ZZT_GROUND.contains(&element)
        };
        let player = state.stats.first()?;
        let start = Place { x: player.x.into(), y: player.y.into(), distance: 0, from: None };
        let mut reach = Self { places: vec![start], things: Vec::new() };
        let (width, height) = state.tiles.size();
        let mut is_seen = vec![false; (width + 2) * (height + 2)];
        let mut from = 0;
        while let Some(&Place { x, y, distance, .. }) = reach.places.get(from) {
            for (direction, (_, step_x, step_y)) in DIRECTIONS.into_iter().enumerate() {
                let (x, y) = (x.saturating_add_signed(step_x), y.saturating_add_signed(step_y));
                let Some(tile) = state.tiles.get(x, y) else { continue };
                if !matches!(tile.element, EMPTY | element::PLAYER) {
                    reach.things.push(Thing { element: tile.element, at: (x, y), from, direction });
                }
                if is_ground(tile.element)
                    && distance < LONGEST_WALK
                    && !std::mem::replace(&mut is_seen[x * (height + 2) + y], true)
                {
                    let from = Some((from, direction));
                    reach.places.push(Place { x, y, distance: distance + 1, from });
                }
            }
            from += 1;
        }
        Some(reach)
    }

    fn way_to(&self, place: usize) -> Vec<Turn> {
        let steps =
            std::iter::successors(self.places[place].from, |&(before, _)| self.places[before].from);
        let mut way =
            Vec::from_iter(steps.map(|(_, direction)| Some(Stroke::of(DIRECTIONS[direction].0))));
        way.reverse();
        way
    }
}
