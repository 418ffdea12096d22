//! The window's thread: it draws what the session sends, and sends back what the user does.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::{Fullscreen, Icon, Window, WindowId};
use zztbox_game::Modifiers;

use super::pointer::Pointer;
use super::presenter::Presenter;
use super::scale::Area;
use super::{Latest, Signal, icon, keyboard};
use crate::cli::{Display, Renderer};
use crate::report;
use crate::session::{Command, Frame, Request};

/// ZZT's picture, which the window starts as a whole multiple of.
const PICTURE: PhysicalSize<u32> = PhysicalSize::new(640, 350);

pub struct App {
    commands: Sender<Command>,
    latest: Latest,
    display: Display,
    last_size: Option<[u32; 2]>,
    window: Option<(Arc<Window>, Presenter)>,
    frame: Option<Frame>,
    /// Where the guest's screen is in the window.
    area: Area,
    pointer: Pointer,
    modifiers: Modifiers,
    result: Result<()>,
}

impl App {
    pub fn new(
        commands: Sender<Command>,
        latest: Latest,
        display: Display,
        last_size: Option<[u32; 2]>,
    ) -> Self {
        let (area, pointer, modifiers) = Default::default();
        Self {
            commands,
            latest,
            display,
            last_size,
            window: None,
            frame: None,
            area,
            pointer,
            modifiers,
            result: Ok(()),
        }
    }

    /// Any error that closed the window.
    pub fn finish(self) -> Result<()> {
        self.result
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map_or(PICTURE, |monitor| monitor.size());
        let scale =
            (room.width * 7 / 8 / PICTURE.width).min(room.height * 7 / 8 / PICTURE.height).max(1);
        let last_size =
            self.last_size.filter(|&[width, height]| width <= room.width && height <= room.height);
        let attributes = Window::default_attributes()
            .with_title("zztbox")
            .with_window_icon(
                Icon::from_rgba(icon::pixels(), icon::SIZE as u32, icon::SIZE as u32).ok(),
            )
            .with_inner_size(PhysicalSize::<u32>::from(
                last_size.unwrap_or([PICTURE.width * scale, PICTURE.height * scale]),
            ))
            .with_min_inner_size(PhysicalSize::new(PICTURE.width / 2, PICTURE.height / 2));
        // The desktop finds its entry for the window by this.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "zztbox", "zztbox",
        );
        let window =
            Arc::new(event_loop.create_window(attributes).context("the window cannot be opened")?);
        set_fullscreen(&window, self.display.fullscreen);
        self.window = Some((window.clone(), Presenter::new(window, self.display.renderer)?));
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let Some((window, presenter)) = &mut self.window else { return Ok(()) };
        if let Some(newest) = self.latest.lock().expect("the session's thread is alive").take() {
            if self.frame.as_ref().is_none_or(|last| last.title != newest.title) {
                window.set_title(&newest.title);
            }
            self.frame = Some(newest);
        }
        let Some(frame) = &self.frame else { return Ok(()) };
        self.area = match presenter.draw(window, frame) {
            // A GPU can be lost, or be too small for the window.
            Err(error) if matches!(presenter, Presenter::Gpu { .. }) => {
                report::say(format_args!("drawing without the GPU: {error}"));
                let window = window.clone();
                self.window = None;
                self.window = Some((window.clone(), Presenter::new(window, Renderer::Software)?));
                return self.draw();
            }
            area => area?,
        };
        if !frame.takes_mouse {
            self.release_mouse();
        }
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent) {
        let (id, strokes) =
            (keyboard::id(event), keyboard::strokes(event, self.modifiers).into_iter());
        if event.logical_key == Key::Named(NamedKey::Escape) {
            self.release_mouse();
        }
        match event.state.is_pressed() {
            true if event.repeat => self.send(strokes.map(Command::Repeat)),
            true => self.send(strokes.map(|stroke| Command::Press { id, stroke })),
            false => self.send([Command::Release { id }]),
        }
    }

    fn release_mouse(&mut self) {
        if let Some((window, _)) = self.window.as_ref().filter(|_| self.pointer.is_grabbed()) {
            let last = self.pointer.release(window);
            self.send(last);
        }
    }

    fn grant(&self, request: Request) {
        let (Some((window, _)), Some(frame)) = (&self.window, &self.frame) else { return };
        match request {
            Request::Fullscreen => set_fullscreen(window, window.fullscreen().is_none()),
            Request::Resize(steps) => {
                let (width, height) = super::presenter::shape(frame);
                let scale = (window.inner_size().width as f64 / width as f64).round() as usize;
                let scale = scale.saturating_add_signed(steps as isize).clamp(1, 8);
                let size = PhysicalSize::new((width * scale) as u32, (height * scale) as u32);
                // Wayland answers at once, and sends no event.
                if let Some(size) = window.request_inner_size(size) {
                    self.resized(window, size);
                }
            }
        }
    }

    fn resized(&self, window: &Window, size: PhysicalSize<u32>) {
        window.request_redraw();
        let is_own =
            window.fullscreen().is_none() && !window.is_maximized() && size.width * size.height > 0;
        self.send(is_own.then_some(Command::Resized(size.into())));
    }

    fn send(&self, commands: impl IntoIterator<Item = Command>) {
        // If the session has ended, the window is about to close.
        commands.into_iter().for_each(|command| _ = self.commands.send(command));
    }

    fn close_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

fn set_fullscreen(window: &Window, on: bool) {
    window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    window.set_cursor_visible(!on);
}

impl ApplicationHandler<Signal> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let result = self.open(event_loop);
            self.close_on_error(event_loop, result);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::NewFrame => self.window.iter().for_each(|(window, _)| window.request_redraw()),
            Signal::Request(request) => self.grant(request),
            Signal::SessionEnded => event_loop.exit(),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            let motion = self.pointer.travelled(delta);
            self.send(motion);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, _)) = &self.window else { return };
        let command = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let result = self.draw();
                return self.close_on_error(event_loop, result);
            }
            WindowEvent::Resized(size) => return self.resized(window, size),
            // Synthetic events are for keys that were already down when the focus came.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                return self.key(&event);
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                let state = modifiers.state();
                self.modifiers = Modifiers {
                    shift: state.shift_key(),
                    ctrl: state.control_key(),
                    alt: state.alt_key(),
                };
                Some(Command::Modifiers(self.modifiers))
            }
            WindowEvent::CursorMoved { position, .. } => {
                if self.frame.as_ref().is_some_and(|frame| frame.wants_pointer) {
                    window.set_cursor_visible(true);
                }
                self.pointer.moved(Some(position), self.area)
            }
            WindowEvent::CursorLeft { .. } => self.pointer.moved(None, self.area),
            WindowEvent::MouseInput { state, button, .. } => {
                let guest_wants_it = self.frame.as_ref().is_some_and(|frame| frame.takes_mouse);
                self.pointer.clicked(window, button, state.is_pressed(), guest_wants_it)
            }
            WindowEvent::Focused(false) => {
                self.modifiers = Modifiers::default();
                self.release_mouse();
                Some(Command::LostFocus)
            }
            WindowEvent::DroppedFile(path) => Some(Command::Dropped(path)),
            _ => None,
        };
        self.send(command);
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
