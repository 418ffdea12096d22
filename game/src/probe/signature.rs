//! Finding code in memory by its bytes, wherever it was loaded and whatever it was linked with.

use std::collections::BTreeMap;

use memchr::memmem;

/// Variables as offsets in the data segment, places in code as linear addresses, and sizes.
pub(super) type Symbols = BTreeMap<&'static str, usize>;

const LONGEST_GAP: usize = 48;

/// Hexadecimal bytes, and between them:
///
/// | Token | Matches |
/// |---|---|
/// | `??` | any byte |
/// | `..` | as few bytes as will do |
/// | `[name]`, `(name)` | a word or a byte, which becomes that symbol, or equals it if it is known |
/// | `{name}` | a word that equals a symbol, which must be known |
/// | `<name>` | nothing; the place becomes that symbol |
#[derive(Clone, Copy)]
pub(super) struct Signature(pub &'static str);

#[derive(Clone, Copy)]
enum Token {
    Byte(Option<u8>),
    Gap,
    Operand(&'static str, usize),
    Place(&'static str),
}

impl Signature {
    /// The symbols that the first match adds. `code` starts at the linear address `origin`.
    pub fn find(self, code: &[u8], origin: usize, known: &Symbols) -> Option<Symbols> {
        let tokens = self.tokens(known)?;
        let (offset, anchor) = anchor(&tokens);
        let mut starts =
            memmem::find_iter(code, &anchor).filter_map(|found| found.checked_sub(offset));
        starts.find_map(|start| matches(&tokens, &code[start..], origin + start))
    }

    /// The symbols that it can find.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.split_whitespace().filter(|word| word.starts_with(['[', '(', '<'])).map(name)
    }

    fn tokens(self, known: &Symbols) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        for word in self.0.split_whitespace() {
            let size = if word.starts_with('(') { 1 } else { 2 };
            match (word.as_bytes()[0], known.get(name(word))) {
                (b'.', _) => tokens.push(Token::Gap),
                (b'<', _) => tokens.push(Token::Place(name(word))),
                (b'[' | b'(' | b'{', Some(value)) => tokens.extend(
                    value.to_le_bytes()[..size].iter().map(|&byte| Token::Byte(Some(byte))),
                ),
                (b'[' | b'(', None) => tokens.push(Token::Operand(name(word), size)),
                (b'{', None) => return None,
                _ => tokens.push(Token::Byte(u8::from_str_radix(word, 16).ok())),
            }
        }
        Some(tokens)
    }
}

fn name(word: &'static str) -> &'static str {
    &word[1..word.len() - 1]
}

/// The longest run of known bytes before the first gap, and its offset.
fn anchor(tokens: &[Token]) -> (usize, Vec<u8>) {
    let bytes = tokens.iter().map_while(|token| match *token {
        Token::Byte(byte) => Some(std::iter::repeat_n(byte, 1)),
        Token::Operand(_, size) => Some(std::iter::repeat_n(None, size)),
        Token::Place(_) => Some(std::iter::repeat_n(None, 0)),
        Token::Gap => None,
    });
    let bytes: Vec<_> = bytes.flatten().enumerate().collect();
    let longest = bytes.split(|(_, byte)| byte.is_none()).max_by_key(|run| run.len());
    let longest = longest.unwrap_or_default();
    (longest.first().map_or(0, |first| first.0), longest.iter().filter_map(|each| each.1).collect())
}

fn matches(tokens: &[Token], code: &[u8], at: usize) -> Option<Symbols> {
    let Some((&token, rest)) = tokens.split_first() else { return Some(Symbols::new()) };
    let after = |size| matches(rest, code.get(size..)?, at + size);
    let (name, value, mut symbols) = match token {
        Token::Byte(Some(byte)) if code.first() != Some(&byte) => return None,
        Token::Byte(_) => return after(1),
        Token::Gap => return (0..=LONGEST_GAP).find_map(after),
        Token::Place(name) => (name, at, after(0)?),
        Token::Operand(name, size) => {
            let bytes = code.get(..size)?.iter();
            (name, bytes.rfold(0, |value, &byte| value << 8 | usize::from(byte)), after(size)?)
        }
    };
    symbols.insert(name, value);
    Some(symbols)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_gives_operands_and_places_and_respects_what_is_known() {
        let code = [0xA1, 1, 0, 0x90, 0x40, 7, 0xA1, 2, 0, 0x90, 0x90, 0x40, 9];
        let find = |text, known: &[_]| {
            Signature(text).find(&code, 100, &Symbols::from_iter(known.iter().copied()))
        };
        let signature = "A1 [word] .. <place> 40 (byte)";
        assert_eq!(find(signature, &[]), Some([("word", 1), ("place", 104), ("byte", 7)].into()));
        assert_eq!(find(signature, &[("word", 2)]), Some([("place", 111), ("byte", 9)].into()));
        assert_eq!(find(signature, &[("word", 3)]), None);
        assert_eq!(find("A1 {word}", &[]), None);
        assert_eq!(find("40 09 ??", &[]), None);
    }
}
