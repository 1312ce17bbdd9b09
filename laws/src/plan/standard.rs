//! The literals and containers from which values of other crates' types are built.

use super::builder::Builder;
use crate::domain::{Call, CallKind, Parameter, Passing, TypeId};
use crate::ty::Ty;

/// Arrays that are longer are not built.
const LONGEST_ARRAY: usize = 4096;

impl Builder<'_> {
    pub(super) fn add_standard_producers(&mut self, id: TypeId, ty: &Ty) {
        if ty.is_integer() {
            let is_signed = ty.foreign_name().is_some_and(|it| it.starts_with('i'));
            self.add(Call::new("$n", id, CallKind::Integer { is_signed }));
            return;
        }
        let Some(text) = self.text(ty) else {
            return;
        };
        for (template, parts) in forms(ty, &text) {
            let parameter = |part: &&Ty| {
                let (ty, passing) = (self.intern(part)?, Passing::Value);
                Some(Parameter { ty, passing })
            };
            if let Some(parameters) = parts.iter().map(parameter).collect() {
                self.add(Call {
                    parameters,
                    needs_suffixes: template.contains("from_iter"),
                    lower_bound: template.contains("..").then_some(0),
                    ..Call::new(template, id, CallKind::Standard)
                });
            }
        }
    }
}

/// Each template for a value of `ty`, with the types of its arguments.
fn forms<'a>(ty: &'a Ty, text: &str) -> Vec<(String, Vec<&'a Ty>)> {
    let literals = |all: &[&str]| all.iter().map(|it| (it.to_string(), vec![])).collect();
    let form = |template: &str, parts: &[&'a Ty]| (template.to_owned(), parts.to_vec());
    let collected = |items: &str, parts| form(&format!("{text}::from_iter([{items}])"), parts);
    let default = form(&format!("{text}::default()"), &[]);
    let name = ty.foreign_name().unwrap_or_default();
    match (ty, name, ty.parts()) {
        (Ty::Reference { .. }, ..) | (_, "&str", _) => literals(&["\"a\"", "\"b\"", "\"c\""]),
        (Ty::Tuple(parts), ..) if (2..10).contains(&parts.len()) || parts.is_empty() => {
            let holes: Vec<String> = (0..parts.len()).map(|at| format!("${at}")).collect();
            vec![(format!("({})", holes.join(", ")), parts.iter().collect())]
        }
        (Ty::Array(part, length), ..) if (1..=LONGEST_ARRAY).contains(length) => {
            let first_differs = "if at == 0 { $0.clone() } else { $1.clone() }";
            let template = format!("std::array::from_fn::<_, {length}, _>(|at| {first_differs})");
            vec![form(&template, &[part, part])]
        }
        (_, "bool", _) => literals(&["false", "true"]),
        (_, "char", _) => literals(&["'a'", "'b'", "'c'"]),
        (_, "f32" | "f64", _) => {
            let values = ["0.0", "1.0", "-1.0", "2.5"].map(|it| format!("{it}{name}"));
            values.into_iter().map(|it| (it, vec![])).collect()
        }
        (_, "String", _) => literals(&["\"a\".to_owned()", "\"b\".to_owned()", "\"c\".to_owned()"]),
        (_, "Option", [part]) => vec![form("None", &[]), form("Some($0)", &[part])],
        (_, "Box" | "Rc" | "Arc", [part]) if *part == Ty::named("str") => {
            let values = ["a", "b", "c"].map(|it| format!("{text}::from(\"{it}\")"));
            values.into_iter().map(|it| (it, vec![])).collect()
        }
        (_, "Box" | "Rc" | "Arc" | "Cell" | "RefCell", [part]) if !matches!(part, Ty::Slice(_)) => {
            vec![form(&format!("{text}::new($0)"), &[part])]
        }
        (_, "Range", [part]) => vec![form("($0..$1)", &[part, part])],
        (_, "RangeInclusive", [part]) => vec![form("($0..=$1)", &[part, part])],
        (_, "Vec", [part]) => vec![
            form(&format!("{text}::new()"), &[]),
            form("vec![$0]", &[part]),
            form("vec![$0, $1]", &[part, part]),
        ],
        (_, _, [key, value, ..]) if name.ends_with("Map") => vec![
            default,
            collected("($0, $1)", &[key, value]),
            collected("($0, $1), ($2, $3)", &[key, value, key, value]),
        ],
        (_, _, [part, ..]) if name.ends_with("Set") || ["VecDeque", "Vector"].contains(&name) => {
            vec![
                default,
                collected("$0", &[part]),
                collected("$0, $1", &[part, part]),
            ]
        }
        (_, "BigInt" | "BigUint" | "Integer", []) => {
            let values = [0, 1, 2, 5].map(|it| format!("{text}::from({it}u8)"));
            values.into_iter().map(|it| (it, vec![])).collect()
        }
        (Ty::Foreign(..), ..) if name != "str" => vec![default],
        _ => Vec::new(),
    }
}
