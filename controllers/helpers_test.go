//go:build e2e

package controllers_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/clustertest"
)

var background = context.Background()

// household is a namespace of one spec's own.
type household struct{ namespace string }

func newNamespace(name string) household {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, GenerateName: "house-"}}
	Expect(cluster.Create(background, namespace)).To(Succeed())
	h := household{namespace.Name}
	provision("2Gi")
	DeferCleanup(func() {
		for _, kind := range []client.Object{&v1.Household{}, &v1.Satellite{}, &v1.TTSEngine{}, &v1.InferenceEngine{}, &v1.Zone{}, &v1.Device{}, &v1.VoiceProfile{}} {
			Expect(cluster.DeleteAllOf(background, kind, client.InNamespace(h.namespace))).To(Succeed())
		}
	})
	return h
}

// provision makes a volume, as a storage provisioner would.
func provision(size string) {
	GinkgoHelper()
	Expect(cluster.Create(background, &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{GenerateName: "volume-"}, Spec: corev1.PersistentVolumeSpec{
		Capacity:               corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)},
		AccessModes:            []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/var/lib/volume"}},
	}})).To(Succeed())
}

func newHousehold(spec string) household {
	GinkgoHelper()
	h := newNamespace("")
	h.apply(v1.KindHousehold, v1.HouseholdName, spec)
	return h
}

// document takes the spec in YAML's flow style, without its braces.
func document(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", v1.APIVersion, kind, name, spec)
}

func (h household) try(text string, options ...client.ApplyOption) error {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(text), object)).To(Succeed())
	return client.NewNamespacedClient(cluster.Client, h.namespace).Apply(background, client.ApplyConfigurationFromUnstructured(object), append(options, client.FieldOwner("test"))...)
}

func (h household) apply(kind, name, spec string) {
	GinkgoHelper()
	Expect(h.try(document(kind, name, spec))).To(Succeed())
}

func (h household) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: h.namespace, Name: name}
}

func (h household) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: h.namespace, Name: name}
}

// get waits for an object to exist.
func get[T client.Object](h household, name string, into T) T {
	GinkgoHelper()
	Eventually(func() error { return cluster.Get(background, h.key(name), into) }).Should(Succeed())
	return into
}

// poll gives an object afresh each time, for Eventually.
func poll[T client.Object](h household, name string, kind T) func() (T, error) {
	return func() (T, error) {
		fresh := kind.DeepCopyObject().(T)
		return fresh, cluster.Get(background, h.key(name), fresh)
	}
}

func (h household) awaitGone(name string, kind client.Object) {
	GinkgoHelper()
	Eventually(func() error { return cluster.Get(background, h.key(name), kind) }).Should(MatchError(ContainSubstring("not found")))
}

// condition gives "True Reason: message", or nothing while the condition is about an older generation.
func (h household) condition(kind v1.Object, name, conditionType string) func() (string, error) {
	return func() (string, error) {
		object, err := poll(h, name, kind)()
		found := meta.FindStatusCondition(object.Common().Conditions, conditionType)
		if found == nil || found.ObservedGeneration != object.GetGeneration() {
			return "", err
		}
		return fmt.Sprintf("%s %s: %s", found.Status, found.Reason, found.Message), err
	}
}

func (h household) ready(kind v1.Object, name string) func() (string, error) {
	return h.condition(kind, name, v1.ConditionReady)
}

func (h household) awaitReady() {
	GinkgoHelper()
	Eventually(h.ready(&v1.Household{}, v1.HouseholdName)).Should(HavePrefix("True"))
}

func (h household) pods(labels client.MatchingLabels) func() []corev1.Pod {
	return func() []corev1.Pod {
		var pods corev1.PodList
		Expect(cluster.List(background, &pods, client.InNamespace(h.namespace), labels)).To(Succeed())
		return pods.Items
	}
}

// pod waits until exactly one pod has the labels and is not terminating, and until that one runs.
func (h household) pod(labels client.MatchingLabels) (pod corev1.Pod) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		pods := slices.DeleteFunc(h.pods(labels)(), func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
		g.Expect(pods).To(ConsistOf(HaveField("Status.Phase", corev1.PodRunning)))
		pod = pods[0]
	}).Should(Succeed())
	return pod
}

func (h household) deployments() (names []string) {
	var list appsv1.DeploymentList
	Expect(cluster.List(background, &list, client.InNamespace(h.namespace))).To(Succeed())
	for _, deployment := range list.Items {
		names = append(names, deployment.Name)
	}
	return names
}

func (h household) events() (notes []string) {
	var list eventsv1.EventList
	Expect(cluster.List(background, &list, client.InNamespace(h.namespace))).To(Succeed())
	for _, event := range list.Items {
		notes = append(notes, fmt.Sprintf("%s %s %s: %s", event.Type, event.Regarding.Name, event.Reason, event.Note))
	}
	return notes
}

func (h household) writes() []clustertest.Write {
	writes, err := cluster.Writes()
	Expect(err).NotTo(HaveOccurred())
	return slices.DeleteFunc(writes, func(write clustertest.Write) bool { return write.ObjectRef.Namespace != h.namespace })
}

func edit(object client.Object, change func()) {
	GinkgoHelper()
	rewrite(object, change, func() error { return cluster.Update(background, object) })
}

func editStatus(object client.Object, change func()) {
	GinkgoHelper()
	rewrite(object, change, func() error { return cluster.Status().Update(background, object) })
}

func rewrite(object client.Object, change func(), write func() error) {
	GinkgoHelper()
	patient := retry.DefaultRetry
	patient.Steps = 100
	Expect(retry.RetryOnConflict(patient, func() error {
		if err := cluster.Get(background, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		change()
		return write()
	})).To(Succeed())
}

func environment(pod corev1.Pod) map[string]string {
	values := map[string]string{}
	for _, variable := range pod.Spec.Containers[0].Env {
		values[variable.Name] = variable.Value
	}
	return values
}
