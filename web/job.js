import {call, reload} from './api.js';
import {html, notice, refill, sentence} from './dom.js';

/**
 * @typedef {{state: string, step: string, done: number, log: string[], warnings: string[], error: string}}
 * Job
 */
/** @typedef {(route: string, query?: import('./api.js').Query, body?: Blob) => Promise<void>} Start */

/** It outlasts the view, so that work goes on being shown after a visit elsewhere. */
export const jobPanel = html('div', {id: 'job'});
let isBusy = false;

/**
 * Shows what a series of jobs has done and doubts. The log's drawings are for a terminal.
 * @param {Job[]} jobs
 */
function report(jobs) {
  const lines = jobs.flatMap((job) => job.log).filter((line) => !/^( {2}|Warning: )/.test(line));
  return [
    html('ul', {}, lines.map((line) => html('li', {}, sentence(line)))),
    ...Array.from(new Set(jobs.flatMap((job) => job.warnings)), notice)
  ];
}

/**
 * Runs work that starts jobs, one after another, and shows their progress.
 * @param {(start: Start, say: (step: string) => void) => Promise<unknown>} work
 */
export async function runJobs(work) {
  if (isBusy) return jobPanel.prepend(notice('Wait for this work to end, and then start more.'));
  isBusy = true;
  /** @type {Job[]} */
  const jobs = [];
  const [step, bar, details] =
      [html('b', {role: 'status'}), html('progress', {'aria-label': 'Progress'}), html('div')];
  const stop =
      html('button', {id: 'stop', class: 'end', click: () => call('job', {}, {method: 'DELETE'})}, 'Stop');
  refill(jobPanel, html('div', {class: 'row'}, step, stop), bar, details);
  jobPanel.scrollIntoView({block: 'nearest'});
  /** @type {(text: string, done?: number) => void} */
  const say = (text, done = 0) => {
    if (step.textContent !== text) step.textContent = text;
    done > 0 && done < 1 ? bar.setAttribute('value', String(done)) : bar.removeAttribute('value');
  };
  /** @type {Start} */
  const start = async (route, query = {}, body = undefined) => {
    let job = await call(route, query, route === 'job' ? {} : {method: 'POST', body});
    for (let shown = 0; job.state === 'running'; job = await call('job')) {
      say(job.step || 'Starting', job.done);
      if (job.log.length !== shown) refill(details, report([...jobs, job]));
      shown = job.log.length;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    jobs.push(job);
    if (job.error) throw new Error(job.error);
  };
  const outcome = await work(start, say).then(nextSteps).catch(notice);
  say('Getting the study ready');
  // The view is drawn first, so that the outcome's buttons do not move under the pointer.
  await Promise.resolve(jobPanel.isConnected && reload()).finally(() => {
    isBusy = false;
  });
  refill(jobPanel, report(jobs), outcome);
}

async function nextSteps() {
  const {updated} = await call('following');
  return html(
      'div', {class: 'row'},
      updated &&
          html('a', {id: 'see-changes', class: 'button primary', href: '#/changes'}, 'See what changed'),
      html(
          'a', {id: 'explore', class: updated ? 'button' : 'button primary', href: '#/'},
          'Explore the hypotheses'));
}

/** Shows a job that was started before the page was loaded. */
export async function resumeJob() {
  if (!isBusy && (await call('job')).state === 'running' && !isBusy) runJobs((start) => start('job'));
}
