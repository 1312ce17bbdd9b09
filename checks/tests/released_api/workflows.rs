//! Calls every public item that `mutate-workflows` had in the first release.

use mutate_workflows::*;

use crate::common::*;

fn call_audit(
    project: &Project,
    options: &RunOptions,
    revision: &str,
    out: &OutFolder,
    observer: &(dyn Fn(mutate_model::Event<'_>) + Sync),
) {
    let _: Result<mutate_model::Results, Error> = audit(project, options, revision, out, observer);
}
fn use_choice(value: Choice) {
    let Choice {
        selection,
        functions,
        new_in_catalogue,
    } = value;
    let _: Selection = selection;
    let _: Vec<String> = functions;
    let _: bool = new_in_catalogue;
    implements!(Choice: Clone + Debug + Default + Send + Sync);
}
fn use_pruned(value: Pruned) {
    let Pruned { deleted, refiled } = value;
    let _: Vec<mutate_model::StaleReview> = deleted;
    let _: Vec<(mutate_model::MutantId, mutate_model::MutantId)> = refiled;
    implements!(Pruned: Debug + Send + Sync);
}
fn use_reviewer<'a>(_: Reviewer<'a>) {
    implements!(Reviewer<'a>: Send + Sync);
}
fn reviewer_open<'a>(project: &'a Project, out: &'a OutFolder) {
    let _: Result<Reviewer<'_>, Error> = Reviewer::open(project, out);
}
fn reviewer_results<'a>(this: &Reviewer<'a>) {
    let _: &mutate_model::Results = Reviewer::results(this);
}
fn reviewer_baselines<'a>(this: &Reviewer<'a>) {
    let _: PathBuf = Reviewer::baselines(this);
}
fn reviewer_path_of<'a>(this: &Reviewer<'a>, mutant: &mutate_model::Mutant) {
    let _: PathBuf = Reviewer::path_of(this, mutant);
}
fn reviewer_choose<'a>(this: &Reviewer<'a>, choice: &Choice) {
    let _: Result<Vec<mutate_model::Mutant>, Error> = Reviewer::choose(this, choice);
}
fn reviewer_accept<'a>(
    this: &mut Reviewer<'a>,
    mutants: &[mutate_model::Mutant],
    review: &mutate_model::Review,
) {
    let _: Result<(), Error> = Reviewer::accept(this, mutants, review);
}
fn reviewer_catch_up_with_catalogue<'a>(this: &mut Reviewer<'a>) {
    let _: Result<(), Error> = Reviewer::catch_up_with_catalogue(this);
}
fn call_prune(project: &Project, out: &OutFolder, dry_run: bool) {
    let _: Result<Pruned, Error> = prune(project, out, dry_run);
}
fn use_case_options(value: CaseOptions) {
    let CaseOptions {
        file,
        only,
        jobs,
        timeout,
        out,
    } = value;
    let _: PathBuf = file;
    let _: Vec<String> = only;
    let _: Option<usize> = jobs;
    let _: Option<f64> = timeout;
    let _: Option<OutFolder> = out;
    implements!(CaseOptions: Clone + Debug + Default + Send + Sync);
}
fn call_cases(
    options: &CaseOptions,
    markdown: &dyn Fn(&mutate_model::CaseResults) -> String,
    observer: &(dyn Fn(mutate_model::Event<'_>) + Sync),
) {
    let _: Result<(mutate_model::CaseResults, OutFolder), Error> =
        cases(options, markdown, observer);
}
fn call_clean(project: &Project, out: &OutFolder) {
    let _: Result<Vec<(PathBuf, u64)>, Error> = clean(project, out);
}
fn use_blame(value: Blame) {
    match value {
        Blame::Request | Blame::Tree | Blame::Tool | Blame::Interruption => {}
    }
    implements!(Blame: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_error(value: Error) {
    match value {
        Error::BadRequest(f0) => {
            let _: String = f0;
        }
        Error::BadFile {
            path,
            line,
            message,
        } => {
            let _: PathBuf = path;
            let _: usize = line;
            let _: String = message;
        }
        Error::Manifest(f0) => {
            let _: String = f0;
        }
        Error::Unfit(f0) => {
            let _: String = f0;
        }
        Error::Discover(f0) => {
            let _: mutate_mutator::DiscoverError = f0;
        }
        Error::Harness(f0) => {
            let _: mutate_harness::Error = f0;
        }
    }
    implements!(Error: Debug + Display + Send + Sync);
}
fn error_blame(this: &Error) {
    let _: Blame = Error::blame(this);
}
fn call_init(project: &Project, draft: impl FnOnce(&mutate_model::Inventory) -> String) {
    let _: Result<PathBuf, Error> = init(project, draft);
}
fn call_inventory(project: &Project) {
    let _: Result<mutate_model::Inventory, Error> = inventory(project);
}
fn call_merge(shards: &[OutFolder], out: &OutFolder) {
    let _: Result<mutate_model::Results, Error> = merge(shards, out);
}
use mutate_workflows::catalogue as _;
use mutate_workflows::catch_interrupts as _;
use mutate_workflows::run_if_shim as _;
fn use_out_folder(_: OutFolder) {
    implements!(OutFolder: Clone + Debug + Send + Sync);
}
fn out_folder_at(folder: PathBuf) {
    let _: OutFolder = OutFolder::at(folder);
}
fn out_folder_folder(this: &OutFolder) {
    let _: &Path = OutFolder::folder(this);
}
fn out_folder_read(this: &OutFolder) {
    let _: Result<mutate_model::Results, Error> = OutFolder::read(this);
}
fn out_folder_read_stored(this: &OutFolder, name: &str) {
    let _: Option<String> = OutFolder::read_stored(this, name);
}
fn use_project(_: Project) {
    implements!(Project: Send + Sync);
}
fn project_open(folder: &Path) {
    let _: Result<Project, Error> = Project::open(folder);
}
fn project_out(this: &Project) {
    let _: OutFolder = Project::out(this);
}
fn use_rank_options(value: RankOptions) {
    let RankOptions {
        files,
        only,
        timeout,
        out,
    } = value;
    let _: Vec<PathBuf> = files;
    let _: Vec<String> = only;
    let _: Option<f64> = timeout;
    let _: Option<OutFolder> = out;
    implements!(RankOptions: Clone + Debug + Default + Send + Sync);
}
fn call_rank(
    options: &RankOptions,
    markdown: &dyn Fn(&mutate_model::Ranking) -> String,
    observer: &dyn Fn(mutate_model::Event<'_>),
) {
    let _: Result<(mutate_model::Ranking, OutFolder), Error> = rank(options, markdown, observer);
}
fn call_only_missed(
    project: &Project,
    options: RunOptions,
    out: &OutFolder,
    observer: &dyn Fn(mutate_model::Event<'_>),
) {
    let _: Result<Option<RunOptions>, Error> = only_missed(project, options, out, observer);
}
fn use_run_options(value: RunOptions) {
    let RunOptions {
        selection,
        jobs,
        timeout,
        rebuild,
        all_tests,
        no_reuse,
        skip_failing,
        prove_equivalent,
        cargo_args,
        locating_args,
    } = value;
    let _: Selection = selection;
    let _: Option<usize> = jobs;
    let _: Option<f64> = timeout;
    let _: bool = rebuild;
    let _: bool = all_tests;
    let _: bool = no_reuse;
    let _: bool = skip_failing;
    let _: bool = prove_equivalent;
    let _: Vec<String> = cargo_args;
    let _: Vec<String> = locating_args;
    implements!(RunOptions: Clone + Debug + Default + Send + Sync);
}
fn call_run(
    project: &Project,
    options: &RunOptions,
    out: &OutFolder,
    observer: &(dyn Fn(mutate_model::Event<'_>) + Sync),
) {
    let _: Result<mutate_model::Results, Error> = run(project, options, out, observer);
}
fn use_selection(value: Selection) {
    let Selection {
        operators,
        packages,
        files,
        mutants,
        shard,
    } = value;
    let _: Vec<String> = operators;
    let _: Vec<String> = packages;
    let _: Vec<String> = files;
    let _: Vec<String> = mutants;
    let _: Option<mutate_model::Shard> = shard;
    implements!(Selection: Clone + Debug + Default + Send + Sync);
}
fn call_diffs(
    project: &Project,
    selection: &Selection,
    observer: &dyn Fn(mutate_model::Event<'_>),
) {
    let _: Result<Vec<(mutate_model::Mutant, String)>, Error> = diffs(project, selection, observer);
}
fn call_find_by_id<'a, Item>(
    items: &'a [Item],
    id_of: impl Fn(&Item) -> &mutate_model::MutantId,
    prefix: &str,
    advice: &str,
) {
    let _: Result<&'_ Item, Error> = find_by_id(items, id_of, prefix, advice);
}
fn call_list(project: &Project, selection: &Selection, observer: &dyn Fn(mutate_model::Event<'_>)) {
    let _: Result<Vec<mutate_model::Mutant>, Error> = list(project, selection, observer);
}
fn call_operator_named(name: &str) {
    let _: Result<mutate_model::OperatorInfo, Error> = operator_named(name);
}
