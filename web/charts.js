import {counted, grouped, html, percent, svg} from './dom.js';

/** @typedef {{label: string, ticks: number[], log?: boolean, format?: (value: number) => string}} Axis */
/** @typedef {{name: string, points: number[][]}} Series */

/**
 * @param {Axis} axis
 * @param {number} from
 * @param {number} to
 */
function scale(axis, from, to) {
  const warp = axis.log ? Math.log : Number;
  const low = warp(Math.min(...axis.ticks));
  const span = warp(Math.max(...axis.ticks)) - low || 1;
  return (/** @type {number} */ value) => from + (to - from) * (warp(value) - low) / span;
}

/**
 * Round steps from zero that reach the value.
 * @param {number} most
 */
export function ticksUpTo(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => most / each <= 5) || 1;
  return Array.from({length: Math.ceil(most / step) + 1}, (_, k) => k * step);
}

/**
 * @param {string} title
 * @param {Axis} x
 * @param {Axis} y
 * @param {Series[]} series
 * @param {boolean} diagonal
 */
export function lineChart(title, x, y, series, diagonal = false) {
  const [left, right, top, bottom] = [70, 460, 12, 230];
  const [across, up] = [scale(x, left, right), scale(y, bottom, top)];
  const [sayX, sayY] = [x.format || grouped, y.format || grouped];
  return html(
      'figure', {},
      svg('svg', {viewBox: '0 0 490 276', role: 'img', 'aria-label': title},
          y.ticks.map(
              (tick) =>
                  svg('g', {}, svg('line', {class: 'grid', x1: left, x2: right, y1: up(tick), y2: up(tick)}),
                      svg('text', {x: left - 6, y: up(tick) + 4, 'text-anchor': 'end'}, sayY(tick)))),
          x.ticks.map(
              (tick) => svg('text', {x: across(tick), y: bottom + 18, 'text-anchor': 'middle'}, sayX(tick))),
          svg('text', {x: (left + right) / 2, y: bottom + 40, 'text-anchor': 'middle'}, x.label),
          svg('text', {x: -(top + bottom) / 2, y: 12, transform: 'rotate(-90)', 'text-anchor': 'middle'},
              y.label),
          diagonal &&
              svg('line',
                  {class: 'tie', x1: left, y1: bottom, x2: right, y2: top, 'stroke-dasharray': '4 4'}),
          series.map(
              ({name, points}, k) =>
                  svg('g', {class: `series-${k % 4}`, fill: 'currentColor'}, svg('polyline', {
                        points: points.map(([a, b]) => `${across(a)},${up(b)}`).join(' '),
                        fill: 'none',
                        stroke: 'currentColor',
                        'stroke-width': 2
                      }),
                      points.map(
                          ([a, b]) =>
                              svg('circle', {cx: across(a), cy: up(b), r: 3},
                                  svg('title', {}, `${name}, ${sayX(a)}: ${sayY(b)}`)))))),
      html(
          'figcaption', {},
          series.map(
              ({name}, k) => html('span', {}, html('b', {class: `series-${k % 4}`}, '\u25cf '), name))));
}

/** @param {import('./pair.js').Explanation} pair */
export function timeline(pair) {
  const last = parseInt(pair.model.until);
  const earliest =
      Math.min(...[pair.a, pair.b].flatMap((term) => Object.keys(term.papers_by_year).map(Number)));
  const step = Math.max(1, Math.ceil(Math.min(last - earliest, 40) / 5));
  const ticks =
      Array.from({length: Math.min(6, Math.ceil((last - earliest) / step) + 1)}, (_, k) => last - k * step);
  const first = Math.max(earliest, Math.min(...ticks));
  const series = [pair.a, pair.b].map(
      ({name, papers_by_year: counts}) => ({
        name,
        points: Array.from({length: last - first + 1}, (_, k) => [first + k, counts[first + k] || 0]),
      }));
  const most = Math.max(5, ...series.flatMap(({points}) => points.map(([, papers]) => papers)));
  return lineChart(
      'Papers a year', {label: 'Year', ticks, format: String}, {label: 'Papers', ticks: ticksUpTo(most)},
      series);
}

/**
 * The two terms, with a path through each bridge that is thicker for more papers.
 * @param {import('./pair.js').Explanation} pair
 */
export function bridgeDrawing(pair) {
  const [left, middle, right] = [14, 245, 476];
  const base = 40 + 36 * pair.bridges.length;
  /**
   * @param {number} x
   * @param {number} y
   * @param {string} anchor
   * @param {string} name
   * @param {number} longest
   */
  const label = (x, y, anchor, name, longest) =>
      svg('text', {class: 'name', x, y, 'text-anchor': anchor},
          name.length > longest ? `${name.slice(0, longest - 1)}\u2026` : name, svg('title', {}, name));
  /**
   * @param {number} x
   * @param {number} y
   * @param {number} papers
   */
  const tie = (x, y, papers) =>
      svg('path',
          {class: 'tie', d: `M${x} ${base}Q${x} ${y} ${middle} ${y}`, 'stroke-width': 1 + Math.log2(papers)},
          svg('title', {}, counted(papers, 'paper')));
  return html(
      'figure', {},
      svg('svg', {
        viewBox: `0 0 490 ${base + 34}`,
        role: 'img',
        'aria-label': `Bridges: ${pair.bridges.map(({term}) => term).join('; ')}`
      },
          pair.bridges.flatMap(
              (bridge, k) =>
                  [tie(left, 28 + 36 * k, bridge.with_a.papers),
                   tie(right, 28 + 36 * k, bridge.with_b.papers)]),
          pair.bridges.flatMap(
              (bridge, k) =>
                  [svg('circle',
                       {class: 'series-2', cx: middle, cy: 28 + 36 * k, r: 5, fill: 'currentColor'}),
                   label(middle, 18 + 36 * k, 'middle', bridge.term, 44)]),
          svg('path', {
            class: 'forecast',
            d: `M${left} ${base}H${right}`,
            'stroke-dasharray': pair.linked ? 'none' : '6 5'
          }),
          label(middle, base + 5, 'middle', pair.linked ? 'linked' : percent(pair.probability), 20),
          [left, right].map(
              (cx, k) => svg('circle', {class: `series-${k}`, cx, cy: base, r: 9, fill: 'currentColor'})),
          label(4, base + 28, 'start', pair.term_a, 30), label(486, base + 28, 'end', pair.term_b, 30)));
}
