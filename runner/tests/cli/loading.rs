//! Bad files: the place, the cause and the fix, and nothing runs.

use crate::support::Project;

const SUITE: &str = "suites/signup.suite.toml";
const SKILL: &str = "suites/signup.skill.toml";

#[test]
fn errors_name_the_place_and_the_fix() {
    let faults = [
        (SKILL, "fill = {", "fil = {"),
        (SKILL, "role = \"button\"", "role = \"buton\""),
        (SKILL, "value = \"{{plan}}\"", "value = \"{{plna}}\""),
        (SKILL, "version = 1", "version = 2"),
        (SKILL, "[success]\ntext = \"Welcome, {{name}}\"", ""),
        (SKILL, "goto = \"/signup\"", "run = \"echo `cat {{name}}`\""),
        (SKILL, "goto = \"/signup\"", "use = \"signup.skill.toml\""),
        (SKILL, "goto = \"/signup\"", "goto = \"/signup\"\npress = \"Enter\""),
        (SKILL, "goto = \"/signup\"", "goto = \"/signup"),
        (SUITE, "version = 1", "timeout = 5"),
        (SUITE, "name = \"defaults\"", "name = \"defaults\"\ninputs = { nmae = \"x\" }"),
        (SUITE, "name = \"defaults\"", "name = \"defaults\"\ninputs = { name = \"Sam {{uniqe}}\" }"),
        (SUITE, "name = \"defaults\"", "name = \"plan removed\""),
        (SUITE, "signup.skill.toml", "singup.skill.toml"),
        (SUITE, "step = \"plan\"", "step = \"plans\""),
        (SUITE, "[\"Free\", \"Team\"]", "[]"),
        (SUITE, ", unchanged = true", ""),
        (SUITE, "version = 1", "computer = \"lokal\""),
        ("suites/signup.mock.toml", "{{plan}}", "{{plam}}"),
    ];
    let told = faults.map(|(file, old, new)| {
        let project = Project::signup();
        project
            .write("suites/0.suite.toml", "skill.step = [{ run = 'touch $PROJECT/ran' }]\ncase = [{ name = 'first' }]");
        project.edit(file, old, new);
        let ran = project.run(&["run"]).exits(2);
        assert!(ran.stdout.is_empty() && !project.path("ran").exists());
        assert_eq!(project.run(&["check"]).exits(2).stderr, ran.stderr);
        ran.stderr
    });
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let axis = format!("{:?}", (0..200).collect::<Vec<_>>());
    let matrix = format!(
        "skill.step = [{{ run = 'true' }}]\n[[case]]\nname = 'x'\nvars = {{ a = 1, b = 1, c = 1 }}\nmatrix = {{ a = {axis}, b = {axis}, c = {axis} }}"
    );
    let heavy = matrix.replace(&format!("c = {axis}"), &format!("c = ['{}']", "x".repeat(20_000)));
    let steps = format!("case = [{{ name = 'x' }}]\nskill.step = [{}]", "{ run = 'true' },".repeat(2001));
    let nested = format!("vars = {}", "[".repeat(100_000));
    for (suite, why) in [
        (matrix, "too many cases"),
        (heavy, "256 MiB of values"),
        (steps, "at most 2000 steps"),
        (nested, "not valid TOML"),
        ("#".repeat(17 << 20), "limit of 16 MiB"),
    ] {
        Project::with(&suite).run(&["check"]).exits(2).warns(why);
    }
}

#[test]
fn skills_cannot_multiply_a_value_without_end() {
    let project = Project::new();
    for level in 0..15 {
        let step = match level {
            14 => "run = 'echo {{a}}'".into(),
            _ => format!("use = '{}.skill.toml', with.a = '{}'", level + 1, "{{a}}".repeat(10)),
        };
        project.write(&format!("{level}.skill.toml"), format!("id = 'x'\ninputs.a = {{}}\nstep = [{{ {step} }}]"));
    }
    project.run(&["check", "0.skill.toml"]).exits(2).stderr_is_pinned();
}

#[test]
fn a_value_of_a_case_cannot_refer_to_what_it_cannot_have() {
    let doubling = (1..40).map(|at| format!("vars.v{at} = '{{{{v{0}}}}}{{{{v{0}}}}}'\n", at - 1)).collect::<String>();
    for (values, why) in [
        ("vars = { folder = 'a', path = '{{Foldr}}/b' }".to_owned(), "did you mean `folder`?"),
        ("vars.path = '{{n}}'".into(), "is read by a step"),
        (format!("vars.v0 = 'x'\n{doubling}"), "grow by more than 64 KiB"),
    ] {
        let suite = format!("skill.step = [{{ run = 'echo 1', into = 'n' }}]\n[[case]]\nname = 'x'\n{values}");
        Project::with(&suite).run(&["check"]).exits(2).warns(why);
    }
}

#[test]
fn unchanged_cannot_depend_on_what_a_step_reads() {
    let case = "case = [{ name = 'x', truth = [{ file = '{{p}}', unchanged = true }] }]";
    let project = Project::with(&format!("skill.step = [{{ run = 'echo f', into = 'p' }}]\n{case}"));
    project.run(&["check"]).exits(2).stderr_is_pinned();
}

#[test]
fn schemas_have_the_keys_that_the_readers_take() {
    let step = |entry: &str| format!("id = 'x'\nsuccess.text = 'x'\n[[step]]\n{entry}");
    let case = |entry: &str| format!("skill.step = [{{ run = 'true' }}]\n[[case]]\nname = 'x'\n{entry}");
    let control = |entry: &str| format!("[[page]]\npath = '/'\n[[page.control]]\nrole = 'button'\n{entry}");
    let probes = [
        ("suite", "Suite", "qqqqqq = 1".to_owned()),
        ("suite", "App", "app.qqqqqq = 1".into()),
        ("suite", "Browser", "browser.qqqqqq = 1".into()),
        ("suite", "Check", "truth = [{ qqqqqq = 1 }]".into()),
        ("suite", "Case", case("qqqqqq = 1")),
        ("suite", "Expect", case("expect.qqqqqq = 1")),
        ("suite", "Drift", case("drift = [{ qqqqqq = 1 }]")),
        ("skill", "Skill", "qqqqqq = 1".into()),
        ("skill", "Input", "id = 'x'\ninputs.a.qqqqqq = 1".into()),
        ("skill", "Step", step("qqqqqq = 1")),
        ("skill", "Target", step("click.qqqqqq = 1")),
        ("skill", "Condition", step("wait.qqqqqq = 1")),
        ("mock", "Mock", "qqqqqq = 1".into()),
        ("mock", "Page", "page = [{ qqqqqq = 1 }]".into()),
        ("mock", "Command", "command = [{ qqqqqq = 1 }]".into()),
        ("mock", "Http", "http = [{ qqqqqq = 1 }]".into()),
        ("mock", "Control", control("qqqqqq = 1")),
        ("mock", "Effect", control("on_click.qqqqqq = 1")),
        ("mock", "Change", control("changes = [{ qqqqqq = 1 }]")),
    ];
    let project = Project::new();
    for (format, table, text) in probes {
        let file = format!("x.{format}.toml");
        project.write(&file, text);
        let refusal = project.run(&["check", &file]).stderr;
        let mut read: Vec<&str> = refusal
            .split("expected one of: ")
            .nth(1)
            .unwrap_or_else(|| panic!("{refusal}"))
            .trim()
            .split(", ")
            .collect();
        let schema: serde_json::Value = serde_json::from_str(&project.run(&["schema", format]).stdout).unwrap();
        let properties =
            if schema["title"] == table { &schema["properties"] } else { &schema["definitions"][table]["properties"] };
        let mut described: Vec<&str> = properties.as_object().unwrap().keys().map(String::as_str).collect();
        read.sort_unstable();
        described.sort_unstable();
        assert_eq!(read, described, "{table}");
    }
}
