/** Runs Python off the page's thread. `engine.js` sends it one job at a time. */

import { fetchPack, keepPack, keptPack, Outdated, scriptAddress } from "./packs.js";
import { textOf } from "./unpack.js";

/** Idle work waits until there has been no job for this long, and so delays no picture. */
const IDLE_MS = 400;

/** @type {Sent.Plan} */
let plan;
/** @type {any} */
let pyodide;
/** @type {any} The module `hosts/site/worker.py`. */
let python;
let lastJobAt = 0;

/** @param {Sent.Report} report */
const tell = (report) => postMessage(report);

/**
 * Every file gets one fixed time, so that bytecode from an earlier visit still matches it.
 * @param {any} disk Pyodide's file system.
 * @param {import("./unpack.js").Files | undefined} files
 */
function install(disk, files) {
  for (const [path, bytes] of files ?? []) {
    if (!path.startsWith("/")) continue;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, bytes, { canOwn: true });
    disk.utime(path, 0, 0);
  }
}

/**
 * @param {import("./unpack.js").Files} runtime
 * @param {import("./unpack.js").Files | undefined} bytecode
 */
async function startPython(runtime, bytecode) {
  const [loader, module] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(scriptAddress(runtime.get(name)))),
  );
  // Pyodide would fetch its WebAssembly, which is in the pack, and a zip of files that are too.
  const ordinary = fetch;
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) =>
    new Response(runtime.get(String(address).split("/").pop() ?? ""), { headers });
  return loader.loadPyodide({
    indexURL: new URL("./", import.meta.url).href,
    createPyodideModule: module.default,
    lockFileContents: { info: { abi_version: plan.abi }, packages: {} },
    env: { PYTHONPATH: plan.library, PYTHONPYCACHEPREFIX: "/bytecode" },
    fsInit: async (/** @type {any} */ disk) => {
      self.fetch = ordinary;
      for (const files of [runtime, bytecode]) install(disk, files);
    },
  });
}

async function start() {
  const total = plan.engine.reduce((sum, { size }) => sum + size, 0);
  let loaded = 0;
  const packs = plan.engine.map(async ({ address, size }) => {
    let left = size;
    const files = await fetchPack(address, (count) => {
      [loaded, left] = [loaded + count, left - count];
      tell({ progress: { loaded, total } });
    });
    loaded += left;
    tell({ progress: { loaded, total } });
    return files;
  });
  const bytecode = keptPack(plan.bytecode);
  const running = Promise.all([packs[0], bytecode]).then((given) => startPython(...given));
  const [started, , ...libraries] = await Promise.all([running, ...packs]);
  pyodide = started;
  for (const files of libraries) install(pyodide.FS, files);
  pyodide.runPython("import sys; sys.dont_write_bytecode = False");
  pyodide.pyimport("rejection_lab.hosts.site.compiled").load();
  python = pyodide.pyimport("rejection_lab.hosts.site.worker");
  lastJobAt = performance.now();
  prepare(Boolean(await bytecode));
}

async function idle() {
  const wait = () => lastJobAt + IDLE_MS - performance.now();
  do await new Promise((resolve) => setTimeout(resolve, wait()));
  while (wait() > 0);
}

/** @param {boolean} hasBytecode */
async function prepare(hasBytecode) {
  await idle();
  for (const _ of python.warm_up()) await idle();
  if (!hasBytecode) {
    const { kept } = await keepPack(plan.bytecode, new Response(taken(python.bytecode())));
    await kept;
  }
  tell({ prepared: true });
}

/**
 * A copy of Python's bytes, which are then freed.
 * @param {any} proxy
 * @returns {Uint8Array<ArrayBuffer>}
 */
function taken(proxy) {
  const bytes = proxy.toJs();
  proxy.destroy();
  return bytes;
}

/**
 * @param {string} address
 * @param {Uint8Array} [body]
 * @returns {Promise<Sent.Reply>}
 */
async function route(address, body = new Uint8Array()) {
  if (address.startsWith("_lab/export/scene.html")) {
    // The offline page carries Plotly and KaTeX, and looks where Python's packages would have them.
    const [plotly, katex] = await Promise.all(
      [plan.plotly, plan.katex].map(async (pack) => textOf((await fetchPack(pack)).get("code"))),
    );
    const files = Object.entries({
      "plotly/package_data/plotly.min.js": plotly,
      "streamlit/static/static/js/katex.min.js": `${katex};export default self.katex`,
    });
    const packages = `${plan.library}/site-packages`;
    const encoder = new TextEncoder();
    install(
      pyodide.FS,
      new Map(files.map(([path, code]) => [`${packages}/${path}`, encoder.encode(code)])),
    );
  }
  const reply = python.route(address, body);
  const [status, type, parts] = reply;
  const content = new Blob(Array.from(parts, taken), { type });
  for (const proxy of [parts, reply]) proxy.destroy();
  return { status, content };
}

/** @param {Sent.Job} job @returns {Promise<Sent.Reply | undefined>} */
async function perform(job) {
  if ("address" in job) return route(job.address, job.body);
  if ("request" in job) {
    const say = (/** @type {string} */ status) => tell({ status });
    const answer = python.respond(JSON.stringify(job.request), navigator.language, say);
    return { status: 200, content: new Blob([taken(answer)]) };
  }
  plan = job.plan;
  await start();
}

addEventListener("message", async ({ data }) => {
  try {
    tell({ done: true, reply: await perform(data) });
    lastJobAt = performance.now();
  } catch (error) {
    console.error(error);
    tell({ failure: error instanceof Outdated ? "outdated" : python ? "stopped" : "failed" });
  }
});
