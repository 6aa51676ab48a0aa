// Reloads the page when berth dev has acted on a save.
(() => {
  const {state, posted} = document.currentScript.dataset;
  const isError = document.documentElement.id === 'berth-error';
  let asking;

  // A browser opens only a few connections to one host, so a tab that is out of sight gives its own up.
  async function follow() {
    asking?.abort();
    const {signal} = asking = new AbortController();
    while (!document.hidden && !signal.aborted) {
      try {
        const answer = await fetch('/.berth/changes?' + state, {signal});
        if (!answer.ok) throw new Error(answer.statusText);
        if (await answer.text() !== state) return reload();
      } catch {
        await new Promise(resolve => setTimeout(resolve, 500)); // berth dev may be restarting.
      }
    }
  }

  // Reloading the answer to a form would send the form again.
  function reload() {
    if (posted !== 'true') location.reload();
    else if (isError) history.back();
  }

  document.addEventListener('visibilitychange', follow);
  follow();
})();
