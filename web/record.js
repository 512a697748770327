import {call} from './api.js';
import {lineChart, ticksUpTo} from './charts.js';
import {changer, relationMenu} from './controls.js';
import {html, percent, refill, waiting} from './dom.js';

/** @type {(row: Api.Backtest, name: string) => number} */
const measure = (row, name) => Number(row[/** @type {keyof Api.Backtest} */ (name)]);

const DEPTHS = [100, 1000, 10000];
const MEASURES = {
  'p@100': 'Top 100',
  'p@1000': 'Top 1,000',
  'p@10000': 'Top 10,000',
  'term_p@10': 'Each term\u2019s top 10'
};

/**
 * @param {Api.Backtest} row
 * @param {number} place
 */
function nameOf(row, place) { return place === 0 ? `Forelink (${row.model})` : row.model.replace('_', ' '); }

/** @param {Api.Backtest[]} rows */
function precisionChart(rows) {
  const series = rows.map(
      (row, k) =>
          ({name: nameOf(row, k), points: DEPTHS.map((depth) => [depth, measure(row, `p@${depth}`)])}));
  const most = Math.max(0.01, ...series.flatMap(({points}) => points.map(([, share]) => share)));
  return lineChart(
      'Precision by depth', {label: 'Top of the list', ticks: DEPTHS, log: true},
      {label: 'Share that came true', ticks: ticksUpTo(most), format: percent}, series);
}

/** @param {Api.Backtest} row */
function calibrationChart(row) {
  const points = row.calibration.filter((bin) => bin.linked > 0)
                     .map((bin) => [bin.expected / bin.pairs, bin.linked / bin.pairs]);
  const decades = -Math.floor(Math.log10(Math.min(0.1, ...points.flat())));
  const axis = {ticks: Array.from({length: decades + 1}, (_, k) => 10 ** -k), log: true, format: percent};
  return lineChart(
      'Calibration', {label: 'Probability', ...axis}, {label: 'Share that came true', ...axis},
      [{name: nameOf(row, 0), points}], true);
}

/** @type {import('./app.js').View} */
export async function showRecord(root, query, study) {
  const body = html('div', {}, waiting('Forecasting the last window from the papers before it'));
  refill(
      root, html('h1', {}, 'Track record'),
      html('div', {class: 'row'}, relationMenu(query, study, changer('#/record', query), false)), body);
  /** @type {{summary: string, rows: Api.Backtest[]}} */
  const {summary, rows} = await call('track-record', query);
  refill(body, html('p', {}, summary), rows.length > 0 && [
    html(
        'p', {},
        'A model that saw only the earlier papers ranked them all, beside scores that need no training. ',
        'Nothing is filtered here. The default list leaves out the easiest guesses, so less of it comes true.'),
    html(
        'div', {class: 'columns'},
        html('div', {}, html('h2', {}, 'Precision by depth'), precisionChart(rows)),
        html(
            'div', {}, html('h2', {}, 'Calibration'), calibrationChart(rows[0]),
            html('p', {class: 'soft'}, 'Right probabilities lie on the dashed line.'))),
    html(
        'div', {class: 'scroll'},
        html(
            'table', {},
            html(
                'tr', {},
                ['Share that came true', ...Object.values(MEASURES)].map(
                    (label) => html('th', {scope: 'col'}, label))),
            rows.map(
                (row, k) => html(
                    'tr', {}, html('td', {}, nameOf(row, k)),
                    Object.keys(MEASURES).map((key) => html('td', {}, percent(measure(row, key)))))))),
  ]);
}
