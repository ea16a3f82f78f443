/** Numbers as people read them. */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const grouping = new Intl.NumberFormat("en");

/** @param {number} value */
export function count(value) {
  return grouping.format(value);
}

/** @param {number} power */
export function raised(power) {
  return String(power).replace(/./g, (digit) => RAISED[Number(digit)] ?? "⁻");
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function short(value, digits = 4) {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  if (value === 0) return "0";
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const power = Number(exponent);
  const plain = power >= -4 && power < Math.max(digits, 7);
  const text = plain
    ? value.toFixed(Math.max(0, digits - 1 - power))
    : `${mantissa}×10${raised(power)}`;
  return text.replace("-", "−");
}

/**
 * A value that may lie beyond the range of floats.
 * @param {number} log
 */
export function fromLog(log) {
  if (!Number.isFinite(log) || Math.abs(log) < 700) return short(Math.exp(log));
  const power = Math.floor(log / Math.LN10);
  return `${short(Math.exp(log - power * Math.LN10))}×10${raised(power)}`;
}

/**
 * A position, with enough digits to tell it from its neighbours in a plot of these bins.
 * @param {number} value
 * @param {Sent.Bins} bins
 */
export function position(value, bins) {
  const extra = Math.floor(Math.log10(Math.abs(bins.start) / (bins.width * bins.count)));
  return short(value, 4 + (extra > 0 ? Math.min(extra + 1, 12) : 0));
}

/**
 * A value rounded to the largest step that is at most `size`: 1, 2 or 5 times a power of ten.
 * @param {number} value
 * @param {number} size
 */
export function roundTo(value, size) {
  const power = Math.floor(Math.log10(size));
  const digit = [5, 2].find((one) => one * 10 ** power <= size) ?? 1;
  return Number(`${Math.round(value / (digit * 10 ** power)) * digit}e${power}`);
}
