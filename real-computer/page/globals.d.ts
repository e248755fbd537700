/** The name of the DOM events between the hooks and the agent. It is random, so a page cannot listen or speak on it. */
declare const CHANNEL: string;
/** The binding by which the agent reaches the runner. It exists in the agent's isolated world alone. */
declare function teachreplaySend(message: string): void;

interface Element {
  scrollIntoViewIfNeeded(centre?: boolean): void;
}
