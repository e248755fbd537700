//! What to tell a person about a target that is missing: where it is hiding, and what stands in its place.

use super::{Replay, Stop};
use crate::Trouble;
use crate::computer::{Element, Hidden};
use crate::matching::{Candidate, Wanted};
use crate::terms::Target;

/// The roles of what frames every page of an app, and is seldom what a step meant.
const PAGE_FRAME: [&str; 3] = ["navigation", "banner", "contentinfo"];
/// The roles of what keeps the controls of one task together.
const TASK_AREAS: [&str; 5] = ["form", "dialog", "alertdialog", "row", "group"];

impl Replay<'_, '_> {
    /// Adds to a failure the elements that a person would suspect of being the step's missing target.
    pub(super) fn with_near_misses(&mut self, mut stop: Stop, outline: &[Element]) -> Result<Stop, Trouble> {
        let Some(target) = self.step().action.target() else { return Ok(stop) };
        let wanted = self.wanted(target);
        if let (Some(place), Stop::Failed(failure)) = (self.hiding_place(target, &wanted, outline)?, &mut stop) {
            failure.message += &format!("; {place}");
        }
        let nearest = self.suspects(target, &wanted, outline);
        Ok(self.with_candidates(stop, &nearest))
    }

    fn suspects<'e>(&self, target: &Target, wanted: &Wanted, outline: &'e [Element]) -> Vec<&'e Element> {
        let with_role = |roles: &[&str]| -> Vec<_> {
            outline.iter().filter(|it| roles.contains(&it.role.as_str())).map(|it| it.handle).collect()
        };
        let page_frame = with_role(&PAGE_FRAME);
        let previous = self.elements.iter().flatten().next_back();
        let previous = previous.and_then(|previous| outline.iter().find(|it| it.handle == previous.handle));
        let mut same_place = with_role(&TASK_AREAS);
        same_place.retain(|area| previous.is_some_and(|previous| previous.ancestors.contains(area)));
        if let Some(scope) = &target.within {
            let levels = vec![outline.iter().collect::<Vec<_>>(); scope.chain().count()];
            same_place.extend(self.wanted(scope).matches(&levels).elements.iter().map(|scope| scope.handle));
        }
        let other_targets = self.plan.steps.iter().filter_map(|step| step.action.target());
        let other_targets: Vec<Wanted> =
            other_targets.filter(|it| it.name.is_some()).map(|it| self.wanted(it)).collect();

        wanted.nearest(outline, |element| {
            let is_in = |areas: &[_]| element.ancestors.iter().any(|up| areas.contains(up));
            let is_another_steps = !wanted.could_mean(element) && other_targets.iter().any(|it| it.could_mean(element));
            let mut suspicion = 0.0;
            if is_in(&same_place) {
                suspicion += 0.4;
            } else if is_in(&page_frame) {
                suspicion -= 0.4;
            }
            if is_another_steps {
                suspicion -= 0.5;
            }
            suspicion
        })
    }

    /// Says where the target is, if it is on the page but out of reach.
    fn hiding_place(
        &mut self,
        target: &Target,
        wanted: &Wanted,
        outline: &[Element],
    ) -> Result<Option<String>, Trouble> {
        // Another record's button is not where this one is hiding.
        let in_its_scope = target.within.is_none() || !outline.iter().any(|element| wanted.could_mean(element));
        let Some(search) = wanted.query().pop().filter(|_| in_its_scope && wanted.blank().is_none()) else {
            return Ok(None);
        };
        let hidden = self.computer.page.inspecting().hidden(&search)?;
        let mut places = hidden.iter().filter(|hidden| wanted.could_mean(&hidden.element));
        Ok(places.find_map(|Hidden { opener, dialog, .. }| match (opener, dialog) {
            (Some(tab), _) if tab.role == "tab" => {
                Some(format!("it is under the {}, which is not chosen", Candidate::from(tab)))
            }
            (Some(opener), _) => {
                Some(format!("it is in the menu {}, which is closed", crate::names::quoted(opener.label())))
            }
            (_, Some(dialog)) => Some(format!("it is behind the {}", Candidate::from(dialog))),
            _ => None,
        }))
    }
}
