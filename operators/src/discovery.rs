//! Finds every mutant of a workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{panic, thread};

use mutate_model::{
    ArmSwitch, Core, CoreInventory, Inventory, Mutant, MutantId, Settings, TestCode,
};
use mutate_mutator::{Analyzer, DiscoverError, Target, Workspace, limits};

use crate::core_inventory;
use crate::search::Search;

/// What [`Settings`] cannot hold.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiscoverOptions {
    /// Paths or globs from the workspace root. With none, the core is guessed.
    pub core: Vec<String>,
}

pub struct Discovery {
    /// In file and position order.
    pub mutants: Vec<Mutant>,
    /// The pristine text of each file that has a mutant.
    pub sources: BTreeMap<String, String>,
    pub test_code: TestCode,
    pub warnings: Vec<String>,
    pub(crate) workspace: Workspace,
    core: CoreInventory,
    arm_switches: BTreeMap<MutantId, ArmSwitch>,
}

/// Indexes every target, and takes the named mutants of the packages that the settings choose.
pub fn discover(
    workspace_root: &Path,
    targets: &[Target],
    settings: &Settings,
) -> Result<Discovery, DiscoverError> {
    with_workspace(workspace_root, targets, |workspace| {
        let found = find(&Analyzer::recognise(&workspace, settings)?, settings, None)?;
        Ok(Discovery { workspace, ..found })
    })
}

/// As [`discover`], with the wide mutants of the core.
pub fn discover_with(
    workspace_root: &Path,
    targets: &[Target],
    settings: &Settings,
    options: &DiscoverOptions,
) -> Result<Discovery, DiscoverError> {
    with_workspace(workspace_root, targets, |workspace| {
        let found = find(
            &Analyzer::recognise(&workspace, settings)?,
            settings,
            Some(options),
        )?;
        Ok(Discovery { workspace, ..found })
    })
}

/// All of a discovery but its workspace, which the analyzer still borrows.
fn find(
    analyzer: &Analyzer<'_>,
    settings: &Settings,
    wide: Option<&DiscoverOptions>,
) -> Result<Discovery, DiscoverError> {
    let search = Search::new(analyzer, settings);
    let mut mutants = search.named_mutants()?;
    let (mut core, mut functions) = (CoreInventory::default(), Vec::new());
    if let Some(options) = wide {
        let chosen = analyzer.core(&options.core, &settings.packages)?;
        functions = search.core_functions(&chosen.files);
        search.add_wide_mutants(&functions, &mut mutants);
        (core.core, core.outside) = (chosen.core, chosen.outside);
        core.unjoined_fields = analyzer.unjoined_fields();
        core.unjoined_fields
            .retain(|field| search.is_chosen(&field.package));
    }
    let mut arm_switches = BTreeMap::new();
    let (mutants, sources) =
        mutants.finish_with(|id, switch| drop(arm_switches.insert(id, switch)));
    core.functions = core_inventory::describe(analyzer, &functions, &mutants);
    Ok(Discovery {
        warnings: search.warnings(&mutants),
        mutants,
        sources,
        test_code: analyzer.workspace.test_code(),
        workspace: Workspace::default(),
        core,
        arm_switches,
    })
}

/// The roles behind the mutants, and what was passed over.
pub fn inventory(
    workspace_root: &Path,
    targets: &[Target],
    settings: &Settings,
) -> Result<Inventory, DiscoverError> {
    with_workspace(workspace_root, targets, |workspace| {
        Ok(Analyzer::recognise(&workspace, settings)?.inventory(&settings.packages))
    })
}

/// As [`inventory`], with what the core holds.
pub fn inventory_with(
    workspace_root: &Path,
    targets: &[Target],
    settings: &Settings,
    options: &DiscoverOptions,
) -> Result<(Inventory, CoreInventory), DiscoverError> {
    with_workspace(workspace_root, targets, |workspace| {
        let analyzer = Analyzer::recognise(&workspace, settings)?;
        let found = find(&analyzer, settings, Some(options))?;
        Ok((analyzer.inventory(&settings.packages), found.core))
    })
}

/// The rules recurse as deep as the code nests, so they get a stack of their own.
fn with_workspace<Answer: Send>(
    root: &Path,
    targets: &[Target],
    ask: impl FnOnce(Workspace) -> Result<Answer, DiscoverError> + Send,
) -> Result<Answer, DiscoverError> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(limits::STACK_BYTES);
        let asker = builder
            .spawn_scoped(scope, || ask(Workspace::read(root, targets)?))
            .map_err(DiscoverError::Thread)?;
        asker
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

impl Discovery {
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn core(&self) -> &Core {
        &self.core.core
    }

    pub fn core_inventory(&self) -> &CoreInventory {
        &self.core
    }

    /// Cheaper switches for the mutants that lose one alternative of a pattern.
    pub fn arm_switches(&self) -> &BTreeMap<MutantId, ArmSwitch> {
        &self.arm_switches
    }

    /// Whether a function, named as in [`Mutant::function`], exists.
    pub fn has_function(&self, package: &str, function: &str) -> bool {
        self.function(package, function).is_some()
    }

    /// The [`Mutant::body_hash`] of a function, whether or not it has a mutant.
    pub fn body_hash(&self, package: &str, function: &str) -> Option<String> {
        self.workspace.body_hash(self.function(package, function)?)
    }

    /// The functions of a package that have this body: where a moved or renamed one may be.
    pub fn functions_with_body(&self, package: &str, body_hash: &str) -> Vec<&str> {
        let functions = self
            .workspace
            .functions
            .iter()
            .filter(|function| function.package() == package);
        let same = functions
            .filter(|function| self.workspace.body_hash(function).as_deref() == Some(body_hash));
        same.map(|function| function.path.as_str()).collect()
    }

    /// The fields of the types that a function takes, `Self` included. Empty if it does not exist.
    pub fn fields_in_reach(&self, package: &str, function: &str) -> BTreeSet<&str> {
        let Some(function) = self.function(package, function) else {
            return BTreeSet::new();
        };
        let types = function
            .parameters
            .iter()
            .map(|parameter| &parameter.ty)
            .chain(&function.owner)
            .flat_map(|ty| ty.walk());
        let definitions =
            types.filter_map(|ty| self.workspace.type_named(&ty.name, &function.file));
        let fields = definitions.flat_map(|ty| {
            ty.fields
                .iter()
                .chain(ty.variants.iter().flat_map(|variant| &variant.fields))
        });
        fields.map(|field| field.name.as_str()).collect()
    }

    pub(crate) fn function(&self, package: &str, path: &str) -> Option<&mutate_mutator::Function> {
        let name = path.rsplit("::").next()?;
        self.workspace
            .functions_named(name)
            .find(|function| function.package() == package && function.path == path)
    }
}
