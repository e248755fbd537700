//! The checks that teaching proposes. Each is judged on further runs of the task, right ones and wrong ones.

mod disk;

use disk::Disk;
use serde_json::json;
use teachreplay_engine::Values;
use teachreplay_engine::computer::Output;
use teachreplay_engine::document::SuiteDocument;
use teachreplay_ground_truth::Check;
use teachreplay_ground_truth::difference::{Watch, Watched};
use teachreplay_teach::{Changes, RecordedStep, TeachSession, Trajectory, compile};

const TOKEN: &str = "q7Zp02LmX9vB41sKd8Rw";
const NOW: &str = "2031-05-04T10:00:07Z";

fn watched(disk: &mut Disk, work: impl FnOnce(&Disk)) -> Vec<Watched> {
    let mut watch = Watch::begin(disk, &[".".into()]).unwrap();
    work(disk);
    watch.differences(disk).unwrap()
}

struct Taught {
    disk: Disk,
    trajectory: Trajectory,
    typed: Values,
}

/// Demonstrates that these values are `typed`, and the app does `task`. Before that, it has done `page_load`.
fn teach(mut disk: Disk, typed: &[(&str, &str)], page_load: impl Fn(&Disk), task: impl FnOnce(&Disk)) -> Taught {
    let mut session = TeachSession::new(Trajectory::new("x"), None);
    for (name, value) in typed {
        let step = json!({ "action": "fill", "target": { "role": "textbox", "name": name }, "value": value });
        session.record_step(serde_json::from_value::<RecordedStep>(step).unwrap(), false);
    }
    session.record_command("save", &Output { exit: Some(0), stdout: TOKEN.into(), ..Output::default() });
    let began = NOW.parse::<jiff::Timestamp>().unwrap().as_second();
    let quiet = Changes::of(&watched(&mut disk, &page_load), &[], began);
    let all = watched(&mut disk, |disk| {
        page_load(disk);
        task(disk);
    });
    session.record_changes(&all, &quiet, began);
    let trajectory = serde_json::from_value(json!(session.trajectory())).unwrap();
    Taught {
        disk,
        trajectory,
        typed: typed.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
    }
}

impl Taught {
    fn suite(&self) -> String {
        let mut suite = SuiteDocument::new("x.skill.toml");
        compile(&self.trajectory).unwrap().complete_suite(&mut suite, &self.trajectory, None);
        suite.to_string()
    }

    /// Whether all checks hold for a run that does `work`, with these values in place of the taught ones.
    fn holds(&mut self, others: &[(&str, &str)], work: impl FnOnce(&Disk)) -> bool {
        let mut values = self.typed.clone();
        values.extend(others.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        let watched = watched(&mut self.disk, work);
        let proposed = compile(&self.trajectory).unwrap().truth.checks;
        let checks = proposed.iter().map(|it| Check::load(&it.entries().to_node("suite", "truth").unwrap()).unwrap());
        let applying: Vec<Check> = checks.filter(|check| check.applies_to(&values)).collect();
        assert!(!applying.is_empty());
        applying.iter().all(|check| !check.is_broken_by(&watched, &values))
    }
}

fn order(name: &str, day: &str, count: u32, total: &str) -> String {
    format!(
        "insert into events (name, lower_name, day, total, code, at) values ('{name}', lower('{name}'), '{day}', {total},
           'E-' || (select count(*) + 1 from events), '{NOW}');
         insert into seats (event_id, seats) values (last_insert_rowid(), {count});
         update rooms set taken = taken + {count}, seen = '{NOW}' || taken;"
    )
}

#[test]
fn rows_follow_the_inputs_in_any_form_and_keep_what_lasts_under_when() {
    let disk = Disk::new();
    disk.sql(
        "create table events (id integer primary key, name, lower_name, day, total, code, at);
         create table seats (id integer primary key, event_id, seats);
         create table rooms (id integer primary key, taken, seen);
         create table hits (id integer primary key, path);
         insert into events (code) values ('E-1'), ('E-2'); insert into rooms values (1, 40, 'never');",
    );
    let page_load = |disk: &Disk| disk.sql("insert into hits (path) values ('/')");
    let right = order("Fair", "2040-03-04", 7, "17.5");
    let typed = [("name", "Fair"), ("day", "04.03.2040"), ("seats", "7")];
    let mut taught = teach(disk, &typed, page_load, |disk| disk.sql(&right));
    insta::assert_snapshot!(taught.suite());

    assert!(taught.holds(&[], |disk| disk.sql(&right)) && taught.holds(&[], |disk| disk.sql(&right)));
    let others = [("name", "Zoë"), ("day", "01.02.2041"), ("seats", "12")];
    assert!(taught.holds(&others, |disk| disk.sql(&order("Zoë", "2041-02-01", 12, "30"))));
    assert!(!taught.holds(&others, |disk| disk.sql(&order("Zoë", "2041-01-02", 12, "30"))));
    for wrong in [
        String::new(),
        right.repeat(2),
        order("Fair", "2040-03-04", 7, "0"),
        order("Fair", "2040-03-04", 6, "17.5"),
        format!("{right} delete from events where id = 1"),
    ] {
        assert!(!taught.holds(&[], |disk| disk.sql(&wrong)), "{wrong}");
    }
}

#[test]
fn a_name_hides_no_row_that_holds_an_input_nor_the_only_change() {
    for typed in [&[("title", "Yoga")][..], &[]] {
        let disk = Disk::new();
        disk.sql("create table sessions (title)");
        let mut taught = teach(disk, typed, |_| {}, |disk| disk.sql("insert into sessions values ('Yoga')"));
        assert!(taught.holds(&[], |disk| disk.sql("insert into sessions values ('Yoga')")));
        assert!(!taught.holds(&[], |disk| disk.sql("insert into sessions values ('Judo')")));
    }
}

#[test]
fn a_table_that_page_loads_add_to_is_ignored_only_in_those_rows() {
    let disk = Disk::new();
    disk.sql("create table posts (id integer primary key, title, state); insert into posts values (50, 'Old', 'live')");
    let draft = |disk: &Disk| disk.sql("insert into posts values (null, '', 'draft')");
    let post = "insert into posts values (null, 'News', 'live');";
    let mut taught = teach(disk, &[("title", "News")], draft, |disk| disk.sql(post));
    assert!(taught.holds(&[], |disk| {
        (0..3).for_each(|_| draft(disk));
        disk.sql(post);
    }));
    for wrong in [post.repeat(2), format!("{post} delete from posts where id = 50")] {
        assert!(!taught.holds(&[], |disk| disk.sql(&wrong)), "{wrong}");
    }
}

#[test]
fn sums_go_on_and_a_quantity_is_not_frozen() {
    let disk = Disk::new();
    disk.sql("create table sale (buyer, quantity, refund); create table ticket (kind); create table jobs (id integer primary key, state);
              create table till (id integer primary key, balance, email); insert into till values (1, 100.25, 'x'); insert into jobs values (7, 'open')");
    let sell = |quantity: usize, refund: &'static str| {
        move |disk: &Disk| {
            disk.sql(&format!("insert into sale values ('Kim', {quantity}, {refund}); update till set balance = balance + 6.25 * {quantity}"));
            disk.sql(&"insert into ticket values ('day');".repeat(quantity));
            disk.sql("update jobs set state = 'closed'");
        }
    };
    let mut taught = teach(disk, &[("buyer", "Kim"), ("quantity", "2")], |_| {}, sell(2, "null"));
    assert!(!taught.holds(&[], sell(2, "null")), "the job was closed already");
    for (quantity, refund, holds) in [(2, "null", true), (3, "null", true), (2, "'all'", false)] {
        taught.disk.sql("update jobs set state = 'open'");
        assert_eq!(
            taught.holds(&[("quantity", &quantity.to_string())], sell(quantity, refund)),
            holds,
            "{}",
            taught.suite()
        );
    }
}

#[test]
fn each_of_two_files_of_one_kind_is_counted_and_a_backup_of_the_app_is_known() {
    let mail = |numbers: std::ops::Range<u32>| {
        move |disk: &Disk| {
            numbers.for_each(|number| disk.write(&format!("mail-{number}.eml"), "Dear Kimberly"));
            disk.write("names.bak", format!("{:?}", std::time::Instant::now()));
        }
    };
    let mut taught = teach(Disk::new(), &[("name", "Kimberly")], |_| {}, mail(10..12));
    assert_eq!([12..14, 14..15, 15..18].map(|numbers| taught.holds(&[], mail(numbers))), [true, false, false]);
}

#[test]
fn a_table_that_is_dropped_is_named_by_its_input() {
    let disk = Disk::new();
    disk.sql("create table apples (a); create table pears (a); create table plums (a)");
    let mut taught = teach(disk, &[("table", "apples")], |_| {}, |disk| disk.sql("drop table apples"));
    assert!(taught.holds(&[("table", "pears")], |disk| disk.sql("drop table pears")));
    assert!(!taught.holds(&[("table", "pears")], |disk| disk.sql("drop table plums")));
}

#[test]
fn files_are_checked_though_their_paths_and_lines_hold_times_and_hashes() {
    let save = |hash: &'static str, page: &'static str, text: &'static str, state: &'static str| {
        move |disk: &Disk| {
            disk.write(&format!("pages/{}/{hash}.txt", &hash[..2]), text.replace('\n', "\r\n"));
            let old = std::fs::read_to_string(disk.path("index.txt")).unwrap_or_default();
            disk.write("index.txt", format!("{old}{NOW}\t{hash}\t{page}\t{state}\n"));
        }
    };
    let hashes = ["0cc175b9c0f1b6a831c399e2", "92eb5ffee6ae2fec3ad71c77", "4a8a08f09d37b73795649038"];
    let disk = Disk::new();
    disk.write("index.txt", "time\thash\tpage\tstate\n");
    let typed = [("page", "Hours"), ("text", "Open\non Monday")];
    let mut taught = teach(disk, &typed, |_| {}, save(hashes[0], "Hours", "Open\non Monday", "published"));
    assert!(taught.holds(&[], save(hashes[1], "Hours", "Open\non Monday", "published")), "{}", taught.suite());
    assert!(taught.holds(&[("page", "Rules"), ("text", "No\ndogs")], save(hashes[2], "Rules", "No\ndogs", "draft")));
    assert!(!taught.holds(&[], save("8277e0910d750195b4487976", "Hours", "Open\non Monday", "draft")));
    assert!(!taught.holds(&[], save("e1671797c52e15f763380b45", "Hours", "Open", "published")));
}

#[test]
fn a_store_that_cannot_be_read_gets_no_check() {
    let disk = Disk::new();
    disk.write("store.bin", [0, 1, 2]);
    let suite = teach(
        disk,
        &[("name", "Kim")],
        |_| {},
        |disk| {
            disk.write("store.bin", [0, 7, 9, 3]);
            disk.write("app.log", "name=Kim");
        },
    )
    .suite();
    assert!(suite.contains("store.bin changed, but what the task stored there cannot be read"), "{suite}");
    assert!(!suite.contains("\n[[truth]]"), "{suite}");
}

#[test]
fn a_token_that_the_app_stored_is_in_no_file() {
    let taught = teach(
        Disk::new(),
        &[("order", "A7B2C9D4E1F8G3H6")],
        |_| {},
        |disk| {
            let state = json!({
                TOKEN: { "user": "ann" },
                "ann": { "last": TOKEN, "apiKey": "hunter2" },
                "database": "mysql://root:hunter2@db",
                "order": "A7B2C9D4E1F8G3H6",
            });
            disk.write("state.json", state.to_string());
            disk.write("sessions.json", r#"{ "hunter2abc": "ann" }"#);
            disk.write("state.txt", format!("ann {TOKEN}\npassword=hunter2"));
            disk.write(&format!("sess_{TOKEN}"), "ann");
            disk.sql(&format!("create table login (id, hash); insert into login values ('{TOKEN}', 'hunter2')"));
        },
    );
    for written in [json!(taught.trajectory).to_string(), taught.suite()] {
        assert!(!written.contains(TOKEN) && !written.contains("hunter2"), "{written}");
    }
    assert!(taught.suite().contains(r#"\"order\":\"{{order}}\""#), "{}", taught.suite());
}
