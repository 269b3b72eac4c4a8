//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// A cluster is a real Kubernetes API on loopback. It has no node, so no pod runs.
type cluster struct {
	t   *testing.T
	dir string
}

const kubeconfigText = `apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
`

// startCluster returns once the API is ready. Its controllers are not started yet.
func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{t: t, dir: t.TempDir()}
	ports := freePorts(t, 3)
	store := "http://127.0.0.1:" + ports[0]
	peer := "http://127.0.0.1:" + ports[1]
	server := "https://127.0.0.1:" + ports[2]
	token := rand.Text()

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	testkit.Write(t, c.path("accounts.key"), string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	testkit.Write(t, c.path("tokens.csv"), token+",admin,1,system:masters\n")
	testkit.Write(t, c.kubeconfig(), fmt.Sprintf(kubeconfigText, server, c.path("certs/apiserver.crt"), token))

	c.start("etcd", "--data-dir=etcd", "--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	// Without the reconciler the server accepts a loopback address as its own.
	c.start("kube-apiserver", "--etcd-servers="+store, "--bind-address=127.0.0.1", "--secure-port="+ports[2],
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24",
		"--cert-dir=certs", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-issuer="+server,
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key")
	c.waitUntilReady()
	return c
}

// freePorts holds each until it has them all, so that they differ.
func freePorts(t *testing.T, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(t, err)
		defer listener.Close()
		ports = append(ports, strconv.Itoa(int(listener.Addr().(*net.TCPAddr).AddrPort().Port())))
	}
	return ports
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *cluster) kubeconfig() string { return c.path("kubeconfig") }

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), testkit.Tool(c.t, program), args...)
	cmd.Dir = c.dir
	cmd.Env = []string{"HOME=" + c.dir, "KUBECONFIG=" + c.kubeconfig()}
	return cmd
}

// start runs a server until the test ends. A test that fails shows the end of its log.
func (c *cluster) start(program string, args ...string) {
	c.t.Helper()
	const shownBytes = 1500
	log, err := os.Create(c.path(program + ".log"))
	must(c.t, err)
	server := c.command(program, args...)
	server.Stdout = log
	server.Stderr = log
	must(c.t, server.Start())
	c.t.Cleanup(func() {
		_ = server.Wait() // the test's context has killed it
		log.Close()
		if c.t.Failed() {
			text := testkit.Read(c.t, log.Name())
			c.t.Logf("the log of %s ends:\n%s", program, text[max(0, len(text)-shownBytes):])
		}
	})
}

func (c *cluster) waitUntilReady() {
	c.t.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for {
		out, err := c.command("kubectl", "get", "--raw=/readyz", "--request-timeout=10s").CombinedOutput()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("the API did not become ready: %v\n%s", err, out)
		}
		time.Sleep(time.Second)
	}
}

// startControllers starts those that write a Deployment's status.
func (c *cluster) startControllers() {
	c.t.Helper()
	c.start("kube-controller-manager", "--kubeconfig="+c.kubeconfig(), "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment-controller,replicaset-controller")
}

// kubectl runs a command that must succeed, in the namespace shop.
func (c *cluster) kubectl(args ...string) {
	c.t.Helper()
	if out, err := c.command("kubectl", args...).CombinedOutput(); err != nil {
		c.t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
}
