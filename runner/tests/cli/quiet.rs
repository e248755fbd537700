//! How much the terminal says of red cases.

use crate::support::Project;

#[test]
fn rows_that_fail_for_one_reason_tell_it_once() {
    let names: Vec<String> = (1..=20).map(|row| format!("Zoë {row}")).collect();
    let project = Project::with(&format!(
        r#"[[case]]
        name = "rows"
        matrix.name = {names:?}
        skill.step = [{{ run = "case {{{{name}}}} in *' 7') echo disk full;; *) echo no {{{{name}}}} {{{{unique}}}};; esac; exit 30" }}]
        "#
    ));
    let ran = project
        .run(&["run"])
        .exits(1)
        .prints("18 more cases: 2, 3, 4, 5, 6, 8, 9,")
        .mentions("/failure/message", "disk full");
    let told: Vec<&str> = ran.stdout.lines().filter(|line| line.starts_with("FAIL ")).collect();
    assert_eq!(told, ["FAIL a::rows::1   step 1: command-failed", "FAIL a::rows::7   step 1: command-failed"]);
}

#[test]
fn a_red_fits_one_screen_and_the_rest_is_in_its_evidence() {
    let checks: Vec<String> = (1..=12).map(|file| format!("{{ command = 'echo {file}', equals = 'x' }}")).collect();
    let project = Project::with(&format!(
        "[[case]]\nname = 'long'\nskill.step = [{{ run = 'seq 101 130; exit 1' }}]\ntruth = [{}]",
        checks.join(",\n")
    ));
    let ran = project.run(&["run"]).exits(1).prints("130\n").prints("in failure.txt of the evidence");
    let red: Vec<&str> =
        ran.stdout.lines().skip_while(|line| !line.starts_with("FAIL ")).take_while(|line| !line.is_empty()).collect();
    assert!(red.len() <= 24, "{}", ran.stdout);
    let whole = project.read(".teachreplay/runs/latest/a/long/failure.txt");
    assert!(whole.contains("115\n") && whole.contains("echo 12"), "{whole}");
}
