//! A workspace seen as an analyzer: its domain types, its analysis code and its roles.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use mutate_model::Settings;

use crate::error::DiscoverError;
use crate::lattices::Lattices;
use crate::overrides::{self, Overrides};
use crate::role::{Role, RoleKind};
use crate::solvers::{Confluence, FixpointLoop, confluences, fixpoint_loops};
use crate::source::{Function, Kind, Node, Workspace};
use crate::vocabulary::{Vocabulary, WordList};

pub struct Analyzer<'w> {
    pub workspace: &'w Workspace,
    pub vocabulary: Vocabulary,
    pub(crate) lattices: Lattices<'w>,
    /// Every loop that runs until nothing changes. Only some are solvers.
    pub(crate) loops: Vec<FixpointLoop<'w>>,
    pub(crate) confluences: Vec<Confluence<'w>>,
    pub(crate) overrides: Overrides<'w>,
    /// Each analyzer package, with the reason.
    pub(crate) packages: BTreeMap<&'w str, String>,
    pub(crate) roles: Vec<Role<'w>>,
    pub(crate) analysis_code: HashSet<usize>,
    pub(crate) solving_code: HashSet<usize>,
    holders: HashSet<(RoleKind, usize)>,
    /// Whether a `match` tells a program's statements apart. Each of its arms asks.
    pub(crate) program_matches: RefCell<HashMap<Node<'w>, bool>>,
    fields_read: OnceCell<HashSet<&'w str>>,
}

impl<'w> Analyzer<'w> {
    /// With its lattices and loops found, and as yet no package, scope or role.
    pub(crate) fn new(
        workspace: &'w Workspace,
        settings: &Settings,
    ) -> Result<Self, DiscoverError> {
        let vocabulary = overrides::vocabulary(settings)?;
        let overrides = Overrides::new(workspace, settings)?;
        let loops = fixpoint_loops(workspace, &vocabulary);
        let confluences = confluences(workspace, &vocabulary, &loops);
        Ok(Self {
            lattices: Lattices::find(workspace, &vocabulary, &confluences, &overrides),
            workspace,
            vocabulary,
            loops,
            confluences,
            overrides,
            packages: BTreeMap::new(),
            roles: Vec::new(),
            analysis_code: HashSet::new(),
            solving_code: HashSet::new(),
            holders: HashSet::new(),
            program_matches: RefCell::default(),
            fields_read: OnceCell::new(),
        })
    }

    pub(crate) fn add_roles(&mut self, mut found: Vec<Role<'w>>) {
        found.retain(|role| !self.overrides.denies(role.kind, role.function));
        self.holders
            .extend(found.iter().map(|role| (role.kind, role.function.id)));
        self.roles.extend(found);
    }

    /// The functions with a body in the packages that are analyzers. Finders look nowhere else.
    pub fn functions(&self) -> impl Iterator<Item = &'w Function> {
        self.workspace
            .functions
            .iter()
            .filter(|function| self.is_in_analyzer(function))
    }

    pub(crate) fn is_in_analyzer(&self, function: &Function) -> bool {
        self.packages.contains_key(function.package()) && function.body().is_some()
    }

    /// Whether a function is part of the analysis itself, rather than of parsing, reporting and the like.
    pub fn is_analysis_code(&self, function: &Function) -> bool {
        self.analysis_code.contains(&function.id)
    }

    /// Whether a function holds a loop that takes facts along a graph's edges, or serves one in its file.
    pub(crate) fn is_run_by_solver(&self, function: &Function) -> bool {
        self.solving_code.contains(&function.id)
    }

    /// Whether a type is a domain, or is named as a lattice.
    pub fn is_abstract_value(&self, type_name: &str) -> bool {
        self.is_domain(type_name) || self.vocabulary.has(WordList::Lattice, type_name)
    }

    /// Whether the values of a type, or of the types behind a trait, are abstract states.
    pub fn is_domain(&self, type_name: &str) -> bool {
        self.lattices.domains.contains_key(type_name)
    }

    /// The roles of a kind that the finders run so far have found.
    pub fn roles(&self, kind: RoleKind) -> impl Iterator<Item = &Role<'w>> {
        self.roles.iter().filter(move |role| role.kind == kind)
    }

    /// Whether a role of this kind has been found in a function.
    pub fn plays(&self, function: &Function, kind: RoleKind) -> bool {
        self.holders.contains(&(kind, function.id))
    }

    /// Whether the settings give a function this role. A finder then asks for no other clue from its names.
    pub fn is_assigned(&self, function: &Function, kind: RoleKind) -> bool {
        self.overrides
            .assigned
            .iter()
            .any(|(role, holder)| *role == kind && holder.id == function.id)
    }

    /// Each function that the settings give a role. A trait's method counts only where no impl of it does.
    pub fn assignments(&self) -> impl Iterator<Item = (RoleKind, &'w Function)> {
        let assigned = &self.overrides.assigned;
        let is_implemented = |method: &Function| {
            assigned
                .iter()
                .any(|(_, it)| it.name == method.name && it.body().is_some())
        };
        assigned
            .iter()
            .copied()
            .filter(move |(_, function)| function.body().is_some() || !is_implemented(function))
    }

    /// The assignments in the settings for which no finder saw anything to break.
    pub fn idle_assignments(&self) -> impl Iterator<Item = (RoleKind, &'w Function)> {
        let is_busy = |kind, function| {
            self.plays(function, kind)
                || (kind == RoleKind::Join && self.plays(function, RoleKind::Merge))
        };
        let assigned = self.overrides.assigned.iter().copied();
        assigned
            .filter(move |&(kind, function)| function.body().is_some() && !is_busy(kind, function))
    }

    /// Whether the settings keep mutants out of a file. Its code still counts as evidence.
    pub fn is_excluded(&self, file: &str) -> bool {
        self.overrides.excluded.contains(file)
    }

    /// The lattice operation that a function is, if any.
    pub fn operation_kind(&self, function: &Function) -> Option<RoleKind> {
        self.lattices.kind_of(function)
    }

    /// Whether the settings deny a function every role, which keeps wide mutants out of it too.
    pub fn is_denied(&self, function: &Function) -> bool {
        RoleKind::ALL
            .iter()
            .all(|&kind| self.overrides.denies(kind, function))
    }

    /// Whether an operation is only known as a part of another.
    pub fn is_helper(&self, function: &Function) -> bool {
        self.lattices
            .operations
            .get(&function.id)
            .is_some_and(|operation| operation.is_helper)
    }

    /// The loop behind a role of the kind `Solver`.
    pub fn solver(&self, role: &Role<'w>) -> Option<&FixpointLoop<'w>> {
        self.loops.iter().find(|found| found.node == role.site)
    }

    /// A note for a fault in a field that only the lattice operations read.
    pub fn unread_note(&self, field: &str) -> Option<String> {
        let read = self.fields_read.get_or_init(|| {
            let readers = self
                .workspace
                .functions
                .iter()
                .filter(|function| self.lattices.kind_of(function).is_none());
            readers
                .flat_map(|function| function.node().walk())
                .flat_map(fields_read_by)
                .collect()
        });
        let is_named = field.starts_with(char::is_alphabetic);
        (is_named && !read.contains(field))
            .then(|| format!("`{field}` is written but never read outside the lattice operations"))
    }
}

/// What a macro does is not known, so each name after a dot in one counts.
fn fields_read_by(node: Node<'_>) -> Vec<&str> {
    let is_written = || {
        node.parent()
            .is_some_and(|parent| parent.is(Kind::Assign) && parent.child(0) == Some(node))
    };
    match node.kind() {
        Kind::Field | Kind::FieldPattern if !is_written() => vec![node.name()],
        Kind::Macro => {
            let members = node.text().split('.').skip(1);
            members
                .filter_map(|rest| {
                    rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                        .next()
                })
                .collect()
        }
        _ => Vec::new(),
    }
}
