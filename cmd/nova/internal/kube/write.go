package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// attempts allows for the operator, whose write of a status overtakes a change.
const attempts = 8

type fields = map[string]any

// Secret returns one value of a Secret, or nil if there is none.
func (h *Household) Secret(ctx context.Context, ref v1.SecretKeyRef) ([]byte, error) {
	var secret struct{ Data map[string][]byte }
	if err := h.get(ctx, h.core(h.Namespace, "secrets", ref.Name), &secret); err != nil && !errors.Is(err, errNotFound) {
		return nil, fmt.Errorf("read the Secret %s: %w", ref.Name, err)
	}
	return secret.Data[ref.Key], nil
}

// PutSecret sets one value of a Secret.
func (h *Household) PutSecret(ctx context.Context, ref v1.SecretKeyRef, value []byte, dryRun bool) error {
	fresh := fields{"apiVersion": "v1", "kind": "Secret", "metadata": fields{"name": ref.Name}, "data": fields{ref.Key: value}}
	err := h.put(ctx, h.core(h.Namespace, "secrets"), ref.Name, fresh, dryRun, func(present fields) { merge(present, fresh, "data") })
	if err != nil {
		return fmt.Errorf("write the Secret %s: %w", ref.Name, err)
	}
	return nil
}

// Put creates an object, or replaces its spec and adds to its labels and annotations. It uses the
// caller's own rights in the cluster, and so may set what the Resources service may not.
func (h *Household) Put(ctx context.Context, object *resourcesv1.Object, dryRun bool) error {
	var fresh fields
	err := json.Unmarshal(object.GetJson(), &fresh)
	if err == nil {
		metadata, _ := fresh["metadata"].(fields)
		delete(metadata, "namespace")
		collection := h.server.JoinPath("apis", v1.APIVersion, "namespaces", h.Namespace, manifest.Plural(object.GetKind()))
		err = h.put(ctx, collection, object.GetName(), fresh, dryRun, func(present fields) {
			present["spec"] = fresh["spec"]
			merge(present["metadata"].(fields), metadata, "labels", "annotations")
		})
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", manifest.KeyOf(object), err)
	}
	return nil
}

func merge(into, from fields, names ...string) {
	for _, name := range names {
		merged := fields{}
		for _, source := range []fields{into, from} {
			values, _ := source[name].(fields)
			maps.Copy(merged, values)
		}
		into[name] = merged
	}
}

func (h *Household) put(ctx context.Context, collection *url.URL, name string, fresh fields, dryRun bool, update func(present fields)) error {
	query := url.Values{"fieldManager": {"nova-restore"}, "fieldValidation": {"Strict"}}
	if dryRun {
		query.Set("dryRun", "All")
	}
	write := func(method string, address url.URL, object fields) error {
		address.RawQuery = query.Encode()
		return h.call(ctx, method, &address, object, &struct{}{})
	}
	err := errConflict
	for attempt := 0; attempt < attempts && errors.Is(err, errConflict); attempt++ {
		var present fields
		switch err = h.get(ctx, collection.JoinPath(name), &present); {
		case errors.Is(err, errNotFound):
			err = write(http.MethodPost, *collection, fresh)
		case err == nil:
			update(present)
			err = write(http.MethodPut, *collection.JoinPath(name), present)
		}
	}
	if errors.Is(err, errNotFound) {
		return errors.New("the cluster does not know its kind; upgrade the chart")
	}
	return err
}
