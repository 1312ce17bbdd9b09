//! Which operators may be called with made-up arguments.

use mutate_laws::{Crate, CrateKind, OperatorSite, Plan, Role, Workspace, plan};

/// The plan for a join whose body starts with `statement`, in a file that ends with `items`.
fn plan_with(statement: &str, items: &str) -> Plan {
    let source = format!(
        "impl State {{ pub fn join(&self, other: &Self) -> Self {{ {statement}; State(self.0 | other.0) }} }}\n\
         #[derive(PartialEq)] pub struct State(pub u8);\n{items}"
    );
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("lib.rs"), source).unwrap();
    let mut workspace = Workspace::new(root.path().to_owned());
    workspace.crates = vec![Crate::new(
        "flow",
        "flow",
        CrateKind::Library,
        "lib.rs".into(),
    )];
    workspace.operators = vec![OperatorSite::new(Role::Join, "State::join", "lib.rs", 1)];
    plan(&workspace).unwrap()
}

#[test]
fn an_operator_that_can_reach_an_effect_is_not_called() {
    for (statement, items, effect) in [
        ("unsafe {}", "", "`unsafe`"),
        (
            "log()",
            "fn log() { std::fs::remove_file(\"a\"); }",
            "`std::fs::remove_file`",
        ),
        (
            "Run::new(\"a\")",
            "use std::process::Command as Run;",
            "`std::process::Command::new`",
        ),
        (
            "TcpStream::connect(\"a\")",
            "use std::net::*;",
            "`std::net::*`",
        ),
        (
            "Log.note()",
            "struct Log; impl Log { fn note(&self) { libc::sync(); } }",
            "`libc::sync`",
        ),
        (
            "note!()",
            "macro_rules! note { () => { std::process::exit(1) } }",
            "`std::process::exit`",
        ),
        (
            "",
            "impl Drop for State { fn drop(&mut self) { unsafe {} } }",
            "`unsafe`",
        ),
        (
            "sync()",
            "unsafe extern \"C\" { safe fn sync(); }",
            "`extern`",
        ),
    ] {
        let plan = plan_with(statement, items);
        assert!(plan.domains.is_empty(), "{statement} {items}");
        let why = &plan.unchecked["State::join"];
        assert!(why.contains(effect), "{why}");
    }
}

#[test]
fn an_effect_that_the_operator_cannot_reach_does_not_stop_it() {
    let items = "fn save() { std::fs::remove_file(\"a\"); }\n\
                 struct Other; impl Other { fn min(&self) { unsafe {} } }";
    let plan = plan_with("self.0.min(1)", items);
    assert_eq!(Vec::from_iter(plan.domains[0].functions()), ["State::join"]);
}
