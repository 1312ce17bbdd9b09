//! The functions of the first release, which take [`Results`] and know no core.

use std::path::Path;

use mutate_model::{CoreInventory, Inventory, Judged, OperatorInfo, Results};

use crate::ReadStored;
use crate::pages::first_settings::first_settings_with_core;
use crate::report::Report;
use crate::text::Style;

fn render(results: &Results, format: impl FnOnce(Report) -> String) -> String {
    format(Report::new(&results.clone().into()))
}

/// See [`Report::table`].
pub fn table(results: &Results, style: Style) -> String {
    render(results, |report| report.table(style))
}

/// See [`Report::show`].
pub fn show(results: &Results, judged: &Judged, patch: &str, out: &Path, style: Style) -> String {
    let read = |_: &str| Some(patch.to_owned());
    render(results, |report| {
        report.show(&judged.clone().into(), &read, out, style)
    })
}

/// See [`Report::markdown`].
pub fn markdown(results: &Results, read: ReadStored) -> String {
    render(results, |report| report.markdown(read))
}

/// See [`Report::html`].
pub fn html(results: &Results, read: ReadStored) -> String {
    render(results, |report| report.html(read))
}

/// See [`Report::sarif`].
pub fn sarif(results: &Results, catalogue: &[OperatorInfo]) -> String {
    render(results, |report| report.sarif(catalogue))
}

/// See [`Report::annotations`].
pub fn annotations(results: &Results) -> String {
    render(results, |report| report.annotations())
}

/// See [`first_settings_with_core`].
pub fn first_settings(inventory: &Inventory) -> String {
    first_settings_with_core(inventory, &CoreInventory::default())
}
