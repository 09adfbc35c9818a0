package workload

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	batchac "k8s.io/client-go/applyconfigurations/batch/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/training"
)

// Annotations on a training's Job.
const (
	AnnotationRecipe = "nova.home.arpa/recipe"
	// AnnotationGeneration is that of the VoiceTraining when its Job last ran.
	AnnotationGeneration = "nova.home.arpa/generation"
)

const (
	workDir = "/work"
	// trainerMiB and workSize are estimates. The volume holds up to two checkpoints of about 1 GB.
	trainerMiB = 6144
	workSize   = "6Gi"
)

// TrainingName starts the name of all that is made for a training.
func TrainingName(name string) string { return "nova-training-" + name }

func shortDigest(content ...any) string {
	encoded, _ := json.Marshal(content) // It holds only strings and Kubernetes' own types.
	sum := sha256.Sum256(encoded)
	return fmt.Sprintf("%x", sum[:3])
}

// TrainingClaim builds the volume for a training's clips and checkpoints, which goes when it does.
// Each node gets its own, because a local volume cannot follow a training to another card.
func TrainingClaim(household *v1.Household, t *v1.VoiceTraining, node string) *corev1.PersistentVolumeClaim {
	claim := Claim(household)
	claim.Name, claim.Labels = TrainingName(t.Name)+"-"+shortDigest(t.UID, node), Labels(pki.Trainer)
	claim.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1.APIVersion, Kind: v1.KindVoiceTraining, Name: t.Name, UID: t.UID}}
	claim.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(workSize)
	return claim
}

// TrainingJob builds the Job for a training, on the loan's card if it has one. A Job's pod cannot
// change, so its name follows from that.
func (c Config) TrainingJob(t *v1.VoiceTraining, loan placement.Loan, claim string) *batchac.JobApplyConfiguration {
	recipe, device := training.RecipeOf(t.Spec), CPU
	if loan.Card.UUID != "" {
		device = CUDA
	}
	p := c.pod("trainer", imageName(v1.RuntimeGPTSoVITS), "serve", "trainer",
		"--name="+t.Name, "--recorded-voice="+recipe.RecordedVoice, "--model="+recipe.Model,
		fmt.Sprint("--sovits-epochs=", recipe.SoVITSEpochs), fmt.Sprint("--gpt-epochs=", recipe.GPTEpochs),
		"--device="+device, "--work="+workDir, "--home="+address(Name(pki.Home), t.Namespace, grpcPort), "--tls-dir="+tlsDir)
	p.spec.WithRestartPolicy(corev1.RestartPolicyNever)
	p.request(1000, trainerMiB)
	p.leaveDeadNodeAfter(60)
	p.mount(tlsDir, coreac.Volume().WithName("tls").
		WithSecret(coreac.SecretVolumeSource().WithSecretName(CertificateName(TrainingName(t.Name))).WithDefaultMode(groupReadable)))
	p.mount(workDir, coreac.Volume().WithName("work").WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(claim)))
	// PyTorch's loaders pass batches through shared memory, of which a pod otherwise has 64 MiB.
	p.mount("/dev/shm", coreac.Volume().WithName("shared-memory").WithEmptyDir(coreac.EmptyDirVolumeSource().WithMedium(corev1.StorageMediumMemory)))
	p.env("NOVA_CACHE", cacheDir)

	labels, ledger := Labels(pki.Trainer), map[string]string{}
	labels[LabelEngineKind], labels[LabelEngine], labels[LabelDevice] = v1.KindVoiceTraining, t.Name, device
	if device == CUDA {
		c.giveCard(p, loan.Card)
		ledger[AnnotationCard], ledger[AnnotationDeclared] = loan.Card.UUID, strconv.Itoa(int(loan.Borrower.Needs))
	}
	c.giveModels(p)
	template := p.template(labels).WithAnnotations(ledger)
	return batchac.Job(TrainingName(t.Name)+"-"+shortDigest(t.UID, template), t.Namespace).
		WithLabels(labels).WithAnnotations(ledger).
		WithAnnotations(map[string]string{AnnotationRecipe: recipe.Digest(), AnnotationGeneration: fmt.Sprint(t.Generation)}).
		WithOwnerReferences(metaac.OwnerReference().WithAPIVersion(v1.APIVersion).WithKind(v1.KindVoiceTraining).WithName(t.Name).WithUID(t.UID).WithController(true)).
		WithSpec(batchac.JobSpec().WithBackoffLimit(training.Attempts - 1).WithTemplate(template).
			// An eviction is no fault of the trainer's.
			WithPodFailurePolicy(batchac.PodFailurePolicy().WithRules(batchac.PodFailurePolicyRule().WithAction(batchv1.PodFailurePolicyActionIgnore).
				WithOnPodConditions(batchac.PodFailurePolicyOnPodConditionsPattern().WithType(corev1.DisruptionTarget).WithStatus(corev1.ConditionTrue)))))
}

// TrainingPolicies let nobody call a trainer, which may call home and fetch over HTTPS, or through a
// proxy anything. Home admits trainers, and the synthesis engines, which fetch their voices.
func (c Config) TrainingPolicies(household *v1.Household) []*netac.NetworkPolicyApplyConfiguration {
	const httpsPort = 443
	h := Household{Household: household}
	trainers := policy(h, pki.Trainer)
	if len(c.EngineEnv) == 0 {
		confine(trainers, pki.Home)
		trainers.Spec.WithEgress(netac.NetworkPolicyEgressRule().WithPorts(port(corev1.ProtocolTCP, httpsPort)))
	}
	speakers := Labels(pki.Engine)
	speakers[LabelEngineKind] = v1.KindTTSEngine
	home := policy(h, pki.Home).WithName(Name(pki.Home) + "-training")
	home.Spec.WithIngress(from(peers(pki.Trainer), grpcPort).WithFrom(netac.NetworkPolicyPeer().WithPodSelector(metaac.LabelSelector().WithMatchLabels(speakers))))
	return []*netac.NetworkPolicyApplyConfiguration{trainers, home}
}
