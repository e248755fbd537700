//! Each source and assertion, here and over SSH. A case's name says whether its checks hold.

use crate::support::sshd::Sshd;
use crate::support::{Project, pages_app};

const CASES: &[(&str, &str)] = &[
    (
        "held",
        r#"file = "text", equals = "one\ntwo", contains = ["one", "two"], not_contains = "three", lines = 2, matches = "^one\\s+two$""#,
    ),
    ("broken", r#"file = "text", equals = "one""#),
    ("broken", r#"file = "text", lines = 3"#),
    ("broken", r#"file = "text", matches = "{{dots}}""#),
    ("broken", r#"file = "absent", not_contains = "x""#),
    ("held", r#"file = "absent/deeper", exists = false"#),
    ("held", r#"file = "empty", sha256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855""#),
    ("broken", r#"file = "text", sha256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855""#),
    ("held", r#"file = "text", unchanged = true"#),
    ("broken", r#"file = "grows", unchanged = true"#),
    ("held", r#"file = "big", contains = "needle", lines = 1"#),
    ("held", r#"file = "data.json", json = "/a/1/b", equals = "12345678901234567890.50""#),
    ("held", r#"file = "data.json", json = "/c", exists = false"#),
    ("broken", r#"file = "text", json = "/c", exists = false"#),
    ("held", r#"file = "rows.csv", csv = { id = "007", "Full name" = "A, B" }, count = 1"#),
    ("broken", r#"file = "rows.csv", csv = { id = "7" }"#),
    (
        "held",
        r#"sqlite = "db", query = "select name, price, note from t where name = {{quote}}", rows = [["{{quote}}", 1.50, "NULL"]]"#,
    ),
    (
        "held",
        r#"sqlite = "db", query = "select 1 from t where name like '%{{quote}}' and price > ?", params = [1], count = 1"#,
    ),
    ("broken", r#"sqlite = "db", query = "select 1 from t where name = '{{attack}}'", count = 1"#),
    ("broken", r#"sqlite = "db", query = "select name from t", rows = []"#),
    ("held", r#"command = "printf %s {{quote}}; exit 2", exit = 2, equals = "O'Neil""#),
    ("broken", r#"command = "false""#),
    ("held", r#"http = "/common.js", status = 200, contains = "window.save""#),
    ("broken", r#"http = "/common.js?status=500""#),
    ("broken", r#"http = "/echo?redirect=/common.js", not_contains = "Sam""#),
    ("held", r#"http = "/echo?redirect=/common.js", status = 302"#),
    ("held", r#"file = "late", exists = true, within = "20s""#),
    ("broken", r#"file = "late", exists = false, within = "20s""#),
];

fn judge(project: &Project, computer: &str) {
    // The database stays open, so that its row is in the write-ahead log alone.
    let database = rusqlite::Connection::open(project.path("db")).unwrap();
    database.execute_batch("pragma journal_mode = wal; create table t (name, price real, note); insert into t values ('O''Neil', 1.5, null)").unwrap();
    project.write("suites/text", "one\ntwo\n");
    project.write("suites/empty", "");
    project.write("suites/big", format!("{}needle{}", "\u{1}é%\\'".repeat(43_690), "-".repeat(600_000)));
    project.write("suites/data.json", "\u{feff}{\"a\": [0, {\"b\": 12345678901234567890.50}]}");
    project.write("suites/rows.csv", "ID;full name\r\n007;A, B\r\n");
    let case = |(at, (truth, check)): (usize, &(&str, &str))| {
        let check = check.replace("sqlite = \"db\"", &format!("sqlite = {:?}", project.path("db")));
        let late = if check.contains("late") { "skill.step = [{ run = '(sleep 0.2; touch late) &' }]" } else { "" };
        format!("[[case]]\nname = '{at} {truth}'\nbefore = 'rm -f late'\ntruth = [{{ {check} }}]\n{late}\n")
    };
    let head = "read_only = true\nskill.step = [{ run = 'echo >> grows' }]\nvars = { quote = \"O'Neil\", dots = '...', attack = \"' or ''='\" }\n";
    let app = pages_app().replace("copy = [", "copy = ['text', 'empty', 'big', 'data.json', 'rows.csv', ");
    project
        .write("suites/a.suite.toml", format!("{head}{app}{}", CASES.iter().enumerate().map(case).collect::<String>()));
    let ran = project.run(&["run", "--computer", computer]).exits(1);
    assert_eq!(ran.column("truth"), CASES.iter().map(|(truth, _)| *truth).collect::<Vec<_>>(), "{}", ran.stdout);
    project.expect_nothing_left();
}

#[test]
fn checks_are_judged_on_this_machine() {
    judge(&Project::new(), "local");
}

#[test]
fn checks_are_judged_alike_over_ssh() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    judge(&project, &sshd.address());
}

/// Each case reads 7, of which every source knows already, and 8, which its skill then stores.
fn judge_read_values(project: &Project, computer: &str) {
    project.write(
        "suites/store.sh",
        r#"mkdir -p orders; echo "order $1" | tee -a log.txt > "orders/$1.txt"; echo "$1" >> rows.csv
        python3 -c 'import sqlite3, sys; sqlite3.connect("db").executescript(sys.argv[1])' \
          "create table if not exists t (n integer); insert into t values ($1)"
        cp db "orders/$1.db"; cp log.txt pages"#,
    );
    let checks = [
        "file = 'log.txt', contains = 'order {{n}}'",
        "file = 'rows.csv', csv.n = '{{n}}'",
        "file = './orders/{{n}}.txt', contains = 'order'",
        "file = '{{here}}/orders/{{n}}.txt', exists = true",
        "sqlite = 'db', query = 'select distinct 1 from t where n = {{n}}', count = 1",
        "sqlite = 'orders/{{n}}.db', query = 'select distinct 1 from t', count = 1",
        "command = 'cat log.txt', matches = 'order {{n}}'",
        "http = '/log.txt', contains = 'order {{n}}'",
    ];
    let mut suite = String::from(
        "skill.step = [{ run = 'sh store.sh 8; echo {{number}}', into = 'n' }, { run = 'pwd', into = 'here' }]\n",
    );
    suite += &pages_app().replace("copy = [", "copy = ['store.sh', ");
    for (at, check) in checks.iter().enumerate() {
        suite += &format!("[[case]]\nname = '{at}'\nmatrix.number = [7, 8]\ntruth = [{{ {check} }}]\n");
        suite += "before = 'rm -rf orders db; echo n > rows.csv; sh store.sh 7'\n";
    }
    project.write("suites/a.suite.toml", suite);
    let ran = project.run(&["run", "--computer", computer]).exits(1);
    assert_eq!(ran.column("truth"), ["vacuous", "held"].repeat(checks.len()), "{}", ran.stdout);
}

#[test]
fn a_read_value_that_was_there_before_proves_nothing() {
    judge_read_values(&Project::new(), "local");
}

#[test]
fn nor_does_it_over_ssh() {
    let project = Project::new();
    let sshd = Sshd::start(&project, "");
    judge_read_values(&project, &sshd.address());
}

#[test]
fn a_number_binds_as_a_number_and_digits_as_text() {
    let project = Project::with(
        r#"
        read_only = true
        skill = { inputs.v.default = 1.5, step = [{ run = "touch db" }] }
        vars = { kind = "integer", limit = 50 }
        truth = [{ sqlite = "db", query = "select typeof({{v}}), typeof(?), '{{v}}'", params = ["{{v}}"], rows = [["{{kind}}", "{{kind}}", "{{v}}"]] }]
        case = [
          { name = "default", vars.kind = "real" },
          { name = "input", inputs.v = 1_000 },
          { name = "var", vars.v = -5 },
          { name = "reference", inputs.v = "{{limit}}" },
          { name = "matrix", inputs.v = "7", matrix.v = [0x10] },
          { name = "digits", inputs.v = "50", vars.kind = "text" },
          { name = "digits in a matrix", matrix.v = ["007"], vars.kind = "text" },
        ]"#,
    );
    project.run(&["run"]).exits(0);
}

/// Answers with the request's headers, encoded as the query says.
const MIRROR: &str = r#"
import gzip, http.server, sys, urllib.parse, zlib

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query))
        charset, encoding = query.get("charset", "utf-8"), query.get("encoding", "identity")
        body = f"{self.headers}Привет".encode(charset)
        body = {"gzip": gzip.compress(body), "deflate": zlib.compress(body)}.get(encoding, body)
        self.send_response(200)
        self.send_header("Content-Type", f'application/x-mirror; Charset="{charset}"')
        self.send_header("Content-Encoding", encoding)
        self.end_headers()
        self.wfile.write(body)

http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"#;

#[test]
fn a_request_has_credentials_only_for_the_app_and_its_answer_is_decoded() {
    let project = Project::with(
        r#"
        read_only = true
        app = { copy = "mirror.py", start = "python3 mirror.py $PORT" }
        browser = { basic_auth = "qa:pw", headers = { X-Team = "blue", X-Api-Key = "hunter22" } }
        skill.step = [{ run = "echo $PORT", into = "port" }]
        case = [
          { name = "own", truth = [{ http = "/", matches = "(?is)blue.*hunter22.*Basic cWE6cHc=" }] },
          { name = "replaced", truth = [{ http = "/", headers.x-team = "green", contains = "green", not_contains = "blue" }] },
          { name = "other", truth = [{ http = "http://localhost:{{port}}/", not_contains = ["blue", "Basic"] }] },
          { name = "decoded", matrix.encoding = ["gzip", "deflate"], truth = [{ http = "/?charset=koi8-r&encoding={{encoding}}", contains = "Привет" }] },
          { name = "unreadable", truth = [{ http = "/?encoding=unheard-of", not_contains = "x" }] },
          { name = "secret", truth = [{ http = "/", headers.Authorization = "Bearer opensesame", contains = "nothing like opensesame" }] },
        ]"#,
    );
    project.write("suites/mirror.py", MIRROR);
    let ran = project.run(&["run"]).exits(3);
    assert_eq!(ran.column("verdict").join(" "), "passed passed passed passed passed error failed", "{}", ran.stdout);
    let told = format!("{}{}", ran.stdout, ran.report);
    assert!(!told.contains("hunter22") && !told.contains("opensesame"), "{told}");
}
