//! Tells a handle from the resource that it is resolved to.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node, Passing, Ty};
use crate::vocabulary::WordList;

impl<'w> Analyzer<'w> {
    /// Given code for a resolved identity, code of the same type for the handle that it came from.
    ///
    /// A resolver either maps a type to itself, or falls back on the handle's own number.
    pub fn handle_behind(&self, identity: Node<'w>) -> Option<String> {
        let lookup = identity.initialiser().unwrap_or(identity);
        if let Some(fallback) = identity_fallback(lookup) {
            return Some(fallback.text().to_owned());
        }
        let [resolver] = self.workspace.resolve(lookup)[..] else {
            return None;
        };
        let inputs = lookup.inputs().zip(&resolver.parameters);
        let (handle, parameter) = inputs
            .filter(|(_, parameter)| parameter.name != "self")
            .last()?;
        if self.maps_to_itself(resolver) {
            let is_plain = handle.peeled().root().is(Kind::Path) && handle.calls().next().is_none();
            return is_plain.then(|| self.owned(handle, &parameter.ty));
        }
        let fallback = self.own_identity(resolver)?;
        let projection = fallback.text().strip_prefix(&parameter.name)?;
        (fallback.is(Kind::Field) && handle.calls().next().is_none())
            .then(|| format!("{}{projection}", handle.peeled().text()))
    }

    /// The name that a call such as `resolve_alias(name)` is given, if it gives another of the same type.
    pub(crate) fn unresolved(&self, call: Node<'w>) -> Option<Node<'w>> {
        let is_named = call.name().starts_with("resolve")
            && self.vocabulary.ends(WordList::Alias, call.name());
        let name = call.arguments().last().filter(|_| is_named)?;
        let keeps_its_type = match self.workspace.resolve(call)[..] {
            [resolver] => {
                resolver.parameters.last()?.ty == resolver.output
                    && !self.vocabulary.has(WordList::NameAlias, &resolver.path)
            }
            // Of a foreign function, only `let value = graph.resolve_aliases(value)` shows that much.
            _ => call.parent().is_some_and(|holder| {
                holder.is(Kind::Let)
                    && holder
                        .child(0)
                        .is_some_and(|local| local.name() == name.peeled().name())
            }),
        };
        (keeps_its_type && !self.vocabulary.has(WordList::NameAlias, call.name())).then_some(name)
    }

    /// Whether a function looks one value up and gives another of the same type.
    pub(crate) fn maps_to_itself(&self, function: &Function) -> bool {
        let looks_up = || {
            function
                .node()
                .walk()
                .any(|node| node.is(Kind::Index) || (node.is_call() && node.name() == "get"))
        };
        let same = function
            .parameters
            .iter()
            .filter(|parameter| parameter.name != "self" && parameter.ty.same_as(&function.output));
        function.parameters.len() == 2
            && same.count() == 1
            && function.output.passing == Passing::Owned
            && !self.is_domain(&function.output.name)
            && looks_up()
    }

    /// What a resolver gives for a handle that it knows nothing of, if that is the handle itself.
    pub fn own_identity(&self, resolver: &'w Function) -> Option<Node<'w>> {
        identity_fallback(resolver.body()?.unwrapped())
    }

    fn owned(&self, value: Node<'w>, ty: &Ty) -> String {
        let is_copy = self.is_copy(&self.workspace.resolved(ty, value));
        if is_copy && ty.passing == Passing::Owned {
            value.text().to_owned()
        } else {
            format!("{}.clone()", value.peeled().text())
        }
    }
}

/// The `k` of `map.get(&k).copied().unwrap_or(k)`.
pub(crate) fn identity_fallback(lookup: Node<'_>) -> Option<Node<'_>> {
    let fallback = lookup
        .arguments()
        .next()
        .filter(|_| lookup.name() == "unwrap_or")?;
    let get = lookup.receiver()?.peeled();
    let key = get.arguments().next().filter(|_| get.name() == "get")?;
    (key.peeled().compact() == fallback.peeled().compact()).then_some(fallback)
}
