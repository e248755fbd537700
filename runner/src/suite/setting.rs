//! Values that may come from the environment.

use teachreplay_engine::source::TemplateOrEnv;
use teachreplay_engine::template::EnvValue;
use teachreplay_engine::{Diagnostic, Template, Values};

use super::{Loader, credentials};

/// Refuses a reference to anything but the suite's `vars`.
pub(super) fn require_only_vars(template: &Template, vars: &Values) -> Result<(), Diagnostic> {
    template.check(&vars.keys().map(String::as_str).collect::<Vec<_>>())
}

impl Loader<'_> {
    /// The value of a setting, which may refer to the suite's vars. A secret one from the environment is added to `secrets`.
    pub(super) fn setting(
        &self,
        TemplateOrEnv(template): &TemplateOrEnv,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<String, Diagnostic> {
        let Some(from_env) = template.env_value() else {
            require_only_vars(template, vars)?;
            return Ok(template.render(vars));
        };
        let value = self.needed_env(from_env, template)?;
        if from_env.is_secret {
            secrets.extend(credentials::with_parts(&value));
        }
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
                if let Some(from_env) = EnvValue::named(name) {
                    values.insert(name.into(), self.needed_env(from_env, template)?);
                }
            }
        }
        Ok(())
    }

    fn needed_env(&self, from_env: EnvValue<'_>, needed_by: &Template) -> Result<String, Diagnostic> {
        let value = self.env(from_env.variable);
        if let Some(default) = from_env.default {
            return Ok(value.filter(|value| !value.is_empty()).unwrap_or_else(|| default.into()));
        }
        value.ok_or_else(|| {
            let error = needed_by.error(format!("the environment variable {} is not set", from_env.variable));
            error.help("set it, or name a file that has it with --env-file")
        })
    }
}
