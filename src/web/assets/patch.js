// Updating the page in place, so that the focus, what is open and what is scrolled all stay.

// A key says which element of a list an element is, wherever it comes.
const keyed = (key, node) => withAttributes(node, { 'data-key': key });
const disclosure = (key, ...children) => keyed(key, el('details', ...children));

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === 'style') old.style.cssText = value; // The page's policy forbids the attribute.
    else old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
  const unused = new Set(old.childNodes);
  const alike = new Map([...unused].map((node) => [identity(node), []]));
  unused.forEach((node) => alike.get(identity(node)).push(node));
  const wanted = [...fresh.childNodes].map((node) => {
    const match = alike.get(identity(node))?.shift();
    if (!match) return node;
    unused.delete(match);
    if (match.nodeType === Node.ELEMENT_NODE) {
      patchAttributes(match, node);
      patchChildren(match, node);
    } else if (match.data !== node.data) {
      match.data = node.data;
    }
    return match;
  });
  unused.forEach((node) => node.remove());
  wanted.forEach((node, i) => old.childNodes[i] === node || old.insertBefore(node, old.childNodes[i] ?? null));
}

function show(id, ...children) {
  const fresh = el('div', ...children);
  updateTimes(fresh);
  patchChildren(byId(id), fresh);
}

function isOnScreen(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// An element that changes its place loses the focus and its scroll, and pushes others about.
function keepingPlace(update) {
  const focused = document.activeElement;
  const scrolled = [...document.querySelectorAll('main :is(blockquote, pre)')]
    .map((node) => [node, node.scrollTop]);
  const anchor = [focused, ...document.querySelectorAll('details[open]')]
    .find((node) => node?.closest('main') && isOnScreen(node));
  const top = anchor?.getBoundingClientRect().top;
  update();
  focused?.focus({ preventScroll: true });
  for (const [node, scrollTop] of scrolled) node.scrollTop = scrollTop;
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
}
