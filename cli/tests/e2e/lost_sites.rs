//! An audit notices mutants that can no longer be made, and tells them from deleted code.

use crate::fixture::{Fixture, Judging};
use crate::history::{audited, branch};

fn lost_sites(audit: &Judging) -> Vec<(&str, &str)> {
    let sites = audit.results["run"]["audit"]["lost_sites"]
        .as_array()
        .unwrap()
        .iter();
    sites
        .map(|site| {
            (
                site["id"].as_str().unwrap(),
                site["target"].as_str().unwrap(),
            )
        })
        .collect()
}

#[test]
fn dropping_an_untested_fields_input_fails_until_it_is_acknowledged() {
    let fixture = branch();
    fixture.judge(&[]);
    fixture.accept(&["--open"]).exits(0);
    fixture.replace(
        "src/lib.rs",
        "self.closed | other.closed",
        "self.closed.clone()",
    );
    let audit = audited(&fixture);
    audit.run.exits(2).says("Lost site");
    let (ids, targets): (Vec<&str>, Vec<&str>) = lost_sites(&audit).into_iter().unzip();
    assert!(
        !ids.is_empty() && targets.iter().all(|target| *target == "closed"),
        "{targets:?}"
    );
    fixture
        .then(&["show", ids[0]])
        .exits(0)
        .says("can no longer be made");

    fixture.accept(&["--open"]).exits(0);
    audited(&fixture)
        .run
        .exits(0)
        .says("Accepted as known: no test yet");
    fixture.then(&["prune"]).says("No review is stale");
    fixture.replace("src/lib.rs", "self.closed.clone()", "0");
    audited(&fixture).run.exits(2).says("Lost site");
}

#[test]
fn a_fault_committed_while_the_join_moves_is_still_a_lost_site() {
    let fixture = branch();
    fixture.move_join().replace(
        "src/merging.rs",
        "self.closed | other.closed",
        "self.closed",
    );
    audited(&fixture)
        .run
        .exits(2)
        .says("src/merging.rs:4 State::join b5b82598663f Lost site");
}

#[test]
fn a_field_of_a_nested_state_that_loses_its_input_is_a_lost_site() {
    let fixture = Fixture::new();
    let nested = "
#[derive(Clone, Copy, PartialEq)]
pub struct Frame { pub state: State }
impl Frame {
    pub fn bottom() -> Frame { Frame { state: State::bottom() } }
    pub fn join(&self, other: &Frame) -> Frame {
        let open = self.state.open | other.state.open;
        Frame { state: State { open, closed: self.state.closed | other.state.closed } }
    }
}
";
    fixture.append("src/lib.rs", nested).commit("Start");
    fixture.replace(
        "src/lib.rs",
        "self.state.closed | other.state.closed",
        "self.state.closed",
    );
    fixture.audit("HEAD").run.exits(2).says("Lost site");
}

#[test]
fn a_join_moved_into_a_macro_is_a_lost_site() {
    let fixture = branch();
    fixture.replace(
        "src/lib.rs",
        "    pub fn join",
        "}\nmacro_rules! joins { () => { impl State {\n    pub fn join",
    );
    let audit = audited(fixture.append("src/lib.rs", "} }\njoins!();\n"));
    audit.run.exits(2);
    assert!(
        lost_sites(&audit)
            .iter()
            .any(|(_, target)| *target == "open")
    );
}

#[test]
fn a_field_that_is_deleted_outright_is_no_loss() {
    let fixture = branch();
    fixture.add_field().commit("Add a field");
    fixture.git(&["checkout", "HEAD~", "--", "."]);
    let audit = fixture.audit("HEAD");
    audit.calls("closed", "old-gap").run.exits(0);

    let lines = fixture.read("src/lib.rs").replace(", closed: 0", "");
    let kept: Vec<&str> = lines
        .lines()
        .filter(|line| !line.contains("closed"))
        .collect();
    let test = "use flow::State;\n#[test]\nfn kept() {\n    assert_eq!(State { open: 1 }.join(&State { open: 2 }).open, 3);\n}\n";
    fixture
        .write("src/lib.rs", kept.join("\n"))
        .write("tests/oracle.rs", test);
    fixture.audit("main").run.exits(0);
}
