//! Which files are the core, and what its inventory says.

mod support;

use mutate_model::{Settings, Tier};
use mutate_operators::Discovery;
use support::{DOMAIN, discover_core};

const STEPS: &str = "
use crate::domain::State;
pub enum Instruction { Open, Close, Nop }
pub fn step(instruction: &Instruction, state: &mut State) {
    match instruction {
        Instruction::Open => state.open |= 1,
        Instruction::Close => state.closed |= 1,
        Instruction::Nop => {}
    }
}";
const OPTIONS: &str = "pub fn read(words: &[String], into: &mut Vec<String>) { for word in words { into.push(word.clone()); } }";

fn analyzer(module: &str, core: &[&str]) -> Discovery {
    let root =
        format!("pub mod domain; pub mod {module}; pub mod cli; pub struct DataflowAnalysis;");
    let file = format!("src/{module}.rs");
    let files = [
        ("src/lib.rs", &*root),
        ("src/domain.rs", DOMAIN),
        (&file, STEPS),
        ("src/cli.rs", OPTIONS),
    ];
    discover_core(&files, &Settings::default(), Some(core)).unwrap()
}

fn mutated_lines(discovery: &Discovery, file: &str) -> Vec<usize> {
    let in_file = discovery.mutants.iter().filter(|it| it.file == file);
    let mut lines: Vec<usize> = in_file.map(|it| it.line).collect();
    lines.dedup();
    lines
}

#[test]
fn the_guess_does_not_depend_on_a_modules_name_and_leaves_out_the_command_line() {
    for module in ["transfer", "interp", "zq"] {
        let discovery = analyzer(module, &[]);
        assert_eq!(
            mutated_lines(&discovery, &format!("src/{module}.rs")),
            [6, 7],
            "{module}"
        );
        assert_eq!(mutated_lines(&discovery, "src/cli.rs"), [0; 0]);
        assert!(!discovery.core().named);
        assert_eq!(discovery.core_inventory().outside[0].file, "src/cli.rs");
    }
}

#[test]
fn a_named_core_replaces_the_guess_and_needs_no_sign_of_an_analyzer() {
    let discovery = analyzer("interp", &["src/cli.rs"]);
    let wide = discovery
        .mutants
        .iter()
        .filter(|it| it.tier() == Tier::Wide);
    assert!(wide.clone().count() > 0 && wide.clone().all(|it| it.file == "src/cli.rs"));

    let plain =
        |core| discover_core(&[("src/lib.rs", OPTIONS)], &Settings::default(), Some(core)).unwrap();
    assert!(plain(&[]).mutants.is_empty());
    assert_eq!(plain(&[]).core().candidates, ["src"]);
    assert!(!plain(&["src"]).mutants.is_empty());
}

#[test]
fn the_inventory_names_a_field_that_the_join_takes_from_one_operand_or_from_neither() {
    let unjoined = |value: &str| {
        let code = DOMAIN.replace("self.closed | other.closed", value);
        let discovery =
            discover_core(&[("src/lib.rs", &code)], &Settings::default(), Some(&[])).unwrap();
        let fields = discovery.core_inventory().unjoined_fields.iter();
        Vec::from_iter(fields.map(|it| format!("{} {:?}", it.field, it.taken_from)))
    };
    assert_eq!(unjoined("other.closed | self.closed"), [""; 0]);
    assert_eq!(unjoined("other.closed"), ["closed Some(\"other\")"]);
    assert_eq!(unjoined("0"), ["closed None"]);
}

#[test]
fn a_mutant_that_may_compile_only_beside_the_original_gets_no_switch() {
    let has_switch = |value: &str| {
        let code = format!(
            "fn least<V: Default>() -> V {{ V::default() }} fn zero() -> u8 {{ 0 }}
            pub fn reset(all: &mut Vec<u8>, text: &str) {{ let value = {value}; all.push(value); }}"
        );
        let discovery = discover_core(
            &[("src/lib.rs", &code)],
            &Settings::default(),
            Some(&["src"]),
        )
        .unwrap();
        let skip = discovery
            .mutants
            .iter()
            .find(|it| it.description.contains("is skipped"));
        skip.unwrap().switch.is_some()
    };
    assert!(!has_switch("least()") && !has_switch("text.parse().unwrap()"));
    assert!(has_switch("zero()") && has_switch("least::<u8>()"));
}
