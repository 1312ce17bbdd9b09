//! Calls every public item that `mutate-model` had in the first release.

use mutate_model::*;

use crate::common::*;

const _: u32 = BASELINE_FORMAT;
fn use_baseline_catalogue(value: BaselineCatalogue) {
    let BaselineCatalogue { format, catalogue } = value;
    let _: u32 = format;
    let _: u32 = catalogue;
    implements!(BaselineCatalogue: Clone + Copy + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_baseline_entry(value: BaselineEntry) {
    let BaselineEntry {
        format,
        kind,
        reason,
        lost_site,
        description,
        package,
        function,
        operator,
        variant,
        target,
        ordinal,
        body_hash,
        twins,
    } = value;
    let _: u32 = format;
    let _: ReviewKind = kind;
    let _: String = reason;
    let _: bool = lost_site;
    let _: String = description;
    let _: String = package;
    let _: String = function;
    let _: String = operator;
    let _: String = variant;
    let _: String = target;
    let _: u32 = ordinal;
    let _: String = body_hash;
    let _: Vec<String> = twins;
    implements!(BaselineEntry: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn baseline_entry_new(mutant: &Mutant, review: Review) {
    let _: BaselineEntry = BaselineEntry::new(mutant, review);
}
fn baseline_entry_review(this: &BaselineEntry) {
    let _: Review = BaselineEntry::review(this);
}
fn baseline_entry_id(this: &BaselineEntry) {
    let _: MutantId = BaselineEntry::id(this);
}
const _: u32 = CASES_FORMAT;
const _: &str = CONTROL;
fn use_case_answer(value: CaseAnswer) {
    let CaseAnswer {
        verdict,
        reason,
        detail,
        before,
        after,
        new,
    } = value;
    let _: CaseVerdict = verdict;
    let _: Option<CaseReason> = reason;
    let _: String = detail;
    let _: Vec<Finding> = before;
    let _: Vec<Finding> = after;
    let _: Vec<Finding> = new;
    implements!(CaseAnswer: Clone + Debug + Send + Serialize + Sync);
}
fn case_answer_new(verdict: CaseVerdict, reason: Option<CaseReason>, detail: String) {
    let _: CaseAnswer = CaseAnswer::new(verdict, reason, detail);
}
fn case_answer_because(reason: CaseReason, detail: String) {
    let _: CaseAnswer = CaseAnswer::because(reason, detail);
}
fn use_case_reason(value: CaseReason) {
    match value {
        CaseReason::NoFinding
        | CaseReason::WrongPlace
        | CaseReason::WrongCategory
        | CaseReason::PatchFailed
        | CaseReason::CompileError
        | CaseReason::Refused
        | CaseReason::UnsafeControl
        | CaseReason::Unresolved
        | CaseReason::Timeout
        | CaseReason::Crash
        | CaseReason::Flaky
        | CaseReason::Build => {}
    }
    implements!(CaseReason: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn case_reason_verdict(this: CaseReason) {
    let _: CaseVerdict = CaseReason::verdict(this);
}
fn use_case_results(value: CaseResults) {
    let CaseResults { format, run, cases } = value;
    let _: u32 = format;
    let _: CaseRun = run;
    let _: Vec<JudgedCase> = cases;
    implements!(CaseResults: Clone + Debug + Send + Serialize + Sync);
}
fn case_results_count(this: &CaseResults, verdict: CaseVerdict) {
    let _: usize = CaseResults::count(this, verdict);
}
fn case_results_refused(this: &CaseResults) {
    let _: usize = CaseResults::refused(this);
}
fn case_results_judged_anything(this: &CaseResults) {
    let _: bool = CaseResults::judged_anything(this);
}
fn use_case_run(value: CaseRun) {
    let CaseRun {
        version,
        file,
        revision,
        dirty,
        tree,
        analyzer,
        others,
        commands,
        warnings,
        seconds,
    } = value;
    let _: String = version;
    let _: String = file;
    let _: Option<String> = revision;
    let _: bool = dirty;
    let _: String = tree;
    let _: String = analyzer;
    let _: Vec<String> = others;
    let _: Vec<String> = commands;
    let _: Vec<String> = warnings;
    let _: f64 = seconds;
    implements!(CaseRun: Clone + Debug + Send + Serialize + Sync);
}
fn use_case_verdict(value: CaseVerdict) {
    match value {
        CaseVerdict::Detected
        | CaseVerdict::Missed
        | CaseVerdict::Invalid
        | CaseVerdict::Equivalent
        | CaseVerdict::InfraError
        | CaseVerdict::Quiet
        | CaseVerdict::FalseAlarm
        | CaseVerdict::NotTested => {}
    }
    implements!(CaseVerdict: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_expected(value: Expected) {
    let Expected {
        category,
        file,
        line,
        end_line,
    } = value;
    let _: String = category;
    let _: String = file;
    let _: usize = line;
    let _: usize = end_line;
    implements!(Expected: Clone + Debug + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_finding(value: Finding) {
    let Finding {
        file,
        line,
        category,
        message,
    } = value;
    let _: String = file;
    let _: usize = line;
    let _: String = category;
    let _: String = message;
    implements!(Finding: Clone + Debug + Display + Eq + Ord + PartialEq + Send + Serialize + Sync);
}
fn use_judged_case(value: JudgedCase) {
    let JudgedCase {
        id,
        family,
        variant,
        program,
        expected,
        answer,
        witness,
        others,
        patch,
        log,
        replay,
    } = value;
    let _: String = id;
    let _: String = family;
    let _: Option<String> = variant;
    let _: String = program;
    let _: Option<Expected> = expected;
    let _: CaseAnswer = answer;
    let _: Witnessed = witness;
    let _: BTreeMap<String, CaseAnswer> = others;
    let _: Option<String> = patch;
    let _: String = log;
    let _: String = replay;
    implements!(JudgedCase: Clone + Debug + Send + Serialize + Sync);
}
fn use_witnessed(value: Witnessed) {
    match value {
        Witnessed::Defect | Witnessed::NoDefect | Witnessed::Unwitnessed => {}
    }
    implements!(Witnessed: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn call_digest<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) {
    let _: String = digest(parts);
}
fn use_edit(value: Edit) {
    let Edit { range, replacement } = value;
    let _: Range<usize> = range;
    let _: String = replacement;
    implements!(Edit: Clone + Debug + DeserializeOwned + Eq + Hash + PartialEq + Send + Serialize + Sync);
}
fn use_edit_error(_: EditError) {
    implements!(EditError: Clone + Debug + Display + Eq + PartialEq + Send + Sync);
}
fn call_apply_edits(text: &str, within: Range<usize>, edits: &[Edit]) {
    let _: Result<String, EditError> = apply_edits(text, within, edits);
}
fn use_event<'a>(value: Event<'a>) {
    match value {
        Event::Stage(f0) => {
            let _: Stage = f0;
        }
        Event::Planned { mutants } => {
            let _: usize = mutants;
        }
        Event::Judged(f0, f1) => {
            let _: &'a Mutant = f0;
            let _: &'a Judgement = f1;
        }
        Event::Settled(f0, f1) => {
            let _: &'a str = f0;
            let _: &'a str = f1;
        }
        Event::Warning(f0) => {
            let _: &'a str = f0;
        }
    }
    implements!(Event<'a>: Clone + Copy + Debug + Send + Sync);
}
fn use_stage(value: Stage) {
    match value {
        Stage::Snapshot
        | Stage::UnmutatedBuild
        | Stage::UnmutatedTests
        | Stage::SharedBuild
        | Stage::Survey
        | Stage::Switched
        | Stage::OwnBuilds
        | Stage::Proofs
        | Stage::Base
        | Stage::Repeats
        | Stage::Tools
        | Stage::Cases
        | Stage::RankBase
        | Stage::Candidates => {}
    }
    implements!(Stage: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_absent_role(value: AbsentRole) {
    let AbsentRole { role, meaning } = value;
    let _: &'static str = role;
    let _: &'static str = meaning;
    implements!(AbsentRole: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_assignment(value: Assignment) {
    let Assignment { role, function } = value;
    let _: &'static str = role;
    let _: String = function;
    implements!(Assignment: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_domain_finding(value: DomainFinding) {
    let DomainFinding { name, evidence } = value;
    let _: String = name;
    let _: String = evidence;
    implements!(DomainFinding: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
const _: u32 = INVENTORY_FORMAT;
fn use_inventory(value: Inventory) {
    let Inventory {
        format,
        packages,
        domains,
        roles,
        absent,
        skipped,
    } = value;
    let _: u32 = format;
    let _: Vec<PackageFinding> = packages;
    let _: Vec<DomainFinding> = domains;
    let _: Vec<RoleFinding> = roles;
    let _: Vec<AbsentRole> = absent;
    let _: Vec<Skipped> = skipped;
    implements!(Inventory: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_package_finding(value: PackageFinding) {
    let PackageFinding {
        name,
        analyzer,
        evidence,
    } = value;
    let _: String = name;
    let _: bool = analyzer;
    let _: String = evidence;
    implements!(PackageFinding: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_role_finding(value: RoleFinding) {
    let RoleFinding {
        role,
        package,
        function,
        file,
        line,
        evidence,
    } = value;
    let _: &'static str = role;
    let _: String = package;
    let _: String = function;
    let _: String = file;
    let _: usize = line;
    let _: Vec<String> = evidence;
    implements!(RoleFinding: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_skip_kind(value: SkipKind) {
    match value {
        SkipKind::Unread | SkipKind::Macro | SkipKind::NearMiss | SkipKind::OnRequest => {}
    }
    implements!(SkipKind: Clone + Copy + Debug + Eq + Ord + PartialEq + Send + Serialize + Sync);
}
fn use_skipped(value: Skipped) {
    let Skipped {
        kind,
        file,
        line,
        reason,
        assign,
    } = value;
    let _: SkipKind = kind;
    let _: String = file;
    let _: usize = line;
    let _: String = reason;
    let _: Option<Assignment> = assign;
    implements!(Skipped: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_mutant(value: Mutant) {
    let Mutant {
        id,
        operator,
        file,
        line,
        column,
        end_line,
        end_column,
        function,
        signature,
        description,
        package,
        variant,
        target,
        ordinal,
        body_hash,
        site_hash,
        since,
        note,
        edits,
        switch,
        cfg,
    } = value;
    let _: MutantId = id;
    let _: String = operator;
    let _: String = file;
    let _: usize = line;
    let _: usize = column;
    let _: usize = end_line;
    let _: usize = end_column;
    let _: String = function;
    let _: Signature = signature;
    let _: String = description;
    let _: String = package;
    let _: String = variant;
    let _: String = target;
    let _: u32 = ordinal;
    let _: String = body_hash;
    let _: String = site_hash;
    let _: u32 = since;
    let _: Option<String> = note;
    let _: Vec<Edit> = edits;
    let _: Option<Switch> = switch;
    let _: Vec<String> = cfg;
    implements!(Mutant: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn mutant_apply_to(this: &Mutant, pristine: &str) {
    let _: Result<String, EditError> = Mutant::apply_to(this, pristine);
}
fn use_mutant_id(_: MutantId) {
    implements!(MutantId: Clone + Debug + DeserializeOwned + Display + Eq + Hash + Ord + PartialEq + Send + Serialize + Sync);
}
fn mutant_id_new(
    package: &str,
    function: &str,
    operator: &str,
    variant: &str,
    target: &str,
    ordinal: u32,
) {
    let _: MutantId = MutantId::new(package, function, operator, variant, target, ordinal);
}
fn mutant_id_is_well_formed(text: &str) {
    let _: bool = MutantId::is_well_formed(text);
}
fn mutant_id_as_str(this: &MutantId) {
    let _: &str = MutantId::as_str(this);
}
fn use_operator_info(value: OperatorInfo) {
    let OperatorInfo {
        name,
        summary,
        documentation,
        absent,
        exposed_by,
    } = value;
    let _: &'static str = name;
    let _: &'static str = summary;
    let _: &'static str = documentation;
    let _: &'static str = absent;
    let _: &'static str = exposed_by;
    implements!(OperatorInfo: Clone + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_switch(value: Switch) {
    let Switch {
        range,
        kind,
        in_const_fn,
    } = value;
    let _: Range<usize> = range;
    let _: SwitchKind = kind;
    let _: bool = in_const_fn;
    implements!(Switch: Clone + Debug + Eq + PartialEq + Send + Sync);
}
fn use_switch_kind(value: SwitchKind) {
    match value {
        SwitchKind::Statement | SwitchKind::Expression | SwitchKind::Block => {}
    }
    implements!(SwitchKind: Clone + Copy + Debug + Eq + Ord + PartialEq + Send + Sync);
}
fn use_test_code(value: TestCode) {
    let TestCode {
        lines_by_analyzer_file,
    } = value;
    let _: BTreeMap<String, Vec<RangeInclusive<usize>>> = lines_by_analyzer_file;
    implements!(TestCode: Clone + Debug + Default + Eq + PartialEq + Send + Sync);
}
fn test_code_is_analyzer_code(this: &TestCode, file: &str, line: usize) {
    let _: bool = TestCode::is_analyzer_code(this, file, line);
}
fn use_candidate(value: Candidate) {
    let Candidate {
        id,
        scenario,
        hypothesis,
        status,
        reason,
        target,
        kept,
        lost,
        gained,
        new_families,
        false_alarms,
        failed_tests,
        restored,
        divergence,
        cost,
        log,
        replay,
    } = value;
    let _: String = id;
    let _: String = scenario;
    let _: String = hypothesis;
    let _: CandidateStatus = status;
    let _: String = reason;
    let _: Option<TargetResult> = target;
    let _: Vec<String> = kept;
    let _: Vec<String> = lost;
    let _: Vec<String> = gained;
    let _: Vec<String> = new_families;
    let _: Vec<Finding> = false_alarms;
    let _: Vec<String> = failed_tests;
    let _: Vec<String> = restored;
    let _: Option<Counterexample> = divergence;
    let _: Cost = cost;
    let _: String = log;
    let _: String = replay;
    implements!(Candidate: Clone + Debug + Default + Send + Serialize + Sync);
}
fn use_candidate_status(value: CandidateStatus) {
    match value {
        CandidateStatus::Selected
        | CandidateStatus::Outranked
        | CandidateStatus::DoesNotApply
        | CandidateStatus::DoesNotBuild
        | CandidateStatus::FailsTests
        | CandidateStatus::Timeout
        | CandidateStatus::InfraError
        | CandidateStatus::LosesDetection
        | CandidateStatus::FalseAlarm
        | CandidateStatus::TargetNotRepaired => {}
    }
    implements!(CandidateStatus: Clone + Copy + Debug + Default + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_cost(value: Cost) {
    let Cost {
        files,
        lines,
        seconds,
    } = value;
    let _: usize = files;
    let _: usize = lines;
    let _: f64 = seconds;
    implements!(Cost: Clone + Copy + Debug + Default + Send + Serialize + Sync);
}
fn use_decision(value: Decision) {
    match value {
        Decision::Selected | Decision::Stop => {}
    }
    implements!(Decision: Clone + Copy + Debug + Eq + PartialEq + Send + Serialize + Sync);
}
const _: u32 = RANK_FORMAT;
fn use_rank_run(value: RankRun) {
    let RankRun { version, seconds } = value;
    let _: String = version;
    let _: f64 = seconds;
    implements!(RankRun: Clone + Debug + Send + Serialize + Sync);
}
fn use_ranked_scenario(value: RankedScenario) {
    let RankedScenario {
        name,
        file,
        revision,
        tree,
        expectations,
        target,
        tests,
        failing_at_base,
        decision,
        selected,
        first,
        last_passing,
    } = value;
    let _: String = name;
    let _: String = file;
    let _: Option<String> = revision;
    let _: String = tree;
    let _: String = expectations;
    let _: String = target;
    let _: usize = tests;
    let _: Vec<String> = failing_at_base;
    let _: Decision = decision;
    let _: Vec<String> = selected;
    let _: String = first;
    let _: Option<String> = last_passing;
    implements!(RankedScenario: Clone + Debug + Send + Serialize + Sync);
}
fn use_ranking(value: Ranking) {
    let Ranking {
        format,
        run,
        decision,
        selected,
        candidates,
        scenarios,
    } = value;
    let _: u32 = format;
    let _: RankRun = run;
    let _: Decision = decision;
    let _: Vec<String> = selected;
    let _: Vec<Candidate> = candidates;
    let _: Vec<RankedScenario> = scenarios;
    implements!(Ranking: Clone + Debug + Send + Serialize + Sync);
}
fn ranking_candidates_of<'a>(this: &'a Ranking, scenario: &'a RankedScenario) {
    gives_iterator::<&'_ Candidate>(Ranking::candidates_of(this, scenario));
}
fn use_target_result(value: TargetResult) {
    let TargetResult {
        passes,
        repaired,
        detail,
        findings,
    } = value;
    let _: bool = passes;
    let _: bool = repaired;
    let _: String = detail;
    let _: Vec<Finding> = findings;
    implements!(TargetResult: Clone + Debug + Send + Serialize + Sync);
}
fn use_judged(value: Judged) {
    let Judged {
        mutant,
        judgement,
        patch,
        log,
        accepted,
        standing,
    } = value;
    let _: Mutant = mutant;
    let _: Judgement = judgement;
    let _: String = patch;
    let _: String = log;
    let _: Option<Review> = accepted;
    let _: Standing = standing;
    implements!(Judged: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn judged_accept(this: &mut Judged, review: Review) {
    Judged::accept(this, review);
}
fn judged_is_open(this: &Judged) {
    let _: bool = Judged::is_open(this);
}
fn judged_fails(this: &Judged) {
    let _: bool = Judged::fails(this);
}
fn use_operator_use(value: OperatorUse) {
    let OperatorUse {
        name,
        not_applicable,
    } = value;
    let _: String = name;
    let _: Option<String> = not_applicable;
    implements!(OperatorUse: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
const _: u32 = RESULTS_FORMAT;
fn use_results(value: Results) {
    let Results {
        format,
        run,
        mutants,
    } = value;
    let _: u32 = format;
    let _: RunInfo = run;
    let _: Vec<Judged> = mutants;
    implements!(Results: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn results_open_lost_sites(this: &Results) {
    gives_iterator::<&LostSite>(Results::open_lost_sites(this));
}
fn results_fails_on_a_gap(this: &Results) {
    let _: bool = Results::fails_on_a_gap(this);
}
fn results_fails_on_an_infra_error(this: &Results) {
    let _: bool = Results::fails_on_an_infra_error(this);
}
fn use_review(value: Review) {
    let Review { kind, reason } = value;
    let _: ReviewKind = kind;
    let _: String = reason;
    implements!(Review: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_review_kind(value: ReviewKind) {
    match value {
        ReviewKind::Equivalent | ReviewKind::NotAFault | ReviewKind::Known => {}
    }
    implements!(ReviewKind: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_run_info(value: RunInfo) {
    let RunInfo {
        version,
        catalogue,
        revision,
        dirty,
        tree,
        workspace,
        toolchain,
        commands,
        replay_args,
        settings,
        operators,
        chosen,
        chosen_hash,
        shard,
        tests,
        excluded_tests,
        interrupted,
        warnings,
        timings,
        stale_reviews,
        lost_requirements,
        audit,
    } = value;
    let _: String = version;
    let _: u32 = catalogue;
    let _: Option<String> = revision;
    let _: bool = dirty;
    let _: String = tree;
    let _: String = workspace;
    let _: String = toolchain;
    let _: Vec<String> = commands;
    let _: Vec<String> = replay_args;
    let _: Settings = settings;
    let _: Vec<OperatorUse> = operators;
    let _: usize = chosen;
    let _: String = chosen_hash;
    let _: Option<Shard> = shard;
    let _: usize = tests;
    let _: Vec<String> = excluded_tests;
    let _: bool = interrupted;
    let _: Vec<String> = warnings;
    let _: Timings = timings;
    let _: Vec<StaleReview> = stale_reviews;
    let _: Vec<LostRequirement> = lost_requirements;
    let _: Option<Audit> = audit;
    implements!(RunInfo: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn use_shard(value: Shard) {
    let Shard { index, count } = value;
    let _: u32 = index;
    let _: u32 = count;
    implements!(Shard: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_timings(value: Timings) {
    let Timings {
        read,
        snapshot,
        unmutated_build,
        unmutated_tests,
        shared_build,
        survey,
        switched,
        own_builds,
        total,
    } = value;
    let _: f64 = read;
    let _: f64 = snapshot;
    let _: f64 = unmutated_build;
    let _: f64 = unmutated_tests;
    let _: f64 = shared_build;
    let _: f64 = survey;
    let _: f64 = switched;
    let _: f64 = own_builds;
    let _: f64 = total;
    implements!(Timings: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn use_own_mutant(value: OwnMutant) {
    let OwnMutant {
        function,
        operator,
        find,
        replace,
        description,
    } = value;
    let _: String = function;
    let _: String = operator;
    let _: String = find;
    let _: String = replace;
    let _: String = description;
    implements!(OwnMutant: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
const _: u32 = SETTINGS_FORMAT;
fn use_settings(value: Settings) {
    let Settings {
        format,
        out,
        worktrees,
        copy_ignored,
        packages,
        required,
        exclude,
        assign,
        deny,
        vocabulary,
        mutants,
        suite,
    } = value;
    let _: Option<u32> = format;
    let _: Option<PathBuf> = out;
    let _: Option<PathBuf> = worktrees;
    let _: Vec<String> = copy_ignored;
    let _: Vec<String> = packages;
    let _: Vec<String> = required;
    let _: Vec<String> = exclude;
    let _: BTreeMap<String, Vec<String>> = assign;
    let _: BTreeMap<String, Vec<String>> = deny;
    let _: BTreeMap<String, Vec<String>> = vocabulary;
    let _: Vec<OwnMutant> = mutants;
    let _: SuiteSettings = suite;
    implements!(Settings: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn use_suite_settings(value: SuiteSettings) {
    let SuiteSettings {
        args,
        features,
        command,
        failure,
        timeout,
        memory,
        serial,
        skip_failing,
    } = value;
    let _: Vec<String> = args;
    let _: Vec<String> = features;
    let _: Vec<String> = command;
    let _: Option<String> = failure;
    let _: Option<f64> = timeout;
    let _: Option<u64> = memory;
    let _: bool = serial;
    let _: bool = skip_failing;
    implements!(SuiteSettings: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn call_shell_words(words: impl IntoIterator<Item = impl AsRef<str>>) {
    let _: String = shell_words(words);
}
fn use_signature(value: Signature) {
    let Signature {
        owner,
        generics,
        inputs,
        output,
    } = value;
    let _: Option<String> = owner;
    let _: Vec<String> = generics;
    let _: Vec<String> = inputs;
    let _: String = output;
    implements!(Signature: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_audit(value: Audit) {
    let Audit {
        base,
        merge_base,
        unaffected,
        lost_sites,
    } = value;
    let _: String = base;
    let _: String = merge_base;
    let _: bool = unaffected;
    let _: Vec<LostSite> = lost_sites;
    implements!(Audit: Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn use_change(value: Change) {
    match value {
        Change::NewlyDetected
        | Change::OldGap
        | Change::NewInfraError
        | Change::NoBaseVerdict
        | Change::NewGap
        | Change::EditedGap
        | Change::LostDetection => {}
    }
    implements!(Change: Clone + Copy + Debug + DeserializeOwned + Eq + Ord + PartialEq + Send + Serialize + Sync);
}
fn change_is_worse(this: Change) {
    let _: bool = Change::is_worse(this);
}
fn use_lost_requirement(value: LostRequirement) {
    let LostRequirement { id, verdict } = value;
    let _: String = id;
    let _: Option<Verdict> = verdict;
    implements!(LostRequirement: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_lost_site(value: LostSite) {
    let LostSite { mutant, accepted } = value;
    let _: Mutant = mutant;
    let _: Option<Review> = accepted;
    implements!(LostSite: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn use_stale_review(value: StaleReview) {
    let StaleReview {
        id,
        function,
        detected,
    } = value;
    let _: MutantId = id;
    let _: String = function;
    let _: bool = detected;
    implements!(StaleReview: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_standing(value: Standing) {
    let Standing {
        lapsed,
        new_in_catalogue,
        unproved,
        change,
    } = value;
    let _: Option<Review> = lapsed;
    let _: bool = new_in_catalogue;
    let _: Option<String> = unproved;
    let _: Option<Change> = change;
    implements!(Standing: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
fn use_counterexample(value: Counterexample) {
    let Counterexample {
        format,
        check,
        case,
        stage,
        point,
        concrete,
        abstract_state,
    } = value;
    let _: u32 = format;
    let _: String = check;
    let _: String = case;
    let _: Option<String> = stage;
    let _: Option<String> = point;
    let _: Option<String> = concrete;
    let _: Option<String> = abstract_state;
    implements!(Counterexample: Clone + Debug + DeserializeOwned + Eq + PartialEq + Send + Serialize + Sync);
}
const _: &str = Counterexample::MARKER;
const _: u32 = Counterexample::FORMAT;
const _: &str = Counterexample::NO_ANSWER_MARKER;
fn use_judgement(value: Judgement) {
    let Judgement {
        verdict,
        reason,
        detected_by,
        detail,
        reached_by,
        counterexample,
        own_build,
        reused,
        seconds,
    } = value;
    let _: Verdict = verdict;
    let _: Option<Reason> = reason;
    let _: Vec<String> = detected_by;
    let _: Option<String> = detail;
    let _: Vec<String> = reached_by;
    let _: Option<Counterexample> = counterexample;
    let _: bool = own_build;
    let _: bool = reused;
    let _: f64 = seconds;
    implements!(Judgement: Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync);
}
fn judgement_new(reason: Reason, detail: Option<String>) {
    let _: Judgement = Judgement::new(reason, detail);
}
fn use_reason(value: Reason) {
    match value {
        Reason::Counterexample
        | Reason::TestFailure
        | Reason::AnalyzerPanic
        | Reason::NotReached
        | Reason::Reached
        | Reason::CompileError
        | Reason::NotCompiled
        | Reason::PatchFailed
        | Reason::IdenticalCode
        | Reason::Reviewed
        | Reason::Timeout
        | Reason::Diverged
        | Reason::Memory
        | Reason::Crash
        | Reason::Flaky
        | Reason::Build
        | Reason::Oracle => {}
    }
    implements!(Reason: Clone + Copy + Debug + DeserializeOwned + Display + Eq + Hash + Ord + PartialEq + Send + Serialize + Sync);
}
fn reason_verdict(this: Reason) {
    let _: Verdict = Reason::verdict(this);
}
fn use_verdict(value: Verdict) {
    match value {
        Verdict::Detected
        | Verdict::Missed
        | Verdict::Invalid
        | Verdict::Equivalent
        | Verdict::InfraError => {}
    }
    implements!(Verdict: Clone + Copy + Debug + DeserializeOwned + Display + Eq + Hash + Ord + PartialEq + Send + Serialize + Sync);
}
const _: [Verdict; 5] = Verdict::ALL;
