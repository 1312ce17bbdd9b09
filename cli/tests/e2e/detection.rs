//! The inventory, the first settings, and the manual's page on the operators.

use serde_json::Value;

use crate::fixture::Fixture;

const NEAR_MISS: &str = "
pub struct Bag(pub u8);
pub fn merge(a: &Bag, b: &Bag) -> Bag { Bag(a.0 + b.0) }
macro_rules! more { () => { fn hidden() {} } }
";

#[test]
fn the_inventory_gives_each_role_its_evidence_and_says_what_is_absent_or_skipped() {
    let fixture = Fixture::new();
    fixture.append("src/lib.rs", NEAR_MISS);
    let page = fixture.mutate(&["inventory"]);
    page.exits(0)
        .says("State::join")
        .says("named as a join")
        .says("no widening")
        .says("`more!`")
        .says(r#"[assign] join = ["merge"]"#);
    let inventory: Value =
        serde_json::from_str(&fixture.mutate(&["inventory", "--json"]).stdout).unwrap();
    assert_eq!(inventory["format"], 1);
    assert_eq!(inventory["roles"][0]["function"], "State::join");
    assert_eq!(inventory["skipped"][1]["assign"]["function"], "merge");
}

#[test]
fn init_writes_settings_that_change_nothing_until_an_entry_is_taken_in() {
    let fixture = Fixture::new();
    fixture.append("src/lib.rs", NEAR_MISS);
    let listed = |tier| {
        fixture
            .mutate(&["list", "--json", "--tier", tier])
            .exits(0)
            .stdout
            .clone()
    };
    let (before, wide) = (listed("named"), listed("wide"));
    fixture.mutate(&["init"]).exits(0).says("mutants.toml");
    assert_eq!((listed("named"), listed("wide")), (before.clone(), wide));
    fixture.replace(
        "mutants.toml",
        "# join = [\n#     \"merge\",\n# ]",
        "join = [\"merge\"]",
    );
    assert!(listed("named").contains("\"merge\"") && !before.contains("\"merge\""));
}

#[test]
fn init_leaves_existing_settings_alone() {
    let fixture = Fixture::new();
    fixture.write("mutants.toml", "# mine\n");
    fixture.mutate(&["init"]).exits(1).says("exists");
    assert_eq!(fixture.read("mutants.toml"), "# mine\n");
}

#[test]
fn an_entry_that_matches_nothing_is_placed_at_its_line() {
    let fixture = Fixture::new();
    fixture.write(
        "mutants.toml",
        "\u{feff}format = 1\r\n\r\n[deny]\r\njoin = [\"State::jion\"]\r\n",
    );
    for command in ["list", "inventory"] {
        fixture
            .mutate(&[command])
            .exits(1)
            .says("mutants.toml:4")
            .says("Did you mean `State::join`?");
    }
}

const OPERATORS_OPENING: &str = "\
# Operators

Each operator's named mutants make the analysis claim less than can happen. Its name also labels the wide
mutants that fit it best. [Detection](detection.md) says how the sites are found.

<!-- Made from operators/src/catalogue: UPDATE_EXPECT=1 cargo test -p mutate-cli --test e2e manual -->
";

#[test]
fn the_manual_holds_each_operators_own_page() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/operators.md");
    let operators = mutate_workflows::catalogue();
    let rows: String = operators
        .iter()
        .map(|operator| format!("| [`{0}`](#{0}) | {1} |\n", operator.name, operator.summary))
        .collect();
    let pages: Vec<_> = operators.iter().map(mutate_report::operator_page).collect();
    let manual = format!(
        "{OPERATORS_OPENING}\n| Operator | The fault |\n|---|---|\n{rows}\n{}",
        pages.join("\n")
    );
    expect_test::expect_file![path].assert_eq(&manual);
}
