import {call, reload} from './api.js';
import {yearBars} from './charts.js';
import {counted, grouped, html, notice, refill, waiting} from './dom.js';
import {jobPanel, resumeJob, runJobs} from './job.js';
import {complain} from './toast.js';

/** @typedef {{queries: Api.Query[], updated: boolean, all_of_pubmed: boolean}} Following */

/**
 * Runs jobs in this view, which then stays to show how they went.
 * @type {typeof runJobs}
 */
function runHere(work) {
  location.hash = '#/add';
  return runJobs(work);
}

/**
 * A study that has a model is updated with all the files at once, so that it can say what they changed.
 * @param {File[]} files
 * @param {string} as "papers" or "vocabulary".
 */
export function addFiles(files, as = 'papers') {
  runHere(async (start, say) => {
    const updates = as === 'papers' && (await call('study')).model;
    const sent = new URLSearchParams();
    for (const [k, file] of files.entries()) {
      say(`Sending ${file.name}`);
      if (updates) {
        sent.append(
            'upload', (await call('update/upload', {name: file.name}, {method: 'POST', body: file})).upload);
      } else {
        await start('upload', {name: file.name, as, train: k + 1 === files.length ? '1' : '0'}, file);
      }
    }
    if (updates) await start('update', sent);
  });
}

/** Fetches what is new for the queries that the study follows. */
export function fetchNews() { runHere((start) => start('update')); }

/**
 * @param {string} as
 * @param {string} label
 */
function chooser(as, label) {
  return html('input', {
    id: `choose-${as}`,
    type: 'file',
    multiple: true,
    'aria-label': label,
    change: (event) => event.target.files.length && addFiles(Array.from(event.target.files), as)
  });
}

/**
 * Counts a query's papers first, so that nobody fetches a million by mistake.
 * @param {import('./api.js').Study} study
 */
function pubmedCard(study) {
  const input =
      html('input', {id: 'query', required: true, placeholder: 'migraine', 'aria-label': 'PubMed query'});
  const expand = html('input', {id: 'expand', type: 'checkbox', checked: true});
  const mesh = html('input', {id: 'mesh', type: 'checkbox', checked: !study.papers});
  const answer = html('div', {'aria-live': 'polite'});
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const query = input.value.trim();
    refill(answer, waiting('Asking PubMed'));
    const fetchAll = () => runHere(
        (start) =>
            start('update', {query, expand: expand.checked ? '1' : '0', mesh: mesh.checked ? '1' : '0'}));
    try {
      const {papers, not_found: unknown} = await call('pubmed', {query});
      refill(
          answer,
          unknown.length > 0 && notice(`PubMed does not know: ${unknown.join('; ')}. Check the spelling.`),
          html(
              'div', {class: 'row'}, `PubMed has ${counted(papers, 'paper')} for this query.`,
              papers > 0 &&
                  html('button', {id: 'fetch', class: 'primary', click: fetchAll}, 'Fetch and follow')));
    } catch (problem) {
      refill(answer, notice(problem));
    }
  }
  return html(
      'section', {class: 'card'}, html('h2', {}, 'From PubMed'),
      html(
          'p', {class: 'soft'},
          'Write it as in PubMed\u2019s search box. The study remembers it, and fetches what is new when you ask.'),
      html('form', {class: 'row', submit}, input, html('button', {}, 'Search')),
      html('label', {class: 'tick'}, expand, 'Add neighboring subjects, the source of its leads'),
      !study.vocabulary_entries &&
          html('label', {class: 'tick'}, mesh, 'Download MeSH, for synonyms and kinds of term'),
      answer);
}

function wholeCard() {
  return html(
      'section', {class: 'card'}, html('h2', {}, 'Or all of PubMed'),
      html(
          'p', {class: 'soft'},
          'Its leads are new to the world, on any topic. It downloads about 50 GB over some hours, ',
          'keeps no abstracts, and goes on where it stopped.'),
      html(
          'button', {id: 'fetch-all', click: () => runHere((start) => start('pubmed'))},
          'Fetch all of PubMed'));
}

function fileCard() {
  return html(
      'section', {class: 'card drop'}, html('h2', {}, 'Or drop exports anywhere on this page'),
      html(
          'p', {class: 'soft'},
          'From PubMed (its format \u201cPubMed\u201d), Scopus, Web of Science, Embase, Ovid, Cochrane, a reference manager or a ',
          'spreadsheet, zipped or not. The files stay on this computer.'),
      chooser('papers', 'Exports of papers'));
}

/** @param {Following} following */
function followedCard({queries, all_of_pubmed: hasAll}) {
  const rows = queries.map(
      ({query, neighbors}) => html(
          'div', {class: 'row'}, html('b', {class: 'pair'}, query),
          neighbors.length > 0 &&
              html(
                  'span', {class: 'soft', title: neighbors.join('\n')},
                  `with ${counted(neighbors.length, 'neighboring subject')}`),
          html(
              'button', {
                class: 'end',
                click: () => call('following', {query}, {method: 'DELETE'}).then(reload, complain)
              },
              'Stop following')));
  return html(
      'section', {id: 'following', class: 'card'}, html('h2', {}, 'This study follows'),
      hasAll && html('p', {}, html('b', {}, 'All of PubMed')), rows,
      html('button', {id: 'update', class: 'primary', click: fetchNews}, 'Fetch what is new'));
}

/** @type {import('./app.js').View} */
export async function showUpload(root, _query, study) {
  const followed = html('div');
  const train = () => runHere((start) => start('train'));
  refill(
      root, html('h1', {}, study.papers ? 'Add papers' : 'What will your field study next?'),
      html(
          'p', {class: 'intro'},
          study.papers ?
              'New papers are read, the model is trained again, and the study tells you what changed. A paper never counts twice.' :
              'Give Forelink the papers of a field. It learns how their subjects came together, forecasts which two will be ' +
                  'studied together next, and shows the papers behind each pair.'),
      jobPanel,
      study.papers > 0 && !study.model &&
          html(
              'div', {class: 'row'}, 'No model fits these papers yet.',
              html('button', {id: 'train', class: 'primary', click: train}, 'Train one')),
      followed, html('div', {class: 'columns'}, pubmedCard(study), fileCard()), !study.papers && wholeCard(),
      html(
          'details', {}, html('summary', {}, 'Add a vocabulary of your own'),
          html('p', {}, 'A vocabulary, such as MeSH or an ontology, adds synonyms and kinds of term.'),
          chooser('vocabulary', 'A vocabulary')),
      study.papers > 0 && [
        html('h2', {}, `${counted(study.papers, 'paper')} and ${grouped(study.terms)} terms so far`),
        yearBars(study.papers_by_year, Number(study.last_year))
      ]);
  /** @type {Following} */
  const following = await call('following');
  refill(followed, (following.queries.length > 0 || following.all_of_pubmed) && followedCard(following));
  await resumeJob();
}
