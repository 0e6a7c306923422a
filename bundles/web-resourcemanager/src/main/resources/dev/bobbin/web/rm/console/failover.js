// Takes the page to another ResourceManager, when its own has gone or become a standby.

const PROBE_MILLIS = 5000;

/** Their origins. They are read at once, while there is someone to ask. */
const others = fetch('/console/others.json').then(reply => reply.json()).catch(() => []);

/**
 * Another origin lets this page read nothing but a picture. Only an active ResourceManager serves one, and a standby refers to that.
 * @param {string} origin
 * @returns {Promise<string>}
 */
const probe = origin => new Promise((resolve, reject) => {
  const picture = new Image();
  picture.addEventListener('load', () => resolve(origin));
  picture.addEventListener('error', reject);
  setTimeout(reject, PROBE_MILLIS);
  picture.src = `${origin}/console/icon.svg?${Date.now()}`;
});

/** Does nothing unless this browser can reach an active one. The token stays behind. */
export async function followFailover() {
  const origin = await Promise.any((await others).map(probe)).catch(() => null);
  if (origin) {
    location.replace(`${origin}/${location.hash}`);
  }
}
