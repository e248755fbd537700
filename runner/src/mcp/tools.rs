//! The tools, with their schemas and what they admit to doing.

use rmcp::model::{Tool as Description, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, json_schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Call, Reply, cases, suites, teaching};

type Handler = dyn Fn(&Call, Value) -> Reply + Send;

pub(super) struct Tool {
    pub description: Description,
    pub run: Box<Handler>,
}

/// How far a tool reaches.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Reads,
    /// It adds files to the folder, or loads a page.
    Adds,
    /// It does to an app or a machine whatever it is told.
    Acts,
}

/// The arguments of a tool that has none.
#[derive(serde::Deserialize, JsonSchema)]
pub(super) struct Nothing {}

/// Strict hosts refuse a schema that has a `$ref`, or no `properties`.
fn input_schema<A: JsonSchema>() -> serde_json::Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let settings = settings.with_transform(RecursiveTransform(cut_recursion));
    let mut schema = std::mem::take(settings.into_generator().into_root_schema_for::<A>().ensure_object());
    schema.remove("title");
    schema.remove("$defs");
    schema.entry("properties").or_insert_with(|| Value::Object(Default::default()));
    schema
}

/// A target may be `within` another. That alone cannot be written out in place.
fn cut_recursion(schema: &mut Schema) {
    if schema.get("$ref").is_some() {
        *schema = json_schema!({ "type": "object", "description": "A target, with the same keys as this one." });
    }
}

fn tool<A: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    reach: Reach,
    about: &'static str,
    run: fn(&Call, A) -> Reply,
) -> Tool {
    let open_world = reach == Reach::Acts || name == "teach_start";
    let hints = ToolAnnotations::new()
        .read_only(reach == Reach::Reads)
        .destructive(reach == Reach::Acts)
        .idempotent(reach == Reach::Reads)
        .open_world(open_world);
    Tool {
        description: Description::new(name, about, input_schema::<A>()).with_annotations(hints),
        run: Box::new(move |call, arguments| {
            if reach != Reach::Reads && !name.starts_with("case_") {
                cases::require_none_open(call)?;
            }
            run(call, serde_json::from_value(arguments).map_err(|error| format!("wrong arguments: {error}"))?)
        }),
    }
}

pub(super) fn all() -> Vec<Tool> {
    use Reach::{Acts, Adds, Reads};
    vec![
        tool(
            "teach_start",
            Adds,
            "Open a browser at a URL and begin to record a demonstration. Gives the page's elements.",
            teaching::start,
        ),
        tool(
            "teach_step",
            Acts,
            "Do one step of the demonstration in the recorded browser. Gives the text that it brought up, and the page's elements.",
            teaching::step,
        ),
        tool(
            "teach_shell",
            Acts,
            "Run a shell command on the computer, and record it as a step. The operator has to allow it.",
            teaching::shell,
        ),
        tool("teach_stop", Adds, "End the demonstration, and save its trajectory.", teaching::stop),
        tool(
            "teach_compile",
            Adds,
            "Compile a saved demonstration to a skill with inputs, and a suite.",
            teaching::compile,
        ),
        tool(
            "teach_replay",
            Acts,
            "Replay a skill with these inputs, and check its ground truth. A failed replay is a result, not an error.",
            suites::replay,
        ),
        tool("list_skills", Reads, "List the skills with their inputs and risks.", suites::list),
        tool("run_suite", Acts, "Run a suite, and give the verdict of each case.", suites::run),
        tool(
            "case_begin",
            Acts,
            "Begin a case of a suite, for you to do in the place of its skill. Gives its task and the first page.",
            cases::begin,
        ),
        tool(
            "case_step",
            Acts,
            "Do one step in the browser of that case. A secret input is typed as {{name}}.",
            cases::step,
        ),
        tool("case_judge", Acts, "End that case, and have its ground truth judge your work.", cases::judge),
        tool(
            "get_evidence",
            Reads,
            "Give all that is known of a red case of the last replay or run.",
            suites::evidence,
        ),
        tool(
            "submit_patch",
            Acts,
            "Try a typed patch to a suite's skill. If the suite proves it, it waits for a person to accept it.",
            suites::patch,
        ),
    ]
}
