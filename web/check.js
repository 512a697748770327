import {call, changed} from './api.js';
import {html, notice, refill, waiting} from './dom.js';

/**
 * Says whether anything wider has checked a list. It asks PubMed at once about a fetched topic's rows, and
 * about any others at a click.
 * @param {Pick<Api.Forecast, 'check'|'heading'>} list
 * @param {URLSearchParams} asked The list's query.
 * @param {import('./api.js').Study} study
 * @param {(checked: Api.Forecast) => void} take
 * @param {boolean} isFirst False once PubMed has been asked, so that no list asks twice by itself.
 */
export function checkHeading({check, heading}, asked, study, take, isFirst) {
  const offers = check.unchecked > 0 && study.may_ask && !asked.has('relation');
  const step = offers ? '' : ' To check them against PubMed, serve the study without --offline.';
  const isChecked = check.unchecked === 0 || asked.has('relation');
  const [words, action] = [html('span', {}, isChecked ? heading : check.summary + step), html('div')];
  /** @param {boolean} sendsAll */
  async function ask(sendsAll) {
    refill(action, waiting('Asking PubMed about each row'));
    try {
      take(await call(
          'hypotheses', changed(asked, {since: '', check_pubmed: sendsAll ? '1' : ''}), {method: 'POST'}));
    } catch (problem) {
      refill(action, notice(problem));
    }
  }
  refill(
      action, offers && html('button', {id: 'check', click: () => ask(true)}, 'Check them against PubMed'));
  if (offers && check.is_due && isFirst) ask(false);
  return html(
      'div', {id: 'heading', class: check.unchecked ? 'row card' : 'row good', hidden: !heading}, words,
      action);
}
