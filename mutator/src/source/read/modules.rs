//! Maps `mod` declarations to the files that may hold them.

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

use crate::source::UnreadFile;

/// A module whose file is known.
#[derive(Clone, Debug)]
pub(super) struct Module {
    pub package: String,
    /// The modules from the crate root, joined by `::`.
    pub path: String,
    pub file: PathBuf,
    /// `file`, from the workspace root.
    pub shown_path: String,
    /// Where `mod x;` looks for `x.rs`.
    pub children: PathBuf,
    /// What `#[path]` is relative to.
    pub path_base: PathBuf,
}

/// A `mod x;` and the files that may hold it.
pub(super) struct ModuleDeclaration {
    /// Reported if none of the candidates exists.
    pub missing: Option<UnreadFile>,
    pub candidates: Vec<Module>,
}

impl Module {
    /// A file that keeps its children beside it: a crate root, a `mod.rs` or the target of `#[path]`.
    pub(super) fn owning_folder(package: &str, path: String, file: PathBuf) -> Self {
        let folder = file.parent().map(Path::to_path_buf).unwrap_or_default();
        let (children, path_base) = (folder.clone(), folder);
        Self {
            package: package.to_owned(),
            path,
            file,
            shown_path: String::new(),
            children,
            path_base,
        }
    }

    pub(super) fn qualify(&self, name: &str) -> String {
        if self.path.is_empty() {
            name.to_owned()
        } else {
            format!("{}::{name}", self.path)
        }
    }

    pub(super) fn inline(&self, name: &str, explicit: Option<&str>) -> Self {
        let folder = explicit.map_or_else(
            || self.children.join(name),
            |path| self.path_base.join(path),
        );
        Self {
            path: self.qualify(name),
            children: folder.clone(),
            path_base: folder,
            ..self.clone()
        }
    }

    pub(super) fn declare(
        &self,
        name: &str,
        line: usize,
        explicit: Option<String>,
        conditional: Vec<String>,
    ) -> ModuleDeclaration {
        let at = |file| Self::owning_folder(&self.package, self.qualify(name), file);
        let folder = self.children.join(name);
        let mut candidates = match explicit {
            Some(path) => vec![at(self.path_base.join(path))],
            None => vec![
                Self {
                    children: folder.clone(),
                    ..at(self.children.join(format!("{name}.rs")))
                },
                at(folder.join("mod.rs")),
            ],
        };
        candidates.extend(
            conditional
                .into_iter()
                .map(|path| at(self.path_base.join(path))),
        );
        let reason = format!("no file holds the module `{name}`");
        let missing = Some(UnreadFile {
            file: self.shown_path.clone(),
            line,
            reason,
        });
        ModuleDeclaration {
            missing,
            candidates,
        }
    }

    /// Each `mod x;` among a macro's tokens, short of those that follow a mention of `test`.
    pub(super) fn declared_in_macro(&self, tokens: TokenStream) -> Vec<ModuleDeclaration> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut found = Vec::new();
        let mut for_tests = false;
        for (position, token) in tokens.iter().enumerate() {
            match (token, tokens.get(position + 1), tokens.get(position + 2)) {
                (
                    TokenTree::Ident(keyword),
                    Some(TokenTree::Ident(name)),
                    Some(TokenTree::Punct(end)),
                ) if keyword == "mod"
                    && end.as_char() == ';'
                    && !std::mem::take(&mut for_tests) =>
                {
                    let declaration = self.declare(&name.to_string(), 0, None, Vec::new());
                    found.push(ModuleDeclaration {
                        missing: None,
                        ..declaration
                    });
                }
                (TokenTree::Group(group), ..)
                    if group.delimiter() == proc_macro2::Delimiter::Bracket =>
                {
                    for_tests |= group.to_string().replace(' ', "").contains("cfg(test)");
                }
                (TokenTree::Group(group), ..) if !std::mem::take(&mut for_tests) => {
                    found.extend(self.declared_in_macro(group.stream()));
                }
                _ => {}
            }
        }
        found
    }
}
