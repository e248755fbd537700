//! Looks for a missing target behind what can be opened: menus, tabs, folded sections, hovers and links.
//!
//! It works on the page where a trial has failed, after truth was read. Meanwhile every request that may write is held
//! back, and no control behind a red line is worked. What it finds is only a guess, which a trial then has to bear out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Act, Acted, Button, Grip, Look, PageRequest, Place, TabChange, holding};
use teachreplay_engine::keys::Keys;
use teachreplay_engine::replay::{Cause, resolve_url};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::risk::declines;
use teachreplay_engine::{Page, Trouble};

use crate::facts::page::TrialPage;
use crate::facts::watched::{Exploring, Finding, Gesture, Opener};
use crate::gates::limits::StepLimits;
use crate::gates::red_lines::Taught;
use crate::guesses::weights::search::LIKELY;
use crate::guesses::{Scene, Sought, openers};
use crate::trial::watch::Guide;

/// The time for a search that ends at the first likely find, and for one that goes on.
const QUICK: Duration = Duration::from_secs(10);
const THOROUGH: Duration = Duration::from_secs(20);
/// How long the page is given to react to a gesture, and to load.
const REACTION: Duration = Duration::from_millis(1500);
const LOADING: Duration = Duration::from_secs(5);
/// An animation or a timer that ends within this time is waited for.
const SOON: Duration = Duration::from_millis(600);
/// A menu in a menu is as deep as it goes.
const MAX_DEPTH: usize = 2;
const MAX_INNER_OPENERS: usize = 3;

pub(crate) struct Explored {
    pub how: Exploring,
    pub findings: Vec<Finding>,
}

struct Explorer<'a> {
    scene: &'a Scene<'a>,
    page: &'a mut dyn Page,
    limits: StepLimits,
    how: Exploring,
    deadline: Instant,
    /// The page as it is now.
    current: Arc<TrialPage>,
    findings: Vec<Finding>,
    has_found: bool,
}

/// Explores the page on which the step of `scene` has failed for `cause`, as far as `guide` asks.
pub(crate) fn explore(
    scene: &Scene<'_>,
    cause: Cause,
    guide: &Guide,
    app_url: Option<&str>,
    page: &mut dyn Page,
) -> Explored {
    let nothing = |how| Explored { how, findings: Vec::new() };
    let sought = scene.sought(scene.failed);
    let shows_a_likely_one = || {
        let is_likely = |sought: &Sought| scene.best_score(sought, scene.page, None) >= LIKELY;
        cause == Cause::TargetMissing && sought.as_ref().is_some_and(is_likely)
    };
    let how = match guide.exploring {
        Exploring::No => return nothing(Exploring::No),
        Exploring::IfNeeded if shows_a_likely_one() => return nothing(Exploring::No),
        Exploring::IfNeeded => Exploring::UntilLikely,
        how => how,
    };
    if !matches!(cause, Cause::TargetMissing | Cause::TargetBlocked | Cause::OptionMissing | Cause::NavigationFailed) {
        return nothing(how);
    }
    let Some(wire) = page.wire() else { return nothing(Exploring::Everything) };
    wire.handle_with(Some(holding(Arc::new(PageRequest::may_write))));
    let taught = Taught { vocabulary: scene.version.vocabulary(), ..Taught::default() };
    let mut explorer = Explorer {
        scene,
        page,
        limits: StepLimits { red_lines: guide.red_lines.clone(), taught, guessed: true },
        how,
        deadline: Instant::now() + if how == Exploring::Everything { THOROUGH } else { QUICK },
        current: scene.seen.end.clone(),
        findings: Vec::new(),
        has_found: false,
    };
    // Trouble ends the exploring, and what was found until then stands.
    let _ = match (cause, &sought) {
        (Cause::NavigationFailed, _) => explorer.load_pages_above(app_url),
        (Cause::OptionMissing, Some(sought)) => explorer.open_list(sought),
        (_, Some(sought)) => explorer.open_all(sought, &[], None),
        (_, None) => Ok(()),
    };
    explorer.leave();
    Explored { how, findings: explorer.findings }
}

impl Explorer<'_> {
    fn is_over(&self) -> bool {
        Instant::now() > self.deadline || (self.has_found && self.how != Exploring::Everything)
    }

    /// For an address that is gone: the pages above it, whose links may tell where it went.
    fn load_pages_above(&mut self, app_url: Option<&str>) -> Result<(), Trouble> {
        let Some(Action::Goto(goto)) = self.scene.failed_action() else { return Ok(()) };
        let Ok(mut url) = resolve_url(app_url, &goto.url.render_url(&self.scene.values)) else { return Ok(()) };
        url.truncate(url.find(['?', '#']).unwrap_or(url.len()));
        while url.trim_end_matches('/').matches('/').count() > 2 && !self.is_over() {
            url.truncate(url.trim_end_matches('/').rfind('/').unwrap_or(0) + 1);
            if teachreplay_engine::risk::red_line_in_markup(&url).is_none()
                && let Ok(..400) = self.page.goto(&url, LOADING)?
            {
                self.settle()?;
                self.findings.push(Finding { way: Vec::new(), page: self.current.clone(), revealed: Vec::new() });
            }
        }
        Ok(())
    }

    /// For a list that the page draws itself, whose options show only while it is open.
    fn open_list(&mut self, sought: &Sought) -> Result<(), Trouble> {
        let page = self.current.clone();
        match page.meant(&sought.target, &sought.values)[..] {
            [place] if page.element(place).options.is_empty() => {
                self.open(sought, &[], Opener { gesture: Gesture::Click, page, place })
            }
            _ => Ok(()),
        }
    }

    /// Tries each opener of the current page, or each `among` the places that `way` has revealed.
    fn open_all(&mut self, sought: &Sought, way: &[Opener], among: Option<&[usize]>) -> Result<(), Trouble> {
        let page = self.current.clone();
        let ranked = openers(self.scene, sought, &page, among, self.how == Exploring::Everything);
        let most = if way.is_empty() { usize::MAX } else { MAX_INNER_OPENERS };
        for (gesture, place) in ranked.into_iter().take(most) {
            if self.is_over() {
                break;
            }
            self.open(sought, way, Opener { gesture, page: page.clone(), place })?;
        }
        Ok(())
    }

    fn open(&mut self, sought: &Sought, way: &[Opener], opener: Opener) -> Result<(), Trouble> {
        let before = self.current.clone();
        if !self.work(&opener)? {
            return Ok(());
        }
        let after = self.current.clone();
        let is_revealed = |place: &usize| match before.place_of(after.element(*place).handle) {
            Some(old) => !before.is_shown(old),
            None => after.is_new(*place, &before),
        };
        let revealed: Vec<usize> = after.controls().filter(is_revealed).collect();
        if !revealed.is_empty() {
            let way = [way, std::slice::from_ref(&opener)].concat();
            self.has_found |= self.scene.best_score(sought, &after, Some(&revealed)) >= LIKELY;
            self.findings.push(Finding { way: way.clone(), page: after.clone(), revealed: revealed.clone() });
            if way.len() < MAX_DEPTH {
                self.open_all(sought, &way, Some(&revealed))?;
            }
        }
        if self.is_over() { Ok(()) } else { self.close(&opener, &before, &after, &revealed) }
    }

    /// Does a gesture, and looks at the page again. Says whether it could.
    fn work(&mut self, opener: &Opener) -> Result<bool, Trouble> {
        let Some(place) = self.find_again(&opener.page, opener.place) else { return Ok(false) };
        let element = self.current.element(place);
        if opener.gesture != Gesture::Hover {
            let hints = self.page.inspecting().hints(element.handle)?;
            if self.limits.allow_control(element, &hints, false).is_err() {
                return Ok(false);
            }
        }
        let mut grip = Grip::default();
        if opener.gesture == Gesture::RightClick {
            grip.button = Button::Right;
        }
        let clicks = u8::from(opener.gesture != Gesture::Hover);
        self.perform(&Act::point(Place::on(element.handle), clicks, grip))
    }

    fn perform(&mut self, input: &Act) -> Result<bool, Trouble> {
        // Every dialog is dismissed.
        self.page.begin_step(None, false)?;
        let tabs = self.page.tabs()?.list()?.len();
        let started = Instant::now();
        // An element may still be sliding into place.
        while self.page.act(input, LOADING)? != Acted::Done {
            if started.elapsed() > SOON / 2 {
                return Ok(false);
            }
            self.page.wait(SOON / 6)?;
        }
        self.settle()?;
        if self.page.tabs()?.list()?.len() > tabs {
            self.page.tabs()?.change(TabChange::Close)?;
            self.settle()?;
            return Ok(false);
        }
        Ok(true)
    }

    /// Where an element of an earlier look is on the current page, which may have been drawn anew since.
    fn find_again(&self, page: &TrialPage, place: usize) -> Option<usize> {
        let now = &self.current;
        if let Some(same) = now.place_of(page.element(place).handle) {
            return now.is_shown(same).then_some(same);
        }
        let is_like = |on: &TrialPage, other: usize| {
            on.role(other) == page.role(place)
                && on.label(other) == page.label(place)
                && on.traits(other).neighbours == page.traits(place).neighbours
        };
        let rank = page.shown().filter(|&other| other < place && is_like(page, other)).count();
        now.shown().filter(|&other| is_like(now, other)).nth(rank)
    }

    /// Brings the page back to what it was `before`, as far as that matters to the next opener.
    fn close(
        &mut self,
        opener: &Opener,
        before: &TrialPage,
        after: &Arc<TrialPage>,
        revealed: &[usize],
    ) -> Result<(), Trouble> {
        if self.current.url != before.url {
            if self.page.tabs()?.go(teachreplay_engine::computer::Direction::Back, LOADING)?.is_ok() {
                self.settle()?;
            }
            if self.current.url != before.url && self.page.goto(&before.url, LOADING)?.is_ok() {
                self.settle()?;
            }
            return Ok(());
        }
        let in_the_way: Vec<usize> = revealed.iter().copied().filter(|&place| after.floats(place)).collect();
        let is_open = |explorer: &Self| in_the_way.iter().any(|&place| explorer.find_again(after, place).is_some());
        if opener.gesture == Gesture::Hover || !is_open(self) {
            return Ok(());
        }
        // Escape comes last in a dialog, which it may close as well.
        let escape = Act::Press(None, Keys::parse("Escape").map_err(|error| Trouble::Failed(error.message))?);
        if !opener.page.floats(opener.place) {
            self.perform(&escape)?;
        }
        if is_open(self)
            && let Some(&place) = in_the_way.iter().find(|&&place| declines(after.label(place)))
        {
            self.work(&Opener { gesture: Gesture::Click, page: after.clone(), place })?;
        }
        if is_open(self) && !self.work(&Opener { gesture: Gesture::Click, ..opener.clone() })? {
            self.perform(&escape)?;
        }
        Ok(())
    }

    /// Waits until the page has reacted, and looks at it.
    fn settle(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        let mut longest = REACTION;
        loop {
            let activity = self.page.look(&Look { thorough: true, ..Look::default() }, LOADING)?.activity;
            if activity.loading {
                longest = LOADING;
            }
            let awaits_timer = started.elapsed() < SOON && activity.next_timer.is_some_and(|due_in| due_in < SOON);
            let awaits_answer = activity.request.is_some_and(|age| age <= started.elapsed() + SOON);
            if !(activity.loading || awaits_timer || awaits_answer) || started.elapsed() > longest {
                break;
            }
            self.page.wait(SOON / 6)?;
        }
        self.current = Arc::new(TrialPage::of(self.page)?);
        Ok(())
    }

    /// A page whose request was held back may try it again, so it is left while that is still held back too.
    fn leave(&mut self) {
        if crate::facts::page::requests_of(self.page).unwrap_or_default().iter().any(|request| request.held_back) {
            let _ = self.page.begin_step(Some(teachreplay_engine::computer::Answer::Accept(None)), false);
            let _ = self.page.goto("about:blank", LOADING);
        }
    }
}
