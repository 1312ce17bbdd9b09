//! Calls every public item that `mutate-harness` had in the first release.

use mutate_harness::*;

use crate::common::*;

fn use_cache(_: Cache) {
    implements!(Cache: Clone + Debug + Send + Sync);
}
fn cache_of(workspace: &Path, parent: Option<&Path>) {
    let _: Result<Cache, Error> = Cache::of(workspace, parent);
}
fn cache_folder(this: &Cache) {
    let _: &Path = Cache::folder(this);
}
fn cache_clean(this: &Cache) {
    let _: Result<u64, Error> = Cache::clean(this);
}
fn use_error(value: Error) {
    match value {
        Error::Interrupted => {}
        Error::Io {
            action,
            path,
            source,
        } => {
            let _: &'static str = action;
            let _: PathBuf = path;
            let _: std::io::Error = source;
        }
        Error::Git(f0) => {
            let _: git2::Error = f0;
        }
        Error::ForeignFolder(f0) => {
            let _: PathBuf = f0;
        }
        Error::BadArguments(f0) => {
            let _: String = f0;
        }
        Error::Tool(f0) => {
            let _: String = f0;
        }
        Error::UnmutatedBuild { command, output } => {
            let _: String = command;
            let _: String = output;
        }
        Error::UnmutatedTests { tests, output } => {
            let _: Vec<String> = tests;
            let _: String = output;
        }
        Error::NoTests { command } => {
            let _: String = command;
        }
    }
    implements!(Error: Debug + Display + Send + Sync);
}
fn use_evidence(value: Evidence) {
    let Evidence { judgement, log } = value;
    let _: mutate_model::Judgement = judgement;
    let _: String = log;
    implements!(Evidence: Clone + Debug + DeserializeOwned + Send + Serialize + Sync);
}
fn use_findings(value: Findings) {
    let Findings {
        evidence,
        interrupted,
        timings,
        tests,
        excluded_tests,
        warnings,
    } = value;
    let _: BTreeMap<mutate_model::MutantId, Evidence> = evidence;
    let _: bool = interrupted;
    let _: mutate_model::Timings = timings;
    let _: usize = tests;
    let _: Vec<String> = excluded_tests;
    let _: Vec<String> = warnings;
    implements!(Findings: Clone + Debug + Default + DeserializeOwned + Send + Serialize + Sync);
}
fn use_request<'a>(value: Request<'a>) {
    let Request {
        mutants,
        sources,
        test_code,
    } = value;
    let _: &'a [mutate_model::Mutant] = mutants;
    let _: &'a BTreeMap<String, String> = sources;
    let _: &'a mutate_model::TestCode = test_code;
    implements!(Request<'a>: Clone + Copy + Send + Sync);
}
fn use_lab(_: Lab) {
    implements!(Lab: Send + Sync);
}
fn lab_open(
    source: &Source,
    cache: &Cache,
    options: LabOptions,
    observer: &dyn Fn(mutate_model::Event<'_>),
) {
    let _: Result<Lab, Error> = Lab::open(source, cache, options, observer);
}
fn lab_origin(this: &Lab) {
    let _: &Origin = Lab::origin(this);
}
fn lab_toolchain(this: &Lab) {
    let _: &str = Lab::toolchain(this);
}
fn lab_command_line(this: &Lab) {
    let _: String = Lab::command_line(this);
}
fn lab_inputs(this: &Lab) {
    let _: String = Lab::inputs(this);
}
fn lab_options(this: &Lab) {
    let _: &LabOptions = Lab::options(this);
}
fn lab_set_options(this: &mut Lab, options: LabOptions) {
    let _: Result<(), Error> = Lab::set_options(this, options);
}
fn lab_lay_out(this: &Lab) {
    let _: Result<PathBuf, Error> = Lab::lay_out(this);
}
fn lab_kept_verdicts(this: &Lab, mutants: &[mutate_model::Mutant]) {
    let _: Result<BTreeMap<mutate_model::MutantId, mutate_model::Verdict>, Error> =
        Lab::kept_verdicts(this, mutants);
}
fn lab_judge(
    this: &Lab,
    request: Request<'_>,
    observer: &(dyn Fn(mutate_model::Event<'_>) + Sync),
) {
    let _: Result<Findings, Error> = Lab::judge(this, request, observer);
}
fn lab_kept_proofs(this: &Lab, mutants: &[mutate_model::Mutant]) {
    let _: Result<BTreeMap<mutate_model::MutantId, Proof>, Error> = Lab::kept_proofs(this, mutants);
}
fn lab_prove(this: &Lab, request: Request<'_>, observer: &dyn Fn(mutate_model::Event<'_>)) {
    let _: Result<(), Error> = Lab::prove(this, request, observer);
}
fn use_lab_options(value: LabOptions) {
    let LabOptions {
        suite,
        jobs,
        rebuild,
        all_tests,
        reuse,
    } = value;
    let _: mutate_model::SuiteSettings = suite;
    let _: usize = jobs;
    let _: bool = rebuild;
    let _: bool = all_tests;
    let _: bool = reuse;
    implements!(LabOptions: Clone + Debug + Send + Sync);
}
fn call_claim_folder(folder: &Path) {
    let _: Result<(), Error> = claim_folder(folder);
}
fn call_is_owned(folder: &Path) {
    let _: bool = is_owned(folder);
}
fn call_is_writable(folder: &Path) {
    let _: bool = is_writable(folder);
}
fn call_remove_owned(folder: &Path) {
    let _: Result<u64, Error> = remove_owned(folder);
}
fn call_remove_owned_except(folder: &Path, wanted: impl Fn(&Path) -> bool) {
    let _: Result<(), Error> = remove_owned_except(folder, wanted);
}
fn call_write_atomically(path: &Path, contents: impl AsRef<[u8]>) {
    let _: Result<(), Error> = write_atomically(path, contents);
}
fn call_share_out<Worker: Send, Item, Answer: Send>(
    workers: impl IntoIterator<Item = Worker>,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(&mut Worker, Item) -> Result<Answer, Error> + Sync,
) {
    let _: Result<Vec<Answer>, Error> = share_out(workers, items, work);
}
fn call_side_by_side<One: Send, Other>(
    one: impl FnOnce() -> One + Send,
    other: impl FnOnce() -> Other,
) {
    let _: (One, Other) = side_by_side(one, other);
}
fn call_catch_interrupts() {
    let _: std::io::Result<()> = catch_interrupts();
}
use mutate_harness::shell_words as _;
fn use_proof(value: Proof) {
    match value {
        Proof::Identical => {}
        Proof::Unproved(f0) => {
            let _: String = f0;
        }
    }
    implements!(Proof: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn call_run_if_shim() {
    run_if_shim();
}
fn call_failure_pattern(pattern: &str) {
    let _: Result<regex::Regex, String> = failure_pattern(pattern);
}
fn use_earlier_tree(value: EarlierTree) {
    let EarlierTree { commit, .. } = value;
    let _: String = commit;
    implements!(EarlierTree: Clone + Debug + Default + Send + Sync);
}
fn earlier_tree_merge_base(workspace: &Path, revision: &str, is_input: &dyn Fn(&Path) -> bool) {
    let _: Result<EarlierTree, Error> = EarlierTree::merge_base(workspace, revision, is_input);
}
fn earlier_tree_at(workspace: &Path, revision: &str, is_input: &dyn Fn(&Path) -> bool) {
    let _: Result<Result<Option<EarlierTree>, String>, Error> =
        EarlierTree::at(workspace, revision, is_input);
}
fn earlier_tree_branch_as_patch(workspace: &Path, base: Option<&str>, branch: &str) {
    let _: Result<Vec<u8>, String> = EarlierTree::branch_as_patch(workspace, base, branch);
}
fn earlier_tree_has_the_same_inputs(this: &EarlierTree) {
    let _: bool = EarlierTree::has_the_same_inputs(this);
}
fn earlier_tree_differs_in(this: &EarlierTree, file: &Path) {
    let _: bool = EarlierTree::differs_in(this, file);
}
fn use_entry(_: Entry) {
    implements!(Entry: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn entry_id(this: &Entry) {
    let _: String = Entry::id(this);
}
fn use_origin(value: Origin) {
    let Origin {
        root,
        workspace,
        revision,
        dirty,
        tree,
    } = value;
    let _: PathBuf = root;
    let _: PathBuf = workspace;
    let _: Option<String> = revision;
    let _: bool = dirty;
    let _: String = tree;
    implements!(Origin: Clone + Debug + Send + Sync);
}
fn origin_patch(this: &Origin, file: &str, before: &str, after: &str) {
    let _: Result<Vec<u8>, Error> = Origin::patch(this, file, before, after);
}
fn use_source(value: Source) {
    let Source {
        workspace,
        path_dependencies,
        left_out,
        required,
        copy_ignored,
        earlier,
    } = value;
    let _: PathBuf = workspace;
    let _: Vec<PathBuf> = path_dependencies;
    let _: Vec<PathBuf> = left_out;
    let _: Vec<PathBuf> = required;
    let _: Vec<String> = copy_ignored;
    let _: Option<EarlierTree> = earlier;
    implements!(Source: Clone + Debug + Default + Send + Sync);
}
fn use_tree(_: Tree) {
    implements!(Tree: Send + Sync);
}
fn tree_origin(this: &Tree) {
    let _: &Origin = Tree::origin(this);
}
fn tree_read(this: &Tree, path: &Path) {
    let _: Result<Vec<u8>, Error> = Tree::read(this, path);
}
fn tree_entries(this: &Tree) {
    let _: Result<BTreeMap<PathBuf, Entry>, Error> = Tree::entries(this);
}
fn tree_patched(this: &Tree, patch: &[u8]) {
    let _: Result<Result<Tree, String>, Error> = Tree::patched(this, patch);
}
fn tree_remade(
    this: &Tree,
    entries: &BTreeMap<PathBuf, Entry>,
    rewritten: &BTreeMap<PathBuf, String>,
) {
    let _: Result<Tree, Error> = Tree::remade(this, entries, rewritten);
}
fn tree_distance_from(this: &Tree, earlier: &Tree) {
    let _: Result<(usize, usize), Error> = Tree::distance_from(this, earlier);
}
fn call_diff(path: &Path, before: &str, after: &str) {
    let _: Result<Vec<u8>, Error> = diff(path, before, after);
}
fn use_bound(value: Bound) {
    let Bound { time, memory_bytes } = value;
    let _: Option<Duration> = time;
    let _: Option<u64> = memory_bytes;
    implements!(Bound: Clone + Copy + Debug + Default + Send + Sync);
}
fn use_desk<'a>(_: Desk<'a>) {
    implements!(Desk<'a>: Send + Sync);
}
fn desk_root<'a>(this: &Desk<'a>) {
    let _: &Path = Desk::root(this);
}
fn desk_folder<'a>(this: &Desk<'a>) {
    let _: &Path = Desk::folder(this);
}
fn desk_scratch<'a>(this: &Desk<'a>) {
    let _: Result<tempfile::TempDir, Error> = Desk::scratch(this);
}
fn desk_write<'a>(this: &mut Desk<'a>, file: &Path, text: &str) {
    let _: Result<(), Error> = Desk::write(this, file, text);
}
fn desk_tidy<'a>(this: &Desk<'a>) {
    let _: Result<(), Error> = Desk::tidy(this);
}
fn desk_build<'a>(this: &mut Desk<'a>, words: &[String], time: Option<Duration>) {
    let _: Result<Result<(), Setback>, Error> = Desk::build(this, words, time);
}
fn desk_run<'a>(this: &mut Desk<'a>, words: &[String], bound: Bound) {
    let _: Result<Output, Error> = Desk::run(this, words, bound);
}
fn desk_test(
    this: &mut Desk<'_>,
    left_out: &BTreeSet<TestName>,
    build_time: Option<Duration>,
    bound: Bound,
    stop_at_trouble: bool,
) {
    let _: Result<Result<TestReport, Setback>, Error> =
        Desk::test(this, left_out, build_time, bound, stop_at_trouble);
}
fn use_output(value: Output) {
    let Output {
        status,
        stdout,
        stderr,
    } = value;
    let _: Status = status;
    let _: String = stdout;
    let _: String = stderr;
    implements!(Output: Send + Sync);
}
fn output_tail(this: &Output, lines: usize) {
    let _: String = Output::tail(this, lines);
}
fn use_setback(value: Setback) {
    let Setback { reason, output } = value;
    let _: mutate_model::Reason = reason;
    let _: String = output;
    implements!(Setback: Send + Sync);
}
fn use_status(value: Status) {
    match value {
        Status::Killed | Status::TimedOut | Status::NotInstalled => {}
        Status::Exited(f0) => {
            let _: i32 = f0;
        }
    }
    implements!(Status: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_test_name(value: TestName) {
    let TestName { name, .. } = value;
    let _: String = name;
    implements!(TestName: Clone + Debug + Eq + Ord + PartialEq + Send + Sync);
}
fn use_test_report(value: TestReport) {
    let TestReport {
        passed,
        failed,
        troubled,
        slowest,
        log,
        ..
    } = value;
    let _: BTreeSet<TestName> = passed;
    let _: BTreeMap<TestName, Option<mutate_model::Counterexample>> = failed;
    let _: BTreeMap<TestName, (mutate_model::Reason, String)> = troubled;
    let _: Duration = slowest;
    let _: String = log;
    implements!(TestReport: Default + Send + Sync);
}
fn test_report_passes(this: &TestReport, test: &TestName) {
    let _: bool = TestReport::passes(this, test);
}
fn use_workshop(_: Workshop) {
    implements!(Workshop: Send + Sync);
}
fn workshop_open(source: &Source, cache: &Cache, suite: &mutate_model::SuiteSettings) {
    let _: Result<Workshop, Error> = Workshop::open(source, cache, suite);
}
fn workshop_tree(this: &Workshop) {
    let _: &Tree = Workshop::tree(this);
}
fn workshop_desk<'a>(this: &'a Workshop, tree: &'a Tree, number: usize, folder: PathBuf) {
    let _: Result<Desk<'_>, Error> = Workshop::desk(this, tree, number, folder);
}
