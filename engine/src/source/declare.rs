//! The keys of a table, declared once. Its reader, its "did you mean", its JSON Schema and its place in the manual's
//! reference all come from that declaration.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::Duration;

use super::{Diagnostic, Node, Span, Table};
use crate::Template;

/// Declares a table of a file as a struct. A field's doc comment is what the manual says of its key.
///
/// ```
/// use teachreplay_engine::Template;
/// teachreplay_engine::declare! {
///     /// A greeting.
///     pub struct Greeting {
///         /// Who is greeted.
///         pub person as "for": Template,
///         /// How often.
///         pub times: Option<usize> = |node| node.number::<usize>(1),
///     }
/// }
/// ```
///
/// `as` gives a key that differs from the field's name, and `=` a reader in place of that of the field's type. A struct
/// may have one type parameter, and is read with its default.
///
/// With `#[table(name = "Greeting", what = "a greeting")]` at its very top, the struct is a [`Value`] too, and so may
/// stand behind a key of another table. `name` is what a schema calls it, and `what` is what an error does.
#[macro_export]
macro_rules! declare {
    (
        #[table(name = $schema_name:literal, what = $what:literal)]
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($fields:tt)* }
    ) => {
        $crate::declare! { $(#[$attribute])* $visibility struct $name { $($fields)* } }

        impl $crate::source::Value for $name {
            fn read(node: &$crate::source::Node) -> Result<Self, $crate::Diagnostic> {
                <Self as $crate::source::Declared>::from_node(node, $what)
            }

            fn shape() -> $crate::source::Shape {
                $crate::source::Shape::Table { name: $schema_name, keys: <Self as $crate::source::Declared>::keys }
            }
        }
    };
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$parameter:ident = $default:ty>)? {
            $(
                $(#[doc = $about:literal])+
                $(#[serde $serde:tt])?
                $field_visibility:vis $field:ident $(as $key:literal)?: $type:ty $(= $reader:expr)?,
            )*
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$parameter = $default>)? {
            $($(#[doc = $about])+ $(#[serde $serde])? $field_visibility $field: $type,)*
        }

        impl $crate::source::Declared for $name {
            const NAME: &'static str = stringify!($name);
            const KEYS: &'static [&'static str] = &[$($crate::declare!(@key $field $($key)?)),*];

            fn keys() -> Vec<$crate::source::Key> {
                $(type $parameter = $default;)?
                vec![$($crate::source::Key::of::<$type>($crate::declare!(@key $field $($key)?), concat!($($about),+))),*]
            }

            fn from_table(table: $crate::source::Table<'_>) -> Result<Self, $crate::Diagnostic> {
                $(type $parameter = $default;)?
                Ok(Self {
                    $($field: table.value($crate::declare!(@key $field $($key)?), $crate::declare!(@reader $type $(, $reader)?))?,)*
                })
            }

            fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut $crate::Template>) {
                $($crate::source::Value::collect_templates(&mut self.$field, all);)*
            }
        }
    };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
    (@reader $type:ty) => { <$type as $crate::source::Value>::read };
    (@reader $type:ty, $reader:expr) => { $reader };
}

/// Declares an enum that a file writes as one of some words, and makes it a [`Value`].
///
/// ```
/// teachreplay_engine::choices! {
///     enum Side { Left = "left", Right = "right" }
/// }
/// ```
#[macro_export]
macro_rules! choices {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant),+ }

        impl $crate::source::Value for $name {
            fn read(node: &$crate::source::Node) -> Result<Self, $crate::Diagnostic> {
                node.choice(&[$(($word, Self::$variant)),+])
            }

            fn shape() -> $crate::source::Shape {
                $crate::source::Shape::Choice(vec![$($word),+])
            }
        }
    };
}

/// A table whose keys were given to [`declare!`].
pub trait Declared: Sized {
    /// What a schema calls it.
    const NAME: &'static str;
    /// The names of its keys.
    const KEYS: &'static [&'static str];

    /// Its keys, for a schema or a reference.
    fn keys() -> Vec<Key>;

    /// Reads its keys, and leaves any others of `table` alone.
    fn from_table(table: Table<'_>) -> Result<Self, Diagnostic>;

    /// Adds every template in it to `all`.
    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>);

    /// Reads a table that has no other keys. `what` names it in errors, as in `a target`.
    fn from_node(node: &Node, what: &'static str) -> Result<Self, Diagnostic> {
        Self::from_table(node.table(what, Self::KEYS)?)
    }
}

/// What may stand behind a key.
pub trait Value: Sized {
    /// Reads it.
    fn read(node: &Node) -> Result<Self, Diagnostic>;

    /// What it looks like in a file.
    fn shape() -> Shape;

    /// What a key that is left out stands for; `None` if the key must be given.
    fn if_absent() -> Option<Self> {
        None
    }

    /// Adds every template in it to `all`.
    fn collect_templates<'a>(&'a mut self, _all: &mut Vec<&'a mut Template>) {}
}

/// One key of a table.
#[derive(Clone, Debug)]
pub struct Key {
    /// As a file spells it.
    pub name: &'static str,
    /// What it is for.
    pub about: &'static str,
    /// What its value looks like.
    pub shape: Shape,
    /// Whether it must be given.
    pub required: bool,
}

impl Key {
    /// A key whose value is a `T`.
    pub fn of<T: Value>(name: &'static str, about: &'static str) -> Self {
        Self { name, about: about.trim(), shape: T::shape(), required: T::if_absent().is_none() }
    }
}

/// What a value looks like in a file.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A string.
    Text,
    /// A string, or a number or boolean that is taken as written.
    Scalar,
    /// A whole number.
    Integer,
    /// `true` or `false`.
    Boolean,
    /// Any value.
    Any,
    /// One of these words.
    Choice(Vec<&'static str>),
    /// A list.
    List(Box<Shape>),
    /// A table whose keys are the user's own.
    Map(Box<Shape>),
    /// Any one of these.
    Either(Vec<Shape>),
    /// A declared table. Its keys are made on demand, since a table may hold another of its kind.
    Table {
        /// What a schema calls it.
        name: &'static str,
        /// Gives its keys.
        keys: fn() -> Vec<Key>,
    },
}

impl Shape {
    /// That of a declared table.
    pub fn table<T: Declared>() -> Self {
        Self::Table { name: T::NAME, keys: T::keys }
    }

    /// That of the value of a key, if this is a table that may have it.
    pub fn of_key(&self, name: &str) -> Option<Self> {
        match self {
            Self::Table { keys, .. } => Some(keys().into_iter().find(|key| key.name == name)?.shape),
            Self::Map(value) => Some(Self::clone(value)),
            _ => None,
        }
    }
}

impl<'a> Table<'a> {
    /// The value of a declared key.
    pub fn value<T: Value + From<Read>, Read>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<Read, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        match T::if_absent() {
            Some(absent) if self.get(key).is_none() => Ok(absent),
            _ => read(self.need(key)?).map(T::from),
        }
    }
}

/// A value with the place where it was written, for later errors to point at.
#[derive(Clone, Debug)]
pub struct Written<T> {
    /// The value.
    pub value: T,
    /// Its place.
    pub span: Span,
}

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Written<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// A list, where one item may stand by itself.
#[derive(Clone, Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// A string, or a number, boolean or date as it was written. Braces in it are text.
#[derive(Clone, Debug)]
pub struct Scalar(pub String);

/// A template that must be written as a string: a path, a command or an address.
#[derive(Clone, Debug)]
pub struct StringTemplate(pub Template);

/// What has a form in a file, though it may take more than its own text to read it.
pub trait Described {
    /// What it looks like in a file.
    fn written_shape() -> Shape;
}

impl<T: Value> Described for T {
    fn written_shape() -> Shape {
        T::shape()
    }
}

/// A `T` as it is written, to be read later: a drift, say, can be read only once its case's skill is known.
pub struct Unread<T> {
    node: Node,
    kind: PhantomData<fn() -> T>,
}

impl<T> Deref for Unread<T> {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

impl<T: Described> Value for Unread<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self { node: node.clone(), kind: PhantomData })
    }

    fn shape() -> Shape {
        T::written_shape()
    }
}

macro_rules! plain_value {
    ($type:ty, $shape:ident, $read:expr) => {
        impl Value for $type {
            fn read(node: &Node) -> Result<Self, Diagnostic> {
                $read(node)
            }

            fn shape() -> Shape {
                Shape::$shape
            }
        }
    };
}

plain_value!(String, Text, |node: &Node| node.string().map(str::to_owned));
plain_value!(Scalar, Scalar, |node: &Node| node.scalar().map(|text| Scalar(text.into())));
plain_value!(StringTemplate, Text, |node: &Node| node.string().and(node.template()).map(StringTemplate));
plain_value!(PathBuf, Text, Node::path);
plain_value!(Duration, Text, Node::duration);
plain_value!(u8, Integer, |node: &Node| node.number(0));
plain_value!(u16, Integer, |node: &Node| node.number(0));
plain_value!(u32, Integer, |node: &Node| node.number(0));
plain_value!(usize, Integer, |node: &Node| node.number(0));

impl Value for bool {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.boolean()
    }

    fn shape() -> Shape {
        Shape::Boolean
    }

    fn if_absent() -> Option<Self> {
        Some(false)
    }
}

impl Value for Template {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.template()
    }

    fn shape() -> Shape {
        Shape::Scalar
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.push(self);
    }
}

impl<T: Value> Value for Option<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        T::read(node).map(Some)
    }

    fn shape() -> Shape {
        T::shape()
    }

    fn if_absent() -> Option<Self> {
        Some(None)
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        if let Some(value) = self {
            value.collect_templates(all);
        }
    }
}

impl<T: Value> Value for Box<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        T::read(node).map(Box::new)
    }

    fn shape() -> Shape {
        T::shape()
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        T::collect_templates(self, all);
    }
}

impl<T: Value> Value for Written<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self { value: T::read(node)?, span: node.span().clone() })
    }

    fn shape() -> Shape {
        T::shape()
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        self.value.collect_templates(all);
    }
}

impl<T: Value> Value for Vec<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.list()?.iter().map(T::read).collect()
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }

    fn if_absent() -> Option<Self> {
        Some(Vec::new())
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        for item in self {
            item.collect_templates(all);
        }
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Value> Value for OneOrMany<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.one_or_many().iter().map(T::read).collect::<Result<_, _>>().map(Self)
    }

    fn shape() -> Shape {
        Shape::Either(vec![T::shape(), Vec::<T>::shape()])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        self.0.collect_templates(all);
    }
}

/// A table whose keys are the user's own, in the order of the file.
#[derive(Clone, Debug)]
pub struct Entries<T>(pub Vec<Entry<T>>);

/// One entry of such a table.
#[derive(Clone, Debug)]
pub struct Entry<T> {
    /// Its key.
    pub key: Written<String>,
    /// Its value.
    pub value: T,
}

impl<T> Entries<T> {
    /// Each key with its value, in the order of the file.
    pub fn into_pairs(self) -> Vec<(String, T)> {
        self.0.into_iter().map(|entry| (entry.key.value, entry.value)).collect()
    }
}

impl<T: Value> Value for Entries<T> {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let entry = |node: &Node| {
            let key = Written { value: node.key().into(), span: node.key_span().clone() };
            Ok(Entry { key, value: T::read(node)? })
        };
        node.entries()?.iter().map(entry).collect::<Result<_, _>>().map(Self)
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(T::shape()))
    }

    fn if_absent() -> Option<Self> {
        Some(Self(Vec::new()))
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        for entry in &mut self.0 {
            entry.value.collect_templates(all);
        }
    }
}
