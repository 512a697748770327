import {address, call, changed, pairAddress} from './api.js';
import {queryControls} from './controls.js';
import {counted, html, notice, outsideLink, percent, refill, times, waiting} from './dom.js';
import {star} from './shortlist.js';

/** @typedef {import('./api.js').Hypothesis} Hypothesis */
/**
 * @typedef {{key: string, label: string, value?: (row: Hypothesis) => string|number, falls?: boolean, wide?:
 * boolean}} Column
 */

/** @type {Column[]} */
const COLUMNS = [
  {key: 'rank', label: '#', value: (row) => row.rank},
  {key: 'pair', label: 'Pair', value: (row) => `${row.term_a} ${row.term_b}`.toLowerCase()},
  {key: 'probability', label: 'Probability', value: (row) => row.probability, falls: true},
  {key: 'surprise', label: 'Surprise', value: (row) => row.surprise, falls: true, wide: true},
  {key: 'bridges', label: 'Bridges', wide: true},
  {key: 'save', label: 'Save'},
];

/**
 * @param {Hypothesis} row
 * @param {URLSearchParams} query
 * @param {import('./api.js').SavedPair[]} saved
 */
function tableRow(row, query, saved) {
  const bar = html('span', {class: 'bar'});
  bar.style.width = `${100 * row.probability}%`;
  return html(
      'tr', {}, html('td', {class: 'soft'}, String(row.rank)),
      html(
          'td', {},
          html(
              'a', {class: 'pair', href: pairAddress(row.term_a, row.term_b, query)},
              `${row.term_a} ~ ${row.term_b}`),
          html(
              'div', {class: 'soft'}, row.novelty, ' \u00b7 ', outsideLink(row.pubmed, 'PubMed'),
              Boolean(row.background_papers) &&
                  [
                    ' \u00b7 ',
                    html(
                        'b', {},
                        `in the background: ${counted(Number(row.background_papers), 'paper')} since ${
                            row.background_year}`)
                  ],
              row.outcome && [' \u00b7 ', html('span', {class: row.came_true ? 'good' : ''}, row.outcome)])),
      html('td', {}, percent(row.probability), bar), html('td', {class: 'wide'}, times(row.surprise)),
      html('td', {class: 'wide soft'}, row.bridges.join('; ')),
      html('td', {}, star(row.term_a, row.term_b, saved)));
}

/**
 * Sorting and filtering need no request, and are kept in the address all the same.
 * @param {Hypothesis[]} rows
 * @param {URLSearchParams} query
 * @param {import('./api.js').SavedPair[]} saved
 * @param {HTMLElement[]} actions
 */
function table(rows, query, saved, actions) {
  const body = html('tbody');
  const elements = new Map(rows.map((row) => [row, tableRow(row, query, saved)]));
  /** @param {Record<string, string>} changes */
  function update(changes) {
    for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
    if (Object.keys(changes).length) history.replaceState(null, '', address('#/', query));
    const order = query.get('order') || 'rank';
    const sign = order.startsWith('-') ? -1 : 1;
    const column = COLUMNS.find(({key}) => key === order.replace('-', '')) || COLUMNS[0];
    const value = column.value || (() => 0);
    const wanted = (query.get('filter') || '').toLowerCase();
    const shown = rows.filter(
        (row) => [row.term_a, row.term_b, ...row.bridges].join('\n').toLowerCase().includes(wanted));
    shown.sort((x, y) => sign * (Number(value(x) > value(y)) - Number(value(x) < value(y))));
    refill(
        body, shown.map((row) => elements.get(row)),
        !shown.length && html('tr', {}, html('td', {colspan: 6}, 'No row fits.')));
    headers.forEach(
        (header, k) => header.setAttribute(
            'aria-sort',
            COLUMNS[k] !== column ? 'none' :
                sign > 0          ? 'ascending' :
                                    'descending'));
  }
  const headers = COLUMNS.map(({key, label, value, falls, wide}) => {
    const [first, second] = falls ? [`-${key}`, key] : [key, `-${key}`];
    const click = () => update({order: (query.get('order') || 'rank') === first ? second : first});
    return html(
        'th', {scope: 'col', class: wide ? 'wide' : null},
        value ? html('button', {id: `by-${key}`, class: 'plain', click}, label) : label);
  });
  update({});
  const filter = html('input', {
    id: 'filter',
    type: 'search',
    placeholder: 'Filter these rows',
    'aria-label': 'Filter these rows',
    value: query.get('filter'),
    input: (event) => update({filter: event.target.value}),
  });
  return [
    html('div', {class: 'row'}, filter, actions),
    html('div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {}, headers)), body))
  ];
}

/** @type {import('./app.js').View} */
export async function showHypotheses(root, query, study) {
  const terms = query.getAll('term');
  const results = html(
      'div', {},
      waiting(query.has('as_of') ? `Forecasting from the papers up to ${query.get('as_of')}` : 'Ranking'));
  refill(
      root,
      html('h1', {}, terms.length ? `Leads for ${terms.join(', ')}` : 'Pairs likely to be studied next'),
      queryControls(query, study), results);

  const asked = changed(query, {order: '', filter: '', top: query.get('top') || '50'});
  const [forecast, saved] = await Promise.all([call('hypotheses', asked), call('shortlist')]);
  const record = html('p', {id: 'term-record'});
  const exports = [['csv', 'Export CSV'], ['html', 'Report for a colleague']].map(
      ([format, label]) => html(
          'a', {
            id: `export-${format}`,
            class: 'button',
            download: true,
            href: address('api/hypotheses', changed(asked, {format}))
          },
          label));
  /** @type {{summary: string}[]} */
  const omissions = forecast.left_out;
  refill(
      results, study.notes.map((note) => html('p', {class: 'soft'}, note)), forecast.warnings.map(notice),
      forecast.hindsight && html('p', {class: 'good'}, forecast.hindsight), record,
      table(forecast.hypotheses, query, saved, exports),
      html(
          'p', {class: 'soft'}, forecast.meaning.join(' '),
          ' Surprise is the probability over what the terms\u2019 popularity alone predicts.'),
      omissions.length > 0 &&
          html(
              'details', {}, html('summary', {}, 'What was left out'),
              html('ul', {}, omissions.map(({summary}) => html('li', {}, summary)))));
  if (!terms.length) return;
  refill(record, html('span', {class: 'soft'}, 'Looking up the track record of such terms\u2026'));
  refill(record, (await call('term-record', asked)).summary);
}
