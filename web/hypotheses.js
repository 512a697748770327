import {call, changed, download, termLink} from './api.js';
import {checkHeading} from './check.js';
import {queryControls} from './controls.js';
import {html, notice, refill, waiting} from './dom.js';
import {askForLeads, leadTable} from './leads.js';

/**
 * @param {URLSearchParams} query
 * @param {import('./api.js').Study} study
 */
function heading(query, study) {
  const relation = query.get('relation');
  if (relation) return `What will be reported to ${study.verbs[relation] || relation} what`;
  return query.has('rising') ? 'Pairs likely to become established' : 'Pairs likely to be studied next';
}

/** @type {import('./app.js').View} */
export async function showHypotheses(root, query, study) {
  const terms = query.getAll('term');
  const results = html(
      'div', {},
      waiting(
          query.has('as_of') ? `Forecasting from the papers up to ${query.get('as_of')}` :
                               'Ranking the pairs'));
  const title = terms.length ?
      ['Leads for ', ...terms.flatMap((term, k) => [k > 0 && ', ', termLink(term)])] :
      heading(query, study);
  refill(root, html('h1', {}, title), queryControls(query, study), results);

  const asked = changed(query, {order: '', filter: '', top: query.get('top') || '50'});
  const record = html('p', {id: 'term-record', class: 'intro'});
  /**
   * @param {Api.Forecast} forecast
   * @param {boolean} isFirst
   */
  function show(forecast, isFirst = false) {
    const {table, filter, details} = leadTable(forecast, asked, query, study);
    refill(
        results, !query.has('relation') && study.notes.map((note) => html('p', {class: 'soft'}, note)),
        checkHeading(forecast, asked, study, show, isFirst), forecast.warnings.map(notice),
        forecast.hindsight && html('p', {class: 'good'}, forecast.hindsight),
        html('p', {class: 'soft'}, forecast.field && `${forecast.field.summary} `, forecast.meaning[0]),
        record,
        html(
            'div', {class: 'row'}, filter, html('span', {class: 'end'}),
            download('hypotheses', asked, 'csv', 'Export CSV'),
            download('hypotheses', asked, 'html', 'Report for a colleague')),
        table,
        html(
            'p', {class: 'soft'}, forecast.meaning.slice(1).join(' '),
            ' Surprise is the probability over what the terms\u2019 popularity alone predicts. ',
            forecast.likely_as),
        details);
  }
  show(await askForLeads(asked), true);
  if (!terms.length && !query.has('within')) return;
  refill(record, 'Looking up the track record\u2026');
  refill(record, (await call('term-record', asked)).summary);
}
