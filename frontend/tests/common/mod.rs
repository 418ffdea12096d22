//! Running the real command in a home and a folder of its own.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zztbox_roms::Engine;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// A path in the current folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("folder").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// With no display, no sound card, and no Museum but a closed port on loopback.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        command
            .env("ZZTBOX_HOME", self.path("../home"))
            .env("ZZTBOX_MUSEUM", "http://127.0.0.1:1")
            .env("ALSA_CONFIG_PATH", "/dev/null");
        command
    }
}

pub const ZZTBOX: &str = env!("CARGO_BIN_EXE_zztbox");

pub fn zip<'a>(members: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// As someone might have packed it again: in a folder, and in lower case.
pub fn zip_of(engine: &Engine) -> Vec<u8> {
    zip(engine
        .files
        .iter()
        .map(|(name, contents)| (format!("zzt/{name}").to_lowercase(), &contents[..])))
}

/// Serves one download on loopback, and gives its address. `send` writes the body.
pub fn museum(length: usize, send: impl FnOnce(&mut dyn Write) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let request: Vec<_> = BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let status = if request[0].starts_with("GET /zgames/z/zzt.zip ") {
            "200 OK"
        } else {
            "404 Not Found"
        };
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n").unwrap();
        send(&mut stream);
    });
    address
}
