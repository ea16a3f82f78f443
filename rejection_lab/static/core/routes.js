/** The routes under `_lab/`. A server answers them, unless the host has another way. */

/** @type {(address: string, options?: RequestInit) => Promise<Response>} */
export let fetchRoute = (address, options) => fetch(address, options);

/** @param {typeof fetchRoute} answer */
export function answerRoutes(answer) {
  fetchRoute = answer;
}
