// The admin API. The token lives in sessionStorage, which, unlike a cookie, apps on other ports cannot reach.

const TOKEN = 'berth-token';

/** What went wrong and what to do. The status is 0 where no answer came. */
export class Failure extends Error {
  constructor(status, { problem, advice } = {}) {
    super(problem ?? (status ? `Berth answered with status ${status}.` : 'Berth did not answer.'));
    this.status = status;
    this.advice = advice ?? '';
  }
}

export const get = (endpoint, query) => call('GET', endpoint, query, { timeout: 60_000 });

export const post = (endpoint, query, options) => call('POST', endpoint, query, options);

/** Redeems the single-use ticket of a link from `berth console`, if the address holds one. */
export async function signIn() {
  const ticket = location.hash.slice(1);
  if (!ticket) return;
  history.replaceState(null, '', location.pathname);
  try {
    sessionStorage.setItem(TOKEN, (await post('sign-in', {}, { token: ticket })).token);
  } catch {
    // An earlier token may still be good. If it is not, the next request says so.
  }
}

// XMLHttpRequest, because fetch does not report the progress of an upload.
function call(method, endpoint, query, { body, onProgress, timeout, token = sessionStorage.getItem(TOKEN) } = {}) {
  return new Promise((resolve, reject) => {
    const parameters = Object.entries(query ?? {}).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const request = new XMLHttpRequest();
    request.open(method, `../../api/${endpoint}?${parameters.join('&')}`);
    if (token) request.setRequestHeader('Authorization', `Bearer ${token}`);
    request.responseType = 'json';
    request.timeout = timeout ?? 0;
    request.upload.onprogress = event => onProgress?.(event.loaded / event.total);
    request.onloadend = () => request.status === 200 && request.response
      ? resolve(request.response)
      : reject(new Failure(request.status, request.response ?? {}));
    request.send(body);
  });
}
