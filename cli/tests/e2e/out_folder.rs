//! The out folder when writing to it fails.

use std::fs;
use std::path::PathBuf;

use crate::fixture::{Fixture, Run};

fn files_in(directory: &std::path::Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter();
    let files = entries
        .map(Result::unwrap)
        .filter(|it| it.file_type().is_file());
    files
        .map(|it| (it.path().to_owned(), fs::read(it.path()).unwrap()))
        .collect()
}

#[test]
fn a_failed_write_keeps_the_last_results_and_a_read_only_folder_is_refused_at_once() {
    let fixture = Fixture::new();
    let (whole, shard) = (fixture.judge(&[]).out, fixture.outside("shard"));
    let run = [
        "--operator",
        "join-drop",
        "--shard",
        "1/1",
        "--out",
        shard.to_str().unwrap(),
    ];
    fixture.mutate(&run).exits(2);
    let before = files_in(&whole);

    // `merge` builds nothing, so the limit on a file's size hits only the results.
    let merge = |first: &str| {
        let script = format!("{first}; ulimit -f 2; exec \"$0\" merge \"$1\" --out \"$2\"");
        let mut shell = fixture.program("sh");
        Run::of(
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_mutate")])
                .args([&shard, &whole]),
        )
    };
    merge("trap '' XFSZ").exits(3).says("results.json");
    assert!(files_in(&whole) == before, "the failed write left a trace");
    assert_ne!(merge("true").code, Some(2));
    assert!(before.iter().all(|file| files_in(&whole).contains(file)));
    fixture.then(&["clean"]).exits(0);
    assert_eq!(files_in(&whole), []);

    let sources = shard.join("sources/src");
    let chmod = |mode| Run::of(fixture.program("chmod").arg(mode).arg(&sources));
    chmod("a-w").exits(0);
    // Root may write anywhere, unless it gives that up.
    let is_root = fs::write(sources.join("probe"), "").is_ok();
    let mut command = fixture.program(if is_root { "setpriv" } else { "env" });
    command.args(
        ["--bounding-set=-dac_override", "--inh-caps=-dac_override"]
            .iter()
            .filter(|_| is_root),
    );
    let refused = Run::of(command.arg(env!("CARGO_BIN_EXE_mutate")).args(run));
    chmod("u+w").exits(0);
    refused.exits(1).says("sources/src is read-only");
    assert!(!refused.stderr.contains("snapshot"));
}
