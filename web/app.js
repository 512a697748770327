import {call, keepToken} from './api.js';
import {showChanges} from './changes.js';
import {counted, html, notice, refill, waiting} from './dom.js';
import {showHypotheses} from './hypotheses.js';
import {onKey} from './keys.js';
import {showMap} from './map.js';
import {showNewTerm} from './new_term.js';
import {showPair} from './pair.js';
import {showProfile} from './profile.js';
import {showRecord} from './record.js';
import {showShortlist} from './shortlist.js';
import {showTerms} from './terms.js';
import {askForTopic, pointNavigation, TOPICAL_PATHS, topicBar} from './topic.js';
import {showTraining} from './training.js';
import {showTrends} from './trends.js';
import {addFiles, showUpload} from './upload.js';

/**
 * @typedef {(root: HTMLElement, query: URLSearchParams, study: import('./api.js').Study) => Promise<void>}
 * View
 */

/** @type {Map<string, View>} */
const views = new Map([
  ['/', showHypotheses], ['/pair', showPair], ['/record', showRecord], ['/shortlist', showShortlist],
  ['/terms', showTerms], ['/add', showUpload], ['/new-term', showNewTerm], ['/changes', showChanges],
  ['/trends', showTrends], ['/map', showMap], ['/term', showProfile], ['/train', showTraining]
]);
const main = /** @type {HTMLElement} */ (document.getElementById('view'));
let shownPath = '';
let visits = 0;

/** @param {import('./api.js').Study} study */
function showHeader(study) {
  const years = `${study.first_year}\u2013${study.last_year}${study.years_estimated ? ' (estimated)' : ''}`;
  refill(
      /** @type {HTMLElement} */ (document.getElementById('study')), html('b', {}, study.name),
      ` ${counted(study.papers, 'paper')}`, study.papers > 0 && [', ', html('span', {}, years)]);
}

/** @param {Element} heading */
function showTitle(heading) { document.title = `${heading.textContent} \u00b7 Forelink`; }

async function route() {
  const visit = ++visits;
  const [wanted, search] = (location.hash.slice(1) || '/').split(/\?(.*)/);
  // A slow view that has been left writes into an element that is no longer shown.
  const root = html('div');
  // After a merge, the study's answer waits for a training.
  const timer = setTimeout(() => visit === visits && refill(main, waiting('Getting the study ready')), 700);
  try {
    /** @type {import('./api.js').Study} */
    const study = await call('study').finally(() => clearTimeout(timer));
    if (visit !== visits) return;
    const path = study.model || (study.papers && ['/shortlist', '/train'].includes(wanted)) ? wanted : '/add';
    const focused = document.activeElement ? document.activeElement.id : '';
    const query = new URLSearchParams(search);
    const isTopical = TOPICAL_PATHS.includes(path);
    const lacksTopic = isTopical && study.needs_topic && !query.has('within') && !query.has('term');
    showHeader(study);
    pointNavigation(path, query);
    refill(main, isTopical && topicBar(path, query), root);
    const shown = (lacksTopic ? askForTopic : views.get(path) || showHypotheses)(root, query, study);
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
addEventListener('reload', (event) => route().then(/** @type {CustomEvent} */ (event).detail));
addEventListener('keydown', onKey);
/** @type {HTMLElement} */ (document.getElementById('skip')).addEventListener('click', () => main.focus());
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  if (!event.dataTransfer || !event.dataTransfer.files.length) return;
  event.preventDefault();
  addFiles(Array.from(event.dataTransfer.files));
});
keepToken();
route();
