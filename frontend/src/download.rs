//! Fetching an engine from the Museum of ZZT. This is the only code that uses the network.

use std::io::{Cursor, Read};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use zztbox_roms::{Engine, catalogue};

use crate::cli::Museum;

const LARGEST: u64 = 16 << 20;
const CHUNK: u64 = 8 << 10;

/// `progress` is given the bytes so far, and the total if the server tells it.
pub fn download(
    name: &str,
    museum: &Museum,
    progress: impl FnMut(u64, Option<u64>),
) -> Result<Engine> {
    let Some((known, path)) =
        catalogue::named(name).and_then(|known| Some((known, known.download?)))
    else {
        let offered: Vec<_> = catalogue::ENGINES
            .iter()
            .filter(|known| known.download.is_some())
            .map(|known| known.name)
            .collect();
        bail!("{name}: there is no such download; there are {}", offered.join(" and "));
    };
    let url = format!("{}{path}", museum.museum.trim_end_matches('/'));
    let checked = |zip| {
        let engine = Engine::from_zip(Cursor::new(zip))?;
        engine.verify(known)?;
        Ok(engine)
    };
    fetch(&url, progress).and_then(checked).context(url)
}

fn fetch(url: &str, mut progress: impl FnMut(u64, Option<u64>)) -> Result<Vec<u8>> {
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("zztbox/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_recv_response(Some(Duration::from_secs(30)))
        .timeout_global(Some(Duration::from_secs(300)));
    #[cfg(any(windows, target_os = "macos"))]
    let config = {
        use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
        let tls = TlsConfig::builder().provider(TlsProvider::NativeTls);
        config.tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
    };
    let body = config.build().new_agent().get(url).call()?.into_body();
    let total = body.content_length();
    let (mut reader, mut bytes) = (body.into_reader(), Vec::new());
    loop {
        ensure!(
            total.unwrap_or(bytes.len() as u64) <= LARGEST,
            "it is larger than the limit of {} MB",
            LARGEST >> 20
        );
        progress(bytes.len() as u64, total);
        let read = reader.by_ref().take(CHUNK).read_to_end(&mut bytes);
        if read.with_context(|| format!("the connection broke after {} bytes", bytes.len()))? == 0 {
            return Ok(bytes);
        }
    }
}
