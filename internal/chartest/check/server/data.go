package server

import (
	"encoding/json"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func configMap(p at, o *corev1.ConfigMap) {
	dataSize(p.key("data"), dataKeys(p.key("data"), o.Data)+dataKeys(p.key("binaryData"), o.BinaryData))
	for _, key := range sortedKeys(o.BinaryData) {
		if _, twice := o.Data[key]; twice {
			p.key("binaryData", key).fail(fault.DuplicateItem, "%s is a key of data too", fault.Quote(key))
		}
	}
}

// dataKeys judges the keys, which become file names, and returns the size of the values.
func dataKeys[V string | []byte](p at, data map[string]V) int {
	size := 0
	for _, key := range sortedKeys(data) {
		p.key(key).matches(fault.InvalidName, key, validation.IsConfigMapKey)
		size += len(data[key])
	}
	return size
}

func dataSize(p at, size int) {
	if size > corev1.MaxSecretSize {
		p.fail(fault.TooLarge, "got %d bytes, want at most %d", size, corev1.MaxSecretSize)
	}
}

// secret never quotes a value, since messages end up in logs.
func secret(p at, o *corev1.Secret) {
	size := dataKeys(p.key("data"), o.Data) + dataKeys(p.key("stringData"), o.StringData)
	for key := range o.StringData {
		size -= len(o.Data[key])
	}
	dataSize(p.key("data"), size)

	value := func(key string) ([]byte, bool) {
		if text, ok := o.StringData[key]; ok {
			return []byte(text), true
		}
		data, ok := o.Data[key]
		return data, ok
	}
	reason := "in a Secret of type " + string(o.Type)
	need := func(key string) ([]byte, bool) {
		data, ok := value(key)
		return data, p.key("data", key).needFor(ok, reason)
	}
	switch o.Type {
	case corev1.SecretTypeTLS:
		need(corev1.TLSCertKey)
		need(corev1.TLSPrivateKeyKey)
	case corev1.SecretTypeDockercfg, corev1.SecretTypeDockerConfigJson:
		key := corev1.DockerConfigJsonKey
		if o.Type == corev1.SecretTypeDockercfg {
			key = corev1.DockerConfigKey
		}
		if data, ok := need(key); ok && json.Unmarshal(data, new(map[string]any)) != nil {
			p.key("data", key).fail(fault.InvalidValue, "must hold a JSON object %s", reason)
		}
	case corev1.SecretTypeBasicAuth:
		_, user := value(corev1.BasicAuthUsernameKey)
		_, password := value(corev1.BasicAuthPasswordKey)
		p.key("data").needFor(user || password, "to hold username or password "+reason)
	case corev1.SecretTypeSSHAuth:
		data, _ := value(corev1.SSHAuthPrivateKey)
		p.key("data", corev1.SSHAuthPrivateKey).needFor(len(data) > 0, reason)
	case corev1.SecretTypeServiceAccountToken:
		p.key("metadata", "annotations", corev1.ServiceAccountNameKey).needFor(o.Annotations[corev1.ServiceAccountNameKey] != "", reason)
	}
}

func lease(p at, spec *coordinationv1.LeaseSpec) {
	p.inRange(spec)
}
