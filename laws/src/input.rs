//! What the caller says about a workspace: its crates, and the operators whose laws to check.

use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Workspace {
    pub root: PathBuf,
    pub crates: Vec<Crate>,
    pub operators: Vec<OperatorSite>,
    /// The names of the types of abstract states. Other types only have their constructors called.
    pub domain_names: BTreeSet<String>,
}

impl Workspace {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            ..Self::default()
        }
    }
}

/// One cargo target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crate {
    pub package: String,
    pub name: String,
    pub kind: CrateKind,
    /// Its root source file, from the workspace root.
    pub file: String,
    /// The crate names of the libraries that it may use.
    pub dependencies: Vec<String>,
    /// Whether `cargo test` runs its unit tests. A library's tests otherwise use only its public items.
    pub has_unit_tests: bool,
}

impl Crate {
    pub fn new(package: &str, name: &str, kind: CrateKind, file: String) -> Self {
        Self {
            package: package.to_owned(),
            name: name.to_owned(),
            kind,
            file,
            dependencies: Vec::new(),
            has_unit_tests: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrateKind {
    Library,
    Binary,
    /// An integration test, which is read only to see how it builds values.
    Test,
}

/// A function that is an operator, or that calls one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OperatorSite {
    pub role: Role,
    /// The qualified name, as reports give it.
    pub function: String,
    pub file: String,
    /// Where the function starts, or where it calls an operator.
    pub line: usize,
}

impl OperatorSite {
    pub fn new(role: Role, function: &str, file: &str, line: usize) -> Self {
        Self {
            role,
            function: function.to_owned(),
            file: file.to_owned(),
            line,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    Join,
    Widening,
    /// A meet or a narrowing.
    Meet,
    Order,
    /// A function that computes an abstract value from others.
    Transfer,
}
