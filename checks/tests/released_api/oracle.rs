//! Calls every public item that `mutate-oracle` had in the first release.

use mutate_oracle::{Path, *};

use crate::common::*;

fn use_behaviour(_: Behaviour) {
    implements!(Behaviour: Debug + Default);
}
fn behaviour_new() {
    let _: Behaviour = Behaviour::new();
}
fn behaviour_result(this: Behaviour, result: impl PartialEq + Debug + 'static) {
    let _: Behaviour = Behaviour::result(this, result);
}
fn behaviour_state(this: Behaviour, state: impl PartialEq + Debug + 'static) {
    let _: Behaviour = Behaviour::state(this, state);
}
fn behaviour_trace(
    this: Behaviour,
    events: impl IntoIterator<Item = impl PartialEq + Debug + 'static>,
) {
    let _: Behaviour = Behaviour::trace(this, events);
}
fn behaviour_status(this: Behaviour, status: impl PartialEq + Debug + 'static) {
    let _: Behaviour = Behaviour::status(this, status);
}
fn behaviour_identities(this: Behaviour, identities: impl IntoIterator<Item = impl PartialEq>) {
    let _: Behaviour = Behaviour::identities(this, identities);
}
fn use_budget(_: Budget) {
    implements!(Budget: Debug + Send + Sync);
}
fn budget_new(steps: usize) {
    let _: Budget = Budget::new(steps);
}
fn budget_spend(this: &Budget) {
    Budget::spend(this);
}
fn use_counterexample(value: Counterexample) {
    let Counterexample {
        case,
        stage,
        point,
        concrete,
        abstract_state,
        ..
    } = value;
    let _: String = case;
    let _: Option<Stage> = stage;
    let _: Option<String> = point;
    let _: Option<String> = concrete;
    let _: Option<String> = abstract_state;
    implements!(Counterexample: Clone + Debug + Display + Eq + PartialEq + Send + Sync);
}
fn use_stage(value: Stage) {
    match value {
        Stage::Lowering | Stage::Transfer | Stage::Join | Stage::Fixpoint | Stage::Checker => {}
        _ => {}
    }
    implements!(Stage: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync);
}
fn use_domain<'a, A, V>(_: Domain<'a, A, V>) {}
fn domain_new<'a, A: Debug, V: Debug>(
    samples: impl IntoIterator<Item = A>,
    values: impl IntoIterator<Item = V>,
    contains: impl Fn(&A, &V) -> bool + 'a,
) {
    let _: Domain<'_, A, V> = Domain::new(samples, values, contains);
}
fn domain_join<'a, A: Debug, V: Debug>(this: &Domain<'a, A, V>, join: impl Fn(&A, &A) -> A) {
    let _: Report = Domain::join(this, join);
}
fn domain_widening<'a, A: Debug, V: Debug>(this: &Domain<'a, A, V>, widen: impl Fn(&A, &A) -> A) {
    let _: Report = Domain::widening(this, widen);
}
fn domain_widening_converges<'a, A: Debug, V: Debug>(
    this: &Domain<'a, A, V>,
    widen: impl Fn(&A, &A) -> A,
    step: impl Fn(&A) -> A,
    bound: usize,
) where
    A: Clone + PartialEq,
{
    let _: Report = Domain::widening_converges(this, widen, step, bound);
}
fn domain_meet<'a, A: Debug, V: Debug>(this: &Domain<'a, A, V>, meet: impl Fn(&A, &A) -> A) {
    let _: Report = Domain::meet(this, meet);
}
fn domain_narrowing<'a, A: Debug, V: Debug>(
    this: &Domain<'a, A, V>,
    leq: impl Fn(&A, &A) -> bool,
    narrow: impl Fn(&A, &A) -> A,
) {
    let _: Report = Domain::narrowing(this, leq, narrow);
}
fn domain_order<'a, A: Debug, V: Debug>(this: &Domain<'a, A, V>, leq: impl Fn(&A, &A) -> bool) {
    let _: Report = Domain::order(this, leq);
}
fn domain_unary<'a, A: Debug, V: Debug, R>(
    this: &Domain<'a, A, V>,
    name: &str,
    transfer: impl Fn(&A) -> A,
    concrete: impl Fn(&V) -> R,
) where
    R: IntoIterator<Item = V>,
{
    let _: Report = Domain::unary(this, name, transfer, concrete);
}
fn domain_binary<'a, A: Debug, V: Debug, R>(
    this: &Domain<'a, A, V>,
    name: &str,
    transfer: impl Fn(&A, &A) -> A,
    concrete: impl Fn(&V, &V) -> R,
) where
    R: IntoIterator<Item = V>,
{
    let _: Report = Domain::binary(this, name, transfer, concrete);
}
fn domain_adjunction<A: Debug, V: Debug>(
    this: &Domain<'_, A, V>,
    alpha: impl Fn(&[V]) -> A,
    leq: impl Fn(&A, &A) -> bool,
) where
    V: Clone,
{
    let _: Report = Domain::adjunction(this, alpha, leq);
}
fn domain_monotone<A: Debug, V: Debug>(
    this: &Domain<'_, A, V>,
    name: &str,
    leq: impl Fn(&A, &A) -> bool,
    function: impl Fn(&A) -> A,
) {
    let _: Report = Domain::monotone(this, name, leq, function);
}
fn domain_idempotent<A: Debug, V: Debug>(
    this: &Domain<'_, A, V>,
    name: &str,
    operator: impl Fn(&A, &A) -> A,
) {
    let _: Report = Domain::idempotent(this, name, operator);
}
fn domain_bottom<A: Debug, V: Debug>(this: &Domain<'_, A, V>, bottom: &A) {
    let _: Report = Domain::bottom(this, bottom);
}
fn domain_top<A: Debug, V: Debug>(this: &Domain<'_, A, V>, top: &A) {
    let _: Report = Domain::top(this, top);
}
fn use_defect<L>(_: Defect<L>) {}
fn defect_new<L>(what: impl ToString, codes: impl IntoIterator<Item = impl ToString>) {
    let _: Defect<L> = Defect::new(what, codes);
}
fn defect_at<L>(this: Defect<L>, point: L) {
    let _: Defect<L> = Defect::at(this, point);
}
fn defect_at_any<L>(this: Defect<L>, points: impl IntoIterator<Item = L>) {
    let _: Defect<L> = Defect::at_any(this, points);
}
fn defect_placed<L>(this: Defect<L>, rule: impl ToString, accepts: impl Fn(&L) -> bool + 'static) {
    let _: Defect<L> = Defect::placed(this, rule, accepts);
}
fn use_grammar<S>(_: Grammar<S>) {}
fn grammar_new<S: Clone + PartialEq + Debug + 'static>(rules: impl Fn(&mut Position<S>) + 'static) {
    let _: Grammar<S> = Grammar::new(rules);
}
fn grammar_given<S: Clone + PartialEq + Debug + 'static>(this: Grammar<S>, kind: &'static str) {
    let _: Grammar<S> = Grammar::given(this, kind);
}
fn grammar_up_to<S: Clone + PartialEq + Debug + 'static>(this: &Grammar<S>, statements: usize) {
    let _: Programs<Vec<S>> = Grammar::up_to(this, statements);
}
fn grammar_random<S: Clone + PartialEq + Debug + 'static>(
    this: &Grammar<S>,
    count: usize,
    statements: usize,
    seed: u64,
) {
    let _: Programs<Vec<S>> = Grammar::random(this, count, statements, seed);
}
fn use_position<S>(_: Position<S>) {}
fn position_names<S>(this: &Position<S>, kind: &str) {
    let _: Vec<usize> = Position::names(this, kind);
}
fn position_fresh<S>(this: &Position<S>) {
    let _: usize = Position::fresh(this);
}
fn position_depth<S>(this: &Position<S>) {
    let _: usize = Position::depth(this);
}
fn position_statement<S>(this: &mut Position<S>, statement: S) {
    let _: &mut Rule<S> = Position::statement(this, statement);
}
fn position_nested<S, const N: usize>(
    this: &mut Position<S>,
    build: impl Fn([Vec<S>; N]) -> S + 'static,
) {
    let _: &mut Rule<S> = Position::nested(this, build);
}
fn use_rule<S>(_: Rule<S>) {}
fn rule_declares<S>(this: &mut Rule<S>, kind: &'static str) {
    let _: &mut Rule<S> = Rule::declares(this, kind);
}
fn rule_binds<S>(this: &mut Rule<S>, kind: &'static str) {
    let _: &mut Rule<S> = Rule::binds(this, kind);
}
fn rule_ends_block<S>(this: &mut Rule<S>) {
    let _: &mut Rule<S> = Rule::ends_block(this);
}
fn use_machine<'a, P, L, S>(_: Machine<'a, P, L, S>) {}
fn machine_new<'a, P, L: Debug, S: Debug>(
    interpret: impl Fn(&P, &mut Path<L, S>) -> Result<(), Stop> + 'a,
) {
    let _: Machine<'_, P, L, S> = Machine::new(interpret);
}
fn machine_max_steps<'a, P, L: Debug, S: Debug>(this: Machine<'a, P, L, S>, max_steps: usize) {
    let _: Machine<'_, P, L, S> = Machine::max_steps(this, max_steps);
}
fn machine_max_paths<'a, P, L: Debug, S: Debug>(this: Machine<'a, P, L, S>, max_paths: usize) {
    let _: Machine<'_, P, L, S> = Machine::max_paths(this, max_paths);
}
fn use_path<L, S>(_: Path<L, S>) {}
fn path_choose<L, S>(this: &mut Path<L, S>, options: usize) {
    let _: Result<usize, Stop> = Path::choose(this, options);
}
fn path_branch<L, S>(this: &mut Path<L, S>) {
    let _: Result<bool, Stop> = Path::branch(this);
}
fn path_skip_if_seen<L, S>(this: &mut Path<L, S>, whole_state: &impl Hash) {
    let _: Result<(), Stop> = Path::skip_if_seen(this, whole_state);
}
fn path_visit<L, S>(this: &mut Path<L, S>, point: L, state: &S)
where
    S: Clone,
{
    let _: Result<(), Stop> = Path::visit(this, point, state);
}
fn path_defect<L, S>(this: &mut Path<L, S>, defect: Defect<L>) {
    Path::defect(this, defect);
}
fn path_unknown<L, S>(this: &mut Path<L, S>, what: impl ToString) {
    Path::unknown(this, what);
}
fn call_integers_around<T>(bounds: RangeInclusive<T>)
where
    T: Copy + std::convert::TryFrom<i128> + std::convert::TryInto<i128>,
{
    let _: Vec<T> = integers_around(bounds);
}
fn use_programs<P>(_: Programs<P>) {}
fn programs_check_agreement<P>(
    this: &Programs<P>,
    accepts: impl Fn(&P) -> bool,
    reference: impl Fn(&P) -> Result<Behaviour, Stop>,
    optimised: impl Fn(&P) -> Result<Behaviour, Stop>,
) {
    let _: Report = Programs::check_agreement(this, accepts, reference, optimised);
}
fn programs_check_findings<P, L, S, Code, Findings>(
    this: &Programs<P>,
    machine: &Machine<'_, P, L, S>,
    analyze: impl Fn(&P) -> Result<Findings, Stop>,
) where
    L: Debug + PartialEq,
    S: Debug,
    Code: ToString,
    Findings: IntoIterator<Item = (Code, L)>,
{
    let _: Report = Programs::check_findings(this, machine, analyze);
}
fn programs_listed<P: Debug + 'static>(programs: impl IntoIterator<Item = P>)
where
    P: Clone,
{
    let _: Programs<P> = Programs::listed(programs);
}
fn programs_listed_with_shrinker<P: Debug + 'static>(
    programs: impl IntoIterator<Item = P>,
    smaller: impl Fn(&P) -> Vec<P> + 'static,
) where
    P: Clone,
{
    let _: Programs<P> = Programs::listed_with_shrinker(programs, smaller);
}
fn programs_and<P: Debug + 'static>(this: Programs<P>, others: Programs<P>) {
    let _: Programs<P> = Programs::and(this, others);
}
fn programs_map<P: Debug + 'static, Q: Debug + 'static>(
    this: Programs<P>,
    convert: impl Fn(P) -> Q + 'static,
) {
    let _: Programs<Q> = Programs::map(this, convert);
}
fn programs_shown_as<P: Debug + 'static>(this: Programs<P>, show: impl Fn(&P) -> String + 'static) {
    let _: Programs<P> = Programs::shown_as(this, show);
}
fn programs_traced_to<P: Debug + 'static>(this: Programs<P>, file: impl Into<PathBuf>) {
    let _: Programs<P> = Programs::traced_to(this, file);
}
fn programs_check_states<P, L, S, A, States>(
    this: &Programs<P>,
    machine: &Machine<'_, P, L, S>,
    analyze: impl Fn(&P) -> Result<States, Stop>,
    contains: impl Fn(&A, &S) -> bool,
) where
    L: Debug + PartialEq,
    S: Debug + PartialEq,
    A: Debug,
    States: IntoIterator<Item = (L, A)>,
{
    let _: Report = Programs::check_states(this, machine, analyze, contains);
}
fn use_outcome(value: Outcome) {
    match value {
        Outcome::Pass
        | Outcome::Unsound
        | Outcome::Incomplete
        | Outcome::Unmodeled
        | Outcome::InfraError => {}
    }
    implements!(Outcome: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync);
}
fn use_report(_: Report) {
    implements!(Report: Clone + Debug + Default + Display + Send + Sync);
}
fn report_outcome(this: &Report) {
    let _: Outcome = Report::outcome(this);
}
fn report_counterexample(this: &Report) {
    let _: Option<&Counterexample> = Report::counterexample(this);
}
fn report_cases(this: &Report) {
    let _: usize = Report::cases(this);
}
fn report_count(this: &Report, outcome: Outcome) {
    let _: usize = Report::count(this, outcome);
}
fn report_imprecise(this: &Report) {
    let _: usize = Report::imprecise(this);
}
fn report_rejected(this: &Report) {
    let _: usize = Report::rejected(this);
}
fn report_named(this: Report, check: impl Into<String>) {
    let _: Report = Report::named(this, check);
}
fn report_allow_unmodeled(this: Report) {
    let _: Report = Report::allow_unmodeled(this);
}
fn report_allow_incomplete(this: Report) {
    let _: Report = Report::allow_incomplete(this);
}
fn report_assert_pass(this: &Report) {
    Report::assert_pass(this);
}
fn report_assert_known_failure(this: &Report, reason: &str) {
    Report::assert_known_failure(this, reason);
}
fn use_stop(_: Stop) {
    implements!(Stop: Clone + Debug + Send + Sync);
}
fn stop_unmodeled(why: impl ToString) {
    let _: Stop = Stop::unmodeled(why);
}
fn stop_incomplete(why: impl ToString) {
    let _: Stop = Stop::incomplete(why);
}
fn stop_broken(why: impl ToString) {
    let _: Stop = Stop::broken(why);
}
