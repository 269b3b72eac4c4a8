// Package gitauth lets the git that the tool starts fetch private modules. It
// works through the environment, and writes no secret to disk.
package gitauth

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// tokenHelper is a git credential helper. Unlike a header, its answer goes only
// to a server that asks, and does not follow a redirect to another host.
const tokenHelper = `!f() { test "$1" != get || printf 'username=x-access-token\npassword=%s\n' "$TFWARDEN_GIT_TOKEN"; }; f`

// Token returns the variables that make git give the token to that server alone.
func Token(token, serverURL string, getenv func(string) string) ([]string, error) {
	server, err := url.Parse(serverURL)
	if err != nil || server.Scheme == "" || server.Host == "" {
		return nil, errors.New("`git-token` is for the server in `GITHUB_SERVER_URL`, which is not a URL. Set it like `https://github.com`")
	}
	if strings.ContainsAny(token, " \t\r\n") {
		return nil, errors.New("`git-token` has a space or a line break in it. Give the token alone")
	}
	key := "credential." + server.Scheme + "://" + server.Host + ".helper"
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // none is 0
	environ := []string{"TFWARDEN_GIT_TOKEN=" + token, "GIT_TERMINAL_PROMPT=0"}
	// The empty value turns off other helpers for this server: git would ask them to store the token.
	for _, helper := range []string{"", tokenHelper} {
		environ = append(environ, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key))
		environ = append(environ, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, helper))
		count++
	}
	return append(environ, "GIT_CONFIG_COUNT="+strconv.Itoa(count)), nil
}

// TrustOwners returns the variables that turn off git's refusal to work in
// another user's repository. It writes a file in dir, because git drops
// GIT_CONFIG_COUNT when it starts the serving side of a local clone.
func TrustOwners(dir string, getenv func(string) string) ([]string, error) {
	text := "[safe]\n\tdirectory = *\n"
	if readsSystemConfig(getenv) {
		system := cmp.Or(getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")
		text = "[include]\n\tpath = " + doubleQuote(system) + "\n" + text
	}
	file := filepath.Join(dir, "gitconfig")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return nil, fmt.Errorf("write git's settings: %w", err)
	}
	return []string{"GIT_CONFIG_SYSTEM=" + file, "GIT_CONFIG_NOSYSTEM=0"}, nil
}

func readsSystemConfig(getenv func(string) string) bool {
	spellingsOfFalse := []string{"", "0", "false", "no", "off"}
	return slices.Contains(spellingsOfFalse, strings.ToLower(getenv("GIT_CONFIG_NOSYSTEM")))
}

// doubleQuote quotes a value for git's configuration or for ssh's.
func doubleQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
