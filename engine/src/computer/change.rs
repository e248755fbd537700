//! A change that a page is told to make to itself. Other crates name it as `drift::Change`.

use std::time::Duration;

use serde::Serialize;

use super::Handle;

/// A change to a page. `Text` and `Other` are as a suite writes them, or as a page is told them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "with")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(concrete(Text = String, Other = Handle)))]
pub enum Change<Text = String, Other = Handle> {
    /// Its name gains a mark that means nothing.
    Decorate,
    /// It gets new containers, ids and classes.
    Wrap,
    /// It stands elsewhere.
    Move,
    /// It shows up this much later.
    Delay(#[cfg_attr(feature = "typescript", ts(type = "{ secs: number, nanos: number }"))] Duration),
    /// A look-alike with a longer name stands before it.
    Decoy,
    /// It has this name.
    Rename(Text),
    /// It is gone.
    Remove,
    /// It is disabled.
    Disable,
    /// Something lies over it.
    Cover,
    /// There are two of it.
    Duplicate,
    /// It trades labels with this other field.
    Swap(Other),
    /// It swallows events.
    Deaden,
}

impl<Text, Other> Change<Text, Other> {
    /// Its key in a suite.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Decorate => "decorate",
            Self::Wrap => "wrap",
            Self::Move => "move",
            Self::Delay(_) => "delay",
            Self::Decoy => "decoy",
            Self::Rename(_) => "rename",
            Self::Remove => "remove",
            Self::Disable => "disable",
            Self::Cover => "cover",
            Self::Duplicate => "duplicate",
            Self::Swap(_) => "swap",
            Self::Deaden => "deaden",
        }
    }

    /// The same change with its name and its other field in another form; `None` if there is no other field.
    pub fn convert<T, O>(
        &self,
        text: impl FnOnce(&Text) -> T,
        other: impl FnOnce(&Other) -> Option<O>,
    ) -> Option<Change<T, O>> {
        Some(match self {
            Self::Decorate => Change::Decorate,
            Self::Wrap => Change::Wrap,
            Self::Move => Change::Move,
            Self::Delay(by) => Change::Delay(*by),
            Self::Decoy => Change::Decoy,
            Self::Rename(to) => Change::Rename(text(to)),
            Self::Remove => Change::Remove,
            Self::Disable => Change::Disable,
            Self::Cover => Change::Cover,
            Self::Duplicate => Change::Duplicate,
            Self::Swap(with) => Change::Swap(other(with)?),
            Self::Deaden => Change::Deaden,
        })
    }
}
