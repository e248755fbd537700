//! The keys that say how the mouse is worked, which `click`, `double_click`, `hover` and `drag` share.

use std::time::Duration;

use crate::computer::{Button, Grip, Position};
use crate::source::{Diagnostic, Node, OneOrMany, Shape, Value};

const BUTTONS: [(&str, Button); 3] = [("left", Button::Left), ("middle", Button::Middle), ("right", Button::Right)];
const MODIFIERS: [&str; 4] = ["Alt", "Control", "Meta", "Shift"];

/// A key that is held while the mouse is worked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modifier(&'static str);

pub(super) fn grip(button: Option<Button>, modifiers: Option<&OneOrMany<Modifier>>, hold: Option<Duration>) -> Grip {
    Grip {
        button: button.unwrap_or_default(),
        modifiers: modifiers.iter().flat_map(|keys| keys.iter()).map(|key| key.0).collect(),
        hold: hold.unwrap_or_default(),
    }
}

impl Value for Modifier {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.choice(&MODIFIERS.map(|name| (name, Self(name))))
    }

    fn shape() -> Shape {
        Shape::Choice(MODIFIERS.into())
    }
}

impl Value for Button {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        node.choice(&BUTTONS)
    }

    fn shape() -> Shape {
        Shape::Choice(BUTTONS.map(|(name, _)| name).into())
    }
}

impl Value for Position {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let share = |part: &Node| {
            let percent: f64 = part.string().ok()?.strip_suffix('%')?.trim().parse().ok()?;
            (0.0..=100.0).contains(&percent).then_some(percent / 100.0)
        };
        if let [across, down] = node.one_or_many()
            && let (Some(across), Some(down)) = (share(across), share(down))
        {
            return Ok(Self { across, down });
        }
        let error =
            node.error(format!("`{}` is a place in the target's box: across and down, from 0% to 100%", node.key()));
        Err(error.help(format!("write it like {} = [\"25%\", \"50%\"]", node.key())))
    }

    fn shape() -> Shape {
        Shape::List(Box::new(Shape::Text))
    }
}
