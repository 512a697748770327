import {call, keepToken} from './api.js';
import {notice, refill, waiting} from './dom.js';
import {reviewFiles} from './screen_files.js';
import {paperView} from './screen_paper.js';
import {describeRemaining, progressView} from './screen_progress.js';

/** @typedef {Api.Review & {note?: string}} State */

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [reviewer, second, note] = ['reviewer', 'second', 'note'].map(part);
/** @type {Api.Review['paper']} */
let paper = null;
let isBusy = false;
let requests = 0;

function screener() { return {reviewer: reviewer.value, second: second.checked ? '1' : '0'}; }

/** The count follows once the model has learned. All else stays, so that no click or focus is lost. */
function followCount() {
  const request = requests;
  setTimeout(async () => {
    const later = request === requests && await call('screen', screener()).catch(() => null);
    if (!later || request !== requests) return;
    refill(part('remaining'), describeRemaining(later));
    if (later.is_learning) followCount();
  }, 1000);
}

/**
 * @param {State} state
 * @param {string} outcome
 */
function show(state, outcome) {
  paper = state.paper;
  note.value = state.note || '';
  part('include').disabled = part('exclude').disabled = note.disabled = !paper;
  part('undo').disabled = !state.can_undo;
  refill(part('problem'));
  refill(part('saved'), outcome);
  refill(part('paper'), paperView(paper));
  refill(part('progress'), progressView(state, (key) => act(() => call('screen', {...screener(), key}))));
  if (state.is_learning) followCount();
  part('review').hidden = false;
  scrollTo(0, 0);
}

/**
 * Runs one request at a time, so that a key that is pressed twice never decides a paper unseen.
 * @param {() => Promise<State>} ask
 * @param {string} outcome
 */
async function act(ask, outcome = '') {
  if (isBusy) return;
  isBusy = true;
  ++requests;
  await ask()
      .then((state) => show(state, outcome))
      .catch((problem) => refill(part('problem'), notice(problem)))
      .finally(() => {
        isBusy = false;
      });
}

/** @param {string} decision */
function decide(decision) {
  if (!paper) return;
  const {key, title, id} = paper;
  act(() => call('screen/decisions', {...screener(), key, decision}, {method: 'POST', body: note.value}),
      `${decision === 'include' ? 'Included' : 'Excluded'} and saved: ${title || id}`);
}

function showNext() { return act(() => call('screen', screener())); }

async function load() {
  part('review').hidden = true;
  /** @type {import('./screen_files.js').Setup} */
  let setup = await call('screen/setup');
  reviewer.value = reviewer.value || setup.reviewer || localStorage.getItem('reviewer') || '';
  refill(part('problem'));
  if (!setup.files || (setup.files.positives.length && setup.files.unlabeled.length)) {
    refill(part('problem'), waiting('Reading the papers'));
    await showNext();
    setup = await call('screen/setup');
  }
  refill(part('files'), reviewFiles(setup, part('review').hidden, start));
  refill(part('file'), `Each decision is saved in ${setup.decisions} before the next paper shows.`);
}

/** @param {unknown} [problem] What went wrong before. */
async function start(problem) {
  await load().catch((failure) => refill(part('problem'), notice(failure)));
  if (problem) refill(part('problem'), notice(problem));
}

part('include').addEventListener('click', () => decide('include'));
part('exclude').addEventListener('click', () => decide('exclude'));
part('undo').addEventListener(
    'click', () => act(() => call('screen/decisions', screener(), {method: 'DELETE'}), 'Undone.'));
second.checked = localStorage.getItem('second') === '1';
for (const field of [reviewer, second]) {
  field.addEventListener('change', () => {
    localStorage.setItem('reviewer', reviewer.value);
    localStorage.setItem('second', screener().second);
    if (!part('review').hidden) showNext();
  });
}
addEventListener('keydown', (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target === note || target === reviewer) {
    if (event.key === 'Enter' || event.key === 'Escape') target.blur();
    return;
  }
  const id = new Map([
               ['i', 'include'], ['e', 'exclude'], ['u', 'undo'], ['n', 'note']
             ]).get(event.key.toLowerCase());
  if (!id || event.ctrlKey || event.metaKey || event.altKey || event.repeat || part('review').hidden) return;
  event.preventDefault();
  id === 'note' ? note.focus() : part(id).click();
});
start();
keepToken();
