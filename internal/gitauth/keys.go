package gitauth

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// trimLines undoes what pasting does to a key: CRLF, indentation, no final newline.
func trimLines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimSpace(line) + "\n")
	}
	return b.String()
}

var errNotAPrivateKey = errors.New("`ssh-key` is not a private key in OpenSSH or PEM form. " +
	"Give the whole file, with its line breaks, from `-----BEGIN` to the end")

// newKeyring returns an agent that holds a private key. Its errors quote nothing of the key.
func newKeyring(text string) (agent.Agent, error) {
	key, err := ssh.ParseRawPrivateKey([]byte(trimLines(text)))
	_, needsPassphrase := errors.AsType[*ssh.PassphraseMissingError](err)
	switch {
	case needsPassphrase || strings.Contains(text, "BEGIN ENCRYPTED PRIVATE KEY"):
		return nil, errors.New("`ssh-key` is protected by a passphrase. Give a key without one; `ssh-keygen -p -N '' -f FILE` removes it")
	case err != nil && isPublicKey(text):
		return nil, errors.New("`ssh-key` is a public key. Give the private one: the file without `.pub`")
	case err != nil:
		return nil, errNotAPrivateKey
	}
	ring := agent.NewKeyring()
	if err := ring.Add(agent.AddedKey{PrivateKey: key}); err != nil {
		return nil, errNotAPrivateKey
	}
	return ring, nil
}

func isPublicKey(text string) bool {
	_, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	return err == nil || strings.Contains(text, " PUBLIC KEY")
}

// checkKnownHosts refuses the lines that ssh would skip without a word.
func checkKnownHosts(text string) error {
	for i, line := range strings.Split(trimLines(text), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		if !isKnownHostsEntry(line) {
			return fmt.Errorf("line %d of `ssh-known-hosts` is not a host, a key type and a key. "+
				"Give the lines that `ssh-keyscan HOST` prints", i+1)
		}
	}
	return nil
}

func isKnownHostsEntry(line string) bool {
	needed := 3
	if strings.HasPrefix(line, "@") { // a marker, such as @cert-authority
		needed++
	}
	// What follows the key is a comment, and the parser allows it only one word.
	fields := strings.Fields(line)
	entry := strings.Join(fields[:min(needed, len(fields))], " ")
	_, _, _, _, _, err := ssh.ParseKnownHosts([]byte(entry))
	return err == nil
}
