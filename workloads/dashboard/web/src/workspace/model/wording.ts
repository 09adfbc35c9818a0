import type { Schema } from "./schema";
import type { Path } from "./spec";

type Words = readonly [label: string, help?: string];

/**
 * Plain words for fields, by "Kind.path", by path or its last two names, or by a field's own name.
 * A field that is not here is named after its key, and explained by its schema.
 */
const FIELDS = new Map<string, Words>(
  Object.entries({
    displayName: ["Name", ""],
    aliases: ["Other names", "Nova answers to these as well."],
    "Zone.parent": ["Part of", ""],
    "Zone.excluded": ["Leave out of broad commands", "“Turn off the lights” skips this zone, unless it is named."],
    "Zone.presets": [
      "Presets",
      "Set the whole zone with one touch. One named On, Bright or Soft takes the place of the built-in one.",
    ],
    "Zone.wakeless": ["Commands without a wake word", "A television can say one too, so try it out first."],
    "Zone.climate": ["Climate", "Nova holds a temperature here with the equipment that you choose."],
    "Zone.climate.sensor": [
      "Thermometer",
      "A unit's own is warmed and cooled by the unit, so one in the room is better.",
    ],
    "Zone.climate.airConditioners": ["Air conditioners and heat pumps", "Nova rests their compressors between starts."],
    minTarget: ["Lowest target"],
    maxTarget: ["Highest target"],
    pollingSeconds: ["Seconds that the equipment takes to report"],
    staleMinutes: ["Minutes that the thermometer may be silent"],
    suspendMinutes: ["Minutes to leave a person's own setting alone"],
    oneWayByVoice: ["One way by voice"],
    "Person.limits": ["Limit by room and hour", "For a child or a guest, while signed in or recognised by voice."],
    "limits.zones": ["Rooms", "Everywhere, unless you tick some."],
    "limits.hours": ["Hours", "At other times they can only switch things off."],
    "grants.name": ["What it is for", "Its uses are counted under this name."],
    "grants.capability": ["What they may set", ""],
    "grants.devices": ["Devices", ""],
    "grants.zones": ["And everything in", ""],
    "grants.until": ["Expires", ""],
    "hours.from": ["From", ""],
    "hours.until": ["Until", ""],
    "Calendar.person": ["Whose it is", "A person's calendar is seen and heard by them alone, unless it is shared."],
    "Calendar.shared": ["Share it with everyone", "Wall panels and guests see it too."],
    "Calendar.color": ["Colour", ""],
    "Calendar.entity": ["Calendar in Home Assistant", ""],
    "Calendar.ics": ["Published calendar", "Its app offers the address under sharing, publishing or subscribing."],
    "Calendar.ics.urlSecretRef": ["Secret address"],
    "Calendar.caldav": [
      "CalDAV account",
      "Its password is given on the host, never on a page. iCloud takes only an app-specific one.",
    ],
    "Calendar.caldav.passwordSecretRef": ["Password's secret", ""],
    "Channel.people": ["Who is reached", "Whoever holds a Telegram or Discord account talks to Nova as that person."],
    "people.person": ["Person", ""],
    "Channel.homeAssistant": ["Home Assistant", "It needs no settings."],
    "Channel.ntfy": ["ntfy", ""],
    "Channel.ntfy.url": ["Server"],
    "Channel.ntfy.tokenSecretRef": ["Needs a token", "A token is given in the channel's manifest."],
    "Monitor.every": ["How often"],
    "Monitor.tell": ["Tell", "With nobody ticked, whoever it belongs to, or else the owners."],
    "Monitor.person": ["Whose it is", "Nova answers questions about it for that person alone."],
    "Monitor.containing": ["Only with these words"],
    "Monitor.feed.url": ["Address", ""],
    "Monitor.page.url": ["Address", ""],
    "Monitor.page.selector": ["Which part", "A CSS selector, such as .price or #status."],
    "Monitor.query.text": ["Search for", ""],
    "Household.reminders.tell": ["Send reminders to", "Their phones get each one, through their channels."],
    "DeviceAdapter.mqtt": ["MQTT", "An adapter is added in its manifest, never on a page."],
    "DeviceAdapter.mqtt.tls": ["TLS"],
    "DeviceAdapter.spoken": ["Speech reaches its devices"],
    "Webhook.url": ["Address", "A webhook is added in its manifest, never on a page."],
    "Webhook.urlSecretRef": ["Secret address"],
    "Webhook.signingSecretRef": ["Signing key's secret", ""],
    "Camera.entity": ["Camera in Home Assistant", "It gives a picture a second."],
    "Camera.rtsp": ["Video stream (RTSP)", ""],
    "Camera.rtsp.username": ["User name", ""],
    "Camera.rtsp.passwordSecretRef": ["Needs a password", "A camera with a password is set up in its manifest."],
    "Camera.viewers": ["Who sees it live", "Recordings are always for adults alone."],
    "Camera.recording": ["Record", "Keeps the last hours, without sound, to look back through."],
    "Camera.recording.minutes": ["Minutes to keep", ""],
    "Camera.recording.megabytes": ["Most disk space, in MB", "The oldest footage goes when either limit is reached."],
    "Camera.encoding": ["Video", "Converting it to H.264 lets every browser play it, and takes far more work."],
    "Camera.watchdog": ["When the picture stops", ""],
    "Camera.watchdog.timeoutSeconds": ["Seconds to wait"],
    "Tariff.price": [
      "Standard price",
      "As on your bill, such as 24.31p, 31 ct or 0.2431. If the bill adds tax afterwards, add it here: 23.15p + 5%.",
    ],
    dailyCharge: ["Daily charge", "The standing or supply charge."],
    exportPrice: ["Paid for exports", ""],
    rates: ["Rates by time or season", "Such as a night rate. The first that matches applies."],
    "rates.until": ["Until", "It may be on the next day. With neither time, the rate lasts all day."],
    "rates.from": ["From", ""],
    "rates.price": ["Price", ""],
    "rates.exportPrice": ["Paid for exports", "Only if it differs at these times."],
    "season.first": ["First day", ""],
    "season.last": ["Last day", ""],
    tiers: ["Tiers", "Prices that take over once so much has been used."],
    tiersPer: ["Tiers start again", ""],
    "tiers.above": ["After", ""],
    live: ["Live price", "From a sensor, whenever no rate applies. The standard price stands in while it has none."],
    liveExport: ["Live price for exports", ""],
    changes: ["Price changes", "Earlier days keep their prices. Fill in every price, even those that stay the same."],
    "Household.energy": ["Energy", "With no meter, Nova adds up the devices."],
    importMeter: ["Meter of what you buy", "A running total in kWh is best, as it counts on while Nova is off."],
    exportMeter: ["Meter of what you export", ""],
    powerMeter: ["Meter of power now", "It reads below zero while you export. It is enough by itself."],
    "Household.energy.billing": ["Billing period", "Calendar months, unless you set this."],
    "Household.energy.billing.start": ["First day of any one bill", ""],
    maxKilowatts: [
      "Most that your supply can carry, in kW",
      "A reading beyond it is a fault, and is not counted. 50 when empty.",
    ],
    keepYears: ["Years of history to keep", "5 when empty."],
    "Device.power": ["Electricity", "For the Energy page. A plug that measures power needs nothing here."],
    "Device.power.watts": ["When fully on", "Beyond its standby."],
    standbyWatts: ["On standby", ""],
    "Device.power.meter": ["Measured by", ""],
    "Device.power.ignored": ["Leave off the Energy page", "As for a solar inverter."],
    "Zone.lighting": [
      "Lamps follow the day",
      "Only lamps that are on. One that somebody sets is left alone until it is next switched off.",
    ],
    "Zone.lighting.dimming": ["Evening dimming", "Lamps dim little by little through the evening."],
    "Zone.lighting.dimming.nightPercent": ["Brightness at night, in percent", ""],
    "Zone.lighting.white": ["Sun-following white", "White lamps grow warmer as the sun goes down."],
    "Zone.lighting.white.dayKelvin": ["White by day, in kelvin", "Fewer kelvin are warmer."],
    "Zone.lighting.white.nightKelvin": ["White after dusk, in kelvin", ""],
    "Zone.lighting.only": ["Only these lamps", "With none ticked, every lamp that “the lights” reaches."],
    "Zone.lighting.except": ["Never these lamps", ""],
    "Routine.zone": ["Zone", "Its card is on this zone's screen, and its steps act here unless they say otherwise."],
    "Routine.triggers": ["When", "Any one of these starts it. So does Run, on the panel."],
    "Routine.conditions": ["Only if", "All of these must hold."],
    "Routine.steps": ["Steps", "A routine never does what needs an adult's tap, such as unlocking a door."],
    "announce.text": ["Words"],
    "Routine.whileRunning": ["If it is triggered while it runs", "Starting again suits a light that motion keeps on."],
    "Routine.catchUpMinutes": ["Minutes that it may start late", "For when Nova was not running at its time."],
    "Device.zone": ["Zone", ""],
    "Device.shown": ["Show on panels", ""],
    "Device.spoken": ["Control by voice", ""],
    "Device.excluded": ["Leave out of broad commands", "“Turn off the lights” skips it. Its own name still works."],
    "Device.inEverything": ["Include in “everything”", "“Turn everything off” skips switches and plugs unless told."],
    "Device.risk": ["Who may use it", "A voice can be a recording, so some things should need an adult's tap."],
    "Device.limits": ["Limits", "Nobody can set it beyond these through Nova."],
    "Device.entity": ["Entity in Home Assistant", "Such as light.desk_lamp."],
    "Satellite.zone": ["Zone", "“Turn on the lights”, said to it, means this zone."],
    "Satellite.paired": ["Pairing", "Pair it under this satellite's name with `nova pair`."],
    "Satellite.esphome": ["ESPHome device"],
    "Satellite.wyoming": ["Wyoming satellite"],
    "Satellite.node": ["Its machine"],
    withholdMicrophone: ["Loudspeaker only", "Its pod is given no microphone. This needs ALSA."],
    wled: ["Light strip"],
    "Panel.node": ["Kiosk in the cluster"],
    "Panel.zone": ["Zone", "The panel returns here at rest."],
    "Panel.theme": ["Theme", ""],
    "Panel.lite": ["Lite mode"],
    "Panel.face": ["Show the face at rest"],
    assistantName: ["Name", ""],
    wakeWords: ["Wake words", "Its name, unless you add some. A word that is rare in conversation works best."],
    "VoiceProfile.pronouns": ["Pronouns", "Such as she/her or it/its."],
    "VoiceProfile.style": ["Manner", "How it words its longer answers, such as “Warm and brief.”"],
    ttsEngine: ["Voice engine", ""],
    "VoiceProfile.voice": ["Voice", ""],
    "VoiceProfile.settings": ["Delivery", ""],
    followUpSeconds: [
      "Seconds to keep listening",
      "After a reply, a further request needs no wake word for this long.",
    ],
    duckPercent: ["Music's volume while it listens, in percent", "With 100, music is left alone."],
    "VoiceProfile.shadow": ["Trial mode", "It notes what it overhears, and neither acts nor answers."],
    "VoiceProfile.recognition": ["Hearing", ""],
    vocabulary: ["Words to listen out for"],
    "Theme.light": ["Colours by day", ""],
    "Theme.dark": ["Colours after sunset", ""],
    "Theme.radius": ["Roundness of corners", ""],
    "Person.until": ["Access ends", "For a guest who is leaving, say. Never, when empty."],
    tailscaleLogin: ["Tailscale login"],
    "App.icon": ["Picture", ""],
    "App.roles": ["Who may use it"],
    "App.people": ["And these people", ""],
    forwardAuth: ["Sign in through Nova"],
    trustOnSameHost: [
      "Trust it on Nova's own host name",
      "Its scripts could then control the house as whoever has it open. A host name of its own is safer.",
    ],
    "Household.timeZone": ["Time zone", ""],
    "Household.units": ["Units", ""],
    "units.temperature": ["Temperature", ""],
    "Household.voiceProfile": ["Assistant's profile", ""],
    "Household.panels": ["Panels", ""],
    "panels.theme": ["Theme", ""],
    dimFrom: ["Dim from", ""],
    dimUntil: ["Dim until", "With both times the same, panels never dim."],
    "Household.reminders": ["Reminders", "The reminders themselves are on the panel's Today page."],
    "reminders.snoozeMinutes": ["Minutes to snooze", "10 when empty."],
    "reminders.defaultTime": ["Time for an imported date without one", "09:00 when empty."],
    "Household.alerts": ["Alerts", "Nova watches for smoke, leaks and doors left open without any of this."],
    "alerts.quietFrom": ["Quiet from", "What can wait is told when the quiet hours end."],
    "alerts.quietUntil": ["Quiet until", "With both times the same, there are no quiet hours."],
    "alerts.sleepSigns": ["Signs that someone sleeps"],
    "alerts.summaryAt": ["Morning summary at", ""],
    "alerts.summaryZone": ["Say it aloud in"],
    "alerts.watches": ["Changes to the watches", ""],
    "watches.name": ["Watch for", ""],
    "watches.paused": ["Switch it off", ""],
    "watches.ceiling": ["Go no further than", ""],
    "watches.urgency": ["In the quiet hours", ""],
    "watches.afterMinutes": ["Minutes to wait"],
    "watches.ignore": ["Leave out", ""],
    "watches.routine": ["Routine to run unasked"],
    "watches.purpose": ["Why", "For whoever reviews this later."],
    "Household.outside": ["Reaching out", "The web lookup and background tasks are turned on in the manifest."],
    "Household.speakers": ["Telling voices apart", "Leave these empty to use the speaker model's own."],
    "Household.speakers.threshold": ["How alike a voice must be", ""],
    "Household.speakers.margin": ["Lead over the next person", ""],
    "Household.weather": ["Weather", ""],
    "weather.device": ["Forecast from", ""],
    "weather.map": [
      "Show a map",
      "This leaves the house: OpenStreetMap, or the server below, learns your internet address and where you live to within 40 km.",
    ],
    "weather.radar": [
      "Show rain radar",
      "This leaves the house: RainViewer, or the server below, learns your internet address, your region and when someone looks.",
    ],
    mapURL: ["Another map server"],
    mapCredit: ["Credit for another map", "Whom another map server asks you to credit."],
    radarURL: ["Another radar server"],
    retention: ["Records"],
    transcriptHours: ["Hours to keep what was said", "With 0, it is not kept at all."],
    journalDays: ["Days to keep what was done", ""],
    homeAssistant: ["Home Assistant", ""],
    "Household.import": ["What to take from Home Assistant"],
    "import.include": ["Only these"],
    "import.exclude": ["Never these"],
    "Household.engines": ["Engines in use", ""],
    "Household.documents": ["Documents"],
    "documents.folders": ["Watched folders"],
    backup: ["Scheduled backups"],
    claimName: ["Volume claim"],
    everyHours: ["Hours between backups"],
    recipients: ["Public keys to encrypt to"],
    wyomingServer: ["Let Home Assistant's Assist use Nova"],
    url: ["Address"],
    tokenSecretRef: ["Access token's secret"],
    apiKeySecretRef: ["Needs a key"],
    encryptionKeySecretRef: ["Encryption key's secret"],
    "InferenceEngine.role": ["Job", ""],
    hosted: ["Run by Nova"],
    external: ["Your server"],
    accelerator: ["Use a graphics card"],
    "hosted.accelerator.memoryMiB": ["Memory on the card, in MiB", "Engines are packed onto cards by this figure."],
    memoryMiB: ["Memory, in MiB"],
    minComputeCapability: ["Oldest card that will do", "A CUDA compute capability: 6.1 is a GTX 1070."],
    cpuFallback: ["Keep a stand-by on the processor", "It answers while no card can."],
    alsa: ["Use the sound devices directly"],
    pulse: ["Go through PulseAudio or PipeWire"],
  }) as [string, Words][],
);

const CHOICES = new Map(
  Object.entries({
    "risk.ordinary": "Anyone at home",
    "risk.sensitive": "Only a signed-in adult",
    "urgency.patient": "Wait",
    "urgency.waking": "Speak up",
    "urgency.lifeSafety": "Sound as a smoke alarm does",
    "wakeless.act": "Carry them out",
    "wakeless.shadow": "Only note them, as a trial",
    "whileRunning.ignore": "Carry on",
    "whileRunning.restart": "Start again",
    "role.recognition": "Hearing",
    "role.language": "Language model",
    "role.speaker": "Telling voices apart",
    "role.embedding": "Comparing texts",
    "role.synthesis": "Speaking",
    "tiersPer.day": "Each day",
    "tiersPer.period": "With each bill",
    "protocol.openai": "OpenAI",
    "oneOf.paired": "A computer that runs nova-satellite",
    "oneOf.esphome": "An ESPHome voice device",
    "oneOf.wyoming": "A Wyoming satellite",
    "oneOf.node": "A machine in the cluster",
    "oneOf.ics": "An address, as Google, Outlook or a school publishes it",
    "oneOf.caldav": "An account at iCloud, Fastmail or Nextcloud",
    "oneOf.homeAssistant": "Home Assistant's phone app",
    "oneOf.ntfy": "The ntfy app",
    "oneOf.feed": "A news feed",
    "oneOf.page": "A part of a web page",
    "oneOf.query": "A search of the web",
    "oneOf.hosted": "Nova",
    "oneOf.external": "A server of your own",
    "oneOf.entity": "Home Assistant",
    "oneOf.rtsp": "A video stream (RTSP)",
    "viewers.adults": "Adults",
    "viewers.household": "The household and its wall panels",
    "viewers.everyone": "Guests too",
    "encoding.copy": "Keep it as it comes",
    "encoding.software": "Convert it on the processor",
    "encoding.nvenc": "Convert it on an NVIDIA card",
    "encoding.vaapi": "Convert it on Intel or AMD graphics",
    "capability.color": "Colour",
    "capability.color_temperature": "Warmth",
  }),
);

/** What a choice comes to while nothing is chosen and nothing is inherited. */
const UNCHOSEN = new Map(
  Object.entries({
    "Zone.parent": "The house itself",
    "Zone.wakeless": "Ignore them",
    "Device.zone": "No zone",
    "Camera.zone": "Its device's, if it has one",
    "Tariff.tiersPer": "With each bill, unless you choose",
    "App.icon": "Its initial",
    "Panel.zone": "The whole house",
    "Routine.zone": "The whole house",
    "Panel.theme": "The household's",
    "Household.timeZone": "As in Home Assistant",
    "Household.units.temperature": "As in Home Assistant",
  }),
);

/** What one item of a list is called, by the list's name. */
const ITEMS = new Map(
  Object.entries({
    rates: "rate",
    tiers: "tier",
    changes: "change",
    grants: "grant",
    watches: "watch",
    hours: "time",
    people: "person",
  }),
);

/** A sentence that makes sense only to someone who writes manifests. */
const JARGON = /metadata\.|\b(spec|status)\.\w|\{\}|in quotes/;

function wordsFor(kind: string, path: Path): Words | undefined {
  const field = path.join(".");
  const ending = path
    .filter((step) => !/^\d+$/.test(step))
    .slice(-2)
    .join(".");
  return FIELDS.get(`${kind}.${field}`) ?? FIELDS.get(field) ?? FIELDS.get(ending) ?? FIELDS.get(path.at(-1) ?? "");
}

/** "followUpSeconds" is "Follow up seconds". */
export function spell(key: string): string {
  const words = key.replaceAll(/(?<=[a-z0-9])[A-Z](?=[a-z])/g, (it) => ` ${it.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1).replaceAll(/[_-]|(?<=[a-z])(?=[A-Z])/g, " ");
}

export function labelOf(kind: string, path: Path): string {
  const key = path.at(-1) ?? "";
  if (/^\d+$/.test(key)) return `${spell(ITEMS.get(path.at(-2) ?? "") ?? "number")} ${Number(key) + 1}`;
  return wordsFor(kind, path)?.[0] ?? spell(key);
}

/** The words on the button that lengthens a list. */
export function addingTo(kind: string, path: Path): string {
  const item = ITEMS.get(path.at(-1) ?? "");
  return item ? `Add a ${item}` : `Add to ${labelOf(kind, path)}`;
}

/** A field's label after those of the groups around it. */
export function fullLabelOf(kind: string, path: Path): string {
  return path.map((_, at) => labelOf(kind, path.slice(0, at + 1))).join(" › ");
}

export function withoutJargon(text: string): string {
  const sentences = text.replaceAll(/\s+/g, " ").split(/(?<=\.) (?=[A-Z"])/);
  return sentences.filter((it) => !JARGON.test(it)).join(" ");
}

export function helpOf(kind: string, path: Path, schema: Schema): string {
  // The list has already explained its items.
  if (/^\d+$/.test(path.at(-1) ?? "")) return "";
  return wordsFor(kind, path)?.[1] ?? withoutJargon(schema.description ?? "");
}

export function choiceOf(key: string | undefined, choice: string): string {
  return CHOICES.get(`${key}.${choice}`) ?? spell(choice);
}

export function capabilityLabel(name: string): string {
  return choiceOf("capability", name);
}

export function unchosenOf(kind: string, path: Path): string {
  return UNCHOSEN.get(`${kind}.${path.join(".")}`) ?? "Automatic";
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}
