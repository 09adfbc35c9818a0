package controllers

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
)

const reasonCannotGrow = "CannotGrow"

// judgeBackups keeps them apart from Ready, since the household works without them.
func judgeBackups(household *v1.Household, verdict state) {
	switch reported := household.Status.Backup; {
	case household.Spec.Backup == nil:
		household.Status.Backup = nil
		unset(household, v1.ConditionBackedUp)
	case verdict == state{}:
	case verdict.status == metav1.ConditionUnknown:
		set(household, v1.ConditionBackedUp, verdict)
	case reported != nil && reported.Problem != "":
		set(household, v1.ConditionBackedUp, no("Failing", reported.Problem))
	case reported == nil || reported.LastTaken == nil:
		set(household, v1.ConditionBackedUp, state{metav1.ConditionUnknown, reasonStarting, "no backup has been reported yet"})
	default:
		set(household, v1.ConditionBackedUp, yes("OnSchedule", "the last scheduled backup was stored"))
	}
}

// keepClaim makes the database's volume, or takes up the one that is there. It is not applied like
// other children, since most of a claim cannot change and none of it may be lost.
func (r householdReconciler) keepClaim(ctx context.Context, household *v1.Household) (state, error) {
	wanted, claim := workload.Claim(household), &corev1.PersistentVolumeClaim{}
	err := r.Get(ctx, client.ObjectKeyFromObject(wanted), claim)
	if apierrors.IsNotFound(err) {
		// The cache does not hold a claim that someone made beforehand, as when restoring one.
		err = r.manager.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(wanted), claim)
	}
	if apierrors.IsNotFound(err) {
		claim = wanted
		err = r.Create(ctx, claim)
	}
	if err != nil {
		return state{}, fmt.Errorf("claim the volume %s: %w", wanted.Name, err)
	}

	has, needs := claim.Spec.Resources.Requests.Storage(), wanted.Spec.Resources.Requests.Storage()
	if class := ptr.Deref(claim.Spec.StorageClassName, ""); wanted.Spec.StorageClassName != nil && *wanted.Spec.StorageClassName != class {
		return no("ClassKept", fmt.Sprintf("the claim %s keeps the class %q that it was made with; to change it, copy the data to a new claim of that name", claim.Name, class)), nil
	}
	if household.Spec.Cluster.Storage.Size != nil && needs.Cmp(*has) > 0 {
		if shown := meta.FindStatusCondition(household.Status.Conditions, v1.ConditionStored); shown != nil &&
			shown.Reason == reasonCannotGrow && shown.ObservedGeneration == household.Generation {
			return state{}, nil
		}
		if claim.Status.Phase != corev1.ClaimBound {
			return no("Unbound", fmt.Sprintf("the claim %s can grow to %s once it has a volume", claim.Name, needs)), nil
		}
		grown := claim.DeepCopy()
		grown.Spec.Resources.Requests = wanted.Spec.Resources.Requests
		if err := r.Patch(ctx, grown, client.MergeFrom(claim)); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			return no(reasonCannotGrow, fmt.Sprintf("the claim %s stays at %s: %v", claim.Name, has, err)), nil
		} else if err != nil {
			return state{}, fmt.Errorf("grow the volume %s: %w", claim.Name, err)
		}
	}
	return yes("Claimed", "the claim "+claim.Name+" outlives this Household"), nil
}
