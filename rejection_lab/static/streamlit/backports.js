/**
 * Two things that Streamlit's bundle uses as it starts, for the browsers that lack them.
 * Without them the page stays blank. `hosts/streamlit/assets.py` inlines this ahead of the bundle.
 */

{
  // Safari has `toArray` from 18.4, Chrome from 122 and Firefox from 131.
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterators.toArray) {
    /** @this {Iterable<unknown>} */
    const value = function () {
      return Array.from(this);
    };
    Object.defineProperty(iterators, "toArray", { value, writable: true, configurable: true });
  }

  /**
   * The flag `u` reads Streamlit's patterns as `v` does, but for those that subtract one set of
   * characters from another, such as `[[A--B]--C]`.
   * @param {any[]} given The arguments of `RegExp`.
   */
  const withFlagU = (given) => {
    const [pattern, flags] = given;
    if (typeof pattern !== "string" || !flags?.includes("v")) return given;
    const [kept, ...removed] = pattern.replace(/[[\]]/g, "").split("--");
    const subtracts = removed.length > 0 && /^\[.*\]$/.test(pattern);
    return [subtracts ? `(?![${removed.join("")}])[${kept}]` : pattern, flags.replace("v", "u")];
  };

  // Safari has the flag `v` from 17.
  if (!("unicodeSets" in RegExp.prototype)) {
    window.RegExp = new Proxy(RegExp, {
      apply: (original, self, given) => Reflect.apply(original, self, withFlagU(given)),
      construct: (original, given, kind) => Reflect.construct(original, withFlagU(given), kind),
    });
  }
}
