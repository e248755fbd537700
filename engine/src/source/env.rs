//! `{ env = "NAME" }`: a value from the runner's environment.
//!
//! It is read as a template with one reference, whose name begins with `$`. No file can spell such a name, and whoever
//! gathers the values of a case gives it the variable's value. So it goes wherever a template does.

use super::template::EnvValue;
use super::{Diagnostic, Node, Scalar, Shape, Value};
use crate::{Template, declare};

declare! {
    #[table(name = "FromEnvironment", what = "a value from the environment")]
    struct FromEnvironment {
        /// The variable, in the runner's environment, that holds the value.
        env: String = variable_name,
        /// The value where that variable is not set, or is empty.
        default: Option<Scalar>,
        /// Whether the value is kept out of all output. Default: true.
        secret: Option<bool>,
    }
}

fn variable_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.string()?;
    if name.is_empty() || name.contains(['=', '\0']) {
        return Err(node.error("this cannot be the name of a variable").help("write it like env = \"API_TOKEN\""));
    }
    Ok(name.into())
}

/// A template, or `{ env = "NAME" }` in its place.
#[derive(Clone, Debug)]
pub struct TemplateOrEnv(pub Template);

impl Value for TemplateOrEnv {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            return node.template().map(Self);
        }
        let keys = FromEnvironment::read(node)?;
        let value = EnvValue {
            variable: &keys.env,
            default: keys.default.as_ref().map(|Scalar(text)| text.as_str()),
            is_secret: keys.secret.unwrap_or(true),
        };
        let mut template = Template::default();
        template.push_reference(&value.name());
        Ok(Self(template.at(node.span().clone())))
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::Scalar, FromEnvironment::shape()])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.push(&mut self.0);
    }
}
