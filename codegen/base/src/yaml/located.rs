//! The field types that keep what serde's data model lacks: positions, order and partial success.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use super::node::Node;
use super::shape::Shape;
use crate::lex::Name;
use crate::source::{Place, Span};

/// The names of the newtypes by which a field asks the deserializer for more than data.
pub(super) const SITE: &str = "$site";
pub(super) const NAME: &str = "$name";
pub(super) const WRITTEN: &str = "$written";
pub(super) const PART: &str = "$part";

thread_local! {
    // A visitor can be given only plain data, so the answer is left here just before it is called.
    pub(super) static ANSWER: Cell<Option<Part>> = const { Cell::new(None) };
}

/// Where a value is written. That of an absent key is the mapping which lacks it.
#[derive(Clone, Debug)]
pub struct Site {
    /// The value's first line.
    pub place: Place,
    /// Such as `BenchmarkProblems[0][1].ForkParameters`.
    pub path: String,
    /// Whether the file has the key, even with no value.
    pub is_written: bool,
    /// Whether it has no value, written or not.
    pub is_empty: bool,
    pub(super) key: Span,
}

impl Site {
    pub fn at(&self) -> Place {
        self.place.clone()
    }

    /// The last key of the path.
    pub fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// The place of the value's key.
    pub fn at_key(&self) -> Place {
        self.place.source.at(self.key)
    }
}

/// A value with its site.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub site: Site,
}

impl<T> Located<T> {
    pub fn at(&self) -> Place {
        self.site.at()
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A checked subtree whose Rust type depends on other keys. A `Reader` reads it later.
#[derive(Clone, Debug)]
pub struct Part {
    pub node: Node,
    pub site: Site,
    pub(super) shape: Shape,
}

impl Part {
    /// Whether it is a list of values, as opposed to one value that is written as a list.
    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }
}

/// A value that may be wrong without spoiling what holds it. Its mistake has been reported.
#[derive(Clone, Debug)]
pub struct Lenient<T>(pub Option<T>);

/// The entries that a mapping has, in the file's order and with any repeats.
#[derive(Clone, Debug)]
pub struct Entries<T>(pub Vec<(Name, T)>);

impl<T> Entries<T> {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().map(|(name, _)| name)
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.0.iter().find(|(name, _)| name.text == key).map(|(_, value)| value)
    }
}

impl<T> Deref for Entries<T> {
    type Target = [(Name, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The type of a key that is checked and then not used.
pub type Unused = PhantomData<()>;

/// Asks for the newtype `name`, and gives the deserializer's answer with the value.
fn ask<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    name: &'static str,
) -> Result<(Part, T), D::Error> {
    struct Answer<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Answer<T> {
        type Value = (Part, T);

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a value in a YAML file")
        }

        fn visit_newtype_struct<D: Deserializer<'de>>(
            self,
            from: D,
        ) -> Result<Self::Value, D::Error> {
            let part = ANSWER.take().ok_or_else(|| de::Error::custom("only YAML has positions"))?;
            Ok((part, T::deserialize(from)?))
        }
    }

    from.deserialize_newtype_struct(name, Answer(PhantomData))
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (part, value) = ask(from, SITE)?;
        Ok(Self { value, site: part.site })
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (part, text) = ask(from, NAME)?;
        Ok(Self { text, place: part.site.place })
    }
}

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ask::<Unused, D>(from, PART).map(|(part, _)| part)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(T::deserialize(from).ok()))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct InOrder<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Entries<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a mapping")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Entries(entries))
            }
        }

        from.deserialize_tuple_struct(WRITTEN, 0, InOrder(PhantomData))
    }
}
