package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

const cameraSet = "camera"

// cameraReconciler runs a household's camera workload while any Camera needs FFmpeg.
type cameraReconciler struct{ *operator }

func (r cameraReconciler) register() error {
	household := func(object client.Object) []ctrl.Request { return request(object.GetNamespace(), v1.HouseholdName) }
	b := r.controller("camera-workload", 1).For(&v1.Household{}).Watches(&v1.Camera{}, enqueue(household))
	for _, kind := range []client.Object{
		&appsv1.Deployment{}, &corev1.Service{}, &corev1.Secret{}, &networkingv1.NetworkPolicy{}, &corev1.PersistentVolumeClaim{},
	} {
		b = b.Watches(kind, enqueue(func(child client.Object) []ctrl.Request {
			if child.GetLabels()[children.LabelSet] != cameraSet && child.GetName() != workload.FootageClaimName {
				return nil
			}
			return household(child)
		}))
	}
	return b.Complete(r)
}

func (r cameraReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var listed v1.CameraList
	household, _, err := r.rosters.Read(ctx, request.Namespace)
	if err := errors.Join(err, r.List(ctx, &listed, client.InNamespace(request.Namespace))); err != nil {
		return ctrl.Result{}, err
	}
	cameras := slices.DeleteFunc(listed.Items, func(camera v1.Camera) bool { return !camera.Spec.NeedsFFmpeg() || camera.DeletionTimestamp != nil })
	if household == nil || len(cameras) == 0 {
		_, err := r.keeper.Keep(ctx, request.Namespace, cameraSet, nil)
		return ctrl.Result{}, err
	}
	slices.SortFunc(cameras, func(a, b v1.Camera) int { return cmp.Compare(a.Name, b.Name) })

	certificate, err := r.certificates.secret(ctx, workload.Name(pki.Camera), pki.Identity{Household: household.Namespace, Role: pki.Camera})
	if err != nil {
		return ctrl.Result{}, err
	}
	claimErr := r.keepFootageClaim(ctx, workload.FootageClaim(household, cameras))
	_, applyErr := r.keeper.Keep(ctx, household.Namespace, cameraSet,
		append(children.Of(household, certificate), children.Of(household, r.options.Workloads.Cameras(household, cameras)...)...))
	return result(renewalCheck, errors.Join(claimErr, applyErr))
}

// keepFootageClaim makes the volume, and then changes only what a claim can: its owners, and its
// size upwards.
func (r cameraReconciler) keepFootageClaim(ctx context.Context, wanted *corev1.PersistentVolumeClaim) error {
	if wanted == nil {
		return nil
	}
	claim := &corev1.PersistentVolumeClaim{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(wanted), claim); apierrors.IsNotFound(err) {
		return client.IgnoreAlreadyExists(r.Create(ctx, wanted))
	} else if err != nil {
		return err
	}
	if !slices.Equal(claim.OwnerReferences, wanted.OwnerReferences) {
		before := claim.DeepCopy()
		claim.OwnerReferences = wanted.OwnerReferences
		if err := r.Patch(ctx, claim, client.MergeFrom(before)); err != nil {
			return fmt.Errorf("give the volume %s its cameras: %w", claim.Name, err)
		}
	}
	if claim.Status.Phase != corev1.ClaimBound || wanted.Spec.Resources.Requests.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) <= 0 {
		return nil
	}
	before := claim.DeepCopy()
	claim.Spec.Resources.Requests = wanted.Spec.Resources.Requests
	err := r.Patch(ctx, claim, client.MergeFrom(before))
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		// The workload then keeps less, and says so on each Camera.
		slog.Info("the footage volume cannot grow", "namespace", claim.Namespace, "error", err)
		return nil
	}
	return err
}
