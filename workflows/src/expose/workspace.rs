//! Describes a project's crates and operators to the `mutate-laws` crate.

use cargo_metadata::{MetadataCommand, Package, Target};
use mutate_laws::{Crate, CrateKind, OperatorSite, Role, Workspace};

use crate::error::{Error, Result};
use crate::project::Project;

pub(super) fn describe(project: &Project) -> Result<Workspace> {
    let mut command = MetadataCommand::new();
    let command = command.cargo_path("cargo").current_dir(&project.root);
    let metadata = command.no_deps().exec();
    let metadata = metadata.map_err(|cause| Error::Manifest(cause.to_string()))?;
    let (inventory, _) = project.inventory()?;

    let mut workspace = Workspace::new(project.root.clone());
    for package in &metadata.packages {
        let targets = package.targets.iter();
        let crates = targets.filter_map(|target| as_crate(project, package, target));
        workspace.crates.extend(crates);
    }
    workspace.domain_names = inventory.domains.into_iter().map(|it| it.name).collect();
    for found in &inventory.roles {
        let role = match found.role {
            "join" => Role::Join,
            "widening" => Role::Widening,
            "meet" => Role::Meet,
            "order" => Role::Order,
            "arithmetic" => Role::Transfer,
            _ => continue,
        };
        let site = OperatorSite::new(role, &found.function, &found.file, found.line);
        workspace.operators.push(site);
    }
    Ok(workspace)
}

fn as_crate(project: &Project, package: &Package, target: &Target) -> Option<Crate> {
    let kind = if target.is_test() {
        CrateKind::Test
    } else if target.is_bin() {
        CrateKind::Binary
    } else if target.is_example() || target.is_bench() || target.is_custom_build() {
        return None;
    } else {
        CrateKind::Library
    };
    let file = pathdiff::diff_paths(target.src_path.canonicalize().ok()?, &project.root)?;
    let mut described = Crate::new(
        &package.name,
        &target.name,
        kind,
        file.display().to_string(),
    );
    let dependencies = package.dependencies.iter();
    (described.dependencies).extend(dependencies.map(|it| it.name.replace('-', "_")));
    described.has_unit_tests = target.test;
    Some(described)
}
