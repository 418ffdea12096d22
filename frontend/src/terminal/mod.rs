//! Playing in a terminal.

mod input;
mod painter;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};

use anyhow::Result;
use crossterm::event::{
    self, DisableFocusChange, DisableMouseCapture, EnableFocusChange, EnableMouseCapture, Event,
    KeyboardEnhancementFlags as Flags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

use crate::report;
use crate::session::{Command, Frame, Link, Prepared};
use painter::Painter;

enum Message {
    Frame(Box<Frame>),
    Event(Event),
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

/// The terminal, taken over until this is dropped.
struct Takeover {
    tells_releases: bool,
    wants_mouse: bool,
}

impl Takeover {
    fn begin() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let tells_releases = terminal::supports_keyboard_enhancement().unwrap_or(false);
        let takeover = Self { tells_releases, wants_mouse: false };
        report::hold_messages(true);
        // The message must come after, or it would vanish with the screen.
        let earlier_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            restore(tells_releases);
            earlier_hook(info);
        }));
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            DisableLineWrap,
            cursor::Hide,
            EnableFocusChange
        )?;
        if tells_releases {
            let flags = Flags::DISAMBIGUATE_ESCAPE_CODES
                | Flags::REPORT_EVENT_TYPES
                | Flags::REPORT_ALTERNATE_KEYS;
            execute!(io::stdout(), PushKeyboardEnhancementFlags(flags))?;
        }
        Ok(takeover)
    }

    /// Otherwise it stays the terminal's, for selecting text.
    fn want_mouse(&mut self, is_wanted: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.wants_mouse, is_wanted), is_wanted) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore(self.tells_releases);
    }
}

/// A terminal that has gone needs no restoring.
fn restore(tells_releases: bool) {
    if !terminal::is_raw_mode_enabled().unwrap_or(false) {
        return;
    }
    if tells_releases {
        _ = execute!(io::stdout(), PopKeyboardEnhancementFlags);
    }
    _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        DisableFocusChange,
        ResetColor,
        cursor::Show,
        EnableLineWrap,
        LeaveAlternateScreen
    );
    _ = terminal::disable_raw_mode();
    report::hold_messages(false);
}

pub fn show(prepared: Prepared) -> Result<ExitCode> {
    let mut takeover = Takeover::begin()?;
    let (sender, messages) = mpsc::channel();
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
