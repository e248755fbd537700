//! A value of `[app]` or `[browser]` that may come from the environment.

use teachreplay_engine::source::{Node, Shape, Value, Written};
use teachreplay_engine::{Diagnostic, Template, Values, declare};

use super::{Loader, credentials};

declare! {
    #[table(name = "FromEnvironment", what = "a value from the environment")]
    pub(super) struct FromEnvironment {
        /// The variable, in the runner's environment, that holds the value. The value is a secret.
        env: String,
    }
}

pub(super) enum Setting {
    /// It may refer to the suite's vars.
    Text(Template),
    Variable(Written<FromEnvironment>),
}

impl Value for Setting {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if node.is_table() { Written::read(node).map(Self::Variable) } else { node.template().map(Self::Text) }
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::Scalar, FromEnvironment::shape()])
    }
}

/// Refuses a reference to anything but the suite's `vars`.
pub(super) fn require_only_vars(template: &Template, vars: &Values) -> Result<(), Diagnostic> {
    template.check(&vars.keys().map(String::as_str).collect::<Vec<_>>())
}

impl Loader<'_> {
    /// The value of a setting. One from the environment is added to `secrets`.
    pub(super) fn setting(
        &self,
        setting: &Setting,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<String, Diagnostic> {
        match setting {
            Setting::Text(template) => {
                require_only_vars(template, vars)?;
                Ok(template.render(vars))
            }
            Setting::Variable(variable) => {
                let Some(value) = self.env(&variable.env) else {
                    let error = variable.span.error(format!("the environment variable {} is not set", variable.env));
                    return Err(error.help("set it"));
                };
                secrets.extend(credentials::parts_of(&value));
                secrets.push(value.clone());
                Ok(value)
            }
        }
    }
}
