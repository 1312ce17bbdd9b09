//! The commands that only print: `list`, `operators`, `show` and `report`.

use mutate_model::{Mutant, MutantId, RunResults};
use mutate_report::Report;
use mutate_workflows::{Error, OutFolder, find_by_id, list_mutants};
use serde_json::{Value, json};

use super::Outcome;
use crate::args::{FilterArgs, Format, ProjectArgs, TableArgs};
use crate::exit::Exit;
use crate::progress::print_warnings;
use crate::terminal;

pub(super) fn list(project: &ProjectArgs, filter: FilterArgs, json: bool, diff: bool) -> Outcome {
    let filter = filter.into_filter(project)?;
    let listing = list_mutants(&project.open()?, &filter, &print_warnings)?;
    terminal::print(&if json {
        let entries: Value = listing.mutants().iter().map(list_entry).collect();
        format!("{entries:#}\n")
    } else if diff {
        mutate_report::previews(&listing.diffs()?, terminal::style())
    } else {
        mutate_report::listing(listing.mutants(), terminal::style())
    });
    if let Some(core) = listing.core() {
        terminal::eprint_labelled("note", &mutate_report::core_note(core));
    }
    Ok(Exit::Clean)
}

fn list_entry(mutant: &Mutant) -> Value {
    json!({
        "id": mutant.id,
        "operator": mutant.operator,
        "tier": mutant.tier(),
        "file": mutant.file,
        "line": mutant.line,
        "end_line": mutant.end_line,
        "function": mutant.function,
        "description": mutant.description,
    })
}

pub(super) fn operators(name: Option<&str>) -> Outcome {
    terminal::print(&match name {
        Some(name) => mutate_report::operator_page(&mutate_workflows::operator_named(name)?),
        None => mutate_report::catalogue(&mutate_workflows::catalogue(), terminal::style()),
    });
    Ok(Exit::Clean)
}

pub(super) fn show(project: &ProjectArgs, id: &str) -> Outcome {
    let out = project.out()?;
    terminal::print(&page(&out.read_results()?, id, &out, true)?);
    Ok(Exit::Clean)
}

/// One row of the results in full, with or without the advice on how to detect it.
pub(super) fn page(
    results: &RunResults,
    prefix: &str,
    out: &OutFolder,
    advise: bool,
) -> Result<String, Error> {
    let style = terminal::style();
    let (lost, fields) = (results.lost_sites(), &results.run.unjoined_fields);
    let mut ids: Vec<&MutantId> = (results.mutants.iter().map(|it| &it.mutant.id))
        .chain(lost.iter().map(|site| &site.mutant.id))
        .chain(fields.iter().map(|field| &field.id))
        .collect();
    ids.sort();
    ids.dedup();
    let advice = "the last run did not judge it; `mutate --mutant ID` does";
    let id = *find_by_id(&ids, |id| id, prefix, advice)?;
    let Some(result) = results.mutants.iter().find(|it| it.mutant.id == *id) else {
        let site = lost.iter().filter(|site| site.mutant.id == *id);
        let field = fields.iter().filter(|field| field.id == *id);
        return Ok(
            (site.map(|site| mutate_report::show_lost_site(site, style)))
                .chain(field.map(|field| mutate_report::show_unjoined_field(field, style)))
                .collect(),
        );
    };
    let read = |name: &str| out.read_stored(name);
    let mut page = Report::new(results).show(result, &read, out.folder(), style);
    let has_witness = result.exposure.witness.is_some();
    if advise
        && !has_witness
        && let Ok(operator) = mutate_workflows::operator_named(&result.mutant.operator)
    {
        page += &mutate_report::advice(result, &operator, style);
    }
    Ok(page)
}

pub(super) fn report(project: &ProjectArgs, format: Format, table: &TableArgs) -> Outcome {
    if format != Format::Table && *table != TableArgs::default() {
        let why = "`--verdict` and `--all-rows` apply only to `--format table`.";
        return Err(Error::BadRequest(why.to_owned()));
    }
    let out = project.out()?;
    let results = out.read_results()?;
    let (report, read) = (Report::new(&results), |name: &str| out.read_stored(name));
    terminal::print(&match format {
        Format::Table => verdict_table(&results, table),
        Format::Markdown => report.markdown(&read),
        Format::Html => report.html(&read),
        Format::Sarif => report.sarif(&mutate_workflows::catalogue()),
        Format::Github => report.annotations(),
        Format::Stryker => report.stryker(&read),
    });
    Ok(Exit::Clean)
}

pub(super) fn verdict_table(results: &RunResults, args: &TableArgs) -> String {
    let verdicts = args.verdicts();
    let report = Report::new(results).verdicts(&verdicts);
    report.all_rows(args.all_rows).table(terminal::style())
}
