//! What goes from one case to the next to save time, and that no state goes with it.

use crate::support::{Project, pages_app, repository};

/// Three scripts from long ago, which are put back before each case. `new.js` is longer than the others.
const SCRIPTS: &str = r#"
    echo "document.body.append('Old first')" >first.js
    echo "document.body.append('Old late')" >late.js
    echo "document.body.append('New version')" >new.js
    touch -t 202001010000 first.js late.js new.js
    rm -f loads.txt
"#;

/// A skill that goes to the page of each script in `pages`, does `step`, and must then show the input `text`.
fn skill(pages: &[&str], step: &str) -> String {
    let gotos: String = pages.iter().map(|page| format!("{{ goto = '/?{page}' }}, ")).collect();
    format!("id = 'a'\ninputs.text = {{}}\nstep = [{gotos}{step}]\nsuccess.text = '{{{{text}}}}'")
}

/// Runs `cases` in order. Their skill is `own`, unless they name `both.skill.toml`, which loads both old scripts.
fn expect_to_pass(own: &str, cases: &str) {
    let app = repository("fixtures/static-files/app.py");
    let project = Project::with(&format!(
        "parallel = false\ntimeout = '2s'\nskill = 'own.skill.toml'\ncase = [{cases}]\n\
         [app]\ncopy = ['{app}']\nstart = 'python3 app.py $PORT'\nbefore_each = '''{SCRIPTS}'''"
    ));
    project.write("suites/own.skill.toml", own);
    project.write("suites/both.skill.toml", skill(&["first", "late"], ""));
    project.run(&["run"]).exits(0);
}

#[test]
fn an_unchanged_static_file_is_not_loaded_again() {
    expect_to_pass(
        &skill(&["first"], ""),
        "{ name = 'cold', inputs.text = 'Old first', truth = [{ file = 'loads.txt', lines = 1 }] },
        { name = 'warm', inputs.text = 'Old first', read_only = true, truth = [{ file = 'loads.txt', exists = false }] }",
    );
}

#[test]
fn a_file_that_a_hook_has_changed_is_loaded_anew() {
    for hook in ["cp new.js first.js", "cp -p new.js first.js"] {
        let cases = format!(
            "{{ name = 'old', inputs.text = 'Old first' }}, {{ name = 'new', before = '{hook}', inputs.text = 'New version' }}"
        );
        expect_to_pass(&skill(&["first"], ""), &cases);
    }
}

/// Steps that replace `late.js`, and then go to its page.
const DEPLOYMENTS: [&str; 3] = [
    "{ run = 'cp -p new.js late.js' }, { click = { role = 'link', name = 'Later' } }",
    "{ request = 'POST /deploy', status = 303 }, { click = { role = 'link', name = 'Later' } }",
    "{ click = { role = 'button', name = 'Deploy' } }",
];

/// A case of the suite's own skill, twice, each time after one that has loaded both old scripts.
fn in_turns(text: &str) -> String {
    let pair = |round| {
        format!(
            "{{ name = 'both {round}', skill = 'both.skill.toml', inputs.text = 'Old late' }},
            {{ name = 'own {round}', inputs.text = '{text}' }},"
        )
    };
    pair(1) + &pair(2)
}

#[test]
fn a_file_that_a_step_has_changed_is_not_taken_from_an_earlier_case() {
    for steps in DEPLOYMENTS {
        expect_to_pass(&skill(&["first"], steps), &in_turns("New version"));
    }
}

#[test]
fn a_case_meets_the_stale_file_that_it_has_cached_itself() {
    for steps in DEPLOYMENTS {
        expect_to_pass(&skill(&["late"], steps), &in_turns("Old late"));
    }
}

#[test]
fn a_script_that_is_no_static_file_is_loaded_by_each_case() {
    expect_to_pass(
        &skill(&["count"], ""),
        "{ name = 'counted', matrix.text = ['Loading 1', 'Loading 2', 'Loading 3'] }",
    );
}

#[test]
fn a_worker_leaves_nothing_to_the_next_case() {
    Project::with(&format!(
        "parallel = false
        [[case]]
        name = 'worker'
        vars = {{ kind = '', leaves = '', round = '' }}
        matrix.kind = ['Worker', 'SharedWorker']
        matrix.leaves = ['memory', 'database', 'cache', 'file', 'password', 'cookie', 'answer']
        matrix.round = [1, 2]
        skill.step = [{{ goto = '/workers.html?kind={{{{kind}}}}&leaves={{{{leaves}}}}' }}]
        skill.success.text = 'Found nothing'\n{}",
        pages_app()
    ))
    .run(&["run"])
    .exits(0);
}
