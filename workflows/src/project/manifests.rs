//! Reads a cargo workspace's packages from its `Cargo.toml` files.
//!
//! `cargo metadata` would need the pinned toolchain and every path dependency, and listing mutants
//! must need neither. The rules are those of the Cargo Book's "Workspaces" and "Cargo Targets".

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use mutate_operators::Target;
use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::user_file::UserFile;

pub(crate) const MANIFEST: &str = "Cargo.toml";

#[derive(Clone)]
pub(super) struct CargoWorkspace {
    /// A real path.
    pub(super) root: PathBuf,
    /// Each member's name, with its library and binaries.
    pub(super) members: BTreeMap<String, Vec<Target>>,
    /// The packages that members reach by a path and that are not members, with their directories.
    pub(super) non_members: BTreeMap<String, PathBuf>,
    /// Why each member that cannot be read was left out.
    pub(super) unreadable: Vec<String>,
}

impl CargoWorkspace {
    /// The workspace of the manifest in `directory`, which is a real path.
    pub(super) fn read(directory: &Path) -> Result<Self> {
        let start = Manifest::read(directory)?;
        let root = start.workspace_root().unwrap_or_else(|| start.clone());
        let workspace = Self::read_from_root(&root);
        let is_member = (start.package_name()).is_none_or(|it| workspace.members.contains_key(it));
        // Cargo refuses to build a package that lies in a workspace and is no member of it.
        Ok(match is_member {
            true => workspace,
            false => Self::read_from_root(&start),
        })
    }

    fn read_from_root(root: &Manifest) -> Self {
        let mut workspace = Self {
            root: root.directory.clone(),
            members: BTreeMap::new(),
            non_members: BTreeMap::new(),
            unreadable: Vec::new(),
        };
        let mut listed = root.listed_members();
        listed.insert(root.directory.clone());
        let mut waiting = Vec::from_iter(listed.iter().cloned());
        let mut seen = listed.clone();
        while let Some(directory) = waiting.pop() {
            let manifest = match Manifest::read(&directory) {
                Ok(manifest) => manifest,
                Err(error) => {
                    let is_needed = listed.contains(&directory);
                    (workspace.unreadable).extend(is_needed.then(|| error.to_string()));
                    continue;
                }
            };
            let Some(name) = manifest.package_name() else {
                continue;
            };
            if !listed.contains(&directory) && !root.adopts(&manifest) {
                workspace.non_members.insert(name.to_owned(), directory);
                continue;
            }
            let targets = manifest.targets(name, root);
            workspace.members.insert(name.to_owned(), targets);
            let dependencies = manifest.path_dependencies(root);
            waiting.extend(dependencies.filter(|path| seen.insert(path.clone())));
        }
        workspace
    }
}

#[derive(Clone)]
struct Manifest {
    directory: PathBuf,
    table: Table,
}

impl Manifest {
    fn read(directory: &Path) -> Result<Self> {
        let file = UserFile::read(&directory.join(MANIFEST));
        let table = file.and_then(|file| file.deserialize());
        Ok(Self {
            table: table.map_err(|error| Error::Manifest(error.to_string()))?,
            directory: directory.to_owned(),
        })
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        (rest.iter()).try_fold(self.table.get(*first)?, |value, key| value.get(key))
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    fn items(&self, keys: &[&str]) -> &[Value] {
        (self.get(keys).and_then(Value::as_array)).map_or(&[], Vec::as_slice)
    }

    /// `[project]` is the old name of `[package]`.
    fn package_name(&self) -> Option<&str> {
        (self.text(&["package", "name"])).or(self.text(&["project", "name"]))
    }

    fn is_workspace(&self) -> bool {
        self.table.contains_key("workspace")
    }

    /// A path that this manifest gives. Like cargo, this resolves `..` and no link.
    fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let mut resolved = PathBuf::new();
        for part in self.directory.join(path).components() {
            match part {
                Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(part),
            }
        }
        resolved
    }

    fn workspace_root(&self) -> Option<Self> {
        let above = self.directory.ancestors().skip(1);
        let above = above.filter_map(|directory| Self::read(directory).ok());
        let mut candidates = [self.clone()].into_iter().chain(above);
        candidates.find_map(|manifest| match manifest.text(&["package", "workspace"]) {
            Some(path) => Self::read(&manifest.resolve(path).canonicalize().ok()?).ok(),
            None => Some(manifest).filter(|it| it.is_workspace() && !it.excludes(&self.directory)),
        })
    }

    fn excludes(&self, directory: &Path) -> bool {
        let is_under = |key| {
            let mut paths = self
                .items(&["workspace", key])
                .iter()
                .flat_map(Value::as_str);
            paths.any(|path| directory.starts_with(self.resolve(path)))
        };
        is_under("exclude") && !is_under("members")
    }

    fn listed_members(&self) -> BTreeSet<PathBuf> {
        let root = glob::Pattern::escape(&self.directory.to_string_lossy());
        let mut members = BTreeSet::new();
        for pattern in (self.items(&["workspace", "members"]).iter()).flat_map(Value::as_str) {
            if pattern.contains(['*', '?', '[']) {
                let found = glob::glob(&Path::new(&root).join(pattern).to_string_lossy());
                let found = found.into_iter().flatten().flatten();
                let packages = found.filter(|path| path.join(MANIFEST).is_file());
                members.extend(packages.map(|path| self.resolve(path)));
            } else {
                members.insert(self.resolve(pattern));
            }
        }
        members.retain(|member| !self.excludes(member));
        members
    }

    /// Whether a path dependency is a member of this workspace without being listed.
    fn adopts(&self, dependency: &Self) -> bool {
        let names_this_root =
            || (dependency.workspace_root()).is_some_and(|root| root.directory == self.directory);
        self.is_workspace()
            && !self.excludes(&dependency.directory)
            && (dependency.directory.starts_with(&self.directory) || names_this_root())
    }

    fn path_dependencies<'a>(&'a self, root: &'a Self) -> impl Iterator<Item = PathBuf> {
        let platforms = self.get(&["target"]).and_then(Value::as_table);
        let platforms = platforms.into_iter().flat_map(Table::values);
        let sections = platforms.flat_map(Value::as_table).chain([&self.table]);
        let lists = (sections.flatten()).filter(|(key, _)| key.ends_with("dependencies"));
        let dependencies = lists.flat_map(|(_, list)| list.as_table()).flatten();
        dependencies.filter_map(|(name, dependency)| match dependency.get("workspace") {
            Some(_) => {
                Some(root.resolve(root.text(&["workspace", "dependencies", name, "path"])?))
            }
            None => Some(self.resolve(dependency.get("path")?.as_str()?)),
        })
    }

    /// The library and the binaries: no test, bench, example or build script.
    fn targets(&self, package: &str, root: &Self) -> Vec<Target> {
        let description = match self.get(&["package", "description", "workspace"]) {
            Some(_) => root.text(&["workspace", "package", "description"]),
            None => self.text(&["package", "description"]),
        };
        let target = |root| Target {
            package: package.to_owned(),
            description: description.unwrap_or_default().to_owned(),
            root,
        };
        let roots = self.library().into_iter().chain(self.binaries(package));
        roots.map(target).collect()
    }

    fn switch(&self, key: &str) -> Option<bool> {
        self.get(&["package", key])?.as_bool()
    }

    fn library(&self) -> Option<PathBuf> {
        if let Some(path) = self.text(&["lib", "path"]) {
            return Some(self.resolve(path));
        }
        let is_wanted = self.table.contains_key("lib") || self.switch("autolib") != Some(false);
        // Edition 2015 also allows `src/NAME.rs`.
        let names = ["lib"].into_iter().chain(self.text(&["lib", "name"]));
        let mut paths = names.map(|name| self.resolve(format!("src/{name}.rs")));
        paths.find(|path| is_wanted && path.is_file())
    }

    /// In the order of their names.
    fn binaries(&self, package: &str) -> Vec<PathBuf> {
        let in_bin = fs::read_dir(self.resolve("src/bin")).into_iter().flatten();
        let in_bin = in_bin.flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            match name.strip_suffix(".rs") {
                _ if name.starts_with('.') => None,
                Some(stem) => Some((stem.to_owned(), entry.path())),
                None => Some((name, entry.path().join("main.rs"))),
            }
        });
        let main = self.resolve("src/main.rs");
        let mut found = BTreeMap::from_iter(in_bin.filter(|(_, path)| path.is_file()));
        found.extend(main.is_file().then(|| (package.to_owned(), main.clone())));

        let declared = self.items(&["bin"]).iter().filter_map(|binary| {
            let name = binary.get("name")?.as_str()?;
            let path = binary.get("path").and_then(Value::as_str);
            let path = path.map(|path| self.resolve(path));
            let usual = || found.get(name).unwrap_or(&main).clone();
            Some((name.to_owned(), path.unwrap_or_else(usual)))
        });
        let mut binaries = BTreeMap::from_iter(declared);
        let edition = self.get(&["package", "edition"]);
        let is_2015 = edition.is_none_or(|edition| edition.as_str() == Some("2015"));
        if (self.switch("autobins")).unwrap_or(!is_2015 || binaries.is_empty()) {
            for (name, path) in found {
                if !binaries.values().any(|declared| *declared == path) {
                    binaries.entry(name).or_insert(path);
                }
            }
        }
        binaries.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(name: &str, rest: &str) -> String {
        format!("[package]\nname = '{name}'\nversion = '0.1.0'\n{rest}\n")
    }

    /// Each package with its description and crate roots, from the workspace's root.
    type Summary = (PathBuf, Vec<(String, String, PathBuf)>);

    fn by_cargo(directory: &Path) -> Summary {
        let mut command = cargo_metadata::MetadataCommand::new();
        let mut metadata = command.current_dir(directory).no_deps().exec().unwrap();
        metadata.packages.sort_by_key(|it| it.name.to_string());
        let mut targets = Vec::new();
        for package in &metadata.packages {
            let description = package.description.clone().unwrap_or_default();
            for target in package
                .targets
                .iter()
                .filter(|it| it.is_lib() || it.is_bin())
            {
                let root = target.src_path.canonicalize().unwrap();
                targets.push((package.name.to_string(), description.clone(), root));
            }
        }
        (metadata.workspace_root.into(), targets)
    }

    fn by_us(directory: &Path) -> Summary {
        let workspace = CargoWorkspace::read(directory).unwrap();
        let targets = workspace.members.into_values().flatten();
        let targets = targets.map(|it| (it.package, it.description, it.root));
        (workspace.root, targets.collect())
    }

    #[test]
    fn packages_and_targets_are_those_that_cargo_finds() {
        let root_manifest = "[workspace]\nmembers = ['crates/*', '../beside']\n\
            exclude = ['crates/excluded', 'vendor']\n\
            [workspace.package]\ndescription = 'shared'\n\
            [workspace.dependencies]\ninherited = { path = 'libs/inherited' }";
        let dependencies = "edition = '2021'\ndescription.workspace = true\n\
            [dependencies]\ninherited.workspace = true\nvendored = { path = '../../vendor/v' }\n\
            [target.'cfg(unix)'.dev-dependencies]\nhelper = { path = '../../libs/helper' }\n\
            [[bin]]\nname = 'declared'\npath = 'src/bin/one.rs'";
        let manifests = [
            ("ws", root_manifest.to_owned()),
            ("ws/crates/new", package("new", dependencies)),
            ("ws/crates/old", package("old", "[[bin]]\nname = 'two'")),
            ("ws/crates/excluded", package("excluded", "")),
            (
                "ws/libs/inherited",
                package("inherited", "autobins = false"),
            ),
            (
                "ws/libs/helper",
                package("helper", "[lib]\npath = 'src/bin/../main.rs'"),
            ),
            (
                "ws/vendor/v",
                package("vendored", "description = 'its own'"),
            ),
            (
                "beside",
                package("beside", "workspace = '../ws'\nautolib = false"),
            ),
            (
                "alone",
                package("alone", "[dependencies]\ninner = { path = 'inner' }"),
            ),
            ("alone/inner", package("inner", "")),
        ];
        let temporary = tempfile::tempdir().unwrap();
        let top = temporary.path().canonicalize().unwrap();
        for (directory, manifest) in &manifests {
            let directory = top.join(directory);
            fs::create_dir_all(directory.join("src/bin/two")).unwrap();
            fs::write(directory.join(MANIFEST), manifest).unwrap();
            for file in ["lib", "main", "bin/one", "bin/two/main"] {
                fs::write(directory.join(format!("src/{file}.rs")), "").unwrap();
            }
        }
        for (directory, _) in manifests {
            let directory = top.join(directory);
            assert_eq!(by_us(&directory), by_cargo(&directory), "{directory:?}");
        }
        let non_members = CargoWorkspace::read(&top.join("ws")).unwrap().non_members;
        assert_eq!(Vec::from_iter(non_members.keys()), ["vendored"]);
    }
}
