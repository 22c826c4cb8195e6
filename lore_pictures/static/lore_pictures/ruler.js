// The marks along the timeline, in the world's own calendar. Positions are years from the axis's left end.

const ROOM = 90; // Pixels for one mark's label.

// The marks from `left` to `right` at `scale` pixels a year, as {x, label}.
export function marks(axis, left, right, scale) {
  return axis.runs.flatMap((run) => {
    const [first, last] = [Math.max(0, Math.floor(left - run.x)), Math.min(run.years - 1, right - run.x)];
    const step = roundStep(ROOM / scale);
    const lowest = first + modulo(-run.direction * (run.firstYear + run.direction * first), step);
    const found = [];
    for (let offset = lowest; offset <= last; offset += step) {
      const year = run.firstYear + run.direction * offset;
      const label = `${Math.abs(year) > 9999 ? year.toLocaleString("en") : year} ${run.suffix}`.trim();
      found.push(...withinYear(axis.months, run.x + offset, label, scale));
    }
    return found.filter(({ x }) => x >= left && x <= right);
  });
}

export const daysInYear = (months) => months.reduce((sum, month) => sum + month.days, 0);

function withinYear(months, start, year, scale) {
  if (scale < 3 * ROOM) return [{ x: start, label: year }];
  const days = daysInYear(months);
  const step = roundStep((ROOM * days) / scale);
  const found = [];
  let before = 0;
  for (const month of months) {
    found.push({ x: start + before / days, label: `${month.name} ${year}` });
    for (let day = Math.max(2, step); day + step / 2 <= month.days && step < month.days / 2; day += step) {
      found.push({ x: start + (before + day - 1) / days, label: `${day} ${month.name} ${year}` });
    }
    before += month.days;
  }
  return found;
}

function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => step >= least);
}

const modulo = (number, by) => ((number % by) + by) % by;
