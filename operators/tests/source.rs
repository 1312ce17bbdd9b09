//! Which files are read, and that every offset is true to their bytes.

mod support;

use mutate_model::{Mutant, Settings};
use mutate_mutator::limits;
use mutate_operators::Discovery;
use support::{DOMAIN, discover_in, mutants_of};

fn discover(files: &[(&str, &str)]) -> Discovery {
    discover_in(files, &Settings::default()).unwrap()
}

/// Each mutated file, with the function in it.
fn places(discovery: &Discovery) -> Vec<String> {
    let mut places: Vec<_> = discovery
        .mutants
        .iter()
        .map(|mutant| format!("{} {}", mutant.file, mutant.function))
        .collect();
    places.dedup();
    places
}

fn replaced<'t>(text: &'t str, mutants: &[Mutant]) -> Vec<&'t str> {
    mutants
        .iter()
        .map(|mutant| &text[mutant.edits[0].range.clone()])
        .collect()
}

#[test]
fn every_way_of_declaring_a_module_is_followed() {
    let root = r#"
        mod plain; mod folder; mod r#type;
        #[path = "../elsewhere/moved.rs"] mod named;
        mod inline { mod below; #[path = "other.rs"] mod renamed; }
        #[cfg_attr(unix, path = "unix.rs")] mod system;
        cfg_if! { if #[cfg(unix)] { mod wrapped; } }
    "#;
    let files = [
        ("src/lib.rs", root),
        (
            "src/plain.rs",
            r#"mod child; #[path = "beside.rs"] mod beside;"#,
        ),
        ("src/folder/mod.rs", "mod child;"),
        ("elsewhere/moved.rs", "mod child;"),
    ];
    let leaves = [
        ("elsewhere/child.rs", "named::child"),
        ("src/beside.rs", "plain::beside"),
        ("src/folder/child.rs", "folder::child"),
        ("src/inline/below.rs", "inline::below"),
        ("src/inline/other.rs", "inline::renamed"),
        ("src/plain/child.rs", "plain::child"),
        ("src/type.rs", "type"),
        ("src/unix.rs", "system"),
        ("src/wrapped.rs", "wrapped"),
    ];
    let domains = leaves
        .iter()
        .map(|(file, _)| (*file, DOMAIN))
        .chain([("src/orphan.rs", DOMAIN)]);
    let discovery = discover(&files.into_iter().chain(domains).collect::<Vec<_>>());
    assert_eq!(
        places(&discovery),
        leaves.map(|(file, module)| format!("{file} {module}::State::join"))
    );
    assert_eq!(discovery.warnings, [""; 0]);
}

#[test]
fn test_code_has_no_mutants_wherever_it_lives() {
    let root = format!(
        "mod real; mod inner;\n#[cfg(test)] mod checks;\n#[cfg(all(unix, test))]\nmod tests {{ {DOMAIN} }}\nfn last() {{}}"
    );
    let inner = format!("#![cfg(test)]\n{DOMAIN}");
    let discovery = discover(&[
        ("src/lib.rs", &root),
        ("src/real.rs", DOMAIN),
        ("src/checks.rs", DOMAIN),
        ("src/inner.rs", &inner),
    ]);
    assert_eq!(places(&discovery), ["src/real.rs real::State::join"]);
    let is_analyzer = |file, line| discovery.test_code.is_analyzer_code(file, line);
    assert!(is_analyzer("src/real.rs", 3) && is_analyzer("src/lib.rs", root.lines().count()));
    assert!(
        !is_analyzer("src/lib.rs", 6)
            && !is_analyzer("src/checks.rs", 3)
            && !is_analyzer("src/inner.rs", 3)
    );
}

#[test]
fn a_file_of_several_targets_is_mutated_once() {
    let discovery = discover(&[
        ("src/lib.rs", "mod state;"),
        ("src/main.rs", "mod state;"),
        ("src/state.rs", DOMAIN),
    ]);
    assert_eq!(discovery.mutants.len(), mutants_of(DOMAIN).len());
}

#[test]
fn a_module_that_includes_itself_is_read_once() {
    let code = format!("#[path = \"lib.rs\"] mod again;\n{DOMAIN}");
    assert_eq!(mutants_of(&code).len(), mutants_of(DOMAIN).len());
}

#[test]
fn a_bom_a_shebang_crlf_and_wide_characters_shift_no_edit() {
    let plain = mutants_of(DOMAIN);
    let text = format!("\u{feff}#!/usr/bin/env run\n// ⊔ é\n{DOMAIN}").replace('\n', "\r\n");
    let dressed = mutants_of(&text);
    let unix = |code: &str| code.replace("\r\n", "\n");
    assert_eq!(
        replaced(&text, &dressed)
            .into_iter()
            .map(unix)
            .collect::<Vec<_>>(),
        replaced(DOMAIN, &plain)
    );
    for (dressed, plain) in dressed.iter().zip(&plain) {
        assert_eq!(
            (&dressed.id, &dressed.body_hash),
            (&plain.id, &plain.body_hash)
        );
        assert_eq!(
            (dressed.line, dressed.column),
            (plain.line + 2, plain.column)
        );
    }
}

#[test]
fn the_syntax_of_2015_is_read() {
    let old = "trait Visit { fn visit(&self, u8, &str); }\nfn f(async: u8) -> Result<u8, ()> { let dyn = try!(g(async)); Ok(dyn) }";
    assert_eq!(
        mutants_of(&format!("{old}\n{DOMAIN}")).len(),
        mutants_of(DOMAIN).len()
    );
}

#[test]
fn closure_types_without_dyn_are_read() {
    let old =
        "struct Hooks<'a> { each: Box<Fn(u8) -> Vec<u8> + Send + 'a>, last: &'a mut FnMut() }";
    let discovery = discover(&[("src/lib.rs", &format!("{old}\n{DOMAIN}"))]);
    assert_eq!(discovery.warnings, [""; 0]);
    assert_eq!(places(&discovery), ["src/lib.rs State::join"]);
}

#[test]
fn a_broken_file_does_not_hide_the_modules_that_it_declares() {
    let root = "mod good;\n#[cfg(test)] mod checks;\nfn f() { let = ; }";
    let discovery = discover(&[
        ("src/lib.rs", root),
        ("src/good.rs", DOMAIN),
        ("src/checks.rs", DOMAIN),
    ]);
    assert_eq!(places(&discovery), ["src/good.rs good::State::join"]);
    assert!(
        discovery.warnings[0].starts_with("src/lib.rs:3: skipped: the item here does not parse")
    );
}

#[test]
fn a_broken_or_missing_file_is_named_with_its_line_and_the_rest_goes_on() {
    let root = "mod good;\nmod broken;\nmod missing;";
    let discovery = discover(&[
        ("src/lib.rs", root),
        ("src/good.rs", DOMAIN),
        ("src/broken.rs", "\n\nfn f() { let = ; }"),
    ]);
    assert_eq!(places(&discovery), ["src/good.rs good::State::join"]);
    assert!(
        discovery.warnings[0].starts_with("src/broken.rs:3: skipped: the item here does not parse")
    );
    assert_eq!(
        discovery.warnings[1],
        "src/lib.rs:3: skipped: no file holds the module `missing`"
    );
}

#[test]
fn code_just_within_the_limits_is_read_and_code_past_them_is_refused() {
    let blocks = |depth| {
        format!(
            "fn f() {{ {} 1 {} }}",
            "{ ".repeat(depth),
            "} ".repeat(depth)
        )
    };
    let negations = |depth| format!("fn f() -> bool {{ {}true }}", "!".repeat(depth));
    let assignments = |depth| format!("fn f() {{ {}() }}", "a = ".repeat(depth));
    let returns = |depth| format!("fn f() {{ {}() }}", "return ".repeat(depth));
    let shapes: [&dyn Fn(usize) -> String; 4] = [&blocks, &negations, &assignments, &returns];
    for code in shapes {
        assert!(!mutants_of(&format!("{DOMAIN}{}", code(limits::NESTING - 10))).is_empty());
        for depth in [limits::NESTING + 10, 9_900, 100_000] {
            let refused = discover(&[("src/lib.rs", &code(depth))]).warnings;
            assert!(
                refused[0].starts_with("src/lib.rs:1: skipped: it nests deeper"),
                "{refused:?}"
            );
        }
    }
}

#[test]
fn a_file_over_the_size_limit_is_refused_unread() {
    let huge = " ".repeat(usize::try_from(limits::FILE_BYTES).unwrap() + 1);
    assert_eq!(
        discover(&[("src/lib.rs", &huge)]).warnings,
        ["src/lib.rs:1: skipped: it is over the limit of 16 MiB"]
    );
}

#[test]
fn a_mutant_carries_every_cfg_above_it() {
    let code = DOMAIN
        .replace("impl State", "#[cfg(feature = \"a\")] impl State")
        .replace("open: self", "#[cfg(unix)] open: self");
    let cfg_of = |target: &str| {
        mutants_of(&code)
            .into_iter()
            .find(|mutant| mutant.target == target)
            .unwrap()
            .cfg
    };
    assert_eq!(cfg_of("open"), ["feature = \"a\"", "unix"]);
    assert_eq!(cfg_of("closed"), ["feature = \"a\""]);
}

#[test]
fn a_switch_knows_whether_it_is_in_a_const_fn() {
    let in_const_fn = |code: &str| {
        mutants_of(code)
            .into_iter()
            .map(|mutant| mutant.switch.unwrap().in_const_fn)
            .collect::<Vec<_>>()
    };
    assert_eq!(in_const_fn(DOMAIN), [false; 6]);
    assert_eq!(
        in_const_fn(&DOMAIN.replace("pub fn join", "pub const fn join")),
        [true; 6]
    );
}

#[test]
fn a_field_that_only_the_lattice_reads_is_noted() {
    let mutants = mutants_of(&format!(
        "{DOMAIN}pub fn leaks(state: State) -> bool {{ state.open != 0 }}"
    ));
    let note_of = |target: &str| {
        mutants
            .iter()
            .find(|mutant| mutant.target == target)
            .unwrap()
            .note
            .clone()
    };
    assert_eq!(note_of("open"), None);
    assert!(note_of("closed").unwrap().contains("never read"));
}
