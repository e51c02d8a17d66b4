// The logarithmic axes of a chart of speed against error. Each has `ticks`, and `at`, which places a value.

const CHART = { width: 400, height: 262, left: 46, right: 386, top: 20, bottom: 226 };
// Of ten. An error beyond them is drawn at the end of the axis.
const LEAST_ERROR_POWER = -2, MOST_ERROR_POWER = 9;

const between = (from, to, share) => Number((from + (to - from) * Math.min(Math.max(share, 0), 1)).toFixed(1));

function shortNumber(number) {
  const step = Math.min(Math.max(Math.floor(Math.log10(number) / 3 + 1e-9), 0), 5);
  return `${Number((number / 1000 ** step).toPrecision(3))}${["", "k", "M", "G", "T", "P"][step]}`;
}

function rateAxis(rates) {
  const least = Math.min(...rates) / 1.15, most = Math.max(...rates) * 1.15;
  const multiples = most / least > 60 ? [1] : [1, 2, 5], round = [];
  for (let power = Math.floor(Math.log10(least)); power <= Math.ceil(Math.log10(most)); power += 1) {
    round.push(...multiples.map((multiple) => multiple * 10 ** power));
  }
  const low = round.filter((value) => value <= least).pop() || least, high = round.find((value) => value >= most) || most;
  const at = (rate) => between(CHART.bottom, CHART.top, Math.log(rate / low) / Math.log(high / low));
  const ticks = round.filter((value) => value >= low && value <= high);
  return { at, ticks: ticks.map((value) => ({ place: at(value), label: shortNumber(value) })) };
}

// No logarithm holds zero, so it has a place of its own on the left, as has an unknown error (null) on the right.
function errorAxis(errors) {
  const slot = 34, hasUnknown = errors.includes(null);
  const powers = errors.filter((error) => error > 0).map(Math.log10);
  const low = Math.max(Math.floor(Math.min(-1, ...powers)), LEAST_ERROR_POWER);
  const high = Math.min(Math.ceil(Math.max(1, ...powers)), MOST_ERROR_POWER);
  const zero = CHART.left + 12, unknown = CHART.right - 14;
  const begin = zero + slot, end = hasUnknown ? unknown - slot - 14 : CHART.right;
  const at = (error) => {
    if (error === null) return unknown;
    return error === 0 ? zero : between(begin, end, (Math.log10(error) - low) / (high - low));
  };
  const ticks = [{ place: zero, label: "0" }, ...(hasUnknown ? [{ place: unknown, label: "unknown" }] : [])];
  for (let power = high; power >= low; power -= high - low > 7 ? 2 : 1) {
    const isCut = power === high && powers.some((each) => each > high);
    ticks.push({ place: at(10 ** power), label: (isCut ? "≥" : "") + shortNumber(10 ** power) });
  }
  const stretches = [[CHART.left, zero + 12], [begin - 8, end], ...(hasUnknown ? [[unknown - 14, CHART.right]] : [])];
  return { at, ticks, stretches };
}

function axisShapes(errors, rates, rateTitle) {
  const { left, right, top, bottom, height } = CHART;
  const text = (x, y, anchor, words, more = {}) => shape("text", { x, y, "text-anchor": anchor, ...more }, words);
  const lines = [...errors.ticks.map(({ place }) => `M${place} ${top}V${bottom}`),
    ...rates.ticks.flatMap(({ place }) => errors.stretches.map(([from, to]) => `M${from} ${place}H${to}`))];
  return [
    shape("path", { class: "grid", d: lines.join("") }),
    ...errors.ticks.map(({ place, label }) => text(place, bottom + 15, "middle", label)),
    ...rates.ticks.map(({ place, label }) => text(left - 5, place + 3.5, "end", label)),
    text((left + right) / 2, height - 4, "middle", "worst error, ulp"),
    text(-(top + bottom) / 2, 8, "middle", rateTitle, { transform: "rotate(-90)" }),
  ];
}
