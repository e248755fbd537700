//! What a step may say yes to: its own dialogs, and, if it is a guess, nothing beyond a red line.

use super::{Cause, Reason, Replay, Stop};
use crate::Trouble;
use crate::computer::{Answer, DialogAnswers, Element};
use crate::terms::Dialog;

impl Replay<'_, '_> {
    /// Tells the page the step's answers. A dialog that opens before the step acts is not the one that they are for.
    pub fn give_answers(&mut self) -> Result<(), Trouble> {
        let step = self.step();
        if self.current.answers_given || step.dialogs.is_empty() {
            return Ok(());
        }
        self.current.answers_given = true;
        let answer = |dialog: &Dialog| match dialog {
            Dialog::Accept(text) => Answer::Accept(text.as_ref().map(|text| text.render(&self.values))),
            Dialog::Dismiss => Answer::Dismiss,
        };
        let answers = step.dialogs.iter().map(answer).collect();
        let limits = self.current.limits.clone();
        let mut answers = DialogAnswers { answers, limits };
        if let Some(dialogs) = self.computer.page.dialogs() {
            return dialogs.answer(answers);
        }
        // A page that takes one answer for all dialogs cannot ask about each, so a guess gets no yes from it.
        let first = answers.answers.pop_front().filter(|_| answers.limits.is_none());
        self.computer.page.begin_step(first, step.download.is_some())
    }

    /// Fails the step for a dialog that it had no answer for, or that a guess may not accept.
    pub fn judge_dialogs(&mut self, opened: &[String]) -> Result<(), Stop> {
        let answers = if self.current.answers_given { &self.step().dialogs[..] } else { &[] };
        for (dialog, answer) in opened.iter().zip(answers) {
            if let (Some(limits), Dialog::Accept(_)) = (&self.current.limits, answer)
                && let Err(line) = limits.allow_dialog(dialog)
            {
                self.reason = Some(Reason::RedLine);
                return Err(Cause::UnexpectedDialog.because(line.to_string()));
            }
        }
        let Some(dialog) = opened.get(answers.len()) else { return Ok(()) };
        let fix = if answers.is_empty() {
            "give the step dialog = \"accept\" or \"dismiss\""
        } else {
            "each answer is for one dialog, so list one more in `dialog`"
        };
        Err(Cause::UnexpectedDialog.because(format!("the page opened {dialog}, which was dismissed; {fix}")))
    }

    /// Whether the step is a guess of `evolve` or `--recover`.
    pub fn is_guess(&self) -> bool {
        self.current.limits.is_some()
    }

    /// Fails a guess that is about to work an element that deletes, pays or cannot be undone.
    pub fn keep_to_limits(&mut self, element: &Element, by_key: bool) -> Result<(), Stop> {
        let Some(limits) = &self.current.limits else { return Ok(()) };
        let hints = self.computer.page.inspecting().hints(element.handle)?;
        let Err(line) = limits.allow_control(element, &hints, by_key) else { return Ok(()) };
        self.reason = Some(Reason::RedLine);
        Err(Cause::TargetBlocked.because(line.to_string()))
    }
}
