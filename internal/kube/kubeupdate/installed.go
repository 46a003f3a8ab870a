package kubeupdate

import (
	"cmp"
	"encoding/base64"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Remains reports whether an object is in the cluster once its release is installed, as all are but some hooks.
func Remains(o *manifest.Object) bool {
	hook := o.Hook()
	if hook == nil {
		return true
	}
	return (hook.RunsOn("pre-install") || hook.RunsOn("post-install")) && !hook.DeletedOn("hook-succeeded")
}

// IsApplied reports whether an upgrade sends an object to the cluster, as it does all but some hooks.
func IsApplied(o *manifest.Object) bool {
	hook := o.Hook()
	return hook == nil || hook.RunsOn("pre-upgrade") || hook.RunsOn("post-upgrade")
}

// Installed returns the objects of a release as the lookup function finds them after an install: in their namespace,
// with Helm's marks, and with a Secret's stringData among its data. What a controller would add is missing.
func Installed(objects []*manifest.Object, release, namespace string) []*manifest.Object {
	var found []*manifest.Object
	for _, o := range objects {
		if !Remains(o) {
			continue
		}
		metadata := map[string]any{}
		if kube.Namespaced(o.APIVersion, o.Kind) {
			metadata["namespace"] = cmp.Or(o.Namespace, namespace)
		}
		if o.Hook() == nil {
			metadata["labels"] = map[string]any{"app.kubernetes.io/managed-by": "Helm"}
			metadata["annotations"] = map[string]any{ownerAnnotation: release, "meta.helm.sh/release-namespace": namespace}
		}
		fields := data.Merge(o.Fields, map[string]any{"metadata": metadata})
		if isSecret(o) {
			encoded := map[string]any{}
			for key, plain := range secretData(o) {
				text, _ := plain.(string)
				encoded[key] = base64.StdEncoding.EncodeToString([]byte(text))
			}
			fields["data"] = encoded
			delete(fields, "stringData")
		}
		found = append(found, manifest.NewObject(fields))
	}
	return found
}
