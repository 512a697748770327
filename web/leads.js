import {address, call, pairAddress, termLink} from './api.js';
import {counted, html, meter, outsideLink, percent, refill, times} from './dom.js';
import {loadMarks, markedPairs, pairActions, watchMarks} from './marks.js';
import {complain} from './toast.js';

/**
 * @typedef {{key: string, label: string, value?: (row: Api.Hypothesis) => string|number, falls?: boolean,
 *     wide?: boolean}} Column
 */

/** @type {Column[]} */
const COLUMNS = [
  {key: 'rank', label: '#', value: (row) => Number(row.rank)},
  {key: 'pair', label: 'Pair', value: (row) => `${row.term_a} ${row.term_b}`.toLowerCase()},
  {key: 'probability', label: 'Probability', value: (row) => Number(row.probability), falls: true},
  {key: 'surprise', label: 'Surprise', value: (row) => Number(row.surprise), falls: true, wide: true},
  {key: 'marks', label: 'Your marks'},
];

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<Api.Forecast>}
 */
export async function askForLeads(asked) {
  return (await Promise.all([call('hypotheses', asked), loadMarks()]))[0];
}

/** @param {Api.Hypothesis} row */
function remarks(row) {
  const papers = Number(row.background_papers);
  return [
    row.bridges.length > 0 &&
        html('span', {}, 'via ', row.bridges.flatMap((term, k) => [k > 0 && '; ', termLink(term)])),
    outsideLink(row.pubmed, 'PubMed'),
    Boolean(row.pubmed_papers) && html('b', {}, `${counted(Number(row.pubmed_papers), 'paper')} there`),
    row.checked === 'no' ? 'unchecked' :
                           `checked${row.checked_on ? ` on ${row.checked_on}` : ' in the background'}`,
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
 * @param {Api.Hypothesis} row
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
 * A table of leads, and what it leaves out. It asks for the list again when a pair is set aside or restored.
 * Sorting and filtering need no request, and are kept in the address all the same.
 * @param {Api.Forecast} forecast What `askForLeads` gave.
 * @param {URLSearchParams} asked What it was asked.
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 */
export function leadTable(forecast, asked, query, study) {
  const body = html('tbody');
  const [aside, leftOut] = [html('p', {id: 'set-aside', class: 'soft'}), html('ul')];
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
    const shown = forecast.hypotheses.filter(
        (row) => [row.term_a, row.term_b, ...row.bridges].join('\n').toLowerCase().includes(wanted));
    shown.sort((x, y) => sign * (Number(value(x) > value(y)) - Number(value(x) < value(y))));
    show(shown);
    refill(leftOut, forecast.left_out.map(({summary}) => html('li', {}, summary)));
    const marked = forecast.left_out.filter(({filter}) => filter === 'dismissed' || filter === 'known');
    const hidden = marked.reduce((sum, {count}) => sum + count, 0);
    refill(aside, hidden > 0 && [
      `Left out ${counted(hidden, 'pair')} that you `, html('a', {href: '#/shortlist'}, 'dismissed or know'),
      '.'
    ]);
    details.hidden = !forecast.left_out.length;
    const direction = sign > 0 ? 'ascending' : 'descending';
    headers.forEach(
        (header, k) => header.setAttribute('aria-sort', COLUMNS[k] === column ? direction : 'none'));
  }

  /** @type {Map<string, HTMLTableRowElement>} */
  let elements = new Map();
  /**
   * The focus stays in its row, or passes to the row that takes its place.
   * @param {Api.Hypothesis[]} shown
   */
  function show(shown) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const place = Array.from(body.rows).findIndex((row) => row.contains(focused));
    elements = new Map(shown.map((row) => {
      const key = `${row.term_a}\n${row.term_b}`;
      const element = elements.get(key) || leadRow(row, query, study);
      element.cells[0].textContent = String(row.rank);
      return [key, element];
    }));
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
  const details = html('details', {}, html('summary', {}, 'What was left out'), leftOut);
  const setAside = () => JSON.stringify(markedPairs().filter(({mark}) => mark !== 'shortlisted'));
  let askedWith = setAside();
  async function askAgain() {
    if (askedWith === setAside()) return;
    const marks = askedWith = setAside();
    table.setAttribute('aria-busy', 'true');
    const answer = await call('hypotheses', asked).catch(complain);
    if (marks !== askedWith) return;
    table.removeAttribute('aria-busy');
    forecast = answer || forecast;
    update({});
  }
  watchMarks(table, askAgain);
  update({});
  const filter = html('input', {
    id: 'filter',
    type: 'search',
    placeholder: 'Filter these rows',
    'aria-label': 'Filter these rows',
    value: query.get('filter'),
    input: (event) => update({filter: event.target.value}),
  });
  return {table, filter, details};
}
