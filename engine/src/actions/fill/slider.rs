//! Setting a slider that is no input of the browser's, or a spin button that takes no typing, by its keys.

use crate::actions::widget::{Control, press};
use crate::names::quoted;
use crate::replay::find::Found;
use crate::replay::{Cause, Replay, Stop};

/// Two numbers that differ by less are the same.
const TOLERANCE: f64 = 1e-9;
/// Beyond this many presses of an arrow, the keys for larger steps are tried.
const FAR: f64 = 15.0;
const MAX_PRESSES: usize = 2000;

/// A pair of keys, with how far the first of them moves the slider, once that is known.
struct KeyPair {
    keys: [&'static str; 2],
    step: Option<f64>,
}

pub(super) fn tells_its_number(replay: &mut Replay<'_, '_>, found: &Found) -> Result<bool, Stop> {
    Ok(Control::new(replay, found)?.widget.control.tells_number)
}

pub(super) fn set(replay: &mut Replay<'_, '_>, found: &Found, value: &str) -> Result<(), Stop> {
    let wanted = &found.wanted;
    let Some(goal) = value.trim().parse::<f64>().ok().filter(|goal| goal.is_finite()) else {
        return Err(Cause::TargetBlocked.because(format!("{wanted} takes a number, not {}", quoted(value))));
    };
    let mut control = Control::new(replay, found)?;
    let mut pairs = [["ArrowRight", "ArrowLeft"], ["ArrowUp", "ArrowDown"], ["PageUp", "PageDown"]]
        .map(|keys| KeyPair { keys, step: None });
    let mut now = control
        .widget
        .control
        .number
        .ok_or_else(|| Cause::TargetBlocked.because(format!("{wanted} does not tell its value")))?;
    if !control.widget.control.tells_number && (goal - now).abs() < TOLERANCE {
        now += nudge(replay, &mut control, now)?;
    }
    for _ in 0..MAX_PRESSES {
        let distance = goal - now;
        if distance.abs() < TOLERANCE {
            return Ok(());
        }
        let Some(pair) = next_pair(&mut pairs, distance.abs()) else { break };
        let forwards = (distance > 0.0) == (pair.step.unwrap_or(1.0) > 0.0);
        let slider = control.element().clone();
        control.act(replay, press(Some(slider.handle), pair.keys[usize::from(!forwards)]), &slider)?;
        let moved = wait_for_move(replay, &mut control, now)?;
        now += moved;
        pair.step = Some(if forwards { moved } else { -moved });
    }
    Err(Cause::NoEffect.because(format!("{wanted} stands at {now}, and its keys do not bring it to {goal}")))
}

/// Moves a slider by one step, and says how far. A number beside it is its value only if that moves too.
fn nudge(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, from: f64) -> Result<f64, Stop> {
    for key in ["ArrowRight", "ArrowLeft"] {
        let slider = control.element().clone();
        control.act(replay, press(Some(slider.handle), key), &slider)?;
        let moved = wait_for_move(replay, control, from)?;
        if moved.abs() > TOLERANCE {
            return Ok(moved);
        }
    }
    Err(Cause::TargetBlocked.because(format!("{} does not tell its value", control.wanted)))
}

/// The keys with the largest step that does not go too far, or else some that have not been tried.
fn next_pair(pairs: &mut [KeyPair], distance: f64) -> Option<&mut KeyPair> {
    let size = |pair: &KeyPair| pair.step.map_or(0.0, f64::abs);
    let fits = |at: &usize| size(&pairs[*at]) > TOLERANCE && size(&pairs[*at]) <= distance + TOLERANCE;
    let best = (0..pairs.len()).filter(fits).max_by(|a, b| size(&pairs[*a]).total_cmp(&size(&pairs[*b])));
    let untried = pairs.iter().position(|pair| pair.step.is_none());
    let has_worked = pairs.iter().any(|pair| size(pair) > TOLERANCE);
    let choice = match best {
        Some(best) if distance / size(&pairs[best]) > FAR => untried.or(Some(best)),
        None if !has_worked => untried,
        best => best,
    };
    pairs.get_mut(choice?)
}

fn wait_for_move(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, from: f64) -> Result<f64, Stop> {
    loop {
        let moment = control.look(replay)?;
        let moved = control.widget.control.number.unwrap_or(from) - from;
        if moved.abs() > TOLERANCE || moment.settled {
            return Ok(moved);
        }
    }
}
