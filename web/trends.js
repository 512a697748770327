import {call, changed, download, termLink} from './api.js';
import {sparkline} from './charts.js';
import {changer, menu} from './controls.js';
import {html, meter, notice, percent, refill, tile, waiting} from './dom.js';

const METHODS = new Map([['trends', 'the model'], ['recent_growth', 'recent growth']]);

/** @param {number} gain */
function points(gain) { return `${gain < 0 ? '\u2212' : '+'}${percent(Math.abs(gain)).replace('%', '')}`; }

/**
 * @param {string} id
 * @param {[string, string][]} columns Each one's heading and class.
 * @param {(import('./dom.js').Child|import('./dom.js').Child[])[][]} rows
 */
function table(id, columns, rows) {
  return html(
      'div', {class: 'scroll'},
      html(
          'table', {id},
          html(
              'thead', {},
              html('tr', {}, columns.map(([label, kind]) => html('th', {scope: 'col', class: kind}, label)))),
          html(
              'tbody', {},
              rows.map(
                  (cells) =>
                      html('tr', {}, cells.map((cell, k) => html('td', {class: columns[k][1]}, cell)))))));
}

/** @param {Api.Trends} answer */
function trendTable({trends, until, horizon}) {
  const recent = horizon.endsWith('m') ? 1 : parseInt(horizon);
  return table(
      'trends',
      [
        ['#', 'soft wide'], ['Term', ''], ['Papers', ''], ['Share now', 'number wide'],
        ['Forecast', 'number wide'], ['Gain', '']
      ],
      trends.map(
          (row) =>
              [String(row.rank),
               [html('b', {}, termLink(row.term)), html('div', {class: 'soft'}, row.kinds.join(', '))],
               sparkline(row.papers_by_year, parseInt(until), recent), percent(row.share),
               percent(row.forecast_share), [points(row.gain), meter(row.gain / trends[0].gain)]]));
}

/** @param {Api.Trends} answer */
function recordTable({track_record: record, method}) {
  return table(
      'trend-record',
      [
        ['Window', ''], ['Ranked by', ''], ['Hits', 'number'], ['Gained', 'number'],
        ['Mean gain', 'number wide']
      ],
      record.map(
          (row) =>
              [row.window, html(row.method === method ? 'b' : 'span', {}, METHODS.get(row.method)),
               `${row.hits} of ${row.listed}`, `${row.gained} of ${row.listed}`, points(row.mean_gain)]));
}

/** @type {import('./app.js').View} */
export async function showTrends(root, query, study) {
  const change = changer('#/trends', query);
  const asked = changed(query, {top: query.get('top') || '30'});
  const heading = html('h1', {}, 'Terms on the rise');
  const results = html('div', {}, waiting('Forecasting each term\u2019s share'));
  const kinds = [['', 'any'], ...study.kinds.map((kind) => [kind, kind])];
  refill(
      root, heading,
      html(
          'div', {class: 'row'},
          study.kinds.length > 1 &&
              menu('types', 'Kind', kinds, query.get('types') || '', (types) => change({types})),
          menu(
              'top', 'Rows', [['', '30'], ['100', '100'], ['500', '500']], query.get('top') || '',
              (top) => change({top})),
          html('span', {class: 'end'}, download('trends', asked, 'csv', 'Export CSV'))),
      results);
  /** @type {Api.Trends & {warnings: string[]}} */
  const answer = await call('trends', asked);
  const latest = answer.track_record.slice(0, 2);
  const [used, other] = answer.method === 'trends' ? latest : latest.reverse();
  refill(heading, `Terms on the rise in ${answer.window}`);
  refill(
      results, answer.warnings.map(notice),
      html('p', {class: 'intro'}, answer.summary[0], ' Gains are in percentage points.'),
      used &&
          html(
              'div', {class: 'tiles'},
              tile(
                  `${used.hits} of ${used.listed}`,
                  `terms picked this way for ${used.window} were among its ${used.listed} greatest gainers`,
                  'new'),
              tile(`${other.hits} of ${other.listed}`, `were, when picked by ${METHODS.get(other.method)}`)),
      trendTable(answer), html('h2', {}, 'Track record'), html('p', {class: 'intro'}, answer.summary[1]),
      used && recordTable(answer));
}
