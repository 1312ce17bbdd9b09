//! Runs discovery, and the compiler, on code that a test gives as text.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::fs;
use std::process::Command;

use mutate_model::{Mutant, Settings, SwitchKind, apply_edits};
use mutate_operators::{
    DiscoverError, DiscoverOptions, Discovery, Target, discover, discover_with,
};

/// Each `lib.rs` and `main.rs` is the root of a target of the package `subject`,
/// which the file `description` describes.
pub(crate) fn discover_in(
    files: &[(&str, &str)],
    settings: &Settings,
) -> Result<Discovery, DiscoverError> {
    discover_core(files, settings, None)
}

/// With a `core`, which is guessed if it is empty, there are wide mutants too.
pub(crate) fn discover_core(
    files: &[(&str, &str)],
    settings: &Settings,
    core: Option<&[&str]>,
) -> Result<Discovery, DiscoverError> {
    let folder = tempfile::tempdir().unwrap();
    let mut targets = Vec::new();
    let (_, description) = files
        .iter()
        .find(|(name, _)| *name == "description")
        .unwrap_or(&("", ""));
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        if path.ends_with("lib.rs") || path.ends_with("main.rs") {
            targets.push(Target {
                package: "subject".to_owned(),
                description: description.to_string(),
                root: path,
            });
        }
    }
    let Some(core) = core else {
        return discover(folder.path(), &targets, settings);
    };
    let mut options = DiscoverOptions::default();
    options.core = core.iter().map(|path| path.to_string()).collect();
    discover_with(folder.path(), &targets, settings, &options)
}

pub(crate) fn mutants_of(code: &str) -> Vec<Mutant> {
    let discovery = discover_in(&[("src/lib.rs", code)], &Settings::default()).unwrap();
    assert_eq!(discovery.warnings, [""; 0]);
    discovery.mutants
}

/// The code with the mutant behind a run-time switch, where it has one.
pub(crate) fn switched(code: &str, mutant: &Mutant) -> Option<String> {
    let switch = mutant.switch.as_ref()?;
    let mutated = apply_edits(code, switch.range.clone(), &mutant.edits).unwrap();
    let choice = format!(
        "if ::std::hint::black_box(true) {{ {mutated} }} else {{ {} }}",
        &code[switch.range.clone()]
    );
    let choice = match switch.kind {
        SwitchKind::Statement => choice,
        SwitchKind::Expression => format!("({choice})"),
        SwitchKind::Block => format!("{{ {choice} }}"),
    };
    Some(format!(
        "{}{choice}{}",
        &code[..switch.range.start],
        &code[switch.range.end..]
    ))
}

/// Checks named copies of a crate in one run of the compiler, each as a module.
pub(crate) fn compile_errors(copies: &[(String, String)]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut root = String::new();
    for (number, (_, code)) in copies.iter().enumerate() {
        root += &format!("pub mod copy{number};\n");
        let code = code.replace("crate::", &format!("crate::copy{number}::"));
        fs::write(folder.path().join(format!("copy{number}.rs")), code).unwrap();
    }
    fs::write(folder.path().join("lib.rs"), root).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "--cap-lints=allow",
        "lib.rs",
    ]);
    let output = rustc.current_dir(folder.path()).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    let blamed = copies
        .iter()
        .enumerate()
        .filter(|(number, _)| errors.contains(&format!("copy{number}.rs")));
    let blamed: Vec<_> = blamed
        .map(|(number, (name, _))| format!("copy{number} is {name}"))
        .collect();
    (!output.status.success()).then(|| format!("{}\n{errors}", blamed.join("\n")))
}

/// The least that counts as an analyzer.
pub(crate) const DOMAIN: &str = "\
#[derive(Clone, Copy)]
pub struct State { pub open: u8, pub closed: u8 }

impl State {
    pub fn bottom() -> Self { Self { open: 0, closed: 0 } }

    pub fn join(self, other: Self) -> Self {
        State {
            open: self.open | other.open,
            closed: self.closed | other.closed,
        }
    }
}
";
