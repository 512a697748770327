import {call, pairAddress} from './api.js';
import {html, notice, outsideLink, refill} from './dom.js';

/** @typedef {import('./api.js').SavedPair} SavedPair */

/**
 * @param {string} a
 * @param {string} b
 * @param {string} note
 */
function save(a, b, note) { return call('shortlist', {a, b}, {method: 'PUT', body: note}); }

/**
 * Asks first if that would lose a note.
 * @param {string} a
 * @param {string} b
 * @param {string} note
 */
async function remove(a, b, note) {
  if (note && !confirm(`Remove ${a} ~ ${b}, with its note?`)) return false;
  await call('shortlist', {a, b}, {method: 'DELETE'});
  return true;
}

/**
 * A button that puts a pair on the shortlist, or takes it off.
 * @param {string} a
 * @param {string} b
 * @param {SavedPair[]} saved
 */
export function star(a, b, saved) {
  const known = saved.find(({term_a: x, term_b: y}) => (x === a && y === b) || (x === b && y === a));
  let isSaved = Boolean(known);
  const button =
      html('button', {class: 'plain star', title: 'Shortlist', 'aria-label': `Shortlist ${a} with ${b}`});
  /** @param {boolean} saved */
  const show = (saved) => {
    isSaved = saved;
    button.setAttribute('aria-pressed', String(saved));
    button.textContent = saved ? '\u2605' : '\u2606';
  };
  const note = known ? known.note : '';
  button.addEventListener('click', () => {
    const toggled = isSaved ? remove(a, b, note).then((gone) => !gone) : save(a, b, note).then(() => true);
    toggled.then(show, (problem) => button.after(notice(problem)));
  });
  show(isSaved);
  return button;
}

/** @param {SavedPair} pair */
function entry({term_a: a, term_b: b, note, pubmed}) {
  const state = html('span', {class: 'soft', 'aria-live': 'polite'});
  const fail = (/** @type {unknown} */ problem) => refill(state, notice(problem));
  // In order, so that the last words typed are the ones kept.
  let saving = Promise.resolve();
  const text = html(
      'textarea', {
        rows: 2,
        placeholder: 'Your note',
        'aria-label': `Note on ${a} with ${b}`,
        input: () => {
          const typed = text.value;
          refill(state, 'Saving');
          saving = saving
                       .then(async () => {
                         if (typed !== text.value) return;
                         await save(a, b, typed);
                         if (typed === text.value) refill(state, 'Saved');
                       })
                       .catch(fail);
        },
      },
      note);
  /** @type {HTMLElement} */
  const section = html(
      'section', {class: 'bridge'},
      html(
          'div', {class: 'row'}, html('a', {class: 'pair', href: pairAddress(a, b)}, `${a} ~ ${b}`),
          outsideLink(pubmed, 'PubMed'),
          html(
              'button', {
                click: () =>
                    saving.then(() => remove(a, b, text.value)).then((gone) => gone && section.remove(), fail)
              },
              'Remove'),
          state),
      text);
  return section;
}

/** @type {import('./app.js').View} */
export async function showShortlist(root) {
  /** @type {SavedPair[]} */
  const saved = await call('shortlist');
  refill(
      root, html('h1', {}, 'Shortlist'),
      html(
          'p', {},
          saved.length ? 'These pairs and your notes are kept in the study.' :
                         'Nothing yet. The star beside a pair puts it here.'),
      saved.map(entry),
      saved.length > 0 &&
          html(
              'a', {id: 'export-csv', class: 'button', download: true, href: 'api/shortlist?format=csv'},
              'Export CSV'));
}
