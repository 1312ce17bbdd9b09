//! `mutate cases`, on analyzers that are right, wrong and broken.

use serde_json::json;

use crate::fixture::Fixture;
use crate::toy::{Answered, CASES, CHECKER, COMMAND, PROGRAM, TOOLS, toy};

const DEFECTS: [&str; 4] = ["early", "again", "lost.1", "lost.2"];

#[track_caller]
fn judge(fixture: &Fixture) -> Answered {
    Answered::of(fixture, &["cases", "cases.toml"])
}

/// The toy project, analyzed by a shell script that gets the program as `$1`.
fn with_script(script: &str) -> Fixture {
    let fixture = toy();
    fixture.write("analyzer.sh", script);
    fixture.replace("cases.toml", COMMAND, r#"["sh", "analyzer.sh", "{file}"]"#);
    fixture
}

fn case(id: &str, family: &str, rest: &str) -> String {
    format!("\n[[case]]\nid = \"{id}\"\nfamily = \"{family}\"\nprogram = \"program.toy\"\n{rest}\n")
}

#[test]
fn findings_are_expected_where_the_edit_moved_their_lines() {
    let fixture = toy();
    let judged = judge(&fixture);
    judged
        .gives(&DEFECTS.map(|id| (id, "detected")))
        .gives(&[("rename", "quiet")]);
    judged.run.exits(0).says(
        "Missed 0 of 4 defects. 0 false alarms in 1 control. Defects that no witness confirmed: 4.",
    );
    let lines = DEFECTS.map(|id| judged.row(id)["expected"]["line"].clone());
    assert_eq!(lines, [4, 7, 1, 2]);
    let early = judged.row("early");
    let found = json!({"file": "program.toy", "line": 4, "category": "late-use", "message": "warning: bad"});
    assert_eq!((&early["before"], &early["after"][0]), (&json!([]), &found));
    assert_eq!(
        (&judged.json["format"], &early["witness"]),
        (&json!(1), &json!("unwitnessed"))
    );
    assert!(
        judged
            .markdown
            .contains("| lost-release | 2 | 0 | 0 | 0 |\n"),
        "{}",
        judged.markdown
    );

    let patch = fixture
        .outside("out")
        .join(early["patch"].as_str().unwrap());
    fixture.git(&["apply", patch.to_str().unwrap()]);
    assert_eq!(
        fixture.read("program.toy"),
        PROGRAM.replace("open b", "open b\nclose a")
    );
}

#[test]
fn an_analyzer_that_always_exits_1_detects_nothing() {
    for findings in ["lines", "sarif"] {
        let fixture = with_script("exit 1");
        fixture.replace("cases.toml", "lines", findings);
        let judged = judge(&fixture);
        judged
            .gives(&DEFECTS.map(|id| (id, "infra-error/crash")))
            .run
            .exits(3);
    }
    let fixture = with_script(r#"echo '{"runs": [{"results": []}]}'; exit 1"#);
    fixture.replace("cases.toml", "lines", "sarif");
    judge(&fixture)
        .gives(&DEFECTS.map(|id| (id, "missed/no-finding")))
        .run
        .exits(2);
}

#[test]
fn a_finding_on_the_wrong_line_in_the_wrong_file_or_of_the_wrong_category_is_a_miss() {
    for (old, new, outcome) in [
        ("\":\" line", "\":\" line + 1", "missed/wrong-place"),
        (
            "print FILENAME",
            "print \"checker.awk\"",
            "missed/wrong-place",
        ),
        ("[\" what", "[other-\" what", "missed/wrong-category"),
    ] {
        let fixture = toy();
        fixture.replace("checker.awk", old, new);
        judge(&fixture)
            .gives(&DEFECTS.map(|id| (id, outcome)))
            .run
            .exits(2);
    }
}

#[test]
fn an_analyzer_that_flags_every_line_is_refused_even_where_the_line_is_new() {
    let fixture = toy();
    fixture.append(
        "checker.awk",
        r#"{ say(NR, "late-use"); say(NR, "twice"); say(NR, "leak") }"#,
    );
    fixture.append(
        "cases.toml",
        &case(
            "noted",
            "control",
            "find = 'use a'\nreplace = \"use a\\nnote\"",
        ),
    );
    let judged = judge(&fixture);
    judged.gives(&DEFECTS.map(|id| (id, "invalid/refused")));
    judged.gives(&[("noted", "false-alarm")]).run.exits(4);
}

#[test]
fn an_old_finding_that_the_edit_moves_is_not_new() {
    let fixture = toy();
    fixture.write("program.toy", "open a\nclose a\nuse a\n");
    let insert = "find = 'open a'\nreplace = \"open a\\nnote\"";
    let expecting = |line| format!("{insert}\nexpect = {{ category = 'late-use', line = {line} }}");
    let cases = [
        case("moved", "control", insert),
        case("same-number", "x", &expecting(2)),
        case("already", "x", &expecting(3)),
    ];
    fixture.write("cases.toml", TOOLS.to_owned() + &cases.concat());
    judge(&fixture).gives(&[
        ("moved", "quiet"),
        ("same-number", "missed/no-finding"),
        ("already", "invalid/refused"),
    ]);
}

#[test]
fn a_finding_can_be_expected_in_a_file_that_the_edit_leaves_alone() {
    let fixture = with_script("grep -q 'close b' \"$1\" || echo 'main.toy:2: lost [leak]'");
    let expecting = |at: &str| {
        let expect = format!("expect = {{ category = 'leak', file = 'main.toy', at = '{at}' }}");
        case(
            at,
            "x",
            &format!("find = 'close b'\nreplace = ''\n{expect}"),
        )
    };
    let cases = format!("{}{}", expecting("first"), expecting("second"));
    fixture
        .write("main.toy", "first\nsecond\n")
        .append("cases.toml", &cases);
    judge(&fixture).gives(&[
        ("first", "missed/wrong-place"),
        ("second", "detected"),
        ("lost.2", "missed/wrong-place"),
    ]);
}

#[test]
fn a_false_alarm_alone_counts_as_a_miss() {
    let fixture = toy();
    fixture.append("checker.awk", r#"$2 == "c" { say(NR, "odd-name") }"#);
    let judged = judge(&fixture);
    judged.gives(&DEFECTS.map(|id| (id, "detected")));
    judged.gives(&[("rename", "false-alarm")]).run.exits(2);
    judged.run.says("$ mutate cases cases.toml --case rename");
    let replayed = Answered::of(&fixture, &["cases", "cases.toml", "--case", "rename"]);
    assert_eq!(
        replayed.outcomes(),
        [("rename", "false-alarm".to_owned())].into()
    );
}

#[test]
fn an_edit_that_does_not_apply_or_compile_is_invalid() {
    let fixture = toy();
    fixture.write(
        "stale.patch",
        "--- a/p\n+++ b/p\n@@ -1 +1 @@\n-open z\n+open y\n",
    );
    let edits = [
        ("absent", "find = 'open z'\nreplace = ''"),
        ("ambiguous", "find = 'close'\nreplace = 'use'"),
        ("same", "find = 'use a'\nreplace = 'use a'"),
        ("stale", "patch = 'stale.patch'"),
        ("broken", "find = 'close a'\nreplace = 'clos a'"),
    ];
    let expect = "expect = { category = 'leak', line = 1 }";
    let cases = edits.map(|(id, edit)| case(id, "x", &format!("{edit}\n{expect}")));
    fixture.write("cases.toml", TOOLS.to_owned() + &cases.concat());
    let judged = judge(&fixture);
    judged.gives(&["absent", "ambiguous", "same", "stale"].map(|id| (id, "invalid/patch-failed")));
    judged
        .gives(&[("broken", "invalid/compile-error")])
        .run
        .exits(5)
        .says("error: clos");

    fixture.append("program.toy", "nonsense\n");
    judge(&fixture)
        .gives(&[("broken", "invalid/refused")])
        .run
        .exits(4);
}

#[test]
fn a_patch_applies_at_an_offset_and_whatever_the_line_endings() {
    let fixture = toy();
    let patch = "--- a/p\n+++ b/p\n@@ -1,3 +1,4 @@\n open b\n+close a\n use a\n close a\n";
    let cases = case(
        "patched",
        "x",
        "patch = 'p.patch'\nexpect = { category = 'late-use', line = 3 }",
    );
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    fixture
        .write("program.toy", PROGRAM.replace('\n', " \r\n"))
        .write(
            "p.patch",
            windows(&patch.replace("b\n", "b \n").replace("a\n", "a \n")),
        )
        .write("cases.toml", windows(&format!("{TOOLS}{cases}")));
    let judged = judge(&fixture);
    judged.gives(&[("patched", "detected")]);
    let written = fixture.read(fixture.outside("out/cases-evidence/patched.patch"));
    assert!(
        written.contains("\n+close a \r\n use a \r\n"),
        "{written:?}"
    );
}

#[test]
fn a_crash_a_hang_or_a_finding_that_does_not_repeat_is_an_infra_error() {
    let analyze = "awk -f checker.awk \"$1\"";
    let fixture = with_script(&format!(
        "{analyze}; [ -z \"$({analyze})\" ] || kill -SEGV $$"
    ));
    judge(&fixture)
        .gives(&[("early", "infra-error/crash"), ("rename", "quiet")])
        .run
        .exits(3);

    let only_early = ["cases", "cases.toml", "--case", "early"];
    fixture.write("analyzer.sh", format!("{analyze}; sleep 600"));
    let hurried = Answered::of(&fixture, &[&only_early[..], &["--timeout=0.5"]].concat());
    hurried.gives(&[("early", "infra-error/timeout")]);
    hurried.run.says("--case early --timeout=0.5");
    assert_eq!(fixture.processes(), [""; 0]);

    let mark = fixture.outside("mark").display().to_string();
    let fixture_once = with_script(&format!("[ -s '{mark}' ] || {analyze} | tee '{mark}'"));
    Answered::of(&fixture_once, &only_early).gives(&[("early", "infra-error/flaky")]);
}

#[test]
fn a_witness_sets_aside_what_it_cannot_show() {
    let fixture = toy();
    let unsafe_control = case("unsafe", "control", "find = 'close a'\nreplace = 'note'");
    let witness = "[witness]\ncommand = ['sh', 'witness.sh', '{file}', '{category}']\n";
    fixture.write(
        "cases.toml",
        format!("{TOOLS}{witness}{CASES}{unsafe_control}"),
    );
    fixture.write(
        "witness.sh",
        "[ $2 = twice ] || ! awk -f checker.awk \"$1\" | grep $2",
    );
    let judged = judge(&fixture);
    judged.gives(&[
        ("early", "detected"),
        ("again", "equivalent/unresolved"),
        ("rename", "quiet"),
        ("unsafe", "invalid/unsafe-control"),
    ]);
    judged.run.exits(0).says("Missed 0 of 3 defects");
    assert_eq!(judged.row("early")["witness"], "defect");

    fixture.write("witness.sh", "exit 1");
    let judged = judge(&fixture);
    judged
        .gives(&[("again", "detected")])
        .run
        .says("shows nothing about edits");
    assert_eq!(judged.row("again")["witness"], "unwitnessed");

    fixture.write("witness.sh", "exit 2");
    judge(&fixture)
        .gives(&[("again", "infra-error/crash")])
        .run
        .exits(3);
}

#[test]
fn further_analyzers_get_a_column_and_fail_nothing() {
    let fixture = toy();
    let sarif = r#"{"runs": [{"results": [%s]}]}"#;
    let result =
        r#"{"ruleId": "R7", "locations": [{"physicalLocation": {"region": {"startLine": 1}}}]}"#;
    let script =
        format!("printf '{sarif}' \"$(grep -q 'close a' \"$1\" || echo '{result}')\" > \"$2\"");
    fixture.write("second.sh", script).append(
        "cases.toml",
        "[[other]]\ncommand = ['no-such-analyzer', '{file}']\n\
         [[other]]\nname = 'second'\ncommand = ['sh', 'second.sh', '{file}', '{scratch}/log']\n\
         report = '{scratch}/log'\ncategories = { leak = ['R7'] }\n",
    );
    let judged = judge(&fixture);
    judged
        .run
        .exits(0)
        .says("lost.1 unwitnessed Detected not tested Detected");
    judged
        .run
        .says("lost.2 unwitnessed Detected not tested Missed");
    assert_eq!(
        judged.row("early")["others"]["no-such-analyzer"]["verdict"],
        "not-tested"
    );
}

#[test]
fn odd_file_names_reach_commands_whole_and_no_command_touches_the_users_tree() {
    let name = "my \"own\" $(it's) {scratch}.toy";
    let fixture = with_script(
        "[ $# = 1 ] && [ ! -e litter ] || exit 9\nawk -f checker.awk \"$1\"\n\
         touch litter; echo spoilt >\"$1\"; rm checker.awk",
    );
    fixture
        .write(name, PROGRAM)
        .replace("cases.toml", "\"program.toy\"", &format!("{name:?}"));
    fixture.commit("cases");
    let before = fixture.contents();
    let judged = judge(&fixture);
    judged
        .gives(&DEFECTS.map(|id| (id, "detected")))
        .run
        .exits(0);
    assert_eq!(judged.row("early")["after"][0]["file"], name);
    fixture.mutate(&["cases", "cases.toml"]).exits(0);
    assert!(fixture.root.join("target/mutate/cases.json").exists());
    assert_eq!(fixture.contents(), before);
    assert_eq!(fixture.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_analyzer_may_be_built_first_or_be_ignored_by_git() {
    let fixture = toy();
    fixture
        .write("checker.in", CHECKER)
        .write(".gitignore", "checker.awk")
        .commit("cases");
    judge(&fixture).run.exits(0);
    fixture.write("checker.awk", "");
    fixture.replace(
        "cases.toml",
        "findings =",
        "build = ['cp', 'checker.in', 'checker.awk']\nfindings =",
    );
    judge(&fixture).run.exits(0);
    fixture.replace("cases.toml", "checker.in", "missing");
    fixture
        .mutate(&["cases", "cases.toml"])
        .exits(4)
        .says("`cp missing checker.awk` fails");
}

#[test]
fn a_mistake_in_the_file_is_reported_with_its_line() {
    let mistakes = [
        (
            "findings =",
            "finding =",
            "unknown key `finding`. Did you mean `findings`?",
        ),
        (
            "findings = \"lines\"",
            "pattern = '(?<line>.)'",
            "needs the groups",
        ),
        (COMMAND, "[]", "a command needs a program"),
        (COMMAND, "['no-such-analyzer']", "cannot be run"),
        (
            "id = \"again\"",
            "id = 'early'",
            "two cases have the id `early`",
        ),
        ("id = \"again\"", "id = '../up'", "cannot be an id"),
        (
            "[\"program.toy\"]",
            "['../elsewhere.toy']",
            "could not read",
        ),
        (
            r"'^close (\w+)\n'",
            "'(close'",
            "not a valid regular expression",
        ),
        (r"'^close (\w+)\n'", "'shut'", "matches nothing"),
        ("line = 3", "line = 30", "has no line 30"),
        ("line = 3", "at = 'close a'", "more than once"),
        ("line = 3", "line = 3, at = 'use a'", "only one of"),
        (
            "all = true",
            "expect = { category = 'leak' }",
            "a control expects no finding",
        ),
    ];
    for (old, new, complaint) in mistakes {
        let fixture = toy();
        let text = fixture.read("cases.toml");
        let line = 1 + text[..text.find(old).unwrap()].matches('\n').count();
        fixture.replace("cases.toml", old, new);
        let run = fixture.mutate(&["cases", "cases.toml"]);
        run.exits(1)
            .says(&format!("cases.toml:{line}: "))
            .says(complaint);
    }
}

#[test]
fn someone_elses_results_are_left_alone() {
    let fixture = toy();
    fixture.write("docs/cases.md", "mine");
    let run = fixture.mutate(&["cases", "cases.toml", "--out", "docs"]);
    run.exits(1).says("did not write");
    assert_eq!(fixture.read("docs/cases.md"), "mine");
}
