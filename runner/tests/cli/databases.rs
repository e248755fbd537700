//! Truth from real PostgreSQL and MariaDB servers.

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::support::database::{DatabaseServer, PASSWORD};
use crate::support::sshd::Sshd;
use crate::support::{Project, Ran, pages_app};
use crate::teach;

const VARS: &str = r#"vars = { name = "O'Neil", one = "1", two = 2, half = 0.5, year = 2026, attack = "' or ''='\\" }"#;

/// Checks that hold on both servers.
const HELD: [&str; 13] = [
    r#"query = "select name, price, paid, note from item where id = {{one}}", rows = [["{{name}}", 12.5, true, "NULL"]]"#,
    r#"query = "select price, paid, name from item where id = {{two}}", rows = [["100.00", false, "Zoë"]]"#,
    r#"query = "select id from item where id = '{{one}}' and price > {{half}} and id > {{half}}", rows = [1]"#,
    r#"query = "select id from item where name like '%''N%{{one}}%' or name like '{{name}}%'", rows = [1]"#,
    r#"query = "select id from item where code = {{two}} and 10 > {{two}}", rows = [2]"#,
    r#"query = "select id from item where due = '{{year}}-03-01' -- {{name}}'s?", rows = [1]"#,
    r#"query = "select id from item where paid = ? and name = {{name}} and id = ?;", params = [true, "1"], rows = [1]"#,
    r#"query = "select id from item where name = {{attack}} or name = '{{attack}}'", rows = []"#,
    r#"query = "select due, sent from item where id = 1", rows = [[2026-03-01, 2026-03-01T00:30:00.50Z]]"#,
    r#"query = "select id from item", rows = [2, 1]"#,
    r#"query = "select id from item order by id desc", rows = [2, 1], count = 2, unchanged = true"#,
    r#"query = "select raw from item order by id", rows = ["x'ff01'", "text"]"#,
    r#"query = "select 1 from item where name = '?' /* ? */", count = 0"#,
];

/// Checks that do not hold, with the verdict and some of what is said.
const RED: [(&str, &str, &str); 10] = [
    (r#"query = "select id from item order by id", rows = [2, 1]"#, "failed", r#"[[\"1\"],[\"2\"]]"#),
    (r#"query = "select id from item", rows = [1, 1]"#, "failed", "false-success"),
    (r#"query = "select price from item where id = 2", rows = [1]"#, "failed", "100"),
    (r#"query = "select nmae from item", count = 0"#, "error", "nmae"),
    (r#"query = "select 1 from itme", count = 0"#, "error", "itme"),
    (r#"query = "select 1 from item where id = {{name}}", count = 0"#, "error", "O'Neil"),
    (r#"query = "select 1 from item where id = ?", params = [1, 2], count = 0"#, "error", "fewer `params`"),
    (r#"query = "delete from item returning id", count = 2"#, "error", "only reads"),
    (r#"query = "drop table item", count = 0"#, "error", "only reads"),
    (r#"query = "select 1; delete from item", count = 1"#, "error", "truth check"),
];

#[test]
fn postgres() {
    let server = DatabaseServer::postgres();
    server.execute(
        r#"create table item (id int, name text, code char(3), price numeric(8, 2), paid boolean, note text, due date,
                              sent timestamptz, raw bytea, extra jsonb);
           insert into item values
             (1, 'O''Neil', '1', 12.5, true, null, '2026-03-01', '2026-03-01 09:30:00.5', '\xff01', '{"b": [1], "a": 2}'),
             (2, 'Zoë', '2', 100, false, '', null, null, 'text', null)"#,
    );
    let own = [
        r#"query = "select extra, code from item where extra ? 'a'", rows = [['{"a":2,"b":[1]}', "1"]]"#,
        r#"query = "select id from item where id = $2 and name = $1 and $$?'$$ <> {{name}}", params = ["Zoë", 2], rows = [2]"#,
        r#"query = "select generate_series(1, 4000)", count = 4000"#,
        r#"query = "select ssl from pg_stat_ssl where pid = pg_backend_pid()", rows = [true]"#,
    ];
    try_everything(&server, &own, "select pg_sleep(60)", "sslmode=verify-full&sslrootcert");
}

#[test]
fn mariadb() {
    let server = DatabaseServer::mariadb(true);
    server.execute(
        "create table item (id int, name text, code char(3), price decimal(8, 2), paid boolean, note text, due date,
                            sent timestamp(3) null, raw blob);
         insert into item values
           (1, 'O''Neil', '1', 12.5, true, null, '2026-03-01', '2026-03-01 09:30:00.5', x'ff01'),
           (2, 'Zoë', '2', 100, false, '', null, null, 'text')",
    );
    let own = [
        r#"query = '''select `id` from item where concat('\'', name) = "\'{{name}}" # it's?''', rows = [1]"#,
        r#"query = "select b'101' | 0, cast('26:00:01' as time)", rows = [[5, "26:00:01"]]"#,
    ];
    try_everything(&server, &own, "select sleep(60)", "ssl-mode=VERIFY_IDENTITY&ssl-ca");
}

#[test]
fn a_mariadb_without_tls_is_read_unless_the_url_asks_for_tls() {
    let server = DatabaseServer::mariadb(false);
    let case = |name: &str, url: String| {
        format!("[[case]]\nname = '{name}'\ntruth = [{{ mysql = '{url}', query = 'select 1', rows = [1] }}]\n")
    };
    let plain = case("plain", server.url("127.0.0.1"));
    let required = case("required", server.url("127.0.0.1") + "?ssl-mode=REQUIRED");
    let project = Project::with(&format!("read_only = true\nskill.step = [{{ run = 'true' }}]\n{plain}{required}"));
    let ran = project.run(&["run"]).mentions("/message", "it does not offer TLS");
    assert_eq!(ran.column("verdict"), ["passed", "error"]);
}

#[test]
fn a_url_that_cannot_work_is_refused_without_showing_its_password() {
    for (url, complaint) in [
        ("mysql://qa:canary7@db/shop", "not a URL like postgres://"),
        ("postgres://qa:1/canary7@db/shop", "%2F"),
        ("postgres://qa:canary7@db/shop?sslmod=require", "`sslmod` is not understood"),
        ("postgres://qa:canary7@db/shop?sslmode=yes", "no TLS mode"),
        ("postgres://qa@db/shop?host=/run/postgresql&password=canary7", "reached by TCP"),
    ] {
        let check = format!("[[truth]]\npostgres = '{url}'\nquery = 'select 1'\ncount = 1");
        let project = Project::with(&format!("skill.step = [{{ run = 'true' }}]\n[[case]]\nname = 'a'\n{check}"));
        let ran = project.run(&["check"]).exits(2).warns(complaint);
        assert!(!ran.stderr.contains("canary7"), "{}", ran.stderr);
    }
}

/// `strict_tls` has the parameters that ask for a certificate of the very host, up to the file of the authority.
fn try_everything(server: &DatabaseServer, own_checks: &[&str], endless_query: &str, strict_tls: &str) {
    values_are_bound_and_read(server, own_checks, endless_query);
    writes_are_told_from_what_was_there(server);
    tls_checks_the_real_host_over_ssh(server, strict_tls);
    teaching_proposes_a_check(server);
}

fn check(server: &DatabaseServer, entries: &str) -> String {
    format!("{{ {} = {{ env = 'DB' }}, {entries} }}", server.kind)
}

/// Runs a suite, and makes sure that the password is nowhere in what it leaves.
fn run(project: &Project, server: &DatabaseServer, arguments: &[&str]) -> Ran {
    let ran = project.run_with(&[("DB", &server.url("127.0.0.1"))], &[&["run", "-j1"], arguments].concat());
    assert!(ran.report.is_object(), "{}", ran.stderr);
    let told = [&ran.stdout, &ran.stderr, &project.contents(".teachreplay")];
    assert!(!told.iter().any(|text| text.contains("canary")), "{told:?}");
    ran
}

fn values_are_bound_and_read(server: &DatabaseServer, own_checks: &[&str], endless_query: &str) {
    let mut suite = format!("read_only = true\nskill.step = [{{ run = 'true' }}]\n{VARS}\n");
    let mut add_case = |name: &str, checks: &[&str], more: &str| {
        let checks: Vec<String> = checks.iter().map(|entries| check(server, entries)).collect();
        suite.push_str(&format!("[[case]]\nname = '{name}'\ntruth = [{}]\n{more}\n", checks.join(",\n")));
    };
    for (at, (entries, ..)) in RED.iter().enumerate() {
        add_case(&at.to_string(), &[entries], "");
    }
    add_case("endless", &[&format!("query = '{endless_query}', count = 0")], "timeout = '200ms'");
    add_case("held", &[&HELD, own_checks].concat(), "");

    let ran = run(&Project::with(&suite), server, &[]).mentions("/message", "the query ran out of time");
    for (case, (entries, verdict, said)) in ran.cases().iter().zip(RED) {
        assert!(case["verdict"] == verdict && case.to_string().contains(said), "{entries}: {case}");
    }
    assert_eq!(ran.column("verdict")[RED.len()..], ["error", "passed"], "{}", ran.stdout);
}

fn writes_are_told_from_what_was_there(server: &DatabaseServer) {
    server.execute("create table sale (id int, title text); insert into sale values (1, 'old')");
    let sql = |sql: &str| format!("{} \"{sql}\"", server.client);
    let found = r#"query = "select 1 from sale where id = {{n}}", count = 1"#;
    let case = |name: &str, command: String, entries: &str| {
        let step = format!("{{ run = '''{command}''', into = 'n' }}");
        format!("[[case]]\nname = '{name}'\nskill.step = [{step}]\ntruth = [{}]\n", check(server, entries))
    };
    let suite = [
        case("new", sql("insert into sale values (2, 'new')") + "; echo 2", found),
        case("old", "echo 1".into(), found),
        case(
            "late",
            format!("(sleep 0.2; {}) >/dev/null 2>&1 & echo 3", sql("insert into sale values (3, 'late')")),
            &format!("{found}, within = '30s'"),
        ),
        case(
            "changed",
            sql("update sale set title = 'x' where id = 1") + "; echo 1",
            "query = 'select * from sale', unchanged = true",
        ),
        case(
            "moved",
            sql("update sale set title = 'y' where id = 2") + "; echo 1",
            "query = 'select id from sale', unchanged = false",
        ),
    ];
    let ran = run(&Project::with(&suite.concat()), server, &[]);
    assert_eq!(ran.column("truth"), ["held", "vacuous", "held", "broken", "broken"], "{}", ran.stdout);
}

fn tls_checks_the_real_host_over_ssh(server: &DatabaseServer, strict_tls: &str) {
    let trusting = format!("?{strict_tls}={}", server.certificate().display());
    let (without_authority, _) = strict_tls.split_once('&').unwrap();
    let urls = [
        server.url("localhost") + &trusting,
        server.url("localhost") + "?sslmode=disable",
        server.url("127.0.0.1") + &trusting,
        server.url("localhost") + "?" + without_authority,
        server.url("localhost").replace("Pear", "Plum"),
    ];
    // The step shows the password, as an app's error page might.
    let mut suite = "read_only = true\nskill.step = [{ run = 'cat $PROJECT/password' }]\n".to_owned();
    for (at, url) in urls.iter().enumerate() {
        let check = format!("{{ {} = '{url}', query = 'select 1', rows = [1] }}", server.kind);
        suite.push_str(&format!("[[case]]\nname = '{at}'\ntruth = [{check}]\n"));
    }
    suite.push_str("[[case]]\nname = 'told'\ntruth = [{ command = 'cat $PROJECT/password', equals = '' }]\n");
    let project = Project::with(&suite);
    project.write("password", PASSWORD);
    let sshd = Sshd::start(&project, "");
    let ran = run(&project, server, &["--computer", &sshd.address()])
        .mentions("/message", "mismatch")
        .mentions("/message", "self-signed");
    assert_eq!(ran.column("verdict"), ["passed", "passed", "error", "error", "error", "failed"], "{}", ran.stdout);

    let closed = Sshd::start(&project, "AllowTcpForwarding no");
    run(&project, server, &["--computer", &closed.address(), "::0"]).exits(3).mentions("/message", "cannot connect to");
}

fn teaching_proposes_a_check(server: &DatabaseServer) {
    let project = Project::with(&pages_app());
    let url = server.url("127.0.0.1");
    let browser = crate::support::browser::RunningBrowser::start();
    let place = ["--suite", "suites/a.suite.toml", "--url", "/note.html", "--computer", &browser.computer()];
    let child = teach::begin(&project, &[], &[&place[..], &["--watch", &url]].concat());
    browser.driver("/note.html").click("input").types("Pears").press("Tab");
    let typed = format!("{} \"insert into sale values (9, 'Pears')\"\n", server.client);
    teach::end(&project, child, &typed).warns("DATABASE_URL=…");
    let suite = project.read("taught/x.suite.toml");
    assert!(suite.contains("changes = { env = \"DATABASE_URL\" }"), "{suite}");
    assert!(!project.contents("taught").contains("canary"));
    server.execute("delete from sale");
    project.run_with(&[("DATABASE_URL", &url)], &["run", "taught", "--require-truth"]).exits(0);
}

#[test]
fn postgres_is_read_as_its_own_client_reads_it() {
    let server = DatabaseServer::postgres();
    server.execute(&format!(
        r#"create type mood as enum ('calm'); create schema "Shop";
           create table "Shop".visit as select 'calm'::mood, now()::timestamp as made, date '2026-03-01' as day;
           create table hidden as select 1 as id; alter table hidden enable row level security;
           create user clerk password '{PASSWORD}'; grant select on hidden to clerk"#
    ));
    let (url, (_pooler, pooled)) = (server.url("127.0.0.1"), server.behind_a_pooler());
    let run = |url: &str, check: &str| {
        let truth = format!("truth = [{{ postgres = '{url}', {check} }}]");
        Project::with(&format!("read_only = true\nvars.day = '2026-03-01'\nskill.step = [{{ run = 'true' }}]\n{truth}\ncase = [{{ name = 'n' }}]")).run(&["run"])
    };
    let visits = r#"query = "select mood from visit where day = date '{{day}}' and made <= now() and made > now() - interval '1 hour'", rows = ["calm"]"#;
    for url in [&url, &pooled, &pooled] {
        run(&format!("{url}?schema=Shop"), visits).exits(0);
    }
    run(&url.replace("//qa", "//clerk"), "query = 'select id from hidden', count = 0")
        .exits(3)
        .mentions("/message", "row-level security");
    for ruled_out in ["sslmode=require&channel_binding=require", "sslmode=require&sslrootcert=system"] {
        assert_ne!(run(&format!("{url}?{ruled_out}"), "query = 'select 1', count = 1").code, 0, "{ruled_out}");
    }
}

/// The server's plugin is not in its core package, so a stand-in asks for it.
#[test]
fn mariadb_gets_a_signature_where_it_asks_for_ed25519() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("mysql://qa:pears@{}/shop?sslmode=disable", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let (mut peer, _) = listener.accept().unwrap();
        let mut answer_to = |number: u8, packet: &[u8]| {
            peer.write_all(&[&[packet.len() as u8, 0, 0, number], packet].concat()).unwrap();
            let mut head = [0; 4];
            peer.read_exact(&mut head).unwrap();
            let mut answer = vec![0; head[0] as usize + 256 * head[1] as usize];
            peer.read_exact(&mut answer).unwrap();
            answer
        };
        let version_and_abilities = b"\x0a10.11.0-MariaDB\0\x01\0\0\0saltsalt\0\xfe\xf7\x2d\x02\0\xff\x81\x15";
        answer_to(0, &[&version_and_abilities[..], &[0; 10], b"saltsaltsalt\0mysql_native_password\0"].concat());
        answer_to(2, &[&b"\xfeclient_ed25519\0"[..], &[7; 32]].concat())
    });
    let truth = format!("truth = [{{ mysql = '{url}', query = 'select 7', count = 1 }}]");
    Project::with(&format!("skill.step = [{{ run = 'true' }}]\n{truth}\ncase = [{{ name = 'n' }}]"))
        .run(&["run"])
        .exits(3);
    assert_eq!(server.join().unwrap().len(), 64);
}
