import {routeAddress} from './api.js';
import {lineChart, ticksUpTo} from './charts.js';
import {counted, grouped, html, percent} from './dom.js';

/** @param {Api.Review} progress */
function recallCurve({prisma, finds, remaining}) {
  const step = Math.ceil(finds.length / 40);
  const found =
      finds.map((screened, k) => [screened, k + 1]).filter((_, k) => (finds.length - 1 - k) % step === 0);
  const total = finds.length + remaining;
  const pile = prisma.screened + prisma.not_screened;
  return lineChart(
      'Recall curve', {label: 'Papers screened', ticks: ticksUpTo(Math.max(10, prisma.screened))},
      {label: 'Included', ticks: ticksUpTo(Math.max(5, finds.length))}, [
        {name: 'found', points: [[0, 0], ...found, [prisma.screened, finds.length]]},
        {
          name: 'expected in random order',
          points: [[0, 0], [prisma.screened, Math.min(finds.length, total * prisma.screened / pile)]]
        },
      ]);
}

/** @param {Api.Review} progress */
export function describeRemaining({remaining, remaining_low: low, remaining_high: high}) {
  const left = counted(Math.round(remaining), 'relevant paper');
  return `About ${left} left; the 95% interval is ${grouped(low)} to ${grouped(high)}.`;
}

/** @param {Api.Review['stopping']} test */
function stoppingTest(test) {
  const claim = `a recall of at least ${percent(test.recall)} at ${percent(test.confidence)} confidence`;
  return html(
      'p', {id: 'stopping', class: test.may_stop ? 'good' : null},
      test.may_stop ? `You may stop: the decisions show ${claim}` :
                      `Go on: the decisions do not yet show ${claim}`,
      ` (p = ${test.p_value.toFixed(3)}).`, test.withheld && ` ${test.withheld}`);
}

/**
 * @param {string} list
 * @param {string} format
 */
function download(list, format) {
  return html(
      'a', {id: `${list}-${format}`, href: routeAddress('screen/export', {list, format})},
      format.toUpperCase());
}

/**
 * @param {Api.Review} progress
 * @param {(key: string) => unknown} open Shows a paper.
 */
export function progressView(progress, open) {
  const {prisma, agreement, conflicts} = progress;
  const pile = prisma.screened + prisma.not_screened;
  return [
    html(
        'p', {id: 'counts'},
        `${grouped(prisma.screened)} of ${grouped(pile)} screened: ${grouped(prisma.included)} included, ${
            grouped(prisma.excluded)} excluded`,
        html('progress', {value: prisma.screened, max: pile})),
    recallCurve(progress),
    html('p', {id: 'remaining'}, describeRemaining(progress)),
    html('h2', {}, 'Stopping test'),
    stoppingTest(progress.stopping),
    agreement.length > 0 && html('h2', {}, 'Agreement'),
    ...agreement.map(
        ({reviewers, papers, agreed, kappa}) => html(
            'p', {class: 'agreement'},
            `${reviewers.join(' and ')} agreed on ${grouped(agreed)} of ${counted(papers, 'paper')}; `,
            `Cohen\u2019s kappa is ${kappa === null ? 'undefined' : kappa.toFixed(2)}.`)),
    conflicts.length > 0 && html('h2', {}, counted(prisma.conflicts, 'conflict')),
    conflicts.length > 0 &&
        html(
            'ul', {id: 'conflicts'},
            conflicts.map(
                ({key, id, title}) =>
                    html('li', {}, html('button', {class: 'plain', click: () => open(key)}, title || id)))),
    html('h2', {}, 'For the report'),
    html(
        'ul', {},
        html('li', {}, 'Included papers: ', download('included', 'ris'), ', ', download('included', 'csv')),
        html('li', {}, 'All decisions: ', download('screened', 'csv')),
        html('li', {}, 'Duplicates: ', download('duplicates', 'csv')),
        html(
            'li', {}, 'PRISMA 2020 diagram: ',
            html('a', {href: routeAddress('screen/prisma'), target: '_blank'}, 'view'), ', ',
            html('a', {id: 'prisma', href: routeAddress('screen/prisma'), download: 'prisma.svg'}, 'SVG'))),
  ];
}
