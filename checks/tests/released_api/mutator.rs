//! Calls every public item that `mutate-mutator` had in the first release.

use mutate_mutator::*;

use crate::common::*;

const _: u64 = limits::FILE_BYTES;
const _: usize = limits::NESTING;
const _: usize = limits::MUTANTS;
const _: usize = limits::STACK_BYTES;
fn use_analyzer<'w>(value: Analyzer<'w>) {
    let Analyzer {
        workspace,
        vocabulary,
        ..
    } = value;
    let _: &'w Workspace = workspace;
    let _: Vocabulary = vocabulary;
    implements!(Analyzer<'w>: Send);
}
fn analyzer_recognise<'w>(workspace: &'w Workspace, settings: &mutate_model::Settings) {
    let _: Result<Analyzer<'_>, DiscoverError> = Analyzer::recognise(workspace, settings);
}
fn analyzer_functions<'w>(this: &Analyzer<'w>) {
    gives_iterator::<&'_ Function>(Analyzer::functions(this));
}
fn analyzer_is_analysis_code<'w>(this: &Analyzer<'w>, function: &Function) {
    let _: bool = Analyzer::is_analysis_code(this, function);
}
fn analyzer_is_abstract_value<'w>(this: &Analyzer<'w>, type_name: &str) {
    let _: bool = Analyzer::is_abstract_value(this, type_name);
}
fn analyzer_is_domain<'w>(this: &Analyzer<'w>, type_name: &str) {
    let _: bool = Analyzer::is_domain(this, type_name);
}
fn analyzer_roles<'w>(this: &Analyzer<'w>, kind: RoleKind) {
    gives_iterator::<&Role<'_>>(Analyzer::roles(this, kind));
}
fn analyzer_plays<'w>(this: &Analyzer<'w>, function: &Function, kind: RoleKind) {
    let _: bool = Analyzer::plays(this, function, kind);
}
fn analyzer_is_assigned<'w>(this: &Analyzer<'w>, function: &Function, kind: RoleKind) {
    let _: bool = Analyzer::is_assigned(this, function, kind);
}
fn analyzer_idle_assignments<'w>(this: &Analyzer<'w>) {
    gives_iterator::<(RoleKind, &'_ Function)>(Analyzer::idle_assignments(this));
}
fn analyzer_is_excluded<'w>(this: &Analyzer<'w>, file: &str) {
    let _: bool = Analyzer::is_excluded(this, file);
}
fn analyzer_is_helper<'w>(this: &Analyzer<'w>, function: &Function) {
    let _: bool = Analyzer::is_helper(this, function);
}
fn analyzer_solver<'w>(this: &Analyzer<'w>, role: &Role<'w>) {
    let _: Option<&FixpointLoop<'_>> = Analyzer::solver(this, role);
}
fn analyzer_unread_note<'w>(this: &Analyzer<'w>, field: &str) {
    let _: Option<String> = Analyzer::unread_note(this, field);
}
fn analyzer_is_anything<'w>(this: &Analyzer<'w>, value: Node<'w>) {
    let _: bool = Analyzer::is_anything(this, value);
}
fn analyzer_is_nothing<'w>(this: &Analyzer<'w>, value: Node<'w>) {
    let _: bool = Analyzer::is_nothing(this, value);
}
fn analyzer_nothing_like<'w>(this: &Analyzer<'w>, value: Node<'w>) {
    let _: Option<String> = Analyzer::nothing_like(this, value);
}
fn analyzer_handle_behind<'w>(this: &Analyzer<'w>, identity: Node<'w>) {
    let _: Option<String> = Analyzer::handle_behind(this, identity);
}
fn analyzer_own_identity<'w>(this: &Analyzer<'w>, resolver: &'w Function) {
    let _: Option<Node<'_>> = Analyzer::own_identity(this, resolver);
}
fn analyzer_place_name<'w>(this: &Analyzer<'w>, place: Node<'w>) {
    let _: &'_ str = Analyzer::place_name(this, place);
}
fn analyzer_careful_answer<'w>(this: &Analyzer<'w>, function: &'w Function) {
    let _: Option<bool> = Analyzer::careful_answer(this, function);
}
fn analyzer_summary_entry<'w>(this: &Analyzer<'w>, step: Node<'w>) {
    let _: Option<Node<'_>> = Analyzer::summary_entry(this, step);
}
fn analyzer_inventory(this: &Analyzer<'_>, packages: &[String]) {
    let _: mutate_model::Inventory = Analyzer::inventory(this, packages);
}
fn analyzer_mentions_bottom(this: &Analyzer<'_>, code: Node<'_>) {
    let _: bool = Analyzer::mentions_bottom(this, code);
}
fn analyzer_is_top(this: &Analyzer<'_>, value: Node<'_>) {
    let _: bool = Analyzer::is_top(this, value);
}
fn analyzer_is_bottom(this: &Analyzer<'_>, value: Node<'_>) {
    let _: bool = Analyzer::is_bottom(this, value);
}
fn analyzer_bottom_of(this: &Analyzer<'_>, ty: &Ty, within: &Function) {
    let _: Option<String> = Analyzer::bottom_of(this, ty, within);
}
fn analyzer_bottom_member(this: &Analyzer<'_>, type_name: &str, within: &Function) {
    let _: Option<String> = Analyzer::bottom_member(this, type_name, within);
}
fn analyzer_bottom_twin(this: &Analyzer<'_>, call: Node<'_>) {
    let _: Option<&str> = Analyzer::bottom_twin(this, call);
}
fn analyzer_is_copy(this: &Analyzer<'_>, ty: &Ty) {
    let _: bool = Analyzer::is_copy(this, ty);
}
fn analyzer_has_trait(this: &Analyzer<'_>, ty: &Ty, trait_name: &str, within: &Function) {
    let _: bool = Analyzer::has_trait(this, ty, trait_name, within);
}
fn analyzer_change_report(this: &Analyzer<'_>, output: &Ty, changed: bool, within: &Function) {
    let _: Option<String> = Analyzer::change_report(this, output, changed, within);
}
fn analyzer_called_operation<'w>(this: &Analyzer<'w>, call: Node<'w>) {
    let _: Option<Operands<'_>> = Analyzer::called_operation(this, call);
}
fn analyzer_path_iteration<'w>(this: &Analyzer<'w>, code: Node<'w>) {
    let _: Option<Node<'_>> = Analyzer::path_iteration(this, code);
}
fn analyzer_borrowed_pair<'w>(this: &Analyzer<'w>, call: Node<'w>) {
    let _: Option<(Node<'_>, Node<'_>)> = Analyzer::borrowed_pair(this, call);
}
fn use_change(value: Change) {
    match value {
        Change::Add | Change::Overwrite | Change::Remove | Change::Clobber | Change::Delegate => {}
    }
    implements!(Change: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_omission<'w>(value: Omission<'w>) {
    match value {
        Omission::Step | Omission::Branch | Omission::Choice | Omission::Element => {}
        Omission::Write(f0) => {
            let _: Write<'w> = f0;
        }
        Omission::Answer(f0) => {
            let _: bool = f0;
        }
        Omission::Value(f0) => {
            let _: String = f0;
        }
        Omission::Field(f0) => {
            let _: &'static str = f0;
        }
        Omission::Resolver(f0) => {
            let _: String = f0;
        }
        Omission::Resolution(f0) => {
            let _: Node<'w> = f0;
        }
    }
    implements!(Omission<'w>: Clone + Debug + Send + Sync);
}
fn omission_of<'w>(analyzer: &Analyzer<'w>, function: &'w Function, site: Node<'w>) {
    let _: Option<Omission<'_>> = Omission::of(analyzer, function, site);
}
fn use_strengthening<'w>(value: Strengthening<'w>) {
    match value {
        Strengthening::Any | Strengthening::Condition => {}
        Strengthening::Sibling(f0) => {
            let _: &'w str = f0;
        }
        Strengthening::Choice(f0) => {
            let _: bool = f0;
        }
        Strengthening::NewValue(f0) => {
            let _: Node<'w> = f0;
        }
        Strengthening::Entry(f0) => {
            let _: Node<'w> = f0;
        }
        Strengthening::Local(f0) => {
            let _: bool = f0;
        }
        Strengthening::Flag(f0, f1) => {
            let _: Node<'w> = f0;
            let _: Node<'w> = f1;
        }
    }
    implements!(Strengthening<'w>: Clone + Debug + Send + Sync);
}
fn strengthening_at<'w>(analyzer: &Analyzer<'w>, function: &'w Function, node: Node<'w>) {
    let _: Option<Strengthening<'_>> = Strengthening::at(analyzer, function, node);
}
fn use_write<'w>(value: Write<'w>) {
    let Write {
        node,
        place,
        change,
    } = value;
    let _: Node<'w> = node;
    let _: Node<'w> = place;
    let _: Change = change;
    implements!(Write<'w>: Clone + Copy + Debug + Send + Sync);
}
fn write_is_needed<'w>(this: Write<'w>, analyzer: &Analyzer<'w>, function: &Function) {
    let _: bool = Write::is_needed(this, analyzer, function);
}
fn write_at<'w>(analyzer: &Analyzer<'w>, node: Node<'w>) {
    let _: Option<Write<'_>> = Write::at(analyzer, node);
}
fn write_verb<'w>(this: Write<'w>) {
    let _: &'_ str = Write::verb(this);
}
fn write_operands<'w>(this: Write<'w>) {
    gives_iterator::<Node<'_>>(Write::operands(this));
}
fn write_key<'w>(this: Write<'w>) {
    let _: Option<Node<'_>> = Write::key(this);
}
fn use_discover_error(value: DiscoverError) {
    match value {
        DiscoverError::TooManyMutants => {}
        DiscoverError::Root { root, cause } => {
            let _: PathBuf = root;
            let _: std::io::Error = cause;
        }
        DiscoverError::Thread(f0) => {
            let _: std::io::Error = f0;
        }
        DiscoverError::Setting { entry, message } => {
            let _: String = entry;
            let _: String = message;
        }
    }
    implements!(DiscoverError: Debug + Display + Send + Sync);
}
fn discover_error_unknown<'a>(entry: &str, lack: &str, valid: impl Iterator<Item = &'a str>) {
    let _: DiscoverError = DiscoverError::unknown(entry, lack, valid);
}
fn use_fault<'w>(value: Fault<'w>) {
    let Fault { function, .. } = value;
    let _: &'w Function = function;
    implements!(Fault<'w>: Clone + Debug + Send + Sync);
}
fn fault_omit<'w>(
    this: Fault<'w>,
    analyzer: &Analyzer<'w>,
    site: Node<'w>,
    omission: &Omission<'w>,
) {
    let _: Fault<'_> = Fault::omit(this, analyzer, site, omission);
}
fn fault_instead<'w>(this: Fault<'w>, value: Node<'w>, other: &str) {
    let _: Fault<'_> = Fault::instead(this, value, other);
}
fn fault_extent<'w>(this: &Fault<'w>) {
    let _: Range<usize> = Fault::extent(this);
}
fn fault_own<'w>(workspace: &'w Workspace, own: &mutate_model::OwnMutant) {
    let _: Result<Fault<'_>, DiscoverError> = Fault::own(workspace, own);
}
fn fault_new<'w>(
    function: &'w Function,
    variant: &'static str,
    target: impl Into<String>,
    description: impl Into<String>,
) {
    let _: Fault<'_> = Fault::new(function, variant, target, description);
}
fn fault_variant<'w>(this: &Fault<'w>) {
    let _: &'_ str = Fault::variant(this);
}
fn fault_note<'w>(this: Fault<'w>, note: Option<String>) {
    let _: Fault<'_> = Fault::note(this, note);
}
fn fault_since<'w>(this: Fault<'w>, since: u32) {
    let _: Fault<'_> = Fault::since(this, since);
}
fn fault_splice<'w>(this: Fault<'w>, node: Node<'w>, range: Range<usize>, text: impl Into<String>) {
    let _: Fault<'_> = Fault::splice(this, node, range, text);
}
fn fault_replace<'w>(this: Fault<'w>, node: Node<'w>, text: impl Into<String>) {
    let _: Fault<'_> = Fault::replace(this, node, text);
}
fn fault_overrule<'w>(this: Fault<'w>, value: Node<'w>, text: &str) {
    let _: Fault<'_> = Fault::overrule(this, value, text);
}
fn fault_rename<'w>(this: Fault<'w>, node: Node<'w>, name: impl Into<String>) {
    let _: Fault<'_> = Fault::rename(this, node, name);
}
fn fault_first_only<'w>(this: Fault<'w>, items: Node<'w>) {
    let _: Fault<'_> = Fault::first_only(this, items);
}
fn fault_remove<'w>(this: Fault<'w>, node: Node<'w>) {
    let _: Fault<'_> = Fault::remove(this, node);
}
fn fault_disable<'w>(this: Fault<'w>, node: Node<'w>) {
    let _: Fault<'_> = Fault::disable(this, node);
}
fn fault_only_if<'w>(this: Fault<'w>, node: Node<'w>, condition: &str) {
    let _: Fault<'_> = Fault::only_if(this, node, condition);
}
fn fault_insert_before<'w>(this: Fault<'w>, statement: Node<'w>, text: &str) {
    let _: Fault<'_> = Fault::insert_before(this, statement, text);
}
fn use_mutants<'w>(_: Mutants<'w>) {
    implements!(Mutants<'w>: Send + Sync);
}
fn mutants_new<'w>(workspace: &'w Workspace) {
    let _: Mutants<'_> = Mutants::new(workspace);
}
fn mutants_add<'w>(this: &mut Mutants<'w>, operator: &'static str, fault: Fault<'w>) {
    let _: Result<(), DiscoverError> = Mutants::add(this, operator, fault);
}
fn mutants_finish<'w>(this: Mutants<'w>) {
    let _: (Vec<mutate_model::Mutant>, BTreeMap<String, String>) = Mutants::finish(this);
}
fn use_field(value: Field) {
    let Field { name, ty } = value;
    let _: String = name;
    let _: Ty = ty;
    implements!(Field: Clone + Debug + Send + Sync);
}
fn use_function(value: Function) {
    let Function {
        id,
        name,
        path,
        module,
        owner,
        trait_name,
        parameters,
        output,
        bounds,
        is_const,
        summary,
        file,
        ..
    } = value;
    let _: usize = id;
    let _: String = name;
    let _: String = path;
    let _: String = module;
    let _: Option<Ty> = owner;
    let _: Option<String> = trait_name;
    let _: Vec<Parameter> = parameters;
    let _: Ty = output;
    let _: Vec<(String, String)> = bounds;
    let _: bool = is_const;
    let _: String = summary;
    let _: Arc<SourceFile> = file;
    implements!(Function: Debug + Send + Sync);
}
fn function_node(this: &Function) {
    let _: Node<'_> = Function::node(this);
}
fn function_body(this: &Function) {
    let _: Option<Node<'_>> = Function::body(this);
}
fn function_pattern(this: &Function, position: usize) {
    let _: Option<Node<'_>> = Function::pattern(this, position);
}
fn function_package(this: &Function) {
    let _: &str = Function::package(this);
}
fn function_owner_name(this: &Function) {
    let _: Option<&str> = Function::owner_name(this);
}
fn function_has_receiver(this: &Function) {
    let _: bool = Function::has_receiver(this);
}
fn function_results(this: &Function) {
    let _: Vec<Node<'_>> = Function::results(this);
}
fn use_parameter(value: Parameter) {
    let Parameter { name, ty } = value;
    let _: String = name;
    let _: Ty = ty;
    implements!(Parameter: Clone + Debug + Send + Sync);
}
fn use_trait_impl(value: TraitImpl) {
    let TraitImpl {
        owner,
        trait_name,
        associated,
    } = value;
    let _: String = owner;
    let _: String = trait_name;
    let _: Vec<Field> = associated;
    implements!(TraitImpl: Clone + Debug + Send + Sync);
}
fn use_type_def(value: TypeDef) {
    let TypeDef {
        kind,
        name,
        fields,
        variants,
        traits,
        summary,
        file,
    } = value;
    let _: TypeKind = kind;
    let _: String = name;
    let _: Vec<Field> = fields;
    let _: Vec<Variant> = variants;
    let _: Vec<String> = traits;
    let _: String = summary;
    let _: Arc<SourceFile> = file;
    implements!(TypeDef: Debug + Send + Sync);
}
fn type_def_field(this: &TypeDef, name: &str) {
    let _: Option<&Field> = TypeDef::field(this, name);
}
fn type_def_variant(this: &TypeDef, name: &str) {
    let _: Option<&Variant> = TypeDef::variant(this, name);
}
fn use_type_kind(value: TypeKind) {
    match value {
        TypeKind::Struct | TypeKind::Enum | TypeKind::Trait | TypeKind::Alias => {}
    }
    implements!(TypeKind: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_variant(value: Variant) {
    let Variant { name, fields } = value;
    let _: String = name;
    let _: Vec<Field> = fields;
    implements!(Variant: Clone + Debug + Send + Sync);
}
fn use_delivery(value: Delivery) {
    match value {
        Delivery::InPlace | Delivery::Verdict | Delivery::Other => {}
        Delivery::Returned(f0) => {
            let _: Option<&'static str> = f0;
        }
    }
    implements!(Delivery: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn use_operands<'w>(value: Operands<'w>) {
    let Operands {
        function,
        left,
        right,
        delivery,
    } = value;
    let _: &'w Function = function;
    let _: usize = left;
    let _: usize = right;
    let _: Delivery = delivery;
    implements!(Operands<'w>: Clone + Copy + Debug + Send + Sync);
}
fn operands_of<'w>(function: &'w Function) {
    let _: Option<Operands<'_>> = Operands::of(function);
}
fn operands_ty<'w>(this: &Operands<'w>) {
    let _: &'_ Ty = Operands::ty(this);
}
fn operands_combines<'w>(this: &Operands<'w>) {
    let _: bool = Operands::combines(this);
}
fn operands_in_call<'w, 'c>(this: &Operands<'w>, call: Node<'c>) {
    let _: Option<(Node<'_>, Node<'_>)> = Operands::in_call(this, call);
}
fn use_side(value: Side) {
    match value {
        Side::Neither | Side::Left | Side::Right | Side::Both => {}
    }
    implements!(Side: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
fn side_opposite(this: Side) {
    let _: Side = Side::opposite(this);
}
fn side_includes(this: Side, side: Side) {
    let _: bool = Side::includes(this, side);
}
fn use_sides<'w>(_: Sides<'w>) {
    implements!(Sides<'w>: Send + Sync);
}
fn sides_new<'w>(operands: &Operands<'w>) {
    let _: Sides<'_> = Sides::new(operands);
}
fn sides_of<'w>(this: &Sides<'w>, code: Node<'w>) {
    let _: Side = Sides::of(this, code);
}
fn sides_of_pattern<'w>(this: &Sides<'w>, pattern: Node<'w>) {
    let _: Side = Sides::of_pattern(this, pattern);
}
fn sides_split<'w>(this: &Sides<'w>, node: Node<'w>) {
    let _: Option<(Node<'_>, Node<'_>)> = Sides::split(this, node);
}
fn use_role<'w>(value: Role<'w>) {
    let Role {
        kind,
        function,
        site,
        evidence,
    } = value;
    let _: RoleKind = kind;
    let _: &'w Function = function;
    let _: Node<'w> = site;
    let _: Vec<String> = evidence;
    implements!(Role<'w>: Clone + Debug + Send + Sync);
}
fn role_new<'w>(
    kind: RoleKind,
    function: &'w Function,
    site: Node<'w>,
    evidence: impl Into<String>,
) {
    let _: Role<'_> = Role::new(kind, function, site, evidence);
}
fn role_and<'w>(this: Role<'w>, evidence: impl Into<String>) {
    let _: Role<'_> = Role::and(this, evidence);
}
fn use_role_kind(value: RoleKind) {
    match value {
        RoleKind::Join
        | RoleKind::Merge
        | RoleKind::Widening
        | RoleKind::Meet
        | RoleKind::Order
        | RoleKind::Solver
        | RoleKind::Requeue
        | RoleKind::BackEdge
        | RoleKind::Budget
        | RoleKind::Transfer
        | RoleKind::Arithmetic
        | RoleKind::StateWrite
        | RoleKind::Release
        | RoleKind::Unknown
        | RoleKind::ExceptionalEdge
        | RoleKind::Escape
        | RoleKind::Alias
        | RoleKind::ResultHolder
        | RoleKind::SummaryEffect
        | RoleKind::MayFact => {}
    }
    implements!(RoleKind: Clone + Copy + Debug + Eq + Hash + Ord + PartialEq + Send + Sync);
}
const _: &[RoleKind] = RoleKind::ALL;
fn role_kind_name(this: RoleKind) {
    let _: &'_ str = RoleKind::name(this);
}
fn role_kind_meaning(this: RoleKind) {
    let _: &'_ str = RoleKind::meaning(this);
}
fn use_skip_comment<'w>(value: SkipComment<'w>) {
    let SkipComment {
        line,
        operators,
        code,
    } = value;
    let _: usize = line;
    let _: Vec<&'w str> = operators;
    let _: Option<Range<usize>> = code;
    implements!(SkipComment<'w>: Clone + Debug + Send + Sync);
}
fn skip_comment_covers(this: &SkipComment<'_>, operator: &str, offset: usize) {
    let _: bool = SkipComment::covers(this, operator, offset);
}
fn use_fixpoint_loop<'w>(value: FixpointLoop<'w>) {
    let FixpointLoop {
        function,
        node,
        worklist,
        requeues,
        tests,
        flags,
    } = value;
    let _: &'w Function = function;
    let _: Node<'w> = node;
    let _: Option<Node<'w>> = worklist;
    let _: Vec<(&'w Function, Node<'w>)> = requeues;
    let _: Vec<(Node<'w>, bool)> = tests;
    let _: Vec<Node<'w>> = flags;
    implements!(FixpointLoop<'w>: Clone + Debug + Send + Sync);
}
fn use_inline_tests<'a>(value: InlineTests<'a>) {
    let InlineTests {
        whole_file,
        outlying,
        ..
    } = value;
    let _: bool = whole_file;
    let _: Vec<String> = outlying;
    implements!(InlineTests<'a>: Default + Send + Sync);
}
fn inline_tests_of<'a>(text: &'a str) {
    let _: Option<InlineTests<'_>> = InlineTests::of(text);
}
fn inline_tests_items<'a>(this: &InlineTests<'a>) {
    let _: Vec<(&str, &str)> = InlineTests::items(this);
}
fn inline_tests_replaced_by<'a>(this: &InlineTests<'a>, other: &InlineTests<'_>) {
    let _: Option<String> = InlineTests::replaced_by(this, other);
}
fn use_source_file(value: SourceFile) {
    let SourceFile {
        path,
        package,
        text,
        ..
    } = value;
    let _: String = path;
    let _: String = package;
    let _: String = text;
    implements!(SourceFile: Debug + Default + Send + Sync);
}
fn source_file_skip_comments(this: &SourceFile) {
    let _: Vec<SkipComment<'_>> = SourceFile::skip_comments(this);
}
fn source_file_line_of(this: &SourceFile, offset: usize) {
    let _: usize = SourceFile::line_of(this, offset);
}
fn source_file_function_in_a_macro(this: &SourceFile, name: &str) {
    let _: Option<usize> = SourceFile::function_in_a_macro(this, name);
}
fn use_target(value: Target) {
    let Target {
        package,
        description,
        root,
    } = value;
    let _: String = package;
    let _: String = description;
    let _: PathBuf = root;
    implements!(Target: Clone + Debug + Eq + PartialEq + Send + Sync);
}
fn use_unread_file(value: UnreadFile) {
    let UnreadFile { file, line, reason } = value;
    let _: String = file;
    let _: usize = line;
    let _: String = reason;
    implements!(UnreadFile: Clone + Debug + Eq + Ord + PartialEq + Send + Sync);
}
fn use_kind(value: Kind) {
    match value {
        Kind::Function
        | Kind::Block
        | Kind::Let
        | Kind::Statement
        | Kind::Path
        | Kind::Literal
        | Kind::Call
        | Kind::MethodCall
        | Kind::Field
        | Kind::Index
        | Kind::Assign
        | Kind::Binary
        | Kind::Unary
        | Kind::Reference
        | Kind::Paren
        | Kind::Cast
        | Kind::Try
        | Kind::Tuple
        | Kind::Array
        | Kind::Range
        | Kind::Struct
        | Kind::FieldValue
        | Kind::If
        | Kind::LetCondition
        | Kind::Match
        | Kind::Arm
        | Kind::For
        | Kind::While
        | Kind::Loop
        | Kind::Closure
        | Kind::Return
        | Kind::Break
        | Kind::Continue
        | Kind::Macro
        | Kind::Const
        | Kind::Other
        | Kind::Binding
        | Kind::VariantPattern
        | Kind::FieldPattern
        | Kind::TuplePattern
        | Kind::OrPattern
        | Kind::Wildcard
        | Kind::OtherPattern => {}
    }
    implements!(Kind: Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync);
}
fn use_node<'w>(_: Node<'w>) {
    implements!(Node<'w>: Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync);
}
fn node_variant<'w>(this: Node<'w>) {
    let _: Option<&'_ str> = Node::variant(this);
}
fn node_other_cases<'w>(this: Node<'w>, case: &str) {
    let _: usize = Node::other_cases(this, case);
}
fn node_case<'w>(this: Node<'w>, analyzer: &Analyzer<'w>) {
    let _: Option<&'_ str> = Node::case(this, analyzer);
}
fn node_as_operand(this: Node<'_>) {
    let _: String = Node::as_operand(this);
}
fn node_with_try<'w>(this: Node<'w>) {
    let _: Node<'_> = Node::with_try(this);
}
fn node_is_unused<'w>(this: Node<'w>, analyzer: &Analyzer<'w>) {
    let _: bool = Node::is_unused(this, analyzer);
}
fn node_is_change_flag<'w>(this: Node<'w>, analyzer: &Analyzer<'w>) {
    let _: bool = Node::is_change_flag(this, analyzer);
}
fn node_is_unit_result<'w>(this: Node<'w>, analyzer: &Analyzer<'w>) {
    let _: bool = Node::is_unit_result(this, analyzer);
}
fn node_is_call<'w>(this: Node<'w>) {
    let _: bool = Node::is_call(this);
}
fn node_is_loop<'w>(this: Node<'w>) {
    let _: bool = Node::is_loop(this);
}
fn node_is_pattern<'w>(this: Node<'w>) {
    let _: bool = Node::is_pattern(this);
}
fn node_is_block_like<'w>(this: Node<'w>) {
    let _: bool = Node::is_block_like(this);
}
fn node_is_literal<'w>(this: Node<'w>, text: &str) {
    let _: bool = Node::is_literal(this, text);
}
fn node_is_panic<'w>(this: Node<'w>) {
    let _: bool = Node::is_panic(this);
}
fn node_calls<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::calls(this));
}
fn node_receiver<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::receiver(this);
}
fn node_arguments<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::arguments(this));
}
fn node_inputs<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::inputs(this));
}
fn node_qualifier<'w>(this: Node<'w>) {
    let _: Option<&'_ str> = Node::qualifier(this);
}
fn node_condition<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::condition(this);
}
fn node_body<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::body(this);
}
fn node_else_branch<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::else_branch(this);
}
fn node_arms<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::arms(this));
}
fn node_tail<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::tail(this);
}
fn node_statement<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::statement(this);
}
fn node_enclosing<'w>(this: Node<'w>, kind: Kind) {
    let _: Option<Node<'_>> = Node::enclosing(this, kind);
}
fn node_unwrapped<'w>(this: Node<'w>) {
    let _: Node<'_> = Node::unwrapped(this);
}
fn node_peeled<'w>(this: Node<'w>) {
    let _: Node<'_> = Node::peeled(this);
}
fn node_root<'w>(this: Node<'w>) {
    let _: Node<'_> = Node::root(this);
}
fn node_initialiser<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::initialiser(this);
}
fn node_matched_value<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::matched_value(this);
}
fn node_uses<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::uses(this));
}
fn node_names<'w>(this: Node<'w>) {
    gives_iterator::<&'_ str>(Node::names(this));
}
fn node_outcomes<'w>(this: Node<'w>) {
    let _: Vec<Node<'_>> = Node::outcomes(this);
}
fn node_diverges<'w>(this: Node<'w>) {
    let _: bool = Node::diverges(this);
}
fn node_operands_of<'w>(this: Node<'w>, operator: &str) {
    let _: Vec<Node<'_>> = Node::operands_of(this, operator);
}
fn node_compact<'w>(this: Node<'w>) {
    let _: String = Node::compact(this);
}
fn node_label<'w>(this: Node<'w>) {
    let _: &'_ str = Node::label(this);
}
fn node_kind<'w>(this: Node<'w>) {
    let _: Kind = Node::kind(this);
}
fn node_is<'w>(this: Node<'w>, kind: Kind) {
    let _: bool = Node::is(this, kind);
}
fn node_name<'w>(this: Node<'w>) {
    let _: &'_ str = Node::name(this);
}
fn node_range<'w>(this: Node<'w>) {
    let _: Range<usize> = Node::range(this);
}
fn node_text<'w>(this: Node<'w>) {
    let _: &'_ str = Node::text(this);
}
fn node_file<'w>(this: Node<'w>) {
    let _: &'_ SourceFile = Node::file(this);
}
fn node_line<'w>(this: Node<'w>) {
    let _: usize = Node::line(this);
}
fn node_parent<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::parent(this);
}
fn node_ancestors<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::ancestors(this));
}
fn node_children<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::children(this));
}
fn node_child<'w>(this: Node<'w>, position: usize) {
    let _: Option<Node<'_>> = Node::child(this, position);
}
fn node_last_child<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::last_child(this);
}
fn node_next_sibling<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::next_sibling(this);
}
fn node_walk<'w>(this: Node<'w>) {
    gives_iterator::<Node<'_>>(Node::walk(this));
}
fn node_all<'w>(this: Node<'w>, kind: Kind) {
    gives_iterator::<Node<'_>>(Node::all(this, kind));
}
fn node_contains<'w>(this: Node<'w>, other: Node<'w>) {
    let _: bool = Node::contains(this, other);
}
fn node_binding<'w>(this: Node<'w>) {
    let _: Option<Node<'_>> = Node::binding(this);
}
fn node_declared_type<'w>(this: Node<'w>) {
    let _: Option<&'_ Ty> = Node::declared_type(this);
}
fn use_passing(value: Passing) {
    match value {
        Passing::Owned | Passing::Shared | Passing::Mutable => {}
    }
    implements!(Passing: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
}
fn use_ty(value: Ty) {
    let Ty {
        name,
        arguments,
        passing,
        opaque,
    } = value;
    let _: String = name;
    let _: Vec<Ty> = arguments;
    let _: Passing = passing;
    let _: bool = opaque;
    implements!(Ty: Clone + Debug + Default + Display + Eq + PartialEq + Send + Sync);
}
fn ty_is(this: &Ty, name: &str) {
    let _: bool = Ty::is(this, name);
}
fn ty_is_unit(this: &Ty) {
    let _: bool = Ty::is_unit(this);
}
fn ty_is_scalar(this: &Ty) {
    let _: bool = Ty::is_scalar(this);
}
fn ty_pointee(this: &Ty) {
    let _: &Ty = Ty::pointee(this);
}
fn ty_success(this: &Ty) {
    let _: &Ty = Ty::success(this);
}
fn ty_walk(this: &Ty) {
    let _: Box<dyn Iterator<Item = &Ty> + '_> = Ty::walk(this);
}
fn ty_same_as(this: &Ty, other: &Ty) {
    let _: bool = Ty::same_as(this, other);
}
fn use_vocabulary(_: Vocabulary) {
    implements!(Vocabulary: Send);
}
fn vocabulary_has(this: &Vocabulary, concept: Concept, name: &str) {
    let _: bool = Vocabulary::has(this, concept, name);
}
fn vocabulary_starts(this: &Vocabulary, concept: Concept, name: &str) {
    let _: bool = Vocabulary::starts(this, concept, name);
}
fn vocabulary_ends(this: &Vocabulary, concept: Concept, name: &str) {
    let _: bool = Vocabulary::ends(this, concept, name);
}
fn vocabulary_is(this: &Vocabulary, concept: Concept, name: &str) {
    let _: bool = Vocabulary::is(this, concept, name);
}
fn vocabulary_mentions(this: &Vocabulary, concept: Concept, code: Node<'_>) {
    let _: bool = Vocabulary::mentions(this, concept, code);
}
fn call_words(name: &str) {
    let _: Vec<String> = words(name);
}
fn use_concept(value: Concept) {
    match value {
        Concept::Join
        | Concept::Merge
        | Concept::Meet
        | Concept::Intersect
        | Concept::Refine
        | Concept::Widen
        | Concept::Order
        | Concept::Symmetric
        | Concept::Top
        | Concept::Bottom
        | Concept::Empty
        | Concept::Lower
        | Concept::Upper
        | Concept::Newer
        | Concept::Lattice
        | Concept::Abstract
        | Concept::State
        | Concept::Bystander
        | Concept::Telemetry
        | Concept::Position
        | Concept::Handle
        | Concept::Periphery
        | Concept::Rewrite
        | Concept::Theme
        | Concept::Analysis
        | Concept::Judge
        | Concept::Calling
        | Concept::Interpretation
        | Concept::Program
        | Concept::Compiled
        | Concept::Code
        | Concept::Flow
        | Concept::Neighbour
        | Concept::Worklist
        | Concept::SolverQueue
        | Concept::Fixpoint
        | Concept::Branch
        | Concept::LoopHead
        | Concept::Unrelated
        | Concept::Replicated
        | Concept::Changed
        | Concept::Stable
        | Concept::Visited
        | Concept::Limit
        | Concept::Effort
        | Concept::Incomplete
        | Concept::Complete
        | Concept::Interpret
        | Concept::Construct
        | Concept::Instruction
        | Concept::Invocation
        | Concept::Callee
        | Concept::AbstractState
        | Concept::Aside
        | Concept::Arithmetic
        | Concept::Comparison
        | Concept::Grow
        | Concept::Overwrite
        | Concept::Shrink
        | Concept::Clobber
        | Concept::Sharpen
        | Concept::MayFact
        | Concept::MustFact
        | Concept::KillSet
        | Concept::Clerical
        | Concept::Alarm
        | Concept::Inspect
        | Concept::Release
        | Concept::Released
        | Concept::Resource
        | Concept::Escape
        | Concept::LetOut
        | Concept::Alias
        | Concept::Share
        | Concept::PassOn
        | Concept::Naming
        | Concept::Overlap
        | Concept::Disjoint
        | Concept::Returned
        | Concept::Destination
        | Concept::Summary
        | Concept::Access
        | Concept::Opaque
        | Concept::Harmless
        | Concept::Exception
        | Concept::FlowEdge
        | Concept::FlowGraph
        | Concept::May
        | Concept::Must
        | Concept::Hazard
        | Concept::Purity
        | Concept::Weak
        | Concept::Unique
        | Concept::Quoting
        | Concept::Input
        | Concept::Pointers
        | Concept::Tracking
        | Concept::Holders
        | Concept::Reference
        | Concept::Ledger
        | Concept::Test
        | Concept::Executor
        | Concept::Possibility
        | Concept::Failure
        | Concept::TypeCheck
        | Concept::Housekeeping
        | Concept::Taint
        | Concept::Handler
        | Concept::Thrown
        | Concept::Cleanup
        | Concept::Jump
        | Concept::Exit
        | Concept::Digest
        | Concept::Clobbered
        | Concept::Predecessors
        | Concept::Handled
        | Concept::Denial
        | Concept::Numeric
        | Concept::Storage
        | Concept::Register
        | Concept::Rewriter
        | Concept::Translate
        | Concept::Edit
        | Concept::Deed
        | Concept::Generate => {}
    }
    implements!(Concept: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
}
const _: &[Concept] = Concept::ALL;
fn concept_key(this: Concept) {
    let _: &'_ str = Concept::key(this);
}
fn concept_phrases(this: Concept) {
    gives_iterator::<&'_ str>(Concept::phrases(this));
}
fn use_workspace(value: Workspace) {
    let Workspace {
        files,
        functions,
        types,
        impls,
        unread,
        ..
    } = value;
    let _: Vec<Arc<SourceFile>> = files;
    let _: Vec<Function> = functions;
    let _: Vec<TypeDef> = types;
    let _: Vec<TraitImpl> = impls;
    let _: Vec<UnreadFile> = unread;
    implements!(Workspace: Default + Send + Sync);
}
fn workspace_body_hash(this: &Workspace, function: &Function) {
    let _: Option<String> = Workspace::body_hash(this, function);
}
fn workspace_has_site(this: &Workspace, function: &Function, site_hash: &str) {
    let _: bool = Workspace::has_site(this, function, site_hash);
}
fn workspace_type_of(this: &Workspace, node: Node<'_>) {
    let _: Option<Ty> = Workspace::type_of(this, node);
}
fn workspace_resolved(this: &Workspace, ty: &Ty, from: Node<'_>) {
    let _: Ty = Workspace::resolved(this, ty, from);
}
fn workspace_function_at(this: &Workspace, node: Node<'_>) {
    let _: Option<&Function> = Workspace::function_at(this, node);
}
fn workspace_resolve(this: &Workspace, call: Node<'_>) {
    let _: Vec<&Function> = Workspace::resolve(this, call);
}
fn workspace_read(root: &Path, targets: &[Target]) {
    let _: Result<Workspace, DiscoverError> = Workspace::read(root, targets);
}
fn workspace_functions_named<'w>(this: &'w Workspace, name: &str) {
    gives_iterator::<&'_ Function>(Workspace::functions_named(this, name));
}
fn workspace_methods_of<'w>(this: &'w Workspace, owner: &str) {
    gives_iterator::<&'_ Function>(Workspace::methods_of(this, owner));
}
fn workspace_types_named<'w>(this: &'w Workspace, name: &str) {
    gives_iterator::<&'_ TypeDef>(Workspace::types_named(this, name));
}
fn workspace_type_named(this: &Workspace, name: &str, from: &SourceFile) {
    let _: Option<&TypeDef> = Workspace::type_named(this, name, from);
}
fn workspace_impls_of<'w>(this: &'w Workspace, owner: &str) {
    gives_iterator::<&'_ TraitImpl>(Workspace::impls_of(this, owner));
}
fn workspace_definition_in(this: &Workspace, name: &str, function: &Function) {
    let _: Option<&TypeDef> = Workspace::definition_in(this, name, function);
}
fn workspace_implements(this: &Workspace, owner: &str, trait_name: &str) {
    let _: bool = Workspace::implements(this, owner, trait_name);
}
fn workspace_calls_named<'w>(this: &'w Workspace, name: &str) {
    gives_iterator::<(&'_ Function, Node<'_>)>(Workspace::calls_named(this, name));
}
fn workspace_test_code(this: &Workspace) {
    let _: mutate_model::TestCode = Workspace::test_code(this);
}
