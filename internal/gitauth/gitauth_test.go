package gitauth_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/gitauth"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// runGit runs git outside any repository, with no settings but those in environ.
func runGit(t *testing.T, environ []string, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = env.With([]string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(cmd.Dir),
	}, environ...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	return string(out), err
}

// `git credential` asks only its helpers, and sends no request.
func TestTheTokenGoesToItsServerAlone(t *testing.T) {
	const token = `a'b"$c%s`
	environ, err := gitauth.Token(token, "https://git.example.test/", env.Getter(nil))
	testkit.NoError(t, err)
	out, err := runGit(t, environ, "url=https://git.example.test/acme/modules.git\n", "credential", "fill")
	testkit.NoError(t, err)
	testkit.Equal(t, out, "protocol=https\nhost=git.example.test\nusername=x-access-token\npassword="+token+"\n")

	for _, other := range []string{"http://git.example.test", "https://git.example.test:8443", "https://git.example.test.other.test"} {
		if out, err := runGit(t, environ, "url="+other+"\n", "credential", "fill"); err == nil {
			t.Errorf("%s got %q", other, out)
		}
	}
}

func TestTheUsersHelperIsKeptButNeverGetsTheToken(t *testing.T) {
	store := filepath.Join(t.TempDir(), "store")
	theirs := []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=credential.helper", "GIT_CONFIG_VALUE_0=store --file='" + store + "'"}
	ours, err := gitauth.Token("hunter2", "https://git.example.test", env.Getter(theirs))
	testkit.NoError(t, err)
	for _, address := range []string{"https://me:theirs@other.test", "https://x-access-token:hunter2@git.example.test"} {
		_, err := runGit(t, env.With(theirs, ours...), "url="+address+"\n", "credential", "approve")
		testkit.NoError(t, err)
	}
	testkit.Equal(t, testkit.Read(t, store), "https://me:theirs@other.test\n")
}

func TestTokenRefusesBadInput(t *testing.T) {
	for _, c := range []struct{ token, server, want string }{
		{"hunter2", "git.example.test", "is not a URL"},
		{"hunter2", "", "is not a URL"},
		{"Bearer hunter2", "https://git.example.test", "a space or a line break"},
		{"hunter2\nusername=x", "https://git.example.test", "a space or a line break"},
	} {
		_, err := gitauth.Token(c.token, c.server, env.Getter(nil))
		testkit.WantError(t, err, c.want)
		testkit.Equal(t, strings.Contains(err.Error(), "hunter2"), false)
	}
}

func TestTrustOwnersKeepsTheSystemsSettingsIfTheyWereOn(t *testing.T) {
	system := filepath.Join(t.TempDir(), `a "quoted\ name`)
	testkit.Write(t, system, "[safe]\n\tdirectory = /theirs\n")
	for noSystem, want := range map[string]string{"": "/theirs\n*\n", "False": "/theirs\n*\n", "1": "*\n"} {
		theirs := []string{"GIT_CONFIG_SYSTEM=" + system, "GIT_CONFIG_NOSYSTEM=" + noSystem}
		environ, err := gitauth.TrustOwners(t.TempDir(), env.Getter(theirs))
		testkit.NoError(t, err)
		got, err := runGit(t, environ, "", "config", "--get-all", "safe.directory")
		testkit.NoError(t, err)
		testkit.Equal(t, got, want)
	}
}
