// Takes the place of WebSocket in a browser that is cut off from all servers. The runner plays the server's part.

const decoder = new TextDecoder();
/** Each socket of this document. Its number is its place here. @type {StandIn[]} */
const sockets = [];

/** @type {(socket: number, event: Runner.StandInEvent) => void} */
function tell(socket, event) {
  dispatchEvent(new CustomEvent(`${CHANNEL}-stand-in`, { detail: JSON.stringify({ socket, event }) }));
}

class StandIn extends EventTarget {
  static CONNECTING = 0;
  static OPEN = 1;
  static CLOSING = 2;
  static CLOSED = 3;

  readyState = StandIn.CONNECTING;
  binaryType = "blob";
  bufferedAmount = 0;
  extensions = "";

  /** @param {string | URL} url @param {string | string[]} [protocols] */
  constructor(url, protocols = []) {
    super();
    this.url = new URL(url, document.baseURI).href.replace(/^http/, "ws");
    this.protocol = [protocols].flat()[0] ?? "";
    const number = sockets.push(this) - 1;
    setTimeout(() => {
      if (this.readyState !== StandIn.CONNECTING) return;
      this.readyState = StandIn.OPEN;
      tell(number, { opened: this.url });
      this.dispatchEvent(new Event("open"));
    });
  }

  /** @param {string | Blob | BufferSource} data */
  send(data) {
    const sent = (/** @type {string} */ text) => tell(sockets.indexOf(this), { sent: text });
    if (data instanceof Blob) data.text().then(sent);
    else sent(data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? decoder.decode(data) : String(data));
  }

  close(code = 1000, reason = "") {
    if (this.readyState >= StandIn.CLOSING) return;
    this.readyState = StandIn.CLOSING;
    setTimeout(() => {
      this.readyState = StandIn.CLOSED;
      this.dispatchEvent(new CloseEvent("close", { code, reason, wasClean: true }));
    });
  }
}

Object.assign(StandIn.prototype, { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 });

for (const type of ["open", "message", "close", "error"]) {
  /** @type {WeakMap<StandIn, Function | null>} */
  const handlers = new WeakMap();
  Object.defineProperty(StandIn.prototype, `on${type}`, {
    configurable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      const onEvent = (/** @type {Event} */ event) => handlers.get(this)?.call(this, event);
      if (!handlers.has(this)) this.addEventListener(type, onEvent);
      handlers.set(this, handler);
    },
  });
}

addEventListener(`${CHANNEL}-deliver`, (event) => {
  /** @type {Parameters<Runner.Calls["deliver"]>[0]} */
  const { socket: number, data, is_base64 } = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
  const socket = sockets[number];
  if (socket?.readyState !== StandIn.OPEN) return;
  const bytes = is_base64 ? Uint8Array.from(atob(data), (character) => character.charCodeAt(0)) : undefined;
  const binary = bytes && (socket.binaryType === "blob" ? new Blob([bytes]) : bytes.buffer);
  socket.dispatchEvent(new MessageEvent("message", { data: binary ?? data, origin: new URL(socket.url).origin }));
});

Object.assign(window, { WebSocket: StandIn });
