//! What a step says of its element and its values.

use teachreplay_engine::computer::RECORD_ROLES;
use teachreplay_engine::model::{Step, Target};
use teachreplay_engine::names::tidy;
use teachreplay_engine::{Template, Values};

use crate::facts::words::Words;

/// A text that singles out the record which a step works on, such as `{{title}}` in `within = { text = "{{title}}" }`.
#[derive(Clone)]
pub(crate) struct Anchor {
    pub template: Template,
    /// With its values in place.
    pub text: String,
}

/// The texts by which a target picks one record of several.
pub(crate) fn anchors_of(target: &Target, values: &Values) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for (depth, level) in target.chain().enumerate() {
        let role = level.role.as_ref().map(|role| role.render(values));
        let is_record = role.as_deref().map_or(depth > 0, |role| RECORD_ROLES.contains(&role));
        for template in [&level.name, &level.text, &level.near].into_iter().flatten() {
            if is_record {
                anchors.push(Anchor { template: template.clone(), text: tidy(&template.render(values)) });
            } else {
                anchors.extend(references_of(template, values));
            }
        }
        anchors.extend(level.css.iter().chain(&level.test_id).flat_map(|selector| references_of(selector, values)));
    }
    anchors.retain(|anchor| !anchor.text.is_empty());
    anchors
}

/// Each reference in `template` as an anchor by itself.
pub(crate) fn references_of(template: &Template, values: &Values) -> Vec<Anchor> {
    let anchor = |name: &str| {
        let mut template = Template::default();
        template.push_reference(name);
        Anchor { text: tidy(&template.render(values)), template }
    };
    template.names().into_iter().map(anchor).collect()
}

/// The names that a step needs for its action.
pub(crate) fn references_in(step: &Step) -> Vec<String> {
    let mut step = step.clone();
    step.action_templates().iter().flat_map(|template| template.names()).map(str::to_owned).collect()
}

/// What a target calls its element.
pub(crate) fn label(target: &Target, values: &Values) -> String {
    if let Some(words) = target.name.as_ref().or(target.near.as_ref()).or(target.text.as_ref()) {
        return words.render(values);
    }
    let selectors: Vec<String> = target.test_id.iter().chain(&target.css).map(|it| it.render(values)).collect();
    Words::of_all(&selectors).iter().collect::<Vec<_>>().join(" ")
}
