//go:build conformance

package conformance

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// apiServer is a real kube-apiserver, with its etcd, on loopback.
type apiServer struct {
	url, token string
	client     *http.Client
	version    kube.Version
	// resources holds what discovery has told of each apiVersion so far.
	resources map[string][]metav1.APIResource
}

// startAPIServer starts a server of a version, which ends with the test and has any further flags.
func startAPIServer(t *testing.T, version kube.Version, flags ...string) *apiServer {
	t.Helper()
	dir, ports := t.TempDir(), freeLoopbackPorts(t, 3)
	s := &apiServer{url: "https://127.0.0.1:" + ports[0], token: rand.Text(), resources: map[string][]metav1.APIResource{}}
	// The server signs a certificate for itself as it starts.
	s.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"tokens.csv":  []byte(s.token + ",admin,1,system:masters\n"),
		"signing.key": pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	etcd, peer := "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	startDaemon(t, dir, "etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	program := "kube-apiserver-" + version.String()
	startDaemon(t, dir, program, append(flags, "--etcd-servers="+etcd, "--cert-dir=certs", "--secure-port="+ports[0],
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=tokens.csv", "--service-account-issuer="+s.url,
		"--service-account-key-file=signing.key", "--service-account-signing-key-file=signing.key",
		"--service-cluster-ip-range=10.96.0.0/16,fd00:10:96::/112", "--allow-privileged",
		// The first four judge by what else the cluster holds, and the webhooks would dial out.
		"--disable-admission-plugins=ServiceAccount,NamespaceLifecycle,Priority,RuntimeClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook")...)

	if !eventually(2*time.Minute, func() bool { return s.send(http.MethodGet, "/readyz", nil, nil) == nil }) {
		log, _ := os.ReadFile(filepath.Join(dir, program+".log"))
		t.Fatalf("kube-apiserver is not ready after two minutes:\n%s", log[max(len(log)-4000, 0):])
	}
	var info struct{ GitVersion string }
	if err := s.send(http.MethodGet, "/version", nil, &info); err != nil {
		t.Fatal(err)
	}
	if s.version, err = kube.ParseVersion(info.GitVersion); err != nil || s.version != version {
		t.Fatalf("%s says that it is %s", program, info.GitVersion)
	}
	return s
}

func freeLoopbackPorts(t *testing.T, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		// Each stays taken until all are chosen, so that they differ.
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// startDaemon runs a program in dir until the test ends, with its output in a file there.
func startDaemon(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, program+".log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	if err := cmd.Start(); err != nil {
		t.Fatalf("these tests need %s on PATH: %v", program, err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
}

func eventually(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// send returns the server's refusal as an error. The body is YAML or JSON.
func (s *apiServer) send(method, path string, body []byte, reply any) error {
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	if body != nil && !json.Valid(body) {
		request.Header.Set("Content-Type", "application/yaml")
	}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusBadRequest:
		var status metav1.Status
		_ = json.Unmarshal(data, &status)
		return fmt.Errorf("%s: %.300s", response.Status, status.Message)
	case reply != nil:
		return json.Unmarshal(data, reply)
	}
	return nil
}

func apiRoot(apiVersion string) string {
	if apiVersion == "v1" {
		return "/api/v1"
	}
	return "/apis/" + apiVersion
}

func (s *apiServer) discover(apiVersion string) []metav1.APIResource {
	var list metav1.APIResourceList
	// An apiVersion that is not served has no resources.
	_ = s.send(http.MethodGet, apiRoot(apiVersion), nil, &list)
	s.resources[apiVersion] = list.APIResources
	return list.APIResources
}

// collection returns the path at which an object is created, or an error if its kind is not served.
func (s *apiServer) collection(o *manifest.Object) (string, error) {
	for range 2 {
		for _, resource := range s.resources[o.APIVersion] {
			if resource.Kind != o.Kind || strings.Contains(resource.Name, "/") {
				continue
			}
			if resource.Namespaced {
				return apiRoot(o.APIVersion) + "/namespaces/" + url.PathEscape(cmp.Or(o.Namespace, "default")) + "/" + resource.Name, nil
			}
			return apiRoot(o.APIVersion) + "/" + resource.Name, nil
		}
		s.discover(o.APIVersion)
	}
	return "", fmt.Errorf("no kind %q in %q", o.Kind, o.APIVersion)
}

// create posts the text of an object strictly, and returns its path.
func (s *apiServer) create(o *manifest.Object, text []byte, query string) (string, error) {
	path, err := s.collection(o)
	if err != nil {
		return "", err
	}
	return path + "/" + o.Name, s.send(http.MethodPost, path+"?fieldValidation=Strict"+query, text, nil)
}

// try returns the server's refusal of an object, and creates nothing.
func (s *apiServer) try(o *manifest.Object) error {
	text, err := json.Marshal(o.Fields)
	if err == nil {
		_, err = s.create(o, text, "&dryRun=All")
	}
	return err
}

// tryToApply is try by server-side apply, as Helm 4 installs.
func (s *apiServer) tryToApply(o *manifest.Object) error {
	path, err := s.collection(o)
	if err != nil {
		return err
	}
	text, err := json.Marshal(o.Fields)
	if err != nil {
		return err
	}
	return s.send(http.MethodPatch, path+"/"+o.Name+"?fieldValidation=Strict&fieldManager=helm&dryRun=All", text, nil)
}

// install creates the documents of a release, as they are written, until the test ends. It stops at the first refusal.
func (s *apiServer) install(t *testing.T, manifests []manifest.Manifest) error {
	t.Helper()
	for _, m := range manifests {
		// Text that has no object is offered as a ConfigMap, for the server's own parser to judge.
		o := &manifest.Object{APIVersion: "v1", Kind: "ConfigMap"}
		if len(m.Objects) > 0 {
			o = m.Objects[0]
		}
		path, err := s.create(o, []byte(m.Text+"\n"), "")
		if err != nil {
			return err
		}
		t.Cleanup(func() { s.remove(t, path) })
		if o.Kind == "CustomResourceDefinition" {
			s.awaitDefinition(t, o)
		}
	}
	return nil
}

func (s *apiServer) remove(t *testing.T, path string) {
	t.Helper()
	if err := s.send(http.MethodDelete, path+"?gracePeriodSeconds=0&propagationPolicy=Background", nil, nil); err != nil {
		t.Error(err)
	}
	if !eventually(time.Minute, func() bool { return s.send(http.MethodGet, path, nil, nil) != nil }) {
		t.Errorf("%s is still there", path)
	}
}

// awaitDefinition waits until the server serves the first version of the kind that a CRD defines.
func (s *apiServer) awaitDefinition(t *testing.T, o *manifest.Object) {
	t.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Fields, &crd); err != nil {
		t.Fatal(err)
	}
	apiVersion := crd.Spec.Group + "/" + crd.Spec.Versions[0].Name
	if !eventually(time.Minute, func() bool {
		return slices.ContainsFunc(s.discover(apiVersion), func(r metav1.APIResource) bool { return r.Name == crd.Spec.Names.Plural }) &&
			s.send(http.MethodGet, apiRoot(apiVersion)+"/"+crd.Spec.Names.Plural, nil, nil) == nil
	}) {
		t.Fatalf("%s is not served", o)
	}
}
