import {call} from './api.js';
import {counted, html, notice, refill} from './dom.js';
import {showHypotheses} from './hypotheses.js';
import {showNewTerm} from './new_term.js';
import {showPair} from './pair.js';
import {showRecord} from './record.js';
import {showShortlist} from './shortlist.js';
import {showTerms} from './terms.js';
import {addFiles, showUpload} from './upload.js';

/**
 * @typedef {(root: HTMLElement, query: URLSearchParams, study: import('./api.js').Study) => Promise<void>}
 * View
 */

/** @type {Map<string, View>} */
const views = new Map([
  ['/', showHypotheses], ['/pair', showPair], ['/record', showRecord], ['/shortlist', showShortlist],
  ['/terms', showTerms], ['/add', showUpload], ['/new-term', showNewTerm]
]);
const main = /** @type {HTMLElement} */ (document.getElementById('view'));
let shownPath = '';
let visits = 0;

/**
 * @param {import('./api.js').Study} study
 * @param {string} path
 */
function showHeader(study, path) {
  const years = study.papers ?
      `, ${study.first_year}\u2013${study.last_year}${study.years_estimated ? ' (estimated)' : ''}` :
      '';
  refill(
      /** @type {HTMLElement} */ (document.getElementById('study')),
      `${study.name}: ${counted(study.papers, 'paper')}${years}`);
  document.querySelectorAll('nav a').forEach((link) => {
    link.getAttribute('href') === `#${path}` ? link.setAttribute('aria-current', 'page') :
                                               link.removeAttribute('aria-current');
  });
}

/** @param {Element} heading */
function showTitle(heading) { document.title = `${heading.textContent} \u00b7 Forelink`; }

async function route() {
  const visit = ++visits;
  const [wanted, search] = (location.hash.slice(1) || '/').split(/\?(.*)/);
  // A slow view that has been left writes into an element that is no longer shown.
  const root = html('div');
  try {
    /** @type {import('./api.js').Study} */
    const study = await call('study');
    if (visit !== visits) return;
    const path = study.model || wanted === '/shortlist' ? wanted : '/add';
    const focused = document.activeElement ? document.activeElement.id : '';
    showHeader(study, path);
    refill(main, root);
    const shown = (views.get(path) || showHypotheses)(root, new URLSearchParams(search), study);
    if (shownPath) (document.getElementById(focused) || main).focus({preventScroll: true});
    if (path !== shownPath) scrollTo(0, 0);
    shownPath = path;
    await shown;
    const heading = root.querySelector('h1');
    if (visit === visits && heading) showTitle(heading);
  } catch (problem) {
    root.querySelectorAll('[role=status]').forEach((status) => status.remove());
    root.append(notice(problem));
    if (visit === visits && !root.isConnected) refill(main, root);
  }
}

addEventListener('hashchange', route);
addEventListener('keydown', (event) => {
  const search = document.getElementById('search');
  if (event.key !== '/' || !search || /** @type {Element} */ (event.target).matches('input, textarea'))
    return;
  event.preventDefault();
  search.focus();
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  if (!event.dataTransfer || !event.dataTransfer.files.length) return;
  event.preventDefault();
  addFiles(Array.from(event.dataTransfer.files));
});
route();
