//! Every function of the agent, with its arguments and its reply. `page/protocol.d.ts` is made from this list.

use serde::Serialize;
use teachreplay_engine::computer::recording::{PanelTool, SeenElement, SeenPage};
use teachreplay_engine::computer::{Filter, Handle, Hidden, Hints, Look, Position, Said, Scroll, Survey, Traits};
use teachreplay_engine::drift::Change;

use super::Call;
use super::types::{ActionKind, FieldState, LookReply, PointerUse, Prepared, Progress, Stored};
use crate::browser::driver::{ElementRef, FrameId, Point};

/// Declares a struct for each call. A call is written `Name { argument: Type } -> Reply;`.
macro_rules! calls {
    ($($(#[$doc:meta])* $name:ident { $($argument:ident: $type:ty),* } -> $reply:ty;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            pub struct $name { $(pub $argument: $type),* }

            impl Call for $name {
                const NAME: &str = stringify!($name);
                type Reply = $reply;
            }
        )*

        #[cfg(test)]
        pub(super) fn declare_all(declarations: &mut super::declarations::Declarations) {
            $(declarations.add_call::<$name, $reply>(stringify!($name));)*
        }
    };
}

calls! {
    // Looking

    /// `base` is added to each handle. `outer` has, for each query and level, the elements around this frame.
    TakeLook { look: Look, base: u64, outer: Vec<Vec<Vec<Handle>>>, test_id_attribute: Option<String> } -> LookReply;
    GetHints { handle: Handle } -> Hints;
    /// `base` is as in `TakeLook`.
    TakeSurvey { base: u64, test_id_attribute: Option<String> } -> Survey;
    GetTraits { handle: Handle, test_id_attribute: Option<String> } -> Traits;
    FindHidden { filter: Filter } -> Vec<Hidden>;
    /// A document that was not acted on compares its text with `left_text`, and with none tells of no new text.
    GetSaid { base: u64, left_text: Option<String> } -> Vec<(Said, Option<Handle>)>;
    /// Says whether any list moved.
    ScrollLists { within: Option<Handle>, scroll: Scroll } -> bool;
    Reveal { handle: Handle } -> Prepared<()>;
    /// Comes with the element that holds the frame.
    NameFrame { frame: FrameId } -> ();
    /// Has the agent notice that its window has a new document.
    RenewDocument {} -> ();
    InjectDrift { drift: usize, handle: Handle, change: Change } -> ();
    /// The elements that may have a closed shadow root.
    ListPossibleHosts {} -> Vec<ElementRef>;
    /// Comes with a closed shadow root, which the agent sees into from then on.
    OpenRoot {} -> ();
    /// The document's texts and the values of its fields, in order.
    ListTexts {} -> Vec<String>;
    /// Outlines elements. With `hidden`, it blanks the listed texts at those positions, and any that has changed since.
    PrepareScreenshot { outline: Vec<Handle>, hidden: Option<Vec<usize>> } -> ();
    EndScreenshot {} -> ();

    // Acting. Each `Prepare…` begins an action, and sets the guard for the input that is to follow.

    /// From now on, nothing is sent on sockets to the page's `own` server, or to `others`.
    HoldMessages { own: bool, others: bool } -> ();
    /// Gives a message to what stands in for a socket.
    Deliver { socket: u32, data: String, is_base64: bool } -> ();
    /// Begins an action whose element is in another frame, or that has none.
    BeginAction { kind: ActionKind } -> ();
    /// With `already_pressed`, it goes on with a click whose element moved away while the button was down.
    PreparePointer { handle: Handle, at: Option<Position>, purpose: PointerUse, is_held: bool, already_pressed: bool }
        -> Prepared<Point>;
    /// Before a drag: where it would be let go.
    ReachDrop { place: Handle, at: Option<Position>, dragged: Handle } -> Prepared<Point>;
    /// During a drag: where to let go. The point stays the same for as long as that is a drop on the place.
    PrepareDrop { place: Handle, at: Option<Position> } -> Prepared<Point>;
    /// Tells the page that the drag is off, and stops the rest of its input.
    CancelDrag {} -> ();
    /// Focuses a field, with all its text selected. If the page has no use for single keys, it puts the text in too.
    PrepareFill { handle: Handle, value: String } -> Prepared<FieldState>;
    /// Puts text in at the caret, for a browser that has no command for that.
    InsertText { text: String } -> ();
    /// Sets a slider that its last key has not brought to `value`.
    FinishSlider { handle: Handle, value: String } -> Prepared<()>;
    /// Offers a text to the editor that has the focus, and says whether that needs no typing any more.
    Paste { handle: Handle, text: String } -> bool;
    /// With `is_text`, the keys go on from the end of what the field holds.
    PrepareKeys { handle: Handle, is_text: bool } -> Prepared<()>;
    /// Chooses options. With `by_key` it may stop on the option beside the wanted one, and name the key to press.
    PrepareSelect { handle: Handle, indexes: Vec<usize>, by_key: bool } -> Prepared<String>;
    /// Puts the list back as it was if that key did not move it, and says whether it did so.
    UndoSelect {} -> bool;
    PrepareUpload { handle: Handle } -> Option<ElementRef>;
    Blur { handle: Handle, towards: Option<Handle> } -> Prepared<()>;
    /// Where a person could reach an element that is worked without the pointer.
    Reach { handle: Handle } -> Prepared<Point>;
    /// A point in a frame, as a point in this document. With `guarded`, a click that lands here instead is stopped.
    PointThroughFrame { frame: FrameId, point: Point, guarded: bool } -> Prepared<Point>;
    /// Stops a drag whose element has slipped from under the pointer. Says whether the input is stopped.
    StopIfSlipped { handle: Handle } -> bool;
    /// Stops all further input of this action.
    StopInput {} -> ();
    IsStopped {} -> bool;
    /// Whether the page has let a native drag begin.
    IsDragging {} -> bool;
    /// Says how far the input got, if there was a guard.
    EndGuard {} -> Option<Progress>;

    // Files, tabs and the clipboard

    /// Comes just before a file chooser is given its files.
    PrepareChooser {} -> ();
    PrepareFileDrop { handle: Handle } -> Prepared<Point>;
    /// Whether the files that are being dragged are over their element, and the page lets them be dropped there.
    /// If not, and this `is_last`, the drag is forgotten. It gives a point if the drag has to begin anew there.
    CheckFileDrag { is_last: bool } -> Prepared<Option<Point>>;
    /// Says whether the page took the files out of the drop.
    EndFileDrop {} -> bool;
    GetTitle {} -> String;
    /// Keeps the next paste, and its key, from the page.
    CatchPaste {} -> ();
    /// Ends that, and gives the text if the paste came to this document.
    TakePaste {} -> Option<String>;
    /// From now on, a paste brings this text, whatever is on the clipboard.
    PasteOnly { text: String } -> ();

    // Trace

    /// Sends the snapshots that it keeps, as a message.
    SendSnapshots {} -> ();
    /// A file from the browser's cache, in base64. With `may_fetch`, it is asked of its server if it is not there.
    ReadAsset { url: String, may_fetch: bool } -> Option<String>;

    // Between cases

    /// Says whether the page has that origin, and so could be emptied.
    EmptyStorage { origin: String } -> bool;
    /// The same, but only if none of the page's code can run again. The page is left at `blank_path`.
    EmptyIfIdle { origin: String, blank_path: String } -> bool;
    /// Whether the origin has any of the stores that a worker can write to.
    HasStores {} -> bool;
    LeavePage {} -> ();
    ClearClipboard {} -> bool;
    /// The origin's storage, if it has any, in a form that only the agent reads.
    SaveStorage {} -> Option<Stored>;
    /// Says whether it made a database.
    RestoreStorage { stored: Stored } -> bool;

    /// Has a guest's input count as actions.
    FollowGuest {} -> ();

    // Recording

    StartRecording {} -> ();
    /// Sends all that the runner has not been told yet.
    FlushRecording {} -> ();
    ReadPage {} -> SeenPage;
    FindBySelector { parts: Vec<String> } -> Option<SeenElement>;
    /// The `File` of that name in the latest upload.
    GetUploadedFile { name: String } -> Option<ElementRef>;
    /// Has the panel show these steps.
    UpdatePanel { steps: Vec<String> } -> ();
    /// Has the panel pick elements, and mark these. With no title, it goes away.
    ShowPicker { title: Option<String>, marked: Vec<Handle> } -> ();
    /// The teacher has taken up this tool in another frame, or put it down.
    HoldTool { tool: Option<PanelTool> } -> ();
}
