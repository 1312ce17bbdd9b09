//! Users' text stays text on its way from their project into every output.

use crate::fixture::Fixture;

const HOSTILE: &str = "<script>x</script> | ``` ::error::x \x1b[2J ##[error]";

#[test]
fn hostile_source_test_names_and_reasons_stay_text() {
    let fixture = Fixture::new();
    let comment = format!("other.closed, /* {HOSTILE}\n::error::x */");
    fixture.replace("src/lib.rs", "other.closed,", &comment);
    // A doctest is named after its file, which is the one way to give a test any name.
    let file = HOSTILE.replace('/', "");
    fixture.append(
        "src/lib.rs",
        &format!("#[path = {:?}]\npub mod named;\n", format!("{file}.rs")),
    );
    let doctest = "//! ```\n//! let one = flow::State { open: 1, closed: 0 };\n//! assert_eq!(one.join(&one), one);\n//! ```\n";
    fixture.write(format!("src/{file}.rs"), doctest);

    let judging = fixture.judge_with(fixture.judging(&[]).env("GITHUB_ACTIONS", "true"));
    judging.as_usual();
    let ids = judging.ids("closed");
    assert!(
        judging.losing("closed")[0]["reached_by"]
            .to_string()
            .contains("<script>")
    );
    let reason = format!("{HOSTILE}\n::error::x");
    let mut runs = vec![fixture.then(&["accept", ids[0], "--as", "known", "--reason", &reason])];
    for format in ["table", "markdown", "html", "sarif", "github"] {
        runs.push(fixture.then(&["report", "--format", format]));
    }
    runs.extend([
        fixture.then(&["show", ids[0]]),
        fixture.then(&["review"]),
        fixture.then(&["list"]),
        fixture.then(&["list", "--diff"]),
    ]);
    runs.push(fixture.judge(&[]).run);

    for run in runs.iter().chain([&judging.run]) {
        assert!(!run.stdout.is_empty(), "{run:?}");
        for line in run.stdout.lines().chain(run.stderr.lines()) {
            let is_ours = line.starts_with("::error file=src/lib.rs,");
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!((is_ours || !is_command) && !line.contains('\x1b'), "{line}");
        }
    }
    let [_, table, markdown, html, sarif, ..] = &runs[..] else {
        unreachable!()
    };
    table.says("known: <script>x</script>");
    markdown.says(r"known: &lt;script&gt;x&lt;/script&gt; \| \`\`\`");
    assert_eq!(html.stdout.matches("<script").count(), 1);
    let log: serde_json::Value = serde_json::from_str(&sarif.stdout).unwrap();
    assert!(
        log["runs"][0]["properties"]["accepted"]
            .to_string()
            .contains("known: <script>x</script>")
    );
}
