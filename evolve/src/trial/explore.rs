//! Searches the page where a trial has failed, a few gestures deep, for one of two things:
//!
//! - a missing target, behind menus, tabs, folded sections, hovers, switches and links;
//! - the control that sends what the skill has typed. Its write is held back, and only looked at.
//!
//! It begins after truth was read. What it finds is only a guess, which a trial then has to bear out.

use std::collections::{BTreeSet, HashSet};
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
use crate::guesses::weights::openers as weight;
use crate::guesses::weights::search::LIKELY;
use crate::guesses::{Ranked, Scene, Sought, openers, senders};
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
    states: HashSet<(Aim, u64)>,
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
        states: [Aim::Target, Aim::Write].map(|aim| (aim, scene.page.state())).into(),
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aim {
    Target,
    Write,
}

impl Aim {
    /// What a gesture is worth for being one step deeper.
    fn deeper(self) -> f64 {
        match self {
            Self::Target => weight::DEEPER_FOR_A_TARGET,
            Self::Write => weight::DEEPER_FOR_THE_WRITE,
        }
    }
}

/// What tells a way from the others, in this trial and the next.
fn key_of(aim: Aim, way: &[Opener]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for Opener { gesture, page, place } in way {
        let twins_ahead = page.controls().filter(|it| it < place && page.label(*it) == page.label(*place)).count();
        (aim, gesture, page.role(*place), page.label(*place), twins_ahead).hash(&mut hasher);
    }
    hasher.finish()
}

impl Explorer<'_, '_> {
    fn is_over(&self) -> bool {
        self.is_lost || Instant::now() > self.deadline || (self.has_found && self.explored.how != Exploring::Everything)
    }

    fn search(&mut self, cause: Option<Cause>, sought: Option<&Sought>, app_url: Option<&str>) -> Result<(), Trouble> {
        if let Some(sender) = self.scene.sender_sought(cause) {
            self.try_all(Aim::Write, &sender, &[], None)?;
            self.has_found |= self.explored.findings.iter().any(|finding| finding.share_sent > 0.0);
        }
        if self.explored.how == Exploring::No {
            return Ok(());
        }
        match (cause, sought) {
            (Some(Cause::NavigationFailed), _) => self.load_pages_above(app_url),
            (Some(Cause::OptionMissing), Some(sought)) => self.open_list(sought),
            (Some(Cause::TargetMissing | Cause::TargetBlocked), Some(sought)) => {
                self.try_all(Aim::Target, sought, &[], None)
            }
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
        if let [place] = page.meant(&sought.target, &sought.values)[..]
            && page.element(place).options.is_empty()
        {
            let opened = self.go(Aim::Target, sought, &[], &Opener { gesture: Gesture::Click, page, place })?;
            self.explored.findings.extend(opened);
        }
        Ok(())
    }

    /// The gestures to try on the current page, or `among` the places that the last one has revealed, best first.
    fn gestures(&self, aim: Aim, sought: &Sought, among: Option<&[usize]>) -> Vec<Ranked> {
        let page = &self.hands.current;
        let mut ranked = match aim {
            Aim::Target => openers(self.scene, sought, page, among, self.explored.how == Exploring::Everything),
            Aim::Write => senders(self.scene, sought, page, among).into_iter().take(MAX_SENDERS).collect(),
        };
        ranked.truncate(if among.is_some() { MAX_INNER } else { usize::MAX });
        ranked
    }

    /// Tries the gestures that may follow `way`. It goes on in what one has opened once that promises more than the next.
    fn try_all(&mut self, aim: Aim, sought: &Sought, way: &[Opener], among: Option<&[usize]>) -> Result<(), Trouble> {
        let (page, gestures) = (self.hands.current.clone(), self.gestures(aim, sought, among));
        // What has been opened, each with the score of the best gesture in it.
        let mut opened: Vec<(f64, Finding)> = Vec::new();
        for (index, &Ranked { gesture, place, .. }) in gestures.iter().enumerate() {
            let opener = Opener { gesture, page: page.clone(), place };
            let before = self.hands.current.clone();
            self.is_lost |= aim == Aim::Write && !self.has_the_values(&before);
            let next_score = gestures.get(index + 1).map_or(0.0, |next| next.score);
            if let Some(finding) = self.try_one(aim, sought, way, &opener)? {
                if aim == Aim::Write && self.has_taken_a_value(&before, &finding.page) {
                    return self.try_all(aim, sought, &finding.way, None);
                }
                let inner = self.gestures(aim, sought, Some(&finding.revealed));
                match inner.first().map(|best| best.score * aim.deeper()) {
                    Some(score) if score >= next_score => self.go_on_in(aim, sought, &finding, &before)?,
                    Some(score) => {
                        self.close(&opener, &before, &finding.page, &finding.revealed)?;
                        opened.push((score, finding));
                    }
                    None => self.be_through_with(aim, &finding, &before)?,
                }
            }
            opened.sort_by(|a, b| a.0.total_cmp(&b.0));
            while let Some((_, finding)) = opened.pop_if(|(score, _)| *score >= next_score) {
                self.open_again(aim, sought, &finding)?;
            }
        }
        Ok(())
    }

    /// Adds a gesture to `way`, unless that is through. Gives what it has found, if the search may go on from there.
    fn try_one(
        &mut self,
        aim: Aim,
        sought: &Sought,
        way: &[Opener],
        opener: &Opener,
    ) -> Result<Option<Finding>, Trouble> {
        let before = self.hands.current.clone();
        let longer = [way, std::slice::from_ref(opener)].concat();
        if self.is_over() || self.explored.done.contains(&key_of(aim, &longer)) {
            return Ok(None);
        }
        let found = self.go(aim, sought, way, opener)?;
        self.explored.findings.extend(found.clone());
        let finding = found.unwrap_or(Finding { way: longer, page: self.hands.current.clone(), ..Finding::default() });
        if finding.way.len() < MAX_DEPTH && self.states.insert((aim, finding.page.state())) {
            return Ok(Some(finding));
        }
        self.be_through_with(aim, &finding, &before).map(|()| None)
    }

    fn go_on_in(&mut self, aim: Aim, sought: &Sought, finding: &Finding, before: &TrialPage) -> Result<(), Trouble> {
        self.try_all(aim, sought, &finding.way, Some(&finding.revealed))?;
        if self.is_over() { Ok(()) } else { self.be_through_with(aim, finding, before) }
    }

    /// Notes that a way need not be gone again, and takes its last gesture back.
    fn be_through_with(&mut self, aim: Aim, finding: &Finding, before: &TrialPage) -> Result<(), Trouble> {
        self.explored.done.insert(key_of(aim, &finding.way));
        finding.way.last().map_or(Ok(()), |last| self.close(last, before, &finding.page, &finding.revealed))
    }

    /// Brings up again what was found `first`, and goes on in it.
    fn open_again(&mut self, aim: Aim, sought: &Sought, first: &Finding) -> Result<(), Trouble> {
        let before = self.hands.current.clone();
        let Some((last, way)) = first.way.split_last().filter(|_| !self.is_over()) else { return Ok(()) };
        // A folded section or a tab stays as it was left.
        let still_shown: Vec<usize> =
            first.revealed.iter().filter_map(|&it| self.hands.find_again(&first.page, it)).collect();
        let finding = match still_shown.len() == first.revealed.len() {
            true => Some(Finding { page: before.clone(), revealed: still_shown, ..first.clone() }),
            false => self.go(aim, sought, way, last)?,
        };
        finding.map_or(Ok(()), |finding| self.go_on_in(aim, sought, &finding, &before))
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

    /// Whether the page still has something that was typed. A gesture may have thrown the form away.
    fn has_the_values(&self, page: &TrialPage) -> bool {
        let has = |page: &TrialPage, value: &str| {
            page.shows(value) || page.places().any(|place| page.element(place).value.as_deref() == Some(value))
        };
        let unsaved = self.scene.seen.unsaved(&self.scene.page.url);
        let mut at_the_start = unsaved.iter().filter(|typed| has(self.scene.page, &typed.value)).peekable();
        at_the_start.peek().is_none() || at_the_start.any(|typed| has(page, &typed.value))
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
    fn go(&mut self, aim: Aim, sought: &Sought, way: &[Opener], opener: &Opener) -> Result<Option<Finding>, Trouble> {
        let before = self.hands.current.clone();
        let rule = if aim == Aim::Target { self.rule_for(sought, opener) } else { Rule::None };
        let Worked::Done(held) = self.hands.work(opener, rule)? else { return Ok(None) };
        let after = self.hands.current.clone();
        let is_revealed = |place: &usize| match before.place_of(after.element(*place).handle) {
            Some(old) => !before.is_shown(old) || (before.element(old).disabled && !after.element(*place).disabled),
            None => after.is_new(*place, &before),
        };
        let revealed = after.controls().filter(is_revealed).collect();
        let way = [way, std::slice::from_ref(opener)].concat();
        let finding = Finding {
            way,
            revealed,
            share_sent: self.share_sent_by(&held),
            routes: self.routes_with_values(&held),
            would_write: !held.is_empty(),
            page: after,
        };
        self.has_found |= match aim {
            Aim::Target => {
                self.scene.best_score(sought, &finding.page, Some(&finding.revealed)) >= LIKELY
                    || self.scene.opens_the_next_target(&finding)
            }
            // With no truth, a second control that sends the values leaves open which is right.
            Aim::Write => finding.share_sent > 0.0 && !self.scene.seen.goes_by_values_alone,
        };
        Ok(Some(finding))
    }

    fn routes_with_values(&self, writes: &[PageRequest]) -> BTreeSet<String> {
        let carries_some = |write: &&PageRequest| self.share_sent_by(std::slice::from_ref(write)) > 0.0;
        writes.iter().filter(carries_some).map(PageRequest::shown_route).collect()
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
