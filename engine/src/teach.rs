//! What a page observes of a demonstration.

pub use crate::computer::gestures::{
    Browsing, Description, GestureKind, GestureResult, LineKind, Mouse, Offer, PanelRequest, PanelTool, SeenElement,
    SeenGesture, SeenLine, SeenPage, Selection, SentRequest, TeachEvent, Unsupported,
};
pub use crate::computer::recording::{DialogAnswer, Gesture, Line, Observation, Recording, Screen, Sighting};
