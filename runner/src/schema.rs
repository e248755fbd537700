//! The shapes of the files, from which their JSON Schemas are generated.
//!
//! The readers keep the place of every value, which derived ones could not, so these types serve the schemas alone.
//! A test holds each to the keys that its reader accepts.
#![allow(dead_code)]

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use teachreplay_engine::replay::Cause;

/// A kind of file.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Suite,
    Skill,
    Mock,
    Report,
    Trajectory,
    Patch,
}

impl Format {
    pub fn schema(self) -> Schema {
        let generator = SchemaSettings::draft07().into_generator();
        match self {
            Self::Suite => generator.into_root_schema_for::<Suite>(),
            Self::Skill => generator.into_root_schema_for::<Skill>(),
            Self::Mock => generator.into_root_schema_for::<Mock>(),
            Self::Report => generator.into_root_schema_for::<teachreplay_reports::Report>(),
            Self::Trajectory => generator.into_root_schema_for::<teachreplay_engine::teach::Trajectory>(),
            Self::Patch => generator.into_root_schema_for::<teachreplay_evolve::Patch>(),
        }
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Or<A, B> {
    A(A),
    B(B),
}

type Scalar = Or<String, Or<f64, bool>>;
type Many<T> = Or<T, Vec<T>>;
type Map<T> = BTreeMap<String, T>;
type StepRef = Or<String, u32>;
type Setting = Or<String, FromEnvironment>;

/// Tables whose keys may each be left out, with what an editor says of a key.
macro_rules! tables {
    ($($name:ident { $($key:ident: $type:ty = $about:literal,)* })*) => {$(
        #[derive(JsonSchema)]
        #[serde(deny_unknown_fields)]
        struct $name { $(#[doc = $about] $key: Option<$type>,)* }
    )*};
}

tables! {
    Suite {
        version: u32 = "The format version: 1.", description: String = "What it is for.",
        skill: Or<String, Skill> = "The skill of its cases: a path, or inline.", timeout: String = "Per step, as in \"5s\".",
        computer: String = "mock, local, ssh://…, cdp:URL, or a name from computers.toml.", mock: String = "The path of its *.mock.toml.",
        parallel: bool = "Whether cases may run at once; with `url` they do not unless this says so.",
        read_only: bool = "Its skill changes nothing, so truth may hold beforehand.", retries: u32 = "Further attempts for a red case.",
        tags: Vec<String> = "For --tag.", vars: Map<Scalar> = "Extra template values.", app: App = "How the app is started and reset.",
        browser: Browser = "How the browser presents itself.", truth: Vec<Check> = "For every case that should succeed.", case: Vec<Case> = "The cases.",
    }
    App {
        url: String = "A running app, in place of `start`.", copy: Many<String> = "Copied into the work folder.",
        start: String = "Runs the app on $PORT.", env: Map<Setting> = "Variables for every command.", ready: String = "A path that answers below 400 once it is ready.",
        start_timeout: String = "How long it may take to get ready.", hook_timeout: String = "How long a hook may run.",
        before_all: String = "Runs ahead of `start`.", before_each: String = "Runs ahead of each case.", after_each: String = "Runs after each case.",
        login: Or<String, Skill> = "A skill whose cookies and storage every case starts from.",
    }
    FromEnvironment { env: String = "The variable that holds the value, which is then a secret.", }
    Browser {
        viewport: [u32; 2] = "Width and height.", locale: String = "As in de-DE.", timezone: String = "As in Europe/Berlin.",
        headers: Map<Setting> = "Sent with requests to the app.", basic_auth: Or<Many<Setting>, Map<Setting>> = "{ username, password }.",
        insecure_tls: bool = "Ignores certificate errors.",
    }
    Case {
        name: String = "Unique in the suite.", skill: Or<String, Skill> = "Its own skill.", inputs: Map<Scalar> = "Values for the skill's inputs.",
        vars: Map<Scalar> = "Extra template values.", table: String = "A CSV file: a case for each row.", matrix: Map<Vec<Scalar>> = "A case for each combination.",
        drift: Vec<Drift> = "Injected into the page.", expect: Or<String, Expect> = "\"success\", or how it should fail.", truth: Vec<Check> = "Its own checks.",
        before: String = "Runs after `before_each`.", tags: Vec<String> = "For --tag.", ignore: Or<String, bool> = "Why it does not run.",
        timeout: String = "Per step.", retries: u32 = "Further attempts if it is red.", read_only: bool = "Truth may hold beforehand.",
    }
    Expect { fail: Many<Cause> = "The cause.", step: StepRef = "The step's id or number.", mismatch: String = "\"false-success\".", }
    Drift {
        decorate: Or<StepRef, Target> = "Its name gains a mark.", wrap: Or<StepRef, Target> = "It gets new containers.", r#move: Or<StepRef, Target> = "It stands elsewhere.",
        delay: Or<StepRef, Target> = "It comes later, `by` this long.", decoy: Or<StepRef, Target> = "A look-alike stands before it.",
        rename: Or<StepRef, Target> = "It is renamed `to`.", remove: Or<StepRef, Target> = "It is gone.", disable: Or<StepRef, Target> = "It is disabled.",
        cover: Or<StepRef, Target> = "Something lies over it.", duplicate: Or<StepRef, Target> = "There are two.", swap: Or<StepRef, Target> = "It trades labels `with` another.",
        deaden: Or<StepRef, Target> = "It swallows events.", to: String = "The new name.", by: String = "As in \"300ms\".", with: Or<StepRef, Target> = "The other field.",
    }
    Check {
        file: String = "A file on the machine.", sqlite: String = "A database on the machine.", command: String = "A command to run there.", http: String = "A URL to ask from there.",
        equals: Scalar = "The whole text.", contains: Many<Scalar> = "A part of it.", not_contains: Many<Scalar> = "No part of it.", matches: String = "A regular expression.",
        lines: u32 = "How many lines.", sha256: String = "Its hash.", unchanged: bool = "It is as before the replay.", exists: bool = "Whether it is there.",
        json: String = "A JSON Pointer to the value that is checked.", csv: Map<Scalar> = "Cells that some row has.", count: u32 = "How many rows.",
        query: String = "SQL that only reads.", params: Vec<Scalar> = "For its ? marks.", rows: Vec<Many<Scalar>> = "The answer.", exit: u8 = "The exit code.",
        headers: Map<String> = "Sent with the request.", status: u16 = "The HTTP status.", within: String = "How long to wait for it, or to watch it.",
    }
    Skill {
        version: u32 = "The format version: 1.", id: String = "In kebab-case.", description: String = "What the task is.", risks: Vec<String> = "Steps that delete, pay or send.",
        known_issues: Vec<String> = "Notes that its failures show.", inputs: Map<Input> = "The values that a case may give.", step: Vec<Step> = "Each has one action.",
        success: Condition = "How success shows on the page.",
    }
    Input { default: Scalar = "Used unless a case gives one.", secret: bool = "Kept out of all output.", env: String = "The variable that gives it.", description: String = "What it is for.", }
    Step {
        goto: String = "Loads an address.", fill: Target = "Types `value`.", select: Target = "Chooses `value`.", check: Target = "Checks it.", uncheck: Target = "Unchecks it.",
        click: Target = "Clicks it.", double_click: Target = "Clicks it twice.", hover: Target = "Points at it.", press: String = "Presses keys, as in \"Control+a\".",
        upload: Target = "Gives it `file`.", drag: Target = "Drags it `to` another.", read: Target = "Reads its text `into` a name.", wait: Condition = "Waits until this holds.",
        run: String = "Runs a command.", r#use: String = "Stands for the steps of another skill.", value: Many<Scalar> = "The text or option.", on: Target = "Where keys go.",
        file: Many<String> = "A path on the computer.", to: Target = "Where it is dropped.", into: String = "The name for the value.", matches: String = "Its first group is the value.",
        exit: u8 = "The exit code.", stdout: Scalar = "A part of the output.", with: Map<Scalar> = "Inputs of the used skill.", id: String = "Names the step.",
        timeout: String = "As in \"5s\".", then: Condition = "What must hold afterwards.", dialog: String = "\"accept\" or \"dismiss\".", answer: Scalar = "For a prompt.",
        download: String = "Where its download is saved.", optional: bool = "Skipped where its target is not there.",
    }
    Target {
        role: String = "The ARIA role.", name: Scalar = "The accessible name.", text: Scalar = "Whole words of its text.", near: Scalar = "The text that looks like its label.",
        within: Box<Target> = "An element around it.", nth: u32 = "Which of several, from 1.",
    }
    Condition {
        text: Scalar = "The page shows this.", no_text: Scalar = "It does not show this.", url: Scalar = "The address contains this.", visible: Target = "This is shown.",
        gone: Target = "This is not.", value: Scalar = "What `visible` holds.", checked: bool = "Whether it is checked.", enabled: bool = "Whether it is enabled.", count: u32 = "How many there are.",
    }
    Mock { version: u32 = "The format version: 1.", files: Map<Scalar> = "Paths and contents.", page: Vec<Page> = "The pages.", command: Vec<Command> = "The commands that exist.", http: Vec<Http> = "Answers for `http` checks.", }
    Page { path: String = "As in /report.", status: u16 = "Its HTTP status.", text: Many<String> = "What it shows.", control: Vec<Control> = "Its elements.", }
    Control {
        id: String = "Names it, and its value in templates.", role: String = "The ARIA role.", name: String = "The accessible name.", text: String = "Its text.", near: String = "The text beside it.",
        within: String = "The id of the control around it.", value: Scalar = "What it holds at first.", options: Vec<Scalar> = "Its choices.", multiple: bool = "It takes several.",
        checked: bool = "Whether it is checked at first.", r#type: String = "\"password\" or \"file\".", disabled: bool = "It is disabled.", read_only: bool = "It is read-only.",
        hidden: bool = "It is hidden until revealed.", appears_after: String = "It comes this late.", max_length: u32 = "It cuts longer text.", confirm: String = "It asks this first.",
        changes: Vec<Change> = "How it differs while files hold some texts.", on_click: Many<Effect> = "On a click.", on_double_click: Many<Effect> = "On a double click.",
        on_hover: Many<Effect> = "On pointing.", on_change: Many<Effect> = "On a new value.", on_enter: Many<Effect> = "On Enter.", on_drop: Many<Effect> = "On a drop, with {{dropped}}.",
    }
    Change { when: Map<Scalar> = "Files and their texts.", name: String = "Its name then.", hidden: bool = "Whether it is hidden then.", disabled: bool = "Whether it is disabled then.", }
    Effect {
        write: String = "Replaces a file.", append: String = "Adds to a file.", remove: String = "Removes a file or folder.", show: String = "Adds text to the page.", goto: String = "Loads a page.",
        reveal: String = "Shows a control.", hide: String = "Hides one.", enable: String = "Enables one.", disable: String = "Disables one.", set: String = "Gives one content.",
        download: String = "Begins a download.", content: Scalar = "Text.", json: Map<Scalar> = "A JSON object.", csv: Vec<Scalar> = "A CSV row.", case: String = "\"upper\" or \"lower\".",
        after: String = "It happens this late.", r#if: Map<Scalar> = "Only with these values.", unless: Map<Scalar> = "Only without these.",
    }
    Command {
        run: String = "Its words; {{name}} takes any.", read: Map<String> = "Files, read into names.", exit: u8 = "Its exit code.", stdout: String = "What it prints.",
        takes: String = "How long it runs.", does: Many<Effect> = "What it does.",
    }
    Http { path: String = "As in /api/last.", status: u16 = "Its status.", file: String = "The file that is its body.", body: String = "Its body.", }
}
