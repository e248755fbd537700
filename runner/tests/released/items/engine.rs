//! The released items of `teachreplay_engine`.

use super::{PlainData, implements, is};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use teachreplay_engine::computer::{
    Act, Acted, Activity, Answer, App, BrowserSettings, Choice, Download, Effects, Element, Filter, Handle, Kind, Look,
    Output, Query, Response, Session, View,
};
use teachreplay_engine::drift::{Change, Drift};
use teachreplay_engine::finding::Finding;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::matching::{Candidate, Matches, Wanted};
use teachreplay_engine::names::Meaning;
use teachreplay_engine::replay::{Cause, Failure, Hooks, Plan, Status, StepRecord, Stop};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::Command;
use teachreplay_engine::skill::{Action, Condition, Dialog, Input, Step, StepRef, Target, Visible};
use teachreplay_engine::source::{JsonFile, Node, Place, Source, Span, Table};
use teachreplay_engine::teach::{
    Compiled, Deed, DialogAnswer, Draft, DraftInput, DraftStep, Gesture, Lesson, Line, Observation, Proposal,
    References, Screen, Sighting, Spot, Teachable, Trace, Trajectory,
};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{
    Cancel, Computer, Diagnostic, Machine, Page, Skill, Template, Trouble, Values, computer, replay,
};

/// Further paths to the same items.
mod paths {
    use teachreplay_engine::computer::{
        Cancel as _, Computer as _, Evidence as _, Machine as _, Page as _, Trouble as _,
    };
    use teachreplay_engine::finding as _;
    use teachreplay_engine::replay::Outcome as _;
    use teachreplay_engine::skill::Skill as _;
    use teachreplay_engine::source::Diagnostic as _;
    use teachreplay_engine::template::{Template as _, Values as _};
}

fn build_app<'a>(start: &'a Command, ready: Option<&'a str>, timeout: Duration) -> App<'a> {
    App { start, ready, timeout }
}

fn app<'a>() {
    implements!(App<'static>: Debug + PlainData);
}

struct LeastMachine;

impl Machine for LeastMachine {
    fn run(&mut self, _: &Command, _: Duration) -> Result<Output, Trouble> {
        unimplemented!()
    }
    fn open(&mut self, _: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        unimplemented!()
    }
    fn now(&self) -> Duration {
        unimplemented!()
    }
    fn pause(&mut self, _: Duration) -> Result<(), Trouble> {
        unimplemented!()
    }
}

struct WholeMachine;

impl Machine for WholeMachine {
    fn run(&mut self, _: &Command, _: Duration) -> Result<Output, Trouble> {
        unimplemented!()
    }
    fn open(&mut self, _: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        unimplemented!()
    }
    fn locate(&mut self, _: &str) -> Result<Option<String>, Trouble> {
        unimplemented!()
    }
    fn now(&self) -> Duration {
        unimplemented!()
    }
    fn pause(&mut self, _: Duration) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn local_path(&self, _: &str) -> Option<PathBuf> {
        unimplemented!()
    }
    fn get(&mut self, _: &str, _: &[(String, String)], _: Duration) -> Result<Result<Response, String>, Trouble> {
        unimplemented!()
    }
    fn rename(&mut self, _: &str, _: &str) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn enter(&mut self, _: &[PathBuf], _: &[(String, String)]) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn start_app(&mut self, _: &App<'_>) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn app_url(&self) -> Option<String> {
        unimplemented!()
    }
    fn expose(&mut self, _: &str) -> Result<String, Trouble> {
        unimplemented!()
    }
    fn check_app(&mut self) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn begin_case(&mut self) {
        unimplemented!()
    }
    fn list(&mut self, _: &Path) -> Result<Vec<String>, Trouble> {
        unimplemented!()
    }
}

fn build_output(exit: Option<i32>, stdout: Vec<u8>, stderr: Vec<u8>, truncated: bool) -> Output {
    Output { exit, stdout, stderr, truncated }
}

fn output() {
    let _: fn(&Output) -> String = Output::ending;
    let _: fn(&Output) -> String = Output::tail;
    implements!(Output: Clone + Debug + Default + PartialEq + Eq + PlainData);
}

fn build_response(status: u16, body: Vec<u8>) -> Response {
    Response { status, body }
}

fn response() {
    implements!(Response: Clone + Debug + PlainData);
}

fn act(value: Act) {
    match value {
        Act::Click(field) => is::<Handle>(field),
        Act::DoubleClick(field) => is::<Handle>(field),
        Act::Hover(field) => is::<Handle>(field),
        Act::Fill(field_0, field_1) => is::<(Handle, String)>((field_0, field_1)),
        Act::Select(field_0, field_1) => is::<(Handle, Vec<usize>)>((field_0, field_1)),
        Act::Press(field_0, field_1) => is::<(Option<Handle>, Keys)>((field_0, field_1)),
        Act::Upload(field_0, field_1) => is::<(Handle, Vec<String>)>((field_0, field_1)),
        Act::Drag(field_0, field_1) => is::<(Handle, Handle)>((field_0, field_1)),
        Act::Blur(field) => is::<Handle>(field),
    }
    implements!(Act: Clone + Debug + PartialEq + PlainData);
}

fn acted(value: Acted) {
    match value {
        Acted::Blocked(field) => is::<String>(field),
        Acted::Done | Acted::Stale => {}
    }
    implements!(Acted: Clone + Debug + PartialEq + Eq + PlainData);
}

fn answer(value: Answer) {
    match value {
        Answer::Accept(field) => is::<Option<String>>(field),
        Answer::Dismiss => {}
    }
    implements!(Answer: Clone + Debug + PartialEq + Eq + PlainData);
}

fn build_browser_settings(
    viewport: Option<(u32, u32)>,
    locale: Option<String>,
    timezone: Option<String>,
    headers: Vec<(String, String)>,
    basic_auth: Option<(String, String)>,
    insecure_tls: bool,
    app_url: Option<String>,
) -> BrowserSettings {
    BrowserSettings { viewport, locale, timezone, headers, basic_auth, insecure_tls, app_url }
}

fn browser_settings() {
    implements!(BrowserSettings: Clone + Debug + Default + PartialEq + Eq + PlainData);
}

fn build_computer_evidence(
    screenshot: Option<Vec<u8>>,
    console: Vec<String>,
    failed_requests: Vec<String>,
) -> computer::Evidence {
    computer::Evidence { screenshot, console, failed_requests }
}

fn computer_evidence() {
    implements!(computer::Evidence: Clone + Debug + Default + PlainData);
}

struct LeastPage;

impl Page for LeastPage {
    fn reset(&mut self, _: &BrowserSettings, _: Option<&Session>) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn goto(&mut self, _: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        unimplemented!()
    }
    fn look(&mut self, _: &Look, _: Duration) -> Result<View, Trouble> {
        unimplemented!()
    }
    fn act(&mut self, _: &Act, _: Duration) -> Result<Acted, Trouble> {
        unimplemented!()
    }
    fn wait(&mut self, _: Duration) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn begin_step(&mut self, _: Option<Answer>, _: bool) -> Result<(), Trouble> {
        unimplemented!()
    }
}

struct WholePage;

impl Page for WholePage {
    fn reset(&mut self, _: &BrowserSettings, _: Option<&Session>) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn goto(&mut self, _: &str, _: Duration) -> Result<Result<u16, String>, Trouble> {
        unimplemented!()
    }
    fn look(&mut self, _: &Look, _: Duration) -> Result<View, Trouble> {
        unimplemented!()
    }
    fn act(&mut self, _: &Act, _: Duration) -> Result<Acted, Trouble> {
        unimplemented!()
    }
    fn wait(&mut self, _: Duration) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn begin_step(&mut self, _: Option<Answer>, _: bool) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn inject(&mut self, _: usize, _: Handle, _: &Change) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn session(&mut self) -> Result<Session, Trouble> {
        unimplemented!()
    }
    fn evidence(&mut self, _: &[Handle], _: &[String]) -> Result<computer::Evidence, Trouble> {
        unimplemented!()
    }
    fn teachable(&mut self) -> Option<&mut dyn Teachable> {
        unimplemented!()
    }
    fn browser(&self) -> Option<String> {
        unimplemented!()
    }
}

fn build_session(field: serde_json::Value) -> Session {
    Session(field)
}

fn session() {
    implements!(Session: Clone + Default + PlainData);
}

fn build_activity(
    loading: bool,
    request: Option<Duration>,
    own_request: Option<Duration>,
    writing: bool,
    short_timer: bool,
    next_timer: Option<Duration>,
    quiet_for: Duration,
) -> Activity {
    Activity { loading, request, own_request, writing, short_timer, next_timer, quiet_for }
}

fn activity() {
    implements!(Activity: Clone + Debug + Default + PlainData);
}

fn build_choice(label: String, value: String, selected: bool, disabled: bool) -> Choice {
    Choice { label, value, selected, disabled }
}

fn choice() {
    implements!(Choice: Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + PlainData);
}

fn download(value: Download) {
    match value {
        Download::Finished(field) => is::<String>(field),
        Download::Started | Download::Failed => {}
    }
    implements!(Download: Clone + Debug + PartialEq + Eq + PlainData);
}

fn build_effects(
    changed: bool,
    requested: bool,
    dialogs: Vec<String>,
    download: Option<Download>,
    load_error: Option<String>,
    decoy_touched: bool,
) -> Effects {
    Effects { changed, requested, dialogs, download, load_error, decoy_touched }
}

fn effects() {
    implements!(Effects: Clone + Debug + Default + PlainData);
}

fn build_element(
    handle: Handle,
    role: String,
    name: String,
    unstyled_name: Option<String>,
    unbadged_name: Option<String>,
    text: String,
    near: Option<String>,
    ancestors: Vec<Handle>,
    kind: Kind,
    value: Option<String>,
    password: bool,
    checked: Option<bool>,
    options: Vec<Choice>,
    multiple: bool,
    files: Vec<String>,
    disabled: bool,
    read_only: bool,
    gone: bool,
    hears_blur: bool,
    unwired: bool,
    drifts: Vec<usize>,
) -> Element {
    Element {
        handle,
        role,
        name,
        unstyled_name,
        unbadged_name,
        text,
        near,
        ancestors,
        kind,
        value,
        password,
        checked,
        options,
        multiple,
        files,
        disabled,
        read_only,
        gone,
        hears_blur,
        unwired,
        drifts,
    }
}

fn element() {
    let _: fn(&Element) -> &str = Element::label;
    implements!(Candidate: From<&'static Element>);
    implements!(Element: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + PlainData);
}

fn build_filter(
    roles: Vec<String>,
    name: Option<String>,
    text: Option<String>,
    near: bool,
    options_of: Option<Handle>,
    limit: Option<usize>,
) -> Filter {
    Filter { roles, name, text, near, options_of, limit }
}

fn filter() {
    implements!(Filter: Clone + Debug + Default + Serialize + PlainData);
}

fn build_handle(field: u64) -> Handle {
    Handle(field)
}

fn handle() {
    let _: u32 = Handle::ELEMENT_BITS;
    let _: fn(Handle) -> u64 = Handle::document;
    implements!(Handle: Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Serialize + DeserializeOwned + PlainData);
}

fn kind(value: Kind) {
    match value {
        Kind::Field | Kind::Editor | Kind::Select | Kind::File | Kind::Other => {}
    }
    const _: () = assert!(
        Kind::Field as isize == 0
            && Kind::Editor as isize == 1
            && Kind::Select as isize == 2
            && Kind::File as isize == 3
            && Kind::Other as isize == 4
    );
    implements!(Kind: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + PlainData);
}

fn build_look(queries: Vec<Query>, handles: Vec<Handle>, texts: Vec<String>, thorough: bool) -> Look {
    Look { queries, handles, texts, thorough }
}

fn look() {
    implements!(Look: Clone + Debug + Default + Serialize + PlainData);
}

fn build_view(
    url: String,
    found: Vec<Vec<Vec<Element>>>,
    elements: Vec<Option<Element>>,
    texts: Vec<bool>,
    activity: Activity,
    effects: Effects,
) -> View {
    View { url, found, elements, texts, activity, effects }
}

fn view() {
    implements!(View: Clone + Debug + Default + PlainData);
}

fn build_computer(page: Box<dyn Page>, machine: Box<dyn Machine>) -> Computer {
    Computer { page, machine }
}

fn computer() {
    implements!(Computer: Send + Unpin);
}

fn trouble(value: Trouble) {
    match value {
        Trouble::Failed(field) => is::<String>(field),
        Trouble::Lost(field) => is::<String>(field),
        Trouble::Interrupted => {}
    }
    implements!(Stop: From<Trouble>);
    implements!(Trouble: Clone + Debug + PartialEq + Eq + std::error::Error + Display + PlainData);
}

fn cancel() {
    let _: fn(&Cancel) -> Arc<AtomicBool> = Cancel::flag;
    let _: fn(&Cancel) = Cancel::cancel;
    let _: fn(&Cancel) -> bool = Cancel::is_cancelled;
    let _: fn(&Cancel) -> Result<(), Trouble> = Cancel::check;
    implements!(Cancel: Clone + Debug + Default + PlainData);
}

fn change_convert<Text, Other, T, O>(
    this: &Change<Text, Other>,
    text: impl FnOnce(&Text) -> T,
    other: impl FnOnce(&Other) -> Option<O>,
) -> Option<Change<T, O>> {
    Change::convert(this, text, other)
}

fn change<Text, Other>(value: Change<Text, Other>) {
    match value {
        Change::Delay(field) => is::<Duration>(field),
        Change::Rename(field) => is::<Text>(field),
        Change::Swap(field) => is::<Other>(field),
        Change::Decorate
        | Change::Wrap
        | Change::Move
        | Change::Decoy
        | Change::Remove
        | Change::Disable
        | Change::Cover
        | Change::Duplicate
        | Change::Deaden => {}
    }
    let _: fn(&Change<Text, Other>) -> &'static str = Change::kind;
    implements!(Change: Clone + Debug + PartialEq + Serialize + PlainData);
}

fn build_drift(target: Target, change: Change<Template, Target>, spelled_out: bool, span: Span) -> Drift {
    Drift { target, change, spelled_out, span }
}

fn drift_targets(this: &Drift) -> impl Iterator<Item = &Target> {
    Drift::targets(this)
}

fn drift() {
    let _: fn(&Node, &Skill) -> Result<Drift, Diagnostic> = Drift::load;
    let _: fn(&Drift, &[&str]) -> Result<(), Diagnostic> = Drift::check_names;
    implements!(Drift: Clone + Debug + PlainData);
}

fn build_finding(source: String, held: bool, expected: String, found: String, place: Option<Box<Place>>) -> Finding {
    Finding { source, held, expected, found, place }
}

fn finding() {
    implements!(Finding: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_keys(modifiers: Vec<&'static str>, key: String) -> Keys {
    Keys { modifiers, key }
}

fn keys() {
    let _: fn(&str) -> Result<Keys, Diagnostic> = Keys::parse;
    implements!(Keys: Clone + Debug + PartialEq + Eq + Display + PlainData);
}

fn wanted_matches<'a, L: AsRef<[Element]>>(this: &Wanted, found: &'a [L]) -> Matches<'a> {
    Wanted::matches(this, found)
}

fn wanted() {
    let _: fn(&Target, &Values) -> Wanted = Wanted::new;
    let _: fn(Wanted) -> Wanted = Wanted::with_text;
    let _: fn(&Wanted) -> Query = Wanted::query;
    let _: for<'a> fn(&Wanted, &'a [Element]) -> Vec<&'a Element> = Wanted::nearest;
    let _: fn(&Wanted, &[Vec<Element>]) -> bool = Wanted::missing_scope;
    implements!(Wanted: Debug + Display + PlainData);
}

fn build_matches<'a>(elements: Vec<&'a Element>, drift: Option<String>, rival_scopes: Vec<&'a Element>) -> Matches<'a> {
    Matches { elements, drift, rival_scopes }
}

fn matches<'a>() {
    let _: fn(&Matches<'a>) -> Option<&'a Element> = Matches::only;
    implements!(Matches<'static>: Debug + Default + PlainData);
}

fn build_candidate(role: String, name: String, target: Option<String>) -> Candidate {
    Candidate { role, name, target }
}

fn candidate() {
    implements!(Candidate: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + From<&'static Element> + Display + PlainData);
}

fn meaning(value: Meaning) {
    let _: &String = &value.words;
    let _: fn(&str) -> Meaning = Meaning::of;
    let _: fn(&Meaning, &Meaning) -> bool = Meaning::same;
    implements!(Meaning: Debug + PlainData);
}

fn names_whole_words<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = usize> + 'a {
    teachreplay_engine::names::whole_words(text, words)
}

fn cause(value: Cause) {
    match value {
        Cause::TargetMissing
        | Cause::TargetAmbiguous
        | Cause::TargetBlocked
        | Cause::OptionMissing
        | Cause::NoEffect
        | Cause::NavigationFailed
        | Cause::CommandFailed
        | Cause::UnexpectedDialog
        | Cause::SuccessUnmet => {}
    }
    const _: () = assert!(
        Cause::TargetMissing as isize == 0
            && Cause::TargetAmbiguous as isize == 1
            && Cause::TargetBlocked as isize == 2
            && Cause::OptionMissing as isize == 3
            && Cause::NoEffect as isize == 4
            && Cause::NavigationFailed as isize == 5
            && Cause::CommandFailed as isize == 6
            && Cause::UnexpectedDialog as isize == 7
            && Cause::SuccessUnmet as isize == 8
    );
    let _: [(&'static str, Cause); 9] = Cause::ALL;
    implements!(Cause: Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_failure(
    cause: Cause,
    step: Option<usize>,
    step_id: Option<String>,
    message: String,
    candidates: Vec<Candidate>,
    place: Option<Place>,
) -> Failure {
    Failure { cause, step, step_id, message, candidates, place }
}

fn failure() {
    let _: fn(&Failure) -> String = Failure::headline;
    implements!(Failure: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_replay_outcome(
    ending: Result<(), Stop>,
    steps: Vec<StepRecord>,
    elements: Vec<Option<Element>>,
    values: Values,
    near_misses: Vec<Handle>,
    decoy_touched: bool,
) -> replay::Outcome {
    replay::Outcome { ending, steps, elements, values, near_misses, decoy_touched }
}

fn replay_outcome() {
    implements!(replay::Outcome: Clone + Debug + PlainData);
}

fn status(value: Status) {
    match value {
        Status::Ok | Status::Skipped | Status::Failed | Status::Error => {}
    }
    const _: () = assert!(
        Status::Ok as isize == 0
            && Status::Skipped as isize == 1
            && Status::Failed as isize == 2
            && Status::Error as isize == 3
    );
    implements!(Status: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_step_record(
    action: String,
    id: Option<String>,
    subject: String,
    status: Status,
    drift: Option<String>,
    recovered: Option<String>,
    retried: bool,
    output: Option<String>,
    screenshot: Option<String>,
    duration_ms: u64,
) -> StepRecord {
    StepRecord { action, id, subject, status, drift, recovered, retried, output, screenshot, duration_ms }
}

fn step_record() {
    implements!(StepRecord: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn stop(value: Stop) {
    match value {
        Stop::Failed(field) => is::<Box<Failure>>(field),
        Stop::Trouble(field) => is::<Trouble>(field),
    }
    implements!(Stop: Clone + Debug + PartialEq + From<Trouble> + PlainData);
}

fn build_plan<'a>(
    skill: &'a Skill,
    values: &'a Values,
    app_url: Option<&'a str>,
    timeout: Duration,
    drift: &'a [Drift],
) -> Plan<'a> {
    Plan { skill, values, app_url, timeout, drift }
}

fn plan<'a>() {
    let _: fn(&'a Skill, &'a Values, Option<&'a str>) -> Plan<'a> = Plan::new;
    let _: fn(Plan<'a>, &mut Computer) -> replay::Outcome = Plan::replay;
    let _: fn(Plan<'a>, &mut Computer, &mut dyn Hooks) -> replay::Outcome = Plan::replay_with;
    implements!(Plan<'static>: Clone + Copy + PlainData);
}

struct LeastHooks;

impl Hooks for LeastHooks {}

struct WholeHooks;

impl Hooks for WholeHooks {
    fn recover(&mut self, _: &Step, _: &Values, _: &[Element]) -> Option<Target> {
        unimplemented!()
    }
    fn step_ended(&mut self, _: usize, _: &mut StepRecord, _: &mut dyn Page) {
        unimplemented!()
    }
}

fn secrets_new(values: impl IntoIterator<Item = String>) -> Secrets {
    Secrets::new(values)
}

fn secrets_redact_all<T: Serialize + DeserializeOwned>(
    this: &Secrets,
    data: &mut T,
    fixed: &[&str],
) -> serde_json::Result<()> {
    Secrets::redact_all(this, data, fixed)
}

fn secrets() {
    let _: fn(Secrets, &Secrets) -> Secrets = Secrets::and;
    let _: fn(&Secrets) -> &[String] = Secrets::values;
    let _: fn(&Secrets, &str) -> String = Secrets::redact;
    implements!(Secrets: Clone + Default + Debug + PlainData);
}

fn build_command(script: String, env: Vec<(String, String)>, shown: String) -> Command {
    Command { script, env, shown }
}

fn command() {
    let _: fn(&str) -> Command = Command::plain;
    let _: fn(&Template, &Values) -> Result<Command, Diagnostic> = Command::render;
    let _: fn(Template) -> Result<Template, Diagnostic> = Command::checked;
    implements!(Command: Clone + Debug + Default + PartialEq + Eq + PlainData);
}

fn build_condition(
    text: Option<Template>,
    no_text: Option<Template>,
    url: Option<Template>,
    visible: Option<Visible>,
    gone: Option<Target>,
    span: Span,
) -> Condition {
    Condition { text, no_text, url, visible, gone, span }
}

fn condition() {
    let _: fn(&Node) -> Result<Condition, Diagnostic> = Condition::load;
    let _: fn(&mut Condition) -> Vec<&mut Template> = Condition::templates;
    implements!(Condition: Clone + Debug + PlainData);
}

fn build_visible(
    target: Target,
    value: Option<Template>,
    checked: Option<bool>,
    enabled: Option<bool>,
    count: Option<usize>,
) -> Visible {
    Visible { target, value, checked, enabled, count }
}

fn visible() {
    implements!(Visible: Clone + Debug + PlainData);
}

fn action(value: Action) {
    match value {
        Action::Goto(field) => is::<Template>(field),
        Action::Fill { target, value } => is::<(Target, Template)>((target, value)),
        Action::Select { target, values } => is::<(Target, Vec<Template>)>((target, values)),
        Action::Check { target, checked } => is::<(Target, bool)>((target, checked)),
        Action::Click(field) => is::<Target>(field),
        Action::DoubleClick(field) => is::<Target>(field),
        Action::Hover(field) => is::<Target>(field),
        Action::Press { keys, on } => is::<(Template, Option<Target>)>((keys, on)),
        Action::Upload { target, files } => is::<(Target, Vec<Template>)>((target, files)),
        Action::Drag { target, to } => is::<(Target, Target)>((target, to)),
        Action::Read { target, into, matches } => is::<(Target, String, Option<Template>)>((target, into, matches)),
        Action::Wait(field) => is::<Box<Condition>>(field),
        Action::Run { command, exit, stdout, into } => {
            is::<(Template, u8, Option<Template>, Option<String>)>((command, exit, stdout, into))
        }
    }
    let _: fn(&Action) -> &'static str = Action::name;
    let _: fn(&Action) -> Option<&Target> = Action::target;
    let _: fn(&mut Action) -> Option<&mut Target> = Action::target_mut;
    let _: fn(&Action) -> Option<&str> = Action::into_name;
    let _: fn(&Action, &Values) -> String = Action::subject;
    implements!(Action: Clone + Debug + PlainData);
}

fn dialog(value: Dialog) {
    match value {
        Dialog::Accept(field) => is::<Option<Template>>(field),
        Dialog::Dismiss => {}
    }
    implements!(Dialog: Clone + Debug + PlainData);
}

fn build_step(
    id: Option<String>,
    used_by: Vec<String>,
    entry: usize,
    action: Action,
    timeout: Option<Duration>,
    then: Option<Condition>,
    dialog: Option<Dialog>,
    download: Option<Template>,
    optional: bool,
    span: Span,
) -> Step {
    Step { id, used_by, entry, action, timeout, then, dialog, download, optional, span }
}

fn step() {
    let _: fn(&Step) -> bool = Step::uses_page;
    let _: fn(&mut Step) -> Vec<&mut Template> = Step::action_templates;
    implements!(Step: Clone + Debug + PlainData);
}

fn step_ref(value: StepRef) {
    match value {
        StepRef::Id(field) => is::<String>(field),
        StepRef::Number(field) => is::<usize>(field),
    }
    let _: fn(&Node) -> Result<StepRef, Diagnostic> = StepRef::load;
    implements!(StepRef: Clone + Debug + PartialEq + Eq + Display + PlainData);
}

fn build_target(
    role: Option<Template>,
    name: Option<Template>,
    text: Option<Template>,
    near: Option<Template>,
    within: Option<Box<Target>>,
    nth: Option<usize>,
) -> Target {
    Target { role, name, text, near, within, nth }
}

fn target_chain(this: &Target) -> impl Iterator<Item = &Target> {
    Target::chain(this)
}

fn target() {
    let _: fn(&str, &str) -> Target = Target::named;
    let _: fn(&Node) -> Result<Target, Diagnostic> = Target::load;
    let _: fn(&mut Target) -> Vec<&mut Template> = Target::templates;
    let _: fn(&Target, &Values) -> String = Target::describe;
    implements!(Spot: From<&'static Target>);
    implements!(Target: Clone + Debug + Default + Display + PlainData);
}

fn skill_read_names(this: &Skill) -> impl Iterator<Item = &str> {
    Skill::read_names(this)
}

fn skill(value: Skill) {
    let _: &String = &value.id;
    let _: &Option<String> = &value.description;
    let _: &Vec<String> = &value.risks;
    let _: &Vec<String> = &value.known_issues;
    let _: &Vec<Input> = &value.inputs;
    let _: &Vec<Step> = &value.steps;
    let _: &Option<Condition> = &value.success;
    let _: &Span = &value.span;
    let _: fn(&Path) -> Result<Skill, Diagnostic> = Skill::load;
    let _: fn(&Arc<Source>) -> Result<Skill, Diagnostic> = Skill::parse;
    let _: fn(&Node) -> Result<Skill, Diagnostic> = Skill::inline;
    let _: for<'s> fn(&'s Skill, &str) -> Option<&'s Input> = Skill::input;
    let _: fn(&Skill, &str) -> Diagnostic = Skill::unknown_input;
    let _: fn(&Skill, &mut Values) -> Result<(), Diagnostic> = Skill::complete;
    let _: fn(&Skill, &Values) -> Vec<String> = Skill::secrets;
    let _: fn(&Skill) -> bool = Skill::has_secrets;
    let _: fn(&Skill) -> Vec<String> = Skill::references;
    let _: fn(&Skill, &[&str]) -> Result<(), Diagnostic> = Skill::check_names;
    let _: fn(&Skill) -> bool = Skill::uses_page;
    let _: fn(&Skill, &StepRef) -> Result<Vec<usize>, Diagnostic> = Skill::steps_named;
    implements!(Skill: Clone + Debug + PlainData);
}

fn build_input(
    name: String,
    description: Option<String>,
    default: Option<String>,
    secret: bool,
    env: Option<String>,
    span: Span,
) -> Input {
    Input { name, description, default, secret, env, span }
}

fn input() {
    implements!(Input: Clone + Debug + PlainData);
}

fn build_diagnostic(message: String, place: Option<Box<Place>>, help: Option<String>) -> Diagnostic {
    Diagnostic { message, place, help }
}

fn diagnostic_new(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(message)
}

fn diagnostic_help(this: Diagnostic, help: impl Into<String>) -> Diagnostic {
    Diagnostic::help(this, help)
}

fn diagnostic_suggest<'a>(this: Diagnostic, word: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::suggest(this, word, known)
}

fn diagnostic_concealing(this: Diagnostic, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Diagnostic {
    Diagnostic::concealing(this, keys)
}

fn diagnostic() {
    let _: fn(Diagnostic, &Span) -> Diagnostic = Diagnostic::at;
    implements!(Diagnostic: Clone + Debug + PartialEq + Eq + Display + std::error::Error + PlainData);
}

fn build_place(file: String, line: usize, column: usize, length: usize, text: String) -> Place {
    Place { file, line, column, length, text }
}

fn place() {
    implements!(Place: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn span_error(this: &Span, message: impl Into<String>) -> Diagnostic {
    Span::error(this, message)
}

fn span() {
    let _: fn(Arc<Source>, Range<usize>) -> Span = Span::new;
    let _: fn(&Span) -> &Arc<Source> = Span::source;
    let _: fn(&Span) -> &str = Span::text;
    let _: fn(&Span) -> Place = Span::place;
    implements!(Span: Clone + Debug + PlainData);
}

fn source_nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    teachreplay_engine::source::nearest(word, known)
}

fn json_file_parse<'a, T: DeserializeOwned>(this: &JsonFile<'a>, kind: &str) -> Result<T, Diagnostic> {
    JsonFile::parse(this, kind)
}

fn json_file<'a>() {
    let _: fn(&'a Path, u64) -> Result<JsonFile<'a>, Diagnostic> = JsonFile::read;
    let _: fn(&JsonFile<'a>) -> Result<(), Diagnostic> = JsonFile::require_known_version;
    implements!(JsonFile<'static>: PlainData);
}

fn node_error(this: &Node, message: impl Into<String>) -> Diagnostic {
    Node::error(this, message)
}

fn node_number<T: TryFrom<i64>>(this: &Node, least: i64) -> Result<T, Diagnostic> {
    Node::number(this, least)
}

fn node_choice<T: Copy>(this: &Node, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    Node::choice(this, choices)
}

fn node() {
    let _: fn(&Arc<Source>) -> Result<Node, Diagnostic> = Node::parse;
    let _: fn(&Node) -> &str = Node::key;
    let _: fn(&Node) -> &Span = Node::key_span;
    let _: fn(&Node) -> &Span = Node::span;
    let _: fn(&Node) -> bool = Node::is_table;
    let _: fn(&Node) -> bool = Node::is_string;
    let _: fn(&Node) -> Result<&str, Diagnostic> = Node::string;
    let _: fn(&Node) -> Result<&str, Diagnostic> = Node::scalar;
    let _: fn(&Node) -> Result<Template, Diagnostic> = Node::template;
    let _: fn(&Node) -> Result<Vec<Template>, Diagnostic> = Node::templates;
    let _: fn(&Node) -> Result<bool, Diagnostic> = Node::boolean;
    let _: fn(&Node) -> Result<Duration, Diagnostic> = Node::duration;
    let _: fn(&Node) -> Result<PathBuf, Diagnostic> = Node::path;
    let _: fn(&Node) -> Result<PathBuf, Diagnostic> = Node::existing_path;
    let _: fn(&Node) -> Result<&[Node], Diagnostic> = Node::list;
    let _: fn(&Node) -> &[Node] = Node::one_or_many;
    let _: fn(&Node) -> Result<&[Node], Diagnostic> = Node::entries;
    let _: for<'s> fn(&'s Node, &'static str, &[&str]) -> Result<Table<'s>, Diagnostic> = Node::table;
    implements!(Node: Clone + Debug + PlainData);
}

fn table_read<'a, T>(
    this: &Table<'a>,
    key: &str,
    read: impl FnOnce(&'a Node) -> Result<T, Diagnostic>,
) -> Result<Option<T>, Diagnostic> {
    Table::read(this, key, read)
}

fn table_each<'a, T>(
    this: &Table<'a>,
    key: &str,
    read: impl FnMut(&'a Node) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    Table::each(this, key, read)
}

fn table_pairs<'a, T>(
    this: &Table<'a>,
    key: &str,
    read: impl FnMut(&'a Node) -> Result<T, Diagnostic>,
) -> Result<Vec<(String, T)>, Diagnostic> {
    Table::pairs(this, key, read)
}

fn table<'a>() {
    let _: fn(&Table<'a>, &str) -> Option<&'a Node> = Table::get;
    let _: fn(&Table<'a>, &str) -> Result<&'a Node, Diagnostic> = Table::need;
    let _: fn(&Table<'a>, &str) -> Result<Option<String>, Diagnostic> = Table::text;
    let _: fn(&Table<'a>, &str) -> Result<bool, Diagnostic> = Table::flag;
    let _: fn(&Table<'a>, &str, &[&str]) -> Result<&'a Node, Diagnostic> = Table::one_of;
    let _: fn(&Table<'a>, &[&str], &[&str], &str) -> Result<(), Diagnostic> = Table::only;
    implements!(Table<'static>: Clone + Copy + PlainData);
}

fn source_new(path: impl Into<PathBuf>, text: &str) -> Arc<Source> {
    Source::new(path, text)
}

fn source() {
    let _: fn(&Path) -> Result<Arc<Source>, Diagnostic> = Source::read;
    let _: fn(&Source) -> &Path = Source::path;
    let _: fn(&Source) -> &str = Source::text;
    implements!(Source: Debug + PlainData);
}

fn source_write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> std::io::Result<()> {
    teachreplay_engine::source::write_whole(path, write)
}

fn build_compiled(draft: Draft, truth: Proposal) -> Compiled {
    Compiled { draft, truth }
}

fn compiled() {
    implements!(Compiled: Clone + Debug + PlainData);
}

fn build_draft(
    id: String,
    description: Option<String>,
    risks: Vec<String>,
    inputs: Vec<DraftInput>,
    steps: Vec<DraftStep>,
    success: Option<String>,
    notes: Vec<String>,
) -> Draft {
    Draft { id, description, risks, inputs, steps, success, notes }
}

fn draft() {
    let _: fn(&Draft, &str) -> String = Draft::variable;
    implements!(Draft: Clone + Debug + Default + Display + PlainData);
}

fn build_draft_input(name: String, default: Option<String>, secret: bool) -> DraftInput {
    DraftInput { name, default, secret }
}

fn draft_input() {
    implements!(DraftInput: Clone + Debug + PlainData);
}

fn references() {
    let _: fn(&mut References, &str, &str) = References::add;
    let _: fn(&References, &str) -> Template = References::template;
    let _: fn(&References, &str) -> Template = References::command;
    let _: fn(&References, &str) -> Template = References::url;
    implements!(References: Clone + Debug + Default + PlainData);
}

fn teach_input_name(label: &str, taken: impl Fn(&str) -> bool) -> String {
    teachreplay_engine::teach::input_name(label, taken)
}

fn lesson(value: Lesson) {
    let _: &Vec<String> = &value.warnings;
    let _: fn(Trajectory, Option<&str>) -> Lesson = Lesson::new;
    let _: fn(&mut Lesson, Observation) = Lesson::observe;
    let _: fn(&mut Lesson, &str, &Output) = Lesson::ran;
    let _: fn(&mut Lesson, Deed, bool) = Lesson::add;
    let _: fn(&mut Lesson, Vec<Trace>) = Lesson::traced;
    let _: fn(&Lesson) -> Vec<String> = Lesson::outline;
    let _: fn(&Lesson) -> Trajectory = Lesson::trajectory;
    let _: fn(&Lesson) -> (Trajectory, Vec<(String, String)>) = Lesson::redacted;
    implements!(Lesson: PlainData);
}

fn gesture(value: Gesture) {
    match value {
        Gesture::Fill(field) => is::<String>(field),
        Gesture::Select(field) => is::<Vec<String>>(field),
        Gesture::Check(field) => is::<bool>(field),
        Gesture::Press(field) => is::<String>(field),
        Gesture::Upload(field) => is::<Vec<String>>(field),
        Gesture::Drag(field) => is::<Box<Sighting>>(field),
        Gesture::Click | Gesture::DoubleClick | Gesture::Chooser | Gesture::Hover => {}
    }
    implements!(Gesture: Clone + Debug + DeserializeOwned + PlainData);
}

fn build_line(text: String, weight: u8) -> Line {
    Line { text, weight }
}

fn line() {
    implements!(Line: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn observation(value: Observation) {
    match value {
        Observation::Shown(field) => is::<Screen>(field),
        Observation::Went(field) => is::<String>(field),
        Observation::Did(field_0, field_1) => is::<(Gesture, Option<Box<Sighting>>)>((field_0, field_1)),
        Observation::Answered(field) => is::<DialogAnswer>(field),
        Observation::Downloaded(field) => is::<String>(field),
    }
    implements!(Observation: Clone + Debug + PlainData);
}

fn build_sighting(element: Element, page: Vec<Element>) -> Sighting {
    Sighting { element, page }
}

fn sighting() {
    implements!(Sighting: Clone + Debug + DeserializeOwned + PlainData);
}

struct LeastTeachable;

impl Teachable for LeastTeachable {
    fn record(&mut self, _: Option<&Session>) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn observe(&mut self, _: Duration) -> Result<Option<Vec<Observation>>, Trouble> {
        unimplemented!()
    }
    fn screen(&mut self) -> Result<Screen, Trouble> {
        unimplemented!()
    }
}

struct WholeTeachable;

impl Teachable for WholeTeachable {
    fn record(&mut self, _: Option<&Session>) -> Result<(), Trouble> {
        unimplemented!()
    }
    fn observe(&mut self, _: Duration) -> Result<Option<Vec<Observation>>, Trouble> {
        unimplemented!()
    }
    fn screen(&mut self) -> Result<Screen, Trouble> {
        unimplemented!()
    }
    fn sight(&mut self, _: &[String]) -> Result<Option<Sighting>, Trouble> {
        unimplemented!()
    }
}

fn deed(value: Deed) {
    match value {
        Deed::Goto { url } => is::<String>(url),
        Deed::Fill { target, value } => is::<(Spot, String)>((target, value)),
        Deed::Select { target, values } => is::<(Spot, Vec<String>)>((target, values)),
        Deed::Check { target } => is::<Spot>(target),
        Deed::Uncheck { target } => is::<Spot>(target),
        Deed::Click { target } => is::<Spot>(target),
        Deed::DoubleClick { target } => is::<Spot>(target),
        Deed::Hover { target } => is::<Spot>(target),
        Deed::Press { keys, on } => is::<(String, Option<Spot>)>((keys, on)),
        Deed::Upload { target, files } => is::<(Spot, Vec<String>)>((target, files)),
        Deed::Drag { target, to } => is::<(Spot, Spot)>((target, to)),
        Deed::Run { command, exit, output } => is::<(String, i32, String)>((command, exit, output)),
        Deed::Wait { condition } => is::<String>(condition),
    }
    let _: fn(&Deed) -> (&'static str, Option<&Spot>) = Deed::parts;
    implements!(teachreplay_engine::teach::Event: From<Deed>);
    implements!(Deed: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_dialog_answer(accepted: bool, text: Option<String>) -> DialogAnswer {
    DialogAnswer { accepted, text }
}

fn dialog_answer() {
    implements!(DialogAnswer: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_teach_event(
    deed: Deed,
    appeared: Screen,
    dialog: Option<DialogAnswer>,
    download: Option<String>,
) -> teachreplay_engine::teach::Event {
    teachreplay_engine::teach::Event { deed, appeared, dialog, download }
}

fn teach_event() {
    implements!(teachreplay_engine::teach::Event: Clone + Debug + PartialEq + Serialize + DeserializeOwned + JsonSchema + From<Deed> + PlainData);
}

fn build_screen(url: String, lines: Vec<Line>) -> Screen {
    Screen { url, lines }
}

fn screen() {
    implements!(Screen: Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_spot(
    role: Option<String>,
    name: Option<String>,
    text: Option<String>,
    near: Option<String>,
    within: Option<Box<Spot>>,
    nth: Option<usize>,
) -> Spot {
    Spot { role, name, text, near, within, nth }
}

fn spot() {
    let _: fn(&Target, &dyn Fn(&Template) -> String) -> Spot = Spot::written;
    let _: fn(&Spot) -> &str = Spot::label;
    let _: fn(&Spot, &dyn Fn(&str) -> Template) -> Target = Spot::target;
    implements!(Spot: Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + From<&'static Target> + PlainData);
}

fn trace(value: Trace) {
    match value {
        Trace::Written { file, new } => is::<(String, bool)>((file, new)),
        Trace::Removed { file } => is::<String>(file),
        Trace::Text { file, line, whole } => is::<(String, String, bool)>((file, line, whole)),
        Trace::Json { file, pointer, value } => is::<(String, String, String)>((file, pointer, value)),
        Trace::Csv { file, cells } => is::<(String, Vec<(String, String)>)>((file, cells)),
        Trace::Row { file, table, cells, added } => {
            is::<(String, String, Vec<(String, String)>, bool)>((file, table, cells, added))
        }
    }
    implements!(Trace: Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_trajectory(
    version: u64,
    id: String,
    url: Option<String>,
    suite: Option<String>,
    events: Vec<teachreplay_engine::teach::Event>,
    end: Screen,
    traces: Option<Vec<Trace>>,
) -> Trajectory {
    Trajectory { version, id, url, suite, events, end, traces }
}

fn trajectory() {
    let _: fn(&str) -> Trajectory = Trajectory::new;
    let _: fn(&Path) -> Result<Trajectory, Diagnostic> = Trajectory::load;
    let _: fn(&Trajectory, &Path) -> std::io::Result<()> = Trajectory::save;
    implements!(Trajectory: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_proposal(checks: Vec<String>, created: Vec<String>) -> Proposal {
    Proposal { checks, created }
}

fn proposal() {
    implements!(Proposal: Clone + Debug + Default + PartialEq + Eq + PlainData);
}

fn template_error(this: &Template, message: impl Into<String>) -> Diagnostic {
    Template::error(this, message)
}

fn template_pieces<'a>(this: &'a Template, values: &'a Values) -> impl Iterator<Item = Piece<'a>> {
    Template::pieces(this, values)
}

fn template() {
    let _: fn(&str) -> Template = Template::parse;
    let _: fn(&str) -> Template = Template::literal;
    let _: fn(&mut Template, &str) = Template::push_text;
    let _: fn(&mut Template, &str) = Template::push_reference;
    let _: fn(&Template) -> bool = Template::is_templated;
    let _: fn(&Template) -> Vec<&str> = Template::names;
    let _: fn(&Template, &[&str]) -> Result<(), Diagnostic> = Template::check;
    let _: fn(&Template, &Values) -> String = Template::render;
    let _: fn(&Template, &Values) -> String = Template::render_url;
    let _: fn(&Template, &Values) -> Result<_, Diagnostic> = Template::render_regex;
    let _: fn(Template) -> Result<Template, Diagnostic> = Template::into_pattern;
    implements!(Template: Clone + Debug + Default + Display + PlainData);
}

fn piece<'a>(value: Piece<'a>) {
    match value {
        Piece::Text(field) => is::<&'a str>(field),
        Piece::Value(field) => is::<Cow<'a, str>>(field),
    }
    implements!(Piece<'static>: PlainData);
}

fn constants_and_functions() {
    let _: &dyn Machine = &LeastMachine;
    let _: &dyn Page = &LeastPage;
    let _: fn(Box<Query>) -> Box<Vec<Filter>> = |same| same;
    const _: [&str; 12] = teachreplay_engine::drift::KINDS;
    const _: &[(&str, u8)] = teachreplay_engine::keys::NAMED;
    let _: fn(&Target, &Element, &[Element]) -> bool = teachreplay_engine::locate::means;
    let _: fn(&Element, &[Element]) -> Option<Target> = teachreplay_engine::locate::locate;
    let _: fn(&str) -> &'static [&'static str] = teachreplay_engine::matching::family;
    let _: fn(&str, &str) -> f64 = teachreplay_engine::matching::likeness;
    let _: fn(&str) -> String = teachreplay_engine::names::tidy;
    let _: fn(&str, &str) -> bool = teachreplay_engine::names::holds_value;
    let _: fn(&str) -> String = teachreplay_engine::names::quoted;
    let _: fn(Option<&str>, &str) -> Result<String, String> = teachreplay_engine::replay::resolve_url;
    let _: fn(&mut dyn Page, Duration) -> Result<Vec<Element>, Trouble> = teachreplay_engine::replay::outline;
    const _: Duration = teachreplay_engine::replay::DEFAULT_TIMEOUT;
    let _: &dyn Hooks = &LeastHooks;
    let _: fn(&str) -> Option<&'static str> = teachreplay_engine::risk::of_label;
    let _: fn(&str) -> Option<&'static str> = teachreplay_engine::risk::red_line;
    let _: fn(&str) -> Option<&'static str> = teachreplay_engine::risk::of_command;
    let _: fn(&str) -> Option<&'static str> = teachreplay_engine::risk::red_line_in_sentence;
    const _: &str = teachreplay_engine::secrets::MASK;
    let _: fn(&str) -> String = teachreplay_engine::shell::quote;
    let _: fn(&str) -> bool = teachreplay_engine::skill::is_id;
    const _: &str = teachreplay_engine::skill::ROLES;
    let _: fn(&str) -> String = teachreplay_engine::skill::toml_string;
    const _: usize = teachreplay_engine::skill::MAX_STEPS;
    const _: u64 = teachreplay_engine::source::FORMAT_VERSION;
    const _: u64 = teachreplay_engine::source::MAX_FILE;
    let _: fn(&Path, u64) -> Result<Vec<u8>, Diagnostic> = teachreplay_engine::source::read_limited;
    let _: fn(&std::io::Error) -> String = teachreplay_engine::source::io_reason;
    let _: fn(&Trajectory) -> Result<Compiled, Diagnostic> = teachreplay_engine::teach::compile;
    let _: fn(&teachreplay_engine::teach::Event) -> DraftStep = teachreplay_engine::teach::write_step;
    let _: fn(Box<DraftStep>) -> Box<Vec<(&'static str, String)>> = |same| same;
    let _: &dyn Teachable = &LeastTeachable;
    let _: fn(&[Trace], &References) -> Proposal = teachreplay_engine::teach::propose;
    let _: fn(Box<Values>) -> Box<BTreeMap<String, String>> = |same| same;
    let _: fn(&str) -> bool = teachreplay_engine::template::is_name;
}
