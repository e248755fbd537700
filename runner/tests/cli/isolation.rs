//! That no state goes from one case to the next.

use crate::support::{Project, pages_app, repository};

#[test]
fn each_case_begins_with_an_empty_cache() {
    // Both versions have the same length and the same time.
    let project = Project::with(&format!(
        "parallel = false
        skill.step = [{{ goto = '/?script' }}]
        skill.success.text = 'Version {{{{version}}}}'
        case = [{{ name = 'n', vars.version = '', matrix.version = [1, 1, 1, 2] }}]
        app.copy = ['{}']
        app.start = 'python3 app.py $PORT'
        app.before_each = '''echo \"document.body.append('Version {{{{version}}}}')\" > script.js; touch -t 202001010000 script.js'''",
        repository("fixtures/static-files/app.py")
    ));
    project.run(&["run"]).exits(0);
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
