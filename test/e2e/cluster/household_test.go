//go:build e2e

package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/realhass"
)

func helm(ctx context.Context, verb, tag string) {
	GinkgoHelper()
	cluster.do(ctx, "run", "helm", verb, "nova", "charts/nova", "--namespace", systemNamespace, "--create-namespace",
		"--set", "image.tag="+tag, "--set", "image.pullPolicy=Never", "--set", "doctor.wait=0s",
		// The nodes share this machine's / and /dev.
		"--set", "nodeAgent.driverRoot="+driverRoot, "--set", "nodeAgent.soundDir=/var/lib/nova-sound")
}

// sample reads a shipped manifest, with the edits that its comments ask of a household.
func sample(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(checkout, "config", "samples", path))
	Expect(err).NotTo(HaveOccurred())
	return strings.NewReplacer(
		"http://homeassistant.home.arpa:8123", homeAssistant.URL,
		"# homeNode: attic", "homeNode: "+hall,
		"name: attic", "name: "+hall,
		"alsa: {}", "pulse: {socket: "+pulseDir+"/native}",
	).Replace(string(text))
}

func nova(ctx context.Context, arguments ...string) (string, error) {
	return cluster.try(ctx, "", append([]string{"run", novaBinary, "--namespace", namespace}, arguments...)...)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

// expectReady fills the object in, and demands that it is ready at its present generation.
func expectReady(ctx context.Context, g Gomega, object v1.Object) {
	g.Expect(cluster.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	g.Expect(meta.FindStatusCondition(object.Common().Conditions, v1.ConditionReady)).To(
		And(Not(BeNil()), HaveField("Status", metav1.ConditionTrue), HaveField("ObservedGeneration", object.GetGeneration())), object.GetName())
}

func isReady(pod corev1.Pod) bool {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue && pod.DeletionTimestamp == nil
		}
	}
	return false
}

func novaPods(ctx context.Context, g Gomega) []corev1.Pod {
	pods, err := cluster.pods(ctx, client.MatchingLabels{workload.LabelName: "nova"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(pods).NotTo(BeEmpty())
	return pods
}

func onlyPod(ctx context.Context, g Gomega, labels client.MatchingLabels) corev1.Pod {
	pods, err := cluster.pods(ctx, labels)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(len(pods)).To(Equal(1), "pods with %v", labels)
	return pods[0]
}

// awaitHousehold returns once every pod runs that tag, and every object is ready.
func awaitHousehold(ctx context.Context, tag string) {
	GinkgoHelper()
	Eventually(ctx, func(g Gomega) {
		for _, pod := range novaPods(ctx, g) {
			g.Expect(pod.Spec.Containers[0].Image).To(HaveSuffix(":"+tag), pod.Name)
			g.Expect(isReady(pod)).To(BeTrue(), "%s is ready", pod.Name)
		}
		for _, object := range []v1.Object{
			&v1.Household{ObjectMeta: named(v1.HouseholdName)}, &v1.VoiceProfile{ObjectMeta: named("default")},
			&v1.InferenceEngine{ObjectMeta: named("recognition")}, &v1.TTSEngine{ObjectMeta: named("voice")},
			&v1.Satellite{ObjectMeta: named("kitchen")},
		} {
			expectReady(ctx, g, object)
		}
		g.Expect(nova(ctx, "status")).Error().NotTo(HaveOccurred())
	}).WithTimeout(4 * time.Minute).Should(Succeed())
}

func lightState(ctx context.Context) (string, error) {
	state, err := homeAssistant.State(ctx, light)
	return state.State, err
}

func switchLightOff(ctx context.Context) {
	GinkgoHelper()
	Expect(homeAssistant.Call(ctx, "light", "turn_off", realhass.Fields{"entity_id": light})).To(Succeed())
	Expect(lightState(ctx)).To(Equal("off"))
}

// expectObeyed says the sentence in the kitchen. A busy machine can tear a hole in the sound, and
// then a person would say it again.
func expectObeyed(ctx context.Context) {
	GinkgoHelper()
	switchLightOff(ctx)
	Eventually(ctx, func(g Gomega) {
		g.Expect(kitchen.Say(ctx, recording)).To(Succeed())
		g.Eventually(ctx, lightState).WithTimeout(12 * time.Second).Should(Equal("on"))
	}).WithTimeout(40 * time.Second).Should(Succeed())
}

// speakUntilObeyed repeats the sentence after a wait, as a person would, and returns when
// the light comes on.
func speakUntilObeyed(ctx context.Context) time.Time {
	GinkgoHelper()
	speaking, hush := context.WithCancel(ctx)
	hushed := make(chan struct{})
	go func() {
		defer close(hushed)
		for kitchen.Say(speaking, recording) == nil {
			select {
			case <-speaking.Done():
			case <-time.After(4 * time.Second):
			}
		}
	}()
	defer func() { hush(); <-hushed }()
	Eventually(ctx, lightState).WithTimeout(2 * time.Minute).WithPolling(50 * time.Millisecond).Should(Equal("on"))
	return time.Now()
}

// turns lists the recorded turns, the latest first.
func turns(ctx context.Context, g Gomega) []*turnv1.Turn {
	printed, err := nova(ctx, "why", "--json", "--last", "200")
	g.Expect(err).NotTo(HaveOccurred())
	var listed householdv1.ListTurnsResponse
	g.Expect(protojson.Unmarshal([]byte(printed), &listed)).To(Succeed())
	return listed.GetTurns()
}

// panel is a signed-in browser. It reaches the dashboard's Service through a node, as an ingress would.
type panel struct {
	url     string
	cookies []*http.Cookie
}

// signIn spends a link from nova login-link.
func signIn(ctx context.Context) *panel {
	GinkgoHelper()
	printed, err := nova(ctx, "login-link", "--json")
	Expect(err).NotTo(HaveOccurred())
	var link struct{ Token string }
	Expect(json.Unmarshal([]byte(printed), &link)).To(Succeed())
	p := &panel{}
	p.locate(ctx)
	Eventually(ctx, p.checkSession).WithTimeout(time.Minute).Should(MatchError(ContainSubstring("401")))
	Expect(p.call(ctx, http.MethodPost, "/api/v1/login", fmt.Sprintf(`{"token": %q}`, link.Token))).Error().NotTo(HaveOccurred())
	return p
}

func (p *panel) locate(ctx context.Context) {
	GinkgoHelper()
	service := &corev1.Service{ObjectMeta: named(workload.Name(pki.Dashboard))}
	Expect(cluster.Get(ctx, client.ObjectKeyFromObject(service), service)).To(Succeed())
	p.url = fmt.Sprintf("http://%s:%d", service.Spec.ClusterIP, service.Spec.Ports[0].Port)
}

func (p *panel) call(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Close = true
	for _, cookie := range p.cookies {
		request.AddCookie(cookie)
	}
	response, err := cluster.httpClient().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s: %s", path, response.Status, answer)
	}
	if cookies := response.Cookies(); len(cookies) > 0 {
		p.cookies = cookies
	}
	return answer, err
}

func (p *panel) checkSession(ctx context.Context) error {
	_, err := p.call(ctx, http.MethodGet, "/api/v1/session", "")
	return err
}

// tap switches the kitchen's lights on.
func (p *panel) tap(ctx context.Context, requestID string) *housev1.ExecuteResponse {
	GinkgoHelper()
	answer, err := p.call(ctx, http.MethodPost, "/api/v1/execute", fmt.Sprintf(
		`{"requestId": %q, "actions": [{"device": "light.kitchen-lights", "capability": "power", "value": {"on": true}}]}`, requestID))
	Expect(err).NotTo(HaveOccurred())
	var response housev1.ExecuteResponse
	Expect(protojson.Unmarshal(answer, &response)).To(Succeed())
	return &response
}

// verified matches outcomes that show the light read back as on.
var verified = ContainElement(And(HaveField("Device", "light.kitchen-lights"), HaveField("Verdict", housev1.Verdict_VERDICT_VERIFIED)))
