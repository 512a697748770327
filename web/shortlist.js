import {call, download, pairAddress} from './api.js';
import {html, notice, outsideLink, refill} from './dom.js';
import {loadMarks, markedPairs, pairQuery, toggleMark, watchMarks} from './marks.js';
import {complain} from './toast.js';

/**
 * A link to the pair, in the relation that it is marked for.
 * @param {Api.Mark} pair
 * @param {string|null} kind The link's class.
 */
function pairLink({term_a: a, term_b: b, relation}, kind = null) {
  return html(
      'a', {class: kind, href: pairAddress(a, b, {relation: relation || ''})}, `${a} ~ ${b}`,
      relation && html('span', {class: 'soft verb'}, ` for ${relation}`));
}

/** @param {Api.Mark} pair */
function entry(pair) {
  const {term_a: a, term_b: b, note, pubmed = ''} = pair;
  const query = {...pairQuery(pair), as: 'shortlisted', clear_note: '1'};
  const state = html('span', {class: 'soft', 'aria-live': 'polite'});
  const fail = (/** @type {unknown} */ problem) => refill(state, notice(problem));
  // In order, so that the last words typed are the ones kept.
  let saving = Promise.resolve();
  function save() {
    const typed = text.value;
    refill(state, 'Saving');
    saving = saving
                 .then(async () => {
                   if (typed !== text.value) return;
                   await call('marks', query, {method: 'PUT', body: typed});
                   if (typed === text.value) refill(state, 'Saved');
                 })
                 .catch(fail);
  }
  const text = html(
      'textarea', {rows: 2, placeholder: 'Your note', 'aria-label': `Note on ${a} with ${b}`, input: save},
      note);
  // The marks are read first, so that undoing restores the note as it is now.
  const remove = () => saving.then(loadMarks).then(() => toggleMark(pair, 'shortlisted')).catch(fail);
  return html(
      'section', {class: 'bridge'},
      html(
          'div', {class: 'row'}, pairLink(pair, 'pair'), outsideLink(pubmed, 'PubMed'), state,
          html('button', {class: 'end', click: remove}, 'Remove')),
      text);
}

/** @param {Api.Mark} pair */
function asideRow(pair) {
  const {term_a: a, term_b: b, mark} = pair;
  const restore = () => toggleMark(pair, mark).catch(complain);
  return html(
      'tr', {}, html('td', {}, pairLink(pair)),
      html('td', {class: 'soft'}, mark === 'known' ? 'already known' : 'dismissed'),
      html(
          'td', {class: 'number'},
          html('button', {click: restore, 'aria-label': `Restore ${a} with ${b}`}, 'Restore')));
}

/** @type {import('./app.js').View} */
export async function showShortlist(root) {
  await loadMarks();
  const body = html('div');
  refill(root, html('h1', {}, 'Shortlist'), body);
  watchMarks(body, () => {
    const starred = markedPairs().filter(({mark}) => mark === 'shortlisted');
    const aside = markedPairs().filter(({mark}) => mark !== 'shortlisted');
    refill(
        body,
        html(
            'p', {class: 'intro'},
            starred.length ?
                'These pairs and your notes are kept in the study, and every update reports on them.' :
                'Nothing yet. The star beside a pair puts it here, and every update then reports on it.'),
        starred.map(entry),
        starred.length > 0 &&
            download('marks', new URLSearchParams({as: 'shortlisted'}), 'csv', 'Export CSV'),
        aside.length > 0 && [
          html('h2', {}, 'Set aside'),
          html('p', {class: 'intro'}, 'Lists of hypotheses leave these pairs out.'),
          html('table', {id: 'aside'}, aside.map(asideRow))
        ]);
  });
}
