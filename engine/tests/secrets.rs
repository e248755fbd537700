//! Secrets that nobody declared: in a file that does not load, in a taught command and in a watched file.

use teachreplay_engine::computer::Output;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::teach::{Lesson, Trace, Trajectory, compile};

const TOKEN: &str = "q7Zp02LmX9vB41sKd8Rw";

/// The error for `text`, or else one at its last line, with the line that it quotes.
fn error(text: &str) -> String {
    let source = Source::new("x.toml", text);
    let error = Node::parse(&source).err().unwrap_or_else(|| {
        let at = text.rfind('\n').map_or(0, |at| at + 1);
        teachreplay_engine::source::Span::new(source, at..at).error("wrong")
    });
    format!("{error} {}", error.place.as_ref().unwrap().text)
}

#[test]
fn an_error_quotes_no_secret_of_its_line() {
    for text in [
        "basic_auth = { user = 'qa', password = 'hunter2'",
        "basic_auth = { user = 'qa', password = 'it's hunter2' }",
        "basic_auth = ['qa', 'hunter2']",
        "basic_auth = [\n  'qa',\n  'hunter2\n]",
        "basic_aut = 'qa:hunter2'",
        "headers = { X-Team = hunter2== }",
        "headers = { X-Team = 'hunter2' }",
        "[browser.headers]\nX-Team = 'hunter2",
        "[browser.headers]\nX-Team = 'hunter2'",
        "[app.env]\nSMTP = 'hunter2'",
        "[inputs.word]\nsecret = true\ndefault = 'hunter2'",
        "[inputs.word]\ndefault = 'hunter2\nsecret = true",
        "inputs = { word = 'hunter2' usr = 1 }",
        "inputs = { pasword = 'hunter2' }",
        "password: hunter2",
        "token = \"\"\"\nfirst\nhunter2\\q\n\"\"\"",
        "fill = { name = 'Password' }\nvalue = 'hunter2'",
        "url = 'https://qa:hunter2@example.com",
        "ssh = 'qa:hunter2@lab'",
        "run = 'mysql -phunter2 shop'",
        "run = \"mysql -phunter2 shop",
    ] {
        assert!(!error(text).contains("hunter2"), "{}", error(text));
    }
    for text in ["click = { role = 'button' name = 'Save' }", "run = 'mkdir -p dir", "password = { env = 'PW' }"] {
        assert!(error(text).ends_with(text), "{}", error(text));
    }
}

fn taught(command: &str) -> Lesson {
    let mut lesson = Lesson::new(Trajectory::new("x"), None);
    lesson.ran(command, &Output { exit: Some(0), ..Output::default() });
    lesson
}

#[test]
fn a_password_in_a_taught_command_becomes_a_secret_input() {
    for command in [
        "mysql -uroot -pX shop",
        "sudo /usr/bin/mysqldump -p'X' shop | gzip",
        "ssh lab 'mysql -pX shop' && echo 'done'",
        "sshpass -p X ssh -p 2222 lab",
        "sshpass -pX scp a lab:",
        "docker login -u ann -p \"X\" registry",
        "echo X | docker login --password-stdin",
        "redis-cli -a X ping",
        "sqlcmd -U sa -P X",
        "DB_PASS=X ./migrate",
        "export MYSQL_PWD='X'; mysql",
        "docker run -e 'STRIPE_KEY=X' app",
        "curl -H 'X-Auth: X' -H 'Accept: text/csv' localhost",
        "curl --header \"Authorization: Bearer X\" localhost",
        "curl -su ann:X localhost",
        "curl --user 'ann:X' localhost",
        "curl -b sid=X localhost",
        "curl -d 'user=ann&pass=X&next=1' localhost",
        "curl -d '{\"password\": \"X\"}' localhost",
        "psql postgres://ann:X@db/shop",
        "redis-cli -u redis://:X@cache",
        "tool --password=X",
        "tool --api-key X --verbose",
        "keytool -storepass X",
        "openssl enc -pass pass:X",
        "aws configure set aws_secret_access_key X",
        "mysql -e \"create user ann identified by 'X'\"",
        "htpasswd -b users ann X",
    ] {
        let with = |value: &str| command.replace("X-", "\0").replace('X', value).replace('\0', "X-");
        let (trajectory, secrets) = taught(&with("hunter2")).redacted();
        assert_eq!(secrets, [("token".to_owned(), "hunter2".to_owned())], "{command}");
        let step = trajectory.events[0].deed.to_string();
        assert_eq!(step, format!("run {} (exit 0)", with("[secret:token]")));
        assert!(compile(&trajectory).unwrap().draft.inputs[0].secret, "{command}");
    }
}

#[test]
fn a_taught_password_is_what_the_shell_makes_of_it() {
    for (command, password) in [(r"mysql -p'it'\''s a $ecret'", "it's a $ecret"), (r"PW=a\ b,c x", "a b,c")] {
        assert_eq!(taught(command).redacted().1[0].1, password);
    }
    let (trajectory, _) = taught("mysql -ps shops").redacted();
    assert_eq!(trajectory.events[0].deed.to_string(), "run mysql -p[secret:token] shops (exit 0)");
}

#[test]
fn ordinary_arguments_are_no_secrets() {
    for command in [
        "mkdir -p dir && cp -p a dir",
        "mysql -p shop; mkdir -pv dir",
        "sshpass -e ssh -p 2222 lab",
        "docker run --name mysql -p3306:3306 mysql",
        "psql -p 5432 --no-password shop",
        "mysql -p\"$DB_PASS\"; TOKEN=$(cat token) curl -H \"Authorization: Bearer $TOKEN\" localhost",
        "curl -u ann -H 'Content-Type: application/json' http://localhost:3000/a@b",
        "sort -u -k 2 --key=3 names",
        "PASSWORD_FILE=/run/pw SORT_KEY=name BYPASS=all AUTH=false tool --token-file t --passes 3",
        "git checkout 5d2a93b8a0e6ff1e44cad5d2a93b8a0e6ff1e44c",
        "echo 'tests pass: 120'",
    ] {
        assert_eq!(taught(command).redacted().1, [], "{command}");
    }
}

#[test]
fn a_token_that_the_app_stored_is_in_no_file() {
    let file = || "data/state".to_owned();
    let json = |file: &str, pointer: &str, value: &str| Trace::Json {
        file: file.into(),
        pointer: pointer.into(),
        value: value.into(),
    };
    let traces = vec![
        json("state.json", &format!("/{TOKEN}/user"), "ann"),
        json("state.json", "/ann/last", TOKEN),
        json("state.json", "/ann/apiKey", "hunter2"),
        json("state.json", "/database", "mysql://root:hunter2@db"),
        json("sessions.json", "/hunter2abc/user", "ann"),
        json("state.json", "/order", "A7B2C9D4E1F8G3H6"),
        Trace::Text { file: file(), line: format!("ann {TOKEN}"), whole: true },
        Trace::Csv { file: file(), cells: vec![("id".into(), TOKEN.into())] },
        Trace::Row { file: file(), table: "login".into(), cells: vec![("id".into(), TOKEN.into())], added: true },
        Trace::Written { file: format!("data/sess_{TOKEN}"), new: true },
    ];
    let mut lesson = taught("order A7B2C9D4E1F8G3H6");
    lesson.ran("log-in", &Output { exit: Some(0), stdout: TOKEN.into(), ..Output::default() });
    lesson.traced(traces);
    let trajectory = lesson.trajectory();
    let truth = compile(&trajectory).unwrap().truth;
    let written = serde_json::json!(trajectory).to_string();
    assert!(!written.contains(TOKEN) && !written.contains("hunter2"), "{written}");
    assert!(written.contains(r#""value":"A7B2C9D4E1F8G3H6""#), "{written}");
    assert!(truth.checks.is_empty() && truth.created.is_empty(), "{truth:?}");
}

#[test]
fn the_plain_words_of_a_long_address_are_no_secrets() {
    let secrets =
        Secrets::new(["postgres://qa:correcthorse@localhost:5432/Xk29fjq0Lm/database?key=batterystaple".into()]);
    let text = "postgres localhost database correcthorse Xk29fjq0Lm batterystaple";
    assert_eq!(secrets.redact(text), "postgres localhost database [secret] [secret] [secret]");
}
