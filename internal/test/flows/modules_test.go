package flows

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// moduleRepository returns a folder with the repository module.git in it.
func (w *world) moduleRepository() string {
	w.Helper()
	source := w.TempDir()
	served := w.TempDir()
	w.write(source, files{"main.tf": data("private", "from the module")})
	w.exec(source, "git", "init", "-q", "-b", "main")
	w.exec(source, "git", "add", "-A")
	w.exec(source, "git", "commit", "-q", "-m", "module")
	w.exec(served, "git", "clone", "-q", "--bare", source, "module.git")
	return served
}

func gitModule(url string) string {
	return `module "m" { source = "git::` + url + `/module.git?ref=main" }`
}

// serveHTTP serves git to those who have the token, and counts the requests that bring any.
func (w *world) serveHTTP(token string) (url string, logins *atomic.Int32) {
	w.Helper()
	backend := &cgi.Handler{
		Path: filepath.Join(w.exec(".", "git", "--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + w.moduleRepository(), "GIT_HTTP_EXPORT_ALL=1"},
	}
	logins = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		_, password, given := r.BasicAuth()
		if given {
			logins.Add(1)
		}
		if password != token {
			rw.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			rw.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(rw, r)
	}))
	w.Cleanup(server.Close)
	return server.URL, logins
}

type keyPair struct {
	ssh.Signer
	private ed25519.PrivateKey
	text    string // as in the private key's file
}

func newKeyPair(t testing.TB) keyPair {
	t.Helper()
	_, private, keyErr := ed25519.GenerateKey(nil)
	signer, signerErr := ssh.NewSignerFromKey(private)
	block, err := ssh.MarshalPrivateKey(private, "")
	err = errors.Join(keyErr, signerErr, err)
	if err != nil {
		t.Fatal(err)
	}
	return keyPair{signer, private, string(pem.EncodeToMemory(block))}
}

// serveSSH serves git to the holder of the key.
func (w *world) serveSSH(user keyPair) (url, knownHosts string) {
	w.Helper()
	// ssh would find the developer's own files whatever HOME says.
	w.env["GIT_SSH_COMMAND"] = "ssh -F /dev/null -o UserKnownHostsFile=/dev/null -o IdentityFile=/dev/null"
	host := newKeyPair(w)
	repository := filepath.Join(w.moduleRepository(), "module.git")
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), user.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go uploadPack(conn, config, repository)
		}
	}()
	return "ssh://git@" + listener.Addr().String(), knownhosts.Line([]string{listener.Addr().String()}, host.PublicKey())
}

// uploadPack answers any command with the repository.
func uploadPack(conn net.Conn, config *ssh.ServerConfig, repository string) {
	defer conn.Close()
	_, channels, global, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(global)
	for offered := range channels {
		channel, requests, err := offered.Accept()
		if err != nil {
			return
		}
		for request := range requests {
			_ = request.Reply(request.Type == "exec", nil)
			if request.Type == "exec" {
				cmd := exec.Command("git", "upload-pack", repository)
				cmd.Stdout = channel
				stdin, _ := cmd.StdinPipe()
				go func() { _, _ = io.Copy(stdin, channel); stdin.Close() }()
				_ = cmd.Run()
				_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{uint32(cmd.ProcessState.ExitCode())}))
				channel.Close()
			}
		}
	}
}

// leftNowhere checks that no secret was shown, or is in a file that the step could write.
func (w *world) leftNowhere(s *step, secrets ...string) {
	w.Helper()
	lacks(w, s.shown()+w.sent(), secrets...)
	// All of a test's temporary folders have one parent.
	if err := filepath.WalkDir(filepath.Dir(s.workspace), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			lacks(w, testkit.Read(w, path), secrets...)
		}
		return err
	}); err != nil {
		w.Fatal(err)
	}
	if left, _ := os.ReadDir(w.env["TMPDIR"]); len(left) > 0 {
		w.Fatalf("left in the temporary folder: %v", left)
	}
}

func TestModulesOverSSH(t *testing.T) {
	withBothTools(t, func(w *world) {
		key := newKeyPair(w)
		url, knownHosts := w.serveSSH(key)
		w.commit(w.main(gitModule(url)))
		pasted := strings.ReplaceAll(strings.TrimSpace(key.text), "\n", "\r\n")
		s := w.run(w.on("workflow_dispatch"), with{"ssh-key": pasted, "ssh-known-hosts": "# ours\r\n" + knownHosts + " the module server"})
		s.passes("to-add=1").says("module.m.terraform_data.private")
		w.leftNowhere(s, strings.Split(key.text, "\n")[2:5]...)
	})
}

func TestModulesOverSSHNeedAKnownHostAndTheRightKey(t *testing.T) {
	w := withOneTool(t)
	key := newKeyPair(t)
	url, knownHosts := w.serveSSH(key)
	w.commit(w.main(gitModule(url)))
	e := w.on("workflow_dispatch")
	changed := strings.Fields(knownHosts)[0] + " " + string(ssh.MarshalAuthorizedKey(newKeyPair(t).PublicKey()))

	w.run(e, with{"ssh-key": key.text}).fails("init").says("verified key in ssh-known-hosts")
	w.run(e, with{"ssh-key": key.text, "ssh-known-hosts": changed}).fails("init").says("verified key in ssh-known-hosts")
	w.run(e, with{"ssh-key": newKeyPair(t).text, "ssh-known-hosts": knownHosts}).fails("init").says("accepted no key")

	w.write(w.env["HOME"], files{".ssh/known_hosts": knownHosts + "\n"})
	w.run(e, with{"ssh-key": key.text}).passes("to-add=1")
}

func TestModuleCredentialsThatCannotWork(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("a", "1")))
	key := newKeyPair(t)
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(key.private, "", []byte("open sesame"))
	if err != nil {
		t.Fatal(err)
	}
	for want, inputs := range inOrder(map[string]with{
		"protected by a passphrase": {"ssh-key": string(pem.EncodeToMemory(locked))},
		"is a public key":           {"ssh-key": string(ssh.MarshalAuthorizedKey(key.PublicKey()))},
		"is not a private key":      {"ssh-key": key.text[:200]},
		"ine 1 of ssh-known-hosts":  {"ssh-key": key.text, "ssh-known-hosts": ssh.FingerprintSHA256(key.PublicKey())},
		"Give the token alone":      {"git-token": "token 0123456789"},
	}) {
		w.run(w.on("workflow_dispatch"), inputs).fails("input").says(want)
	}
}

func TestModulesWithAToken(t *testing.T) {
	withBothTools(t, func(w *world) {
		const token = "module-reader-4f9a2c"
		url, _ := w.serveHTTP(token)
		// The user's own settings still count, and their helper does not get to store the token.
		w.env["GIT_CONFIG_COUNT"] = "1"
		w.env["GIT_CONFIG_KEY_0"] = "url." + url + "/.insteadOf"
		w.env["GIT_CONFIG_VALUE_0"] = url + "/alias/"
		w.write(w.env["HOME"], files{".gitconfig": "[credential]\nhelper = store\n"})
		w.commit(w.main(gitModule(url + "/alias")))
		e := w.on("workflow_dispatch")
		e.env = map[string]string{"GITHUB_SERVER_URL": url}

		s := w.run(e, with{"git-token": token}).passes("to-add=1")
		w.leftNowhere(s, token, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)))
		w.run(e, with{"git-token": "another-token"}).fails("init").says("refused the credentials", "git-token")
	})
}

func TestModulesElsewhereDoNotGetTheToken(t *testing.T) {
	w := withOneTool(t)
	url, logins := w.serveHTTP("module-reader-4f9a2c")
	w.commit(w.main(gitModule(url)))
	w.run(w.on("workflow_dispatch"), with{"git-token": "module-reader-4f9a2c"}).fails("init").says("private or missing", "git-token")
	if logins.Load() > 0 {
		t.Error("the token went to another server")
	}
}

func TestModuleCredentialsEndWithInit(t *testing.T) {
	w := withOneTool(t)
	w.env["TF_TOKEN_registry_example_test"] = "registry-7d1e5b"
	w.commit(w.main(localProvider, `data "local_file" "env" { filename = "/proc/self/environ" }`,
		`locals { env = data.local_file.env.content }`,
		`output "lent" { value = length(regexall("GIT_TOKEN|GIT_CONFIG|SSH_AUTH_SOCK|PRIVATE KEY", local.env)) == 0 ? "nothing-lent" : "still-lent" }`,
		`output "registry" { value = "got ${regex("TF_TOKEN_[a-z_]+=([a-z0-9-]+)", local.env)[0]}" }`))
	s := w.run(w.on("workflow_dispatch"), with{"git-token": "module-reader-4f9a2c", "ssh-key": newKeyPair(t).text})
	s.passes().says("nothing-lent", "(sensitive)")
	w.leftNowhere(s, "registry-7d1e5b")
}

func TestPreRunPreparesEveryRoot(t *testing.T) {
	w := withOneTool(t)
	w.env["PATH"] = "/usr/bin:/bin" // the script provides the tool
	root := func(name string) string {
		return w.root(name, `variable "greeting" {}`, `variable "db_password" {}`,
			`resource "terraform_data" "a" { input = [var.greeting, "uses ${var.db_password}"] }`)
	}
	w.commit(files{"a/main.tf": root("a"), "b/main.tf": root("b")})
	key := newKeyPair(t)
	w.env["KEY_TEXT"] = key.text
	s := w.run(w.on("workflow_dispatch"), with{"working-directory": "a\nb", "ssh-key": key.text, "pre-run": strings.ReplaceAll(fmt.Sprintf(`
echo ran >> count
echo 'resource "terraform_data" "generated" {}' > a/generated.tf
echo %q >> "$GITHUB_PATH"
printf 'TF_VAR_greeting<<END\nhello\nfrom the script\nEND\n' >> "$GITHUB_ENV"
made=made-$((6*7))-up masked=masked-$((6*7))-up
echo "about to export $made and hide $masked" > /dev/stderr
echo "TF_VAR_db_password=$made" >> "$GITHUB_ENV"
echo "::add-mask::$masked"
echo "$KEY_TEXT"
echo "::error::forged"
printf 'no final newline'`, filepath.Dir(testkit.Tool(t, "tofu"))), "\n", "\r\n")})

	s.passes("to-add=3").says("from the script")
	contains(t, s.log, "about to export (sensitive) and hide (sensitive)\n", "no final newline\n", "::add-mask::masked-42-up\n")
	lacks(t, s.log, "\n::error::forged")
	w.leftNowhere(s, append(strings.Split(key.text, "\n")[2:5], "made-42-up", "masked-42-up")...)
	if count := testkit.Read(t, filepath.Join(s.workspace, "count")); count != "ran\n" {
		t.Errorf("the script left %q", count)
	}
}

func TestPreRunFailure(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("a", "1")))
	e := w.on("workflow_dispatch")

	s := w.run(e, with{"pre-run": "echo before\n(exit 7) | cat\necho after"}).fails("init").says("pre-run ended with exit status 7")
	contains(t, s.log, "before\n")
	lacks(t, s.log, "after\n", "Initialising")
	s = w.run(e, with{"pre-run": `echo "bare-value-1" >> "$GITHUB_ENV"`}).fails("init").says("line 1 of $GITHUB_ENV")
	lacks(t, s.shown(), "bare-value-1")
	w.run(e, with{"pre-run": `echo "A<<END" >> "$GITHUB_ENV"`}).fails("init").says("does not end")
}

func TestPreRunIsOnlyForRunsOfTheTool(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"main.tf": w.root("main", data("a", "1")), "plan.json": testkit.PlanOf(nil)})
	e := w.on("workflow_dispatch")
	w.run(e, with{"pre-run": "false", "command": "roots"}).passes()
	w.run(e, with{"pre-run": "false", "plan-json": "plan.json"}).passes()
	w.run(e, with{"pre-run": "false", "command": "apply", "trusted-branches": "release"}).isDenied()
}

func TestPreRunLeavesItsBackgroundRunning(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("a", "1")))
	s := w.run(w.on("workflow_dispatch"), with{"pre-run": `(for _ in {1..1200}; do [ ! -e go ] || break; sleep 0.1; done; echo late; touch alive) &`})
	w.write(s.passes().workspace, files{"go": "now"})
	eventually(t, "the background process answers", func() bool {
		_, err := os.Stat(filepath.Join(s.workspace, "alive"))
		return err == nil
	})
}

func TestPreRunIsInterrupted(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(data("a", "1")))
	ready := filepath.Join(t.TempDir(), "ready")
	script := fmt.Sprintf("trap 'echo cleaned up; exit 130' INT\ntouch %q\nwhile :; do sleep 0.1; done", ready)
	s := w.cancel(w.on("workflow_dispatch"), with{"pre-run": script}, func() bool {
		_, err := os.Stat(ready)
		return err == nil
	}, func() {})
	contains(t, s.fails("cancelled").log, "cleaned up")
}
