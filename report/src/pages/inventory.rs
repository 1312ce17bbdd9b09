//! The page of `mutate inventory`.

use mutate_model::{Inventory, RoleFinding, SkipKind, Skipped};

use crate::text::Style;
use crate::text::toml_string;
use crate::text::{counted, hanging, paragraphs, plain};
use crate::content::wording::short_name;

pub fn inventory(inventory: &Inventory, style: Style) -> String {
    let packages = inventory.packages.iter().map(|package| {
        let verdict = if package.analyzer {
            "is an analyzer"
        } else {
            "is not taken for an analyzer"
        };
        item(
            &format!("{} {verdict}: {}", package.name, package.evidence),
            style,
        )
    });
    let domains = inventory
        .domains
        .iter()
        .map(|domain| item(&format!("{}: {}", domain.name, domain.evidence), style));
    let roles = inventory
        .roles
        .chunk_by(|a, b| a.role == b.role)
        .map(|found| {
            let title = format!("{} ({})", found[0].role, counted(found.len(), "site"));
            section(
                &title,
                found.iter().map(|role| role_lines(role, style)),
                style,
            )
        });
    let absent = inventory
        .absent
        .iter()
        .map(|absent| item(&format!("no {}: {}", absent.role, absent.meaning), style));
    let skipped = inventory
        .skipped
        .chunk_by(|a, b| a.kind == b.kind)
        .map(|skipped| {
            section(
                skip_title(skipped[0].kind),
                skipped.iter().map(|skipped| skip_lines(skipped, style)),
                style,
            )
        });
    let opening = [
        section("Packages", packages, style),
        section("Domain types", domains, style),
    ];
    paragraphs(
        opening
            .into_iter()
            .chain(roles)
            .chain([section("Absent", absent, style)])
            .chain(skipped),
    )
}

/// Empty where there is nothing to list.
fn section(title: &str, items: impl Iterator<Item = String>, style: Style) -> String {
    let items: String = items.collect();
    if items.is_empty() {
        items
    } else {
        format!("{}\n{items}", style.bold(title))
    }
}

fn item(text: &str, style: Style) -> String {
    hanging("  ", text, style.width)
}

fn detail(text: &str, style: Style) -> String {
    hanging("      ", text, style.width)
}

fn role_lines(role: &RoleFinding, style: Style) -> String {
    let place = plain(&format!(
        "{}:{}  {}",
        role.file,
        role.line,
        short_name(&role.function)
    ));
    format!("  {place}\n{}", detail(&role.evidence.join("; "), style))
}

fn skip_title(kind: SkipKind) -> &'static str {
    match kind {
        SkipKind::Unread => "Skipped: files that were not read",
        SkipKind::Macro => "Skipped: macros",
        SkipKind::NearMiss => {
            "Skipped: near misses, each with the entry of mutants.toml that takes it in"
        }
        SkipKind::OnRequest => "Skipped on request",
    }
}

fn skip_lines(skipped: &Skipped, style: Style) -> String {
    let entry = skipped.assign.as_ref().map(|assign| {
        format!(
            "      {}\n",
            plain(&format!(
                "[assign] {} = [{}]",
                assign.role,
                toml_string(&assign.function)
            ))
        )
    });
    format!(
        "  {}:{}\n{}{}",
        plain(&skipped.file),
        skipped.line,
        detail(&skipped.reason, style),
        entry.unwrap_or_default()
    )
}
