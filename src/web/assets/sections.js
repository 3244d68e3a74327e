// Everything but the timeline. A kind or status that is not known here is shown by its own name.

const ROWS_BEFORE_FOLD = 5;

function list(id, rows, whenEmpty, shownFirst = ROWS_BEFORE_FOLD) {
  const rest = rows.slice(shownFirst);
  show(id,
    rows.length ? el('ul.rows', rows.slice(0, shownFirst)) : el('p.empty', whenEmpty),
    rest.length && disclosure('more', el('summary.more', `${rest.length} more`), el('ul.rows', rest)));
}

const row = (title, mark, ...lines) => el('li', el('p.title', mark, title), lines);

function showCondition({ schedule, armed, paused, memory, host }) {
  const pill = (tone, ...words) => el(`li.${tone}`, ...words);
  const mode = armed.resume ? (armed.reaper ? 'Armed to resume and reap' : 'Armed to resume')
    : armed.reaper ? 'Armed to reap' : 'Observing only';
  byId('host').textContent = host;
  show('condition',
    schedule.alive ? pill('good', 'Ticked ', countdown(schedule.lastSweepMs)) : pill('bad', 'Not ticking'),
    paused ? pill('warn', 'Paused') : pill(armed.resume ? 'good' : 'warn', mode),
    pill({ normal: 'good', critical: 'bad' }[memory.pressure] ?? 'warn', `Memory ${memory.pressure}`));
}

function showAlarm(snapshot, problem) {
  const lastMs = snapshot?.schedule.lastSweepMs;
  let words = [];
  if (problem) {
    words = [el('b', sentence(problem), '.'),
      snapshot && ` This is how things stood at ${localTime(Date.parse(snapshot.ts))}.`];
  } else if (snapshot && !snapshot.schedule.alive) {
    words = [el('b', 'The ticks have stopped.'),
      lastMs ? ` The last was at ${localTime(lastMs)}.` : ' There has never been one.',
      ' Nothing is being watched, and this page is out of date. Run ', el('code', 'rouse doctor'), '.'];
  }
  show('alarm', words.length && el('p', words));
  document.body.classList.toggle('stale', words.length > 0);
}

function showNeeds({ snapshot, summary }) {
  const needs = snapshot.needsOwner.filter((need) => need.kind !== 'schedule');
  const { alive } = snapshot.schedule;
  const words = (need) => need.personality && need.text.startsWith(need.personality)
    ? [el('b', need.personality), need.text.slice(need.personality.length)] : sentence(need.text);
  const rows = needs.map((need) => el('li',
    el('p', words(need), ' ', need.sinceMs && el('span.quiet.since', `since ${localTime(need.sinceMs)}`)),
    need.hint && el('span.quiet', need.kind === 'stopped' && 'once that is fixed: ', el('code', need.hint))));
  const verdict = needs.length
    ? `${plural(needs.length, 'thing')} need${needs.length === 1 ? 's' : ''} you`
    : alive ? 'Nothing needs you' : 'Nothing needed you at the last tick';
  document.title = !alive ? 'Stopped · rouse' : needs.length ? `(${needs.length}) rouse` : 'rouse';
  show('needs', el('h2', verdict), el('p.quiet', summary.headline),
    rows.length && el('ul.card.rows', rows));
}

function noticeOutlook(notice) {
  if (notice.recoveredMs) return badge('good', `recovered ${localTime(notice.recoveredMs)}`);
  if (notice.resetsAtMs)
    return badge('warn', [notice.resetsAtMs > clock.now() ? 'resets ' : 'reset ', countdown(notice.resetsAtMs)]);
  return badge('plain', notice.kind === 'peer-mute' ? 'reset unknown' : notice.kind.replace(/^peer-/, ''));
}

// The peer, runtime and model have places of their own in a row.
function noticeHeadline({ summary, personality, runtime, model }) {
  return summary.replace(`${personality} · ${runtime} — `, '').replace(` (${model})`, '');
}

function showNotices({ notices = [] }) {
  const standingFirst = (a, b) => Boolean(a.recoveredMs) - Boolean(b.recoveredMs) || b.lastMs - a.lastMs;
  const rows = [...notices].sort(standingFirst).map((notice) => row(
    [el('b', notice.personality), ` ${noticeHeadline(notice)}`,
      notice.count > 1 && el('span.count', ` ×${notice.count}`)],
    noticeOutlook(notice),
    notice.content && el('blockquote', notice.content),
    el('p.quiet', dotted(notice.id, notice.runtime, notice.model, `last ${localTime(notice.lastMs)}`))));
  const standing = notices.filter((notice) => !notice.recoveredMs).length;
  list('notices', rows, 'The board is empty.', Math.max(standing, ROWS_BEFORE_FOLD));
}

function entryBadge(entry) {
  const status = entry.status.split(':')[0];
  if (status === 'queued' && entry.dueMs > clock.now()) return badge('warn', ['due ', countdown(entry.dueMs)]);
  if (entry.heldBy) return badge('warn', `held: ${entry.heldBy}`);
  return badge({ resumed: 'good', 'gave-up': 'bad' }[status] ?? 'plain', status.replace('-', ' '));
}

function showQueue({ entries }) {
  const causes = { limit: 'a usage limit', retry: 'an API error', reap: 'a kill' };
  const rows = entries.map((entry) => row(
    [el('b', entry.personality), ` after ${causes[entry.cause] ?? entry.cause}`],
    entryBadge(entry),
    el('p.quiet', dotted(entry.id, entry.text, entry.attempts > 1 && plural(entry.attempts, 'attempt')))));
  const open = entries.filter((entry) => !entry.finishedMs).length;
  list('queue', rows, 'Nothing is waiting to be resumed.', Math.max(open, 3));
}

function showStops({ stops }) {
  const tones = { resumed: 'good', recovered: 'good', queued: 'warn', stopped: 'bad' };
  const untold = { none: 'no message', pending: 'message waiting', failed: 'message failed' };
  const rows = [...stops].reverse().map((stop) => row(
    [el('b', stop.personality), ` ${stop.what}`],
    badge(tones[stop.outcome] ?? 'plain', stop.outcome),
    el('p.quiet', dotted(localTime(stop.stoppedMs),
      stop.downMs && `down ${span(stop.downMs)}${stop.overMs ? '' : ' so far'}`,
      stop.toldMs ? `told ${localTime(stop.toldMs)}` : untold[stop.told] ?? stop.told))));
  list('stops', rows, 'No stop was seen in the last 24 hours.');
}

function showDeliveries({ deliveries }) {
  const tones = { sent: 'good', queued: 'warn', escalated: 'bad' };
  const unsentFirst = (a, b) => Boolean(a.sentMs) - Boolean(b.sentMs);
  const rows = [...deliveries].sort(unsentFirst).map((message) => row(
    el('span.clamped', message.headline),
    badge(tones[message.status] ?? 'plain', message.status === 'escalated' ? 'failed' : message.status),
    el('p.quiet', dotted(localTime(message.sentMs ?? message.createdMs), `to ${message.topic}`,
      message.attempts > 1 && plural(message.attempts, 'attempt')))));
  list('deliveries', rows, 'No message was written in the last 24 hours.', 3);
}

function showAll(views) {
  showCondition(views.snapshot);
  showNeeds(views);
  showTimeline(views);
  showNotices(views.snapshot);
  showQueue(views.queue);
  showStops(views.summary);
  showDeliveries(views.summary);
}

