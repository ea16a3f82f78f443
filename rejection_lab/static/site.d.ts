/** The shapes of what the static site's builder and worker send. See `shapes.d.ts`. */
declare namespace Sent {
  /** From `hosts/site/build.py`. Every address is that of a pack. */
  interface Plan {
    index: string;
    plotly: string;
    katex: string;
    engine: { address: string; size: number }[];
    bytecode: string;
    library: string;
    abi: string;
  }

  /** From `hosts/site/ready.py`. `packs`, `headers` and `sharing` are by language. */
  interface Index {
    answers: { page: string; links: Text[]; packs: Text }[];
    defaults: Record<string, Text>;
    examples: Record<string, import("./core/link.js").Changes>;
    tracking: string;
    headers: Record<string, Header>;
    sharing: Record<string, Sharing>;
  }

  /** From `hosts/site/markup.py`. A view's data is its parts merged. */
  interface Drawn {
    page: { title: string; state: import("./core/link.js").Answer; html: string };
    views: Record<string, any[]>;
  }

  type Job = { plan: Plan } | { request: import("./core/link.js").Request } | { address: string };
  type Failure = "failed" | "outdated" | "stopped";

  interface Reply {
    status: number;
    content: Blob;
  }

  /** From `site/worker.js`. */
  interface Report {
    progress?: { loaded: number; total: number };
    status?: string;
    prepared?: boolean;
    done?: boolean;
    reply?: Reply;
    failure?: Failure;
  }
}

interface Window {
  katex: any;
}

/** For the service worker: the files to keep at once, and those to keep if they are fetched. */
declare const BUILD: { version: string; shell: string[]; others: string[] };
