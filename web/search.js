import {call} from './api.js';
import {counted, html, refill} from './dom.js';

/**
 * A box that completes names and synonyms. The arrows choose, Enter takes, and Escape closes.
 * @param {string} prompt
 * @param {(name: string) => void} take
 * @param {string} id A view's second box needs one of its own.
 */
export function searchBox(prompt, take, id = 'search') {
  const prefix = id === 'search' ? '' : `${id}-`;
  /** @type {Api.Completion[]} */
  let terms = [];
  let chosen = 0;
  let loading = Promise.resolve();
  const list = html('ul', {id: `${prefix}completions`, role: 'listbox', 'aria-label': 'Terms', hidden: true});
  const input = html('input', {
    id,
    type: 'search',
    role: 'combobox',
    placeholder: prompt,
    'aria-label': prompt,
    autocomplete: 'off',
    spellcheck: 'false',
    'aria-controls': list.id,
    'aria-autocomplete': 'list',
    'aria-expanded': 'false',
  });

  /** @param {typeof terms} shown */
  function show(shown) {
    terms = shown;
    list.hidden = !terms.length;
    input.setAttribute('aria-expanded', String(!list.hidden));
    input.setAttribute('aria-activedescendant', list.hidden ? '' : `${prefix}completion-${chosen}`);
    refill(
        list,
        terms.map(
            (term, k) => html(
                'li', {
                  id: `${prefix}completion-${k}`,
                  role: 'option',
                  'aria-selected': String(k === chosen),
                  mousedown: () => take(term.name)
                },
                term.name,
                html(
                    'span', {class: 'soft'}, term.synonym && ` (${term.synonym})`,
                    ` \u00b7 ${counted(term.papers, 'paper')}`))));
  }

  async function complete() {
    const typed = input.value;
    const found = typed.trim() ? await call('terms', {q: typed}).catch(() => []) : [];
    if (typed !== input.value) return;
    chosen = 0;
    show(found);
  }

  input.addEventListener('input', () => {
    loading = complete();
  });
  input.addEventListener('blur', () => show([]));
  input.addEventListener('keydown', async (event) => {
    if (event.key === 'Escape') show([]);
    if (event.key === 'Enter' && input.value.trim()) {
      await loading;
      take(terms.length ? terms[chosen].name : input.value);
    }
    if (!terms.length || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return;
    event.preventDefault();
    chosen = (chosen + (event.key === 'ArrowDown' ? 1 : terms.length - 1)) % terms.length;
    show(terms);
  });
  return html('div', {class: 'search'}, input, list);
}
