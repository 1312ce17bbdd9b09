//! The page of `mutate inventory`.

use mutate_model::{CoreFunction, CoreInventory, Inventory, RoleFinding, SkipKind, Skipped};

use crate::content::summary::core_note;
use crate::content::wording::{short_name, unjoined};
use crate::text::{Style, counted, hanging, hanging_list, paragraphs, plain, toml_string};

/// What was recognised, what each file of the core holds, and what was skipped.
pub fn inventory_with_core(inventory: &Inventory, core: &CoreInventory, style: Style) -> String {
    let sections = [
        recognised(inventory, style),
        core_sections(core, style),
        skipped(inventory, style),
    ];
    paragraphs(sections)
}

/// The page without the core.
pub fn inventory(inventory: &Inventory, style: Style) -> String {
    paragraphs([recognised(inventory, style), skipped(inventory, style)])
}

fn recognised(inventory: &Inventory, style: Style) -> String {
    let packages = inventory.packages.iter().map(|package| {
        let verdict = match package.analyzer {
            true => "is an analyzer",
            false => "does not look like an analyzer",
        };
        item(
            &format!("{} {verdict}: {}", package.name, package.evidence),
            style,
        )
    });
    let domains = (inventory.domains.iter())
        .map(|domain| item(&format!("{}: {}", domain.name, domain.evidence), style));
    let roles = (inventory.roles.chunk_by(|a, b| a.role == b.role)).map(|found| {
        let title = format!("{} ({})", found[0].role, counted(found.len(), "site"));
        section(
            &title,
            found.iter().map(|role| role_lines(role, style)),
            style,
        )
    });
    let absent = (inventory.absent.iter())
        .map(|absent| item(&format!("no {}: {}", absent.role, absent.meaning), style));
    let opening = [
        section("Packages", packages, style),
        section("Domain types", domains, style),
    ];
    let ending = section("Roles that were not found", absent, style);
    paragraphs(opening.into_iter().chain(roles).chain([ending]))
}

fn core_sections(inventory: &CoreInventory, style: Style) -> String {
    let core = &inventory.core;
    let title = match core.named {
        true => "The core, as you named it",
        false => "The core",
    };
    let note = Some(core_note(core)).filter(|note| !note.is_empty());
    let paths = core
        .paths
        .iter()
        .map(|path| format!("    {}\n", plain(path)));
    let files = inventory.functions.chunk_by(|a, b| a.file == b.file);
    let fields = inventory.unjoined_fields.iter().map(|field| {
        let place = format!("{}:{}", field.file, field.line);
        let heading = format!("{place}  {}", short_name(&field.function));
        format!("  {}\n{}", plain(&heading), detail(&unjoined(field), style))
    });
    let outside = inventory.outside.iter().map(|outside| {
        let heading = format!("{} ({})", outside.file, counted(outside.lines, "line"));
        format!("  {}\n{}", plain(&heading), detail(&outside.reason, style))
    });
    paragraphs([
        section(
            title,
            note.iter().map(|it| item(it, style)).chain(paths),
            style,
        ),
        section(
            "Functions of the core, with their mutants (named + wide)",
            files.map(|functions| core_file(functions, style)),
            style,
        ),
        section("Fields that a join does not join", fields, style),
        section(
            "Outside the core: the files most like analysis code",
            outside,
            style,
        ),
    ])
}

fn core_file(functions: &[CoreFunction], style: Style) -> String {
    let (with, without): (Vec<&CoreFunction>, Vec<_>) =
        functions.iter().partition(|it| it.named + it.wide > 0);
    let counts =
        |it: &&CoreFunction| format!("{} {}+{}", short_name(&it.function), it.named, it.wide);
    let reason = |it: &&CoreFunction| match &it.left_out {
        Some(why) => format!("{} ({why})", short_name(&it.function)),
        None => short_name(&it.function),
    };
    let list = |label: &str, items: Vec<String>| match items.is_empty() {
        true => String::new(),
        false => hanging_list(label, &items, style.width),
    };
    let all = counted(functions.len(), "function");
    let heading = format!("{}  mutants in {} of {all}", functions[0].file, with.len());
    format!("  {}\n", plain(&heading))
        + &list("      with:     ", with.iter().map(counts).collect())
        + &list("      without:  ", without.iter().map(reason).collect())
}

fn skipped(inventory: &Inventory, style: Style) -> String {
    paragraphs(
        (inventory.skipped.chunk_by(|a, b| a.kind == b.kind)).map(|skipped| {
            let items = skipped.iter().map(|skipped| skip_lines(skipped, style));
            section(skip_title(skipped[0].kind), items, style)
        }),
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
            "Skipped: near misses, each with the mutants.toml entry that would include it"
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
