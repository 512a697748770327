import {address, call, changed, pairAddress, termLink} from './api.js';
import {counted, html, meter, outsideLink, percent, refill, times} from './dom.js';
import {isSetAside, loadMarks, pairActions, watchMarks} from './marks.js';

/** @typedef {import('./api.js').Hypothesis} Hypothesis */
/**
 * @typedef {{hypotheses: Hypothesis[], warnings: string[], meaning: string[], hindsight: string|null,
 * likely_as: string|null, left_out: {summary: string}[]}} Forecast
 * @typedef {{key: string, label: string, value?: (row: Hypothesis) => string|number, falls?: boolean,
 *     wide?: boolean}} Column
 */

/** @type {Column[]} */
const COLUMNS = [
  {key: 'rank', label: '#', value: (row) => row.rank},
  {key: 'pair', label: 'Pair', value: (row) => `${row.term_a} ${row.term_b}`.toLowerCase()},
  {key: 'probability', label: 'Probability', value: (row) => row.probability, falls: true},
  {key: 'surprise', label: 'Surprise', value: (row) => row.surprise, falls: true, wide: true},
  {key: 'marks', label: 'Your marks'},
];

/**
 * Asks for spare rows, and for the pairs that are set aside too. Dismissing one, or undoing that, then needs
 * no new ranking. A look back in time is asked for as it is, since the answer counts its rows.
 * @param {URLSearchParams} query
 * @param {number} top
 * @returns {Promise<Forecast>}
 */
export async function askForLeads(query, top) {
  const aside = (await loadMarks()).filter(({mark}) => mark !== 'shortlisted').length;
  if (query.has('as_of')) return call('hypotheses', changed(query, {top: String(top)}));
  const keep = [query.get('keep'), 'dismissed,known'].filter(Boolean).join(',');
  return call('hypotheses', changed(query, {keep, top: String(top + 50 * Math.ceil((aside + 25) / 50))}));
}

/**
 * The rows that `predict` would list. A pair whose terms the user both named is never left out, and neither
 * is any in a look back in time.
 * @param {Hypothesis[]} rows
 * @param {URLSearchParams} query
 * @param {number} top
 */
export function listed(rows, query, top) {
  const filters =
      query.get('rank') !== 'likely' && !query.has('as_of') && !(query.has('term') && query.has('candidate'));
  return rows.filter((row) => !(filters && isSetAside(row))).slice(0, top);
}

/** @param {Hypothesis} row */
function remarks(row) {
  const papers = Number(row.background_papers);
  return [
    row.bridges.length > 0 &&
        html('span', {}, 'via ', row.bridges.flatMap((term, k) => [k > 0 && '; ', termLink(term)])),
    outsideLink(row.pubmed, 'PubMed'),
    Boolean(row.papers) && `${counted(Number(row.papers), 'shared paper')} so far`,
    row.likely_as &&
        html(
            'span', {class: 'likely'},
            `likely as ${row.likely_as}, right ${percent(Number(row.likely_as_right))} of the time`),
    papers > 0 &&
        html('b', {}, `in the background: ${counted(papers, 'paper')} since ${row.background_year}`),
    row.outcome && html('span', {class: row.came_true ? 'good' : ''}, row.outcome),
  ].filter(Boolean)
      .flatMap((part, k) => [k > 0 && ' \u00b7 ', part]);
}

/**
 * @param {import('./api.js').Pair} row
 * @param {import('./api.js').Study} study
 */
export function claim({term_a: a, term_b: b, relation}, study) {
  if (!relation) return [`${a} ~ ${b}`];
  return [
    a, html('span', {class: 'soft verb'}, ` will be reported to ${study.verbs[relation] || relation} `), b
  ];
}

/**
 * @param {Hypothesis} row
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 */
function leadRow(row, query, study) {
  return html(
      'tr', {'data-pair': true}, html('td', {class: 'soft'}),
      html(
          'td', {},
          html('a', {class: 'pair', href: pairAddress(row.term_a, row.term_b, query)}, claim(row, study)),
          html('div', {class: 'soft aside'}, remarks(row))),
      html('td', {}, percent(row.probability), meter(row.probability)),
      html('td', {class: 'wide'}, times(row.surprise)), html('td', {}, pairActions(row, study)));
}

/**
 * A table of leads that follows the user's marks. Sorting and filtering need no request, and are kept in the
 * address all the same.
 * @param {Hypothesis[]} rows What `askForLeads` gave.
 * @param {URLSearchParams} query
 * @param {number} top
 * @param {import('./api.js').Study} study
 */
export function leadTable(rows, query, top, study) {
  const body = html('tbody');
  const aside = html('p', {id: 'set-aside', class: 'soft'});
  /** @param {Record<string, string>} changes */
  function update(changes) {
    for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
    if (Object.keys(changes).length)
      history.replaceState(null, '', address(location.hash.split('?')[0] || '#/', query));
    const order = query.get('order') || 'rank';
    const sign = order.startsWith('-') ? -1 : 1;
    const column = COLUMNS.find(({key}) => key === order.replace('-', '')) || COLUMNS[0];
    const value = column.value || (() => 0);
    const wanted = (query.get('filter') || '').toLowerCase();
    const kept = listed(rows, query, top);
    const shown = kept.filter(
        (row) => [row.term_a, row.term_b, ...row.bridges].join('\n').toLowerCase().includes(wanted));
    shown.sort((x, y) => sign * (Number(value(x) > value(y)) - Number(value(x) < value(y))));
    show(shown, kept);
    const hidden = (kept.length < top ? rows.length : rows.indexOf(kept[top - 1]) + 1) - kept.length;
    refill(aside, hidden > 0 && [
      `Left out ${counted(hidden, 'pair')} that you `, html('a', {href: '#/shortlist'}, 'dismissed or know'),
      '.'
    ]);
    const direction = sign > 0 ? 'ascending' : 'descending';
    headers.forEach(
        (header, k) => header.setAttribute('aria-sort', COLUMNS[k] === column ? direction : 'none'));
  }

  /** @type {Map<Hypothesis, HTMLTableRowElement>} */
  let elements = new Map();
  /**
   * The focus stays in its row, or passes to the row that takes its place.
   * @param {Hypothesis[]} shown
   * @param {Hypothesis[]} kept
   */
  function show(shown, kept) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const place = Array.from(body.rows).findIndex((row) => row.contains(focused));
    elements = new Map(shown.map((row) => [row, elements.get(row) || leadRow(row, query, study)]));
    for (const [row, element] of elements) element.cells[0].textContent = String(kept.indexOf(row) + 1);
    refill(
        body, Array.from(elements.values()),
        !shown.length && html('tr', {}, html('td', {colspan: 5}, 'No row fits.')));
    if (place < 0) return;
    const heir =
        focused.isConnected ? focused : body.rows[Math.min(place, body.rows.length - 1)].querySelector('a');
    if (heir) heir.focus({preventScroll: true});
  }

  const headers = COLUMNS.map(({key, label, value, falls, wide}) => {
    const [first, second] = falls ? [`-${key}`, key] : [key, `-${key}`];
    const click = () => update({order: (query.get('order') || 'rank') === first ? second : first});
    return html(
        'th', {scope: 'col', class: wide ? 'wide' : null},
        value ? html('button', {id: `by-${key}`, class: 'plain', click}, label) : label);
  });
  const table = html(
      'div', {}, html('table', {class: 'leads'}, html('thead', {}, html('tr', {}, headers)), body), aside);
  watchMarks(table, () => update({}));
  const filter = html('input', {
    id: 'filter',
    type: 'search',
    placeholder: 'Filter these rows',
    'aria-label': 'Filter these rows',
    value: query.get('filter'),
    input: (event) => update({filter: event.target.value}),
  });
  return {table, filter};
}
