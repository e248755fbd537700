/** The name of the DOM events between the hooks and the agent. It is random, so a page cannot listen or speak on it. */
declare const CHANNEL: string;
/** The binding by which the agent reaches the runner. It exists in the agent's isolated world alone. */
declare function teachreplaySend(message: string): void;

/** In the script for WebDriver BiDi, the channel to the driver. */
declare function toDriver(message: string): void;

/** In the script that sets the clock: a local time, and when it was that, in milliseconds since 1970. */
declare const CLOCK: { local: string; began: number };

/** The part of the Navigation API that is used. Not every browser has it. */
interface NavigateEvent extends Event {
  destination: { sameDocument: boolean; url: string };
  downloadRequest: string | null;
  userInitiated: boolean;
}

interface Window {
  navigation?: { addEventListener(type: "navigate", listener: (event: NavigateEvent) => void): void };
}
