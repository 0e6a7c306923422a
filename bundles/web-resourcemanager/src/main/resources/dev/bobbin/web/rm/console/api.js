// Calls the ResourceManager. The token stays in this tab, and no other origin can read it.
const TOKEN = 'bobbin.token';

export const segment = encodeURIComponent;

async function exchange(method, path, body, token = sessionStorage.getItem(TOKEN)) {
  const headers = token ? {Authorization: `Bearer ${token}`} : {};
  const response = await fetch(`/api/v1${path}`, {method, headers, body}).catch(() => {
    throw new Error('The ResourceManager does not answer.');
  });
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({}));
    const message = refusal.RemoteException?.message ?? `The ResourceManager answers with status ${response.status}.`;
    throw Object.assign(new Error(message), {status: response.status});
  }
  return response;
}

export const get = async path => (await exchange('GET', path)).json();
export const getText = async path => (await exchange('GET', path)).text();
export const change = async (method, path, body) => (await exchange(method, path, body)).json();

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export async function signIn(token) {
  if (!/^[!-~]+$/.test(token)) {
    throw new Error('That is not a token.');
  }
  await exchange('POST', '/session', undefined, token);
  sessionStorage.setItem(TOKEN, token);
}

export async function signOut() {
  // This ends the passes for applications' pages. Those of a token that has expired have ended with it.
  await exchange('DELETE', '/session').catch(() => {});
  sessionStorage.removeItem(TOKEN);
}
