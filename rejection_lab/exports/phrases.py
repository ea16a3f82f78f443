"""How Python and R each say the parts of an exported script."""

from sampler.expr import Language

_PYTHON = {
    "assign": "{} = {}",
    "function": "\ndef {}(x):\n{}\n",
    "return": "return {}",
    "indent": "    ",
    "seed": "rng = np.random.default_rng({})",
    "uniforms": "rng.random(trials)",
    "clip": "x = np.clip(x, {}, {})",
    "as_floats": "x = x.astype(float)",
    "prefix": "{0} = {0}[:{1}]",
    "plain": 'with np.errstate(all="ignore"):\n    accepted = u <= f(x) / (M * {g})',
    "logs": 'with np.errstate(all="ignore"):\n    accepted = np.log(u) <= log_f(x) - log_M - {g}',
    "exp": "np.exp({})",
    "report": 'draws = x[accepted]\nprint(f"{draws.size} of {x.size} trials accepted")',
    "table": "np.array([\n{}\n])",
    "choose_step": """\
totals = np.cumsum(np.append(0, np.exp(log_shares)))
totals /= totals[-1]
v = rng.random(trials)
step = np.searchsorted(totals, v, "right") - 1
part = (v - totals[step]) / (totals[step + 1] - totals[step])
width = np.diff(edges)[step]
log_g = log_shares[step] - np.log(width)""",
    "in_step": "x = edges[step] + width * part",
    "in_whole_step": "x = np.minimum(np.floor(edges[step] + width * part), edges[step + 1] - 1)",
    "pole": """\
near = step == {step}
x[near] = np.{extreme}imum({pole} {side} width[near] * {part} ** (1 / {rise}), {nearest})
log_g[near] += np.log({rise}) + {power} * np.log(abs(x[near] - {pole}) / width[near])""",
}
_R = {
    "assign": "{} <- {}",
    "function": "{} <- function(x) {{\n{}\n}}",
    "return": "{}",
    "indent": "  ",
    "seed": "set.seed({})",
    "uniforms": "runif(trials)",
    "clip": "x <- pmin(pmax(x, {}), {})",
    "as_floats": "x <- as.numeric(x)",
    "prefix": "{0} <- head({0}, {1})",
    "plain": "accepted <- which(suppressWarnings(u <= f(x) / (M * {g})))",
    "logs": "accepted <- which(suppressWarnings(log(u) <= log_f(x) - log_M - {g}))",
    "exp": "exp({})",
    "report": 'draws <- x[accepted]\ncat(length(draws), "of", length(x), "trials accepted\\n")',
    "table": "c(\n{}\n)",
    "choose_step": """\
step <- sample.int(length(log_shares), trials, replace = TRUE, prob = exp(log_shares))
part <- runif(trials)
width <- diff(edges)[step]
log_g <- log_shares[step] - log(width)""",
    "in_step": "x <- edges[step] + width * part",
    "in_whole_step": "x <- floor(edges[step] + width * part)",
    "pole": """\
near <- step == {step} + 1
x[near] <- p{extreme}({pole} {side} width[near] * {part}^(1 / {rise}), {nearest})
log_g[near] <- log_g[near] + log({rise}) + {power} * log(abs(x[near] - {pole}) / width[near])""",
}
PHRASES: dict[Language, dict[str, str]] = {"python": _PYTHON, "r": _R}
