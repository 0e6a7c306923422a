// Calls the ResourceManager. The token stays in this tab, and no other origin can read it.
const TOKEN = 'bobbin.token';
const READ_MILLIS = 20_000;
const CHANGE_MILLIS = 300_000;

/** The status of a call that no active ResourceManager has answered. */
export const NO_ANSWER = 0;

/** Fires "change" when the tab has got a token or given it up, and "expiry" when the ResourceManager takes it no more. */
export const credentials = new EventTarget();

/** A call that has not succeeded. Its message is for the user. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const segment = encodeURIComponent;

/** @param {Response} response */
async function causeOf(response) {
  if (response.type === 'opaqueredirect') {
    return 'This ResourceManager is now a standby.';
  }
  if (response.status === 401) {
    const negotiates = response.headers.get('WWW-Authenticate') === 'Negotiate';
    return `Sign in for this${negotiates ? ', or give the browser a Kerberos ticket' : ''}.`;
  }
  const body = await response.json().catch(() => ({}));
  return body.RemoteException?.message ?? `The ResourceManager answers with status ${response.status}.`;
}

/**
 * @param {string} method
 * @param {string} path under /api/v1
 * @param {BodyInit | undefined} body
 * @param {string | null} token
 */
async function send(method, path, body, token) {
  const reads = method === 'GET';
  const response = await fetch(`/api/v1${path}`, {
    method,
    body,
    headers: token ? {Authorization: `Bearer ${token}`} : {},
    redirect: 'manual',
    signal: AbortSignal.timeout(reads ? READ_MILLIS : CHANGE_MILLIS),
  }).catch(() => {
    throw new Refusal(`The ResourceManager does not answer.${reads ? '' : ' It may have made the change all the same.'}`, NO_ANSWER);
  });
  if (!response.ok) {
    throw new Refusal(await causeOf(response), response.status);
  }
  return response;
}

/**
 * Gives up a token that has expired. What is only read is then asked for again without it.
 * @param {string} method
 * @param {string} path under /api/v1
 * @param {BodyInit} [body]
 */
export async function exchange(method, path, body) {
  const token = sessionStorage.getItem(TOKEN);
  try {
    return await send(method, path, body, token);
  } catch (failure) {
    if (!token || !(failure instanceof Refusal) || failure.status !== 401) {
      throw failure;
    }
    if (token === sessionStorage.getItem(TOKEN)) {
      sessionStorage.removeItem(TOKEN);
      credentials.dispatchEvent(new Event('expiry'));
    }
    if (method !== 'GET') {
      throw failure;
    }
    return send(method, path, body, sessionStorage.getItem(TOKEN));
  }
}

/** @returns {never} */
function cutShort() {
  throw new Refusal('The ResourceManager has stopped in the middle of its answer.', NO_ANSWER);
}

/** @type {(method: string, path: string, body?: BodyInit) => Promise<any>} */
export const change = async (method, path, body) => (await exchange(method, path, body)).json().catch(cutShort);

/** @param {string} path */
export const get = path => change('GET', path);

/**
 * Part of a list, and how long the whole is.
 * @param {string} path
 * @returns {Promise<{entries: any[], total: number}>}
 */
export async function getPage(path) {
  const response = await exchange('GET', path);
  return {entries: await response.json().catch(cutShort), total: Number(response.headers.get('X-Total-Count'))};
}

/** @param {string} path */
export const getText = async path => (await exchange('GET', path)).text().catch(cutShort);

/**
 * For `catch`: makes null of a refusal with one of these statuses.
 * @param {number[]} statuses
 */
export const unless = (...statuses) => (/** @type {unknown} */ failure) => {
  if (failure instanceof Refusal && statuses.includes(failure.status)) {
    return null;
  }
  throw failure;
};

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string} token */
export async function signIn(token) {
  if (!/^[!-~]+$/.test(token) || !await send('POST', '/session', undefined, token).catch(unless(401))) {
    throw new Refusal('That token is wrong, or has expired.', 401);
  }
  sessionStorage.setItem(TOKEN, token);
  credentials.dispatchEvent(new Event('change'));
}

export async function signOut() {
  // This ends the passes for applications' pages. Those of a token that has expired have ended with it.
  await send('DELETE', '/session', undefined, sessionStorage.getItem(TOKEN)).catch(() => {});
  sessionStorage.removeItem(TOKEN);
  credentials.dispatchEvent(new Event('change'));
}
