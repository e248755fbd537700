//! Searches the page where a trial has failed, a few gestures deep, for one of two things:
//!
//! - a missing target, behind menus, tabs, folded sections, hovers, switches and links;
//! - the control that sends what the skill has typed. Its write is held back, and only looked at.
//!
//! It begins after truth was read. What it finds is only a guess, which a trial then has to bear out.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::Trouble;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::replay::{Cause, resolve_url};
use teachreplay_engine::risk::red_line_in_markup;

use crate::facts::page::TrialPage;
use crate::facts::watched::{Explored, Exploring, Finding, Gesture, Opener};
use crate::gates::requests::Rule;
use crate::guesses::weights::search::LIKELY;
use crate::guesses::{Scene, Sought, openers, senders};
use crate::trial::hands::{Hands, Worked};

/// The time for a search that ends at the first likely find, and for one that goes on.
const QUICK: Duration = Duration::from_secs(10);
const THOROUGH: Duration = Duration::from_secs(20);
/// The most gestures of a way, as in: switch the mode, open a menu, open its dialog.
const MAX_DEPTH: usize = 3;
/// How many controls are tried among those that a gesture has revealed.
const MAX_INNER: usize = 3;
/// How many controls of a page are asked whether they send the form.
const MAX_SENDERS: usize = 8;

struct Explorer<'a, 'h> {
    scene: &'a Scene<'a>,
    hands: &'a mut Hands<'h>,
    deadline: Instant,
    explored: Explored,
    /// The states of the page that were searched. Many ways lead to the same one.
    states: HashSet<u64>,
    has_found: bool,
    /// Whether a gesture has thrown away what the skill typed. Only another run brings that back.
    is_lost: bool,
    /// Whether a POST may be sent to find out if it reads.
    may_test_posts: bool,
}

/// Explores the page on which `scene` has ended for `cause`, as far as `asked`. A case that is red by its truth alone has
/// no cause.
pub(super) fn explore(
    scene: &Scene<'_>,
    cause: Option<Cause>,
    asked: &Explored,
    app_url: Option<&str>,
    may_test_posts: bool,
    hands: &mut Hands<'_>,
) -> Explored {
    let sought = scene.sought(scene.failed);
    let shows_a_likely_one = || {
        let is_likely = |sought: &Sought| scene.best_score(sought, scene.page, None) >= LIKELY;
        cause == Some(Cause::TargetMissing) && sought.as_ref().is_some_and(is_likely)
    };
    let how = match asked.how {
        Exploring::IfNeeded if shows_a_likely_one() => Exploring::No,
        Exploring::IfNeeded => Exploring::UntilLikely,
        how => how,
    };
    let mut explorer = Explorer {
        scene,
        hands,
        deadline: Instant::now() + if how == Exploring::Everything { THOROUGH } else { QUICK },
        explored: Explored { how, has_begun: true, done: asked.done.clone(), ..Explored::default() },
        states: HashSet::from([scene.page.state()]),
        has_found: false,
        is_lost: false,
        may_test_posts,
    };
    // Trouble ends the exploring, and what was found until then stands.
    let ended = explorer.search(cause, sought.as_ref(), app_url);
    // A look that has got nowhere would get no further the next time.
    let has_got_on = explorer.explored.done.len() > asked.done.len();
    explorer.explored.is_complete = ended.is_ok() && !explorer.is_over();
    explorer.explored.has_more = !explorer.explored.is_complete && has_got_on;
    explorer.explored.has_lost_the_form = explorer.is_lost && !explorer.has_found;
    explorer.explored
}

/// What a gesture is tried for.
#[derive(Hash)]
enum Aim {
    Target,
    Write,
}

/// What tells a gesture from the others, in this trial and the next.
fn key_of(opener: &Opener, aim: Aim) -> u64 {
    let (page, place) = (&opener.page, opener.place);
    let mut hasher = DefaultHasher::new();
    let twins_ahead = page.controls().filter(|&it| it < place && page.label(it) == page.label(place)).count();
    (aim, opener.gesture, page.role(place), page.label(place), twins_ahead).hash(&mut hasher);
    hasher.finish()
}

impl Explorer<'_, '_> {
    fn is_over(&self) -> bool {
        self.is_lost || Instant::now() > self.deadline || (self.has_found && self.explored.how != Exploring::Everything)
    }

    fn search(&mut self, cause: Option<Cause>, sought: Option<&Sought>, app_url: Option<&str>) -> Result<(), Trouble> {
        if let Some(sender) = self.scene.sender_sought(cause) {
            self.find_sender(&sender, &[], None)?;
        }
        if self.explored.how == Exploring::No {
            return Ok(());
        }
        match (cause, sought) {
            (Some(Cause::NavigationFailed), _) => self.load_pages_above(app_url),
            (Some(Cause::OptionMissing), Some(sought)) => self.open_list(sought),
            (Some(Cause::TargetMissing | Cause::TargetBlocked), Some(sought)) => self.open_all(sought, &[], None),
            _ => Ok(()),
        }
    }

    /// For an address that is gone: the pages above it, whose links may tell where it went.
    fn load_pages_above(&mut self, app_url: Option<&str>) -> Result<(), Trouble> {
        let Some(Action::Goto(goto)) = self.scene.failed_action() else { return Ok(()) };
        let Ok(mut url) = resolve_url(app_url, &goto.url.render_url(&self.scene.values)) else { return Ok(()) };
        url.truncate(url.find(['?', '#']).unwrap_or(url.len()));
        while url.trim_end_matches('/').matches('/').count() > 2 && !self.is_over() {
            url.truncate(url.trim_end_matches('/').rfind('/').unwrap_or(0) + 1);
            if red_line_in_markup(&url).is_none() && self.hands.load(&url)? {
                self.explored.findings.push(Finding { page: self.hands.current.clone(), ..Finding::default() });
            }
        }
        Ok(())
    }

    /// For a list that the page draws itself, whose options show only while it is open.
    fn open_list(&mut self, sought: &Sought) -> Result<(), Trouble> {
        let page = self.hands.current.clone();
        match page.meant(&sought.target, &sought.values)[..] {
            [place] if page.element(place).options.is_empty() => {
                self.open(sought, &[], Opener { gesture: Gesture::Click, page, place })
            }
            _ => Ok(()),
        }
    }

    /// Tries each opener of the current page, or each `among` the places that `way` has revealed.
    fn open_all(&mut self, sought: &Sought, way: &[Opener], among: Option<&[usize]>) -> Result<(), Trouble> {
        let page = self.hands.current.clone();
        let ranked = openers(self.scene, sought, &page, among, self.explored.how == Exploring::Everything);
        let most = if way.is_empty() { usize::MAX } else { MAX_INNER };
        for (gesture, place) in ranked.into_iter().take(most) {
            let opener = Opener { gesture, page: page.clone(), place };
            let key = key_of(&opener, Aim::Target);
            if self.is_over() || (way.is_empty() && self.explored.done.contains(&key)) {
                continue;
            }
            self.open(sought, way, opener)?;
            if way.is_empty() {
                self.explored.done.insert(key);
            }
        }
        Ok(())
    }

    fn open(&mut self, sought: &Sought, way: &[Opener], opener: Opener) -> Result<(), Trouble> {
        let before = self.hands.current.clone();
        let rule = self.rule_for(sought, &opener);
        let found = self.go(way, &opener, rule)?.filter(|finding| !finding.revealed.is_empty());
        let Some(finding) = found else { return self.close(&opener, &before, &self.hands.current.clone(), &[]) };
        self.has_found |= self.scene.best_score(sought, &finding.page, Some(&finding.revealed)) >= LIKELY;
        self.explored.findings.push(finding.clone());
        if finding.way.len() < MAX_DEPTH && self.states.insert(finding.page.state()) {
            self.open_all(sought, &finding.way, Some(&finding.revealed))?;
        }
        self.close(&opener, &before, &finding.page, &finding.revealed)
    }

    /// On an app that reads by POST, a menu shows nothing while those are held back. They are sent for a control that says
    /// that it opens something, and for one of the task's own record.
    fn rule_for(&self, sought: &Sought, opener: &Opener) -> Rule {
        let (page, place) = (&opener.page, opener.place);
        let opens = page.traits(place).opens || page.navigates(place) || opener.gesture != Gesture::Click;
        let is_safe = opens || self.scene.record_of(sought).is_in_record(page, place);
        if self.may_test_posts && is_safe {
            return Rule::PossibleReads(self.scene.seen.typed.iter().map(|typed| typed.value.clone()).collect());
        }
        Rule::None
    }

    /// Presses the controls that may send the form. If none does, it goes on in what they have opened.
    fn find_sender(&mut self, sought: &Sought, way: &[Opener], among: Option<&[usize]>) -> Result<(), Trouble> {
        let page = self.hands.current.clone();
        let most = if way.is_empty() { MAX_SENDERS } else { MAX_INNER };
        let places = senders(self.scene, sought, &page, among).into_iter().take(most);
        let mut openers = Vec::new();
        for opener in places.map(|place| Opener { gesture: Gesture::Click, page: page.clone(), place }) {
            let before = self.hands.current.clone();
            if self.has_found || self.is_over() || !self.has_the_values(&before) {
                return Ok(());
            }
            if way.is_empty() && !self.explored.done.insert(key_of(&opener, Aim::Write)) {
                continue;
            }
            let Some(finding) = self.go(way, &opener, Rule::None)? else { continue };
            self.has_found |= finding.share_sent > 0.0;
            self.explored.findings.push(finding.clone());
            let may_go_on = finding.way.len() < MAX_DEPTH && self.states.insert(finding.page.state());
            if may_go_on && self.has_taken_a_value(&before, &finding.page) {
                return self.find_sender(sought, &finding.way, None);
            }
            self.close(&opener, &before, &finding.page, &finding.revealed)?;
            if may_go_on && !finding.revealed.is_empty() {
                openers.push(opener);
            }
        }
        openers.iter().try_for_each(|opener| self.find_sender_behind(sought, way, opener))
    }

    fn find_sender_behind(&mut self, sought: &Sought, way: &[Opener], opener: &Opener) -> Result<(), Trouble> {
        let before = self.hands.current.clone();
        if self.has_found || self.is_over() {
            return Ok(());
        }
        // What could not be closed is open still.
        let first = self.explored.findings.iter().rfind(|it| it.way.last().is_some_and(|last| last.is(opener)));
        let still_open = first.filter(|finding| finding.page.state() == before.state()).cloned();
        let finding = match still_open {
            Some(finding) => Some(finding),
            None => self.go(way, opener, Rule::None)?,
        };
        let Some(finding) = finding else { return Ok(()) };
        let revealed =
            finding.revealed.iter().filter_map(|&it| self.hands.current.place_of(finding.page.element(it).handle));
        self.find_sender(sought, &finding.way, Some(&revealed.collect::<Vec<_>>()))?;
        self.close(opener, &before, &finding.page, &finding.revealed)
    }

    /// Whether the page still has something that was typed. A gesture may have thrown the form away.
    fn has_the_values(&mut self, page: &TrialPage) -> bool {
        let has = |page: &TrialPage, value: &str| {
            page.shows(value) || page.places().any(|place| page.element(place).value.as_deref() == Some(value))
        };
        let unsaved = self.scene.seen.unsaved(&self.scene.page.url);
        let mut at_the_start = unsaved.iter().filter(|typed| has(self.scene.page, &typed.value)).peekable();
        self.is_lost |= at_the_start.peek().is_some() && !at_the_start.any(|typed| has(page, &typed.value));
        !self.is_lost
    }

    /// Whether a value has gone from its field onto the page, as when "Add" puts it into a list that is yet to be saved.
    fn has_taken_a_value(&self, before: &TrialPage, after: &TrialPage) -> bool {
        let is_in_a_field = |page: &TrialPage, value: &str| {
            page.controls().any(|place| page.element(place).value.as_deref() == Some(value))
        };
        let mut values = self.scene.seen.typed.iter().map(|typed| &typed.value);
        values.any(|value| is_in_a_field(before, value) && !is_in_a_field(after, value) && after.shows(value))
    }

    /// Adds a gesture to `way`, and gives what has come of it.
    fn go(&mut self, way: &[Opener], opener: &Opener, rule: Rule) -> Result<Option<Finding>, Trouble> {
        let before = self.hands.current.clone();
        let Worked::Done(held) = self.hands.work(opener, rule)? else { return Ok(None) };
        let after = self.hands.current.clone();
        let is_revealed = |place: &usize| match before.place_of(after.element(*place).handle) {
            Some(old) => !before.is_shown(old) || (before.element(old).disabled && !after.element(*place).disabled),
            None => after.is_new(*place, &before),
        };
        let revealed = after.controls().filter(is_revealed).collect();
        let way = [way, std::slice::from_ref(opener)].concat();
        Ok(Some(Finding { way, revealed, share_sent: self.share_sent_by(&held), page: after }))
    }

    /// How much of what is unsaved the best of these writes carries, from 0 to 1.
    fn share_sent_by(&self, writes: &[PageRequest]) -> f64 {
        let unsaved = self.scene.seen.unsaved(&self.scene.page.url);
        let most = writes.iter().map(|write| unsaved.iter().filter(|typed| write.carries(&typed.value)).count()).max();
        most.unwrap_or(0) as f64 / unsaved.len().max(1) as f64
    }

    fn close(
        &mut self,
        opener: &Opener,
        before: &TrialPage,
        after: &Arc<TrialPage>,
        revealed: &[usize],
    ) -> Result<(), Trouble> {
        let is_as_it_was = self.hands.current.url == before.url && self.hands.current.state() == before.state();
        if self.is_over() || is_as_it_was { Ok(()) } else { self.hands.close(opener, before, after, revealed) }
    }
}
