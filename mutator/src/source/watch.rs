//! Finds where the results of a function can be read: its value, and the places behind its parameters.

use mutate_model::{Mutant, Watch};
use syn::spanned::Spanned;

use super::{Function, Kind, Node, Parameter, Passing, Workspace};

/// The methods by which code writes through a shared reference.
const CELL_WRITES: [&str; 5] = ["borrow_mut", "fetch_add", "fetch_or", "lock", "store"];

impl Workspace {
    /// How to watch the function that holds `mutant`.
    pub fn watch(&self, mutant: &Mutant) -> Option<Watch> {
        let start = mutant.switch.as_ref()?.range.start;
        let name = mutant.function.rsplit("::").next()?;
        let function = self.functions_named(name).find(|function| {
            function.file.path == mutant.file && function.node().range().contains(&start)
        })?;
        let body = function.body()?;
        let heading = &function.file.text[function.node().range().start..body.range().start];
        let heading = format!("fn {heading}");
        let output = match syn::parse_str::<syn::Signature>(&heading).ok()?.output {
            syn::ReturnType::Type(_, output) => &heading[output.span().byte_range()],
            syn::ReturnType::Default => "()",
        };
        let is_opaque = function.output.walk().any(|ty| ty.opaque);

        let mut watch = Watch::default();
        watch.body = body.range();
        watch.can_wrap = !(function.is_const || output == "!" || body.text().contains(".await"));
        watch.output = (!is_opaque).then(|| output.to_owned());
        watch.is_complete = !is_opaque;
        let is_mutable = |it: &Parameter| it.ty.passing == Passing::Mutable;
        let writes_cells = body.calls().any(|call| CELL_WRITES.contains(&call.name()))
            || function.output.is_unit() && !function.parameters.iter().any(is_mutable);
        for (position, parameter) in function.parameters.iter().enumerate() {
            let is_shared = parameter.ty.passing == Passing::Shared;
            if !(is_mutable(parameter) || is_shared && writes_cells) {
                watch.is_complete &= is_shared || !may_be_written_through(function, parameter);
            } else if let Some(pattern) =
                function.pattern(position).filter(|it| it.is(Kind::Binding))
            {
                watch
                    .places
                    .extend(self.places(function, parameter, pattern));
            } else {
                watch.is_complete = false;
            }
        }
        // Such a function works on something that no parameter shows.
        watch.is_complete &= !(function.output.is_unit() && watch.places.is_empty());
        Some(watch)
    }

    /// The fields of a reference parameter that the function names, and the whole of it if the
    /// function uses that too. A struct without `Debug` often has fields with it.
    fn places(&self, function: &Function, parameter: &Parameter, binding: Node) -> Vec<String> {
        let name = &parameter.name;
        let definition = self.type_named(&parameter.ty.name, &function.file);
        let place = |used: Node| {
            let field = used.parent().filter(|it| it.is(Kind::Field));
            match field.and_then(|it| definition?.field(it.name())) {
                Some(field) => format!("{name}.{}", field.name),
                None => format!("*{name}"),
            }
        };
        let mut places: Vec<String> = binding.uses().map(place).collect();
        let mut macros = function.node().all(Kind::Macro);
        if macros.any(|it| it.child(0).is_none() && it.text().contains(name.as_str())) {
            places.push(format!("*{name}"));
        }
        places.sort();
        places.dedup();
        places
    }
}

/// Whether a parameter that is passed by value may be a callback, or hold a `&mut`.
fn may_be_written_through(function: &Function, parameter: &Parameter) -> bool {
    let mut bounds = function.bounds.iter();
    parameter
        .ty
        .walk()
        .any(|ty| ty.passing == Passing::Mutable || ty.name == "FnMut")
        || bounds.any(|(name, bound)| *name == parameter.ty.name && bound == "FnMut")
}
