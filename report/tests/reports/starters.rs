//! The starting tests that `mutate show` prints are the ones that are compiled here.

use expect_test::expect_file;
use mutate_model::{Judged, Judgement, OperatorInfo, Reason, Signature};
use mutate_report::{Style, advice};

/// An analyzer with operators of many shapes. Inside a constant, its tests are compiled and not run.
#[allow(unused, unnameable_test_items, clippy::all)]
const _: () = {
    mod analyzer {
        #[derive(Clone, Debug)]
        struct Range;
        #[derive(Clone, Debug)]
        struct Map<Key, V>(Key, V);
        struct Solver;

        impl Range {
            fn join(&self, _: &Self) -> Self {
                Self
            }
            fn meet(self, _: Self) -> Option<Self> {
                None
            }
            fn leq(&self, _: &Self) -> bool {
                true
            }
            fn widen(self, _: &Self) -> Result<Self, String> {
                Ok(self)
            }
        }
        impl<Key: Ord, V> Map<Key, V> {
            fn widen_with(&mut self, _: Self) -> bool {
                true
            }
        }
        impl Solver {
            fn merge(&self, _: usize, _: &Range, _: &mut Range) {}
        }
        fn negate(range: Range) -> Range {
            range
        }

        include!("../data/starters.rs");
    }
};

const OPERATOR: OperatorInfo = OperatorInfo {
    name: "",
    summary: "",
    documentation: "```text\nx = open()\nuse(x)  // the defect\n```",
    absent: "",
    exposed_by: "a law",
};
const STYLE: Style = Style {
    width: 100,
    colour: false,
};

fn missed(operator: &str, function: &str, inputs: &[&str], output: &str) -> Judged {
    let mut judged = crate::support::sample().mutants.remove(0).judged;
    (judged.judgement, judged.accepted) = (Judgement::new(Reason::Reached, None), None);
    judged.mutant.operator = operator.into();
    judged.mutant.function = format!("domain::{function}");
    judged.mutant.signature = Signature {
        owner: function.split_once("::").map(|(owner, _)| owner.into()),
        generics: vec!["Key".into()],
        inputs: inputs.iter().map(|input| input.to_string()).collect(),
        output: output.into(),
    };
    judged
}

#[test]
fn each_shape_of_operator_gets_a_starter_that_compiles() {
    let mutants = [
        missed("join-drop", "Range::join", &["&Range", "&Range"], "Range"),
        missed(
            "join-drop",
            "Solver::merge",
            &["&Solver", "usize", "&Range", "&mut Range"],
            "()",
        ),
        missed(
            "widen-under",
            "Map<Key, V>::widen_with",
            &["&mut Map<Key, V>", "Map<Key, V>"],
            "bool",
        ),
        missed(
            "meet-overtight",
            "Range::meet",
            &["Range", "Range"],
            "Option<Range>",
        ),
        missed("leq-true", "Range::leq", &["&Range", "&Range"], "bool"),
        missed(
            "widen-under",
            "Range::widen",
            &["Range", "&Range"],
            "Result<Range, String>",
        ),
        missed("transfer-under", "negate", &["Range"], "Range"),
        missed(
            "join-drop",
            "Solver::solve",
            &["&mut Solver", "&Graph"],
            "()",
        ),
    ];
    let starter = |judged| {
        let text = advice(judged, &OPERATOR, STYLE);
        text[text.find("#[cfg(test)]").unwrap()..].to_owned()
    };
    let printed: String = mutants.iter().map(starter).collect();
    expect_file!["../data/starters.rs"].assert_eq(&printed);
}

#[test]
fn only_a_missed_mutant_is_told_what_would_expose_it() {
    let mut judged = missed("escape-drop", "store", &[], "()");
    assert!(advice(&judged, &OPERATOR, STYLE).contains("This fault would be exposed by a law."));
    judged.judgement = Judgement::new(Reason::TestFailure, None);
    assert_eq!(advice(&judged, &OPERATOR, STYLE), "");
}
