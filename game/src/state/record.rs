//! Records as lists of named values, so that writing, reading and comparing them is written once.

use std::borrow::Cow;
use std::fmt::{self, Write};

use codepage_437::CP437_WINGDINGS;

/// Code page 437, with a carriage return between lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(pub Vec<u8>);

impl Text {
    /// `Err` has a character that code page 437 lacks.
    pub fn encode(text: &str) -> Result<Self, char> {
        let byte = |character| match character {
            '\n' | '\r' => Ok(b'\r'),
            '\0'..' ' => Ok(character as u8),
            _ => CP437_WINGDINGS.encode(character).ok_or(character),
        };
        text.chars().map(byte).collect::<Result<_, _>>().map(Self)
    }
}

/// Control codes become the pictures that a PC shows for them.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let character = |byte| if byte == b'\r' { '\n' } else { CP437_WINGDINGS.decode(byte) };
        self.0.iter().try_for_each(|&byte| f.write_char(character(byte)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Number(i64),
    Bool(bool),
    Text(Cow<'a, Text>),
    Bytes(Cow<'a, [u8]>),
    Texts(Cow<'a, [Text]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Bool,
    Text,
    Bytes,
    Texts,
}

impl Value<'_> {
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Bool(bool) => Value::Bool(*bool),
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
            Self::Texts(texts) => Value::Texts(Cow::Borrowed(texts)),
        }
    }
}

pub trait Record {
    const FIELDS: &[(&str, Kind)];

    /// In the order of [`Self::FIELDS`]; `None` for one that this engine does not have.
    fn values(&self) -> impl Iterator<Item = Option<Value<'_>>>;
}

pub(super) trait Field {
    const KIND: Kind;

    fn value(&self) -> Option<Value<'_>>;
}

macro_rules! fields {
    ($($type:ty: $kind:ident, |$field:ident| $value:expr;)*) => {$(
        impl Field for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn value(&self) -> Option<Value<'_>> {
                let $field = self;
                Some(Value::$kind($value))
            }
        }
    )*};
}

fields! {
    u8: Number, |number| (*number).into();
    i16: Number, |number| (*number).into();
    u16: Number, |number| (*number).into();
    u32: Number, |number| (*number).into();
    u64: Number, |number| *number as i64;
    bool: Bool, |bool| *bool;
    Text: Text, |text| Cow::Borrowed(text);
    Vec<u8>: Bytes, |bytes| bytes.into();
    Vec<Text>: Texts, |texts| texts.into();
}

impl<T: Field> Field for Option<T> {
    const KIND: Kind = T::KIND;

    fn value(&self) -> Option<Value<'_>> {
        self.as_ref()?.value()
    }
}

/// A struct that is a [`Record`] of its fields. Those after a semicolon are not values.
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $field:ident: $type:ty,)*
            $(; $($(#[$other_doc:meta])* $other:ident: $other_type:ty,)*)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            $($($(#[$other_doc])* pub $other: $other_type,)*)?
        }

        impl Record for $name {
            const FIELDS: &[(&str, Kind)] = &[$((stringify!($field), <$type>::KIND)),*];

            #[inline]
            fn values(&self) -> impl Iterator<Item = Option<Value<'_>>> {
                [$(self.$field.value()),*].into_iter()
            }
        }
    };
}
pub(super) use record;
