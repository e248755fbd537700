//! Secrets that nobody declared, in a taught command.

use teachreplay_engine::computer::Output;
use teachreplay_teach::{TeachSession, Trajectory, compile};

fn taught(command: &str) -> TeachSession {
    let mut session = TeachSession::new(Trajectory::new("x"), None);
    session.record_command(command, &Output { exit: Some(0), ..Output::default() });
    session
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
        let session = taught(&with("hunter2"));
        let trajectory = session.trajectory();
        let secrets: Vec<_> = session.secrets().into_iter().map(|secret| (secret.name, secret.value)).collect();
        assert_eq!(secrets, [("token".to_owned(), "hunter2".to_owned())], "{command}");
        let step = trajectory.steps[0].action.to_string();
        assert_eq!(step, format!("run {} (exit 0)", with("[secret:token]")));
        assert!(compile(&trajectory).unwrap().skill.inputs[0].secret, "{command}");
    }
}

#[test]
fn a_taught_password_is_what_the_shell_makes_of_it() {
    for (command, password) in [(r"mysql -p'it'\''s a $ecret'", "it's a $ecret"), (r"PW=a\ b,c x", "a b,c")] {
        assert_eq!(taught(command).secrets()[0].value, password);
    }
    let trajectory = taught("mysql -ps shops").trajectory();
    assert_eq!(trajectory.steps[0].action.to_string(), "run mysql -p[secret:token] shops (exit 0)");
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
        assert!(taught(command).secrets().is_empty(), "{command}");
    }
}

#[test]
fn two_taught_tokens_that_begin_alike_stay_apart() {
    let token = |own: &str| format!("eyJhbGciOiJIUzI1NiJ9.{0}.{0}", own.repeat(30));
    let mut session = TeachSession::new(Trajectory::new("x"), None);
    session
        .record_command(&format!("send {} {}", token("a"), token("b")), &Output { exit: Some(0), ..Output::default() });
    let skill = compile(&session.trajectory()).unwrap().skill.document().to_string();
    assert!(skill.contains("send {{token}} {{token_2}}\""), "{skill}");
}
