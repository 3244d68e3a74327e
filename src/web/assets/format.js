// The page's scripts are joined into one module. This one makes elements and words.
// Data reaches the page only as text nodes and attribute values.

const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const UTC = { name: 'UTC', offsetMinutes: 0 };

// The server's clock decides what is due or stale, so a wrong clock on a phone cannot.
// Its zone is used too, as the views' own words and the messages have their times in it.
const clock = {
  offset: 0,
  zones: [],
  stoppedMs: null, // the last tick, if nothing later is known
  now() { return Date.now() + this.offset; },
  knownUntil() { return this.stoppedMs ?? this.now(); },
  zone(ms) { return this.zones.findLast((zone) => (zone.fromMs ?? 0) <= ms) ?? UTC; },
  // A date whose UTC fields are the server's local ones.
  local(ms) { return new Date(ms + this.zone(ms).offsetMinutes * MINUTE); },
};

const byId = (id) => document.getElementById(id);

// A terminal's colours and controls mean nothing here, and a change of direction could disguise text.
const printable = (text) => text
  .replace(/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))/g, '')
  .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');

// el('p.quiet', 'text', child); empty children are left out.
function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean)
    .map((child) => typeof child === 'string' ? printable(child) : child));
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const dotted = (...parts) => parts.filter(Boolean).flatMap((part, i) => i ? [' · ', part] : [part]);
const withCode = (text) => text.split('`').map((part, i) => i % 2 ? el('code', part) : part);
const badge = (tone, text) => el(`span.badge.${tone}`, text);

function span(ms) {
  const two = (big, bigUnit, small, smallUnit) =>
    `${Math.floor(big)} ${bigUnit}` + (small >= 1 ? ` ${Math.floor(small)} ${smallUnit}` : '');
  if (ms >= DAY) return two(ms / DAY, 'd', ms % DAY / HOUR, 'h');
  if (ms >= HOUR) return two(ms / HOUR, 'h', ms % HOUR / MINUTE, 'min');
  return ms >= MINUTE ? two(ms / MINUTE, 'min', 0) : two(Math.max(ms, 0) / SECOND, 's', 0);
}

const nameOf = (item) => item.title ?? item.personality;

// A place starts with the peer, which is also the name of a session that has no title.
const placeOf = ({ title, place = '', shortId }) =>
  [...place.split(', ').slice(title ? 0 : 1), shortId].filter(Boolean).join(', ');

const hourAndMinute = (ms) => clock.local(ms).toISOString().slice(11, 16);

// A time from the other side of a change of the clocks names its zone.
function localTime(ms) {
  const dayOf = (instant) => Math.floor(clock.local(instant) / DAY);
  const zone = clock.zone(ms);
  const time = hourAndMinute(ms) + (zone === clock.zone(clock.now()) ? '' : ` ${zone.name}`);
  if (dayOf(ms) === dayOf(clock.now())) return time;
  const day = Math.abs(ms - clock.now()) < 5 * DAY
    ? { weekday: 'short' } : { day: 'numeric', month: 'short' };
  return `${clock.local(ms).toLocaleDateString([], { ...day, timeZone: 'UTC' })} ${time}`;
}

// "in 12 min" or "40 s ago", and "12 min" since then. updateTimes keeps both current.
const countdown = (ms) => withAttributes(el('time'), { datetime: new Date(ms).toISOString() });
const elapsed = (ms) => withAttributes(countdown(ms), { class: 'elapsed' });

function updateTimes(root) {
  for (const node of root.querySelectorAll('time')) {
    const ms = Date.parse(node.dateTime), left = ms - clock.now();
    const text = node.className === 'elapsed' ? span(clock.knownUntil() - ms)
      : left > 0 ? `in ${span(left)}` : `${span(-left)} ago`;
    if (node.textContent !== text) node.textContent = text;
  }
}
