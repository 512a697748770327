import {call} from './api.js';
import {html, notice, refill, waiting} from './dom.js';

/** It outlasts the view, so that work goes on being shown after a visit elsewhere. */
const panel = html('div', {id: 'job'});
let isBusy = false;

/**
 * Shows the job until it ends, and adds to the log.
 * @param {string[]} log
 */
async function watch(log) {
  for (;;) {
    const job = await call('job');
    if (job.state !== 'running') {
      log.push(...job.log);
      if (job.error) throw new Error(job.error);
      return;
    }
    refill(
        panel, html('p', {role: 'status'}, job.step || 'Working', html('progress', {value: job.done})),
        html('pre', {}, [...log, ...job.log].join('\n')));
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

/** @param {(log: string[]) => Promise<void>} work */
async function run(work) {
  if (isBusy) return panel.prepend(notice('Wait for these files, and then add more.'));
  isBusy = true;
  /** @type {string[]} */
  const log = [];
  const outcome =
      await work(log)
          .finally(() => {
            isBusy = false;
          })
          .then(
              () => html(
                  'p', {},
                  html('a', {id: 'explore', class: 'button', href: '#/?top=50'}, 'Explore the hypotheses')),
              notice);
  refill(panel, outcome, html('pre', {}, log.join('\n')));
  if (panel.isConnected) dispatchEvent(new HashChangeEvent('hashchange'));
}

/**
 * @param {File[]} files
 * @param {string} as "papers" or "vocabulary".
 */
export function addFiles(files, as = 'papers') {
  location.hash = '#/add';
  run(async (log) => {
    for (const [k, file] of files.entries()) {
      refill(panel, waiting(`Sending ${file.name}`));
      await call(
          'upload', {name: file.name, as, train: k + 1 === files.length ? '1' : '0'},
          {method: 'POST', body: file});
      await watch(log);
    }
  });
}

/**
 * @param {string} as
 * @param {string} label
 */
function chooser(as, label) {
  return html('label', {}, label, ' ', html('input', {
                id: `choose-${as}`,
                type: 'file',
                multiple: true,
                change: (event) => event.target.files.length && addFiles(Array.from(event.target.files), as)
              }));
}

/** @type {import('./app.js').View} */
export async function showUpload(root, _query, study) {
  const train = () => run((log) => call('train', {}, {method: 'POST'}).then(() => watch(log)));
  refill(
      root, html('h1', {}, 'Add papers'),
      html(
          'p', {},
          'Use an export from PubMed (its format \u201cPubMed\u201d), Scopus, Web of Science, Embase, Ovid, Cochrane, a reference manager or a spreadsheet, ',
          'zipped or not. The files stay on this computer. Papers on one disease alone cannot yield leads for it: add its neighboring subjects too.'),
      html(
          'div', {class: 'drop'}, html('h2', {}, 'Drop exports anywhere on this page'),
          chooser('papers', 'or choose them:')),
      html('p', {}, chooser('vocabulary', 'Optional: a vocabulary, such as MeSH, adds synonyms and kinds.')),
      study.papers > 0 && !study.model &&
          html(
              'p', {}, 'No model has been trained on these papers. ',
              html('button', {id: 'train', click: train}, 'Train one')),
      panel);
  if (!isBusy && (await call('job')).state === 'running' && !isBusy) run(watch);
}
