//! The vocabulary of the field, as data.
//!
//! A new word must not belong to one project alone. A few old ones do, such as `callx`. They stay, because the ids
//! of the named mutants that they give are in users' baselines.

/// Each entry gives a list, its key in the settings, and its phrases, parted by white space.
macro_rules! word_lists {
    ($($(#[$doc:meta])* $list:ident $key:literal: $phrases:literal,)*) => {
        /// A meaning that a name can hint at.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum WordList { $($(#[$doc])* $list,)* }

        impl WordList {
            pub const ALL: &[Self] = &[$(Self::$list,)*];

            /// Its key under `[vocabulary]` in the settings.
            pub fn key(self) -> &'static str {
                match self { $(Self::$list => $key,)* }
            }

            pub fn phrases(self) -> impl Iterator<Item = &'static str> {
                match self { $(Self::$list => $phrases,)* }.split_whitespace()
            }
        }
    };
}

word_lists! {
    // Lattices and solvers.

    /// The merge of a lattice.
    Join "join": "join lub least_upper_bound supremum sup confluence",
    /// A merge of anything, which is a join only on an abstract state.
    Merge "merge": "merge merged union combine absorb hull joined unite unify disjunction disjoin",
    /// The dual of a join, or the merge of a lattice that is drawn upside down.
    Meet "meet": "meet glb greatest_lower_bound infimum",
    /// An intersection of anything, which is a meet only on an abstract state.
    Intersect "intersect": "intersect intersection intersects conjunction conjoin",
    /// Making a state more precise.
    Refine "refine": "narrow narrowing refine assume constrain restrict tighten",
    /// Extrapolation towards a fixpoint.
    Widen "widen": "widen widening widened extrapolate",
    /// The order of a lattice, in either direction.
    Order "order": "leq le lte geq less_equal less_or_equal less_than_or_equal less_eq included_in
        includes subsumes subsumed subsume subset subseteq superset entails implies covers
        covered_by refines approximates sqsubseteq is_below at_most partial_cmp partial_order
        included assignable subtype flows_to flow_to substate sub_state",
    /// A relation between two states that holds both ways round, or that is not their order.
    Symmetric "symmetric": "eq ne equal equals equiv equivalent same identical overlap overlaps
        intersects disjoint conflicts compatible may must can lt gt ge less greater",
    /// The greatest element.
    Top "top": "top unknown any overdefined varying unbounded nac not_constant conflict full
        everything worst conservative many not_a_constant not_const non_const mod_ref read_write
        unconstrained",
    /// The least element.
    Bottom "bottom": "bottom bot unreachable unreached infeasible impossible never",
    /// What else a least element may be called.
    Empty "empty": "empty none undefined undef uninit uninitialized unvisited unset nothing
        undetermined",
    /// The lower bound of a range.
    Lower "lower": "lo low lower lb min start from inf",
    /// The upper bound of a range.
    Upper "upper": "hi high upper ub max end to sup",
    /// The later of a widening's operands.
    Newer "newer": "new next after incoming",
    /// A trait or type of lattice elements.
    Lattice "lattice": "lattice semilattice domain abstract abs",
    /// A module that computes on abstract values, unless it is about syntax.
    Abstract "abstract": "abstract abstr abstraction",
    /// What an analysis computes.
    State "state": "state states fact facts env environment store value val taint interval sign
        nullness nullability constness liveness live effect effects summary flow ownership
        permission origin origins provenance points_to alias aliases escape purity",
    /// What is merged, compared or iterated over without being part of an analysis.
    NonState "bystander": "span spans position pos line column source_range text_range file
        path_buf url config configuration settings options opts stats statistics metrics timing
        log logs logger diagnostic diagnostics report reports finding findings message messages
        warning warnings cli union_find dsu disjoint_set disjoint_sets thread cache coverage
        profile suppression suppressions",
    /// What is recorded about a run, and is no part of its result.
    Telemetry "telemetry": "telemetry metric metrics stats statistics",
    /// Where something stands in the program's text.
    Position "position": "line lines lineno span spans",
    /// The end of a type's name that makes it a place in a graph or a table, rather than a state.
    Handle "handle": "id idx index node block label edge vertex key",
    /// Code that reads, shows or serves, and analyzes nothing.
    InputOutput "periphery": "parser parse lexer tokenizer printer pretty display fmt formatter render
        serialize deserialize cli server config report reporter output logging database",
    /// Code that rewrites a program or walks a graph, where stopping early is no soundness fault.
    Rewrite "rewrite": "simplify simplification optimize optimise optimizer optimization normalize
        canonicalize rewrite eliminate elimination remove inline peephole cleanup prune scheduler
        dominator dominators dominance idom idoms dom_tree domtree postdominators layout hoist
        licm fold folding sroa coalesce substitute",
    /// What only a program analyzer speaks of.
    AnalysisKind "theme": "dataflow data_flow abstract_domain abstract_state abstract_value abstract_env
        abstract_interpretation abstract_interpreter abstract_interp absint taint tainted liveness
        live_in live_out live_variables points_to pointsto alias_analysis may_alias
        escape_analysis pointer_analysis range_analysis interval_analysis flow_analysis
        static_analysis reaching_definitions reaching_defs borrowck borrow_check borrow_checker
        typestate transfer_function constant_propagation const_prop sccp use_after_move
        use_after_free definite_assignment nullness flow_state symbolic_execution escape_analyzer
        alias_analyzer use_def def_use reaching_def reaching_defns reaching_definition known_bits
        bounds_analysis value_analysis flow_sensitive live_range_analysis",
    /// What an analysis, of a program or of anything else, is called.
    Analysis "analysis": "analysis analyses analyzer analyser analyze analyse fixpoint fixed_point
        lattice semilattice domain transfer ownership verifier checker solver propagate propagation
        infer inference summary summaries symex symbolic alias escape
        modref mod_ref clobber purity control_flow verdict verifiers",
    /// What a package is called that exists to judge programs.
    AnalyzerName "judge": "analyzer analyser verifier typechecker type_checker",
    /// How an analyzer describes itself.
    AnalyzerDescription "calling": "static_analysis static_analyzer static_analyser type_checker typechecker
        program_analysis pointer_analysis taint_analysis dataflow_analysis data_flow_analysis
        borrow_checker bytecode_verifier",
    /// How a library of abstract values describes itself.
    DomainDescription "interpretation": "abstract_interpretation abstract_domain abstract_domains",
    /// The parts of a program.
    Program "program": "stmt statement expr expression instr instruction inst insn opcode bytecode
        basic_block block_id cfg control_flow terminator ssa phi mir ast callee call_graph callgraph",
    /// What only a program that is compiled or analyzed has.
    CompilerTerm "compiled": "basic_block basic_blocks cfg control_flow_graph terminator ssa phi
        call_graph callgraph",
    /// What the type of a whole piece of a program is called.
    Code "code": "function func body module program block stmt stmts statement cfg graph ast expr
        expression",
    /// The neighbours of a point in a flow graph, or the paths that meet there.
    Flow "flow": "pred preds predecessor predecessors prevs succ succs successor successors
        incoming in_edges out_edges edges parents phi operands branches arms neighbors callers
        callees antecedent antecedents nexts",
    /// The points next to one in a flow graph.
    Neighbour "neighbour": "pred preds predecessor predecessors succ succs successor successors
        in_edges out_edges antecedents cfg_edge nexts prevs",
    /// What a solver has yet to visit.
    Worklist "worklist": "worklist work_list workset work_set workqueue work wl queue pending todo
        dirty agenda frontier enqueue requeue reschedule schedule queued waitlist",
    /// A worklist, or the filling of one, by a name that little else has.
    SolverQueue "solver-queue": "worklist work_list workset work_set workqueue work_queue enqueue
        requeue reschedule",
    /// The goal of a solver.
    Fixpoint "fixpoint": "fixpoint fixed_point fix_point converge convergence saturate",
    /// One of the ways through a conditional.
    Branch "branch": "then else otherwise branch arm consequent alternate alternative",
    /// The start of a loop, or the edge that returns to it.
    LoopHead "loop-head": "back backedge loop_back head header loop_start loop_top loop_entry",
    /// What shows lattices to serve something other than the analysis of programs.
    OtherLatticeUse "unrelated": "crdt replica replicas replicated actor gossip lww vclock vector_clock
        timestamp antichain version semver permission_set pixel geometry polygon rect aabb bbox
        bounding_box sphere",
    /// What only replicated data has.
    Replicated "replicated": "crdt crdts lww vclock vector_clock version_vector lamport",
    /// That a state grew.
    Changed "changed": "changed change changes modified updated dirty progress grew grown again
        update rerun",
    /// That no state grew.
    Stable "stable": "unchanged no_change not_changed stable stabilized converged fixpoint fixed_point
        same done",
    /// The record of a graph walk that sees each node once.
    Visited "visited": "visited seen reachable reached explored discovered marked processed",
    /// A bound on the work that an analysis may do.
    Limit "limit": "max limit budget cap fuel gas deadline timeout threshold",
    /// What a budget counts.
    WorkUnit "effort": "iteration iterations iter iters step steps depth round rounds pass passes
        visit visits fuel time elapsed paths states nodes blocks frames unroll recursion work
        instruction_count instruction_limit",
    /// That the analysis stopped short.
    Incomplete "incomplete": "incomplete inconclusive truncated truncation capped exceeded
        exhausted overflow overflowed saturated timed_out timeout gave_up give_up cutoff cutoffs
        bailed aborted partial unconverged not_converged non_convergence diverged limit_reached
        limit_hit hit_limit too_complex out_of_fuel budget_hit skipped",
    /// That the analysis ran to its end, or found nothing wrong.
    Complete "complete": "complete completed converged finished exhaustive exact precise sound safe
        verified proved proven clean success ok pass passed valid holds infeasible unsat",

    // Effects.

    /// What a transfer function's name starts with.
    TransferVerb "interpret": "transfer transform apply step exec execute interpret eval evaluate visit
        handle process analyze analyse propagate update flow simulate do gen_kill on trans",
    /// What the type of a statement or an expression is called.
    StatementType "construct": "instr instruction inst insn ins stmt statement op opcode operation operator
        expr expression terminator rvalue bytecode action cmd command",
    /// A kind of statement that most languages have.
    Instruction "instruction": "assign assignment call invoke load store return ret phi copy move mov
        jump branch goto let alloc acquire release free",
    /// A call in the analyzed program.
    Invocation "invocation": "call calls callx invoke invocation syscall",
    /// What is looked up to learn what a call does.
    Callee "callee": "summary summaries signature signatures sig sigs contract contracts prototype
        stub stubs",
    /// A value that holds an abstract state.
    AbstractState "abstract-state": "state env environment facts fact lattice dom",
    /// Code that runs a program, shows it or tests the analysis, and so has no effects to lose.
    NonAnalysis "aside": "concrete emulator lex tokenize print printing format dump debug dot json sarif
        encode decode test tests testing mock bench fuzz emit isa backend regalloc assembler",
    /// A function that computes on abstract values.
    Arithmetic "arithmetic": "add sub subtract mul mult multiply times plus minus div divide sdiv
        udiv rem srem urem mod modulo remainder neg negate negation abs not shl shr lshr ashr sar
        shift lsh rsh arsh xor bitxor bit_and bit_or bitwise_and bitwise_or pow concat binop
        bin_op unop un_op binary_op unary_op arith increment decrement bitand bitor sum product",
    /// A function that compares abstract values, and gives an abstract truth value.
    Comparison "comparison": "lt le gt ge eq ne less_than greater_than less_equal greater_equal
        equals not_equals compare",

    /// A call that puts one more thing into a collection.
    Grow "grow": "insert push push_back extend append add mark record union taint gen include note
        track register connect link unify or_insert",
    /// A call that gives a place a new value.
    Overwrite "overwrite": "set assign store write bind put define replace strong_update weak_update",
    /// A call that takes things out of a collection.
    Shrink "shrink": "remove clear retain kill erase delete unset subtract difference intersect untaint
        swap_remove shift_remove",
    /// Making what was known unknown.
    Clobber "clobber": "havoc clobber invalidate forget scratch set_top to_top as_top set_unknown
        mark_unknown make_unknown arbitrary smash entry_states exit_states pessimistic to_unknown
        flood as_unknown",
    /// A step that only makes a state more precise or tidier, and is safe to leave out.
    Precision "sharpen": "assume refine refinement narrow narrowing meet constrain constraint
        constraints cst csts specialize restrict filter sanitize sanitizer sanitization validate
        validated validation predicate predicates normalize canonicalize simplify reduce reduction
        minimize compact prune gc sort dedup reserve shrink tighten strengthen guard suppress assert
        refined strip confine confinement confiner deduplicate mask prove proven hoist guarded
        widening",
    /// Facts that may hold: losing one is unsound.
    MayFact "may-fact": "taint tainted taints live liveness reaching gen generated uses modified
        written clobbered clobbers mutated reads writes moved freed borrowed loans uninit
        uninitialized executable escaped escapes escaping captured aliases points_to pts mutations
        deps dependencies",
    /// Facts that must hold: keeping one too long is unsound.
    MustFact "must-fact": "available avail known const consts constant constants copies valid
        validated sanitized sanitizer sanitizes checked verified initialized initialised definitely
        definite must nonnull non_null safe clean pure guarded proven constraints equalities
        anticipated busy pending_stores strip confines confined auth authorized authenticated guard
        confiner unsat excluded fresh literal",
    /// The set of facts that a statement ends.
    KillSet "kill-set": "kill kills killed",
    /// What an analysis notes for its own running or for its messages.
    Bookkeeping "clerical": "line lines span spans site sites at pos position count counts counter
        stats statistics cache memo visited seen worklist work queue queued log trace history origin
        origins provenance reason reasons name names depth changed id ids idx len size witness
        evidence notes steps iterations budget fuel next current cur interner scope scopes order
        hash version visiting offsets buf buffer block predecessor pc rev_map overflow display",
    /// Where an analysis puts what it objects to.
    Alarm "alarm": "finding findings diag diags diagnostic diagnostics diagnosis report reports
        emit error errors warning warnings warn violation violations issue issues alarm alarms
        gaps events conflicts leak leaks err",
    /// A function that looks for something to object to.
    Check "inspect": "check verify",

    /// Giving up a resource.
    Release "release": "release free drop close dispose dealloc deallocate destroy unlock storage_dead",
    /// The status of a resource that was given up.
    Released "released": "released freed dropped closed disposed deallocated destroyed unlocked
        dangling invalidation",
    /// What can be given up.
    Resource "resource": "resource resources handle object memory allocation lock place value pointer
        ptr call all",
    /// A value's passing out of the analysis's sight.
    Escape "escape": "escape escapes escaped escaping capture captures captured moved leaked
        retained address_taken addr_taken published retains",
    /// A statement that lets a value out.
    EscapingStatement "let-out": "escape capture closure lambda spawn store_global set_global",
    /// Two names for one thing.
    Alias "alias": "alias aliases aliased aliasing points_to pointsto pts pointee pointees
        pointer_targets loan loans borrows copy_edge copy_edges borrow_from add_borrow borrowed_by",
    /// A statement that makes a second name for a thing.
    AliasingStatement "share": "alias borrow reborrow ref address_of addr_of raw_ptr view",
    /// A statement that passes a value on.
    CopyingStatement "pass-on": "copy assign move mov load store phi cast bitcast select gep",
    /// Another name in the program's text, rather than in its memory.
    NameAlias "naming": "type types import imports module modules command tsconfig",
    /// Whether two places share something.
    Overlap "overlap": "alias aliases aliased overlap overlaps overlapping intersects interferes",
    /// Whether two places share nothing.
    Disjoint "disjoint": "disjoint no_alias noalias distinct",
    /// What a function gives back.
    Returned "returned": "return returns returned ret retval",
    /// Where a call's value goes.
    Destination "destination": "result results dest destination dst",
    /// What a callee does, as its callers see it.
    Summary "summary": "summary summaries effect effects mod_ref modref footprint",
    /// One thing that a callee does.
    Access "access": "read reads write writes written consume consumes consumed mod mods modifies
        modified mutates mutated param params parameter parameters arg args argument arguments
        return returns escapes retains frees sink sinks clobbers accesses effects taint globals
        retain mutate",
    /// An effect that the analysis cannot see into.
    Opaque "opaque": "unknown opaque extern external foreign ffi unsupported unresolved unhandled
        unmodeled unmodelled unrecognized unimplemented asm barrier conservative worst_case callx
        call_ind call_other intrinsic fence call_indirect indirect_call indirect_jump
        indirect_branch dynamic_call virtual_call havoc",
    /// The value that stands for nothing of concern.
    Harmless "harmless": "empty pure none no nothing no_effect no_effects no_alias no_escape noop nop
        harmless untainted clean safe unreachable",
    /// A way out of code other than its end.
    Exception "exception": "exception exceptions exceptional exc eh unwind unwinding cleanup catch
        handler handlers throw throws thrown rethrow raise raises finally landing_pad landingpad
        rescue except early_return early_exit finalizer finalizers try_call uncaught can_panic
        may_panic",
    /// An edge of a control-flow graph.
    FlowEdge "flow-edge": "edge edges succ succs successor successors pred preds predecessor
        predecessors connect link targets exit exits exception_target",
    /// A control-flow graph.
    FlowGraph "flow-graph": "cfg icfg control_flow controlflow flow_graph block blocks terminator successors",
    /// What holds on some path.
    May "may": "may might maybe could possibly",
    /// What holds on every path.
    Must "must": "must definitely definite always",
    /// What a statement may do that stands in an optimiser's or a prover's way.
    SideEffect "hazard": "side_effect side_effects throw unwind trap panic fault escape write writes modify
        clobber clobbers mutate",
    /// A statement's doing nothing of the kind.
    Purity "purity": "pure side_effect_free no_side_effects effect_free readonly read_only nothrow",
    /// An update that keeps the old value too.
    Weak "weak": "weak weakly",
    /// A place that stands for one concrete cell, and can be overwritten.
    Unique "unique": "strong strongly unique singleton single must",
    /// What is escaped as text is.
    Quoting "quoting": "shell html xml sql url uri json regex string str char quote quoted sequence
        unicode",
    /// A statement whose value comes from outside the analysis's sight.
    Input "input": "input param parameter argument arg nondet random read_input havoc global",
    /// An analysis of pointers, and what it gathers.
    PointerAnalysis "pointers": "points_to pointsto alias aliasing pointer pta andersen steensgaard",
    /// An analysis of effects, whose code is taken at its word.
    EffectAnalysis "tracking": "infoflow information_flow mod_ref modref effects purity loans aliases
        escapes def_use use_def reaching live nullability lifetime lifetimes dangling captures pta
        may_alias aliasing escape",
    /// An analysis of what holds a value.
    OwnershipAnalysis "holders": "taint borrow borrowck ownership escape escapes lifetime lifetimes infoflow
        information_flow allocation heap provenance resource",
    /// A statement that takes an address.
    Reference "reference": "ref address_of addr_of raw_ptr",
    /// A record of what has happened to each resource.
    StatusTable "ledger": "record records set state states status flags map",
    /// The test at which a path divides.
    BranchTest "test": "branch condition cond conditional if comparison edge_effect edge_effects
        switch_int",
    /// Code that runs a program, unless its names say that it does so abstractly.
    Executor "executor": "executor interpreter vm machine runtime interp",
    /// What a query may say is possible. `may_inline` asks for leave instead.
    Possibility "possibility": "be have contain contains hold point see read touch return equal
        overflow fail access reach depend drop free release",
    /// What else an exceptional edge may be tagged as.
    Failure "failure": "error panic abort trap finalize",
    /// Code that gives a program its types.
    TypeCheck "type-check": "typecheck typechecker typeck type_check type_checker infer",
    /// What a function starts with that only keeps an analysis's tables in order.
    Maintenance "housekeeping": "ensure get init initialize reset intern compress undo log query
        sync",
    /// Data that an attacker may control.
    Taint "taint": "taint tainted taints",
    /// Where control goes for an exception, or for anything else that is handled.
    Handler "handler": "handler handlers",
    /// The variant for a way out by exception.
    Thrown "thrown": "unwind exception handler",
    /// Code that runs on every way out.
    Cleanup "cleanup": "cleanup cleanups finally finalizer finalizers unwind unwinding",
    /// A statement that leaves a block early.
    Jump "jump": "break continue breaks continues",
    /// Where a function ends.
    Exit "exit": "exit",
    /// What else the type of a summary may be called, if its fields list effects.
    SummaryType "digest": "info signature contract facts set",
    /// What a statement destroys.
    Clobbered "clobbered": "clobber clobbers clobbered caller_saved caller_save",
    /// The points that lead to this one.
    Predecessors "predecessors": "preds predecessors",
    /// That the analysis has a rule for a statement.
    Handled "handled": "handled supported modelled modeled recognized",
    /// A word that turns a name into its opposite.
    Negation "denial": "no non not",
    /// A domain of numbers.
    Numeric "numeric": "interval intervals range ranges bounds sign",
    /// A part of the analyzed program's memory.
    Storage "storage": "mem memory byte bytes address addr offset place location cell region slot
        heap stack",
    /// A pointer that is a register of the machine, and says nothing of aliases.
    Register "register": "stack_pointer frame_pointer base_pointer instruction_pointer",
    /// What the name of a trait for changing a program ends with.
    Rewriter "rewriter": "transform rewrite rewriter folder",
    /// What the name of a function starts with that makes one program of another.
    Translate "translate": "compile substitute desugar codegen",
    /// What the name of a function holds that changes a program, or makes one.
    Edit "edit": "rewrite replace lower emit mut",
    /// What the name of a type ends with whose values say what a statement does.
    EffectType "deed": "transfer effect access",
    /// A callback that is told of each fact that a statement makes.
    Generate "generate": "use uses gen read",

    // The wide tier.
    /// How the name of a function or macro starts that prints, logs or asserts.
    Output "output": "print pretty dump log fmt format render display debug dot json sarif describe explain serialize
        assert",
    /// A table that only saves work.
    Cache "cache": "cache cached memo memoized",
    /// A call whose operands can change places.
    Commutative "commutative": "eq ne equal equals equiv equivalent same swap min max add mul and or xor gcd lcm join lub meet
        glb merge union unify combine hull intersect intersection intersects overlap overlaps alias aliases disjoint
        compatible conflicts interferes bitand bitor bitxor",
    /// A module that judges programs, or changes them on the strength of an analysis.
    Pass "pass": "opt opts optimize optimise optimizer optimiser optimization optimizations optimisation dce cse gvn licm
        dead_code fold folding propagate check checks verify validate validator typeck typecheck narrow narrowing
        flow cfg dominator dominators range ranges interval intervals bounds effect effects side_effects pure purity
        usage reachability reachable borrow borrows const_eval constant constants facts interp loop_analysis sema",
}
