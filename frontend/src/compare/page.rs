//! A comparison's result as one web page that needs no other file. `maud` escapes every text.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use zztbox_devices::video::Screen;
use zztbox_game::Rest;
use zztbox_game::state::State;
use zztbox_lab::compare::{Difference, Subject};
use zztbox_lab::{Moment, Turn};

use super::summary::{Entry, Summary};
use crate::screen_file::png;

const MOST_ROWS: usize = 100;

/// A column and a row, from 1.
type Mark = (usize, usize);

pub fn of(summary: &Summary) -> Result<String> {
    let entries =
        summary.entries.iter().map(|each| entry(each, summary)).collect::<Result<Vec<_>>>()?;
    let title =
        format!("{} and {} on {}", summary.sides[0].name, summary.sides[1].name, summary.game);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 { (title) }
            p { strong { (summary.conclusion()) } }
            @for line in [summary.heading(), summary.notes.clone(), summary.coverage()].concat() { p { (line) } }
            @for entry in entries { (entry) }
        }
    };
    Ok(page.into_string())
}

fn entry(entry: &Entry, summary: &Summary) -> Result<Markup> {
    let Difference { mismatches, screens, history, .. } = &*entry.difference;
    let state = history.last().and_then(|(_, moment)| moment.state.as_ref());
    let mut marks = Vec::from_iter(mismatches.iter().filter_map(|each| mark(&each.subject, state)));
    if let [Some(a), Some(b)] = screens {
        let differing =
            (0..a.cells.len()).filter(|&index| a.cells.get(index) != b.cells.get(index));
        marks.extend(differing.map(|index| (index % a.columns + 1, index / a.columns + 1)));
    }
    marks.sort_unstable();
    marks.dedup();
    let pictures = screens
        .iter()
        .map(|screen| screen.as_ref().map(|screen| picture(screen, &marks)).transpose());
    let pictures = pictures.collect::<Result<Vec<_>>>()?;
    let earlier = history.split_last().map_or(&[][..], |(_, earlier)| earlier);
    let earlier = earlier.iter().map(|(turn, moment)| lead_up(*turn, moment, &entry.difference));
    let earlier = earlier.collect::<Result<Vec<_>>>()?;
    Ok(html! {
        h2 { (entry.title()) }
        @if let Some(during) = entry.during() { p { "It arose " (during) } }
        @if let Some((Some(key), _)) = history.last() { p { "The key was " kbd { (key) } "." } }
        @if let Some(boards) = entry.seen_on() { p { (boards) } }
        .screens {
            @for ((letter, side), picture) in "AB".chars().zip(&summary.sides).zip(pictures) {
                figure {
                    figcaption { strong { (letter) } " " (side.name) }
                    (picture.unwrap_or(html! { .absent { "A trace has no screen." } }))
                }
            }
        }
        table {
            tr { th { "What" } th { "A" } th { "B" } }
            @for mismatch in mismatches.iter().take(MOST_ROWS) {
                tr {
                    td {
                        (mismatch.name())
                        @if let Subject::Stat(actor) = &mismatch.subject {
                            @if let Some(line) = &actor.line { br; code { (line) } }
                        }
                    }
                    @for words in &mismatch.words { td { (words) } }
                }
            }
        }
        @if mismatches.len() > MOST_ROWS { p { "And " (mismatches.len() - MOST_ROWS) " more." } }
        @if let Some(command) = &entry.command { h3 { "To see it again" } pre { (command) } }
        @if !earlier.is_empty() {
            h3 { "What led up to it, while the two agreed" }
            .history { @for figure in earlier { (figure) } }
        }
    })
}

/// With the stat that is about to act or to differ marked.
fn lead_up(turn: Turn, moment: &Moment, difference: &Difference) -> Result<Markup> {
    let first = match &difference.mismatches[0].subject {
        Subject::Stat(actor) => Some(actor),
        _ => None,
    };
    let state = moment.state.as_ref();
    let same_board = state.filter(|state| Some(state.board) == difference.board);
    let actor =
        difference.during.as_ref().or(first).and_then(|actor| same_board?.actor(actor.index));
    let marks = Vec::from_iter(actor.clone().and_then(|actor| mark(&Subject::Stat(actor), state)));
    Ok(html! {
        figure {
            (picture(&moment.screen, &marks)?)
            figcaption {
                @if let Some(state) = state {
                    strong { @if moment.rest == Ok(Rest::Cycle) { "Cycle " } @else { "Waiting in cycle " } (state.cycle) }
                    ", tick " (state.tick) ", "
                }
                @if let Some(key) = turn { "key " kbd { (key) } } @else { "no key" }
                @if let Some(actor) = actor {
                    br; (actor)
                    @if let Some(line) = &actor.line { br; code { (line) } }
                }
            }
        }
    })
}

fn mark(subject: &Subject, state: Option<&State>) -> Option<Mark> {
    let (x, y) = match *subject {
        Subject::Cell { x, y } => return Some((x, y)),
        Subject::Tile { x, y, .. } => (x, y),
        Subject::Stat(ref actor) => (actor.x.into(), actor.y.into()),
        Subject::Game | Subject::StatNumber(_) => return None,
    };
    state?.cell_showing((x, y))
}

fn picture(screen: &Screen, marks: &[Mark]) -> Result<Markup> {
    let source = format!(
        "data:image/png;base64,{}",
        BASE64_STANDARD.encode(png(screen.clone(), &Default::default())?)
    );
    let (width, height) = (100.0 / screen.columns as f64, 100.0 / screen.rows as f64);
    // Neighbours in a column share a frame.
    let frames = marks
        .chunk_by(|a, b| (a.0, a.1 + 1) == *b)
        .filter(|run| run[0].0 <= screen.columns && run[0].1 <= screen.rows);
    let frame = |run: &[Mark]| {
        let (left, top) = ((run[0].0 - 1) as f64 * width, (run[0].1 - 1) as f64 * height);
        format!("left:{left}%;top:{top}%;width:{width}%;height:{}%", height * run.len() as f64)
    };
    Ok(
        html! { .screen { img src=(source) alt="The engine's screen"; @for run in frames { i style=(frame(run)) {} } } },
    )
}
