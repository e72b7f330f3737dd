//! Declaring a Rust type and its shape in one place.

/// Declares structs that serde reads, each with its `RECORD` and `SHAPE`.
///
/// A field is `name: Type = shape`, then `required` or `default("yaml")`. Its doc comment is the
/// key's documentation, and `"Key" =>` before it gives a key that is no Rust name.
///
/// ```text
/// record! {
///     struct Tensor as "a test tensor" => {
///         /// Its extents.
///         dims: Vec<i64> = List(&Shape::INT), required;
///         /// A DataType member.
///         "data type" => data_type: Name = Text, default("FLOAT");
///     }
/// }
/// ```
///
/// An absent key reads as its default or else as `None`, `false` or empty. An unknown key is an
/// error, unless the noun is followed by `, others` and one of [`Others`](crate::yaml::Others).
#[macro_export]
macro_rules! record {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident as $what:literal $(, others $others:expr)? => {
            $(
                $(#[doc = $doc:literal])+
                $($key:literal =>)? $field:ident: $type:ty = $shape:expr
                $(, $option:ident $(($argument:expr))?)?;
            )*
        }
    )+) => {$(
        #[doc = concat!("What a file holds as ", $what, ".")]
        $(#[$attribute])*
        #[derive(::serde::Deserialize)]
        $visibility struct $name {
            $($(#[doc = $doc])+ $(#[serde(rename = $key)])? pub $field: $type,)*
        }

        impl $name {
            pub const RECORD: $crate::yaml::Record = $crate::yaml::Record {
                what: $what,
                keys: &[$(
                    $crate::yaml::Key::new([$($key,)? stringify!($field)][0], $shape, concat!($($doc),+))
                        $(.$option($($argument)?))?
                ),*],
                others: [$($others,)? $crate::yaml::Others::Refused][0],
            };
            #[allow(dead_code, reason = "some records are only listed or abbreviated")]
            pub const SHAPE: $crate::yaml::Shape = $crate::yaml::Shape::Record(&Self::RECORD);
        }
    )+};
}

/// Declares enums whose values are words in a file, each with its `WORDS` and `SHAPE`.
#[macro_export]
macro_rules! words {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal $(| $alias:literal)*,)+
        }
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, ::serde::Deserialize)]
        $visibility enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $word $(, alias = $alias)*)] $variant,)+
        }

        #[allow(dead_code, reason = "few enums need all of these")]
        impl $name {
            /// The usual spelling of each value.
            pub const WORDS: &[&str] = &[$($word),+];
            pub const SHAPE: $crate::yaml::Shape = $crate::yaml::Shape::Word(&[$($word $(, $alias)*),+]);

            /// The usual spelling.
            pub const fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl ::std::str::FromStr for $name {
            /// A suggestion.
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                match word {
                    $($word $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err($crate::suggest::did_you_mean(word, Self::WORDS.iter().copied())),
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(self.word())
            }
        }
    )+};
}
