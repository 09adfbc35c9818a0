// The specs' proxy adds this to the real page. It tells them what the page is like, and goes where they say.
const sound = new AudioContext();
let microphone = "asked";
(async () => (await navigator.mediaDevices.getUserMedia({ audio: true })).getAudioTracks()[0].readyState)()
  .catch(String)
  .then((outcome) => {
    microphone = outcome;
  });

setInterval(async () => {
  const session = await (await fetch("api/v1/session")).json();
  const account = {
    zones: document.querySelector("nav[aria-label=Zones]")?.innerText ?? "",
    size: `${innerWidth}x${innerHeight}`,
    sound: sound.state,
    microphone,
    panel: session.panel,
    rights: session.rights,
  };
  const order = await (await fetch("witness", { method: "POST", body: JSON.stringify(account) })).text();
  if (order) location.assign(order);
}, 300);
