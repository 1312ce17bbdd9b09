//! Calls every public item that `mutate-report` had in the first release.

use mutate_report::*;

use crate::common::*;

fn call_annotations(results: &mutate_model::Results) {
    let _: String = annotations(results);
}
fn call_cases_markdown(results: &mutate_model::CaseResults) {
    let _: String = cases_markdown(results);
}
fn call_cases_table(results: &mutate_model::CaseResults, style: Style) {
    let _: String = cases_table(results, style);
}
fn call_catalogue(operators: &[mutate_model::OperatorInfo], style: Style) {
    let _: String = catalogue(operators, style);
}
fn call_operator_page(operator: &mutate_model::OperatorInfo) {
    let _: String = operator_page(operator);
}
fn call_first_settings(inventory: &mutate_model::Inventory) {
    let _: String = first_settings(inventory);
}
fn call_html(results: &mutate_model::Results, read: ReadStored<'_>) {
    let _: String = html(results, read);
}
fn call_inventory(inventory: &mutate_model::Inventory, style: Style) {
    let _: String = mutate_report::inventory(inventory, style);
}
fn call_markdown(results: &mutate_model::Results, read: ReadStored<'_>) {
    let _: String = markdown(results, read);
}
fn call_rank_markdown(ranking: &mutate_model::Ranking) {
    let _: String = rank_markdown(ranking);
}
fn call_rank_table(ranking: &mutate_model::Ranking, style: Style) {
    let _: String = rank_table(ranking, style);
}
fn call_sarif(results: &mutate_model::Results, catalogue: &[mutate_model::OperatorInfo]) {
    let _: String = sarif(results, catalogue);
}
fn call_previews(mutants: &[(mutate_model::Mutant, String)], style: Style) {
    let _: String = previews(mutants, style);
}
fn call_show(
    results: &mutate_model::Results,
    judged: &mutate_model::Judged,
    patch: &str,
    out: &Path,
    style: Style,
) {
    let _: String = show(results, judged, patch, out, style);
}
fn call_show_lost_site(site: &mutate_model::LostSite, style: Style) {
    let _: String = show_lost_site(site, style);
}
fn call_advice(judged: &mutate_model::Judged, operator: &mutate_model::OperatorInfo, style: Style) {
    let _: String = advice(judged, operator, style);
}
fn use_style(value: Style) {
    let Style { width, colour } = value;
    let _: usize = width;
    let _: bool = colour;
    implements!(Style: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn call_listing(mutants: &[mutate_model::Mutant], style: Style) {
    let _: String = listing(mutants, style);
}
fn call_table(results: &mutate_model::Results, style: Style) {
    let _: String = table(results, style);
}
fn call_plain(text: &str) {
    let _: String = plain(text);
}
use mutate_report::ReadStored as _;
