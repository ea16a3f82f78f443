/** The shapes of what the static site's builder and worker send. See `shapes.d.ts`. */
declare namespace Sent {
  /** From `hosts/site/build.py`. Every address is that of a pack. */
  interface Plan {
    index: string;
    plotly: string;
    katex: string;
    decks: string;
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

  /** From `decks/deck.py`. */
  interface DeckScene {
    heading: string;
    link: string;
    caption: string;
  }

  interface Deck {
    title: string;
    scenes: DeckScene[];
  }

  /** From `hosts/site/deck/routes.py`. `text` is by language. */
  interface Shelf {
    text: Record<string, Text>;
    decks: { name: string; deck: Deck; lang: string }[];
  }

  /** From `hosts/site/deck/publishing.py`. */
  interface Published {
    shelf: Shelf;
    scenes: { scene: DeckScene; lang: string; problems: string[]; pack: string }[];
    file: string;
  }

  /** From `pages/deck.py`. */
  interface DeckPage {
    lang: string;
    text: Text;
    pages: Text;
    mostBytes: number;
  }

  type Job =
    | { plan: Plan }
    | { request: import("./core/link.js").Request }
    | { address: string; body?: Uint8Array };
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
