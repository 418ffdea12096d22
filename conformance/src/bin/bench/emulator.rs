//! Running one emulator, and what that costs.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use anyhow::{Context, Result};
use wait4::Wait4;
use zztbox_conformance::dosbox;
use zztbox_conformance::flatout::SCREEN_FILE;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Zztbox,
    Dosbox,
    Zeta,
}

pub struct Emulator {
    pub kind: Kind,
    pub name: String,
    program: PathBuf,
}

pub struct Cost {
    pub cpu_seconds: f64,
    pub megabytes: f64,
    pub status: Option<i32>,
}

impl Cost {
    pub fn of(child: Child) -> Result<Self> {
        let usage = child.wait4()?;
        let cpu_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Ok(Self {
            cpu_seconds,
            megabytes: usage.rusage.maxrss as f64 / 1e6,
            status: usage.status.code(),
        })
    }
}

impl Emulator {
    pub fn new(kind: Kind, program: &Path) -> Self {
        Self {
            kind,
            name: program.file_name().unwrap_or_default().display().to_string(),
            program: program.into(),
        }
    }

    pub fn command(&self, folder: &Path) -> Command {
        dosbox::unattended(&self.program, folder)
    }

    /// Gives the CPU seconds that DOS command lines take, and the screen that they save.
    pub fn run(&self, folder: &Path, lines: &[String]) -> Result<(f64, Vec<u8>)> {
        let mut command = self.command(folder);
        match self.kind {
            Kind::Zztbox => _ = command.arg("exec").args(lines),
            Kind::Zeta => _ = command.args(lines.iter().flat_map(|line| ["-e", line])),
            Kind::Dosbox => command = dosbox::command(&self.program, folder, lines)?,
        }
        let cost = Cost::of(command.spawn().with_context(|| self.name.clone())?)?;
        let screen = std::fs::read(folder.join(SCREEN_FILE));
        let screen =
            screen.with_context(|| format!("{} saved no screen after {lines:?}", self.name))?;
        std::fs::remove_file(folder.join(SCREEN_FILE))?;
        Ok((cost.cpu_seconds, screen))
    }
}
