import {address, call, changed, pairAddress, termLink} from './api.js';
import {menu} from './controls.js';
import {counted, html, notice, percent, refill, waiting} from './dom.js';
import {askForLeads} from './leads.js';
import {MapCanvas} from './map_canvas.js';
import {searchBox} from './search.js';

const OTHER_KINDS = 9;

/**
 * Colors the map by its regions or by the commonest kinds, and returns the legend's entries.
 * @param {MapCanvas} canvas
 * @param {boolean} byKind
 */
function paint(canvas, byKind) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const kind of canvas.points.flatMap(({kinds}) => kinds)) counts.set(kind, (counts.get(kind) || 0) + 1);
  const kinds = Array.from(counts).sort((x, y) => y[1] - x[1]).slice(0, OTHER_KINDS).map(([kind]) => kind);
  // A drug is a chemical too, and the rarer kind says more.
  const kindOf = (/** @type {Api.MapPoint} */ point) =>
      Math.max(-1, ...point.kinds.map((kind) => kinds.indexOf(kind)));
  canvas.colorOf = (point) => byKind ? (kindOf(point) + OTHER_KINDS + 1) % (OTHER_KINDS + 1) : point.region;
  canvas.redraw();
  return !byKind ? [] : [...kinds, 'other'].map((kind, k) => {
    const swatch = html('b', {}, '\u25cf ');
    swatch.style.color = `var(--region-${k < kinds.length ? k : OTHER_KINDS})`;
    return html('span', {}, swatch, kind);
  });
}

/**
 * Pointing at a lead, or moving the focus to it, stresses its link on the map.
 * @param {Api.Hypothesis} row
 * @param {() => void} stress
 * @param {boolean} namesBoth
 */
function leadItem(row, stress, namesBoth) {
  return html(
      'li', {'data-pair': true, pointerenter: stress, focusin: stress},
      html(
          'a', {href: pairAddress(row.term_a, row.term_b)},
          namesBoth ? `${row.term_a} ~ ${row.term_b}` : row.term_b),
      html('span', {class: 'soft'}, percent(row.probability)));
}

/** @type {import('./app.js').View} */
export async function showMap(root, query, study) {
  // A vast study has no map but a topic's, and a term's own field will do.
  const within = query.has('within') || !study.needs_topic ? query.getAll('within') : query.getAll('term');
  const topic = changed(new URLSearchParams(), {within});
  const [controls, body] = [html('div', {class: 'row'}), html('div', {}, waiting('Laying out the terms'))];
  refill(root, html('h1', {}, 'Map of the field'), controls, body);
  /** @type {Api.MapPoint[]} */
  const points = await call('map', topic);
  const named = new Map(points.map((point) => [point.term, point]));
  const canvas = new MapCanvas(points, (point) => focusOn(point.term));
  const [side, legend] = [html('aside', {'aria-label': 'Forecast links'}), html('div', {class: 'row soft'})];
  let shown = '';

  /** @param {string} term An empty one stands for the whole field. */
  async function focusOn(term) {
    shown = term;
    if (root.isConnected) history.replaceState(null, '', address('#/map', changed(topic, {term})));
    const heading = html('h2', {}, term ? ['Leads for ', termLink(term)] : 'Likeliest new links');
    const back = Boolean(term) &&
        html('button', {id: 'whole-field', click: () => focusOn('')}, 'Back to the whole field');
    refill(side, heading, waiting('Ranking the pairs'), back);
    try {
      const {hypotheses: rows, check, field} =
          await askForLeads(changed(topic, {term, top: term ? '15' : '50'}));
      if (shown !== term) return;
      const arcs = rows.map((row) => {
        const [a, b] = [named.get(row.term_a), named.get(row.term_b)];
        return a && b ? {a, b} : null;
      });
      canvas.arcs = arcs.flatMap((arc) => arc ? [arc] : []);
      canvas.stressed = null;
      canvas.frame(term ? canvas.arcs.flatMap(({a, b}) => [a, b]) : []);
      const stress = (/** @type {number} */ k) => () => Object.assign(canvas, {stressed: arcs[k]}).redraw();
      refill(
          side, heading, html('p', {class: 'soft'}, field && `${field.summary} `, check.summary),
          html('ol', {}, rows.map((row, k) => leadItem(row, stress(k), !term))), back);
    } catch (problem) {
      if (shown === term) refill(side, heading, notice(problem), back);
    }
  }

  const zoom = html(
      'div', {class: 'zoom'}, html('button', {'aria-label': 'Zoom in', click: () => canvas.zoomBy(1.6)}, '+'),
      html('button', {'aria-label': 'Zoom out', click: () => canvas.zoomBy(1 / 1.6)}, '\u2212'));
  refill(
      controls, searchBox('Find a term on the map', focusOn),
      study.kinds.length > 1 &&
          menu(
              'colors', 'Color by', [['', 'region'], ['kind', 'kind']], '',
              (by) => refill(legend, paint(canvas, Boolean(by)))));
  refill(
      body, html('div', {class: 'atlas'}, html('div', {class: 'frame'}, canvas.element, zoom), side), legend,
      html(
          'p', {class: 'soft'},
          `Each of the ${
              counted(
                  points.length,
                  'dot')} is a term, and is larger for more papers. Terms with similar partners lie close together. `,
          'Orange arcs are forecast links. Click a term for its own.'));
  focusOn(query.get('term') || '');
}
