import {call} from './api.js';
import {counted, html, refill} from './dom.js';
import {jobPanel, resumeJob, runJobs} from './job.js';

/**
 * @typedef {{name: string, help: string, model: string, choices: string[], is_switch: boolean, value:
 * string}} Setting
 */

const LABELS = new Map(
    [['until', 'Cut-off'], ['min_papers', 'Papers that make a link'], ['max_links', 'Links to walk']]);

/** @param {Setting} setting */
function field({name, help, choices, is_switch: isSwitch, value}) {
  const id = `setting-${name}`;
  const control = choices.length ?
      html(
          'select', {id, name}, html('option', {value: ''}, 'default'),
          choices.map((word) => html('option', {selected: word === value}, word))) :
      html(
          'input',
          isSwitch ? {id, name, type: 'checkbox', value: '1', checked: value === '1'} :
                     {id, name, value, placeholder: 'default', size: 12});
  const label = LABELS.get(name) || name[0].toUpperCase() + name.slice(1).replace('_', ' ');
  return html('label', {}, html('b', {}, label), control, html('span', {class: 'soft'}, help));
}

/**
 * The form is made from the program's table of options, so it has every setting of `forelink train`.
 * @type {import('./app.js').View}
 */
export async function showTraining(root, _query, study) {
  /** @type {Setting[]} */
  const settings = await call('train');
  const groups = Array.from(
      new Set(settings.map(({model}) => model)),
      (model) => ({
        model,
        element: html(
            'div', {}, model && html('h2', {}, `Settings of ${model}`),
            html('div', {class: 'settings'}, settings.filter((each) => each.model === model).map(field)))
      }));
  const chosen = () => String(new FormData(form).get('model'));
  const change = () => groups.forEach(({model, element}) => {
    element.hidden = Boolean(model) && model !== chosen();
  });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const values = new FormData(form);
    const wanted = settings.filter(({model}) => !model || model === chosen());
    runJobs(
        (start) => start(
            'train', new URLSearchParams(wanted.map(({name}) => [name, String(values.get(name) || '')]))));
  }
  /** @type {HTMLFormElement} */
  const form = html(
      'form', {change, submit}, groups.map(({element}) => element),
      html('button', {id: 'train', class: 'primary'}, 'Train'));
  change();
  const model = study.model;
  refill(
      root, html('h1', {}, 'Training'),
      html(
          'p', {class: 'intro'},
          model &&
              `The ${model.model} model answers now. It sees ${counted(model.papers, 'paper')} up to ${
                  model.until}. `,
          'The defaults suit most fields. An update keeps these settings, and moves the cut-off to the last date with a real volume of papers.'),
      jobPanel, form);
  await resumeJob();
}
