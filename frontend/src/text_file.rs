//! Reading a text file that a user wrote.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use toml_parser::lexer::TokenKind;
use zztbox_roms::archive::read_up_to;

const LARGEST: u64 = 16 << 20;

/// UTF-8, or whatever a byte order mark says. `-` is standard input.
pub fn read(path: &Path) -> Result<String> {
    let bytes = read_up_to(open(path)?, LARGEST)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
}

/// No file is the same as an empty one. TOML minds letter case and people do not, so all but
/// quoted text and comments is made lower case.
pub fn read_toml(path: &Path) -> Result<String> {
    let text = if path.is_file() { read(path)? } else { String::new() };
    let word = |token: toml_parser::lexer::Token| {
        let word = &text[token.span().start()..token.span().end()];
        if token.kind() == TokenKind::Atom { word.to_ascii_lowercase() } else { word.to_owned() }
    };
    Ok(toml_parser::Source::new(&text).lex().map(word).collect())
}

/// The number of the line where a span starts.
pub fn line_at(text: &str, span: Option<Range<usize>>) -> usize {
    1 + text[..span.map_or(0, |span| span.start)].matches('\n').count()
}

/// The same as [`read`] for a file of any length. What is malformed becomes U+FFFD.
pub fn stream(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let decoder = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    Ok(Box::new(BufReader::new(decoder.build(open(path)?))))
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
