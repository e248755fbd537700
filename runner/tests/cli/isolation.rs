//! What goes from one case to the next to save time, and that no state goes with it.

use crate::support::{Project, pages_app, repository};

/// Three scripts from long ago. `first.js` and `late.js` say "Old", and `new.js` is longer.
const SCRIPTS: &str = r#"
    echo "document.body.append('Old first')" >first.js
    echo "document.body.append('Old late')" >late.js
    echo "document.body.append('New version')" >new.js
    touch -t 202001010000 first.js late.js new.js
"#;

/// Runs `cases` in order, after one that has loaded `first.js` and `late.js`.
fn after_a_warm_up(cases: &str) {
    let app = repository("fixtures/static-files/app.py");
    Project::with(&format!(
        "parallel = false\ntimeout = '2s'\n\
         [app]\ncopy = ['{app}']\nstart = 'python3 app.py $PORT'\nbefore_each = 'rm -f loads.txt'\n\
         [[case]]\nname = 'warm up'\nbefore = '''{SCRIPTS}'''\n\
         skill.step = [{{ goto = '/?first' }}, {{ goto = '/?late' }}]\nskill.success.text = 'Old late'\n{cases}"
    ))
    .run(&["run"])
    .exits(0);
}

#[test]
fn an_unchanged_static_file_is_not_loaded_again() {
    after_a_warm_up(
        "[[case]]
        name = 'again'
        read_only = true
        skill = { step = [{ goto = '/?first' }], success.text = 'Old first' }
        truth = [{ file = 'loads.txt', exists = false }]",
    );
}

#[test]
fn a_file_that_a_hook_has_changed_is_loaded_anew() {
    for hook in ["cp new.js first.js", "cp -p new.js first.js"] {
        after_a_warm_up(&format!(
            "[[case]]
            name = 'changed'
            before = '{hook}'
            skill = {{ step = [{{ goto = '/?first' }}], success.text = 'New version' }}"
        ));
    }
}

#[test]
fn a_file_that_a_step_has_changed_is_loaded_anew() {
    for step in [
        "{ run = 'cp -p new.js late.js' }",
        "{ request = 'POST /deploy', status = 303 }",
        "{ click = { role = 'button', name = 'Deploy' } }",
    ] {
        after_a_warm_up(&format!(
            "[[case]]
            name = 'changed'
            skill.step = [{{ goto = '/?first' }}, {step}, {{ click = {{ role = 'link', name = 'Later' }} }}]
            skill.success.text = 'New version'"
        ));
    }
}

#[test]
fn a_script_that_is_no_static_file_is_loaded_by_each_case() {
    after_a_warm_up(
        "[[case]]
        name = 'counted'
        vars.count = ''
        matrix.count = [1, 2, 3]
        skill = { step = [{ goto = '/?count' }], success.text = 'Loading {{count}}' }",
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
