package manifest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func TestMistakesNameLineFieldAndRemedy(t *testing.T) {
	for name, c := range map[string]struct{ text, place, remedy string }{
		"misspelt field":     {object("Zone", "study", "\n  excluded: true\n  parnet: upstairs"), ":7: Zone study: spec.parnet: unknown field", `did you mean "parent"?`},
		"snake case":         {object("Zone", "study", "\n  display_name: Study"), ":6: Zone study: spec.display_name", `"displayName"`},
		"another word":       {object("Device", "lamp", "\n  area: study"), ":6: Device lamp: spec.area", `"zone"`},
		"name in spec":       {object("Zone", "study", "\n  name: Study"), ":6: Zone study: spec.name", `"displayName"`},
		"longer word":        {object("Device", "lamp", "\n  entity_id: light.a"), ":6: Device lamp: spec.entity_id", `"entity"`},
		"no likeness":        {object("Zone", "study", "\n  wallpaper: green"), "spec.wallpaper", "use one of aliases, "},
		"lost indentation":   {object("Zone", "study", "\naliases: [den]"), ":6: Zone study: aliases", "belongs at spec.aliases"},
		"misspelt required":  {object("Satellite", "hall", "\n  zonne: hall\n  paired: {}"), ":6: Satellite hall: spec.zonne", `"zone"`},
		"misspelt one-of":    {object("TTSEngine", "voice", "\n  hostd: {}"), "spec.hostd", `"hosted"`},
		"inside a map":       {object("Device", "tv", "\n  limits:\n    volume:\n      maximum: 60"), ":8: Device tv: spec.limits.volume.maximum", "max"},
		"in metadata":        {object("Zone", "study\n  lables: {a: b}", "{}"), ":5: Zone study: metadata.lables", `"labels"`},
		"text for a list":    {object("Zone", "study", "\n  aliases: den"), ":6: Zone study: spec.aliases: takes a list, not text", "brackets"},
		"number for text":    {object("Zone", "study", "\n  aliases:\n    - den\n    - 101"), ":8: Zone study: spec.aliases[1]: takes text", "quotes"},
		"bare no":            {object("Zone", "study", "\n  displayName: No"), "spec.displayName: takes text", "YAML reads yes, no"},
		"quoted boolean":     {object("Zone", "study", "\n  excluded: 'true'"), "spec.excluded: takes true or false", "without quotes"},
		"unit on a number":   {object("Device", "tv", "\n  limits: {volume: {max: 60%}}"), "spec.limits.volume.max: takes a number", "no quotes or unit"},
		"unquoted setting":   {object("VoiceProfile", "default", "\n  settings: {speed: 1.1}"), "spec.settings.speed: takes text", "quotes"},
		"empty item":         {object("Zone", "study", "\n  aliases:\n    - den\n    -"), "spec.aliases[1]", "fill it in"},
		"repeated item":      {object("Zone", "study", "\n  aliases:\n    - den\n    - den"), `:8: Zone study: spec.aliases[1]: "den" is listed twice`, "remove one"},
		"wrong choice":       {object("Device", "gate", "\n  risk: Sensitive"), ":6: Device gate: spec.risk", `did you mean "sensitive"?`},
		"out of range":       {object("Household", "home", "\n  retention: {journalDays: 0}"), "spec.retention.journalDays: 0 is out of range", "from 1 to 3650"},
		"past 32 bits":       {object("Satellite", "hall", "{zone: hall, node: {name: a, pulse: {socket: /run/p, userID: 99999999999}}}"), "spec.node.pulse.userID", "2147483647"},
		"not an amount":      {object("Household", "home", "{cluster: {storage: {size: 5 GB}}}"), "spec.cluster.storage.size", "5Gi"},
		"too long":           {object("Zone", "study", "{displayName: "+strings.Repeat("x", 256)+"}"), "spec.displayName: too long", "255"},
		"missing field":      {object("Satellite", "hall", "\n  paired: {}"), ":5: Satellite hall: spec.zone: missing", "zone that it is in"},
		"missing spec":       {object("Satellite", "hall", ""), "spec: missing", "add it"},
		"entity id for name": {object("Device", "light.desk_lamp", "{}"), ":4: Device light.desk_lamp: metadata.name", `"light.desk-lamp"`},
		"number for name":    {object("Zone", "101", "{}"), ":3: Zone: metadata", "quotes"},
		"no name":            {"apiVersion: nova.home.arpa/v1\nkind: Zone\n", ":1: Zone: metadata.name: missing", "add a name"},
		"misspelt kind":      {object("Zoen", "study", "{}"), ":2: Zoen study: kind", `"Zone"`},
		"wrong version":      {strings.Replace(object("Zone", "study", "{}"), "nova.home.arpa/", "", 1), ":1: Zone study: apiVersion", "nova.home.arpa/v1"},
		"forgotten marker":   {object("Zone", "a", "{}") + object("Zone", "b", "{}"), `:6: "apiVersion" is given twice`, `"---"`},
		"tabs":               {documents(object("Zone", "a", "{}"), object("Zone", "b", "\n\tparent: a")), ":12: not valid YAML", "spaces, not tabs"},
		"colon in text":      {object("Zone", "a", "\n  displayName: Up: top"), ":6: not valid YAML", "quotes"},
		"uneven indentation": {object("Zone", "a", "\n  parent: b\n excluded: true"), ":7: not valid YAML", "indentation"},
		"no-break space":     {strings.Replace(object("Zone", "a", "{}"), ": ", ":\u00a0", 1), "not valid YAML", "no-break spaces"},
		"Markdown fence":     {"```yaml\n" + object("Zone", "a", "{}"), ":1: not valid YAML", "backticks"},
		"bare list":          {`[{"kind": "Zone"}]`, ":1: holds a list", "---"},
		"not Unicode":        {object("Zone", "cafe", "{displayName: Caf\xe9}"), "house.yaml: the file is not Unicode", "UTF-8"},
		"text after the end": {"{apiVersion: nova.home.arpa/v1, kind: Zone, metadata: {name: a}}\n{kind: Zone}\n", "not valid YAML", ""},
		"in a List": {
			"apiVersion: v1\nkind: List\nitems:\n- apiVersion: nova.home.arpa/v1\n  kind: Zone\n  metadata: {name: a}\n  spec:\n    alias: [b]\n",
			":8: Zone a: spec.alias", `"aliases"`,
		},
		"in JSON": {
			"{\n\t\"apiVersion\": \"nova.home.arpa/v1\",\n\t\"kind\": \"Zone\",\n\t\"metadata\": {\"name\": \"a\"},\n\t\"spec\": {\"excluded\": 1}\n}",
			":5: Zone a: spec.excluded", "true or false",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, problems := read(c.text)
			wantOne(t, problems, "house.yaml", c.place, c.remedy)
		})
	}
}

func TestRulesRefuseWithTheFix(t *testing.T) {
	const (
		whisper = "role: recognition, hosted: {runtime: faster-whisper, model: small.en"
		onCard  = whisper + ", accelerator: {memoryMiB: 900}"
		chat    = "role: language, external: {protocol: openai, address: "
	)
	for _, c := range []struct{ kind, name, spec, field, fix string }{
		{"Household", "ours", "", "metadata.name", "set metadata.name to home"},
		{"Household", "home", "timeZone: Europe/Atlantis", "spec.timeZone", "IANA"},
		{"Household", "home", "timeZone: '+02:00'", "spec.timeZone", "IANA"},
		{"Household", "home", "homeAssistant: {url: 'homeassistant.local:8123'}", "spec.homeAssistant.url", "http://"},
		{"Household", "home", "homeAssistant: {tokenSecretRef: {name: a, key: ../../tls/ca.key}}", "spec.homeAssistant.tokenSecretRef.key", "such as token"},
		{"Household", "home", "homeAssistant: {tokenSecretRef: {name: '..', key: a}}", "spec.homeAssistant.tokenSecretRef.name", "name of a Secret"},
		{"Household", "home", "import: {exclude: [light.a, sensor]}", "spec.import.exclude[1]", "pattern"},
		{"Household", "home", "cluster: {ingress: {}}", "spec.cluster.ingress", "exactly one"},
		{"Household", "home", "cluster: {ingress: {traefik: {host: 192.168.1.4}}}", "spec.cluster.ingress.traefik.host", "not an IP address"},
		{"Household", "home", "cluster: {ingress: {tailscale: {hostname: nova.ts.net}}}", "spec.cluster.ingress.tailscale.hostname", "machine's name"},
		{"Zone", "loft", "parent: loft", "spec.parent", "inside itself"},
		{"Zone", "loft", "parent: Up Stairs", "spec.parent", "metadata.name"},
		{"Device", "lamp", "entity: light.desk-lamp", "spec.entity", "light.desk_lamp"},
		{"Device", "tv", "limits: {volume: {min: 61, max: 60.5}}", "spec.limits[volume]", "no higher"},
		{"Device", "tv", "limits: {volume: {}}", "spec.limits[volume]", "min, max or both"},
		{"Device", "tv", "limits: {targetTemperature: {max: 1}}", "spec.limits", "underscores"},
		{"Satellite", "hall", "zone: hall, paired: null", "spec", "paired: {}"},
		{"Satellite", "hall", "zone: hall, paired: {}, node: {name: a}", "spec", "exactly one"},
		{"Satellite", "hall.left", "zone: hall, paired: {}", "metadata.name", "at most 40"},
		{"Satellite", "hall", "zone: hall, node: {name: a, alsa: {}, pulse: {socket: /run/p}}", "spec.node", "not both"},
		{"Satellite", "hall", "zone: hall, node: {name: a, withholdMicrophone: true, pulse: {socket: /run/p}}", "spec.node", "needs alsa"},
		{"Satellite", "hall", "zone: hall, node: {name: a, pulse: {socket: native}}", "spec.node.pulse.socket", "full path"},
		{"VoiceProfile", "default", "wakeWords: ['?!']", "spec.wakeWords[0]", "in letters"},
		{"TTSEngine", "voice", "hosted: {runtime: moonshine, model: a}", "spec.hosted.runtime", "piper"},
		{"TTSEngine", "voice", "hosted: {runtime: piper, model: --help}", "spec.hosted.model", "model's name"},
		{"TTSEngine", "voice", "external: {protocol: nova, address: 'http://attic:7443'}", "spec.external.address", "no scheme"},
		{"InferenceEngine", "e", "role: language", "spec", "exactly one of hosted"},
		{"InferenceEngine", "e", "role: language, hosted: {runtime: piper, model: a}", "spec.hosted.runtime", "llama-server"},
		{"InferenceEngine", "e", whisper + ", contextSize: 4096}", "spec.hosted.contextSize", "only llama-server"},
		{"InferenceEngine", "e", whisper + ", cpuFallback: {}}", "spec.hosted.cpuFallback", "set accelerator too"},
		{"InferenceEngine", "e", onCard + ", cpuFallback: {runtime: moonshine}}", "spec.hosted.cpuFallback", "name a model"},
		{"InferenceEngine", "e", onCard + ", cpuFallback: {runtime: piper, model: a}}", "spec.hosted.cpuFallback.runtime", "for this role"},
		{"InferenceEngine", "e", whisper + ", accelerator: {memoryMiB: 1, minComputeCapability: sm_61}}", "spec.hosted.accelerator.minComputeCapability", "major.minor"},
		{"InferenceEngine", "e", chat + "'attic:8080'}", "spec.external.address", "base URL"},
	} {
		t.Run(c.kind+" "+c.spec, func(t *testing.T) {
			_, problems := read(object(c.kind, c.name, "{"+c.spec+"}"))
			wantOne(t, problems, ": "+c.field+": ", c.fix)
		})
	}
}

func TestProblemsDoNotRepeatSecrets(t *testing.T) {
	for _, spec := range []string{
		"{homeAssistant: {url: 'http://me:Hunter2@ha:8123'}}",
		"{homeAssistant: {tokenSecretRef: {name: Hunter2, key: token}}}",
		"{homeAssistant: {tokenSecretRef: Hunter2}}",
		"{homeAssistant: {token: Hunter2}}",
	} {
		_, problems := read(object("Household", "home", spec))
		if got := describe(problems); got == "" || strings.Contains(got, "Hunter2") {
			t.Errorf("%s: got %q, want a problem without the password", spec, got)
		}
	}
}

func TestEveryMistakeInAnObjectIsReportedAtOnce(t *testing.T) {
	_, problems := read(object("Device", "lamp", "\n  zone: Living Room\n  entity: lamp\n  colour: red"))
	if len(problems) != 3 {
		t.Fatalf("got\n%s\nwant three problems", describe(problems))
	}
}

func TestDefaultsAreFilledInButNotCountedAsWritten(t *testing.T) {
	entry := mustRead(t, object("Household", "home", "")).Entries[0]
	var household v1.Household
	if err := json.Unmarshal(entry.Object.GetJson(), &household); err != nil {
		t.Fatal(err)
	}
	spec := household.Spec
	if got := fmt.Sprint(spec.HomeAssistant.TokenSecretRef.Path(), " ", *spec.Retention.TranscriptHours, spec.Retention.JournalDays); got != "home-assistant/token 24 90" {
		t.Errorf("got defaults %s", got)
	}
	if strings.Contains(string(entry.Declared), "retention") {
		t.Errorf("got %s as written, want no defaults", entry.Declared)
	}
}

func TestTypedObjectsMatchTheirManifests(t *testing.T) {
	wire, err := manifest.Object(&v1.Device{
		ObjectMeta: metav1.ObjectMeta{Name: "tv", Namespace: "nova", UID: "u", Generation: 7},
		Spec:       v1.DeviceSpec{Spoken: new(false), Limits: map[string]v1.Limit{"volume": {Min: new(5.0), Max: new(60.5)}}},
		Status:     v1.DeviceStatus{Entity: "media_player.tv"},
	})
	if err != nil {
		t.Fatal(err)
	}
	admitted, problems := manifest.Admit(wire)
	want := asJSON(mustRead(t, object("Device", "tv", "{spoken: false, limits: {volume: {min: 5, max: 60.5}}}")))
	if string(admitted.GetJson()) != want || admitted.GetGeneration() != 7 {
		t.Errorf("got %v %s\nwant %s at generation 7", admitted, describe(problems), want)
	}
}

func TestAnObjectCannotPassAsAnother(t *testing.T) {
	household := mustRead(t, object("Household", "home", "{}")).Entries[0].Object
	_, problems := manifest.Admit(&resourcesv1.Object{Kind: "Zone", Name: "home", Json: household.GetJson()})
	wantOne(t, problems, `its JSON is that of "Household home"`)
	_, problems = manifest.Admit(&resourcesv1.Object{Kind: "Zone", Name: "home", Json: []byte("{")})
	wantOne(t, problems, "not a JSON object")
}

func FuzzAnyFileIsReadOrExplained(f *testing.F) {
	f.Add(documents(object("Zone", "a", "{parent: b}"), object("Device", "b", "{limits: {volume: {max: 1}}}")))
	f.Add("kind: ZoneList\napiVersion: nova.home.arpa/v1\nitems: [&a {metadata: {name: a}, spec: {'': 1}}, *a, 3]\n...\n")
	f.Add(`{"kind":"Household","apiVersion":"nova.home.arpa/v1","metadata":{"name":"home"},"spec":{"timeZone":1}} null`)
	f.Fuzz(func(t *testing.T, text string) {
		set, problems := read(text)
		for _, problem := range problems {
			if problem.GetFile() == "" || problem.GetMessage() == "" || problem.GetRemedy() == "" {
				t.Errorf("got %v, want a file, a message and a remedy", problem)
			}
		}
		for _, entry := range set.Entries {
			if again, problems := manifest.Admit(entry.Object); string(again.GetJson()) != string(entry.Object.GetJson()) {
				t.Errorf("%s was accepted once, then got %v %s", entry.Object.GetJson(), again, describe(problems))
			}
		}
	})
}
