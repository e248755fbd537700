//! [`crate::targets`], for the targets of version 0.1.

use super::skill::Target;
use crate::computer::Element;
use crate::matching::Wanted;
use crate::{Values, targets};

/// See [`targets::means`].
pub fn means(target: &Target, element: &Element, page: &[Element]) -> bool {
    targets::means(&target.into(), element, page)
}

/// See [`targets::locate`].
pub fn locate(element: &Element, page: &[Element]) -> Option<Target> {
    Target::try_from(&targets::locate(element, page)?).ok()
}

impl Wanted {
    /// [`Self::of`], for a target of version 0.1.
    pub fn new(target: &Target, values: &Values) -> Self {
        Self::of(&target.into(), values)
    }
}
