//! Drift, as changes to the mock's model of a page.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Drifting, Element, Handle, Kind};
use teachreplay_engine::drift::Change;

use crate::Shared;
use crate::world::{Condition, Item, World};

/// What a person calls an element, to be rewritten.
fn label(element: &mut Element) -> &mut String {
    match &mut element.near {
        _ if !element.name.is_empty() => &mut element.name,
        Some(near) => near,
        None => &mut element.text,
    }
}

impl Drifting for Shared {
    fn inject(&mut self, drift: usize, element: Handle, change: &Change) -> Result<(), Trouble> {
        self.world().inject(drift, element, change);
        Ok(())
    }
}

impl World {
    fn inject(&mut self, drift: usize, handle: Handle, change: &Change) {
        let Some(at) = self.position(handle) else { return };
        let item = &mut self.tab.items[at];
        item.element.drifts.push(drift);
        match change {
            Change::Decorate => {
                let mark = if item.element.kind == Kind::Other { "…" } else { " *" };
                label(&mut item.element).push_str(mark);
            }
            Change::Rename(to) => label(&mut item.element).clone_from(to),
            Change::Delay(by) => item.appears = self.now + *by,
            Change::Remove => item.condition = Condition::Removed,
            Change::Disable => item.element.disabled = true,
            Change::Cover => item.condition = Condition::Covered,
            Change::Deaden => item.condition = Condition::Dead,
            Change::Move => {
                item.is_rearranged = true;
                // Past everything but its own kind, whose order `nth` counts on.
                let role = item.element.role.clone();
                let past = self.tab.items[at + 1..].iter().take_while(|next| next.element.role != role).count();
                self.tab.items[at..=at + past].rotate_left(1);
            }
            Change::Wrap => {
                item.is_rearranged = true;
                let container = self.insert_copy(at, at, Condition::Wrapper);
                let handle = container.element.handle;
                container.element = Element { handle, role: "generic".into(), ..Element::default() };
                self.tab.items[at + 1].parent = Some(handle);
            }
            Change::Duplicate => _ = self.insert_copy(at, at + 1, Condition::Copy),
            Change::Decoy => {
                let decoy = &mut self.insert_copy(at, at, Condition::Decoy).element;
                let suffix = if decoy.name.is_empty() { "x" } else { " copy" };
                label(decoy).push_str(suffix);
            }
            Change::Swap(other) => {
                let pair = self.position(*other).and_then(|other| self.tab.items.get_disjoint_mut([at, other]).ok());
                if let Some([own, other]) = pair {
                    std::mem::swap(label(&mut own.element), label(&mut other.element));
                    other.element.drifts.push(drift);
                }
            }
        }
    }

    fn insert_copy(&mut self, of: usize, at: usize, condition: Condition) -> &mut Item {
        let mut copy = Item { condition, ..self.tab.items[of].clone() };
        copy.element.handle = self.new_handle();
        self.tab.items.insert(at, copy);
        &mut self.tab.items[at]
    }
}
