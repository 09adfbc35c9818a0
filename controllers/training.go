package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/loans"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/training"
)

const trainingSet = "trainings"

// trainings is the VoiceTrainings' part of the engines' pass, whose cards they borrow.
type trainings struct {
	all       []v1.VoiceTraining
	standings []loans.Standing
	granted   []placement.Loan
	// jobs are each training's, by key.
	jobs map[string][]batchv1.Job
}

func (r *engineReconciler) planTrainings(ctx context.Context, houses []house, snapshot placement.Snapshot) (trainings, error) {
	var (
		listed v1.VoiceTrainingList
		jobs   batchv1.JobList
	)
	if err := errors.Join(r.List(ctx, &listed), r.List(ctx, &jobs)); err != nil {
		return trainings{}, fmt.Errorf("list trainings: %w", err)
	}
	plan := trainings{all: listed.Items, jobs: map[string][]batchv1.Job{}}
	slices.SortFunc(plan.all, func(a, b v1.VoiceTraining) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	var requests []loans.Request
	for i := range plan.all {
		t := &plan.all[i]
		key := roster.Key(t.Namespace, v1.KindVoiceTraining, t.Name)
		plan.jobs[key] = slices.DeleteFunc(slices.Clone(jobs.Items), func(job batchv1.Job) bool {
			return !metav1.IsControlledBy(&job, t) || job.DeletionTimestamp != nil
		})
		at := slices.IndexFunc(houses, func(h house) bool { return h.namespace == t.Namespace && h.household != nil })
		if at < 0 || t.DeletionTimestamp != nil {
			continue
		}
		request, err := r.observeTraining(ctx, houses[at], t, key, plan.jobs[key])
		if err != nil {
			return trainings{}, err
		}
		requests = append(requests, request)
	}
	if len(requests) > 0 {
		plan.standings, plan.granted = loans.Decide(placement.Seated(snapshot), requests)
	}
	return plan, nil
}

func (r *engineReconciler) observeTraining(ctx context.Context, h house, t *v1.VoiceTraining, key string, jobs []batchv1.Job) (request loans.Request, err error) {
	request = loans.Request{
		VoiceTraining: t, Key: key, Engines: map[string]v1.Displacement{},
		Judged: r.statuses.ledger.Find(t.Namespace, manifest.Key{Kind: v1.KindVoiceTraining, Name: t.Name}).Verdict,
		Card:   cmp.Or(r.decisions[key].Card, cmp.Or(t.Status.Placement, &v1.Placement{}).UUID),
	}
	for _, engine := range h.engines {
		if engine.Hosted != nil {
			request.Engines[engine.Key()] = loans.Cost(engine.Kind, engine.Object.GetName(), engine.Role, engine.Hosted, engine.Active)
		}
	}
	for _, job := range jobs {
		switch {
		case job.Annotations[workload.AnnotationRecipe] != training.RecipeOf(t.Spec).Digest():
		case jobIs(&job, batchv1.JobComplete):
			request.Finished = !t.Spec.Paused
		case !jobIs(&job, batchv1.JobFailed):
			request.Running, request.Card = true, job.Annotations[workload.AnnotationCard]
		case job.Annotations[workload.AnnotationGeneration] == fmt.Sprint(t.Generation):
			request.Failure, err = r.lastWords(ctx, &job)
		}
	}
	return request, err
}

func jobIs(job *batchv1.Job, condition batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == condition && c.Status == corev1.ConditionTrue })
}

func jobEnded(job *batchv1.Job) bool {
	return jobIs(job, batchv1.JobComplete) || jobIs(job, batchv1.JobFailed)
}

// lastWords says why a Job's last pod ended.
func (r *engineReconciler) lastWords(ctx context.Context, job *batchv1.Job) (string, error) {
	var pods corev1.PodList
	err := r.List(ctx, &pods, client.InNamespace(job.Namespace), client.MatchingLabels{batchv1.ControllerUidLabel: string(job.UID)})
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, pod := range pods.Items {
		for _, container := range pod.Status.ContainerStatuses {
			if ended := container.State.Terminated; ended != nil {
				log := strings.TrimSpace(ended.Message)
				if cause, said := strings.CutPrefix(log[strings.LastIndex(log, "\n")+1:], "nova: "); said {
					return cause, err
				}
				return fmt.Sprintf("%s ended with status %d (%s)", pod.Name, ended.ExitCode, ended.Reason), err
			}
		}
	}
	return fmt.Sprintf("its trainer kept failing: see kubectl describe job -n %s %s", job.Namespace, job.Name), err
}

// keepTrainings runs the trainers, tells each home where they stand, and writes what home makes of it.
func (r *engineReconciler) keepTrainings(ctx context.Context, houses []house, plan trainings, cards hardware) (wait time.Duration, err error) {
	told := map[string][]*resourcesv1.Verdict{}
	for _, h := range houses {
		own := slices.DeleteFunc(slices.Clone(plan.standings), func(s loans.Standing) bool { return s.Namespace != h.namespace })
		err = errors.Join(err, r.keepTrainersAccess(ctx, h, own))
		for _, standing := range own {
			trouble, jobErr := r.keepJob(ctx, h, standing, plan.jobs[standing.Key])
			if trouble = worst(applyTrouble(jobErr), trouble); trouble.isFalse() {
				standing.Reason, standing.Message = trouble.reason, trouble.message
			}
			if _, accelerator := cards.find(standing.Loan.Card.UUID); accelerator != nil {
				standing.Status.Placement.Accelerator = accelerator.Name
			}
			told[h.namespace], err = append(told[h.namespace], standing.Verdict()), errors.Join(err, jobErr)
			delete(plan.jobs, standing.Key)
		}
	}
	r.resources.SetTrainings(told)
	for i := range plan.all {
		t := &plan.all[i]
		before := t.DeepCopy()
		ready, patience := r.statuses.verdict(t, v1.KindVoiceTraining, &t.Status)
		if jobs, homeless := plan.jobs[roster.Key(t.Namespace, v1.KindVoiceTraining, t.Name)]; homeless {
			ready, err = noHousehold, errors.Join(err, r.deleteJobs(ctx, jobs))
		}
		set(t, v1.ConditionReady, ready)
		wait, err = sooner(wait, patience), errors.Join(err, r.statuses.write(ctx, before, t))
	}
	return wait, err
}

// keepTrainersAccess keeps a certificate for each trainer that is to run, and the policies while there is a training.
func (r *engineReconciler) keepTrainersAccess(ctx context.Context, h house, standings []loans.Standing) error {
	var wanted []children.Child
	for i, standing := range standings {
		if i == 0 {
			for _, policy := range r.options.Workloads.TrainingPolicies(h.household) {
				wanted = append(wanted, children.Of(h.household, policy)...)
			}
		}
		if standing.Runs {
			certificate, err := r.certificates.secret(ctx, workload.TrainingName(standing.Name), pki.Identity{Household: h.namespace, Role: pki.Trainer, Name: standing.Name})
			if err != nil {
				return err
			}
			wanted = append(wanted, children.Of(standing.VoiceTraining, certificate)...)
		}
	}
	_, err := r.keeper.Keep(ctx, h.namespace, trainingSet, wanted)
	return err
}

// keepJob leaves a training at most one Job, and says what keeps its pod from running.
func (r *engineReconciler) keepJob(ctx context.Context, h house, s loans.Standing, jobs []batchv1.Job) (state, error) {
	decision := r.decisions[s.Key]
	switch {
	case s.Failure != "", s.Finished && s.HomeSays() != training.ReasonTrained:
		// An ended Job is the record of how it ended.
		return state{}, nil
	case !s.Runs:
		return state{}, r.deleteJobs(ctx, jobs)
	case decision.Waiting:
		return no("WaitingForMemory", decision.Why), r.deleteJobs(ctx, jobs)
	}
	claim := workload.TrainingClaim(h.household, s.VoiceTraining, s.Loan.Card.Node)
	wanted := r.options.Workloads.TrainingJob(s.VoiceTraining, s.Loan, claim.Name)
	if slices.ContainsFunc(jobs, func(job batchv1.Job) bool { return job.Name != *wanted.Name || jobEnded(&job) }) {
		return state{}, r.deleteJobs(ctx, jobs)
	}
	err := r.Get(ctx, client.ObjectKeyFromObject(claim), &corev1.PersistentVolumeClaim{})
	if apierrors.IsNotFound(err) {
		err = client.IgnoreAlreadyExists(r.Create(ctx, claim))
	}
	if err == nil && (len(jobs) == 0 || jobs[0].Annotations[workload.AnnotationGeneration] != fmt.Sprint(s.Generation)) {
		err = r.Apply(ctx, wanted, client.FieldOwner(workload.Manager), client.ForceOwnership)
	}
	if err != nil {
		return state{}, fmt.Errorf("start the trainer of %s: %w", s.Name, err)
	}
	pods, err := r.podRollout(ctx, h.namespace, *wanted.Name, map[string]string{batchv1.JobNameLabel: *wanted.Name}, false)
	return pods.state, err
}

func (r *engineReconciler) deleteJobs(ctx context.Context, jobs []batchv1.Job) (err error) {
	for _, job := range jobs {
		// By default a Job's pods would stay.
		failure := r.Delete(ctx, &job, client.PropagationPolicy(metav1.DeletePropagationBackground), client.Preconditions{UID: &job.UID})
		if client.IgnoreNotFound(failure) != nil {
			err = errors.Join(err, fmt.Errorf("delete the Job %s: %w", job.Name, failure))
		}
	}
	return err
}
