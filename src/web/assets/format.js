// The page's four scripts are joined into one module: format, timeline, sections, live.
// Data reaches the page only as text nodes and attribute values.

const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

// The server's clock decides what is due or stale, so a wrong clock on a phone cannot.
const clock = {
  offset: 0,
  now() { return Date.now() + this.offset; },
};

const byId = (id) => document.getElementById(id);

// el('p.quiet', 'text', child); empty children are left out.
function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const dotted = (...parts) => parts.filter(Boolean).flatMap((part, i) => i ? [' · ', part] : [part]);
const badge = (tone, text) => el(`span.badge.${tone}`, text);

// A version 7 UUID starts with the time, so it takes more digits to tell two apart.
const shortId = (id) => id.slice(0, id[14] === '7' ? 13 : 8);

function span(ms) {
  const two = (big, bigUnit, small, smallUnit) =>
    `${Math.floor(big)} ${bigUnit}` + (small >= 1 ? ` ${Math.floor(small)} ${smallUnit}` : '');
  if (ms >= DAY) return two(ms / DAY, 'd', ms % DAY / HOUR, 'h');
  if (ms >= HOUR) return two(ms / HOUR, 'h', ms % HOUR / MINUTE, 'min');
  return ms >= MINUTE ? two(ms / MINUTE, 'min', 0) : two(Math.max(ms, 0) / SECOND, 's', 0);
}

const hourAndMinute = (ms) =>
  new Date(ms).toLocaleTimeString([], { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

function localTime(ms) {
  const date = new Date(ms);
  if (date.toDateString() === new Date(clock.now()).toDateString()) return hourAndMinute(ms);
  const day = Math.abs(ms - clock.now()) < 5 * DAY
    ? { weekday: 'short' } : { day: 'numeric', month: 'short' };
  return `${date.toLocaleDateString([], day)} ${hourAndMinute(ms)}`;
}

// "in 12 min" or "40 s ago", kept current by updateCountdowns.
const countdown = (ms) => withAttributes(el('time'), { datetime: new Date(ms).toISOString() });

function updateCountdowns(root) {
  for (const node of root.querySelectorAll('time')) {
    const left = Date.parse(node.dateTime) - clock.now();
    const text = left > 0 ? `in ${span(left)}` : `${span(-left)} ago`;
    if (node.textContent !== text) node.textContent = text;
  }
}

const disclosure = (key, ...children) => withAttributes(el('details', ...children), { 'data-key': key });

// Replaces a part of the page if it has changed, keeping what was open and where the focus was.
function show(id, ...children) {
  const old = byId(id), fresh = old.cloneNode();
  fresh.append(...children.flat().filter(Boolean));
  const keyOf = (node) => node?.closest('details')?.dataset.key;
  const open = new Set([...old.querySelectorAll('details[open]')].map(keyOf));
  const focused = old.contains(document.activeElement) && keyOf(document.activeElement);
  const disclosures = [...fresh.querySelectorAll('details')];
  for (const node of disclosures) node.open = open.has(keyOf(node));
  updateCountdowns(old);
  updateCountdowns(fresh);
  if (fresh.isEqualNode(old)) return;
  old.replaceChildren(...fresh.childNodes);
  disclosures.find((node) => keyOf(node) === focused)?.firstChild.focus({ preventScroll: true });
}

