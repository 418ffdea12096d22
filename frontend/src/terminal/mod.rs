//! Playing in a terminal.

mod input;
mod painter;
mod takeover;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};

use anyhow::Result;
use crossterm::event::{self, Event};
use crossterm::terminal;

use crate::session::{Command, Frame, Link, Prepared};
use crate::signals;
use painter::Painter;
use takeover::Takeover;

enum Message {
    Frame(Box<Frame>),
    Event(Event),
    /// The process was stopped, and goes on.
    Continued,
    /// The session or the terminal has gone.
    Over,
}

struct Channel(Sender<Message>);

impl Link for Channel {
    fn show(&self, frame: Frame) {
        _ = self.0.send(Message::Frame(Box::new(frame)));
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        _ = self.0.send(Message::Over);
    }
}

pub fn show(prepared: Prepared) -> Result<ExitCode> {
    let mut takeover = Takeover::begin()?;
    let (sender, messages) = mpsc::channel();
    let continued = sender.clone();
    signals::on_continuing(move || _ = continued.send(Message::Continued))?;
    let session = prepared.run(Box::new(Channel(sender.clone())));
    std::thread::spawn(move || {
        while event::read().is_ok_and(|event| sender.send(Message::Event(event)).is_ok()) {}
        drop(Channel(sender));
    });
    let shown = attend(&mut takeover, &messages, &session.commands);
    drop(takeover);
    let status = session.finish();
    shown?;
    status
}

fn attend(
    takeover: &mut Takeover,
    messages: &mpsc::Receiver<Message>,
    commands: &Sender<Command>,
) -> io::Result<()> {
    let (mut painter, mut frame) = (Painter::new(terminal::size()?), None);
    while let Ok(first) = messages.recv() {
        // Only the newest frame is drawn, so a slow line never falls behind.
        for message in [first].into_iter().chain(messages.try_iter()) {
            match message {
                Message::Over => return Ok(()),
                Message::Frame(newest) => frame = Some(newest),
                Message::Continued => {
                    takeover.begin_again()?;
                    painter = Painter::new(terminal::size()?);
                }
                Message::Event(Event::Resize(columns, rows)) => {
                    painter = Painter::new((columns, rows))
                }
                Message::Event(event) => {
                    let sent = input::commands(event, takeover.tells_releases, &painter);
                    sent.into_iter().for_each(|command| _ = commands.send(command));
                }
            }
        }
        if let Some(frame) = &frame {
            takeover.want_mouse(frame.wants_pointer)?;
            let mut out = io::stdout().lock();
            out.write_all(&painter.changes(frame)?)?;
            out.flush()?;
        }
    }
    Ok(())
}
