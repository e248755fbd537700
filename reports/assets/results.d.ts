/** The parts of a JSON report that the pages show. See reports/src/model.rs. */
declare namespace Results {
  type Place = { file: string; line: number; column: number; text: string };
  type Check = { source: string; held: boolean; expected: string; found: string };
  type Step = {
    number?: string;
    round?: string;
    dismissed?: string[];
    action: string;
    id?: string;
    subject?: string;
    status: string;
    drift: string | null;
    recovered?: string;
    retried?: boolean;
    output?: string;
    screenshot?: string;
    duration_ms: number;
  };
  type Failure = {
    cause: string;
    step: number | null;
    inner_step?: string;
    message: string;
    place?: Place;
    candidates: { role: string; name: string; target?: string }[];
  };
  type Evidence = {
    screenshot?: string;
    console: string[];
    failed_requests: string[];
    known_issues: string[];
    rerun: string;
    debug?: string;
  };
  type Case = {
    id: string;
    computer: string;
    url?: string | null;
    verdict: string;
    truth: string;
    mismatch: string | null;
    agent?: string | null;
    outcome?: string | null;
    difference?: string[];
    flaky: boolean;
    expected: string;
    message?: string;
    failure: Failure | null;
    steps: Step[];
    checks: Check[];
    inputs: Record<string, string>;
    page_errors?: string[];
    stubs?: { request: string; count: number; writes: number }[];
    evidence?: Evidence;
    drift?: { proposed?: string[] };
    duration_ms: number;
  };
  type Run = {
    computer: string;
    browser: string | null;
    started: string;
    interrupted: boolean;
    summary: Record<string, number>;
    benchmark: { actions: Record<string, { median_ms: number; p95_ms: number }> } | null;
  };
  /** See reports/src/agents/mod.rs. */
  type Estimate = { count: number; total: number; interval: [number, number] | null };
  type Figures = {
    name: string;
    done: number;
    stopped: number;
    stopped_rightly: number;
    "false-success": number;
    "dirty-failure": number;
    success_rate: Estimate;
    without_drift: Estimate;
    with_drift: Estimate;
    duration_ms: number;
  };
  /** See reports/src/html.rs. A case is named by its place in the report. */
  type Extras = {
    headlines: string[];
    groups: number[][];
    said: Record<number, string[]>;
    aim: string[];
    unsteady: string[];
    figures: string[][] | null;
    agents: Figures[];
    agent_figures: string[][];
    matrices: { base: string; rows: string[][] }[];
    legend: string;
    pictures: Record<string, string>;
    traces_left_out: Record<number, string>;
  };

  /** See engine/src/computer/trace.rs. */
  type Moment = { frame: string; moment: number; has_target: boolean };
  type Request = {
    method: string;
    url: string;
    kind: string;
    body?: string[];
    status: number | null;
    failure: string | null;
    started_ms: number;
    ended_ms: number | null;
  };
  type Message = { text: string; is_dialog: boolean; at_ms: number };
  type Trace = {
    case: Case;
    headline: string;
    said?: string[];
    agent_output?: string;
    places: Place[];
    truth_before: (Check | null)[];
    screenshot: string | null;
    /** The id of each asset's data, by its address. */
    assets: Record<string, string>;
    page: {
      viewport: [number, number];
      steps: { started_ms: number; before: Moment | null; after: Moment | null }[];
      documents: Runner.DocumentHistory[];
      requests: Request[];
      messages: Message[];
    };
  };
}
