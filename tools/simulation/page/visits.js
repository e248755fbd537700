// A shared worker that counts the pages which have connected to it.

let visits = 0;
self.addEventListener("connect", (event) => {
  visits += 1;
  /** @type {MessageEvent} */ (event).ports[0].postMessage(visits);
});
