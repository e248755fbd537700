//! What a page observes of a demonstration.

pub use crate::computer::gestures::{
    Browsing, Description, GestureKind, GestureResult, LineKind, Mouse, Offer, PanelRequest, PanelTool, SeenElement,
    SeenGesture, SeenLine, SeenPage, Selection, SentRequest, TeachEvent, Unsupported,
};
pub use crate::computer::observation::{DialogAnswer, Gesture, Line, Observation, Screen, Sighting, Teachable};
