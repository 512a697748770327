import {call, changed, download, pairAddress} from './api.js';
import {checkHeading} from './check.js';
import {citation} from './citations.js';
import {changer, kindMenu, menu, relationMenu, termChooser} from './controls.js';
import {counted, grouped, html, notice, refill, tile, waiting} from './dom.js';
import {claim} from './leads.js';
import {loadMarks, pairActions} from './marks.js';
import {fetchNews} from './upload.js';

const SECTIONS = [
  ['came_true', 'Came true'], ['already_known', 'Already known before the forecast'],
  ['later', 'Linked after its window'], ['new', 'New on the list'], ['rose', 'Rose'], ['dropped', 'Dropped'],
  ['unchanged', 'Unchanged on your shortlist']
];

/** @param {Api.Change} row */
function movement({rank, earlier_rank: earlier, probability}) {
  // A stray paper links a pair that is still on the list. It then has no probability.
  if (rank && (probability !== null || !earlier))
    return earlier && earlier !== rank ? `rank ${earlier} \u2192 ${rank}` : `rank ${rank}`;
  return earlier ? `was rank ${earlier}` : 'from your shortlist';
}

/**
 * @param {Api.Change} row
 * @param {import('./api.js').Study} study
 */
function changeCard(row, study) {
  const papers = row.cited.map(
      (paper, k) =>
          citation({...paper, title: paper.title || (paper.url ? '' : `Paper ${row.new_papers[k]}`)}));
  const first = ['came_true', 'already_known', 'later'].includes(row.change) ? papers.splice(0, 1) : [];
  return html(
      'article', {class: `change ${row.change}`, 'data-pair': true},
      html(
          'div', {class: 'row'},
          html(
              'a', {class: 'pair', href: pairAddress(row.term_a, row.term_b, {relation: row.relation || ''})},
              claim(row, study)),
          html('span', {class: 'soft'}, movement(row)),
          html('span', {class: 'end'}, pairActions(row, study))),
      html('p', {class: 'soft'}, row.reason), html('ul', {}, first),
      papers.length > 0 &&
          html(
              'details', {}, html('summary', {}, first.length ? 'More papers' : 'Papers behind it'),
              html('ul', {}, papers)));
}

/**
 * @param {Api.Changes & {warnings: string[]}} answer
 * @param {URLSearchParams} asked
 * @param {import('./api.js').Study} study
 */
function changesFound(answer, asked, study) {
  const rowsOf = (/** @type {string} */ change) => answer.changes.filter((row) => row.change === change);
  const day = answer.updated_at &&
      new Date(1000 * answer.updated_at)
          .toLocaleDateString('en-US', {year: 'numeric', month: 'long', day: 'numeric'});
  return [
    ...answer.warnings.map(notice),
    html(
        'div', {class: 'tiles'},
        tile(grouped(answer.came_true), `of ${counted(answer.earlier_rows, 'lead')} came true`, 'came_true'),
        ['new', 'rose', 'dropped'].map((change) => tile(grouped(rowsOf(change).length), change, change)),
        tile(grouped(answer.new_papers), answer.new_papers === 1 ? 'new paper' : 'new papers')),
    html('p', {id: 'summary', class: 'soft'}, day ? `Updated on ${day}. ` : '', answer.summary[0]),
    html(
        'div', {class: 'row'}, download('changes', asked, 'html', 'Digest for a colleague'),
        download('changes', asked, 'csv', 'Export CSV'), download('changes', asked, 'atom', 'Atom feed')),
    ...SECTIONS.filter(([change]) => rowsOf(change).length)
        .map(
            ([change, title]) => html(
                'section', {id: change}, html('h2', {}, title),
                rowsOf(change).map((row) => changeCard(row, study)))),
  ];
}

/** @type {import('./app.js').View} */
export async function showChanges(root, query, study) {
  const change = changer('#/changes', query);
  const terms = query.getAll('term');
  const [controls, results] =
      [html('div', {class: 'row'}), html('div', {}, waiting('Comparing the two forecasts'))];
  refill(
      root, html('h1', {}, terms.length ? `What changed for ${terms.join(', ')}` : 'What changed'),
      termChooser(query, change, 'Only the changes for a term'), controls, results);
  /** @type {import('./upload.js').Following} */
  const {queries, updated, all_of_pubmed: hasAll} = await call('following');
  const last = parseInt(/** @type {Api.Model} */ (study.model).until);
  const years =
      Array.from({length: Math.min(10, last - Number(study.first_year) - 1)}, (_, k) => String(last - 1 - k));
  const dates = [
    ['', updated ? 'the last update' : 'choose a year'], ...years.map((year) => [year, `the end of ${year}`])
  ];
  refill(
      controls, menu('since', 'Since', dates, query.get('since') || '', (since) => change({since})),
      relationMenu(query, study, change, false), kindMenu(query, study, change),
      menu(
          'top', 'Among the top', [['20', '20'], ['', '50'], ['100', '100'], ['200', '200']],
          query.get('top') || '', (top) => change({top})),
      queries.length || hasAll ?
          html('button', {id: 'update', class: 'primary end', click: fetchNews}, 'Fetch what is new') :
          html('a', {class: 'button end', href: '#/add'}, 'Add new papers'));
  if (!updated && !query.has('since')) {
    refill(
        results,
        html(
            'p', {class: 'card'},
            'This study has not been updated yet. When you add new papers, this view shows which leads came true, and which are ',
            'new, rose or dropped. Until then, choose a past year to see what has changed since.'));
    return;
  }
  const asked = changed(query, {top: query.get('top') || '50'});
  /** @param {Api.Forecast} [checked] What PubMed made of today's list, once it has been asked. */
  async function show(checked) {
    const [answer] = await Promise.all([call('changes', asked), loadMarks()]);
    refill(
        results, checkHeading(answer, asked, study, show, !checked), checked && checked.warnings.map(notice),
        changesFound(answer, asked, study));
  }
  await show();
}
