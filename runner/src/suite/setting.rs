//! Values that may come from the environment.

use teachreplay_engine::source::TemplateOrEnv;
use teachreplay_engine::template::env_variable;
use teachreplay_engine::{Diagnostic, Template, Values};

use super::{Loader, credentials};

/// Refuses a reference to anything but the suite's `vars`.
pub(super) fn require_only_vars(template: &Template, vars: &Values) -> Result<(), Diagnostic> {
    template.check(&vars.keys().map(String::as_str).collect::<Vec<_>>())
}

impl Loader<'_> {
    /// The value of a setting, which may refer to the suite's vars. One from the environment is added to `secrets`.
    pub(super) fn setting(
        &self,
        TemplateOrEnv(template): &TemplateOrEnv,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<String, Diagnostic> {
        let Some(variable) = template.env_variable() else {
            require_only_vars(template, vars)?;
            return Ok(template.render(vars));
        };
        let value = self.needed_env(variable, template)?;
        secrets.extend(credentials::with_parts(&value));
        Ok(value)
    }

    /// Adds to `values` what `templates` take from the environment.
    pub(super) fn add_env<'t>(
        &self,
        templates: impl IntoIterator<Item = &'t Template>,
        values: &mut Values,
    ) -> Result<(), Diagnostic> {
        for template in templates {
            for name in template.names() {
                if let Some(variable) = env_variable(name) {
                    values.insert(name.into(), self.needed_env(variable, template)?);
                }
            }
        }
        Ok(())
    }

    fn needed_env(&self, variable: &str, needed_by: &Template) -> Result<String, Diagnostic> {
        self.env(variable)
            .ok_or_else(|| needed_by.error(format!("the environment variable {variable} is not set")).help("set it"))
    }
}
