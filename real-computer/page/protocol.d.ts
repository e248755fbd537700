// Made from the types of src/browser/agent/ by:
// UPDATE_PROTOCOL=1 cargo test -p teachreplay-real-computer --lib

declare namespace Runner {
type ActionKind = "click" | "drag" | "hover" | "keys" | "text";
type AdoptedStyles = { 
/**
 * The tag of the elements whose shadow roots have them; empty for the document.
 */
tag: string, 
/**
 * Their rules.
 */
css: string, };
type Attribute = { 
/**
 * As in `class`.
 */
name: string, 
/**
 * Not escaped.
 */
value: string, };
type Button = "left" | "middle" | "right";
type Change = { "kind": "decorate" } | { "kind": "wrap" } | { "kind": "move" } | { "kind": "delay", "with": { secs: number, nanos: number } } | { "kind": "decoy" } | { "kind": "rename", "with": string } | { "kind": "remove" } | { "kind": "disable" } | { "kind": "cover" } | { "kind": "duplicate" } | { "kind": "swap", "with": Handle } | { "kind": "deaden" };
type Choice = { 
/**
 * What a person reads.
 */
label: string, 
/**
 * What a form sends for it.
 */
value: string, 
/**
 * Whether it is chosen.
 */
selected: boolean, 
/**
 * Whether it cannot be chosen.
 */
disabled: boolean, };
type Cover = { role: string, tag: string, 
/**
 * Its name, or else the start of its text.
 */
label: string, };
type DocumentHistory = { 
/**
 * The id of the frame that showed it.
 */
frame: string, 
/**
 * Tells it from the other documents of that frame.
 */
document: number, 
/**
 * Each builds on the one before it.
 */
snapshots: Array<DocumentSnapshot>, 
/**
 * For each `<style>` with no text, the rules that a script has put into it.
 */
inserted_styles: Array<string>, 
/**
 * The style sheets that a script has made.
 */
adopted_styles: Array<AdoptedStyles>, };
type DocumentSnapshot = { 
/**
 * The number of that moment.
 */
moment: number, 
/**
 * Its address.
 */
url: string, 
/**
 * What its relative addresses start from.
 */
base: string, 
/**
 * All of it, in the first snapshot and where much has changed.
 */
html?: string | null, 
/**
 * To be made in this order.
 */
changes: Array<ElementChange>, 
/**
 * What HTML does not tell. Unlike the changes, these do not carry over to the next snapshot.
 */
states: Array<ElementState>, };
type Element = Partial<{ 
/**
 * What to act on.
 */
handle: Handle, 
/**
 * Its ARIA role.
 */
role: string, 
/**
 * Its accessible name.
 */
name: string, 
/**
 * Its name before a style changed the letter case, if one did.
 */
unstyled_name?: string | null, 
/**
 * Its name without the count that a badge element adds, if it has one.
 */
unbadged_name?: string | null, 
/**
 * Its visible text, where it was asked for.
 */
text: string, 
/**
 * The text that looks like its label, where it was asked for.
 */
near?: string | null, 
/**
 * Those of the elements around it that the same query found, innermost first.
 */
ancestors: Array<Handle>, 
/**
 * How it is worked.
 */
kind: Kind, 
/**
 * What a field holds, or what a drop-down shows.
 */
value?: string | null, 
/**
 * Whether its value is a password.
 */
password: boolean, 
/**
 * Whether it is checked, or as an option selected, if it can be.
 */
checked?: boolean | null, 
/**
 * The choices of a [`Kind::Select`].
 */
options: Array<Choice>, 
/**
 * Whether it takes several options or files.
 */
multiple: boolean, 
/**
 * The names of the files that it holds.
 */
files: Array<string>, 
/**
 * Whether it is disabled.
 */
disabled: boolean, 
/**
 * Whether it is read-only.
 */
read_only: boolean, 
/**
 * Whether it has left the page. Only an element asked for by handle can have.
 */
gone: boolean, 
/**
 * Whether a script would hear that it lost the focus.
 */
hears_blur: boolean, 
/**
 * Whether a click on it would do nothing at all, as before its script has loaded.
 */
unwired: boolean, 
/**
 * The numbers of the drifts that are in force on it.
 */
drifts: Array<number>, }>;
type ElementChange = Partial<{ 
/**
 * The way to it.
 */
path: Array<ElementPlace>, 
/**
 * Its children.
 */
html?: string | null, 
/**
 * The children of its shadow root.
 */
shadow_html?: string | null, 
/**
 * All its attributes.
 */
attributes?: Array<Attribute> | null, }>;
type ElementPlace = { 
/**
 * The element's tag.
 */
tag: string, 
/**
 * Which of the elements with that tag it is, from 0.
 */
nth: number, 
/**
 * How many of them there are.
 */
of: number, };
type ElementRef = globalThis.Element;
type ElementState = Partial<{ 
/**
 * The way to it.
 */
path: Array<ElementPlace>, 
/**
 * The text of a field, or the names of its files, one on each line.
 */
value?: string | null, 
/**
 * For a checkbox or a radio button.
 */
checked?: boolean | null, 
/**
 * The places of a list's chosen options.
 */
selected?: Array<number> | null, 
/**
 * The id of the frame that it holds.
 */
frame?: string | null, 
/**
 * How far it is scrolled, across and down.
 */
scroll?: Array<number> | null, 
/**
 * Its number among the near misses of the failure, from 1.
 */
near_miss?: number | null, 
/**
 * Whether the step works on it.
 */
is_target: boolean, 
/**
 * Whether it has the focus.
 */
is_focused: boolean, 
/**
 * Whether the pointer is on it.
 */
is_hovered: boolean, 
/**
 * Whether it is a modal dialog or an open popover.
 */
is_on_top: boolean, }>;
type FieldState = { 
/**
 * Whether it holds text that has to go.
 */
filled: boolean, 
/**
 * Whether the page listens to its keys, so that the text has to come key by key.
 */
by_keys: boolean, 
/**
 * Whether it is an editor with a script for what is pasted.
 */
hears_paste: boolean, 
/**
 * For a slider that stands one step beside its value, the key that takes that step.
 */
last_key?: string | null, 
/**
 * How many lines at the start of a long text it has been given already.
 */
lines_set: number, };
type Filter = { 
/**
 * Any of these; if there are none, every element with a role, or with the `text`.
 */
roles: Array<string>, 
/**
 * The name holds the letters and digits of this, in any case; but for a number at the end, if it has a badge.
 */
name?: string | null, 
/**
 * The text holds the letters and digits of this, in any case. Asks for [`Element::text`].
 */
text?: string | null, 
/**
 * Asks for [`Element::near`].
 */
near: boolean, 
/**
 * A CSS selector that it fits. See [`View::applies_selectors`].
 */
css?: string | null, 
/**
 * The value of its test id. See [`View::applies_selectors`].
 */
test_id?: string | null, 
/**
 * The most elements to report, where a sample will do.
 */
limit?: number | null, };
type FrameId = string;
type FrameLook = { url: string, 
/**
 * For each query, its levels.
 */
found: Array<Array<Level>>, elements: Array<Element | null>, occurrences: Array<Array<Occurrence>>, glimpses: Array<Glimpse>, widget?: Widget | null, frames: Array<InnerFrame>, status: Status, };
type GestureKind = { "click": Mouse } | "double_click" | "hover" | { "drag": { 
/**
 * How it was picked up.
 */
mouse: Mouse, 
/**
 * What it was dropped on.
 */
to: Handle, 
/**
 * The place in that, where it matters.
 */
to_at?: Position, } } | "edit" | { "key": string } | { "select": Array<string> } | { "check": boolean } | { "upload": Array<string> } | { "copy": string } | { "unsupported": Unsupported };
type GestureResult = Partial<{ 
/**
 * The element of the gesture.
 */
element: Handle, 
/**
 * Whether the page has changed because of it.
 */
changed: boolean, 
/**
 * Whether it has started a request.
 */
requested: boolean, 
/**
 * Whether the page's script has taken the key for itself.
 */
taken: boolean, 
/**
 * Whether the element is checked, if it can be.
 */
checked?: boolean | null, 
/**
 * What the field holds.
 */
value?: string | null, 
/**
 * The keys of an edit as a text, if they did nothing but type.
 */
typed?: string | null, 
/**
 * The text that an edit has put in, wherever the caret was.
 */
inserted?: string | null, 
/**
 * Whether something other than the page has set the field with no keys, as an extension does.
 */
is_set_from_outside: boolean, 
/**
 * Whether those keys took the place of all that the field held.
 */
replaced: boolean, 
/**
 * What was pasted during an edit.
 */
pasted?: string | null, 
/**
 * Whether an editor holds more than lines of text, such as a heading.
 */
formatted: boolean, 
/**
 * How much of an editor's text was selected, if the gesture has changed that editor.
 */
selection?: Selection | null, 
/**
 * What the gesture's control shows.
 */
control?: Widget | null, }>;
type Glimpse = { 
/**
 * The text.
 */
text: string, 
/**
 * Where it showed.
 */
places: Array<Occurrence>, 
/**
 * Whether it went after a request failed or as the server answered, or gave way to another message.
 */
taken_back: boolean, };
type Handle = number;
type Hidden = { 
/**
 * The element.
 */
element: Element, 
/**
 * The control that opens what it is in, such as a menu's button or a tab.
 */
opener?: Element | null, 
/**
 * The modal dialog that lies over it.
 */
dialog?: Element | null, };
type Hints = Partial<{ 
/**
 * Its title, its description and its visible text.
 */
descriptions: Array<string>, 
/**
 * Words that are meant for programs: the names of its icons, and the address that it leads to.
 */
markup: Array<string>, 
/**
 * For a field, the name of the button that Enter presses.
 */
submits?: string | null, 
/**
 * The text of the dialog that it is in.
 */
dialog?: string | null, }>;
type InnerFrame = { id: FrameId, shown: boolean, 
/**
 * For each query and level, the elements around it.
 */
outer: Array<Array<Array<Handle>>>, 
/**
 * For each query and level, how many of the outer document's elements stand before it.
 */
after: Array<Array<number>>, };
type Kind = "field" | "editor" | "select" | "file" | "other";
type Layout = { root: Part, 
/**
 * The siblings right before and after the root.
 */
beside: Array<Part>, };
type Level = { elements: Array<Element>, layouts: Array<Layout>, };
type LineKind = "control" | "text" | "heading" | "message";
type Look = { 
/**
 * Searches for elements.
 */
queries: Array<Array<Filter>>, 
/**
 * Elements that were reported before.
 */
handles: Array<Handle>, 
/**
 * Strings to look for in the visible text, with white space folded.
 */
texts: Array<string>, 
/**
 * Texts to watch for from the next action on, so that even a brief showing is in [`View::glimpses`].
 */
watched: Array<string>, 
/**
 * A control to describe with its surroundings.
 */
widget?: WidgetQuestion | null, 
/**
 * Asks the page to let queued work run first. Only then must [`Activity::quiet_for`] be certain.
 */
thorough: boolean, 
/**
 * The answer is of no use while the page has a short timer, or a request younger than this many milliseconds.
 * It may then save itself the search, and say that it is loading.
 */
moot_while_busy?: number | null, };
type LookReply = { "seen": FrameLook } | { "busy": Status } | "unread";
type Message = "landed" | "filled_at_once" | "clicked" | "changed" | "copied" | { "copied_text": string } | { "on_socket": { url: string, text: string, held_back: boolean, is_routine: boolean, } } | { "routine": string } | { "long_poll": string } | { "stand_in": { socket: number, event: StandInEvent, } } | "decoy_touched" | "guest_acted" | { "left_text": string } | { "picked": SeenElement } | "outlives_page" | "started_worker" | { "snapshots": DocumentHistory } | { "recorded": Recorded };
type Moment = { number: number, 
/**
 * The agent's own frame and document, which it does not know otherwise.
 */
frame: FrameId, document: number, 
/**
 * The elements to mark.
 */
target?: Handle | null, near_misses: Array<Handle>, };
type Mouse = { 
/**
 * The button.
 */
button: Button, 
/**
 * The keys that were held.
 */
modifiers: Array<string>, 
/**
 * For how many milliseconds the button was held still, if the page made something of that.
 */
hold?: number | null, 
/**
 * For how many milliseconds it was down, if that was longer than a click takes.
 */
down_for?: number | null, 
/**
 * The place in the element, where it matters.
 */
at?: Position | null, };
type Obstacle = "out_of_view" | "moving" | { "covered": Cover } | "ignores_pointer" | "ignores_focus" | "ignores_files";
type Occurrence = { 
/**
 * The two characters in front of it, or as many as there are.
 */
before: string, 
/**
 * The two characters behind it, or as many as there are.
 */
after: string, };
type PanelRequest = "undo" | "finish" | { "point": { 
/**
 * Which.
 */
tool: PanelTool, 
/**
 * The element.
 */
element: Handle, } };
type PanelTool = "expect" | "remember" | "input";
type Part = Partial<{ handle?: Handle | null, tag: string, role: string, 
/**
 * Its first class.
 */
class?: string | null, 
/**
 * The tag and classes of its first child.
 */
first_child?: string | null, child_count: number, rect: Rect, 
/**
 * Whether it shows words other than those of controls.
 */
has_words: boolean, 
/**
 * Its text, if it is a holder: a part that shows the text of the scope itself.
 */
shows?: string | null, 
/**
 * Whether the next level of the target has found it.
 */
wanted: boolean, parts: Array<Part>, }>;
type Point = { x: number, y: number, };
type PointerUse = "click" | "double_click" | "grab" | "hover";
type Popup = { 
/**
 * The element.
 */
handle: Handle, 
/**
 * Whether the control names it as its own, or is that very element.
 */
named: boolean, 
/**
 * Whether it lies over the page.
 */
floats: boolean, 
/**
 * Whether it is being animated.
 */
moving: boolean, 
/**
 * Whether it says that several of its options can be chosen.
 */
multiple: boolean, 
/**
 * Whether it holds [`WidgetQuestion::other`].
 */
holds_other: boolean, 
/**
 * Its options, buttons, fields and other runs of text, in page order.
 */
parts: Array<WidgetPart>, };
type Position = { 
/**
 * From its left edge.
 */
across: number, 
/**
 * From its top edge.
 */
down: number, };
type Prepared<T> = { "ready": T } | "done" | "stale" | { "blocked": Obstacle };
type Progress = { 
/**
 * Its first event reached the element.
 */
landed: boolean, 
/**
 * An event was stopped, and with it all that followed.
 */
stopped: boolean, 
/**
 * How often the button went down on the element.
 */
presses: number, 
/**
 * The page has seen the button come up.
 */
released: boolean, 
/**
 * What the page got before the stop had an effect beyond the element.
 */
reacted: boolean, };
type Recorded = { "page": SeenPage } | { "described": SeenElement } | { "did": SeenGesture } | { "result": GestureResult } | { "left": Element } | { "pointed_at": Handle } | { "asked": PanelRequest } | { "tool": PanelTool | null } | "leaves_by_script";
type Rect = { left: number, right: number, top: number, bottom: number, };
type Run = { 
/**
 * The innermost element around them.
 */
holder: Handle, 
/**
 * The words, or the first of many.
 */
text: string, };
type Said = { 
/**
 * How the page said it.
 */
kind: SaidKind, 
/**
 * Its words. A field may be marked as invalid with none.
 */
text: string, 
/**
 * The name of the field that it is about.
 */
field?: string | null, };
type SaidKind = "alert" | "invalid" | "new" | "brief";
type Scroll = "onward" | "rewind";
type Search = { 
/**
 * The element.
 */
of: Handle, 
/**
 * What was looked for.
 */
filter: Filter, 
/**
 * Set where the survey lacks some of what was found: a few from each part of the page, which stand for the rest.
 */
sample?: Array<Handle> | null, 
/**
 * For a text alone: its surroundings, as a replay would get them in search of the survey's own element.
 */
layouts: Array<Layout>, };
type SeenElement = { 
/**
 * The element.
 */
element: Element, 
/**
 * It again, with what is around it and what it could be taken for. Its target is written from this.
 */
survey: Survey, 
/**
 * The way to it from the top of its page, as [`super::Recording::find`] takes it. That finds it again only where
 * the page is built just as it was.
 */
path: Array<string>, };
type SeenGesture = Partial<{ 
/**
 * Which.
 */
kind: GestureKind, 
/**
 * What it was on.
 */
element: Handle, 
/**
 * The control that it works: the list that the element is an option of, for one. It may be the element itself.
 */
control?: Handle | null, 
/**
 * That control with all that it had open, where the gesture may choose from that.
 */
open?: Widget | null, 
/**
 * The part of [`Self::open`] that it was on.
 */
part?: Handle | null, 
/**
 * Whether the page listens for it, so that it may have an effect that does not show.
 */
heard: boolean, 
/**
 * What had to be hovered for the element to show, outermost first.
 */
hovers: Array<Handle>, 
/**
 * Whether the page drew the element only as the teacher scrolled.
 */
scrolled_to: boolean, 
/**
 * The last text in view of what the teacher has scrolled since the gesture before.
 */
scrolled_past?: Handle | null, }>;
type SeenLine = { 
/**
 * With white space folded.
 */
text: string, 
/**
 * What it is a part of.
 */
kind: LineKind, 
/**
 * Whether the page put it there by itself, and not because of a gesture.
 */
unprompted: boolean, };
type SeenPage = { 
/**
 * Its address.
 */
url: string, 
/**
 * Its title.
 */
title: string, 
/**
 * Its text.
 */
lines: Array<SeenLine>, 
/**
 * The width and the height of its window, where it has one.
 */
viewport: [number, number] | null, };
type Selection = "all" | "part";
type Shown = { 
/**
 * The text.
 */
text: string, 
/**
 * The small button right beside it, as a chip has for its removal.
 */
remover?: Handle | null, };
type StandInEvent = { "opened": string } | { "sent": string };
type Status = { request?: number | null, ownRequest?: number | null, owesReaction: boolean, ownTimer?: number | null, shortTimer: boolean, nextTimer?: number | null, nextFreshTimer?: number | null, quietFor?: number | null, stillFor?: number | null, changed: boolean, requested: boolean, };
type Stored = any;
type Structure = Partial<{ 
/**
 * Whether it has a sibling that is built as it is, and shows words.
 */
is_repeated: boolean, 
/**
 * Whether it lies over the page, and holds several links or buttons.
 */
is_menu: boolean, 
/**
 * Whether it is a row of headings.
 */
is_header: boolean, 
/**
 * For a cell, the heading of its column.
 */
column?: string | null, 
/**
 * For what may be a record, the runs of words of a few others of its list.
 */
peers: Array<Array<string>>, 
/**
 * For the same, the last heading ahead of its list.
 */
heading?: string | null, 
/**
 * Its first runs of words, if the page has read them.
 */
runs?: Array<Run> | null, }>;
type Survey = Partial<{ 
/**
 * Its address.
 */
url: string, 
/**
 * Its visible text, a line for each block.
 */
lines: Array<string>, 
/**
 * In page order. Of a whole page: what has a role, takes a click or is a short text, small containers, and the
 * hidden controls. Around one element: what holds it, their texts, and what `searches` have found.
 */
elements: Array<Surveyed>, 
/**
 * Around one element: how the page was searched for look-alikes. It may have others, which were not looked for.
 */
searches?: Array<Search> | null, }>;
type Surveyed = { 
/**
 * Its `ancestors` are those in the survey.
 */
element: Element, 
/**
 * What else there is to know it by.
 */
traits: Traits, 
/**
 * What part it plays in a list or a table.
 */
structure: Structure, 
/**
 * Whether it is in the document, but a person cannot see or reach it.
 */
hidden: boolean, };
type Traits = Partial<{ 
/**
 * As in `button`, or `input:email`.
 */
tag: string, 
/**
 * Words for people: its title, tooltip and placeholder, and those of its icon.
 */
descriptions: Array<string>, 
/**
 * What programs know it by: its `id` and `name`, and the like.
 */
identifiers: Array<string>, 
/**
 * Its classes, and the classes and file names of its icons.
 */
classes: Array<string>, 
/**
 * Where it leads, or where it sends its form.
 */
address?: string | null, 
/**
 * Its test id.
 */
test_id?: string | null, 
/**
 * CSS selectors that it fits, the steadiest first: by its id, attributes, classes and icons, and last its tag.
 */
selectors: Array<string>, 
/**
 * The text around it.
 */
neighbours: string, 
/**
 * Its middle, in pixels from the left of the document.
 */
x: number, 
/**
 * Its middle, in pixels from the top of the document.
 */
y: number, 
/**
 * The form that it belongs to.
 */
form?: Handle | null, 
/**
 * Whether it sends that form.
 */
submits: boolean, 
/**
 * Whether it looks clickable, whatever its role.
 */
clickable: boolean, 
/**
 * Whether it says that it opens something, which is closed.
 */
opens: boolean, 
/**
 * Whether it lies in a layer above the page, as a menu, a dialog or a banner does.
 */
floats: boolean, 
/**
 * Whether it says that it needs a value, or that its value is wrong.
 */
required: boolean, 
/**
 * Whether it has the focus.
 */
focused: boolean, }>;
type Unsupported = "drawing" | "wheel" | "pasted_file" | "file_picker";
type Widget = Partial<{ 
/**
 * The control itself.
 */
control: WidgetPart, 
/**
 * The fields inside it, such as the boxes of a code.
 */
fields: Array<WidgetPart>, 
/**
 * The texts in its frame, where a list shows what is chosen.
 */
shown: Array<Shown>, 
/**
 * Everything that is open beside it or inside it.
 */
popups: Array<Popup>, 
/**
 * For each month from January, its names in English and in the page's language, in lower case.
 */
month_names: Array<Array<string>>, }>;
type WidgetPart = Partial<{ 
/**
 * Its role, name, text and state.
 */
element: Element, 
/**
 * The first line of its text, if it has several.
 */
first_line?: string | null, 
/**
 * The `type` of an input.
 */
input_type: string, 
/**
 * What it shows while it is empty.
 */
placeholder: string, 
/**
 * The most characters that it takes.
 */
max_length?: number | null, 
/**
 * The number that a slider or a spin button stands at.
 */
number?: number | null, 
/**
 * Whether it tells that number itself. Otherwise the number is only shown beside it.
 */
tells_number: boolean, 
/**
 * Whether it says that it has opened something.
 */
expanded: boolean, 
/**
 * Whether it has the focus, or holds the element that has.
 */
focused: boolean, }>;
type WidgetQuestion = { 
/**
 * The control.
 */
control: Handle, 
/**
 * An element to tell of in [`Popup::holds_other`].
 */
other?: Handle | null, };
type Calls = {
  takeLook: (call: { look: Look, base: number, outer: Array<Array<Array<Handle>>>, test_id_attribute: string | null, }, element?: globalThis.Element) => LookReply | Promise<LookReply>;
  getHints: (call: { handle: Handle, }, element?: globalThis.Element) => Hints | Promise<Hints>;
  takeSurvey: (call: { base: number, test_id_attribute: string | null, }, element?: globalThis.Element) => Survey | Promise<Survey>;
  getTraits: (call: { handle: Handle, test_id_attribute: string | null, }, element?: globalThis.Element) => Traits | Promise<Traits>;
  findHidden: (call: { filter: Filter, }, element?: globalThis.Element) => Array<Hidden> | Promise<Array<Hidden>>;
  getSaid: (call: { base: number, left_text: string | null, }, element?: globalThis.Element) => Array<[Said, Handle | null]> | Promise<Array<[Said, Handle | null]>>;
  scrollLists: (call: { within: Handle | null, scroll: Scroll, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  reveal: (call: { handle: Handle, }, element?: globalThis.Element) => Prepared<null> | Promise<Prepared<null>>;
  nameFrame: (call: { frame: FrameId, }, element?: globalThis.Element) => void | Promise<void>;
  renewDocument: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  injectDrift: (call: { drift: number, handle: Handle, change: Change, }, element?: globalThis.Element) => void | Promise<void>;
  listPossibleHosts: (call: Record<symbol, never>, element?: globalThis.Element) => Array<ElementRef> | Promise<Array<ElementRef>>;
  openRoot: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  listTexts: (call: Record<symbol, never>, element?: globalThis.Element) => Array<string> | Promise<Array<string>>;
  prepareScreenshot: (call: { outline: Array<Handle>, hidden: Array<number> | null, }, element?: globalThis.Element) => void | Promise<void>;
  endScreenshot: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  holdMessages: (call: { own: boolean, others: boolean, }, element?: globalThis.Element) => void | Promise<void>;
  deliver: (call: { socket: number, data: string, is_base64: boolean, }, element?: globalThis.Element) => void | Promise<void>;
  beginAction: (call: { kind: ActionKind, }, element?: globalThis.Element) => void | Promise<void>;
  preparePointer: (call: { handle: Handle, at: Position | null, purpose: PointerUse, is_held: boolean, already_pressed: boolean, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  reachDrop: (call: { place: Handle, at: Position | null, dragged: Handle, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  prepareDrop: (call: { place: Handle, at: Position | null, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  cancelDrag: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  prepareFill: (call: { handle: Handle, value: string, }, element?: globalThis.Element) => Prepared<FieldState> | Promise<Prepared<FieldState>>;
  insertText: (call: { text: string, }, element?: globalThis.Element) => void | Promise<void>;
  finishSlider: (call: { handle: Handle, value: string, }, element?: globalThis.Element) => Prepared<null> | Promise<Prepared<null>>;
  paste: (call: { handle: Handle, text: string, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  prepareKeys: (call: { handle: Handle, is_text: boolean, }, element?: globalThis.Element) => Prepared<null> | Promise<Prepared<null>>;
  prepareSelect: (call: { handle: Handle, indexes: Array<number>, by_key: boolean, }, element?: globalThis.Element) => Prepared<string> | Promise<Prepared<string>>;
  undoSelect: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  prepareUpload: (call: { handle: Handle, }, element?: globalThis.Element) => ElementRef | null | undefined | Promise<ElementRef | null | undefined>;
  blur: (call: { handle: Handle, towards: Handle | null, }, element?: globalThis.Element) => Prepared<null> | Promise<Prepared<null>>;
  reach: (call: { handle: Handle, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  pointThroughFrame: (call: { frame: FrameId, point: Point, guarded: boolean, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  stopIfSlipped: (call: { handle: Handle, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  stopInput: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  isStopped: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  isDragging: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  endGuard: (call: Record<symbol, never>, element?: globalThis.Element) => Progress | null | undefined | Promise<Progress | null | undefined>;
  prepareChooser: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  prepareFileDrop: (call: { handle: Handle, }, element?: globalThis.Element) => Prepared<Point> | Promise<Prepared<Point>>;
  checkFileDrag: (call: { is_last: boolean, }, element?: globalThis.Element) => Prepared<Point | null> | Promise<Prepared<Point | null>>;
  endFileDrop: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  getTitle: (call: Record<symbol, never>, element?: globalThis.Element) => string | Promise<string>;
  catchPaste: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  takePaste: (call: Record<symbol, never>, element?: globalThis.Element) => string | null | undefined | Promise<string | null | undefined>;
  pasteOnly: (call: { text: string, }, element?: globalThis.Element) => void | Promise<void>;
  sendSnapshots: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  readAsset: (call: { url: string, may_fetch: boolean, }, element?: globalThis.Element) => string | null | undefined | Promise<string | null | undefined>;
  emptyStorage: (call: { origin: string, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  emptyIfIdle: (call: { origin: string, blank_path: string, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  hasStores: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  leavePage: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  clearClipboard: (call: Record<symbol, never>, element?: globalThis.Element) => boolean | Promise<boolean>;
  saveStorage: (call: Record<symbol, never>, element?: globalThis.Element) => Stored | null | undefined | Promise<Stored | null | undefined>;
  restoreStorage: (call: { stored: Stored, }, element?: globalThis.Element) => boolean | Promise<boolean>;
  followGuest: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  startRecording: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  flushRecording: (call: Record<symbol, never>, element?: globalThis.Element) => void | Promise<void>;
  readPage: (call: Record<symbol, never>, element?: globalThis.Element) => SeenPage | Promise<SeenPage>;
  findBySelector: (call: { parts: Array<string>, }, element?: globalThis.Element) => SeenElement | null | undefined | Promise<SeenElement | null | undefined>;
  getUploadedFile: (call: { name: string, }, element?: globalThis.Element) => ElementRef | null | undefined | Promise<ElementRef | null | undefined>;
  updatePanel: (call: { steps: Array<string>, }, element?: globalThis.Element) => void | Promise<void>;
  showPicker: (call: { title: string | null, marked: Array<Handle>, }, element?: globalThis.Element) => void | Promise<void>;
  holdTool: (call: { tool: PanelTool | null, }, element?: globalThis.Element) => void | Promise<void>;
};
}
