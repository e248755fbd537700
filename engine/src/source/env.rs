//! `{ env = "NAME" }`: a secret value from the runner's environment.
//!
//! It is read as a template with one reference, to `$NAME`. No file can spell that name, and whoever gathers the values
//! of a case gives it the variable's value. So it goes wherever a template does.

use super::{Diagnostic, Node, Shape, Value};
use crate::{Template, declare};

declare! {
    #[table(name = "FromEnvironment", what = "a value from the environment")]
    struct FromEnvironment {
        /// The variable, in the runner's environment, that holds the value. The value is a secret.
        env: String = variable_name,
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
        let mut template = Template::default();
        template.push_reference(&format!("${}", FromEnvironment::read(node)?.env));
        Ok(Self(template.at(node.span().clone())))
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::Scalar, FromEnvironment::shape()])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.push(&mut self.0);
    }
}
