// Everything but the timeline. A kind or status that is not known here is shown by its own name.

const ROWS_BEFORE_FOLD = 5;

const unfolded = new Set();

// A row that is being looked at, or has the focus, is not folded away when others push it down.
function list(id, rows, whenEmpty, shownFirst = ROWS_BEFORE_FOLD) {
  const inUse = new Set([...byId(id).querySelectorAll(':scope > ul > li:not([hidden])')]
    .filter((node) => node.contains(document.activeElement) || isOnScreen(node))
    .map((node) => node.dataset.key));
  const folded = unfolded.has(id) ? [] : rows.slice(shownFirst).filter((node) => !inUse.has(node.dataset.key));
  folded.forEach((node) => node.toggleAttribute('hidden'));
  show(id, rows.length ? el('ul.rows', rows) : el('p.empty', whenEmpty),
    folded.length && el('button.more', `${folded.length} more`));
}

function unfold(button) {
  const rows = button.parentNode.querySelectorAll('li[hidden]');
  unfolded.add(button.parentNode.id);
  rows.forEach((node) => node.removeAttribute('hidden'));
  rows[0].focus();
  button.remove();
}

const row = (key, title, mark, ...lines) =>
  withAttributes(keyed(key, el('li', el('p.title', mark, title), lines)), { tabindex: -1 });
const named = (item) => [el('b', nameOf(item)), placeOf(item) && el('span.quiet', ` (${placeOf(item)})`)];

function zoneWords() {
  const { name, offsetMinutes } = clock.zone(clock.now());
  return offsetMinutes !== -new Date(clock.now()).getTimezoneOffset() &&
    [`Times in ${name}, where it is `, hourAndMinute(clock.now())];
}

function showCondition({ schedule, armed, paused, mutedUntilMs, memory }) {
  const pill = (tone, ...words) => el(`li.${tone}`, ...words);
  const mode = armed.resume ? (armed.reaper ? 'Armed to resume and free memory' : 'Armed to resume')
    : armed.reaper ? 'Armed to free memory' : 'Observing only';
  show('condition',
    schedule.alive ? pill('good', 'Ran ', countdown(schedule.lastSweepMs)) : pill('bad', 'Not running'),
    paused ? pill('warn', 'Paused') : pill(armed.resume ? 'good' : 'warn', mode),
    ...(mutedUntilMs ? [pill('warn', 'Mute ends ', countdown(mutedUntilMs))] : []),
    pill({ normal: 'good', critical: 'bad' }[memory.pressure] ?? 'warn', `Memory ${memory.pressure}`));
}

// What a page shows is as old as the last tick, however lately it was fetched.
function showAlarm(schedule, problem) {
  const lastMs = schedule?.lastSweepMs;
  const words = [
    problem && [el('b', withCode(sentence(problem)), '.'), ' '],
    schedule && !schedule.alive && [
      el('b', lastMs ? `rouse ${problem ? 'had' : 'has'} stopped running` : 'rouse has never run', '.'),
      ' Nothing is being watched: run ', el('code', lastMs ? 'rouse doctor' : 'rouse setup'), '. '],
    lastMs && (problem || !schedule.alive) && `This is how things stood at ${localTime(lastMs)}.`,
  ].filter(Boolean).flat();
  show('alarm', words.length && el('p', words));
  document.body.classList.toggle('stale', words.length > 0);
}

// Only a question has options of its own.
function askingRows({ kind, text, options }) {
  return [text && el('pre', text),
    kind === 'question' && options.length && el('ol.options', options.map((option) => el('li', option)))];
}

// A need quotes the start of what is asked. That is said once: there if it is all, else below.
function withAsking(text, { trouble, asking } = {}) {
  if (!asking) return [text, []];
  if (text.includes(`“${asking.text}”`)) return [text, askingRows({ ...asking, text: null })];
  const quote = text.indexOf(`${trouble}: “`);
  return [quote < 0 ? text : text.slice(0, quote) + trouble + text.slice(text.lastIndexOf('”') + 1), askingRows(asking)];
}

function needRow(need, session) {
  const name = nameOf(need);
  const [text, asked] = withAsking(need.text, session);
  const words = name && text.startsWith(name) ? [el('b', name), text.slice(name.length)] : sentence(text);
  return keyed(need.incident ?? `${need.kind} ${need.sessionId}`, el('li',
    el('p', words, ' ', need.sinceMs && el('span.quiet.since', `since ${localTime(need.sinceMs)}`)),
    need.hint && el('span.quiet', need.afterMending && 'once that is fixed: ', el('code', need.hint)),
    asked.some(Boolean) && el('div.asking', asked)));
}

// A prompt that is too new to be listed still rules out "Nothing needs you".
function headlines(needs, prompts) {
  if (!needs && prompts) {
    const what = plural(prompts, 'prompt');
    return { present: `${what} ${prompts > 1 ? 'are' : 'is'} open`, past: `${what} ${prompts > 1 ? 'were' : 'was'} open` };
  }
  const who = needs ? plural(needs, 'thing') : 'Nothing';
  return { present: `${who} need${needs > 1 ? '' : 's'} you`, past: `${who} needed you` };
}

function showNeeds({ snapshot, summary }, problem) {
  const needs = snapshot.needsOwner.filter((need) => need.kind !== 'schedule');
  const sessionOf = (need) => snapshot.sessions.find((session) => session.sessionId === need.sessionId);
  const { present, past } = headlines(needs.length, snapshot.sessions.filter(({ state }) => state === 'waiting').length);
  const verdict = !problem && snapshot.schedule.alive ? present
    : clock.stoppedMs ? `${past} at ${localTime(clock.stoppedMs)}` : 'Nothing is known yet';
  const state = problem ? 'Out of date · ' : !snapshot.schedule.alive ? 'Stopped · ' : '';
  document.title = `${needs.length ? `(${needs.length}) ` : ''}${state}rouse`;
  show('needs', el('h2', verdict), el('p.quiet', summary.headline),
    needs.length && el('ul.card.rows', needs.map((need) => needRow(need, sessionOf(need)))));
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

function showNotices({ notices = [], sessions }) {
  const standingFirst = (a, b) => Boolean(a.recoveredMs) - Boolean(b.recoveredMs) || b.lastMs - a.lastMs;
  const rows = [...notices].sort(standingFirst).map((notice) => row(notice.id,
    [...named(sessions.find((session) => session.sessionId === notice.sessionId) ?? notice), ` ${noticeHeadline(notice)}`,
      notice.count > 1 && el('span.count', ` ×${notice.count}`)],
    noticeOutlook(notice),
    notice.content && el('blockquote', notice.content),
    el('p.quiet', dotted(notice.id, notice.runtime, notice.model, `last ${localTime(notice.lastMs)}`))));
  const standing = notices.filter((notice) => !notice.recoveredMs).length;
  list('notices', rows, 'There are no notices.', Math.max(standing, ROWS_BEFORE_FOLD));
}

function entryBadge(entry, needs) {
  const [status, why] = entry.status.split(':');
  if (why === 'progressed') return badge('good', 'went on by itself');
  if (why === 'operator-stop' || why === 'declined') return badge('plain', 'stopped by you');
  if (status === 'invalidated') return badge('plain', 'dropped');
  if (!entry.finishedMs && needs.some(({ incident }) => incident === entry.incident)) return badge('bad', 'needs you');
  if (entry.expectedMs > clock.now()) return badge('warn', ['due ', countdown(entry.expectedMs)]);
  if (entry.heldBy) return badge('warn', `held: ${entry.heldBy}`);
  return badge({ resumed: 'good', 'gave-up': 'bad' }[status] ?? 'plain', status.replace('-', ' '));
}

function showQueue({ entries }, { needsOwner }) {
  const causes = {
    limit: 'a usage limit', retry: 'an API error or an unanswered turn', reap: 'a kill',
    reboot: 'a reboot', 'out-of-memory': 'a kill for lack of memory', 'daemon-died': 'the end of its daemon',
  };
  const rows = entries.map((entry) => row(entry.id,
    [...named(entry), ` after ${causes[entry.reason] ?? causes[entry.cause] ?? entry.cause}`],
    entryBadge(entry, needsOwner),
    el('p.quiet', dotted(entry.id, entry.text, entry.attempts > 1 && plural(entry.attempts, 'attempt')))));
  const open = entries.filter((entry) => !entry.finishedMs).length;
  list('queue', rows, 'Nothing is waiting to be resumed.', Math.max(open, 3));
}

function showStops({ stops, toMs }) {
  const tones = { resumed: 'good', recovered: 'good', queued: 'warn', stopped: 'bad' };
  const untold = { none: 'no message', pending: 'message waiting', failed: 'message failed' };
  const rank = (stop) => ({ stopped: 0, queued: 1 })[stop.outcome] ?? 2;
  const down = (stop) => rank(stop) < 2 ? el('span', 'down ', elapsed(toMs - stop.downMs), ' so far')
    : stop.downMs && `down ${span(stop.downMs)}`;
  const earlier = ({ times, stoppedMs, whatMs }) => times > 1 ? `${times} stops since ${localTime(stoppedMs)}`
    : whatMs - stoppedMs >= MINUTE && `stopped since ${localTime(stoppedMs)}`;
  const rows = [...stops].reverse().sort((a, b) => rank(a) - rank(b)).map((stop) => row(stop.incident,
    [...named(stop), ` ${stop.what}`],
    badge(tones[stop.outcome] ?? 'plain', stop.outcome),
    stop.asked && el('blockquote', stop.asked),
    el('p.quiet', dotted(localTime(stop.whatMs), earlier(stop),
      stop.overMs && `${stop.outcome === 'resumed' ? 'resumed' : 'went on'} ${localTime(stop.overMs)}`, down(stop),
      stop.toldMs ? `told ${localTime(stop.toldMs)}` : untold[stop.told] ?? stop.told))));
  const open = stops.filter((stop) => rank(stop) < 2).length;
  list('stops', rows, 'No stop was seen in the last 24 hours.', Math.max(open, ROWS_BEFORE_FOLD));
}

// Each gap once, with all the sessions that share it and lack the same acts.
function showCannot({ sessions }) {
  const gaps = new Map();
  for (const session of sessions) {
    for (const { why, hint } of session.cannot ?? []) {
      const acts = session.cannot.filter((it) => it.why === why).map((it) => it.act).join(', ');
      const key = `${acts} ${why}`;
      if (!gaps.has(key)) gaps.set(key, { acts, why, hint, sessions: new Set() });
      gaps.get(key).sessions.add(session);
    }
  }
  const rows = [...gaps].map(([key, gap]) => row(key,
    [el('b', [...new Set([...gap.sessions].map(nameOf))].join(', ')), `: ${gap.why}`],
    badge('warn', `cannot ${gap.acts}`),
    el('p.quiet', sentence(gap.hint))));
  document.getElementById('cannot-card').hidden = !rows.length;
  list('cannot', rows, '');
}

function showWork({ work = [] }) {
  const rows = work.map((it) => row(it.sessionId, [...named(it), ` ${it.text}`],
    it.finishedMs && badge('plain', localTime(it.finishedMs)),
    it.lastReply && el('blockquote', it.lastReply)));
  list('work', rows, 'No session worked in the last 24 hours.');
}

function showDeliveries({ deliveries }) {
  const tones = { sent: 'good', queued: 'warn', escalated: 'bad' };
  const unsentFirst = (a, b) => Boolean(a.sentMs) - Boolean(b.sentMs);
  const rows = [...deliveries].sort(unsentFirst).map((message) => row(message.id,
    el('span.clamped', message.headline),
    badge(tones[message.status] ?? 'plain', message.status === 'escalated' ? 'failed' : message.status),
    el('p.quiet', dotted(localTime(message.sentMs ?? message.createdMs), `to ${message.topic}`,
      message.attempts > 1 && plural(message.attempts, 'attempt')))));
  const unsent = deliveries.filter((message) => !message.sentMs).length;
  list('deliveries', rows, 'No message was written in the last 24 hours.', Math.max(unsent, 3));
}

function clearAll() {
  for (const id of ['host', 'zone', 'condition', 'needs', 'timeline', 'notices', 'queue', 'work', 'cannot', 'stops', 'usage', 'deliveries']) show(id);
  document.title = 'rouse';
}

// `views` may be null, or with a problem be those of an earlier fetch.
function showState(views, problem, note) {
  const schedule = views?.snapshot.schedule;
  clock.stoppedMs = problem || !schedule?.alive ? schedule?.lastSweepMs : null;
  showAlarm(schedule, problem);
  show('note', note);
  document.querySelector('main').hidden = !views;
  if (!views) return;
  show('host', views.snapshot.host);
  show('zone', zoneWords());
  if (problem) show('condition');
  else showCondition(views.snapshot);
  showNeeds(views, problem);
  showTimeline(views);
  showNotices(views.snapshot);
  showQueue(views.queue, views.snapshot);
  showWork(views.summary);
  showCannot(views.snapshot);
  showStops(views.summary);
  showUsage(views.usage);
  showDeliveries(views.summary);
}
