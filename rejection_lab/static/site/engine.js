/** The page's end of the worker: a queue of jobs that outlasts a failure, and word of progress. */

/** @typedef {{job: Sent.Job, resolve: (reply: Sent.Reply | undefined) => void}} Entry */

export class Engine {
  /** @type {Worker | undefined} */
  worker;
  /** @type {Entry[]} The first is the one in hand, once the worker is running. */
  queue = [];
  /** @type {"loading" | "idle" | "busy" | Sent.Failure} */
  state = "loading";
  progress = { loaded: 0, total: 1 };
  /** What Python last said that it is working on. */
  status = "";
  /** Whether the idle work after the start is done, and all that a visit offline needs is kept. */
  prepared = false;

  /**
   * @param {Sent.Plan} plan
   * @param {(engine: Engine) => void} onChange
   */
  constructor(plan, onChange) {
    this.plan = plan;
    this.onChange = onChange;
  }

  get hasFailed() {
    return !["loading", "idle", "busy"].includes(this.state);
  }

  /** It does nothing if the worker is there already. */
  start() {
    if (this.worker) return;
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this.hear(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.hear({ failure: this.state === "loading" ? "failed" : "stopped" });
    };
    this.worker.postMessage({ plan: this.plan });
    Object.assign(this, { state: "loading", progress: { loaded: 0, total: 1 } });
    this.onChange(this);
  }

  /**
   * A request holds every edit that is not yet answered, so it replaces any that still waits.
   * @param {Sent.Job} job
   * @returns {Promise<Sent.Reply | undefined>} Nothing, for a job that was dropped.
   */
  run(job) {
    if ("request" in job) this.dropRequests();
    return new Promise((resolve) => {
      this.queue.push({ job, resolve });
      this.start();
      this.next();
    });
  }

  dropRequests() {
    this.drop((job) => "request" in job);
  }

  /** @param {(job: Sent.Job) => boolean} isUnwanted It is asked of each job that waits. */
  drop(isUnwanted) {
    const waiting = this.queue.slice(Number(this.state === "busy"));
    const dropped = waiting.filter(({ job }) => isUnwanted(job));
    this.queue = this.queue.filter((entry) => !dropped.includes(entry));
    for (const { resolve } of dropped) resolve(undefined);
    this.onChange(this);
  }

  next() {
    if (this.state === "idle" && this.queue.length) {
      this.state = "busy";
      this.worker?.postMessage(this.queue[0].job);
    }
    this.onChange(this);
  }

  /** @param {Sent.Report} report */
  hear({ done, reply, failure, ...news }) {
    Object.assign(this, news);
    if (failure) {
      this.worker?.terminate();
      Object.assign(this, { worker: undefined, state: failure, status: "" });
      // The Share dialog covers our message, and has its own. The scene waits for the retry.
      this.drop((job) => "address" in job && !job.address.startsWith("_lab/trials"));
    } else if (done) {
      if (this.state === "busy") this.queue.shift()?.resolve(reply);
      Object.assign(this, { state: "idle", status: "" });
    }
    this.next();
  }
}
