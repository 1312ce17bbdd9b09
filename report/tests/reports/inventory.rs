//! What `mutate inventory` and `mutate init` say about the core.

use expect_test::{expect, expect_file};
use mutate_model::{Core, CoreFunction, CoreInventory, INVENTORY_FORMAT, Inventory, OutsideFile};
use mutate_report::{Style, core_note, first_settings_with_core, inventory_with_core};

use crate::support::audit;

fn nothing_recognised() -> Inventory {
    Inventory {
        format: INVENTORY_FORMAT,
        packages: Vec::new(),
        domains: Vec::new(),
        roles: Vec::new(),
        absent: Vec::new(),
        skipped: Vec::new(),
    }
}

fn core() -> CoreInventory {
    let function =
        |(file, name, named, wide, left_out): (&str, &str, usize, usize, Option<&str>)| {
            let mut function = CoreFunction::default();
            (function.file, function.function) = (file.to_owned(), name.to_owned());
            (function.named, function.wide) = (named, wide);
            function.left_out = left_out.map(str::to_owned);
            function
        };
    let mut outside = OutsideFile::default();
    (outside.file, outside.lines) = ("src/lower.rs".to_owned(), 1908);
    outside.reason = "it matches on instructions, but writes no state".to_owned();

    let (mut core, run) = (CoreInventory::default(), audit().run);
    core.core = run.core.unwrap();
    core.functions = Vec::from(
        [
            ("src/flow/ids.rs", "flow::ids::next", 0, 0, None),
            ("src/state.rs", "state::State::join", 3, 2, None),
            (
                "src/state.rs",
                "state::<State as Display>::fmt",
                0,
                0,
                Some("it formats text"),
            ),
        ]
        .map(function),
    );
    core.outside = vec![outside];
    core.unjoined_fields = vec![run.unjoined_fields[0].field.clone()];
    core
}

#[test]
fn the_inventory_names_every_function_of_the_core_and_what_lies_nearest() {
    let style = Style {
        width: 100,
        colour: false,
    };
    let page = inventory_with_core(&nothing_recognised(), &core(), style);
    expect_file!["../data/inventory.txt"].assert_eq(&page);
}

#[test]
fn the_first_settings_hold_the_guess_as_a_comment_above_every_table() {
    let text = first_settings_with_core(&nothing_recognised(), &core());
    let entry = text.find("\n# core = [\"src/flow\", \"src/state.rs\"]\n");
    assert!(entry.unwrap() < text.find("\n[").unwrap());
}

#[test]
fn the_note_on_the_core_is_one_line_that_names_the_flag() {
    let mut nothing = Core::default();
    nothing.candidates = vec!["src/check".to_owned()];
    let mut named = core().core;
    named.named = true;
    let notes = [core().core, nothing, Core::default(), named].map(|it| core_note(&it) + "\n");
    expect![[r#"
        Guessed core: src/flow, src/state.rs. Change it with --core PATH, or `core` in mutants.toml.
        No core was guessed. The likeliest places are src/check: name the analysis code with --core PATH, or `core` in mutants.toml.
        No core was guessed. Name the analysis code with --core PATH, or `core` in mutants.toml.

    "#]].assert_eq(&notes.concat());
}
