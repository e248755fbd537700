// Made from src/browser/agent/, where each type is explained, by:
// UPDATE_PROTOCOL=1 cargo test -p teachreplay-real-computer --lib

declare namespace Runner {
  type Vec<T> = T[];
  type Option<T> = T | null | undefined;
  type String = string;
  type bool = boolean;
  type u64 = number;
  type usize = number;
  type Value = any;
  type ElementRef = globalThis.Element;
  type ActionKind = "click" | "drag" | "hover" | "keys" | "text";
  type AdoptedStyles = {
    tag: string;
    css: string;
  };
  type Attribute = {
    name: string;
    value: string;
  };
  type Button = "left" | "middle" | "right";
  type Choice = {
    label: string;
    value: string;
    selected: boolean;
    disabled: boolean;
  };
  type Cover = {
    role: string;
    tag: string;
    label: string;
  };
  type Described = {
    element: Element;
    offers: FrameOffer[];
    choice?: Option<string>;
    record?: Option<string>;
  };
  type Description = {
    role?: Option<string>;
    name?: Option<string>;
    text?: Option<string>;
    near?: Option<string>;
    test_id?: Option<string>;
    css?: Option<string>;
  };
  type DocumentHistory = {
    frame: string;
    document: number;
    snapshots: DocumentSnapshot[];
    inserted_styles: string[];
    adopted_styles: AdoptedStyles[];
  };
  type DocumentSnapshot = {
    moment: number;
    url: string;
    base: string;
    html?: Option<string>;
    changes: ElementChange[];
    states: ElementState[];
  };
  type Element = {
    handle?: Handle;
    role?: string;
    name?: string;
    unstyled_name?: Option<string>;
    unbadged_name?: Option<string>;
    text?: string;
    near?: Option<string>;
    ancestors?: Handle[];
    kind?: Kind;
    value?: Option<string>;
    password?: boolean;
    checked?: Option<boolean>;
    options?: Choice[];
    multiple?: boolean;
    files?: string[];
    disabled?: boolean;
    read_only?: boolean;
    gone?: boolean;
    hears_blur?: boolean;
    unwired?: boolean;
    drifts?: number[];
  };
  type ElementChange = {
    path?: ElementPlace[];
    html?: Option<string>;
    shadow_html?: Option<string>;
    attributes?: Option<Attribute[]>;
  };
  type ElementPlace = {
    tag: string;
    nth: number;
    of: number;
  };
  type ElementState = {
    path?: ElementPlace[];
    value?: Option<string>;
    checked?: Option<boolean>;
    selected?: Option<number[]>;
    frame?: Option<string>;
    scroll?: Option<number[]>;
    near_miss?: Option<number>;
    is_target?: boolean;
    is_focused?: boolean;
    is_hovered?: boolean;
    is_on_top?: boolean;
  };
  type FieldState = {
    filled: boolean;
    by_keys: boolean;
    hears_paste: boolean;
    last_key?: Option<string>;
    lines_set: number;
  };
  type Filter = {
    roles: string[];
    name?: Option<string>;
    text?: Option<string>;
    near: boolean;
    options_of?: Option<Handle>;
    limit?: Option<number>;
  };
  type FrameId = string;
  type FrameLook = {
    url: string;
    found: Level[][];
    elements: Option<Element>[];
    occurrences: Occurrence[][];
    glimpses: Glimpse[];
    widget?: Option<Widget>;
    frames: InnerFrame[];
    status: Status;
  };
  type FrameOffer = {
    levels: Description[];
    found: Level[];
  };
  type GestureKind = { click: Mouse } | "double_click" | { drag: {
    mouse: Mouse;
    to: Handle;
    to_at?: Option<Position>;
  } } | "edit" | { key: string } | { select: string[] } | { check: boolean } | { upload: string[] } | { copy: string } | { unsupported: Unsupported };
  type GestureResult = {
    element?: Handle;
    changed?: boolean;
    requested?: boolean;
    taken?: boolean;
    checked?: Option<boolean>;
    value?: Option<string>;
    typed?: Option<string>;
    replaced?: boolean;
    pasted?: Option<string>;
    formatted?: boolean;
    selection?: Option<Selection>;
    control?: Option<Widget>;
  };
  type Glimpse = {
    text: string;
    places: Occurrence[];
    taken_back: boolean;
  };
  type Handle = number;
  type Hidden = {
    element: Element;
    opener?: Option<Element>;
    dialog?: Option<Element>;
  };
  type Hints = {
    descriptions?: string[];
    markup?: string[];
    submits?: Option<string>;
    dialog?: Option<string>;
  };
  type InnerFrame = {
    id: FrameId;
    shown: boolean;
    outer: Handle[][][];
    after: number[][];
  };
  type Kind = "field" | "editor" | "select" | "file" | "other";
  type Layout = {
    root: Part;
    beside: Part[];
  };
  type Level = {
    elements: Element[];
    layouts: Layout[];
  };
  type LineKind = "control" | "text" | "heading" | "message";
  type Message = "landed" | "filled_at_once" | "clicked" | "changed" | "copied" | { copied_text: string } | { held_on_socket: string } | "decoy_touched" | "outlives_page" | "started_worker" | { snapshots: DocumentHistory } | { recorded: Recorded };
  type Moment = {
    number: number;
    frame: FrameId;
    document: number;
    target?: Option<Handle>;
    near_misses: Handle[];
  };
  type Mouse = {
    button: Button;
    modifiers: string[];
    hold?: Option<number>;
    at?: Option<Position>;
  };
  type Obstacle = "out_of_view" | "moving" | { covered: Cover } | "ignores_pointer" | "ignores_focus" | "ignores_files";
  type Occurrence = {
    before: string;
    after: string;
  };
  type PanelRequest = "undo" | { point: {
    tool: PanelTool;
    element: Handle;
  } };
  type PanelTool = "expect" | "remember" | "input";
  type Part = {
    handle?: Option<Handle>;
    tag?: string;
    role?: string;
    class?: Option<string>;
    first_child?: Option<string>;
    child_count?: number;
    rect?: Rect;
    has_words?: boolean;
    shows?: Option<string>;
    wanted?: boolean;
    parts?: Part[];
  };
  type Point = {
    x: number;
    y: number;
  };
  type PointerUse = "click" | "double_click" | "grab" | "hover";
  type Popup = {
    handle: Handle;
    named: boolean;
    floats: boolean;
    moving: boolean;
    multiple: boolean;
    holds_other: boolean;
    parts: WidgetPart[];
  };
  type Position = {
    across: number;
    down: number;
  };
  type Prepared<T> = { ready: T } | "done" | "stale" | { blocked: Obstacle };
  type Progress = {
    landed: boolean;
    stopped: boolean;
    presses: number;
    released: boolean;
    reacted: boolean;
  };
  type Question = {
    queries: Search[][];
    handles: Handle[];
    texts: string[];
    watched: string[];
    widget?: Option<WidgetQuestion>;
    thorough: boolean;
    moot_while_busy?: Option<number>;
  };
  type Recorded = { page: SeenPage } | { described: Described } | { did: SeenGesture } | { result: GestureResult } | { left: Element } | { pointed_at: Handle } | { asked: PanelRequest } | { tool: Option<PanelTool> } | "leaves_by_script";
  type Rect = {
    left: number;
    right: number;
    top: number;
    bottom: number;
  };
  type Scroll = "onward" | "rewind";
  type Search = {
    filter: Filter;
    css?: Option<string>;
    test_id?: Option<string>;
  };
  type SeenGesture = {
    kind?: GestureKind;
    element?: Handle;
    control?: Option<Handle>;
    open?: Option<Widget>;
    part?: Option<Handle>;
    heard?: boolean;
    hovers?: Handle[];
    scrolled_to?: boolean;
  };
  type SeenLine = {
    text: string;
    kind: LineKind;
    unprompted: boolean;
  };
  type SeenPage = {
    url: string;
    title: string;
    lines: SeenLine[];
  };
  type Selection = "all" | "part";
  type Shown = {
    text: string;
    remover?: Option<Handle>;
  };
  type Status = {
    request?: Option<number>;
    ownRequest?: Option<number>;
    owesReaction: boolean;
    ownTimer?: Option<number>;
    shortTimer: boolean;
    nextTimer?: Option<number>;
    quietFor?: Option<number>;
    changed: boolean;
    requested: boolean;
  };
  type Survey = {
    url: string;
    lines: string[];
    elements: Surveyed[];
  };
  type Surveyed = {
    element: Element;
    traits: Traits;
    hidden: boolean;
  };
  type Traits = {
    tag?: string;
    descriptions?: string[];
    identifiers?: string[];
    classes?: string[];
    address?: Option<string>;
    test_id?: Option<string>;
    selectors?: string[];
    neighbours?: string;
    x?: number;
    y?: number;
    form?: Option<Handle>;
    submits?: boolean;
    clickable?: boolean;
    opens?: boolean;
    floats?: boolean;
    required?: boolean;
    focused?: boolean;
  };
  type Unsupported = "drawing" | "wheel" | "pasted_file" | "file_picker";
  type Widget = {
    control?: WidgetPart;
    fields?: WidgetPart[];
    shown?: Shown[];
    popups?: Popup[];
    month_names?: string[][];
  };
  type WidgetPart = {
    element?: Element;
    first_line?: Option<string>;
    input_type?: string;
    placeholder?: string;
    max_length?: Option<number>;
    number?: Option<number>;
    expanded?: boolean;
    focused?: boolean;
  };
  type WidgetQuestion = {
    control: Handle;
    other?: Option<Handle>;
  };
  type Changes = {
    "decorate": undefined;
    "wrap": undefined;
    "move": undefined;
    "delay": { secs: number; nanos: number };
    "decoy": undefined;
    "rename": string;
    "remove": undefined;
    "disable": undefined;
    "cover": undefined;
    "duplicate": undefined;
    "swap": number;
    "deaden": undefined;
  };
  type Change<Kind extends keyof Changes = keyof Changes> = { kind: Kind; with: Changes[Kind] };
  type Calls = {
    takeLook: (call: { look: Question, base: u64, outer: Vec<Vec<Vec<Handle>>>, test_id_attribute: Option<String> }, element?: ElementRef) => Option<FrameLook> | Promise<Option<FrameLook>>;
    getHints: (call: { handle: Handle }, element?: ElementRef) => Hints | Promise<Hints>;
    takeSurvey: (call: { base: u64, test_id_attribute: Option<String> }, element?: ElementRef) => Survey | Promise<Survey>;
    getTraits: (call: { handle: Handle, test_id_attribute: Option<String> }, element?: ElementRef) => Traits | Promise<Traits>;
    findHidden: (call: { search: Search }, element?: ElementRef) => Vec<Hidden> | Promise<Vec<Hidden>>;
    scrollLists: (call: { within: Option<Handle>, scroll: Scroll }, element?: ElementRef) => bool | Promise<bool>;
    reveal: (call: { handle: Handle }, element?: ElementRef) => Prepared<null> | Promise<Prepared<null>>;
    nameFrame: (call: { frame: FrameId }, element?: ElementRef) => void | Promise<void>;
    renewDocument: (call: {  }, element?: ElementRef) => void | Promise<void>;
    injectDrift: (call: { drift: usize, handle: Handle, change: Change }, element?: ElementRef) => void | Promise<void>;
    listPossibleHosts: (call: {  }, element?: ElementRef) => Vec<ElementRef> | Promise<Vec<ElementRef>>;
    openRoot: (call: {  }, element?: ElementRef) => void | Promise<void>;
    listTexts: (call: {  }, element?: ElementRef) => Vec<String> | Promise<Vec<String>>;
    prepareScreenshot: (call: { outline: Vec<Handle>, hidden: Option<Vec<usize>> }, element?: ElementRef) => void | Promise<void>;
    endScreenshot: (call: {  }, element?: ElementRef) => void | Promise<void>;
    holdMessages: (call: { own: bool, others: bool }, element?: ElementRef) => void | Promise<void>;
    beginAction: (call: { kind: ActionKind }, element?: ElementRef) => void | Promise<void>;
    preparePointer: (call: { handle: Handle, at: Option<Position>, purpose: PointerUse, is_held: bool, already_pressed: bool }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    reachDrop: (call: { place: Handle, at: Option<Position>, dragged: Handle }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    prepareDrop: (call: { place: Handle, at: Option<Position> }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    cancelDrag: (call: {  }, element?: ElementRef) => void | Promise<void>;
    prepareFill: (call: { handle: Handle, value: String }, element?: ElementRef) => Prepared<FieldState> | Promise<Prepared<FieldState>>;
    insertText: (call: { text: String }, element?: ElementRef) => void | Promise<void>;
    finishSlider: (call: { handle: Handle, value: String }, element?: ElementRef) => Prepared<null> | Promise<Prepared<null>>;
    paste: (call: { handle: Handle, text: String }, element?: ElementRef) => bool | Promise<bool>;
    prepareKeys: (call: { handle: Handle, is_text: bool }, element?: ElementRef) => Prepared<null> | Promise<Prepared<null>>;
    prepareSelect: (call: { handle: Handle, indexes: Vec<usize>, by_key: bool }, element?: ElementRef) => Prepared<String> | Promise<Prepared<String>>;
    undoSelect: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    prepareUpload: (call: { handle: Handle }, element?: ElementRef) => Option<ElementRef> | Promise<Option<ElementRef>>;
    blur: (call: { handle: Handle, towards: Option<Handle> }, element?: ElementRef) => Prepared<null> | Promise<Prepared<null>>;
    reach: (call: { handle: Handle }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    pointThroughFrame: (call: { frame: FrameId, point: Point, guarded: bool }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    stopIfSlipped: (call: { handle: Handle }, element?: ElementRef) => bool | Promise<bool>;
    stopInput: (call: {  }, element?: ElementRef) => void | Promise<void>;
    isStopped: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    isDragging: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    endGuard: (call: {  }, element?: ElementRef) => Option<Progress> | Promise<Option<Progress>>;
    prepareChooser: (call: {  }, element?: ElementRef) => void | Promise<void>;
    prepareFileDrop: (call: { handle: Handle }, element?: ElementRef) => Prepared<Point> | Promise<Prepared<Point>>;
    checkFileDrag: (call: {  }, element?: ElementRef) => Prepared<null> | Promise<Prepared<null>>;
    endFileDrop: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    getTitle: (call: {  }, element?: ElementRef) => String | Promise<String>;
    catchPaste: (call: {  }, element?: ElementRef) => void | Promise<void>;
    takePaste: (call: {  }, element?: ElementRef) => Option<String> | Promise<Option<String>>;
    pasteOnly: (call: { text: String }, element?: ElementRef) => void | Promise<void>;
    sendSnapshots: (call: {  }, element?: ElementRef) => void | Promise<void>;
    readAsset: (call: { url: String, may_fetch: bool }, element?: ElementRef) => Option<String> | Promise<Option<String>>;
    emptyStorage: (call: { origin: String }, element?: ElementRef) => bool | Promise<bool>;
    emptyIfIdle: (call: { origin: String, blank_path: String }, element?: ElementRef) => bool | Promise<bool>;
    hasStores: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    leavePage: (call: {  }, element?: ElementRef) => void | Promise<void>;
    clearClipboard: (call: {  }, element?: ElementRef) => bool | Promise<bool>;
    saveStorage: (call: {  }, element?: ElementRef) => Option<Value> | Promise<Option<Value>>;
    restoreStorage: (call: { stored: Value }, element?: ElementRef) => bool | Promise<bool>;
    startRecording: (call: {  }, element?: ElementRef) => void | Promise<void>;
    flushRecording: (call: {  }, element?: ElementRef) => void | Promise<void>;
    readPage: (call: {  }, element?: ElementRef) => SeenPage | Promise<SeenPage>;
    findBySelector: (call: { parts: Vec<String> }, element?: ElementRef) => Option<Described> | Promise<Option<Described>>;
    getUploadedFile: (call: { name: String }, element?: ElementRef) => Option<ElementRef> | Promise<Option<ElementRef>>;
    updatePanel: (call: { steps: Vec<String> }, element?: ElementRef) => void | Promise<void>;
    holdTool: (call: { tool: Option<PanelTool> }, element?: ElementRef) => void | Promise<void>;
  };
}
