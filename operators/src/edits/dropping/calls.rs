//! Makes one call or operator that combines two values lose either of them.

use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, Operands, Passing, ResultKind, Side};

/// Methods that are known to change their receiver and to return nothing.
const UNIT_METHODS: &[&str] = &["extend", "extend_from_slice", "append", "retain"];

pub(crate) struct Combination<'w> {
    function: &'w Function,
    pub node: Node<'w>,
    pub left: Node<'w>,
    pub right: Node<'w>,
    callee: Option<Operands<'w>>,
    /// Whether it changes its left input, rather than giving a new value.
    pub is_in_place: bool,
}

impl<'w> Combination<'w> {
    pub(crate) fn new(
        analyzer: &Analyzer<'w>,
        function: &'w Function,
        node: Node<'w>,
        left: Node<'w>,
        right: Node<'w>,
    ) -> Self {
        let callees = if node.is_call() {
            analyzer.workspace.resolve(node)
        } else {
            Vec::new()
        };
        let callee = analyzer
            .called_operation(node)
            .or_else(|| Operands::of(callees.first().filter(|_| callees.len() == 1)?));
        let is_in_place = match callee {
            Some(callee) => callee.delivery == ResultKind::InPlace,
            None => {
                node.is(Kind::Assign) || UNIT_METHODS.contains(&node.name())
                    // The same operation on a part works as this one does.
                    || (node.name() == function.name && Operands::of(function).is_some_and(|own| own.delivery == ResultKind::InPlace))
                    || (node.is_call() && (is_unused(function, node) || is_change_report(node)))
            }
        };
        Self {
            function,
            node,
            left,
            right,
            callee,
            is_in_place,
        }
    }

    /// A call whose inputs are told by its callee or else by their order.
    pub(crate) fn at(
        analyzer: &Analyzer<'w>,
        function: &'w Function,
        node: Node<'w>,
    ) -> Option<Self> {
        let by_order = || {
            if node.is_call() {
                node.inputs().next().zip(node.last_child())
            } else {
                node.child(0).zip(node.child(1))
            }
        };
        let (left, right) = analyzer
            .called_operation(node)
            .and_then(|callee| callee.in_call(node))
            .or_else(by_order)?;
        Some(Self::new(analyzer, function, node, left, right))
    }

    pub(crate) fn lose(
        &self,
        analyzer: &Analyzer<'w>,
        lost: Side,
        fault: Fault<'w>,
    ) -> Option<Fault<'w>> {
        match (self.is_in_place, lost) {
            (true, Side::Right) => self.skip(analyzer, fault),
            (true, _) => self.overwrite(analyzer, fault),
            (false, _) => self.keep(analyzer, lost.opposite(), fault),
        }
    }

    fn returns_unit(&self) -> bool {
        self.node.is(Kind::Assign)
            || self
                .callee
                .map_or(UNIT_METHODS.contains(&self.node.name()), |callee| {
                    callee.function.output.is_unit()
                })
    }

    fn skip(&self, analyzer: &Analyzer<'w>, fault: Fault<'w>) -> Option<Fault<'w>> {
        let call = self
            .node
            .parent()
            .filter(|parent| parent.is(Kind::Try))
            .unwrap_or(self.node);
        if self.returns_unit() || is_unused(self.function, call) {
            return Some(fault.remove(call));
        }
        let unchanged = match self.callee {
            Some(callee) if call == self.node => {
                analyzer.change_report(&callee.function.output, false, self.function)
            }
            Some(callee) => {
                analyzer.change_report(callee.function.output.success(), false, self.function)
            }
            None => Some("false".to_owned()),
        };
        match unchanged {
            Some(unchanged) => Some(fault.overrule(call, &unchanged)),
            None => call
                .statement()
                .filter(|step| step.is(Kind::Statement) && step.unwrapped().is(Kind::Assign))
                .map(|step| fault.remove(step)),
        }
    }

    fn overwrite(&self, analyzer: &Analyzer<'w>, fault: Fault<'w>) -> Option<Fault<'w>> {
        if self.node.is(Kind::Assign) {
            let is_plain = !self.right.is(Kind::Reference) && !self.right.is(Kind::Path);
            return is_plain.then(|| fault.rename(self.node, "="));
        }
        let callee = self
            .callee
            .filter(|_| self.returns_unit() || is_unused(self.function, self.node))?;
        let (left, right) = (
            &callee.function.parameters[callee.left].ty,
            &callee.function.parameters[callee.right].ty,
        );
        let value = self
            .owned(analyzer, Side::Right)
            .filter(|_| left.name == right.name)?;
        Some(fault.replace(self.node, format!("{} = {value}", self.place(analyzer)?)))
    }

    /// The left input as something that can be assigned to.
    fn place(&self, analyzer: &Analyzer<'w>) -> Option<String> {
        let left = self.left;
        match left.kind() {
            Kind::Reference => Some(left.child(0)?.text().to_owned()),
            Kind::Field | Kind::Index => {
                let is_held = analyzer
                    .workspace
                    .type_of(left)
                    .is_none_or(|ty| ty.pointee() == &ty && ty.passing == Passing::Owned);
                is_held.then(|| left.text().to_owned())
            }
            Kind::Path if left.binding()?.text().starts_with("mut ") => {
                Some(left.text().to_owned())
            }
            Kind::Path | Kind::MethodCall => Some(format!("*{}", left.text())),
            _ => None,
        }
    }

    fn input(&self, side: Side) -> Node<'w> {
        if side == Side::Left {
            self.left
        } else {
            self.right
        }
    }

    /// Code for an owned value of one input.
    fn owned(&self, analyzer: &Analyzer<'w>, side: Side) -> Option<String> {
        let (input, callee) = (self.input(side), self.callee?);
        let declared = &callee.function.parameters[if side == Side::Left {
            callee.left
        } else {
            callee.right
        }]
        .ty;
        let is_receiver = self.node.receiver() == Some(input);
        if declared.passing == Passing::Owned
            && !(is_receiver && input.is(Kind::Path) && analyzer.is_copy(declared))
        {
            return Some(input.text().to_owned());
        }
        let value = if input.is(Kind::Reference) {
            input.child(0)?
        } else {
            input
        };
        let is_fresh = (input.is(Kind::Reference) || is_receiver)
            && value.is_call()
            && analyzer
                .workspace
                .type_of(value)
                .is_some_and(|ty| ty.passing == Passing::Owned)
            && !analyzer.workspace.resolve(value).is_empty();
        if is_fresh {
            return Some(value.text().to_owned());
        }
        analyzer
            .has_trait(declared, "Clone", callee.function)
            .then(|| format!("{}.clone()", as_receiver(value)))
    }

    fn keep(&self, analyzer: &Analyzer<'w>, kept: Side, fault: Fault<'w>) -> Option<Fault<'w>> {
        let (input, lost) = (self.input(kept), self.input(kept.opposite()));
        let is_receiver = self
            .node
            .parent()
            .is_some_and(|parent| parent.receiver() == Some(self.node));
        let same_types = self.callee.is_some_and(|callee| {
            callee.function.parameters[callee.left].ty.name
                == callee.function.parameters[callee.right].ty.name
        });
        let value = match self.callee.map(|callee| callee.delivery) {
            Some(ResultKind::Returned(None))
                if same_types && let Some(value) = self.owned(analyzer, kept) =>
            {
                value
            }
            Some(ResultKind::Returned(Some("Some"))) if same_types => {
                format!("Some({})", self.owned(analyzer, kept)?)
            }
            None if matches!(self.node.name(), "min" | "max" | "||" | "&&") => {
                input.text().to_owned()
            }
            None if self.node.is(Kind::Binary) && !self.can_be_cloned(analyzer) => {
                input.text().to_owned()
            }
            None if self.node.is(Kind::Binary) => {
                format!("{}.clone()", as_receiver(input.peeled()))
            }
            // Whatever the result's type, combining a value with itself gives it.
            _ if [input, lost].iter().all(|side| {
                side.is(Kind::Reference)
                    || self.node.receiver() == Some(*side)
                    || side.is(Kind::Path)
            }) && self.borrows() =>
            {
                let borrow = if lost.is(Kind::Reference)
                    || (self.node.receiver() == Some(input) && !input.is(Kind::Path))
                {
                    "&"
                } else {
                    ""
                };
                let value = if input.is(Kind::Reference) {
                    input.child(0)?
                } else {
                    input
                };
                return Some(fault.replace(lost, format!("{borrow}{}", value.text())));
            }
            None if !is_receiver => format!("{}.clone()", as_receiver(input.peeled())),
            _ => return None,
        };
        Some(fault.overrule(self.node, &value))
    }

    fn can_be_cloned(&self, analyzer: &Analyzer<'w>) -> bool {
        let mut types = [self.left, self.right]
            .into_iter()
            .filter_map(|input| analyzer.workspace.type_of(input));
        types.all(|ty| analyzer.has_trait(&ty, "Clone", self.function))
    }

    /// Whether the call takes both inputs by shared reference.
    fn borrows(&self) -> bool {
        match self.callee {
            Some(callee) => [callee.left, callee.right].iter().all(|&position| {
                callee.function.parameters[position].ty.passing == Passing::Shared
            }),
            None => {
                matches!(self.node.name(), "union" | "intersection")
                    && self
                        .node
                        .parent()
                        .is_some_and(|parent| parent.receiver() == Some(self.node))
            }
        }
    }
}

fn as_receiver(value: Node<'_>) -> String {
    match value.kind() {
        Kind::Path
        | Kind::Field
        | Kind::Index
        | Kind::Call
        | Kind::MethodCall
        | Kind::Paren
        | Kind::Try => value.text().to_owned(),
        _ => format!("({})", value.text()),
    }
}

/// Whether an expression's value goes unused, or must be `()`.
pub(crate) fn is_unused(function: &Function, code: Node<'_>) -> bool {
    let Some(parent) = code.parent() else {
        return false;
    };
    match parent.kind() {
        Kind::Statement => true,
        Kind::Function => function.output.is_unit(),
        Kind::For | Kind::While | Kind::Loop => parent.body() == Some(code),
        Kind::If => {
            parent.condition() != Some(code)
                && (parent.else_branch().is_none() || is_unused(function, parent))
        }
        Kind::Arm => {
            parent.body() == Some(code)
                && parent
                    .parent()
                    .is_some_and(|outer| is_unused(function, outer))
        }
        Kind::Block => is_unused(function, parent),
        _ => false,
    }
}

/// Whether a call's value is tested or gathered as a flag.
fn is_change_report(call: Node<'_>) -> bool {
    call.parent().is_some_and(|parent| {
        let is_flag = || {
            parent
                .child(0)
                .is_some_and(|flag| flag.label().contains("chang"))
        };
        parent.condition() == Some(call)
            || ((parent.name() == "|=" || parent.is(Kind::Let)) && is_flag())
            || (parent.is(Kind::Arm) && parent.parent().is_some_and(is_change_report))
    })
}
