//! Writing and editing skill and suite files.

use teachreplay_engine::document::{Entries, SkillDocument, SuiteDocument, Value};
use teachreplay_engine::model::Target;
use teachreplay_engine::source::Source;

fn skill(text: &str) -> SkillDocument {
    SkillDocument::parse(&Source::new("x", text)).unwrap()
}

fn suite(text: &str) -> SuiteDocument {
    SuiteDocument::parse(&Source::new("x", text)).unwrap()
}

fn click(name: &str) -> Entries {
    Entries::of("click", &Target::named("", name))
}

#[test]
fn a_target_is_written_as_it_is_displayed() {
    let mut target = Target::named("button", "Say \"hi\" {{v}}\n\u{7f}");
    target.text = target.name.clone();
    target.near = target.name.clone();
    target.test_id = target.name.clone();
    target.css = target.name.clone();
    target.within = Some(Box::new(target.clone()));
    target.nth = Some(2.into());
    assert_eq!(Entries::of("on", &target).to_line(), format!("on = {target}"));
}

#[test]
fn steps_are_moved_and_changed_with_their_comments() {
    let mut document = skill(
        "id = 'x'\n\n# first\n[[step]]\n# why\nfill = { name = 'A' } # field\nvalue = 'a'\n\n\
         # second\n[[step]]\nclick = { name = 'B' }\n[step.then]\ntext = 'b'\n\n[success]\ntext = 'ok'\n",
    );
    document.rename_in_step(0, "fill", "select").unwrap();
    document.set_in_step(0, "select", &Target::named("", "C")).unwrap();
    document.move_step(0, 2).unwrap();
    document.insert_step(1, click("D")).unwrap();
    assert_eq!(
        document.to_string(),
        "id = 'x'\n\n# second\n[[step]]\nclick = { name = 'B' }\n[step.then]\ntext = 'b'\n\n\
         [[step]]\nclick = { name = \"D\" }\n\n\
         # first\n[[step]]\n# why\nselect = { name = \"C\" } # field\nvalue = 'a'\n\n[success]\ntext = 'ok'\n"
    );
    assert!(document.insert_step(4, click("E")).is_err() && document.move_step(3, 0).is_err());
}

#[test]
fn inline_steps_stay_inline() {
    let mut document = skill("step = [\n  { goto = '/' },\n  { click = { name = 'A' }, then = { text = 'a' } },\n]\n");
    let then = document.take_from_step(1, "then").unwrap().unwrap();
    document.insert_step(2, click("B").with("then", then)).unwrap();
    document.set_in_step(0, "timeout", Value::text("5s")).unwrap();
    assert_eq!(
        document.to_string(),
        "step = [\n  { goto = '/', timeout = \"5s\" },\n  { click = { name = 'A' } },\n  \
         { click = { name = \"B\" }, then = { text = 'a' } },\n]\n"
    );
}

#[test]
fn a_case_is_added_behind_a_file_that_stays_as_it_is() {
    let original =
        "app.start = 'x'\nskill = 's'\napp.ready = '/'\n\n[[case]]\nname = 'a'\ninputs.n =   1 # one\n# end\n";
    let mut document = suite(original);
    let inputs = document.cases()["a"].get("inputs").unwrap();
    document.add_case(Entries::of("name", Value::text("b")).with("inputs", inputs));
    assert_eq!(document.to_string(), format!("{original}\n[[case]]\nname = \"b\"\ninputs = {{ n = 1 }}\n"));

    let mut inline = suite("case = [\n  { name = 'a' },\n]\n");
    inline.add_case(Entries::of("name", Value::text("b")));
    assert_eq!(inline.to_string(), "case = [\n  { name = 'a' },\n  { name = \"b\" },\n]\n");
}

#[test]
fn a_borrowed_app_keeps_its_comments_and_gets_new_paths() {
    let other = suite("[browser]\nlocale = 'de'\n\n# ours\n[app]\ncopy = ['a', 'b']\nstart = 'x' # so\n\n[[case]]\n");
    let mut document = SuiteDocument::new("s");
    document.borrow_app(&other, &|path| format!("../{path}"));
    document.add_truth(Entries::of("file", Value::text("f")));
    assert_eq!(
        document.to_string(),
        "version = 1\nskill = \"s\"\n\n[browser]\nlocale = 'de'\n\n# ours\n[app]\ncopy = [\"../a\", \"../b\"]\n\
         start = 'x' # so\n\n[[truth]]\nfile = \"f\"\n"
    );
}
