//! Scores `mutate list` against a table of labelled sites and look-alikes.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::measure::measure;
use crate::subject::Copy;

struct Row<'a> {
    package: &'a str,
    file: &'a str,
    lines: RangeInclusive<u64>,
    operators: &'a str,
    what: &'a str,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let [package, file, from, to, operators, what] =
            line.split('\t').collect::<Vec<&str>>()[..]
        else {
            return Err(format!("this row does not have six fields: {line}").into());
        };
        Ok(Self {
            package,
            file,
            lines: from.parse()?..=to.parse()?,
            operators,
            what,
        })
    }

    fn is_look_alike(&self) -> bool {
        self.operators == "none"
    }

    fn is_place_of(&self, mutant: &Value) -> bool {
        let line = mutant["line"].as_u64().unwrap_or_default();
        self.file == "*" || (mutant["file"] == self.file && self.lines.contains(&line))
    }

    fn is_met_by_named(&self, mutant: &Value) -> bool {
        let of_its_kind = self.is_look_alike()
            || self
                .operators
                .split('|')
                .any(|name| mutant["operator"] == name);
        mutant["tier"] == "named" && of_its_kind && self.is_place_of(mutant)
    }
}

pub(crate) fn report(table: &Path, named_core: bool, mutate: &Path) -> Result<()> {
    let text = fs::read_to_string(table)?;
    let lines = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let rows: Vec<Row> = lines.skip(1).map(Row::parse).collect::<Result<_>>()?;
    let (mut found, mut found_by_name, mut mistaken) = (0, 0, 0);
    for rows in rows.chunk_by(|one, other| one.package == other.package) {
        let copy = Copy::of(rows[0].package)?;
        let mut list = copy.command(mutate);
        list.args(["list", "--json"]);
        for site in rows.iter().filter(|row| named_core && !row.is_look_alike()) {
            list.arg("--core").args(Path::new(site.file).parent());
        }
        let mutants: Vec<Value> = serde_json::from_str(&measure(&mut list, &[0])?.stdout)?;
        for row in rows {
            let place = format!(
                "{} {}:{} ({})",
                row.package,
                row.file,
                row.lines.start(),
                row.what
            );
            let has_any = mutants.iter().any(|mutant| row.is_place_of(mutant));
            let has_named = mutants.iter().any(|mutant| row.is_met_by_named(mutant));
            if !row.is_look_alike() {
                found += usize::from(has_any);
                found_by_name += usize::from(has_named);
                if !has_any {
                    println!("no mutant: {place}");
                }
            } else if has_named || (has_any && row.file == "*") {
                mistaken += 1;
                println!("look-alike mutated: {place}");
            }
        }
    }
    let look_alikes = rows.iter().filter(|row| row.is_look_alike()).count();
    let sites = rows.len() - look_alikes;
    println!(
        "{found}/{sites} sites have a mutant, and {found_by_name} a named one of the labelled operator"
    );
    println!("{mistaken}/{look_alikes} look-alikes mutated");
    Ok(())
}
