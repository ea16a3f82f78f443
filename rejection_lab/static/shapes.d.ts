/**
 * The shapes of what Python sends. Only the type checker reads this file: `assets.py` serves the
 * folders beside it. The names are global, because `exports/page.py` would take an `@import` of
 * them for a module to pack.
 */
declare namespace Sent {
  type Text = Record<string, string>;
  type View = "normal" | "projector" | "embed";

  /** From `ui/answer.py`. */
  interface Header {
    page: string;
    pages: { name: string; href: string }[];
    lang: string;
    view: View;
    text: Text;
  }

  /** From `figures/style.py`. Traces and layouts are Plotly's own. */
  interface Figure {
    data: object[];
    layout: Record<string, any>;
    /** What replaces parts of the layout on a narrow screen, with a height in ems. */
    narrow?: { height?: number };
  }

  /** From `ui/charts.py`. */
  interface Chart {
    figure: Figure;
    description: string;
    height: number;
    slider?: Slider;
    /** It comes with a slider. */
    answer: number;
  }

  interface Slider {
    key: string;
    label: string;
    frames: Frame[];
    index: number;
    playable: boolean;
    /** Python redraws other parts of the page for each frame, even during play. */
    followed: boolean;
    text: Text;
  }

  interface Frame {
    value: number;
    text: string;
    caption?: string;
    traces?: Record<string, object>;
    layout?: object;
    fills?: Text;
  }

  type PlotName = "main" | "rate" | "histogram";

  /** From `player/payload.py`. The optional keys are from `lab/stage.py`; a saved page has none. */
  interface Player {
    trialsAddress: string;
    trials: number;
    at: number;
    stage: number;
    title?: string;
    note?: string;
    zoom: [number, number] | null;
    M: string;
    typedM: string;
    speed: string;
    speeds: string[];
    layers: string[];
    allLayers: string[];
    view: View;
    answer: number;
    lang: string;
    names: Record<"f" | "g" | "M" | "x", string>;
    errorM?: string | false;
    notice?: string;
    theme?: "light" | "dark";
    knobs?: { f: Knob[]; g: Knob[] };
    handles?: Handle[];
    course?: string;

    discrete: boolean;
    figures: Record<"rate" | "histogram", Figure>;
    curves: Curves;
    closeUp: Curves | null;
    grip: { x: number; logG: number };
    bins: Bins;
    checkpoints: number[];
    narrowing: number[];
    law: { mean: number | null; variance: number | null; logZ: number } | null;
    normalised: boolean;
    momentsKnown: boolean;
    stops: Stops;

    text: Text;
    caption: string;
    formulas: { f: string; support: string; g: string; note: string; isAutomatic: boolean };
    verdict: Verdict;
  }

  /** From `lab/knobs.py`. */
  interface Knob {
    key: string;
    name: string;
    label: string;
    value: number;
    least: number;
    most: number;
    step: number;
    field?: { key: string; text: string };
  }

  /** From `lab/handles.py`. A point of f has `y`, and the others lie on g. */
  interface Handle {
    key: string;
    kind: "lift" | "move" | "widen" | "point";
    label: string;
    x: number;
    y?: number;
    logG?: number;
  }

  interface Curves {
    figure: Figure;
    x: number[];
    logF: number[];
    logG: number[];
    /** f where it is negative, and 0 elsewhere. */
    below: number[] | null;
    logPeakF: number;
    logPeakG: number;
    logUnit: number;
    power: number;
    floor: number;
  }

  interface Bins {
    start: number;
    width: number;
    count: number;
    peak: number;
  }

  /** From `player/stops.py`. The lists are columns, and the last three keys name rows. */
  interface Stops {
    logM: number[];
    text: string[];
    valid: boolean[];
    rate: number[];
    spread: number[];
    best: number | null;
    reference: number;
    chosen: number | null;
  }

  /** From `model/verdict.py`. */
  interface Verdict {
    code: "ok" | "no_finite_M" | "support_not_covered" | "negative" | "not_integrable" | "unknown";
    sentence: string;
    runnable: boolean;
    repairs: { label: string; changes: Record<string, string> }[];
  }

  /** From the route `_lab/sharing` in `hosts/replies.py`. */
  interface Sharing {
    text: Text;
    /** The address that links should carry. Only a static site leaves the key out. */
    public?: string | null;
    /** These two come only from a server that can see the networks of the visitor's machine. */
    room?: string[];
    servesRoom?: boolean;
    longestQr: number;
    mostDraws: number;
  }
}

interface Window {
  /** It is there once `core/plot.js` or a saved page has loaded it. */
  Plotly?: any;
}
