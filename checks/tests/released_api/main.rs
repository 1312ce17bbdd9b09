//! A program written against the first release, 778f08f. It uses every public item with the types
//! that the item had, and takes every exhaustive struct and enum apart. The test is that it compiles.

#![allow(dead_code, deprecated, unused_imports, reason = "nothing here is run")]
#![allow(clippy::all, reason = "the signatures are the first release's")]

macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {
        fn check<T: $($traits)+>() {}
        check::<$type>();
    };
}

mod harness;
mod model;
mod mutator;
mod operators;
mod oracle;
mod report;
mod workflows;

mod common {
    pub(crate) use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
    pub(crate) use std::ffi::{OsStr, OsString};
    pub(crate) use std::fmt::{Debug, Display};
    pub(crate) use std::hash::Hash;
    pub(crate) use std::ops::{Range, RangeInclusive};
    pub(crate) use std::path::{Path, PathBuf};
    pub(crate) use std::sync::Arc;
    pub(crate) use std::time::Duration;

    pub(crate) use serde::Serialize;
    pub(crate) use serde::de::DeserializeOwned;

    pub(crate) fn gives_iterator<Item>(_: impl Iterator<Item = Item>) {}
}
