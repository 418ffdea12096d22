//! Taking the terminal over, and giving it back as it was.

use std::io;

use crossterm::event::{
    DisableFocusChange, DisableMouseCapture, EnableFocusChange, EnableMouseCapture,
    KeyboardEnhancementFlags as Flags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

use crate::report;

/// The terminal, taken over until this is dropped.
pub struct Takeover {
    pub tells_releases: bool,
    wants_mouse: bool,
}

impl Takeover {
    pub fn begin() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let tells_releases = terminal::supports_keyboard_enhancement().unwrap_or(false);
        let takeover = Self { tells_releases, wants_mouse: false };

        // The message must come after, or it would vanish with the screen.
        let earlier_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            restore(tells_releases);
            earlier_hook(info);
        }));
        takeover.prepare()?;
        Ok(takeover)
    }

    /// A shell sets the terminal up for itself while the process is stopped.
    pub fn begin_again(&mut self) -> io::Result<()> {
        restore(self.tells_releases);
        self.wants_mouse = false;
        terminal::enable_raw_mode()?;
        self.prepare()
    }

    fn prepare(&self) -> io::Result<()> {
        report::hold_messages(true);
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            DisableLineWrap,
            cursor::Hide,
            EnableFocusChange
        )?;
        if self.tells_releases {
            let flags = Flags::DISAMBIGUATE_ESCAPE_CODES
                | Flags::REPORT_EVENT_TYPES
                | Flags::REPORT_ALTERNATE_KEYS;
            execute!(io::stdout(), PushKeyboardEnhancementFlags(flags))?;
        }
        Ok(())
    }

    /// Otherwise it stays the terminal's, for selecting text.
    pub fn want_mouse(&mut self, is_wanted: bool) -> io::Result<()> {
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
