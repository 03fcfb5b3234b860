package apicheck

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// No message here may quote a value: it could be a secret.

// DataKey checks a key of a ConfigMap or a Secret.
func (p *Problems) DataKey(key string) {
	p.text("key", key, "use at most 253 letters, digits, '-', '_' and '.', not starting with '..'", validation.IsConfigMapKey)
}

// Data checks the content of a ConfigMap or a Secret.
func (p *Problems) Data(text map[string]string, binary map[string][]byte) {
	size := 0
	for _, key := range sortedKeys(text) {
		p.DataKey(key)
		size += len(text[key])
	}
	for _, key := range sortedKeys(binary) {
		p.DataKey(key)
		size += len(binary[key])
		if _, both := text[key]; both {
			p.Addf("key %q is in both Data and BinaryData", key)
		}
	}
	if size > corev1.MaxSecretSize {
		p.Addf("the data takes %d bytes; an object may hold 1 MiB", size)
	}
}

// Secret checks that a Secret has what its type needs.
func (p *Problems) Secret(secret *corev1.Secret) {
	value := func(key string) (string, bool) {
		if text, ok := secret.StringData[key]; ok {
			return text, true
		}
		binary, ok := secret.Data[key]
		return string(binary), ok
	}
	need := func(key string) string {
		text, ok := value(key)
		if !ok {
			p.Addf("a Secret of type %s needs the key %s", secret.Type, key)
		}
		return text
	}
	needJSON := func(key string) {
		before := len(*p)
		if text := need(key); len(*p) == before && !tftext.HasToken(text) && json.Unmarshal([]byte(text), new(map[string]any)) != nil {
			p.Addf("the value of %s is not a JSON object", key)
		}
	}
	switch secret.Type {
	case corev1.SecretTypeTLS:
		need(corev1.TLSCertKey)
		need(corev1.TLSPrivateKeyKey)
	case corev1.SecretTypeSSHAuth:
		need(corev1.SSHAuthPrivateKey)
	case corev1.SecretTypeDockerConfigJson:
		needJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeDockercfg:
		needJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeBasicAuth:
		if _, ok := value(corev1.BasicAuthUsernameKey); !ok {
			need(corev1.BasicAuthPasswordKey)
		}
	case corev1.SecretTypeServiceAccountToken:
		p.Required("the annotation "+corev1.ServiceAccountNameKey, secret.Annotations[corev1.ServiceAccountNameKey])
	}
}
