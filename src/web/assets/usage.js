// A bar for each window of each plan, with its course so far, and who has used the most tokens.

const SPENDERS_SHOWN = 5;

function courseChart({ course, resetsAtMs, estimatedEndMs }) {
  const from = course[0].atMs, last = course.at(-1);
  const to = Math.max(resetsAtMs ?? 0, clock.now(), from + MINUTE);
  const point = (ms, percent) => `${(ms - from) / (to - from) * 100},${100 - Math.min(percent, 100)}`;
  const shape = (tag, attributes) => withAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  const chart = shape('svg', {
    class: 'course', viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img',
    'aria-label': `From ${course[0].usedPercent}% at ${localTime(from)} to ${last.usedPercent}% at ${localTime(last.atMs)}`,
  });
  chart.append(shape('polyline', { points: course.map((it) => point(it.atMs, it.usedPercent)).join(' ') }));
  if (estimatedEndMs)
    chart.append(shape('polyline', { class: 'estimate', points: `${point(last.atMs, last.usedPercent)} ${point(estimatedEndMs, 100)}` }));
  return chart;
}

function usageBar(window, reservePercent) {
  const used = el('i'), reserve = el('u');
  used.style.width = `${Math.min(window.usedPercent, 100)}%`;
  reserve.style.width = `${reservePercent}%`;
  return withAttributes(el('div.bar', used, reservePercent && reserve), { 'aria-hidden': true });
}

function windowRow(account, window, { warnPercent, reservePercent }) {
  const high = warnPercent && window.usedPercent >= warnPercent;
  const tone = window.stale ? 'plain' : window.reserved || window.usedPercent >= 100 ? 'bad' : high ? 'warn' : 'good';
  return keyed(`${account.root} ${window.name}`, el(`li.${tone}`,
    el('p.title', badge(tone, `${window.usedPercent}%`), el('b', account.name), ` ${window.name}`),
    el('div.gauge', usageBar(window, reservePercent), courseChart(window)),
    el('p.quiet', dotted(el('span', window.stale && 'stale, from ', countdown(window.statedAtMs)),
      window.resetsAtMs && `resets ${localTime(window.resetsAtMs)}`,
      window.reserved && 'in your reserve',
      window.estimatedEndMs && `estimate: used up by ${localTime(window.estimatedEndMs)}`))));
}

function showUsage(usage) {
  const compact = new Intl.NumberFormat([], { notation: 'compact', maximumFractionDigits: 1 });
  const rows = usage.accounts.flatMap((account) => [
    ...account.windows.map((window) => windowRow(account, window, usage)),
    ...account.note ? [row(account.root, el('b', account.name), null, el('p.quiet', withCode(sentence(account.note))))] : []]);
  const spenders = usage.sessions.slice(0, SPENDERS_SHOWN)
    .map((it) => `${nameOf(it) ?? shortId(it.sessionId)} ${it.partial ? 'over ' : ''}${compact.format(it.tokens)}`);
  show('usage',
    rows.length ? el('ul.rows', rows) : el('p.empty', 'No client has stated any usage yet.'),
    spenders.length && el('p.quiet', 'Most tokens: ', dotted(...spenders)));
}
