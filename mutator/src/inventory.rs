//! Sets out what was recognised, and what was passed over, as plain data.

use std::collections::BTreeSet;

use mutate_model::{
    AbsentRole, Assignment, DomainFinding, INVENTORY_FORMAT, Inventory, PackageFinding,
    RoleFinding, SkipKind, Skipped,
};

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, SourceFile};
use crate::vocabulary::WordList;

impl Analyzer<'_> {
    /// Covers the given packages, or all where none is given.
    pub fn inventory(&self, packages: &[String]) -> Inventory {
        let is_chosen = |file: &SourceFile| packages.is_empty() || packages.contains(&file.package);
        let files = || self.workspace.files.iter().filter(|file| is_chosen(file));
        let mut roles: Vec<&Role<'_>> = self
            .roles
            .iter()
            .filter(|role| is_chosen(role.site.file()) && !self.is_excluded(&role.site.file().path))
            .collect();
        roles.sort_by_key(|role| (role.kind, &role.site.file().path, role.site.range().start));
        let played: BTreeSet<RoleKind> = roles.iter().map(|role| role.kind).collect();
        let absent = RoleKind::ALL.iter().filter(|kind| !played.contains(kind));
        let names: BTreeSet<&str> = files().map(|file| file.package.as_str()).collect();
        let mut skipped = self.unread();
        skipped.extend(files().flat_map(|file| self.passed_over_in(file)));
        skipped.extend(
            self.functions_passed_over()
                .filter(|(function, _)| is_chosen(&function.file))
                .map(|(_, skipped)| skipped),
        );
        skipped.sort_by(|a, b| (a.kind, &a.file, a.line).cmp(&(b.kind, &b.file, b.line)));
        skipped.dedup();
        Inventory {
            format: INVENTORY_FORMAT,
            packages: names
                .into_iter()
                .map(|name| self.package_finding(name))
                .collect(),
            domains: self.domain_findings(is_chosen),
            roles: roles.into_iter().map(finding).collect(),
            absent: absent
                .map(|kind| AbsentRole {
                    role: kind.name(),
                    meaning: kind.meaning(),
                })
                .collect(),
            skipped,
        }
    }

    fn package_finding(&self, name: &str) -> PackageFinding {
        let evidence = self.packages.get(name).map_or(
            "nothing in it applies a lattice, a solver or an analysis to programs",
            String::as_str,
        );
        PackageFinding {
            name: name.to_owned(),
            analyzer: self.packages.contains_key(name),
            evidence: evidence.to_owned(),
        }
    }

    fn domain_findings(&self, is_chosen: impl Fn(&SourceFile) -> bool) -> Vec<DomainFinding> {
        let is_shown = |name: &str| {
            self.workspace.types_named(name).any(|ty| {
                is_chosen(&ty.file) && self.packages.contains_key(ty.file.package.as_str())
            })
        };
        let domains = self
            .lattices
            .domains
            .iter()
            .filter(|(name, _)| is_shown(name));
        domains
            .map(|(name, evidence)| DomainFinding {
                name: (*name).to_owned(),
                evidence: evidence.clone(),
            })
            .collect()
    }

    fn unread(&self) -> Vec<Skipped> {
        let unread = self.workspace.unread.iter();
        unread
            .map(|unread| {
                skipped(
                    SkipKind::Unread,
                    &unread.file,
                    unread.line,
                    unread.reason.clone(),
                )
            })
            .collect()
    }

    fn passed_over_in(&self, file: &SourceFile) -> Vec<Skipped> {
        if self.is_excluded(&file.path) {
            return vec![skipped(
                SkipKind::OnRequest,
                &file.path,
                1,
                "the settings exclude the file".to_owned(),
            )];
        }
        let may_hold_a_role = |code: &str| {
            self.packages.contains_key(file.package.as_str())
                || self.vocabulary.has(WordList::Join, code)
        };
        let macros = file
            .macro_items
            .iter()
            .filter(|(range, _)| may_hold_a_role(&file.text[range.clone()]))
            .map(|(range, name)| {
                skipped(
                    SkipKind::Macro,
                    &file.path,
                    file.line_of(range.start),
                    format!("the functions in `{name}!` cannot be read"),
                )
            });
        let comments = file.skip_comments().into_iter();
        let comments = comments.map(|comment| {
            skipped(
                SkipKind::OnRequest,
                &file.path,
                comment.line,
                "a comment skips the code".to_owned(),
            )
        });
        macros.chain(comments).collect()
    }

    /// The near misses, and the roles that the settings deny.
    fn functions_passed_over(&self) -> impl Iterator<Item = (&Function, Skipped)> {
        let has_no_role = |(kind, function): &(RoleKind, &Function)| {
            function.body().is_some()
                && !self.plays(function, *kind)
                && !self.is_excluded(&function.file.path)
        };
        let operations = self
            .lattices
            .operations
            .values()
            .filter(|operation| !operation.is_helper);
        let outside = operations
            .map(|operation| (operation.kind, operation.operands.function))
            .filter(has_no_role);
        let outside = outside
            .map(|(kind, function)| (kind, function, "its package is not taken for an analyzer"));
        let of_no_domain = self
            .lattices
            .near_misses
            .iter()
            .copied()
            .filter(has_no_role)
            .map(|(kind, function)| (kind, function, "its type shows no lattice"));
        let loops = self
            .loops
            .iter()
            .map(|found| (RoleKind::Solver, found.function))
            .filter(|(_, function)| self.is_in_analyzer(function));
        let loops = loops
            .filter(has_no_role)
            .map(|(kind, function)| (kind, function, "no analysis state is seen to change in it"));
        let near = outside
            .chain(of_no_domain)
            .chain(loops)
            .filter(|(kind, function, _)| !self.overrides.denies(*kind, function));
        let denied = self.workspace.functions.iter().filter_map(|function| {
            let kinds: Vec<_> = RoleKind::ALL
                .iter()
                .filter(|kind| self.overrides.denies(**kind, function))
                .collect();
            let what = if kinds.len() == 1 {
                format!("the role {}", kinds[0].name())
            } else {
                "its roles".to_owned()
            };
            let reason = format!("the settings deny `{}` {what}", function.path);
            (!kinds.is_empty()).then(|| {
                (
                    function,
                    skipped(
                        SkipKind::OnRequest,
                        &function.file.path,
                        function.node().line(),
                        reason,
                    ),
                )
            })
        });
        near.map(|(kind, function, why)| (function, near_miss(kind, function, why)))
            .chain(denied)
    }
}

fn skipped(kind: SkipKind, file: &str, line: usize, reason: String) -> Skipped {
    Skipped {
        kind,
        file: file.to_owned(),
        line,
        reason,
        assign: None,
    }
}

fn near_miss(kind: RoleKind, function: &Function, why: &str) -> Skipped {
    let reason = format!(
        "`{}` has the shape of the role {}, but {why}",
        function.name,
        kind.name()
    );
    let assign = Some(Assignment {
        role: kind.name(),
        function: function.path.clone(),
    });
    Skipped {
        assign,
        ..skipped(
            SkipKind::NearMiss,
            &function.file.path,
            function.node().line(),
            reason,
        )
    }
}

fn finding(role: &Role<'_>) -> RoleFinding {
    RoleFinding {
        role: role.kind.name(),
        package: role.function.package().to_owned(),
        function: role.function.path.clone(),
        file: role.function.file.path.clone(),
        line: role.site.line(),
        evidence: role.evidence.clone(),
    }
}
