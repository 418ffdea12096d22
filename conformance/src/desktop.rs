//! A private X server, with a keyboard to press and a screen to read.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    self, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use zztbox_devices::video::Cell;
use zztbox_roms::FONTS;

use crate::suite::wait_for;

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    pub display: String,
    pub connection: RustConnection,
    _server: Running,
}

impl Desktop {
    pub fn start() -> Self {
        let arguments =
            ["-displayfd", "1", "-screen", "0", "1400x760x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        Self { connection: x11rb::connect(Some(&display)).unwrap().0, display, _server: server }
    }

    /// Runs an X tool, such as `xdotool key p`.
    pub fn tool(&self, command_line: &str) {
        let words: Vec<_> = command_line.split(' ').collect();
        assert!(
            Command::new(words[0])
                .args(&words[1..])
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
    }

    /// The window of the one program on this desktop.
    pub fn window(&self) -> Window {
        let is_shown = |&window: &Window| {
            let attributes = self.connection.get_window_attributes(window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == xproto::MapState::VIEWABLE)
        };
        wait_for(|| {
            self.connection
                .query_tree(self.root())
                .unwrap()
                .reply()
                .unwrap()
                .children
                .into_iter()
                .find(is_shown)
                .ok_or("no window".into())
        })
    }

    pub fn focus(&self, on: bool) {
        let window = if on { self.window() } else { x11rb::NONE };
        self.connection
            .set_input_focus(xproto::InputFocus::NONE, window, x11rb::CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    /// The window's width, and its pixels as 0RGB.
    pub fn screenshot(&self) -> (usize, Vec<u32>) {
        let window = self.window();
        let size = self.connection.get_geometry(window).unwrap().reply().unwrap();
        (size.width.into(), self.pixels(window, size.width, size.height))
    }

    /// Reads the screenshot back by matching each cell with the EGA font. A cell that is not a
    /// glyph in two flat colours, as after blurred scaling, reads as `¿`.
    pub fn text(&self) -> String {
        let (width, pixels) = self.screenshot();
        let scale = width / 640;
        let glyph_at = |column: usize, row: usize| {
            let dot = |x: usize, y: usize| {
                pixels[(row * 14 * scale + y) * width + column * 8 * scale + x]
            };
            let mut colors: Vec<_> =
                (0..14 * scale).flat_map(|y| (0..8 * scale).map(move |x| dot(x, y))).collect();
            colors.sort();
            colors.dedup();
            let lines = |color| {
                (0..14)
                    .map(|y| {
                        (0..8).fold(0, |bits, x| {
                            bits << 1 | u8::from(dot(x * scale, y * scale) == color)
                        })
                    })
                    .collect::<Vec<_>>()
            };
            let found = colors
                .iter()
                .filter_map(|&color| {
                    FONTS.lines_14.chunks(14).position(|glyph| glyph == lines(color))
                })
                .min();
            match (colors.len(), found) {
                (1, _) => ' ',
                (2, Some(character)) => Cell { character: character as u8, attribute: 0 }.glyph(),
                _ => '¿',
            }
        };
        (0..25)
            .flat_map(|row| (0..80).map(move |column| glyph_at(column, row)).chain(['\n']))
            .collect()
    }

    #[track_caller]
    pub fn wait_for_text(&self, wanted: &str) -> String {
        wait_for(|| {
            let text = self.text();
            if text.contains(wanted) { Ok(text) } else { Err(format!("no {wanted:?} in\n{text}")) }
        })
    }

    /// Drops a file on the window, as a file manager does (XDND).
    pub fn drop_file(&self, path: &Path) {
        let (x, target) = (&self.connection, self.window());
        let atom =
            |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let source = x.generate_id().unwrap();
        x.create_window(
            0,
            source,
            self.root(),
            0,
            0,
            1,
            1,
            0,
            xproto::WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let send = |kind, data: [u32; 5]| {
            x.send_event(
                false,
                target,
                EventMask::NO_EVENT,
                ClientMessageEvent::new(32, target, atom(kind), data),
            )
            .unwrap()
            .check()
            .unwrap();
        };
        send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
        send("XdndPosition", [source, 0, 10 << 16 | 10, 0, atom("XdndActionCopy")]);
        let request = wait_for(|| match x.poll_for_event().unwrap() {
            Some(Event::SelectionRequest(request)) => Ok(request),
            _ => Err("the window did not ask for the file".into()),
        });
        let xproto::SelectionRequestEvent {
            time,
            requestor,
            selection,
            target: kind,
            property,
            ..
        } = request;
        x.change_property8(
            PropMode::REPLACE,
            requestor,
            property,
            kind,
            format!("file://{}\r\n", path.display()).as_bytes(),
        )
        .unwrap();
        let response_type = xproto::SELECTION_NOTIFY_EVENT;
        let answer = xproto::SelectionNotifyEvent {
            response_type,
            sequence: 0,
            time,
            requestor,
            selection,
            target: kind,
            property,
        };
        x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
        send("XdndDrop", [source, 0, 0, 0, 0]);
    }

    /// Paints over the window, which then shows whether it has been drawn since.
    pub fn scribble(&self) {
        let (x, context) = (&self.connection, self.connection.generate_id().unwrap());
        x.create_gc(context, self.window(), &xproto::CreateGCAux::new().foreground(SCRIBBLE))
            .unwrap();
        x.poly_fill_rectangle(
            self.window(),
            context,
            &[xproto::Rectangle { x: 0, y: 0, width: 1, height: 1 }],
        )
        .unwrap()
        .check()
        .unwrap();
    }

    pub fn is_scribbled(&self) -> bool {
        self.first_pixel() == SCRIBBLE
    }

    pub fn first_pixel(&self) -> u32 {
        self.pixels(self.window(), 1, 1)[0]
    }

    fn pixels(&self, window: Window, width: u16, height: u16) -> Vec<u32> {
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) & 0xFFFFFF).collect()
    }

    fn root(&self) -> Window {
        self.connection.setup().roots[0].root
    }
}

const SCRIBBLE: u32 = 0x123456;
