//! Warm runs, shards, and the folders that runs leave.

use std::collections::BTreeMap;

use crate::fixture::{Fixture, Judging, Run, read_results};

fn is_reused(judging: &Judging) -> bool {
    let reused = judging
        .mutants()
        .iter()
        .filter(|mutant| mutant["reused"] == true)
        .count();
    assert!(reused == 0 || reused == judging.mutants().len());
    reused > 0
}

#[test]
fn a_verdict_is_reused_only_while_nothing_that_could_change_it_has() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn watches() {
            let fields = std::env::var("WATCHED").unwrap_or(std::fs::read_to_string("watched").unwrap());
            assert!(fields != "open" || keeps_open());
        }"#,
    );
    assert!(!is_reused(
        fixture.write("watched", "open").judge(&[]).as_usual()
    ));
    let again = fixture.judge_with(fixture.judging(&[]).env("UNRELATED", "1"));
    assert!(is_reused(again.as_usual()));
    again.run.says("reused");
    assert!(!again.run.stderr.contains("Building"));

    assert!(!is_reused(&fixture.judge(&["--no-reuse"])));
    assert!(!is_reused(&fixture.judge(&["--", "--tests"])));
    assert!(!is_reused(&fixture.judge_with(
        fixture.judging(&[]).env("RUSTFLAGS", "--cfg other")
    )));
    fixture
        .judge_with(fixture.judging(&[]).env("WATCHED", "none"))
        .gives("open", "missed");
    fixture
        .write("watched", "none")
        .judge(&[])
        .gives("open", "missed");
    assert!(is_reused(
        fixture.write("watched", "open").judge(&[]).as_usual()
    ));
}

#[test]
fn dependencies_are_built_once_for_all_runs_and_workers() {
    let fixture = Fixture::new();
    let count = fixture.outside("builds");
    let script = format!(
        "fn main() {{ std::fs::write({count:?}, std::fs::read_to_string({count:?}).unwrap_or_default() + \"x\").unwrap(); }}"
    );
    fixture
        .write("../vendor/helper/Cargo.toml", crate::fixture::MANIFEST.replace("flow", "helper"))
        .write("../vendor/helper/src/lib.rs", "")
        .write("../vendor/helper/build.rs", script)
        .write("../vendor/helper/.cargo-checksum.json", r#"{"files":{}}"#)
        .write(".cargo/config.toml", format!("[source.crates-io]\nreplace-with = \"vendored\"\n[source.vendored]\ndirectory = {:?}\n", fixture.outside("vendor")))
        .append("Cargo.toml", "[dependencies]\nhelper = \"0.1\"\n");
    fixture.judge(&[]).as_usual();
    // Enough mutants for a second worker.
    fixture.append(
        "src/lib.rs",
        &format!("pub mod second {{\n{}}}\n", crate::fixture::ANALYZER),
    );
    let judging = fixture.judge(&["--rebuild", "-j", "2"]);
    assert!(judging.mutants().iter().any(|mutant| {
        fixture
            .read(judging.out.join(mutant["log"].as_str().unwrap()))
            .contains("worker-1")
    }));
    let detected = |mutant: &&serde_json::Value| mutant["verdict"] == "detected";
    assert!(
        judging
            .mutants()
            .iter()
            .filter(detected)
            .all(|mutant| mutant["function"] == "State::join")
    );
    assert_eq!(judging.mutants().iter().filter(detected).count(), 4);
    assert_eq!(fixture.read(count), "x");
}

#[test]
fn merged_shards_give_the_whole_runs_verdicts_and_odd_ones_are_refused() {
    let fixture = Fixture::new();
    let shard = |part: &str, out: &str| {
        fixture.mutate(&[
            "--operator",
            "join-drop",
            "--tier",
            "named",
            "--shard",
            part,
            "--out",
            out,
        ])
    };
    for (part, out) in [("1/3", "../a"), ("2/3", "../b"), ("3/3", "../c")] {
        shard(part, out);
    }
    let merge =
        |shards: &[&str]| fixture.mutate(&[&["merge", "--out", "../merged"], shards].concat());
    let (run, out) = (merge(&["../c", "../a", "../b"]), fixture.outside("merged"));
    let merged = Judging {
        run,
        results: read_results(&out),
        out,
    };
    assert_eq!(
        merged.as_usual().verdicts(),
        fixture.judge(&["--no-reuse"]).verdicts()
    );

    merge(&["../a", "../c"])
        .exits(1)
        .says("shard 2/3 is missing");
    merge(&["../a", "../b", "../b", "../c"])
        .exits(1)
        .says("shard 2/3 is in both");
    fixture.write("notes", "another tree");
    shard("2/3", "../b");
    merge(&["../a", "../b", "../c"])
        .exits(1)
        .says("another tree");
}

#[test]
fn an_empty_shard_exits_0_and_builds_nothing() {
    let judging = Fixture::new().judge(&["--shard", "1/4000000000"]);
    assert_eq!(judging.verdicts(), BTreeMap::new());
    assert!(!judging.run.exits(0).stderr.contains("Building"));
}

#[test]
fn someone_elses_files_in_the_out_folder_survive_a_run_and_a_clean() {
    let fixture = Fixture::new();
    fixture
        .write("../out/notes.txt", "mine")
        .judge(&[])
        .as_usual();
    let clean = || fixture.mutate(&["clean", "--out", "../out"]);
    clean().exits(0).says("Freed").says("MiB");
    clean().exits(0).says("Freed nothing");
    let left = |folder: &str| std::fs::read_dir(fixture.outside(folder)).unwrap().count();
    assert_eq!((left("out"), left("cache/mutate")), (1, 0));

    for theirs in ["../out/results.json", "../out/logs/today.log"] {
        fixture.write(theirs, "mine");
        Run::of(&mut fixture.judging(&[]))
            .exits(1)
            .says("holds files that mutate did not write");
        clean().exits(0);
        assert_eq!(fixture.read(theirs), "mine");
        std::fs::remove_file(fixture.root.join(theirs)).unwrap();
    }
}

#[test]
fn a_flaky_verdict_is_reused_only_if_it_comes_of_hash_order() {
    let marks = Fixture::empty();
    let first_time = |name: &str| {
        format!(
            "std::fs::create_dir(std::path::Path::new({:?}).join({name})).is_ok()",
            marks.root
        )
    };
    // Without `open` the test fails in the first hash order that it met; without `closed`, just once.
    let key = "std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0).to_string()";
    let fixture = Fixture::with_tests(&format!(
        r#"#[test] fn unsteady() {{
            let (key, first_key) = ({key}, std::path::Path::new({:?}).join("key"));
            if !keeps_open() {{
                if {} {{ std::fs::write(&first_key, &key).unwrap(); }}
                assert!(std::fs::read_to_string(first_key).unwrap() != key);
            }}
            assert!(!keeps_open() || keeps_closed() || !{});
        }}"#,
        marks.root,
        first_time("\"first\""),
        first_time("format!(\"{:?}\", joined())"),
    ));
    let first = fixture.judge(&["-j", "1"]);
    first
        .gives("open", "infra-error/flaky")
        .gives("closed", "infra-error/flaky")
        .run
        .says("one order of hash maps");
    let second = fixture.judge(&["-j", "1"]);
    assert_eq!(
        second.gives("closed", "missed").losing("open")[0]["reused"],
        true
    );
}

#[test]
fn the_out_folder_holds_the_last_runs_files_and_no_others() {
    let fixture = Fixture::new();
    let first = fixture.judge(&[]);
    let kept = first.losing("open")[0];
    let path_of = |part: &str| first.out.join(kept[part].as_str().unwrap());
    let patch = fixture.read(path_of("patch"));
    fixture
        .write(path_of("patch"), "damaged")
        .write("../out/sources/gone/lib.rs", "")
        .judge(&["--mutant", kept["id"].as_str().unwrap()]);
    assert_eq!(fixture.read(path_of("patch")), patch);
    // Each folder has its marker too.
    let entries = |folder: &str| std::fs::read_dir(first.out.join(folder)).unwrap().count();
    assert_eq!(["logs", "patches", "sources"].map(entries), [2; 3]);
}
