import {address, call, routeAddress} from './api.js';
import {counted, html, notice, refill, waiting} from './dom.js';
import {searchBox} from './search.js';

/**
 * @typedef {(route: string, query: import('./api.js').Query, method: string) => Promise<void>} Decide
 */

const MOST_LISTED = 200;

/**
 * One term, with a button that splits off each spelling.
 * @param {Api.Concept} term
 * @param {Decide} decide
 */
function conceptRow(term, decide) {
  const spellings = term.spellings.map(
      (spelling) => spelling === term.name ? html('span', {class: 'tag'}, spelling) :
                                             html(
                                                 'button', {
                                                   class: 'chip',
                                                   title: 'Make this spelling a term of its own',
                                                   'aria-label': `Split off ${spelling}`,
                                                   click: () => decide('concepts/split', {spelling}, 'POST'),
                                                 },
                                                 `${spelling} \u00d7`));
  return html(
      'tr', {},
      html(
          'td', {}, html('a', {href: address('#/terms', {term: term.name})}, term.name),
          html('div', {class: 'soft'}, [counted(term.papers, 'paper'), ...term.kinds].join(' \u00b7 '))),
      html('td', {}, html('div', {class: 'row'}, spellings)));
}

/**
 * @param {Api.Decision} decision
 * @param {Decide} decide
 */
function decisionRow({number, decision, spellings}, decide) {
  return html(
      'li', {}, `${decision === 'merge' ? 'Merged' : 'Split off'} ${spellings.join('; ')} `,
      html(
          'button', {click: () => decide('concepts/decisions', {number: String(number)}, 'DELETE')}, 'Undo'));
}

/** @type {import('./app.js').View} */
export async function showTerms(root, query, study) {
  const asked = query.get('term');
  const heading = html('h1', {}, asked ? `Spellings of ${asked}` : 'Terms and their spellings');
  if (study.terms_from === 'given') {
    refill(root, heading, html('p', {}, 'This study takes its terms exactly as given, so none are joined.'));
    return;
  }
  const status = html('div', {'aria-live': 'polite'}, waiting('Listing the terms'));
  refill(root, heading, status);
  /** @type {[Api.Concept[], Api.Decision[]]} */
  const [concepts, decisions] =
      await Promise.all([call('concepts', asked ? {term: asked} : {}), call('concepts/decisions')]);
  /** @type {Decide} */
  const decide = (route, parameters, method) => {
    refill(status, waiting('Saving'));
    return call(route, parameters, {method})
        .then(() => showTerms(root, query, study))
        .catch((problem) => refill(status, notice(problem)));
  };
  /** @param {string} name */
  const take = (name) => asked ?
      decide('concepts/merge', new URLSearchParams([['term', concepts[0].name], ['term', name]]), 'POST') :
      location.assign(address('#/terms', {term: name}));
  refill(status);
  refill(
      root, heading,
      html(
          'p', {},
          'Spellings of one thing are one term. If two terms are the same thing, open one and merge the other into it. ',
          'If a spelling does not belong, split it off. The study remembers, and the next forecast trains its model again.'),
      html(
          'div', {class: 'row'},
          searchBox(asked ? `Merge another term into ${concepts[0].name}` : 'Open a term', take),
          asked && html('a', {href: '#/terms'}, 'All terms')),
      status,
      decisions.length > 0 &&
          [
            html('h2', {}, 'Your decisions'),
            html('ul', {id: 'decisions'}, decisions.map((each) => decisionRow(each, decide)))
          ],
      html(
          'table', {id: 'concepts'},
          html('thead', {}, html('tr', {}, html('th', {}, 'Term'), html('th', {}, 'Spellings'))),
          html('tbody', {}, concepts.slice(0, MOST_LISTED).map((term) => conceptRow(term, decide)))),
      concepts.length > MOST_LISTED &&
          html(
              'p', {class: 'soft'},
              `These are the first ${MOST_LISTED} of ${
                  counted(concepts.length, 'term')} with several spellings. `,
              html(
                  'a', {download: true, href: routeAddress('concepts', {format: 'csv'})},
                  'Export them all')));
}
