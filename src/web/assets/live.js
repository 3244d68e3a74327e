// Fetching the views: at each event, and on a timer, since a quiet tick logs no event.

const ROUTES = {
  snapshot: 'fleet/v1/snapshot',
  timeline: 'fleet/v1/timeline',
  summary: 'fleet/v1/summary',
  queue: 'sessions/resume-queue',
  usage: 'fleet/v1/usage',
};
const POLL = 20 * SECOND, RECONNECT = 2 * SECOND, PATIENCE = 15 * SECOND;

// The CGI may be mounted under any path.
const base = location.origin + location.pathname.replace(/\/?$/, '/');
const page = {
  token: null, views: null, stream: null, fetching: false, fetchAgain: false,
  note: null, // why the saved token is in use, and not the one given
};

// A browser may refuse its storage. The token then lasts only as long as the page.
function withStorage(use) {
  try {
    return use(localStorage, 'rouse-token');
  } catch {
    return null;
  }
}
const savedToken = () => withStorage((storage, key) => storage.getItem(key));
const saveToken = (token) => withStorage((storage, key) => token ? storage.setItem(key, token) : storage.removeItem(key));

class Refusal extends Error {
  constructor({ status, headers }, message) {
    super(message ?? `the server answered ${status}`);
    this.status = status;
    this.locked = headers.has('WWW-Authenticate');
  }
}

async function get(route, signal, headers) {
  const response = await fetch(base + route,
    { signal, headers: { Authorization: `Bearer ${page.token}`, ...headers } });
  if (response.ok) return response;
  throw new Refusal(response, (await response.json().catch(() => ({}))).error);
}

function forgetViews() {
  page.views = null;
  page.stream?.abort();
  clearAll();
}

function askForToken(problem) {
  page.token = page.note = null;
  forgetViews();
  showState(null, problem);
  byId('sign-in').hidden = false;
  byId('token').focus();
}

// Only a token that has itself been refused is forgotten.
function refuseToken(problem) {
  if (savedToken() === page.token) saveToken(null);
  const saved = savedToken();
  if (!saved) return askForToken(problem);
  useToken(saved, `${sentence(problem)}, so this browser's saved one is in use.`);
}

async function fetchViews() {
  const signal = AbortSignal.timeout(PATIENCE);
  const fetchView = async (name) => (await get(ROUTES[name], signal)).json();
  // The snapshot is written last, so the views fetched after it are at least as new.
  const snapshot = await fetchView('snapshot');
  clock.offset = Date.parse(snapshot.ts) - Date.now();
  clock.zones = snapshot.timeZones ?? [];
  const [timeline, summary, queue, usage] = await Promise.all(['timeline', 'summary', 'queue', 'usage'].map(fetchView));
  return { snapshot, timeline, summary, queue, usage };
}

async function refreshOnce() {
  const { token } = page;
  const outcome = await fetchViews().catch((error) => error);
  if (token !== page.token) return;
  if (outcome.status === 401) return refuseToken('that token was not accepted');
  if (outcome.locked) forgetViews();
  // While the server has no token, this one is still tried, and a new one can be given.
  byId('sign-in').hidden = !outcome.locked;
  const failed = outcome instanceof Error;
  if (!failed || !savedToken()) saveToken(token);
  if (!failed) page.views = outcome;
  const problem = failed && (outcome instanceof Refusal ? outcome.message : 'rouse cannot be reached');
  keepingPlace(() => showState(page.views, problem, page.note));
  if (!failed && !page.stream && !document.hidden) listen();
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

// People paste the whole link, and programs add quotes and characters that cannot be seen.
function tokenIn(text) {
  const visible = text.replace(/[\s\p{Cf}]/gu, '').replace(/^["'`<\p{Pi}\p{Pf}]+|["'`>\p{Pi}\p{Pf}]+$/gu, '');
  return visible.includes('#token=') ? linkedToken(visible.slice(visible.indexOf('#'))) : visible;
}

const linkedToken = (hash) => new URLSearchParams(hash.slice(1).replaceAll('+', '%2B')).get('token');

function useToken(token, note) {
  Object.assign(page, { token, note });
  if (!token) return askForToken();
  if (!/^[!-~]+$/.test(token)) return refuseToken('that token has a character that no token has, such as a curly quote');
  byId('sign-in').hidden = true;
  refresh();
}

// A fragment is never sent to a server, and is taken out of the address bar at once.
function start() {
  const linked = linkedToken(location.hash);
  if (linked) history.replaceState(null, '', location.pathname);
  useToken(linked ? tokenIn(linked) : savedToken());
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  useToken(tokenIn(byId('token').value));
  byId('token').value = '';
});
byId('range').addEventListener('change', () => showTimeline(page.views));
addEventListener('click', ({ target }) => target.matches('button.more') && unfold(target));
addEventListener('hashchange', start);
// A browser allows few connections to one server, so a hidden tab gives up its stream.
document.addEventListener('visibilitychange', () => document.hidden ? page.stream?.abort() : refresh());
setInterval(refresh, POLL);
setInterval(() => updateTimes(document), SECOND);
start();
