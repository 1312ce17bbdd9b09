//! Finds where the results of a function can be read: its value, and the places behind its parameters.

use mutate_model::{Mutant, Watch};
use syn::spanned::Spanned;

use super::{Field, Function, Kind, Node, Parameter, Passing, Ty, TypeKind, Workspace};

/// The methods by which code writes through a shared reference.
const CELL_WRITES: [&str; 5] = ["borrow_mut", "fetch_add", "fetch_or", "lock", "store"];

const DEEPEST_FIELD: usize = 3;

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
        let writes_shared = writes_cells(function)
            || function.output.is_unit() && !function.parameters.iter().any(is_mutable);
        for (position, parameter) in function.parameters.iter().enumerate() {
            let is_shared = parameter.ty.passing == Passing::Shared;
            if !(is_mutable(parameter) || is_shared && writes_shared) {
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

    /// What a function uses of a reference parameter: the fields that it names, or else all of it.
    fn places(&self, function: &Function, parameter: &Parameter, binding: Node) -> Vec<String> {
        let name = &parameter.name;
        let definition = self.type_named(&parameter.ty.name, &function.file);
        let field = |used: Node| {
            let access = used.parent().filter(|it| it.is(Kind::Field))?;
            definition?.field(access.name())
        };
        let mut macros = function.node().all(Kind::Macro);
        let is_in_macro = macros.any(|it| it.child(0).is_none() && it.text().contains(&**name));
        let named: Option<Vec<&Field>> = binding.uses().map(field).collect();
        let mut places = match named.filter(|_| !is_in_macro) {
            Some(fields) => self.field_places(function, name, fields),
            None => self.parts(function, format!("(*{name})"), &parameter.ty),
        };
        places.sort();
        places.dedup();
        places
    }

    /// A struct without `Debug` is read by its fields, if the function can see them.
    fn parts(&self, function: &Function, place: String, ty: &Ty) -> Vec<String> {
        let definition = self.type_named(&ty.name, &function.file).filter(|it| {
            it.kind == TypeKind::Struct
                && it.file.path == function.file.path
                && !self.implements(&it.name, "Debug")
                && place.matches('.').count() < DEEPEST_FIELD
        });
        match definition {
            Some(definition) => self.field_places(function, &place, &definition.fields),
            None => vec![place],
        }
    }

    /// Leaves out shared references, which mostly point to the program under analysis.
    fn field_places<'w>(
        &self,
        function: &Function,
        owner: &str,
        fields: impl IntoIterator<Item = &'w Field>,
    ) -> Vec<String> {
        let places = fields.into_iter().flat_map(|field| {
            let place = format!("{owner}.{}", field.name);
            match field.ty.passing {
                Passing::Owned => self.parts(function, place, &field.ty),
                Passing::Shared if !writes_cells(function) => Vec::new(),
                _ => vec![place],
            }
        });
        places.collect()
    }
}

fn writes_cells(function: &Function) -> bool {
    (function.node().calls()).any(|call| CELL_WRITES.contains(&call.name()))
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
