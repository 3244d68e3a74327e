// One lane for each session, under a strip for memory.

const SPAN_STATES = ['working', 'idle', 'waiting', 'stopped', 'reaped', 'killed'];
const MARK_KINDS = ['resumed', 'gave-up'];
const stateWord = (state) => state === 'reaped' ? 'closed' : state;
const STATE_TONES = { working: 'good', waiting: 'warn', stopped: 'bad', killed: 'bad', reaped: 'reap' };

// Samples come every 5 minutes. A longer gap is a time when rouse was not running.
const SAMPLE_GAP = 11 * MINUTE;

const STEPS_BEFORE_FOLD = 30;

const known = (names, name) => names.includes(name) ? name : 'unknown';

function scaleOf(hours) {
  const to = Math.ceil(clock.now() / MINUTE) * MINUTE, from = to - hours * HOUR;
  return {
    from, to, hours,
    knownUntil: clock.knownUntil(),
    percent: (ms) => Math.min(Math.max((ms - from) / (to - from), 0), 1) * 100,
  };
}

function placed(node, scale, fromMs, toMs) {
  node.style.left = `${scale.percent(fromMs)}%`;
  if (toMs) node.style.width = `${scale.percent(toMs) - scale.percent(fromMs)}%`;
  return node;
}

// Eight round local times, or six.
function gridTimes(scale) {
  const stepMinutes = { 24: 180, 12: 120, 3: 30 }[scale.hours], times = [];
  const QUARTER = 15 * MINUTE;
  for (let ms = Math.ceil(scale.from / QUARTER) * QUARTER; ms < scale.to; ms += QUARTER) {
    if (clock.local(ms) % (stepMinutes * MINUTE) === 0) times.push(ms);
  }
  return times;
}

function axis(scale) {
  const labels = gridTimes(scale)
    .filter((ms) => scale.percent(ms) > 4 && scale.percent(ms) < 93)
    .map((ms) => placed(el('span', hourAndMinute(ms)), scale, ms));
  return withAttributes(el('div.lane.axis', el('div.track', labels, el('span.now', 'now'))),
    { 'aria-hidden': true });
}

function memoryLane(samples, memory, scale) {
  const shown = samples.filter((sample) => sample.atMs >= scale.from - SAMPLE_GAP);
  const bars = shown.map((sample, i) => {
    const next = shown[i + 1]?.atMs ?? scale.knownUntil;
    const end = next - sample.atMs > SAMPLE_GAP ? sample.atMs + 5 * MINUTE : next;
    const bar = el(`i.${known(['normal', 'moderate', 'critical'], sample.pressure)}`);
    bar.style.height = `${100 - sample.availablePercent}%`;
    bar.title = `${localTime(sample.atMs)}: ${100 - sample.availablePercent}% in use, ${sample.pressure}`;
    return end > scale.from && placed(bar, scale, sample.atMs, end);
  });
  const peak = shown.length && `peak ${100 - Math.min(...shown.map((s) => s.availablePercent))}%`;
  const used = memory.totalKb && `${100 - Math.floor(100 * memory.availableKb / memory.totalKb)}% in use`;
  return el('div.lane',
    el('div.name', el('b', 'Memory'), el('span.quiet', dotted(used, peak))),
    withAttributes(el('div.track.memory', bars), { role: 'img', 'aria-label': 'Memory in use over time' }));
}

// The timeline cuts a span at its own start. Only the session can say when its present state began.
function withStart(part, session, cutMs) {
  if (part.fromMs > cutMs) return part;
  return !part.toMs && session ? { ...part, fromMs: session.sinceMs } : { ...part, isCut: true };
}

const startWords = (part) => `${part.isCut ? 'before ' : ''}${localTime(part.fromMs)}`;

function spanWords(part, scale) {
  const length = span((part.toMs ?? scale.knownUntil) - part.fromMs);
  return `${stateWord(part.state)}${part.reason ? ` (${part.reason})` : ''} for ${part.isCut ? 'over ' : ''}${length}`;
}

function track(spans, marks, scale) {
  const bars = spans.map((part) => withAttributes(
    placed(el(`i.${known(SPAN_STATES, part.state)}`), scale, part.fromMs, part.toMs ?? scale.knownUntil),
    { title: `${startWords(part)}: ${spanWords(part, scale)}` }));
  const pins = marks.map((mark) => withAttributes(
    placed(el(`b.mark.${known(MARK_KINDS, mark.kind)}`), scale, mark.atMs),
    { title: `${localTime(mark.atMs)}: ${mark.kind}` }));
  const grid = gridTimes(scale).map((ms) => placed(el('u'), scale, ms));
  return withAttributes(el('div.track', grid, bars, pins), { 'aria-hidden': true });
}

// The lane in words, for a keyboard, a finger or a screen reader.
function laneHistory(lane, session, spans, marks, scale) {
  const steps = [
    ...marks.map((mark) => [mark.atMs, localTime(mark.atMs), mark.kind.replace('-', ' ')]),
    ...spans.map((part) => [part.fromMs, startWords(part), spanWords(part, scale)]),
  ].sort((a, b) => a[0] - b[0]).map(([, when, words]) => el('li', el('span.when', when), words));
  const earlier = steps.slice(0, -STEPS_BEFORE_FOLD);
  return el('div.history',
    el('p.quiet', dotted(lane.sessionId, session?.cwd)),
    session?.lastReply && el('blockquote', session.lastReply),
    earlier.length && disclosure('earlier', el('summary.more', plural(earlier.length, 'earlier step')), el('ol', earlier)),
    el('ol', steps.slice(-STEPS_BEFORE_FOLD)));
}

function sessionLane(lane, session, scale, cutMs) {
  const spans = lane.spans.filter((part) => (part.toMs ?? scale.to) > scale.from)
    .map((part) => withStart(part, session, cutMs));
  const marks = lane.marks.filter((mark) => mark.atMs > scale.from);
  if (!spans.length && !session) return null;
  const last = lane.spans.at(-1), state = last && !last.toMs ? last.state : 'ended';
  const note = [session?.trouble, session?.next].filter(Boolean).join('; ');
  return disclosure(lane.sessionId,
    el('summary.lane',
      el('div.name', el('p', el('b', nameOf(lane)), ' ', el('span.quiet.place', dotted(placeOf(lane), lane.runtime))),
        badge(STATE_TONES[state] ?? 'plain', stateWord(state))),
      track(spans, marks, scale),
      note && el('div.note', sentence(note),
        // Once it has an incident, what it asks is shown under what needs the owner.
        session.asking && !session.incident && el('div.asking', askingRows(session.asking)))),
    laneHistory(lane, session, spans, marks, scale));
}

function legend() {
  return withAttributes(el('ul.legend',
    SPAN_STATES.map((state) => el('li', el(`i.${state}`), stateWord(state))),
    MARK_KINDS.map((kind) => el('li', el(`b.mark.${kind}`), kind.replace('-', ' ')))),
  { 'aria-hidden': true });
}

function showTimeline({ snapshot, timeline }) {
  const hours = Number(byId('range').querySelector(':checked').value);
  const scale = scaleOf(hours);
  const sessions = new Map(snapshot.sessions.map((session) => [session.sessionId, session]));
  const lanes = timeline.sessions
    .map((lane) => sessionLane(lane, sessions.get(lane.sessionId), scale, timeline.fromMs)).filter(Boolean);
  const others = dotted(
    timeline.omitted && `${plural(timeline.omitted, 'more session')} not shown`,
    snapshot.unwatched && `${plural(snapshot.unwatched, 'live session')} not watched`);
  show('timeline', axis(scale), memoryLane(timeline.memory, snapshot.memory, scale),
    lanes.length ? lanes : el('p.empty', 'No watched session ran in this time. ',
      el('code', 'rouse watch FOLDER'), ' adds a folder.'),
    el('div.foot', legend(), el('p.quiet', others)));
}

