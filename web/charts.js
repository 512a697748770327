import {pairAddress, termAddress} from './api.js';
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

/**
 * A bar for each year up to the last. The oldest 1% of the papers are left out, since they may go far back.
 * @param {Record<string, number>} counts
 * @param {number} last
 */
export function yearBars(counts, last) {
  const total = Object.values(counts).reduce((sum, papers) => sum + papers, 0);
  let older = 0;
  const first =
      Math.min(last - 4, Number(Object.keys(counts).find((year) => (older += counts[year]) > total / 100)));
  const years = Array.from({length: last - first + 1}, (_, k) => first + k);
  const ticks = ticksUpTo(Math.max(5, ...Object.values(counts)));
  const [left, right, bottom] = [52, 474, 170];
  const up = scale({label: '', ticks}, bottom, 12);
  const width = (right - left) / years.length;
  const step = Math.ceil(years.length / 6);
  return html(
      'figure', {class: 'bars'},
      svg('svg', {viewBox: '0 0 490 196', role: 'img', 'aria-label': 'Papers a year'},
          ticks.map(
              (tick) =>
                  svg('g', {}, svg('line', {class: 'grid', x1: left, x2: right, y1: up(tick), y2: up(tick)}),
                      svg('text', {x: left - 6, y: up(tick) + 4, 'text-anchor': 'end'}, grouped(tick)))),
          years.map((year, k) => {
            const [x, y] = [left + k * width, up(counts[year] || 0)];
            return svg(
                'g', {},
                svg('rect', {x: x + 0.1 * width, y, width: 0.8 * width, height: bottom - y},
                    svg('title', {}, `${year}: ${counted(counts[year] || 0, 'paper')}`)),
                (last - year) % step === 0 &&
                    svg('text', {x: x + width / 2, y: bottom + 18, 'text-anchor': 'middle'}, String(year)));
          })),
      html('figcaption', {class: 'soft'}, 'Papers a year'));
}

/**
 * Small bars for the last fifteen years, of which the `recent` ones are darker.
 * @param {Record<string, number>} counts
 * @param {number} last
 * @param {number} recent
 */
export function sparkline(counts, last, recent) {
  const papers = Array.from({length: 15}, (_, k) => counts[last - 14 + k] || 0);
  const most = Math.max(1, ...papers);
  return svg(
      'svg', {
        class: 'spark',
        viewBox: '0 0 150 30',
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': `Papers a year up to ${last}: ${papers.join(', ')}`
      },
      papers.map(
          (count, k) =>
              svg('rect', {
                class: k < 15 - recent ? 'old' : null,
                x: 10 * k,
                y: 29 - 29 * count / most,
                width: 8,
                height: 1 + 29 * count / most
              },
                  svg('title', {}, `${last - 14 + k}: ${counted(count, 'paper')}`))));
}

/** @param {Api.Explanation} pair */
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
 * The two terms on either side, and their bridges between them. A tie is thicker for more papers. Each name
 * leads to its profile, and each tie to its papers.
 * @param {Api.Explanation} pair
 */
export function bridgeDrawing(pair) {
  const [left, middle, right, pitch] = [22, 245, 468, 40];
  const levels = pair.bridges.map((_, k) => 20 + pitch * k);
  const center = 20 + pitch * Math.max(0, levels.length - 1) / 2;
  const base = 44 + pitch * Math.max(1, levels.length);
  const shortened = (/** @type {string} */ name) => name.length > 27 ? `${name.slice(0, 26)}\u2026` : name;
  /** @type {(name: string, x: number, y: number, anchor: string, kind: string) => SVGElement} */
  const label = (name, x, y, anchor, kind) =>
      svg('a', {href: termAddress(name)},
          svg('text', {class: kind, x, y, 'text-anchor': anchor}, shortened(name), svg('title', {}, name)));
  const bridges = pair.bridges.map((bridge, k) => {
    const y = levels[k];
    const half = 14 + 3.9 * shortened(bridge.term).length;
    const sides = [
      {name: pair.term_a, papers: bridge.with_a ? bridge.with_a.papers : 0, from: left, to: middle - half},
      {name: pair.term_b, papers: bridge.with_b ? bridge.with_b.papers : 0, from: right, to: middle + half}
    ];
    const ties = sides.map(
        ({name, papers, from, to}, side) =>
            svg('a', {href: pairAddress(name, bridge.term), tabindex: -1},
                svg('path', {
                  class: `tie series-${side}`,
                  d: `M${from} ${center}C${(from + to) / 2} ${center} ${(2 * from + to) / 3} ${y} ${to} ${y}`,
                  'stroke-width': 1.2 + Math.log2(papers)
                },
                    svg('title', {}, `${counted(papers, 'paper')} with ${name}`))));
    return svg(
        'g', {}, ties,
        svg('rect', {class: 'pill', x: middle - half, y: y - 14, width: 2 * half, height: 28, rx: 14}),
        label(bridge.term, middle, y + 4.5, 'middle', 'on-pill'));
  });
  return html(
      'figure', {},
      svg('svg', {viewBox: `0 0 490 ${base + 36}`, role: 'group', 'aria-label': 'The pair and its bridges'},
          bridges, svg('path', {
            class: 'forecast',
            d: `M${left} ${center}V${base - 30}q0 24 24 24H${right - 24}q24 0 24 -24V${center}`,
            'stroke-dasharray': pair.linked ? 'none' : '6 5'
          }),
          svg('text', {class: 'name', x: middle, y: base - 13, 'text-anchor': 'middle'},
              pair.linked ? 'linked' : `forecast: ${percent(pair.probability)}`),
          [left, right].map(
              (cx, k) => svg('circle', {class: `series-${k}`, cx, cy: center, r: 13, fill: 'currentColor'})),
          label(pair.term_a, 8, base + 22, 'start', 'name series-0'),
          label(pair.term_b, 482, base + 22, 'end', 'name series-1')));
}
