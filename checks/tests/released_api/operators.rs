//! Calls every public item that `mutate-operators` had in the first release.

use mutate_operators::*;

use crate::common::*;

const _: u32 = CATALOGUE_VERSION;
fn call_catalogue() {
    let _: Vec<mutate_model::OperatorInfo> = catalogue();
}
fn use_discovery(value: Discovery) {
    let Discovery {
        mutants,
        sources,
        test_code,
        warnings,
        ..
    } = value;
    let _: Vec<mutate_model::Mutant> = mutants;
    let _: BTreeMap<String, String> = sources;
    let _: mutate_model::TestCode = test_code;
    let _: Vec<String> = warnings;
    implements!(Discovery: Send + Sync);
}
fn discovery_has_function(this: &Discovery, package: &str, function: &str) {
    let _: bool = Discovery::has_function(this, package, function);
}
fn discovery_body_hash(this: &Discovery, package: &str, function: &str) {
    let _: Option<String> = Discovery::body_hash(this, package, function);
}
fn discovery_functions_with_body(this: &Discovery, package: &str, body_hash: &str) {
    let _: Vec<&str> = Discovery::functions_with_body(this, package, body_hash);
}
fn discovery_fields_in_reach(this: &Discovery, package: &str, function: &str) {
    let _: BTreeSet<&str> = Discovery::fields_in_reach(this, package, function);
}
fn discovery_places(this: &Discovery) {
    gives_iterator::<Place<'_>>(Discovery::places(this));
}
fn discovery_has_site(this: &Discovery, place: &Place<'_>, site_hash: &str) {
    let _: bool = Discovery::has_site(this, place, site_hash);
}
fn discovery_declares_field(this: &Discovery, name: &str) {
    let _: bool = Discovery::declares_field(this, name);
}
fn discovery_unread_file(this: &Discovery) {
    let _: Option<&str> = Discovery::unread_file(this);
}
fn discovery_out_of_sight<'a>(this: &'a Discovery, was: &Place<'a>) {
    let _: Option<Place<'_>> = Discovery::out_of_sight(this, was);
}
fn call_discover(
    workspace_root: &Path,
    targets: &[mutate_mutator::Target],
    settings: &mutate_model::Settings,
) {
    let _: Result<Discovery, mutate_mutator::DiscoverError> =
        discover(workspace_root, targets, settings);
}
fn call_inventory(
    workspace_root: &Path,
    targets: &[mutate_mutator::Target],
    settings: &mutate_model::Settings,
) {
    let _: Result<mutate_model::Inventory, mutate_mutator::DiscoverError> =
        inventory(workspace_root, targets, settings);
}
use mutate_operators::DiscoverError as _;
use mutate_operators::Target as _;
fn use_place<'a>(value: Place<'a>) {
    let Place {
        package,
        function,
        file,
        line,
        ..
    } = value;
    let _: &'a str = package;
    let _: &'a str = function;
    let _: &'a str = file;
    let _: usize = line;
    implements!(Place<'a>: Clone + Copy + Debug + Send + Sync);
}
