// Fetching the views: at each event, and on a timer, since a quiet tick logs no event.

const ROUTES = {
  snapshot: 'fleet/v1/snapshot',
  timeline: 'fleet/v1/timeline',
  summary: 'fleet/v1/summary',
  queue: 'sessions/resume-queue',
};
const POLL = 20 * SECOND, RECONNECT = 2 * SECOND, PATIENCE = 15 * SECOND;

// The CGI may be mounted under any path.
const base = location.origin + location.pathname.replace(/\/?$/, '/');
const page = { token: null, views: null, stream: null, fetching: false, fetchAgain: false };

class Refusal extends Error {
  constructor(status, message) {
    super(message ?? `the server answered ${status}`);
    this.status = status;
  }
}

async function get(route, signal, headers) {
  const response = await fetch(base + route,
    { signal, headers: { Authorization: `Bearer ${page.token}`, ...headers } });
  if (response.ok) return response;
  throw new Refusal(response.status, (await response.json().catch(() => ({}))).error);
}

function askForToken(problem) {
  page.token = page.views = null;
  page.stream?.abort();
  localStorage.removeItem('rouse-token');
  document.querySelector('main').hidden = true;
  byId('sign-in').hidden = false;
  byId('token').focus();
  show('condition');
  showAlarm(null, problem);
}

async function fetchViews() {
  const signal = AbortSignal.timeout(PATIENCE);
  const fetchView = async (name) => (await get(ROUTES[name], signal)).json();
  // The snapshot is written last, so the views fetched after it are at least as new.
  const snapshot = await fetchView('snapshot');
  clock.offset = Date.parse(snapshot.ts) - Date.now();
  const [timeline, summary, queue] = await Promise.all(['timeline', 'summary', 'queue'].map(fetchView));
  return { snapshot, timeline, summary, queue };
}

async function refreshOnce() {
  try {
    page.views = await fetchViews();
  } catch (error) {
    if (error.status === 401) return askForToken('that token was not accepted');
    show('condition');
    return showAlarm(page.views?.snapshot, error instanceof Refusal ? error.message : 'rouse cannot be reached');
  }
  showAll(page.views);
  showAlarm(page.views.snapshot);
  document.querySelector('main').hidden = false;
  if (!page.stream && !document.hidden) listen();
}

async function refresh() {
  page.fetchAgain = true;
  if (page.fetching) return;
  page.fetching = true;
  try {
    while (page.fetchAgain && page.token) {
      page.fetchAgain = false;
      await refreshOnce();
    }
  } finally {
    page.fetching = false;
  }
}

// EventSource cannot send a token. What an event says does not matter here, only that it came.
async function listen() {
  page.stream = new AbortController();
  try {
    const response = await get('fleet/v1/events', page.stream.signal,
      { 'Last-Event-ID': page.views.snapshot.seq });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk, tail = ''; !(chunk = await reader.read()).done; tail = chunk.value.slice(-5))
      if ((tail + chunk.value).includes('\ndata:')) refresh();
  } catch {
    // The refresh below finds out what is wrong, and says so.
  }
  setTimeout(() => {
    page.stream = null;
    refresh();
  }, RECONNECT);
}

function useToken(token) {
  if (!token) return askForToken();
  page.token = token;
  localStorage.setItem('rouse-token', token);
  byId('sign-in').hidden = true;
  refresh();
}

// A fragment is never sent to a server, and is taken out of the address bar at once.
function start() {
  const linked = new URLSearchParams(location.hash.slice(1)).get('token');
  if (linked) history.replaceState(null, '', location.pathname);
  useToken(linked ?? localStorage.getItem('rouse-token'));
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  useToken(byId('token').value.trim());
  byId('token').value = '';
});
byId('range').addEventListener('change', () => showTimeline(page.views));
addEventListener('hashchange', start);
// A browser allows few connections to one server, so a hidden tab gives up its stream.
document.addEventListener('visibilitychange', () => document.hidden ? page.stream?.abort() : refresh());
setInterval(refresh, POLL);
setInterval(() => updateCountdowns(document), SECOND);
start();
