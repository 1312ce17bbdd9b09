//! The operators' own pages, for `mutate operators`.

use mutate_model::OperatorInfo;

use crate::text::Style;
use crate::text::grid::{self, Entry};

/// Every operator with its fault.
pub fn catalogue(operators: &[OperatorInfo], style: Style) -> String {
    let rows: Vec<_> = (operators.iter())
        .map(|operator| [Entry::of([operator.name]), Entry::of([operator.summary])])
        .collect();
    let table = grid::prose(["Operator", "The fault"], &rows, style);
    format!("{table}\n`mutate operators NAME` describes one in full.\n")
}

/// One operator's section of the manual, in Markdown.
pub fn operator_page(operator: &OperatorInfo) -> String {
    let sentence = |text: &'static str| text.trim().trim_end_matches('.');
    format!(
        "## `{}`\n\n{}.\n\n{}\n\n**What exposes it:** {}.\n",
        operator.name,
        sentence(operator.summary),
        operator.documentation.trim(),
        sentence(operator.exposed_by),
    )
}
