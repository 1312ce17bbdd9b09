//! Reads the files of cargo targets by following `mod` declarations, each level in parallel.

mod attributes;
mod builder;
mod expressions;
mod inline_tests;
mod items;
mod modules;
mod nesting;
mod old_editions;
mod parse;
mod patterns;
mod recovery;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, panic, thread};

pub use inline_tests::InlineTests;
use items::Items;
use modules::{Module, ModuleDeclaration};

use crate::error::DiscoverError;
use crate::limits;
use crate::source::{Target, UnreadFile};

/// Every file of the targets, once, and those that could not be read.
pub(crate) fn read_targets(
    root: &Path,
    targets: &[Target],
) -> Result<(Vec<Items>, Vec<UnreadFile>), DiscoverError> {
    let root = fs::canonicalize(root).map_err(|cause| DiscoverError::Root {
        root: root.to_owned(),
        cause,
    })?;
    let mut declared: Vec<ModuleDeclaration> = targets
        .iter()
        .map(|target| crate_root(&root, target))
        .collect();
    let (mut read, mut unread, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    while !declared.is_empty() {
        let mut level = Vec::new();
        for declaration in declared.drain(..) {
            level.extend(locate(&root, declaration, &mut unread));
        }
        level.retain(|module| seen.insert(module.shown_path.clone()));
        for (module, outcome) in level.iter().zip(read_in_parallel(&level)?) {
            match outcome {
                Ok(Some(mut items)) => {
                    declared.append(&mut items.modules);
                    unread.append(&mut items.unread);
                    read.push(items);
                }
                Ok(None) => {}
                Err(problem) => {
                    declared.extend(parse::declarations_in(module));
                    unread.push(problem);
                }
            }
        }
    }
    read.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    unread.sort();
    Ok((read, unread))
}

fn crate_root(root: &Path, target: &Target) -> ModuleDeclaration {
    let file = shown(target.root.strip_prefix(root).unwrap_or(&target.root));
    let reason = format!("the root file of `{}` does not exist", target.package);
    ModuleDeclaration {
        missing: Some(UnreadFile {
            file,
            line: 1,
            reason,
        }),
        candidates: vec![Module::owning_folder(
            &target.package,
            String::new(),
            target.root.clone(),
        )],
    }
}

/// The candidates that exist. Links are followed, so that a patch names the file that holds the text.
fn locate(
    root: &Path,
    declaration: ModuleDeclaration,
    unread: &mut Vec<UnreadFile>,
) -> Vec<Module> {
    let real = |module: Module| {
        Some((
            fs::canonicalize(&module.file)
                .ok()
                .filter(|file| file.is_file())?,
            module,
        ))
    };
    let existing: Vec<_> = declaration
        .candidates
        .into_iter()
        .filter_map(real)
        .collect();
    if existing.is_empty() {
        unread.extend(declaration.missing);
    }
    let mut inside = Vec::new();
    for (file, module) in existing {
        match file.strip_prefix(root) {
            Ok(relative) => inside.push(Module {
                shown_path: shown(relative),
                ..module
            }),
            Err(_) => {
                let reason = "it lies outside the workspace".to_owned();
                unread.push(UnreadFile {
                    file: shown(&file),
                    line: 1,
                    reason,
                });
            }
        }
    }
    inside
}

fn shown(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

type Outcome = Result<Option<Items>, UnreadFile>;

fn read_in_parallel(modules: &[Module]) -> Result<Vec<Outcome>, DiscoverError> {
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims
            .map_while(|position| Some((position, parse::read(modules.get(position)?))))
            .collect::<Vec<_>>()
    };
    let readers = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(limits::READERS)
        .min(modules.len());
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(limits::STACK_BYTES)
                .spawn_scoped(scope, work)
        };
        let handles: Vec<_> = (0..readers)
            .map(spawn)
            .collect::<Result<_, _>>()
            .map_err(DiscoverError::Thread)?;
        let finished = handles.into_iter().map(|handle| {
            handle
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        });
        let mut outcomes: Vec<_> = finished.flatten().collect();
        outcomes.sort_by_key(|(position, _)| *position);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    })
}
