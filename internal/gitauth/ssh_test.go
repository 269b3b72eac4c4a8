package gitauth_test

import (
	"crypto/ed25519"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/gitauth"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// keyPair is one key in the forms that a user might paste.
type keyPair struct {
	key                        ed25519.PrivateKey
	private, public, knownHost string
}

func newKeyPair(t *testing.T) keyPair {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	testkit.NoError(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	testkit.NoError(t, err)
	sshPublic, err := ssh.NewPublicKey(public)
	testkit.NoError(t, err)
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(sshPublic)))
	return keyPair{key: private, private: string(pem.EncodeToMemory(block)), public: line, knownHost: "git.example.test " + line}
}

// shortTempDir leaves room for a socket's path, which t.TempDir may not.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "gitauth-")
	testkit.NoError(t, err)
	t.Cleanup(func() { testkit.NoError(t, os.RemoveAll(dir)) })
	return dir
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	testkit.NoError(t, err)
	return paths
}

// keysOf lists what the agent serves.
func keysOf(t *testing.T, s *gitauth.SSH) []string {
	t.Helper()
	conn, err := net.Dial("unix", env.Get(s.Environ, "SSH_AUTH_SOCK"))
	testkit.NoError(t, err)
	defer conn.Close()
	keys, err := agent.NewClient(conn).List()
	testkit.NoError(t, err)
	var lines []string
	for _, key := range keys {
		lines = append(lines, key.String())
	}
	return lines
}

func TestAPastedKeyIsServedFromMemory(t *testing.T) {
	pair := newKeyPair(t)
	pasted := "  " + strings.ReplaceAll(strings.TrimSpace(pair.private), "\n", "\r\n  ")
	temp := shortTempDir(t)
	s, err := gitauth.OpenSSH(pasted, " "+pair.knownHost+"\r\n", temp, env.Getter(nil))
	testkit.NoError(t, err)
	testkit.Equal(t, keysOf(t, s), []string{pair.public})

	dir := filepath.Dir(env.Get(s.Environ, "SSH_AUTH_SOCK"))
	testkit.Equal(t, glob(t, temp+"/*/*"), []string{dir + "/agent", dir + "/known_hosts"})
	testkit.Equal(t, testkit.Read(t, dir+"/known_hosts"), pair.knownHost+"\n")
	info, err := os.Stat(dir)
	testkit.NoError(t, err)
	testkit.Equal(t, info.Mode().Perm(), 0o700)

	s.Close()
	testkit.Equal(t, glob(t, temp+"/*"), nil)
}

func TestATempFolderTooDeepForASocket(t *testing.T) {
	pair := newKeyPair(t)
	s, err := gitauth.OpenSSH(pair.private, "", filepath.Join(t.TempDir(), strings.Repeat("x", 100)), env.Getter(nil))
	testkit.NoError(t, err)
	defer s.Close()
	testkit.Equal(t, keysOf(t, s), []string{pair.public})
}

// The user's command here prints the arguments that ssh would get.
func TestSSHOptionsFollowTheUsersCommand(t *testing.T) {
	theirs := []string{`GIT_SSH_COMMAND=printf '%s\n' theirs`, "HOME=/home/o'brien x"}
	for key, agentOptions := range map[string][]string{
		"":                    nil,
		newKeyPair(t).private: {"IdentityAgent=SSH_AUTH_SOCK", "IdentitiesOnly=no"},
	} {
		temp := shortTempDir(t)
		s, err := gitauth.OpenSSH(key, "", temp, env.Getter(theirs))
		testkit.NoError(t, err)
		t.Cleanup(s.Close)
		out, err := exec.Command("sh", "-c", env.Get(s.Environ, "GIT_SSH_COMMAND")).Output()
		testkit.NoError(t, err)

		files := `"` + glob(t, temp+"/*/known_hosts")[0] + `" /etc/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts2` +
			` "/home/o'brien x/.ssh/known_hosts"`
		want := []string{"theirs", "BatchMode=yes", "StrictHostKeyChecking=yes", "UpdateHostKeys=no", "GlobalKnownHostsFile=" + files}
		testkit.Equal(t, strings.Split(strings.TrimSpace(string(out)), "\n-o\n"), append(want, agentOptions...))
		testkit.Equal(t, env.Get(s.Environ, "SSH_AUTH_SOCK") != "", key != "")
	}
}

func TestABadKeyIsExplainedAndNotQuoted(t *testing.T) {
	pair := newKeyPair(t)
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(pair.key, "", []byte("passphrase"))
	testkit.NoError(t, err)
	pemOf := func(kind string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: pair.key}))
	}
	base64Run := regexp.MustCompile(`[A-Za-z0-9+/]{16}`)
	for _, c := range []struct{ key, want string }{
		{string(pem.EncodeToMemory(locked)), "protected by a passphrase"},
		{pemOf("ENCRYPTED PRIVATE KEY"), "protected by a passphrase"},
		{pair.public, "is a public key"},
		{pemOf("PUBLIC KEY"), "is a public key"},
		{strings.ReplaceAll(pair.private, "\n", " "), "is not a private key"},
		{pair.private[:200], "is not a private key"},
	} {
		temp := shortTempDir(t)
		_, err := gitauth.OpenSSH(c.key, "", temp, env.Getter(nil))
		testkit.WantError(t, err, c.want)
		testkit.Equal(t, base64Run.FindString(err.Error()), "")
		testkit.Equal(t, glob(t, temp+"/*"), nil)
	}
}

func TestKnownHosts(t *testing.T) {
	pair := newKeyPair(t)
	good := "# a comment\n\n" + pair.knownHost + " a comment of many words\n@cert-authority " + pair.knownHost + "\n"
	s, err := gitauth.OpenSSH("", good, shortTempDir(t), env.Getter(nil))
	testkit.NoError(t, err)
	s.Close()

	for _, line := range []string{"git.example.test", pair.public, "git.example.test ssh-ed25519 SHA256:abc", "@revoked " + pair.public} {
		_, err := gitauth.OpenSSH("", good+line, shortTempDir(t), env.Getter(nil))
		testkit.WantError(t, err, "line 5 of `ssh-known-hosts`")
	}
}
