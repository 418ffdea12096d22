//! Playing in a window. The machine has a thread of its own, so that waiting for the display
//! never holds up the sound.

mod app;
pub mod icon;
mod keyboard;
mod pointer;
mod presenter;
mod scale;

use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::cli::Display;
use crate::session::{Frame, Link, Prepared, Request};
use app::App;

pub enum Signal {
    NewFrame,
    Request(Request),
    SessionEnded,
}

/// Only the newest frame is kept, so a slow display never falls behind.
type Latest = Arc<Mutex<Option<Frame>>>;

/// The window may have closed before any of these arrive.
struct ToWindow {
    latest: Latest,
    proxy: EventLoopProxy<Signal>,
}

impl Link for ToWindow {
    fn show(&self, frame: Frame) {
        *self.latest.lock().expect("the window's thread is alive") = Some(frame);
        _ = self.proxy.send_event(Signal::NewFrame);
    }

    fn request(&self, request: Request) {
        _ = self.proxy.send_event(Signal::Request(request));
    }
}

impl Drop for ToWindow {
    fn drop(&mut self) {
        _ = self.proxy.send_event(Signal::SessionEnded);
    }
}

/// `None` if there is no display.
pub fn connect() -> Option<EventLoop<Signal>> {
    let mut builder = EventLoop::with_user_event();
    // winit tells of dropped files only on X11, which Wayland desktops also offer.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    builder.build().ok()
}

pub fn show(
    prepared: Prepared,
    event_loop: EventLoop<Signal>,
    display: &Display,
) -> Result<ExitCode> {
    let (latest, size) = (Latest::default(), prepared.preferences.window_size);
    let session = prepared
        .run(Box::new(ToWindow { latest: latest.clone(), proxy: event_loop.create_proxy() }));
    let mut app = App::new(session.commands.clone(), latest, display.clone(), size);
    let shown = event_loop.run_app(&mut app);
    let status = session.finish();
    shown?;
    app.finish()?;
    status
}
