import {call} from './api.js';
import {html} from './dom.js';

/**
 * @typedef {{reviewer: string, decisions: string, warnings: string[], files: Record<string, string[]>|null}}
 * Setup
 */

const sets = [
  ['unlabeled', 'The pile to screen'],
  ['positives', 'Papers known to be relevant (one or more)'],
  ['negatives', 'Papers known to be irrelevant (optional)'],
];

/**
 * @param {string} as
 * @param {File[]} files
 */
async function upload(as, files) {
  for (const file of files) await call('screen/upload', {as, name: file.name}, {method: 'POST', body: file});
}

/**
 * The files of a review that is kept beside a study. One from the command line has none to change.
 * @param {Setup} setup
 * @param {boolean} isOpen
 * @param {(problem?: unknown) => unknown} reload
 */
export function reviewFiles({files, warnings}, isOpen, reload) {
  /** @param {Promise<unknown>} change */
  const after = (change) => change.then(() => reload(), reload);
  /**
   * @param {string} as
   * @param {string} name
   */
  const listed = (as, name) => html(
      'p', {}, name, ' ',
      html(
          'button', {
            'aria-label': `Remove ${name}`,
            click: () => after(call('screen/upload', {as, name}, {method: 'DELETE'})),
          },
          'Remove'));
  return files &&
      html('details', {open: isOpen || warnings.length > 0}, html('summary', {}, 'The files of this review'),
           html(
               'p', {},
               'Use exports from PubMed, Scopus, Web of Science, Embase, a reference manager or a spreadsheet. ',
               'Duplicates are removed, and decisions stay with their papers when you add a newer search.'),
           html(
               'div', {class: 'columns'},
               sets.map(
                   ([as, label]) => html(
                       'div', {class: 'bridge'},
                       html(
                           'label',
                           {for: `choose-${as}`
                           },
                           html('h3', {}, label)),
                       files[as].map((name) => listed(as, name)), html('input', {
                         id: `choose-${as}`,
                         type: 'file',
                         multiple: true,
                         change: (event) => after(upload(as, Array.from(event.target.files)))
                       })))),
           warnings.map((warning) => html('p', {class: 'soft'}, `Note: ${warning}`)));
}
